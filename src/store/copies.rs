//! Backing the log up, and putting a backup in its place.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB, OpenFlags};

use super::checksum::hash;
use super::merge::{could_make_up_for, descends_from};
use super::{Log, Memo, Place, Snapshot, diagnosis, file, journal, sweeping};
use crate::guard;
use crate::platform::{About, Files, Force, SQLITE_COMPANIONS, Writing};
use crate::track::error::StoreFault;
use crate::track::{Error, Result, refuse};

pub fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The first of `log.db.label`, `log.db.label-2` and so on that `suits`.
pub fn beside(path: &Path, label: &str, suits: impl Fn(&Path) -> bool) -> PathBuf {
    let first = with_ending(path, &format!(".{label}"));
    let numbered = (2..).map(|number| with_ending(&first, &format!("-{number}")));
    std::iter::once(first.clone()).chain(numbered).find(|it| suits(it)).unwrap_or_default()
}

/// Whether a log could be put there: no file has its name, or that of its journal.
fn is_free(files: &Files, place: &Path) -> bool {
    let mut endings = [""].iter().chain(&SQLITE_COMPANIONS);
    endings.all(|ending| files.kind(&with_ending(place, ending)).is_none())
}

/// Closes the log to other users, with all that earlier releases have kept beside it, and its folder
/// if that is cardsh's own. A file system may have no modes, so a failure stops no write.
pub fn make_private(files: &Files, path: &Path) {
    let log = files.real_path(path);
    let _ = files.make_folder_for(&log);
    files.make_private(&log);

    let Some((folder, name)) = log.parent().zip(log.file_name()) else { return };
    let name = name.to_string_lossy();
    for other in files.list(folder).unwrap_or_default() {
        let other_name = other.file_name().unwrap_or_default().to_string_lossy();
        if other_name.strip_prefix(&*name).is_some_and(is_ending_of_a_copy) {
            files.make_private(&other);
        }
    }
}

fn is_ending_of_a_copy(ending: &str) -> bool {
    let labels = [".v1", ".v2", ".before-restore", ".restoring", ".damaged"];
    SQLITE_COMPANIONS.iter().chain(&labels).any(|label| ending.starts_with(label))
}

/// The bytes for a copy of this log in memory, with nothing that is gone from its history.
fn swept(mut copy: Connection) -> Result<Vec<u8>> {
    sweeping::sweep(&mut copy)?;
    Ok(copy.serialize(MAIN_DB)?.to_vec())
}

/// Gives the log at `path` a second name, which it returns if there is a log, and moves its journal
/// there. The log keeps its first name, so that a crash never leaves the place empty.
fn set_aside(files: &Files, path: &Path, label: &str) -> Result<Option<PathBuf>> {
    let aside = beside(path, label, |place| is_free(files, place));
    let mut endings = SQLITE_COMPANIONS.to_vec();
    endings.retain(|ending| files.is_file(&with_ending(path, ending)));

    // Copied first, so that the second name is never there without its journal.
    for ending in &endings {
        let bytes = files.read_bytes(&with_ending(path, ending), u64::MAX)?;
        files.write(&with_ending(&aside, ending), &bytes, Writing::ReplacePrivately)?;
    }

    let was_there = files.is_file(path);
    if was_there {
        make_private(files, path);
        files.link(path, &aside)?;
    }

    // A journal that stayed would be played back into the restored log.
    for ending in &endings {
        files.rename(&with_ending(path, ending), &with_ending(&aside, ending))?;
    }
    Ok(was_there.then_some(aside))
}

fn holds_files(db: &Connection) -> bool {
    db.prepare("SELECT 1 FROM sqlar").is_ok()
}

fn checksum(name: &str, bytes: &[u8]) -> i64 {
    hash([name.as_bytes(), bytes].map(ValueRef::Text))
}

