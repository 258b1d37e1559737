//! Which files were read, so that a program can be run again when one of them is saved.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{About, Disk, FileKind};

/// How each file was when it was first read.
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

    pub(super) fn note_read(&self, path: &Path) {
        self.seen.borrow_mut().entry(self.disk.real_path(path)).or_insert_with(|| self.state(path));
    }

    /// What the program writes itself is no reason to run it again.
    pub(super) fn note_written(&self, path: &Path) {
        let real = self.disk.real_path(path);
        self.seen.borrow_mut().entry(real).and_modify(|it| *it = self.state(path));
    }
}
