//! A workbook's cells, as the text that says each value beyond doubt.

mod formats;
mod ods;
mod opening;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use calamine::{Data, DataType, Dimensions, Range, Reader, SheetType, SheetVisible, Sheets};
use jiff::SignedDuration;
use jiff::civil::DateTime;

use self::formats::{Format, Signs};
use self::ods::Extras;
use self::opening::Book;
use super::cells::{is_amount, says_total};
use super::source::failed;
use super::{MOST_COLUMNS, MOST_ROWS, Row, numbered};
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
    /// The names of all the others, if one sheet was asked for.
    pub passed_over: Vec<String>,
    /// Whether its serial numbers count the days from 1904.
    pub is_from_1904: bool,
    /// Whether it has formats of money, and cannot tell for which cells.
    pub may_hide_currencies: bool,
}

/// How a number's cell is turned into text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbers {
    /// 0.3 and 100.
    Bare,
    /// 30% and 100 $.
    AsFormatted,
}

/// Reads the sheet with the `typed` name or number, or else those that are shown.
pub fn read(bytes: &[u8], typed: Option<&str>, numbers: Numbers) -> Result<Workbook> {
    let read = AssertUnwindSafe(|| read_sheets(bytes, typed, numbers));
    catch_unwind(read).unwrap_or_else(|_| Err(unreadable("it is damaged")))
}

