//! Waiting until a file that a run has depended on is saved.
//!
//! The system's events only say when to look. Whether anything was saved is decided by comparing
//! the files with how the run found them. So reads and the run's own writes count for nothing, a
//! save during the run is not missed, and it does not matter in which steps an editor saves.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::disk::SystemDisk;
use super::sleep;
use crate::platform::observed::FileState;
use crate::platform::{Disk, Files, Observed};

/// A save is over once the files have stayed as they are for this long.
const REST: Duration = Duration::from_millis(100);
/// How long to go without a look. A network's disk sends no events, and a system may refuse a watch.
const PATIENCE: Duration = Duration::from_secs(2);

/// What has ended a wait.
pub enum Wake {
    Save,
    Line(String),
}

pub struct Watcher {
    files: Files,
    observed: Rc<Observed>,
    /// Here, a `Save` only says that there may have been one.
    wakes: Receiver<Wake>,
    waker: SyncSender<Wake>,
}

impl Watcher {
    /// Watches whatever is read or looked for through `files`, or a later copy of it.
    pub fn of(files: &mut Files) -> Self {
        // A dry run's files show what it has written, but an editor saves to the real disk.
        let observed = Rc::new(Observed::new(Rc::new(SystemDisk)));
        files.observe(Rc::clone(&observed));

        let (waker, wakes) = mpsc::sync_channel(1);
        Self { files: files.clone(), observed, wakes, waker }
    }

    /// For a thread that ends waits with the lines that are typed.
    pub fn waker(&self) -> SyncSender<Wake> {
        self.waker.clone()
    }

    /// Forgets the files of earlier runs.
    pub fn begin_run(&self) {
        self.observed.forget();
    }

    /// Waits for a save, or a line. `search` gives the files that the next run would find by
    /// listing folders; one that the last run has not read counts as saved.
    pub fn wait(&self, search: impl Fn(&Files) -> Vec<PathBuf>) -> Wake {
        let mut earlier = BTreeMap::new();
        loop {
            // Listening starts before the look, so that no save falls between the two. It starts
            // afresh each time, since a folder may have been made or replaced.
            let folders = self.folders();
            let _listener = self.listen(&folders);

            for path in search(&self.files) {
                self.observed.note_missing(&path);
            }
            let changed = self.changed();

            if !changed.is_empty() && changed == earlier {
                return Wake::Save;
            }
            let is_all_heard = folders == self.folders();
            if changed.is_empty()
                && is_all_heard
                && let Ok(Wake::Line(line)) = self.wakes.recv_timeout(PATIENCE)
            {
                return Wake::Line(line);
            }

            earlier = changed;
            sleep(REST);
        }
    }

    fn changed(&self) -> BTreeMap<PathBuf, FileState> {
        let mut changed = self.observed.changed();
        // SQLite writes the log without `Files`, so those writes look like someone else's.
        changed.retain(|path, _| !self.files.is_protected(path));
        changed
    }

    /// Folders are watched rather than files, since many editors save by renaming a new file over the old.
    fn folders(&self) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        for folder in self.observed.listed_folders() {
            folders.insert(SystemDisk.real_path(&folder));
        }
        for file in self.observed.files() {
            folders.extend(folder_above(&SystemDisk.real_path(&file)));
            // A link on the way to the file may be pointed elsewhere.
            for link in file.ancestors().filter(|path| path.is_symlink()) {
                folders.extend(folder_above(link));
            }
        }
        folders
    }

    /// Events arrive for as long as the result is kept. Where they cannot, `PATIENCE` makes up for them.
    fn listen(&self, folders: &BTreeSet<PathBuf>) -> Option<RecommendedWatcher> {
        let waker = self.waker();
        // If the channel is full, a look is due anyway.
        let on_event = move |_| _ = waker.try_send(Wake::Save);
        let without_reads = Config::default().with_event_kinds(EventKindMask::CORE);

        let mut listener = RecommendedWatcher::new(on_event, without_reads).ok()?;
        for folder in folders {
            let _ = listener.watch(folder, RecursiveMode::NonRecursive);
        }
        Some(listener)
    }
}

/// The nearest that exists, which hears of it when those below it are made.
fn folder_above(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let folder = path.ancestors().skip(1).find(|folder| folder.is_dir())?;
    Some(SystemDisk.real_path(folder))
}
