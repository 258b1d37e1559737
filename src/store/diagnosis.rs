//! Telling what is really wrong when a log cannot be used.
//!
//! SQLite calls a file corrupt when one read has failed, and no database when a bit of its header has
//! flipped. So before anything is said, the file is read once more, and judged by its bytes.

use std::path::Path;

use rusqlite::ErrorCode;

use super::copies::with_ending;
use super::file::{self, APPLICATION_ID, OF_THESE_TABLES, VERSION};
use super::repair::{has_a_version, number_at, refiled};
use super::{Memo, Snapshot};
use crate::guard;
use crate::platform::{Files, SQLITE_MAGIC};
use crate::track::error::{StoreFault, damaged};
use crate::track::{Error, Result};

/// Enough of a file to tell whose it is.
const START: u64 = 1 << 20;
/// On the first page of a file with the present tables, and of no earlier one.
const SCHEMA_MARK: &[u8] = b"CREATE INDEX dated ON versions";

/// Which program has written a file, whatever has become of it since.
#[derive(Debug, PartialEq, Eq)]
pub enum Origin {
    Present,
    Earlier(i64),
    Newer(i64),
    Foreign,
}

impl Origin {
    pub fn of(bytes: &[u8]) -> Self {
        let start = &bytes[..bytes.len().min(START as usize)];
        let version = number_at(start, 60, 4).unwrap_or(0) as i64;
        let application = number_at(start, 68, 4).unwrap_or(0) as i64;
        let has_our_tables = start.windows(SCHEMA_MARK.len()).any(|it| it == SCHEMA_MARK);

        // A newer format would not have the very same tables under a number that is one flip away.
        let is_flipped = has_our_tables
            && (OF_THESE_TABLES..=VERSION).any(|it| (version ^ it).count_ones() == 1);
        let is_ours = application == APPLICATION_ID;
        match version {
            1..OF_THESE_TABLES if is_ours && !is_flipped => Self::Earlier(version),
            _ if is_ours && version > VERSION && !is_flipped => Self::Newer(version),
            _ if is_ours => Self::Present,
            OF_THESE_TABLES..=VERSION if has_our_tables => Self::Present,
            _ if !start.starts_with(SQLITE_MAGIC) && has_a_version(start) => Self::Present,
            _ => Self::Foreign,
        }
    }
}

/// What is wrong with the log in `bytes`, if anything. Its only error is an interrupt.
pub fn damage_in(bytes: &[u8]) -> Result<Option<String>> {
    let Err(error) = check_all(bytes) else { return Ok(None) };
    guard::check()?;

    Ok(Some(match file::explain(error, Path::new("")) {
        Error::Store { fault: StoreFault::Damaged(how), .. } => how,
        _ => "its header has changed on the disk".into(),
    }))
}

fn check_all(bytes: &[u8]) -> Result<()> {
    // SQLite would read such a file, but call it read-only.
    if !bytes.starts_with(SQLITE_MAGIC) || number_at(bytes, 18, 1) > Some(2) {
        return Err(StoreFault::Foreign.into());
    }
    let page_size = number_at(bytes, 16, 2).unwrap_or(0).max(512);
    let promised = number_at(bytes, 28, 4).unwrap_or(usize::MAX).saturating_mul(page_size);
    if page_size.is_power_of_two()
        && (!bytes.len().is_multiple_of(page_size) || bytes.len() < promised)
    {
        return Err(damaged("it is cut short"));
    }

    let db = file::proven(bytes)?;
    if file::is_blank(&db)? {
        return Ok(());
    }
    for row in (Snapshot { db: &db, memo: &Memo::default() }).version_rows("", [])? {
        refiled(row).ok_or_else(|| damaged("an entry cannot be read"))?;
    }
    Ok(())
}

/// Whether the error may be one of damage, and the connection is not to be trusted any more.
pub fn is_suspicious(error: &Error) -> bool {
    match error {
        Error::Fault(StoreFault::Foreign | StoreFault::Newer(_) | StoreFault::Damaged(_)) => true,
        Error::Sqlite(error) => matches!(
            error.sqlite_error_code(),
            None | Some(
                ErrorCode::NotADatabase
                    | ErrorCode::DatabaseCorrupt
                    | ErrorCode::Unknown
                    | ErrorCode::ReadOnly
            )
        ),
        _ => false,
    }
}

/// As [`file::explain`], after a look at the file. No connection to it may hold a lock, since
/// closing any handle drops all the process's locks on a file.
pub fn explain(error: Error, files: &Files, path: &Path) -> Error {
    let is_suspicious = is_suspicious(&error);
    match file::explain(error, path) {
        Error::Store { path, fault } if is_suspicious => match true_fault(fault, files, &path) {
            Ok(fault) => Error::Store { path, fault },
            Err(interrupt) => interrupt,
        },
        other => other,
    }
}

fn true_fault(claimed: StoreFault, files: &Files, path: &Path) -> Result<StoreFault> {
    // Beside one of these, the file by itself is not the log.
    let real = files.real_path(path);
    for ending in ["-wal", "-journal"] {
        if files.about(&with_ending(&real, ending)).is_ok_and(|found| found.size > 0) {
            return Ok(claimed);
        }
    }

    let bytes = match read_if_ours(files, path) {
        Ok(Some(bytes)) => bytes,
        Ok(None) if matches!(claimed, StoreFault::Damaged(_)) => return Ok(StoreFault::Foreign),
        Ok(None) => return Ok(claimed),
        Err(why) => return Ok(StoreFault::ReadFailed(why)),
    };
    Ok(match (damage_in(&bytes)?, claimed) {
        (Some(how), _) => StoreFault::Damaged(how),
        (None, StoreFault::Damaged(_) | StoreFault::Foreign) => StoreFault::Misread,
        (None, claimed) => claimed,
    })
}

fn read_if_ours(files: &Files, path: &Path) -> Result<Option<Vec<u8>>, String> {
    let start = files.read_bytes(path, START).map_err(|error| error.why())?;
    if matches!(Origin::of(&start), Origin::Foreign | Origin::Newer(_)) {
        return Ok(None);
    }
    files.read_bytes(path, u64::MAX).map(Some).map_err(|error| error.why())
}