impl Log {
    /// Writes a consistent copy. Unless forced, it replaces only an earlier state of this log.
    pub fn backup(&mut self, target: &Path, force: Force) -> Result<()> {
        self.refuse_in_joint("back the log up")?;
        if matches!(self.place, Place::CopyOf(_)) && !self.platform.files.only_pretends() {
            refuse!(
                "a watched script has only a copy of the log, and a backup of that would hold \
                 its trial writes: add --dry-run, or run it without --watch"
            );
        }
        if !self.has_tables()? {
            refuse!("there is nothing to back up: the log is empty");
        }

        let bytes = self.connected(|open| swept(file::proven(&open.db.serialize(MAIN_DB)?)?))?;

        let files = self.files_for_backup(target, force)?;
        Ok(files.write(target, &bytes, Writing::ReplacePrivately)?)
    }

    /// The files through which a backup may be written to `target`, or why it may not.
    fn files_for_backup(&mut self, target: &Path, force: Force) -> Result<Files> {
        let files = self.platform.files.clone();
        let looking = files.unobserved();

        if looking.is_protected(target) || !looking.is_log(target) {
            if looking.would_lose_something(target)? && !force.is_given {
                return Err(force.refusal(target, "it holds something other than a backup").into());
            }
            return Ok(files);
        }

        // A journal shows that the log there is in use, and would be played into the backup.
        let real = looking.real_path(target);
        if ["-journal", "-wal"].iter().any(|ending| looking.is_file(&with_ending(&real, ending))) {
            refuse!("cannot write {}: it is a log in use; choose another name", target.display());
        }
        if !force.is_given && !self.is_earlier_backup(target)? {
            let objection = "it is a log, but no earlier backup of this one";
            return Err(force.refusal(target, objection).into());
        }

        // No other write may replace a log, so this one needs leave to.
        Ok(files.for_keeping_logs())
    }

    /// Whether anything was ever written. Otherwise a read gives the default, which is false.
    fn has_tables(&mut self) -> Result<bool> {
        self.read(|_| Ok(true))
    }

    /// Whether nothing would be lost with the log at `path`.
    fn is_earlier_backup(&mut self, path: &Path) -> Result<bool> {
        let files = &self.platform.files;
        match file::read(files, path).map_err(|error| diagnosis::explain(error, files, path)) {
            Ok(db) if holds_files(&db) => Ok(false),
            Ok(db) => {
                let other = Snapshot { db: &db, memo: &Memo::default() };
                if self.read(|log| could_make_up_for(*log, other))? {
                    refuse!(
                        "cannot write {}: the log there holds what this one lacks since its repair; \
                         merge it first, or choose another name",
                        path.display()
                    );
                }
                self.read(|log| descends_from(*log, other))
            }
            Err(Error::Store { fault: StoreFault::Damaged(how), .. }) => refuse!(
                "cannot write {}: the log there is damaged ({how}), so it cannot be told whether it \
                 is an earlier backup of this one; delete it, or choose another name",
                path.display()
            ),
            Err(_) => Ok(false),
        }
    }

    /// A copy that holds these files too, in the table of an SQLite archive.
    pub fn packed_with(&mut self, files: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
        let mut db = if self.has_tables()? {
            self.connected(|open| file::proven(&open.db.serialize(MAIN_DB)?))?
        } else {
            file::empty()?
        };
        sweeping::sweep(&mut db)?;

        db.execute_batch("CREATE TABLE sqlar (name TEXT PRIMARY KEY, mode INT, mtime INT, sz INT, data BLOB, checksum INT)")?;
        for (name, bytes) in files {
            // The mode is that of a plain file, which all may read.
            let sql = "INSERT INTO sqlar VALUES (?1, 0x81a4, ?2, length(?3), ?3, ?4)";
            let now = self.platform.clock.now().timestamp().as_second();
            db.execute(sql, (name, now, bytes, checksum(name, bytes)))?;
        }
        Ok(db.serialize(MAIN_DB)?.to_vec())
    }

