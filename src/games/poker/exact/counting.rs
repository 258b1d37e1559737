//! Counting one deal's showdowns over all boards. Nearly all the time is spent in these loops.
//!
//! Two players have loops of their own, without branches, which the compiler vectorises.

use super::passes::{Holding, Pass, SuitState};
use super::scores::{IMPOSSIBLE, Row, Scores};
use crate::games::poker::ALL_RANKS;
use crate::games::poker::equity::{MOST_PLAYERS, Situation, Tally};
use crate::games::poker::multisets::ways;
use crate::games::poker::score::{Ranks, Score};

pub struct Counter<'a> {
    situation: &'a Situation,
    scores: Scores<'a>,
    pub tally: Tally,
}

/// Numbers of showdowns between two players, as the first sees them. A correction may be negative.
struct Duel {
    showdowns: f64,
    wins: f64,
    losses: f64,
}

impl<'a> Counter<'a> {
    pub fn new(situation: &'a Situation) -> Self {
        Self { situation, scores: Scores::new(situation), tally: Tally::default() }
    }

    pub fn count(&mut self, pass: Pass, hands: &[Holding], weight: f64) {
        match pass {
            Pass::ByRanks => self.count_by_ranks(hands, weight),
            Pass::Flushes(suit) => self.correct_for_flushes(suit, hands, weight),
        }
    }

    /// The cards that are gone or in a hand. Their complement has as many of each rank as are free.
    fn taken(&self, hands: &[Holding]) -> Ranks {
        let mut taken = Ranks::of(self.situation.gone);
        for hand in hands {
            taken = taken.with(hand.ranks.0);
        }
        taken
    }

    /// Counts every board as if flushes did not exist.
    fn count_by_ranks(&mut self, hands: &[Holding], weight: f64) {
        let plain: Vec<_> = hands.iter().map(|hand| self.scores.plain(hand.ranks, 0)).collect();
        let free = !self.taken(hands).0;
        let ways = ways(free, self.situation.cards_to_come());

        if let [first, second] = &plain[..] {
            self.add_duel(duel_by_ranks(ways, first, second), weight);
            return;
        }

        for (board, ways) in ways.enumerate() {
            if ways > 0 {
                self.tally.add(&column(&plain, board)[..hands.len()], f64::from(ways) * weight);
            }
        }
    }

    /// On each board that can give someone a flush in this suit, takes back the showdown that the
    /// first pass counted, and adds the true one.
    fn correct_for_flushes(&mut self, suit: SuitState, hands: &[Holding], weight: f64) {
        let mut taken_in_suit = suit.gone;
        let mut most_held = 0;
        for hand in hands {
            taken_in_suit |= hand.suited;
            // In Omaha too, only two of a hand's cards play.
            most_held = most_held.max(hand.suited.count_ones().min(2));
        }

        // The suit's own free cards are taken away as well, so that those of the other suits are left.
        let free_in_suit = !taken_in_suit & ALL_RANKS;
        let free_in_others = !self.taken(hands).with(free_in_suit.into()).0;

        let to_come = self.situation.cards_to_come();
        let fewest_for_flush = (5 - most_held).saturating_sub(suit.board.count_ones());
        for in_suit in fewest_for_flush..=to_come {
            let mut plain = Vec::with_capacity(hands.len());
            let mut flushes = Vec::with_capacity(hands.len());
            for hand in hands {
                plain.push(self.scores.plain(hand.ranks, in_suit));
                flushes.push(self.scores.flushes(suit, hand.suited, in_suit));
            }

            // A plain row has a stretch for each multiset of the other cards, as long as a row of flushes.
            let stretch = flushes[0].len();
            for (others, ways) in ways(free_in_others, to_come - in_suit).enumerate() {
                if ways > 0 {
                    let weight = f64::from(ways) * weight;
                    self.correct_stretch(&plain, others * stretch, &flushes, weight);
                }
            }
        }
    }

    /// Corrects the boards whose plain scores begin at `start`. They differ only in the suit's cards.
    #[inline]
    fn correct_stretch(&mut self, plain: &[Row], start: usize, flushes: &[Row], weight: f64) {
        if let ([first, second], [first_flush, second_flush]) = (plain, flushes) {
            let gains = gains([&first[start..], &second[start..]], [first_flush, second_flush]);
            self.add_duel(gains, weight);
            return;
        }

        let players = plain.len();
        for suited in 0..flushes[0].len() {
            let flushes = column(flushes, suited);
            if flushes.contains(&IMPOSSIBLE) {
                continue;
            }

            let before = column(plain, start + suited);
            let after: [Score; MOST_PLAYERS] =
                std::array::from_fn(|player| before[player].max(flushes[player]));
            self.tally.add(&before[..players], -weight);
            self.tally.add(&after[..players], weight);
        }
    }

    fn add_duel(&mut self, duel: Duel, weight: f64) {
        let ties = duel.showdowns - duel.wins - duel.losses;
        // Any scores do that tell who has won.
        self.tally.add(&[2, 1], duel.wins * weight);
        self.tally.add(&[1, 2], duel.losses * weight);
        self.tally.add(&[1, 1], ties * weight);
    }
}

/// Each player's score at one place.
fn column(rows: &[Row], place: usize) -> [Score; MOST_PLAYERS] {
    std::array::from_fn(|player| rows.get(player).map_or(0, |row| row[place]))
}

fn duel_by_ranks(ways: impl Iterator<Item = u32>, first: &[Score], second: &[Score]) -> Duel {
    let mut showdowns = 0;
    let mut wins = 0;
    let mut losses = 0;
    for ((ways, first), second) in ways.zip(first).zip(second) {
        showdowns += ways;
        wins += ways * u32::from(first > second);
        losses += ways * u32::from(first < second);
    }
    Duel { showdowns: showdowns.into(), wins: wins.into(), losses: losses.into() }
}

/// How many more showdowns the first of two players wins and loses once flushes count.
fn gains(plain: [&[Score]; 2], flushes: [&[Score]; 2]) -> Duel {
    // As narrow as the scores, so that a vector holds as many. A row of flushes has at most 1,287.
    let mut wins = 0_i16;
    let mut losses = 0_i16;

    let rows = plain[0].iter().zip(plain[1]).zip(flushes[0].iter().zip(flushes[1]));
    for ((&first, &second), (&first_flush, &second_flush)) in rows {
        let is_possible = i16::from((first_flush | second_flush) != IMPOSSIBLE);
        let first_now = first.max(first_flush);
        let second_now = second.max(second_flush);
        wins += is_possible * (i16::from(first_now > second_now) - i16::from(first > second));
        losses += is_possible * (i16::from(first_now < second_now) - i16::from(first < second));
    }
    Duel { showdowns: 0.0, wins: wins.into(), losses: losses.into() }
}
