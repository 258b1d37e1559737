//! Dates are text, so Rhai would join, cut and order them as any other.

use jiff::civil::Date;
use rhai::Expr;

use super::operands::Operand;
use crate::lisp::Error;

/// What gives a date: the built-ins, and the fields of records.
const OF_DATES: [&str; 3] = ["today", "add_days", "date"];

/// Whether code shows that its value is a date.
pub fn is_evident(expr: &Expr) -> bool {
    match expr {
        Expr::FnCall(call, _) | Expr::MethodCall(call, _) => OF_DATES.contains(&call.name.as_str()),
        Expr::Property(names, _) => OF_DATES.contains(&names.2.as_str()),
        Expr::Dot(parts, ..) | Expr::Index(parts, ..) => is_evident(&parts.rhs),
        Expr::StringConstant(text, _) => is_date(text),
        _ => false,
    }
}

fn is_date(text: &str) -> bool {
    text.len() == "2026-01-02".len() && text.as_bytes()[4] == b'-' && text.parse::<Date>().is_ok()
}

fn holds_date(operand: &Operand) -> bool {
    matches!(operand, Operand::Text(text) if is_date(text))
}

/// The warning for a date plus a number.
pub fn added_to(left: &Operand, right: &Operand) -> Option<Error> {
    (matches!(right, Operand::Whole(..)) && holds_date(left)).then(|| {
        Error::doubt("a date is text, so this only puts the number's digits after it")
            .with_help("for a later day, write `add_days(date, 1)`")
    })
}

/// The warning for one date less another.
pub fn subtracted(left: &Operand, right: &Operand) -> Option<Error> {
    (holds_date(left) && holds_date(right)).then(|| {
        Error::doubt("dates are text, so this gives text and no number of days")
            .with_help("write `days_between(from, to)`")
    })
}

/// The warning for a date that is compared with one in another spelling.
pub fn spelt_otherwise(left: &Operand, right: &Operand) -> Option<Error> {
    let (Operand::Text(left), Operand::Text(right)) = (left, right) else { return None };
    let other = match (is_date(left), is_date(right)) {
        (true, false) => right,
        (false, true) => left,
        _ => return None,
    };

    let is_figure = |part: &str| (1..=4).contains(&part.len()) && part.parse::<u16>().is_ok();
    let parts: Vec<&str> = other.split(['-', '/', '.']).collect();
    // A day that the month lacks, as in "2026-02-31", is a sound upper bound.
    let is_spelt_alike = other.len() == "2026-01-02".len() && other.as_bytes()[4] == b'-';
    (parts.len() == 3 && parts.into_iter().all(is_figure) && !is_spelt_alike).then(|| {
        Error::doubt(format!("dates are compared as text, and {other:?} is spelt in another way"))
            .with_help("write it with the year first and with zeros, as in \"2026-06-01\"")
    })
}
