//! Adding to the log only what it does not hold yet, and has not deleted.
//!
//! Each item that the log has known can answer for one row, so twins in a file stay twins. It
//! answers for the row with its identity, for the row it was imported from, however it was edited
//! since, or for a row with the content that it has or once had.

use std::collections::BTreeSet;
use std::hash::Hash;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use rustc_hash::{FxHashMap, FxHashSet};

use super::corrections::{Correctable, claim_changed, claim_in_any_currency, correct};
use super::rows::{Entry, at_line};
use super::summary::{Remark, Summary};
use super::{ImportOptions, OnProgress};
use crate::guard;
use crate::report::count_of;
use crate::track::store::{Change, Item, Past, Role, Snapshot};
use crate::track::{Amount, Currency, Log, Result, Session, State, Transaction, Uid};

pub struct Arrival<T> {
    pub line: usize,
    pub item: T,
    pub uid: Option<Uid>,
    /// The fingerprint that the row has on any machine, whatever its time zone.
    pub origin: i64,
    is_new: bool,
    /// The item that answers for the row.
    pub claimant: Option<Uid>,
}

#[derive(Default)]
pub struct Arrivals {
    pub sessions: Vec<Arrival<Session>>,
    pub transactions: Vec<Arrival<Transaction>>,
    /// Each of the transactions as a session, which the first importer may have taken it for.
    mistakable: Vec<Arrival<Session>>,
}

pub trait Importable: Item {
    fn print(&self) -> i64;
    /// As an export has it, which names the currency of a plain amount.
    fn print_in(&self, plain: Currency) -> i64;
    fn result(&self) -> (Date, Amount);
}

/// The fingerprints of all the forms that an item has had.
fn prints<T: Importable>(past: &Past<T>) -> Vec<i64> {
    let exported = past
        .plain_currency
        .into_iter()
        .flat_map(|plain| past.forms.iter().map(move |it| it.print_in(plain)));
    past.forms.iter().map(T::print).chain(exported).collect()
}

impl Importable for Session {
    fn print(&self) -> i64 {
        self.fingerprint()
    }

    fn print_in(&self, plain: Currency) -> i64 {
        Self { currency: self.currency.or(Some(plain)), ..self.clone() }.print()
    }

    fn result(&self) -> (Date, Amount) {
        (self.date, self.net)
    }
}

impl Importable for Transaction {
    fn print(&self) -> i64 {
        self.fingerprint()
    }

    fn print_in(&self, plain: Currency) -> i64 {
        Self { currency: self.currency.or(Some(plain)), ..self.clone() }.print()
    }

    fn result(&self) -> (Date, Amount) {
        (self.date, if self.kind.is_income() { self.amount } else { self.amount.negated() })
    }
}

pub fn finish(entries: Vec<Entry>, here: &TimeZone) -> Result<Arrivals> {
    let mut arrivals =
        Arrivals { sessions: Vec::with_capacity(entries.len()), ..Arrivals::default() };
    let mut uids = FxHashSet::default();
    for Entry { row, draft, uid, transfer } in entries {
        guard::check()?;
        // A row that was copied in a spreadsheet is another session.
        let uid = uid.filter(|uid| uids.insert(*uid));
        let line = row.line;
        let transaction = transfer
            .map(|it| it.transaction(&draft))
            .transpose()
            .map_err(|error| at_line(row, error))?;
        let has_times = draft.start.is_some() || draft.end.is_some();
        let in_utc = has_times.then(|| draft.clone().finish(&TimeZone::UTC).ok()).flatten();
        let arrive = |item: Session| {
            let origin = in_utc.as_ref().unwrap_or(&item).fingerprint();
            Arrival { line, item, uid, origin, is_new: true, claimant: None }
        };
        let session = draft.finish(here);
        match transaction {
            None => arrivals.sessions.push(arrive(session.map_err(|error| at_line(row, error))?)),
            Some(item) => {
                arrivals.mistakable.push(arrive(session.unwrap_or_default()));
                arrivals.transactions.push(Arrival {
                    line,
                    origin: item.fingerprint(),
                    item,
                    uid,
                    is_new: true,
                    claimant: None,
                });
            }
        }
    }
    Ok(arrivals)
}

