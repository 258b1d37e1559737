//! The files under a path, and those in its zips, one stream after another.

use std::cell::Cell;
use std::collections::VecDeque;
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use encoding_rs::Encoding;

use super::archive::{self, Archive};
use super::cutting::Cutter;
use super::error::MOST_GIGABYTES;
use super::scan::Lines;
use super::{Error, Result};
use crate::guard;
use crate::platform::{FileError, FileKind, Files, LineReader};

/// In bytes on the disk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

pub struct Source {
    /// For one in a zip, the zip's path and then its own.
    pub name: Rc<str>,
    /// None for a zip in a zip.
    pub text: Option<Box<dyn Read>>,
}

pub struct Sources {
    files: Files,
    /// With their sizes.
    waiting: VecDeque<(PathBuf, u64)>,
    archive: Option<Archive>,
    total: u64,
    /// The sizes of the files that have been opened.
    opened: u64,
    from_disk: Counter,
    unpacked: Counter,
}

impl Sources {
    pub fn open(files: &Files, path: &Path) -> Result<Self> {
        let about = files.about(path)?;
        let mut waiting = VecDeque::from(match about.kind {
            FileKind::Folder => files.list_deeply(path)?,
            _ => vec![(path.to_owned(), about.size)],
        });
        // To open the log would drop SQLite's locks on it.
        waiting.retain(|(path, _)| !files.is_protected(path));

        Ok(Self {
            files: files.clone(),
            total: waiting.iter().map(|(_, size)| size).sum(),
            waiting,
            archive: None,
            opened: 0,
            from_disk: Counter::up_to(u64::MAX),
            unpacked: Counter::up_to(MOST_GIGABYTES << 30),
        })
    }

    pub fn progress(&self) -> Progress {
        Progress { done: self.from_disk.count.get().min(self.opened), total: self.total }
    }

    pub fn next_source(&mut self) -> Result<Option<Source>> {
        loop {
            guard::check()?;
            if let Some(archive) = &mut self.archive {
                if let Some(entry) = archive.next_entry()? {
                    let packed =
                        self.from_disk.counting(self.files.stream(archive.path(), entry.start)?);
                    let name = entry.name.clone();
                    let (start, rest) = self.peek(&name, entry.unpacking(packed))?;
                    return Ok(Some(self.source(&name, start, rest)));
                }
                self.archive = None;
            }

            // A file need not have been read to its end.
            self.from_disk.count.set(self.opened);
            let Some((path, size)) = self.waiting.pop_front() else { return Ok(None) };
            self.opened += size;

            let name = path.to_string_lossy();
            let bytes = self.from_disk.counting(self.files.stream(&path, 0)?);
            let (start, rest) = self.peek(&name, bytes)?;
            if !start.starts_with(archive::MAGIC) {
                return Ok(Some(self.source(&name, start, rest)));
            }
            if !is_document(&name) {
                self.archive = Some(Archive::open(&self.files, &path)?);
            }
        }
    }

    /// The first few bytes, and the rest.
    fn peek(&self, name: &str, mut bytes: Box<dyn Read>) -> Result<(Vec<u8>, Box<dyn Read>)> {
        let mut start = Vec::new();
        let read = bytes.by_ref().take(archive::MAGIC.len() as u64).read_to_end(&mut start);
        read.map_err(|cause| self.failure(name, cause))?;
        Ok((start, bytes))
    }

    fn source(&self, name: &str, start: Vec<u8>, rest: Box<dyn Read>) -> Source {
        if start.starts_with(archive::MAGIC) && !is_document(name) {
            return Source { name: name.into(), text: None };
        }

        let is_utf16 = Encoding::for_bom(&start).is_some_and(|(_, length)| length == 2);
        let mut text = self.unpacked.counting(Box::new(Cursor::new(start).chain(rest)));
        if is_utf16 {
            let lines = LineReader::new(BufReader::new(text));
            text = Box::new(Decoded { lines, line: Cursor::default() });
        }
        Source { name: name.into(), text: Some(text) }
    }

    /// What an error in reading a source means.
    pub fn failure(&self, name: &str, cause: io::Error) -> Error {
        match self.unpacked.is_over_limit() {
            true => Error::TooMuchText,
            false => FileError::new("read", name, cause).into(),
        }
    }
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    let ending = name.rsplit('.').next().unwrap_or_default();
    endings.iter().any(|known| known.eq_ignore_ascii_case(ending))
}

/// Whether it is a zip only in the way that an office's files are.
fn is_document(name: &str) -> bool {
    has_ending(name, &["xlsx", "xlsm", "xlsb", "ods", "docx", "odt"])
}

/// Whether a path is for [`Reader`](super::Reader) and is no sheet. Only the start of a file is read.
///
/// Any folder is, and so are the histories of other sites and in other languages, which it names.
pub fn holds_histories(files: &Files, path: &Path) -> bool {
    match files.kind(path) {
        Some(FileKind::Folder) => true,
        Some(FileKind::File) => begins_with_history(files, path).unwrap_or(false),
        // A pipe can be read only once.
        _ => false,
    }
}

fn begins_with_history(files: &Files, path: &Path) -> Result<bool> {
    const SAMPLE_BYTES: u64 = 1 << 14;

    let mut sources = Sources::open(files, path)?;
    while let Some(Source { name, text }) = sources.next_source()? {
        let Some(text) = text else { return Ok(true) };
        let mut sample = Vec::new();
        text.take(SAMPLE_BYTES)
            .read_to_end(&mut sample)
            .map_err(|it| sources.failure(&name, it))?;

        // A note in a sheet may quote a hand.
        if has_ending(&name, &["csv", "tsv"]) {
            sample = Lines(&sample).next().unwrap_or_default().to_vec();
        }
        if Cutter::new(Box::new(Cursor::new(sample))).next_block().is_ok_and(|it| it.is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// How many bytes some streams have given together. They are counted, since a zip may understate them.
#[derive(Clone)]
struct Counter {
    count: Rc<Cell<u64>>,
    most: u64,
}

impl Counter {
    fn up_to(most: u64) -> Self {
        Self { count: Rc::default(), most }
    }

    fn counting(&self, bytes: Box<dyn Read>) -> Box<dyn Read> {
        Box::new(Counted { bytes, counter: self.clone() })
    }

    fn is_over_limit(&self) -> bool {
        self.count.get() > self.most
    }
}

struct Counted {
    bytes: Box<dyn Read>,
    counter: Counter,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.counter.count.update(|sum| sum + count as u64);
        if self.counter.is_over_limit() {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(count)
    }
}

/// A file that an editor has saved as UTF-16, in UTF-8 again.
struct Decoded {
    lines: LineReader<BufReader<Box<dyn Read>>>,
    line: Cursor<String>,
}

impl Read for Decoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64 {
            self.line = Cursor::new(match self.lines.next_line() {
                Ok(Some(line)) => line + "\n",
                Ok(None) => return Ok(0),
                // A hand that needed this line will not balance.
                Err(error) if error.kind() == io::ErrorKind::InvalidData => "\n".to_owned(),
                Err(error) => return Err(error),
            });
        }
        self.line.read(buffer)
    }
}
