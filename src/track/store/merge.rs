//! Taking in another log's changes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use rusqlite::{OptionalExtension, params};

use super::history::{CLOCK, Item, NUMBERED, Role};
use super::money::{self, Home};
use super::skat::Heading;
use super::undo::{choose_current, touched_by_merge};
use super::{Change, Log, Snapshot, file};
use crate::guard;
use crate::report::count_of;
use crate::track::exchange::Rate;
use crate::track::skat_list::Entry;
use crate::track::words::listed;
use crate::track::{Play, Result, Session, SessionId, Transaction, Uid};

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
}

/// An item, by its kind and identity.
type Name = (String, Uid);

struct Stored {
    id: i64,
    time: i64,
    role: String,
    action: String,
    is_undone: bool,
}

/// What one log knows.
struct Side<'a> {
    log: &'a Snapshot<'a>,
    changes: HashMap<Uid, Stored>,
    numbers: HashMap<Name, i64>,
}

impl Log {
    /// Brings in all that has happened in the log at `path`, as one change. That log is only read.
    pub fn merge(&mut self, path: &Path) -> Result<Merged> {
        let other = file::load(&self.platform.files, path)?;
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        self.merge_from(&Snapshot(&other), &name)
    }

    pub(super) fn merge_from(&mut self, other: &Snapshot, name: &str) -> Result<Merged> {
        self.write_as(Role::Merge, |change| {
            let mut ours = Side::of(change)?;
            let theirs = Side::of(other)?;
            let contested = contested(&ours, &theirs)?;
            let names = contested.keys().map(|name| ours.describe(name));
            let names = names.collect::<Result<Vec<_>>>()?;
            bring(change, &mut ours, &theirs)?;
            let (mut merged, new_sessions) = choose_versions(change)?;
            for ((item, differs), old_name) in contested.into_iter().zip(names) {
                let outcome = match ours.body(&item)? {
                    None => "the deletion stands".to_owned(),
                    _ if !differs => {
                        "what both have added to it is kept, so check it for doubles".into()
                    }
                    now if now == theirs.body(&item)? => format!("the version in {name} stands"),
                    _ => "this log's version stands".into(),
                };
                merged.conflicts.extend(
                    ours.describe(&item)?.or(old_name).map(|it| format!("{it}: {outcome}")),
                );
            }
            merged.warnings = doubts(change, &theirs, &new_sessions)?;
            Ok((format!("the merge of {name}"), merged))
        })
    }
}

/// Whether nothing has happened in `other` that `log` does not know of.
pub fn knows_all(log: &Snapshot, other: &Snapshot) -> Result<bool> {
    Ok(Side::of(other)?.news_for(&Side::of(log)?).is_empty())
}

impl<'a> Side<'a> {
    fn of(log: &'a Snapshot<'a>) -> Result<Self> {
        let sql = "SELECT uid, id, time, role, action, undone IS NOT NULL FROM changes WHERE role <> 'merge'";
        let stored = |row: &rusqlite::Row| {
            let (uid, id, time, role, action, is_undone) = row.try_into()?;
            Ok((uid, Stored { id, time, role, action, is_undone }))
        };
        let changes = log.0.prepare(sql)?.query_map([], stored)?.collect::<Result<_, _>>()?;
        let mut query = log.0.prepare("SELECT kind, uid, number FROM versions")?;
        let numbers = query.query_map([], |row| Ok(((row.get(0)?, row.get(1)?), row.get(2)?)))?;
        Ok(Self { log, changes, numbers: numbers.collect::<Result<_, _>>()? })
    }

    /// The changes that `other` lacks or does not know to be undone, in the order of their times.
    fn news_for(&self, other: &Side) -> Vec<(Uid, &Stored)> {
        let is_news = |(uid, own): &(Uid, &Stored)| {
            other.changes.get(uid).is_none_or(|known| own.is_undone && !known.is_undone)
        };
        let mut news: Vec<_> =
            self.changes.iter().map(|(uid, it)| (*uid, it)).filter(is_news).collect();
        news.sort_by_key(|(uid, change)| (change.time, *uid));
        news
    }

    /// The items that this side's news touch, themselves or through a part.
    fn touched(&self, other: &Side) -> Result<BTreeSet<Name>> {
        let mut touched = BTreeSet::new();
        for (uid, own) in self.news_for(other) {
            // What an undone change wrote is left only where it still stands.
            let (side, change) = match other.changes.get(&uid) {
                _ if own.role == Role::Import.name() && !own.is_undone => continue,
                Some(known) => (other, known),
                None if own.is_undone => continue,
                None => (self, own),
            };
            let mut query = side
                .log
                .0
                .prepare_cached("SELECT kind, uid, under FROM versions WHERE change = ?")?;
            for row in query.query_map([change.id], |row| row.try_into())? {
                let (kind, uid, under): (String, Uid, Option<Uid>) = row?;
                touched.insert(match (kind.as_str(), under) {
                    (Play::KIND, Some(session)) => (Session::KIND.into(), session),
                    (Entry::KIND, Some(list)) => (Heading::KIND.into(), list),
                    _ => (kind, uid),
                });
            }
        }
        Ok(touched)
    }

    fn body(&self, name: &Name) -> Result<Option<String>> {
        self.numbers.get(name).map_or(Ok(None), |number| current_body(self.log, &name.0, *number))
    }

