//! The persistent map, which also backs sets.

use std::cmp::Ordering;
use std::ops::Bound;
use std::rc::Rc;

use super::compare::{compare, equal};
use super::hash::hash;
use super::table::Table;
use super::trie::{Trie, Walk};
use super::{Value, drop_nested};
use crate::lisp::Result;

type Tree = imbl::GenericOrdMap<SortKey, Value, imbl::shared_ptr::RcK>;

#[derive(Clone, Default)]
pub struct Map(Layout);

enum Layout {
    Listed(Vec<(Value, Value)>),
    Table(Box<Table>),
    Hashed(Trie, usize),
    Sorted(Tree),
}

impl Clone for Layout {
    /// A second version of a large map shares a trie with the first.
    fn clone(&self) -> Self {
        match self {
            Layout::Listed(entries) => Layout::Listed(entries.clone()),
            Layout::Table(table) => Layout::Hashed(table.as_trie().clone(), table.len()),
            Layout::Hashed(trie, count) => Layout::Hashed(trie.clone(), *count),
            Layout::Sorted(tree) => Layout::Sorted(tree.clone()),
        }
    }
}

impl Default for Layout {
    fn default() -> Self {
        Layout::Listed(Vec::new())
    }
}

impl Map {
    /// As in Clojure, a map keeps the order of insertion up to this size.
    pub const MOST_LISTED: usize = 8;

    /// A map that keeps the order of `entries`, whose keys must all differ.
    pub fn listed(entries: Vec<(Value, Value)>) -> Self {
        Self(Layout::Listed(entries))
    }

    pub fn hashed() -> Self {
        Self(Layout::Table(Box::default()))
    }

    #[inline(never)]
    pub fn hashed_from(entries: &[(Value, Value)]) -> Result<Self> {
        let mut map = Self::hashed();
        entries.iter().try_for_each(|(key, value)| map.insert(key.clone(), value.clone()))?;
        Ok(map)
    }

    pub fn sorted() -> Self {
        Self(Layout::Sorted(Tree::new()))
    }

    /// An empty map that will order its keys as this one does.
    pub fn emptied(&self) -> Self {
        if self.is_sorted() { Self::sorted() } else { Self::default() }
    }

    pub fn is_sorted(&self) -> bool {
        matches!(self.0, Layout::Sorted(_))
    }

    pub fn len(&self) -> usize {
        match &self.0 {
            Layout::Listed(entries) => entries.len(),
            Layout::Table(table) => table.len(),
            Layout::Hashed(_, count) => *count,
            Layout::Sorted(tree) => tree.len(),
        }
    }

