//! Holding a file's sessions against the log: which are new, which are corrected, and which are gone.

mod corrections;
mod gone;
mod kin;
pub mod known;
pub mod notes;
mod online;
mod pairing;
mod storing;

use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use self::corrections::{Correction, correct};
pub use self::gone::Span;
use self::kin::Kin;
use self::notes::{Note, Notes};
use self::pairing::Pairing;
use super::options::{Gone, ImportOptions};
use super::questions::Question;
use super::read::{Arrival, Arrivals};
use super::remarks::{Remarks, name_lines};
use super::total::Total;
use super::transfers::as_session;
use crate::report::count_of;
use crate::store::Snapshot;
use crate::track::words::{first_few, folded};
use crate::track::{Result, Session, Transaction, Uid, refuse};

const DELETED: &str = "this was deleted from the log, and stays deleted";
const DIFFERS: &str = "the log has this with other details, and keeps its own; \
                       use edit_session, or merge a backup for another log's edits";
const MISREAD: &str = "an earlier cardsh imported this row and read it differently; \
                       the session stays as it is, and edit_session corrects it";
const MISTAKEN: &str = "this is a transaction, but an earlier cardsh stored it as a session, and \
                        it stays one; delete_session and a new import correct that";
const LOOKALIKE: &str = "the log has the same date and amount with other details, \
                         so this one counts as new; undo() takes an import back";

type Past = crate::store::Past<Session>;

/// All that the log has ever held.
#[derive(Default)]
pub struct Holdings {
    sessions: Vec<Past>,
    /// Each [`as_session`].
    transactions: Vec<Past>,
}

impl Holdings {
    pub fn of(log: &Snapshot) -> Result<Self> {
        let transactions = log.pasts::<Transaction>()?.into_iter().map(|it| it.map(as_session));
        Ok(Self { sessions: log.session_pasts()?, transactions: transactions.collect() })
    }
}

/// A file as it was read.
pub struct Delivery<'a> {
    pub arrivals: &'a Arrivals,
    /// What it gives under its earlier reading, if that was another.
    pub former: &'a Arrivals,
    /// None if it has no dated row.
    pub span: Option<Span>,
    /// As yet without what the plan adds.
    pub note: &'a Note,
    pub options: &'a ImportOptions,
    /// Whether the sheet's earlier reading is known.
    pub had_reading: bool,
    /// The names of its workbook's other sheets.
    pub other_sheets: &'a [String],
}

/// What an import does to the sessions, or to the transactions.
pub struct Changes<'a> {
    pasts: &'a [Past],
    pairing: Pairing<'a>,
    pub corrections: Vec<Correction<'a>>,
    pub gone: Vec<&'a Past>,
}

pub struct Plan<'a> {
    pub sessions: Changes<'a>,
    pub transactions: Changes<'a>,
    kin: Kin<'a>,
    delivery: &'a Delivery<'a>,
}

impl Changes<'_> {
    pub fn added(&self) -> usize {
        self.pairing.new.len()
    }
}

impl<'a> Plan<'a> {
    pub fn of(
        delivery: &'a Delivery,
        holdings: &'a Holdings,
        notes: &'a Notes,
        remarks: &mut Remarks,
    ) -> Result<Self> {
        let Delivery { arrivals, former, note, options, .. } = *delivery;
        let mut kin = Kin::by_name(notes, note);

        // A row that comes back after its session went with it is a new one, unless an export names it.
        let dropped: FxHashSet<Uid> =
            notes.iter().flat_map(|(_, it)| &it.deleted).copied().collect();
        let counts =
            |past: &&Past| note.is_of_export() || !past.is_deleted || !dropped.contains(&past.uid);
        let mut sessions = Pairing::of(holdings.sessions.iter().filter(counts), &arrivals.sessions);
        let mut money =
            Pairing::of(holdings.transactions.iter().filter(counts), &arrivals.transactions);
        leave_misread(&mut sessions, &mut money, &arrivals.mistakable, remarks);

        for (pairing, former) in
            [(&mut sessions, &former.sessions), (&mut money, &former.transactions)]
        {
            let is_own = |past: &Past| kin.has(past) && !kin.is_other_player;
            if !kin.is_other_player {
                pairing.claim_reread(former);
            }
            pairing.claim_same_result(options.currency.is_some(), is_own);
            if kin.is_same_file {
                pairing.claim_in_order(is_own);
            }
        }
        kin.widen(note, delivery.other_sheets, [&sessions, &money]);
        check_running_start(delivery, &sessions, &kin)?;

        let mut changes = |pasts, mut pairing, former, noun| {
            let gone = delivery.span.map(|span| gone::take(&mut pairing, &kin, span, former));
            remark_on_known(&mut pairing, remarks);
            let mut corrections = correct(&pairing.pairs, noun, remarks)?;
            corrections.extend(online::extend(&pairing.pairs, pasts)?);
            Ok::<_, crate::track::Error>(Changes {
                pasts,
                pairing,
                corrections,
                gone: gone.unwrap_or_default(),
            })
        };
        let sessions = changes(&holdings.sessions, sessions, &former.sessions, "session")?;
        let transactions =
            changes(&holdings.transactions, money, &former.transactions, "transaction")?;
        Ok(Self { sessions, transactions, kin, delivery })
    }