pub fn store(
    log: &mut Log,
    mut arrivals: Arrivals,
    name: &str,
    options: &ImportOptions,
    summary: &mut Summary,
    on_progress: OnProgress,
) -> Result<()> {
    summary.added = arrivals.sessions.len();
    summary.transactions = arrivals.transactions.len();
    if summary.dry_run || summary.added + summary.transactions == 0 {
        return log.read(|log| arrivals.reconcile(log, None, options, summary));
    }
    log.write_as(Role::Import, |change| {
        arrivals.reconcile(change, Some(change), options, summary)?;
        add(change, &arrivals.transactions, &mut |_, _| ())?;
        add(change, &arrivals.sessions, on_progress)?;
        let and_more = (!summary.corrections.is_empty())
            .then(|| format!(", with {}", count_of(summary.corrections.len(), "correction")));
        Ok((
            format!(
                "the import of {} from {name}{}",
                summary.what_was_added(),
                and_more.unwrap_or_default()
            ),
            (),
        ))
    })
}

fn add<T: Item>(change: &Change, arrivals: &[Arrival<T>], on_progress: OnProgress) -> Result<()> {
    if !arrivals.iter().any(|arrival| arrival.is_new) {
        return Ok(());
    }
    let new = arrivals.iter().enumerate().filter(|(_, arrival)| arrival.is_new);
    let items = new.map(|(done, arrival)| {
        on_progress(done, arrivals.len());
        (&arrival.item, arrival.uid.unwrap_or_default(), Some(arrival.origin), None)
    });
    change.add_numbered(items).map(drop)
}

impl Arrivals {
    /// Marks the rows that the log knows, and stores their corrections in `change`.
    fn reconcile(
        &mut self,
        log: &Snapshot,
        change: Option<&Change>,
        options: &ImportOptions,
        summary: &mut Summary,
    ) -> Result<()> {
        let pasts = log.session_pasts()?;
        let mut unclaimed = claim_exactly(&pasts, &mut self.sessions, summary);
        let mut read_otherwise = FxHashSet::default();
        let mut early = unclaimed.clone();
        early.retain(|past| past.is_from_first_format && past.origin.is_some());
        let as_first_read = |past: &Past<Session>| Vec::from_iter(past.forms.first().map(roughly));
        claim(
            &mut early,
            &mut self.sessions,
            as_first_read,
            |it| Some(roughly(&it.item)),
            |past, arrival| {
                read_otherwise.insert(past.uid);
                summary.remark(
                    if past.is_deleted { Remark::Deleted } else { Remark::ReadOtherwise },
                    arrival.line,
                );
            },
        );
        early.retain(|past| !past.is_deleted);
        claim(
            &mut early,
            &mut self.mistakable,
            as_first_read,
            |it| Some(roughly(&it.item)),
            |_, arrival| {
                summary.remark(Remark::StoredAsSession, arrival.line);
            },
        );
        for (transaction, as_session) in self.transactions.iter_mut().zip(&self.mistakable) {
            transaction.is_new = as_session.is_new;
        }
        let claimed: FxHashSet<Uid> =
            self.sessions.iter().chain(&self.mistakable).filter_map(|it| it.claimant).collect();
        unclaimed.retain(|past| {
            !claimed.contains(&past.uid)
                && past.forms.last().is_some_and(|it| it.state == State::Finished)
        });
        // What the first importer read otherwise stays as it is.
        self.sessions
            .iter_mut()
            .for_each(|it| _ = it.claimant.take_if(|uid| read_otherwise.contains(uid)));
        let money_pasts = log.transaction_pasts()?;
        let mut unclaimed_money = claim_exactly(&money_pasts, &mut self.transactions, summary);
        claim_in_any_currency(
            &mut unclaimed,
            &mut self.sessions,
            options.currency.is_some(),
            summary,
        );
        claim_in_any_currency(
            &mut unclaimed_money,
            &mut self.transactions,
            options.currency.is_some(),
            summary,
        );

        let shared =
            &imports_of(&pasts, &self.sessions) | &imports_of(&money_pasts, &self.transactions);
        let overlaps = log.overlaps()?;
        let shares_rows = |import: &Uid| {
            overlaps.get(import).into_iter().flatten().chain([import]).any(|it| shared.contains(it))
        };
        summary.added =
            settle(&pasts, unclaimed, &mut self.sessions, &shares_rows, change, summary)?;
        summary.transactions = settle(
            &money_pasts,
            unclaimed_money,
            &mut self.transactions,
            &shares_rows,
            change,
            summary,
        )?;
        summary.already_there = self.sessions.len() + self.transactions.len() - summary.news();
        match change {
            Some(change) if summary.news() > 0 && !shared.is_empty() => {
                change.note_overlap(shared.iter().copied())
            }
            _ => Ok(()),
        }
    }
}

