//! Reading items of any kind from their versions.

use jiff::civil::Date;
use rusqlite::{Connection, Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Memo;
use super::migration::remnants;
use super::rows::{VersionRow, checked_texts, parsed};
use crate::track::error::damaged;
use crate::track::{Currency, Filter, Result, Uid};

/// Something that the log stores.
pub trait Item: Serialize + DeserializeOwned {
    /// Part of the log's format.
    const KIND: &'static str;

    /// None unless it holds money.
    fn filing(&self) -> Option<Filing> {
        None
    }

    /// What is stored of a new one, and under what, if that is not all of it.
    fn stored_in_part(&self) -> Result<Option<(Self, Uid)>> {
        Ok(None)
    }
}

/// What an item with money is found by.
pub struct Filing {
    pub currency: Option<Currency>,
    /// None until it counts.
    pub day: Option<Date>,
}

/// The kinds whose items have an id of the log's own, beside their identity.
pub const NUMBERED: [&str; 2] = [crate::track::Session::KIND, crate::track::Transaction::KIND];

/// What stays the same through all the versions of an item.
#[derive(Debug, Clone, Copy)]
pub struct Key {
    pub number: i64,
    pub uid: Uid,
    pub origin: Option<i64>,
}

impl Key {
    /// For a kind whose items have no id of the log's own.
    pub fn unnumbered(uid: Uid) -> Self {
        Self { number: uid.0, uid, origin: None }
    }

    /// From a row that begins with [`COLUMNS`].
    fn read(row: &Row) -> Result<Self> {
        Ok(Self { number: row.get(0)?, uid: row.get(1)?, origin: row.get(2)? })
    }
}

/// An item as it is now.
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
    pub fn key(&self) -> Key {
        Key { number: self.number, uid: self.uid, origin: self.origin }
    }

    /// With `value` as its body; with none, a deletion.
    pub fn holding<T: Item>(self, value: Option<&T>) -> Result<Self> {
        let body = value.map(serde_json::to_string).transpose().map_err(damaged)?;
        Ok(Self { kind: T::KIND.into(), body, ..self }.filed_as(value))
    }

    /// With the currency and day under which the index `dated` finds `value`.
    pub fn filed_as<T: Item>(self, value: Option<&T>) -> Self {
        let Some(Filing { currency, day }) = value.and_then(T::filing) else {
            return Self { currency: None, day: None, ..self };
        };
        let code = currency.as_ref().map_or("", Currency::code);
        Self { currency: Some(code.into()), day: day.map(day_number), ..self }
    }

    /// The `not_before` of a version that is made at `time`, and follows this one, which was made
    /// at `own_time`.
    pub fn to_follow(&self, own_time: i64, time: i64) -> i64 {
        let counted = self.not_before.max(own_time);
        // A tie goes by the clocks. So a step ahead is needed only where they would get it wrong, and
        // the edits that follow one from the future are ordered by their own times again.
        if time <= own_time { counted.saturating_add(1) } else { counted }
    }
}

impl Snapshot<'_> {
    /// In the order in which they were made.
    pub(super) fn all<T: Item>(&self) -> Result<Vec<Version<T>>> {
        self.current("WHERE kind = ? AND is_current", [T::KIND], |_| true)
    }

    /// Of the items that are under nothing, all that `filter` admits, and some others.
    pub(super) fn candidates<T: Item>(&self, filter: &Filter) -> Result<Vec<Version<T>>> {
        let wanted = filter.test_of_json();
        let days = filter.days();
        let month = filter.month.map(|(_, month)| month);
        if days == [Date::MIN, Date::MAX] && month.is_none() && filter.currency.is_none() {
            let rest = "WHERE kind = ? AND is_current AND under IS NULL";
            return self.current(rest, [T::KIND], wanted);
        }

        // With `day IS NOT NULL` as well, SQLite would take that for the lower bound.
        let rest = "INDEXED BY dated WHERE currency = ? AND kind = ? AND day BETWEEN ? AND ?
                    AND (?5 IS NULL OR day / 100 % 100 = ?5) AND is_current AND under IS NULL";
        let [first, last] = days.map(day_number);

        // The index begins with the currency, so each is searched on its own. A plain amount may be in any.
        let mut found = Vec::new();
        for currency in self.currencies()? {
            if currency.is_none() || filter.currency.is_none_or(|wanted| wanted == currency) {
                let code = currency.as_ref().map_or("", Currency::code);
                found.extend(self.current(rest, (code, T::KIND, first, last, month), &wanted)?);
            }
        }
        Ok(in_order(found))
    }

    /// The parts of `whole`, in their order.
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

    /// The items whose current versions the SQL in `rest` picks. Only `wanted` bodies are parsed.
    fn current<T: Item>(
        &self,
        rest: &str,
        params: impl Params,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Version<T>>> {
        let mut found = Vec::new();
        self.each(&format!("SELECT {COLUMNS} FROM versions {rest}"), params, |row| {
            if let Some(value) = read_body(row, &wanted)? {
                found.push(Version {
                    key: Key::read(row)?,
                    under: row.get(3)?,
                    rank: row.get(4)?,
                    value,
                });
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
        let first_uids = self.first_uids_of_imports()?;

        // An item's rows come together, with the current one last.
        let mut pasts = Vec::<Past<T>>::new();
        self.each(&sql, [T::KIND], |row| {
            let key = Key::read(row)?;
            if pasts.last().is_none_or(|past| past.uid != key.uid) {
                pasts.push(Past {
                    number: key.number,
                    uid: key.uid,
                    origin: key.origin,
                    forms: Vec::new(),
                    imports: Vec::new(),
                    plain_currency: pinned.get(&key.uid).copied().or(home),
                    is_deleted: false,
                    is_from_first_format: remnants::is_from_first_format(row.get(4)?),
                });
            }
            let Some(past) = pasts.last_mut() else { return Ok(()) };

            let form = read_body(row, |_| true)?;
            past.is_deleted = form.is_none();
            past.origin = past.origin.or(key.origin);
            if let Some(form) = form {
                past.forms.push(form);
                let import: Option<Uid> = row.get(8)?;
                past.imports.push(import.map(|uid| *first_uids.get(&uid).unwrap_or(&uid)));
            }
            Ok(())
        })?;
        Ok(pasts)
    }
}
