//! Versions of items, of any kind.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checksum::CHANGES;
use super::rows::{ChangeRow, Role, VersionRow, checked_texts, parsed};
use super::{Memo, Recent};
use crate::track::error::damaged;
use crate::track::{Currency, Filter, Result, Uid};

/// Something that the log stores.
pub trait Item: Serialize + DeserializeOwned {
    /// Part of the log's format.
    const KIND: &'static str;

    /// If it holds money: its currency, and its day once it counts.
    fn filing(&self) -> Option<(Option<Currency>, Option<Date>)> {
        None
    }
}

/// The kinds whose items have an id of the log's own, beside their identity.
pub const NUMBERED: [&str; 2] = [crate::track::Session::KIND, crate::track::Transaction::KIND];
/// The counter of the time at which the last write ended.
const CLOCK: &str = "clock";
/// A clock that is behind the last write by no more than this is only coarse, or was adjusted.
const JITTER: i64 = 60_000_000;
/// Times below this are only an order: the first format kept none.
pub const FIRST_REAL_TIME: i64 = 1 << 49;

/// What stays the same through all the versions of an item.
#[derive(Debug, Clone, Copy)]
pub struct Key {
    pub number: i64,
    pub uid: Uid,
    pub origin: Option<i64>,
}

impl Key {
    pub fn unnumbered(uid: Uid) -> Self {
        Self { number: uid.0, uid, origin: None }
    }
}

pub struct Version<T> {
    pub key: Key,
    pub under: Option<Uid>,
    pub value: T,
    rank: i64,
}

/// An item with all the forms that it has had, the oldest first.
pub struct Past<T> {
    pub number: i64,
    pub uid: Uid,
    pub origin: Option<i64>,
    pub forms: Vec<T>,
    /// What a form without a currency is in, and what an export calls it.
    pub plain_currency: Option<Currency>,
    /// For each form, the uid of the change that wrote it, if that was an import.
    pub imports: Vec<Option<Uid>>,
    pub is_deleted: bool,
    /// Whether it was made in the log's first format.
    pub is_from_first_format: bool,
}

/// The log as it stands at one moment.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub(super) db: &'a Connection,
    pub(super) memo: &'a Memo,
}

const COLUMNS: &str = "number, uid, origin, under, rank, checksum, base, body";
/// The highest change is nearly always the one, so the search begins there.
const CURRENT: &str = "WHERE kind = ? AND number = ? AND is_current ORDER BY change DESC LIMIT 1";

/// None for a deletion, or if the body is not `wanted`.
fn read_body<T: Item>(row: &Row, wanted: impl Fn(&str) -> bool) -> Result<Option<T>> {
    let [_, body] = checked_texts(row, 5)?;
    parsed(body.filter(|body| wanted(body)))
}

/// Days in their order, with the month in the last four digits but two.
fn day_number(day: Date) -> i64 {
    (i64::from(day.year()) + 10_000) * 10_000 + i64::from(day.month()) * 100 + i64::from(day.day())
}

fn in_order<T>(mut versions: Vec<Version<T>>) -> Vec<Version<T>> {
    let order = |version: &Version<T>| (version.rank, version.key.uid);
    if !versions.is_sorted_by_key(order) {
        versions.sort_by_cached_key(order);
    }
    versions
}

impl VersionRow {
    /// With `value` as its body; with none, a deletion.
    pub fn holding<T: Item>(self, value: Option<&T>) -> Result<Self> {
        let body = value.map(serde_json::to_string).transpose().map_err(damaged)?;
        Ok(Self { kind: T::KIND.into(), body, ..self }.filed_as(value))
    }

    pub fn filed_as<T: Item>(self, value: Option<&T>) -> Self {
        let (currency, day) = value.and_then(T::filing).unzip();
        let currency = currency.map(|it| it.map(|code| code.code().into()).unwrap_or_default());
        Self { currency, day: day.flatten().map(day_number), ..self }
    }

    /// The `not_before` of a version that is made at `time`, and follows this one, which was made
    /// at `own_time`. Those that follow one from the future are ordered by their own times again.
    pub fn to_follow(&self, own_time: i64, time: i64) -> i64 {
        self.not_before.max(own_time).saturating_add((time <= own_time).into())
    }
}

