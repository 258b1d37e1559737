//! Opening a workbook, once it is known to fit in the memory.

use std::io::{self, Cursor, Read};

use calamine::{Ods, OdsError, Reader, Sheets, Xls, XlsError, XlsOptions, Xlsx, XlsxError};

use super::ods::{self, Extras};
use super::{ZIP, unreadable};
use crate::guard;
use crate::track::{Error, Result, refusal};

pub const MOST_UNPACKED_MEGABYTES: u64 = 256;
/// calamine lays out all of an .xls or .ods, with every empty cell between the filled ones.
pub const MOST_CELLS: u64 = 5_000_000;

pub type Book<'a> = Sheets<Cursor<&'a [u8]>>;

/// The book, and for an .ods the extras of its sheets.
pub fn open(bytes: &[u8]) -> Result<(Book<'_>, Vec<Extras>)> {
    let file = || Cursor::new(bytes);
    if !bytes.starts_with(ZIP) {
        return Ok((open_xls(bytes)?, Vec::new()));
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
        return Ok((Xlsx::new(file()).map(Sheets::Xlsx).or_else(xlsb)?, Vec::new()));
    }
    if has("encrypted-package") {
        return Err(locked());
    }

    let extras = ods::survey(archive.by_name("content.xml").map_err(unreadable)?)?;
    match Ods::new(file()) {
        Ok(book) => Ok((Sheets::Ods(book), extras)),
        Err(OdsError::Password) => Err(locked()),
        Err(other) => Err(unreadable(other)),
    }
}

fn open_xls(bytes: &[u8]) -> Result<Book<'_>> {
    let mut options = XlsOptions::default();
    options.max_cells = MOST_CELLS as usize;
    match Xls::new_with_options(Cursor::new(bytes), options) {
        Ok(book) => Ok(Sheets::Xls(book)),
        Err(XlsError::Password) => Err(locked()),
        Err(XlsError::CellLimitExceeded { .. }) => Err(too_wide()),
        // An encrypted .xlsx comes in the container of an .xls.
        _ if matches!(Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password)) => Err(locked()),
        Err(other) => Err(unreadable(other)),
    }
}

fn locked() -> Error {
    refusal!("it is protected by a password: save a copy without one")
}

pub fn too_large() -> Error {
    refusal!("it is too large: the limit is {MOST_UNPACKED_MEGABYTES} MB unpacked, so split it")
}

pub fn too_wide() -> Error {
    refusal!(
        "its sheets span more than 5,000,000 cells, which is the limit: \
         delete any stray cell far from the table, or save it as .xlsx"
    )
}
