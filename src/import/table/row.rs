//! One line of a table.

use csv::StringRecord;

use super::cells::{is_amount, is_date, says_total};
use crate::track::words::quoted;

#[derive(Debug, Clone)]
pub struct Row {
    pub line: usize,
    cells: StringRecord,
    /// The columns that hold a formula whose value was not saved. They read as blank.
    pub uncomputed: Vec<usize>,
}

impl Row {
    pub fn new(line: usize, cells: StringRecord) -> Self {
        Self { line, cells, uncomputed: Vec::new() }
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// Trimmed, and blank beyond the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    /// The row as a message shows it.
    pub fn cited(&self) -> String {
        format!("line {} ({})", self.line, quoted(&self.filled().collect::<Vec<_>>().join(", ")))
    }

    /// Whether it begins with a word such as "Total".
    pub fn says_total(&self) -> bool {
        self.filled().take(2).any(says_total)
    }

    pub fn dates(&self) -> usize {
        self.filled().filter(|cell| is_date(cell)).count()
    }

    /// Whether it has what every session has.
    pub fn has_date_and_amount(&self) -> bool {
        self.dates() > 0 && self.filled().any(is_amount)
    }
}
