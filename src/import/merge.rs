//! Adding to the log only what it does not hold yet, and has not deleted.

use std::collections::BTreeSet;
use std::mem::take;

use jiff::tz::TimeZone;
use rustc_hash::{FxHashMap, FxHashSet};

use super::corrections::correct;
use super::pairing::{Arrival, Pairing, Past};
use super::rows::{Entry, at_line};
use super::summary::Summary;
use super::transfers::{as_session, as_transaction};
use super::{ImportOptions, OnProgress};
use crate::guard;
use crate::report::count_of;
use crate::store::{Change, ImportedFile, Item, Log, NewItem, Role, Snapshot};
use crate::track::{Result, Session, SessionId, State, Transaction, Uid};

const DELETED: &str = "this was deleted from the log, and stays deleted";
const DIFFERS: &str = "the log has this with other details, and keeps its own; \
                       use edit_session, or merge a backup for another log's edits";
const MISREAD: &str = "an earlier cardsh imported this row and read it differently; \
                       the session stays as it is, and edit_session corrects it";
const MISTAKEN: &str = "this is a transaction, but an earlier cardsh stored it as a session, and \
                        it stays one; delete_session and a new import correct that";
const LOOKALIKE: &str = "the log has the same date and amount with other details, \
                         so this one counts as new; undo() takes an import back";
const BESIDE: &str = "this counts as new, beside a row of its day that was imported before and is \
                      not in this file; if it replaces that one, delete that from the log";

#[derive(Default)]
pub struct Arrivals {
    pub sessions: Vec<Arrival>,
    /// Each [`as_session`].
    pub transactions: Vec<Arrival>,
    /// The same rows as the sessions that the first importer may have taken them for.
    mistakable: Vec<Arrival>,
}

pub fn finish(entries: Vec<Entry>, here: &TimeZone) -> Result<Arrivals> {
    let mut arrivals = Arrivals::default();
    arrivals.sessions.reserve(entries.len());
    let mut uids = FxHashSet::default();
    for Entry { row, draft, uid, transfer } in entries {
        guard::check()?;
        // A row that was copied in a spreadsheet is another session.
        let line = row.line;
        let uid = uid.filter(|uid| uids.insert(*uid));
        if let Some(transfer) = transfer {
            let item = transfer.transaction(&draft).map_err(at_line(row))?;
            let origin = item.fingerprint();
            let item = as_session(item);
            arrivals.transactions.push(Arrival { line, item, uid, origin });
            let item = draft.finish(here).unwrap_or_default();
            arrivals.mistakable.push(Arrival { line, uid, origin, item });
            continue;
        }
        let has_times = draft.start.is_some() || draft.end.is_some();
        let in_utc = has_times.then(|| draft.clone().finish(&TimeZone::UTC).ok()).flatten();
        let item = draft.finish(here).map_err(at_line(row))?;
        let origin = in_utc.as_ref().unwrap_or(&item).fingerprint();
        arrivals.sessions.push(Arrival { line, item, uid, origin });
    }
    Ok(arrivals)
}