/// The imports that wrote the items which answer for rows. An export's rows come from anywhere.
fn imports_of<T>(pasts: &[Past<T>], rows: &[Arrival<T>]) -> BTreeSet<Uid> {
    let claimants: FxHashSet<Uid> =
        rows.iter().filter(|row| row.uid.is_none()).filter_map(|row| row.claimant).collect();
    let claimed = pasts.iter().filter(|past| claimants.contains(&past.uid));
    claimed.flat_map(|past| past.imports.iter().flatten().copied()).collect()
}

/// Makes the corrections, and gives the number of new rows.
fn settle<T: Correctable>(
    pasts: &[Past<T>],
    mut unclaimed: Vec<&Past<T>>,
    rows: &mut [Arrival<T>],
    shares_rows: &dyn Fn(&Uid) -> bool,
    change: Option<&Change>,
    summary: &mut Summary,
) -> Result<usize> {
    let known = |rows: &[Arrival<T>]| rows.iter().filter(|row| !row.is_new).count();
    let agreeing = known(rows);
    claim_changed(&mut unclaimed, rows, |past| past.imports.iter().flatten().any(shares_rows));
    if known(rows) - agreeing > agreeing.max(3) {
        summary.warn("most of the rows that the log knows have changed; if this is another sheet, undo() takes an import back");
    }
    correct(&pasts.iter().map(|past| (past.uid, past)).collect(), rows, change, summary)?;
    identify(pasts, rows);
    Ok(count_new(&unclaimed, rows, summary))
}

/// What a row has that the first importer read the same, though it might swap buy-in and cash-out,
/// and garble letters.
fn roughly(session: &Session) -> impl Hash + Eq + use<> {
    let money = match session.buy_in.zip(session.cash_out) {
        Some((paid, received)) => (paid.min(received), Some(paid.max(received))),
        None => (session.net, None),
    };
    (session.date, money, session.labels.venue.clone().filter(|venue| venue.is_ascii()))
}

/// Gives the items that answer for no row.
fn claim_exactly<'a, T: Importable>(
    pasts: &'a [Past<T>],
    arrivals: &mut [Arrival<T>],
    summary: &mut Summary,
) -> Vec<&'a Past<T>> {
    let mut unclaimed: Vec<_> = pasts.iter().collect();
    unclaimed.sort_by_key(|past| past.is_deleted);
    let mut remark = |past: &Past<T>, arrival: &Arrival<T>| {
        let is_unknown_form = || !prints(past).contains(&arrival.item.print());
        if past.is_deleted {
            summary.remark(Remark::Deleted, arrival.line);
        } else if arrival.uid == Some(past.uid) && is_unknown_form() {
            summary.remark(Remark::Differs, arrival.line);
        }
    };
    let print = |arrival: &Arrival<T>| Some(arrival.item.print());
    claim(&mut unclaimed, arrivals, |past| vec![past.uid], |arrival| arrival.uid, &mut remark);
    claim(
        &mut unclaimed,
        arrivals,
        |past| Vec::from_iter(past.origin),
        |it| Some(it.origin),
        &mut remark,
    );
    claim(
        &mut unclaimed,
        arrivals,
        |past| Vec::from_iter(past.forms.last().filter(|_| !past.is_deleted).map(T::print)),
        print,
        &mut remark,
    );
    // A row with an identity of its own is not what was deleted or edited here.
    let print_if_anonymous =
        |arrival: &Arrival<T>| print(arrival).filter(|_| arrival.uid.is_none());
    claim(&mut unclaimed, arrivals, prints, print_if_anonymous, &mut remark);
    unclaimed
}

