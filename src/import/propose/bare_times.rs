//! Whether a sheet's bare times are fractions of a day.

use crate::import::fields::Field;
use crate::import::read::bare_times::{is_fraction, parts};
use crate::import::reading::Columns;
use crate::import::sheet::{Sheet, cite};
use crate::track::{Result, refuse};

/// Whether 0.25 is 06:00 in this file, rather than 00:25.
pub fn are_fractions(sheet: &Sheet, columns: &Columns, notes: &mut Vec<String>) -> Result<bool> {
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
    notes.push("Times are read as fractions of a day: 0.25 is 06:00.".into());
    Ok(true)
}
