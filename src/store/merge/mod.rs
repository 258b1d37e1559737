//! Taking in another log's changes.
//!
//! A merge copies what this log lacks (`news`), resolves each item that this touches, and then
//! tells the user what to look at: conflicts, a wrong clock, and what may be there twice (`doubles`).

mod bounties;
mod doubles;
mod news;
mod online;
mod regain;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use jiff::Timestamp;

pub use self::news::{Side, descends_from};
pub use self::regain::could_make_up_for;
use super::conflicts::{Conflicts, Touched};
use super::history::Item;
use super::money::Home;
use super::online::ONLINE;
use super::resolve::Resolved;
use super::rows::{ChangeRow, Role, VersionRow};
use super::skat::Heading;
use super::{Change, Log, Memo, Snapshot, file, listing, plain};
use crate::platform::text::one_line;
use crate::track::skat_list::Entry;
use crate::track::{Play, Rate, Result, Session, Transaction};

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

impl Log {
    /// Brings in all that has happened in the log at `path`, as one change. That log is only read.
    pub fn merge(&mut self, path: &Path) -> Result<Merged> {
        let other = file::load(&self.platform.files, path)?;
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
        self.merge_from(Snapshot { db: &other, memo: &Memo::default() }, &name)
    }

    #[cfg(test)]
    pub fn merge_with(&mut self, other: &Log) -> Result<Merged> {
        let Some(open) = &other.open else { return Ok(Merged::default()) };
        self.merge_from(Snapshot { db: &open.db, memo: &Memo::default() }, "other")
    }

    pub(super) fn merge_from(&mut self, other: Snapshot, name: &str) -> Result<Merged> {
        let mut values = self.is_copy().then(Vec::new);
        let merged = self.write_as(Role::Merge, |change| {
            let merge = change.row(Role::Merge, &format!("the merge of {name}"));
            let merged = take_in(change, &merge, other, name, values.as_mut())?;
            Ok((merge.action, merged))
        })?;

        // What a merge has changed cannot be told from its own versions afterwards.
        if let Some(values) = values.filter(|_| self.made.is_some())
            && let Some(deed) = self.doings.borrow_mut().made.last_mut()
        {
            deed.values = values;
        }
        Ok(merged)
    }
}

/// `values` gets a line for each item that is changed, if a dry run wants them.
fn take_in(
    change: &Change,
    merge: &ChangeRow,
    other: Snapshot,
    name: &str,
    mut values: Option<&mut Vec<String>>,
) -> Result<Merged> {
    let mut ours = Side::of(**change)?;
    let theirs = Side::of(other)?;

    // Read first, since the merge may bring another home currency.
    let meanings = plain::BeforeMerge { ours: change.meanings()?, theirs: other.meanings()? };

    let online_before = change.online()?;
    let bounties_before = bounties::sums(change)?;

    let has_regained = regain::bring(change, merge, &mut ours, &theirs, name)?;
    let latest_news = news::bring(merge, &mut ours, &theirs)?.or(has_regained.then_some(0));
    let mut effects = resolve_all(change, merge, values.as_deref_mut())?;
    change.memo.forget_all();
    online::count_effects(&online_before, &*change.online()?, &mut effects);

    let mut conflicts = Vec::new();
    if let Some(latest) = latest_news {
        plain::keep_meanings(change, &meanings, name)?;
        let added_up = bounties::add_up(change, merge, &bounties_before)?;
        conflicts = Conflicts {
            merge,
            ours: &ours,
            theirs: &theirs,
            their_name: name,
            added_up: &added_up,
        }
        .in_words(&effects.touched)?;
        if latest.saturating_sub(merge.time) > MOST_SKEW {
            change.warn(clock_warning(name, latest));
        }
        doubles::warn_of_doubles(change, &theirs, &effects.new_sessions)?;

        for row in added_up {
            if effects.counted_sessions.insert(row.number) {
                *effects.changed.entry(Session::KIND.into()).or_default() += 1;
            }
            if let Some(values) = values.as_deref_mut() {
                values.extend(listing::of_version(**change, row)?);
            }
        }
    }

    Ok(Merged {
        added: by_noun(&effects.added),
        changed: by_noun(&effects.changed),
        deleted: by_noun(&effects.deleted),
        conflicts: conflicts.iter().map(|line| one_line(line).into_owned()).collect(),
        warnings: change.warnings.borrow().clone(),
    })
}

/// How many items of each kind.
type Counts = HashMap<String, usize>;

/// What the changes that were brought have done to the items.
#[derive(Default)]
struct Effects {
    added: Counts,
    changed: Counts,
    deleted: Counts,
    /// By their numbers.
    new_sessions: HashSet<i64>,
    /// Those, and the changed and deleted ones.
    counted_sessions: HashSet<i64>,
    touched: Touched,
}

/// Makes the right versions current, and notes what that did.
fn resolve_all(
    log: &Change,
    merge: &ChangeRow,
    mut values: Option<&mut Vec<String>>,
) -> Result<Effects> {
    let mut effects = Effects::default();
    let items = log.items_to_resolve("brought = ?1 OR undone = ?1 OR replaces = -?1", merge.id)?;
    log.resolve_each(items, merge, |item, Resolved { versions, outcome }| {
        let was_current = versions.iter().find(|made| made.row.is_current);
        let before = was_current.and_then(|made| made.row.body.as_deref());
        let now = outcome.as_ref().and_then(|row| row.body.as_deref());

        if before != now
            && let Some((values, last)) = values.as_deref_mut().zip(versions.last())
        {
            let base = before.map(str::to_owned);
            let body = now.map(str::to_owned);
            let difference = VersionRow { base, body, ..last.row.clone() };
            values.extend(listing::of_version(**log, difference)?);
        }

        let is_stretch = versions.iter().any(|made| made.row.under == Some(ONLINE));
        if before != now && !is_stretch {
            if item.kind == Session::KIND {
                effects.counted_sessions.insert(item.number);
            }
            if before.is_none() && item.kind == Session::KIND {
                effects.new_sessions.insert(item.number);
            }
            let counts = match (before, now) {
                (None, _) => &mut effects.added,
                (_, None) => &mut effects.deleted,
                _ => &mut effects.changed,
            };
            *counts.entry(item.kind).or_default() += 1;
        }
        effects.touched.note(merge, versions);
        Ok(())
    })?;
    Ok(effects)
}

fn by_noun(counts: &Counts) -> Vec<(&'static str, usize)> {
    NOUNS.iter().filter_map(|(kind, noun)| Some((*noun, *counts.get(*kind)?))).collect()
}

fn clock_warning(name: &str, latest: i64) -> String {
    let when = Timestamp::from_microsecond(latest).unwrap_or(Timestamp::MAX);
    format!(
        "{name} has changes dated in the future, up to {} UTC: its clock was ahead, or this one \
         is behind. Set that right; they win over what was changed here before this merge, \
         but not after it",
        when.strftime("%Y-%m-%d %H:%M")
    )
}
