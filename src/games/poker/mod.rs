//! Hold'em and Omaha: hands, ranges, equity and tournament chips.

mod dealable;
mod deals;
mod demand;
mod drawing;
pub mod equity;
mod exact;
pub mod hand;
pub mod icm;
mod multisets;
pub mod range;
mod river;
mod sample;
mod score;

use super::cards::{Card, CardError, Rank, Suit, parse_cards};
use crate::guard::Stop;

#[derive(Debug, thiserror::Error)]
pub enum PokerError {
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Stopped(#[from] Stop),
}

pub type Result<T> = std::result::Result<T, PokerError>;

fn refused<T>(why: impl Into<String>) -> Result<T> {
    Err(PokerError::Refused(why.into()))
}

/// As [`parse_cards`], with a poker player's examples in its error.
pub fn read_cards(text: &str) -> Result<Vec<Card>> {
    parse_cards(text).or_else(|error| match error {
        CardError::Unreadable(word) => refused(format!(
            "{word:?} is not a card: write a rank (A K Q J T 9 … 2) and a suit (c d h s), as in As or Td"
        )),
        other => refused(other.to_string()),
    })
}

/// A bit for each card: sixteen for each suit, of which the lowest is the two.
pub type CardSet = u64;

const DECK: CardSet = 0x1fff_1fff_1fff_1fff;
const ALL_TWOS: CardSet = 0x0001_0001_0001_0001;
/// A whole suit.
const ALL_RANKS: u16 = 0x1fff;

fn bit(card: Card) -> CardSet {
    1 << (16 * card.suit as u32 + card.rank as u32)
}

/// Refuses cards that could not have come from one deck.
pub fn set_of(cards: &[Card]) -> Result<CardSet> {
    cards.iter().try_fold(0, |set, &card| match set & bit(card) {
        0 => Ok(set | bit(card)),
        _ => refused(format!("{card} is there twice, but a deck has only one")),
    })
}

/// From the aces down.
pub fn cards_in(set: CardSet) -> Vec<Card> {
    let of_rank = |rank| Suit::ALL.map(|suit| Card { rank, suit });
    Rank::ALL.into_iter().rev().flat_map(of_rank).filter(|&card| set & bit(card) != 0).collect()
}

pub fn deck() -> Vec<Card> {
    cards_in(DECK)
}

/// The ranks in each suit.
fn suits(set: CardSet) -> [u16; 4] {
    [0, 16, 32, 48].map(|shift| (set >> shift) as u16)
}

/// Each bit of the set by itself, the lowest first.
fn singles(mut set: CardSet) -> impl Iterator<Item = CardSet> {
    std::iter::from_fn(move || {
        let lowest = set & set.wrapping_neg();
        set ^= lowest;
        (lowest != 0).then_some(lowest)
    })
}

/// Every way to take `count` bits of the set.
fn subsets(set: CardSet, count: u32) -> Vec<CardSet> {
    let with_lower =
        |top: CardSet| subsets(set & (top - 1), count - 1).into_iter().map(move |it| it | top);
    if count == 0 { vec![0] } else { singles(set).flat_map(with_lower).collect() }
}
