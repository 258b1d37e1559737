//! Exact equity, without a walk over the boards.
//!
//! Without flushes, a showdown depends on ranks alone. So the first pass takes each multiset of
//! ranks once, times the number of boards that have it. A board has three cards of at most one
//! suit. For each suit, a further pass takes the boards that do, by their ranks in that suit and
//! the multiset of their others, and corrects the showdowns in which someone has the flush.
//!
//! A pass sees little of a deal: each hand's ranks, and which of those are in its suit. Deals that
//! look the same are counted once, and so are suits in which the same cards are gone.

use std::rc::Rc;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::equity::{MOST_PLAYERS, Situation, Tally, each_deal};
use super::score::{Ranks, Score, flush, two_and_three};
use super::{CardSet, Result, subsets, suits};
use crate::guard;

/// In the place of a flush's score, where the board would need a card that is gone.
const IMPOSSIBLE: Score = -1;
/// So many different deals are gathered before they are counted, to bound the memory.
const MOST_GATHERED: usize = 200_000;

pub struct Multiset {
    pub ranks: Ranks,
    /// For each rank in it, five times that rank plus how often it is there; then zeros.
    parts: [u8; 5],
}

/// All that `count` cards can be without their suits.
pub fn multisets(count: u32) -> &'static [Multiset] {
    static ALL: [OnceLock<Vec<Multiset>>; 6] = [const { OnceLock::new() }; 6];
    fn extend(start: Multiset, used: usize, from: u8, count: u32, all: &mut Vec<Multiset>) {
        for rank in (from..13).filter(|_| count > 0) {
            let mut more = Multiset { ..start };
            for times in 1..=count.min(4) {
                (more.ranks, more.parts[used]) =
                    (more.ranks.with(1 << rank), 5 * rank + times as u8);
                extend(Multiset { ..more }, used + 1, rank + 1, count - times, all);
            }
        }
        all.extend((count == 0).then_some(start));
    }
    ALL[count as usize].get_or_init(|| {
        let mut all = Vec::new();
        extend(Multiset { ranks: Ranks::default(), parts: [0; 5] }, 0, 0, count, &mut all);
        all
    })
}

/// How many sets of the `free` cards have each multiset of `count` ranks.
fn ways(free: CardSet, count: u32) -> impl Iterator<Item = u32> {
    const CHOOSE: [[u32; 5]; 5] =
        [[1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [1, 2, 1, 0, 0], [1, 3, 3, 1, 0], [1, 4, 6, 4, 1]];
    let left = |rank: usize| (free >> rank & 0x0001_0001_0001_0001).count_ones() as usize;
    let choices: [[u32; 5]; 13] = std::array::from_fn(|rank| CHOOSE[left(rank)]);
    multisets(count).iter().map(move |it| {
        it.parts.iter().map(|&part| choices.as_flattened()[usize::from(part)]).product()
    })
}

/// The cards to come, where a certain number of them are in one suit.
struct Boards {
    /// Their ranks in that suit.
    suited: Vec<CardSet>,
    /// For each multiset of the other cards, and then each of `suited`: the place of their multiset together.
    places: Vec<u16>,
}

fn boards(to_come: u32, in_suit: u32) -> &'static Boards {
    static ALL: [OnceLock<Boards>; 36] = [const { OnceLock::new() }; 36];
    ALL[(6 * to_come + in_suit) as usize].get_or_init(|| {
        let all: FxHashMap<_, _> = multisets(to_come).iter().map(|it| it.ranks).zip(0..).collect();
        let suited = subsets(0x1fff, in_suit);
        let with_each =
            |rest: &'static Multiset| suited.iter().map(|&ranks| all[&rest.ranks.with(ranks)]);
        let places = multisets(to_come - in_suit).iter().flat_map(with_each).collect();
        Boards { suited, places }
    })
}

/// A hand as a pass sees it: its ranks, and those in the pass's suit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Holding(Ranks, u16);

/// The ranks in a suit that are on the board, and that are gone.
type SuitState = (u16, u16);

struct Counter<'a> {
    situation: &'a Situation,
    /// A hand's score without a flush, for each of the [`Boards`] with so many cards in one suit.
    plain: FxHashMap<(Ranks, u32), Rc<[Score]>>,
    /// The score of its flush, for each of their `suited`.
    flushes: FxHashMap<(SuitState, u16, u32), Rc<[Score]>>,
    tally: Tally,
}

