//! A hash trie that branches as Clojure's does, so that maps and sets print in Clojure's order.

use std::rc::Rc;

use super::Value;
use super::compare::equal;
use crate::lisp::Result;

const BITS: u32 = 5;

#[derive(Clone, Default)]
pub struct Trie {
    /// Which of the 32 branches are present in `slots`.
    present: u32,
    slots: Rc<Vec<Slot>>,
}

#[derive(Clone)]
enum Slot {
    Entry(u32, Value, Value),
    Branch(Trie),
}

/// Where a hash lies in a node. Once its bits are used up, the node is a plain list of collisions.
enum Place {
    Taken(usize),
    Free(usize),
}

fn bit(hash: u32, shift: u32) -> u32 {
    hash.checked_shr(shift).map_or(0, |rest| 1 << (rest & 31))
}

impl Trie {
    /// The trie of these hashes, keys and values. The keys must all differ.
    pub fn of(entries: &mut [&(u32, Value, Value)]) -> Self {
        // In the order of their branches, the entries under each node lie side by side.
        entries.sort_by_cached_key(|(hash, ..)| {
            (0..32)
                .step_by(BITS as usize)
                .fold(0u64, |path, shift| path << BITS | u64::from(hash >> shift & 31))
        });
        Self::node(entries, 0)
    }

    fn node(entries: &[&(u32, Value, Value)], shift: u32) -> Self {
        let groups = entries.chunk_by(|a, b| bit(a.0, shift) & bit(b.0, shift) != 0);
        let slots = groups.map(|group| match group {
            [(hash, key, value)] => Slot::Entry(*hash, key.clone(), value.clone()),
            _ => Slot::Branch(Self::node(group, shift + BITS)),
        });
        let present = entries.iter().fold(0, |present, entry| present | bit(entry.0, shift));
        Self { present, slots: Rc::new(slots.collect()) }
    }

    #[inline]
    fn place(&self, hash: u32, shift: u32, key: &Value) -> Result<Place> {
        let bit = bit(hash, shift);
        if bit == 0 {
            return self.place_among_collisions(key);
        }
        let index = (self.present & (bit - 1)).count_ones() as usize;
        Ok(if self.present & bit == 0 { Place::Free(index) } else { Place::Taken(index) })
    }

    #[cold]
    fn place_among_collisions(&self, key: &Value) -> Result<Place> {
        for (index, slot) in self.slots.iter().enumerate() {
            if matches!(slot, Slot::Entry(_, known, _) if equal(known, key)?) {
                return Ok(Place::Taken(index));
            }
        }
        Ok(Place::Free(self.slots.len()))
    }

    pub fn get(&self, hash: u32, key: &Value) -> Result<Option<(&Value, &Value)>> {
        let mut node = self;
        let mut shift = 0;
        while let Place::Taken(index) = node.place(hash, shift, key)? {
            match &node.slots[index] {
                Slot::Branch(branch) => (node, shift) = (branch, shift + BITS),
                Slot::Entry(known_hash, known, value) => {
                    let is_it = *known_hash == hash && equal(known, key)?;
                    return Ok(is_it.then_some((known, value)));
                }
            }
        }
        Ok(None)
    }

    /// The value of `key`, which is entered with nil if it is new, and whether it was.
    pub fn entry(&mut self, hash: u32, shift: u32, key: Value) -> Result<(&mut Value, bool)> {
        let place = self.place(hash, shift, &key)?;
        let slots = Rc::make_mut(&mut self.slots);
        let (index, is_new) = match place {
            Place::Free(index) => {
                self.present |= bit(hash, shift);
                slots.insert(index, Slot::Entry(hash, key.clone(), Value::Nil));
                (index, true)
            }
            Place::Taken(index) => {
                if let Slot::Entry(known_hash, known, value) = &mut slots[index]
                    && !(*known_hash == hash && equal(known, &key)?)
                {
                    let moved = Slot::Entry(*known_hash, known.take(), value.take());
                    let present = bit(*known_hash, shift + BITS);
                    slots[index] = Slot::Branch(Trie { present, slots: Rc::new(vec![moved]) });
                }
                (index, false)
            }
        };
        match &mut slots[index] {
            Slot::Entry(_, _, value) => Ok((value, is_new)),
            Slot::Branch(branch) => branch.entry(hash, shift + BITS, key),
        }
    }

    /// Removes `key`, which must be present.
    pub fn remove(&mut self, hash: u32, shift: u32, key: &Value) -> Result<()> {
        let Place::Taken(index) = self.place(hash, shift, key)? else { return Ok(()) };
        let slots = Rc::make_mut(&mut self.slots);
        if let Slot::Branch(branch) = &mut slots[index] {
            branch.remove(hash, shift + BITS, key)?;
            if !branch.slots.is_empty() {
                return Ok(());
            }
        }
        slots.remove(index);
        self.present &= !bit(hash, shift);
        Ok(())
    }

    pub fn walk(&self) -> Walk {
        Walk(vec![(Rc::clone(&self.slots), 0)])
    }
}

/// The entries in order, by the path down to the next one.
pub struct Walk(Vec<(Rc<Vec<Slot>>, usize)>);

impl Iterator for Walk {
    type Item = (Value, Value);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (slots, next) = self.0.last_mut()?;
            *next += 1;
            match slots.get(*next - 1) {
                Some(Slot::Entry(_, key, value)) => return Some((key.clone(), value.clone())),
                Some(Slot::Branch(branch)) => {
                    let below = Rc::clone(&branch.slots);
                    self.0.push((below, 0));
                }
                None => drop(self.0.pop()),
            }
        }
    }
}
