//! Equity from a seeded sample, where there are too many deals to count.
//!
//! A trial is one deal with several boards, since a deal costs more than a board. The trials are
//! independent, and the standard error is that of their weighted mean.

use super::drawing::{Deal, Dealer};
use super::equity::{MOST_PLAYERS, Method, Situation, Tally};
use super::score::score;
use super::{CardSet, DECK, Result};
use crate::games::random::Random;
use crate::guard;

const MOST_ERROR: f64 = 0.001;
/// The error is looked at after each so many trials.
const BATCH: u64 = 5_000;
/// The error is itself an estimate. It is trusted once the sample is worth so many equal trials.
const LEAST_WORTH: f64 = 10_000.0;
/// A dealer needs to learn if a trial is worth less than this on average.
const POOR_YIELD: f64 = 0.01;
/// So many batches does a dealer get to learn from, at most.
const MOST_LESSONS: usize = 12;

type ByPlayer = [f64; MOST_PLAYERS];

/// With the standard error of each player's equity.
pub fn tally(situation: &Situation) -> Result<(Tally, ByPlayer, Method)> {
    let mut random = Random::seeded(0);
    let dealer = trained_dealer(situation, &mut random)?;
    let mut sample = Sample::new(situation);
    let mut trials = 0;

    loop {
        for _ in 0..BATCH {
            guard::check()?;
            if let Some(deal) = dealer.deal(&mut random) {
                sample.add(&deal, &mut random);
            }
        }
        trials += BATCH;

        // Only an exact answer has no error.
        let errors = sample.errors().map(|error| error.max(1.0 / trials as f64));
        if sample.worth() >= LEAST_WORTH && errors.iter().all(|error| *error <= MOST_ERROR) {
            return Ok((sample.tally, errors, Method::Sampled { trials }));
        }
    }
}

/// The deals from which it learns are no part of the sample, which they would bias.
fn trained_dealer(situation: &Situation, random: &mut Random) -> Result<Dealer> {
    let mut dealer = Dealer::of(&situation.ranges);
    for _ in 0..MOST_LESSONS {
        guard::check()?;
        let deals: Vec<Deal> = (0..BATCH).filter_map(|_| dealer.deal(random)).collect();

        let total: f64 = deals.iter().map(|deal| deal.weight).sum();
        let squares: f64 = deals.iter().map(|deal| deal.weight * deal.weight).sum();
        if total * total > POOR_YIELD * BATCH as f64 * squares {
            break;
        }
        dealer.learn_from(&deals);
    }
    Ok(dealer)
}

struct Sample<'a> {
    situation: &'a Situation,
    /// For each player, all who have the same range, and so the same chances.
    equals: Vec<Vec<usize>>,
    tally: Tally,
    /// Sums of the squared weights: alone, times each player's share, and times its square.
    squares: f64,
    first_moments: ByPlayer,
    second_moments: ByPlayer,
}

impl<'a> Sample<'a> {
    fn new(situation: &'a Situation) -> Self {
        let ranges = &situation.ranges;
        let mut equals = Vec::new();
        for range in ranges {
            equals.push((0..ranges.len()).filter(|&other| ranges[other] == *range).collect());
        }

        Self {
            situation,
            equals,
            tally: Tally::default(),
            squares: 0.0,
            first_moments: ByPlayer::default(),
            second_moments: ByPlayer::default(),
        }
    }

    fn add(&mut self, deal: &Deal, random: &mut Random) {
        let trial = self.play(deal, random);
        let square = deal.weight * deal.weight;
        self.tally.total += deal.weight;
        self.squares += square;

        for (player, equals) in self.equals.iter().enumerate() {
            let win = mean_of(equals, &trial.wins) / trial.total;
            let tie = mean_of(equals, &trial.ties) / trial.total;
            let split = mean_of(equals, &trial.split) / trial.total;
            self.tally.wins[player] += deal.weight * win;
            self.tally.ties[player] += deal.weight * tie;
            self.tally.split[player] += deal.weight * split;

            let share = win + split;
            self.first_moments[player] += square * share;
            self.second_moments[player] += square * share * share;
        }
    }

    /// The deal's showdowns on as many boards as there are players, or on the one that is complete.
    fn play(&self, deal: &Deal, random: &mut Random) -> Tally {
        let players = self.situation.ranges.len();
        let boards = if self.situation.cards_to_come() == 0 { 1 } else { players };
        let free = DECK & !deal.taken & !self.situation.gone;

        let mut trial = Tally::default();
        let mut scores = [0; MOST_PLAYERS];
        for _ in 0..boards {
            let board = completed(self.situation.board, free, random);
            for (player, hand) in deal.hands[..players].iter().enumerate() {
                scores[player] = score(hand | board);
            }
            trial.add(&scores[..players], 1.0);
        }
        trial
    }

    /// How many trials of equal weight would be as good.
    fn worth(&self) -> f64 {
        self.tally.total * self.tally.total / self.squares
    }

    fn errors(&self) -> ByPlayer {
        std::array::from_fn(|player| {
            let mean = self.tally.equity(player);
            let spread = self.second_moments[player] - 2.0 * mean * self.first_moments[player]
                + mean * mean * self.squares;
            spread.max(0.0).sqrt() / self.tally.total
        })
    }
}

fn mean_of(players: &[usize], values: &ByPlayer) -> f64 {
    players.iter().map(|&player| values[player]).sum::<f64>() / players.len() as f64
}

/// The board, made up to five cards with `free` ones.
fn completed(mut board: CardSet, free: CardSet, random: &mut Random) -> CardSet {
    while board.count_ones() < 5 {
        board |= 1 << random.below(64) & free;
    }
    board
}

#[cfg(test)]
mod tests {
    use super::super::{exact, range, read_cards, river, set_of};
    use super::*;

    #[test]
    fn all_methods_agree_where_the_ranges_need_the_same_cards() {
        let board = set_of(&read_cards("2c 3d 4h 9s Jc").unwrap()).unwrap();
        let texts = ["AA,77:0.001", "AA,KK:0.5", "AA,KK:0.5", "AK,A5s,88:0.01"];
        let ranges = texts.map(|text| range::read(text).unwrap()).to_vec();
        let situation = Situation { ranges, board, gone: board, is_omaha: false };

        let counted = exact::tally(&situation).unwrap();
        let on_river = river::tally(&situation).unwrap();
        let (sampled, errors, _) = tally(&situation).unwrap();

        for (player, error) in errors.iter().enumerate().take(texts.len()) {
            assert!((on_river.equity(player) - counted.equity(player)).abs() < 1e-12);
            assert!((on_river.ties[player] - counted.ties[player]).abs() < 1e-9);
            assert!((sampled.equity(player) - counted.equity(player)).abs() < 4.0 * error);
        }
    }
}
