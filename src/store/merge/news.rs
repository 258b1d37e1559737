//! What one log knows and another does not, and copying that over.

use std::collections::{BTreeMap, HashMap};

use super::super::Snapshot;
use super::super::history::{Item, NUMBERED};
use super::super::resolve::MAY_HAVE_PARTS;
use super::super::rows::{ChangeRow, Role, VersionRow};
use crate::track::{Play, Result, Uid};

/// What one log knows.
pub struct Side<'a> {
    pub log: Snapshot<'a>,
    pub changes: HashMap<Uid, ChangeRow>,
    /// Of each item, by its kind and identity.
    numbers: HashMap<(String, Uid), i64>,
}

impl<'a> Side<'a> {
    pub fn of(log: Snapshot<'a>) -> Result<Self> {
        let changes = log.change_rows("", [])?.into_iter().map(|it| (it.uid, it)).collect();

        // A row that was imported again after an undo has a second number, which is the higher.
        let mut numbers = HashMap::new();
        log.each("SELECT kind, uid, number FROM versions ORDER BY kind, number", [], |row| {
            numbers.insert((row.get(0)?, row.get(1)?), row.get(2)?);
            Ok(())
        })?;
        Ok(Self { log, changes, numbers })
    }

    /// None if this log has no version of the item.
    pub fn number_of(&self, kind: &str, uid: Uid) -> Option<i64> {
        self.numbers.get(&(kind.to_owned(), uid)).copied()
    }

    /// Has the row's item keep its number when it is copied here.
    pub fn give_number(&mut self, row: &VersionRow) {
        self.numbers.insert((row.kind.to_string(), row.uid), row.number);
    }

    /// The changes that `other` lacks or does not know to be undone.
    fn news_for(&self, other: &Side) -> impl Iterator<Item = &ChangeRow> {
        self.changes.values().filter(|own| match other.changes.get(&own.uid) {
            Some(known) => own.undone.is_some() && known.undone.is_none(),
            None => true,
        })
    }
}

/// Whether all that was done in `other` itself was done in `log`, or has been merged into it.
pub fn descends_from(log: Snapshot, other: Snapshot) -> Result<bool> {
    let log = Side::of(log)?;
    let other = Side::of(other)?;

    let lacks_only_merges = other.news_for(&log).all(|change| change.role == Role::Merge);
    Ok(lacks_only_merges || other.news_for(&log).all(|it| came_by_known_merge(it, &other, &log)))
}

/// Whether `other` has the change from a merge that is undone, or that `log` has made too. What an
/// undone merge had brought is still in the log that it came from.
fn came_by_known_merge(change: &ChangeRow, other: &Side, log: &Side) -> bool {
    let cause = change.brought.or(change.undone).unwrap_or(change.id);
    let Ok(cause) = other.log.change_row(cause) else { return false };
    cause.role == Role::Merge && (cause.undone.is_some() || log.changes.contains_key(&cause.uid))
}

/// Our id of each change whose versions are wanted, by their id.
type OurIds = HashMap<i64, i64>;

/// Copies their news, none of it current yet. Gives the time of the latest, if there are any.
pub fn bring(merge: &ChangeRow, ours: &mut Side, theirs: &Side) -> Result<Option<i64>> {
    // Their merges stay with them. The rest keeps the order in which they had it.
    let mut news: Vec<_> = theirs.news_for(ours).filter(|it| it.role != Role::Merge).collect();
    news.sort_by_key(|change| change.id);

    let our_ids = copy_changes(&news, merge, ours)?;
    let mut rows = standing_versions(&our_ids, theirs)?;
    rows.extend(lacking_starts(&our_ids, ours, theirs)?);
    copy_versions(rows, ours, None)?;

    // An undone change wins over nothing, so its clock does not matter.
    Ok(news.iter().map(|change| if change.undone.is_none() { change.time } else { 0 }).max())
}

fn copy_changes(news: &[&ChangeRow], merge: &ChangeRow, ours: &mut Side) -> Result<OurIds> {
    let mut our_ids = OurIds::new();
    for (id, &change) in (merge.id + 1..).zip(news) {
        // The only news of a change that we have is that it was undone.
        if let Some(known) = ours.changes.get(&change.uid) {
            ours.log.set_undone(known.id, Some(merge.id))?;
            continue;
        }

        let undone = change.undone.map(|_| merge.id);
        let copy = ChangeRow { id, brought: Some(merge.id), undone, ..change.clone() };
        ours.log.insert_change(&copy)?;
        ours.changes.insert(copy.uid, copy);
        if undone.is_none() {
            our_ids.insert(change.id, id);
        }
    }
    Ok(our_ids)
}

/// The versions of their new changes that stand, under our ids for those.
fn standing_versions(our_ids: &OurIds, theirs: &Side) -> Result<Vec<VersionRow>> {
    let mut rows = Vec::new();
    if our_ids.is_empty() {
        return Ok(rows);
    }

    for row in theirs.log.version_rows("", [])? {
        if let Some(&change) = our_ids.get(&row.change) {
            rows.push(VersionRow { change, ..row });
        }
    }
    Ok(rows)
}

/// The starts of sessions and lists that we lack although we know their changes. An undone start
/// brings no version with it, but is needed as soon as any log has parts under it.
fn lacking_starts(our_ids: &OurIds, ours: &Side, theirs: &Side) -> Result<Vec<VersionRow>> {
    let mut rows = Vec::new();
    for row in theirs.log.version_rows(&format!("WHERE {MAY_HAVE_PARTS}"), [])? {
        let by = theirs.log.change_row(row.change)?;
        let is_coming = our_ids.contains_key(&by.id);
        if by.role == Role::Merge || is_coming || ours.number_of(&row.kind, row.uid).is_some() {
            continue;
        }

        let is_needed = theirs.log.has_parts(row.uid)? || ours.log.has_parts(row.uid)?;
        if let Some(own) = ours.changes.get(&by.uid).filter(|_| is_needed) {
            rows.push(VersionRow { change: own.id, ..row });
        }
    }
    Ok(rows)
}

/// Stores each version under our number for its item.
pub fn copy_versions(
    mut rows: Vec<VersionRow>,
    ours: &mut Side,
    replaces: Option<i64>,
) -> Result<()> {
    let log = ours.log;
    let mut last_numbers = BTreeMap::new();
    for kind in NUMBERED {
        last_numbers.insert(kind, log.counter(kind)?.unwrap_or(0));
    }

    // In this order, new items keep their order, and as many as can their numbers.
    rows.sort_by(|a, b| a.kind.cmp(&b.kind).then(a.number.cmp(&b.number)));
    let parts = rows.iter().filter(|row| row.kind == Play::KIND).count();
    let renumbered = rows.into_iter().map(|row| {
        let known = ours.numbers.entry((row.kind.to_string(), row.uid));
        let number = *known.or_insert_with(|| new_number(&row, &mut last_numbers));
        Ok(VersionRow { number, replaces, is_current: false, ..row })
    });
    log.without_long_sessions(parts, || log.insert_versions(renumbered))?;

    for (kind, last) in last_numbers {
        if last > 0 {
            log.set_counter(kind, last)?;
        }
    }
    Ok(())
}

/// An id stays the same in both logs, unless this one has already counted past it.
fn new_number(row: &VersionRow, last_numbers: &mut BTreeMap<&str, i64>) -> i64 {
    let Some(last) = last_numbers.get_mut(&*row.kind) else { return row.number };
    *last = row.number.max(last.saturating_add(1));
    *last
}
