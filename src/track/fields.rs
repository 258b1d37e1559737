//! Fields of the player's own, such as a mood or the hours slept.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::words::{folded, quoted};
use super::{Result, refuse};

pub type Fields = BTreeMap<String, FieldValue>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum FieldValue {
    Bool(bool),
    Whole(i64),
    Float(f64),
    Text(String),
}

/// Sets a field; no value, or blank text, clears it.
pub fn set_field(fields: &mut Fields, name: &str, value: Option<FieldValue>) -> Result<()> {
    let name = name.trim();
    if name.is_empty() {
        refuse!("a field needs a name");
    }
    let value = match value {
        Some(FieldValue::Float(number)) if !number.is_finite() => {
            refuse!("the field {} cannot hold {number}: give a finite number", quoted(name))
        }
        Some(FieldValue::Text(text)) => super::session::trimmed(Some(text)).map(FieldValue::Text),
        other => other,
    };
    match value {
        Some(value) => fields.insert(name.to_owned(), value),
        None => fields.remove(name),
    };
    Ok(())
}

/// The field called `name`, in either language's spelling and in any letter case.
pub fn find_field<'a>(fields: &'a Fields, name: &str) -> Option<(&'a String, &'a FieldValue)> {
    let spelt = |name: &str| folded(name).replace(['-', ' '], "_");
    fields.get_key_value(name).or_else(|| fields.iter().find(|(own, _)| spelt(own) == spelt(name)))
}

impl FieldValue {
    /// What the values that count as the same have in common, in the order of a list of groups.
    pub fn key(&self) -> impl Ord + use<> {
        let number = match *self {
            Self::Whole(whole) => Some(whole as f64),
            Self::Float(float) => Some(float + 0.0),
            _ => None,
        };
        // The bits of a float order as it does, once those of a negative one are turned round.
        let order =
            number.map(|it| it.to_bits() as i64).map(|bits| bits ^ ((bits >> 63) & i64::MAX));
        (number.is_none(), order, folded(&self.to_string()))
    }
}

impl fmt::Display for FieldValue {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => truth.fmt(out),
            Self::Whole(whole) => whole.fmt(out),
            Self::Float(float) => (float + 0.0).fmt(out),
            Self::Text(text) => text.fmt(out),
        }
    }
}
