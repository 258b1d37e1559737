//! The search for suit games and Grand: a null window, with bounds that may pass it.

use super::layout::{
    DECLARER, Hands, LIKE_NEXT, Set, above, after, all_points, beating, closed_up, distinct, each,
    playable, points, suit_of,
};
use super::transpositions::{Known, Transpositions};
use super::{bounds, ordering};
use crate::guard;

/// With no more cards than this in a hand, searching is cheaper than a look-up.
const FEW_CARDS: u32 = 2;

#[derive(Default)]
pub struct Search<const IS_GRAND: bool> {
    transpositions: Transpositions,
    /// How many more positions may be searched.
    patience: u64,
}

/// What a search is asked: whether the declarer takes `need` of the points that are `left`.
#[derive(Clone, Copy)]
struct Goal {
    need: i32,
    left: i32,
    tricks: u32,
}

/// A trick that has been led to.
#[derive(Clone, Copy)]
pub struct Trick {
    pub suit: Set,
    /// The card that is winning, and whose it is.
    pub best: u32,
    pub winner: usize,
    pub points: i32,
}

impl Trick {
    #[inline]
    pub fn with(self, card: u32, player: usize, is_grand: bool) -> Self {
        let takes = beating(self.best, is_grand) >> card & 1 == 1;
        let (best, winner) = if takes { (card, player) } else { (self.best, self.winner) };
        Self { best, winner, points: self.points + points(card), ..self }
    }

    #[inline]
    fn led(card: u32, leader: usize, is_grand: bool) -> Self {
        Self { suit: suit_of(card, is_grand), best: card, winner: leader, points: points(card) }
    }

    fn declarers_points(self) -> i32 {
        if self.winner == DECLARER { self.points } else { 0 }
    }
}

#[inline]
fn without(mut hands: Hands, player: usize, card: u32) -> Hands {
    hands[player] ^= 1 << card;
    hands
}

/// Every result is a bound on the declarer's points: a lower one if it meets the need, and
/// otherwise an upper one. There is none once the guard has stopped the search, or patience has run out.
impl<const IS_GRAND: bool> Search<IS_GRAND> {
    pub fn start(
        &mut self,
        hands: Hands,
        leader: usize,
        need: i32,
        patience: &mut u64,
    ) -> Option<i32> {
        let left = all_points(hands[0] | hands[1] | hands[2]);
        self.patience = *patience;
        let bound = self.lead(hands, leader, Goal { need, left, tricks: hands[0].count_ones() });
        *patience = self.patience;
        bound
    }

    fn lead(&mut self, hands: Hands, leader: usize, goal: Goal) -> Option<i32> {
        let Goal { need, left, tricks } = goal;
        if need <= 0 {
            return Some(0);
        } else if need > left {
            return Some(left);
        } else if tricks == 1 {
            return Some(Self::last_trick(hands, leader));
        }
        let hands = closed_up(hands, LIKE_NEXT);
        let mut known = Known::new(hands, leader, left);
        let found = (tricks > FEW_CARDS).then(|| self.transpositions.find(&known)).flatten();
        known = found.unwrap_or_else(|| {
            let least = bounds::declarers::<IS_GRAND>(hands, leader);
            let most = if least >= need {
                left
            } else {
                left - bounds::defenders::<IS_GRAND>(hands, leader)
            };
            known.least = least as i8;
            known.most = most as i8;
            known
        });
        if i32::from(known.least) >= need {
            return Some(known.least.into());
        } else if i32::from(known.most) < need {
            return Some(known.most.into());
        }
        guard::check().ok()?;
        self.patience = self.patience.checked_sub(1)?;
        let promise = |card| match card == u32::from(known.lead) {
            true => ordering::FIRST,
            false => ordering::of_lead::<IS_GRAND>(hands, leader, card),
        };
        let in_play = hands[0] | hands[1] | hands[2];
        let choice = Choice { player: leader, cards: hands[leader], in_play, need };
        let (bound, card) = choice.best::<IS_GRAND>(promise, |card| {
            let trick = Trick::led(card, leader, IS_GRAND);
            self.second(without(hands, leader, card), after(leader), trick, goal)
        })?;
        if tricks > FEW_CARDS {
            *(if bound >= need { &mut known.least } else { &mut known.most }) = bound as i8;
            if (bound >= need) == (leader == DECLARER) {
                known.lead = card as u8;
            }
            self.transpositions.keep(known);
        }
        Some(bound)
    }

