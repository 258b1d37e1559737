//! The Log's screens: sessions, the report, the bankroll and exports.

use super::protocol::{
    Change, Download, Field, Receipt, Report, Row, Saved, Sessions, Transactions, Typed,
};
use super::{Page, Result, currencies, doubts, session_form, wire};
use crate::builtins::Marked;
use crate::builtins::track::views;
use crate::keeper::Written;
use crate::keeper::{Exportable, Keeper};
use crate::report::{Console, Text, count_of};
use crate::track::time::in_hours;
use crate::track::{self, Amount, Books, Currency, Filter, Money};
use crate::track::{Session, SessionId, State, Transaction, TransactionId, TransactionKind};
use crate::track::{export, overview, review};

impl Page {
    /// So many, the latest first, and the running one before all.
    pub(super) fn sessions(&self, count: usize) -> Result<Sessions> {
        self.keep(|keeper| {
            let mut log = keeper.log();
            let Books { mut sessions, usual, .. } = log.books(&Filter::default())?;
            sessions.extend(log.running()?);
            let rows = sessions.iter().rev().take(count).map(|it| row(it, usual)).collect();
            let last_change = log.last_change()?.map(Change::from);
            Ok(Sessions { rows, total: sessions.len(), last_change })
        })
    }

    /// Without an id, it is for a new session.
    pub(super) fn form(&self, id: Option<i64>) -> Result<Vec<Field>> {
        self.keep(|keeper| {
            let blank = Session { date: keeper.now()?.date(), ..Session::default() };
            let session = id.map_or(Ok(blank), |id| keeper.log().session(SessionId(id)))?;
            Ok(session_form::fields(&session))
        })
    }

    /// Only what was changed in the form is typed, so that the rest can follow from it.
    pub(super) fn save_session(
        &self,
        id: Option<i64>,
        typed: Typed,
        is_sure: bool,
    ) -> Result<Saved> {
        self.keep(|keeper| {
            let form = self.session_form(keeper)?;
            let now = keeper.now()?;
            let old = id.map(|id| keeper.log().session(SessionId(id))).transpose()?;
            let trial = |typed: &Typed| match &old {
                Some(old) => old.edited(now.time_zone(), |draft| form.fill(draft, typed)),
                None => form.draft(typed)?.finish(now.time_zone()),
            };
            if !is_sure && let Some(doubt) = doubts::about(&typed, trial, &now) {
                return Ok(Saved::Doubt(doubt));
            }
            let written = match &old {
                Some(old) => keeper.edit_session(old.id, |draft| form.fill(draft, &typed)),
                None => keeper.add_session(form.draft(&typed)?),
            };
            receipt(keeper, written?, false).map(Saved::Receipt)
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
            let rates = books.exchange.rates().map(currencies::listed).collect();
            let home = books.exchange.home.map(|it| it.to_string());
            let balance = wire::document(&review::of_bankroll(books)?, self.screen.width());
            Ok(Transactions { balance, rows, home, rates })
        })
    }

    pub(super) fn transact(
        &self,
        kind: TransactionKind,
        amount: String,
        currency: String,
        date: String,
        note: String,
    ) -> Result<Receipt> {
        self.keep(|keeper| {
            let form = self.session_form(keeper)?;
            let date = form.day(&date)?;
            let currency = session_form::currency(&currency)?;
            let mut new =
                Transaction { kind, date, currency, note: Some(note), ..Transaction::default() };
            new.amount = Amount::of(form.money(&amount, currency)?, &mut new.currency)?;
            receipt(keeper, keeper.add_transaction(new)?, false)
        })
    }

    pub(super) fn delete_transaction(&self, id: i64) -> Result<Receipt> {
        self.keep(|keeper| receipt(keeper, keeper.delete_transaction(TransactionId(id))?, true))
    }

    pub(super) fn export(&self, what: Exportable) -> Result<Download> {
        let csv = self.keep(|keeper| keeper.export(what))?.csv;
        let name = ["sessions", "transactions", "skat"][what as usize];
        let today = self.options.platform.clock.now().date();
        self.offer(&format!("{name}-{today}.csv"), export::marked(&csv))
    }
}

/// Shows the record as the prompt would.
pub fn receipt(
    keeper: &Keeper,
    written: Written<impl Marked>,
    is_deleted: bool,
) -> track::Result<Receipt> {
    Ok(Receipt::of(&views::line(&written.value, keeper, is_deleted)?, written.change))
}

/// Only names the change, where its result is on the screen anyway.
pub fn stored<T>(Written { change: made, .. }: Written<T>) -> Receipt {
    let said =
        made.as_ref().map_or("Nothing was new.".into(), |it| format!("Stored: {}", it.action));
    Receipt::of(&Text::plain(said), made)
}

fn row(session: &Session, usual: Option<Currency>) -> Row {
    let hours = session.played.map(|played| format!("{} h", overview::rounded(in_hours(played))));
    let hands = Some(session.play.hands.len()).filter(|count| *count > 0);
    let hands = hands.map(|count| count_of(count, "hand"));
    let what =
        [&session.labels.venue, &session.labels.stakes, &hours, &hands].map(Option::as_deref);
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
