//! Sets of cards as 32 bits, in which a higher bit of a suit beats a lower.
//!
//! With trumps there are four runs of 7 8 9 Q K 10 A, the trump suit's last, and then the jacks.
//! So all suit games look alike. In Null there are four runs of eight.

use crate::games::cards::{Card, Rank, Suit};
use crate::games::skat::Game;

pub type Set = u32;
/// The declarer's cards, and then the defenders' in the order of play.
pub type Hands = [Set; 3];

pub const DECLARER: usize = 0;
pub const JACKS: Set = 0xf << 28;
pub const SUIT: Set = 0x7f;
/// The lowest card of each suit.
pub const SEVENS: Set = 1 | 1 << 7 | 1 << 14 | 1 << 21;
/// The cards that are worth as much as the next higher one.
pub const LIKE_NEXT: Set = (SEVENS * 0b011) | (0b0111 << 28);

/// The queens and tens, which are worth one point less than the next higher card.
pub const NEARLY_NEXT: Set = SEVENS * 0b10_1000;

#[rustfmt::skip]
const POINTS: [u8; 32] = [
    0, 0, 0, 3, 4, 10, 11,  0, 0, 0, 3, 4, 10, 11,  0, 0, 0, 3, 4, 10, 11,  0, 0, 0, 3, 4, 10, 11,  2, 2, 2, 2,
];

pub fn set_of(game: Game, cards: &[Card]) -> Set {
    cards.iter().map(|&card| 1 << place(game, card)).sum()
}

fn place(game: Game, Card { rank, suit }: Card) -> u32 {
    let trump = if let Game::Suit(trump) = game { trump } else { Suit::Clubs };
    let above_seven = rank as u32 - Rank::Seven as u32;
    let run = 7 * ((suit as u32 + 3 - trump as u32) % 4);
    match rank {
        _ if game == Game::Null => 8 * suit as u32 + above_seven,
        Rank::Jack => 28 + suit as u32,
        Rank::Ace => run + 6,
        Rank::Ten => run + 5,
        Rank::King | Rank::Queen => run + above_seven - 2,
        _ => run + above_seven,
    }
}

pub const fn trumps(is_grand: bool) -> Set {
    if is_grand { JACKS } else { JACKS | SUIT << 21 }
}

pub fn side_suits(is_grand: bool) -> impl Iterator<Item = Set> {
    (0..3 + u32::from(is_grand)).map(|suit| SUIT << (7 * suit))
}

/// The cards that follow the one at this place.
#[inline]
pub fn suit_of(card: u32, is_grand: bool) -> Set {
    let trumps = trumps(is_grand);
    if trumps >> card & 1 == 1 { trumps } else { SUIT << (card / 7 * 7) }
}

#[inline]
pub fn above(card: u32) -> Set {
    !1 << card
}

/// The cards that take the trick from this one.
#[inline]
pub fn beating(card: u32, is_grand: bool) -> Set {
    above(card) & (suit_of(card, is_grand) | trumps(is_grand))
}

#[inline]
pub fn playable(hand: Set, suit: Set) -> Set {
    if hand & suit == 0 { hand } else { hand & suit }
}

/// One of each run of cards that are as good as each other.
#[inline]
pub fn distinct(cards: Set) -> Set {
    cards & !(cards >> 1 & LIKE_NEXT)
}

#[inline]
pub fn points(card: u32) -> i32 {
    POINTS[card as usize % 32].into()
}

#[inline]
pub fn all_points(cards: Set) -> i32 {
    const OF_SUIT: [u8; 16] = [0, 3, 4, 7, 10, 13, 14, 17, 11, 14, 15, 18, 21, 24, 25, 28];
    const OF_JACKS: [u8; 16] = [0, 2, 2, 4, 2, 4, 4, 6, 2, 4, 4, 6, 4, 6, 6, 8];
    let of_suit = |suit: u32| OF_SUIT[(cards >> (7 * suit + 3) & 15) as usize];
    (of_suit(0) + of_suit(1) + of_suit(2) + of_suit(3) + OF_JACKS[(cards >> 28) as usize]).into()
}

/// The places of the cards, from the lowest.
#[inline]
pub fn each(mut cards: Set) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (cards != 0).then(|| cards.trailing_zeros());
        cards &= cards.wrapping_sub(1);
        lowest
    })
}

#[inline]
pub fn after(player: usize) -> usize {
    if player == 2 { 0 } else { player + 1 }
}

/// Moves the `movable` cards up into the gaps that played ones have left, so that positions which
/// differ only in such ranks become one.
#[inline]
pub fn closed_up(mut hands: Hands, movable: Set) -> Hands {
    loop {
        let all = hands[0] | hands[1] | hands[2];
        let moving = all & movable & !(all >> 1);
        if moving == 0 {
            return hands;
        }
        hands = hands.map(|hand| hand + (hand & moving));
    }
}
