//! The list of changes, and taking the last one back.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension};

use super::history::{FIRST_REAL_TIME, Role};
use super::{Log, Recent, Snapshot};
use crate::guard;
use crate::track::{Result, Uid, refusal, refuse};

const UNDOABLE: &str = "FROM changes INDEXED BY undoable WHERE brought IS NULL AND undone IS NULL";

/// What a change is known by, in every log that has it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ChangeId(pub Uid);

/// A write that `undo` can reverse.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Logged {
    pub id: ChangeId,
    /// "the rebuy of 500".
    pub action: String,
    /// The log's first format kept none.
    pub time: Option<Timestamp>,
}

impl Logged {
    pub(super) fn new(uid: Uid, action: String, time: i64) -> Self {
        let time = Timestamp::from_microsecond(time).ok().filter(|_| time >= FIRST_REAL_TIME);
        Self { id: ChangeId(uid), action, time }
    }
}

impl Snapshot<'_> {
    /// The latest `most` of the writes that `undo` would reverse, the latest last.
    fn undoable(&self, most: i64) -> Result<Vec<Logged>> {
        let sql = format!("SELECT uid, action, time {UNDOABLE} ORDER BY id DESC LIMIT ?");
        let logged = |row: &rusqlite::Row| Ok(Logged::new(row.get(0)?, row.get(1)?, row.get(2)?));
        let mut query = self.0.prepare_cached(&sql)?;
        let mut changes = query.query_map([most], logged)?.collect::<Result<Vec<_>, _>>()?;
        changes.reverse();
        Ok(changes)
    }

    pub(super) fn last_change(&self) -> Result<Option<Logged>> {
        Ok(self.undoable(1)?.pop())
    }
}

impl Log {
    /// The writes that `undo` would reverse, the latest last.
    pub fn changes(&mut self) -> Result<Vec<Logged>> {
        self.read(|log| log.undoable(i64::MAX))
    }

    pub fn last_change(&mut self) -> Result<Option<Logged>> {
        self.read(|log| log.last_change())
    }

    /// Reverses the latest write that still stands, and says what it was.
    #[cfg(test)]
    pub fn undo(&mut self) -> Result<String> {
        self.undo_only(None)
    }

    /// Reverses the latest write, unless another one is `expected`, and says what it was.
    pub fn undo_only(&mut self, expected: Option<ChangeId>) -> Result<String> {
        self.refuse_in_joint("undo")?;
        let nothing = || refusal!("there is nothing to undo");
        if !self.exists() {
            return Err(nothing());
        }
        self.transact(|db, _| {
            let sql = format!("SELECT id, uid, role, action {UNDOABLE} ORDER BY id DESC LIMIT 1");
            let latest = db.prepare_cached(&sql)?.query_row([], |row| row.try_into()).optional()?;
            let (id, uid, role, action): (i64, Uid, String, String) = latest.ok_or_else(nothing)?;
            if expected.is_some_and(|expected| expected != ChangeId(uid)) {
                refuse!("the log has changed since, so nothing was undone");
            }
            if role == Role::Merge.name() {
                forget_merge(db, id)?
            } else {
                retract(db, id)?
            }
            Ok((action, Recent::default()))
        })
    }
}

/// The change's own row stays, so that a merge takes it back in other logs too.
fn retract(db: &Connection, id: i64) -> Result<()> {
    // One at a time, since a subquery would have SQLite set up a temporary table for every undo.
    let sql = "SELECT kind, number, replaces FROM versions WHERE change = ? AND replaces NOT NULL";
    let replaced: Vec<(String, i64, i64)> =
        db.prepare_cached(sql)?.query_map([id], |row| row.try_into())?.collect::<Result<_, _>>()?;
    for version in replaced {
        let sql = "UPDATE versions SET is_current = 1 WHERE (kind, number, change) = (?, ?, ?)";
        db.prepare_cached(sql)?.execute(version)?;
    }
    for sql in
        ["DELETE FROM versions WHERE change = ?1", "UPDATE changes SET undone = ?1 WHERE id = ?1"]
    {
        db.prepare_cached(sql)?.execute([id])?;
    }
    Ok(())
}

/// A merge leaves no trace: what it brought still stands in the other log, and may come again.
fn forget_merge(db: &Connection, id: i64) -> Result<()> {
    let touched = touched_by_merge(db, id)?;
    for sql in [
        "DELETE FROM versions WHERE change IN (SELECT id FROM changes WHERE brought = ?1)",
        "DELETE FROM changes WHERE brought = ?1 OR id = ?1",
        "UPDATE changes SET undone = NULL WHERE undone = ?1",
    ] {
        db.execute(sql, [id])?;
    }
    touched.iter().try_for_each(|(kind, number)| choose_current(db, kind, *number))
}

/// The kind and number of each item of which a merge has brought or voided a version.
pub fn touched_by_merge(db: &Connection, merge: i64) -> Result<Vec<(String, i64)>> {
    let mut query = db.prepare(
        "SELECT DISTINCT kind, number FROM versions
         WHERE change IN (SELECT id FROM changes WHERE brought = ?1 OR undone = ?1) ORDER BY kind, number",
    )?;
    Ok(query.query_map([merge], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

/// The one rule for which version of an item counts.
pub fn choose_current(db: &Connection, kind: &str, number: i64) -> Result<()> {
    guard::check()?;
    let sql = "UPDATE versions SET is_current = change IS (
                   SELECT id FROM versions CROSS JOIN changes ON id = change
                   WHERE kind = ?1 AND number = ?2 AND undone IS NULL
                   ORDER BY role = 'import', time DESC, changes.uid DESC LIMIT 1)
               WHERE kind = ?1 AND number = ?2";
    db.prepare_cached(sql)?.execute((kind, number))?;
    Ok(())
}
