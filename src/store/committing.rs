//! Beginning and ending the transaction of a write, and saying truly whether it was stored.

use rusqlite::Connection;
use rusqlite::ffi::SQLITE_IOERR_DIR_FSYNC;

use super::checksum::SUM;
use super::{Log, Memo, Open, Snapshot, copies, file, journal, sweeping};
use crate::track::error::StoreFault;
use crate::track::{Error, Result, refuse};

/// How often a write follows the log to a new file before it gives up.
const MOST_MOVES: usize = 20;

const UNCONFIRMED: &str = "the write is stored, but the disk reported an error when it was asked \
                           to confirm that, so a power cut now could lose it; check the disk";

/// Rolls the transaction back unless it is forgotten, so also after a panic.
pub struct RollBack<'a>(pub &'a Connection);

impl Drop for RollBack<'_> {
    fn drop(&mut self) {
        // If this fails, SQLite has given the transaction up by itself.
        let _ = self.0.execute_batch("ROLLBACK");
    }
}

impl Log {
    /// Takes the write lock. With that first, what a write reads cannot go stale, and two first
    /// uses cannot both create the tables.
    pub(super) fn begin(&mut self) -> Result<()> {
        for _ in 0..MOST_MOVES {
            self.connected(|open| Ok(open.db.execute_batch("BEGIN IMMEDIATE")?))?;
            let Some((open, path)) = self.open.as_ref().zip(self.path()) else { return Ok(()) };

            if open.seen.is_some() {
                // Before anything is written, since a journal gets the log's mode.
                if !open.is_sound {
                    copies::make_private(&self.platform.files, path);
                }
                return Ok(());
            }

            // A restore or a repair has replaced the file while this waited for its lock.
            self.open = None;
        }
        Err(self.fault(StoreFault::Busy))
    }

    pub(super) fn commit(&mut self) -> Result<()> {
        let mut written = None;
        let outcome = self.connected(|Open { db, memo, .. }| {
            // SQLite gives a transaction up after a failure such as a full disk.
            if db.is_autocommit() {
                refuse!("nothing was stored, since a part of the write has failed");
            }

            let unless_stored = RollBack(db);
            written = stored_sum(db, memo)?;
            let is_confirmed = match db.execute_batch("COMMIT") {
                Ok(()) => true,
                // The journal is deleted by then, and that is the moment of the commit.
                Err(it) if it.sqlite_extended_error_code() == Some(SQLITE_IOERR_DIR_FSYNC) => false,
                Err(error) => return Err(error.into()),
            };
            std::mem::forget(unless_stored);
            Ok(is_confirmed)
        });

        match outcome {
            Ok(true) => self.tidy_up(),
            Ok(false) => self.warn_unconfirmed(),
            Err(error) => self.look_after_failure(error, written)?,
        }
        Ok(())
    }

    fn warn_unconfirmed(&mut self) {
        self.open = None;
        self.warnings.push(UNCONFIRMED.into());
    }

    /// If the journal is still there, only opening the log shows on which side the write has ended.
    /// `written` is the checksum that it would have left.
    fn look_after_failure(&mut self, error: Error, written: Option<i64>) -> Result<()> {
        let is_open = self.path().is_some_and(|it| journal::is_pending(&self.platform.files, it));
        let is_of_disk = matches!(error, Error::Store { fault: StoreFault::Disk(_), .. });
        if !is_open || !is_of_disk {
            return Err(error);
        }

        self.open = None;
        match self.connected(|open| stored_sum(&open.db, &open.memo)) {
            Ok(sum) if sum == written => {
                self.warn_unconfirmed();
                Ok(())
            }
            Ok(_) => Err(error),
            Err(_) => Err(self.fault(StoreFault::Undecided)),
        }
    }

    fn fault(&self, fault: StoreFault) -> Error {
        file::explain(fault.into(), self.path().unwrap_or("in memory".as_ref()))
    }

    /// What is due after a write. It is stored whatever happens here, and a later one tries again.
    fn tidy_up(&mut self) {
        let is_due = self.open.as_mut().is_some_and(Open::is_due_for_tidying);
        if is_due && self.path().is_some() {
            let _ = self.connected(|open| {
                file::leave_wal_mode(&open.db);
                sweeping::sweep_if_needed(&mut open.db)
            });
        }
    }
}

impl Open {
    /// After the first write, the first undo, and any large one. A sweep takes time that grows with
    /// the log, so a long run of small undos leaves the rest to the next program that writes.
    fn is_due_for_tidying(&mut self) -> bool {
        const LARGE: i64 = 16;
        let is_undo = self.memo.has_undone.take();
        let is_first_write = !std::mem::replace(&mut self.has_written, true);
        if !is_undo {
            return is_first_write;
        }

        let is_first_undo = !std::mem::replace(&mut self.has_undone, true);
        let pages = file::number(&self.db, "PRAGMA page_count").unwrap_or(0);
        let free = sweeping::count_free_pages(&self.db).unwrap_or(0);
        is_first_undo || free > 0 && free * LARGE >= pages
    }
}

/// None in a log without tables.
fn stored_sum(db: &Connection, memo: &Memo) -> Result<Option<i64>> {
    if file::is_blank(db)? { Ok(None) } else { Snapshot { db, memo }.counter(SUM) }
}
