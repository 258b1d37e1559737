//! Opening a file, and telling whether it is a sound log.

use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::{Open, migration};
use crate::guard;
use crate::platform::{FileKind, Files, native};
use crate::track::error::StoreFault;
use crate::track::{Error, Result};

pub const VERSION: i64 = 2;

const APPLICATION_ID: i64 = i32::from_be_bytes(*b"CARD") as i64;
const RETRY: Duration = Duration::from_millis(2);
/// About a minute.
const MOST_RETRIES: i32 = 30_000;

/// The log at `path`, or one in memory: searched for damage, and brought up to date.
pub fn open(files: &Files, path: Option<&Path>) -> Result<Open> {
    let opened = |db: Connection, unwritable| {
        // Or else a query that might use a partial index is compiled anew for each set of arguments.
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        Ok(Open { db, seen: None, unwritable, recent: Default::default() })
    };
    let Some(path) = path else { return opened(Connection::open_in_memory()?, None) };
    files.make_folder_for(&files.absolute(path)).map_err(|error| {
        StoreFault::Unreachable(format!("its folder cannot be made ({})", error.why()))
    })?;
    let mut db =
        connect(files, path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    if verify(&mut db, files, path)? != migration::FROM {
        return opened(db, None);
    }
    match migration::in_place(&mut db, files, path) {
        Ok(()) => opened(db, None),
        Err(error) if guard::halted().is_some() => Err(error),
        Err(error) => {
            let reason =
                format!("it is in an older format, and cannot be brought up to date ({error})");
            opened(in_memory(&mut db)?, Some(reason))
        }
    }
}

/// The log at `path` as an up-to-date copy in memory. The file is only read.
pub fn load(files: &Files, path: &Path) -> Result<Connection> {
    let load = || {
        files.about(path).map_err(|error| StoreFault::Unreadable(error.why()))?;
        let mut db = connect(files, path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        if verify(&mut db, files, path)? == 0 {
            return Err(StoreFault::Unreadable("it is empty".into()).into());
        }
        let copy = in_memory(&mut db)?;
        super::Snapshot(&copy).check_every_version()?;
        Ok(copy)
    };
    load().map_err(|error| match explain(error, path) {
        Error::Store { path, fault: StoreFault::Foreign } => {
            Error::Store { path, fault: StoreFault::Unreadable("it is not a cardsh log".into()) }
        }
        other => other,
    })
}

fn in_memory(db: &mut Connection) -> Result<Connection> {
    let bytes = db.serialize(MAIN_DB)?;
    let mut copy = Connection::open_in_memory()?;
    copy.deserialize_read_exact(MAIN_DB, &*bytes, bytes.len(), false)?;
    let transaction = copy.transaction()?;
    migration::if_needed(&transaction)?;
    transaction.commit()?;
    Ok(copy)
}

pub fn connect(files: &Files, path: &Path, flags: OpenFlags) -> Result<Connection> {
    match files.about(path) {
        Ok(found) if found.kind != FileKind::File => {
            return Err(StoreFault::Unreachable("it is not a file".into()).into());
        }
        // SQLite would take a file of one byte for an empty database, and overwrite it.
        Ok(found) if (1..512).contains(&found.size) => return Err(StoreFault::Foreign.into()),
        _ => {}
    }
    // An absolute path keeps SQLite from giving names such as `:memory:` a meaning.
    let flags = flags | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut db = Connection::open_with_flags(files.absolute(path), flags)?;
    db.busy_handler(Some(|retries| {
        native::sleep(RETRY);
        retries < MOST_RETRIES && guard::check_after_waiting().is_ok()
    }))?;
    // EXTRA also syncs the journal's removal, which is the moment of the commit. On macOS, only
    // `fullfsync` reaches the disk.
    db.execute_batch(
        "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA trusted_schema = OFF",
    )?;
    Ok(db)
}

pub fn number(db: &Connection, sql: &str) -> Result<i64> {
    Ok(db.prepare_cached(sql)?.query_row([], |row| row.get(0))?)
}

/// The version of the schema, 0 for a file with nothing in it. Refuses what is not ours to touch.
pub fn version(db: &Connection) -> Result<i64> {
    match (number(db, "PRAGMA application_id")?, number(db, "PRAGMA user_version")?) {
        (APPLICATION_ID, version @ 1..=VERSION) => Ok(version),
        (APPLICATION_ID, version @ 1..) => Err(StoreFault::Newer(version).into()),
        (0, 0) if number(db, "SELECT count(*) FROM sqlite_schema")? == 0 => Ok(0),
        _ => Err(StoreFault::Foreign.into()),
    }
}

pub fn is_blank(db: &Connection) -> Result<bool> {
    match version(db)? {
        migration::FROM => Err(StoreFault::Busy.into()),
        version => Ok(version == 0),
    }
}

/// Makes the tables, inside the caller's write transaction.
pub fn create(db: &Connection) -> Result<()> {
    db.execute_batch(include_str!("schema.sql"))?;
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    Ok(db.pragma_update(None, "user_version", VERSION)?)
}

/// Gives the version of a sound file. Reading a damaged one could give a wrong total, and a write
/// could destroy what can still be saved.
fn verify(db: &mut Connection, files: &Files, path: &Path) -> Result<i64> {
    let db = db.transaction()?;
    let version = version(&db)?;
    // SQLite reads the missing end of a page as zeros.
    if files.about(path)?.size % number(&db, "PRAGMA page_size")?.unsigned_abs().max(1) != 0 {
        return Err(StoreFault::Damaged("it is cut short".into()).into());
    }
    match db.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(version),
        verdict => Err(StoreFault::Damaged(verdict.replace('\n', " ")).into()),
    }
}

/// Puts the store's errors into the user's terms.
pub fn explain(error: Error, path: &Path) -> Error {
    let fault = match error {
        Error::Fault(fault) => fault,
        Error::Sqlite(error) => match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => StoreFault::Foreign,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => StoreFault::Busy,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
                StoreFault::Damaged(error.to_string())
            }
            _ if error
                .sqlite_error()
                .is_some_and(|it| it.extended_code == rusqlite::ffi::SQLITE_READONLY_ROLLBACK) =>
            {
                StoreFault::Unreadable(format!(
                    "a write to it was cut off; to tidy that up, run: cardsh --db {} report",
                    path.display()
                ))
            }
            Some(_) => StoreFault::Unreachable(error.to_string()),
        },
        other => return other,
    };
    guard::halted().map_or_else(|| Error::Store { path: path.to_owned(), fault }, Error::from)
}
