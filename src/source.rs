//! Program text, and places in it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The most source text that one file or entry may hold.
pub const MOST_BYTES: usize = 16 << 20;
/// How deep brackets may nest in source text.
pub const MOST_NESTING: usize = 1000;

#[derive(Debug)]
pub struct Source {
    /// What error messages call it.
    pub name: String,
    pub text: String,
    /// Where its imports are looked for.
    pub folder: PathBuf,
    /// The line of the larger input on which this text starts.
    pub first_line: usize,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), folder: PathBuf::new(), first_line: 1 }
    }

    pub fn read(path: &Path) -> Result<Self, String> {
        let text = read_text(path).map_err(|cause| cannot("read", path, &cause))?;
        // A script that is started through a link imports from beside its real self.
        let real = if path.is_symlink() { path.canonicalize().ok() } else { None };
        let folder = real.as_deref().unwrap_or(path).parent().unwrap_or(Path::new("")).to_owned();
        Ok(Self { folder, ..Self::new(path.display().to_string(), text) })
    }
}

/// "cannot read FILE: why", without the system's error number.
pub fn cannot(verb: &str, path: &Path, cause: &io::Error) -> String {
    let cause = cause.to_string();
    let why = cause.split(" (os error").next().unwrap_or_default();
    format!("cannot {verb} {}: {why}", path.display())
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MOST_BYTES {
        return Err(io::Error::other(too_large()));
    }
    Ok(decode(&bytes)?.replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn too_large() -> String {
    format!("it is too large: source text is limited to {} MB", MOST_BYTES >> 20)
}

pub fn too_deep() -> String {
    format!("the source is nested too deeply: the limit is {MOST_NESTING} levels")
}

/// UTF-8, or what a byte order mark announces.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text.into_owned()),
        _ => Err(io::Error::other("it is not UTF-8 text; if it is text, save it as UTF-8")),
    }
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
        before.rfind('\n').map_or(0, |at| at + 1)
            ..before.len() + after.find('\n').unwrap_or(after.len())
    }

    /// Both counted from 1.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.bytes.start];
        let column = before[self.line_bytes().start..].chars().count() + 1;
        (self.source.first_line + before.matches('\n').count(), column)
    }
}
