//! Trying each offered reading, to show the total that it would give.

use jiff::tz::TimeZone;

use super::fields::Field;
use super::options::Answer;
use super::propose::{Known, propose};
use super::questions::Question;
use super::read::Reader;
use super::sheet::Sheet;
use super::total::Total;
use crate::guard;
use crate::track::{Result, Session};

/// How many rows are read for all the offers together. Beyond that, they go without their totals.
const MOST_ROWS_TRIED: usize = 3_000_000;

pub struct Trials<'a> {
    known: Known<'a>,
    here: &'a TimeZone,
    rows_left: usize,
}

impl<'a> Trials<'a> {
    pub fn new(known: Known<'a>, here: &'a TimeZone) -> Self {
        Self { known, here, rows_left: MOST_ROWS_TRIED }
    }

    /// An offer under which the sheet cannot be read is dropped, unless none would be left to choose.
    pub fn add_totals(&mut self, sheet: &Sheet, question: &mut Question) -> Result<()> {
        let shows_days = !question.bears_on_total;
        let mut readable = Vec::new();
        for mut offer in question.offers.clone() {
            if let Ok(total) = self.total(sheet, &offer.answers, shows_days) {
                offer.total = total;
                readable.push(offer);
            }
            guard::check()?;
        }

        if !readable.is_empty() || !question.is_choice {
            question.offers = readable;
        }
        Ok(())
    }

    /// None while a choice that bears on it is still open.
    pub fn total(
        &mut self,
        sheet: &Sheet,
        answers: &[Answer],
        shows_days: bool,
    ) -> Result<Option<Total>> {
        let Some(rows_left) = self.rows_left.checked_sub(sheet.rows.len()) else { return Ok(None) };
        self.rows_left = rows_left;

        let mut options = self.known.options.clone();
        for Answer { option, value } in answers {
            options.set(option, value)?;
        }
        let (mut reading, findings) = propose(sheet, Known { options: &options, ..self.known })?;
        let open = findings.questions.choices;
        if open.iter().any(|choice| choice.bears_on_total) {
            return Ok(None);
        }

        // The total does not depend on which night it was.
        let is_dated = reading.columns.has(Field::Date)
            || open.iter().all(|it| it.blank.is_none_or(|it| it.option != "date"));
        if !is_dated {
            reading.conventions.date = Some(Session::UNDATED);
        }

        let arrivals = Reader::new(sheet, &reading, self.here)?.arrivals()?;
        let days = || arrivals.sessions.iter().map(|row| row.item.date);
        let days = days().min().zip(days().max()).filter(|_| shows_days && open.is_empty());
        Ok(Some(Total { days, ..arrivals.total()? }))
    }
}
