//! The log of real sessions: what it holds, how it is kept, and what it tells.

mod amount;
mod currency;
mod draft;
mod error;
pub mod export;
pub mod import;
mod live;
mod money;
pub mod overview;
mod query;
mod session;
mod settle;
pub mod skat_list;
mod stats;
mod store;
pub mod time;
mod words;

pub use amount::Amount;
pub use currency::Currency;
pub use draft::Draft;
pub use error::{Error, Result};
pub(crate) use error::{refusal, refuse};
pub use money::Money;
pub use query::{Filter, Grouping};
pub use session::{Cards, Hand, Labels, Play, Session, SessionId, State};
pub use settle::settle;
pub use stats::Stats;
pub use store::{Log, Place};
