//! Keeping the journal of a crash from being played into another file than its own.
//!
//! A journal holds the old state of the pages that a write was changing, and SQLite copies those back
//! into whatever file has the log's name. If a sync tool has replaced the log since, that ruins it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::copies::with_ending;
use super::diagnosis::{Origin, damage_in};
use super::repair::number_at;
use crate::platform::{Files, Writing};
use crate::track::Result;
use crate::track::error::StoreFault;

/// A journal gets these first bytes once it is complete enough to be played back.
const MAGIC: [u8; 8] = [0xd9, 0xd5, 0x05, 0xf9, 0x20, 0xa1, 0x63, 0xd7];

/// The logs that this process has open. A file's locks only keep other processes out.
static CLAIMS: Mutex<Vec<Weak<PathBuf>>> = Mutex::new(Vec::new());

/// While it lasts, the journal of this log may be that of a write in progress.
pub type Claim = Arc<PathBuf>;

pub fn claim(files: &Files, path: &Path) -> Claim {
    let claim = Arc::new(files.real_path(path));
    let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
    claims.retain(|claim| claim.strong_count() > 0);
    claims.push(Arc::downgrade(&claim));
    claim
}

fn is_claimed(real: &Path) -> bool {
    let claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
    claims.iter().filter_map(Weak::upgrade).any(|claim| *claim == real)
}

/// Whether there is a journal that SQLite would play back, or is still writing.
pub fn is_pending(files: &Files, path: &Path) -> bool {
    files.about(&with_ending(&files.real_path(path), "-journal")).is_ok_and(|it| it.size > 0)
}

/// Empties the journal if it is not the log's own. This comes before SQLite opens the log.
pub fn disarm_if_stale(files: &Files, path: &Path) -> Result<()> {
    if !is_pending(files, path) {
        return Ok(());
    }
    let path = files.real_path(path);
    let journal_path = with_ending(&path, "-journal");
    if is_claimed(&path) {
        return Ok(());
    }

    // Whoever holds a lock is alive, and so is the journal.
    let Some(mut log) = files.open_alone(&path) else { return Ok(()) };
    let Ok(journal) = files.read_bytes(&journal_path, u64::MAX) else { return Ok(()) };
    let mut bytes = Vec::new();
    log.read_to_end(&mut bytes).map_err(|error| StoreFault::ReadFailed(error.to_string()))?;

    if let Some(played) = played_back(&journal, &bytes)
        && is_stale(&bytes, &played)?
    {
        files.for_keeping_logs().write(&journal_path, &[], Writing::ReplacePrivately)?;
    }
    Ok(())
}

/// `played` is what the journal would make of the file with these `bytes`.
fn is_stale(bytes: &[u8], played: &[u8]) -> Result<bool> {
    if bytes == played || bytes.is_empty() {
        return Ok(false);
    }

    // Half a write fails the checksum, or leaves pages beyond those that the header counts. So
    // this is another file, or the write was complete; either way it needs no journal.
    let origin = Origin::of(bytes);
    let is_sound = has_its_length(bytes) && damage_in(bytes)?.is_none();
    if is_sound && origin == Origin::Present {
        return Ok(true);
    }
    if let Origin::Newer(version) = origin {
        return Err(StoreFault::Newer(version).into());
    }

    // An earlier format has no such checksum, so there a journal that fits is believed.
    if played.is_empty() || damage_in(played)?.is_none() {
        return Ok(is_sound && Origin::of(played) != origin);
    }
    if origin == Origin::Foreign {
        return Err(StoreFault::Foreign.into());
    }

    // It is damaged with the journal too. Its own journal is at most one write behind it.
    let writes = number_at(bytes, 24, 4).zip(number_at(played, 24, 4));
    Ok(is_sound || writes.is_none_or(|(now, before)| now.wrapping_sub(before) > 1))
}

fn has_its_length(bytes: &[u8]) -> bool {
    let size = number_at(bytes, 16, 2).zip(number_at(bytes, 28, 4));
    size.is_some_and(|(page_size, pages)| page_size.checked_mul(pages) == Some(bytes.len()))
}

/// What SQLite would make of the file: <https://sqlite.org/fileformat2.html#the_rollback_journal>.
/// None if it would not use the journal.
fn played_back(journal: &[u8], bytes: &[u8]) -> Option<Vec<u8>> {
    let sector = number_at(journal, 20, 4).filter(|size| (32..=1 << 16).contains(size))?;
    let page_size = number_at(journal, 24, 4).filter(|size| (512..=1 << 16).contains(size))?;
    let length = number_at(journal, 16, 4)?.checked_mul(page_size)?;
    if !journal.starts_with(&MAGIC) {
        return None;
    }

    // Pages that neither file holds could only be zeros, and make it no sounder.
    let mut played = bytes.to_vec();
    played.resize(length.min(bytes.len() + journal.len()), 0);

    let mut at = 0;
    while journal.get(at..).is_some_and(|rest| rest.starts_with(&MAGIC)) {
        let count = number_at(journal, at + 8, 4)?;
        at += sector;

        // Each record is a page's number, the page and a checksum.
        for record in journal.get(at..)?.chunks_exact(page_size + 8).take(count) {
            let start = number_at(record, 0, 4)?.checked_sub(1)?.checked_mul(page_size)?;
            if let Some(page) = played.get_mut(start..start.checked_add(page_size)?) {
                page.copy_from_slice(&record[4..4 + page_size]);
            }
            at += record.len();
        }
        at = at.next_multiple_of(sector);
    }
    Some(played)
}
