//! Finding the table among a file's rows.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::import::READ_IT_YOURSELF;
use crate::import::fields::{Field, Header};
use crate::import::options::ImportOptions;
use crate::import::reading::Reading;
use crate::import::sheet::Sheet;
use crate::import::table::cells::{is_amount, is_yearless, says_total};
use crate::import::table::{MOST_COLUMNS, Row, separated};
use crate::track::words::folded;
use crate::track::{Error, Result, refusal};

/// How far down the header is looked for.
const MOST_TITLES: usize = 40;

/// What a person has said that helps to find the table.
pub struct Hints {
    headers: Vec<String>,
    /// Folded.
    player: Option<String>,
}

impl Hints {
    pub fn of(options: &ImportOptions, earlier: Option<&Reading>) -> Self {
        let mut headers: Vec<String> = options.columns.iter().map(|it| it.1.clone()).collect();
        if let Some(Reading { columns, headers: earlier, .. }) = earlier {
            let told = columns.told.iter().flat_map(|field| columns.sum(*field).columns());
            headers.extend(told.filter_map(|column| earlier.get(column)).cloned());
        }
        let player = options.player.as_ref().or(earlier.and_then(|it| it.player.as_ref()));
        Self { headers, player: player.map(|name| folded(name)) }
    }

    fn names_field(&self, header: &Header) -> bool {
        header.meaning.is_some() || self.headers.iter().any(|typed| header.is_called(typed))
    }
}

pub fn in_text(text: &str, hints: &Hints) -> Result<Sheet> {
    let merit =
        |rows: &[Row]| find_top(rows, hints).map(|(merit, index, _)| (merit, Reverse(index)));
    let (rows, separator) = separated::rows(text, MOST_TITLES, merit)?.ok_or_else(no_table)?;
    Ok(Sheet { separator: Some(separator), ..among(rows, hints)? })
}

pub fn among(mut rows: Vec<Row>, hints: &Hints) -> Result<Sheet> {
    let looked_at = &rows[..rows.len().min(MOST_TITLES)];
    let (_, index, top) = find_top(looked_at, hints).ok_or_else(no_table)?;
    let mut titles: Vec<Row> = rows.drain(..index).collect();

    let mut aside = Vec::new();
    match top {
        Top::Dates if rows.len() <= MOST_COLUMNS => (rows, aside) = transposed(&rows, hints),
        Top::Data => {
            let width = rows.iter().map(Row::width).max().unwrap_or(0);
            rows.insert(0, Row::new(0, (1..=width).map(|it| it.to_string()).collect()));
        }
        _ => {}
    }

    let header = rows.remove(0);
    let mut headers: Vec<Header> = header.cells().map(Header::read).collect();
    if rows.first().is_some_and(|row| row.filled().all(is_unit)) {
        let units = rows.remove(0);
        for (header, unit) in headers.iter_mut().zip(units.cells()) {
            header.take_unit(unbracketed(unit));
        }
        titles.push(units);
    }
    Ok(Sheet { titles, has_header: top != Top::Data, headers, rows, aside, ..Sheet::default() })
}

fn no_table() -> Error {
    refusal!(
        "there is no table in it: it needs a header, such as date,net, and rows below; {READ_IT_YOURSELF}"
    )
}

fn is_unit(cell: &str) -> bool {
    Header::default().take_unit(unbracketed(cell)) || cell == "-"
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
fn find_top(rows: &[Row], hints: &Hints) -> Option<(Merit, usize, Top)> {
    let data = rows.iter().position(Row::has_date_and_amount).unwrap_or(rows.len());
    let candidates = rows.iter().enumerate().filter_map(|(index, row)| {
        let filled = row.filled().count();
        let is_above_data = index < data;
        let amounts = row.filled().filter(|it| is_amount(it)).count();
        // Beside amounts, 1/2 is rather stakes than a day.
        let days = row.dates() + row.filled().filter(|it| amounts == 0 && is_yearless(it)).count();
        let (named, top) = match if days > 1 { days } else { row.dates() } {
            _ if index == data => return Some(((false, false, 0, 2), index, Top::Data)),
            0 if filled == 1 => (0, Top::Header),
            0 => (
                row.filled().map(Header::read).filter(|it| hints.names_field(it)).count(),
                Top::Header,
            ),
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

/// Each column as a row, numbered as the header's line. Those that are no day and no total, such as
/// a rank or a tally of nights, come apart.
fn transposed(rows: &[Row], hints: &Hints) -> (Vec<Row>, Vec<Row>) {
    let titles = &rows[0];
    let is_day = |column: &usize| titles.cell(*column).contains(char::is_numeric);
    let first_day = (0..titles.width()).find(is_day).unwrap_or(0);
    let names = column_of_names(rows, first_day, hints);

    let mut table = vec![as_row(rows, names, Field::Date.name())];
    let mut aside = Vec::new();
    for column in (0..titles.width()).filter(|column| *column != names) {
        let title = titles.cell(column);
        let row = as_row(rows, column, title);
        if is_day(&column) || says_total(title) || (title.is_empty() && column > first_day) {
            table.push(row);
        } else if row.filled().next().is_some() {
            aside.push(row);
        }
    }
    (table, aside)
}

fn as_row(rows: &[Row], column: usize, title: &str) -> Row {
    let below = rows[1..].iter().map(|row| row.cell(column));
    let mut row = Row::new(rows[0].line, [title].into_iter().chain(below).collect());
    row.uncomputed = (0..rows.len()).filter(|&at| rows[at].uncomputed.contains(&column)).collect();
    row
}

/// Of the columns before the days, the one that says whose row it is. A rank is a number, and a
/// category repeats.
fn column_of_names(rows: &[Row], first_day: usize, hints: &Hints) -> usize {
    let merit = |column: &usize| {
        let cells = rows[1..].iter().map(|row| row.cell(*column));
        let texts = cells.filter(|cell| cell.contains(char::is_alphabetic) && !is_amount(cell));
        let names: BTreeSet<String> = texts.map(folded).collect();

        let has_player = hints.player.as_ref().is_some_and(|player| names.contains(player));
        let says_player = Header::read(rows[0].cell(*column)).field() == Some(Field::Player);
        (has_player, says_player && !names.is_empty(), names.len(), Reverse(*column))
    };
    (0..first_day).max_by_key(merit).unwrap_or(0)
}
