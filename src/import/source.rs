//! From a file to its text, or to the sheets of its workbook.

use std::path::Path;

use super::workbook::Workbook;
use super::{ImportOptions, Question, workbook};
use crate::guard;
use crate::platform::text::Decoding;
use crate::platform::{Country, FileError, Files};
use crate::track::words::{listed, quoted};
use crate::track::{Error, Result, refusal, refuse};

const MOST_MEGABYTES: u64 = 64;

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
    pub fn of(bytes: Vec<u8>, options: &ImportOptions, country: Option<Country>) -> Result<Self> {
        if bytes.starts_with(b"SQLite format 3\0") {
            refuse!(
                "it is a database, not a sheet; {}",
                crate::platform::terminal_or_page(
                    "`cardsh merge` brings in another log",
                    "merge it under Backup"
                )
            );
        }
        if workbook::is_one(&bytes) {
            if options.encoding.is_some() {
                refuse!("it is a workbook, which names its own encoding: leave out --encoding");
            }
            return workbook::read(&bytes, options.sheet.as_deref()).map(Self::Workbook);
        } else if options.sheet.is_some() {
            refuse!("it is no workbook, so it has no sheets: leave out --sheet");
        }

        let decoding = Decoding::of_data(&bytes, options.encoding, country);
        let text = decoding
            .decode(&bytes)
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

pub fn which_sheet<'a>(doubt: &str, names: impl IntoIterator<Item = &'a String>) -> Question {
    let names: Vec<_> = names.into_iter().collect();
    let shown = listed(&names.iter().map(|name| quoted(name)).collect::<Vec<_>>());
    Question::new(doubt, format!("add --sheet NAME, with one of: {shown}"))
        .offering_each("sheet", &names)
}

pub fn failed(why: String) -> Error {
    guard::halted().map_or_else(|| refusal!("{why}"), Error::Stopped)
}
