//! Reading a player's history from a CSV file or a workbook, in stages:
//!
//! 1. [`source`] turns the bytes into rows, through [`separated`] or [`workbook`].
//! 2. [`sheet`] finds the table among them.
//! 3. [`columns`] works out which column is which [`Field`].
//! 4. [`conventions`] decides how the file writes dates and amounts.
//! 5. [`rows`] reads each row that [`skips`] does not pass over, as a session or a [`transfers`] row.
//! 6. [`group`] picks one player's sessions from a group's file.
//! 7. [`evidence`] holds the results against the other columns, and [`own_fields`] keeps those.
//! 8. [`merge`] adds what the log does not have yet, and makes the [`corrections`] of the rest.

mod any_table;
mod bare_times;
mod columns;
mod conventions;
mod corrections;
mod evidence;
#[cfg(test)]
mod evidence_tests;
mod fields;
mod group;
mod merge;
mod options;
mod own_fields;
mod preview;
mod question;
mod rows;
mod separated;
mod sheet;
mod signs;
mod skips;
mod source;
mod summary;
#[cfg(test)]
mod tests;
mod transfers;
mod workbook;
mod years;

use std::mem::take;
use std::path::Path;

use jiff::tz::TimeZone;

pub use any_table::AnyTable;
use columns::Columns;
use conventions::Conventions;
use fields::Field;
pub use options::ImportOptions;
pub use question::Question;
use sheet::Sheet;
use source::Source;
use summary::Remark;
pub use summary::Summary;
use workbook::Workbook;

use super::words::{listed, quoted};
use super::{Error, Log, Result, refusal};

const READ_IT_YOURSELF: &str = "if it is no list of sessions, a script can read it with read_csv";

/// Told now and then how many steps of how many are done.
pub type OnProgress<'a> = &'a mut dyn FnMut(usize, usize);

/// What the stages have to say to the user.
#[derive(Debug, Default)]
struct Findings {
    summary: Summary,
    /// What only an option can settle. They are collected, so that all are asked at once.
    questions: Vec<Question>,
}

impl Log {
    /// Adds the sessions and transactions of a file, all or none. Times without a zone are in `here`.
    pub(in crate::track) fn import(
        &mut self,
        path: &Path,
        options: &ImportOptions,
        here: &TimeZone,
        on_progress: OnProgress,
    ) -> Result<Summary> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let source = Source::read(&self.platform.files, path, options);
        source
            .and_then(|source| self.import_source(source, &name, options, here, on_progress))
            .map_err(|error| match error {
                Error::Refused(why) => {
                    refusal!("nothing was imported from {}: {why}", path.display())
                }
                other => other,
            })
    }

    #[cfg(test)]
    pub fn import_text(&mut self, csv: impl Into<String>) -> Result<Summary> {
        self.import_source(
            Source::Text(csv.into(), None),
            "a.csv",
            &ImportOptions::default(),
            &TimeZone::UTC,
            &mut |_, _| (),
        )
    }

    fn import_source(
        &mut self,
        source: Source,
        name: &str,
        options: &ImportOptions,
        here: &TimeZone,
        on_progress: OnProgress,
    ) -> Result<Summary> {
        let (mut sheet, columns, mut findings) = table_in(source, options)?;
        if let Some(history) = &columns.history {
            return Err(refusal!("{history}"));
        }
        if let Some(column) = columns.get(Field::Date) {
            years::complete(&mut sheet, column, options, &mut findings)?;
        }
        let conventions = Conventions::decide(&sheet, &columns, options, &mut findings)?;
        let chosen = group::choose(&sheet, &columns, options, &mut findings)?;
        if !findings.questions.is_empty() {
            return Err(Error::Ambiguous(findings.questions));
        }
        let mut summary = findings.summary;
        summary.dry_run = options.dry_run;
        // Reading is the first half of the work, and storing the second.
        let steps = 2 * sheet.rows.len();
        let transfers = transfers::Labelling::of(&sheet, &columns);
        let reader =
            rows::Reader { sheet: &sheet, columns: &columns, conventions: &conventions, transfers };
        let entries = reader.read_all(&mut summary, &mut |done, _| on_progress(done, steps))?;
        let mut entries = group::pick(entries, &chosen, &reader, here, &mut summary)?;
        evidence::weigh(&entries, &reader, options, &mut summary)?;
        if !options.no_fields {
            own_fields::add(&mut entries, &sheet, &columns, conventions.usual_mark, &mut summary)?;
        }
        let arrivals = merge::finish(entries, here)?;
        let now = self.platform.clock.now();
        for arrival in arrivals.sessions.iter().filter(|it| it.item.in_the_future(&now).is_some()) {
            summary.remark(Remark::InTheFuture, arrival.line);
        }
        summary.preview = preview::Preview::of(&arrivals)?;
        let mut on_stored =
            |done, all: usize| on_progress(steps / 2 + done * (steps / 2) / all, steps);
        merge::store(self, arrivals, name, options, &mut summary, &mut on_stored)?;
        Ok(summary)
    }
}

