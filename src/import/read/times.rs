//! When a session began and ended, and how long it lasted.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};

use super::Reader;
use super::bare_times::{fraction_in, past_midnight};
use super::days::RowDay;
use crate::import::fields::Field::{self, *};
use crate::import::reading::Layout;
use crate::import::table::Row;
use crate::import::table::cells::is_placeholder;
use crate::track::time::When;
use crate::track::time::spelling::read_duration;
use crate::track::{Draft, Result};

/// In hours.
pub const MINUTE: f64 = 1.0 / 60.0;

impl Reader<'_> {
    pub(super) fn add_times(&self, row: &Row, day: &RowDay, draft: &mut Draft) -> Result<()> {
        let order = self.conventions.date_order();
        let mut start = self.time(row, Start, day)?;
        let mut end = self.time(row, End, day)?;

        // Spreadsheets write a plain date as its midnight.
        let is_timed =
            day.written.time != Some(Time::midnight()) || (self.is_workbook() && end.is_some());
        if start.is_none() && self.columns.has(Date) && is_timed {
            start = day.written.to_when(order);
        }

        match (&start, &end) {
            (Some(When::Local(other)), None) => end = self.midnight(row, End, *other, 1..=720),
            (None, Some(When::Local(other))) => {
                start = self.midnight(row, Start, *other, -720..=-1)
            }
            _ => {}
        }

        let end_date =
            self.value(row, EndDate, "a date", |cell| self.written(cell))?.unwrap_or_default();
        let last_day = end_date.day.and_then(|it| it.to_date(order));
        if let (Some(When::Clock(time)), Some(date)) = (&end, last_day) {
            end = Some(When::Local(date.to_datetime(*time)));
        } else if end.is_none() && end_date.time != Some(Time::midnight()) {
            end = end_date.to_when(order);
        }

        // An end that repeats the start's day, but is earlier in it, is after midnight.
        if let (Some(When::Local(from)), Some(When::Local(to))) = (&start, &end)
            && to.date() == from.date()
            && to < from
        {
            end = Some(When::Clock(to.time()));
        }

        let played = self.duration(row, Hours, 1.0)?.or(self.duration(row, Minutes, MINUTE)?);
        let is_zero_meant = self.columns.layout == Layout::Export || end.is_none();
        draft.played = played.filter(|played| !played.is_zero() || is_zero_meant);
        draft.breaks = self.duration(row, Breaks, MINUTE)?.unwrap_or_default();
        draft.start = start;
        draft.end = end;
        Ok(())
    }

    /// None also for a day without a time.
    fn time(&self, row: &Row, field: Field, day: &RowDay) -> Result<Option<When>> {
        let order = self.conventions.date_order();
        let read = |text: &str| {
            if is_placeholder(text) {
                return Some(None);
            }
            if let Some(time) = fraction_in(text, self.conventions.has_day_fractions) {
                return Some(Some(When::Clock(time)));
            }
            // An end of 24:00 is after the start in any case.
            if let Some(time) = past_midnight(text).filter(|time| *time != Time::midnight()) {
                return Some(Some(When::Local(day.date.tomorrow().ok()?.to_datetime(time))));
            }
            let written = self.written(text)?;
            let is_day_alone = written.time.is_none() && written.day?.to_date(order).is_some();
            if is_day_alone { Some(None) } else { written.to_when(order).map(Some) }
        };
        Ok(self.value(row, field, "a time", read)?.flatten())
    }

    /// A workbook cannot tell 00:00 from no time, but the `other` end of the night can.
    fn midnight(
        &self,
        row: &Row,
        field: Field,
        other: DateTime,
        minutes: RangeInclusive<i64>,
    ) -> Option<When> {
        let day = self.written(self.cell(row, field))?.day?;
        let local = day.to_date(self.conventions.date_order())?.at(0, 0, 0, 0);
        let is_near = minutes.contains(&local.duration_since(other).as_mins());
        (self.is_workbook() && is_near).then_some(When::Local(local))
    }

    /// `unit` is in hours, and holds unless the header names another.
    fn duration(&self, row: &Row, field: Field, unit: f64) -> Result<Option<SignedDuration>> {
        let unit =
            self.columns.get(field).and_then(|at| self.sheet.headers[at].hours).unwrap_or(unit);
        let read = |text: &str| read_duration(text, unit, self.conventions.usual_mark(self.sheet));
        self.value(row, field, "a length of time", read)
    }
}
