//! Bringing a log of an earlier format up to date. What cannot be is in `remnants`.

mod first;
pub mod remnants;
mod second;

use std::path::Path;

use rusqlite::{Connection, MAIN_DB, TransactionBehavior};

use super::{Memo, Open, Snapshot, copies, file};
use crate::guard;
use crate::platform::{Files, Writing};
use crate::track::Result;

/// Opens a log of an earlier format. If its file cannot be written, a copy in memory can still be read.
pub fn open(mut db: Connection, files: &Files, path: &Path) -> Result<Open> {
    match in_place(&mut db, files, path) {
        Ok(()) => Ok(Open::of(db)),
        Err(error) if guard::halted().is_some() => Err(error),
        Err(error) => {
            let copy = file::proven(&db.serialize(MAIN_DB)?)?;
            let reason =
                format!("it is in an older format, and cannot be brought up to date ({error})");
            Ok(Open { unwritable: Some(reason), ..Open::of(copy) })
        }
    }
}

/// The earlier formats have no checksum of all rows, so SQLite's most thorough check has to do.
pub fn verify(db: &Connection) -> Result<()> {
    file::check_pages(db, "integrity_check")
}

/// Migrates the log in one transaction, and keeps the old file beside it.
fn in_place(db: &mut Connection, files: &Files, path: &Path) -> Result<()> {
    let old = db.serialize(MAIN_DB)?.to_vec();
    // A page that could not be read has become zeros.
    let version = file::in_memory(&old).and_then(|copy| file::verify(&copy))?;

    copies::make_private(files, path);
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have been quicker.
    if if_needed(&transaction)? {
        let is_kept =
            |place: &Path| files.read_bytes(place, u64::MAX).is_ok_and(|kept| kept == old);
        let place = copies::beside(&files.real_path(path), &format!("v{version}"), |place| {
            files.kind(place).is_none() || is_kept(place)
        });
        if files.kind(&place).is_none() {
            files.write(&place, &old, Writing::ReplacePrivately)?;
        }
    }
    Ok(transaction.commit()?)
}

/// Within the caller's transaction. Gives whether there was a need.
pub fn if_needed(db: &Connection) -> Result<bool> {
    let log = Snapshot { db, memo: &Memo::default() };
    match file::version(db)? {
        1 => first::migrate(log)?,
        2 => second::migrate(log)?,
        _ => return Ok(false),
    }
    log.store_checksum().map(|()| true)
}

/// Puts the present tables, empty, in the place of the `old` ones.
fn start_anew(db: &Connection, old: &[&str]) -> Result<()> {
    old.iter().try_for_each(|table| db.execute_batch(&format!("DROP TABLE {table}")))?;
    file::create(db)
}
