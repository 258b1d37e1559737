//! From rows and a [`Reading`] to sessions. Nothing is guessed here: a row is read as the reading
//! says, is skipped for a reason that is counted, or stops the import.

mod arrivals;
pub mod bare_times;
pub mod days;
pub mod group;
mod labels;
pub mod money;
mod own_fields;
mod skips;
pub mod times;

use jiff::civil::Date;
use jiff::tz::TimeZone;

pub use self::arrivals::{Arrival, Arrivals};
use self::days::RowDay;
use self::group::Chosen;
use super::OnProgress;
use super::fields::Field::{self, BuyIn, CashOut, Net};
use super::reading::{Columns, Conventions, Layout, Reading};
use super::remarks::{Remarks, Skip};
use super::sheet::Sheet;
use super::table::cells::{is_blank, is_nothing};
use super::table::{Row, UNCOMPUTED};
use super::transfers::Transfer;
use crate::guard;
use crate::track::export::read_online;
use crate::track::words::{composed, quoted};
use crate::track::{Draft, Error, Result, Uid, refusal, refuse};

/// A row that holds a session or a transaction.
#[derive(Debug)]
pub struct Entry<'a> {
    pub row: &'a Row,
    /// Its row's index in the sheet.
    pub place: usize,
    /// Boxed, so that its memory serves the sessions that follow. Fresh memory is half of an import's time.
    pub draft: Box<Draft>,
    pub uid: Option<Uid>,
    pub transfer: Option<Transfer>,
}

/// A sheet as it was read.
#[derive(Default)]
pub struct Rows<'a> {
    /// Those of the chosen player.
    pub entries: Vec<Entry<'a>>,
    /// The places of the rows that sum up others.
    pub totals: Vec<usize>,
    /// The days of the rows that are no session of the player's.
    pub days_skipped: Vec<Date>,
    /// The cells whose date has text after it, with their lines.
    pub leftovers: Vec<(usize, &'a str)>,
    /// Whether a group's results add up to zero on every night.
    pub do_results_cancel: bool,
    pub remarks: Remarks,
}

pub struct Reader<'a> {
    pub sheet: &'a Sheet,
    pub columns: &'a Columns,
    pub conventions: &'a Conventions,
    pub chosen: Chosen,
    /// For times without a zone.
    here: &'a TimeZone,
    /// Whether a row that cannot be read is passed over.
    is_lenient: bool,
}

impl<'a> Reader<'a> {
    pub fn new(sheet: &'a Sheet, reading: &'a Reading, here: &'a TimeZone) -> Result<Self> {
        let Reading { columns, conventions, .. } = reading;
        let chosen = Chosen::of(sheet, reading)?;
        Ok(Self { sheet, columns, conventions, chosen, here, is_lenient: false })
    }

    pub fn read(&self, on_progress: OnProgress) -> Result<Rows<'a>> {
        let mut rows = Rows::default();
        rows.entries.reserve(self.sheet.rows.len());
        for title in &self.sheet.titles {
            rows.remarks.skip(Skip::Title, title.line);
        }

        let days = self.days()?;
        let last_dated = days.iter().rposition(Option::is_some);
        let is_ledger = self.columns.layout == Layout::Ledger;
        // A ledger is one game, so an undated seating at its top belongs to the rows below.
        let mut night = days.iter().flatten().next().map(|day| day.date).filter(|_| is_ledger);
        let mut is_below_total = false;

        for ((place, row), mut day) in self.sheet.rows.iter().enumerate().zip(days) {
            guard::check()?;
            on_progress(place, self.sheet.rows.len());
            self.check_formulas(row, day.is_some(), &mut rows.remarks)?;

            if let Some(date) = night.filter(|_| day.is_none() && self.continues_night(row)) {
                rows.remarks
                    .note(row.line, "there is no date, so it is taken to be the same night");
                day = Some(RowDay::bare(date));
            }

            let skip = if let Some(day) = day {
                night = Some(day.date);
                is_below_total = false;
                self.add(place, &day, &mut rows)
            } else {
                let is_in_footer = is_below_total && Some(place) > last_dated;
                self.explain_undated(row, is_in_footer, &rows.entries).map(Some)
            };
            let skip = match skip {
                Err(Error::Refused(_)) if self.is_lenient => continue,
                other => other?,
            };

            if skip == Some(Skip::Total) {
                night = night.filter(|_| is_ledger);
                is_below_total = true;
                rows.totals.push(place);
            }
            if let Some(skip) = skip {
                rows.remarks.skip(skip, row.line);
            }
        }

