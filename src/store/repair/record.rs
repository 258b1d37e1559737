//! One row, as SQLite lays it out in a file: <https://sqlite.org/fileformat2.html#record_format>.

use rusqlite::types::{FromSql, ValueRef};

use super::super::checksum::{SUM, hash};

const MOST_COLUMNS: usize = 16;
/// Of a version's columns, the two texts at the end count through their own checksum.
const SUMMED_COLUMNS: usize = 14;

/// The table or index that a row belongs to. No two have the same columns, so a row tells by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Changes,
    Versions,
    Counters,
    Undoable,
    Written,
    Parts,
    Dated,
}

impl Shape {
    /// Each with its name in `schema.sql`.
    pub const ALL: [(Self, &str); 7] = [
        (Self::Changes, "changes"),
        (Self::Versions, "versions"),
        (Self::Counters, "counters"),
        (Self::Undoable, "undoable"),
        (Self::Written, "written"),
        (Self::Parts, "parts"),
        (Self::Dated, "dated"),
    ];

    pub fn is_index(self) -> bool {
        !matches!(self, Self::Changes | Self::Versions | Self::Counters)
    }
}

pub struct Record<'p> {
    values: [ValueRef<'p>; MOST_COLUMNS],
    count: usize,
    /// How many of the payload's bytes the log's checksum covers.
    pub summed_bytes: usize,
}

/// A number of variable length, and that length.
pub fn varint(bytes: &[u8]) -> Option<(u64, usize)> {
    let mut number = 0;
    for (at, &byte) in bytes.iter().enumerate().take(9) {
        if at == 8 {
            return Some((number << 8 | u64::from(byte), 9));
        }
        number = number << 7 | u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some((number, at + 1));
        }
    }
    None
}

/// The value of this serial type that `bytes` begin with, and its length. A log has no other types.
fn value(serial_type: u64, bytes: &[u8]) -> Option<(ValueRef<'_>, usize)> {
    let length = match serial_type {
        0 => return Some((ValueRef::Null, 0)),
        8 => return Some((ValueRef::Integer(0), 0)),
        9 => return Some((ValueRef::Integer(1), 0)),
        1..=4 => serial_type as usize,
        5 => 6,
        6 => 8,
        13.. if serial_type % 2 == 1 => {
            let length = usize::try_from((serial_type - 13) / 2).ok()?;
            return Some((ValueRef::Text(bytes.get(..length)?), length));
        }
        _ => return None,
    };

    // The first byte carries the sign.
    let (first, rest) = bytes.get(..length)?.split_first()?;
    let mut number = i64::from(*first as i8);
    for &byte in rest {
        number = number << 8 | i64::from(byte);
    }
    Some((ValueRef::Integer(number), length))
}

impl<'p> Record<'p> {
    /// None unless its columns fill the payload exactly.
    pub fn read(payload: &'p [u8]) -> Option<Self> {
        let (header_length, skipped) = varint(payload)?;
        let mut end = usize::try_from(header_length).ok()?;
        let mut types = payload.get(skipped..end)?;

        let mut record = Self { values: [ValueRef::Null; MOST_COLUMNS], count: 0, summed_bytes: 0 };
        while !types.is_empty() {
            let (serial_type, skipped) = varint(types)?;
            types = &types[skipped..];

            let (found, length) = value(serial_type, &payload[end..])?;
            *record.values.get_mut(record.count)? = found;
            record.count += 1;
            end += length;
            if record.count <= SUMMED_COLUMNS {
                record.summed_bytes = end;
            }
        }
        (end == payload.len()).then_some(record)
    }

    pub fn shape(&self) -> Option<Shape> {
        Some(match (self.count, self.values[0]) {
            (2, _) => Shape::Counters,
            (3, _) => Shape::Undoable,
            (5, _) => Shape::Written,
            (6, ValueRef::Text(_)) => Shape::Dated,
            (6, _) => Shape::Parts,
            (7, _) => Shape::Changes,
            (16, _) => Shape::Versions,
            _ => return None,
        })
    }

    pub fn raw(&self, column: usize) -> ValueRef<'p> {
        self.values[column]
    }

    /// None if the column holds another type.
    pub fn get<T: FromSql>(&self, column: usize) -> Option<T> {
        T::column_result(self.values[column]).ok()
    }

    /// The hash of these columns, in this order.
    pub fn hash_of(&self, columns: &[usize]) -> i64 {
        hash(columns.iter().map(|&column| self.values[column]))
    }

    pub fn hash_of_all(&self) -> i64 {
        hash(self.values[..self.count.min(SUMMED_COLUMNS)].iter().copied())
    }

    /// The log's checksum, if this is the row that holds it.
    pub fn stored_sum(&self) -> Option<i64> {
        let is_sum = self.count == 2 && self.values[0] == ValueRef::from(SUM);
        self.get(1).filter(|_| is_sum)
    }

    /// What it adds to a balance that is zero over all the rows of a sound log.
    pub fn share(&self) -> i64 {
        match (self.stored_sum(), self.shape()) {
            (Some(sum), _) => sum.wrapping_neg(),
            (None, Some(shape)) if !shape.is_index() => self.hash_of_all(),
            _ => 0,
        }
    }
}
