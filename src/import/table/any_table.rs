//! A file's table as it stands, for a script to make sense of.

use std::cmp::Reverse;
use std::path::Path;

use super::source::{ONLY_HIDDEN, Opening, SEVERAL_SHEETS, Source, bytes_of};
use super::workbook::{Numbers, Workbook};
use super::{Row, UNCOMPUTED, separated};
use crate::import::ImportOptions;
use crate::platform::Files;
use crate::track::export::cell;
use crate::track::words::{composed, listed, quoted};
use crate::track::{Error, Result, refusal, refuse};

/// How many rows tell the separator and the titles.
const LOOKED_AT: usize = 50;

#[derive(Debug, Default, PartialEq)]
pub struct AnyTable {
    /// All different, and none empty.
    pub headers: Vec<String>,
    /// Each with a cell for each header.
    pub rows: Vec<Vec<String>>,
    /// Why some cells may not be what the file meant.
    pub doubt: Option<String>,
}

impl AnyTable {
    /// The header is on `header_line`, or else the first line below any titles.
    pub fn read(
        files: &Files,
        path: &Path,
        options: &ImportOptions,
        header_line: Option<usize>,
    ) -> Result<Self> {
        let opening = Opening {
            sheet: options.sheet.as_deref(),
            encoding: options.encoding,
            country: files.country(),
            numbers: Numbers::Bare,
        };
        let read = || {
            let source = Source::of(&bytes_of(files, path)?, opening)?;
            let guess = match &source {
                Source::Text(_, decoding) => decoding.doubt(),
                Source::Workbook(_) => None,
            };
            let table = Self::of(source, header_line)?;
            Ok(Self { doubt: guess.or(table.doubt), ..table })
        };
        let in_file = |what: String| format!("{}: {what}", path.display());
        match read() {
            Ok(table) => Ok(Self { doubt: table.doubt.map(in_file), ..table }),
            Err(Error::Refused(why)) => refuse!("{}", in_file(as_options(&why))),
            other => other,
        }
    }

    fn of(source: Source, header_line: Option<usize>) -> Result<Self> {
        let rows = match source {
            Source::Text(text, _) => {
                let looked_at = LOOKED_AT.saturating_add(header_line.unwrap_or(0));
                let rows =
                    separated::rows(&text, looked_at, |rows| Some(merit(rows, header_line)))?;
                rows.map(|(rows, _)| rows).unwrap_or_default()
            }
            Source::Workbook(Workbook { mut sheets, hidden, .. }) => match sheets.len() {
                0 if !hidden.is_empty() => return Err(which_sheet(ONLY_HIDDEN, hidden.iter())),
                0 | 1 => sheets.pop().map(|(_, rows)| rows).unwrap_or_default(),
                _ => return Err(which_sheet(SEVERAL_SHEETS, sheets.iter().map(|it| &it.0))),
            },
        };
        let table = from_header(&rows, header_line);
        let Some((header, body)) = table.split_first() else { return Ok(Self::default()) };
        let width = header.cells().count();
        if let Some(row) = body.iter().find(|row| reach(row) > width) {
            refuse!(
                "line {} has {} cells, but the header on line {} has {width}: put quotes round a \
                 cell that holds the separator, or name the header's line with `header_line`",
                row.line,
                reach(row),
                header.line
            );
        }
        let is_used = |column: &usize| table.iter().any(|row| !row.cell(*column).is_empty());
        let columns: Vec<usize> = (0..width).filter(is_used).collect();
        let cells = |row: &&Row| {
            crate::guard::check()?;
            Ok(columns.iter().map(|&column| text_of(row, column)).collect())
        };
        let uncomputed = table.iter().find(|row| !row.uncomputed.is_empty());
        let doubt = uncomputed.map(|row| format!("line {}: {UNCOMPUTED}", row.line));
        let rows = body.iter().map(cells).collect::<Result<_>>()?;
        Ok(Self { headers: names(header, &columns), rows, doubt })
    }
}

fn which_sheet<'a>(why: &str, names: impl Iterator<Item = &'a String>) -> Error {
    let names: Vec<_> = names.map(|name| quoted(name)).collect();
    refusal!("{why}: add the option `sheet`, with one of: {}", listed(&names))
}

