//! Reading a player's history from a CSV file or a workbook, in stages:
//!
//! 1. [`source`] turns the bytes into rows, through [`separated`] or [`workbook`].
//! 2. [`sheet`] finds the table among them.
//! 3. [`columns`] works out which column is which [`Field`].
//! 4. [`conventions`] decides how the file writes dates and amounts.
//! 5. [`rows`] reads each row that [`skips`] does not pass over, as a session or a [`transfers`] row.
//! 6. [`group`] picks one player's sessions from a group's file.
//! 7. [`evidence`] holds the results against the other columns, and [`own_fields`] keeps those.
//! 8. [`merge`] adds the rows that [`pairing`] does not find in the log, and makes the [`corrections`].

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
pub mod online;
mod options;
mod own_fields;
mod pairing;
mod preview;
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

use std::path::Path;

use jiff::tz::TimeZone;

pub use any_table::AnyTable;
use columns::Columns;
use conventions::Conventions;
use fields::Field;
pub use options::ImportOptions;
use rows::Reader;
use sheet::Sheet;
use source::{Source, which_sheet};
pub use summary::Summary;
use workbook::Workbook;

use crate::store::ImportedFile;
use crate::store::Log;
use crate::track::identity::Fingerprint;
use crate::track::question::Question;
use crate::track::words::{folded, listed, quoted};
use crate::track::{Error, Result, refusal};

const READ_IT_YOURSELF: &str = "if it is no list of sessions, a script can read it with read_csv";

/// Told now and then how many steps of how many are done.
pub type OnProgress<'a> = &'a mut dyn FnMut(usize, usize);

impl Log {
    /// Adds the sessions and transactions of a file, all or none. Times without a zone are in `here`.
    pub fn import(
        &mut self,
        path: &Path,
        options: &ImportOptions,
        here: &TimeZone,
        on_progress: OnProgress,
    ) -> Result<Summary> {
        if options.dry_run
            && let Some(mut copy) = self.copy_if_unopened()
        {
            return copy.import(path, options, here, on_progress);
        }

        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let imported = source::bytes_of(&self.platform.files, path)
            .and_then(|bytes| self.import_bytes(bytes, &name, options, here, on_progress));
        imported.map_err(|error| match error {
            Error::Refused(why) => refusal!("nothing was imported from {}: {why}", path.display()),
            other => other,
        })
    }

    #[cfg(test)]
    pub fn import_text(&mut self, csv: impl Into<String>) -> Result<Summary> {
        let bytes = csv.into().into_bytes();
        let options = ImportOptions::default();
        self.import_bytes(bytes, "a.csv", &options, &TimeZone::UTC, &mut |_, _| ())
    }

    fn import_bytes(
        &mut self,
        bytes: Vec<u8>,
        name: &str,
        options: &ImportOptions,
        here: &TimeZone,
        on_progress: OnProgress,
    ) -> Result<Summary> {
        let mut print = Fingerprint::new();
        print.bytes(&bytes);
        let source = Source::of(bytes, options, self.platform.files.country())?;
        let (mut sheet, columns, mut summary) = table_in(source, options)?;
        if let Some(column) = columns.get(Field::Date) {
            years::complete(&mut sheet, column, options, &mut summary)?;
        }
        let conventions = Conventions::decide(&sheet, &columns, options, &mut summary)?;
        let chosen = group::choose(&sheet, &columns, options, &mut summary)?;
        if !summary.questions.is_empty() {
            return Err(Error::Ambiguous(summary.questions));
        }
        summary.dry_run = options.dry_run;
        // Reading is the first half of the work, and storing the second.
        let half = sheet.rows.len();
        let reader = Reader { sheet: &sheet, columns: &columns, options, conventions, chosen };
        let entries = reader.read_all(&mut summary, &mut |done, _| on_progress(done, 2 * half))?;
        let mut entries = reader.pick(entries, here, &mut summary)?;
        reader.weigh(&entries, &mut summary)?;
        if !options.no_fields {
            reader.add_own_fields(&mut entries, &mut summary)?;
        }
        let arrivals = merge::finish(entries, here)?;
        let now = self.platform.clock.now();
        for row in arrivals.sessions.iter().filter(|it| it.item.in_the_future(&now).is_some()) {
            let what = "this is in the future; check the order of the dates, and the year";
            summary.remark(row.line, what);
        }
        summary.preview = preview::of(&arrivals)?;
        let fingerprint = print.text(sheet.name.as_ref()).finish();
        let player = options.player.as_deref().map(folded);
        let file = ImportedFile { name: name.into(), fingerprint, player, earlier: Vec::new() };
        let mut on_stored = |done, all: usize| on_progress(half + done * half / all, 2 * half);
        merge::store(self, &arrivals, file, options, &mut summary, &mut on_stored)?;
        Ok(summary)
    }
}

/// A sheet, what its columns mean, and what there is to say of both.
type MappedSheet = (Sheet, Columns, Summary);

fn table_in(source: Source, options: &ImportOptions) -> Result<MappedSheet> {
    let (text, encoding) = match source {
        Source::Workbook(book) => return sheet_with_results(book, options),
        Source::Text(text, decoding) => (text, decoding.encoding),
    };
    let mut summary = Summary::default();
    if encoding != encoding_rs::UTF_8 {
        let hint = options.encoding.map_or("; if its letters look wrong, add --encoding", |_| "");
        summary.notes.push(format!("The text is read as {}{hint}.", encoding.name()));
    }
    let sheet = Sheet::in_text(text, options, &mut summary)?;
    let columns = Columns::map(&sheet, options, &mut summary)?;
    Ok((sheet, columns, summary))
}

/// The only sheet with results, or else the only sheet.
fn sheet_with_results(book: Workbook, options: &ImportOptions) -> Result<MappedSheet> {
    let names: Vec<_> = book.sheets.iter().map(|(name, _)| name.clone()).collect();
    let table = |(name, rows): (String, Vec<_>)| -> Result<MappedSheet> {
        let mut summary = Summary::default();
        summary.note(match &names.iter().filter(|other| **other != name).collect::<Vec<_>>()[..] {
            [] => format!("The sheet {} is read.", quoted(&name)),
            others => format!("The sheet {} is read, and not {}.", quoted(&name), listed(others)),
        });
        let mut sheet = Sheet { name: Some(name), ..Sheet::among(rows, options, &mut summary)? };
        let columns = Columns::map(&sheet, options, &mut summary)?;
        for column in columns.dated().filter(|_| book.is_from_1904) {
            years::count_from_1904(&mut sheet, column);
        }
        Ok((sheet, columns, summary))
    };
    let holds_results = |(sheet, columns, _): &MappedSheet| {
        !sheet.rows.is_empty() && columns.holds_results(options.date.is_some())
    };
    let mut tables: Vec<_> = names.iter().zip(book.sheets.into_iter().map(table)).collect();
    crate::guard::check()?;
    let ask = |question| Err(Error::Ambiguous(vec![question]));
    if tables.iter().any(|(_, table)| table.as_ref().is_ok_and(holds_results)) {
        tables.retain(|(_, table)| table.as_ref().is_ok_and(holds_results));
    } else if !book.hidden.is_empty() {
        return ask(which_sheet(source::ONLY_HIDDEN, book.hidden.iter().chain(&names)));
    }
    if tables.len() > 1 {
        return ask(which_sheet(source::SEVERAL_SHEETS, tables.iter().map(|(name, _)| *name)));
    }
    tables.pop().ok_or_else(|| refusal!("there is no table in it: it is empty"))?.1
}
