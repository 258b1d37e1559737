//! The best five cards, and what players call them.

use std::cmp::Reverse;
use std::fmt;
use std::sync::LazyLock;

use super::multisets::multisets;
use super::score::{Kind, Score, flush, score, two_and_three};
use super::{CardSet, DECK, Result, cards_in, refused, set_of, singles, subsets};
use crate::games::cards::{Card, Rank};

const RANK_NAMES: [&str; 13] = [
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen",
    "king", "ace",
];
const KIND_NAMES: [&str; 9] = [
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
];

/// The 7,462 scores that five cards can have, in order.
static SCORES: LazyLock<Vec<Score>> = LazyLock::new(|| {
    let flushes = subsets(0x1fff, 5).into_iter().map(|ranks| flush(ranks as u16));
    let mut all: Vec<_> = multisets(5).iter().map(|it| it.ranks.score()).chain(flushes).collect();
    all.sort();
    all
});

#[derive(Debug, Clone, Copy)]
pub struct BestHand {
    five: CardSet,
    score: Score,
}

impl BestHand {
    /// With four hole cards beside a board, it is Omaha.
    pub fn of(hole: &[Card], board: &[Card]) -> Result<Self> {
        set_of(&[hole, board].concat())?;
        match (hole.len(), board.len()) {
            (4, 3..=5) | (2, 3..=5) | (5..=7, 0) => Ok(Self::among(set_of(hole)?, set_of(board)?)),
            (count, 0) => {
                refused(format!("a poker hand is made of five to seven cards, not {count}"))
            }
            (2 | 4, count) => refused(format!("the board needs 3, 4 or 5 cards, not {count}")),
            (count, _) => {
                refused(format!("a player has two hole cards, or four in Omaha, not {count}"))
            }
        }
    }

    fn among(hole: CardSet, board: CardSet) -> Self {
        let choices = match hole.count_ones() {
            4 => two_and_three(hole, board).map(|(two, three)| two | three).collect(),
            _ => subsets(hole | board, 5),
        };
        let five = choices.into_iter().max_by_key(|five| score(*five)).unwrap_or_default();
        Self { five, score: score(five) }
    }

    pub fn kind(self) -> &'static str {
        KIND_NAMES[Kind::of(self.score) as usize]
    }

    /// From 1 for 7-5-4-3-2 to 7,462 for a royal flush.
    pub fn strength(self) -> usize {
        SCORES.partition_point(|score| *score <= self.score)
    }

    /// Those that count most come first.
    pub fn cards(self) -> Vec<Card> {
        let all = cards_in(self.five);
        let mut cards = all.clone();
        cards.sort_by_key(|card| Reverse(all.iter().filter(|it| it.rank == card.rank).count()));
        let is_straight = matches!(Kind::of(self.score), Kind::Straight | Kind::StraightFlush);
        cards.rotate_left(usize::from(
            is_straight && (all[0].rank, all[1].rank) == (Rank::Ace, Rank::Five),
        ));
        cards
    }
}

impl fmt::Display for BestHand {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cards = self.cards();
        let one = |place: usize| RANK_NAMES[cards[place].rank as usize];
        let many =
            |place| format!("{}{}", one(place), if one(place) == "six" { "es" } else { "s" });
        let which = match Kind::of(self.score) {
            Kind::HighCard => one(0).into(),
            Kind::Pair | Kind::Trips | Kind::Quads => many(0),
            Kind::TwoPair => format!("{} and {}", many(0), many(2)),
            Kind::FullHouse => format!("{} full of {}", many(0), many(3)),
            Kind::Straight | Kind::Flush | Kind::StraightFlush => format!("{} high", one(0)),
        };
        write!(out, "{}, {which}", self.kind())
    }
}

/// The next cards after which `hand` is ahead of `other`, each with what the hand then is.
pub fn outs(hand: &[Card], other: &[Card], board: &[Card]) -> Result<Vec<(Card, BestHand)>> {
    let known = set_of(&[hand, other, board].concat())?;
    if !matches!(board.len(), 3 | 4) {
        return refused(format!("outs need a board of 3 or 4 cards, not {}", board.len()));
    } else if !matches!((hand.len(), other.len()), (2, 2) | (4, 4)) {
        return refused("outs need two hands of two cards each, or of four in Omaha");
    }
    let hand = set_of(hand)?;
    let other = set_of(other)?;
    let board = set_of(board)?;
    let with = |hole, next| BestHand::among(hole, board | next);
    let ahead =
        singles(DECK ^ known).filter(|&next| with(hand, next).score > with(other, next).score);
    Ok(cards_in(ahead.sum()).into_iter().map(|card| (card, with(hand, super::bit(card)))).collect())
}
