//! The list of changes, and taking the last one back.

use std::collections::BTreeSet;
use std::rc::Rc;

use jiff::Timestamp;

use super::checksum::{CHANGES, VERSIONS};
use super::doings::{Deed, Doings};
use super::migration::remnants;
use super::remains::Remains;
use super::resolve::{ItemId, MAY_HAVE_PARTS};
use super::rows::{ChangeRow, Role, VersionRow};
use super::{Log, Snapshot, listing};
use crate::track::{Error, Result, Uid, refusal, refuse};

/// As the index `written` has it.
const WRITTEN: &str = "change = ?1 AND (origin IS NULL OR replaces IS NOT NULL)";

/// In SQL, the versions of the merge `?1` and of all that it brought.
pub const OF_MERGE: &str =
    "change = ?1 OR replaces = -?1 OR change IN (SELECT id FROM changes WHERE brought = ?1)";
/// In SQL, the changes whose items the merge `?1` had a say in.
pub const TOUCHED_BY_MERGE: &str = "id = ?1 OR brought = ?1 OR undone = ?1 OR replaces = -?1";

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

impl From<ChangeRow> for Logged {
    fn from(ChangeRow { uid, action, time, .. }: ChangeRow) -> Self {
        let has_time = !remnants::is_from_first_format(time);
        let time = Timestamp::from_microsecond(time).ok().filter(|_| has_time);
        Self { id: ChangeId(uid), action, time }
    }
}

impl Snapshot<'_> {
    /// The latest `most` of the writes that `undo` would reverse, the latest first.
    pub(super) fn undoable(&self, most: i64) -> Result<Vec<ChangeRow>> {
        let rest =
            "INDEXED BY undoable WHERE brought IS NULL AND undone IS NULL ORDER BY id DESC LIMIT ?";
        self.change_rows(rest, [most])
    }

    /// The versions of a change, but for the first ones of imported rows.
    pub(super) fn written_by(&self, change: &ChangeRow) -> Result<Vec<VersionRow>> {
        self.version_rows(&format!("WHERE {WRITTEN}"), [change.id])
    }

    /// The same with those.
    pub(super) fn all_written_by(&self, change: &ChangeRow) -> Result<Vec<VersionRow>> {
        self.version_rows(&format!("WHERE {}", versions_of(change)), [change.id])
    }
}

/// In SQL, the versions of the change `?1`. The index `written` lacks an import's new rows, so only
/// an import needs a scan.
fn versions_of(change: &ChangeRow) -> &'static str {
    if change.role == Role::Import { "change = ?1" } else { WRITTEN }
}

impl Log {
    /// The writes that `undo` would reverse, the latest last.
    pub fn changes(&mut self) -> Result<Vec<Logged>> {
        self.read(|log| Ok(log.undoable(i64::MAX)?.into_iter().rev().map(Logged::from).collect()))
    }

    pub fn last_change(&mut self) -> Result<Option<Logged>> {
        self.read(|log| Ok(log.undoable(1)?.pop().map(Logged::from)))
    }

    #[cfg(test)]
    pub fn undo(&mut self) -> Result<String> {
        self.undo_last(1, None).map(|actions| actions.concat())
    }

    /// Reverses the latest `count` writes or none, and says what they were, the latest first.
    /// It refuses if the latest is not the `expected` one.
    pub fn undo_last(&mut self, count: u32, expected: Option<ChangeId>) -> Result<Vec<String>> {
        self.refuse_in_joint("undo")?;
        if count == 0 {
            return Ok(Vec::new());
        }
        // A write would create the file.
        if !self.exists() {
            return Err(too_few(0, count));
        }

        let doings = Rc::clone(&self.doings);
        doings.borrow_mut().begin_write();
        let undoing = Undoing { is_listed: self.is_copy(), occasion: self.occasion() };
        let undone = self.transact(|log| {
            let mut undone = Vec::new();
            for change in latest(log, count, expected)? {
                undone.push(undoing.undo(log, &change, &doings.borrow())?);
            }
            Ok(undone)
        })?;

        let mut actions = Vec::new();
        for (change, remains) in undone {
            actions.push(change.action.clone());
            doings.borrow_mut().add_undoing(change, remains);
        }
        Ok(actions)
    }

    pub(super) fn occasion(&self) -> Occasion {
        let time = self.platform.clock.now().timestamp().as_microsecond();
        Occasion { seed: (self.platform.entropy)() as i64, time }
    }
}

/// The chance and the time from which an undo makes a change of its own, should it need one.
#[derive(Clone, Copy)]
pub struct Occasion {
    pub seed: i64,
    time: i64,
}