    /// None if the item does not stand on this side.
    fn describe(&self, name: &Name) -> Result<Option<String>> {
        let Some(&number) = self.numbers.get(name) else { return Ok(None) };
        Ok(match name.0.as_str() {
            Session::KIND => self.log.session(SessionId(number))?.map(|session| session.name()),
            Transaction::KIND => self.log.one(number)?.map(|it| money::identified(it).name()),
            Rate::KIND => self.log.one::<Rate>(number)?.map(|rate| rate.value.name()),
            Heading::KIND => self
                .log
                .one::<Heading>(number)?
                .map(|it| format!("the Skat list of {}", it.value.date)),
            _ => Some("the home currency".into()),
        })
    }
}

fn current_body(log: &Snapshot, kind: &str, number: i64) -> Result<Option<String>> {
    let mut query = log
        .0
        .prepare_cached("SELECT body FROM versions WHERE kind = ? AND number = ? AND is_current")?;
    Ok(query.query_row((kind, number), |row| row.get(0)).optional()?.flatten())
}

/// The items that both sides have changed in different ways, and whether they differ in more than
/// their parts.
fn contested(ours: &Side, theirs: &Side) -> Result<BTreeMap<Name, bool>> {
    let parts = |side: &Side, name: &Name| -> Result<BTreeSet<Uid>> {
        let mut query =
            side.log.0.prepare_cached("SELECT uid FROM versions WHERE under = ? AND is_current")?;
        Ok(query.query_map([name.1], |row| row.get(0))?.collect::<Result<_, _>>()?)
    };
    let mut contested = BTreeMap::new();
    for name in ours.touched(theirs)?.intersection(&theirs.touched(ours)?) {
        let differs = ours.body(name)? != theirs.body(name)?;
        if differs || parts(ours, name)? != parts(theirs, name)? {
            contested.insert(name.clone(), differs);
        }
    }
    Ok(contested)
}

/// Copies their news, without yet making any version current.
fn bring(merge: &Change, ours: &mut Side, theirs: &Side) -> Result<()> {
    let mut last_numbers = HashMap::new();
    for kind in NUMBERED {
        last_numbers.insert(kind, merge.counter(kind)?);
    }
    let news = theirs.news_for(ours);
    for (id, (uid, change)) in (merge.id + 1..).zip(&news) {
        if let Some(known) = ours.changes.get(uid) {
            merge
                .0
                .prepare_cached("UPDATE changes SET undone = ? WHERE id = ?")?
                .execute([merge.id, known.id])?;
            continue;
        }
        let Stored { time, role, action, is_undone, .. } = change;
        let row = params![id, uid, time, role, action, merge.id, is_undone.then_some(merge.id)];
        merge.0.prepare_cached("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)")?.execute(row)?;
        let mut versions = theirs.log.0.prepare_cached(
            "SELECT kind, number, uid, rank, origin, under, checksum, body FROM versions
             WHERE change = ? AND NOT ? ORDER BY rank",
        )?;
        let mut rows = versions.query((change.id, is_undone))?;
        while let Some(row) = rows.next()? {
            guard::check()?;
            let (kind, their_number, uid): (String, i64, Uid) =
                (row.get(0)?, row.get(1)?, row.get(2)?);
            let number = *ours.numbers.entry((kind.clone(), uid)).or_insert_with(|| {
                // An id stays the same in both logs where that is possible.
                last_numbers.get_mut(kind.as_str()).map_or(their_number, |last| {
                    *last = their_number.max(last.saturating_add(1));
                    *last
                })
            });
            let [rank, origin, under, checksum, body] = [3, 4, 5, 6, 7]
                .map(|at| rusqlite::types::ToSqlOutput::Borrowed(row.get_ref_unwrap(at)));
            let copy = params![kind, number, id, uid, rank, origin, under, checksum, body];
            merge
                .0
                .prepare_cached("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, NULL, 0, ?, ?)")?
                .execute(copy)?;
        }
    }
    if !news.is_empty() {
        last_numbers.insert(CLOCK, theirs.log.counter(CLOCK)?);
        last_numbers.into_iter().try_for_each(|(name, last)| merge.raise_counter(name, last))?;
    }
    Ok(())
}

/// Makes the right versions current. Gives what that did, and the ids of the sessions that are new.
fn choose_versions(merge: &Change) -> Result<(Merged, HashSet<SessionId>)> {
    let mut counts: [HashMap<String, usize>; 3] = Default::default();
    let mut new_sessions = HashSet::new();
    for (kind, number) in touched_by_merge(merge.0, merge.id)? {
        let before = current_body(merge, &kind, number)?;
        choose_current(merge.0, &kind, number)?;
        let [added, changed, deleted] = &mut counts;
        let counts = match (before, current_body(merge, &kind, number)?) {
            (before, now) if before == now => continue,
            (None, _) => {
                new_sessions.extend((kind == Session::KIND).then_some(SessionId(number)));
                added
            }
            (_, None) => deleted,
            _ => changed,
        };
        *counts.entry(kind).or_default() += 1;
    }
    let [added, changed, deleted] = counts.map(|counts| {
        NOUNS.iter().filter_map(|(kind, noun)| Some((*noun, *counts.get(*kind)?))).collect()
    });
    Ok((Merged { added, changed, deleted, ..Merged::default() }, new_sessions))
}

/// What may be wrong now, though no rule can tell.
fn doubts(log: &Snapshot, theirs: &Side, new_sessions: &HashSet<SessionId>) -> Result<Vec<String>> {
    let mut doubts = Vec::new();
    if new_sessions.is_empty() {
        return Ok(doubts);
    }
    let sessions = log.finished()?;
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
