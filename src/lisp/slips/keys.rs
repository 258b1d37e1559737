//! Keys that are not there: an error for one of the host's records, a doubt for a near miss.

use std::rc::Rc;

use super::Site;
use crate::lisp::core::collections::get;
use crate::lisp::token::{Kind, tokens};
use crate::lisp::{Cursor, Error, ErrorKind, Map, Result, Value};

/// A larger map is a table of data, in which keys may resemble each other.
const MOST_KEYS: usize = 40;

/// A lookup without a default, as the user wrote it.
pub struct Lookup {
    pub site: Site,
    /// Whether its keys stand in the code. One that was computed is data, and cannot be mistyped.
    pub is_spelt_out: bool,
    /// Whether an `or` around it has the default.
    pub is_defaulted: bool,
}

/// The value at `key`, for code that has given no default.
#[inline(always)]
pub fn read(collection: &Value, key: &Value, lookup: Option<&Lookup>) -> Result<Option<Value>> {
    let found = get(collection, key)?;
    if found.is_none() {
        missed(collection, key, lookup)?;
    }
    Ok(found)
}

/// The same at a path of keys.
pub fn read_in(mut found: Value, path: Value, lookup: Option<&Lookup>) -> Result<Value> {
    let mut keys = Cursor::new(path)?;
    while let Some(key) = keys.next()? {
        let Some(inner) = read(&found, &key, lookup)? else { return Ok(Value::Nil) };
        found = inner;
    }
    Ok(found)
}

#[inline(never)]
fn missed(collection: &Value, key: &Value, lookup: Option<&Lookup>) -> Result<()> {
    let is_record = match collection {
        Value::Map(map) => map.refusal().is_some(),
        Value::Foreign(_) => true,
        _ => return Ok(()),
    };

    match lookup {
        Some(lookup) if is_record && lookup.is_defaulted => defaulted(collection, key, lookup),
        _ if is_record => return refusal(collection, key).map_or(Ok(()), Err),
        Some(lookup) if lookup.is_spelt_out && !lookup.is_defaulted && lookup.site.take_look() => {
            own_map_lacks(collection, key, &lookup.site);
        }
        _ => {}
    }
    Ok(())
}

#[cold]
fn refusal(record: &Value, key: &Value) -> Option<Error> {
    match record {
        Value::Map(map) => map.refusal()?(map, key),
        Value::Foreign(foreign) => foreign.refusal(key),
        _ => None,
    }
}

/// `(or (:flag s) 1)` is how Clojure writes a default, but it must not hide `(or (:nett s) 0)`.
#[cold]
fn defaulted(record: &Value, key: &Value, lookup: &Lookup) {
    let Value::Map(map) = record else { return };
    if !lookup.is_spelt_out || !lookup.site.take_look() {
        return;
    }

    let own_fields = get(record, &Value::keyword("fields")).ok().flatten().unwrap_or_default();
    let is_own_field = matches!(get(&own_fields, key), Ok(Some(_)));
    if (is_own_field || near_miss(map, key).is_some())
        && let Some(error) = refusal(record, key)
    {
        lookup.site.warn(error.of_kind(ErrorKind::Doubt));
    }
}

#[cold]
fn own_map_lacks(collection: &Value, key: &Value, site: &Site) {
    let Value::Map(map) = collection else { return };
    let Some(near) = near_miss(map, key) else { return };

    // Words that were counted are data, however much they look alike.
    let are_words = matches!((key, &near), (Value::Str(_), Value::Str(_)));
    if are_words && map.entries().all(|(_, value)| matches!(value, Value::Int(_))) {
        return;
    }
    // Where the program also stores this key, only some of its maps have it.
    if is_stored(&site.span.source.text, &key.glimpse()) {
        return site.rest();
    }

    let message = format!("this map has no key `{}`, so this is nil", key.glimpse());
    site.warn(Error::doubt(message).suggesting(Some(near.glimpse())));
}

fn near_miss(map: &Rc<Map>, key: &Value) -> Option<Value> {
    let typed = text_of(key).filter(|_| map.len() <= MOST_KEYS)?;
    let mut keys = map.entries().map(|(known, _)| known);
    keys.find(|known| text_of(known).is_some_and(|known| is_near(typed, known)))
}

