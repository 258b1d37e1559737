//! The persistent map, which also backs sets.

use std::cmp::Ordering;
use std::ops::Bound;
use std::rc::Rc;

use super::compare::{compare, equal};
use super::flat_map::FlatMap;
use super::hash::hash;
use super::ranked::Ranked;
use super::trie::{Trie, Walk};
use super::{Meta, Name, Value, drop_nested};
use crate::lisp::{Error, Result};

type Tree = imbl::GenericOrdMap<SortKey, Value, imbl::shared_ptr::RcK>;

#[derive(Clone, Default)]
pub struct Map {
    layout: Layout,
    tag: Option<Rc<Tag>>,
}

/// What few maps have, and what stays with one through its changes.
#[derive(Clone, Default)]
struct Tag {
    meta: Meta,
    record: Option<RecordType>,
    refusal: Option<Refusal>,
}

/// Words the error for a key that one of the host's records lacks.
pub type Refusal = fn(&Rc<Map>, &Value) -> Option<Error>;

#[derive(Clone)]
pub struct RecordType {
    pub class: Name,
    /// How many of the first entries are the fields that it was declared with.
    pub fields: usize,
    pub to_string: Option<Value>,
}

enum Layout {
    Listed(Vec<(Value, Value)>),
    Flat(Box<FlatMap>),
    Hashed(Trie, usize),
    Sorted(Tree),
    Ranked(Box<Ranked>),
}

