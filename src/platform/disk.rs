//! What a platform can do with files. [`Files`](super::Files) decides what may be done.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    /// A pipe or a device, which can be read only once.
    Stream,
}

/// What is at a path, once links are followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct About {
    pub kind: FileKind,
    pub size: u64,
    /// Changes when the file is written, where the system tells.
    pub modified: Option<std::time::SystemTime>,
    /// The same for all the names of one file, where the system tells.
    pub identity: Option<(u64, u64)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Writing {
    /// Whole or not at all.
    Replace,
    /// The same, and the file can be read by its owner only.
    ReplacePrivately,
    /// Fails if there is a file already.
    Create,
    Append,
    /// A file that this creates can be read by its owner only.
    AppendPrivately,
}

/// Whatever has to wait, as a pipe may, heeds the limits while it does.
pub trait Disk {
    fn about(&self, path: &Path) -> io::Result<About>;

    /// The absolute path without links. The file need not exist.
    fn real_path(&self, path: &Path) -> PathBuf;

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// The file's bytes, but for the first `skipped`.
    fn open(&self, path: &Path, skipped: u64) -> io::Result<Box<dyn Read>>;

    fn write(&self, path: &Path, bytes: &[u8], how: Writing) -> io::Result<()>;

    /// In one step, over whatever is there. The new name is on the disk when this returns.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    /// Gives a file a second name without reading it, where that can be done.
    fn link(&self, _from: &Path, _to: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Whether the file is only in this program's memory, where SQLite cannot open it.
    fn is_pretended(&self, _path: &Path) -> bool {
        false
    }

    /// Takes away what others than its owner may do with a file, where files have owners.
    fn make_private(&self, _path: &Path) -> io::Result<()> {
        Ok(())
    }

    /// A file's bytes, under a lock that keeps other processes' SQLite out until they are dropped.
    /// None if another process has a lock on it, or there are no locks.
    fn open_alone(&self, _path: &Path) -> Option<Box<dyn Read>> {
        None
    }

    /// Makes the folder and those above it, unless they exist.
    fn make_folder(&self, folder: &Path) -> io::Result<()>;
}
