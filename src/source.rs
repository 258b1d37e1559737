//! Program text, and places in it.

use std::cell::Cell;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::platform::{FileError, Files, text};

/// The most source text that one file or entry may hold.
pub const MOST_BYTES: usize = 16 << 20;
/// How deep brackets may nest in source text.
pub const MOST_NESTING: usize = 1000;

#[derive(Debug, Clone)]
pub struct Source {
    /// What error messages call it.
    pub name: String,
    pub text: String,
    /// Where its imports are looked for.
    pub folder: PathBuf,
    /// The line of the larger input on which this text starts.
    pub first_line: usize,
    /// Whether the Lisp has read it, so that advice on an error is in the right language.
    pub is_lisp: Cell<bool>,
    pub purpose: Purpose,
}

/// What a source is run as, which decides what may be doubted in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// One entry among others, so that a later one may define what it uses.
    Entry,
    /// The whole of a program, whose last value nobody is shown.
    Program,
    /// A file whose last value may be wanted.
    File,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
            folder: PathBuf::new(),
            first_line: 1,
            is_lisp: Cell::new(false),
            purpose: Purpose::File,
        }
    }

    pub fn read(files: &Files, path: &Path) -> Result<Self, FileError> {
        let bytes = files.read_bytes(path, MOST_BYTES as u64 + 1)?;
        if bytes.len() > MOST_BYTES {
            return Err(FileError::new("read", path, io::Error::other(too_large())));
        }

        let text =
            text::decode_source(&bytes).map_err(|cause| FileError::new("read", path, cause))?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");

        let folder = folder_for_imports(files, path);
        Ok(Self { folder, ..Self::new(path.display().to_string(), text) })
    }
}

/// A script that is started through a link imports from beside its real self. Any other keeps its
/// path as it was typed, which is shorter in messages.
fn folder_for_imports(files: &Files, script: &Path) -> PathBuf {
    let real = files.real_path(script);
    let is_linked = real != files.absolute(script) && files.is_file(&real);

    let file = if is_linked { &real } else { script };
    file.parent().unwrap_or(Path::new("")).to_owned()
}

pub fn too_large() -> String {
    format!("it is too large: source text is limited to {} MB", MOST_BYTES >> 20)
}

pub fn too_deep() -> String {
    format!("the source is nested too deeply: the limit is {MOST_NESTING} levels")
}

/// A stretch of a source.
#[derive(Debug, Clone)]
pub struct Span {
    pub source: Rc<Source>,
    pub bytes: Range<usize>,
}

impl Span {
    pub fn new(source: &Rc<Source>, bytes: Range<usize>) -> Self {
        Self { source: Rc::clone(source), bytes }
    }

    /// Where the line on which the span starts lies in the source.
    pub fn line_bytes(&self) -> Range<usize> {
        let (before, after) = self.source.text.split_at(self.bytes.start);
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let end = before.len() + after.find('\n').unwrap_or(after.len());
        start..end
    }

    /// Both counted from 1.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.bytes.start];
        let column = before[self.line_bytes().start..].chars().count() + 1;
        (self.source.first_line + before.matches('\n').count(), column)
    }
}
