//! Deciding, item by item, what is kept and what is lost.
//!
//! An item is kept only with the very version that was current. Without that it goes as a whole, so
//! that no merge or undo can pass an older version off as the present one.

use std::collections::{BTreeMap, BTreeSet};

use super::super::combine::{Made, combined, put_in_order};
use super::super::history::NUMBERED;
use super::super::resolve::ItemId;
use super::super::rows::{ChangeRow, Role, VersionRow};
use super::record::Shape;
use super::salvage::{Salvage, Traces};
use crate::guard;
use crate::track::{Result, Uid};

/// An item that the good log lacks.
pub struct Lost {
    pub item: ItemId,
    /// The change that had written it last, if that is known.
    pub last: Option<i64>,
    pub day: Option<i64>,
    pub under: Option<Uid>,
    /// Its versions that are sound, the oldest first.
    pub earlier: Vec<VersionRow>,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Damage,
    /// It had been deleted, so it is not missed, but must not come back in a merge.
    Deletion,
    /// It is sound, but what said which currency it is in is lost.
    UnknownCurrency,
}

pub struct Sifted {
    /// The change under which the repair stores the versions that it makes.
    pub mending: ChangeRow,
    pub kept: BTreeMap<ItemId, Vec<VersionRow>>,
    pub lost: Vec<Lost>,
    /// The changes whose undo would need a version that is lost.
    pub irreversible: BTreeSet<i64>,
}

pub fn sift(salvage: &Salvage, mending: ChangeRow) -> Result<Sifted> {
    let mut sifted =
        Sifted { mending, kept: BTreeMap::new(), lost: Vec::new(), irreversible: BTreeSet::new() };
    for (item, traces) in &salvage.traces {
        guard::check()?;
        sifted.add(salvage, item, traces)?;
    }
    Ok(sifted)
}

/// Those whose change is known too, in the order in which they count.
fn sound_versions(salvage: &Salvage, item: &ItemId) -> Vec<Made> {
    let all = salvage.versions.get(item).map_or(&[][..], Vec::as_slice);

    let mut versions = Vec::new();
    for found in all {
        if let Some(by) = salvage.changes.get(&found.row.change)
            && let Some(row) = found.sound().or_else(|| found.mended(all))
            && let Some(row) = if salvage.is_proven { Some(row) } else { with_true_uid(row, by) }
        {
            versions.push(Made { row, by: by.clone() });
        }
    }
    put_in_order(&mut versions);
    versions
}

/// No index holds a version's uid, so only how it was derived can vouch for it. With a wrong one, a
/// session would lose its hands and its pin, and come a second time in a merge.
fn with_true_uid(row: VersionRow, by: &ChangeRow) -> Option<VersionRow> {
    if !NUMBERED.contains(&&*row.kind) {
        return (row.uid.0 == row.number).then_some(row);
    }

    // A typed item's uid comes from the tick before its rank, and an imported one's from its row.
    let tick = u32::try_from(row.rank.wrapping_sub(by.time).wrapping_sub(1));
    let mut derived: Vec<_> = tick.iter().map(|&it| Uid::derived(by.uid.0, it.into())).collect();
    derived.extend(row.origin.iter().flat_map(|&it| [0, 1, 2].map(|nth| Uid::derived(it, nth))));

    // Two uids that have nothing to do with each other differ in about 32 bits.
    let near = derived.into_iter().find(|uid| (uid.0 ^ row.uid.0).count_ones() <= 3);
    Some(VersionRow { uid: near.unwrap_or(row.uid), ..row })
}

impl Sifted {
    fn add(&mut self, salvage: &Salvage, item: &ItemId, traces: &Traces) -> Result<()> {
        let versions = sound_versions(salvage, item);

        // Two versions of one number are of one item, unless a number or a uid is damaged.
        let is_one_item = versions.iter().all(|made| made.row.uid == versions[0].row.uid);
        let currents = versions.iter().filter(|made| made.row.is_current).count();
        if currents == 1 && is_one_item {
            return self.keep(salvage, item, versions);
        }

        // What was undone is no loss.
        let may_stand = |id: &i64| salvage.changes.get(id).is_none_or(|it| it.undone.is_none());
        if traces.current.is_none() && !traces.changes.iter().any(may_stand) {
            self.kept.insert(item.clone(), versions.into_iter().map(|made| made.row).collect());
            return Ok(());
        }

        self.lose(salvage, item, traces, versions);
        Ok(())
    }

