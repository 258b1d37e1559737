//! The log on disk: one SQLite file, in which every write is one durable transaction.
//!
//! `schema.sql` has the model, and `rows` and `checksum` keep it. `history` reads and writes versions of
//! any kind, and `sessions`, `money`, `plain` and `skat` give the kinds their meaning. `merge` brings
//! another log's versions, `combine` decides what they come to, and `conflicts` tells what gave way.

mod checksum;
mod combine;
mod conflicts;
mod copies;
mod doings;
mod file;
mod history;
mod imports;
mod live;
mod merge;
#[cfg(test)]
mod merge_tests;
mod migration;
mod money;
mod plain;
mod rows;
mod sessions;
mod skat;
#[cfg(test)]
mod tests;
mod together;
mod undo;

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rusqlite::{Connection, TransactionBehavior};

pub use doings::Doings;
pub use file::VERSION as SCHEMA_VERSION;
pub use history::{Change, Item, Past, Snapshot};
pub use imports::ImportedFile;
pub use merge::Merged;
pub use rows::Role;
use together::Joint;
pub use undo::{ChangeId, Logged};

use self::history::Stamp;
use crate::guard;
use crate::phrases::Tongue;
use crate::platform::{About, Platform};
use crate::track::error::StoreFault;
use crate::track::exchange::Exchange;
use crate::track::skat_list::SkatList;
use crate::track::{Error, Result, Session, Uid, refuse};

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
}

struct Open {
    db: Connection,
    /// The file as the last use left it. If it differs, it is opened and checked anew.
    seen: Option<About>,
    /// Why `db` is only a copy in memory, of an older log that cannot be brought up to date.
    unwritable: Option<String>,
    /// Whether the shape of its pages has been checked, as it is before the first write.
    is_sound: bool,
    memo: Memo,
}

/// What is kept from one use of the log to the next, until a write fails or another program writes.
#[derive(Default)]
pub struct Memo {
    /// SQLite's count of other programs' writes.
    others: Cell<i64>,
    recent: RefCell<Recent>,
    exchange: RefCell<Option<Rc<Exchange>>>,
    pinned: RefCell<Option<Rc<plain::Pinned>>>,
    /// What the write in progress has added to the checksum.
    uncounted: Cell<i64>,
}

impl Memo {
    fn forget_money(&self) {
        self.exchange.take();
        self.pinned.take();
    }

    /// Begins every use, within its transaction.
    fn keep_if_valid(&self, db: &Connection) -> Result<()> {
        let others = file::number(db, "PRAGMA data_version")?;
        if self.others.replace(others) != others {
            self.recent.take();
            self.forget_money();
        }
        Ok(())
    }
}

/// What grows by many small writes, kept so that each need not read all of it again.
#[derive(Default)]
pub struct Recent {
    running: Option<Rc<Session>>,
    skat_list: Option<SkatList>,
}

impl Log {
    pub fn new(place: Place, platform: Platform) -> Self {
        let (tongue, open, joints, doings, made, warnings) = Default::default();
        Self { tongue, place, platform, open, joints, doings, made, warnings }
    }

    pub fn is_throwaway(&self) -> bool {
        matches!(self.place, Place::Memory)
    }

    #[cfg(test)]
    pub fn in_memory() -> Self {
        Self::new(Place::Memory, crate::platform::native::platform())
    }

