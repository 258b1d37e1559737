//! How often a game is won: the unseen cards are dealt many times, and each deal is solved.

use super::WORTH_PLAYING;
use super::judging::discard;
use crate::games::cards::Card;
use crate::games::random::Random;
use crate::games::skat::{Game, OpenGame, Solver, TO_WIN, deck};
use crate::guard::Stop;

/// In so many deals, each of the unseen cards lies in the skat once.
const ROUND: usize = 11;
const SAMPLES: usize = 5 * ROUND;
/// Work is counted in positions and not in time, so that every machine gives the same advice.
const MOST_POSITIONS: u64 = 280_000;
/// A deal that takes more is a close one, and counts as half won.
const POSITIONS_FOR_DEAL: u64 = 8_000;
/// A game is tried without the skat only if it is this good with it.
const WORTH_TRYING_HAND: f64 = 0.75;

/// In real play nobody sees the cards, and the declarer takes more points than with them open:
/// so many on average, and up to so many more or fewer than that.
const GIVEN: i32 = 12;
const LUCK: i32 = 20;

/// How one game has done so far.
#[derive(Debug, Clone, Copy)]
pub struct Trial {
    pub game: Game,
    pub is_hand: bool,
    deals: usize,
    wins: f64,
}

impl Trial {
    fn new(game: Game, is_hand: bool) -> Self {
        Self { game, is_hand, deals: 0, wins: 0.0 }
    }

    pub fn share_won(&self) -> f64 {
        self.wins / self.deals.max(1) as f64
    }

    /// Whether its share may well turn out to be as high as this.
    fn may_reach(&self, share: f64) -> bool {
        self.deals < 4 || self.share_won() + 0.9 / (self.deals as f64).sqrt() >= share
    }
}

pub struct Sampler<'a> {
    own: &'a [Card],
    seat: usize,
    /// The skat, and then the other two hands. Every game is tried on the same deals.
    deals: Vec<Vec<Card>>,
    solver: Solver,
    positions: u64,
}

pub fn unseen(own: &[Card]) -> Vec<Card> {
    deck().into_iter().filter(|card| !own.contains(card)).collect()
}

impl<'a> Sampler<'a> {
    pub fn new(own: &'a [Card], seat: usize) -> Self {
        let mut random = Random::seeded(0);
        let rounds = std::iter::repeat_with(|| {
            let mut cards = unseen(own);
            random.shuffle(&mut cards);
            let deal = |turn: usize| {
                let mut deal = cards.clone();
                deal.rotate_left(2 * turn);
                random.shuffle(&mut deal[2..]);
                deal
            };
            (0..ROUND).map(deal).collect::<Vec<_>>()
        });
        let deals = rounds.flatten().take(SAMPLES).collect();
        Self { own, seat, deals, solver: Solver::default(), positions: 0 }
    }

    /// Tries the games side by side, and each only for as long as it may prove the best.
    pub fn race(mut self, games: impl Iterator<Item = Game>) -> Result<Vec<Trial>, Stop> {
        let mut trials: Vec<Trial> = games.map(|game| Trial::new(game, false)).collect();
        for turn in 0..SAMPLES {
            if turn == ROUND {
                let strong = trials.iter().filter(|trial| trial.share_won() >= WORTH_TRYING_HAND);
                trials.extend(strong.map(|trial| Trial::new(trial.game, true)).collect::<Vec<_>>());
            }
            let best = trials.iter().map(Trial::share_won).fold(0.0, f64::max);
            for trial in &mut trials {
                let is_first_round = turn < ROUND && trial.share_won() == best;
                let is_promising = is_first_round || trial.may_reach(best.max(WORTH_PLAYING));
                if is_promising || trial.game == Game::Null {
                    trial.wins += self.outcome(trial)?;
                    trial.deals += 1;
                }
            }
            if self.positions > MOST_POSITIONS {
                break;
            }
        }
        // One lucky deal says nothing.
        trials.retain(|trial| !trial.is_hand || trial.deals >= ROUND / 2);
        Ok(trials)
    }

    /// 1 if the trial's next deal is won.
    fn outcome(&mut self, trial: &Trial) -> Result<f64, Stop> {
        let Trial { game, is_hand, deals: sample, .. } = *trial;
        let (skat, others) = self.deals[sample].split_at(2);
        let mut cards = [self.own, skat].concat();
        if !is_hand {
            discard(game, &mut cards);
        }
        let (kept, put_away) = cards.split_at(10);
        let mut hands = [kept, &others[..10], &others[10..]];
        hands.rotate_right(self.seat);
        let open = OpenGame { game, hands, declarer: self.seat };
        if game == Game::Null {
            return self.solver.wins_null(&open).map(f64::from);
        }
        // The luck of the play is spread evenly over each round, and over any part of one.
        let luck = ((5 + 4 * sample) % ROUND) as i32 - 5;
        let given = GIVEN + LUCK * luck / 5;
        let need = TO_WIN - given - put_away.iter().map(|card| card.points()).sum::<i32>();
        let mut patience = POSITIONS_FOR_DEAL;
        let is_won = self.solver.reaches(&open, need, &mut patience)?;
        self.positions += POSITIONS_FOR_DEAL - patience;
        Ok(is_won.map_or(0.5, f64::from))
    }
}
