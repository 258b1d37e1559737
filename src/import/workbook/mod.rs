//! A workbook's cells, as the text that says each value beyond doubt.

mod opening;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Data, DataType, Dimensions, Reader, SheetType, SheetVisible, Sheets};
use jiff::SignedDuration;
use jiff::civil::DateTime;

use self::opening::Book;
use super::sheet::{MOST_COLUMNS, MOST_ROWS, Row, is_amount, numbered};
use super::skips::says_total;
use super::source::failed;
use crate::guard;
use crate::track::time::spelling::read_duration;
use crate::track::words::{choices, folded, quoted};
use crate::track::{Error, Result, refuse};

/// In days. Nobody played in the first year of the count, so that is a time of day or a length.
const FIRST_YEAR: f64 = 366.0;
const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    failed(format!(
        "it cannot be read as a workbook ({cause}): save it as .xlsx, .xls, .ods or CSV"
    ))
}

pub struct Workbook {
    /// The sheets that were read and hold something, by name.
    pub sheets: Vec<(String, Vec<Row>)>,
    /// The names of the others that are hidden.
    pub hidden: Vec<String>,
    /// Whether its serial numbers count the days from 1904.
    pub is_from_1904: bool,
}

/// Reads the sheet with the `typed` name or number, or else those that are shown.
pub fn read(bytes: &[u8], typed: Option<&str>) -> Result<Workbook> {
    let read = || {
        let mut book = opening::open(bytes)?;
        let mut all = book.sheets_metadata().to_vec();
        all.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        if let Some(typed) = typed {
            let names: Vec<_> = all.iter().map(|sheet| &sheet.name).collect();
            let named = names.iter().position(|name| folded(name) == folded(typed));
            let Some(at) = named.or(numbered(typed, names.len())) else {
                refuse!("it has no sheet {}: {}", quoted(typed), choices(typed, &names));
            };
            all = vec![all.remove(at)];
        }
        let mut sheets = Vec::new();
        let mut hidden = Vec::new();
        for sheet in all {
            if typed.is_some() || sheet.visible == SheetVisible::Visible {
                sheets.push((sheet.name.clone(), rows(&mut book, &sheet.name)?));
            } else {
                hidden.push(sheet.name);
            }
        }
        sheets.retain(|(_, rows)| !rows.is_empty());
        let is_from_1904 = match &book {
            Sheets::Xlsx(book) => book.has_1904_epoch(),
            Sheets::Xlsb(book) => book.has_1904_epoch(),
            Sheets::Xls(book) => book.has_1904_epoch(),
            Sheets::Ods(_) => false,
        };
        Ok(Workbook { sheets, hidden, is_from_1904 })
    };
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| Err(unreadable("it is damaged")))
}

/// The values of a sheet, by line and column.
type Cells = BTreeMap<usize, BTreeMap<usize, Data>>;

/// The rows that hold something, all of one width.
fn rows(book: &mut Book, name: &str) -> Result<Vec<Row>> {
    let mut lines = Cells::new();
    let mut uncomputed = BTreeMap::<usize, Vec<usize>>::new();
    let mut put = |(line, column): (u32, u32), value: Data| {
        guard::check()?;
        if value.is_empty() || value.get_string().is_some_and(|it| it.trim().is_empty()) {
            return Ok(());
        }
        if column as usize >= MOST_COLUMNS || lines.len() > MOST_ROWS {
            let name = quoted(name);
            refuse!("its sheet {name} is too large: the limits are 500,000 rows and 2,000 columns");
        }
        lines.entry(line as usize).or_default().insert(column as usize, value);
        Ok(())
    };
    // Cell by cell where that can be, so that one in a far corner does not fill the memory.
    let merged = match book {
        Sheets::Xlsx(book) => {
            let merged = book.merge_cells_by_sheet_name(name).map_err(unreadable)?;
            let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
            while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
                if cell.formula.is_some() && cell.value == calamine::DataRef::Empty {
                    uncomputed.entry(cell.pos.0 as usize).or_default().push(cell.pos.1 as usize);
                }
                put(cell.pos, cell.value.into())?;
            }
            merged
        }
        Sheets::Xlsb(book) => {
            let merged = book.merge_cells_by_sheet_name(name).map_err(unreadable)?;
            let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
            while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                put(cell.get_position(), cell.get_value().clone().into())?;
            }
            merged
        }
        _ => {
            let range = book.worksheet_range(name).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            for (line, column, value) in range.used_cells() {
                put((top + line as u32, left + column as u32), value.clone())?;
            }
            match book {
                Sheets::Xls(book) => book.merge_cells_by_sheet_name(name).map_err(unreadable)?,
                _ => Vec::new(),
            }
        }
    };
    merged.into_iter().try_for_each(|area| fill_down(&mut lines, area))?;
    let cells = || lines.values().flatten();
    let width = cells().map(|(column, _)| column + 1).max().unwrap_or(0);
    // A day at 00:00 is stored as a plain day is, so its column has to tell.
    let has_time = |value| moment_in(value).is_some_and(|it| it != it.start_of_day());
    let timed: BTreeSet<usize> = cells().filter(|it| has_time(it.1)).map(|it| *it.0).collect();
    let row = |(line, cells): (usize, BTreeMap<usize, Data>)| {
        guard::check()?;
        let text =
            |at| cells.get(&at).map(|it| text_of(it, timed.contains(&at))).unwrap_or_default();
        let uncomputed = uncomputed.remove(&line).unwrap_or_default();
        Ok(Row { line: line + 1, cells: (0..width).map(text).collect(), uncomputed })
    };
    lines.into_iter().map(row).collect()
}

