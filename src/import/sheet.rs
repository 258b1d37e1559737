//! A table whose header has been found.

use super::fields::Header;
use super::table::Row;
use crate::platform::text::Encoding;
use crate::track::words::quoted;

#[derive(Debug, Default)]
pub struct Sheet {
    /// None for a text.
    pub name: Option<String>,
    /// The workbook's other sheets.
    pub others: Vec<String>,
    /// None for a workbook.
    pub separator: Option<u8>,
    pub encoding: Option<&'static Encoding>,
    /// Whether its serial numbers count the days from 1904.
    pub is_from_1904: bool,
    pub may_hide_currencies: bool,
    /// The rows above the header, and one of units below it.
    pub titles: Vec<Row>,
    pub has_header: bool,
    pub headers: Vec<Header>,
    /// What follows the header.
    pub rows: Vec<Row>,
    /// In a sheet that runs sideways, the columns that are no day. Each is a row that begins with its title.
    pub aside: Vec<Row>,
}

/// A cell and its line.
pub type Witness<'a> = (usize, &'a str);

pub fn cite((line, cell): Witness) -> String {
    format!("line {line} has {}", quoted(cell))
}

impl Sheet {
    pub fn width(&self) -> usize {
        self.headers.len()
    }

    pub fn names(&self) -> Vec<&str> {
        self.headers.iter().map(|header| header.text.as_str()).filter(|it| !it.is_empty()).collect()
    }

    pub fn header_texts(&self) -> Vec<String> {
        self.headers.iter().map(|header| header.text.clone()).collect()
    }

    pub fn has_headers(&self, words: &str) -> bool {
        words.split(' ').all(|word| self.headers.iter().any(|header| header.word == word))
    }

    /// The column as a message names it.
    pub fn title(&self, column: usize) -> String {
        let header = &self.headers[column].text;
        if header.is_empty() { format!("column {}", column + 1) } else { header.clone() }
    }

    /// The same in quotes.
    pub fn quoted(&self, column: usize) -> String {
        quoted(&self.title(column))
    }

    /// The column as a person names it: by its header, or by its number where that is not its own.
    pub fn handle(&self, column: usize) -> String {
        let header = &self.headers[column].text;
        let is_own = self.headers.iter().filter(|other| other.text == *header).count() == 1;
        if is_own && !header.is_empty() { header.clone() } else { (column + 1).to_string() }
    }

    /// The cells of a column that hold something.
    pub fn column(&self, column: usize) -> impl Iterator<Item = Witness<'_>> + Clone {
        let cells = self.rows.iter().map(move |row| (row.line, row.cell(column)));
        cells.filter(|(_, cell)| !cell.is_empty())
    }
}
