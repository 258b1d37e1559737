//! The columns of a table that hold only numbers.

use rhai::Dynamic;

use super::{CallResult, bail};
use crate::guard;
use crate::import::AnyTable;
use crate::track::number::{DecimalMark, Figure};

/// What the cells of a column say about it.
#[derive(Clone, Copy, PartialEq)]
enum Column<'a> {
    Text,
    /// No cell has a point or a comma.
    Plain,
    Marked(DecimalMark),
    /// Each cell with a mark is like this one, `1,000` or `1.000`, and reads both ways.
    Ambiguous(&'a str),
}

/// The decimal mark of each column of numbers, and none for the others. It may have been `named`.
pub fn marks(table: &AnyTable, named: Option<DecimalMark>) -> CallResult<Vec<Option<DecimalMark>>> {
    let mut columns = Vec::new();
    for place in 0..table.headers.len() {
        columns.push(column(table, place, named)?);
    }

    // One program has written the file, so a column can borrow the mark on which the others agree.
    let mut shown = [DecimalMark::Point, DecimalMark::Comma].to_vec();
    shown.retain(|mark| columns.contains(&Column::Marked(*mark)));

    let mut marks = Vec::new();
    for (header, column) in table.headers.iter().zip(columns) {
        marks.push(match (column, &shown[..]) {
            (Column::Text, _) => None,
            (Column::Plain, _) => Some(DecimalMark::Point),
            (Column::Marked(mark), _) | (Column::Ambiguous(_), &[mark]) => Some(mark),
            (Column::Ambiguous(cell), _) => bail!(
                "{cell:?} under `{header}` may be thousands or decimals: say which mark comes \
                 before decimals, with the option `decimal`: \"point\" or \"comma\""
            ),
        });
    }
    Ok(marks)
}

fn column(table: &AnyTable, place: usize, named: Option<DecimalMark>) -> CallResult<Column<'_>> {
    let mut possible = named.map_or(vec![DecimalMark::Point, DecimalMark::Comma], |it| vec![it]);
    let mut first_marked = None;
    let mut is_blank = true;

    for cell in table.rows.iter().map(|row| row[place].as_str()).filter(|cell| !cell.is_empty()) {
        guard::check()?;
        let Some(figure) = quantity(cell) else { return Ok(Column::Text) };
        is_blank = false;

        if figure.has_mark() {
            possible.retain(|mark| figure.possible_marks().any(|own| own == *mark));
            first_marked.get_or_insert(cell);
        }
    }

    Ok(match (first_marked, &possible[..]) {
        _ if is_blank => Column::Text,
        (None, _) => Column::Plain,
        (Some(_), []) => Column::Text,
        (Some(_), [mark]) => Column::Marked(*mark),
        (Some(cell), _) => Column::Ambiguous(cell),
    })
}

/// None for text, for an amount with its currency, and for a code such as `007` or `12e3`.
fn quantity(cell: &str) -> Option<Figure<'_>> {
    // A program that writes an exponent gives it a sign.
    let has_bare_exponent =
        cell.split_once(['e', 'E']).is_some_and(|(_, rest)| !rest.starts_with(['+', '-']));
    Figure::bare(cell).filter(|figure| !figure.is_code() && !has_bare_exponent)
}

/// A cell of a column of numbers. It is a whole number unless it is written with decimals.
pub fn value(cell: &str, mark: DecimalMark) -> Dynamic {
    let Some(figure) = quantity(cell) else { return Dynamic::UNIT };
    let Some(number) = figure.to_f64(Some(mark)) else { return Dynamic::UNIT };

    // Such a figure has at most 15 digits, which a float holds exactly.
    let has_decimals = figure.has_mark() && cell.contains(mark.symbol());
    let is_whole = !has_decimals && !cell.contains(['e', 'E']);
    if is_whole { (number as i64).into() } else { number.into() }
}