        self.pick(&mut rows)?;
        if self.conventions.are_results_running == Some(true) {
            money::take_steps(&mut rows.entries)?;
        }
        Ok(rows)
    }

    /// Adds a dated row to the entries, or gives the reason to skip it.
    fn add(&self, place: usize, day: &RowDay, rows: &mut Rows<'a>) -> Result<Option<Skip>> {
        let row = &self.sheet.rows[place];
        let transfer = self.columns.transfer(row);
        if let Some(skip) = self.reason_to_skip(row, day.date, transfer.is_some(), &rows.entries) {
            rows.days_skipped.push(day.date);
            return Ok(Some(skip));
        }
        if day.has_leftover {
            rows.leftovers.push((row.line, row.cell(self.day_column(row))));
        }

        // What would be remarkable in a session says nothing about a transaction.
        let remarks = if transfer.is_some() { &mut Remarks::default() } else { &mut rows.remarks };
        let mut draft = Box::new(self.draft(row, day, remarks)?);
        if let Some((_, label)) = transfer.filter(|(_, label)| label.contains(' ')) {
            draft.labels.note.get_or_insert_with(|| composed(label));
        }

        let uid = Uid::read(self.cell(row, Field::Uid));
        rows.entries.push(Entry { row, place, draft, uid, transfer: transfer.map(|it| it.0) });
        Ok(None)
    }

    fn draft(&self, row: &Row, day: &RowDay, remarks: &mut Remarks) -> Result<Draft> {
        if let Some(extra) = row.cells().skip(self.sheet.width()).find(|it| !it.is_empty()) {
            let separator = self.sheet.separator.map_or(',', char::from);
            let advice = format!("put quotes around a cell that holds {separator:?}");
            refuse!("line {}: {} lies beyond the last column; {advice}", row.line, quoted(extra));
        }

        let mut draft = Draft {
            date: Some(day.date),
            labels: self.labels(row, remarks),
            play: self.play(row)?,
            online: self.value(row, Field::OnlineHands, "as cardsh exports it", read_online)?,
            ..Draft::default()
        };
        self.add_times(row, day, &mut draft)?;
        if !self.columns.is_wide() {
            self.add_money(row, &mut draft, remarks)?;
        }
        Ok(draft)
    }

    /// A formula without its value reads as blank, which a day or an amount must not.
    fn check_formulas(&self, row: &Row, is_dated: bool, remarks: &mut Remarks) -> Result<()> {
        let is_filled = |field| !is_blank(self.cell(row, field));
        for &column in row.uncomputed.iter().filter(|&&at| self.matters(row, at)) {
            let is_day = column == self.day_column(row)
                && self.columns.amounts().any(|at| !is_nothing(row.cell(at)));
            let follows =
                self.columns.get(Net) == Some(column) && is_filled(BuyIn) && is_filled(CashOut);
            if !is_day && (follows || !is_dated) {
                continue;
            } else if is_day || self.columns.amounts().any(|at| at == column) {
                refuse!("line {}, under {}: {UNCOMPUTED}", row.line, self.sheet.quoted(column));
            }
            remarks.warn_of(row.line, UNCOMPUTED);
        }
        Ok(())
    }

    pub fn cell<'r>(&self, row: &'r Row, field: Field) -> &'r str {
        self.columns.cell(row, field)
    }

    fn is_workbook(&self) -> bool {
        self.sheet.separator.is_none()
    }

    fn unreadable(&self, row: &Row, column: usize, what: &str) -> Error {
        let line = row.line;
        let text = quoted(row.cell(column));
        let header = self.sheet.quoted(column);
        refusal!("line {line}: {text} under {header} is not {what}; correct it and import again")
    }

    /// The value of a cell, `None` if it is blank.
    fn value<T>(
        &self,
        row: &Row,
        field: Field,
        what: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let column = self.columns.get(field).filter(|&column| !is_blank(row.cell(column)));
        let Some(at) = column else { return Ok(None) };
        read(row.cell(at)).map(Some).ok_or_else(|| self.unreadable(row, at, what))
    }
}

/// Words an error as something that is wrong with `row`.
fn at_line(row: &Row) -> impl Fn(Error) -> Error {
    |error| match error {
        Error::Stopped(_) => error,
        _ => refusal!("{}: {error}", row.cited()),
    }
}