impl Occasion {
    /// A change to hold versions that only combine others. As a merge that is undone, it is neither
    /// listed nor carried to other logs.
    pub fn store_change(self, log: Snapshot) -> Result<ChangeRow> {
        let id = log.next_change_id()?;
        let change = ChangeRow {
            id,
            uid: Uid::derived(self.seed, id),
            time: self.time,
            role: Role::Merge,
            action: "working items out anew".into(),
            brought: None,
            undone: Some(id),
        };
        log.insert_change(&change)?;
        Ok(change)
    }
}

fn too_few(there: usize, wanted: u32) -> Error {
    match there {
        0 => refusal!("there is nothing to undo"),
        _ => refusal!("nothing was undone, since changes() has only {there}, not {wanted}"),
    }
}

/// The changes to undo, the latest first.
fn latest(log: Snapshot, count: u32, expected: Option<ChangeId>) -> Result<Vec<ChangeRow>> {
    let latest = log.undoable(count.into())?;
    if latest.len() < count as usize {
        return Err(too_few(latest.len(), count));
    }
    if expected.is_some_and(|expected| expected != ChangeId(latest[0].uid)) {
        refuse!("the log has changed since, so nothing was undone");
    }
    Ok(latest)
}

struct Undoing {
    /// Whether a dry run wants the old and new values.
    is_listed: bool,
    occasion: Occasion,
}

impl Undoing {
    fn undo(
        &self,
        log: Snapshot,
        change: &ChangeRow,
        doings: &Doings,
    ) -> Result<(Deed, Option<Remains>)> {
        let id = ChangeId(change.uid);
        let remains = doings.may_need_again(id).then(|| Remains::of(log, change)).transpose()?;
        let has_values = self.is_listed && change.role != Role::Merge;
        let values = if has_values { listing::of_undoing(log, change)? } else { Vec::new() };

        // The row stays: a merge takes the change back in other logs too, and a backup is known by it.
        log.set_undone(change.id, Some(change.id))?;
        if change.role == Role::Merge {
            log.resolve_each(delete_merge(log, change)?, change, |_, _| Ok(()))?;
        } else {
            let mut doubtful = BTreeSet::new();
            retract(log, change, &mut doubtful)?;
            if !doubtful.is_empty() {
                log.resolve_each(doubtful, &self.occasion.store_change(log)?, |_, _| Ok(()))?;
            }
        }

        log.memo.forget_all();
        Ok((Deed { id, row: change.id, action: change.action.clone(), values }, remains))
    }
}

/// Deletes a write's versions, and makes those current again that they replaced. It leaves that to
/// the caller for the `doubtful` items, and adds those to them whose replaced version is gone.
pub fn retract(log: Snapshot, change: &ChangeRow, doubtful: &mut BTreeSet<ItemId>) -> Result<()> {
    for row in log.written_by(change)? {
        doubtful.extend(log.kept_for(&row)?);

        let item = ItemId::of(&row);
        if doubtful.contains(&item) || !can_step_back(log, &row)? {
            doubtful.insert(item);
            continue;
        }

        // Not always `row`: undoing a merge may have put a version of its own in this one's place.
        if let Some(current) = log.current_row(&row.kind, row.number)? {
            log.set_current(&current, false)?;
        }
        if let Some(replaced) = row.replaces {
            log.set_current(&VersionRow { change: replaced, ..row }, true)?;
        }
    }

    let written = versions_of(change);
    log.delete(&VERSIONS, &format!("{written} AND NOT ({MAY_HAVE_PARTS})"), &[&change.id])
}

/// Whether the version that `row` replaced, if any, still counts. A failed run's does not.
fn can_step_back(log: Snapshot, row: &VersionRow) -> Result<bool> {
    let Some(replaced) = row.replaces else { return Ok(true) };
    let sql = "SELECT count(*) FROM versions CROSS JOIN changes ON id = change
               WHERE kind = ? AND number = ? AND change = ? AND (undone IS NULL OR role = 'merge')";
    Ok(log.number(sql, (&row.kind, row.number, replaced))? > 0)
}

/// Deletes what a merge brought, and gives the items that have to be worked out anew. It is not
/// marked as undone, since it still stands in the other log, and may come again.
pub fn delete_merge(log: Snapshot, merge: &ChangeRow) -> Result<BTreeSet<ItemId>> {
    // Asked first, while the rows that tell are still there.
    let touched = log.items_to_resolve(TOUCHED_BY_MERGE, merge.id)?;
    log.reserve_change_ids()?;

    let of_parts = format!("kind = 'play' AND ({OF_MERGE})");
    log.without_long_sessions(touched.len(), || log.delete(&VERSIONS, &of_parts, &[&merge.id]))?;
    log.delete(&VERSIONS, OF_MERGE, &[&merge.id])?;
    log.delete(&CHANGES, "brought = ?1", &[&merge.id])?;

    // Our changes stand again that the merge had reported as undone.
    for change in log.change_rows("WHERE undone = ?1 AND id <> ?1", [merge.id])? {
        log.set_undone(change.id, None)?;
    }
    Ok(touched)
}
