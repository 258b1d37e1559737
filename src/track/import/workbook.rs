//! A workbook's cells, as the text that says each value beyond doubt.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets};
use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::sheet::{MOST_COLUMNS, MOST_ROWS, Row};
use super::source::failed;
use crate::guard;
use crate::track::words::quoted;
use crate::track::{Error, Result, refuse};

const MOST_UNPACKED_MEGABYTES: u64 = 256;
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    failed(format!(
        "it cannot be read as a workbook ({cause}): save it as .xlsx, .xls, .ods or CSV, without a password"
    ))
}

/// The rows of the sheets that `choose` names, given each sheet's name and whether it is shown.
pub fn read(
    bytes: &[u8],
    choose: impl FnOnce(&[(String, bool)]) -> Result<Vec<String>>,
) -> Result<Vec<(String, Vec<Row>)>> {
    if bytes.starts_with(ZIP) {
        check_unpacked_size(bytes)?;
    }
    let read = || {
        let mut book =
            calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
        let sheets =
            book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let sheets =
            sheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible));
        let chosen = choose(&sheets.collect::<Vec<_>>())?;
        chosen.into_iter().map(|name| rows(&mut book, &name).map(|rows| (name, rows))).collect()
    };
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(unreadable("it is damaged")))
}

/// Counts the bytes, since an archive may understate them.
fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut room = (MOST_UNPACKED_MEGABYTES << 20) + 1;
    for index in 0..archive.len() {
        guard::check()?;
        let part = archive.by_index(index).map_err(unreadable)?;
        room -= io::copy(&mut part.take(room), &mut io::sink()).map_err(unreadable)?;
        if room == 0 {
            refuse!(
                "it is too large: the limit is {MOST_UNPACKED_MEGABYTES} MB unpacked, so split it"
            );
        }
    }
    Ok(())
}

/// The rows that hold something, all of one width.
fn rows(book: &mut Sheets<Cursor<&[u8]>>, name: &str) -> Result<Vec<Row>> {
    let mut lines = BTreeMap::<usize, Vec<String>>::new();
    let mut put = |line: usize, column: usize, value: &Data| {
        guard::check()?;
        let text = text_of(value);
        if text.trim().is_empty() {
            return Ok(());
        }
        if column >= MOST_COLUMNS || lines.len() > MOST_ROWS {
            refuse!(
                "its sheet {} is too large: the limits are 500,000 rows and 2,000 columns",
                quoted(name)
            );
        }
        let cells = lines.entry(line + 1).or_default();
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
        Ok(())
    };
    if let Sheets::Xlsx(book) = book {
        // Cell by cell, so that one in a far corner does not fill the memory with empty ones.
        let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            let (line, column) = cell.get_position();
            put(line as usize, column as usize, &cell.get_value().clone().into())?;
        }
    } else {
        let range = book.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (line, column, value) in range.used_cells() {
            put(top as usize + line, left as usize + column, value)?;
        }
    }
    let width = lines.values().map(Vec::len).max().unwrap_or(0);
    let row = |(line, cells): (usize, Vec<String>)| {
        guard::check()?;
        Ok(Row::new(
            line,
            cells.iter().map(String::as_str).chain(std::iter::repeat("")).take(width),
        ))
    };
    lines.into_iter().map(row).collect()
}

fn text_of(value: &Data) -> String {
    match value {
        Data::Float(number) => {
            // A spreadsheet vouches for 15 digits. Three decimals could be taken for thousands.
            let text = format!("{number:.14e}").parse().unwrap_or(*number).to_string();
            if text.rsplit_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) {
                text + "0"
            } else {
                text
            }
        }
        Data::DateTime(time) => date_or_length(time).unwrap_or_else(|| time.as_f64().to_string()),
        Data::DateTimeIso(text) => text.replace('T', " "),
        Data::DurationIso(text) => {
            text.parse().map_or_else(|_| text.clone(), |it: SignedDuration| clock(it.as_secs_f64()))
        }
        other => other.to_string(),
    }
}

fn date_or_length(time: &ExcelDateTime) -> Option<String> {
    const DAY: f64 = 86_400.0;
    // Nobody played in the first year of the count, so that is a time of day or a length.
    if time.is_duration() || time.as_f64() < 366.0 {
        return Some(clock(time.as_f64() * DAY));
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let [month, day, hour, minute, second] =
        [month, day, hour, minute, second].map(|part| part as i8);
    let moment = DateTime::new(year.try_into().ok()?, month, day, hour, minute, second, 0).ok()?;
    let moment = moment.checked_add(SignedDuration::from_secs((milli >= 500).into())).ok()?;
    Some(if time.as_f64().fract() == 0.0 {
        moment.date().to_string()
    } else {
        moment.strftime("%F %T").to_string()
    })
}

/// `26:30:00`.
fn clock(seconds: f64) -> String {
    let whole = seconds.abs().round() as u64;
    let sign = if seconds < 0.0 { "-" } else { "" };
    format!("{sign}{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60)
}
