//! The rows of `schema.sql`, which says what each column means.

use std::borrow::Cow;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{OptionalExtension, Params, Row, ToSql, params_from_iter};
use serde::de::DeserializeOwned;

use super::Snapshot;
use super::checksum::{CHANGES, VERSIONS, hash};
use crate::guard;
use crate::track::error::damaged;
use crate::track::{Result, Uid};

/// SQLite finds the place of each next row faster within one statement.
const ROWS_AT_ONCE: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Write,
    Import,
    Merge,
}

impl Role {
    fn name(self) -> &'static str {
        ["write", "import", "merge"][self as usize]
    }
}

#[derive(Debug, Clone)]
pub struct ChangeRow {
    pub id: i64,
    pub uid: Uid,
    pub time: i64,
    pub role: Role,
    pub action: String,
    pub brought: Option<i64>,
    pub undone: Option<i64>,
}

#[derive(Debug, Clone, Default)]
pub struct VersionRow {
    pub kind: Cow<'static, str>,
    pub number: i64,
    pub change: i64,
    pub uid: Uid,
    pub rank: i64,
    pub origin: Option<i64>,
    pub under: Option<Uid>,
    pub currency: Option<String>,
    pub day: Option<i64>,
    pub not_before: i64,
    pub is_whole: bool,
    pub replaces: Option<i64>,
    pub is_current: bool,
    pub base: Option<String>,
    pub body: Option<String>,
}

fn number(number: impl Into<Option<i64>>) -> ValueRef<'static> {
    number.into().map_or(ValueRef::Null, ValueRef::Integer)
}

fn text<'t>(text: impl Into<Option<&'t str>>) -> ValueRef<'t> {
    text.into().map_or(ValueRef::Null, ValueRef::from)
}

fn checksum(base: ValueRef, body: ValueRef) -> i64 {
    hash([base, body]) >> 32
}

/// The base and the body, in a row that has their checksum and then them from column `at` on.
pub fn checked_texts<'r>(row: &'r Row, at: usize) -> Result<[Option<&'r str>; 2]> {
    let base = row.get_ref(at + 1)?;
    let body = row.get_ref(at + 2)?;
    if checksum(base, body) != row.get::<_, i64>(at)? {
        return Err(damaged("an entry has changed on the disk"));
    }
    Ok([base.as_str_or_null().map_err(damaged)?, body.as_str_or_null().map_err(damaged)?])
}

pub fn parsed<T: DeserializeOwned>(body: Option<&str>) -> Result<Option<T>> {
    body.map(serde_json::from_str).transpose().map_err(damaged)
}

impl VersionRow {
    /// From the first seven columns, which the second format had too.
    pub fn named_by(row: &Row) -> rusqlite::Result<Self> {
        let (kind, number, change, uid, rank, origin, under) = row.try_into()?;
        Ok(Self {
            kind: Cow::Owned(kind),
            number,
            change,
            uid,
            rank,
            origin,
            under,
            ..Self::default()
        })
    }

    fn read(row: &Row) -> Result<Self> {
        let [base, body] = checked_texts(row, 13)?.map(|text| text.map(str::to_owned));
        Ok(Self {
            currency: row.get(7)?,
            day: row.get(8)?,
            not_before: row.get(9)?,
            is_whole: row.get(10)?,
            replaces: row.get(11)?,
            is_current: row.get(12)?,
            base,
            body,
            ..Self::named_by(row)?
        })
    }

    fn values(&self) -> [ValueRef<'_>; 16] {
        let base = text(self.base.as_deref());
        let body = text(self.body.as_deref());
        [
            text(&*self.kind),
            number(self.number),
            number(self.change),
            number(self.uid.0),
            number(self.rank),
            number(self.origin),
            number(self.under.map(|uid| uid.0)),
            text(self.currency.as_deref()),
            number(self.day),
            number(self.not_before),
            number(i64::from(self.is_whole)),
            number(self.replaces),
            number(i64::from(self.is_current)),
            number(checksum(base, body)),
            base,
            body,
        ]
    }
}

