//! A disk in memory that knows what has changed. A folder is there as long as a file is in it.

use std::cell::{Cell, Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime};

use cardsh::page::{About, Disk, FileKind, PASSING, Writing, is_own_script};

/// The home folder, and the working folder too.
pub const ROOT: &str = "/";
const SCRIPTS: &str = "/scripts";

#[derive(Default)]
pub struct Memory {
    files: RefCell<BTreeMap<PathBuf, Rc<File>>>,
    /// The stamp that each file had when it was last loaded or given out as changed.
    stored: RefCell<BTreeMap<PathBuf, u64>>,
}

pub struct File {
    /// Shared with those who are reading it, so that opening a file copies nothing.
    bytes: RefCell<Rc<Vec<u8>>>,
    /// No two states of any files have the same.
    stamp: Cell<u64>,
    /// The lock of the SQLite connection that is writing to it.
    pub writer: Cell<Option<sqlite_wasm_rs::vfs::LockLevel>>,
}

fn new_stamp() -> u64 {
    thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
    LAST.set(LAST.get() + 1);
    LAST.get()
}

impl File {
    pub fn new(bytes: Vec<u8>) -> Rc<Self> {
        let bytes = RefCell::new(Rc::new(bytes));
        Rc::new(Self { bytes, stamp: new_stamp().into(), writer: Cell::default() })
    }

    pub fn bytes(&self) -> Ref<'_, Vec<u8>> {
        Ref::map(self.bytes.borrow(), |bytes| &**bytes)
    }

    pub fn change(&self, change: impl FnOnce(&mut Vec<u8>)) {
        change(Rc::make_mut(&mut *self.bytes.borrow_mut()));
        self.stamp.set(new_stamp());
    }
}

/// A file's bytes as they were when it was opened.
struct Shared(Rc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Memory {
    pub fn file(&self, path: &Path) -> Option<Rc<File>> {
        self.files.borrow().get(&self.real_path(path)).cloned()
    }

    pub fn put(&self, path: &Path, file: Rc<File>) -> io::Result<()> {
        let path = self.real_path(path);
        if self.is_folder(&path) {
            return Err(ErrorKind::IsADirectory.into());
        }
        self.make_folder(path.parent().unwrap_or(&path))?;
        self.files.borrow_mut().insert(path, file);
        Ok(())
    }

    pub fn remove(&self, path: &Path) -> Option<Rc<File>> {
        self.files.borrow_mut().remove(&self.real_path(path))
    }

    pub fn load(&self, path: &Path, bytes: Option<Vec<u8>>) {
        self.remove(path);
        self.stored.borrow_mut().remove(path);
        if let Some(file) = bytes.map(File::new) {
            self.stored.borrow_mut().insert(path.to_owned(), file.stamp.get());
            self.files.borrow_mut().insert(path.to_owned(), file);
        }
    }

    pub fn clear_passing(&self) {
        let passing = Path::new(ROOT).join(PASSING);
        self.files.borrow_mut().retain(|path, _| !path.starts_with(&passing));
    }

    fn stamps(&self) -> BTreeMap<PathBuf, u64> {
        self.files.borrow().iter().map(|(path, file)| (path.clone(), file.stamp.get())).collect()
    }

    pub fn has_changed(&self) -> bool {
        self.stamps() != *self.stored.borrow()
    }

    pub fn take_changed(&self) -> BTreeSet<PathBuf> {
        let before = self.stored.replace(self.stamps());
        let now = self.stored.borrow();
        let paths = before.keys().chain(now.keys());
        paths.filter(|&path| before.get(path) != now.get(path)).cloned().collect()
    }

    fn is_folder(&self, real: &Path) -> bool {
        let is_inside = |path: &PathBuf| path != real && path.starts_with(real);
        real == ROOT || self.files.borrow().keys().any(is_inside)
    }

    /// The prompt can read a script that was saved under Scripts, and such a script one under Files.
    fn script_elsewhere(&self, path: &Path) -> Option<Rc<File>> {
        let real = self.real_path(path);
        let is_script = real.extension().is_some_and(|it| it == "rhai" || it == "clj");
        let other = match real.parent()?.to_str()? {
            ROOT => SCRIPTS,
            SCRIPTS => ROOT,
            _ => return None,
        };
        let found = self.file(&Path::new(other).join(real.file_name()?));
        found.filter(|_| is_script && !is_own_script(&real))
    }

    fn existing(&self, path: &Path) -> io::Result<Rc<File>> {
        self.file(path).or_else(|| self.script_elsewhere(path)).ok_or_else(|| {
            match self.is_folder(&self.real_path(path)) {
                true => ErrorKind::IsADirectory.into(),
                false => io::Error::new(ErrorKind::NotFound, "there is no such file under Files"),
            }
        })
    }
}

impl Disk for Memory {
    fn about(&self, path: &Path) -> io::Result<About> {
        match self.existing(path) {
            Ok(file) => Ok(About {
                kind: FileKind::File,
                size: file.bytes().len() as u64,
                modified: Some(SystemTime::UNIX_EPOCH + Duration::from_secs(file.stamp.get())),
                identity: None,
            }),
            Err(error) if error.kind() == ErrorKind::IsADirectory => {
                Ok(About { kind: FileKind::Folder, size: 0, modified: None, identity: None })
            }
            Err(error) => Err(error),
        }
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let mut real = PathBuf::from(ROOT);
        for part in path.components() {
            match part {
                Component::Normal(name) => real.push(name),
                Component::ParentDir => _ = real.pop(),
                _ => {}
            }
        }
        real
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        if self.about(folder)?.kind != FileKind::Folder {
            return Err(ErrorKind::NotADirectory.into());
        }
        let real = self.real_path(folder);
        let files = self.files.borrow();
        let names = files.keys().filter_map(|path| path.strip_prefix(&real).ok()?.iter().next());
        Ok(names.collect::<BTreeSet<_>>().into_iter().map(|name| folder.join(name)).collect())
    }

    fn open(&self, path: &Path, skipped: u64) -> io::Result<Box<dyn Read>> {
        let mut reader = Cursor::new(Shared(Rc::clone(&self.existing(path)?.bytes.borrow())));
        reader.set_position(skipped);
        Ok(Box::new(reader))
    }

    fn write(&self, path: &Path, bytes: &[u8], how: Writing) -> io::Result<()> {
        match (self.file(path), how) {
            (Some(_), Writing::Create) => Err(ErrorKind::AlreadyExists.into()),
            (Some(file), Writing::Append | Writing::AppendPrivately) => {
                file.change(|held| held.extend_from_slice(bytes));
                Ok(())
            }
            _ => self.put(path, File::new(bytes.to_vec())),
        }
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.put(to, self.existing(from)?)?;
        if self.real_path(from) != self.real_path(to) {
            self.remove(from);
        }
        Ok(())
    }

    fn make_folder(&self, folder: &Path) -> io::Result<()> {
        match self.real_path(folder).ancestors().any(|it| self.file(it).is_some()) {
            true => Err(ErrorKind::NotADirectory.into()),
            false => Ok(()),
        }
    }
}
