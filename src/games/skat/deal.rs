//! Dealing the 32 cards.

use std::array;

use super::{Hand, deck};
use crate::games::cards::Card;
use crate::games::random::Random;

/// Three hands and the skat, each sorted as a player would fan it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deal {
    /// Forehand, middlehand and rearhand: ten cards each.
    pub hands: [Vec<Card>; 3],
    /// The two cards left over.
    pub skat: Vec<Card>,
}

impl Deal {
    /// The deal for `seed`, which is the same on every platform and in every release.
    pub fn seeded(seed: u64) -> Self {
        Self::shuffled(&mut Random::seeded(seed))
    }

    pub(crate) fn shuffled(random: &mut Random) -> Self {
        let mut cards = deck();
        random.shuffle(&mut cards);
        let fanned = |cards| Hand::new(cards).expect("the cards are from one deck").sorted();
        let hands = array::from_fn(|seat| fanned(&cards[seat * 10..][..10]));
        Self { hands, skat: fanned(&cards[30..]) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_card_is_as_likely_to_lie_in_the_skat() {
        let skats: Vec<Card> = (0..3200).flat_map(|seed| Deal::seeded(seed).skat).collect();
        let count = |card| skats.iter().filter(|other| **other == card).count() as f64;
        let chi_square: f64 = deck().map(|card| (count(card) - 200.0).powi(2) / 200.0).iter().sum();
        assert!(chi_square < 61.1, "{chi_square} is beyond the 99.9th percentile");
    }
}
