//! Telling that the file holds what was written. SQLite checks only the shape of its pages.
//!
//! Every write keeps the sum of all rows' hashes up to date, and opening a log adds them up again,
//! and each index's too. A body is left to a checksum of its own, which is tested when it is read.

use rusqlite::ToSql;
use rusqlite::functions::{Aggregate, Context};
use rusqlite::types::ValueRef;

use super::Snapshot;
use crate::guard;
use crate::track::Result;
use crate::track::error::damaged;

/// The counter that holds the sum.
pub const SUM: &str = "checksum";

/// A table of `schema.sql`, as far as the checksum covers it.
pub struct Summed {
    name: &'static str,
    /// Those that count in the sum.
    pub columns: &'static str,
    /// Each one's name, the columns that it holds, and the rows.
    indexes: &'static [[&'static str; 3]],
}

pub const CHANGES: Summed = Summed {
    name: "changes",
    columns: "id, uid, time, role, action, brought, undone",
    indexes: &[["undoable", "id, brought, undone", "brought IS NULL AND undone IS NULL"]],
};

pub const VERSIONS: Summed = Summed {
    name: "versions",
    columns: "kind, number, change, uid, rank, origin, under, currency, day, not_before, is_whole, \
              replaces, is_current, checksum",
    indexes: &[
        [
            "written",
            "change, origin, replaces, kind, number",
            "origin IS NULL OR replaces IS NOT NULL",
        ],
        [
            "parts",
            "under, rank, is_current, kind, number, change",
            "under IS NOT NULL AND is_current",
        ],
        [
            "dated",
            "currency, kind, day, is_current, number, change",
            "day IS NOT NULL AND is_current",
        ],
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
    values.into_iter().map(hash_of).fold(5, mix)
}

/// `checksum(columns)` in SQL: the sum of the rows' hashes. That is far cheaper than fetching them.
pub struct Checksum;

impl Aggregate<i64, i64> for Checksum {
    fn init(&self, _: &mut Context) -> rusqlite::Result<i64> {
        Ok(0)
    }

    fn step(&self, row: &mut Context, sum: &mut i64) -> rusqlite::Result<()> {
        *sum = sum.wrapping_add(hash((0..row.len()).map(|at| row.get_raw(at))));
        guard::check().map_err(|stop| rusqlite::Error::UserFunctionError(stop.into()))
    }

    fn finalize(&self, _: &mut Context, sum: Option<i64>) -> rusqlite::Result<i64> {
        Ok(sum.unwrap_or(0))
    }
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

    /// Makes the assignments in the `chosen` rows, which must still be the chosen ones afterwards.
    pub(super) fn update(
        &self,
        Summed { name, columns, .. }: &Summed,
        assignments: &str,
        chosen: &str,
        params: &[&dyn ToSql],
    ) -> Result<()> {
        self.count_in(self.sum_of(columns, name, chosen, params)?.wrapping_neg());
        let sql = format!("UPDATE {name} SET {assignments} WHERE {chosen}");
        self.db.prepare_cached(&sql)?.execute(params)?;
        self.count_in(self.sum_of(columns, name, chosen, params)?);
        Ok(())
    }

    pub(super) fn delete(
        &self,
        Summed { name, columns, .. }: &Summed,
        chosen: &str,
        params: &[&dyn ToSql],
    ) -> Result<()> {
        self.count_in(self.sum_of(columns, name, chosen, params)?.wrapping_neg());
        self.db.prepare_cached(&format!("DELETE FROM {name} WHERE {chosen}"))?.execute(params)?;
        Ok(())
    }

    fn sum_of(&self, columns: &str, from: &str, rows: &str, params: &[&dyn ToSql]) -> Result<i64> {
        self.number(&format!("SELECT checksum({columns}) FROM {from} WHERE {rows}"), params)
    }

    /// Refuses a log in which anything but a body is not as it was written.
    pub(super) fn check_rows(&self) -> Result<()> {
        let mut sum = self.sum_of("name, last", "counters", "name <> ?", &[&SUM])?;
        for Summed { name, columns, indexes } in [CHANGES, VERSIONS] {
            // One pass over the table gives its own sum, and those that its indexes should have.
            let part =
                |[_, held, rows]: &[&str; 3]| format!(", checksum({held}) FILTER (WHERE {rows})");
            let parts: String = indexes.iter().map(part).collect();
            self.each(&format!("SELECT checksum({columns}){parts} FROM {name}"), [], |sums| {
                sum = sum.wrapping_add(sums.get(0)?);
                for (at, [index, held, rows]) in (1..).zip(indexes) {
                    let source = format!("{name} INDEXED BY {index}");
                    if self.sum_of(held, &source, rows, &[])? != sums.get::<_, i64>(at)? {
                        return Err(damaged("an index has changed on the disk"));
                    }
                }
                Ok(())
            })?;
        }
        let is_right = sum == self.counter(SUM)?.unwrap_or(0);
        if is_right { Ok(()) } else { Err(damaged("its checksum is wrong")) }
    }
}
