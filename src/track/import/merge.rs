//! Adding to the log only what it does not hold yet.
//!
//! Each session in the log can answer for one row, so twins in a file stay twins. It answers for
//! the row it was imported from, however it was edited since, or for a row with its content.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Write};

use jiff::tz::TimeZone;

use super::OnProgress;
use super::rows::{Entry, at_line};
use super::summary::{Remark, Summary};
use crate::guard;
use crate::report::count_of;
use crate::track::store::Snapshot;
use crate::track::{Amount, Log, Result, Session};

pub struct Arrival {
    line: usize,
    session: Session,
    /// The fingerprint that the row has on any machine, whatever its time zone.
    origin: i64,
    is_new: bool,
}

pub fn finish(entries: Vec<Entry>, here: &TimeZone) -> Result<Vec<Arrival>> {
    let arrive = |Entry { row, draft }| {
        guard::check()?;
        let has_times = draft.start.is_some() || draft.end.is_some();
        let in_utc = has_times.then(|| draft.clone().finish(&TimeZone::UTC).ok()).flatten();
        let session = draft.finish(here).map_err(|error| at_line(row, error))?;
        let origin = fingerprint(in_utc.as_ref().unwrap_or(&session));
        Ok(Arrival { line: row.line, session, origin, is_new: true })
    };
    entries.into_iter().map(arrive).collect()
}

pub fn store(
    log: &mut Log,
    mut arrivals: Vec<Arrival>,
    name: &str,
    is_dry_run: bool,
    summary: &mut Summary,
    on_progress: OnProgress,
) -> Result<()> {
    (summary.dry_run, summary.added) = (is_dry_run, arrivals.len());
    if is_dry_run || arrivals.is_empty() {
        return log.read(|log| mark_known(log, &mut arrivals, summary));
    }
    log.write(|change| {
        mark_known(change, &mut arrivals, summary)?;
        let new = arrivals.iter_mut().filter(|arrival| arrival.is_new).enumerate();
        change.add(new.map(|(done, arrival)| {
            on_progress(done, summary.added);
            (&mut arrival.session, Some(arrival.origin))
        }))?;
        Ok((format!("the import of {} from {name}", count_of(summary.added, "session")), ()))
    })
}

fn mark_known(log: &Snapshot, arrivals: &mut [Arrival], summary: &mut Summary) -> Result<()> {
    let stored = log.finished()?;
    let mut unclaimed: Vec<(&Session, Option<i64>)> = stored.iter().zip(log.origins()?).collect();
    let mut claim = |of_stored: fn(&(&Session, Option<i64>)) -> Option<i64>,
                     of_row: fn(&Arrival) -> i64| {
        let mut waiting = HashMap::<i64, Vec<&mut Arrival>>::new();
        for arrival in arrivals.iter_mut().filter(|it| it.is_new && !unclaimed.is_empty()) {
            waiting.entry(of_row(arrival)).or_default().push(arrival);
        }
        unclaimed.retain(|stored| {
            let row = of_stored(stored).and_then(|key| waiting.get_mut(&key)?.pop());
            row.map(|arrival| arrival.is_new = false).is_none()
        });
    };
    claim(|(_, origin)| *origin, |arrival| arrival.origin);
    claim(|(session, _)| Some(fingerprint(session)), |arrival| fingerprint(&arrival.session));

    let results: HashSet<_> = unclaimed.iter().map(|(it, _)| (it.date, it.net)).collect();
    for Arrival { line, session, .. } in arrivals.iter().filter(|arrival| arrival.is_new) {
        if results.contains(&(session.date, session.net)) {
            summary.remark(Remark::Lookalike, *line);
        }
    }
    summary.already_there = arrivals.iter().filter(|arrival| !arrival.is_new).count();
    summary.added = arrivals.len() - summary.already_there;
    Ok(())
}

/// FNV-1a. Fingerprints are stored, so neither it nor what it is fed may ever change.
struct Fingerprint(u64);

impl Fingerprint {
    fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    fn number(&mut self, number: Option<i64>) {
        self.feed(&number.unwrap_or(i64::MIN).to_le_bytes());
    }

    fn text(&mut self, text: Option<impl fmt::Display>) {
        let _ = text.map(|text| write!(self, "{text}"));
        // No UTF-8 holds this byte, so texts cannot run into each other.
        self.feed(&[0xff]);
    }
}

impl Write for Fingerprint {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.feed(text.as_bytes());
        Ok(())
    }
}

fn fingerprint(session: &Session) -> i64 {
    let Session { labels, play, .. } = session;
    let mut print = Fingerprint(0xcbf2_9ce4_8422_2325);
    print.text(Some(session.date));
    for moment in [&session.start, &session.end] {
        print.text(moment.as_ref().map(|moment| moment.local));
    }
    for length in [session.played, Some(session.breaks)] {
        print.number(length.map(|length| length.as_secs()));
    }
    for amount in [session.buy_in, session.cash_out, Some(session.net)] {
        print.number(amount.map(Amount::cents));
    }
    print.text(session.currency);
    for label in [&labels.venue, &labels.game, &labels.stakes, &labels.kind, &labels.note] {
        print.text(label.as_ref());
    }
    for names in [&labels.tags, &play.tables] {
        print.number(Some(names.len() as i64));
        names.iter().for_each(|name| print.text(Some(name)));
    }
    play.rounds.iter().for_each(|&round| print.number(Some(round)));
    for hand in &play.hands {
        print.text(Some(&hand.cards));
        print.number(Some(hand.round));
        print.number(hand.net.map(Amount::cents));
        print.text(hand.note.as_ref());
    }
    print.0 as i64
}
