//! The files in a zip, each as a stream of its own, so that none has to fit in the memory.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use crate::platform::text::one_line;
use crate::platform::{FileError, Files, Seekable};

pub const MAGIC: &[u8] = b"PK\x03\x04";

pub struct Archive {
    path: PathBuf,
    directory: ZipArchive<Seekable>,
    next_index: usize,
}

pub struct Entry {
    /// The zip's path, and then its own.
    pub name: String,
    /// Where in the zip its packed bytes are.
    pub start: u64,
    packed_size: u64,
    is_deflated: bool,
    checksum: u32,
}

impl Archive {
    pub fn open(files: &Files, path: &Path) -> Result<Self, FileError> {
        let directory =
            ZipArchive::new(files.seekable(path)?).map_err(|_| refusal(path, DAMAGED))?;
        Ok(Self { path: path.to_owned(), directory, next_index: 0 })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>, FileError> {
        if self.next_index == self.directory.len() {
            return Ok(None);
        }
        let path = &self.path;
        let file =
            self.directory.by_index_raw(self.next_index).map_err(|_| refusal(path, DAMAGED))?;
        self.next_index += 1;

        let is_deflated = file.compression() == CompressionMethod::Deflated;
        if file.encrypted() {
            return Err(refusal(path, "the zip has a password: unpack it, and name the folder"));
        } else if !is_deflated && file.compression() != CompressionMethod::Stored {
            return Err(refusal(
                path,
                "the zip is packed in a rare way: unpack it, and name the folder",
            ));
        }

        let own_name = String::from_utf8_lossy(file.name_raw());
        Ok(Some(Entry {
            name: format!("{}/{}", path.display(), one_line(&own_name)),
            start: file.data_start().ok_or_else(|| refusal(path, DAMAGED))?,
            packed_size: file.compressed_size(),
            is_deflated,
            checksum: file.crc32(),
        }))
    }
}

const DAMAGED: &str = "the zip is damaged or incomplete: download it again";

fn refusal(path: &Path, why: &str) -> FileError {
    FileError::new("read", path, io::Error::other(why))
}

impl Entry {
    /// `zip` gives the zip's bytes from `start` on.
    pub fn unpacking(&self, zip: Box<dyn Read>) -> Box<dyn Read> {
        let mut bytes: Box<dyn Read> = Box::new(zip.take(self.packed_size));
        if self.is_deflated {
            bytes = Box::new(DeflateDecoder::new(bytes));
        }
        Box::new(Checked { bytes: CrcReader::new(bytes), checksum: self.checksum })
    }
}

/// Fails at its end, unless the bytes were those that were packed.
struct Checked {
    bytes: CrcReader<Box<dyn Read>>,
    checksum: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};

        match self.bytes.read(buffer) {
            Ok(0) if !buffer.is_empty() && self.bytes.crc().sum() != self.checksum => {
                Err(io::Error::other(DAMAGED))
            }
            Err(error) if matches!(error.kind(), InvalidData | InvalidInput | UnexpectedEof) => {
                Err(io::Error::other(DAMAGED))
            }
            read => read,
        }
    }
}
