//! How likely each bid is, counted exactly.
//!
//! The teaching rule cannot tell a king from a seven. So hands fall into classes by their jacks,
//! their aces and the number of lower cards in each suit, and one hand can stand for its class.

use std::cmp::Reverse;

use super::{Appraisal, Bid, Hand, deck};
use crate::games::cards::{Card, CardError, Rank, Suit};

const HAND_SIZE: usize = 10;

/// How often one bid occurs.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Odds {
    /// What [`game_value`](super::game_value) says of these hands.
    pub bid: Bid,
    /// How many hands have this bid.
    pub hands: u64,
    /// Their share of all the hands counted, from 0 to 1.
    pub chance: f64,
}

/// Why some cards cannot be part of a hand.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OddsError {
    /// A card is repeated or not in the deck.
    #[error(transparent)]
    Card(#[from] CardError),
    /// There are more than ten cards: this many.
    #[error("a Skat hand has 10 cards, so at most 10 can be known, not {0}")]
    TooMany(usize),
}

/// The bids of all hands that hold the `known` cards, most frequent first.
pub fn bid_odds(known: &[Card]) -> Result<Vec<Odds>, OddsError> {
    let hand = Hand::new(known)?;
    let missing = HAND_SIZE.checked_sub(known.len()).ok_or(OddsError::TooMany(known.len()))?;
    let mut passes = 0;
    let mut plays: Vec<(Bid, u64)> = Vec::new();
    let mut count = |hand, ways| match Appraisal::of_hand(hand).bid() {
        Bid::Pass => passes += ways,
        bid => match plays.iter_mut().find(|(other, _)| *other == bid) {
            Some((_, hands)) => *hands += ways,
            None => plays.push((bid, ways)),
        },
    };
    complete(hand, missing, 1, &draws(hand), &mut count);
    plays.extend((passes > 0).then_some((Bid::Pass, passes)));
    plays.sort_by_key(|&(bid, hands)| (Reverse(hands), bid));
    let all: u64 = plays.iter().map(|(_, hands)| hands).sum();
    let odds = |(bid, hands)| Odds { bid, hands, chance: hands as f64 / all as f64 };
    Ok(plays.into_iter().map(odds).collect())
}

/// The ways to draw from some cards that the rule cannot tell apart: entry n holds n of them, and
/// the number of ways to choose so many.
type Draws = Vec<(Hand, u64)>;

fn draws(known: Hand) -> Vec<Draws> {
    let kinds: [fn(Rank) -> bool; 3] = [
        |rank| rank == Rank::Jack,
        |rank| rank == Rank::Ace,
        |rank| rank != Rank::Jack && rank != Rank::Ace,
    ];
    let classes = kinds.into_iter().flat_map(|kind| Suit::ALL.map(|suit| (kind, suit)));
    let draws = classes.map(|(is_kind, suit)| {
        let is_free = |card: &Card| card.suit == suit && !known.holds(card.rank, suit);
        let alike: Vec<Card> =
            deck().into_iter().filter(is_free).filter(|c| is_kind(c.rank)).collect();
        let choose = |n| (0..n).fold(1, |ways, i| ways * (alike.len() - i) / (i + 1)) as u64;
        let draw = |n| (Hand::new(&alike[..n]).expect("the cards are from one deck"), choose(n));
        (0..=alike.len()).map(draw).collect()
    });
    draws.collect()
}

/// Visits one hand of each class that has `missing` more cards, with the size of the class.
fn complete(
    hand: Hand,
    missing: usize,
    ways: u64,
    rest: &[Draws],
    visit: &mut impl FnMut(Hand, u64),
) {
    match rest {
        [] => {}
        [last] => {
            if let Some(&(cards, choices)) = last.get(missing) {
                visit(hand.with(cards), ways * choices);
            }
        }
        [first, rest @ ..] => {
            for (count, &(cards, choices)) in first.iter().enumerate().take(missing + 1) {
                complete(hand.with(cards), missing - count, ways * choices, rest, visit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::games::skat::{Deal, game_value};

    fn brute_force(hand: &mut Vec<Card>, free: &[Card], counts: &mut BTreeMap<Bid, u64>) {
        if hand.len() == HAND_SIZE {
            *counts.entry(game_value(hand).unwrap()).or_default() += 1;
            return;
        }
        for (index, &card) in free.iter().enumerate() {
            hand.push(card);
            brute_force(hand, &free[index + 1..], counts);
            hand.pop();
        }
    }

    #[test]
    fn counting_by_classes_agrees_with_trying_every_hand() {
        for seed in 0..20 {
            let mut known = Deal::seeded(seed).hands[0][..6 + seed as usize % 5].to_vec();
            let free: Vec<Card> = deck().into_iter().filter(|card| !known.contains(card)).collect();
            let counted = bid_odds(&known).unwrap().into_iter().map(|odds| (odds.bid, odds.hands));
            let mut tried = BTreeMap::new();
            brute_force(&mut known, &free, &mut tried);
            assert_eq!(counted.into_iter().collect::<BTreeMap<_, _>>(), tried);
        }
    }
}