pub fn tally(situation: &Situation) -> Result<Tally> {
    let board = suits(situation.board);
    let gone = suits(situation.gone);
    // The first pass has no suit. Each other pass stands for the first suit that is in its state.
    let states: [SuitState; 4] = std::array::from_fn(|suit| (board[suit], gone[suit]));
    let pass_of =
        |suit: usize| 1 + states.iter().position(|it| *it == states[suit]).unwrap_or(suit);
    let flush_suits: Vec<_> =
        (0..4).filter(|&suit| board[suit].count_ones() + situation.cards_to_come() >= 3).collect();
    let passes: Vec<_> =
        [0].into_iter().chain(flush_suits.iter().map(|&suit| pass_of(suit))).collect();

    // A deal's key has twelve bits for the number of each player's holding.
    let mut numbers = FxHashMap::<Holding, u128>::default();
    let mut keys_of = |player: usize, cards: CardSet| {
        let suited = [0].into_iter().chain(flush_suits.iter().map(|&suit| suits(cards)[suit]));
        let key = |suited| {
            let next = numbers.len() as u128;
            *numbers.entry(Holding(Ranks::of(cards), suited)).or_insert(next) << (12 * player)
        };
        suited.map(key).collect::<Vec<_>>()
    };
    let ranges = situation.ranges.iter().enumerate();
    let keys: Vec<_> = ranges
        .map(|(player, range)| range.iter().map(|it| keys_of(player, it.cards)).collect::<Vec<_>>())
        .collect();
    let mut holdings: Vec<_> = numbers.keys().copied().collect();
    holdings.sort_by_key(|holding| numbers[holding]);

    let mut counter = Counter {
        situation,
        plain: FxHashMap::default(),
        flushes: FxHashMap::default(),
        tally: Tally::default(),
    };
    let mut count = |gathered: &mut FxHashMap<(usize, u128), f64>| {
        gathered.drain().try_for_each(|((pass, key), weight)| {
            let hands: Vec<_> = (0..keys.len())
                .map(|player| holdings[(key >> (12 * player)) as usize & 0xfff])
                .collect();
            match pass.checked_sub(1) {
                None => counter.by_ranks(&hands, weight),
                Some(suit) => counter.correct_for_flushes(&hands, weight, states[suit]),
            }
            guard::check()
        })
    };
    let mut gathered = FxHashMap::default();
    each_deal(&situation.ranges, 0, &mut Vec::new(), 0, &mut |places, _| {
        let weight: f64 = places
            .iter()
            .zip(&situation.ranges)
            .map(|(&place, range)| range[place].weight)
            .product();
        for (index, &pass) in passes.iter().enumerate() {
            let key = places.iter().zip(&keys).map(|(&place, keys)| keys[place][index]).sum();
            *gathered.entry((pass, key)).or_default() += weight;
        }
        if gathered.len() > MOST_GATHERED {
            count(&mut gathered)?;
        }
        Ok(true)
    })?;
    count(&mut gathered)?;
    Ok(counter.tally)
}

