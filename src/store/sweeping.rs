//! Clearing a file of what is gone from its history.
//!
//! SQLite overwrites a row that is deleted, but not the copies that it left when it moved the row,
//! and earlier releases had it overwrite nothing. Only writing the file anew is rid of those.

use rusqlite::{Connection, TransactionBehavior};

use super::checksum::{CHANGES, VERSIONS};
use super::resolve::MAY_HAVE_PARTS;
use super::{Memo, Snapshot, file};
use crate::track::Result;

/// The counter of how many changes were undone when the file was last swept.
const SWEPT: &str = "swept";

/// In SQL, the changes that nothing can make stand again: those that were undone here, or came so.
/// One that a merge has reported as undone stands again if that merge is undone.
const GONE: &str = "role <> 'merge' AND (undone = id OR undone = brought)";

fn count_undone(db: &Connection) -> Result<i64> {
    file::number(db, "SELECT count(undone) FROM changes")
}

pub fn count_free_pages(db: &Connection) -> Result<i64> {
    file::number(db, "PRAGMA freelist_count")
}

pub fn sweep_if_needed(db: &mut Connection) -> Result<()> {
    let swept = Snapshot { db, memo: &Memo::default() }.counter(SWEPT)?.unwrap_or(0);
    if count_undone(db)? != swept || count_free_pages(db)? > 0 {
        sweep(db)?;
    }
    Ok(())
}

/// Each step is a transaction of its own, and the last notes that all were made.
pub fn sweep(db: &mut Connection) -> Result<()> {
    let undone = count_undone(db)?;
    in_transaction(db, delete_leftovers)?;
    db.execute_batch("VACUUM")?;
    in_transaction(db, |log| log.set_counter(SWEPT, undone))
}

fn in_transaction(db: &mut Connection, work: impl FnOnce(Snapshot) -> Result<()>) -> Result<()> {
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let log = Snapshot { db: &transaction, memo: &Memo::default() };
    work(log)?;
    log.store_checksum()?;
    Ok(transaction.commit()?)
}

fn delete_leftovers(log: Snapshot) -> Result<()> {
    // Other logs learn of an undo from the change's row, but need none of its words.
    log.update(&CHANGES, "action = ''", GONE, &[])?;

    // A log that has parts under an undone start has that start too, and a merge brings both.
    let starts = format!(
        "{MAY_HAVE_PARTS} AND NOT is_current AND change IN (SELECT id FROM changes WHERE {GONE})
         AND uid NOT IN (SELECT under FROM versions WHERE under IS NOT NULL)"
    );
    log.delete(&VERSIONS, &starts, &[])
}
