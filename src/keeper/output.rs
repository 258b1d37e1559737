//! cardsh's own output, which replaces a file only if that holds the same kind of output.
//!
//! A kind is known by its content, in the forms of all releases. A sheet to which someone has added
//! rows or columns is their work, and no longer cardsh's.

use std::collections::BTreeSet;
use std::path::Path;

use csv::{ReaderBuilder, StringRecord};

use super::Exportable;
use crate::platform::{Files, Force, Writing};
use crate::track::export::{FIELD_PREFIX, ONLINE};
use crate::track::{Result, refuse};

/// How a report's title begins, by which its page is known again.
pub const REPORT_TITLE: &str = "Poker report of";

/// The columns that the first release of each export had. An export only gains columns.
const SESSIONS: &str = "date,venue,game,stakes,kind,hours,currency,buy_in,cash_out,net,tags,note,\
                        start,end,break_minutes,tables,rounds,hands";
/// Those that the export of sessions has gained after its uid.
const LATER: [&str; 2] = ["entries", "bounties"];
const TRANSACTIONS: &str = "date,kind,amount,currency,tags,note";
const SKAT: &str = "list,date,scoring,game,dealer,declarer,called,value";

const WORKBOOK_ENDINGS: [&str; 11] =
    ["xlsx", "xlsm", "xlsb", "xls", "xltx", "xltm", "xlt", "ods", "fods", "ots", "numbers"];

/// So much of a file tells whether the rest is worth reading.
const START_BYTES: u64 = 4096;

#[derive(Debug, Clone, Copy)]
pub enum Output {
    Export(Exportable),
    /// A class's marks, as CSV.
    Marks,
    /// A web page.
    Report,
    /// An SVG drawing.
    Chart,
}

impl Output {
    pub fn write(self, files: &Files, path: &Path, text: &str, force: Force) -> Result<()> {
        self.check_place(files, path, force)?;
        Ok(files.write(path, text.as_bytes(), Writing::Replace)?)
    }

    /// Refuses a path to which this output may not be written.
    pub fn check_place(self, files: &Files, path: &Path, force: Force) -> Result<()> {
        if self.is_csv() && is_named_as_workbook(path) {
            refuse!(
                "cannot write {}: that is a workbook's name, but this is CSV; write {}, which any \
                 spreadsheet opens",
                path.display(),
                path.with_extension("csv").display()
            );
        }

        let files = files.unobserved();
        if !files.would_lose_something(path)? || force.is_given {
            return Ok(());
        }

        let start = files.read_bytes(path, START_BYTES)?;
        if !self.begins(&String::from_utf8_lossy(&start)) {
            let objection = format!("it holds something other than {}", self.called());
            return Err(force.refusal(path, &objection).into());
        }

        let whole = String::from_utf8(files.read_bytes(path, u64::MAX)?);
        if !whole.is_ok_and(|text| self.is_as_written(&text)) {
            let objection = format!("it was {}, but has been changed since", self.called());
            return Err(force.refusal(path, &objection).into());
        }
        Ok(())
    }

    fn is_csv(self) -> bool {
        matches!(self, Self::Export(_) | Self::Marks)
    }

