//! The log on disk: one SQLite file, in which every write is one durable transaction.
//!
//! `schema.sql` has the model, and `rows` and `checksum` keep it. `history` reads and `change` writes
//! versions of any kind, and `sessions`, `online`, `money`, `plain` and `skat` give the kinds their meaning.
//! `merge` brings another log's versions, `combine` decides what they come to, `resolve` makes that
//! current, and `conflicts` tells what gave way. `taking_back` reverses a run that has failed.
//! `committing`, `journal` and `diagnosis` deal with a disk that fails, `sweeping` clears the file
//! of what was undone, and `repair` saves what is sound in a damaged one.

mod change;
mod checksum;
mod combine;
mod committing;
mod conflicts;
mod copies;
mod correcting;
mod diagnosis;
mod doings;
mod file;
mod history;
mod imports;
mod journal;
mod listing;
mod live;
mod long_rows;
mod memo;
mod merge;
#[cfg(test)]
mod merge_tests;
mod migration;
mod money;
mod online;
mod plain;
mod putting_back;
mod remains;
mod repair;
mod resolve;
mod rows;
mod sessions;
mod skat;
mod sweeping;
mod taking_back;
#[cfg(test)]
mod tests;
mod together;
mod undo;
mod weaving;
mod wrong_home;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rusqlite::Connection;

pub use change::{Change, NewItem};
pub use correcting::Correction;
pub use doings::{Deed, Doings, RunId};
pub use file::VERSION as SCHEMA_VERSION;
pub use history::{Item, Past, Snapshot};
pub use imports::IMPORTED_FILE;
pub use merge::Merged;
#[cfg(test)]
pub use merge_tests::log_ahead_by;
pub use online::{Bounty, HistoryNotes};
pub use putting_back::Withdrawn;
pub use repair::Repair;
pub use rows::Role;
pub use together::Purpose;
pub use undo::{ChangeId, Logged};

use self::change::Stamp;
use self::committing::RollBack;
use self::memo::Memo;
use self::together::Joint;
use crate::guard;
use crate::phrases::Tongue;
use crate::platform::{About, Platform};
use crate::track::error::StoreFault;
use crate::track::{Error, Result, Uid, refuse};

/// Where a log is kept.
#[derive(Debug, Clone, Default)]
pub enum Place {
    /// Gone when the log is dropped.
    #[default]
    Memory,
    File(PathBuf),
    /// In memory, and at first like this file. For a dry run.
    CopyOf(PathBuf),
    /// No place could be found, for this reason. Only a write needs one.
    Unknown(String),
}

/// A log that is opened on first use, and created by the first write.
pub struct Log {
    /// In which it speaks of Skat.
    pub tongue: Tongue,
    place: Place,
    pub platform: Platform,
    open: Option<Open>,
    /// While several writes are being made as one change; the innermost last.
    joints: Vec<Joint>,
    pub doings: Rc<RefCell<Doings>>,
    /// The change that the last write made or joined, for the keeper to take.
    pub made: Option<Logged>,
    /// What is doubtful about the writes that were stored, for the keeper to take.
    pub warnings: Vec<String>,
    /// Set when a use finds the file damaged, for a front end that offers a repair to take.
    pub was_found_damaged: bool,
}

struct Open {
    db: Connection,
    /// The file as the last use left it. If it differs, it is opened and checked anew.
    seen: Option<About>,
    /// Why `db` is only a copy in memory, of an older log that cannot be brought up to date.
    unwritable: Option<String>,
    /// Whether all its pages and bodies have been checked, as they are before the first write.
    is_sound: bool,
    has_written: bool,
    has_undone: bool,
    memo: Memo,
    _claim: Option<journal::Claim>,
}

impl Log {
    pub fn new(place: Place, platform: Platform) -> Self {
        Self {
            tongue: Tongue::default(),
            place,
            platform,
            open: None,
            joints: Vec::new(),
            doings: Rc::default(),
            made: None,
            warnings: Vec::new(),
            was_found_damaged: false,
        }
    }

    pub fn is_throwaway(&self) -> bool {
        matches!(self.place, Place::Memory)
    }

    /// Whether it is a dry run's, whose changes are listed at the end.
    fn is_copy(&self) -> bool {
        matches!(self.place, Place::CopyOf(_))
    }

