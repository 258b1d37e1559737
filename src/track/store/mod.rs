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
mod undo;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rusqlite::{Connection, TransactionBehavior};

pub(super) use history::{Change, Item, Past, Role, Snapshot};
pub use merge::Merged;

use super::error::StoreFault;
use super::skat_list::SkatList;
use super::{Error, Result, Session, Uid, refuse};
use crate::guard;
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
    place: Place,
    pub(super) platform: Platform,
    open: Option<Open>,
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
        Self { place, platform, open: None }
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
            let transaction = open.db.transaction()?;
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
        let uid = Uid((self.platform.entropy)() as i64);
        let clock = Rc::clone(&self.platform.clock);
        self.transact(|db, recent| {
            let change = Change::begin(db, uid, clock.now().timestamp().as_microsecond(), recent)?;
            let rows_before = db.total_changes();
            let (action, outcome) = work(&change)?;
            // An undo that reversed nothing would only confuse.
            if db.total_changes() != rows_before {
                change.record(role, &action)?;
            }
            Ok((outcome, change.leaves.take()))
        })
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
        self.connected(|open| {
            if let Some(reason) = &open.unwritable {
                return Err(StoreFault::Unreachable(reason.clone()).into());
            }
            // With the write lock taken first, what `work` reads cannot go stale, and two first
            // uses cannot both create the tables.
            let transaction = open.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if file::is_blank(&transaction)? {
                file::create(&transaction)?;
            }
            let others = file::number(&transaction, "PRAGMA data_version")?;
            let (others_before, recent) = std::mem::take(&mut open.recent);
            let recent = if others == others_before { recent } else { Recent::default() };
            let (outcome, recent) = work(&transaction, recent)?;
            guard::check()?;
            transaction.commit()?;
            open.recent = (others, recent);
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
        let kept = self
            .open
            .take()
            .filter(|open| open.seen == before && before.is_some() == path.is_some());
        let outcome = kept.map_or_else(|| file::open(files, path), Ok).and_then(|open| {
            let open = self.open.insert(open);
            let outcome = work(open);
            open.seen = look().filter(|now| before.is_none_or(|it| it.identity == now.identity));
            outcome
        });
        outcome.map_err(|error| file::explain(error, path.unwrap_or(Path::new("in memory"))))
    }
}
