//! Skat: the 32-card deck, what a hand is worth, and what a game scores.

pub(crate) mod advice;
mod bid;
mod call;
mod deal;
mod game;
mod hand;
mod odds;
mod score;
mod solver;

pub(crate) use bid::{Appraisal, FEWEST_TRUMPS};
pub use bid::{Bid, HandError, game_value};
pub(crate) use call::CalledGame;
pub use deal::Deal;
pub(crate) use game::is_list_value;
pub use game::{Game, bids};
pub(crate) use hand::{Hand, deck};
pub use odds::{Odds, OddsError, bid_odds};
pub(crate) use score::TO_WIN;
pub use score::{Played, Score, ScoreError};
pub(crate) use solver::{OpenGame, Solver};