/// A date or a name that is merged over several results holds for each. An amount counts once.
fn fill_down(lines: &mut Cells, Dimensions { start, end }: Dimensions) -> Result<()> {
    let top = start.0 as usize;
    let column = start.1 as usize;
    let is_number = |value: &Data| match value {
        Data::String(text) => is_amount(text.trim()),
        _ => matches!(value, Data::Float(_) | Data::Int(_)),
    };
    let is_label =
        |it: &&Data| moment_in(it).is_some() || (matches!(it, Data::String(_)) && !is_number(it));
    let Some(label) = lines.get(&top).and_then(|it| it.get(&column)).filter(is_label).cloned()
    else {
        return Ok(());
    };
    for (_, cells) in lines.range_mut(top..).take_while(|(line, _)| **line <= end.0 as usize) {
        guard::check()?;
        let is_total = cells.values().filter_map(Data::get_string).any(says_total);
        if cells.values().any(is_number) && !is_total {
            cells.entry(column).or_insert_with(|| label.clone());
        }
    }
    Ok(())
}

fn text_of(value: &Data, is_timed: bool) -> String {
    match value {
        _ if let Some(moment) = moment_in(value) => {
            moment.strftime(if is_timed { "%F %T" } else { "%F" }).to_string()
        }
        Data::Float(number) => {
            // A spreadsheet vouches for 15 digits. Three decimals could be taken for thousands.
            let text = format!("{number:.14e}").parse().unwrap_or(*number).to_string();
            let has_three = text.rsplit_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
            if has_three { text + "0" } else { text }
        }
        Data::DateTime(time) if time.is_duration() || time.as_f64() < FIRST_YEAR => {
            clock(time.as_f64() * 86_400.0)
        }
        Data::DurationIso(text) => {
            let length = text.parse().ok().or_else(|| read_duration(text, 1.0, None));
            length.map_or_else(|| text.clone(), |it: SignedDuration| clock(it.as_secs_f64()))
        }
        other => other.to_string(),
    }
}

/// The cell's day and time, to the second, if it has a day.
fn moment_in(value: &Data) -> Option<DateTime> {
    let time = match value {
        // One with an offset stays text, which says where it was.
        Data::DateTimeIso(text) if !text.get(10..)?.contains(['Z', '+', '-']) => {
            return text.parse().ok();
        }
        Data::DateTime(time) if !time.is_duration() && time.as_f64() >= FIRST_YEAR => time,
        _ => return None,
    };
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let [month, day, hour, minute, second] =
        [month, day, hour, minute, second].map(|part| part as i8);
    let moment = DateTime::new(year.try_into().ok()?, month, day, hour, minute, second, 0).ok()?;
    moment.checked_add(SignedDuration::from_secs((milli >= 500).into())).ok()
}

/// `26:30:00`.
fn clock(seconds: f64) -> String {
    let whole = seconds.abs().round() as u64;
    let sign = if seconds < 0.0 { "-" } else { "" };
    format!("{sign}{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60)
}
