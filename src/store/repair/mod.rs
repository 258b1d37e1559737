//! Writing all that is still sound in a damaged log into a good one.
//!
//! `record` and `pages` read the file without SQLite, `survey` tells which pages are in use, and
//! `flips` finds a single flipped bit. `salvage` and `texts` take the rows that can be trusted,
//! `sifting` and `currency` decide which items are kept, and `rebuilding` writes them. `words`
//! names the rest, and `note` is what later merges need in order to bring it back.

mod currency;
mod flips;
pub mod note;
mod pages;
mod rebuilding;
mod record;
mod salvage;
mod sifting;
mod stand_ins;
mod survey;
mod texts;
mod words;

use std::path::{Path, PathBuf};

use rusqlite::{MAIN_DB, OpenFlags};

pub use self::pages::number_at;
use self::salvage::Salvage;
pub use self::salvage::has_a_version;
pub use self::texts::refiled;
pub use self::words::name_of;
use super::copies::with_ending;
use super::diagnosis::{self, Origin};
use super::history::Item;
use super::online::ONLINE;
use super::{Log, Memo, Place, Snapshot, file, journal, sweeping};
use crate::platform::text::one_line;
use crate::platform::{Files, terminal_or_page};
use crate::report::count_of;
use crate::track::error::{RESTORE, StoreFault};
use crate::track::{Error, Result, Session, Transaction, Uid, refuse};

const MERGE: &str = terminal_or_page(
    "If you have a backup, bring back what it holds of that with: cardsh merge FILE",
    "If you have a backup, merge it in under Backup, to bring back what it holds of that.",
);

/// What a repair found, and what it did.
pub enum Repair {
    NoLog,
    Sound,
    Done(Repaired),
}

pub struct Repaired {
    /// How many the good log holds.
    pub sessions: usize,
    pub transactions: usize,
    pub lost: Vec<String>,
    /// Where the damaged file is now. None in a dry run.
    pub damaged: Option<PathBuf>,
}

impl Repair {
    /// `log` is what to call the file.
    pub fn in_words(&self, log: &Path) -> String {
        let log = log.display().to_string();
        let log = one_line(&log);
        match self {
            Self::NoLog => format!("There is no log at {log}, so there is nothing to repair."),
            Self::Sound => format!("The log {log} is sound, so nothing was changed."),
            Self::Done(repaired) => repaired.lines(&log).join("\n"),
        }
    }
}

impl Repaired {
    fn lines(&self, log: &str) -> Vec<String> {
        let sessions = count_of(self.sessions, "session");
        let holdings = format!("{sessions} and {}", count_of(self.transactions, "transaction"));
        let mut lines = vec![match self.damaged {
            Some(_) => format!("Repaired the log {log}, which now holds {holdings}."),
            None => format!("A repair of the log {log} would keep {holdings}."),
        }];

        if self.lost.is_empty() {
            lines.push("Nothing was lost.".into());
        } else {
            lines.push("Lost:".into());
            lines.extend(self.lost.iter().map(|line| format!("  {}", one_line(line))));
            lines.push(MERGE.into());
        }

        if let Some(name) = self.damaged.as_deref().and_then(Path::file_name) {
            let place = terminal_or_page("beside it", "under Files");
            let name = name.to_string_lossy();
            lines.push(format!("The damaged file is kept {place}, as {}.", one_line(&name)));
        }
        lines
    }
}

impl Log {
    /// The file that is read, even in a dry run.
    pub fn file(&self) -> Result<PathBuf> {
        match &self.place {
            Place::File(path) | Place::CopyOf(path) => Ok(path.clone()),
            Place::Memory => refuse!("a log in memory has no file"),
            Place::Unknown(reason) => refuse!("{reason}"),
        }
    }

    /// If the log is damaged, puts a good one in its place, and keeps the damaged file beside it.
    pub fn repair(&mut self) -> Result<Repair> {
        self.refuse_in_joint("repair the log")?;
        let path = self.file()?;
        self.open = None;
        self.repair_file(&path).map_err(|error| file::explain(error, &path))
    }

