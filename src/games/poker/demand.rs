//! How much the players need each card, so that a sample can leave it for those who draw later.
//!
//! This is belief propagation, and only an estimate. It changes how soon a sample is precise
//! enough, but not what the sample tends to.

use super::CardSet;
use super::range::Combo;

/// A number for each card, by its bit.
pub type ByCard = [f64; 64];

/// Where only a very light hand makes a deal possible, the demands take hundreds of rounds to grow.
const MOST_ROUNDS: usize = 500;
/// The demands have settled once no card's chance to be free changes by more than this share.
const SETTLED: f64 = 0.02;
/// The demand for a card without which a player has no hand. Weights go down to a millionth.
const MOST: f64 = 1e15;

/// For each player, the odds that they would hold each card if no one else wanted that card.
pub fn demands(ranges: &[Vec<Combo>]) -> Vec<ByCard> {
    let mut demands = vec![[0.0; 64]; ranges.len()];
    for _ in 0..MOST_ROUNDS {
        let before = chances_to_be_free(&demands);
        for (player, range) in ranges.iter().enumerate() {
            demands[player] = [0.0; 64];
            demands[player] = demand_of(range, &chances_to_be_free(&demands));
        }

        let after = chances_to_be_free(&demands);
        if before.iter().zip(after).all(|(old, new)| (new / old - 1.0).abs() < SETTLED) {
            break;
        }
    }
    demands
}

/// For each card, the chance that none of these players holds it.
pub fn chances_to_be_free(demands: &[ByCard]) -> ByCard {
    std::array::from_fn(|card| 1.0 / (1.0 + demands.iter().map(|it| it[card]).sum::<f64>()))
}

/// The bits of a hand's two cards.
pub fn both(cards: CardSet) -> [usize; 2] {
    [cards.ilog2() as usize, cards.trailing_zeros() as usize]
}

fn demand_of(range: &[Combo], free: &ByCard) -> ByCard {
    let mut total = 0.0;
    let mut with_card = [0.0; 64];
    for combo in range {
        let [high, low] = both(combo.cards);
        let likelihood = combo.weight * free[high] * free[low];
        total += likelihood;
        with_card[high] += likelihood;
        with_card[low] += likelihood;
    }

    std::array::from_fn(|card| {
        let without_card = (total - with_card[card]).max(f64::MIN_POSITIVE);
        (with_card[card] / free[card] / without_card).min(MOST)
    })
}
