//! What a log holds, and what that tells: sessions, money, time and statistics.

mod amount;
mod books;
pub mod columns;
mod currency;
pub mod draft;
pub mod error;
pub mod exchange;
pub mod export;
mod fields;
mod filter;
mod grouping;
pub mod identity;
pub mod keys;
mod live;
mod money;
pub mod number;
pub mod online;
pub mod overview;
pub mod review;
pub mod session;
mod settle;
pub mod skat_list;
pub mod skat_sheet;
pub mod skat_stake;
mod stakes;
mod stats;
pub mod time;
mod transaction;
pub mod words;

pub use amount::Amount;
pub use books::{Bankroll, Books};
pub use currency::Currency;
pub use draft::Draft;
pub use error::{Error, Result, StoreFault};
pub(crate) use error::{refusal, refuse};
pub use exchange::{Exchange, Rate};
pub use fields::{FieldValue, Fields, set_field};
pub use filter::Filter;
pub use grouping::Grouping;
pub use identity::Uid;
pub use money::Money;
pub use session::{Cards, Hand, Labels, Play, PlayedHand, Session, SessionId, State};
pub use settle::{Payment, settle};
pub use stats::Stats;
pub use transaction::{Transaction, TransactionId, TransactionKind};

/// Has a type stored as the text that it prints and parses.
macro_rules! stored_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

stored_as_text!(Cards);
stored_as_text!(Currency);
stored_as_text!(time::Moment);
