//! The slips that both languages notice while code runs, and the words for them.

use super::RecordKind;
use crate::lisp::Error;
use crate::suggest::nearest;

/// The cure for text that was meant as a number.
pub const READ_AS_NUMBERS: &str = "read_csv gives numbers if it is asked to: `numbers: true`";

/// How a language writes a key, and the key of a field of one's own.
#[derive(Clone, Copy)]
pub struct KeySpelling {
    pub key: fn(&str) -> String,
    pub own_field: fn(&str) -> String,
}

pub const IN_RHAI: KeySpelling =
    KeySpelling { key: str::to_owned, own_field: |name| format!("fields.{name}") };

/// The error for a key that a record lacks. `keys` are those that it has, and `own_fields` those in
/// its `fields`, all as Rhai spells them.
pub fn lacking_key(
    kind: RecordKind,
    key: &str,
    keys: &[&str],
    own_fields: &[&str],
    spelling: KeySpelling,
) -> Error {
    let error = Error::argument(format!("{} has no field `{}`", kind.noun(), (spelling.key)(key)));
    let one_of_own = |name| format!("`{}` is a field of your own", (spelling.own_field)(name));

    if own_fields.contains(&key) {
        return error.with_help(one_of_own(key));
    }
    if let Some(near) = nearest(key, keys) {
        return error.suggesting(Some((spelling.key)(near)));
    }
    if let Some(near) = nearest(key, own_fields) {
        return error.with_help(one_of_own(near));
    }

    let listed: Vec<String> = keys.iter().map(|key| (spelling.key)(key)).collect();
    let error = error.with_help(format!("its fields are {}", listed.join(", ")));
    match kind {
        RecordKind::Session => {
            error.with_help(format!("one of your own would be `{}`", (spelling.own_field)(key)))
        }
        _ => error,
    }
}

/// The number in text, as a sheet or a person writes one: `140`, `-7.5` or `1,000`.
pub fn number_in(text: &str) -> Option<f64> {
    let text = text.trim();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_digit = |c: char| c.is_ascii_digit();
    let is_thousand = |group: &str| group.split('.').next().map(str::len) == Some(3);

    let is_figure = digits.starts_with(is_digit)
        && digits.ends_with(is_digit)
        && digits.split(',').skip(1).all(is_thousand);
    is_figure.then(|| text.replace(',', "").parse().ok())?
}

pub fn spells_number(text: &str) -> bool {
    number_in(text).is_some()
}
