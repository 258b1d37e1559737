//! Opening a workbook, once it is known to fit in the memory.

use std::io::{self, BufReader, Cursor, Read};

use calamine::{Ods, OdsError, Reader, Sheets, Xls, XlsError, XlsOptions, Xlsx, XlsxError};
use quick_xml::events::{BytesStart, Event};

use super::{ZIP, unreadable};
use crate::guard;
use crate::track::{Error, Result, refusal};

const MOST_UNPACKED_MEGABYTES: u64 = 256;
/// calamine lays out all of an .xls or .ods, with every empty cell between the filled ones.
const MOST_CELLS: u64 = 5_000_000;

pub type Book<'a> = Sheets<Cursor<&'a [u8]>>;

pub fn open(bytes: &[u8]) -> Result<Book<'_>> {
    let file = || Cursor::new(bytes);
    let locked = || refusal!("it is protected by a password: save a copy without one");
    if !bytes.starts_with(ZIP) {
        let mut options = XlsOptions::default();
        options.max_cells = MOST_CELLS as usize;
        return Xls::new_with_options(file(), options).map(Sheets::Xls).map_err(
            |error| match error {
                XlsError::Password => locked(),
                XlsError::CellLimitExceeded { .. } => too_wide(),
                // An encrypted .xlsx comes in the container of an .xls.
                _ if matches!(Xlsx::new(file()), Err(XlsxError::Password)) => locked(),
                other => unreadable(other),
            },
        );
    }
    let mut archive = zip::ZipArchive::new(file()).map_err(unreadable)?;
    let mut room = (MOST_UNPACKED_MEGABYTES << 20) + 1;
    for index in 0..archive.len() {
        guard::check()?;
        // The bytes are counted, since an archive may understate them.
        let part = archive.by_index(index).map_err(unreadable)?;
        room -= io::copy(&mut part.take(room), &mut io::sink()).map_err(unreadable)?;
        if room == 0 {
            return Err(too_large());
        }
    }
    let has = |name: &str| archive.index_for_name(name).is_some();
    if !has("mimetype") {
        let xlsb = |error| Reader::new(file()).map(Sheets::Xlsb).map_err(|_| unreadable(error));
        return Xlsx::new(file()).map(Sheets::Xlsx).or_else(xlsb);
    }
    if has("encrypted-package") {
        return Err(locked());
    }
    check_repeats(archive.by_name("content.xml").map_err(unreadable)?)?;
    Ods::new(file()).map(Sheets::Ods).map_err(|error| match error {
        OdsError::Password => locked(),
        other => unreadable(other),
    })
}

fn too_large() -> Error {
    refusal!("it is too large: the limit is {MOST_UNPACKED_MEGABYTES} MB unpacked, so split it")
}

fn too_wide() -> Error {
    refusal!(
        "its sheets span more than 5,000,000 cells, which is the limit: \
         delete any stray cell far from the table, or save it as .xlsx"
    )
}

/// An .ods says how often a row, a cell or a space repeats, so a tiny one can stand for gigabytes.
fn check_repeats(content: impl Read) -> Result<()> {
    let count = |tag: &BytesStart, name: &str| {
        let given = tag.try_get_attribute(name).ok().flatten();
        given.map_or(1, |it| it.value.parse::<u32>().map_or(u32::MAX.into(), u128::from))
    };
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(content));
    xml.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    let [mut earlier_cells, mut bytes, mut height, mut width] = [0; 4];
    let [mut row, mut row_repeats, mut column, mut copies] = [0; 4];
    // What is damaged or encrypted is left for calamine to name.
    while let Ok(event) = xml.read_event_into(&mut buffer) {
        guard::check()?;
        let mut size = event.len() as u128;
        match &event {
            Event::Eof => break,
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "table:table" => {
                    earlier_cells += height * width;
                    height = 0;
                    width = 0;
                    row = 0;
                }
                "table:table-row" => {
                    row_repeats = count(tag, "table:number-rows-repeated").max(1);
                    row += row_repeats;
                    column = 0;
                    copies = 0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let repeats = count(tag, "table:number-columns-repeated");
                    column += repeats;
                    copies = 0;
                    if tag.contains("office:") || tag.contains("table:formula") {
                        height = row;
                        width = width.max(column);
                        copies = repeats * row_repeats;
                    }
                }
                "text:s" => size += count(tag, "text:c"),
                _ => {}
            },
            _ => {}
        }
        bytes += size * copies;
        if earlier_cells + height * width > MOST_CELLS.into() {
            return Err(too_wide());
        } else if bytes >> 20 > MOST_UNPACKED_MEGABYTES.into() {
            return Err(too_large());
        }
        buffer.clear();
    }
    Ok(())
}
