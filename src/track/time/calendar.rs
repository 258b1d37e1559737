//! Years, months and days as a person names them in a filter or a script.

use super::spelling::month_named;
use crate::platform::Clock;
use crate::track::words::quoted;
use crate::track::{Error, Result, refusal};

pub fn parse_year(text: &str) -> Result<i16> {
    let year = text.trim().parse().ok().filter(|year| (1900..3000).contains(year));
    year.ok_or_else(|| refusal!("{} is not a year: write one such as 2026", quoted(text)))
}

/// `2026-03`; or `3` or `March`, which are in any year.
pub fn parse_month(text: &str) -> Result<(Option<i16>, i8)> {
    let lower = text.trim().to_lowercase();
    let read = || {
        let (year, month) = match lower.split_once('-') {
            Some((year, month)) => (Some(parse_year(year).ok()?), month),
            None => (None, lower.as_str()),
        };
        let number = month.parse().ok().filter(|month| (1..=12).contains(month));
        Some((year, number.or_else(|| month_named(month))?))
    };
    read().ok_or_else(|| refusal!("{} is not a month: write 2026-03, or 1 to 12", quoted(text)))
}

/// `text` with a leading "today" or "yesterday" written as its date.
pub fn with_day_spelt_out(text: &str, clock: &dyn Clock) -> Result<String> {
    let today = || clock.checked_now().map(|now| now.date()).map_err(Error::Refused);
    let (word, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    let day = match word.to_lowercase().as_str() {
        "today" => today()?,
        "yesterday" => today()?.yesterday()?,
        _ => return Ok(text.to_owned()),
    };
    Ok(format!("{day} {rest}").trim_end().to_owned())
}