impl Snapshot<'_> {
    pub(super) fn each(
        &self,
        sql: &str,
        params: impl Params,
        mut take: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let mut query = self.db.prepare_cached(sql)?;
        let mut rows = query.query(params)?;
        while let Some(row) = rows.next()? {
            guard::check()?;
            take(row)?;
        }
        Ok(())
    }

    /// The one value that `sql` gives.
    pub(super) fn number(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.db.prepare_cached(sql)?.query_row(params, |row| row.get(0))?)
    }

    pub(super) fn change_rows(&self, rest: &str, params: impl Params) -> Result<Vec<ChangeRow>> {
        let mut found = Vec::new();
        self.each(&format!("SELECT {} FROM changes {rest}", CHANGES.columns), params, |row| {
            let (id, uid, time, role, action, brought, undone) = row.try_into()?;
            found.push(ChangeRow { id, uid, time, role, action, brought, undone });
            Ok(())
        })?;
        Ok(found)
    }

    pub(super) fn change_row(&self, id: i64) -> Result<ChangeRow> {
        self.change_rows("WHERE id = ?", [id])?.pop().ok_or_else(|| damaged("a change is missing"))
    }

    pub(super) fn version_rows(&self, rest: &str, params: impl Params) -> Result<Vec<VersionRow>> {
        let mut found = Vec::new();
        let sql = format!("SELECT {}, base, body FROM versions {rest}", VERSIONS.columns);
        self.each(&sql, params, |row| VersionRow::read(row).map(|row| found.push(row)))?;
        Ok(found)
    }

    pub(super) fn check_bodies(&self) -> Result<()> {
        let sql = "SELECT checksum, base, body FROM versions";
        self.each(sql, [], |row| checked_texts(row, 0).map(drop))
    }

    pub(super) fn insert_change(&self, change: &ChangeRow) -> Result<()> {
        let values = [
            number(change.id),
            number(change.uid.0),
            number(change.time),
            text(change.role.name()),
            text(&*change.action),
            number(change.brought),
            number(change.undone),
        ];
        self.count_in(hash(values));
        let mut insert = self.db.prepare_cached("INSERT INTO changes VALUES (?,?,?,?,?,?,?)")?;
        Ok(insert.execute(values.map(ToSqlOutput::Borrowed)).map(drop)?)
    }

    pub(super) fn insert_versions(
        &self,
        rows: impl IntoIterator<Item = Result<VersionRow>>,
    ) -> Result<()> {
        const ROW: &str = "(?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)";
        let mut rows = rows.into_iter();
        loop {
            guard::check()?;
            let some = rows.by_ref().take(ROWS_AT_ONCE).collect::<Result<Vec<_>>>()?;
            let at_once = if some.len() == ROWS_AT_ONCE { ROWS_AT_ONCE } else { 1 };
            // The whole write is taken back after a failure, so no statement needs a journal.
            let sql =
                format!("INSERT OR FAIL INTO versions VALUES {}", vec![ROW; at_once].join(","));
            let mut insert = self.db.prepare_cached(&sql)?;
            for rows in some.chunks(at_once) {
                let values = rows.iter().map(VersionRow::values);
                let values = values.inspect(|[counted @ .., _, _]| self.count_in(hash(*counted)));
                insert.execute(params_from_iter(values.flatten().map(ToSqlOutput::Borrowed)))?;
            }
            if some.len() < ROWS_AT_ONCE {
                return Ok(());
            }
        }
    }

    pub(super) fn set_current(&self, row: &VersionRow, is_current: bool) -> Result<()> {
        self.alter_version(row, Some(if is_current { "is_current = 1" } else { "is_current = 0" }))
    }

    /// With no assignments, deletes it.
    pub(super) fn alter_version(&self, row: &VersionRow, assignments: Option<&str>) -> Result<()> {
        let key: [&dyn ToSql; 3] = [&row.kind, &row.number, &row.change];
        self.alter(&VERSIONS, assignments, "kind = ? AND number = ? AND change = ?", &key)
    }

    pub(super) fn set_undone(&self, change: i64, by: Option<i64>) -> Result<()> {
        let by =
            by.map_or("NULL".into(), |by| if by == change { "id".into() } else { by.to_string() });
        self.alter(&CHANGES, Some(&format!("undone = {by}")), "id = ?", &[&change])
    }

    pub(super) fn counter(&self, name: &str) -> Result<Option<i64>> {
        let mut query = self.db.prepare_cached("SELECT last FROM counters WHERE name = ?")?;
        Ok(query.query_row([name], |row| row.get(0)).optional()?)
    }

    pub(super) fn set_counter(&self, name: &str, last: i64) -> Result<()> {
        let hash_at = |last| hash([text(name), number(last)]);
        let old = self.counter(name)?;
        if old != Some(last) {
            self.count_in(hash_at(last).wrapping_sub(old.map_or(0, hash_at)));
            self.store_counter(name, last)?;
        }
        Ok(())
    }

    pub(super) fn store_counter(&self, name: &str, last: i64) -> Result<()> {
        let sql = "INSERT INTO counters VALUES (?1, ?2) ON CONFLICT DO UPDATE SET last = ?2";
        Ok(self.db.prepare_cached(sql)?.execute((name, last)).map(drop)?)
    }
}

impl FromSql for Role {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let name = value.as_str()?;
        let known =
            [Self::Write, Self::Import, Self::Merge].into_iter().find(|it| it.name() == name);
        known.ok_or(FromSqlError::InvalidType)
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
