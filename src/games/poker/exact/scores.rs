//! A hand's score on every board, as a row that is worked out once and then only compared.

use std::rc::Rc;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::passes::SuitState;
use crate::games::poker::equity::Situation;
use crate::games::poker::multisets::multisets;
use crate::games::poker::score::{Ranks, Score, flush, two_and_three, twos};
use crate::games::poker::{ALL_RANKS, CardSet, singles, subsets};

/// In the place of a flush's score, where the board would need a card that is gone. All its bits
/// are set, so it survives a bitwise or with any other score.
pub const IMPOSSIBLE: Score = -1;

pub type Row = Rc<[Score]>;

/// The cards to come, where a certain number of them are in one suit.
struct Boards {
    /// Each set of ranks that those in the suit can have.
    suited: Vec<CardSet>,
    /// For each multiset of the other cards, and then each of `suited`: the place of the two
    /// together among the multisets of all the cards to come.
    places: Vec<u16>,
}

impl Boards {
    fn of(to_come: u32, in_suit: u32) -> &'static Self {
        static ALL: [[OnceLock<Boards>; 6]; 6] = [const { [const { OnceLock::new() }; 6] }; 6];
        ALL[to_come as usize][in_suit as usize].get_or_init(|| Self::new(to_come, in_suit))
    }

    fn new(to_come: u32, in_suit: u32) -> Self {
        let place_of: FxHashMap<Ranks, u16> =
            multisets(to_come).iter().map(|multiset| multiset.ranks).zip(0..).collect();
        let suited = subsets(ALL_RANKS.into(), in_suit);

        let mut places = Vec::new();
        for others in multisets(to_come - in_suit) {
            for &ranks in &suited {
                places.push(place_of[&others.ranks.with(ranks)]);
            }
        }
        Self { suited, places }
    }
}

/// The rows so far, by the arguments of the methods that give them.
pub struct Scores<'a> {
    situation: &'a Situation,
    plain: FxHashMap<(Ranks, u32), Row>,
    flushes: FxHashMap<(SuitState, u16, u32), Row>,
}

impl<'a> Scores<'a> {
    pub fn new(situation: &'a Situation) -> Self {
        Self { situation, plain: FxHashMap::default(), flushes: FxHashMap::default() }
    }

    /// A hand's score if flushes did not count, for each of the `places` of the [`Boards`] with so
    /// many cards in one suit. With none in the suit, those are simply the multisets.
    pub fn plain(&mut self, hand: Ranks, in_suit: u32) -> Row {
        if let Some(row) = self.plain.get(&(hand, in_suit)) {
            return Rc::clone(row);
        }

        let row = if in_suit == 0 {
            self.on_each_multiset(hand)
        } else {
            // The same scores again, laid out so that the counting loop reads them in order.
            let by_multiset = self.plain(hand, 0);
            let boards = Boards::of(self.situation.cards_to_come(), in_suit);
            boards.places.iter().map(|&place| by_multiset[usize::from(place)]).collect()
        };
        self.plain.insert((hand, in_suit), Rc::clone(&row));
        row
    }

    fn on_each_multiset(&self, hand: Ranks) -> Row {
        let board = self.situation.board;
        let to_come = multisets(self.situation.cards_to_come()).iter();
        if self.situation.is_omaha {
            let mut omaha = OmahaHand::new(hand);
            return to_come.map(|more| omaha.score_on(more.ranks.with(board))).collect();
        }

        let known = hand.with(board);
        to_come.map(|more| more.ranks.with(known.0).score()).collect()
    }

    /// The score of the flush that a hand with these ranks in the suit makes, or 0, for each of
    /// the `suited` of the [`Boards`].
    pub fn flushes(&mut self, suit: SuitState, hand: u16, in_suit: u32) -> Row {
        let situation = self.situation;
        let row = self.flushes.entry((suit, hand, in_suit)).or_insert_with(|| {
            let to_come = Boards::of(situation.cards_to_come(), in_suit).suited.iter();
            to_come.map(|&more| flush_with(suit, hand, more as u16, situation.is_omaha)).collect()
        });
        Rc::clone(row)
    }
}

/// An Omaha hand without its suits. Many boards have the same three ranks, so its best score with
/// each three is kept.
struct OmahaHand {
    hand: Ranks,
    /// By the three ranks; 0 until it is known.
    with_three: [[[Score; 13]; 13]; 13],
}

impl OmahaHand {
    fn new(hand: Ranks) -> Self {
        Self { hand, with_three: [[[0; 13]; 13]; 13] }
    }

    /// If flushes did not count. The board is whole.
    fn score_on(&mut self, board: Ranks) -> Score {
        let mut ranks = [0; 5];
        for (rank, card) in ranks.iter_mut().zip(singles(board.0)) {
            *rank = card.trailing_zeros() as usize % 16;
        }

        let mut best = 0;
        for first in 0..3 {
            for second in first + 1..4 {
                for third in second + 1..5 {
                    best = best.max(self.score_with([ranks[first], ranks[second], ranks[third]]));
                }
            }
        }
        best
    }

    #[inline]
    fn score_with(&mut self, ranks: [usize; 3]) -> Score {
        let known = &mut self.with_three[ranks[0]][ranks[1]][ranks[2]];
        if *known == 0 {
            let three = ranks.iter().fold(Ranks::default(), |three, rank| three.with(1 << rank));
            *known = twos(self.hand.0).map(|two| three.with(two).score()).max().unwrap_or(0);
        }
        *known
    }
}

/// A hand's flush, once the board has got `more` ranks of the suit.
fn flush_with(suit: SuitState, hand: u16, more: u16, is_omaha: bool) -> Score {
    if (suit.gone | hand) & more != 0 {
        return IMPOSSIBLE;
    }

    let board = suit.board | more;
    if is_omaha && hand.count_ones() < 2 {
        0
    } else if is_omaha {
        let choices = two_and_three(hand.into(), board.into());
        choices.map(|(two, three)| flush((two | three) as u16)).max().unwrap_or(0)
    } else {
        flush(board | hand)
    }
}
