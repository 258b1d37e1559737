//! Doubts about the values that a core function was given.

use std::mem::discriminant;

use super::Site;
use super::numerals::number_in;
use crate::lisp::data::compare::equal;
use crate::lisp::data::number;
use crate::lisp::{Error, Value};

/// Looks at two values that `=` has found unequal.
#[inline]
pub fn unequal(site: &Site, a: &Value, b: &Value) {
    if discriminant(a) != discriminant(b) && site.is_alert() {
        unlike(site, a, b);
    }
}

#[inline(never)]
fn unlike(site: &Site, a: &Value, b: &Value) {
    match (a, b) {
        (text @ Value::Str(_), other) | (other, text @ Value::Str(_))
            if text.is_numeral() && other.is_number() =>
        {
            let message = format!("{} never equals {}", text.describe(), other.describe());
            site.warn(Error::doubt(message).for_numeral(text));
        }
        (Value::Str(text), Value::Keyword(name)) | (Value::Keyword(name), Value::Str(text))
            if text.as_str() == name.as_str() =>
        {
            let message = format!("{} never equals {}", a.describe(), b.describe());
            let help = format!("the values in a record are text: write {:?}", text.as_str());
            site.warn(Error::doubt(message).with_help(help));
        }
        (Value::Float(_), exact) | (exact, Value::Float(_))
            if exact.is_exact() && matches!(number::compare(a, b), Ok(Some(it)) if it.is_eq()) =>
        {
            let message = format!(
                "{} and {} are not `=`, since only one of them is a float",
                a.glimpse(),
                b.glimpse()
            );
            site.warn(Error::doubt(message).with_help("`==` compares numbers by their size"));
        }
        _ => {}
    }
}

/// Looks at keys that `compare` has put in `order`.
pub fn sorted(site: &Site, keys: &[Value], order: &[usize]) {
    if !site.is_alert() {
        return;
    }

    let mut last: Option<(&Value, f64)> = None;
    let mut misplaced = None;
    for key in order.iter().filter_map(|index| keys.get(*index)) {
        let number = match key {
            // An empty cell says nothing about its column.
            Value::Nil => continue,
            Value::Str(text) if text.trim().is_empty() => continue,
            Value::Str(text) if let Some(number) = number_in(text) => number,
            _ => return,
        };
        if let Some((before, size)) = last.replace((key, number))
            && size > number
        {
            misplaced.get_or_insert((before, key));
        }
    }

    if let Some((first, second)) = misplaced {
        let message = format!(
            "these are texts, and as text {} comes before {}",
            first.glimpse(),
            second.glimpse()
        );
        site.warn(Error::doubt(message).for_numeral(first));
    }
}

/// Looks at a `contains?` that has found nothing.
pub fn not_contained(site: &Site, collection: &Value, wanted: &Value) {
    const MOST_ITEMS: usize = 1000;
    let Value::Vector(vector) = collection else { return };
    if wanted.is_nil() || !site.take_look() {
        return;
    }

    // An integer may well be an index past the end, unless the vector holds it.
    let is_item = |item: &Value| match wanted {
        Value::Int(_) => matches!(equal(item, wanted), Ok(true)),
        _ => discriminant(item) == discriminant(wanted),
    };
    if vector.iter().take(MOST_ITEMS).any(is_item) {
        let wanted = wanted.glimpse();
        let message =
            format!("`contains?` looks for an index in a vector, not for the item {wanted}");
        let help = format!("to look for an item, use (some #{{{wanted}}} coll), or a set");
        site.warn(Error::doubt(message).with_help(help));
    }
}

pub fn function_as_condition(name: &str) -> Error {
    Error::doubt(format!("`{name}` is a function, so as a condition it always holds"))
        .with_help(format!("to ask it, call it: ({name} …)"))
}
