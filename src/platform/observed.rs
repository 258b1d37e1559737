//! Which files a run has depended on, so that it can be repeated when one of them is saved.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{About, Disk, FileKind};

/// How a file is. None if there is no file.
pub type FileState = Option<About>;

pub struct Observed {
    disk: Rc<dyn Disk>,
    notes: RefCell<Notes>,
}

#[derive(Default)]
struct Notes {
    /// Each path that was asked for, with the real path to which it led then.
    names: BTreeMap<PathBuf, PathBuf>,
    /// How each file was when it was first asked for, by its real path.
    states: BTreeMap<PathBuf, FileState>,
    listed: BTreeSet<PathBuf>,
}

impl Observed {
    pub(super) fn new(disk: Rc<dyn Disk>) -> Self {
        Self { disk, notes: RefCell::default() }
    }

    pub(super) fn forget(&self) {
        self.notes.take();
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.notes.borrow().names.keys().cloned().collect()
    }

    pub(super) fn listed_folders(&self) -> Vec<PathBuf> {
        self.notes.borrow().listed.iter().cloned().collect()
    }

    /// Each file that someone else has changed, made or removed since it was asked for, as it is now.
    pub(super) fn changed(&self) -> BTreeMap<PathBuf, FileState> {
        let notes = self.notes.borrow();
        let mut changed = BTreeMap::new();
        for (name, real) in &notes.names {
            // By its name, since a link may lead to another file by now.
            let now = self.state(name);
            if notes.states.get(real) != Some(&now) {
                changed.insert(name.clone(), now);
            }
        }
        changed
    }

    /// This comes before the read, so that a save between the two counts as a change.
    pub(super) fn note_read(&self, path: &Path) {
        self.note(path, self.state(path));
    }

    /// A file at this path would have mattered, but the run saw none.
    pub(super) fn note_missing(&self, path: &Path) {
        self.note(path, None);
    }

    pub(super) fn note_listed(&self, folder: &Path) {
        self.notes.borrow_mut().listed.insert(folder.to_owned());
    }

    /// Calls `write`. What a run writes itself is no reason to repeat it.
    pub(super) fn excusing<T>(&self, path: &Path, write: impl FnOnce() -> T) -> T {
        let real = self.disk.real_path(path);
        let before = self.state(path);
        let written = write();

        // If someone else had changed the file already, that still counts.
        if let Some(noted) = self.notes.borrow_mut().states.get_mut(&real)
            && *noted == before
        {
            *noted = self.state(path);
        }
        written
    }

    fn note(&self, path: &Path, state: FileState) {
        let mut notes = self.notes.borrow_mut();
        if !notes.names.contains_key(path) {
            let real = self.disk.real_path(path);
            notes.states.entry(real.clone()).or_insert(state);
            notes.names.insert(path.to_owned(), real);
        }
    }

    fn state(&self, path: &Path) -> FileState {
        self.disk.about(path).ok().filter(|about| about.kind == FileKind::File)
    }
}
