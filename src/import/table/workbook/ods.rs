//! What calamine leaves out of an .ods: its formats and merged cells, and how large it would be.

use std::io::{BufReader, Read};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};

use super::formats::Format;
use super::opening::{MOST_CELLS, MOST_UNPACKED_MEGABYTES, too_large, too_wide};
use crate::guard;
use crate::track::Result;

/// What is known of one sheet beside its values.
#[derive(Default)]
pub struct Extras {
    pub merged: Vec<Dimensions>,
    pub formats: Vec<(Dimensions, Format)>,
}

/// A cell that holds something, while its text is being read.
struct OpenCell {
    /// All its repeats.
    area: Dimensions,
    kind: String,
    currency: String,
    shown: String,
}

/// A walk through `content.xml`. Counts are wide, since a file may claim any number of repeats.
#[derive(Default)]
struct Survey {
    sheets: Vec<Extras>,
    /// Of the sheets before this one.
    earlier_cells: u128,
    height: u128,
    width: u128,
    /// How many rows and columns have begun.
    row: u128,
    column: u128,
    row_repeats: u128,
    /// How often what is being read repeats.
    copies: u128,
    bytes: u128,
    cell: Option<OpenCell>,
}

/// The extras of each sheet, in their order. An .ods says how often a row, a cell or a space
/// repeats, so a tiny one can stand for gigabytes, and that is refused here.
pub fn survey(content: impl Read) -> Result<Vec<Extras>> {
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    xml.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    let mut survey = Survey::default();

    // What is damaged or encrypted is left for calamine to name.
    while let Ok(event) = xml.read_event_into(&mut buffer) {
        guard::check()?;
        match &event {
            Event::Eof => break,
            Event::Start(tag) | Event::Empty(tag) => survey.enter(tag),
            Event::Text(text) => survey.cell.iter_mut().for_each(|cell| cell.shown += &**text),
            _ => {}
        }
        survey.bytes += event.len() as u128 * survey.copies;
        survey.check_size()?;
        buffer.clear();
    }

    survey.close_cell();
    Ok(survey.sheets)
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(tag.try_get_attribute(name).ok()??.value.into_owned())
}

fn count(tag: &BytesStart, name: &str) -> u128 {
    let Some(given) = attribute(tag, name) else { return 1 };
    given.parse::<u32>().unwrap_or(u32::MAX).max(1).into()
}

fn area(top: u128, left: u128, rows: u128, columns: u128) -> Dimensions {
    let narrow = |number: u128| u32::try_from(number).unwrap_or(u32::MAX);
    let start = (narrow(top), narrow(left));
    Dimensions { start, end: (narrow(top + rows - 1), narrow(left + columns - 1)) }
}

impl Survey {
    fn enter(&mut self, tag: &BytesStart) {
        match tag.name().0 {
            "table:table" => {
                self.close_cell();
                self.sheets.push(Extras::default());
                self.earlier_cells += self.height * self.width;
                self.height = 0;
                self.width = 0;
                self.row = 0;
                self.row_repeats = 0;
            }
            "table:table-row" => {
                self.row_repeats = count(tag, "table:number-rows-repeated");
                self.row += self.row_repeats;
                self.column = 0;
                self.copies = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => self.enter_cell(tag),
            "text:s" => self.bytes += count(tag, "text:c") * self.copies,
            _ => {}
        }
    }

    fn enter_cell(&mut self, tag: &BytesStart) {
        self.close_cell();
        let repeats = count(tag, "table:number-columns-repeated");
        let top = self.row - self.row_repeats;
        let left = self.column;
        self.column += repeats;
        self.copies = 0;

        let is_filled = tag.contains("office:") || tag.contains("table:formula");
        let Some(sheet) = self.sheets.last_mut().filter(|_| is_filled && self.row > 0) else {
            return;
        };
        self.height = self.row;
        self.width = self.width.max(self.column);
        self.copies = repeats * self.row_repeats;

        let spanned = count(tag, "table:number-rows-spanned");
        if spanned > 1 {
            sheet.merged.push(area(top, left, spanned, 1));
        }
        self.cell = Some(OpenCell {
            area: area(top, left, self.row_repeats, repeats),
            kind: attribute(tag, "office:value-type").unwrap_or_default(),
            currency: attribute(tag, "office:currency").unwrap_or_default(),
            shown: String::new(),
        });
    }

    fn close_cell(&mut self) {
        let Some(cell) = self.cell.take() else { return };
        let format = match (cell.kind.as_str(), cell.currency.as_str()) {
            ("percentage", _) => Some(Format::Percent),
            // A spreadsheet in English calls any `$` USD, so the sign that is shown says more.
            ("currency", "USD") => {
                Format::of_shown(&cell.shown).or(Some(Format::Money(cell.currency)))
            }
            ("float", _) | ("currency", "") => Format::of_shown(&cell.shown),
            ("currency", _) => Some(Format::Money(cell.currency)),
            _ => None,
        };
        if let Some((sheet, format)) = self.sheets.last_mut().zip(format) {
            sheet.formats.push((cell.area, format));
        }
    }

    fn check_size(&self) -> Result<()> {
        if self.earlier_cells + self.height * self.width > MOST_CELLS.into() {
            return Err(too_wide());
        }
        if self.bytes >> 20 > MOST_UNPACKED_MEGABYTES.into() {
            return Err(too_large());
        }
        Ok(())
    }
}
