//! Reading and writing files. Whether one may be read or written is decided here, and nowhere else.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::locked::Locked;
use super::text::one_line;
use super::{About, Country, Disk, FileKind, Observed, Overlay, Writing};
use crate::guard;

pub const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// The files that SQLite keeps beside a database, and needs after a crash.
pub const SQLITE_COMPANIONS: [&str; 3] = ["-journal", "-wal", "-shm"];

#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {}", one_line(&path.to_string_lossy()), self.why())]
pub struct FileError {
    verb: &'static str,
    path: PathBuf,
    pub cause: io::Error,
}

impl FileError {
    pub fn new(verb: &'static str, path: impl AsRef<Path>, cause: io::Error) -> Self {
        Self { verb, path: path.as_ref().to_owned(), cause }
    }

    /// Whether there is nothing at the path.
    pub fn is_absence(&self) -> bool {
        matches!(self.cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
    }

    /// The cause, without the system's error number.
    pub fn why(&self) -> String {
        self.cause.to_string().split(" (os error").next().unwrap_or_default().to_owned()
    }
}

type Result<T> = std::result::Result<T, FileError>;

#[derive(Clone)]
pub struct Files {
    disk: Rc<dyn Disk>,
    /// The places of logs, which are kept clear even while the log there is absent or damaged.
    logs: Vec<PathBuf>,
    observed: Option<Rc<Observed>>,
    has_overlay: bool,
    /// For code that is being checked, this is also the `disk`.
    lock: Option<Rc<Locked>>,
    /// The way past the lock to a linted script's modules.
    modules: Option<Rc<Files>>,
    may_replace_logs: bool,
    country: Option<Country>,
}

impl Files {
    pub fn new(disk: Rc<dyn Disk>) -> Self {
        Self {
            disk,
            logs: Vec::new(),
            observed: None,
            has_overlay: false,
            lock: None,
            modules: None,
            may_replace_logs: false,
            country: None,
        }
    }

    /// The same files for a user with these locales, which are BCP 47 tags with the preferred one
    /// first. Their country guides the guess of an encoding.
    pub fn for_locales(self, locales: &[String]) -> Self {
        Self { country: Country::of_locales(locales), ..self }
    }

    pub fn country(&self) -> Option<Country> {
        self.country
    }

    pub fn protect_log(&mut self, path: PathBuf) {
        self.logs.push(path);
    }

    /// No files at all, for a learner's code that is being checked.
    pub fn shut_in() -> Self {
        Self::locked("code that is being checked may not read files")
    }

    /// No files for a script that is linted, but those of [`Self::of_modules`].
    pub fn only_modules(&self) -> Self {
        if self.lock.is_some() {
            return self.clone();
        }
        let locked = Self::locked("lint reads only a script's modules, in .rhai and .clj files");
        Self { modules: Some(Rc::new(self.clone())), ..locked }
    }

    fn locked(why: &'static str) -> Self {
        let lock = Rc::new(Locked { why });
        Self { lock: Some(Rc::clone(&lock)), ..Self::new(lock) }
    }

    /// The files among which modules are looked for.
    pub fn of_modules(&self) -> &Self {
        self.modules.as_deref().unwrap_or(self)
    }

    /// For SQLite, which opens files by itself, and for a search, which would only find nothing.
    pub fn permit_reading(&self, path: &Path) -> Result<()> {
        match &self.lock {
            Some(lock) => Err(FileError::new("read", path, lock.refusal())),
            None => Ok(()),
        }
    }

    /// From now on, notes which files are read or looked for.
    pub(super) fn observe(&mut self, observed: Rc<Observed>) {
        self.observed = Some(observed);
    }

    /// The same files for a look at what is to be replaced, which must not make an output count as
    /// an input.
    pub fn unobserved(&self) -> Self {
        Self { observed: None, ..self.clone() }
    }

    /// From now on, keeps all that is written in memory.
    pub fn overlay(&mut self) -> Rc<Overlay> {
        let overlay = Rc::new(Overlay { disk: Rc::clone(&self.disk), files: Default::default() });
        self.disk = overlay.clone();
        self.has_overlay = true;
        overlay
    }

