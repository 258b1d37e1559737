//! Several writes as one change: stored all or none, and reversed by one undo.

use super::history::Stamp;
use super::rows::{ChangeRow, Role};
use super::{Log, Logged, Memo, Snapshot, apply};
use crate::report::count_of;
use crate::track::{Error, Result, refusal, refuse};

/// Writes that are not stored yet. The outermost joint has a transaction, and each other a savepoint.
#[derive(Default)]
pub struct Joint {
    /// Whether that is open, which it is from the first write on.
    has_begun: bool,
    /// Whether a script has asked for it. Otherwise it is a write with its hooks, and named by that write.
    pub is_asked_for: bool,
    /// The change, once it holds something.
    pub stamp: Option<Stamp>,
    pub made: Option<Logged>,
    first: Option<ChangeRow>,
    later_writes: usize,
    /// Those of its writes, which hold only if it is stored.
    pub warnings: Vec<String>,
}

impl Joint {
    /// Counts in a write that would have had the row `own`, and gives the row of the whole.
    pub fn joined_by(&mut self, own: ChangeRow) -> ChangeRow {
        self.later_writes += usize::from(self.first.is_some());
        let first = self.first.get_or_insert(own.clone());
        if own.role == Role::Import {
            first.role = Role::Import;
        }
        let more = (self.is_asked_for && self.later_writes > 0)
            .then(|| format!(" and {}", count_of(self.later_writes, "more write")));
        ChangeRow { action: first.action.clone() + &*more.unwrap_or_default(), ..first.clone() }
    }
}

/// SQLite gives up a whole transaction after some failures, such as a full disk.
fn given_up() -> Error {
    refusal!("nothing was stored, since a part of the write has failed")
}

impl Log {
    /// What is written from now on is kept only by [`Self::commit_joint`].
    pub(in crate::track) fn begin_joint(&mut self, is_asked_for: bool) {
        let mut joint = self.inner_joint();
        joint.is_asked_for |= is_asked_for;
        self.joints.push(joint);
    }

    /// One that goes on from the innermost. A single write is one too.
    pub(super) fn inner_joint(&self) -> Joint {
        let Some(outer) = self.joints.last() else { return Joint::default() };
        let (made, first) = (outer.made.clone(), outer.first.clone());
        Joint { has_begun: false, warnings: Vec::new(), made, first, ..*outer }
    }

    pub(in crate::track) fn commit_joint(&mut self) -> Result<()> {
        let sql = if self.joints.len() == 1 { "COMMIT" } else { "RELEASE joint" };
        if self.joints.last().is_some_and(|joint| joint.has_begun) {
            self.connected(|open| match open.db.is_autocommit() {
                true => Err(given_up()),
                false => Ok(open.db.execute_batch(sql)?),
            })?;
        }
        let inner = self.joints.pop().unwrap_or_default();
        self.keep(inner);
        Ok(())
    }

    /// Hands what has succeeded to the joint around it. If there is none, it is stored.
    pub(super) fn keep(&mut self, inner: Joint) {
        match self.joints.last_mut() {
            Some(outer) => {
                (outer.stamp, outer.made, outer.first) = (inner.stamp, inner.made, inner.first);
                outer.later_writes = inner.later_writes;
                outer.warnings.extend(inner.warnings);
            }
            None => {
                self.warnings.extend(inner.warnings);
                self.warnings.extend(inner.made.and_then(|it| self.doings.borrow_mut().add(it)));
            }
        }
    }

    /// Takes back the innermost joint.
    pub(in crate::track) fn abandon_joint(&mut self) {
        if self.joints.pop().is_some_and(|joint| joint.has_begun)
            && let Some(open) = &mut self.open
        {
            open.memo = Memo::default();
            let sql = if self.joints.is_empty() {
                "ROLLBACK"
            } else {
                "ROLLBACK TO joint; RELEASE joint"
            };
            // Closing the connection rolls back too.
            if !open.db.is_autocommit() && open.db.execute_batch(sql).is_err() {
                self.open = None;
            }
        }
    }

    pub(super) fn refuse_in_joint(&self, deed: &str) -> Result<()> {
        let Some(joint) = self.joints.last() else { return Ok(()) };
        let inside = if joint.is_asked_for { "a function in `atomically`" } else { "a hook" };
        refuse!("{inside} cannot {deed}, since its writes are not stored yet: do that afterwards");
    }

    /// A write that fails takes back only itself.
    pub(super) fn write_jointly<T>(
        &mut self,
        work: impl FnOnce(Snapshot) -> Result<T>,
    ) -> Result<T> {
        for depth in 0..self.joints.len() {
            if !self.joints[depth].has_begun {
                self.connected(|open| match (depth, open.db.is_autocommit()) {
                    (0, _) => Ok(open.db.execute_batch("BEGIN IMMEDIATE")?),
                    (_, false) => Ok(open.db.execute_batch("SAVEPOINT joint")?),
                    (_, true) => Err(given_up()),
                })?;
                self.joints[depth].has_begun = true;
            }
        }
        self.connected(|open| {
            open.check_writable()?;
            if open.db.is_autocommit() {
                return Err(given_up());
            }
            let part = open.db.savepoint()?;
            let outcome =
                apply(Snapshot { db: &part, memo: &open.memo }, &mut open.is_sound, work)?;
            part.commit()?;
            Ok(outcome)
        })
    }
}
