//! Bringing back what a repair has lost.
//!
//! A merge otherwise takes a change that both logs have for complete in both. After a repair it may
//! lack versions, so then those are compared one by one. Nothing is ever taken away for being absent.

use std::collections::{HashMap, HashSet};

use super::super::checksum::CHANGES;
use super::super::history::Item;
use super::super::repair::name_of;
use super::super::repair::note::{LossNote, LostItem};
use super::super::resolve::ItemId;
use super::super::rows::{ChangeRow, Role, VersionRow};
use super::super::{Change, Snapshot};
use super::news::{Side, copy_versions};
use crate::track::{Play, Result, Uid};

/// More names than this would bury a warning.
const MOST_NAMES: usize = 20;

/// Each version, by the uids of its change and its item.
type Versions = HashSet<(Uid, Uid)>;

fn versions_in(log: Snapshot) -> Result<Versions> {
    let mut versions = Versions::new();
    let sql = "SELECT changes.uid, versions.uid FROM versions CROSS JOIN changes ON id = change";
    log.each(sql, [], |row| {
        versions.insert((row.get(0)?, row.get(1)?));
        Ok(())
    })?;
    Ok(versions)
}

fn stands(change: &ChangeRow) -> bool {
    change.undone.is_none() && change.role != Role::Merge
}

/// Whether `other` may hold something that a repair has lost of `log`.
pub fn could_make_up_for(log: Snapshot, other: Snapshot) -> Result<bool> {
    if log.all::<LossNote>()?.is_empty() {
        return Ok(false);
    }

    let ours = Side::of(log)?;
    let theirs = Side::of(other)?;
    let have = versions_in(log)?;
    let counts = |change: &Uid| {
        stands(&theirs.changes[change]) && ours.changes.get(change).is_none_or(stands)
    };
    Ok(versions_in(other)?.iter().any(|it| counts(&it.0) && !have.contains(it)))
}

/// Copies their versions of our changes, if we lack any, and gives whether we did. The copies
/// name the merge in `replaces`, with a minus, so that they go when it is undone.
pub fn bring(
    log: &Change,
    merge: &ChangeRow,
    ours: &mut Side,
    theirs: &Side,
    their_name: &str,
) -> Result<bool> {
    let mut notes: Vec<LossNote> = log.all()?.into_iter().map(|note| note.value).collect();
    if notes.is_empty() && theirs.log.all::<LossNote>()?.is_empty() {
        return Ok(false);
    }

    // Another log's note speaks of that log's ids.
    notes.retain(|note| ours.changes.contains_key(&note.repair));
    let their_changes: HashMap<i64, &ChangeRow> =
        theirs.changes.values().map(|change| (change.id, change)).collect();
    let their_rows = theirs.log.version_rows("", [])?;
    for note in &notes {
        recognise_stand_ins(note, ours, &their_changes, &their_rows)?;
        keep_undone(log, note, ours, &their_changes)?;
        if has_lost_changes_of(note, ours, theirs) {
            log.warn(format!(
                "the damage took some of the list of changes with it, so what is added now is as \
                 {their_name} has it, even if it was edited, deleted or undone here after that"
            ));
        }
    }

    let mut regained = Regained::new(&notes);
    let have = versions_in(**log)?;
    for row in their_rows {
        if let Some(&by) = their_changes.get(&row.change).filter(|by| stands(by))
            && let Some(own) = ours.changes.get(&by.uid).filter(|own| stands(own)).cloned()
            && !have.contains(&(by.uid, row.uid))
        {
            regained.add(row, by, &own, ours)?;
        }
    }

    regained.delete_again(ours)?;
    if let Some(names) = regained.possibly_outdated(ours) {
        log.warn(format!(
            "these are back as {their_name} has them, and may lack a later change that was lost \
             with the damage: {names}"
        ));
    }

    let has_any = !regained.rows.is_empty();
    copy_versions(regained.rows, ours, Some(-merge.id))?;
    Ok(has_any)
}

