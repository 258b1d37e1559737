//! The slips that both languages notice while code runs, and the words for them.

use super::RecordKind;
use crate::lisp::Error;
pub use crate::lisp::numerals::{READ_AS_NUMBERS, number_in, spells_number};
use crate::suggest::nearest;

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