    /// A copy in memory, unless the file is open already. Opening it brings an older format up to
    /// date, which a dry run must not do.
    pub fn copy_if_unopened(&self) -> Option<Self> {
        let path = self.path().filter(|_| self.open.is_none())?;
        Some(Self::new(Place::CopyOf(path.to_owned()), self.platform.clone()))
    }

    #[cfg(test)]
    pub fn in_memory() -> Self {
        Self::new(Place::Memory, crate::platform::native::platform())
    }

    /// Runs `look` on one consistent state of the log. A log that is not there yet is empty.
    pub fn read<T: Default>(&mut self, look: impl FnOnce(&Snapshot) -> Result<T>) -> Result<T> {
        if !self.exists() {
            self.doings.borrow_mut().has_read_absent_log = true;
            return Ok(T::default());
        }

        self.connected(|open| {
            let transaction = open.db.savepoint()?;
            if file::is_blank(&transaction)? {
                return Ok(T::default());
            }
            open.memo.keep_if_valid(&transaction)?;
            look(&Snapshot { db: &transaction, memo: &open.memo })
        })
    }

    /// Runs `work` as one change. It returns the words by which `undo` will name the change.
    fn write<T>(&mut self, work: impl FnOnce(&Change) -> Result<(String, T)>) -> Result<T> {
        self.write_as(Role::Write, work)
    }

    /// As [`Self::write`], for an import or a merge.
    pub fn write_as<T>(
        &mut self,
        role: Role,
        work: impl FnOnce(&Change) -> Result<(String, T)>,
    ) -> Result<T> {
        match role {
            Role::Merge => self.refuse_in_joint("merge")?,
            Role::Import if !self.is_in_atomically() => self.refuse_in_joint("import")?,
            _ => {}
        }

        self.doings.borrow_mut().begin_write();
        let uid = Uid((self.platform.entropy)() as i64);
        let clock = Rc::clone(&self.platform.clock);
        let mut joint = self.inner_joint();
        let outcome = self.transact(|log| {
            // Read under the write lock, so that the times of changes are in their order.
            let now = clock.now();
            let stamp = match joint.content.stamp {
                Some(of_earlier_write) => of_earlier_write,
                None => Stamp::next(&log, uid, now.timestamp().as_microsecond())?,
            };
            let change = Change::begin(log, stamp, now);

            let rows_before = log.db.total_changes();
            let assumed = log.assumed()?;
            let (action, outcome) = work(&change)?;

            // A merge has its own words for this.
            if let Some(before) = assumed.filter(|_| role != Role::Merge) {
                change.keep_assumed_meaning(before)?;
            }
            // An undo that reversed nothing would only confuse.
            if log.db.total_changes() != rows_before {
                joint.record(&change, change.row(role, &action))?;
            }
            joint.warnings = change.warnings.take();
            Ok(outcome)
        })?;

        self.made = joint.content.made.clone();
        self.keep(joint);
        Ok(outcome)
    }

    /// As [`Self::write`], for work that could only fail, with `absent`, on an empty log.
    fn write_to_existing<T>(
        &mut self,
        absent: impl FnOnce() -> Error,
        work: impl FnOnce(&Change) -> Result<(String, T)>,
    ) -> Result<T> {
        if self.exists() { self.write(work) } else { Err(absent()) }
    }

    /// Runs `work` under the write lock. If it fails, it takes back only itself.
    fn transact<T>(&mut self, work: impl FnOnce(Snapshot) -> Result<T>) -> Result<T> {
        let is_in_joint = self.open_joints()?;
        if !is_in_joint {
            self.begin()?;
        }

        let outcome = self.connected(|Open { db, memo, is_sound, unwritable, .. }| {
            if is_in_joint {
                refuse_if(unwritable)?;
                let part = db.savepoint()?;
                let outcome = apply(Snapshot { db: &part, memo }, is_sound, work)?;
                part.commit()?;
                Ok(outcome)
            } else {
                let unless_done = RollBack(db);
                refuse_if(unwritable)?;
                let outcome = apply(Snapshot { db, memo }, is_sound, work)?;
                std::mem::forget(unless_done);
                Ok(outcome)
            }
        })?;

        if !is_in_joint {
            self.commit()?;
        }
        Ok(outcome)
    }

