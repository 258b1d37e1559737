//! What an operator is given, and whether two operands can be meant together.

use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};

use rhai::{Dynamic, ImmutableString};

use crate::builtins::Record;
use crate::builtins::slips::{READ_AS_NUMBERS, number_in, spells_number};
use crate::lisp::Error;
use crate::shell::runtime::Quotient;
use crate::track::Money;

/// As much of a value as an operator's guard needs.
#[derive(Clone, Default)]
pub enum Operand {
    Whole(i64, Option<Quotient>),
    Float(f64),
    Money(Money),
    /// One of those three, but it is not known which.
    Number,
    Text(ImmutableString),
    Char,
    Truth,
    List,
    Map,
    Function,
    Range,
    /// A result with fields, such as a bid.
    Result,
    /// An empty value, or a type that may have operators of its own.
    #[default]
    Other,
}

impl Operand {
    pub fn of(value: &Dynamic) -> Self {
        if let Ok(whole) = value.as_int() {
            Self::Whole(whole, Quotient::of(value))
        } else if let Ok(float) = value.as_float() {
            Self::Float(float)
        } else if let Ok(text) = value.as_immutable_string_ref() {
            Self::Text(text.clone())
        } else if let Some(money) = value.read_lock::<Money>() {
            Self::Money(*money)
        } else {
            Self::of_rarer(value)
        }
    }

    fn of_rarer(value: &Dynamic) -> Self {
        match value {
            _ if value.is_unit() => Self::Other,
            _ if value.is_char() => Self::Char,
            _ if value.is_bool() => Self::Truth,
            _ if value.is_array() => Self::List,
            _ if value.is_map() => Self::Map,
            _ if value.is_fnptr() => Self::Function,
            _ if value.is::<Record>() => Self::Result,
            _ if value.is::<Range<i64>>() || value.is::<RangeInclusive<i64>>() => Self::Range,
            _ => Self::Other,
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Whole(..) | Self::Float(_) | Self::Money(_) | Self::Number)
    }

    fn is_text(&self) -> bool {
        matches!(self, Self::Text(_) | Self::Char)
    }

    pub fn spells_number(&self) -> bool {
        matches!(self, Self::Text(text) if spells_number(text))
    }

    pub fn described(&self) -> String {
        const MOST_CHARS: usize = 30;
        match self {
            Self::Whole(whole, _) => format!("the number {whole}"),
            Self::Float(float) => format!("the number {float:?}"),
            Self::Money(money) => format!("the amount {money}"),
            Self::Text(text) if text.chars().count() <= MOST_CHARS => format!("the text {text:?}"),
            Self::Text(_) => "text".to_owned(),
            Self::Number => "a number".to_owned(),
            Self::Char => "a character".to_owned(),
            Self::Truth => "a boolean".to_owned(),
            Self::List => "a list".to_owned(),
            Self::Map => "a map".to_owned(),
            Self::Function => "a function".to_owned(),
            Self::Range => "a range".to_owned(),
            Self::Result => "a result with fields".to_owned(),
            Self::Other => "this value".to_owned(),
        }
    }
}

/// Adds the two ways from text to a number.
fn with_cure(slip: Error) -> Error {
    slip.with_help("make a number of text with `parse_int(…)` or `parse_float(…)`")
        .with_help(READ_AS_NUMBERS)
}

/// The error for two things that have no order between them, if these are such.
pub fn unordered(left: &Operand, right: &Operand) -> Option<Error> {
    let are_alike = (left.is_number() && right.is_number())
        || (left.is_text() && right.is_text())
        || std::mem::discriminant(left) == std::mem::discriminant(right);
    if are_alike || matches!(left, Operand::Other) || matches!(right, Operand::Other) {
        return None;
    }

    let error = Error::new(
        crate::lisp::Class::WrongType,
        format!("cannot put {} and {} in order", left.described(), right.described()),
    );
    let odd = if left.is_number() { right } else { left };
    Some(match odd {
        Operand::Text(_) if left.is_number() || right.is_number() => with_cure(error),
        Operand::Char => error.with_help("make a number of a digit with `parse_int(`${…}`)`"),
        Operand::Truth => error.with_help("between two bounds, write `1 < x && x < 10`"),
        Operand::List => error.with_help("compare its `.len()`, its `.sum()` or one of its items"),
        Operand::Map => error.with_help("compare one of its fields, such as `.net`"),
        Operand::Result => error.with_help("compare one of its fields, such as `.value`"),
        Operand::Function => error.with_help("call it, with its brackets"),
        Operand::Range => error.with_help("to ask whether it is in the range, write `x in 1..10`"),
        _ => error,
    })
}

/// The warning for two texts that spell numbers, if the alphabet orders them otherwise.
pub fn ordered_as_text(left: &Operand, right: &Operand) -> Option<Error> {
    let (Operand::Text(a), Operand::Text(b)) = (left, right) else { return None };
    let as_numbers = number_in(a)?.partial_cmp(&number_in(b)?)?;
    if as_numbers == a.cmp(b) || as_numbers == Ordering::Equal {
        return None;
    }
    let first = a.min(b);
    let second = a.max(b);
    let message = format!("these are texts, and as text {first:?} comes before {second:?}");
    Some(with_cure(Error::doubt(message)))
}

fn is_number_beside_its_text(left: &Operand, right: &Operand) -> bool {
    (left.is_number() && right.spells_number()) || (right.is_number() && left.spells_number())
}

/// The warning for a number that is compared with text that spells one.
pub fn never_equal(left: &Operand, right: &Operand) -> Option<Error> {
    is_number_beside_its_text(left, right).then(|| {
        let message = format!("{} never equals {}", left.described(), right.described());
        with_cure(Error::doubt(message))
    })
}

/// The warning for text that spells a number and is added to a number, or to other such text.
pub fn joined_as_text(left: &Operand, right: &Operand) -> Option<Error> {
    // The "01" of a month is there to be joined.
    let is_padded = matches!(right, Operand::Text(text) if text.len() > 1 && text.starts_with('0'));
    let are_figures = left.spells_number() && right.spells_number() && !is_padded;

    (are_figures || is_number_beside_its_text(left, right)).then(|| {
        let message = format!(
            "this joins {} and {} as text, and adds nothing",
            left.described(),
            right.described()
        );
        with_cure(Error::doubt(message))
    })
}
