//! Why the log did not do what was asked. Whatever the error, the log is as it was before.

use std::path::PathBuf;

use super::Currency;
use crate::guard::{self, Stop};
use crate::platform::text::one_line;
use crate::platform::{FileError, terminal_or_page};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request makes no sense as it stands. The text names the cause and the way out.
    #[error("{}", one_line(.0))]
    Refused(String),
    #[error(
        "{0} and {1} are different currencies and do not add or compare: with home_currency and \
         set_rate, statistics combine them, and convert changes an amount or whole records, as in \
         convert(sessions(), \"{0}\"); or take one at a time, as in sessions(#{{currency: \"{0}\"}})"
    )]
    MixedCurrencies(Currency, Currency),
    #[error("{}", one_line(&format!("cannot use the log {}: {fault}", path.display())))]
    Store { path: PathBuf, fault: StoreFault },
    /// Turned into [`Error::Store`] where the path is known.
    #[error(transparent)]
    Fault(#[from] StoreFault),
    /// Likewise.
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    /// What a script's code failed with during a write. The shell takes it out again, whole.
    #[error("{0}")]
    Script(Box<dyn std::error::Error>),
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        guard::halted().map_or_else(|| Error::Refused(error.to_string()), Error::Stopped)
    }
}

pub const RESTORE: &str = terminal_or_page(
    "put a backup in its place with: cardsh restore FILE",
    "merge in a backup under Log, and it takes this one's place",
);

const REPAIR: &str = terminal_or_page(
    "to keep all that is still sound in it, run cardsh repair, outside the prompt and with any --db",
    "Repair the log, under Log, keeps all that is still sound in it",
);

#[derive(Debug, thiserror::Error)]
pub enum StoreFault {
    #[error(
        "it is not a cardsh log, and was left untouched; {}",
        terminal_or_page("choose another file with --db", RESTORE)
    )]
    Foreign,
    #[error("a newer cardsh wrote it (format {0}), so it was left untouched; update cardsh")]
    Newer(i64),
    #[error("it is damaged ({}), and was left untouched; {REPAIR}", .0)]
    Damaged(String),
    #[error("a read from the disk failed, but the log is sound: try again, and check the disk")]
    Misread,
    #[error(
        "the disk could not read it ({0}), so nothing was changed: check the disk, and try again"
    )]
    ReadFailed(String),
    #[error(
        "the disk reported an error ({0}), so nothing was changed: check the disk, and try again"
    )]
    Disk(String),
    #[error(
        "the disk failed as the write ended, which is either stored whole or not at all: check the \
         disk, and look at changes() before you repeat it"
    )]
    Undecided,
    #[error("another program replaced its file during the write, so nothing was stored: try again")]
    Replaced,
    #[error("another program has kept it locked for too long; close that one and try again")]
    Busy,
    /// Of a backup, or a log to merge.
    #[error("{0}")]
    Unreadable(String),
    #[error("{}{}", .0, terminal_or_page("; choose another place with --db or CARDSH_HOME", ""))]
    Unreachable(String),
}

pub fn damaged(how: impl ToString) -> Error {
    StoreFault::Damaged(how.to_string()).into()
}

/// Asserts that `outcome` is an error whose message has `part` in it.
#[cfg(test)]
#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(outcome: Result<T>, part: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(part), "{part:?} is not in: {message}");
}

/// An [`Error::Refused`] with a formatted message.
macro_rules! refusal {
    ($($message:tt)+) => { $crate::track::Error::Refused(format!($($message)+)) };
}

/// Returns early with a [`refusal`].
macro_rules! refuse {
    ($($message:tt)+) => { return Err($crate::track::refusal!($($message)+)) };
}

pub(crate) use {refusal, refuse};
