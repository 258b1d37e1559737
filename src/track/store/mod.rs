//! The log on disk: one SQLite file, in which every write is one durable transaction.

mod file;
mod sessions;
mod skat;
#[cfg(test)]
mod tests;

use std::ops::Deref;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension, TransactionBehavior};

use super::{Error, Result, refusal, refuse};
use crate::guard;
use crate::platform::Files;

/// The tables whose rows note the change that added or removed them.
const VERSIONED: [&str; 4] = ["sessions", "plays", "skat_lists", "skat_games"];

/// Where a log is kept.
#[derive(Debug, Clone, Default)]
pub enum Place {
    /// Gone when the log is dropped.
    #[default]
    Memory,
    File(PathBuf),
    /// No place could be found, for this reason. Only a write needs one.
    Unknown(String),
}

/// A log that is opened on first use, and created by the first write.
pub struct Log {
    place: Place,
    pub(super) files: Files,
    connection: Option<Connection>,
    /// Whether the file has been searched for damage.
    is_verified: bool,
}

/// The log as it stands at one moment.
pub(super) struct Snapshot<'a>(&'a Connection);

/// A write in progress, which one `undo` will reverse.
pub(super) struct Change<'a> {
    snapshot: Snapshot<'a>,
    id: i64,
}

impl<'a> Deref for Change<'a> {
    type Target = Snapshot<'a>;

    fn deref(&self) -> &Snapshot<'a> {
        &self.snapshot
    }
}

impl Log {
    pub fn new(place: Place, files: Files) -> Self {
        Self { place, files, connection: None, is_verified: false }
    }

    #[cfg(test)]
    pub fn in_memory() -> Self {
        Self::new(Place::Memory, crate::platform::native::platform().files)
    }

    /// Reverses the latest write that still stands, and says what it was.
    pub fn undo(&mut self) -> Result<String> {
        let nothing = || refusal!("there is nothing to undo");
        if !self.exists() {
            return Err(nothing());
        }
        self.transact(|db| {
            let latest = "DELETE FROM changes WHERE id = (SELECT max(id) FROM changes) RETURNING *";
            let latest = db.query_row(latest, [], |row| Ok((row.get::<_, i64>(0)?, row.get(1)?)));
            let (id, action) = latest.optional()?.ok_or_else(nothing)?;
            for table in VERSIONED {
                db.execute(&format!("DELETE FROM {table} WHERE added = ?"), [id])?;
                db.execute(&format!("UPDATE {table} SET removed = NULL WHERE removed = ?"), [id])?;
            }
            Ok(action)
        })
    }

    /// Runs `look` on one consistent state of the log. A log that is not there yet is empty.
    pub(super) fn read<T: Default>(
        &mut self,
        look: impl FnOnce(&Snapshot) -> Result<T>,
    ) -> Result<T> {
        if !self.exists() {
            return Ok(T::default());
        }
        self.connected(|connection, path| {
            let mut transaction = connection.transaction()?;
            match file::version(&transaction, path)? {
                0 => return Ok(T::default()),
                file::VERSION => {}
                _ => {
                    drop(transaction);
                    transaction =
                        connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
                    file::migrate(&transaction, path)?;
                }
            }
            let found = look(&Snapshot(&transaction))?;
            transaction.commit()?;
            Ok(found)
        })
    }

    /// Runs `work` as one change. It returns the words by which `undo` will name the change.
    pub(super) fn write<T>(
        &mut self,
        work: impl FnOnce(&Change) -> Result<(String, T)>,
    ) -> Result<T> {
        self.transact(|db| {
            let next = "SELECT coalesce(max(id), 0) + 1 FROM changes";
            let id = db.query_row(next, [], |row| row.get(0))?;
            let rows_before = db.total_changes();
            let (action, outcome) = work(&Change { snapshot: Snapshot(db), id })?;
            // An undo that reversed nothing would only confuse.
            if db.total_changes() != rows_before {
                db.execute("INSERT INTO changes VALUES (?, ?)", (id, action))?;
            }
            Ok(outcome)
        })
    }

    /// As [`Self::write`], for work that could only fail, with `absent`, on an empty log.
    pub(super) fn write_to_existing<T>(
        &mut self,
        absent: impl FnOnce() -> Error,
        work: impl FnOnce(&Change) -> Result<(String, T)>,
    ) -> Result<T> {
        if self.exists() { self.write(work) } else { Err(absent()) }
    }

    fn transact<T>(&mut self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let is_verified = self.is_verified;
        let outcome = self.connected(|connection, path| {
            // With the write lock taken first, what `work` reads cannot go stale, and two first
            // uses cannot both create the tables.
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if !is_verified {
                file::verify(&transaction, path)?;
            }
            file::migrate(&transaction, path)?;
            let outcome = work(&transaction)?;
            guard::check()?;
            transaction.commit()?;
            Ok(outcome)
        })?;
        self.is_verified = true;
        Ok(outcome)
    }

    fn exists(&self) -> bool {
        match &self.place {
            // Where it cannot be told, opening the file will say why.
            Place::File(path) => !self.files.about(path).is_err_and(|error| error.is_absence()),
            _ => self.connection.is_some(),
        }
    }

    fn connected<T>(
        &mut self,
        work: impl FnOnce(&mut Connection, &Path) -> Result<T>,
    ) -> Result<T> {
        let path = match &self.place {
            Place::Memory => None,
            Place::File(path) => Some(path.as_path()),
            Place::Unknown(reason) => refuse!("{reason}"),
        };
        let shown = path.unwrap_or(Path::new("in memory"));
        // A file that was deleted under a running REPL must not swallow its writes.
        let kept = if self.exists() { self.connection.take() } else { None };
        let connection = kept.map_or_else(|| file::open(&self.files, path), Ok);
        let outcome = connection.and_then(|open| work(self.connection.insert(open), shown));
        outcome.map_err(|error| file::explain(error, shown))
    }
}
