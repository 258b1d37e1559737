//! What an undo deletes, held in memory so that a run which fails can bring it back.

use std::collections::{BTreeSet, HashSet};

use super::checksum::CHANGES;
use super::merge::Side;
use super::resolve::ItemId;
use super::rows::{ChangeRow, Role, VersionRow};
use super::undo::{OF_MERGE, TOUCHED_BY_MERGE};
use super::{ChangeId, Snapshot};
use crate::track::{Result, Uid};

pub struct Remains {
    /// As it was while it stood.
    change: ChangeRow,
    versions: Vec<VersionRow>,
    /// Of a merge, the changes that it brought.
    brought: Vec<ChangeRow>,
    /// Of a merge, the changes here that it reported as undone.
    reported: Vec<ChangeRow>,
    /// The highest id of a change at the time of the undo.
    pub last_id: i64,
}

impl Remains {
    /// Of a change that is about to be undone.
    pub fn of(log: Snapshot, change: &ChangeRow) -> Result<Self> {
        let mut remains = Self {
            change: change.clone(),
            versions: Vec::new(),
            brought: Vec::new(),
            reported: Vec::new(),
            last_id: log.next_change_id()? - 1,
        };

        let id = [change.id];
        if change.role == Role::Merge {
            // Its own versions only repeat what the others come to, which is worked out anew.
            let brought = format!("WHERE change <> ?1 AND ({OF_MERGE})");
            remains.versions = log.version_rows(&brought, id)?;
            remains.brought = log.change_rows("WHERE brought = ?1", id)?;
            remains.reported = log.change_rows("WHERE undone = ?1 AND brought IS NOT ?1", id)?;
        } else {
            remains.versions = log.all_written_by(change)?;
        }
        Ok(remains)
    }

    /// What the change is known by once it is back.
    ///
    /// A copy of the log may have been made while it was undone, and in a merge an undo always wins.
    /// So the old uid stays undone, and the change gets a new one. A merge never leaves its log.
    pub fn new_id(&self, seed: i64) -> ChangeId {
        match self.change.role {
            Role::Merge => ChangeId(self.change.uid),
            Role::Write | Role::Import => ChangeId(Uid::derived(seed, self.change.id)),
        }
    }

    /// Makes the change stand again, in its old place among the others. Gives whether it could.
    ///
    /// `meanwhile` is the log as it is now, if other programs have written to it. `doubtful` gets
    /// the items whose current version has to be worked out.
    pub fn bring_back(
        &self,
        log: Snapshot,
        seed: i64,
        meanwhile: Option<&Side>,
        doubtful: &mut BTreeSet<ItemId>,
    ) -> Result<bool> {
        // The file may have been replaced since.
        let ChangeRow { id, uid, .. } = self.change;
        if log.change_rows("WHERE id = ? AND uid = ? AND undone = id", (id, uid))?.is_empty() {
            return Ok(false);
        }

        if self.change.role == Role::Merge {
            self.bring_back_merge(log, meanwhile)?;
            doubtful.extend(log.items_to_resolve(TOUCHED_BY_MERGE, id)?);
            return Ok(true);
        }

        let last = log.next_change_id()?;
        log.insert_change(&ChangeRow { id: last, undone: Some(last), ..self.change.clone() })?;
        log.delete(&CHANGES, "id = ?", &[&id])?;
        log.insert_change(&ChangeRow { uid: self.new_id(seed).0, ..self.change.clone() })?;

        for row in &self.versions {
            bring_back_version(log, renumbered(row, meanwhile), doubtful)?;
        }
        Ok(true)
    }

    fn bring_back_merge(&self, log: Snapshot, meanwhile: Option<&Side>) -> Result<()> {
        log.set_undone(self.change.id, None)?;
        for change in &self.reported {
            // It is gone if another program has undone the earlier merge that brought it.
            if !log.change_rows("WHERE id = ? AND undone IS NULL", [change.id])?.is_empty() {
                log.set_undone(change.id, Some(self.change.id))?;
            }
        }

        // Another program's merge may have brought some of them again.
        let mut lacking = HashSet::new();
        for change in &self.brought {
            if meanwhile.is_none_or(|now| !now.changes.contains_key(&change.uid)) {
                log.insert_change(change)?;
                lacking.insert(change.id);
            }
        }

        let regained = Some(-self.change.id).filter(|_| meanwhile.is_none());
        let rows = self.versions.iter().filter(|row| {
            lacking.contains(&row.change) || regained.is_some() && row.replaces == regained
        });
        let rows =
            rows.map(|row| Ok(VersionRow { is_current: false, ..renumbered(row, meanwhile) }));
        log.without_long_sessions(self.versions.len(), || log.insert_versions(rows))
    }
}

/// An item that another program has imported or merged in again has a new number by now.
fn renumbered(row: &VersionRow, meanwhile: Option<&Side>) -> VersionRow {
    let number = meanwhile.and_then(|now| now.number_of(&row.kind, row.uid));
    VersionRow { number: row.number.max(number.unwrap_or(row.number)), ..row.clone() }
}

/// It becomes current at once only if the item is as the undo left it.
fn bring_back_version(
    log: Snapshot,
    row: VersionRow,
    doubtful: &mut BTreeSet<ItemId>,
) -> Result<()> {
    // An undo leaves the start of a session or a list in the file.
    log.delete_version(&row)?;

    let item = ItemId::of(&row);
    if row.is_current && !doubtful.contains(&item) {
        let current = log.current_row(&row.kind, row.number)?;
        if current.as_ref().map(|current| current.change) == row.replaces {
            if let Some(current) = current {
                log.set_current(&current, false)?;
            }
            return log.insert_versions([Ok(row)]);
        }
    }

    doubtful.insert(item);
    log.insert_versions([Ok(VersionRow { is_current: false, ..row })])
}
