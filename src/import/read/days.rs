//! The day of each row.

use jiff::civil::Date;

use super::Reader;
use crate::guard;
use crate::import::fields::Field::{self, End, Player, Start};
use crate::import::reading::Years;
use crate::import::table::Row;
use crate::import::table::cells::{Dated, rough_number, says_total};
use crate::track::time::spelling::{Day, Written};
use crate::track::{Result, refuse};

/// A date up to this many days before the last one is a late entry, not the next year.
const MOST_DAYS_BACK: i64 = 31;
/// The days between the two beginnings that spreadsheets count from.
const FROM_1900_TO_1904: f64 = 1462.0;

pub struct RowDay {
    pub date: Date,
    /// With any time that the cell has.
    pub written: Written,
    pub has_leftover: bool,
}

impl RowDay {
    pub fn bare(date: Date) -> Self {
        Self { date, written: Written::default(), has_leftover: false }
    }
}

impl Reader<'_> {
    /// The column that should hold the row's day.
    pub fn day_column(&self, row: &Row) -> usize {
        let mut columns =
            [Field::Date, Start, End].into_iter().filter_map(|it| self.columns.get(it));
        columns.clone().find(|&column| !row.cell(column).is_empty()).or(columns.next()).unwrap_or(0)
    }

    /// None for a row that has no readable day.
    pub(super) fn days(&self) -> Result<Vec<Option<RowDay>>> {
        let rows = &self.sheet.rows;
        if let Some(date) = self.conventions.date {
            return Ok(rows
                .iter()
                .map(|row| self.has_result(row).then(|| RowDay::bare(date)))
                .collect());
        }

        let mut days = Vec::with_capacity(rows.len());
        let mut yearless = Vec::new();
        for (place, row) in rows.iter().enumerate() {
            guard::check()?;
            let day = self.day(row);
            if let Some((day, true)) = &day {
                yearless.push((place, day.date));
            }
            days.push(day.map(|(day, _)| day));
        }

        let Some(years) = self.conventions.years else { return Ok(days) };
        let dates: Vec<Date> = yearless.iter().map(|(_, date)| *date).collect();
        for ((place, _), date) in yearless.into_iter().zip(with_years(&dates, years)) {
            let Some((day, date)) = days[place].as_mut().zip(date) else {
                refuse!("line {}: that year has no such day; check the year", rows[place].line)
            };
            day.date = date;
            day.written.day = Some(Day::of(date));
        }
        Ok(days)
    }

    /// In a sheet without dates, whether the row is someone's.
    fn has_result(&self, row: &Row) -> bool {
        let is_named = !self.columns.has(Player) || !self.cell(row, Player).is_empty();
        let has_amount = self.columns.amounts().any(|at| rough_number(row.cell(at)).is_some());
        is_named && has_amount && !row.says_total()
    }

    /// The row's day, and whether it is yet to get its year.
    fn day(&self, row: &Row) -> Option<(RowDay, bool)> {
        let column = self.day_column(row);
        let cell = row.cell(column);
        let order = self.conventions.date_order();
        if let Some(written) = self.written(cell).filter(|written| written.day.is_some()) {
            let date = written.day?.to_date(order)?;
            return Some((RowDay { date, written, has_leftover: false }, false));
        }

        // Only under a date's own header can 12.05 be a day.
        if self.columns.get(Field::Date) != Some(column) || says_total(cell) {
            return None;
        }
        let Dated { written, day, lacks_year, has_leftover } = Dated::read(cell)?;
        let is_known = !lacks_year || self.conventions.years.is_some();
        is_known
            .then_some((RowDay { date: day.to_date(order)?, written, has_leftover }, lacks_year))
    }

    /// A date or a time, where a bare serial number counts from the workbook's own beginning.
    pub(super) fn written(&self, cell: &str) -> Option<Written> {
        if self.sheet.is_from_1904
            && let Ok(serial @ 10_000.0..100_000.0) = cell.parse::<f64>()
        {
            return Written::read(&(serial + FROM_1900_TO_1904).to_string());
        }
        Written::read(cell)
    }
}

/// Each of `days` in its year. None for a 29 February in a year that has none.
pub fn with_years(days: &[Date], years: Years) -> Vec<Option<Date>> {
    let mut last = None;
    let in_year = |day: &Date| {
        let date = match last {
            None => day.with().year(years.first.year()).build().ok(),
            Some(last) => following(*day, last, years.is_newest_first),
        };
        last = date.or(last);
        date
    };
    days.iter().map(in_year).collect()
}

/// The `day` of whichever year comes next after `last`, in the direction of the sheet.
fn following(day: Date, last: Date, is_newest_first: bool) -> Option<Date> {
    let sign = if is_newest_first { -1 } else { 1 };
    let years = [-1, 0, 1].map(|step| last.year() + sign * step);
    let mut candidates = years.into_iter().filter_map(|year| day.with().year(year).build().ok());
    candidates
        .find(|date| i64::from(sign) * date.duration_since(last).as_hours() / 24 >= -MOST_DAYS_BACK)
}