    fn repair_file(&mut self, path: &Path) -> Result<Repair> {
        let files = self.platform.files.clone();
        if files.about(path).map_or_else(|it| it.is_absence(), |found| found.size == 0) {
            return Ok(Repair::NoLog);
        }

        let path = files.real_path(path);
        let is_dry = self.path().is_none();
        if !is_dry {
            finish_what_was_cut_off(&files, &path)?;
        }
        let before = files.about(&path)?;
        let bytes = contents(&files, &path)?;
        if !needs_repair(&bytes)? {
            return Ok(Repair::Sound);
        }

        let uid = Uid((self.platform.entropy)() as i64);
        let time = self.platform.clock.now().timestamp().as_microsecond();
        let (mut db, lost) = rebuilding::rebuild(Salvage::of(bytes)?, uid, time)?;
        sweeping::sweep(&mut db)?;

        let log = Snapshot { db: &db, memo: &Memo::default() };
        let sessions = count(log, Session::KIND)? + log.online()?.iter().count();
        let transactions = count(log, Transaction::KIND)?;

        let mut damaged = None;
        if !is_dry {
            let good = db.serialize(MAIN_DB)?;
            file::proven(&good)?;
            damaged = self.put_in_place(&good, &path, "damaged", Some(before))?;
        }
        Ok(Repair::Done(Repaired { sessions, transactions, lost, damaged }))
    }
}

/// Without the stretches of online hands.
fn count(log: Snapshot, kind: &str) -> Result<usize> {
    let sql = "SELECT count(body) FROM versions WHERE kind = ? AND is_current AND under IS NOT ?";
    Ok(log.number(sql, (kind, ONLINE))? as usize)
}

/// Has SQLite roll back a write that a crash has left half done, which is no damage.
fn finish_what_was_cut_off(files: &Files, path: &Path) -> Result<()> {
    journal::disarm_if_stale(files, path)?;
    let db = file::connect(files, path, OpenFlags::SQLITE_OPEN_READ_WRITE);
    match db.and_then(|db| file::version(&db)).map_err(|error| file::explain(error, path)) {
        Err(error @ (Error::Stopped(_) | Error::Store { fault: StoreFault::Busy, .. })) => {
            Err(error)
        }
        // Whatever else is wrong is what the repair is for.
        _ => Ok(()),
    }
}

fn contents(files: &Files, path: &Path) -> Result<Vec<u8>> {
    if !files.is_file(path) {
        return Err(StoreFault::Unreachable("it is not a file".into()).into());
    }

    // In WAL mode, the latest writes are in a second file, and only SQLite puts the two together.
    if files.about(&with_ending(path, "-wal")).is_ok_and(|found| found.size > 0) {
        let db = file::connect(files, path, OpenFlags::SQLITE_OPEN_READ_ONLY);
        if let Ok(bytes) = db.and_then(|mut db| Ok(db.serialize(MAIN_DB)?.to_vec())) {
            return Ok(bytes);
        }
    }
    files.read_bytes(path, u64::MAX).map_err(|error| StoreFault::ReadFailed(error.why()).into())
}

/// Refuses a file that is not for this repair to touch.
fn needs_repair(bytes: &[u8]) -> Result<bool> {
    if diagnosis::damage_in(bytes)?.is_none() {
        return Ok(false);
    }

    match Origin::of(bytes) {
        Origin::Present => Ok(true),
        Origin::Foreign => Err(StoreFault::Foreign.into()),
        Origin::Newer(version) => Err(StoreFault::Newer(version).into()),
        Origin::Earlier(version) => Err(StoreFault::Unreadable(format!(
            "it is damaged, and in an earlier format ({version}), which lacks the checksums that \
             a repair needs, so it was left untouched; {RESTORE}"
        ))
        .into()),
    }
}
