//! Taking in another log's changes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;

use super::combine::MAY_HAVE_PARTS;
use super::conflicts::Conflicts;
use super::history::{Item, NUMBERED};
use super::money::Home;
use super::rows::{ChangeRow, Role, VersionRow};
use super::skat::Heading;
use super::{Change, Log, Memo, Snapshot, file, plain};
use crate::report::count_of;
use crate::track::exchange::Rate;
use crate::track::skat_list::Entry;
use crate::track::words::listed;
use crate::track::{Filter, Play, Result, Session, SessionId, Transaction, Uid};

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
    pub warnings: Vec<String>,
    /// Warnings that are also those of the write, so that a script which drops this cannot hide them.
    pub alerts: Vec<String>,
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
    pub(in crate::track) fn merge(&mut self, path: &Path) -> Result<Merged> {
        let other = file::load(&self.platform.files, path)?;
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        self.merge_from(Snapshot { db: &other, memo: &Memo::default() }, &name)
    }

    pub(super) fn merge_from(&mut self, other: Snapshot, name: &str) -> Result<Merged> {
        self.write_as(Role::Merge, |change| {
            let merge = change.row(Role::Merge, &format!("the merge of {name}"));
            let (mut ours, theirs) = (Side::of(**change)?, Side::of(other)?);
            let meanings = [ours.log.meanings()?, theirs.log.meanings()?];
            let latest = bring(&merge, &mut ours, &theirs)?;
            let mut conflicts = Conflicts::new(&merge, &ours, &theirs, name);
            let (mut merged, new_sessions) = settle(change, &merge, &mut conflicts)?;
            change.memo.forget_money();
            if let Some(latest) = latest {
                plain::keep_meanings(change, &meanings, name, &mut merged)?;
                merged.conflicts.splice(..0, conflicts.in_words()?);
                merged.alerts.extend(skew(latest, merge.time, name));
                merged.warnings.extend(doubts(change, &theirs, &new_sessions)?);
            }
            merged.alerts.iter().for_each(|alert| change.warn(alert.clone()));
            Ok((merge.action, merged))
        })
    }
}

/// Whether all that was done in `other` itself was done in `log`, or has been merged into it.
pub fn descends_from(log: Snapshot, other: Snapshot) -> Result<bool> {
    let (log, other) = (Side::of(log)?, Side::of(other)?);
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
    let mut news = Vec::from_iter(theirs.news_for(ours).filter(|it| it.role != Role::Merge));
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
    let mut rows = Vec::new();
    if !standing.is_empty() {
        let all = theirs.log.version_rows("", [])?.into_iter();
        rows.extend(
            all.filter_map(|row| Some(VersionRow { change: *standing.get(&row.change)?, ..row })),
        );
    }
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

/// Makes the right versions current. Gives what that did, and the ids of the sessions that are new.
fn settle(
    log: &Change,
    merge: &ChangeRow,
    conflicts: &mut Conflicts,
) -> Result<(Merged, HashSet<SessionId>)> {
    let mut counts: [HashMap<String, usize>; 3] = Default::default();
    let mut new_sessions = HashSet::new();
    for item in log.unsettled("brought = ?1 OR undone = ?1", merge.id)? {
        let (versions, outcome) = log.settle(&item, merge)?;
        let before =
            versions.iter().find(|it| it.row.is_current).and_then(|it| it.row.body.as_ref());
        let [added, changed, deleted] = &mut counts;
        let counts = match (before, outcome.as_ref().and_then(|row| row.body.as_ref())) {
            (before, now) if before == now => None,
            (None, _) => {
                new_sessions.extend((item.0 == Session::KIND).then_some(SessionId(item.1)));
                Some(added)
            }
            (_, None) => Some(deleted),
            _ => Some(changed),
        };
        if let Some(counts) = counts {
            *counts.entry(item.0).or_default() += 1;
        }
        conflicts.note(versions);
    }
    let [added, changed, deleted] = counts.map(|counts| {
        NOUNS.iter().filter_map(|(kind, noun)| Some((*noun, *counts.get(*kind)?))).collect()
    });
    Ok((Merged { added, changed, deleted, ..Merged::default() }, new_sessions))
}

fn skew(latest: i64, now: i64, name: &str) -> Option<String> {
    let when = Timestamp::from_microsecond(latest).unwrap_or(Timestamp::MAX);
    (latest.saturating_sub(now) > MOST_SKEW).then(|| {
        format!(
            "{name} has changes dated in the future, up to {} UTC: its clock was ahead, or this one is \
             behind. Set that right; they win over what was changed here before this merge, but not after it",
            when.strftime("%Y-%m-%d %H:%M")
        )
    })
}

/// What may be wrong now, though no rule can tell.
fn doubts(log: &Snapshot, theirs: &Side, new_sessions: &HashSet<SessionId>) -> Result<Vec<String>> {
    let mut doubts = Vec::new();
    if new_sessions.is_empty() {
        return Ok(doubts);
    }
    let sessions = log.finished(&Filter::default())?;
    let is_only_ours =
        |it: &&Session| !theirs.numbers.contains_key(&(Session::KIND.into(), it.uid));
    let results: HashSet<_> =
        sessions.iter().filter(is_only_ours).map(|it| (it.date, it.net)).collect();
    let is_double =
        |it: &&Session| new_sessions.contains(&it.id) && results.contains(&(it.date, it.net));
    let doubles: Vec<String> =
        sessions.iter().filter(is_double).map(|it| it.id.0.to_string()).collect();
    if !doubles.is_empty() {
        doubts.push(format!(
            "{} came with the date and net of one that was here (id {}); if it was entered on both sides, \
             delete_session removes one",
            count_of(doubles.len(), "session"),
            listed(&doubles)
        ));
    }
    if let running @ 2.. = log.all_running()?.len() {
        doubts.push(format!("{running} sessions are running now; cash_out ends the latest first"));
    }
    Ok(doubts)
}
