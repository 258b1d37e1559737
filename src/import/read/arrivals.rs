//! Finished sessions and transactions, ready to be held against the log.

use jiff::tz::TimeZone;
use rustc_hash::FxHashSet;

use super::{Entry, Reader, at_line};
use crate::guard;
use crate::import::total::Total;
use crate::import::transfers::as_session;
use crate::track::{Result, Session, Uid};

pub struct Arrival {
    pub line: usize,
    /// Its row's index in the sheet.
    pub place: usize,
    pub item: Box<Session>,
    pub uid: Option<Uid>,
    /// The fingerprint that the row has on any machine, whatever its time zone.
    pub origin: i64,
}

#[derive(Default)]
pub struct Arrivals {
    pub sessions: Vec<Arrival>,
    /// Each [`as_session`].
    pub transactions: Vec<Arrival>,
    /// The same rows as the sessions that the first importer may have taken them for.
    pub mistakable: Vec<Arrival>,
}

impl Arrivals {
    pub fn all(&self) -> impl Iterator<Item = &Arrival> {
        self.sessions.iter().chain(&self.transactions)
    }

    pub fn total(&self) -> Result<Total> {
        Total::of(self.sessions.iter().map(|row| &*row.item))
    }
}

impl Reader<'_> {
    pub fn finish(&self, entries: Vec<Entry>) -> Result<Arrivals> {
        let mut arrivals = Arrivals::default();
        arrivals.sessions.reserve(entries.len());
        let mut uids = FxHashSet::default();

        for Entry { row, place, draft, uid, transfer } in entries {
            guard::check()?;
            let line = row.line;
            // A row that was copied in a spreadsheet is another session.
            let uid = uid.filter(|uid| uids.insert(*uid));

            if let Some(transfer) = transfer {
                let transaction = transfer.transaction(&draft).map_err(at_line(row))?;
                let origin = transaction.fingerprint();
                let item = Box::new(as_session(transaction));
                arrivals.transactions.push(Arrival { line, place, item, uid, origin });
                let item = Box::new(draft.finish(self.here).unwrap_or_default());
                arrivals.mistakable.push(Arrival { line, place, item, uid, origin });
                continue;
            }

            let has_times = draft.start.is_some() || draft.end.is_some();
            let in_utc = has_times.then(|| draft.clone().finish(&TimeZone::UTC).ok()).flatten();
            let item = Box::new(draft.finish(self.here).map_err(at_line(row))?);
            item.check_bounties().map_err(at_line(row))?;
            let origin = in_utc.as_ref().unwrap_or(&*item).fingerprint();
            arrivals.sessions.push(Arrival { line, place, item, uid, origin });
        }
        Ok(arrivals)
    }

    /// The whole way, for a reading that is only tried.
    pub fn arrivals(&self) -> Result<Arrivals> {
        self.finish(self.read(&mut |_, _| ())?.entries)
    }

    /// The same for an earlier reading, which rows that were added since may not suit.
    pub fn readable_arrivals(mut self) -> Result<Arrivals> {
        self.is_lenient = true;
        let mut entries = self.read(&mut |_, _| ())?.entries;
        entries.retain(|it| it.transfer.is_some() || it.draft.clone().finish(self.here).is_ok());
        self.finish(entries)
    }
}
