//! The log of real sessions: what it holds, how it is kept, and what it tells.

mod amount;
mod books;
pub mod columns;
mod currency;
mod draft;
mod error;
mod exchange;
pub mod export;
mod fields;
mod filter;
mod grouping;
pub mod hooks;
mod identity;
pub mod import;
mod keeper;
mod live;
mod money;
pub mod number;
pub mod overview;
pub mod review;
mod session;
mod settle;
pub mod skat_list;
pub mod skat_sheet;
mod stakes;
mod stats;
mod store;
pub mod time;
mod transaction;
mod words;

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
pub use keeper::{Exportable, Keeper, Written};
pub use money::Money;
pub use session::{Cards, Hand, Labels, Play, PlayedHand, Session, SessionId, State};
pub use settle::{Payment, settle};
pub use stats::Stats;
pub use store::{ChangeId, Doings, Log, Logged, Merged, Place, SCHEMA_VERSION};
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
