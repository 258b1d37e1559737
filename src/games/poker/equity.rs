//! Each player's share of the pot, over all the ways in which the cards can fall.

use super::deals::count_deals;
use super::range::Combo;
use super::score::Score;
use super::{CardSet, Result, cards_in, exact, refused, river, sample, set_of};
use crate::games::cards::Card;

pub const MOST_PLAYERS: usize = 9;
/// Three or more players get a sample if their deals times the boards are more.
const MOST_EXACT: u64 = 100_000_000;

pub struct Player {
    /// As it was written.
    pub name: String,
    /// A fixed hand is a range of one. Only that may have four cards.
    pub range: Vec<Combo>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Equity {
    pub hand: String,
    /// The chance to win alone, to share the pot, and the share of it that those come to.
    pub win: f64,
    pub tie: f64,
    pub equity: f64,
    /// The standard error of `equity`; 0 if it is exact.
    pub error: f64,
}

/// How the answer came about.
pub enum Method {
    Exact { deals: u64, boards: u64 },
    Sampled { trials: u64 },
}

pub struct Situation {
    /// The narrowest first, and without the hands that a known card rules out.
    pub ranges: Vec<Vec<Combo>>,
    pub board: CardSet,
    /// The board and the dead cards.
    pub gone: CardSet,
    pub is_omaha: bool,
}

/// Sums of weights: of all showdowns, and of each player's wins, ties and shares of tied pots.
#[derive(Default)]
pub struct Tally {
    pub total: f64,
    pub wins: [f64; MOST_PLAYERS],
    pub ties: [f64; MOST_PLAYERS],
    pub split: [f64; MOST_PLAYERS],
}

impl Tally {
    pub fn add(&mut self, scores: &[Score], weight: f64) {
        let best = scores.iter().copied().max().unwrap_or(0);
        let winners = scores.iter().filter(|score| **score == best).count();
        self.total += weight;
        for (player, _) in scores.iter().enumerate().filter(|(_, score)| **score == best) {
            if winners == 1 {
                self.wins[player] += weight;
            } else {
                self.ties[player] += weight;
                self.split[player] += weight / winners as f64;
            }
        }
    }

    pub fn equity(&self, player: usize) -> f64 {
        (self.wins[player] + self.split[player]) / self.total
    }
}

impl Situation {
    pub fn cards_to_come(&self) -> u32 {
        5 - self.board.count_ones()
    }
}

/// The first hand's share of the pot against the second. More than two cards play as in Omaha.
pub fn heads_up(first: &[Card], second: &[Card], board: &[Card]) -> Result<f64> {
    set_of(&[first, second, board].concat())?;
    if first.len() != second.len() || first.len() < 2 || !matches!(board.len(), 0 | 3..=5) {
        return refused("these are not two hands and a board");
    }

    let mut ranges = Vec::new();
    for hand in [first, second] {
        ranges.push(vec![Combo { cards: set_of(hand)?, weight: 1.0 }]);
    }
    let board = set_of(board)?;
    let situation = Situation { ranges, board, gone: board, is_omaha: first.len() > 2 };
    Ok(exact::tally(&situation)?.equity(0))
}

pub fn equity(players: &[Player], board: &[Card], dead: &[Card]) -> Result<(Vec<Equity>, Method)> {
    let sizes: Vec<_> =
        players.iter().flat_map(|it| it.range.first()).map(|it| it.cards.count_ones()).collect();
    if !(2..=MOST_PLAYERS).contains(&players.len()) {
        return refused(format!("equity is for two to nine players, not {}", players.len()));
    } else if !matches!(board.len(), 0 | 3..=5) {
        return refused(format!("a board has 0, 3, 4 or 5 cards, not {}", board.len()));
    } else if sizes.contains(&2) && sizes.contains(&4) {
        return refused("a hand of four cards is Omaha, and then every player needs four");
    }

    let fixed =
        players.iter().filter(|it| it.range.len() == 1).flat_map(|it| cards_in(it.range[0].cards));
    let known: Vec<_> = fixed.chain([board, dead].concat()).collect();
    let known = set_of(&known)?;
    let board = set_of(board)?;
    let gone = board | set_of(dead)?;

    let mut ranges = Vec::new();
    let mut order: Vec<_> = (0..players.len()).collect();
    order.sort_by_key(|&player| players[player].range.len());
    for Player { name, range } in order.iter().map(|&player| &players[player]) {
        let is_possible = |combo: &&Combo| range.len() == 1 || combo.cards & known == 0;
        ranges.push(range.iter().filter(is_possible).copied().collect::<Vec<_>>());
        if ranges.last().is_some_and(Vec::is_empty) {
            return refused(format!(
                "{name:?} has no hand that is possible beside the other cards"
            ));
        }
    }

    let situation = Situation { ranges, board, gone, is_omaha: sizes.contains(&4) };
    let left = 52_u32.saturating_sub(gone.count_ones() + sizes.iter().sum::<u32>());
    let boards = (0..situation.cards_to_come())
        .fold(1, |ways, n| ways * u64::from(left.saturating_sub(n)) / u64::from(n + 1));

    let most = if players.len() == 2 { u64::MAX } else { MOST_EXACT / boards.max(1) };
    let deals = count_deals(&situation.ranges, most)?;
    if deals == 0 || boards == 0 {
        return refused(
            "no deal is possible: the deck does not have the cards for all these hands and a board",
        );
    }

    let is_river = situation.cards_to_come() == 0 && players.len() > 2 && !situation.is_omaha;
    let (tally, errors, method) = if deals > most {
        sample::tally(&situation)?
    } else {
        let tally = if is_river { river::tally(&situation) } else { exact::tally(&situation) };
        (tally?, [0.0; MOST_PLAYERS], Method::Exact { deals, boards })
    };

    // What was added and taken off again leaves dust in the last digits.
    let clean = |share: f64| (share * 1e12).round() / 1e12 + 0.0;
    let result = |(seat, player): (usize, &Player)| {
        let at = order.iter().position(|it| *it == seat).unwrap_or(seat);
        let [win, tie] = [tally.wins[at], tally.ties[at]].map(|sum| clean(sum / tally.total));
        Equity {
            hand: player.name.clone(),
            win,
            tie,
            equity: clean(tally.equity(at)),
            error: errors[at],
        }
    };
    Ok((players.iter().enumerate().map(result).collect(), method))
}
