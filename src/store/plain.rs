//! What amounts without a currency mean.
//!
//! They are in the home currency. Before that changes, by a write or a merge, they are pinned to the
//! old one. A pin is an item of its own, so it competes with no edit and brings back nothing deleted.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

use rusqlite::OptionalExtension;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::history::{Item, Key};
use super::money::Home;
use super::rows::{ChangeRow, Role, VersionRow, parsed};
use super::{Change, Snapshot};
use crate::track::words::{AS_HOME, UNDO};
use crate::track::{Currency, Result, Uid};

/// Its names in serde are part of the log's format.
#[derive(Serialize, Deserialize)]
struct Pin {
    currency: Currency,
    /// Sessions and transactions.
    items: Vec<Uid>,
}

impl Item for Pin {
    const KIND: &'static str = "pin";
}

pub type Pinned = FxHashMap<Uid, Currency>;

/// What a log's plain amounts are in.
pub struct Meanings {
    /// Of all that has ever been plain, since an undo may make it so again. None while no home is set.
    items: BTreeMap<Uid, Option<Currency>>,
    /// Those that are plain now.
    current: BTreeSet<Uid>,
    usual: Option<Currency>,
}

/// What plain amounts count as, for want of a home currency.
pub struct Assumed {
    currency: Option<Currency>,
}

impl Snapshot<'_> {
    /// Of two pins, the earlier holds.
    pub(super) fn pinned(&self) -> Result<Rc<Pinned>> {
        if let Some(known) = &*self.memo.pinned.borrow() {
            return Ok(Rc::clone(known));
        }

        let mut pinned = Pinned::default();
        for Pin { currency, items } in self.all()?.into_iter().rev().map(|pin| pin.value) {
            pinned.extend(items.into_iter().map(|item| (item, currency)));
        }
        Ok(Rc::clone(self.memo.pinned.borrow_mut().insert(Rc::new(pinned))))
    }

    /// Those that the finished sessions and the transactions are stored with. None comes first.
    pub(super) fn currencies(&self) -> Result<Vec<Option<Currency>>> {
        let mut next = self.db.prepare_cached(
            "SELECT currency FROM versions INDEXED BY dated
             WHERE currency >= ? AND day IS NOT NULL AND is_current ORDER BY currency LIMIT 1",
        )?;

        // One step through the index for each code, in place of one for each row.
        let mut found = Vec::new();
        let mut from = String::new();
        while let Some(code) = next.query_row([&from], |row| row.get::<_, String>(0)).optional()? {
            found.push(if code.is_empty() { None } else { Some(code.parse()?) });
            // This sorts right after the code.
            from = code + " ";
        }
        Ok(found)
    }

    /// The currency of whatever has none: the home currency, or else the only one.
    pub(super) fn usual(&self) -> Result<Option<Currency>> {
        if let Some(home) = self.home()? {
            return Ok(Some(home));
        }
        Ok(match self.currencies()?[..] {
            [only] | [None, only] => only,
            _ => None,
        })
    }

    /// None unless there are plain amounts and no home currency.
    pub(super) fn assumed(&self) -> Result<Option<Assumed>> {
        if self.home()?.is_some() || !self.currencies()?.contains(&None) {
            return Ok(None);
        }
        Ok(Some(Assumed { currency: self.usual()? }))
    }

    pub(super) fn meanings(&self) -> Result<Meanings> {
        let pinned = self.pinned()?;
        let home = self.home()?;

        let mut items = BTreeMap::new();
        let mut current = BTreeSet::new();
        self.each("SELECT uid, is_current FROM versions WHERE currency = ''", [], |row| {
            let uid: Uid = row.get(0)?;
            items.insert(uid, pinned.get(&uid).copied().or(home));
            if row.get(1)? {
                current.insert(uid);
            }
            Ok(())
        })?;
        Ok(Meanings { items, current, usual: self.usual()? })
    }
}

impl Change<'_> {
    /// Ends a write `before` which plain amounts had only an assumed currency.
    pub(super) fn warn_of_new_meaning(&self, before: Assumed) -> Result<()> {
        let before = before.currency;
        let now = self.usual()?;

        // To name the first home currency is to say what they are in.
        let is_named_first = before.is_none() && self.home()?.is_some();
        if now != before && !is_named_first && self.currencies()?.contains(&None) {
            self.warn(format!(
                "the earlier amounts without a currency {}; if that is wrong, {UNDO} this and \
                 first name theirs {AS_HOME}",
                Shift { old: before, new: now }
            ));
        }
        Ok(())
    }

    /// Pins all that is in the home currency, which is about to change.
    pub(super) fn pin_to(&self, home: Currency) -> Result<()> {
        let pinned = self.pinned()?;
        let items = self.meanings()?.items.into_keys().filter(|item| !pinned.contains_key(item));
        let pin = Pin { currency: home, items: items.collect() };
        if !pin.items.is_empty() {
            self.add_last(None, &pin)?;
            self.warn(format!(
                "the earlier amounts without a currency stay in {home}, the old home currency"
            ));
        }
        Ok(())
    }
}