fn read_sheets(bytes: &[u8], typed: Option<&str>, numbers: Numbers) -> Result<Workbook> {
    let (mut book, extras) = opening::open(bytes)?;
    let extras = extras.into_iter().chain(std::iter::repeat_with(Extras::default));
    let mut all: Vec<_> = book.sheets_metadata().iter().cloned().zip(extras).collect();
    all.retain(|(sheet, _)| sheet.typ == SheetType::WorkSheet);

    let mut passed_over = Vec::new();
    if let Some(typed) = typed {
        let names: Vec<_> = all.iter().map(|(sheet, _)| &sheet.name).collect();
        let named = names.iter().position(|name| folded(name) == folded(typed));
        let Some(at) = named.or(numbered(typed, names.len())) else {
            refuse!("it has no sheet {}: {}", quoted(typed), choices(typed, &names));
        };
        let chosen = all.remove(at);
        passed_over = all.into_iter().map(|(sheet, _)| sheet.name).collect();
        all = vec![chosen];
    }

    let mut sheets = Vec::new();
    let mut hidden = Vec::new();
    for (sheet, extras) in all {
        if typed.is_some() || sheet.visible == SheetVisible::Visible {
            let mut grid = Grid::of(&mut book, &sheet.name, extras)?;
            if numbers == Numbers::Bare {
                grid.formats.clear();
            }
            let rows = grid.into_rows()?;
            sheets.push((sheet.name, rows));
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
    let may_hide_currencies = matches!(book, Sheets::Xls(_)) && formats::may_hide_currencies(bytes);
    Ok(Workbook { sheets, hidden, passed_over, is_from_1904, may_hide_currencies })
}

/// The values of a sheet, by line and column.
type Cells = BTreeMap<usize, BTreeMap<usize, Data>>;

/// A sheet's cells, before they are text.
#[derive(Default)]
struct Grid<'a> {
    name: &'a str,
    lines: Cells,
    /// By line, the columns of formulas without a value.
    uncomputed: BTreeMap<usize, Vec<usize>>,
    /// By line and column.
    formats: BTreeMap<(usize, usize), Format>,
}

impl<'a> Grid<'a> {
    /// Cell by cell where that can be, so that one in a far corner does not fill the memory.
    fn of(book: &mut Book, name: &'a str, extras: Extras) -> Result<Self> {
        let mut grid = Self { name, ..Self::default() };
        let merged = match book {
            Sheets::Xlsx(book) => {
                let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
                while let Some(cell) =
                    cells.next_cell_with_formula_metadata().map_err(unreadable)?
                {
                    if cell.formula.is_some() && cell.value == calamine::DataRef::Empty {
                        let (line, column) = cell.pos;
                        grid.uncomputed.entry(line as usize).or_default().push(column as usize);
                    }
                    grid.put(cell.pos, cell.value.into())?;
                }
                drop(cells);

                let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
                let codes = cells.styles().iter().map(|style| style.number_format.as_ref());
                let formats: Vec<_> = codes.map(|it| Format::of_code(&it?.format_code)).collect();
                while let Some((line, column, style)) = cells.next_style_id().map_err(unreadable)? {
                    if let Some(Some(format)) = formats.get(style) {
                        grid.format((line, column), format)?;
                    }
                }
                drop(cells);
                book.merge_cells_by_sheet_name(name).map_err(unreadable)?
            }
            Sheets::Xlsb(book) => {
                let merged = book.merge_cells_by_sheet_name(name).map_err(unreadable)?;
                let mut cells = book.worksheet_cells_reader(name).map_err(unreadable)?;
                while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                    grid.put(cell.get_position(), cell.get_value().clone().into())?;
                }
                merged
            }
            Sheets::Xls(book) => {
                grid.put_all(&book.worksheet_range(name).map_err(unreadable)?)?;
                book.merge_cells_by_sheet_name(name).map_err(unreadable)?
            }
            Sheets::Ods(book) => {
                grid.put_all(&book.worksheet_range(name).map_err(unreadable)?)?;
                for (Dimensions { start, end }, format) in &extras.formats {
                    for line in start.0..=end.0 {
                        (start.1..=end.1)
                            .try_for_each(|column| grid.format((line, column), format))?;
                    }
                }
                extras.merged
            }
        };

        merged.into_iter().try_for_each(|area| fill_down(&mut grid.lines, area))?;
        Ok(grid)
    }

    fn put(&mut self, (line, column): (u32, u32), value: Data) -> Result<()> {
        guard::check()?;
        if value.is_empty() || value.get_string().is_some_and(|it| it.trim().is_empty()) {
            return Ok(());
        }
        if column as usize >= MOST_COLUMNS || self.lines.len() > MOST_ROWS {
            let name = quoted(self.name);
            refuse!("its sheet {name} is too large: the limits are 500,000 rows and 2,000 columns");
        }
        self.lines.entry(line as usize).or_default().insert(column as usize, value);
        Ok(())
    }

    fn put_all(&mut self, range: &Range<Data>) -> Result<()> {
        let (top, left) = range.start().unwrap_or_default();
        for (line, column, value) in range.used_cells() {
            self.put((top + line as u32, left + column as u32), value.clone())?;
        }
        Ok(())
    }

    /// Notes the format of a cell, if that holds a number.
    fn format(&mut self, (line, column): (u32, u32), format: &Format) -> Result<()> {
        guard::check()?;
        let value =
            self.lines.get(&(line as usize)).and_then(|cells| cells.get(&(column as usize)));
        if matches!(value, Some(Data::Float(_) | Data::Int(_))) {
            self.formats.insert((line as usize, column as usize), format.clone());
        }
        Ok(())
    }

    /// The rows that hold something, all of one width.
    fn into_rows(mut self) -> Result<Vec<Row>> {
        let mut width = 0;
        // A day at 00:00 is stored as a plain day is, so its column has to tell.
        let mut timed = BTreeSet::new();
        for (&column, value) in self.lines.values().flatten() {
            width = width.max(column + 1);
            if moment_in(value).is_some_and(|moment| moment != moment.start_of_day()) {
                timed.insert(column);
            }
        }

        let signs = Signs::among(self.formats.values());
        let mut rows = Vec::with_capacity(self.lines.len());
        for (line, cells) in self.lines {
            guard::check()?;
            let texts = (0..width).map(|column| {
                match (cells.get(&column), self.formats.get(&(line, column))) {
                    (None, _) => String::new(),
                    (Some(value), None) => text_of(value, timed.contains(&column)),
                    (Some(value), Some(format)) => {
                        formatted(value.as_f64().unwrap_or_default(), format, &signs)
                    }
                }
            });
            let mut row = Row::new(line + 1, texts.collect());
            row.uncomputed = self.uncomputed.remove(&line).unwrap_or_default();
            rows.push(row);
        }
        Ok(rows)
    }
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
        Data::Float(number) => digits(*number),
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

fn formatted(number: f64, format: &Format, signs: &Signs) -> String {
    match format {
        Format::Percent => format!("{}%", digits(number * 100.0)),
        Format::BigBlinds => format!("{} bb", digits(number)),
        Format::Money(sign) => match signs.spelling(sign) {
            Some(sign) => format!("{} {sign}", digits(number)),
            None => digits(number),
        },
    }
}

fn digits(number: f64) -> String {
    // A spreadsheet vouches for 15 digits. Three decimals could be taken for thousands.
    let text = format!("{number:.14e}").parse().unwrap_or(number).to_string();
    let has_three = text.rsplit_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
    if has_three { text + "0" } else { text }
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