pub fn store(
    log: &mut Log,
    arrivals: &Arrivals,
    file: ImportedFile,
    options: &ImportOptions,
    summary: &mut Summary,
    on_progress: OnProgress,
) -> Result<()> {
    // These stand if there is no log yet to read.
    summary.added = arrivals.sessions.len();
    summary.transactions = arrivals.transactions.len();

    let rows = summary.news();
    let name = file.name.clone();
    let merge = |log: &Snapshot, change: Option<&Change>, summary: &mut Summary| {
        let pasts = log.session_pasts()?;
        let money_pasts = log.pasts::<Transaction>()?;
        let money_pasts: Vec<_> = money_pasts.into_iter().map(|it| it.map(as_session)).collect();
        let names_currency = options.currency.is_some();
        let mut sessions = Pairing::of(&pasts, &arrivals.sessions, names_currency);
        let mut money = Pairing::of(&money_pasts, &arrivals.transactions, names_currency);
        leave_misread(&mut sessions, &mut money, &arrivals.mistakable, summary);
        let kin = Kin::of(&file, &log.imported_files()?, tally(&sessions).chain(tally(&money)));
        pair_changed_rows(&mut sessions, &kin, summary);
        pair_changed_rows(&mut money, &kin, summary);
        let corrected = correct(&sessions.pairs, "session", summary)?;
        let corrected_money = correct(&money.pairs, "transaction", summary)?;
        summary.added = sessions.new.len();
        summary.transactions = money.new.len();
        summary.already_there = rows - summary.news();

        let Some(change) = change.filter(|_| summary.news() > 0) else { return Ok(()) };
        for (number, old, new) in corrected {
            change.replace(&Session { id: SessionId(number), ..old.clone() }, &new)?;
        }
        for (number, _, new) in corrected_money {
            change.correct_transaction(number, &as_transaction(&new))?;
        }
        let transactions: Vec<_> = money.new.iter().map(|row| as_transaction(&row.item)).collect();
        add(change, &money_pasts, &money.new, &transactions)?;
        let items = sessions.new.iter().enumerate().map(|(done, row)| {
            on_progress(done, sessions.new.len());
            &row.item
        });
        add(change, &pasts, &sessions.new, items)?;
        change.note_file(&ImportedFile { earlier: kin.versions.into_iter().collect(), ..file })
    };
    if options.dry_run || rows == 0 {
        return log.read(|log| merge(log, None, summary));
    }
    log.write_as(Role::Import, |change| {
        merge(change, Some(change), summary)?;
        let mut action = format!("the import of {} from {name}", summary.what_was_added());
        if !summary.corrections.is_empty() {
            action += &*format!(", with {}", count_of(summary.corrections.len(), "correction"));
        }
        Ok((action, ()))
    })
}

/// What the first importer read otherwise stays as it is.
fn leave_misread<'a>(
    sessions: &mut Pairing<'a>,
    money: &mut Pairing,
    mistakable: &'a [Arrival],
    summary: &mut Summary,
) {
    for (past, row) in sessions.take_misread() {
        summary.remark(row.line, if past.is_deleted { DELETED } else { MISREAD });
    }
    let unclaimed = take(&mut sessions.unclaimed);
    let new = mistakable.iter().collect();
    let mut as_sessions = Pairing { pairs: vec![], unclaimed, new };
    for (_, row) in as_sessions.take_misread().into_iter().filter(|(past, _)| !past.is_deleted) {
        summary.remark(row.line, MISTAKEN);
        money.new.retain(|transaction| transaction.line != row.line);
    }
    sessions.unclaimed = as_sessions.unclaimed;
}

/// The import that made each item, and whether the file still has its row. An export's rows come
/// from anywhere.
fn tally(pairing: &Pairing) -> impl Iterator<Item = (Uid, bool)> {
    let kept = pairing.pairs.iter().filter(|(_, row)| row.uid.is_none()).map(|it| (it.0, true));
    let gone = pairing.unclaimed.iter().filter(|past| !past.is_deleted).map(|it| (*it, false));
    kept.chain(gone).filter_map(|(past, is_kept)| Some(((*past.imports.first()?)?, is_kept)))
}

/// How the earlier imports are related to a file.
#[derive(Default)]
struct Kin {
    /// Those of the same bytes.
    readings: BTreeSet<Uid>,
    /// Those with their earlier versions, whose rows they had too.
    same_file: BTreeSet<Uid>,
    /// Those, and the ones that share rows with it.
    versions: BTreeSet<Uid>,
    /// Those of a file with another name, or of another player.
    strangers: BTreeSet<Uid>,
}

impl Kin {
    fn of(
        file: &ImportedFile,
        files: &FxHashMap<Uid, ImportedFile>,
        rows: impl Iterator<Item = (Uid, bool)>,
    ) -> Self {
        let mut counts = FxHashMap::<(Uid, bool), usize>::default();
        rows.for_each(|row| *counts.entry(row).or_default() += 1);
        let mut kin = Self::default();
        let imports = counts.keys().map(|(import, _)| import).chain(files.keys());
        for &import in imports.collect::<BTreeSet<_>>() {
            let mut family = vec![import];
            if let Some(other) = files.get(&import) {
                family.extend(&other.earlier);
                let players = file.player.as_ref().zip(other.player.as_ref());
                let is_same_player = players.is_none_or(|(a, b)| a == b);
                if is_same_player && other.fingerprint == file.fingerprint {
                    kin.readings.insert(import);
                    kin.same_file.extend(&family);
                } else if !is_same_player || stem(&other.name) != stem(&file.name) {
                    kin.strangers.insert(import);
                }
            }
            let count = |is_kept| family.iter().filter_map(|it| counts.get(&(*it, is_kept))).sum();
            let [kept, gone]: [usize; 2] = [true, false].map(count);
            // One row may be a twin by chance.
            if kept > 1 || (kept == 1 && gone <= 1) || kin.readings.contains(&import) {
                kin.versions.extend(family);
            }
        }
        kin
    }
}