impl Clone for Layout {
    /// A second version of a large map shares a trie with the first.
    fn clone(&self) -> Self {
        match self {
            Layout::Listed(entries) => Layout::Listed(entries.clone()),
            Layout::Flat(table) => Layout::Hashed(table.as_trie().clone(), table.len()),
            Layout::Hashed(trie, count) => Layout::Hashed(trie.clone(), *count),
            Layout::Sorted(tree) => Layout::Sorted(tree.clone()),
            Layout::Ranked(ranked) => Layout::Ranked(ranked.clone()),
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
        Self { layout: Layout::Listed(entries), tag: None }
    }

    pub fn hashed() -> Self {
        Self { layout: Layout::Flat(Box::default()), tag: None }
    }

    #[inline(never)]
    pub fn hashed_from(entries: &[(Value, Value)]) -> Result<Self> {
        let mut map = Self::hashed();
        entries.iter().try_for_each(|(key, value)| map.insert(key.clone(), value.clone()))?;
        Ok(map)
    }

    pub fn sorted() -> Self {
        Self { layout: Layout::Sorted(Tree::new()), tag: None }
    }

    pub fn sorted_by(comparator: Value) -> Self {
        let ranked = Ranked { comparator, entries: Default::default() };
        Self { layout: Layout::Ranked(Box::new(ranked)), tag: None }
    }

    /// A record whose fields are all nil.
    pub fn blank_record(class: Name, keys: Vec<Value>, to_string: Option<Value>) -> Self {
        let record = Some(RecordType { class, fields: keys.len(), to_string });
        let entries = keys.into_iter().map(|key| (key, Value::Nil)).collect();
        Self {
            layout: Layout::Listed(entries),
            tag: Some(Rc::new(Tag { record, ..Tag::default() })),
        }
    }

    /// An empty map that will order its keys as this one does.
    pub fn emptied(&self) -> Self {
        match &self.layout {
            Layout::Sorted(_) => Self::sorted(),
            Layout::Ranked(ranked) => Self::sorted_by(ranked.comparator.clone()),
            Layout::Listed(_) => Self::default(),
            _ => Self::hashed(),
        }
    }

    pub fn is_sorted(&self) -> bool {
        matches!(self.layout, Layout::Sorted(_) | Layout::Ranked(_))
    }

    pub fn is_listed(&self) -> bool {
        matches!(self.layout, Layout::Listed(_))
    }

    pub fn comparator(&self) -> Option<&Value> {
        if let Layout::Ranked(ranked) = &self.layout { Some(&ranked.comparator) } else { None }
    }

    pub fn record(&self) -> Option<&RecordType> {
        self.tag.as_ref()?.record.as_ref()
    }

    pub fn meta(&self) -> Meta {
        self.tag.as_ref()?.meta.clone()
    }

    pub fn set_meta(&mut self, meta: Meta) {
        Rc::make_mut(self.tag.get_or_insert_default()).meta = meta;
    }

    #[inline]
    pub fn refusal(&self) -> Option<Refusal> {
        self.tag.as_ref()?.refusal
    }

    /// Makes it an error to read a key that the map lacks, without a default.
    pub fn set_refusal(&mut self, refusal: Refusal) {
        Rc::make_mut(self.tag.get_or_insert_default()).refusal = Some(refusal);
    }

    pub fn len(&self) -> usize {
        match &self.layout {
            Layout::Listed(entries) => entries.len(),
            Layout::Flat(table) => table.len(),
            Layout::Hashed(_, count) => *count,
            Layout::Sorted(tree) => tree.len(),
            Layout::Ranked(ranked) => ranked.entries.len(),
        }
    }

    /// The key as it is stored, and its value.
    #[inline]
    pub fn find(&self, key: &Value) -> Result<Option<(&Value, &Value)>> {
        Ok(match &self.layout {
            Layout::Listed(entries) => {
                position(entries, key)?.map(|index| (&entries[index].0, &entries[index].1))
            }
            Layout::Flat(table) => table.get(hash(key)?, key)?,
            Layout::Hashed(trie, _) => trie.get(hash(key)?, key)?,
            Layout::Sorted(tree) => tree
                .get_key_value(&SortKey::fitting(tree, key)?)
                .map(|(key, value)| (&key.0, value)),
            Layout::Ranked(ranked) => {
                let found = ranked.search(key)?.ok().map(|index| &ranked.entries[index]);
                found.map(|(key, value)| (key, value))
            }
        })
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Result<Option<&Value>> {
        Ok(self.find(key)?.map(|(_, value)| value))
    }

    /// A table that has needed its trie would have to build it again after each change, so it gives way to it.
    #[inline]
    fn changeable(&mut self) -> &mut Layout {
        if let Layout::Flat(table) = &mut self.layout
            && let Some(trie) = table.take_trie()
        {
            self.layout = Layout::Hashed(trie, table.len());
        }
        &mut self.layout
    }

    /// The value of `key`, which is entered with nil if it is new.
    pub fn entry(&mut self, key: Value) -> Result<&mut Value> {
        let mut listed_at = None;
        if let Layout::Listed(entries) = &mut self.layout {
            listed_at = position(entries, &key)?;
            if listed_at.is_none()
                && entries.len() >= Self::MOST_LISTED
                && self.tag.as_ref().is_none_or(|tag| tag.record.is_none())
            {
                self.layout = std::mem::take(&mut Self::hashed_from(entries)?.layout);
            }
        }
        match self.changeable() {
            Layout::Flat(table) => table.entry(hash(&key)?, key),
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
            Layout::Ranked(ranked) => ranked.entry(key),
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
        let map = Rc::make_mut(self);
        // Without one of its fields, a record is a plain map.
        if let (Layout::Listed(entries), Some(record)) = (&map.layout, map.record())
            && position(entries, key)?.is_some_and(|index| index < record.fields)
        {
            map.tag = Some(Rc::new(Tag { meta: map.meta(), ..Tag::default() }));
        }
        match map.changeable() {
            Layout::Flat(table) => table.remove(hash(key)?, key)?,
            Layout::Listed(entries) => {
                drop(position(entries, key)?.map(|index| entries.remove(index)))
            }
            Layout::Hashed(trie, count) => {
                trie.remove(hash(key)?, 0, key)?;
                *count -= 1;
            }
            Layout::Sorted(tree) => drop(tree.remove(&SortKey(key.clone()))),
            Layout::Ranked(ranked) => drop(ranked.search(key)?.map(|at| ranked.entries.remove(at))),
        }
        Ok(())
    }

    pub fn entries(self: &Rc<Self>) -> Entries {
        match &self.layout {
            Layout::Flat(table) => Entries::Hashed(table.as_trie().walk()),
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
        let is_it = |(known, _): &(_, _)| matches!(known, Value::Keyword(known) if known == name);
        return Ok(entries.iter().position(is_it));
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
        drop_nested((std::mem::take(&mut self.layout), self.tag.take()));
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
        match &map.layout {
            Layout::Listed(entries) => entries.get(*given - 1).cloned(),
            Layout::Ranked(ranked) => ranked.entries.get(*given - 1).cloned(),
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
