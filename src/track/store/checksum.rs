//! Telling that the file holds what was written. SQLite checks only the shape of its pages.
//!
//! Every write keeps the sum of all rows' hashes up to date, and opening a log adds them up again,
//! and each index's too. A body is left to a checksum of its own, which is tested when it is read.

use rusqlite::types::ValueRef;
use rusqlite::{Row, ToSql, params_from_iter};

use super::Snapshot;
use crate::guard;
use crate::track::Result;
use crate::track::error::damaged;

/// The counter that holds the sum.
const SUM: &str = "checksum";
const SEED: i64 = 5;

pub struct Table {
    name: &'static str,
    /// Those that count in the sum.
    pub columns: &'static str,
    /// Each one's name, the columns that it holds, and the rows.
    indexes: &'static [[&'static str; 3]],
}

pub const CHANGES: Table = Table {
    name: "changes",
    columns: "id, uid, time, role, action, brought, undone",
    indexes: &[["undoable", "id", "brought IS NULL AND undone IS NULL"]],
};

pub const VERSIONS: Table = Table {
    name: "versions",
    columns: "kind, number, change, uid, rank, origin, under, currency, day, not_before, is_whole, \
              replaces, is_current, checksum",
    indexes: &[
        ["written", "change, kind, number", "origin IS NULL OR replaces IS NOT NULL"],
        ["parts", "under, rank, kind, number, change", "under IS NOT NULL AND is_current"],
        ["dated", "currency, kind, day, number, change", "day IS NOT NULL AND is_current"],
    ],
};

/// Part of the log's format. Each step can be reversed, so a change to one word always shows.
fn mix(hash: i64, word: i64) -> i64 {
    let product = (hash ^ word).wrapping_mul(0x2545_f491_4f6c_dd1d);
    product ^ (product as u64 >> 29) as i64
}

fn hash_of(value: ValueRef) -> i64 {
    match value {
        ValueRef::Null => 1,
        ValueRef::Integer(number) => mix(2, number).wrapping_add(2),
        ValueRef::Text(text) => {
            let (words, rest) = text.as_chunks::<8>();
            let rest = rest.iter().fold(1, |word, &byte| word << 8 | i64::from(byte));
            words.iter().fold(mix(3, rest), |hash, word| mix(hash, i64::from_le_bytes(*word)))
        }
        ValueRef::Real(_) | ValueRef::Blob(_) => 4,
    }
}

pub fn hash<'v>(values: impl IntoIterator<Item = ValueRef<'v>>) -> i64 {
    values.into_iter().map(hash_of).fold(SEED, mix)
}

impl Snapshot<'_> {
    /// Notes rows that were added or, with a negative `hash`, removed.
    pub(super) fn count_in(&self, hash: i64) {
        self.memo.uncounted.update(|sum| sum.wrapping_add(hash));
    }

    /// Ends every write.
    pub(super) fn store_checksum(&self) -> Result<()> {
        match self.memo.uncounted.take() {
            0 => Ok(()),
            more => self.store_counter(SUM, self.counter(SUM)?.unwrap_or(0).wrapping_add(more)),
        }
    }

    /// Makes the assignments in the `chosen` rows, which must stay so; with none, deletes them.
    pub(super) fn alter(
        &self,
        Table { name, columns, .. }: &Table,
        assignments: Option<&str>,
        chosen: &str,
        params: &[&dyn ToSql],
    ) -> Result<()> {
        let select = format!("SELECT {columns} FROM {name} WHERE {chosen}");
        self.count_in(self.sum_of(&select, params)?.wrapping_neg());
        let sql = match assignments {
            Some(assignments) => format!("UPDATE {name} SET {assignments} WHERE {chosen}"),
            None => format!("DELETE FROM {name} WHERE {chosen}"),
        };
        self.db.prepare_cached(&sql)?.execute(params)?;
        if assignments.is_some() {
            self.count_in(self.sum_of(&select, params)?);
        }
        Ok(())
    }

    fn sum_of(&self, sql: &str, params: &[&dyn ToSql]) -> Result<i64> {
        let mut sum = 0_i64;
        let width = self.db.prepare_cached(sql)?.column_count();
        self.each(sql, params_from_iter(params), |row| {
            sum = sum.wrapping_add(hash((0..width).map(|at| row.get_ref_unwrap(at))));
            Ok(())
        })?;
        Ok(sum)
    }

    pub(super) fn each(
        &self,
        sql: &str,
        params: impl rusqlite::Params,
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

    /// Refuses a log in which anything but a body is not as it was written.
    pub(super) fn check_rows(&self) -> Result<()> {
        let counters = self.sum_of("SELECT name, last FROM counters WHERE name <> ?", &[&SUM])?;
        let sum = self.checked_sum(&CHANGES)?.wrapping_add(self.checked_sum(&VERSIONS)?);
        if sum.wrapping_add(counters) != self.counter(SUM)?.unwrap_or(0) {
            return Err(damaged("its checksum is wrong"));
        }
        Ok(())
    }

    /// The sum of a table whose indexes agree with it. Each is gone through once.
    fn checked_sum(&self, Table { name, columns, indexes }: &Table) -> Result<i64> {
        let names: Vec<&str> = columns.split(", ").collect();
        let place = |column| names.iter().position(|name| *name == column);
        let places = |held: &'static str| Vec::from_iter(held.split(", ").filter_map(place));
        let mut expected = Vec::from_iter(indexes.iter().map(|[_, held, _]| (places(held), 0_i64)));
        let conditions: String = indexes.iter().map(|[.., rows]| format!(", {rows}")).collect();
        let (mut sum, mut hashes) = (0_i64, Vec::new());
        self.each(&format!("SELECT {columns}{conditions} FROM {name}"), [], |row| {
            hashes.clear();
            hashes.extend((0..names.len()).map(|at| hash_of(row.get_ref_unwrap(at))));
            sum = sum.wrapping_add(hashes.iter().copied().fold(SEED, mix));
            for (at, (places, sum)) in (names.len()..).zip(&mut expected) {
                if row.get_ref_unwrap(at) == ValueRef::Integer(1) {
                    *sum = sum.wrapping_add(places.iter().map(|&at| hashes[at]).fold(SEED, mix));
                }
            }
            Ok(())
        })?;
        for ([index, held, rows], (_, expected)) in indexes.iter().zip(expected) {
            let sql = format!("SELECT {held} FROM {name} INDEXED BY {index} WHERE {rows}");
            if self.sum_of(&sql, &[])? != expected {
                return Err(damaged("an index has changed on the disk"));
            }
        }
        Ok(sum)
    }
}
