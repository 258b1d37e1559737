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
use super::resolve::ItemId;
use super::rows::{ChangeRow, Role, VersionRow, parsed};
use super::{Change, Snapshot};
use crate::platform::terminal_or_page;
use crate::track::words::AS_HOME;
use crate::track::{Currency, Result, Session, Uid, refuse};

const PINNING: &str = "keeping the currency of plain amounts";

/// Its names in serde are part of the log's format.
#[derive(Serialize, Deserialize)]
pub struct Pin {
    pub currency: Currency,
    /// Sessions and transactions.
    pub items: Vec<Uid>,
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
    has_home: bool,
}

/// What plain amounts count as, for want of a home currency.
pub struct Assumed {
    /// Among what is finished. None if nothing of that is plain.
    now: Option<Sense>,
    /// Once the running sessions have ended too, so that it is the sitting down that is refused.
    soon: Option<Sense>,
}

/// What plain amounts count as among the others.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sense {
    /// There are no others.
    Alone,
    Only(Currency),
    AmongSeveral,
}

impl Sense {
    /// None if nothing is plain. The currencies are in order, with none first.
    fn among(currencies: &[Option<Currency>]) -> Option<Self> {
        match currencies {
            [None] => Some(Self::Alone),
            [None, Some(only)] => Some(Self::Only(*only)),
            [None, ..] => Some(Self::AmongSeveral),
            _ => None,
        }
    }

    fn currency(self) -> Option<Currency> {
        if let Self::Only(only) = self { Some(only) } else { None }
    }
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
        if self.home()?.is_some() {
            return Ok(None);
        }

        let mut currencies = self.currencies()?;
        let now = Sense::among(&currencies);

        let running =
            "SELECT currency FROM versions INDEXED BY parts WHERE under = 0 AND is_current";
        self.each(running, [], |row| {
            if let Some(code) = row.get::<_, Option<String>>(0)? {
                currencies.push(if code.is_empty() { None } else { Some(code.parse()?) });
            }
            Ok(())
        })?;
        currencies.sort();
        currencies.dedup();

        let soon = Sense::among(&currencies);
        Ok(soon.map(|_| Assumed { now, soon }))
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
        Ok(Meanings { items, current, usual: self.usual()?, has_home: home.is_some() })
    }
}