type Table = (Sheet, Columns, Findings);

/// The table to import: in a workbook, that of the only sheet with results.
fn table_in(source: Source, options: &ImportOptions) -> Result<Table> {
    let mapped = |find: &mut dyn FnMut(&mut Findings) -> Result<Sheet>, note: Option<String>| {
        let mut findings = Findings::default();
        findings.summary.notes.extend(note);
        let sheet = find(&mut findings)?;
        let columns = Columns::map(&sheet, options, &mut findings)?;
        Ok((sheet, columns, findings))
    };
    let Workbook { sheets, hidden, is_from_1904 } = match source {
        Source::Workbook(book) => book,
        Source::Text(mut text, encoding) => {
            let how = if options.encoding.is_none() {
                "; if its letters look wrong, add --encoding"
            } else {
                ""
            };
            let note = encoding.map(|name| format!("The text is read as {name}{how}."));
            return mapped(
                &mut |findings| Sheet::in_text(take(&mut text), options, findings),
                note,
            );
        }
    };
    let is_data =
        |row: &sheet::Row| row.filled().filter(|it| it.contains(char::is_numeric)).count() > 1;
    let has_data = sheets.iter().flat_map(|(_, rows)| rows).any(is_data);
    let names: Vec<String> = sheets.iter().map(|(name, _)| name.clone()).collect();
    let table = |(name, mut rows): (String, Vec<_>)| {
        let others: Vec<&String> = names.iter().filter(|other| **other != name).collect();
        let others = if others.is_empty() {
            String::new()
        } else {
            format!(", and not {}", listed(&others))
        };
        let note = format!("The sheet {} is read{others}.", quoted(&name));
        (name, mapped(&mut |findings| Sheet::among(take(&mut rows), options, findings), Some(note)))
    };
    let holds_results = |(_, table): &(String, Result<Table>)| {
        let is_one_night = options.date.is_some();
        table.as_ref().is_ok_and(|(sheet, columns, _)| {
            !sheet.rows.is_empty() && columns.holds_results(is_one_night)
        })
    };
    let (with_results, others): (Vec<_>, Vec<_>) =
        sheets.into_iter().map(table).partition(holds_results);
    crate::guard::check()?;
    let ask = |question| Err(Error::Ambiguous(vec![question]));
    if with_results.is_empty() && !has_data && !hidden.is_empty() {
        return ask(source::which_sheet(source::ONLY_HIDDEN, &hidden));
    }
    let mut candidates = if with_results.is_empty() { others } else { with_results };
    if candidates.len() > 1 {
        return ask(source::which_sheet(
            source::SEVERAL_SHEETS,
            candidates.iter().map(|(name, _)| name),
        ));
    }
    let (_, table) =
        candidates.pop().ok_or_else(|| refusal!("there is no table in it: it is empty"))?;
    let (mut sheet, columns, findings) = table?;
    if is_from_1904 {
        columns.dated().for_each(|column| years::count_from_1904(&mut sheet, column));
    }
    Ok((sheet, columns, findings))
}
