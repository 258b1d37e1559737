//! A disk on which nothing can be reached, for code that is checked.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::{About, Disk, Writing};

pub(super) struct Locked {
    /// The refusal of every read.
    pub why: &'static str,
}

impl Locked {
    pub fn refusal(&self) -> io::Error {
        io::Error::new(ErrorKind::PermissionDenied, self.why)
    }
}

impl Disk for Locked {
    fn about(&self, _: &Path) -> io::Result<About> {
        Err(self.refusal())
    }

    /// Not even the working folder is given away.
    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn list(&self, _: &Path) -> io::Result<Vec<PathBuf>> {
        Err(self.refusal())
    }

    fn open(&self, _: &Path, _: u64) -> io::Result<Box<dyn Read>> {
        Err(self.refusal())
    }

    fn write(&self, _: &Path, _: &[u8], _: Writing) -> io::Result<()> {
        Err(self.refusal())
    }

    fn rename(&self, _: &Path, _: &Path) -> io::Result<()> {
        Err(self.refusal())
    }

    fn make_folder(&self, _: &Path) -> io::Result<()> {
        Err(self.refusal())
    }
}
