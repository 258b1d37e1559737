//! The hands and tournament summaries that PokerStars and GGPoker write, as types.
//!
//! [`Reader`] goes through a file, a folder or a zip in these stages. Only the first reaches the
//! outside.
//!
//! | Stage | From | To |
//! |---|---|---|
//! | `sources` | A path | One stream of bytes after another |
//! | `cutting` | A stream | The text of each hand or summary. `foreign` names what is neither |
//! | `header`, `deal` | A hand's text | What each seat did, if the money balances |
//! | `hero`, `worth` | That | An [`OnlineHand`], as one player saw it |
//! | `summary` | A summary's text | A [`Summary`] |
//! | `stats` | Hands | [`HandStats`] |
//!
//! Text stays bytes throughout, and no line is copied.

mod archive;
mod cutting;
mod deal;
mod error;
mod foreign;
mod hand;
mod header;
mod hero;
mod heroes;
mod left_out;
mod reader;
mod scan;
mod seen;
mod sources;
mod stats;
mod summary;
#[cfg(test)]
mod tests;
mod time;
mod worth;

pub use error::{Error, Result};
pub use hand::{Conduct, Game, HandId, OnlineHand, PlayedFor, Position, Series, Site, Stakes};
pub use left_out::{LeftOut, Why};
pub use reader::{Findings, ReadOptions, Reader};
pub use sources::{Progress, holds_histories};
pub use stats::{HandGrouping, HandStats, HandTally};
pub use summary::Summary;
