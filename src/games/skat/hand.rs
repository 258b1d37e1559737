//! Sets of Skat cards.

use super::HandError;
use crate::games::cards::{Card, CardError, Rank, Suit, check_distinct};

/// The ranks of a suit from the top, as they take tricks when the suit is trump.
pub const RANKS: [Rank; 8] = [
    Rank::Jack,
    Rank::Ace,
    Rank::Ten,
    Rank::King,
    Rank::Queen,
    Rank::Nine,
    Rank::Eight,
    Rank::Seven,
];

/// The 32 cards, suit by suit. Seeded deals depend on this order.
pub fn deck() -> [Card; 32] {
    std::array::from_fn(|index| Card { rank: RANKS[index % 8], suit: Suit::ALL[index / 8] })
}

impl Card {
    /// What it is worth in a trick.
    pub(crate) fn points(self) -> i32 {
        match self.rank {
            Rank::Ace => 11,
            Rank::Ten => 10,
            Rank::King => 4,
            Rank::Queen => 3,
            Rank::Jack => 2,
            _ => 0,
        }
    }
}

/// Any number of different Skat cards: a byte for each suit, a bit for each rank.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Hand([u8; 4]);

impl Hand {
    pub fn new(cards: &[Card]) -> Result<Self, CardError> {
        check_distinct(cards)?;
        let mut hand = Self::default();
        for &card in cards {
            hand.0[card.suit as usize] |= bit(card.rank).ok_or(CardError::NotSkat(card))?;
        }
        Ok(hand)
    }

    pub fn of_ten(cards: &[Card]) -> Result<Self, HandError> {
        let hand = Self::new(cards)?;
        if cards.len() == 10 { Ok(hand) } else { Err(HandError::Size(cards.len())) }
    }

    /// The cards of both hands.
    pub fn with(self, other: Self) -> Self {
        Self(std::array::from_fn(|suit| self.0[suit] | other.0[suit]))
    }

    pub fn holds(self, rank: Rank, suit: Suit) -> bool {
        bit(rank).is_some_and(|bit| self.0[suit as usize] & bit != 0)
    }

    /// How many cards of the suit are held, its jack not counted.
    pub fn length(self, suit: Suit) -> u32 {
        self.0[suit as usize].count_ones() - u32::from(self.holds(Rank::Jack, suit))
    }

    /// The cards as a player fans them: the jacks, then suit by suit, highest first.
    pub fn sorted(self) -> Vec<Card> {
        let mut cards: Vec<Card> =
            deck().into_iter().filter(|card| self.holds(card.rank, card.suit)).collect();
        cards.sort_by_key(|card| card.rank != Rank::Jack);
        cards
    }
}

fn bit(rank: Rank) -> Option<u8> {
    (rank as u8).checked_sub(Rank::Seven as u8).map(|place| 1 << place)
}
