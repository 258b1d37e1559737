//! Whether the log knows a sheet by its rows, and so has a reading for it.

use jiff::tz::TimeZone;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Holdings;
use super::corrections::are_alike;
use super::notes::{Family, Note, Notes};
use crate::import::read::{Arrivals, Reader};
use crate::import::sheet::Sheet;

/// The latest note of each sheet whose reading fits this one, the newest first.
pub fn fitting<'a>(notes: &'a Notes, sheet: &Sheet) -> Vec<(Family, &'a Note)> {
    let fits = |note: &Note| {
        !note.is_of_export() && note.reading.as_ref().is_some_and(|it| it.fits(sheet))
    };
    notes.latest().filter(|(_, note)| fits(note)).collect()
}

/// The first of the `candidates` under whose reading the sheet has one of its rows or start times.
pub fn by_rows<'a>(
    candidates: &[(Family, &'a Note)],
    notes: &Notes,
    holdings: &Holdings,
    sheet: &Sheet,
    here: &TimeZone,
) -> Option<&'a Note> {
    // Monthly exports of one tracker all have one reading, which is tried once.
    let mut tried = Vec::new();
    for (_, note) in candidates {
        let reading = note.reading.as_ref().and_then(|reading| reading.moved_to(sheet))?;
        // One night's rows say nothing of which night it is.
        if tried.contains(&reading) || reading.conventions.date.is_some() {
            continue;
        }

        if let Ok(arrivals) = Reader::new(sheet, &reading, here).and_then(Reader::readable_arrivals)
        {
            let sharing = sharing(&arrivals, notes, holdings);
            let has_reading = |note: &Note| {
                note.reading.as_ref().and_then(|it| it.moved_to(sheet)).as_ref() == Some(&reading)
            };
            if let Some((_, note)) = candidates
                .iter()
                .find(|(family, note)| sharing.contains(family) && has_reading(note))
            {
                return Some(note);
            }
        }
        tried.push(reading);
    }
    None
}

fn sharing(arrivals: &Arrivals, notes: &Notes, holdings: &Holdings) -> FxHashSet<Family> {
    let prints: FxHashSet<i64> =
        arrivals.all().flat_map(|row| [row.origin, row.item.fingerprint()]).collect();
    let timed = arrivals
        .sessions
        .iter()
        .filter_map(|row| Some((row.item.start.as_ref()?.local, &*row.item)));
    let starts: FxHashMap<_, _> = timed.collect();

    let mut families = FxHashSet::default();
    for past in holdings.sessions.iter().chain(&holdings.transactions) {
        let Some(old) = past.last_imported() else { continue };
        let has_row =
            past.origin.into_iter().chain([old.fingerprint()]).any(|it| prints.contains(&it));
        let at_its_start = old.start.as_ref().and_then(|start| starts.get(&start.local));
        if has_row || at_its_start.is_some_and(|new| are_alike(old, new)) {
            families.extend(notes.families_of(past));
        }
    }
    families
}