    fn exists(&self) -> bool {
        match &self.place {
            Place::CopyOf(_) if self.open.is_some() => true,
            // Where it cannot be told, opening the file will say why.
            Place::File(path) | Place::CopyOf(path) => {
                !self.platform.files.about(path).is_err_and(|it| it.is_absence())
            }
            _ => self.open.is_some(),
        }
    }

    /// Runs `work` on the open log, and puts its errors into the user's terms.
    fn connected<T>(&mut self, work: impl FnOnce(&mut Open) -> Result<T>) -> Result<T> {
        let before = self.about_file();
        let outcome = match self.take_connection(before) {
            Ok(open) => {
                let outcome = work(self.open.insert(open));
                self.note_use(before, &outcome);
                outcome
            }
            Err(error) => Err(error),
        };
        outcome.map_err(|error| self.explained(error))
    }

    fn explained(&mut self, error: Error) -> Error {
        let Some(path) = self.path().map(Path::to_owned) else {
            return file::explain(error, Path::new("in memory"));
        };

        // The next use then checks the file anew, so a log that is damaged takes no further write.
        if diagnosis::is_suspicious(&error) {
            self.open = None;
        }
        let error = diagnosis::explain(error, &self.platform.files, &path);
        self.was_found_damaged |=
            matches!(error, Error::Store { fault: StoreFault::Damaged(_), .. });
        error
    }

    /// The connection of the last use if it will still do, or else a new one.
    fn take_connection(&mut self, file: Option<About>) -> Result<Open> {
        if let Some(open) = self.open.take() {
            // A file that was deleted, replaced or cut under a running shell is not the one that is open.
            let is_the_same = open.seen == file && file.is_some() == self.path().is_some();
            let is_in_transaction = !open.db.is_autocommit();
            if is_the_same || is_in_transaction {
                return Ok(open);
            }
        }

        let files = &self.platform.files;
        match &self.place {
            Place::Memory => file::open(files, None),
            Place::File(path) => file::open(files, Some(path)),
            Place::CopyOf(original) => file::open_copy(files, original),
            Place::Unknown(reason) => refuse!("{reason}"),
        }
    }

    /// Ends a use, `before` which the file was so.
    fn note_use<T>(&mut self, before: Option<About>, outcome: &Result<T>) {
        let now = self.about_file();
        let Some(open) = &mut self.open else { return };

        // The memo may hold what was just rolled back.
        if outcome.is_err() {
            open.memo = Memo::default();
        }
        // A file that was replaced meanwhile must not pass for the one that is open.
        open.seen = now.filter(|now| before.is_none_or(|before| before.identity == now.identity));
    }

    /// Of the file that is written, if any.
    fn path(&self) -> Option<&Path> {
        if let Place::File(path) = &self.place { Some(path) } else { None }
    }

    fn about_file(&self) -> Option<About> {
        self.platform.files.about(self.path()?).ok()
    }
}

fn refuse_if(unwritable: &Option<String>) -> Result<()> {
    unwritable.clone().map_or(Ok(()), |reason| Err(StoreFault::Unreachable(reason).into()))
}

/// Readies the log, runs `work` and stores the checksum, all within the caller's transaction.
fn apply<T>(
    log: Snapshot,
    is_sound: &mut bool,
    work: impl FnOnce(Snapshot) -> Result<T>,
) -> Result<T> {
    // A write that ended in a panic has left its share.
    log.memo.uncounted.set(0);

    if file::is_blank(log.db)? {
        file::create(log.db)?;
    } else if !*is_sound {
        // A read needs no free space, but a write into space that only seems free destroys what is there.
        file::check_pages(log.db, "quick_check")?;
        // Or else the damage would stay unnoticed for as long as nobody reads that record.
        log.check_bodies()?;
    }
    *is_sound = true;
    file::mark_as_present(log.db)?;
    log.memo.keep_if_valid(log.db)?;

    let outcome = work(log)?;
    log.store_checksum()?;

    // A write that was interrupted is not stored.
    guard::check()?;
    Ok(outcome)
}

impl Open {
    fn of(db: Connection) -> Self {
        Self {
            db,
            seen: None,
            unwritable: None,
            is_sound: false,
            has_written: false,
            has_undone: false,
            memo: Memo::default(),
            _claim: None,
        }
    }
}
