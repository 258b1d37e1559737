//! Exact equity of several players on a complete board, where each hand has one score.
//!
//! Hands are given out in turn. What the later players make of that depends only on the cards that
//! are taken, the best score so far, and how many share it. So it is worked out once for each.

use rustc_hash::FxHashMap;

use super::dealable::is_dealable;
use super::equity::{MOST_PLAYERS, Situation, Tally};
use super::range::Combo;
use super::score::{Score, score};
use super::{CardSet, Result};
use crate::guard;

/// So many states are remembered, to bound the memory.
const MOST_KNOWN: usize = 200_000;

/// For hold'em.
pub fn tally(situation: &Situation) -> Result<Tally> {
    let mut scores = Vec::new();
    for range in &situation.ranges {
        scores.push(range.iter().map(|combo| score(combo.cards | situation.board)).collect());
    }

    let mut showdown = Showdown { ranges: &situation.ranges, scores, known: FxHashMap::default() };
    let outcome = showdown.outcome(0, 0, Lead { score: 0, players: 0 })?;
    Ok(Tally {
        total: outcome.total,
        wins: outcome.later.map(|share| share.win),
        ties: outcome.later.map(|share| share.tie),
        split: outcome.later.map(|share| share.split),
    })
}

/// The best score so far, and how many have it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Lead {
    score: Score,
    players: u8,
}

impl Lead {
    fn after(self, score: Score) -> Self {
        if score > self.score {
            Self { score, players: 1 }
        } else {
            Self { players: self.players + u8::from(score == self.score), ..self }
        }
    }
}

/// One player's sums of weights, as in a [`Tally`].
#[derive(Clone, Copy, Default)]
struct Share {
    win: f64,
    tie: f64,
    split: f64,
}

impl Share {
    fn add(&mut self, other: Self, weight: f64) {
        self.win += weight * other.win;
        self.tie += weight * other.tie;
        self.split += weight * other.split;
    }
}

/// The sums over all the hands that the later players can have.
#[derive(Clone, Copy, Default)]
struct Outcome {
    total: f64,
    /// That of each earlier player who is in the lead.
    leader: Share,
    later: [Share; MOST_PLAYERS],
}

impl Outcome {
    /// Once everyone has a hand.
    fn at_the_end(lead: Lead) -> Self {
        let leader = match lead.players {
            1 => Share { win: 1.0, ..Share::default() },
            players => Share { win: 0.0, tie: 1.0, split: 1.0 / f64::from(players) },
        };
        Self { total: 1.0, leader, ..Self::default() }
    }

    /// Adds what follows if `player` meets the `lead` with this score.
    fn add(&mut self, player: usize, lead: Lead, score: Score, weight: f64, then: &Self) {
        self.total += weight * then.total;
        if score <= lead.score {
            self.leader.add(then.leader, weight);
        }
        if score >= lead.score {
            self.later[player].add(then.leader, weight);
        }
        for other in player + 1..MOST_PLAYERS {
            self.later[other].add(then.later[other], weight);
        }
    }
}

struct Showdown<'a> {
    ranges: &'a [Vec<Combo>],
    /// By player, and by place in the range.
    scores: Vec<Vec<Score>>,
    known: FxHashMap<(CardSet, Lead), Outcome>,
}

impl Showdown<'_> {
    fn outcome(&mut self, player: usize, taken: CardSet, lead: Lead) -> Result<Outcome> {
        let ranges = &self.ranges[player..];
        if ranges.len() == 1 {
            return Ok(self.outcome_of_last(player, taken, lead));
        }
        if let Some(known) = self.known.get(&(taken, lead)) {
            return Ok(*known);
        }
        guard::check()?;

        let mut outcome = Outcome::default();
        if ranges.len() == 2 || is_dealable(ranges, taken) {
            for (place, combo) in ranges[0].iter().enumerate() {
                if combo.cards & taken == 0 {
                    let score = self.scores[player][place];
                    let then = self.outcome(player + 1, taken | combo.cards, lead.after(score))?;
                    outcome.add(player, lead, score, combo.weight, &then);
                }
            }
        }

        if self.known.len() == MOST_KNOWN {
            self.known.clear();
        }
        self.known.insert((taken, lead), outcome);
        Ok(outcome)
    }

    /// Of the last player's hands, it only matters whether they lose to the lead, tie it or beat it.
    fn outcome_of_last(&self, player: usize, taken: CardSet, lead: Lead) -> Outcome {
        let mut weights = [0.0; 3];
        for (combo, &score) in self.ranges[player].iter().zip(&self.scores[player]) {
            if combo.cards & taken == 0 {
                let standing = usize::from(score >= lead.score) + usize::from(score > lead.score);
                weights[standing] += combo.weight;
            }
        }

        let mut outcome = Outcome::default();
        for (score, weight) in (lead.score - 1..).zip(weights) {
            outcome.add(player, lead, score, weight, &Outcome::at_the_end(lead.after(score)));
        }
        outcome
    }
}