pub fn text_of(key: &Value) -> Option<&str> {
    key.keyword_name().or(if let Value::Str(text) = key { Some(text.as_str()) } else { None })
}

/// Whether `typed` is hardly anything but a slip for `known`. It is stricter than a suggestion after
/// an error, which does no harm when it is wrong.
pub fn is_near(typed: &str, known: &str) -> bool {
    const LONGEST: usize = 40;
    if typed == known {
        return typed.starts_with(char::is_alphabetic);
    }
    if typed.len() > LONGEST || known.len() > LONGEST {
        return false;
    }

    let a = letters(typed);
    let b = letters(known);
    if a.len().min(b.len()) < 3 || !a.iter().any(char::is_ascii_lowercase) {
        return false;
    }
    if a == b {
        return true;
    }

    // Names, such as Ann and Anne, are data. So are the members of a series: `seat-a`, `round2`.
    let is_data = |key: &str| {
        key.starts_with(char::is_uppercase)
            || key.contains(|c: char| c.is_ascii_digit())
            || key.split(['-', '_', ' ', '/']).any(|word| word.len() == 1)
    };
    !is_data(typed) && !is_data(known) && differs_by_a_slip(&a, &b)
}

fn letters(key: &str) -> Vec<char> {
    key.chars()
        .filter(|c| !matches!(c, '-' | '_' | ' ' | '?'))
        .flat_map(char::to_lowercase)
        .collect()
}

fn differs_by_a_slip(a: &[char], b: &[char]) -> bool {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    match (&a[same..], &b[same..]) {
        ([a1, a2, a_rest @ ..], [b1, b2, b_rest @ ..]) if (a1, a2, a_rest) == (b2, b1, b_rest) => {
            true
        }
        // Another first letter makes another word, as in `old` and `fold`.
        _ if same == 0 => false,
        ([_, rest @ ..], other) | (other, [_, rest @ ..]) if rest == other => true,
        // So does another letter in a short word, as in `loss` and `lost`.
        ([_, a_rest @ ..], [_, b_rest @ ..]) => a_rest == b_rest && a.len() >= 5,
        _ => false,
    }
}

/// Whether the program writes `key` into a map: in curly brackets, or with `assoc` and its kin.
fn is_stored(program: &str, key: &str) -> bool {
    const STORERS: [&str; 7] =
        ["assoc", "assoc!", "assoc-in", "update", "update-in", "hash-map", "sorted-map"];

    struct Open<'a> {
        bracket: &'a str,
        /// The function whose argument it is, or that it calls.
        function: &'a str,
        items: usize,
    }

    let mut open = vec![Open { bracket: "", function: "", items: 0 }];
    for (kind, at) in tokens(program) {
        let token = &program[at];
        let Some(inner) = open.last_mut() else { break };
        match kind {
            Kind::Comment | Kind::Prefix => {}
            Kind::Close => drop(open.pop()),
            Kind::Open => {
                inner.items += 1;
                let function = if token == "[" { inner.function } else { "" };
                open.push(Open { bracket: token, function, items: 0 });
            }
            _ => {
                if inner.items == 0 && inner.bracket.ends_with('(') {
                    inner.function = token;
                }
                let is_key = inner.bracket == "{" && inner.items % 2 == 0;
                if token == key && (is_key || STORERS.contains(&inner.function)) {
                    return true;
                }
                inner.items += 1;
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_near_and_another_word_is_not() {
        let slips = ["nett net", "nte net", "vanue venue", "hour hours", "buyin buy-in", "Net net"];
        let words =
            ["loss lost", "old fold", "Ann Anne", "hand1 hand2", "max-x max-y", "a b", "é e"];
        for (pairs, expected) in [(&slips[..], true), (&words[..], false)] {
            for pair in pairs {
                let (typed, known) = pair.split_once(' ').unwrap();
                assert_eq!(is_near(typed, known), expected, "{pair}");
            }
        }
    }
}
