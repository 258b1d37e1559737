//! Taking in another log's changes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;

use super::combine::MAY_HAVE_PARTS;
use super::conflicts::{Conflicts, Touched};
use super::history::{Item, NUMBERED, Version};
use super::money::Home;
use super::rows::{ChangeRow, Role, VersionRow};
use super::skat::Heading;
use super::{Change, Log, Memo, Snapshot, file, plain};
use crate::report::count_of;
use crate::track::exchange::Rate;
use crate::track::skat_list::Entry;
use crate::track::words::listed;
use crate::track::{Play, Result, Session, State, Transaction, Uid};

/// Each kind, as a report counts it.
const NOUNS: [(&str, &str); 7] = [
    (Session::KIND, "session"),
    (Play::KIND, "table note"),
    (Transaction::KIND, "transaction"),
    (Rate::KIND, "rate"),
    (Home::KIND, "home currency"),
    (Heading::KIND, "Skat list"),
    (Entry::KIND, "Skat game"),
];

/// Two clocks may differ by ten minutes without a warning.
const MOST_SKEW: i64 = 600_000_000;

/// What a merge did.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Merged {
    /// How many items of each kind, by its noun.
    pub added: Vec<(&'static str, usize)>,
    pub changed: Vec<(&'static str, usize)>,
    pub deleted: Vec<(&'static str, usize)>,
    /// What was changed on both sides, and what became of it.
    pub conflicts: Vec<String>,
    /// They are also those of the write, so that a script which drops this cannot hide them.
    pub warnings: Vec<String>,
}

/// What one log knows.
pub struct Side<'a> {
    pub log: Snapshot<'a>,
    pub changes: HashMap<Uid, ChangeRow>,
    /// Of each item, by its kind and identity.
    pub numbers: HashMap<(String, Uid), i64>,
}

impl Log {
    /// Brings in all that has happened in the log at `path`, as one change. That log is only read.
    pub fn merge(&mut self, path: &Path) -> Result<Merged> {
        let other = file::load(&self.platform.files, path)?;
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        self.merge_from(Snapshot { db: &other, memo: &Memo::default() }, &name)
    }

    pub(super) fn merge_from(&mut self, other: Snapshot, name: &str) -> Result<Merged> {
        self.write_as(Role::Merge, |change| {
            let merge = change.row(Role::Merge, &format!("the merge of {name}"));
            let mut ours = Side::of(**change)?;
            let theirs = Side::of(other)?;
            let meanings = [ours.log.meanings()?, theirs.log.meanings()?];
            let latest = bring(&merge, &mut ours, &theirs)?;
            let mut touched = Touched::default();
            let mut merged = resolve_all(change, &merge, &mut touched)?;
            change.memo.forget_money();
            if let Some(latest) = latest {
                plain::keep_meanings(change, &meanings, name)?;
                let conflicts = Conflicts { merge: &merge, ours: &ours, theirs: &theirs, name };
                merged.conflicts = conflicts.in_words(&touched)?;
                if latest.saturating_sub(merge.time) > MOST_SKEW {
                    let when = Timestamp::from_microsecond(latest).unwrap_or(Timestamp::MAX);
                    change.warn(format!(
                        "{name} has changes dated in the future, up to {} UTC: its clock was ahead, or this one \
                         is behind. Set that right; they win over what was changed here before this merge, \
                         but not after it",
                        when.strftime("%Y-%m-%d %H:%M")
                    ));
                }
                warn_of_doubles(change, &theirs, &touched.new_sessions)?;
            }
            merged.warnings.clone_from(&change.warnings.borrow());
            Ok((merge.action, merged))
        })
    }
}

/// Whether all that was done in `other` itself was done in `log`, or has been merged into it.
pub fn descends_from(log: Snapshot, other: Snapshot) -> Result<bool> {
    let log = Side::of(log)?;
    let other = Side::of(other)?;
    let has_all_news = other.news_for(&log).all(|it| it.role == Role::Merge);
    // What an undone merge had brought is still in the log that it came from.
    let is_by_our_merge = |change: &ChangeRow| {
        let merge = change.brought.or(change.undone).unwrap_or(change.id);
        let merge = other.log.change_row(merge).ok().filter(|it| it.role == Role::Merge);
        merge.is_some_and(|it| it.undone.is_some() || log.changes.contains_key(&it.uid))
    };
    Ok(has_all_news || other.news_for(&log).all(is_by_our_merge))
}

impl<'a> Side<'a> {
    fn of(log: Snapshot<'a>) -> Result<Self> {
        let changes = log.change_rows("", [])?.into_iter().map(|it| (it.uid, it)).collect();
        let mut numbers = HashMap::new();
        // A row that was imported again after an undo has a second number, which is the higher.
        log.each("SELECT kind, uid, number FROM versions ORDER BY kind, number", [], |row| {
            numbers.insert((row.get(0)?, row.get(1)?), row.get(2)?);
            Ok(())
        })?;
        Ok(Self { log, changes, numbers })
    }

    /// The changes that `other` lacks or does not know to be undone.
    fn news_for(&self, other: &Side) -> impl Iterator<Item = &ChangeRow> {
        self.changes.values().filter(|own| {
            let known = other.changes.get(&own.uid);
            known.is_none_or(|known| own.undone.is_some() && known.undone.is_none())
        })
    }
}

/// Copies their news, in the order in which they had them. Gives the time of the latest, if there are any.
fn bring(merge: &ChangeRow, ours: &mut Side, theirs: &Side) -> Result<Option<i64>> {
    let log = ours.log;
    let mut news: Vec<_> = theirs.news_for(ours).filter(|it| it.role != Role::Merge).collect();
    news.sort_by_key(|change| change.id);
    // Our id of each change whose versions are wanted, by their id.
    let mut standing = HashMap::new();
    for (id, change) in (merge.id + 1..).zip(&news) {
        if let Some(known) = ours.changes.get(&change.uid) {
            log.set_undone(known.id, Some(merge.id))?;
            continue;
        }
        let undone = change.undone.map(|_| merge.id);
        let copy = ChangeRow { id, brought: Some(merge.id), undone, ..(*change).clone() };
        log.insert_change(&copy)?;
        standing.extend(undone.is_none().then_some((change.id, id)));
        ours.changes.insert(copy.uid, copy);
    }
    let all = if standing.is_empty() { Vec::new() } else { theirs.log.version_rows("", [])? };
    let as_ours = |row: VersionRow| Some(VersionRow { change: *standing.get(&row.change)?, ..row });
    let mut rows: Vec<_> = all.into_iter().filter_map(as_ours).collect();
    // The second format did not keep an undone start, so it may be lacking from a known change.
    for row in theirs.log.version_rows(&format!("WHERE {MAY_HAVE_PARTS}"), [])? {
        let by = theirs.log.change_row(row.change)?;
        let is_lacking = !ours.numbers.contains_key(&(row.kind.to_string(), row.uid));
        if by.role != Role::Merge && is_lacking && !standing.contains_key(&by.id) {
            rows.extend(ours.changes.get(&by.uid).map(|own| VersionRow { change: own.id, ..row }));
        }
    }
    rows.sort_by_key(|row| (row.kind.clone(), row.number));
    let mut last_numbers = BTreeMap::new();
    for kind in NUMBERED {
        last_numbers.insert(kind, log.counter(kind)?.unwrap_or(0));
    }
    log.insert_versions(rows.into_iter().map(|row| {
        let number = *ours.numbers.entry((row.kind.to_string(), row.uid)).or_insert_with(|| {
            // An id stays the same in both logs where that is possible.
            last_numbers.get_mut(&*row.kind).map_or(row.number, |last| {
                *last = row.number.max(last.saturating_add(1));
                *last
            })
        });
        Ok(VersionRow { number, replaces: None, is_current: false, ..row })
    }))?;
    for (kind, last) in last_numbers.into_iter().filter(|(_, last)| *last > 0) {
        log.set_counter(kind, last)?;
    }
    Ok(news.iter().map(|change| if change.undone.is_none() { change.time } else { 0 }).max())
}

/// Makes the right versions current, and counts what that did.
fn resolve_all(log: &Change, merge: &ChangeRow, touched: &mut Touched) -> Result<Merged> {
    let mut counts: [HashMap<String, usize>; 3] = Default::default();
    for item in log.items_to_resolve("brought = ?1 OR undone = ?1", merge.id)? {
        let (versions, outcome) = log.resolve(&item, merge)?;
        let before =
            versions.iter().find(|it| it.row.is_current).and_then(|it| it.row.body.as_ref());
        let now = outcome.and_then(|row| row.body);
        if before != now.as_ref() {
            let is_new_session = before.is_none() && item.0 == Session::KIND;
            touched.new_sessions.extend(is_new_session.then_some(item.1));
            let [added, changed, deleted] = &mut counts;
            let counts = if now.is_some() { before.map_or(added, |_| changed) } else { deleted };
            *counts.entry(item.0).or_default() += 1;
        }
        touched.note(merge, versions);
    }
    let [added, changed, deleted] = counts.map(|counts| {
        NOUNS.iter().filter_map(|(kind, noun)| Some((*noun, *counts.get(*kind)?))).collect()
    });
    Ok(Merged { added, changed, deleted, ..Merged::default() })
}

/// Of the sessions that are `new`, those that may be here twice now, though no rule can tell.
fn warn_of_doubles(merge: &Change, theirs: &Side, new: &HashSet<i64>) -> Result<()> {
    if new.is_empty() {
        return Ok(());
    }
    let mut sessions = merge.all::<Session>()?;
    sessions.retain(|it| it.value.state == State::Finished);
    let is_theirs = |uid| theirs.numbers.contains_key(&(Session::KIND.into(), uid));
    // Its date with its net and, if it was imported, with any: one row may correct the other.
    let marks = |Version { key, value, .. }: &Version<Session>| {
        [(value.date, Some(value.net))].into_iter().chain(key.origin.map(|_| (value.date, None)))
    };
    let ours: HashSet<_> =
        sessions.iter().filter(|it| !is_theirs(it.key.uid)).flat_map(marks).collect();
    sessions
        .retain(|it| new.contains(&it.key.number) && marks(it).any(|mark| ours.contains(&mark)));
    if !sessions.is_empty() {
        merge.warn(format!(
            "{} came with the date and net of one that was here, or from a sheet on the date of one \
             that was imported only here (id {}); if it is there twice, delete_session removes one",
            count_of(sessions.len(), "session"),
            listed(&sessions.iter().map(|it| it.key.number.to_string()).collect::<Vec<_>>())
        ));
    }
    if let running @ 2.. = merge.all_running()?.len() {
        merge.warn(format!("{running} sessions are running now; cash_out ends the latest first"));
    }
    Ok(())
}
