//! Versions of items, of any kind.

use std::cell::{Cell, RefCell};
use std::ops::Deref;

use rusqlite::types::{FromSql, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Recent;
use crate::guard;
use crate::track::error::StoreFault;
use crate::track::identity::Fingerprint;
use crate::track::{Result, Uid};

/// Something that the log stores.
pub trait Item: Serialize + DeserializeOwned {
    /// Part of the log's format.
    const KIND: &'static str;
}

/// The kinds whose items have an id of the log's own, beside their identity.
pub const NUMBERED: [&str; 2] = [crate::track::Session::KIND, crate::track::Transaction::KIND];
/// The counter of the latest time that the log has seen.
pub const CLOCK: &str = "clock";
/// Times below this are only an order: the first format kept none.
pub const FIRST_REAL_TIME: i64 = 1 << 49;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Write,
    Import,
    Merge,
}

impl Role {
    pub fn name(self) -> &'static str {
        ["write", "import", "merge"][self as usize]
    }
}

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
    pub uid: Uid,
    pub origin: Option<i64>,
    pub forms: Vec<T>,
    pub is_deleted: bool,
    /// Whether it was made in the log's first format.
    pub is_from_first_format: bool,
}

/// The log as it stands at one moment.
pub struct Snapshot<'a>(pub(super) &'a Connection);

const COLUMNS: &str = "number, uid, origin, under, rank, checksum, body, is_current";

fn checksum(body: Option<&str>) -> i64 {
    i64::from(Fingerprint::new().bytes(body.unwrap_or_default().as_bytes()).finish() as i32)
}

fn damaged(what: impl ToString) -> crate::track::Error {
    StoreFault::Damaged(what.to_string()).into()
}

/// None for a deletion.
fn checked_body<'a>(row: &'a Row) -> Result<Option<&'a str>> {
    guard::check()?;
    let body = row.get_ref(6)?.as_str_or_null().map_err(damaged)?;
    if checksum(body) == row.get::<_, i64>(5)? {
        Ok(body)
    } else {
        Err(damaged("an entry has changed on the disk"))
    }
}

fn read<T: Item>(row: &Row) -> Result<Version<Option<T>>> {
    Ok(Version {
        key: Key { number: row.get(0)?, uid: row.get(1)?, origin: row.get(2)? },
        under: row.get(3)?,
        rank: row.get(4)?,
        value: checked_body(row)?.map(serde_json::from_str).transpose().map_err(damaged)?,
    })
}

impl Snapshot<'_> {
    /// In the order in which they were made.
    pub(super) fn all<T: Item>(&self) -> Result<Vec<Version<T>>> {
        self.current("WHERE kind = ? AND is_current", [T::KIND])
    }

    pub(super) fn under<T: Item>(&self, whole: Uid) -> Result<Vec<Version<T>>> {
        self.current(
            "INDEXED BY parts WHERE kind = ? AND under = ? AND is_current",
            (T::KIND, whole),
        )
    }

    pub(super) fn one<T: Item>(&self, number: i64) -> Result<Option<Version<T>>> {
        let rest = "WHERE kind = ? AND number = ? AND is_current ORDER BY change DESC LIMIT 1";
        Ok(self.current(rest, (T::KIND, number))?.pop())
    }

    fn current<T: Item>(&self, rest: &str, params: impl Params) -> Result<Vec<Version<T>>> {
        let mut query = self.0.prepare_cached(&format!("SELECT {COLUMNS} FROM versions {rest}"))?;
        let mut rows = query.query(params)?;
        let mut found = Vec::new();
        while let Some(row) = rows.next()? {
            let Version { key, under, rank, value } = read(row)?;
            found.extend(value.map(|value| Version { key, under, rank, value }));
        }
        let order = |version: &Version<T>| (version.rank, version.key.uid);
        if !found.is_sorted_by_key(order) {
            found.sort_by_cached_key(order);
        }
        Ok(found)
    }

    /// Every item that has stood in the log, the deleted ones too.
    pub(super) fn pasts<T: Item>(&self) -> Result<Vec<Past<T>>> {
        let mut query = self.0.prepare(&format!(
            "SELECT {COLUMNS} FROM versions
             WHERE kind = ? AND change NOT IN (SELECT id FROM changes WHERE undone IS NOT NULL)
             ORDER BY number, is_current, change"
        ))?;
        let mut rows = query.query([T::KIND])?;
        let mut pasts = Vec::<Past<T>>::new();
        while let Some(row) = rows.next()? {
            let Version { key: Key { uid, origin, .. }, rank, value, .. } = read(row)?;
            if pasts.last().is_none_or(|past| past.uid != uid) {
                let is_from_first_format = rank < FIRST_REAL_TIME;
                pasts.push(Past {
                    uid,
                    origin,
                    forms: Vec::new(),
                    is_deleted: false,
                    is_from_first_format,
                });
            }
            if let Some(past) = pasts.last_mut() {
                past.is_deleted = value.is_none();
                past.origin = past.origin.or(origin);
                past.forms.extend(value);
            }
        }
        Ok(pasts)
    }

    pub(super) fn check_every_version(&self) -> Result<()> {
        let mut query = self.0.prepare(&format!("SELECT {COLUMNS} FROM versions"))?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            checked_body(row)?;
        }
        Ok(())
    }

    pub(super) fn counter(&self, name: &str) -> Result<i64> {
        let mut query = self.0.prepare_cached("SELECT last FROM counters WHERE name = ?")?;
        Ok(query.query_row([name], |row| row.get(0)).optional()?.unwrap_or(0))
    }

    pub(super) fn raise_counter(&self, name: &str, last: i64) -> Result<()> {
        let sql = "INSERT INTO counters VALUES (?1, ?2) ON CONFLICT DO UPDATE SET last = ?2 WHERE last < ?2";
        self.0.prepare_cached(sql)?.execute((name, last))?;
        Ok(())
    }
}

