//! Skat: the 32-card deck and what a hand is worth.

mod bid;
mod hand;

pub(crate) use bid::{Appraisal, FEWEST_TRUMPS};
pub use bid::{Bid, HandError, game_value};
pub(crate) use hand::{Hand, deck};
