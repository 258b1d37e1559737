//! What an import did, and how it read the file.

use std::collections::{BTreeMap, BTreeSet};

use super::Question;
use crate::platform::text::one_line;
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

#[derive(Debug, Clone, Default)]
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
    /// Tables of the file's rows and totals, with their titles.
    pub preview: Vec<(&'static str, Table)>,
    /// What only an option can settle. They are collected, so that all are asked at once.
    pub(super) questions: Vec<Question>,
    skips: BTreeMap<Skip, Vec<usize>>,
    remarks: BTreeMap<&'static str, BTreeSet<usize>>,
    warnings: Vec<String>,
}

impl Summary {
    pub(super) fn skip(&mut self, why: Skip, line: usize) {
        self.skips.entry(why).or_default().push(line);
    }

    /// Says what is doubtful about a row that is imported. Equal remarks make one warning.
    pub(super) fn remark(&mut self, line: usize, what: &'static str) {
        self.remarks.entry(what).or_default().insert(line);
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub(super) fn ask(&mut self, question: Question) {
        self.questions.push(question);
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
        let remarks =
            self.remarks.iter().map(|(what, lines)| format!("{}: {what}", name_lines(lines)));
        let warnings = self.warnings.iter().cloned().chain(remarks);
        warnings.map(|warning| one_line(&warning).into_owned()).collect()
    }

    /// "Added 2 sessions and corrected 1; 5 already there, 0 skipped."
    pub fn outcome(&self) -> Text {
        let [add, correct] =
            if self.dry_run { ["Dry run: would add", "correct"] } else { ["Added", "corrected"] };
        let count = |number: usize| with_thousands(&number.to_string());
        let mut done = format!("{add} {}", self.what_was_added());
        if !self.corrections.is_empty() {
            done = format!("{done} and {correct} {}", count(self.corrections.len()));
        }
        let [there, skipped] = [self.already_there, self.skipped()].map(count);
        let rest = format!("; {there} already there, {skipped} skipped.");
        Text::styled(Style::Strong, done).with(Style::Plain, rest)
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
        lines.extend(self.notes.iter().map(|note| Text::plain(one_line(note))));
        for (title, table) in &self.preview {
            lines.extend([Text::plain(format!("\n{title}:")), table.to_text()]);
        }
        lines.extend([Text::new(), self.outcome()]);
        const MOST: usize = 10;
        let mut details: Vec<_> = self.corrections.iter().take(MOST).cloned().collect();
        if let more @ 1.. = self.corrections.len().saturating_sub(MOST) {
            details.push(format!("and {}", count_of(more, "more correction")));
        }
        details.extend(self.skips().map(|(why, lines)| format!("{}: {why}", name_lines(lines))));
        lines.extend(details.iter().map(|detail| Text::plain(format!("  {}", one_line(detail)))));
        Text::join(lines, "\n")
    }
}

/// "line 2", "lines 2, 5" or "lines 2, 5, 6, 7, 9 and 12 more".
fn name_lines<'a>(lines: impl IntoIterator<Item = &'a usize>) -> String {
    let mut lines = lines.into_iter();
    let shown: Vec<_> = lines.by_ref().take(5).map(usize::to_string).collect();
    match (shown.len(), lines.count()) {
        (1, _) => format!("line {}", shown[0]),
        (_, 0) => format!("lines {}", shown.join(", ")),
        (_, more) => format!("lines {} and {more} more", shown.join(", ")),
    }
}