/// What a change is known by.
#[derive(Debug, Clone, Copy)]
pub struct Stamp {
    id: i64,
    pub(super) uid: Uid,
    pub(super) time: i64,
    /// How many ticks have been handed out after `time`.
    ticks: i64,
}

impl Stamp {
    /// A clock that is behind must not make a change lose to the one that it corrects.
    pub(super) fn next(db: &Connection, uid: Uid, now: i64) -> Result<Self> {
        let id = super::file::number(db, "SELECT coalesce(max(id), 0) + 1 FROM changes")?;
        let time = now.max(Snapshot(db).counter(CLOCK)?.saturating_add(1));
        Ok(Self { id, uid, time, ticks: 0 })
    }
}

/// A write in progress, which one `undo` will reverse.
pub struct Change<'a> {
    snapshot: Snapshot<'a>,
    pub(super) id: i64,
    uid: Uid,
    time: i64,
    ticks: Cell<i64>,
    /// What the write before this one left.
    pub(super) finds: RefCell<Recent>,
    pub(super) leaves: RefCell<Recent>,
}

impl<'a> Deref for Change<'a> {
    type Target = Snapshot<'a>;

    fn deref(&self) -> &Snapshot<'a> {
        &self.snapshot
    }
}

impl<'a> Change<'a> {
    pub(super) fn begin(db: &'a Connection, stamp: Stamp, finds: Recent) -> Self {
        let Stamp { id, uid, time, ticks } = stamp;
        let leaves = RefCell::default();
        Self {
            snapshot: Snapshot(db),
            id,
            uid,
            time,
            ticks: ticks.into(),
            finds: finds.into(),
            leaves,
        }
    }

    /// Gives the stamp under which a further write can join this change, whose first words stay.
    pub(super) fn record(&self, role: Role, action: &str) -> Result<Stamp> {
        let Self { id, uid, time, .. } = *self;
        let sql = "INSERT INTO changes (id, uid, time, role, action) VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT (id) DO NOTHING";
        self.0.prepare_cached(sql)?.execute((id, uid, time, role.name(), action))?;
        self.raise_counter(CLOCK, time.saturating_add(self.ticks.get()))?;
        Ok(Stamp { id, uid, time, ticks: self.ticks.get() })
    }

    fn tick(&self) -> i64 {
        self.ticks.set(self.ticks.get() + 1);
        self.ticks.get()
    }

    pub(super) fn new_uid(&self) -> Uid {
        Uid::derived(self.uid.0, self.tick())
    }

    /// Stores the first versions of items, and gives each the next id of its kind.
    pub fn add_numbered<'v, T: Item + 'v>(
        &self,
        items: impl IntoIterator<Item = (&'v T, Uid, Option<i64>, Option<Uid>)>,
    ) -> Result<i64> {
        let mut number = self.counter(T::KIND)?;
        for (value, uid, origin, under) in items {
            number = number.saturating_add(1);
            self.add(Key { number, uid, origin }, under, value)?;
        }
        self.raise_counter(T::KIND, number)?;
        Ok(number)
    }

    /// Stores the first version of an item.
    pub(super) fn add<T: Item>(&self, key: Key, under: Option<Uid>, value: &T) -> Result<()> {
        self.insert(key, self.time.saturating_add(self.tick()), None, under, Some(value))
    }

    /// Stores a new version of an item, or its first; with no value, its deletion.
    pub(super) fn put<T: Item>(
        &self,
        key: Key,
        under: Option<Uid>,
        value: Option<&T>,
    ) -> Result<()> {
        let sql =
            "UPDATE versions SET is_current = 0 WHERE kind = ?1 AND number = ?2 AND change = (
                       SELECT change FROM versions WHERE kind = ?1 AND number = ?2 AND is_current
                       ORDER BY change DESC LIMIT 1)
                   RETURNING rank, iif(change = ?3, replaces, change)";
        let mut retire = self.0.prepare_cached(sql)?;
        let old =
            retire.query_row((T::KIND, key.number, self.id), |row| row.try_into()).optional()?;
        // A change has one version of an item: its last.
        let sql = "DELETE FROM versions WHERE kind = ? AND number = ? AND change = ?";
        self.0.prepare_cached(sql)?.execute((T::KIND, key.number, self.id))?;
        let (rank, replaces) = old.unwrap_or_else(|| (self.time.saturating_add(self.tick()), None));
        self.insert(key, rank, replaces, under, value)
    }

    fn insert<T: Item>(
        &self,
        Key { number, uid, origin }: Key,
        rank: i64,
        replaces: Option<i64>,
        under: Option<Uid>,
        value: Option<&T>,
    ) -> Result<()> {
        guard::check()?;
        let body = value.map(serde_json::to_string).transpose().map_err(damaged)?;
        let checksum = checksum(body.as_deref());
        let row =
            params![T::KIND, number, self.id, uid, rank, origin, under, replaces, checksum, body];
        self.0
            .prepare_cached("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?, 1, ?, ?)")?
            .execute(row)?;
        Ok(())
    }
}

impl FromSql for Uid {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_i64().map(Uid)
    }
}

impl ToSql for Uid {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.0.into())
    }
}