impl Snapshot<'_> {
    /// In the order in which they were made.
    pub(super) fn all<T: Item>(&self) -> Result<Vec<Version<T>>> {
        self.current("WHERE kind = ? AND is_current", [T::KIND], |_| true)
    }

    /// All that `filter` admits, and some others.
    pub(super) fn candidates<T: Item>(&self, filter: &Filter) -> Result<Vec<Version<T>>> {
        let wanted = filter.test_of_json();
        let days = filter.days();
        let month = filter.month.map(|(_, month)| month);
        if days == [Date::MIN, Date::MAX] && month.is_none() && filter.currency.is_none() {
            return self.current("WHERE kind = ? AND is_current", [T::KIND], wanted);
        }
        // With `day IS NOT NULL` as well, SQLite would take that for the lower bound.
        let rest = "INDEXED BY dated WHERE currency = ? AND kind = ? AND day BETWEEN ? AND ?
                    AND (?5 IS NULL OR day / 100 % 100 = ?5) AND is_current";
        let [first, last] = days.map(day_number);
        let mut found = Vec::new();
        for currency in self.currencies()? {
            if currency.is_none() || filter.currency.is_none_or(|wanted| wanted == currency) {
                let code = currency.as_ref().map_or("", Currency::code);
                found.extend(self.current(rest, (code, T::KIND, first, last, month), &wanted)?);
            }
        }
        Ok(in_order(found))
    }

    pub(super) fn under<T: Item>(&self, whole: Uid) -> Result<Vec<Version<T>>> {
        let rest = "INDEXED BY parts WHERE kind = ? AND under = ? AND is_current";
        self.current(rest, (T::KIND, whole), |_| true)
    }

    pub(super) fn one<T: Item>(&self, number: i64) -> Result<Option<Version<T>>> {
        Ok(self.current(CURRENT, (T::KIND, number), |_| true)?.pop())
    }

    pub(super) fn current_row(&self, kind: &str, number: i64) -> Result<Option<VersionRow>> {
        Ok(self.version_rows(CURRENT, (kind, number))?.pop())
    }

    fn current<T: Item>(
        &self,
        rest: &str,
        params: impl Params,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Version<T>>> {
        let mut found = Vec::new();
        self.each(&format!("SELECT {COLUMNS} FROM versions {rest}"), params, |row| {
            if let Some(value) = read_body(row, &wanted)? {
                let (number, uid, origin, under, rank) = row.try_into()?;
                found.push(Version { key: Key { number, uid, origin }, under, rank, value });
            }
            Ok(())
        })?;
        Ok(in_order(found))
    }

    /// Every item that has stood in the log, the deleted ones too.
    pub fn pasts<T: Item>(&self) -> Result<Vec<Past<T>>> {
        let sql = format!(
            "SELECT {COLUMNS}, (SELECT uid FROM changes WHERE id = change AND role = 'import' AND origin NOTNULL)
             FROM versions WHERE kind = ? AND (is_current OR change NOT IN (
                 SELECT id FROM changes WHERE undone IS NOT NULL OR role = 'merge'))
             ORDER BY number, is_current, change"
        );
        let pinned = self.pinned()?;
        let home = self.home()?;
        let mut pasts = Vec::<Past<T>>::new();
        self.each(&sql, [T::KIND], |row| {
            let (number, uid, origin) = row.try_into()?;
            let value = read_body(row, |_| true)?;
            if pasts.last().is_none_or(|past| past.uid != uid) {
                pasts.push(Past {
                    number,
                    imports: Vec::new(),
                    uid,
                    origin,
                    forms: Vec::new(),
                    plain_currency: pinned.get(&uid).copied().or(home),
                    is_deleted: false,
                    is_from_first_format: row.get::<_, i64>(4)? < FIRST_REAL_TIME,
                });
            }
            if let Some(past) = pasts.last_mut() {
                past.is_deleted = value.is_none();
                past.origin = past.origin.or(origin);
                past.imports.extend(value.is_some().then_some(row.get::<_, Option<Uid>>(8)?));
                past.forms.extend(value);
            }
            Ok(())
        })?;
        Ok(pasts)
    }
}

/// What a change is known by.
#[derive(Debug, Clone, Copy)]
pub struct Stamp {
    id: i64,
    uid: Uid,
    time: i64,
    /// How many ticks have been handed out after `time`, once the change is stored.
    ticks: Option<i64>,
}

impl Stamp {
    pub(super) fn next(log: &Snapshot, uid: Uid, now: i64) -> Result<Self> {
        let id = log.number("SELECT coalesce(max(id), 0) + 1 FROM changes", [])?;
        let last =
            log.counter(CLOCK)?.filter(|last| (now..now.saturating_add(JITTER)).contains(last));
        Ok(Self { id, uid, time: last.map_or(now, |last| last + 1), ticks: None })
    }
}

/// A write in progress, which one `undo` will reverse.
pub struct Change<'a> {
    snapshot: Snapshot<'a>,
    stamp: Stamp,
    ticks: Cell<i64>,
    /// None for a change of the first format, which is only done again.
    pub(super) now: Option<ZonedDateTime>,
    pub(super) warnings: RefCell<Vec<String>>,
    /// What the write before this one left.
    pub(super) finds: RefCell<Recent>,
}

