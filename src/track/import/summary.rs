//! What an import did, and how it read the file.

use std::collections::BTreeMap;

use crate::report::{Align, Style, Table, Text, count_of, with_thousands};
use crate::track::words::listed;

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
    Lookalike,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Summary {
    pub dry_run: bool,
    /// Each header that was used, and the field it became.
    pub columns: Vec<(String, &'static str)>,
    /// The headers of the other columns that hold something.
    pub unused: Vec<String>,
    /// The conventions that were worked out from the file.
    pub notes: Vec<String>,
    pub added: usize,
    pub already_there: usize,
    skips: BTreeMap<Skip, Vec<usize>>,
    remarks: BTreeMap<Remark, Vec<usize>>,
    warnings: Vec<String>,
}

impl Summary {
    pub(super) fn skip(&mut self, why: Skip, line: usize) {
        self.skips.entry(why).or_default().push(line);
    }

    pub(super) fn remark(&mut self, what: Remark, line: usize) {
        let lines = self.remarks.entry(what).or_default();
        lines.extend((lines.last() != Some(&line)).then_some(line));
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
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
                Skip::Transfer => "a deposit or payout",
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
                Remark::Lookalike => {
                    "the log has a session with the same date and net but other details, \
                     so this one counts as new; undo() takes an import back"
                }
            };
            format!("{}: {what}", name_lines(lines))
        });
        self.warnings.iter().cloned().chain(remarks).collect()
    }

    /// Everything but the warnings.
    pub fn to_text(&self) -> Text {
        let mut table = Table::new([("column", Align::Left), ("read as", Align::Left)]);
        for (header, field) in &self.columns {
            table.add_row([Text::plain(header), Text::styled(Style::Keyword, field)]);
        }
        let mut lines = vec![table.to_text()];
        if !self.unused.is_empty() {
            lines.push(Text::styled(Style::Faint, format!("Not used: {}", listed(&self.unused))));
        }
        lines.extend(self.notes.iter().map(Text::plain));
        let verb = if self.dry_run { "Dry run: would add" } else { "Added" };
        let [there, skipped] =
            [self.already_there, self.skipped()].map(|n| with_thousands(&n.to_string()));
        lines.push(
            Text::styled(Style::Strong, format!("\n{verb} {}", count_of(self.added, "session")))
                .with(Style::Plain, format!("; {there} already there, {skipped} skipped.")),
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