/// A change in what plain amounts count as.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shift {
    old: Option<Currency>,
    new: Option<Currency>,
}

impl fmt::Display for Shift {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.new {
            Some(new) => write!(out, "now count as {new}")?,
            None => write!(out, "now count as no currency")?,
        }
        self.old.map_or(Ok(()), |old| write!(out, ", and no longer as {old}"))
    }
}

/// What plain amounts meant in the two logs of a merge.
pub struct BeforeMerge {
    pub ours: Meanings,
    pub theirs: Meanings,
}

impl BeforeMerge {
    /// The currency that an item must be pinned to, if it meant another than it would `now`.
    /// `homes` are the home currencies that were ever set and not undone.
    fn pin_for(
        &self,
        item: Uid,
        now: Option<Currency>,
        homes: &BTreeSet<Currency>,
    ) -> Option<Currency> {
        let ours = self.ours.items.get(&item);
        let theirs = self.theirs.items.get(&item);

        // Undoing a home currency reaches the other log, for the amounts that both have.
        let is_shared = ours.is_some() && theirs.is_some();
        let meant = ours.into_iter().chain(theirs).filter_map(|currency| *currency);
        let holding = meant.filter(|old| !is_shared || homes.contains(old));

        // If the sides differ, both pick the same.
        holding.filter(|old| Some(*old) != now).min()
    }

    /// What an item has counted as, on the sides that had it.
    fn counted_as(&self, item: Uid) -> Vec<Option<Currency>> {
        let ours = self.ours.items.get(&item).map(|own| own.or(self.ours.usual));
        let theirs = self.theirs.items.get(&item).map(|own| own.or(self.theirs.usual));

        match (ours, theirs) {
            // That it means nothing yet in the other log is no news if it was here too.
            (Some(ours), Some(None)) => vec![ours],
            _ => ours.into_iter().chain(theirs).collect(),
        }
    }
}

/// After a merge, pins what meant another currency on either side, and tells what has a new meaning.
pub fn keep_meanings(merge: &Change, before: &BeforeMerge, their_name: &str) -> Result<()> {
    let pinned = merge.pinned()?;
    let now = merge.meanings()?;
    let homes = standing_homes(merge)?;

    let mut pins = BTreeMap::<Currency, Vec<Uid>>::new();
    let mut shifts = BTreeSet::new();
    for (item, meaning) in now.items {
        let is_pinned = pinned.contains_key(&item);
        let pin = if is_pinned { None } else { before.pin_for(item, meaning, &homes) };
        if let Some(currency) = pin {
            pins.entry(currency).or_default().push(item);
        }

        if now.current.contains(&item) {
            let new = pin.or(meaning).or(now.usual);
            for old in before.counted_as(item) {
                if old != new {
                    shifts.insert(Shift { old, new });
                }
            }
        }
    }

    for shift in shifts {
        merge.warn(format!(
            "amounts without a currency, here or in {their_name}, {shift}; if that is wrong, {UNDO} this, \
             name theirs {AS_HOME} in their log, and merge again"
        ));
    }
    store_pins(merge, pins)
}

/// Every home currency that was set by a change which is not undone.
fn standing_homes(log: &Snapshot) -> Result<BTreeSet<Currency>> {
    let standing = "WHERE kind = ? AND change IN (SELECT id FROM changes WHERE undone IS NULL)";

    let mut homes = BTreeSet::new();
    for row in log.version_rows(standing, [Home::KIND])? {
        if let Some(Home(currency)) = parsed(row.body.as_deref())? {
            homes.insert(currency);
        }
    }
    Ok(homes)
}

/// The pins get a change of their own, since a merge's versions never reach other logs. It counts
/// as brought by the merge, so that it goes when that is undone.
fn store_pins(merge: &Change, pins: BTreeMap<Currency, Vec<Uid>>) -> Result<()> {
    if pins.is_empty() {
        return Ok(());
    }

    let own = merge.row(Role::Write, "keeping the currency of plain amounts");
    let id = merge.number("SELECT max(id) FROM changes", [])?.max(own.id) + 1;
    merge.insert_change(&ChangeRow { id, uid: merge.new_uid(), brought: Some(own.id), ..own })?;

    merge.memo.forget_money();
    merge.insert_versions(pins.into_iter().map(|(currency, items)| {
        let row = merge.first_row(Key::unnumbered(merge.new_uid()), None);
        VersionRow { change: id, ..row }.holding(Some(&Pin { currency, items }))
    }))
}