/// Pairs items and rows that have a key in common.
fn claim<T, K: Hash + Eq>(
    unclaimed: &mut Vec<&Past<T>>,
    arrivals: &mut [Arrival<T>],
    keys_of_item: impl Fn(&Past<T>) -> Vec<K>,
    key_of_row: impl Fn(&Arrival<T>) -> Option<K>,
    on_pair: impl FnMut(&Past<T>, &Arrival<T>),
) {
    claim_if(unclaimed, arrivals, keys_of_item, key_of_row, |_, _| true, on_pair);
}

/// The same for those that `fit`, of the first few that have the key.
pub fn claim_if<T, K: Hash + Eq>(
    unclaimed: &mut Vec<&Past<T>>,
    arrivals: &mut [Arrival<T>],
    keys_of_item: impl Fn(&Past<T>) -> Vec<K>,
    key_of_row: impl Fn(&Arrival<T>) -> Option<K>,
    fit: impl Fn(&Past<T>, &Arrival<T>) -> bool,
    mut on_pair: impl FnMut(&Past<T>, &Arrival<T>),
) {
    let mut waiting = FxHashMap::<K, Vec<&mut Arrival<T>>>::default();
    for arrival in arrivals.iter_mut().rev().filter(|it| it.is_new && !unclaimed.is_empty()) {
        if let Some(key) = key_of_row(arrival) {
            waiting.entry(key).or_default().push(arrival);
        }
    }
    if waiting.is_empty() {
        return;
    }
    unclaimed.retain(|past| {
        let row = keys_of_item(past).iter().find_map(|key| {
            let rows = waiting.get_mut(key)?;
            let back = rows.iter().rev().take(50).position(|row| fit(past, row))?;
            Some(rows.remove(rows.len() - 1 - back))
        });
        row.map(|arrival| {
            (arrival.is_new, arrival.claimant) = (false, Some(past.uid));
            on_pair(past, arrival);
        })
        .is_none()
    });
}

/// Warns of lookalikes, and gives the number of new rows.
fn count_new<T: Importable>(
    unclaimed: &[&Past<T>],
    arrivals: &[Arrival<T>],
    summary: &mut Summary,
) -> usize {
    let results: FxHashSet<_> =
        unclaimed.iter().filter_map(|past| past.forms.last().map(T::result)).collect();
    let new = || arrivals.iter().filter(|arrival| arrival.is_new);
    for arrival in new().filter(|arrival| results.contains(&arrival.item.result())) {
        summary.remark(Remark::Lookalike, arrival.line);
    }
    new().count()
}

/// A row without an identity gets the one that it would get in any other log, so that importing a
/// file on two machines makes no twins when they merge.
fn identify<T>(pasts: &[Past<T>], arrivals: &mut [Arrival<T>]) {
    let own = arrivals.iter().filter_map(|arrival| arrival.uid);
    let taken: FxHashSet<Uid> = pasts.iter().map(|past| past.uid).chain(own).collect();
    let mut twins = FxHashMap::<i64, std::ops::RangeFrom<i64>>::default();
    for arrival in arrivals.iter_mut().filter(|it| it.is_new && it.uid.is_none()) {
        let candidates = twins.entry(arrival.origin).or_insert(0..);
        arrival.uid = candidates
            .map(|nth| Uid::derived(arrival.origin, nth))
            .find(|uid| !taken.contains(uid));
    }
}
