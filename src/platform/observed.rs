//! Which files were read, so that a program can be run again when one of them is saved.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{About, Disk, FileKind, Writing};

/// A disk that remembers how each file was when it was first read.
pub struct Observed {
    disk: Rc<dyn Disk>,
    seen: RefCell<BTreeMap<PathBuf, Option<About>>>,
}

impl Observed {
    pub(super) fn new(disk: Rc<dyn Disk>) -> Self {
        Self { disk, seen: RefCell::default() }
    }

    /// Each file that someone else has changed since it was read, as it is now.
    pub fn changed(&self) -> Vec<(PathBuf, Option<About>)> {
        let changed = |(path, then): (&PathBuf, &Option<About>)| {
            Some((path.clone(), self.state(path))).filter(|(_, now)| now != then)
        };
        self.seen.borrow().iter().filter_map(changed).collect()
    }

    fn state(&self, path: &Path) -> Option<About> {
        self.disk.about(path).ok().filter(|about| about.kind == FileKind::File)
    }
}

impl Disk for Observed {
    fn about(&self, path: &Path) -> io::Result<About> {
        self.disk.about(path)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.disk.real_path(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.disk.list(folder)
    }

    fn open(&self, path: &Path, skipped: u64) -> io::Result<Box<dyn Read>> {
        self.seen.borrow_mut().entry(self.real_path(path)).or_insert_with(|| self.state(path));
        self.disk.open(path, skipped)
    }

    /// What the program writes itself is no reason to run it again.
    fn write(&self, path: &Path, bytes: &[u8], how: Writing) -> io::Result<()> {
        let written = self.disk.write(path, bytes, how);
        self.seen.borrow_mut().entry(self.real_path(path)).and_modify(|it| *it = self.state(path));
        written
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.disk.rename(from, to)
    }

    fn make_folder(&self, folder: &Path) -> io::Result<()> {
        self.disk.make_folder(folder)
    }
}
