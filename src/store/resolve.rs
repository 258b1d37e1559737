//! Making the right version of an item current, after its versions have changed by a merge or its undo.

use std::collections::BTreeSet;

use super::Snapshot;
use super::combine::{Made, combined, put_in_order};
use super::history::Item;
use super::rows::{ChangeRow, Role, VersionRow};
use super::skat::Heading;
use crate::track::skat_list::Entry;
use crate::track::{Play, Result, Uid};

/// In SQL, the start of a Skat list or of a running session. It is kept when it is undone, since
/// another log may have put parts under it.
pub const MAY_HAVE_PARTS: &str =
    "replaces IS NULL AND base IS NULL AND (kind = 'skat_list' OR under IS 0)";

/// An item in this log.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ItemId {
    pub kind: String,
    pub number: i64,
}

impl ItemId {
    pub fn of(row: &VersionRow) -> Self {
        Self { kind: row.kind.to_string(), number: row.number }
    }
}

pub struct Resolved {
    /// All of the item's versions, marked as current as they were before.
    pub versions: Vec<Made>,
    /// What they come to. None if none of them counts.
    pub outcome: Option<VersionRow>,
}

impl Snapshot<'_> {
    /// The items of the versions that the SQL condition `chosen` picks, in which `?1` is `merge`,
    /// and all that may stand or fall with their parts.
    pub(super) fn items_to_resolve(&self, chosen: &str, merge: i64) -> Result<BTreeSet<ItemId>> {
        let sql = format!(
            "SELECT kind, number FROM versions CROSS JOIN changes ON id = change
             WHERE {chosen} OR undone IS NOT NULL AND {MAY_HAVE_PARTS}"
        );

        // Parts must be resolved first. The kinds' names sort so: `play` before `session`, and
        // `skat_game` before `skat_list`.
        let mut items = BTreeSet::new();
        self.each(&sql, [merge], |row| {
            items.insert(ItemId { kind: row.get(0)?, number: row.get(1)? });
            Ok(())
        })?;
        Ok(items)
    }

    /// The sessions and lists whose start is undone.
    pub(super) fn undone_starts(&self) -> Result<BTreeSet<ItemId>> {
        // No change has this id.
        self.items_to_resolve("id = ?1", -1)
    }

    /// The session or list of a part, if that may be there only for the sake of its parts.
    pub(super) fn kept_for(&self, part: &VersionRow) -> Result<Option<ItemId>> {
        let uid = part.under.unwrap_or_default();
        let running = "INDEXED BY parts WHERE under = 0 AND is_current AND uid = ?";
        let whole = match &*part.kind {
            Entry::KIND => self.current_row(Heading::KIND, uid.0)?,
            Play::KIND => self.version_rows(running, [uid])?.pop(),
            _ => None,
        };

        let Some(whole) = whole else { return Ok(None) };
        Ok(self.change_row(whole.change)?.undone.map(|_| ItemId::of(&whole)))
    }

    /// Resolves the items, and hands each to `take`.
    pub(super) fn resolve_each(
        &self,
        items: BTreeSet<ItemId>,
        merge: &ChangeRow,
        mut take: impl FnMut(ItemId, Resolved) -> Result<()>,
    ) -> Result<()> {
        let (parts, others): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|item| item.kind == Play::KIND);

        let mut resolve_all = |items: Vec<ItemId>| -> Result<()> {
            for item in items {
                let resolved = self.resolve(&item, merge)?;
                take(item, resolved)?;
            }
            Ok(())
        };
        self.without_long_sessions(parts.len(), || resolve_all(parts))?;
        resolve_all(others)
    }

    /// Makes the right version current. If none is right as it is, `merge` gets one that is.
    pub(super) fn resolve(&self, item: &ItemId, merge: &ChangeRow) -> Result<Resolved> {
        let versions = self.versions_of(item, merge)?;
        let counted = self.those_that_count(&versions)?;
        let outcome = combined(&counted)?;

        match (&outcome, counted.last()) {
            (Some(outcome), Some(last)) => {
                let fitting = version_holding(outcome, last, &versions);
                self.make_current(fitting, &versions)?;
                if fitting.is_none() {
                    self.add_combined(outcome, last, merge)?;
                }
            }
            _ => self.make_current(None, &versions)?,
        }
        Ok(Resolved { versions, outcome })
    }

    /// The change with this id, which may be the merge itself: its row is stored only when it ends.
    pub(super) fn change_during(&self, merge: &ChangeRow, id: i64) -> Result<ChangeRow> {
        if id == merge.id { Ok(merge.clone()) } else { self.change_row(id) }
    }

    /// All of an item's versions, in the order in which they count.
    fn versions_of(&self, item: &ItemId, merge: &ChangeRow) -> Result<Vec<Made>> {
        let mut versions = Vec::new();
        for row in self.version_rows("WHERE kind = ? AND number = ?", (&item.kind, item.number))? {
            versions.push(Made { by: self.change_during(merge, row.change)?, row });
        }
        put_in_order(&mut versions);
        Ok(versions)
    }

    fn those_that_count<'v>(&self, versions: &'v [Made]) -> Result<Vec<&'v Made>> {
        let mut counted: Vec<&Made> = versions.iter().filter(|made| made.stands()).collect();

        // Undoing a start never takes away what another log has added to it.
        if counted.is_empty()
            && let Some(start) = versions.iter().find(|made| made.is_typed_start())
            && self.has_parts(start.row.uid)?
        {
            counted.push(start);
        }
        Ok(counted)
    }

    pub(super) fn has_parts(&self, whole: Uid) -> Result<bool> {
        let sql = "SELECT 1 FROM versions INDEXED BY parts WHERE under = ? AND is_current";
        Ok(self.db.prepare_cached(sql)?.exists([whole])?)
    }

    /// Leaves `chosen`, if any, as the only current one of `versions`.
    fn make_current(&self, chosen: Option<&Made>, versions: &[Made]) -> Result<()> {
        for Made { row, .. } in versions {
            let is_chosen = chosen.is_some_and(|chosen| chosen.row.change == row.change);
            if row.is_current != is_chosen {
                self.set_current(row, is_chosen)?;
            }
        }
        Ok(())
    }

    /// Stores `outcome` as the merge's own version, after the `last` one that counts.
    fn add_combined(&self, outcome: &VersionRow, last: &Made, merge: &ChangeRow) -> Result<()> {
        let row = VersionRow {
            change: merge.id,
            not_before: last.row.to_follow(last.by.time, merge.time),
            is_current: true,
            replaces: None,
            base: None,
            ..outcome.clone()
        };
        self.insert_versions([Ok(row)])
    }
}

/// A stored version that already is `outcome`: the `last` that counts, or a merge's that follows it.
/// An earlier one will not do, since the next edit is dated after whichever is current.
fn version_holding<'v>(
    outcome: &VersionRow,
    last: &'v Made,
    versions: &'v [Made],
) -> Option<&'v Made> {
    let later_merges =
        versions.iter().filter(|made| made.by.role == Role::Merge && made.time() > last.time());
    let mut candidates = std::iter::once(last).chain(later_merges);
    candidates.find(|made| made.row.body == outcome.body && made.row.rank == outcome.rank)
}
