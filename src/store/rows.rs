//! The rows of `schema.sql`, which says what each column means.

use std::borrow::Cow;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{OptionalExtension, Params, Row, ToSql, params_from_iter};
use serde::de::DeserializeOwned;

use super::Snapshot;
use super::checksum::{CHANGES, VERSIONS, hash};
use super::repair::name_of;
use super::resolve::ItemId;
use crate::guard;
use crate::platform::text::one_line;
use crate::track::error::damaged;
use crate::track::{Result, Uid};

/// SQLite finds the place of each next row faster within one statement.
const ROWS_AT_ONCE: usize = 50;
const ONE_VERSION: &str = "kind = ? AND number = ? AND change = ?";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Write,
    Import,
    Merge,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::Write => "write",
            Self::Import => "import",
            Self::Merge => "merge",
        }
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

pub fn checksum(base: ValueRef, body: ValueRef) -> i64 {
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

pub fn from_body<T: DeserializeOwned>(body: &str) -> Result<T> {
    serde_json::from_str(body).map_err(damaged)
}

/// None for a deletion.
pub fn parsed<T: DeserializeOwned>(body: Option<&str>) -> Result<Option<T>> {
    body.map(from_body).transpose()
}

impl VersionRow {
    /// From a row with all the columns of `schema.sql`, in their order.
    fn read(row: &Row) -> Result<Self> {
        let [base, body] = checked_texts(row, 13)?;
        Ok(Self {
            kind: Cow::Owned(row.get(0)?),
            number: row.get(1)?,
            change: row.get(2)?,
            uid: row.get(3)?,
            rank: row.get(4)?,
            origin: row.get(5)?,
            under: row.get(6)?,
            currency: row.get(7)?,
            day: row.get(8)?,
            not_before: row.get(9)?,
            is_whole: row.get(10)?,
            replaces: row.get(11)?,
            is_current: row.get(12)?,
            base: base.map(str::to_owned),
            body: body.map(str::to_owned),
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
    /// Hands each row of the query to `take`, and can be interrupted between them.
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

    /// `rest` is the SQL that follows the table's name.
    pub(super) fn change_rows(&self, rest: &str, params: impl Params) -> Result<Vec<ChangeRow>> {
        let mut found = Vec::new();
        self.each(&format!("SELECT {} FROM changes {rest}", CHANGES.columns), params, |row| {
            let (id, uid, time, role, action, brought, undone): (_, _, _, _, String, _, _) =
                row.try_into()?;
            // An earlier release may have stored a venue's line end in it.
            let action = one_line(&action).into_owned();
            found.push(ChangeRow { id, uid, time, role, action, brought, undone });
            Ok(())
        })?;
        Ok(found)
    }

    pub(super) fn change_row(&self, id: i64) -> Result<ChangeRow> {
        self.change_rows("WHERE id = ?", [id])?.pop().ok_or_else(|| damaged("a change is missing"))
    }

    /// `rest` is the SQL that follows the table's name.
    pub(super) fn version_rows(&self, rest: &str, params: impl Params) -> Result<Vec<VersionRow>> {
        let mut found = Vec::new();
        let sql = format!("SELECT {}, base, body FROM versions {rest}", VERSIONS.columns);
        self.each(&sql, params, |row| {
            found.push(VersionRow::read(row)?);
            Ok(())
        })?;
        Ok(found)
    }

    pub(super) fn check_bodies(&self) -> Result<()> {
        self.each("SELECT checksum, base, body, kind, number, day FROM versions", [], |row| {
            if checked_texts(row, 0).is_ok() {
                return Ok(());
            }
            let name = name_of(&ItemId { kind: row.get(3)?, number: row.get(4)? }, row.get(5)?);
            Err(damaged(format!("the record of {name} has changed on the disk")))
        })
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
        insert.execute(values.map(ToSqlOutput::Borrowed))?;
        Ok(())
    }

    /// Takes the rows as they come, so that an import never holds all its bodies at once.
    pub(super) fn insert_versions(
        &self,
        rows: impl IntoIterator<Item = Result<VersionRow>>,
    ) -> Result<()> {
        let mut rows = rows.into_iter();
        loop {
            guard::check()?;
            let batch = rows.by_ref().take(ROWS_AT_ONCE).collect::<Result<Vec<_>>>()?;
            if batch.len() < ROWS_AT_ONCE {
                // The rest goes singly, so that only two statements are ever compiled.
                return self.insert_in_chunks(&batch, 1);
            }
            self.insert_in_chunks(&batch, ROWS_AT_ONCE)?;
        }
    }

    fn insert_in_chunks(&self, rows: &[VersionRow], at_once: usize) -> Result<()> {
        // The currency is copied by `||`. A bound '' points nowhere, which makes memcmp slow in its index.
        const ROW: &str = "(?,?,?,?,?,?,?,?||'',?,?,?,?,?,?,?,?)";
        // The whole write is taken back after a failure, so no statement needs a journal.
        let sql = format!("INSERT OR FAIL INTO versions VALUES {}", vec![ROW; at_once].join(","));
        let mut insert = self.db.prepare_cached(&sql)?;

        for chunk in rows.chunks(at_once) {
            let values = chunk.iter().flat_map(|row| self.counted_values(row));
            insert.execute(params_from_iter(values.map(ToSqlOutput::Borrowed)))?;
        }
        Ok(())
    }

    /// Adds the row to the log's checksum. Its two texts count through their own.
    fn counted_values<'r>(&self, row: &'r VersionRow) -> [ValueRef<'r>; 16] {
        let values = row.values();
        let [counted @ .., _base, _body] = values;
        self.count_in(hash(counted));
        values
    }

    pub(super) fn set_current(&self, row: &VersionRow, is_current: bool) -> Result<()> {
        let assignment = if is_current { "is_current = 1" } else { "is_current = 0" };
        self.update(&VERSIONS, assignment, ONE_VERSION, &[&row.kind, &row.number, &row.change])
    }

    pub(super) fn delete_version(&self, row: &VersionRow) -> Result<()> {
        self.delete(&VERSIONS, ONE_VERSION, &[&row.kind, &row.number, &row.change])
    }

    /// Marks a change as undone `by` itself or a merge; with none, as standing.
    pub(super) fn set_undone(&self, change: i64, by: Option<i64>) -> Result<()> {
        let assignment = match by {
            None => "undone = NULL".into(),
            // Without the number, every undo uses one compiled statement. The words go with the
            // versions, but a merge's hold only a file's name.
            Some(by) if by == change => {
                self.memo.has_undone.set(true);
                "undone = id, action = CASE role WHEN 'merge' THEN action ELSE '' END".into()
            }
            Some(by) => format!("undone = {by}"),
        };
        self.update(&CHANGES, &assignment, "id = ?", &[&change])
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

    /// Leaves the checksum as it is, which is right only for the checksum's own counter.
    pub(super) fn store_counter(&self, name: &str, last: i64) -> Result<()> {
        let sql = "INSERT INTO counters VALUES (?1, ?2) ON CONFLICT DO UPDATE SET last = ?2";
        self.db.prepare_cached(sql)?.execute((name, last))?;
        Ok(())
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