impl Change<'_> {
    /// Ends a write `before` which plain amounts had only an assumed currency, and refuses it if
    /// they would count as another.
    pub(super) fn keep_assumed_meaning(&self, before: Assumed) -> Result<()> {
        // To name the first home currency is to say what they are in.
        if let Some(home) = self.home()? {
            let old = before.now.and_then(Sense::currency);
            if old.is_some_and(|old| old != home) {
                let shift = Shift { old, new: Some(home) };
                self.warn(format!("the earlier amounts without a currency now {shift}"));
            }
            return Ok(());
        }

        let Some(after) = self.assumed()? else { return Ok(()) };
        for (old, new) in
            [before.now.zip(after.now), before.soon.zip(after.soon)].into_iter().flatten()
        {
            // When the last other amount is deleted, they are merely plain again.
            let shift = Shift { old: old.currency(), new: new.currency() };
            if old != new && new != Sense::Alone {
                refuse!(
                    "nothing was stored, since the earlier amounts without a currency would {shift}: \
                     first name theirs {AS_HOME}"
                );
            }
        }
        Ok(())
    }

    /// Refuses to give a session without a currency that of a `new` amount, unless its earlier
    /// amounts already count as that.
    pub(super) fn refuse_relabelling(&self, session: &Session, new: Currency) -> Result<()> {
        let naming = terminal_or_page(
            "with edit_session(ID, #{currency: \"CODE\"})",
            "by editing its currency",
        );
        let naming = naming.replace("ID", &session.id.0.to_string()).replace("CODE", new.code());

        match session.currency.or(self.usual()?) {
            Some(old) if old == new => Ok(()),
            Some(old) => refuse!(
                "this session's amounts are in {old}, and not in {new}: convert the new one to {old}, \
                 or, if they are all in {new}, first say so {naming}"
            ),
            None => refuse!(
                "this session's amounts have no currency, and would all count as {new}: \
                 first name theirs {AS_HOME}, or, if they are in {new}, say so {naming}"
            ),
        }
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
            Some(new) => write!(out, "count as {new}")?,
            None => write!(out, "count as none of the log's several currencies")?,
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

    /// Whether either log has said what the item is in, by a home currency or a pin.
    fn is_named(&self, item: Uid) -> bool {
        [&self.ours, &self.theirs].iter().any(|side| matches!(side.items.get(&item), Some(Some(_))))
    }

    /// Refuses a shift of an item whose currency nobody has named.
    fn check(&self, item: Uid, shift: &Shift, their_name: &str) -> Result<()> {
        // Like those of a sheet, plain amounts that come into a log with a home currency are in that.
        let joins_home = self.ours.has_home && shift.old.is_none();
        if self.is_named(item) || joins_home {
            return Ok(());
        }

        if self.ours.items.contains_key(&item) {
            refuse!(
                "nothing was merged, since this log's amounts without a currency would {shift}: \
                 first name theirs {AS_HOME}"
            );
        }
        refuse!(
            "nothing was merged, since the amounts without a currency in {their_name} would {shift}: \
             first name theirs {AS_HOME} in that log"
        );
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
/// It refuses the merge if that meaning would be a guess.
pub fn keep_meanings(merge: &Change, before: &BeforeMerge, their_name: &str) -> Result<()> {
    let pinned = merge.pinned()?;
    let now = merge.meanings()?;
    let homes = standing_homes(merge)?;
    // When the last other amount is deleted, they are merely plain again.
    let are_alone = !now.has_home && merge.currencies()? == [None];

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
                let shift = Shift { old, new };
                if old != new && !are_alone {
                    before.check(item, &shift, their_name)?;
                    shifts.insert(shift);
                }
            }
        }
    }

    for shift in shifts {
        merge.warn(format!("amounts without a currency, here or in {their_name}, now {shift}"));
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

    let own = merge.row(Role::Write, PINNING);
    let id = merge.number("SELECT max(id) FROM changes", [])?.max(own.id) + 1;
    merge.insert_change(&ChangeRow { id, uid: merge.new_uid(), brought: Some(own.id), ..own })?;

    merge.memo.forget_money();
    merge.insert_versions(pins.into_iter().map(|(currency, items)| {
        let row = merge.first_row(Key::unnumbered(merge.new_uid()), None);
        VersionRow { change: id, ..row }.holding(Some(&Pin { currency, items }))
    }))
}

/// The plain amounts that other programs have written under a home currency which is about to be
/// taken back with a failed run.
pub struct UnderHome {
    home: Currency,
    items: BTreeSet<Uid>,
}

impl UnderHome {
    /// `theirs` are the items that other programs have written since the change `start`.
    pub fn of(log: Snapshot, start: i64, theirs: &BTreeSet<ItemId>) -> Result<Option<Self>> {
        let Some(home) = log.home()?.filter(|_| !theirs.is_empty()) else { return Ok(None) };
        let named_by = "SELECT max(change) FROM versions WHERE kind = ? AND is_current";
        let since = log.number(named_by, [Home::KIND])?.max(start);
        let first_versions = "WHERE currency = '' AND base IS NULL
                              AND change IN (SELECT id FROM changes WHERE id > ? AND role <> 'merge')";

        let mut items = BTreeSet::new();
        for row in log.version_rows(first_versions, [since])? {
            if theirs.contains(&ItemId::of(&row)) {
                items.insert(row.uid);
            }
        }
        Ok((!items.is_empty()).then_some(Self { home, items }))
    }

    /// Pins them, if the home currency is another by now. The pin counts as brought by `cause`, so
    /// that it reaches other logs and is no change to undo.
    pub fn keep_meaning(self, log: Snapshot, cause: &ChangeRow) -> Result<()> {
        log.memo.forget_money();
        if log.home()? == Some(self.home) {
            return Ok(());
        }

        let change = ChangeRow {
            id: log.next_change_id()?,
            uid: Uid::derived(cause.uid.0, 1),
            time: cause.time,
            role: Role::Write,
            action: PINNING.into(),
            brought: Some(cause.id),
            undone: None,
        };
        log.insert_change(&change)?;

        let uid = Uid::derived(cause.uid.0, 2);
        let row = VersionRow {
            number: uid.0,
            change: change.id,
            uid,
            rank: change.time,
            is_current: true,
            ..VersionRow::default()
        };
        let pin = Pin { currency: self.home, items: self.items.into_iter().collect() };
        log.insert_versions([row.holding(Some(&pin))])
    }
}
