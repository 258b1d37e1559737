//! Times that are written as a bare number.

use jiff::civil::Time;

use super::Summary;
use super::columns::Columns;
use super::conventions::cite;
use super::fields::Field;
use super::sheet::Sheet;
use crate::track::time::spelling::part_of_day;
use crate::track::{Result, refuse};

/// A bare number's whole part and its decimals.
fn parts(cell: &str) -> Option<(u8, &str)> {
    let (whole, decimals) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let is_number = whole.len() <= 2 && decimals.bytes().all(|digit| digit.is_ascii_digit());
    // No spreadsheet writes a fraction as 00.25.
    let least = if whole.len() == 2 { 2 } else { 0 };
    is_number.then_some((whole.parse::<u8>().ok()?.max(least), decimals))
}

/// None if the cell may be either a fraction of a day or hours and minutes, or is no bare number.
fn is_fraction(cell: &str) -> Option<bool> {
    let (whole, decimals) = parts(cell)?;
    let could_be_minutes = decimals.is_empty() || (decimals.len() == 2 && decimals < "60");
    (whole >= 2 || !could_be_minutes).then_some(whole < 2)
}

/// Whether 0.25 is 06:00 in this file, rather than 00:25.
pub fn are_fractions(sheet: &Sheet, columns: &Columns, summary: &mut Summary) -> Result<bool> {
    let cells = [Field::Start, Field::End].into_iter().filter_map(|it| columns.get(it));
    let cells = cells.flat_map(|at| sheet.column(at)).filter(|it| it.1.contains(char::is_numeric));
    let proved = |reading| cells.clone().any(|(_, cell)| is_fraction(cell) == Some(reading));
    let is_open =
        |cell: &str| cell.len() > 1 && parts(cell).is_some() && is_fraction(cell).is_none();
    let are_below_one = cells.clone().all(|(_, cell)| matches!(parts(cell), Some((0, _))));
    match (proved(false), proved(true), cells.clone().find(|it| is_open(it.1))) {
        (false, true, _) => {}
        (true, false, _) | (_, _, None) => return Ok(false),
        (false, false, _) if are_below_one => {}
        (_, _, Some(it)) => {
            refuse!("{}, which may be a time or a fraction of a day: write it as 06:00", cite(it))
        }
    }
    summary.note("Times are read as fractions of a day: 0.25 is 06:00.");
    Ok(true)
}

/// The time, if the cell is a fraction of a day. Past midnight, that may be above 1.
pub fn fraction_in(cell: &str, are_usual: bool) -> Option<Time> {
    let (_, decimals) = parts(cell)?;
    is_fraction(cell).unwrap_or(are_usual).then(|| part_of_day(decimals))?
}
