//! The passes over the deals, and the gathering of deals that look the same to a pass.

use rustc_hash::FxHashMap;

use crate::games::poker::equity::Situation;
use crate::games::poker::score::Ranks;
use crate::games::poker::{CardSet, Result, suits};
use crate::guard;

/// A deal's key has so many bits for the number of each player's holding. There are fewer
/// holdings than that, and nine players fit in a `u128`.
const HOLDING_BITS: usize = 12;
const HOLDING_MASK: usize = (1 << HOLDING_BITS) - 1;

/// The ranks of one suit that are known before the deal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SuitState {
    pub board: u16,
    /// Those on the board, and the dead ones.
    pub gone: u16,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Pass {
    ByRanks,
    /// It names no suit, so suits in the same state share their work.
    Flushes(SuitState),
}

/// A hand as a pass sees it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Holding {
    pub ranks: Ranks,
    /// Those of its ranks that are in the pass's suit.
    pub suited: u16,
}

/// One look at each deal.
struct View {
    pass: Pass,
    suit: Option<usize>,
}

pub struct Gathering<'a> {
    situation: &'a Situation,
    views: Vec<View>,
    /// By their numbers.
    holdings: Vec<Holding>,
    /// A hand's bits of a deal's key: by player, by place in the range, and by view.
    key_parts: Vec<Vec<Vec<u128>>>,
    /// The summed weight of the deals with each key.
    weights: FxHashMap<(Pass, u128), f64>,
}

impl<'a> Gathering<'a> {
    pub fn new(situation: &'a Situation) -> Self {
        let views = views(situation);
        let mut numbering = Numbering::default();

        let mut key_parts = Vec::new();
        for (player, range) in situation.ranges.iter().enumerate() {
            let parts = range.iter().map(|combo| numbering.key_parts(player, combo.cards, &views));
            key_parts.push(parts.collect());
        }

        let holdings = numbering.holdings;
        Self { situation, views, holdings, key_parts, weights: FxHashMap::default() }
    }

    pub fn size(&self) -> usize {
        self.weights.len()
    }

    /// Takes the deal in which each player has the hand at this place in their range.
    pub fn add(&mut self, places: &[usize]) {
        let mut weight = 1.0;
        for (&place, range) in places.iter().zip(&self.situation.ranges) {
            weight *= range[place].weight;
        }

        for (index, view) in self.views.iter().enumerate() {
            let mut key = 0;
            for (&place, parts) in places.iter().zip(&self.key_parts) {
                key |= parts[place][index];
            }
            *self.weights.entry((view.pass, key)).or_default() += weight;
        }
    }

    /// Hands over what has been gathered: for each pass, each different deal with its weight.
    pub fn drain(&mut self, mut count: impl FnMut(Pass, &[Holding], f64)) -> Result<()> {
        let mut hands = Vec::new();
        for ((pass, key), weight) in self.weights.drain() {
            hands.clear();
            for player in 0..self.key_parts.len() {
                let number = (key >> (HOLDING_BITS * player)) as usize & HOLDING_MASK;
                hands.push(self.holdings[number]);
            }

            count(pass, &hands, weight);
            guard::check()?;
        }
        Ok(())
    }
}

/// One for the ranks, and one for each suit of which the board can still get three cards.
fn views(situation: &Situation) -> Vec<View> {
    let board = suits(situation.board);
    let gone = suits(situation.gone);

    let mut views = vec![View { pass: Pass::ByRanks, suit: None }];
    for suit in 0..4 {
        if board[suit].count_ones() + situation.cards_to_come() >= 3 {
            let state = SuitState { board: board[suit], gone: gone[suit] };
            views.push(View { pass: Pass::Flushes(state), suit: Some(suit) });
        }
    }
    views
}

/// Gives each different holding a small number.
#[derive(Default)]
struct Numbering {
    holdings: Vec<Holding>,
    numbers: FxHashMap<Holding, u128>,
}

impl Numbering {
    /// For each view, the number of this hand's holding, moved to the player's bits of a key.
    fn key_parts(&mut self, player: usize, cards: CardSet, views: &[View]) -> Vec<u128> {
        let mut parts = Vec::new();
        for view in views {
            let suited = view.suit.map_or(0, |suit| suits(cards)[suit]);
            let number = self.number(Holding { ranks: Ranks::of(cards), suited });
            parts.push(number << (HOLDING_BITS * player));
        }
        parts
    }

    fn number(&mut self, holding: Holding) -> u128 {
        *self.numbers.entry(holding).or_insert_with(|| {
            self.holdings.push(holding);
            self.holdings.len() as u128 - 1
        })
    }
}
