//! From a file to its text.

use std::path::Path;

use crate::guard;
use crate::platform::{FileError, Files, text};
use crate::track::{Error, Result, refusal, refuse};

const MOST_MEGABYTES: u64 = 64;

pub fn read(files: &Files, path: &Path) -> Result<String> {
    let limit = MOST_MEGABYTES << 20;
    let unreadable = |error: FileError| failed(format!("it cannot be read: {}", error.why()));
    let size = files.about(path).map_err(unreadable)?.size;
    // A pipe has no size to ask for.
    let bytes =
        files.read_bytes(path, if size > limit { 0 } else { limit + 1 }).map_err(unreadable)?;
    if size.max(bytes.len() as u64) > limit {
        refuse!("it is too large: the limit is {MOST_MEGABYTES} MB, so split it");
    }
    decode(&bytes)
}

pub fn decode(bytes: &[u8]) -> Result<String> {
    if let [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] = bytes {
        refuse!("it is a workbook or an archive, not CSV: save the sheet as CSV first");
    }
    text::decode_data(bytes).map_err(|cause| failed(cause.to_string()))
}

fn failed(why: String) -> Error {
    guard::halted().map_or_else(|| refusal!("{why}"), Error::Stopped)
}
