//! From a file to its text, or to the sheets of its workbook.

use std::path::Path;

use super::workbook::{self, Numbers, Workbook};
use crate::guard;
use crate::platform::text::{Decoding, Encoding};
use crate::platform::{Country, FileError, Files};
use crate::track::{Error, Result, refusal, refuse};

const MOST_MEGABYTES: u64 = 64;

/// What it takes to get at a file's rows.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    pub sheet: Option<&'a str>,
    pub encoding: Option<&'static Encoding>,
    pub country: Option<Country>,
    pub numbers: Numbers,
}

pub enum Source {
    Text(String, Decoding),
    Workbook(Workbook),
}

pub fn bytes_of(files: &Files, path: &Path) -> Result<Vec<u8>> {
    let limit = MOST_MEGABYTES << 20;
    let unreadable = |error: FileError| failed(format!("it cannot be read: {}", error.why()));
    let size = files.about(path).map_err(unreadable)?.size;
    // A pipe has no size to ask for.
    let bytes =
        files.read_bytes(path, if size > limit { 0 } else { limit + 1 }).map_err(unreadable)?;
    if size.max(bytes.len() as u64) > limit {
        refuse!("it is too large: the limit is {MOST_MEGABYTES} MB, so split it");
    }
    Ok(bytes)
}

impl Source {
    pub fn of(bytes: &[u8], opening: Opening) -> Result<Self> {
        if bytes.starts_with(b"SQLite format 3\0") {
            refuse!(
                "it is a database, not a sheet; {}",
                crate::platform::terminal_or_page(
                    "`cardsh merge` brings in another log",
                    "merge it under Backup"
                )
            );
        }
        if workbook::is_one(bytes) {
            if opening.encoding.is_some() {
                refuse!("it is a workbook, which names its own encoding: leave out --encoding");
            }
            return workbook::read(bytes, opening.sheet, opening.numbers).map(Self::Workbook);
        } else if opening.sheet.is_some() {
            refuse!("it is no workbook, so it has no sheets: leave out --sheet");
        }

        let decoding = Decoding::of_data(bytes, opening.encoding, opening.country);
        let text = decoding
            .decode(bytes)
            .map_err(|cause| failed(format!("{cause}, or name its encoding with --encoding")))?;

        let top = &text[..text.floor_char_boundary(1 << 16)].trim_start();
        if (top.starts_with('<') || top.starts_with("MIME-Version:")) && top.contains("</") {
            refuse!(
                "it is a web page or XML, whatever its name says: \
                 open it in a spreadsheet, and save it as .xlsx or CSV"
            );
        }
        Ok(Self::Text(text, decoding))
    }
}

pub const SEVERAL_SHEETS: &str = "it has several sheets";
pub const ONLY_HIDDEN: &str = "its data may be on a hidden sheet";

pub fn failed(why: String) -> Error {
    guard::halted().map_or_else(|| refusal!("{why}"), Error::Stopped)
}
