//! Why a reading of hand histories stopped.

use super::Site;
use crate::guard::{self, Stop};
use crate::platform::FileError;
use crate::platform::text::one_line;
use crate::track::{self, Currency};

pub type Result<T> = std::result::Result<T, Error>;

pub const MOST_GIGABYTES: u64 = 8;
pub const MOST_MILLION_HANDS: usize = 10;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(FileError),
    #[error(
        "there is more than {MOST_GIGABYTES} GB of text, which is the limit: take a part at a time"
    )]
    TooMuchText,
    #[error(
        "there are more than {MOST_MILLION_HANDS} million hands, which is the limit: take a part at a time"
    )]
    TooManyHands,
    /// The front end says how to name one.
    #[error("the files have several players' own hands at {}: {}", site.name(), one_line(&names.join(", ")))]
    SeveralHeroes { site: Site, names: Vec<String> },
    /// Likewise.
    #[error("the hands are in {0} and in {1}, which do not add")]
    MixedCurrencies(Currency, Currency),
    /// From adding up money.
    #[error(transparent)]
    Money(#[from] track::Error),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        guard::halted().map_or(Self::File(error), Self::Stopped)
    }
}