impl<'a> Deref for Change<'a> {
    type Target = Snapshot<'a>;

    fn deref(&self) -> &Snapshot<'a> {
        &self.snapshot
    }
}

impl<'a> Change<'a> {
    pub(super) fn begin(snapshot: Snapshot<'a>, stamp: Stamp, now: Option<ZonedDateTime>) -> Self {
        let ticks = stamp.ticks.unwrap_or(0).into();
        let finds = snapshot.memo.recent.take().into();
        Self { snapshot, stamp, ticks, now, warnings: RefCell::default(), finds }
    }

    pub(super) fn row(&self, role: Role, action: &str) -> ChangeRow {
        let Stamp { id, uid, time, .. } = self.stamp;
        ChangeRow { id, uid, time, role, action: action.into(), brought: None, undone: None }
    }

    /// Gives the stamp under which a further write can join this change.
    pub(super) fn record(&self, row: &ChangeRow) -> Result<Stamp> {
        if self.stamp.ticks.is_some() {
            self.alter(&CHANGES, None, "id = ?", &[&row.id])?;
        }
        self.insert_change(row)?;
        self.set_counter(CLOCK, self.stamp.time.saturating_add(self.ticks.get()))?;
        Ok(Stamp { ticks: Some(self.ticks.get()), ..self.stamp })
    }

    /// Says what is doubtful about a write that is stored all the same.
    pub fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    pub(super) fn uid(&self) -> Uid {
        self.stamp.uid
    }

    fn tick(&self) -> i64 {
        self.ticks.set(self.ticks.get() + 1);
        self.ticks.get()
    }

    pub(super) fn new_uid(&self) -> Uid {
        Uid::derived(self.stamp.uid.0, self.tick())
    }

    /// An item's first version, as yet without its kind and body.
    pub(super) fn first_row(&self, key: Key, under: Option<Uid>) -> VersionRow {
        let Key { number, uid, origin } = key;
        let change = self.stamp.id;
        let rank = self.stamp.time.saturating_add(self.tick());
        let row = VersionRow { number, change, uid, rank, origin, under, ..VersionRow::default() };
        VersionRow { is_current: true, ..row }
    }

    /// Stores the first versions of items, and gives each the next id of its kind.
    pub fn add_numbered<'v, T: Item + 'v>(
        &self,
        items: impl IntoIterator<Item = (&'v T, Uid, Option<i64>, Option<Uid>)>,
    ) -> Result<i64> {
        let mut number = self.counter(T::KIND)?.unwrap_or(0);
        self.insert_versions(items.into_iter().map(|(value, uid, origin, under)| {
            number = number.saturating_add(1);
            self.first_row(Key { number, uid, origin }, under).holding(Some(value))
        }))?;
        self.set_counter(T::KIND, number)?;
        Ok(number)
    }

    /// Stores a new item after all others that are `under` the same, whatever the clock says.
    pub(super) fn add_last<T: Item>(&self, under: Option<Uid>, value: &T) -> Result<Uid> {
        let others = if under.is_some() {
            "INDEXED BY parts WHERE under ="
        } else {
            "WHERE kind = ?1 AND under IS"
        };
        let sql = format!("SELECT coalesce(max(rank), 0) FROM versions {others} ?2 AND is_current");
        let mut row = self.first_row(Key::unnumbered(self.new_uid()), under);
        row.rank = row.rank.max(self.number(&sql, (T::KIND, under))?.saturating_add(1));
        let uid = row.uid;
        self.insert_versions([row.holding(Some(value))]).map(|()| uid)
    }

    /// Stores a new version of an item, or its first; with no value, its deletion.
    pub(super) fn put<T: Item>(
        &self,
        key: Key,
        under: Option<Uid>,
        value: Option<&T>,
    ) -> Result<()> {
        let Stamp { id, time, .. } = self.stamp;
        let row = match self.current_row(T::KIND, key.number)? {
            None => self.first_row(key, under),
            // A change has one version of an item: its last.
            Some(own) if own.change == id => self.alter_version(&own, None).map(|()| own)?,
            Some(old) => {
                self.set_current(&old, false)?;
                VersionRow {
                    change: id,
                    not_before: old.to_follow(self.change_row(old.change)?.time, time),
                    is_whole: self.now.is_none(),
                    replaces: Some(old.change),
                    base: old.body.clone(),
                    ..old
                }
            }
        };
        self.insert_versions([VersionRow { origin: key.origin, under, ..row }.holding(value)])
    }
}
