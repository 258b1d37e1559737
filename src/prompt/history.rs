//! The history file: one entry a line, only ever appended to, so that neither a kill nor a second
//! prompt can damage it.

use std::path::PathBuf;

use crate::platform::{Files, Platform, Writing};
use crate::report::Console;

/// How much of the file's end is read back.
const MOST_BYTES: u64 = 1 << 20;

pub struct History {
    files: Files,
    /// None once it has turned out not to be writable.
    file: Option<PathBuf>,
}

impl History {
    pub fn new(platform: &Platform) -> Self {
        let file = platform.home.as_ref().ok().map(|home| home.join("history"));
        Self { files: platform.files.clone(), file }
    }

    /// The latest entries, oldest first.
    pub fn entries(&self) -> Vec<String> {
        let Some(file) = &self.file else { return Vec::new() };
        let bytes = self.files.read_last_bytes(file, MOST_BYTES).unwrap_or_default();
        let may_be_cut = bytes.len() as u64 >= MOST_BYTES;
        let text = String::from_utf8_lossy(&bytes);
        text.lines().skip(usize::from(may_be_cut)).map(unescape).collect()
    }

    pub fn add(&mut self, entry: &str, console: &dyn Console) {
        let Some(file) = &self.file else { return };
        let line = entry.replace('\\', "\\\\").replace('\n', "\\n") + "\n";
        let append = |()| self.files.write(file, line.as_bytes(), Writing::AppendPrivately);
        if let Err(error) = self.files.make_folder_for(file).and_then(append) {
            console.warn(&format!("{error}; history will not be kept"));
            self.file = None;
        }
    }
}

fn unescape(line: &str) -> String {
    line.split("\\\\").map(|part| part.replace("\\n", "\n")).collect::<Vec<_>>().join("\\")
}