fn text_of(row: &Row, column: usize) -> String {
    composed(&cell::unguarded(row.cell(column)))
}

/// The importer names flags, where a script has options.
fn as_options(message: &str) -> String {
    message.replace("--sheet", "the option `sheet`").replace("--encoding", "the option `encoding`")
}

/// How many columns it takes to hold what is in the row.
fn reach(row: &Row) -> usize {
    row.cells().enumerate().filter(|(_, cell)| !cell.is_empty()).last().map_or(0, |(at, _)| at + 1)
}

/// The header and the rows below it that hold something.
fn from_header(rows: &[Row], header_line: Option<usize>) -> Vec<&Row> {
    let is_hint = |row: &Row| row.line == 1 && row.cell(0).starts_with("sep=");
    let rows = rows.iter().filter(|row| row.filled().next().is_some() && !is_hint(row));
    // Above a narrower table, a single cell may well be the header.
    let mut top = rows.clone().take(LOOKED_AT).map(|row| row.filled().count());
    let has_titles = top.find(|&count| count > 1).is_some_and(|count| count >= 3);
    let is_above = |row: &&Row| match header_line {
        Some(line) => row.line < line,
        None => has_titles && row.filled().count() == 1,
    };
    rows.skip_while(is_above).collect()
}

/// How much the rows look like a table.
fn merit(rows: &[Row], header_line: Option<usize>) -> impl Ord + use<> {
    let table = from_header(rows, header_line);
    let width = table.first().map_or(0, |header| header.cells().count());
    let fits = table.iter().all(|row| reach(row) <= width);
    let even = table.iter().filter(|row| row.cells().count() == width).count();
    // Commas are common in text and amounts, but these are not.
    let strays = table.iter().flat_map(|row| row.cells()).filter(|it| it.contains([';', '\t']));
    (width > 1, fits, even, Reverse(strays.count()), width)
}

/// A column without a name goes by its number, and a name that comes again gets a number.
fn names(header: &Row, columns: &[usize]) -> Vec<String> {
    let mut names = Vec::<String>::new();
    for &column in columns {
        let own = Some(text_of(header, column)).filter(|name| !name.is_empty());
        let own = own.unwrap_or_else(|| (column + 1).to_string());
        let is_free = |name: &String| {
            !names.contains(name) && (*name == own || header.cells().all(|other| other != name))
        };
        let numbered = (2..).map(|number| format!("{own}_{number}"));
        names.extend(std::iter::once(own.clone()).chain(numbered).find(is_free));
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    fn source(text: &str) -> Source {
        let opening =
            Opening { sheet: None, encoding: None, country: None, numbers: Numbers::Bare };
        Source::of(text.as_bytes(), opening).unwrap()
    }

    fn lines(text: &str) -> Vec<String> {
        let table = AnyTable::of(source(text), None).unwrap();
        [table.headers].iter().chain(&table.rows).map(|row| row.join("|")).collect()
    }

    #[test]
    fn the_table_is_found_however_it_was_saved() {
        for text in [
            "a,b,c\n1,\"2,5\",3\n",
            "a;b;c\r\n\r\n1;2,5;3\r\n;;\r\n",
            "sep=;\na;b;c;\n1;2,5;3;",
            "League 2026\n\na\tb\tc\n1\t2,5\t3",
            "League 2026;;\na; b; c\n1; 2,5; 3",
        ] {
            assert_eq!(lines(text), ["a|b|c", "1|2,5|3"], "{text:?}");
        }
        assert_eq!(lines("net\n12,50\n3,10"), ["net", "12,50", "3,10"]);
        assert_eq!(lines("name, first;net\nAnn;12,50"), ["name, first|net", "Ann|12,50"]);
        assert_eq!(lines(",a,a,a_2\n1,2,3"), ["1|a|a_3|a_2", "1|2|3|"]);
    }

    #[test]
    fn a_cell_beyond_the_header_is_never_dropped() {
        let error = AnyTable::of(source("a,b\n1,2\n1,2,5"), None).unwrap_err();
        assert!(error.to_string().starts_with("line 3 has 3 cells"), "{error}");
    }
}
