//! Opening a file, and telling whether it is a sound log.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::ffi::{SQLITE_READONLY_DBMOVED, SQLITE_READONLY_ROLLBACK};
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::checksum::Checksum;
use super::{Memo, Open, Snapshot, diagnosis, journal, migration};
use crate::guard;
use crate::platform::{FileKind, Files, SQLITE_MAGIC, Writing, native, terminal_or_page};
use crate::track::error::{StoreFault, damaged};
use crate::track::{Error, Result};

/// A number that is one flipped bit away from a known one is taken for damage, so the next is 8.
pub const VERSION: i64 = 4;
/// The first with the present tables. Since then, only the bodies have gained keys.
pub const OF_THESE_TABLES: i64 = 3;
/// The version of a file with nothing in it.
const BLANK: i64 = 0;

pub const APPLICATION_ID: i64 = i32::from_be_bytes(*b"CARD") as i64;
const RETRY: Duration = Duration::from_millis(2);
/// About a minute.
const MOST_RETRIES: i32 = 30_000;
/// More than the store has.
const STATEMENTS_KEPT: usize = 100;

/// The log at `path`, or one in memory: searched for damage, and brought up to date.
pub fn open(files: &Files, path: Option<&Path>) -> Result<Open> {
    let Some(path) = path else { return Ok(Open::of(tuned(Connection::open_in_memory()?)?)) };
    if files.kind(path).is_none() {
        create_privately(files, path)?;
    }
    journal::disarm_if_stale(files, path)?;

    let _claim = Some(journal::claim(files, path));
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
    let mut db = connect(files, path, flags)?;
    let open = match verify_file(&mut db, files, path)? {
        BLANK | OF_THESE_TABLES..=VERSION => Open::of(db),
        _ => migration::open(db, files, path)?,
    };
    Ok(Open { _claim, ..open })
}

/// SQLite would make a file that all can read, and whoever opened it then could go on reading.
fn create_privately(files: &Files, path: &Path) -> Result<()> {
    files.make_folder_for(&files.absolute(path)).map_err(|error| {
        StoreFault::Unreachable(format!("its folder cannot be made ({})", error.why()))
    })?;

    // If this fails, opening the file will say why.
    let _ = files.for_keeping_logs().write(path, &[], Writing::AppendPrivately);
    Ok(())
}

/// A log in memory with its tables, and nothing in them.
pub fn empty() -> Result<Connection> {
    let db = tuned(Connection::open_in_memory()?)?;
    create(&db)?;
    Ok(db)
}

/// Another program may have put the log into WAL mode, in which the file alone lacks the latest
/// writes. While that program has it open, it stays so.
pub fn leave_wal_mode(db: &Connection) {
    let mode = db.query_row("PRAGMA journal_mode", [], |row| row.get::<_, String>(0));
    if mode.is_ok_and(|mode| mode == "wal") {
        let _ = db.query_row("PRAGMA journal_mode = DELETE", [], |_| Ok(()));
    }
}

/// A log in memory that holds what the one at `path` does, if there is one.
pub fn open_copy(files: &Files, path: &Path) -> Result<Open> {
    let is_there = match files.about(path) {
        Ok(found) => found.size > 0,
        // Loading it will say what is wrong.
        Err(error) => !error.is_absence(),
    };
    if is_there { load(files, path).map(Open::of) } else { open(files, None) }
}

fn tuned(db: Connection) -> Result<Connection> {
    // Or else a query that might use a partial index is compiled anew for each set of arguments.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    db.set_prepared_statement_cache_capacity(STATEMENTS_KEPT);
    db.create_aggregate_function("checksum", -1, FunctionFlags::SQLITE_UTF8, Checksum)?;
    // What is deleted is overwritten, and nothing goes into a temporary file elsewhere.
    db.execute_batch("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")?;
    Ok(db)
}

