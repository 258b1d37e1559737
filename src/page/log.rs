//! The Log's screens: sessions, the report, the bankroll and backups.

use super::protocol::{
    Change, Download, Field, Receipt, Report, Row, Sessions, Transactions, Typed,
};
use super::{Page, Result, protocol, session_form, wire};
use crate::builtins::RecordType;
use crate::builtins::track::views;
use crate::report::{Console, Text};
use crate::track::columns::Tabular;
use crate::track::time::in_hours;
use crate::track::{self, Amount, Books, ChangeId, Currency, Draft, Exportable, Filter, Keeper};
use crate::track::{Logged, Money, Session, SessionId, State, Transaction, TransactionId};
use crate::track::{TransactionKind, Uid, Written, export, overview, refusal, review};

impl Page {
    /// Refused if the last change is no longer this one, as after a write in another tab.
    pub(super) fn undo(&self, change: String) -> Result<Receipt> {
        self.keep(|keeper| {
            let id = Uid::read(&change).ok_or_else(|| refusal!("{change:?} is no change's id"))?;
            let said = Text::plain(format!("Undid {}", keeper.undo(Some(ChangeId(id)))?));
            Ok(Receipt { said: wire::text(&said), change: None })
        })
    }

    /// So many, the latest first, and the running one before all.
    pub(super) fn sessions(&self, count: usize) -> Result<Sessions> {
        self.keep(|keeper| {
            let mut log = keeper.log();
            let Books { mut sessions, usual, .. } = log.books(&Filter::default())?;
            sessions.extend(log.running()?);
            let rows = sessions.iter().rev().take(count).map(|it| row(it, usual)).collect();
            let last_change = log.last_change()?.map(change);
            Ok(Sessions { rows, total: sessions.len(), last_change })
        })
    }

    /// Without an id, it is for a new session.
    pub(super) fn form(&self, id: Option<i64>) -> Result<Vec<Field>> {
        self.keep(|keeper| {
            let mut blank = Session::default();
            blank.date = keeper.now()?.date();
            let session = id.map_or(Ok(blank), |id| keeper.log().session(SessionId(id)))?;
            Ok(session_form::fields(&session))
        })
    }

    /// Only what was changed in the form is typed, so that the rest can follow from it.
    pub(super) fn save_session(&self, id: Option<i64>, typed: Typed) -> Result<Receipt> {
        self.keep(|keeper| {
            let form = self.session_form(keeper)?;
            let written = match id {
                Some(id) => keeper.edit_session(SessionId(id), |draft| form.fill(draft, &typed)),
                None => {
                    let mut draft = Draft { date: Some(keeper.now()?.date()), ..Draft::default() };
                    form.fill(&mut draft, &typed)?;
                    keeper.add_session(draft)
                }
            };
            receipt(keeper, written?, false)
        })
    }

    pub(super) fn delete_session(&self, id: i64) -> Result<Receipt> {
        self.keep(|keeper| receipt(keeper, keeper.delete_session(SessionId(id))?, true))
    }

    pub(super) fn report(&self, year: Option<i16>) -> Result<Report> {
        self.keep(|keeper| {
            let all = keeper.log().books(&Filter::default())?;
            let dates = all.sessions.iter().map(|it| it.date);
            let dates = dates.chain(all.transactions.iter().map(|it| it.date));
            let years = dates.map(|date| date.year()).collect();
            let filter = Filter { year, ..Filter::default() };
            let books = if year.is_some() { keeper.log().books(&filter)? } else { all };
            let document = review::of(books, review::FULL)?;
            Ok(Report { years, document: wire::document(&document, self.screen.width()) })
        })
    }

    pub(super) fn transactions(&self) -> Result<Transactions> {
        self.keep(|keeper| {
            let books = keeper.log().books(&Filter::default())?;
            let row = |it: &Transaction| {
                let amount = if it.kind.is_income() { it.amount } else { it.amount.negated() };
                let amount = overview::result(Money::new(amount, it.currency.or(books.usual)));
                let what = [Some(it.kind.name()), it.note.as_deref()];
                listed(it.id.0, it.date.to_string(), &what, &amount)
            };
            let rows = books.transactions.iter().rev().map(row).collect();
            let balance = wire::document(&review::of_bankroll(books)?, self.screen.width());
            Ok(Transactions { balance, rows, kinds: TransactionKind::ALL.into() })
        })
    }

    pub(super) fn transact(
        &self,
        kind: TransactionKind,
        amount: String,
        date: String,
        note: String,
    ) -> Result<Receipt> {
        self.keep(|keeper| {
            let form = self.session_form(keeper)?;
            let date = form.date(&date)?.map_or(keeper.now()?.date(), |(date, _)| date);
            let mut new = Transaction { kind, date, note: Some(note), ..Transaction::default() };
            new.amount = Amount::of(form.money(&amount, None)?, &mut new.currency)?;
            receipt(keeper, keeper.add_transaction(new)?, false)
        })
    }

    pub(super) fn delete_transaction(&self, id: i64) -> Result<Receipt> {
        self.keep(|keeper| receipt(keeper, keeper.delete_transaction(TransactionId(id))?, true))
    }

    pub(super) fn backup(&self) -> Result<Download> {
        let name = format!("cardsh-{}.db", self.options.platform.clock.now().date());
        let path = self.passing(&name)?;
        self.keep(|keeper| keeper.log().backup(&path))?;
        self.offer(&name, self.files().read_bytes(&path, u64::MAX)?)
    }

    pub(super) fn export(&self, what: Exportable) -> Result<Download> {
        let csv = self.keep(|keeper| keeper.export(what))?.csv;
        let name = ["sessions", "transactions", "skat"][what as usize];
        let today = self.options.platform.clock.now().date();
        self.offer(&format!("{name}-{today}.csv"), export::marked(&csv))
    }

    pub(super) fn merge(&self, name: String) -> Result<protocol::Text> {
        let path = self.uploaded(&name)?;
        let merged = self.keep(|keeper| keeper.merge(&path)).map_err(|it| self.unplaced(&it))?;
        Ok(wire::text(&merged.value.view()))
    }
}

fn change(Logged { id, action, .. }: Logged) -> Change {
    Change { id: id.0.to_string(), words: action }
}

/// Shows the record as the prompt would.
pub fn receipt(
    keeper: &Keeper,
    written: Written<impl Tabular>,
    is_deleted: bool,
) -> track::Result<Receipt> {
    let said = wire::text(&views::line(&written.value, keeper, is_deleted)?);
    Ok(Receipt { said, change: written.change.map(change) })
}

/// Only names the change, where its result is on the screen anyway.
pub fn stored<T>(Written { change: made, .. }: Written<T>) -> Receipt {
    let said =
        made.as_ref().map_or("Nothing was new.".into(), |it| format!("Stored: {}", it.action));
    Receipt { said: wire::text(&Text::plain(said)), change: made.map(change) }
}

fn row(session: &Session, usual: Option<Currency>) -> Row {
    let hours = session.played.map(|played| format!("{} h", overview::rounded(in_hours(played))));
    let what =
        [session.labels.venue.as_deref(), session.labels.stakes.as_deref(), hours.as_deref()];
    let net = match session.state {
        State::Finished => overview::result(Money::new(session.net, session.currency.or(usual))),
        _ => Text::plain("running"),
    };
    listed(session.id.0, session.date.to_string(), &what, &net)
}

fn listed(id: i64, date: String, what: &[Option<&str>], amount: &Text) -> Row {
    let what = Text::join(what.iter().flatten().map(Text::plain), " · ").to_string();
    Row { id, date, what, amount: wire::text(amount) }
}
