//! What an import did, and how it read the file.

use std::collections::{BTreeMap, BTreeSet};

use super::preview::Preview;
use crate::report::{Align, Style, Table, Text, count_of, with_thousands};
use crate::track::words::listed;

pub const UNCOMPUTED: &str =
    "a formula has no stored value; open the workbook in a spreadsheet, and save it again";

/// Why a row is not imported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    Title,
    Filler,
    Total,
    Placeholder,
    Transfer,
    Running,
    OtherPlayer,
    Absent,
}

/// What is doubtful about a row that is imported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    DateFromAbove,
    NetDiffers,
    NoCashOut,
    Rounded,
    Uncomputed,
    StakesAsDate,
    InTheFuture,
    Lookalike,
    Deleted,
    Differs,
    Edited,
    ReadOtherwise,
    StoredAsSession,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Summary {
    pub dry_run: bool,
    /// Each header that was used, and the field it became.
    pub columns: Vec<(String, &'static str)>,
    /// The same for fields of the player's own.
    pub fields: Vec<(String, String)>,
    /// The headers of the other columns that hold something.
    pub unused: Vec<String>,
    /// The conventions that were worked out from the file.
    pub notes: Vec<String>,
    /// How many sessions.
    pub added: usize,
    pub transactions: usize,
    pub already_there: usize,
    /// For each row that corrects the log, from what to what.
    pub corrections: Vec<String>,
    pub preview: Preview,
    skips: BTreeMap<Skip, Vec<usize>>,
    remarks: BTreeMap<Remark, BTreeSet<usize>>,
    warnings: Vec<String>,
}

impl Summary {
    pub(super) fn skip(&mut self, why: Skip, line: usize) {
        self.skips.entry(why).or_default().push(line);
    }

    pub(super) fn remark(&mut self, what: Remark, line: usize) {
        self.remarks.entry(what).or_default().insert(line);
    }

    pub(super) fn take_as_field(&mut self, header: &str, name: String) {
        if let Some(place) = self.unused.iter().position(|unused| unused == header) {
            self.unused.remove(place);
        }
        self.fields.push((header.to_owned(), name));
    }

    /// "3 sessions and 1 transaction".
    pub(super) fn what_was_added(&self) -> String {
        let [sessions, transactions] =
            [count_of(self.added, "session"), count_of(self.transactions, "transaction")];
        match (self.added, self.transactions) {
            (_, 0) => sessions,
            (0, _) => transactions,
            _ => format!("{sessions} and {transactions}"),
        }
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// How many rows change the log.
    pub fn news(&self) -> usize {
        self.added + self.transactions + self.corrections.len()
    }

    pub fn skipped(&self) -> usize {
        self.skips.values().map(Vec::len).sum()
    }

    /// Each reason for which rows were skipped, with their lines.
    pub fn skips(&self) -> impl Iterator<Item = (&'static str, &[usize])> {
        self.skips.iter().map(|(skip, lines)| {
            let reason = match skip {
                Skip::Title => "a title",
                Skip::Filler => "empty or filler",
                Skip::Total => "a total",
                Skip::Placeholder => "a placeholder date",
                Skip::Transfer => "a transfer without a date or an amount",
                Skip::Running => "still running",
                Skip::OtherPlayer => "another player",
                Skip::Absent => "did not play",
            };
            (reason, lines.as_slice())
        })
    }

    pub fn warnings(&self) -> Vec<String> {
        let remarks = self.remarks.iter().map(|(remark, lines)| {
            let what = match remark {
                Remark::DateFromAbove => "there is no date, so it is taken to be the same night",
                Remark::NetDiffers => "the net differs from cash-out less buy-in; the net is used",
                Remark::NoCashOut => "the cash-out is blank, and is read as 0",
                Remark::Rounded => "an amount is rounded to the cent",
                Remark::InTheFuture => {
                    "this is in the future; check the order of the dates, and the year"
                }
                Remark::Uncomputed => UNCOMPUTED,
                Remark::StakesAsDate => {
                    "the stakes are a date, as a spreadsheet makes of 1/2; \
                     format their column as text, and type them again"
                }
                Remark::Lookalike => {
                    "the log has the same date and amount with other details, \
                     so this one counts as new; undo() takes an import back"
                }
                Remark::Deleted => "this was deleted from the log, and stays deleted",
                Remark::Differs => {
                    "the log has this with other details, and keeps its own; \
                     use edit_session, or `cardsh merge` for another log's edits"
                }
                Remark::Edited => {
                    "this was changed in the file, and edited in the log too; \
                     the log's edit stays, and edit_session changes it"
                }
                Remark::ReadOtherwise => {
                    "an earlier cardsh imported this row and read it differently; \
                     the session stays as it is, and edit_session corrects it"
                }
                Remark::StoredAsSession => {
                    "this is a transaction, but an earlier cardsh stored it as a session, and it \
                     stays one; delete_session and a new import correct that"
                }
            };
            format!("{}: {what}", name_lines(&Vec::from_iter(lines.iter().copied())))
        });
        self.warnings.iter().cloned().chain(remarks).collect()
    }

    /// "Added 2 sessions and corrected 1; 5 already there, 0 skipped."
    pub fn outcome(&self) -> Text {
        let [add, correct] =
            if self.dry_run { ["Dry run: would add", "correct"] } else { ["Added", "corrected"] };
        let [there, skipped, corrected] =
            [self.already_there, self.skipped(), self.corrections.len()]
                .map(|n| with_thousands(&n.to_string()));
        let corrected = if self.corrections.is_empty() {
            String::new()
        } else {
            format!(" and {correct} {corrected}")
        };
        Text::styled(Style::Strong, format!("{add} {}{corrected}", self.what_was_added()))
            .with(Style::Plain, format!("; {there} already there, {skipped} skipped."))
    }

    /// Everything but the warnings.
    pub fn to_text(&self) -> Text {
        let mut table = Table::new([("column", Align::Left), ("read as", Align::Left)]);
        for (header, field) in &self.columns {
            table.add_row([Text::plain(header), Text::styled(Style::Keyword, field)]);
        }
        for (header, name) in &self.fields {
            table.add_row([Text::plain(header), Text::plain(format!("fields.{name}"))]);
        }
        let mut lines = vec![table.to_text()];
        if !self.unused.is_empty() {
            lines.push(Text::styled(Style::Faint, format!("Not used: {}", listed(&self.unused))));
        }
        lines.extend(self.notes.iter().map(Text::plain));
        lines.extend(self.preview.to_texts());
        lines.extend([Text::new(), self.outcome()]);
        const MOST: usize = 10;
        lines.extend(self.corrections.iter().take(MOST).map(|it| Text::plain(format!("  {it}"))));
        let more = self.corrections.len().checked_sub(MOST).filter(|more| *more > 0);
        lines.extend(
            more.map(|more| Text::plain(format!("  and {}", count_of(more, "more correction")))),
        );
        let skips =
            self.skips().map(|(reason, lines)| format!("  {}: {reason}", name_lines(lines)));
        Text::join(lines.into_iter().chain(skips.map(Text::plain)), "\n")
    }
}

/// "line 2", "lines 2, 5" or "lines 2, 5, 6, 7, 9 and 12 more".
fn name_lines(lines: &[usize]) -> String {
    const MOST: usize = 5;
    let shown: Vec<String> = lines.iter().take(MOST).map(usize::to_string).collect();
    match lines.len() {
        1 => format!("line {}", shown[0]),
        ..=MOST => format!("lines {}", shown.join(", ")),
        all => format!("lines {} and {} more", shown.join(", "), all - MOST),
    }
}