    /// The files that were packed with the log at `path`, by their names.
    pub fn files_in(&self, path: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
        let db = file::load(&self.platform.files, path)?;
        let mut found = BTreeMap::new();
        if !holds_files(&db) {
            return Ok(found);
        }

        let archive = Snapshot { db: &db, memo: &Memo::default() };
        archive.each("SELECT name, data, checksum FROM sqlar", [], |row| {
            let name: String = row.get(0)?;
            let bytes: Vec<u8> = row.get(1)?;
            if checksum(&name, &bytes) != row.get::<_, i64>(2)? {
                refuse!("{} is damaged, so nothing was changed; use another copy", path.display());
            }
            found.insert(name, bytes);
            Ok(())
        })?;
        Ok(found)
    }

    /// Puts the log in `backup` in this one's place, and gives where this one went, if it was there.
    pub fn restore(&mut self, backup: &Path) -> Result<Option<PathBuf>> {
        let files = self.platform.files.for_keeping_logs();
        let path = match &self.place {
            Place::File(path) => files.real_path(path),
            Place::Memory | Place::CopyOf(_) => refuse!("a log in memory cannot be restored"),
            Place::Unknown(reason) => refuse!("{reason}"),
        };
        if files.real_path(backup) == path {
            refuse!("{} is the log itself: name a backup", backup.display());
        }

        let db = file::load(&files, backup)?;
        db.execute_batch("DROP TABLE IF EXISTS sqlar")?;
        self.put_in_place(&swept(db)?, &path, "before-restore", None)
    }

    /// Replaces the log's file by these bytes, and gives where the old one went, if it was there.
    /// It is kept under `label`. Nothing is done unless it is still as `expected`, if that is given.
    pub(super) fn put_in_place(
        &mut self,
        bytes: &[u8],
        path: &Path,
        label: &str,
        expected: Option<About>,
    ) -> Result<Option<PathBuf>> {
        let files = self.platform.files.for_keeping_logs();
        self.open = None;

        // Windows moves no file that is open, which also keeps it from moving one under a writer.
        let _lock = self.wait_for_writers(path)?.filter(|_| !cfg!(windows));
        if expected.is_some() && expected != files.about(path).ok() {
            refuse!("another program has just written to the log, so nothing was done: try again");
        }

        // The copy is made ready beside the log, so that one rename puts it in place.
        let fresh = beside(path, "restoring", |place| is_free(&files, place));
        files.make_folder_for(&fresh)?;
        files.write(&fresh, bytes, Writing::ReplacePrivately)?;

        let aside = set_aside(&files, path, label)?;
        match files.rename(&fresh, path) {
            Ok(()) => {}
            Err(error) if files.is_file(&fresh) => {
                refuse!("{error}; the log that was to take its place is {}", fresh.display())
            }
            // Only the sync that follows the rename has failed.
            Err(error) => self.warnings.push(format!("the new log: {}", error.why())),
        }
        Ok(aside)
    }

    /// Takes the write lock if the file has one to give. A journal that stays is that of a crash, and
    /// then the file is not opened, since that would change it.
    fn wait_for_writers(&self, path: &Path) -> Result<Option<Connection>> {
        const LOOKS: usize = 200;
        let files = &self.platform.files;
        for _ in 0..LOOKS {
            if !journal::is_pending(files, path) {
                let db = file::connect(files, path, OpenFlags::SQLITE_OPEN_READ_WRITE).ok();
                // Closing a log in WAL mode deletes its second file, by a name that is another's by then.
                db.iter().for_each(file::leave_wal_mode);
                let locked = db.filter(|db| db.execute_batch("BEGIN IMMEDIATE").is_ok());
                guard::check()?;
                return Ok(locked);
            }
            self.platform.clock.sleep(Duration::from_millis(10));
            guard::check_after_waiting()?;
        }
        Ok(None)
    }
}
