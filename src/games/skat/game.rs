//! The games that can be declared, and the values they can have.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;

use super::Hand;
use super::hand::RANKS;
use crate::games::cards::{Card, CardError, Rank, Suit, names};
use crate::phrases::Tongue;

/// Plain, Hand, Ouvert, and both.
pub(super) const NULL_VALUES: [i32; 4] = [23, 35, 46, 59];
pub(super) const BIDS: RangeInclusive<i32> = 18..=264;
/// Game, Hand, Schneider and Schwarz with their announcements, and Ouvert.
const MOST_LEVELS: i32 = 7;

/// What the declarer plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Game {
    /// The jacks and this suit are trumps.
    Suit(Suit),
    /// Only the jacks are trumps.
    Grand,
    /// There are no trumps, and the declarer must take no trick.
    Null,
}

impl Game {
    pub(crate) const ALL: [Game; 6] = [
        Game::Suit(Suit::Clubs),
        Game::Suit(Suit::Spades),
        Game::Suit(Suit::Hearts),
        Game::Suit(Suit::Diamonds),
        Game::Grand,
        Game::Null,
    ];

    /// By its name in English or German, in any case.
    pub(crate) fn named(word: &str) -> Option<Game> {
        match names::folded(word.trim()).as_str() {
            "grand" => Some(Game::Grand),
            "null" => Some(Game::Null),
            other => names::suit(other).map(Game::Suit),
        }
    }

    pub(crate) fn name_in(self, tongue: Tongue) -> &'static str {
        match self {
            Game::Suit(suit) => suit.name_in(tongue),
            Game::Grand => "Grand",
            Game::Null => "Null",
        }
    }

    /// What the multiplier is applied to. Null has fixed values instead.
    pub(super) fn base(self) -> Option<i32> {
        match self {
            Game::Suit(suit) => Some(suit.base_value() as i32),
            Game::Grand => Some(24),
            Game::Null => None,
        }
    }

    /// The trumps, from the top.
    pub(super) fn trumps(self) -> Vec<Card> {
        let jacks = Suit::ALL.map(|suit| Card { rank: Rank::Jack, suit }).into_iter();
        match self {
            Game::Suit(suit) => {
                jacks.chain(RANKS[1..].iter().map(|&rank| Card { rank, suit })).collect()
            }
            Game::Grand => jacks.collect(),
            Game::Null => Vec::new(),
        }
    }

    /// The unbroken run of top trumps that `cards` hold (positive) or lack (negative).
    pub fn matadors(self, cards: &[Card]) -> Result<i32, CardError> {
        let hand = Hand::new(cards)?;
        let held: Vec<bool> = self.trumps().iter().map(|c| hand.holds(c.rank, c.suit)).collect();
        let is_with = held.first() == Some(&true);
        let run = held.iter().take_while(|&&held| held == is_with).count() as i32;
        Ok(if is_with { run } else { -run })
    }
}

impl fmt::Display for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name_in(Tongue::English))
    }
}

/// The ladder of bids: every value that a game can have, from 18 to 264.
pub fn bids() -> Vec<i32> {
    let mut values = BTreeSet::from(NULL_VALUES);
    for game in Game::ALL {
        let multipliers = 2..=game.trumps().len() as i32 + MOST_LEVELS;
        values.extend(multipliers.filter_map(|multiplier| Some(multiplier * game.base()?)));
    }
    values.into_iter().collect()
}

/// The lowest multiple of `base` that reaches `bid`.
pub(super) fn covering(bid: i32, base: i32) -> i32 {
    (bid + base - 1) / base * base
}

/// Whether some game, won or lost, goes on the list with `value`.
pub(crate) fn is_list_value(value: i32) -> bool {
    if value >= 0 {
        return bids().contains(&value);
    }
    let single = value / -2;
    let is_overbid = |base| BIDS.into_iter().any(|bid| covering(bid, base) == single);
    let mut bases = Game::ALL.into_iter().filter_map(Game::base);
    value % 2 == 0 && (bids().contains(&single) || bases.any(is_overbid))
}