/// Gives a stand-in the row of the change that it stands for, if they have that: one of the same id,
/// with the same version of the same item.
fn recognise_stand_ins(
    note: &LossNote,
    ours: &mut Side,
    their_changes: &HashMap<i64, &ChangeRow>,
    their_rows: &[VersionRow],
) -> Result<()> {
    let log = ours.log;
    let mut stand_ins: HashSet<i64> = note.stand_ins.iter().copied().collect();
    for row in their_rows {
        let Some(&real) = their_changes.get(&row.change) else { continue };
        if !stand_ins.contains(&real.id) || ours.changes.contains_key(&real.uid) {
            continue;
        }

        let key = "WHERE kind = ? AND number = ? AND change = ?";
        let own = log.version_rows(key, (&row.kind, row.number, row.change))?.pop();
        if own.is_some_and(|own| is_same_version(&own, row)) {
            let stand_in = log.change_row(real.id)?;
            ours.changes.remove(&stand_in.uid);
            stand_ins.remove(&real.id);

            let ChangeRow { brought, undone, .. } = stand_in;
            let recognised = ChangeRow { brought, undone, ..real.clone() };
            log.delete(&CHANGES, "id = ?", &[&real.id])?;
            log.insert_change(&recognised)?;
            ours.changes.insert(real.uid, recognised);
        }
    }
    Ok(())
}

fn is_same_version(one: &VersionRow, other: &VersionRow) -> bool {
    one.uid == other.uid
        && one.rank == other.rank
        && one.base == other.base
        && one.body == other.body
}

/// A change that was undone here leaves only its row. If that is lost, a backup from before the undo
/// would bring the change as news.
fn keep_undone(
    log: &Change,
    note: &LossNote,
    ours: &mut Side,
    their_changes: &HashMap<i64, &ChangeRow>,
) -> Result<()> {
    if !note.are_others_undone {
        return Ok(());
    }

    // Up to the last change that both have under one id, the two logs were the same file.
    let is_shared = |it: &&&ChangeRow| ours.changes.get(&it.uid).is_some_and(|own| own.id == it.id);
    let shared = their_changes.values().filter(|it| it.brought.is_none()).filter(is_shared);
    let Some(last_shared) = shared.map(|change| change.id).max() else { return Ok(()) };

    let taken: HashSet<i64> = ours.changes.values().map(|change| change.id).collect();
    let mut unknown: Vec<&ChangeRow> = their_changes.values().copied().collect();
    unknown.retain(|it| stands(it) && it.brought.is_none() && !ours.changes.contains_key(&it.uid));
    unknown.retain(|it| it.id < note.mending && !taken.contains(&it.id));
    unknown.sort_by_key(|change| change.id);

    for change in unknown {
        if change.id < last_shared {
            let row =
                ChangeRow { undone: Some(change.id), action: String::new(), ..change.clone() };
            log.insert_change(&row)?;
            ours.changes.insert(row.uid, row);
        } else {
            // It may as well be what another machine has done since the two parted.
            let action = &change.action;
            log.warn(format!("{action} is back, and may have been undone here before the damage"));
        }
    }
    Ok(())
}

/// Whether they have a change from before the repair that we may once have had, and its sequels too.
fn has_lost_changes_of(note: &LossNote, ours: &Side, theirs: &Side) -> bool {
    if note.has_all_changes || note.are_others_undone {
        return false;
    }
    let repaired_at = ours.changes[&note.repair].time;
    let mut unknown = theirs.changes.values().filter(|it| !ours.changes.contains_key(&it.uid));
    unknown.any(|change| stands(change) && change.time < repaired_at)
}

/// The versions to copy, under our ids for their changes.
struct Regained<'n> {
    rows: Vec<VersionRow>,
    /// What our notes say of each lost item, with the change for a repair's own versions.
    noted: HashMap<(&'n str, i64), (&'n LostItem, i64)>,
    /// The items that we lacked altogether, by their uids.
    returning: HashMap<Uid, Returning<'n>>,
}