    fn keep(&mut self, salvage: &Salvage, item: &ItemId, versions: Vec<Made>) -> Result<()> {
        for Made { row, .. } in &versions {
            let is_there = |id| versions.iter().any(|made| made.by.id == id);
            if row.replaces.is_some_and(|id| id > 0 && !is_there(id)) {
                self.irreversible.insert(row.change);
            }
        }

        let found = salvage.versions.get(item).map_or(0, Vec::len);
        let may_have_gaps = !salvage.is_proven || versions.len() < found;
        let bridge = if may_have_gaps { self.bridge(&versions)? } else { None };

        let mut rows: Vec<_> = versions.into_iter().map(|made| made.row).collect();
        if let Some(bridge) = bridge {
            for row in &mut rows {
                row.is_current = false;
                self.irreversible.insert(row.change);
            }
            rows.push(bridge);
        }
        self.kept.insert(item.clone(), rows);
        Ok(())
    }

    /// A merge works an item out from its versions. If with a gap they come to something else than
    /// the current one, this is the edit that makes up the difference.
    fn bridge(&self, versions: &[Made]) -> Result<Option<VersionRow>> {
        let Some(current) = versions.iter().find(|made| made.row.is_current) else {
            return Ok(None);
        };
        // An undone start is current only for the sake of its parts.
        if current.by.undone.is_some() && current.by.role != Role::Merge {
            return Ok(None);
        }

        let standing: Vec<_> = versions.iter().filter(|made| made.stands()).collect();
        let outcome = combined(&standing)?.map(|row| row.body);
        if outcome.as_ref() == Some(&current.row.body) {
            return Ok(None);
        }

        let after = versions.iter().map(counted_time).max().unwrap_or(0);
        let base = outcome.flatten();
        Ok(Some(VersionRow { base, ..current.row.restated(self.mending.id, after) }))
    }

    fn lose(&mut self, salvage: &Salvage, item: &ItemId, traces: &Traces, versions: Vec<Made>) {
        let has_all_writers = salvage.is_proven || salvage.is_complete(&[Shape::Written]);
        let last_writer = traces.changes.last().copied().filter(|_| has_all_writers);
        let last = traces.current.or(last_writer);
        if traces.changes.len() > 1 {
            self.irreversible.extend(&traces.changes);
        }

        let cause =
            if was_deleted(salvage, item, traces) { Cause::Deletion } else { Cause::Damage };
        let standing: Vec<_> = versions.into_iter().filter(Made::stands).collect();

        // With its identity known, the deletion can be stored again, and so reaches other logs too.
        if cause == Cause::Deletion
            && let Some(latest) = standing.last()
        {
            let deleted_at = last.and_then(|id| salvage.changes.get(&id)).map_or(0, |it| it.time);
            let deletion =
                latest.row.deleted(self.mending.id, deleted_at.max(counted_time(latest)));
            let mut rows: Vec<_> = standing.into_iter().map(|made| made.row).collect();
            rows.iter_mut().for_each(|row| row.is_current = false);
            rows.push(deletion);
            self.irreversible.extend(&traces.changes);
            self.kept.insert(item.clone(), rows);
            return;
        }

        let earlier = standing.into_iter().map(|made| made.row).collect();
        let Traces { day, under, .. } = *traces;
        self.lost.push(Lost { item: item.clone(), last, day, under, earlier, cause });
    }
}

fn counted_time(made: &Made) -> i64 {
    made.row.not_before.max(made.by.time)
}

/// Whether the item's current version, which is lost, was its deletion.
fn was_deleted(salvage: &Salvage, item: &ItemId, traces: &Traces) -> bool {
    if !NUMBERED.contains(&item.kind.as_str()) {
        return false;
    }
    if salvage.is_proven {
        let mut found = salvage.versions.get(item).into_iter().flatten();
        return found.any(|found| found.row.is_current && found.body.is_none());
    }

    // Every session and transaction that is not deleted is in one of these two indexes.
    let is_unlisted =
        traces.current.is_none() && salvage.is_complete(&[Shape::Dated, Shape::Parts]);
    is_unlisted && (traces.was_replaced || traces.changes.len() > 1)
}

impl VersionRow {
    /// The same body as a current version of `change`, which counts as made just `after` that time.
    pub fn restated(&self, change: i64, after: i64) -> Self {
        Self {
            change,
            not_before: after.saturating_add(1),
            is_whole: false,
            replaces: None,
            is_current: true,
            ..self.clone()
        }
    }

    /// The same for the deletion of its item.
    pub fn deleted(&self, change: i64, after: i64) -> Self {
        let base = self.body.clone().or_else(|| self.base.clone());
        let row = self.restated(change, after);
        Self { base, body: None, under: None, currency: None, day: None, ..row }
    }
}