    fn second(&mut self, hands: Hands, player: usize, trick: Trick, goal: Goal) -> Option<i32> {
        let answers = playable(hands[after(player)], trick.suit);
        let promise = |card| ordering::of_reply::<IS_GRAND>(hands, player, trick, card, answers);
        let outcome = |card| {
            let trick = trick.with(card, player, IS_GRAND);
            self.third(without(hands, player, card), after(player), trick, goal)
        };
        Some(Choice::in_trick(hands, player, trick, goal).best::<IS_GRAND>(promise, outcome)?.0)
    }

    fn third(&mut self, hands: Hands, player: usize, trick: Trick, goal: Goal) -> Option<i32> {
        let promise = |card| ordering::of_reply::<IS_GRAND>(hands, player, trick, card, 0);
        let outcome = |card| {
            let trick = trick.with(card, player, IS_GRAND);
            let taken = trick.declarers_points();
            let rest = Goal {
                need: goal.need - taken,
                left: goal.left - trick.points,
                tricks: goal.tricks - 1,
            };
            Some(taken + self.lead(without(hands, player, card), trick.winner, rest)?)
        };
        Some(Choice::in_trick(hands, player, trick, goal).best::<IS_GRAND>(promise, outcome)?.0)
    }

    fn last_trick(hands: Hands, leader: usize) -> i32 {
        let play = |trick: Trick, player: usize| {
            trick.with(hands[player].trailing_zeros(), player, IS_GRAND)
        };
        let trick = Trick::led(hands[leader].trailing_zeros(), leader, IS_GRAND);
        play(play(trick, after(leader)), after(after(leader))).declarers_points()
    }
}

/// One player's turn.
struct Choice {
    player: usize,
    cards: Set,
    /// All cards whose rank can still matter.
    in_play: Set,
    need: i32,
}

impl Choice {
    #[inline]
    fn in_trick(hands: Hands, player: usize, trick: Trick, goal: Goal) -> Self {
        let in_play = hands[0] | hands[1] | hands[2] | 1 << trick.best;
        Self { player, cards: playable(hands[player], trick.suit), in_play, need: goal.need }
    }

    /// The best bound and its card, trying the cards in order of promise until one is good enough.
    #[inline]
    fn best<const IS_GRAND: bool>(
        &self,
        promise: impl Fn(u32) -> i32,
        mut outcome: impl FnMut(u32) -> Option<i32>,
    ) -> Option<(i32, u32)> {
        let cards = distinct(self.cards);
        if cards & (cards - 1) == 0 {
            return Some((outcome(cards.trailing_zeros())?, cards.trailing_zeros()));
        }
        // The defenders' merit is the declarer's loss.
        let (sign, enough) =
            if self.player == DECLARER { (1, self.need) } else { (-1, 1 - self.need) };
        let mut ranked = [0; 10];
        let mut count = 0;
        for card in each(cards) {
            ranked[count] = promise(card) << 5 | card as i32;
            count += 1;
        }
        let mut merits = [0i8; 32];
        let mut tried: Set = 0;
        let mut best = (i32::MIN, 0);
        while count > 0 {
            let next =
                (1..count).fold(0, |next, at| if ranked[at] > ranked[next] { at } else { next });
            let card = (ranked[next] & 31) as u32;
            count -= 1;
            ranked[next] = ranked[count];
            // With no other player's card between two cards, their outcomes differ by no more than their points.
            let alike = each(tried & self.run_of(card, IS_GRAND));
            let ceiling = alike
                .map(|it| i32::from(merits[it as usize]) + (points(it) - points(card)).abs())
                .min();
            let merit = match ceiling {
                Some(ceiling) if ceiling < enough => ceiling,
                _ => sign * outcome(card)?,
            };
            if merit >= enough {
                return Some((sign * merit, card));
            }
            merits[card as usize] = merit as i8;
            tried |= 1 << card;
            best = best.max((merit, card));
        }
        Some((sign * best.0, best.1))
    }

    /// The places around a card, in its suit, up to the other players' nearest cards.
    #[inline]
    fn run_of(&self, card: u32, is_grand: bool) -> Set {
        let fences = (self.in_play & !self.cards) | !suit_of(card, is_grand);
        let higher = fences & above(card);
        let below_higher = (higher & higher.wrapping_neg()).wrapping_sub(1);
        let lower = fences & !above(card);
        below_higher & !Set::MAX.checked_shr(lower.leading_zeros()).unwrap_or(0)
    }
}
