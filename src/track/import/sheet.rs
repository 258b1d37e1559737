//! Finding the table in a text: its separator, its header and its rows.

use std::cmp::Reverse;

use csv::{ReaderBuilder, StringRecord};

use super::amounts::Figure;
use super::fields::{Field, Header};
use super::summary::Skip;
use super::{Findings, Options};
use crate::guard;
use crate::track::time::spelling::Written;
use crate::track::words::quoted;
use crate::track::{Result, refusal, refuse};

const SEPARATORS: [u8; 4] = *b",;\t|";
const MOST_ROWS: usize = 500_000;
const MOST_COLUMNS: usize = 2_000;
/// How far down the header is looked for.
const MOST_TITLES: usize = 40;

#[derive(Debug)]
pub struct Sheet {
    pub separator: u8,
    pub headers: Vec<Header>,
    /// What follows the header.
    pub rows: Vec<Row>,
}

#[derive(Debug)]
pub struct Row {
    pub line: usize,
    cells: StringRecord,
}

impl Row {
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
    pub fn quoted(&self) -> String {
        quoted(&self.filled().collect::<Vec<_>>().join(", "))
    }

    fn dates(&self) -> usize {
        self.filled().filter(|cell| is_date(cell)).count()
    }
}

/// Whether `cell` is written as a date. A bare number may be one, but does not look it.
pub fn is_date(cell: &str) -> bool {
    cell.parse::<f64>().is_err() && Written::read(cell).is_some_and(|it| it.day.is_some())
}

impl Sheet {
    pub fn find(text: String, options: &Options, findings: &mut Findings) -> Result<Self> {
        let text =
            if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
        let top = &text[..text.floor_char_boundary(1 << 18)];
        let tops = SEPARATORS.into_iter().filter_map(|separator| {
            let rows = split(&tighten(top, separator).0, separator, MOST_TITLES).ok()?;
            let (merit, index, kind) = find_top(&rows, options)?;
            Some((merit, Reverse(index), Reverse(separator), kind))
        });
        let Some((_, Reverse(index), Reverse(separator), kind)) = tops.max() else {
            refuse!("there is no table in it: it needs a header, such as date,net, and rows below");
        };
        let (text, open_quote) = tighten(&text, separator);
        if let Some(at) = open_quote {
            let line = text[..at].matches('\n').count() + 1;
            refuse!("line {line} opens a quote (\") that is never closed: close or remove it");
        }
        let mut rows = split(&text, separator, MOST_ROWS + 1)?;
        if rows.len() > MOST_ROWS {
            refuse!("it is too large: the limit is 500,000 rows, so split it");
        }
        for title in rows.drain(..index.min(rows.len().saturating_sub(1))) {
            findings.summary.skip(Skip::Title, title.line);
        }
        match kind {
            Top::Dates if rows.len() <= MOST_COLUMNS => rows = transposed(&rows),
            Top::Data => {
                let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
                let cells = (1..=width).map(|number| number.to_string()).collect();
                rows.insert(0, Row { line: 0, cells });
                findings.summary.notes.push("There is no header, so columns go by number.".into());
            }
            _ => {}
        }
        let mut rows = rows.into_iter().peekable();
        let header = rows.next().ok_or_else(|| refusal!("there is no table in it"))?;
        let mut headers: Vec<Header> = header.cells().map(Header::read).collect();
        let is_unit = |cell: &str| Header::default().take_unit(unbracketed(cell)) || cell == "-";
        if let Some(units) = rows.next_if(|row| row.filled().all(is_unit)) {
            for (header, unit) in headers.iter_mut().zip(units.cells()) {
                header.take_unit(unbracketed(unit));
            }
            findings.summary.skip(Skip::Filler, units.line);
        }
        Ok(Self { separator, headers, rows: rows.collect() })
    }

