//! The errors for a key that a record lacks, in the Lisp's spelling.

use std::rc::Rc;

use crate::builtins::RecordKind;
use crate::builtins::slips::{KeySpelling, lacking_key};
use crate::lisp::{Error, Map, Value};
use crate::spelling;
use crate::suggest::nearest;

pub const IN_LISP: KeySpelling = KeySpelling { key: keyword, own_field };

fn keyword(key: &str) -> String {
    format!(":{}", spelling::key_in_lisp(key))
}

fn own_field(key: &str) -> String {
    format!("(-> s :fields {})", keyword(key))
}

/// A key as Rhai spells it. One that is no keyword is taken for the keyword that it resembles.
fn name_of(key: &Value) -> String {
    let text = key.keyword_name().or(key.symbol_name()).or(key.as_str().ok());
    text.map_or_else(|| key.glimpse(), |text| spelling::key_in_rhai(text).into_owned())
}

fn names_in(map: &Rc<Map>) -> Vec<String> {
    map.entries()
        .filter(|(key, _)| key.keyword_name().is_some())
        .map(|(key, _)| name_of(&key))
        .collect()
}

pub fn in_record(kind: RecordKind, record: &Rc<Map>, key: &Value) -> Error {
    let name = name_of(key);
    let keys = names_in(record);
    let own_fields = match record.get(&Value::keyword("fields")) {
        Ok(Some(Value::Map(fields))) => names_in(fields),
        _ => Vec::new(),
    };

    // `"net"` and `:cash_out` have the right name in the wrong spelling.
    let message = format!("{} has no field `{}`", kind.noun(), key.glimpse());
    if keys.contains(&name) {
        return Error::argument(message).suggesting(Some(keyword(&name)));
    }

    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    let own_fields: Vec<&str> = own_fields.iter().map(String::as_str).collect();
    let mut error = lacking_key(kind, &name, &keys, &own_fields, IN_LISP);
    error.message = message;
    if nearest(&name, keys.iter().chain(&own_fields)).is_some() || own_fields.contains(&&*name) {
        return error;
    }
    error
        .with_help(format!("where it may be absent, give a default: (get s {} nil)", key.glimpse()))
}

/// The same for a result with these `fields`, such as a bid.
pub fn in_result(fields: &[&str], key: &Value) -> Error {
    let name = name_of(key);
    let error = Error::argument(format!("this result has no field `{}`", key.glimpse()));

    match fields.iter().find(|field| **field == name).or_else(|| nearest(&name, fields)) {
        Some(near) => error.suggesting(Some(keyword(near))),
        None => {
            let listed: Vec<String> = fields.iter().map(|field| keyword(field)).collect();
            error.with_help(format!("its fields are {}", listed.join(", ")))
        }
    }
}
