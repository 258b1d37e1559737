//! Writing what was salvaged into a good log.

use std::collections::{BTreeMap, HashSet};

use rusqlite::Connection;

use super::super::history::NUMBERED;
use super::super::resolve::ItemId;
use super::super::rows::{ChangeRow, Role, VersionRow};
use super::super::{Memo, Snapshot, file};
use super::note::{LossNote, LostItem};
use super::record::Shape;
use super::salvage::Salvage;
use super::sifting::{Cause, Sifted, sift};
use super::{currency, stand_ins, words};
use crate::track::{Result, Uid};

/// The good log in memory, and a line for each thing that it lacks.
pub fn rebuild(mut salvage: Salvage, uid: Uid, time: i64) -> Result<(Connection, Vec<String>)> {
    // Logs that are merged know a change by its uid, so none may be there twice.
    let mut uids = HashSet::new();
    salvage.changes.retain(|_, change| uids.insert(change.uid));

    let stand_ins = stand_ins::for_lost_changes(&salvage, uid);
    let stand_in_ids: Vec<i64> = stand_ins.iter().map(|change| change.id).collect();
    salvage.changes.extend(stand_ins.into_iter().map(|change| (change.id, change)));

    let [repair, mending] = own_changes(&salvage, uid, time);
    let mut sifted = sift(&salvage, mending)?;
    currency::keep_meanings(&salvage, &mut sifted)?;
    let mut lines = words::of_losses(&salvage, &sifted);

    let is_all_there = salvage.is_complete(&[Shape::Changes, Shape::Versions]);
    let found = salvage.versions.values().flatten().count();
    let is_unchanged = sifted.kept.values().flatten().count() == found
        && sifted.kept.values().flatten().all(|row| row.change != sifted.mending.id);
    if !is_all_there || !is_unchanged {
        let note = note_of(&salvage, &sifted, &repair, stand_in_ids);
        lines.extend(end_undoing(&mut salvage, &sifted, &repair));
        add_note(&note, &mut sifted)?;
        salvage.changes.insert(sifted.mending.id, sifted.mending.clone());
        salvage.changes.insert(repair.id, repair);
    }
    Ok((write(&salvage, sifted)?, lines))
}

/// The repair, which stays in this log as a merge does, and the change for the versions that it
/// makes, which reaches others. Both count as brought by the first, so no undo takes them back.
fn own_changes(salvage: &Salvage, uid: Uid, time: i64) -> [ChangeRow; 2] {
    let traced = salvage.traces.values().flat_map(|traces| &traces.changes);
    let ids = salvage.changes.keys().chain(traced).chain(&salvage.undoable);
    let highest = ids.chain(salvage.counters.get("change")).filter(|&&id| id < 1 << 48).max();
    let id = highest.map_or(1, |id| id + 1);

    let action = "the repair".into();
    let role = Role::Merge;
    let repair = ChangeRow { id, uid, time, role, action, brought: Some(id), undone: None };

    // Each of its versions says itself when it counts as made.
    let uid = Uid::derived(uid.0, -1);
    let mending = ChangeRow { id: id + 1, uid, time: 0, role: Role::Write, ..repair.clone() };
    [repair, mending]
}

fn note_of(
    salvage: &Salvage,
    sifted: &Sifted,
    repair: &ChangeRow,
    stand_ins: Vec<i64>,
) -> LossNote {
    let mut items = Vec::new();
    for lost in &sifted.lost {
        items.push(LostItem {
            kind: lost.item.kind.clone(),
            number: lost.item.number,
            last: lost.last,
            is_deleted: lost.cause == Cause::Deletion,
        });
    }

    // With no version missing, a change that has none left was undone.
    let are_others_undone = salvage.is_complete(&[Shape::Versions, Shape::Undoable]);
    LossNote {
        repair: repair.uid,
        mending: sifted.mending.id,
        items,
        stand_ins,
        has_all_changes: salvage.is_complete(&[Shape::Changes]),
        are_others_undone,
    }
}

fn add_note(note: &LossNote, sifted: &mut Sifted) -> Result<()> {
    let uid = note.repair;
    let first = VersionRow { number: uid.0, uid, ..VersionRow::default() };
    let row = first.restated(note.mending, 0).holding(Some(note))?;
    sifted.kept.insert(ItemId::of(&row), vec![row]);
    Ok(())
}

/// Changes are undone in their order, so one that cannot be ends the way back. Gives a line that
/// says so, if it does.
fn end_undoing(salvage: &mut Salvage, sifted: &Sifted, repair: &ChangeRow) -> Option<String> {
    // Undoing a merge works its items out anew, from versions that may have gaps now.
    let merges = salvage.changes.values().filter(|change| change.role == Role::Merge);
    let mut last = merges.map(|merge| merge.id).chain(sifted.irreversible.last().copied()).max();
    if !salvage.is_complete(&[Shape::Changes]) {
        last = Some(repair.id);
    }

    let mut has_ended = false;
    for change in salvage.changes.values_mut() {
        if Some(change.id) <= last && change.brought.is_none() && change.undone.is_none() {
            change.brought = Some(repair.id);
            has_ended = true;
        }
    }
    has_ended.then(|| "the undo history from before the damaged place".into())
}

fn write(salvage: &Salvage, sifted: Sifted) -> Result<Connection> {
    let mut db = file::empty()?;
    let transaction = db.transaction()?;
    let log = Snapshot { db: &transaction, memo: &Memo::default() };

    for change in salvage.changes.values() {
        log.insert_change(change)?;
    }
    for (name, last) in counters(salvage) {
        log.set_counter(&name, last)?;
    }
    log.insert_versions(sifted.kept.into_values().flatten().map(Ok))?;
    log.store_checksum()?;

    transaction.commit()?;
    Ok(db)
}

/// No id is given out again, not even that of a lost item.
fn counters(salvage: &Salvage) -> BTreeMap<String, i64> {
    let mut counters = salvage.counters.clone();
    for item in salvage.traces.keys().filter(|item| NUMBERED.contains(&item.kind.as_str())) {
        let last = counters.entry(item.kind.clone()).or_default();
        *last = item.number.max(*last);
    }
    counters
}