    /// The cells of a column that hold something, with their lines.
    pub fn column(&self, column: usize) -> impl Iterator<Item = (usize, &str)> + Clone {
        let cells = self.rows.iter().map(move |row| (row.line, row.cell(column)));
        cells.filter(|(_, cell)| !cell.is_empty())
    }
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

/// Whether a row names fields above all data, how many it names, and how many cells it fills.
type Merit = (bool, usize, usize);

/// The row that most looks like the top of a table. What is above it is titles.
fn find_top(rows: &[Row], options: &Options) -> Option<(Merit, usize, Top)> {
    let has_amount = |row: &Row| row.filled().any(|it| !is_date(it) && Figure::read(it).is_some());
    let data = rows.iter().position(|row| row.dates() > 0 && has_amount(row)).unwrap_or(rows.len());
    let names_field = |header: &Header| {
        header.meaning.is_some() || options.columns.iter().any(|(_, typed)| header.is_called(typed))
    };
    let candidates = rows.iter().enumerate().filter_map(|(index, row)| {
        let filled = row.filled().count();
        let is_above_data = index < data;
        let (named, top) = match row.dates() {
            _ if index == data => return Some(((false, 0, 2), index, Top::Data)),
            0 if filled == 1 => (0, Top::Header),
            0 => (row.filled().map(Header::read).filter(names_field).count(), Top::Header),
            2.. if rows[index + 1..].iter().all(|row| row.dates() == 0) => (1, Top::Dates),
            _ => return None,
        };
        let merit = (is_above_data && named > 0, named, filled);
        (filled > 0 && (is_above_data || named > 1)).then_some((merit, index, top))
    });
    candidates.max_by_key(|&(merit, index, _)| (merit, Reverse(index)))
}

/// Each column as a row, numbered as the header's line.
fn transposed(rows: &[Row]) -> Vec<Row> {
    let column = |index: usize| {
        let cell = |(place, row)| match (index, place) {
            (0, 0) => Field::Date.name(),
            _ => Row::cell(row, index),
        };
        Row { line: rows[0].line, cells: rows.iter().enumerate().map(cell).collect() }
    };
    (0..rows[0].cells.len()).map(column).collect()
}

/// Drops the spaces before an opening quote, which the CSV reader would take to be text, and
/// finds a quote that is never closed, which it would let swallow the rest of the file.
fn tighten(text: &str, separator: u8) -> (std::borrow::Cow<'_, str>, Option<usize>) {
    if !text.contains('"') {
        return (text.into(), None);
    }
    let mut tight = String::with_capacity(text.len());
    let mut opened = None;
    let mut just_closed = false;
    for piece in text.split_inclusive('"') {
        let Some(before) = piece.strip_suffix('"') else {
            tight.push_str(piece);
            break;
        };
        let trimmed = before.trim_end_matches(' ');
        let starts_cell = trimmed.ends_with([char::from(separator), '\n'])
            || (trimmed.is_empty() && tight.is_empty());
        let opens = opened.is_none() && (starts_cell || (just_closed && before.is_empty()));
        tight.push_str(if opens { trimmed } else { before });
        (just_closed, opened) = (opened.is_some(), opens.then_some(tight.len()));
        tight.push('"');
    }
    (tight.into(), opened)
}

fn split(text: &str, separator: u8, most: usize) -> Result<Vec<Row>> {
    let mut format = ReaderBuilder::new();
    format.delimiter(separator).has_headers(false).flexible(true);
    let mut reader = format.from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    let mut rows = Vec::new();
    while rows.len() < most
        && reader.read_record(&mut record).map_err(|error| refusal!("{error}"))?
    {
        guard::check()?;
        // The reader's position is before any empty lines that it passed over.
        let (line, byte) = record.position().map_or((0, 0), |at| (at.line(), at.byte()));
        let rest = text.bytes().skip(byte as usize);
        let line = line as usize + rest.take_while(|&byte| byte == b'\n').count();
        if record.len() > MOST_COLUMNS {
            refuse!("line {line} has more than {MOST_COLUMNS} columns, which is the limit");
        }
        // Built anew, as a clone would copy the reader's spare capacity too.
        let mut cells = StringRecord::with_capacity(record.as_slice().len(), record.len());
        cells.extend(&record);
        rows.push(Row { line, cells });
    }
    Ok(rows)
}
