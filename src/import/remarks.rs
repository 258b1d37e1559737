//! What there is to say of single rows.

use std::collections::{BTreeMap, BTreeSet};

use crate::platform::text::one_line;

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

impl Skip {
    fn in_words(self) -> &'static str {
        match self {
            Self::Title => "a title",
            Self::Filler => "empty or filler",
            Self::Total => "a total",
            Self::Placeholder => "a placeholder date",
            Self::Transfer => "a transfer without a date or an amount",
            Self::Running => "still running",
            Self::OtherPlayer => "another player",
            Self::Absent => "did not play",
        }
    }
}

type ByWords = BTreeMap<&'static str, BTreeSet<usize>>;

/// Equal remarks on several lines make one.
#[derive(Debug, Clone, Default)]
pub struct Remarks {
    skips: BTreeMap<Skip, Vec<usize>>,
    notes: ByWords,
    warnings: ByWords,
    general_warnings: Vec<String>,
}

impl Remarks {
    pub fn skip(&mut self, why: Skip, line: usize) {
        self.skips.entry(why).or_default().push(line);
    }

    /// Says how a row was read.
    pub fn note(&mut self, line: usize, what: &'static str) {
        self.notes.entry(what).or_default().insert(line);
    }

    /// Says what may be wrong with a row, though its result is not in doubt.
    pub fn warn_of(&mut self, line: usize, what: &'static str) {
        self.warnings.entry(what).or_default().insert(line);
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.general_warnings.push(warning.into());
    }

    /// Each reason for which rows were skipped, with their lines.
    pub fn skips(&self) -> impl Iterator<Item = (&'static str, &[usize])> {
        self.skips.iter().map(|(skip, lines)| (skip.in_words(), lines.as_slice()))
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        with_lines(&self.notes)
    }

    pub fn warnings(&self) -> Vec<String> {
        let warnings = self.general_warnings.iter().cloned().chain(with_lines(&self.warnings));
        warnings.map(|warning| one_line(&warning).into_owned()).collect()
    }
}

fn with_lines(remarks: &ByWords) -> impl Iterator<Item = String> {
    remarks.iter().map(|(what, lines)| format!("{}: {what}", name_lines(lines.iter().copied())))
}

/// "line 2", "lines 2, 5" or "lines 2, 5, 6, 7, 9 and 12 more".
pub fn name_lines(lines: impl IntoIterator<Item = usize>) -> String {
    let mut lines: Vec<usize> = lines.into_iter().collect();
    // In a sheet that runs sideways, every day is on the header's line.
    lines.dedup();

    let shown: Vec<_> = lines.iter().take(5).map(usize::to_string).collect();
    match (shown.len(), lines.len() - shown.len()) {
        (1, _) => format!("line {}", shown[0]),
        (_, 0) => format!("lines {}", shown.join(", ")),
        (_, more) => format!("lines {} and {more} more", shown.join(", ")),
    }
}