    fn both(&self) -> [&Changes<'a>; 2] {
        [&self.sessions, &self.transactions]
    }

    pub fn corrections(&self) -> impl Iterator<Item = &Correction<'a>> {
        self.both().into_iter().flat_map(|changes| &changes.corrections)
    }

    /// Each as "session 2 of 2026-01-03, Wynn, 200".
    pub fn gone(&self) -> Vec<String> {
        let mut names = Vec::new();
        for (changes, noun) in self.both().into_iter().zip(["session", "transaction"]) {
            for past in &changes.gone {
                names.extend(past.current().map(|item| in_words(noun, past, item)));
            }
        }
        names
    }

    /// None if no row is gone, or it has been said what becomes of them.
    pub fn question(&self) -> Result<Option<Question>> {
        let gone = self.gone();
        if gone.is_empty() || self.delivery.options.gone.is_some() {
            return Ok(None);
        }

        let named = first_few(&gone);
        let rows = count_of(gone.len(), "row");
        let cause = match self.kin.is_other_player {
            true => format!("the log has {rows} from this sheet for another player ({named})"),
            false => format!("the log has {rows} that the sheet no longer has ({named})"),
        };

        let mut question = Question::new(cause);
        for (label, value, answer) in [
            ("Delete from the log", "delete", Gone::Delete),
            ("Keep in the log", "keep", Gone::Keep),
        ] {
            question = question.offering(label, "gone", value);
            if let Some(offer) = question.offers.last_mut() {
                offer.total = Some(self.held(Some(answer))?);
            }
        }
        Ok(Some(question))
    }

    /// What the log will hold from this sheet.
    pub fn held(&self, gone: Option<Gone>) -> Result<Total> {
        let Changes { pairing, corrections, .. } = &self.sessions;
        let corrected: FxHashMap<Uid, &Session> =
            corrections.iter().map(|it| (it.past.uid, &it.new)).collect();
        let deleted = self.sessions.gone.iter().filter(|_| gone == Some(Gone::Delete));
        let deleted: FxHashSet<Uid> = deleted.map(|past| past.uid).collect();

        let unpaired = pairing
            .unclaimed
            .iter()
            .filter(|past| self.kin.has(past) && !deleted.contains(&past.uid));
        let pasts = pairing.pairs.iter().map(|(past, _)| past).chain(unpaired);
        let old = pasts.filter_map(|past| corrected.get(&past.uid).copied().or(past.current()));
        Total::of(old.chain(pairing.new.iter().map(|row| &*row.item)))
    }

    /// What only the log shows to be doubtful.
    pub fn doubts(&self, remarks: &mut Remarks) -> Vec<Question> {
        self.doubt_doubles(remarks).into_iter().chain(self.doubt_currency()).collect()
    }

    /// A new row with the day and the result of a session from elsewhere may be that session.
    fn doubt_doubles(&self, remarks: &mut Remarks) -> Option<Question> {
        let mut doubles: Vec<&Arrival> = Vec::new();
        for Changes { pairing, gone, .. } in self.both() {
            let gone: FxHashSet<Uid> = gone.iter().map(|past| past.uid).collect();
            let mut others = FxHashMap::<_, Vec<&Session>>::default();
            for past in pairing.unclaimed.iter().filter(|past| !gone.contains(&past.uid)) {
                if let Some(item) = past.current().filter(|_| !self.kin.was_kept(past)) {
                    others.entry((item.date, item.net)).or_default().push(item);
                }
            }

            for &row in pairing.new.iter().filter(|_| !others.is_empty()) {
                let Some(others) = others.get(&(row.item.date, row.item.net)) else { continue };
                if row.uid.is_none()
                    && others.iter().any(|other| may_be_one_venue(other, &row.item))
                {
                    doubles.push(row);
                } else if row.uid.is_some() {
                    remarks.warn_of(row.line, LOOKALIKE);
                }
            }
        }

        let lines = name_lines(doubles.iter().map(|row| row.line));
        let cause = format!(
            "the log has the date and the amount of {lines} already, with other details, so that may count twice"
        );
        let subjects = doubles.iter().map(|row| row.origin.to_string());
        (!doubles.is_empty()).then(|| Question::new(cause).about("double", subjects))
    }

    /// Without the earlier reading, it is not known whether a flag named the currency then.
    fn doubt_currency(&self) -> Option<Question> {
        if self.delivery.had_reading || self.delivery.options.currency.is_some() {
            return None;
        }
        let mut changes = self.corrections().filter_map(|it| it.old.currency.zip(it.new.currency));
        let (old, new) = changes.find(|(old, new)| old != new)?;
        let question =
            Question::new(format!("rows that the log has in {old} are now read as {new}"));
        Some(question.offering(format!("They are in {old}"), "currency", old.code()))
    }
}

