//! A data file's text, whole or by lines, as scripts read it.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::text::{Decoding, Encoding, SAMPLE_BYTES};
use super::{FileError, FileKind, Files, LineReader};

pub struct DataText {
    pub text: String,
    /// A warning to give, if the encoding is a guess.
    pub doubt: Option<String>,
}

pub struct DataLines {
    path: PathBuf,
    decoding: Decoding,
    reader: LineReader<BufReader<Box<dyn Read>>>,
}

impl Files {
    /// All the text of a data file, in the `named` encoding or else the one that it seems to have.
    pub fn read_data(
        &self,
        path: &Path,
        named: Option<&'static Encoding>,
    ) -> Result<DataText, FileError> {
        let bytes = self.read_bytes(path, u64::MAX)?;
        let decoding = match self.kind(path) {
            Some(FileKind::Stream) => Decoding::without_guessing(named),
            _ => Decoding::of_data(&bytes, named, self.country()),
        };

        let text = decoding.decode(&bytes).map_err(|cause| unreadable(path, cause))?;
        Ok(DataText { text, doubt: doubt_about(path, decoding) })
    }

    /// The same text, a line at a time.
    pub fn lines(
        &self,
        path: &Path,
        named: Option<&'static Encoding>,
    ) -> Result<DataLines, FileError> {
        let mut file = self.open(path, 0).map_err(|cause| unreadable(path, cause))?;
        let mut start = Vec::new();

        // A pipe's lines are wanted as they come, so a guess cannot wait for a sample of them.
        let decoding = if self.kind(path) == Some(FileKind::Stream) {
            Decoding::without_guessing(named)
        } else {
            // One byte more tells whether the file goes on after the sample.
            let mut sample = file.by_ref().take(SAMPLE_BYTES as u64 + 1);
            sample.read_to_end(&mut start).map_err(|cause| unreadable(path, cause))?;
            Decoding::of_data(&start, named, self.country())
        };

        let whole: Box<dyn Read> = Box::new(Cursor::new(start).chain(file));
        let reader = LineReader::in_encoding(BufReader::new(whole), decoding.encoding);
        Ok(DataLines { path: path.to_owned(), decoding, reader })
    }
}

impl DataLines {
    /// A warning to give, if the encoding is a guess.
    pub fn doubt(&self) -> Option<String> {
        doubt_about(&self.path, self.decoding)
    }

    pub fn next_line(&mut self) -> Result<Option<String>, FileError> {
        let line = self.reader.next_line().map_err(|cause| unreadable(&self.path, cause))?;
        if let Some(line) = &line {
            self.decoding.check(line).map_err(|cause| unreadable(&self.path, cause))?;
        }
        Ok(line)
    }
}

fn doubt_about(path: &Path, decoding: Decoding) -> Option<String> {
    decoding.doubt().map(|doubt| format!("{}: {doubt}", path.display()))
}

/// Where the bytes do not fit the encoding, this adds the way out that only a data file has.
fn unreadable(path: &Path, cause: io::Error) -> FileError {
    if cause.kind() != ErrorKind::InvalidData {
        return FileError::new("read", path, cause);
    }

    let message = format!("{cause}, or name its encoding with the option `encoding`");
    FileError::new("read", path, io::Error::new(ErrorKind::InvalidData, message))
}
