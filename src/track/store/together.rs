//! Several writes as one change: stored all or none, and reversed by one undo.

use super::history::Stamp;
use super::{Log, Memo, Open, Snapshot, apply};
use crate::track::{Error, Result, refusal, refuse};

/// The first write opens a transaction, which stays open until the joint change ends.
#[derive(Default)]
pub struct Joint {
    pub has_begun: bool,
    /// That of the change, once it has stored something.
    pub stamp: Option<Stamp>,
    /// Those of its writes, which hold only if it is stored.
    pub warnings: Vec<String>,
}

/// SQLite gives up a whole transaction after some failures, such as a full disk.
fn given_up() -> Error {
    refusal!("nothing was stored, since a part of the write has failed")
}

impl Log {
    /// What is written from now on is stored only by [`Self::commit_joint`].
    pub(in crate::track) fn begin_joint(&mut self) {
        self.joint = Some(Joint::default());
    }

    pub(in crate::track) fn commit_joint(&mut self) -> Result<()> {
        self.connected(|open| match open.db.is_autocommit() {
            true => Err(given_up()),
            false => Ok(open.db.execute_batch("COMMIT")?),
        })?;
        self.warnings.extend(self.joint.take().into_iter().flat_map(|joint| joint.warnings));
        Ok(())
    }

    /// Takes back what was not committed.
    pub(in crate::track) fn abandon_joint(&mut self) {
        if self.joint.take().is_some()
            && let Some(open) = &mut self.open
        {
            open.memo = Memo::default();
            // Closing the connection rolls back too.
            if !open.db.is_autocommit() && open.db.execute_batch("ROLLBACK").is_err() {
                self.open = None;
            }
        }
    }

    pub(super) fn refuse_in_joint(&self, deed: &str) -> Result<()> {
        if self.joint.is_some() {
            refuse!("a hook cannot {deed}, since its write is not stored yet: do that afterwards");
        }
        Ok(())
    }
}

impl Open {
    /// A write that fails takes back only itself.
    pub(super) fn write_jointly<T>(
        &mut self,
        is_first: bool,
        work: impl FnOnce(Snapshot) -> Result<T>,
    ) -> Result<T> {
        self.check_writable()?;
        if is_first {
            self.db.execute_batch("BEGIN IMMEDIATE")?;
        } else if self.db.is_autocommit() {
            return Err(given_up());
        }
        let part = self.db.savepoint()?;
        let outcome = apply(Snapshot { db: &part, memo: &self.memo }, &mut self.is_sound, work)?;
        part.commit()?;
        Ok(outcome)
    }
}
