//! Files that are written only in memory, for a dry run, for a test and for an editor's unsaved text.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{About, Disk, FileKind, Writing};

/// A disk that is only read, under what has been written since.
pub struct Overlay {
    pub(super) disk: Rc<dyn Disk>,
    /// By their real paths. A folder has no bytes.
    pub files: RefCell<BTreeMap<PathBuf, Option<Vec<u8>>>>,
}

impl Disk for Overlay {
    fn about(&self, path: &Path) -> io::Result<About> {
        let (kind, size) = match self.files.borrow().get(&self.real_path(path)) {
            Some(Some(bytes)) => (FileKind::File, bytes.len() as u64),
            Some(None) => (FileKind::Folder, 0),
            None => return self.disk.about(path),
        };
        Ok(About { kind, size, modified: None, identity: None })
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.disk.real_path(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.disk.list(folder)
    }

    fn open(&self, path: &Path, skipped: u64) -> io::Result<Box<dyn Read>> {
        let Some(Some(bytes)) = self.files.borrow().get(&self.real_path(path)).cloned() else {
            return self.disk.open(path, skipped);
        };

        let mut file = Cursor::new(bytes);
        file.set_position(skipped);
        Ok(Box::new(file))
    }

    /// It fails where the disk would for want of a folder or a free name.
    fn write(&self, path: &Path, bytes: &[u8], how: Writing) -> io::Result<()> {
        let real = self.real_path(path);
        self.about(real.parent().unwrap_or(&real))?;

        // The first addition to a file on the disk starts from what it holds there.
        let mut on_disk = Vec::new();
        match (self.about(path).map(|found| found.kind), how) {
            (Ok(FileKind::Folder), _) => return Err(ErrorKind::IsADirectory.into()),
            (Ok(_), Writing::Create) => return Err(ErrorKind::AlreadyExists.into()),
            (Ok(FileKind::File), Writing::Append) if !self.files.borrow().contains_key(&real) => {
                self.open(path, 0)?.read_to_end(&mut on_disk)?;
            }
            _ => {}
        }

        let mut files = self.files.borrow_mut();
        let held = files.entry(real).or_default().get_or_insert(on_disk);
        if matches!(how, Writing::Replace | Writing::ReplacePrivately) {
            held.clear();
        }
        held.extend(bytes);
        Ok(())
    }

    fn rename(&self, _: &Path, _: &Path) -> io::Result<()> {
        Err(io::Error::other("a dry run moves no file"))
    }

    fn is_pretended(&self, path: &Path) -> bool {
        self.files.borrow().contains_key(&self.real_path(path)) || self.disk.is_pretended(path)
    }

    fn make_folder(&self, folder: &Path) -> io::Result<()> {
        if self.about(folder).is_err() {
            self.files.borrow_mut().insert(self.real_path(folder), None);
        }
        Ok(())
    }
}
