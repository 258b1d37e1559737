//! The history file: one entry a line, only ever appended to, so that neither a kill nor a second
//! prompt can damage it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::Terminal;
use crate::home;
use crate::source::cannot;

/// How much of the file's end is read back.
const MOST_BYTES: u64 = 1 << 20;

pub struct History {
    /// None once it has turned out not to be writable.
    file: Option<PathBuf>,
}

impl History {
    pub fn new() -> Self {
        Self { file: home::folder().ok().map(|folder| folder.join("history")) }
    }

    /// The latest entries, oldest first.
    pub fn entries(&self) -> Vec<String> {
        let bytes = self.file.as_deref().and_then(|file| read_end(file).ok()).unwrap_or_default();
        let may_be_cut = bytes.len() as u64 >= MOST_BYTES;
        String::from_utf8_lossy(&bytes)
            .lines()
            .skip(usize::from(may_be_cut))
            .map(unescape)
            .collect()
    }

    pub fn add(&mut self, entry: &str, terminal: &Terminal) {
        let Some(file) = &self.file else { return };
        if let Err(cause) = append(file, &(entry.replace('\\', "\\\\").replace('\n', "\\n") + "\n"))
        {
            terminal.warn(&format!("{}; history will not be kept", cannot("write", file, &cause)));
            self.file = None;
        }
    }
}

fn read_end(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MOST_BYTES)))?;
    file.take(MOST_BYTES).read_to_end(&mut bytes).map(|_| bytes)
}

fn append(path: &Path, line: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.append(true).create(true).open(path)?.write_all(line.as_bytes())
}

fn unescape(line: &str) -> String {
    line.split("\\\\").map(|part| part.replace("\\n", "\n")).collect::<Vec<_>>().join("\\")
}
