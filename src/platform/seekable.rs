//! A file that is read in no fixed order, as a zip's directory is.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::{FileError, Files};

/// A [`Disk`](super::Disk) cannot seek, so the file is opened again wherever it is read next.
pub struct Seekable {
    files: Files,
    path: PathBuf,
    size: u64,
    position: u64,
    /// At `position`.
    open: Option<BufReader<Box<dyn Read>>>,
}

impl Files {
    pub fn seekable(&self, path: &Path) -> Result<Seekable, FileError> {
        let size = self.about(path)?.size;
        Ok(Seekable { files: self.clone(), path: path.to_owned(), size, position: 0, open: None })
    }
}

impl Read for Seekable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let file = match &mut self.open {
            Some(file) => file,
            closed => closed.insert(BufReader::new(self.files.open(&self.path, self.position)?)),
        };
        let count = file.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Seekable {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        let position = position.ok_or(io::ErrorKind::InvalidInput)?;

        if position != self.position {
            self.position = position;
            self.open = None;
        }
        Ok(position)
    }
}