/// The log at `path` as an up-to-date copy in memory. The file is only read.
pub fn read(files: &Files, path: &Path) -> Result<Connection> {
    files.about(path).map_err(|error| StoreFault::Unreadable(error.why()))?;
    if files.is_pretended(path) {
        let bytes = files.read_bytes(path, u64::MAX)?;
        let is_database = bytes.starts_with(SQLITE_MAGIC);
        return if is_database { proven(&bytes) } else { Err(StoreFault::Foreign.into()) };
    }

    journal::disarm_if_stale(files, path)?;
    let mut db = connect(files, path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    if verify_file(&mut db, files, path)? == BLANK {
        return Err(StoreFault::Unreadable("it is empty".into()).into());
    }
    proven(&db.serialize(MAIN_DB)?)
}

/// As [`read`], for a backup or a log to merge. Its errors leave out the advice that suits only the log in use.
pub fn load(files: &Files, path: &Path) -> Result<Connection> {
    read(files, path).map_err(|error| {
        let why = match diagnosis::explain(error, files, path) {
            Error::Store { fault: StoreFault::Foreign, .. } => "it is not a cardsh log".into(),
            Error::Store { fault: StoreFault::Damaged(how), .. } => {
                let repair = terminal_or_page(", or first run: cardsh repair --db FILE", "");
                let repair = repair.replace("FILE", &path.display().to_string());
                format!("it is damaged ({how}), so nothing was changed; use another copy{repair}")
            }
            other => return other,
        };
        Error::Store { path: path.to_owned(), fault: StoreFault::Unreadable(why) }
    })
}

/// The log in `bytes`, up to date and with everything in it checked. Where SQLite cannot read a page
/// that it is to copy, it gives zeros and no error.
pub fn proven(bytes: &[u8]) -> Result<Connection> {
    let mut copy = in_memory(bytes)?;
    if verify(&copy)? >= OF_THESE_TABLES {
        check_pages(&copy, "quick_check")?;
        Snapshot { db: &copy, memo: &Memo::default() }.check_bodies()?;
    }

    let transaction = copy.transaction()?;
    migration::if_needed(&transaction)?;
    transaction.commit()?;
    Ok(copy)
}

pub fn in_memory(bytes: &[u8]) -> Result<Connection> {
    if !bytes.starts_with(SQLITE_MAGIC) {
        return Err(damaged("it could not be read to the end"));
    }

    // These two bytes say whether it is in WAL mode, which SQLite cannot open in memory.
    let mut header = bytes[..bytes.len().min(20)].to_vec();
    if header.ends_with(&[2, 2]) && header.len() == 20 {
        header[18..].fill(1);
    }

    let mut copy = Connection::open_in_memory()?;
    let source = header.as_slice().chain(&bytes[header.len()..]);
    copy.deserialize_read_exact(MAIN_DB, source, bytes.len(), false)?;
    tuned(copy)
}

pub fn connect(files: &Files, path: &Path, flags: OpenFlags) -> Result<Connection> {
    files.permit_reading(path)?;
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
    db.busy_handler(Some(wait_for_lock))?;

    // EXTRA also syncs the journal's removal, which is the moment of the commit. On macOS, only
    // `fullfsync` reaches the disk.
    db.execute_batch(
        "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA trusted_schema = OFF",
    )?;
    tuned(db)
}

/// Gives whether SQLite should try again. Unlike its own timeout, this can be interrupted.
fn wait_for_lock(retries: i32) -> bool {
    native::sleep(RETRY);
    retries < MOST_RETRIES && guard::check_after_waiting().is_ok()
}

pub fn number(db: &Connection, sql: &str) -> Result<i64> {
    Ok(db.prepare_cached(sql)?.query_row([], |row| row.get(0))?)
}

/// The version of the schema. Refuses what is not ours to touch.
pub fn version(db: &Connection) -> Result<i64> {
    match (number(db, "PRAGMA application_id")?, number(db, "PRAGMA user_version")?) {
        (APPLICATION_ID, version @ 1..=VERSION) => Ok(version),
        (APPLICATION_ID, version @ 1..) => Err(StoreFault::Newer(version).into()),
        (0, 0) if number(db, "SELECT count(*) FROM sqlite_schema")? == 0 => Ok(BLANK),
        _ => Err(StoreFault::Foreign.into()),
    }
}

pub fn is_blank(db: &Connection) -> Result<bool> {
    match version(db)? {
        // It was up to date when it was opened, so another program has changed it since.
        1..OF_THESE_TABLES => Err(StoreFault::Busy.into()),
        version => Ok(version == BLANK),
    }
}

/// Inside a write, after which an earlier cardsh could misread the bodies.
pub fn mark_as_present(db: &Connection) -> Result<()> {
    if number(db, "PRAGMA user_version")? != VERSION {
        db.pragma_update(None, "user_version", VERSION)?;
    }
    Ok(())
}

/// Makes the tables, inside the caller's write transaction.
pub fn create(db: &Connection) -> Result<()> {
    db.execute_batch(include_str!("schema.sql"))?;
    db.pragma_update(None, "application_id", APPLICATION_ID)?;
    mark_as_present(db)
}

fn verify_file(db: &mut Connection, files: &Files, path: &Path) -> Result<i64> {
    let db = db.transaction()?;
    // A foreign or newer file is refused as that, whatever its size.
    version(&db)?;

    // SQLite reads the missing end of a page as zeros.
    let page_size = number(&db, "PRAGMA page_size")?.unsigned_abs().max(1);
    if files.about(path)?.size % page_size != 0 {
        return Err(damaged("it is cut short"));
    }
    verify(&db)
}

/// Gives the version of a log that can be trusted.
pub fn verify(db: &Connection) -> Result<i64> {
    let version = version(db)?;
    match version {
        OF_THESE_TABLES..=VERSION => Snapshot { db, memo: &Memo::default() }.check_rows()?,
        _ => migration::verify(db)?,
    }
    Ok(version)
}

/// Runs one of SQLite's own checks.
pub fn check_pages(db: &Connection, check: &str) -> Result<()> {
    match db.query_row(&format!("PRAGMA {check}(1)"), [], |row| row.get::<_, String>(0))? {
        verdict if verdict == "ok" => Ok(()),
        verdict => Err(damaged(verdict.replace('\n', " "))),
    }
}

/// Puts the store's errors into the user's terms.
pub fn explain(error: Error, path: &Path) -> Error {
    let fault = match error {
        Error::Fault(fault) => fault,
        Error::Sqlite(error) => fault_of(&error, path),
        other => return other,
    };

    // An interrupt reaches SQLite as a failure of its own, which is no fault of the file.
    match guard::halted() {
        Some(stop) => stop.into(),
        None => Error::Store { path: path.to_owned(), fault },
    }
}

fn fault_of(error: &rusqlite::Error, path: &Path) -> StoreFault {
    match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase) => StoreFault::Foreign,
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => StoreFault::Busy,
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
            StoreFault::Damaged(error.to_string())
        }
        _ if error.sqlite_extended_error_code() == Some(SQLITE_READONLY_ROLLBACK) => {
            StoreFault::Unreadable(format!(
                "a write to it was cut off; to tidy that up, run: cardsh --db {} report",
                path.display()
            ))
        }
        _ if error.sqlite_extended_error_code() == Some(SQLITE_READONLY_DBMOVED) => {
            StoreFault::Replaced
        }
        Some(ErrorCode::SystemIoFailure) => StoreFault::Disk(error.to_string()),
        Some(_) => StoreFault::Unreachable(error.to_string()),
    }
}