/// A file's name without its ending, or the "(1)" of a second download.
fn stem(name: &str) -> &str {
    let stem = name.rsplit_once('.').map_or(name, |it| it.0);
    stem.rsplit_once('(').map_or(stem, |it| it.0.trim_end())
}

/// Pairs the rows that correct the log, and warns of the new ones that may be none.
fn pair_changed_rows(pairing: &mut Pairing, kin: &Kin, summary: &mut Summary) {
    let is_finished = |session: &Session| session.state == State::Finished;
    pairing.unclaimed.retain(|past| past.forms.last().is_some_and(is_finished));
    let is_of = |past: &Past, imports: &BTreeSet<Uid>| {
        past.imports.iter().flatten().any(|import| imports.contains(import))
    };
    pairing.claim_reread(|past| is_of(past, &kin.same_file));
    let agreeing = pairing.pairs.len();
    pairing.claim_changed(|past| is_of(past, &kin.versions));
    if pairing.pairs.len() - agreeing > agreeing.max(3) {
        summary.warn(
            "most of the rows that the log knows have changed; \
             if this is another sheet, undo() takes an import back",
        );
    }
    if let left @ 1.. = pairing.unclaimed.iter().filter(|past| is_of(past, &kin.readings)).count() {
        summary.warn(format!(
            "this file was read another way before, which left {} in the log that it does not \
             give now; undo() that import, or delete them",
            count_of(left, "row")
        ));
    }
    pairing.pairs.sort_by_key(|(_, row)| row.line);
    for (past, row) in &pairing.pairs {
        let is_known = || past.prints().any(|print| print == row.item.fingerprint());
        if past.is_deleted {
            summary.remark(row.line, DELETED);
        } else if row.uid == Some(past.uid) && !is_known() {
            summary.remark(row.line, DIFFERS);
        }
    }
    let mut results = FxHashSet::default();
    let mut days = FxHashSet::default();
    for past in &pairing.unclaimed {
        results.extend(past.forms.last().map(|it| (it.date, it.net)));
        if past.imports.iter().flatten().any(|import| !kin.strangers.contains(import)) {
            days.extend(past.as_imported().map(|it| it.date));
        }
    }
    for Arrival { line, item, uid, .. } in &pairing.new {
        if results.contains(&(item.date, item.net)) {
            summary.remark(*line, LOOKALIKE);
        } else if uid.is_none() && days.contains(&item.date) {
            summary.remark(*line, BESIDE);
        }
    }
}

/// A row without an identity gets the one that it would get in any other log, so that importing a
/// file on two machines makes no twins when they merge.
fn add<'a, T: Item + 'a>(
    change: &Change,
    pasts: &[Past],
    rows: &[&Arrival],
    items: impl IntoIterator<Item = &'a T>,
) -> Result<()> {
    let own = rows.iter().filter_map(|row| row.uid);
    let taken: FxHashSet<Uid> = pasts.iter().map(|past| past.uid).chain(own).collect();
    let mut twins = FxHashMap::default();
    let items = rows.iter().zip(items).map(|(row, item)| {
        let mut uids = twins.entry(row.origin).or_insert(0..).map(|n| Uid::derived(row.origin, n));
        let uid = row.uid.or_else(|| uids.find(|uid| !taken.contains(uid)));
        NewItem { value: item, uid: uid.unwrap_or_default(), origin: Some(row.origin), under: None }
    });
    if rows.is_empty() { Ok(()) } else { change.add_numbered(items).map(drop) }
}
