//! Opening the file, telling whose it is, and bringing its schema up to date.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::guard;
use crate::platform::{FileKind, Files, native};
use crate::track::error::StoreFault;
use crate::track::{Error, Result};

/// Entry n takes a log from version n to n + 1. Released entries never change.
const MIGRATIONS: [&str; 1] = [include_str!("schema_1.sql")];
pub const VERSION: i64 = MIGRATIONS.len() as i64;

const APPLICATION_ID: i64 = i32::from_be_bytes(*b"CARD") as i64;
const RETRY: Duration = Duration::from_millis(2);
/// About a minute.
const MOST_RETRIES: i32 = 30_000;

fn fault(path: &Path, fault: StoreFault) -> Error {
    Error::Store { path: path.to_owned(), fault }
}

pub fn open(files: &Files, path: Option<&Path>) -> Result<Connection> {
    let Some(path) = path else { return Ok(Connection::open_in_memory()?) };
    let unreachable = |reason: String| fault(path, StoreFault::Unreachable(reason));
    match files.about(path) {
        Ok(found) if found.kind != FileKind::File => {
            return Err(unreachable("it is not a file".into()));
        }
        // SQLite would take a file of one byte for an empty database, and overwrite it.
        Ok(found) if (1..512).contains(&found.size) => {
            return Err(fault(path, StoreFault::Foreign));
        }
        _ => {}
    }
    // An absolute path keeps SQLite from giving names such as `:memory:` a meaning.
    let absolute = files.absolute(path);
    files
        .make_folder_for(&absolute)
        .map_err(|error| unreachable(format!("its folder cannot be made ({})", error.why())))?;
    let flags = OpenFlags::default().difference(OpenFlags::SQLITE_OPEN_URI);
    let mut connection = Connection::open_with_flags(absolute, flags)?;
    connection.busy_handler(Some(|retries| {
        native::sleep(RETRY);
        retries < MOST_RETRIES && guard::check_after_waiting().is_ok()
    }))?;
    // EXTRA also syncs the journal's removal, which is the moment of the commit.
    connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA trusted_schema = OFF")?;
    Ok(connection)
}

/// The version of the schema, 0 for a file with nothing in it. Refuses what is not ours to touch.
pub fn version(db: &Connection, path: &Path) -> Result<i64> {
    let number = |sql| db.prepare_cached(sql)?.query_row([], |row| row.get::<_, i64>(0));
    match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
        (APPLICATION_ID, version @ 1..=VERSION) => Ok(version),
        (APPLICATION_ID, version @ 1..) => Err(fault(path, StoreFault::Newer(version))),
        (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => Ok(0),
        _ => Err(fault(path, StoreFault::Foreign)),
    }
}

/// Brings the schema up to date, inside the caller's write transaction.
pub fn migrate(db: &Connection, path: &Path) -> Result<()> {
    let found = version(db, path)?;
    if found < VERSION {
        MIGRATIONS.iter().skip(found as usize).try_for_each(|step| db.execute_batch(step))?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
        db.pragma_update(None, "user_version", VERSION)?;
    }
    Ok(())
}

/// Refuses a damaged file, where a write could destroy what can still be saved.
pub fn verify(db: &Connection, path: &Path) -> Result<()> {
    version(db, path)?;
    match db.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(()),
        verdict => Err(fault(path, StoreFault::Damaged(verdict.replace('\n', " ")))),
    }
}

/// Puts SQLite's errors into the user's terms.
pub fn explain(error: Error, path: &Path) -> Error {
    let Error::Sqlite(error) = error else { return error };
    if let Some(stop) = guard::halted() {
        return stop.into();
    }
    let cause = match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => StoreFault::Foreign,
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => StoreFault::Busy,
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
            StoreFault::Damaged(error.to_string())
        }
        Some(_) => StoreFault::Unreachable(error.to_string()),
    };
    fault(path, cause)
}
