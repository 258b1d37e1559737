//! Best play with all cards open.

mod bounds;
mod layout;
mod null;
mod ordering;
mod search;
#[cfg(test)]
mod tests;
mod transpositions;

use self::layout::{Hands, set_of};
use self::search::Search;
use super::Game;
use crate::games::cards::Card;
use crate::guard::{self, Stop};

/// A game whose cards are all known. Each hand has as many, and none is there twice.
pub struct OpenGame<'a> {
    pub game: Game,
    /// Forehand leads.
    pub hands: [&'a [Card]; 3],
    pub declarer: usize,
}

/// Keeps what it has learnt, which speeds up similar games.
#[derive(Default)]
pub struct Solver {
    suit: Option<Search<false>>,
    grand: Option<Search<true>>,
}

impl OpenGame<'_> {
    /// The hands from the declarer on, and which of them leads.
    fn position(&self) -> (Hands, usize) {
        let hands =
            [0, 1, 2].map(|after| set_of(self.game, self.hands[(self.declarer + after) % 3]));
        (hands, (3 - self.declarer) % 3)
    }
}

/// With endless patience, a search gives nothing only after a stop.
fn unless_stopped<T>(found: Option<T>) -> Result<T, Stop> {
    found.ok_or_else(|| guard::halted().unwrap_or(Stop::Interrupted))
}

impl Solver {
    /// At least `need` if the declarer takes so many points in tricks, and then a lower bound on
    /// them; otherwise an upper bound.
    fn bound(&mut self, open: &OpenGame, need: i32, patience: &mut u64) -> Option<i32> {
        let (hands, leader) = open.position();
        match open.game {
            Game::Grand => self.grand.get_or_insert_default().start(hands, leader, need, patience),
            _ => self.suit.get_or_insert_default().start(hands, leader, need, patience),
        }
    }

    /// Whether the declarer of a suit game or a Grand takes so many points in tricks. Each position
    /// that is searched takes one from `patience`, and there is no answer if that runs out.
    pub fn reaches(
        &mut self,
        open: &OpenGame,
        points: i32,
        patience: &mut u64,
    ) -> Result<Option<bool>, Stop> {
        let bound = self.bound(open, points, patience);
        guard::check().map(|()| bound.map(|bound| bound >= points))
    }

    /// The points that the declarer of a suit game or a Grand takes in tricks.
    pub fn points(&mut self, open: &OpenGame) -> Result<i32, Stop> {
        let mut patience = u64::MAX;
        let mut least = 0;
        let mut most: i32 = open.hands.iter().copied().flatten().map(|card| card.points()).sum();
        while least < most {
            let need = (least + most + 1) / 2;
            let bound = unless_stopped(self.bound(open, need, &mut patience))?;
            *(if bound >= need { &mut least } else { &mut most }) = bound;
        }
        Ok(least)
    }

    /// Whether the declarer of a Null gets by without a trick.
    pub fn wins_null(&self, open: &OpenGame) -> Result<bool, Stop> {
        let (hands, leader) = open.position();
        unless_stopped(null::is_won(hands, leader))
    }
}