    /// Whether all that is written stays in memory.
    pub fn only_pretends(&self) -> bool {
        self.has_overlay
    }

    /// The same files for the store itself, which alone may move a log or renew a backup.
    pub fn for_keeping_logs(&self) -> Self {
        Self { may_replace_logs: true, ..self.clone() }
    }

    pub fn about(&self, path: &Path) -> Result<About> {
        let found = self.disk.about(path);
        if let Some(observed) = &self.observed
            && found.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::NotFound)
        {
            observed.note_missing(path);
        }
        found.map_err(|cause| FileError::new("read", path, cause))
    }

    /// None if nothing can be found at the path.
    pub fn kind(&self, path: &Path) -> Option<FileKind> {
        self.about(path).ok().map(|found| found.kind)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    /// Whether a dry run or a test has written the file, so that it is only in memory.
    pub fn is_pretended(&self, path: &Path) -> bool {
        self.disk.is_pretended(path)
    }

    pub fn real_path(&self, path: &Path) -> PathBuf {
        self.disk.real_path(path)
    }

    /// The path from the root. Its last part stays as it is, even if that is a link.
    pub fn absolute(&self, path: &Path) -> PathBuf {
        let folder = self.real_path(&path.parent().unwrap_or(path).join("."));
        folder.join(path.file_name().unwrap_or_default())
    }

    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        if let Some(observed) = &self.observed {
            observed.note_listed(folder);
        }
        self.disk.list(folder).map_err(|cause| FileError::new("read", folder, cause))
    }

    /// The files in a folder and in those inside it, by name, with their sizes.
    pub fn list_deeply(&self, folder: &Path) -> Result<Vec<(PathBuf, u64)>> {
        let mut found = Vec::new();
        // A link may lead back to a folder.
        let mut visited = BTreeSet::from([self.real_path(folder)]);
        let mut waiting = BTreeSet::from_iter(self.list(folder)?);

        while let Some(path) = waiting.pop_first() {
            guard::check()
                .map_err(|stop| FileError::new("read", folder, io::Error::other(stop)))?;
            match self.about(&path) {
                Ok(About { kind: FileKind::File, size, .. }) => found.push((path, size)),
                Ok(About { kind: FileKind::Folder, .. })
                    if visited.insert(self.real_path(&path)) =>
                {
                    waiting.extend(self.list(&path)?);
                }
                Err(error) if !error.is_absence() => return Err(error),
                _ => {}
            }
        }
        Ok(found)
    }

    pub(super) fn open(&self, path: &Path, skipped: u64) -> io::Result<Box<dyn Read>> {
        if let Some(observed) = &self.observed {
            observed.note_read(path);
        }
        self.disk.open(path, skipped)
    }

    /// A file's bytes but for the first `skipped`, as they are asked for.
    pub fn stream(&self, path: &Path, skipped: u64) -> Result<Box<dyn Read>> {
        self.open(path, skipped).map_err(|cause| FileError::new("read", path, cause))
    }

    /// At most `most` bytes from the start of a file.
    pub fn read_bytes(&self, path: &Path, most: u64) -> Result<Vec<u8>> {
        self.read_range(path, 0, most).map_err(|cause| FileError::new("read", path, cause))
    }

    /// At most `most` bytes from the end of a file.
    pub fn read_last_bytes(&self, path: &Path, most: u64) -> Result<Vec<u8>> {
        let skipped = self.about(path)?.size.saturating_sub(most);
        self.read_range(path, skipped, most).map_err(|cause| FileError::new("read", path, cause))
    }

    fn read_range(&self, path: &Path, skipped: u64, most: u64) -> io::Result<Vec<u8>> {
        let mut file = self.open(path, skipped)?.take(most);
        let mut bytes = Vec::new();

        // In pieces, so that the limits can stop a file that never ends.
        while file.by_ref().take(1 << 20).read_to_end(&mut bytes)? > 0 {
            guard::check().map_err(io::Error::other)?;
        }
        Ok(bytes)
    }

