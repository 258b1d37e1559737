//! The list of changes, and taking the last one back.

use jiff::Timestamp;

use super::checksum::{CHANGES, VERSIONS};
use super::doings::Deed;
use super::migration::remnants;
use super::resolve::MAY_HAVE_PARTS;
use super::rows::{ChangeRow, Role, VersionRow};
use super::{Log, Snapshot, listing};
use crate::track::{Error, Result, Uid, refusal, refuse};

/// As the index `written` has it.
const WRITTEN: &str = "change = ?1 AND (origin IS NULL OR replaces IS NOT NULL)";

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

        let is_listed = self.is_copy();
        let undone = self.transact(|log| undo_latest(log, count, expected, is_listed))?;

        let mut actions = Vec::new();
        for change in undone {
            actions.push(change.action.clone());
            self.warnings.extend(self.doings.borrow_mut().take_back(change));
        }
        Ok(actions)
    }
}

fn too_few(there: usize, wanted: u32) -> Error {
    match there {
        0 => refusal!("there is nothing to undo"),
        _ => refusal!("nothing was undone, since changes() has only {there}, not {wanted}"),
    }
}

fn undo_latest(
    log: Snapshot,
    count: u32,
    expected: Option<ChangeId>,
    is_listed: bool,
) -> Result<Vec<Deed>> {
    let latest = log.undoable(count.into())?;
    if latest.len() < count as usize {
        return Err(too_few(latest.len(), count));
    }
    if expected.is_some_and(|expected| expected != ChangeId(latest[0].uid)) {
        refuse!("the log has changed since, so nothing was undone");
    }

    let mut undone = Vec::new();
    for change in &latest {
        let has_values = is_listed && change.role != Role::Merge;
        let values = if has_values { listing::of_undoing(log, change)? } else { Vec::new() };
        undone.push(Deed { id: ChangeId(change.uid), action: change.action.clone(), values });

        // The row stays: a merge takes the change back in other logs too, and a backup is known by it.
        log.set_undone(change.id, Some(change.id))?;
        match change.role {
            Role::Merge => forget_merge(log, change)?,
            Role::Write | Role::Import => retract(log, change)?,
        }
    }

    log.memo.forget_all();
    Ok(undone)
}

/// Deletes a write's versions, and makes those current again that they replaced.
fn retract(log: Snapshot, change: &ChangeRow) -> Result<()> {
    for row in log.written_by(change)? {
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

/// Deletes what a merge brought. It is not marked as undone, since it still stands in the other
/// log, and may come again.
fn forget_merge(log: Snapshot, merge: &ChangeRow) -> Result<()> {
    // Asked first, while the rows that tell are still there.
    let touched = log.items_to_resolve("id = ?1 OR brought = ?1 OR undone = ?1", merge.id)?;

    let brought = "change = ?1 OR change IN (SELECT id FROM changes WHERE brought = ?1)";
    log.delete(&VERSIONS, brought, &[&merge.id])?;
    log.delete(&CHANGES, "brought = ?1", &[&merge.id])?;

    // Our changes stand again that the merge had reported as undone.
    for change in log.change_rows("WHERE undone = ?1 AND id <> ?1", [merge.id])? {
        log.set_undone(change.id, None)?;
    }

    for item in &touched {
        log.resolve(item, merge)?;
    }
    Ok(())
}
