//! The log on disk: one SQLite file, in which every write is one durable transaction.
//!
//! `schema.sql` has the model. `history` reads and writes versions of any kind, `sessions`, `money`
//! and `skat` give the kinds their meaning, and `undo` and `merge` need to know none of them.

mod copies;
mod file;
mod history;
mod merge;
#[cfg(test)]
mod merge_tests;
mod migration;
mod money;
mod sessions;
mod skat;
#[cfg(test)]
mod tests;
mod together;
mod undo;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rusqlite::{Connection, TransactionBehavior};

pub(super) use history::{Change, Item, Past, Role, Snapshot};
pub use merge::Merged;
use together::Joint;
pub use undo::{ChangeId, Logged};

use self::history::Stamp;
use super::error::StoreFault;
use super::skat_list::SkatList;
use super::{Error, Result, Session, Uid, refuse};
use crate::guard;
use crate::phrases::Tongue;
use crate::platform::{About, Platform};

/// Where a log is kept.
#[derive(Debug, Clone, Default)]
pub enum Place {
    /// Gone when the log is dropped.
    #[default]
    Memory,
    File(PathBuf),
    /// No place could be found, for this reason. Only a write needs one.
    Unknown(String),
}

/// A log that is opened on first use, and created by the first write.
pub struct Log {
    /// In which it speaks of Skat.
    pub tongue: Tongue,
    place: Place,
    pub(super) platform: Platform,
    open: Option<Open>,
    /// Set while several writes are being made as one change.
    joint: Option<Joint>,
    /// The change that the last write made or joined, for the keeper to take.
    pub(super) made: Option<Logged>,
}

struct Open {
    db: Connection,
    /// The file as the last use left it. If it differs, it is opened and checked anew.
    seen: Option<About>,
    /// Why `db` is only a copy in memory, of an older log that cannot be brought up to date.
    unwritable: Option<String>,
    /// What the last write left, and SQLite's count of other programs' writes at that time.
    recent: (i64, Recent),
}

/// What grows by many small writes, kept so that each need not read all of it again.
#[derive(Default)]
pub(super) struct Recent {
    running: Option<Rc<Session>>,
    skat_list: Option<SkatList>,
}

impl Log {
    pub fn new(place: Place, platform: Platform) -> Self {
        Self { tongue: Tongue::default(), place, platform, open: None, joint: None, made: None }
    }

    pub fn is_throwaway(&self) -> bool {
        matches!(self.place, Place::Memory)
    }

    #[cfg(test)]
    pub fn in_memory() -> Self {
        Self::new(Place::Memory, crate::platform::native::platform())
    }

    /// Runs `look` on one consistent state of the log. A log that is not there yet is empty.
    pub(super) fn read<T: Default>(
        &mut self,
        look: impl FnOnce(&Snapshot) -> Result<T>,
    ) -> Result<T> {
        if !self.exists() {
            return Ok(T::default());
        }
        self.connected(|open| {
            let transaction = open.db.savepoint()?;
            if file::is_blank(&transaction)? {
                Ok(T::default())
            } else {
                look(&Snapshot(&transaction))
            }
        })
    }

    /// Runs `work` as one change. It returns the words by which `undo` will name the change.
    pub(super) fn write<T>(
        &mut self,
        work: impl FnOnce(&Change) -> Result<(String, T)>,
    ) -> Result<T> {
        self.write_as(Role::Write, work)
    }

    pub(super) fn write_as<T>(
        &mut self,
        role: Role,
        work: impl FnOnce(&Change) -> Result<(String, T)>,
    ) -> Result<T> {
        if role != Role::Write {
            self.refuse_in_joint(if role == Role::Import { "import" } else { "merge" })?;
        }
        let uid = Uid((self.platform.entropy)() as i64);
        let clock = Rc::clone(&self.platform.clock);
        let begun = self.joint.as_ref().and_then(|joint| joint.stamp);
        let (outcome, stamp, action) = self.transact(|db, recent| {
            let now = clock.now().timestamp().as_microsecond();
            let stamp = begun.map_or_else(|| Stamp::next(db, uid, now), Ok)?;
            let change = Change::begin(db, stamp, recent);
            let rows_before = db.total_changes();
            let (action, outcome) = work(&change)?;
            // An undo that reversed nothing would only confuse.
            let stamp = match db.total_changes() == rows_before {
                true => begun,
                false => Some(change.record(role, &action)?),
            };
            Ok(((outcome, stamp, action), change.leaves.take()))
        })?;
        self.made = stamp.map(|stamp| Logged::new(stamp.uid, action, stamp.time));
        if let Some(joint) = &mut self.joint {
            joint.stamp = stamp;
        }
        Ok(outcome)
    }

    /// As [`Self::write`], for work that could only fail, with `absent`, on an empty log.
    pub(super) fn write_to_existing<T>(
        &mut self,
        absent: impl FnOnce() -> Error,
        work: impl FnOnce(&Change) -> Result<(String, T)>,
    ) -> Result<T> {
        if self.exists() { self.write(work) } else { Err(absent()) }
    }

    fn transact<T>(
        &mut self,
        work: impl FnOnce(&Connection, Recent) -> Result<(T, Recent)>,
    ) -> Result<T> {
        if let Some(joint) = &mut self.joint {
            let is_first = !std::mem::replace(&mut joint.has_begun, true);
            return self.connected(|open| open.write_jointly(is_first, work));
        }
        self.connected(|open| {
            open.check_writable()?;
            // With the write lock taken first, what `work` reads cannot go stale, and two first
            // uses cannot both create the tables.
            let transaction = open.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let (outcome, recent) = apply(&transaction, std::mem::take(&mut open.recent), work)?;
            transaction.commit()?;
            open.recent = recent;
            Ok(outcome)
        })
    }

    fn exists(&self) -> bool {
        match &self.place {
            // Where it cannot be told, opening the file will say why.
            Place::File(path) => !self.platform.files.about(path).is_err_and(|it| it.is_absence()),
            _ => self.open.is_some(),
        }
    }

    fn connected<T>(&mut self, work: impl FnOnce(&mut Open) -> Result<T>) -> Result<T> {
        let path = match &self.place {
            Place::Memory => None,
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
        let outcome = kept.map_or_else(|| file::open(files, path), Ok).and_then(|open| {
            let open = self.open.insert(open);
            let outcome = work(open);
            open.seen = look().filter(|now| before.is_none_or(|it| it.identity == now.identity));
            outcome
        });
        outcome.map_err(|error| file::explain(error, path.unwrap_or(Path::new("in memory"))))
    }
}

impl Open {
    fn check_writable(&self) -> Result<()> {
        self.unwritable.clone().map_or(Ok(()), |reason| Err(StoreFault::Unreachable(reason).into()))
    }
}

/// Runs `work` under the write lock, with what the last write left if that still holds.
fn apply<T>(
    db: &Connection,
    (others_before, recent): (i64, Recent),
    work: impl FnOnce(&Connection, Recent) -> Result<(T, Recent)>,
) -> Result<(T, (i64, Recent))> {
    if file::is_blank(db)? {
        file::create(db)?;
    }
    let others = file::number(db, "PRAGMA data_version")?;
    let (outcome, recent) =
        work(db, if others == others_before { recent } else { Recent::default() })?;
    guard::check()?;
    Ok((outcome, (others, recent)))
}