    pub fn write(&self, path: &Path, bytes: &[u8], how: Writing) -> Result<()> {
        let written = self.change(path, || self.disk.write(path, bytes, how));
        written.map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => {
                FileError::new("write", path, io::Error::other("there is no such folder"))
            }
            _ => FileError::new("write", path, cause),
        })
    }

    /// Whether there is a file with something in it. An error if it may not be written in any case.
    pub fn would_lose_something(&self, path: &Path) -> Result<bool> {
        self.unobserved().permit(path).map_err(|cause| FileError::new("write", path, cause))?;
        Ok(self.disk.about(path).is_ok_and(|found| found.kind == FileKind::File && found.size > 0))
    }

    pub fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        let moved = self.change(to, || self.disk.rename(from, to));
        moved.map_err(|cause| FileError::new("move", from, cause))
    }

    /// Gives a file a second name, at which there is nothing yet.
    pub fn link(&self, from: &Path, to: &Path) -> Result<()> {
        let linked = self.change(to, || self.disk.link(from, to));
        if linked.is_ok() {
            return Ok(());
        }
        self.write(to, &self.read_bytes(from, u64::MAX)?, Writing::ReplacePrivately)
    }

    /// Closes a file to other users, as far as the system lets it be.
    pub fn make_private(&self, path: &Path) {
        let _ = self.disk.make_private(path);
    }

    /// See [`Disk::open_alone`].
    pub fn open_alone(&self, path: &Path) -> Option<Box<dyn Read>> {
        self.disk.open_alone(path)
    }

    /// Makes the folder that a file will be in.
    pub fn make_folder_for(&self, path: &Path) -> Result<()> {
        let made = path.parent().map_or(Ok(()), |folder| self.disk.make_folder(folder));
        made.map_err(|cause| FileError::new("write", path, cause))
    }

    /// Lets `write` change what is at the path, if that is permitted.
    fn change(&self, path: &Path, write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        self.unobserved().permit(path)?;

        match &self.observed {
            Some(observed) => observed.excusing(path, write),
            None => write(),
        }
    }

    /// The one rule for writing.
    fn permit(&self, path: &Path) -> io::Result<()> {
        if self.lock.is_some() {
            return Err(io::Error::other("code that is being checked may not write files"));
        }
        if !self.may_replace_logs && self.belongs_to_a_log(path) {
            return Err(io::Error::other(
                "it is a log or a part of one, and must not be overwritten; choose another name",
            ));
        }
        // A limit may have cut the look at the file short.
        guard::check().map_err(io::Error::other)
    }

    /// Whether the path leads to a log, or to one of the files that SQLite keeps beside it.
    fn belongs_to_a_log(&self, path: &Path) -> bool {
        let real = self.real_path(path);
        if self.is_log(&real) {
            return true;
        }

        let Some(name) = real.to_str() else { return false };
        let mut owners = SQLITE_COMPANIONS.iter().filter_map(|ending| name.strip_suffix(ending));
        owners.any(|owner| self.is_log(Path::new(owner)))
    }

    /// Whether the path leads to the place of a log that is in use.
    pub fn is_protected(&self, path: &Path) -> bool {
        let real = self.real_path(path);
        // A hard link has a real path of its own, and only its identity gives it away.
        let identity = self.identity(path);

        self.logs.iter().any(|log| {
            self.real_path(log) == real || (identity.is_some() && self.identity(log) == identity)
        })
    }

    fn identity(&self, path: &Path) -> Option<(u64, u64)> {
        self.disk.about(path).ok()?.identity
    }

    pub fn is_log(&self, real: &Path) -> bool {
        // Our own log is known without opening it: closing any handle drops the process's locks.
        if self.is_protected(real) {
            return true;
        }

        let length = SQLITE_MAGIC.len() as u64;
        self.is_file(real) && self.read_bytes(real, length).is_ok_and(|start| start == SQLITE_MAGIC)
    }
}