/// `item` is what `past` now is.
fn in_words(noun: &str, past: &Past, item: &Session) -> String {
    let mut words = format!("{noun} {} of {}", past.number, item.date);
    if let Some(venue) = &item.labels.venue {
        words += &format!(", {venue}");
    }
    words += &format!(", {}", item.money(item.net));
    if past.imports.iter().any(Option::is_none) {
        words += ", which you have edited";
    }
    words
}

/// The first of some totals so far is no result, if earlier rows were dropped from before it.
fn check_running_start(delivery: &Delivery, sessions: &Pairing, kin: &Kin) -> Result<()> {
    let conventions = delivery.note.reading.as_ref().map(|reading| &reading.conventions);
    let is_running = conventions.is_some_and(|it| it.are_results_running == Some(true));
    let Some((first, _)) = delivery.span.filter(|_| is_running) else { return Ok(()) };

    let own = sessions.unclaimed.iter().filter(|past| kin.has(past));
    let earliest = own.filter_map(|past| Some(past.current()?.date)).min();
    if let Some(earliest) = earliest.filter(|earliest| *earliest < first) {
        refuse!(
            "its results are totals so far, so it must begin on {earliest}, as it did before: \
             import the whole sheet"
        );
    }
    Ok(())
}

/// "Aria" may be "Aria Casino".
fn may_be_one_venue(one: &Session, other: &Session) -> bool {
    let venues =
        one.labels.venue.as_deref().map(folded).zip(other.labels.venue.as_deref().map(folded));
    venues.is_none_or(|(one, other)| one.contains(&other) || other.contains(&one))
}

/// What the first importer read otherwise stays as it is.
fn leave_misread<'a>(
    sessions: &mut Pairing<'a>,
    money: &mut Pairing,
    mistakable: &'a [Arrival],
    remarks: &mut Remarks,
) {
    for (past, row) in sessions.take_misread() {
        match past.is_deleted {
            true => remarks.note(row.line, DELETED),
            false => remarks.warn_of(row.line, MISREAD),
        }
    }

    let unclaimed = take(&mut sessions.unclaimed);
    let mut as_sessions = Pairing { pairs: vec![], unclaimed, new: mistakable.iter().collect() };
    for (_, row) in as_sessions.take_misread().into_iter().filter(|(past, _)| !past.is_deleted) {
        remarks.warn_of(row.line, MISTAKEN);
        money.new.retain(|transaction| transaction.place != row.place);
    }
    sessions.unclaimed = as_sessions.unclaimed;
}

/// Says which of the rows that the log knows it does not have as they stand.
fn remark_on_known(pairing: &mut Pairing, remarks: &mut Remarks) {
    pairing.pairs.sort_by_key(|(_, row)| row.place);
    for (past, row) in &pairing.pairs {
        if past.is_deleted {
            remarks.note(row.line, DELETED);
        } else if row.uid == Some(past.uid)
            && past.prints().all(|print| print != row.item.fingerprint())
            && !online::differ_only_in_hands(past, &row.item)
        {
            remarks.warn_of(row.line, DIFFERS);
        }
    }
}
