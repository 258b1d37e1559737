//! Finding the table among a file's rows.

use std::cmp::Reverse;

use csv::StringRecord;

use super::fields::{Field, Header};
use super::skips::says_total;
use super::summary::Skip;
use super::years::yearless;
use super::{ImportOptions, READ_IT_YOURSELF, Summary, separated};
use crate::track::number::{DecimalMark, Figure};
use crate::track::time::spelling::Written;
use crate::track::words::quoted;
use crate::track::{Error, Result, refusal};

pub const MOST_ROWS: usize = 500_000;
pub const MOST_COLUMNS: usize = 2_000;
/// How far down the header is looked for.
const MOST_TITLES: usize = 40;

#[derive(Debug)]
pub struct Sheet {
    /// None for a workbook.
    pub separator: Option<u8>,
    /// None for a text.
    pub name: Option<String>,
    pub headers: Vec<Header>,
    /// What follows the header.
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone)]
pub struct Row {
    pub line: usize,
    pub(super) cells: StringRecord,
    /// The columns that hold a formula whose value was not saved. They read as blank.
    pub(super) uncomputed: Vec<usize>,
}

impl Row {
    pub fn new(line: usize, cells: StringRecord) -> Self {
        Self { line, cells, uncomputed: Vec::new() }
    }

    pub fn with_cell(&self, column: usize, text: &str) -> Self {
        let cells =
            self.cells.iter().enumerate().map(|(at, own)| if at == column { text } else { own });
        Self { cells: cells.collect(), uncomputed: self.uncomputed.clone(), ..*self }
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

    /// The row as an error shows it.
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
}

/// Whether a cell that could hold a number says that there is none.
pub fn is_blank(cell: &str) -> bool {
    let marks = ["", "-", "--", "–", "—", "n/a", "na", "null", "none", "nil"];
    marks.iter().any(|mark| cell.eq_ignore_ascii_case(mark))
}

/// Whether a cell is blank or zero.
pub fn is_nothing(cell: &str) -> bool {
    is_blank(cell) || Figure::read(cell).is_some_and(|figure| figure.is_zero())
}

pub fn is_amount(cell: &str) -> bool {
    Figure::read(cell).is_some_and(|it| it.to_f64(Some(DecimalMark::Point)).is_some())
}

/// The index of the one among `count` columns or sheets whose number was typed.
pub fn numbered(typed: &str, count: usize) -> Option<usize> {
    typed.parse::<usize>().ok()?.checked_sub(1).filter(|index| *index < count)
}

/// Whether `cell` is written as a date. A bare number may be one, but does not look it.
pub fn is_date(cell: &str) -> bool {
    cell.parse::<f64>().is_err() && Written::read(cell).is_some_and(|it| it.day.is_some())
}

impl Sheet {
    pub fn in_text(text: String, options: &ImportOptions, summary: &mut Summary) -> Result<Self> {
        let merit =
            |rows: &[Row]| find_top(rows, options).map(|(merit, index, _)| (merit, Reverse(index)));
        let (rows, separator) = separated::rows(text, MOST_TITLES, merit)?.ok_or_else(no_table)?;
        Ok(Self { separator: Some(separator), ..Self::among(rows, options, summary)? })
    }

    pub fn among(
        mut rows: Vec<Row>,
        options: &ImportOptions,
        summary: &mut Summary,
    ) -> Result<Self> {
        let (_, index, kind) =
            find_top(&rows[..rows.len().min(MOST_TITLES)], options).ok_or_else(no_table)?;
        for title in rows.drain(..index.min(rows.len().saturating_sub(1))) {
            summary.skip(Skip::Title, title.line);
        }
        match kind {
            Top::Dates if rows.len() <= MOST_COLUMNS => rows = transposed(&rows, summary),
            Top::Data => {
                let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
                rows.insert(0, Row::new(0, (1..=width).map(|it| it.to_string()).collect()));
                summary.note("There is no header, so columns go by number.");
            }
            _ => {}
        }
        let mut rows = rows.into_iter().peekable();
        let header = rows.next().ok_or_else(no_table)?;
        let mut headers: Vec<Header> = header.cells().map(Header::read).collect();
        let is_unit = |cell: &str| Header::default().take_unit(unbracketed(cell)) || cell == "-";
        if let Some(units) = rows.next_if(|row| row.filled().all(is_unit)) {
            for (header, unit) in headers.iter_mut().zip(units.cells()) {
                header.take_unit(unbracketed(unit));
            }
            summary.skip(Skip::Filler, units.line);
        }
        Ok(Self { separator: None, name: None, headers, rows: rows.collect() })
    }