    /// The key as it is stored, and its value.
    #[inline]
    pub fn find(&self, key: &Value) -> Result<Option<(&Value, &Value)>> {
        Ok(match &self.0 {
            Layout::Listed(entries) => {
                position(entries, key)?.map(|index| (&entries[index].0, &entries[index].1))
            }
            Layout::Table(table) => table.get(hash(key)?, key)?,
            Layout::Hashed(trie, _) => trie.get(hash(key)?, key)?,
            Layout::Sorted(tree) => tree
                .get_key_value(&SortKey::fitting(tree, key)?)
                .map(|(key, value)| (&key.0, value)),
        })
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Result<Option<&Value>> {
        Ok(self.find(key)?.map(|(_, value)| value))
    }

    /// A table that has needed its trie would have to build it again after each change, so it gives way to it.
    #[inline]
    fn changeable(&mut self) -> &mut Layout {
        if let Layout::Table(table) = &mut self.0
            && let Some(trie) = table.take_trie()
        {
            self.0 = Layout::Hashed(trie, table.len());
        }
        &mut self.0
    }

    /// The value of `key`, which is entered with nil if it is new.
    pub fn entry(&mut self, key: Value) -> Result<&mut Value> {
        let mut listed_at = None;
        if let Layout::Listed(entries) = &mut self.0 {
            listed_at = position(entries, &key)?;
            if listed_at.is_none() && entries.len() >= Self::MOST_LISTED {
                *self = Self::hashed_from(entries)?;
            }
        }
        match self.changeable() {
            Layout::Table(table) => table.entry(hash(&key)?, key),
            Layout::Listed(entries) => {
                let index = listed_at.unwrap_or_else(|| {
                    entries.push((key, Value::Nil));
                    entries.len() - 1
                });
                Ok(&mut entries[index].1)
            }
            Layout::Hashed(trie, count) => {
                let (value, is_new) = trie.entry(hash(&key)?, 0, key)?;
                *count += usize::from(is_new);
                Ok(value)
            }
            Layout::Sorted(tree) => sorted_entry(tree, &key),
        }
    }

    pub fn insert(&mut self, key: Value, value: Value) -> Result<()> {
        *self.entry(key)? = value;
        Ok(())
    }

    /// Adds a member to a map that backs a set.
    pub fn add(&mut self, member: Value) -> Result<()> {
        self.entry(member).map(drop)
    }

    pub fn remove(self: &mut Rc<Self>, key: &Value) -> Result<()> {
        if self.find(key)?.is_none() {
            return Ok(());
        }
        match Rc::make_mut(self).changeable() {
            Layout::Table(table) => table.remove(hash(key)?, key)?,
            Layout::Listed(entries) => {
                drop(position(entries, key)?.map(|index| entries.remove(index)))
            }
            Layout::Hashed(trie, count) => {
                trie.remove(hash(key)?, 0, key)?;
                *count -= 1;
            }
            Layout::Sorted(tree) => drop(tree.remove(&SortKey(key.clone()))),
        }
        Ok(())
    }

    pub fn entries(self: &Rc<Self>) -> Entries {
        match &self.0 {
            Layout::Table(table) => Entries::Hashed(table.as_trie().walk()),
            Layout::Hashed(trie, _) => Entries::Hashed(trie.walk()),
            _ => Entries::Ordered { map: Rc::clone(self), given: 0, last: None },
        }
    }
}

#[inline(never)]
fn sorted_entry<'a>(tree: &'a mut Tree, key: &Value) -> Result<&'a mut Value> {
    let key = SortKey::fitting(tree, key)?;
    Ok(tree.entry(key).or_default())
}

#[inline]
fn position(entries: &[(Value, Value)], key: &Value) -> Result<Option<usize>> {
    if let Value::Keyword(name) = key {
        return Ok(entries
            .iter()
            .position(|(known, _)| matches!(known, Value::Keyword(known) if known == name)));
    }
    for (index, (known, _)) in entries.iter().enumerate() {
        if equal(known, key)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

impl Drop for Map {
    fn drop(&mut self) {
        drop_nested(std::mem::take(&mut self.0));
    }
}

/// A walk over a map that keeps the map alive.
pub enum Entries {
    Hashed(Walk),
    Ordered { map: Rc<Map>, given: usize, last: Option<SortKey> },
}

impl Iterator for Entries {
    type Item = (Value, Value);

    fn next(&mut self) -> Option<Self::Item> {
        let (map, given, last) = match self {
            Entries::Hashed(walk) => return walk.next(),
            Entries::Ordered { map, given, last } => (map, given, last),
        };
        *given += 1;
        match &map.0 {
            Layout::Listed(entries) => entries.get(*given - 1).cloned(),
            Layout::Sorted(tree) if *given <= tree.len() => {
                let after = last.take().map_or(Bound::Unbounded, Bound::Excluded);
                let (key, value) = tree.range((after, Bound::Unbounded)).next()?;
                *last = Some(key.clone());
                Some((key.0.clone(), value.clone()))
            }
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct SortKey(Value);

impl SortKey {
    /// The tree cannot report a failed comparison, so the key is first tried against its neighbours.
    fn fitting(tree: &Tree, key: &Value) -> Result<Self> {
        let key = SortKey(key.clone());
        if let Some((neighbour, _)) = tree.get_next(&key).or_else(|| tree.get_prev(&key)) {
            compare(&key.0, &neighbour.0)?;
        }
        Ok(key)
    }
}

impl Ord for SortKey {
    fn cmp(&self, other: &Self) -> Ordering {
        compare(&self.0, &other.0).unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for SortKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for SortKey {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for SortKey {}
