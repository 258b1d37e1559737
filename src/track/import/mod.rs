//! Reading a player's history from a CSV file, in stages:
//!
//! 1. [`decode`] turns the bytes into text.
//! 2. [`sheet`] finds the table in it.
//! 3. [`columns`] works out which column is which [`Field`].
//! 4. [`conventions`] decides how the file writes dates and amounts.
//! 5. [`rows`] reads each row that [`skips`] does not pass over.
//! 6. [`group`] picks one player's sessions from a group's file.
//! 7. [`merge`] adds the sessions that the log does not have yet.

mod amounts;
mod columns;
mod conventions;
mod decode;
mod fields;
mod group;
mod merge;
mod options;
mod rows;
mod sheet;
mod skips;
mod summary;
#[cfg(test)]
mod tests;

use std::path::Path;

use jiff::tz::TimeZone;

use columns::Columns;
use conventions::Conventions;
pub use options::Options;
use sheet::Sheet;
pub use summary::Summary;

use super::{Error, Log, Result, refusal};

/// Told now and then how many steps of how many are done.
pub type OnProgress<'a> = &'a mut dyn FnMut(usize, usize);

/// What the stages have to say to the user.
#[derive(Debug, Default)]
struct Findings {
    summary: Summary,
    /// What only an option can settle. They are collected, so that all are asked at once.
    questions: Vec<String>,
}

impl Log {
    /// Adds the sessions of a CSV file, all or none. Times without a zone are in `here`.
    pub fn import(
        &mut self,
        path: &Path,
        options: &Options,
        here: &TimeZone,
        on_progress: OnProgress,
    ) -> Result<Summary> {
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        let text = decode::read(&self.files, path);
        text.and_then(|text| self.import_text(text, &name, options, here, on_progress)).map_err(
            |error| match error {
                Error::Refused(why) => {
                    refusal!("nothing was imported from {}: {why}", path.display())
                }
                other => other,
            },
        )
    }

    fn import_text(
        &mut self,
        text: String,
        name: &str,
        options: &Options,
        here: &TimeZone,
        on_progress: OnProgress,
    ) -> Result<Summary> {
        let mut findings = Findings::default();
        let sheet = Sheet::find(text, options, &mut findings)?;
        let columns = Columns::map(&sheet, options, &mut findings)?;
        let conventions = Conventions::decide(&sheet, &columns, options, &mut findings)?;
        let chosen = group::choose(&sheet, &columns, options, &mut findings)?;
        if !findings.questions.is_empty() {
            return Err(Error::Ambiguous(findings.questions));
        }
        let mut summary = findings.summary;
        // Reading is the first half of the work, and storing the second.
        let steps = 2 * sheet.rows.len();
        let reader = rows::Reader { sheet: &sheet, columns: &columns, conventions: &conventions };
        let entries = reader.read_all(&mut summary, &mut |done, _| on_progress(done, steps))?;
        let entries = group::pick(entries, &chosen, &reader, here, &mut summary)?;
        let arrivals = merge::finish(entries, here)?;
        let mut on_stored =
            |done, all: usize| on_progress(steps / 2 + done * (steps / 2) / all, steps);
        merge::store(self, arrivals, name, options.dry_run, &mut summary, &mut on_stored)?;
        Ok(summary)
    }
}
