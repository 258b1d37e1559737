//! Several writes as one change: stored all or none, and reversed by one undo.

use super::history::Stamp;
use super::rows::{ChangeRow, Role};
use super::{Change, Log, Logged, Memo};
use crate::report::count_of;
use crate::track::{Result, refuse};

/// Writes that are not stored yet. The outermost joint has a transaction, and each other a savepoint.
#[derive(Default)]
pub struct Joint {
    /// Whether that is open, which it is from the first write on.
    has_begun: bool,
    /// Whether a script has asked for it. Otherwise it is a write with its hooks, and named by that write.
    pub is_asked_for: bool,
    pub content: Content,
    /// Those of its writes, which hold only if it is stored.
    pub warnings: Vec<String>,
}

/// The change that the writes so far have made, if any.
#[derive(Default, Clone)]
pub struct Content {
    pub stamp: Option<Stamp>,
    pub made: Option<Logged>,
    first: Option<ChangeRow>,
    later_writes: usize,
}

impl Joint {
    /// Counts in a write that would have had the row `own`, and stores the row of the whole.
    pub fn record(&mut self, change: &Change, own: ChangeRow) -> Result<()> {
        let Content { stamp, made, first, later_writes } = &mut self.content;
        *later_writes += usize::from(first.is_some());
        let first = first.get_or_insert(own.clone());
        if own.role == Role::Import {
            first.role = Role::Import;
        }
        let mut row = first.clone();
        if self.is_asked_for && *later_writes > 0 {
            row.action += &format!(" and {}", count_of(*later_writes, "more write"));
        }
        (*stamp, *made) = (Some(change.record(&row)?), Some(row.into()));
        Ok(())
    }
}

impl Log {
    /// What is written from now on is kept only by [`Self::commit_joint`].
    pub fn begin_joint(&mut self, is_asked_for: bool) {
        let mut joint = self.inner_joint();
        joint.is_asked_for |= is_asked_for;
        self.joints.push(joint);
    }

    /// One that goes on from the innermost. A single write is one too.
    pub(super) fn inner_joint(&self) -> Joint {
        let Some(outer) = self.joints.last() else { return Joint::default() };
        Joint {
            is_asked_for: outer.is_asked_for,
            content: outer.content.clone(),
            ..Joint::default()
        }
    }

    /// Runs `sql` in the outermost joint's transaction, which SQLite gives up after a failure such as a full disk.
    fn go_on(&mut self, sql: &str) -> Result<()> {
        self.connected(|open| match open.db.is_autocommit() {
            true => refuse!("nothing was stored, since a part of the write has failed"),
            false => Ok(open.db.execute_batch(sql)?),
        })
    }

    /// Readies all the joints for a write, and gives whether there are any.
    pub(super) fn open_joints(&mut self) -> Result<bool> {
        for depth in 0..self.joints.len() {
            match (self.joints[depth].has_begun, depth) {
                (false, 0) => {
                    self.connected(|open| Ok(open.db.execute_batch("BEGIN IMMEDIATE")?))?
                }
                (false, _) => self.go_on("SAVEPOINT joint")?,
                (true, 0) => self.go_on("")?,
                (true, _) => {}
            }
            self.joints[depth].has_begun = true;
        }
        Ok(!self.joints.is_empty())
    }

    pub fn commit_joint(&mut self) -> Result<()> {
        if self.joints.last().is_some_and(|joint| joint.has_begun) {
            self.go_on(if self.joints.len() == 1 { "COMMIT" } else { "RELEASE joint" })?;
        }
        let inner = self.joints.pop().unwrap_or_default();
        self.keep(inner);
        Ok(())
    }

    /// Hands what has succeeded to the joint around it. If there is none, it is stored.
    pub(super) fn keep(&mut self, Joint { content, warnings, .. }: Joint) {
        if let Some(outer) = self.joints.last_mut() {
            outer.content = content;
            outer.warnings.extend(warnings);
        } else {
            self.warnings.extend(warnings);
            self.warnings.extend(content.made.and_then(|it| self.doings.borrow_mut().add(it)));
        }
    }

    /// Takes back the innermost joint.
    pub fn abandon_joint(&mut self) {
        if self.joints.pop().is_some_and(|joint| joint.has_begun)
            && let Some(open) = &mut self.open
        {
            open.memo = Memo::default();
            let is_inner = !self.joints.is_empty();
            let sql = if is_inner { "ROLLBACK TO joint; RELEASE joint" } else { "ROLLBACK" };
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
}
