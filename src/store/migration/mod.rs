//! Bringing a log of an earlier format up to date.

mod first;
mod second;

use std::path::Path;

use rusqlite::{Connection, MAIN_DB, TransactionBehavior};

use super::{Memo, Snapshot, copies, file};
use crate::platform::{Files, Writing};
use crate::track::Result;

/// Migrates the log in one transaction, and keeps the old file beside it.
pub fn in_place(db: &mut Connection, files: &Files, path: &Path) -> Result<()> {
    let old = db.serialize(MAIN_DB)?.to_vec();
    // A page that could not be read has become zeros.
    let version = file::in_memory(&old).and_then(|copy| file::verify(&copy))?;
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have been quicker.
    if if_needed(&transaction)? {
        let is_kept =
            |place: &Path| files.read_bytes(place, u64::MAX).is_ok_and(|kept| kept == old);
        let place = copies::beside(&files.real_path(path), &format!("v{version}"), |place| {
            files.kind(place).is_none() || is_kept(place)
        });
        if files.kind(&place).is_none() {
            files.write(&place, &old, Writing::Replace)?;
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