impl Counter<'_> {
    fn plain(&mut self, hand: Ranks, in_suit: u32) -> Rc<[Score]> {
        if let Some(known) = self.plain.get(&(hand, in_suit)) {
            return Rc::clone(known);
        }
        let Situation { board, is_omaha, .. } = *self.situation;
        let to_come = self.situation.cards_to_come();
        let known = hand.with(board);
        let scores = if in_suit > 0 {
            let all = self.plain(hand, 0);
            boards(to_come, in_suit).places.iter().map(|&place| all[usize::from(place)]).collect()
        } else if is_omaha {
            let best = |board: Ranks| {
                two_and_three(hand.0, board.0)
                    .map(|(two, three)| Ranks::of(two).with(three).score())
                    .max()
            };
            multisets(to_come).iter().map(|it| best(it.ranks.with(board)).unwrap_or(0)).collect()
        } else {
            multisets(to_come).iter().map(|it| it.ranks.with(known.0).score()).collect()
        };
        Rc::clone(self.plain.entry((hand, in_suit)).or_insert(scores))
    }

    fn flushes(
        &mut self,
        state @ (board, gone): SuitState,
        hand: u16,
        in_suit: u32,
    ) -> Rc<[Score]> {
        let score = |&more: &CardSet| match board | more as u16 {
            _ if (gone | hand) & more as u16 != 0 => IMPOSSIBLE,
            board if self.situation.is_omaha => {
                let choices = two_and_three(hand.into(), board.into());
                choices.map(|(two, three)| flush((two | three) as u16)).max().unwrap_or(0)
            }
            board => flush(board | hand),
        };
        let all =
            || boards(self.situation.cards_to_come(), in_suit).suited.iter().map(score).collect();
        Rc::clone(self.flushes.entry((state, hand, in_suit)).or_insert_with(all))
    }

    /// A set with as many cards of each rank as are neither gone nor in a hand.
    fn free(&self, hands: &[Holding]) -> CardSet {
        !hands.iter().fold(Ranks::of(self.situation.gone), |taken, hand| taken.with(hand.0.0)).0
    }

    fn by_ranks(&mut self, hands: &[Holding], weight: f64) {
        let plain: Vec<_> = hands.iter().map(|hand| self.plain(hand.0, 0)).collect();
        let ways = ways(self.free(hands), self.situation.cards_to_come());
        if let [first, second] = &plain[..] {
            let mut all = 0;
            let mut wins = 0;
            let mut losses = 0;
            for ((ways, first), second) in ways.zip(&**first).zip(&**second) {
                all += ways;
                wins += ways * u32::from(first > second);
                losses += ways * u32::from(first < second);
            }
            return self.add_for_two([all, wins, losses].map(|count| f64::from(count) * weight));
        }
        for (board, ways) in ways.enumerate().filter(|(_, ways)| *ways > 0) {
            self.tally.add(&column(&plain, board)[..hands.len()], f64::from(ways) * weight);
        }
    }

    fn add_for_two(&mut self, [all, wins, losses]: [f64; 3]) {
        for (scores, weight) in [([2, 1], wins), ([1, 2], losses), ([1, 1], all - wins - losses)] {
            self.tally.add(&scores, weight);
        }
    }

    fn correct_for_flushes(
        &mut self,
        hands: &[Holding],
        weight: f64,
        state @ (board, gone): SuitState,
    ) {
        let to_come = self.situation.cards_to_come();
        // The suit's own free cards are taken away, so that those of the other suits are left.
        let free_in_suit = !hands.iter().fold(gone, |taken, hand| taken | hand.1) & 0x1fff;
        let others = !Ranks(!self.free(hands)).with(free_in_suit.into()).0;
        let most_held = hands.iter().map(|hand| hand.1.count_ones().min(2)).max().unwrap_or(0);
        for in_suit in (5 - most_held).saturating_sub(board.count_ones())..=to_come {
            let plain: Vec<_> = hands.iter().map(|hand| self.plain(hand.0, in_suit)).collect();
            let flushes: Vec<_> =
                hands.iter().map(|hand| self.flushes(state, hand.1, in_suit)).collect();
            let width = flushes[0].len();
            for (rest, ways) in
                ways(others, to_come - in_suit).enumerate().filter(|(_, ways)| *ways > 0)
            {
                let start = rest * width;
                let weight = f64::from(ways) * weight;
                if let ([first, second], [first_flush, second_flush]) = (&plain[..], &flushes[..]) {
                    let [wins, losses] =
                        gains([&first[start..], &second[start..]], [first_flush, second_flush]);
                    self.add_for_two([0.0, f64::from(wins) * weight, f64::from(losses) * weight]);
                    continue;
                }
                for suited in 0..width {
                    let before = column(&plain, start + suited);
                    let flushes = column(&flushes, suited);
                    if !flushes.contains(&IMPOSSIBLE) {
                        let after: [Score; MOST_PLAYERS] =
                            std::array::from_fn(|at| before[at].max(flushes[at]));
                        self.tally.add(&before[..hands.len()], -weight);
                        self.tally.add(&after[..hands.len()], weight);
                    }
                }
            }
        }
    }
}

/// Each player's score at one place.
fn column(rows: &[Rc<[Score]>], place: usize) -> [Score; MOST_PLAYERS] {
    std::array::from_fn(|player| rows.get(player).map_or(0, |row| row[place]))
}

/// How many more showdowns each of two players wins once flushes count. The compiler vectorises this.
fn gains(plain: [&[Score]; 2], flushes: [&[Score]; 2]) -> [i16; 2] {
    let mut wins = 0_i16;
    let mut losses = 0_i16;
    let rows = plain[0].iter().zip(plain[1]).zip(flushes[0].iter().zip(flushes[1]));
    for ((&first, &second), (&first_flush, &second_flush)) in rows {
        let is_possible = i16::from(first_flush | second_flush != IMPOSSIBLE);
        let first_now = first.max(first_flush);
        let second_now = second.max(second_flush);
        wins += is_possible * (i16::from(first_now > second_now) - i16::from(first > second));
        losses += is_possible * (i16::from(first_now < second_now) - i16::from(first < second));
    }
    [wins, losses]
}
