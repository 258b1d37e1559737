//! Cards without their suits: every multiset of up to five ranks, and how many ways lead to each.

use std::sync::OnceLock;

use super::score::Ranks;
use super::{ALL_TWOS, CardSet};

/// `CHOOSE[n][k]` is the number of ways to take `k` of `n` cards.
const CHOOSE: [[u32; 5]; 5] =
    [[1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [1, 2, 1, 0, 0], [1, 3, 3, 1, 0], [1, 4, 6, 4, 1]];

#[derive(Clone, Copy, Default)]
pub struct Multiset {
    pub ranks: Ranks,
    /// For each rank in it, five times that rank plus how often it is there; then zeros. These are
    /// indexes into the table that [`ways`] makes, where a zero finds a harmless factor of 1.
    parts: [u8; 5],
}

/// All that `count` cards can be without their suits, always in the same order.
pub fn multisets(count: u32) -> &'static [Multiset] {
    static ALL: [OnceLock<Vec<Multiset>>; 6] = [const { OnceLock::new() }; 6];
    ALL[count as usize].get_or_init(|| {
        let mut all = Vec::new();
        complete(Multiset::default(), 0, 0, count, &mut all);
        all
    })
}

/// Adds to `all` each way to give `start` its `missing` cards, from `lowest_rank` upwards.
fn complete(
    start: Multiset,
    parts_used: usize,
    lowest_rank: u8,
    missing: u32,
    all: &mut Vec<Multiset>,
) {
    if missing == 0 {
        all.push(start);
        return;
    }

    for rank in lowest_rank..13 {
        let mut longer = start;
        for times in 1..=missing.min(4) {
            longer.ranks = longer.ranks.with(1 << rank);
            longer.parts[parts_used] = 5 * rank + times as u8;
            complete(longer, parts_used + 1, rank + 1, missing - times, all);
        }
    }
}

/// For each of the [`multisets`] of `count` ranks, how many sets of the `free` cards have it.
pub fn ways(free: CardSet, count: u32) -> impl Iterator<Item = u32> {
    // By rank, and then by how many cards of that rank are taken.
    let mut choices = [[0; 5]; 13];
    for (rank, row) in choices.iter_mut().enumerate() {
        let free_of_rank = ((free >> rank) & ALL_TWOS).count_ones();
        *row = CHOOSE[free_of_rank as usize];
    }

    multisets(count).iter().map(move |multiset| {
        multiset.parts.iter().map(|&part| choices.as_flattened()[usize::from(part)]).product()
    })
}
