//! Which card to try first. It changes only how long a search takes.
//!
//! The weights were tuned, one at a time, for the fewest positions searched on random deals.

use super::layout::{
    DECLARER, Hands, Set, above, after, beating, distinct, playable, points, suit_of, trumps,
};
use super::search::Trick;

/// More than any card's promise.
pub const FIRST: i32 = 1 << 20;

#[inline]
fn when(holds: bool, weight: i32) -> i32 {
    i32::from(holds) * weight
}

/// Above all, a lead that leaves the others little choice keeps the search small.
#[inline]
pub fn of_lead<const IS_GRAND: bool>(hands: Hands, leader: usize, card: u32) -> i32 {
    let suit = suit_of(card, IS_GRAND);
    let is_trump = suit == trumps(IS_GRAND);
    let beaters = beating(card, IS_GRAND);
    let [second, third] = [after(leader), after(after(leader))].map(|it| playable(hands[it], suit));
    let replies = (distinct(second) | distinct(third)).count_ones() as i32;
    let is_ruffed = |cards| !is_trump && cards & trumps(IS_GRAND) != 0;
    if leader == DECLARER {
        let answers = second | third;
        let wins = answers & beaters == 0;
        let as_trump = if answers & suit == 0 { -40 } else { 8 + when(wins, 10) };
        let by_points = points(card) * if wins { 2 } else { -2 };
        return by_points + when(wins, 4) + when(is_trump, as_trump)
            - when(is_ruffed(answers), 20)
            - 12 * replies;
    }
    let (of_opponent, of_partner) =
        if after(leader) == DECLARER { (second, third) } else { (third, second) };
    let sides_best = (of_partner & beaters | 1 << card).ilog2();
    let wins = of_opponent & beating(sides_best, IS_GRAND) == 0;
    when(wins, 60 + 7 * points(card))
        - when(is_trump, 14)
        - when(is_ruffed(of_opponent), 10)
        - 8 * replies
}

/// `answers` are the cards that may still be played to the trick.
#[inline]
pub fn of_reply<const IS_GRAND: bool>(
    hands: Hands,
    player: usize,
    trick: Trick,
    card: u32,
    answers: Set,
) -> i32 {
    let played = trick.with(card, player, IS_GRAND);
    let is_beaten = answers & beating(played.best, IS_GRAND) != 0;
    let winner = if is_beaten { after(player) } else { played.winner };
    let is_declarer = player == DECLARER;
    let by_outcome = match ((winner == DECLARER) == is_declarer, is_declarer) {
        (true, true) => 60 + points(card) + 3 * trick.points,
        (true, false) => 60 + 6 * points(card) + 2 * trick.points,
        (false, _) => -8 * points(card),
    };
    let suit = suit_of(card, IS_GRAND);
    let opponents = if is_declarer { hands[1] | hands[2] } else { hands[DECLARER] };
    let of_giving_up = when(opponents & suit & above(card) == 0, 20) + when(card >= 28, 10);
    let of_not_following = match suit {
        _ if suit == trick.suit => 0,
        _ if suit == trumps(IS_GRAND) => 24,
        _ => 3 * (hands[player] & suit).count_ones() as i32,
    };
    let rank = (card - suit.trailing_zeros()) as i32;
    by_outcome - of_giving_up - of_not_following + if is_declarer { rank } else { -rank }
}
