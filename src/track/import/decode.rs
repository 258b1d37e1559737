//! From a file to its text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::track::{Result, refusal, refuse};

const MOST_MEGABYTES: u64 = 64;

pub fn read(path: &Path) -> Result<String> {
    let limit = MOST_MEGABYTES << 20;
    let unreadable = |error| refusal!("it cannot be read: {error}");
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if size <= limit {
        // A pipe has no size to ask for.
        file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if size.max(bytes.len() as u64) > limit {
        refuse!("it is too large: the limit is {MOST_MEGABYTES} MB, so split it");
    }
    decode(bytes)
}

pub fn decode(bytes: Vec<u8>) -> Result<String> {
    let (encoding, mark) = match bytes[..] {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            refuse!("it is a workbook or an archive, not CSV: save the sheet as CSV first")
        }
        [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
        _ => match Encoding::for_bom(&bytes) {
            Some(marked) => marked,
            None if str::from_utf8(&bytes).is_ok() => (encoding_rs::UTF_8, 0),
            None => (WINDOWS_1252, 0),
        },
    };
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    match text {
        Some(text) if text.bytes().take(1024).filter(|&byte| byte == 0).count() < 4 => {
            Ok(text.into_owned())
        }
        _ => refuse!("it is not text in UTF-8, UTF-16 or Windows-1252: save it again as CSV"),
    }
}
