//! Skat: the 32-card deck, what a hand is worth, and what a game scores.

mod bid;
mod deal;
mod game;
mod hand;
mod odds;
mod score;

pub(crate) use bid::{Appraisal, FEWEST_TRUMPS};
pub use bid::{Bid, HandError, game_value};
pub use deal::Deal;
pub(crate) use game::is_list_value;
pub use game::{Game, bids};
pub(crate) use hand::{Hand, deck};
pub use odds::{Odds, OddsError, bid_odds};
pub use score::{Played, Score, ScoreError};
