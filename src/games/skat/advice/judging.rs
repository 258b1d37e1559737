//! Rules of thumb: what cards are worth in a game, and which two to put away.

use crate::games::cards::{Card, Rank, Suit};
use crate::games::skat::Game;

/// Every way to choose two of so many places, the lower first.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|high| (0..high).map(move |low| (low, high)))
}

/// Moves the two of twelve cards to the end that a player would put away.
pub fn discard(game: Game, cards: &mut [Card]) {
    let arranged = |(low, high): (usize, usize)| {
        let mut arranged = cards.to_vec();
        arranged.swap(high, 11);
        arranged.swap(low, 10);
        arranged
    };
    let worth = |cards: &Vec<Card>| match game {
        Game::Null => -Suit::ALL.into_iter().map(|suit| exposure(cards, 10, suit)).sum::<i32>(),
        _ => cards[10].points() + cards[11].points() + strength(game, &cards[..10]),
    };
    let best = pairs(cards.len()).map(arranged).max_by_key(worth).unwrap_or_default();
    cards.copy_from_slice(&best);
}

/// How far the first `kept` cards of a suit fall short of getting under any lead in Null, as 7 9 J do.
pub fn exposure(cards: &[Card], kept: usize, suit: Suit) -> i32 {
    let below = |cards: &[Card], rank| {
        cards.iter().filter(|it| it.suit == suit && it.rank < rank).count() as i32
    };
    let lack = |card: &Card| {
        let of_others = card.rank as i32 - Rank::Seven as i32 - below(cards, card.rank);
        (of_others - below(&cards[..kept], card.rank)).max(0)
    };
    cards[..kept].iter().filter(|card| card.suit == suit).map(lack).sum()
}

/// A rough worth of ten cards in points: trumps and sure tricks count for, and likely losers against.
pub fn strength(game: Game, cards: &[Card]) -> i32 {
    let is_trump = |card: &Card| card.rank == Rank::Jack || game == Game::Suit(card.suit);
    let mut worth: i32 =
        cards.iter().filter(|card| is_trump(card)).map(|card| 20 + card.points()).sum();
    for suit in Suit::ALL.into_iter().filter(|&suit| game != Game::Suit(suit)) {
        let held = || cards.iter().filter(|card| card.suit == suit && !is_trump(card));
        let holds = |rank| held().any(|card| card.rank == rank);
        let length = held().count();
        let of_card = |card: &Card| match card.rank {
            Rank::Ace => 15,
            Rank::Ten if holds(Rank::Ace) => 9,
            Rank::Ten if length == 1 => -8,
            Rank::Ten => 2,
            // The others' cards of a long suit soon run out.
            _ if length >= 4 && holds(Rank::Ace) => 2,
            Rank::King if holds(Rank::Ten) => 0,
            _ => -3,
        };
        worth += held().map(of_card).sum::<i32>() + if length == 0 { 7 } else { 0 };
    }
    worth
}
