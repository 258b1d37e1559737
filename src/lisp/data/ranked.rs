//! The entries of a map that a comparator of the user's keeps in order.
//!
//! A tree needs an order that cannot fail or contradict itself, so this is a sequence with a binary search.

use std::cmp::Ordering;

use super::Value;
use super::compare::by_comparator;
use crate::lisp::Result;

#[derive(Clone)]
pub struct Ranked {
    pub comparator: Value,
    pub entries: imbl::GenericVector<(Value, Value), imbl::shared_ptr::RcK>,
}

impl Ranked {
    /// Where the key is, or else where it belongs.
    pub fn search(&self, key: &Value) -> Result<Result<usize, usize>> {
        let mut low = 0;
        let mut high = self.entries.len();
        while low < high {
            let middle = low.midpoint(high);
            match by_comparator(&self.comparator, key, &self.entries[middle].0)? {
                Ordering::Less => high = middle,
                Ordering::Greater => low = middle + 1,
                Ordering::Equal => return Ok(Ok(middle)),
            }
        }
        Ok(Err(low))
    }

    pub fn entry(&mut self, key: Value) -> Result<&mut Value> {
        let index = self.search(&key)?.unwrap_or_else(|index| {
            self.entries.insert(index, (key, Value::Nil));
            index
        });
        Ok(&mut self.entries[index].1)
    }
}
