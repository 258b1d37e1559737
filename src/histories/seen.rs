//! The hands that have been read, in a few bytes each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::HandId;

/// Hands played at about the same time differ only in so many of their numbers' lowest bits.
const LOW_BITS: u32 = 26;

#[derive(Default)]
pub struct Seen(FxHashMap<HandId, FxHashSet<u32>>);

impl Seen {
    pub fn contains(&self, id: HandId) -> bool {
        let (high, low) = split(id);
        self.0.get(&high).is_some_and(|lows| lows.contains(&low))
    }

    pub fn insert(&mut self, id: HandId) {
        let (high, low) = split(id);
        self.0.entry(high).or_default().insert(low);
    }
}

fn split(id: HandId) -> (HandId, u32) {
    let low = id.number & ((1 << LOW_BITS) - 1);
    (HandId { number: id.number >> LOW_BITS, ..id }, low as u32)
}
