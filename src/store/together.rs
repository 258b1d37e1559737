//! Several writes as one change: stored all or none, and reversed by one undo.

use super::change::Stamp;
use super::doings::Deed;
use super::rows::{ChangeRow, Role};
use super::{Change, Log, Logged, Memo, listing};
use crate::report::count_of;
use crate::track::{Result, refuse};

/// Why writes are joined.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A write with those of its hooks, which is named by that write alone.
    #[default]
    Hooks,
    /// A script has asked for it.
    Atomically,
}

/// Writes that are not stored yet. The outermost joint has a transaction, and each other a savepoint.
#[derive(Default)]
pub struct Joint {
    /// Whether that is open, which it is from the first write on.
    has_begun: bool,
    purpose: Purpose,
    pub content: Content,
    /// Those of its writes, which hold only if it is stored.
    pub warnings: Vec<String>,
}

/// The change that the writes so far have made, if any.
#[derive(Default, Clone)]
pub struct Content {
    pub stamp: Option<Stamp>,
    pub made: Option<Logged>,
    /// The row of the first write, which names the whole.
    first: Option<ChangeRow>,
    later_writes: usize,
}

impl Joint {
    /// Counts in a write that would have had the row `own`, and stores the row of the whole.
    pub fn record(&mut self, change: &Change, own: ChangeRow) -> Result<()> {
        let content = &mut self.content;
        if content.first.is_some() {
            content.later_writes += 1;
        }

        // An undo finds an import's rows only if the whole has that role.
        let first = content.first.get_or_insert(own.clone());
        if own.role == Role::Import {
            first.role = Role::Import;
        }

        let mut row = first.clone();
        if self.purpose == Purpose::Atomically && content.later_writes > 0 {
            row.action += &format!(" and {}", count_of(content.later_writes, "more write"));
        }
        content.stamp = Some(change.record(&row)?);
        content.made = Some(row.into());
        Ok(())
    }
}

impl Log {
    /// What is written from now on is kept only by [`Self::commit_joint`].
    pub fn begin_joint(&mut self, purpose: Purpose) {
        // All that is inside `atomically` belongs to it, hooks too.
        let mut joint = self.inner_joint();
        if purpose == Purpose::Atomically {
            joint.purpose = purpose;
        }
        self.joints.push(joint);
    }

    /// One that goes on from the innermost. A single write is one too.
    pub(super) fn inner_joint(&self) -> Joint {
        let Some(outer) = self.joints.last() else { return Joint::default() };
        Joint { purpose: outer.purpose, content: outer.content.clone(), ..Joint::default() }
    }

    pub(super) fn is_in_atomically(&self) -> bool {
        self.joints.last().is_some_and(|joint| joint.purpose == Purpose::Atomically)
    }

    /// Runs `sql` in the outermost joint's transaction.
    fn go_on(&mut self, sql: &str) -> Result<()> {
        self.connected(|open| {
            // SQLite gives a transaction up after a failure such as a full disk.
            if open.db.is_autocommit() {
                refuse!("nothing was stored, since a part of the write has failed");
            }
            Ok(open.db.execute_batch(sql)?)
        })
    }

    /// Readies all the joints for a write, and gives whether there are any. They begin no sooner, so
    /// that one which writes nothing takes no lock and creates no file.
    pub(super) fn open_joints(&mut self) -> Result<bool> {
        let Some(outermost) = self.joints.first() else { return Ok(false) };
        if outermost.has_begun {
            // Only to learn whether its transaction is still open.
            self.go_on("")?;
        } else {
            self.begin()?;
            self.joints[0].has_begun = true;
        }

        for depth in 1..self.joints.len() {
            if !self.joints[depth].has_begun {
                self.go_on("SAVEPOINT joint")?;
                self.joints[depth].has_begun = true;
            }
        }
        Ok(true)
    }

    /// Ends the innermost joint. If this fails, it is still there, to be abandoned.
    pub fn commit_joint(&mut self) -> Result<()> {
        if self.joints.last().is_some_and(|joint| joint.has_begun) {
            match self.joints.len() {
                1 => self.commit()?,
                _ => self.go_on("RELEASE joint")?,
            }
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
            if let Some((stamp, made)) = content.stamp.zip(content.made) {
                let values = self.values_to_list(stamp);
                let deed = Deed { id: made.id, row: stamp.id, action: made.action, values };
                self.doings.borrow_mut().add(deed);
            }
        }
    }

    /// Those of a change that has just been stored, if this is a dry run.
    fn values_to_list(&mut self, stamp: Stamp) -> Vec<String> {
        if !self.is_copy() {
            return Vec::new();
        }

        // A copy in memory fails to be read only if the run is being stopped.
        let values = self.read(|log| listing::of_change(*log, &log.change_row(stamp.id)?));
        values.unwrap_or_default()
    }

    /// Takes back the innermost joint.
    pub fn abandon_joint(&mut self) {
        let has_begun = self.joints.pop().is_some_and(|joint| joint.has_begun);
        let Some(open) = self.open.as_mut().filter(|_| has_begun) else { return };

        open.memo = Memo::default();
        let is_inner = !self.joints.is_empty();
        let sql = if is_inner { "ROLLBACK TO joint; RELEASE joint" } else { "ROLLBACK" };

        // Closing the connection rolls back too.
        if !open.db.is_autocommit() && open.db.execute_batch(sql).is_err() {
            self.open = None;
        }
    }

    pub(super) fn refuse_in_joint(&self, deed: &str) -> Result<()> {
        let Some(joint) = self.joints.last() else { return Ok(()) };
        let inside = match joint.purpose {
            Purpose::Atomically => "a function in `atomically`",
            Purpose::Hooks => "a hook",
        };
        refuse!("{inside} cannot {deed}, since its writes are not stored yet: do that afterwards");
    }
}
