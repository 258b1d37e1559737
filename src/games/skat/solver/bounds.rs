//! Points that one side takes for certain, which often decide a position without a search.

use super::layout::{DECLARER, Hands, JACKS, SEVENS, Set, all_points, side_suits, trumps};

/// Those of `own` that are higher than all of `others`.
#[inline]
fn masters(own: Set, others: Set) -> Set {
    own & !Set::MAX.checked_shr(others.leading_zeros()).unwrap_or(0)
}

/// The fewest points that a player can give to tricks that are taken with the `cashed` cards.
#[inline]
fn cheapest(cards: Set, mut cashed: Set) -> i32 {
    const RANKS: [(Set, i32); 6] = [
        (SEVENS * 0b111, 0),
        (JACKS, 2),
        (SEVENS << 3, 3),
        (SEVENS << 4, 4),
        (SEVENS << 5, 10),
        (SEVENS << 6, 11),
    ];
    let mut sum = 0;
    for (rank, points) in RANKS {
        let mut held = cards & rank;
        while held != 0 {
            if cashed == 0 {
                return sum;
            }
            sum += points;
            held &= held - 1;
            cashed &= cashed - 1;
        }
    }
    sum
}

/// What is left of `cards` after one, from the lowest, has gone for each of `others`.
#[inline]
fn surplus(mut cards: Set, mut others: Set) -> Set {
    while cards != 0 && others != 0 {
        cards &= cards - 1;
        others &= others - 1;
    }
    cards
}

/// The masters of a side suit that can be cashed, unless one of the two others ruffs.
#[inline]
fn cashable(own: Set, others: [Set; 2], can_ruff: [bool; 2]) -> Set {
    let tops = masters(own, others[0] | others[1]);
    if tops == 0 {
        return 0;
    }
    let draws_all = others.iter().all(|&held| surplus(held, tops) == 0);
    let mut cashed = if draws_all { own } else { tops };
    for (held, _) in others.into_iter().zip(can_ruff).filter(|(_, can_ruff)| *can_ruff) {
        cashed = surplus(cashed, surplus(cashed, held));
    }
    cashed
}

/// What two players who follow suit must give to the tricks of the `cashed` cards.
#[inline]
fn followed(cashed: Set, others: [Set; 2]) -> i32 {
    all_points(cashed) + cheapest(others[0], cashed) + cheapest(others[1], cashed)
}

#[inline]
pub fn declarers<const IS_GRAND: bool>([own, left, right]: Hands, leader: usize) -> i32 {
    let trumps = trumps(IS_GRAND);
    let others = |suit: Set| [left & suit, right & suit];
    let top_trumps = masters(own & trumps, (left | right) & trumps);
    if leader != DECLARER {
        return if top_trumps == 0 { 0 } else { followed(top_trumps, [left, right]) };
    }
    let can_ruff = others(trumps).map(|held| surplus(held, top_trumps) != 0);
    let mut cashed = if can_ruff == [false; 2] { own & trumps } else { top_trumps };
    let mut sum = followed(cashed, others(trumps));
    for suit in side_suits(IS_GRAND) {
        let of_suit = cashable(own & suit, others(suit), can_ruff);
        if of_suit != 0 {
            cashed |= of_suit;
            sum += followed(of_suit, others(suit));
        }
    }
    // A long run also draws discards.
    if cashed == 0 { 0 } else { sum.max(followed(cashed, [left, right])) }
}

#[inline]
pub fn defenders<const IS_GRAND: bool>(hands: Hands, leader: usize) -> i32 {
    let trumps = trumps(IS_GRAND);
    let declarer = hands[DECLARER];
    let top_trumps = masters((hands[1] | hands[2]) & trumps, declarer & trumps);
    let mut sum = all_points(top_trumps);
    if leader == DECLARER {
        let given_to = |defender: Set| cheapest(declarer, top_trumps & defender);
        return sum + given_to(hands[1]).max(given_to(hands[2]));
    }
    let own = hands[leader];
    let partner = hands[3 - leader];
    let can_ruff = [declarer, partner].map(|hand| hand & trumps != 0);
    for suit in side_suits(IS_GRAND) {
        let others = [declarer & suit, partner & suit];
        let cashed = cashable(own & suit, others, can_ruff);
        if cashed != 0 {
            sum += followed(cashed, others);
        }
    }
    sum
}