    fn called(self) -> &'static str {
        match self {
            Self::Export(Exportable::Sessions) => "an export of sessions",
            Self::Export(Exportable::Transactions) => "an export of transactions",
            Self::Export(Exportable::Skat) => "an export of Skat games",
            Self::Marks => "a sheet of marks by cardsh",
            Self::Report => "a report by cardsh",
            Self::Chart => "a chart by cardsh",
        }
    }

    /// Whether this kind of output begins so.
    fn begins(self, start: &str) -> bool {
        let first_line = without_mark(start).lines().next().unwrap_or_default();
        match self {
            Self::Export(Exportable::Sessions) => first_line.starts_with(SESSIONS),
            Self::Export(Exportable::Transactions) => first_line.starts_with(TRANSACTIONS),
            Self::Export(Exportable::Skat) => first_line.starts_with(SKAT),
            Self::Marks => first_line.starts_with("pupil,"),
            Self::Report => {
                first_line == "<!doctype html>"
                    && start.contains("content=\"default-src 'none'; style-src 'unsafe-inline'\"")
                    && start.contains(&format!("\n<title>{REPORT_TITLE} "))
            }
            Self::Chart => {
                first_line.starts_with(r#"<svg xmlns="http://www.w3.org/2000/svg" width=""#)
                    && first_line.contains(r#"role="img" font-family="sans-serif" font-size="13""#)
            }
        }
    }

    /// Whether a text that begins as this kind shows no sign of anyone's work.
    fn is_as_written(self, text: &str) -> bool {
        let is_sound = match self {
            Self::Report => return text.trim_end().ends_with("</html>"),
            Self::Chart => return text.trim_end().ends_with("</svg>"),
            Self::Export(Exportable::Sessions) => are_sessions,
            Self::Export(Exportable::Transactions) => are_transactions,
            Self::Export(Exportable::Skat) => are_skat_games,
            Self::Marks => are_marks,
        };

        // cardsh writes no carriage return, so a spreadsheet has saved the file.
        if text.contains('\r') {
            return false;
        }

        // The reader refuses a row that is not as wide as the header.
        let mut format = ReaderBuilder::new();
        let reader = format.has_headers(false).from_reader(without_mark(text).as_bytes());
        let lines: csv::Result<Vec<StringRecord>> = reader.into_records().collect();
        match lines.as_deref() {
            Ok([header, rows @ ..]) => is_sound(&header.iter().collect::<Vec<_>>(), rows),
            _ => false,
        }
    }
}

fn is_named_as_workbook(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    WORKBOOK_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
}

fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

fn are_sessions(header: &[&str], rows: &[StringRecord]) -> bool {
    are_items(SESSIONS, header, rows)
}

fn are_transactions(header: &[&str], rows: &[StringRecord]) -> bool {
    are_items(TRANSACTIONS, header, rows)
}

/// After the `first` columns, an export has only a uid, later columns and the player's own fields.
fn are_items(first: &str, header: &[&str], rows: &[StringRecord]) -> bool {
    let first: Vec<&str> = first.split(',').collect();
    match header.strip_prefix(&first[..]) {
        // The first release wrote no uid.
        Some([]) => true,
        Some(["uid", rest @ ..]) => {
            let fields = rest.strip_prefix(&LATER).unwrap_or(rest);
            let fields = fields.strip_prefix(&[ONLINE]).unwrap_or(fields);
            fields.iter().all(|name| name.starts_with(FIELD_PREFIX))
                && have_own_uids(rows, first.len())
        }
        _ => false,
    }
}

/// A row that was typed in has no uid, and one that was copied has another row's.
fn have_own_uids(rows: &[StringRecord], column: usize) -> bool {
    let mut seen = BTreeSet::new();
    for row in rows {
        let digits = row.get(column).and_then(|uid| uid.strip_prefix('u')).unwrap_or_default();
        if digits.len() != 16 || !seen.insert(digits) {
            return false;
        }
    }
    true
}

fn are_skat_games(header: &[&str], rows: &[StringRecord]) -> bool {
    let mut seats = header.iter().skip(SKAT.split(',').count());
    if !seats.all(|name| name.starts_with("player_") || name.starts_with("total_")) {
        return false;
    }

    // Each row has a list's number and a game's, and no two have the same.
    let mut seen = BTreeSet::new();
    for row in rows {
        let numbers = number_in(row, 0).zip(number_in(row, 3));
        if numbers.is_none() || !seen.insert(numbers) {
            return false;
        }
    }
    true
}

fn are_marks(header: &[&str], rows: &[StringRecord]) -> bool {
    let ["pupil", steps @ .., "passed", "total"] =
        header.strip_suffix(&["problem"]).unwrap_or(header)
    else {
        return false;
    };

    // Any other text in the last column is a teacher's remark.
    let is_problem = |cell: &str| cell.is_empty() || cell.starts_with("did not load");
    rows.iter()
        .all(|row| add_up(row, steps.len()) && row.get(steps.len() + 3).is_none_or(is_problem))
}

/// A mark that a teacher has changed, or a column of their own, no longer fits the sums.
fn add_up(marks: &StringRecord, steps: usize) -> bool {
    let mut passed = 0;
    for step in 1..=steps {
        let Some(mark @ (0 | 1)) = number_in(marks, step) else { return false };
        passed += mark;
    }
    number_in(marks, steps + 1) == Some(passed) && number_in(marks, steps + 2) == Some(steps)
}

fn number_in(row: &StringRecord, column: usize) -> Option<usize> {
    row.get(column)?.parse().ok()
}