    pub fn names(&self) -> Vec<&str> {
        self.headers.iter().map(|header| header.text.as_str()).filter(|it| !it.is_empty()).collect()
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

    /// The cells of a column that hold something, with their lines.
    pub fn column(&self, column: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
        let cells = self.rows.iter().map(move |row| (row.line, row.cell(column)));
        cells.filter(|(_, cell)| !cell.is_empty())
    }
}

fn no_table() -> Error {
    refusal!(
        "there is no table in it: it needs a header, such as date,net, and rows below; {READ_IT_YOURSELF}"
    )
}

fn unbracketed(cell: &str) -> &str {
    cell.trim_matches(['(', ')', '[', ']'])
}

/// What a table begins with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Top {
    Header,
    /// The sheet runs sideways, with a row for each player.
    Dates,
    /// The header is missing.
    Data,
}

/// Whether a row names fields above all data, whether the day is among them (a pivot table's labels
/// never have it), how many it names, and how many cells it fills.
type Merit = (bool, bool, usize, usize);

/// The row that most looks like the top of a table. What is above it is titles.
fn find_top(rows: &[Row], options: &ImportOptions) -> Option<(Merit, usize, Top)> {
    let has_amount = |row: &Row| row.filled().any(is_amount);
    let data = rows.iter().position(|row| row.dates() > 0 && has_amount(row)).unwrap_or(rows.len());
    let names_field = |header: &Header| {
        header.meaning.is_some() || options.columns.iter().any(|(_, typed)| header.is_called(typed))
    };
    let candidates = rows.iter().enumerate().filter_map(|(index, row)| {
        let filled = row.filled().count();
        let is_above_data = index < data;
        let amounts = row.filled().filter(|it| is_amount(it)).count();
        // Beside amounts, 1/2 is rather stakes than a day.
        let days =
            row.dates() + row.filled().filter(|it| amounts == 0 && yearless(it).is_some()).count();
        let (named, top) = match if days > 1 { days } else { row.dates() } {
            _ if index == data => return Some(((false, false, 0, 2), index, Top::Data)),
            0 if filled == 1 => (0, Top::Header),
            0 => (row.filled().map(Header::read).filter(names_field).count(), Top::Header),
            2.. if rows[index + 1..].iter().all(|row| row.dates() == 0) => (1, Top::Dates),
            _ => return None,
        };
        // "Date:", or "Date" among many amounts, is the label of a note.
        let is_day = |cell: &str| {
            !cell.ends_with(':')
                && matches!(Header::read(cell).meaning, Some((Field::Date | Field::Start, _)))
        };
        let names_day = named > 0 && (index == 0 || amounts <= named) && row.filled().any(is_day);
        let merit = (is_above_data && named > 0, names_day, named, filled);
        (filled > 0 && (is_above_data || named > 1)).then_some((merit, index, top))
    });
    candidates.max_by_key(|&(merit, index, _)| (merit, Reverse(index)))
}

/// Each column as a row, numbered as the header's line. A tally such as "Nights" is left out.
fn transposed(rows: &[Row], summary: &mut Summary) -> Vec<Row> {
    let column = |index: usize| {
        let title = rows[0].cell(index);
        if index > 0 && !title.is_empty() && !title.contains(char::is_numeric) && !says_total(title)
        {
            summary.unused.push(title.to_owned());
            return None;
        }
        let cell = |(place, row)| match (index, place) {
            (0, 0) => Field::Date.name(),
            _ => Row::cell(row, index),
        };
        let cells = rows.iter().enumerate().map(cell).collect();
        let uncomputed = (0..rows.len()).filter(|&at| rows[at].uncomputed.contains(&index));
        Some(Row { line: rows[0].line, cells, uncomputed: uncomputed.collect() })
    };
    (0..rows[0].cells.len()).filter_map(column).collect()
}