    /// Runs `look` on one consistent state of the log. A log that is not there yet is empty.
    pub fn read<T: Default>(&mut self, look: impl FnOnce(&Snapshot) -> Result<T>) -> Result<T> {
        if !self.exists() {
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
    pub fn write<T>(&mut self, work: impl FnOnce(&Change) -> Result<(String, T)>) -> Result<T> {
        self.write_as(Role::Write, work)
    }

    pub fn write_as<T>(
        &mut self,
        role: Role,
        work: impl FnOnce(&Change) -> Result<(String, T)>,
    ) -> Result<T> {
        match role {
            Role::Merge => self.refuse_in_joint("merge")?,
            Role::Import if !self.inner_joint().is_asked_for => self.refuse_in_joint("import")?,
            _ => {}
        }
        let uid = Uid((self.platform.entropy)() as i64);
        let clock = Rc::clone(&self.platform.clock);
        let mut joint = self.inner_joint();
        let outcome = self.transact(|log| {
            let now = clock.now();
            let micros = now.timestamp().as_microsecond();
            let stamp = joint.content.stamp.map_or_else(|| Stamp::next(&log, uid, micros), Ok)?;
            let change = Change::begin(log, stamp, Some(now));
            let rows_before = log.db.total_changes();
            let assumed = log.assumed()?;
            let (action, outcome) = work(&change)?;
            if let Some(before) = assumed.filter(|_| role != Role::Merge) {
                change.warn_of_new_meaning(before)?;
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
    pub fn write_to_existing<T>(
        &mut self,
        absent: impl FnOnce() -> Error,
        work: impl FnOnce(&Change) -> Result<(String, T)>,
    ) -> Result<T> {
        if self.exists() { self.write(work) } else { Err(absent()) }
    }

    /// Runs `work` under the write lock. If it fails, it takes back only itself.
    fn transact<T>(&mut self, work: impl FnOnce(Snapshot) -> Result<T>) -> Result<T> {
        let is_in_joint = self.open_joints()?;
        self.connected(|Open { db, memo, is_sound, unwritable, .. }| {
            if let Some(reason) = unwritable {
                return Err(StoreFault::Unreachable(reason.clone()).into());
            }
            let apply = |db: &Connection| {
                let log = Snapshot { db, memo };
                // A write that ended in a panic has left its share.
                memo.uncounted.set(0);
                if file::is_blank(db)? {
                    file::create(db)?;
                } else if !*is_sound {
                    // A read needs no free space, but a write into space that only seems free destroys what is there.
                    file::check_pages(db, "quick_check")?;
                }
                *is_sound = true;
                memo.keep_if_valid(db)?;
                let outcome = work(log)?;
                log.store_checksum()?;
                guard::check()?;
                Result::<T>::Ok(outcome)
            };
            if is_in_joint {
                let part = db.savepoint()?;
                apply(&part).and_then(|outcome| Ok(part.commit().map(|()| outcome)?))
            } else {
                // With the write lock taken first, what `work` reads cannot go stale, and two first
                // uses cannot both create the tables.
                let whole = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
                apply(&whole).and_then(|outcome| Ok(whole.commit().map(|()| outcome)?))
            }
        })
    }

    fn exists(&self) -> bool {
        match &self.place {
            // Where it cannot be told, opening the file will say why.
            Place::CopyOf(_) if self.open.is_some() => true,
            Place::File(path) | Place::CopyOf(path) => {
                !self.platform.files.about(path).is_err_and(|it| it.is_absence())
            }
            _ => self.open.is_some(),
        }
    }

    fn connected<T>(&mut self, work: impl FnOnce(&mut Open) -> Result<T>) -> Result<T> {
        let path = match &self.place {
            Place::Memory | Place::CopyOf(_) => None,
            Place::File(path) => Some(path.as_path()),
            Place::Unknown(reason) => refuse!("{reason}"),
        };
        let files = &self.platform.files;
        let look = || path.and_then(|path| files.about(path).ok());
        // A file that was deleted, replaced or cut under a running shell is not the one that is open.
        let before = look();
        let kept = self.open.take().filter(|open| {
            let is_the_same = open.seen == before && before.is_some() == path.is_some();
            is_the_same || !open.db.is_autocommit()
        });
        let open = || match &self.place {
            Place::CopyOf(original) => file::open_copy(files, original),
            _ => file::open(files, path),
        };
        let outcome = kept.map_or_else(open, Ok).and_then(|open| {
            let open = self.open.insert(open);
            let outcome = work(open).inspect_err(|_| open.memo = Memo::default());
            open.seen = look().filter(|now| before.is_none_or(|it| it.identity == now.identity));
            outcome
        });
        outcome.map_err(|error| file::explain(error, path.unwrap_or(Path::new("in memory"))))
    }
}

impl Open {
    fn of(db: Connection) -> Self {
        Self { db, seen: None, unwritable: None, is_sound: false, memo: Memo::default() }
    }
}
