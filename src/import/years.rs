//! Dates whose year is missing, or counted otherwise.

use jiff::civil::Date;

use super::conventions::{cite, date_order};
use super::sheet::Sheet;
use super::{ImportOptions, Question, Summary};
use crate::track::time::spelling::{Day, Written};
use crate::track::{Result, refuse};

/// A leap year, so that every day is in it.
const ANY_YEAR: i16 = 2000;
/// A date up to this many days before the last one is a late entry, not the next year.
const MOST_DAYS_BACK: i64 = 31;

/// The day of a cell that lacks only its year, and the time after it.
pub fn yearless(cell: &str) -> Option<(Day, &str)> {
    let time = cell.find(':').map(|colon| cell[..colon].rfind(' ').unwrap_or(0));
    let (day, time) = cell.split_at(time.unwrap_or(cell.len()));
    let lacks_year = Written::read(cell).is_none_or(|written| written.day.is_none());
    let completed = format!("{}/{ANY_YEAR}", day.trim_end_matches(['.', ',', ' ']));
    Some((lacks_year.then(|| Written::read(&completed))??.day?, time))
}

/// Writes the dates of a column out in full, if most of them lack their year.
pub fn complete(
    sheet: &mut Sheet,
    column: usize,
    options: &ImportOptions,
    summary: &mut Summary,
) -> Result<()> {
    let dated = sheet.column(column).filter(|(_, cell)| cell.contains(char::is_numeric));
    let lacking = dated.clone().filter_map(|witness| Some((witness, yearless(witness.1)?.0)));
    let usual = dated.clone().take(100).filter(|it| yearless(it.1).is_some()).count();
    let is_wanted = 2 * usual >= dated.take(100).count() || options.year.is_some();
    let Some((witness, _)) = is_wanted.then(|| lacking.clone().next()).flatten() else {
        return Ok(());
    };
    let order = date_order(lacking.clone(), options, summary)?;
    let Some(year) = options.year else {
        let doubt = format!("{}, without a year", cite(witness));
        let question = Question::new(doubt, "add --year, with that of the first date");
        summary.ask(question.asking_for("The year of the first date", "year"));
        return Ok(());
    };
    let days: Vec<Date> = lacking.filter_map(|(_, day)| day.to_date(order)).collect();
    let is_back =
        |pair: &&[Date]| (pair[1].day_of_year() - pair[0].day_of_year()).rem_euclid(366) > 183;
    let back = days.windows(2).filter(is_back).count();
    let is_newest_first =
        back > 1 && 2 * back > days.windows(2).filter(|pair| pair[0] != pair[1]).count();
    let mut dates = Vec::<Date>::new();
    for row in &mut sheet.rows {
        let Some((day, time)) = yearless(row.cell(column)) else { continue };
        let Some(day) = day.to_date(order) else { continue };
        let date = match dates.last() {
            None => day.with().year(year).build().ok(),
            Some(last) => following(day, *last, is_newest_first),
        };
        let Some(date) = date else {
            refuse!("line {}: that year has no such day; check --year", row.line)
        };
        *row = row.with_cell(column, &format!("{date}{time}"));
        dates.push(date);
    }
    if let Some((first, last)) = dates.first().zip(dates.last()) {
        summary.note(format!("The dates are taken to run from {first} to {last}."));
    }
    Ok(())
}

/// The `day` of whichever year comes next after `last`, in the direction of the file.
fn following(day: Date, last: Date, is_newest_first: bool) -> Option<Date> {
    let sign = if is_newest_first { -1 } else { 1 };
    let years = [-1, 0, 1].map(|step| last.year() + sign * step);
    let mut candidates = years.into_iter().filter_map(|year| day.with().year(year).build().ok());
    candidates
        .find(|date| i64::from(sign) * date.duration_since(last).as_hours() / 24 >= -MOST_DAYS_BACK)
}

/// Turns a column's bare serial numbers into those of the usual count, which began four years earlier.
pub fn count_from_1904(sheet: &mut Sheet, column: usize) {
    for row in &mut sheet.rows {
        if let Ok(serial @ 10_000.0..100_000.0) = row.cell(column).parse::<f64>() {
            *row = row.with_cell(column, &(serial + 1462.0).to_string());
        }
    }
}
