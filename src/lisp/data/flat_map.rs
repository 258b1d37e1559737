//! A flat hash table: the fastest form of a large map, for as long as it has only one version.

use std::cell::OnceCell;

use hashbrown::HashTable;

use super::Value;
use super::compare::equal;
use super::trie::Trie;
use crate::lisp::{Error, Result};

type Slot = (u32, Value, Value);

#[derive(Default)]
pub struct FlatMap {
    slots: HashTable<Slot>,
    /// The same entries, built when their order or a second version is first needed.
    trie: OnceCell<Trie>,
}

/// The table looks at both ends of 64 bits.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The table's test of a slot cannot fail, so a failed comparison is kept in `failure`.
#[inline]
fn holds<'a>(
    hash: u32,
    key: &'a Value,
    failure: &'a mut Option<Error>,
) -> impl FnMut(&Slot) -> bool + 'a {
    move |slot| {
        slot.0 == hash
            && equal(&slot.1, key).map_err(|error| *failure = Some(error)).unwrap_or(false)
    }
}

impl FlatMap {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn get(&self, hash: u32, key: &Value) -> Result<Option<(&Value, &Value)>> {
        let mut failure = None;
        let found = self.slots.find(spread(hash), holds(hash, key, &mut failure));
        failure.map_or(Ok(found.map(|slot| (&slot.1, &slot.2))), Err)
    }

    /// The value of `key`, which is entered with nil if it is new.
    #[inline]
    pub fn entry(&mut self, hash: u32, key: Value) -> Result<&mut Value> {
        let mut failure = None;
        let entry =
            self.slots.entry(spread(hash), holds(hash, &key, &mut failure), |slot| spread(slot.0));
        failure.map_or(Ok(()), Err)?;
        Ok(&mut entry.or_insert_with(|| (hash, key, Value::Nil)).into_mut().2)
    }

    pub fn remove(&mut self, hash: u32, key: &Value) -> Result<()> {
        let mut failure = None;
        if let Ok(found) = self.slots.find_entry(spread(hash), holds(hash, key, &mut failure)) {
            found.remove();
        }
        failure.map_or(Ok(()), Err)
    }

    pub fn as_trie(&self) -> &Trie {
        self.trie.get_or_init(|| Trie::of(&mut self.slots.iter().collect::<Vec<_>>()))
    }

    pub fn take_trie(&mut self) -> Option<Trie> {
        self.trie.take()
    }
}
