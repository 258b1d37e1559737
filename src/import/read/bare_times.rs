//! Times that are written as a bare number, or past the end of their day.

use jiff::civil::Time;

use crate::track::time::spelling::part_of_day;

/// A bare number's whole part and its decimals.
pub fn parts(cell: &str) -> Option<(u8, &str)> {
    let (whole, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let is_number = whole.len() <= 2 && decimals.bytes().all(|digit| digit.is_ascii_digit());
    // No spreadsheet writes a fraction as 00.25.
    let least = if whole.len() == 2 { 2 } else { 0 };
    is_number.then_some((whole.parse::<u8>().ok()?.max(least), decimals))
}

/// None if the cell may be either a fraction of a day or hours and minutes, or is no bare number.
pub fn is_fraction(cell: &str) -> Option<bool> {
    let (whole, decimals) = parts(cell)?;
    let could_be_minutes = decimals.is_empty() || (decimals.len() == 2 && decimals < "60");
    (whole >= 2 || !could_be_minutes).then_some(whole < 2)
}

/// The time, if the cell is a fraction of a day. Past midnight, that may be above 1.
pub fn fraction_in(cell: &str, are_usual: bool) -> Option<Time> {
    let (_, decimals) = parts(cell)?;
    is_fraction(cell).unwrap_or(are_usual).then(|| part_of_day(decimals))?
}

/// The time on the next day, if the cell is one such as `26:30`.
pub fn past_midnight(cell: &str) -> Option<Time> {
    let (hour, rest) = cell.split_once(':')?;
    let hour = hour.parse::<u8>().ok().filter(|hour| (24..48).contains(hour))?;
    format!("{:02}:{rest}", hour - 24).parse().ok()
}
