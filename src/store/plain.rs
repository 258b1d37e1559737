//! What amounts without a currency mean.
//!
//! They are in the home currency. Before that changes, by a write or a merge, they are pinned to the
//! old one. A pin is an item of its own, so it competes with no edit and brings back nothing deleted.

use std::collections::{BTreeMap, BTreeSet};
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
pub struct Pin {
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
        let mut found = Vec::new();
        let mut from = String::new();
        while let Some(code) = next.query_row([&from], |row| row.get::<_, String>(0)).optional()? {
            found.push(if code.is_empty() { None } else { Some(code.parse()?) });
            from = code + " ";
        }
        Ok(found)
    }

    /// The currency of whatever has none: the home currency, or else the only one.
    pub(super) fn usual(&self) -> Result<Option<Currency>> {
        Ok(match self.home()? {
            None if let [only] | [None, only] = self.currencies()?[..] => only,
            home => home,
        })
    }

    /// None unless there are plain amounts and no home currency; else what those count as.
    pub(super) fn assumed(&self) -> Result<Option<Option<Currency>>> {
        let is_assumed = self.home()?.is_none() && self.currencies()?.contains(&None);
        is_assumed.then(|| self.usual()).transpose()
    }

    pub(super) fn meanings(&self) -> Result<Meanings> {
        let pinned = self.pinned()?;
        let home = self.home()?;
        let mut items = BTreeMap::new();
        let mut current = BTreeSet::new();
        self.each("SELECT uid, is_current FROM versions WHERE currency = ''", [], |row| {
            let (uid, is_current): (Uid, bool) = row.try_into()?;
            items.insert(uid, pinned.get(&uid).copied().or(home));
            current.extend(is_current.then_some(uid));
            Ok(())
        })?;
        Ok(Meanings { items, current, usual: self.usual()? })
    }
}

impl Change<'_> {
    /// Ends a write `before` which plain amounts counted as this, for want of a home currency.
    pub(super) fn warn_of_new_meaning(&self, before: Option<Currency>) -> Result<()> {
        let now = self.usual()?;
        let is_named_first = before.is_none() && self.home()?.is_some();
        if now != before && !is_named_first && self.currencies()?.contains(&None) {
            self.warn(format!(
                "the earlier amounts without a currency {}; if that is wrong, {UNDO} this and \
                 first name theirs {AS_HOME}",
                shift(before, now)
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

fn shift(old: Option<Currency>, new: Option<Currency>) -> String {
    let new = new.map_or("no currency".into(), |new| new.to_string());
    let old = old.map(|old| format!(", and no longer as {old}"));
    format!("now count as {new}{}", old.unwrap_or_default())
}

/// After a merge, pins what meant another currency on either side, and tells what has a new meaning.
pub fn keep_meanings(merge: &Change, sides: &[Meanings; 2], their_name: &str) -> Result<()> {
    let pinned = merge.pinned()?;
    let now = merge.meanings()?;
    let standing = "WHERE kind = ? AND change IN (SELECT id FROM changes WHERE undone IS NULL)";
    let mut homes = BTreeSet::new();
    for row in merge.version_rows(standing, [Home::KIND])? {
        homes.extend(parsed(row.body.as_deref())?.map(|Home(currency)| currency));
    }
    let mut pins = BTreeMap::<Currency, Vec<Uid>>::new();
    let mut shifts = BTreeSet::new();
    for (uid, meaning) in now.items {
        let before = sides.iter().filter_map(|side| side.items.get(&uid).copied());
        // Undoing a home currency reaches the other log, for the amounts that both have.
        let holds = |old: &Currency| homes.contains(old) || before.clone().count() == 1;
        let older = before.clone().flatten().filter(|old| Some(*old) != meaning);
        let pin = older.filter(holds).min().filter(|_| !pinned.contains_key(&uid));
        pin.into_iter().for_each(|currency| pins.entry(currency).or_default().push(uid));
        if now.current.contains(&uid) {
            let new = pin.or(meaning).or(now.usual);
            let [ours, theirs] = sides.each_ref().map(|it| Some(it.items.get(&uid)?.or(it.usual)));
            // That they mean nothing yet in the other log is no news if they have a meaning here.
            let olds = [ours.or(theirs), theirs.filter(Option::is_some)].into_iter().flatten();
            shifts.extend(olds.filter(|old| *old != new).map(|old| (old, new)));
        }
    }
    for (old, new) in shifts {
        merge.warn(format!(
            "amounts without a currency, here or in {their_name}, {}; if that is wrong, {UNDO} this, \
             name theirs {AS_HOME} in their log, and merge again",
            shift(old, new)
        ));
    }
    if pins.is_empty() {
        return Ok(());
    }
    // A change of its own, so that other logs get it, and which goes when the merge is undone.
    let own = merge.row(Role::Write, "keeping the currency of plain amounts");
    let id = merge.number("SELECT max(id) FROM changes", [])?.max(own.id) + 1;
    merge.insert_change(&ChangeRow { id, uid: merge.new_uid(), brought: Some(own.id), ..own })?;
    merge.memo.forget_money();
    merge.insert_versions(pins.into_iter().map(|(currency, items)| {
        let row = merge.first_row(Key::unnumbered(merge.new_uid()), None);
        VersionRow { change: id, ..row }.holding(Some(&Pin { currency, items }))
    }))
}
