//! The list of changes, and taking the last one back.

use jiff::Timestamp;

use super::checksum::{CHANGES, VERSIONS};
use super::combine::MAY_HAVE_PARTS;
use super::history::FIRST_REAL_TIME;
use super::rows::{ChangeRow, Role, VersionRow};
use super::{Log, Snapshot};
use crate::track::{Result, Uid, refusal, refuse};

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
        let time = Timestamp::from_microsecond(time).ok().filter(|_| time >= FIRST_REAL_TIME);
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
        let too_few = |there: usize| match there {
            0 => refusal!("there is nothing to undo"),
            _ => refusal!("nothing was undone, since changes() has only {there}, not {count}"),
        };
        if count == 0 || !self.exists() {
            return if count == 0 { Ok(Vec::new()) } else { Err(too_few(0)) };
        }
        let undone = self.transact(|log| {
            let latest = log.undoable(count.into())?;
            if latest.len() < count as usize {
                return Err(too_few(latest.len()));
            } else if expected.is_some_and(|expected| expected != ChangeId(latest[0].uid)) {
                refuse!("the log has changed since, so nothing was undone");
            }
            for change in &latest {
                // The row stays: a merge takes the change back in other logs too, and a backup is known by it.
                log.set_undone(change.id, Some(change.id))?;
                (if change.role == Role::Merge { forget_merge } else { retract })(log, change)?;
            }
            log.memo.recent.take();
            log.memo.forget_money();
            Ok(latest)
        })?;
        for change in &undone {
            self.warnings.extend(self.doings.borrow_mut().take_back(change.clone().into()));
        }
        Ok(undone.into_iter().map(|change| change.action).collect())
    }
}

fn retract(log: Snapshot, change: &ChangeRow) -> Result<()> {
    for row in log.written_by(change)? {
        // Undoing a merge may have put a version of its own in this one's place.
        log.current_row(&row.kind, row.number)?.map_or(Ok(()), |it| log.set_current(&it, false))?;
        if let Some(change) = row.replaces {
            log.set_current(&VersionRow { change, ..row }, true)?;
        }
    }
    let all = if change.role == Role::Import { "change = ?1" } else { WRITTEN };
    log.alter(&VERSIONS, None, &format!("{all} AND NOT ({MAY_HAVE_PARTS})"), &[&change.id])
}

/// What a merge brought still stands in the other log, and may come again.
fn forget_merge(log: Snapshot, merge: &ChangeRow) -> Result<()> {
    let touched = log.items_to_resolve("id = ?1 OR brought = ?1 OR undone = ?1", merge.id)?;
    let brought = "change = ?1 OR change IN (SELECT id FROM changes WHERE brought = ?1)";
    log.alter(&VERSIONS, None, brought, &[&merge.id])?;
    log.alter(&CHANGES, None, "brought = ?1", &[&merge.id])?;
    for change in log.change_rows("WHERE undone = ?1 AND id <> ?1", [merge.id])? {
        log.set_undone(change.id, None)?;
    }
    touched.iter().try_for_each(|item| log.resolve(item, merge).map(drop))
}