struct Returning<'n> {
    noted: Option<(&'n LostItem, i64)>,
    /// The version that counts last of those that come back.
    latest: VersionRow,
    time: i64,
    has_its_last_change: bool,
}

impl<'n> Regained<'n> {
    fn new(notes: &'n [LossNote]) -> Self {
        let mut noted = HashMap::new();
        for note in notes {
            for item in &note.items {
                noted.insert((item.kind.as_str(), item.number), (item, note.mending));
            }
        }
        Self { rows: Vec::new(), noted, returning: HashMap::new() }
    }

    /// `by` is the row's change as they have it, and `own` as we do.
    fn add(
        &mut self,
        row: VersionRow,
        by: &ChangeRow,
        own: &ChangeRow,
        ours: &mut Side,
    ) -> Result<()> {
        let row = VersionRow { change: own.id, ..row };
        let time = row.not_before.max(own.time);

        if ours.number_of(&row.kind, row.uid).is_none() && !self.returning.contains_key(&row.uid) {
            // Their number is ours only if their log is a copy of ours from after that change.
            let is_our_copy = by.id == own.id;
            let sql = "SELECT count(*) FROM versions WHERE kind = ? AND number = ?";
            let is_free = ours.log.number(sql, (&row.kind, row.number))? == 0;

            let mut noted = None;
            if is_our_copy && is_free && ours.log.counter(&row.kind)? >= Some(row.number) {
                ours.give_number(&row);
            }
            if is_our_copy && is_free {
                noted = self.noted.get(&(&*row.kind, row.number)).map(|it| (it.0, it.1));
            }
            let latest = row.clone();
            let returning = Returning { noted, latest, time, has_its_last_change: false };
            self.returning.insert(row.uid, returning);
        }

        if let Some(item) = self.returning.get_mut(&row.uid) {
            item.has_its_last_change |= item.noted.is_some_and(|it| it.0.last == Some(own.id));
            if time >= item.time {
                item.latest = row.clone();
                item.time = time;
            }
        }
        self.rows.push(row);
        Ok(())
    }

    /// An item that is known to have been deleted gets its deletion again, now that its uid is known.
    fn delete_again(&mut self, ours: &Side) -> Result<()> {
        for item in self.returning.values_mut().filter(|item| item.latest.body.is_some()) {
            if let Some((LostItem { is_deleted: true, last, .. }, mending)) = item.noted {
                let deleting = ours.log.change_rows("WHERE id = ?", [last])?.pop();
                let after = deleting.map_or(0, |change| change.time).max(item.time);
                item.latest = item.latest.deleted(mending, after);
                self.rows.push(item.latest.clone());
            }
        }
        Ok(())
    }

    /// The names of the items that are not known to come back as they last were.
    fn possibly_outdated(&self, ours: &Side) -> Option<String> {
        // In a log that was not repaired itself, they are news like any other.
        let is_repaired = ours.changes.values().any(|change| change.brought == Some(change.id));

        let mut rows = Vec::new();
        for Returning { latest, has_its_last_change, .. } in self.returning.values() {
            let is_shown = super::NOUNS.iter().any(|(kind, _)| *kind == latest.kind);
            let can_be_edited = latest.kind != Play::KIND;
            if is_shown && can_be_edited && !has_its_last_change && latest.body.is_some() {
                rows.push(latest);
            }
        }
        rows.sort_by_key(|row| ItemId::of(row));

        let mut names = Vec::new();
        for row in rows.iter().take(MOST_NAMES) {
            names.push(name_of(&ItemId::of(row), row.day));
        }
        if rows.len() > MOST_NAMES {
            names.push(format!("and {} more", rows.len() - MOST_NAMES));
        }
        (is_repaired && !names.is_empty()).then(|| names.join(", "))
    }
}
