//! Sessions and transactions together, and the one rule for their currencies.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::exchange::Exchange;
use super::{Amount, Currency, Filter, Money, Result, Session, Transaction};

/// What a question is asked about, oldest first.
#[derive(Debug, Clone, Default)]
pub struct Books {
    pub sessions: Vec<Session>,
    pub transactions: Vec<Transaction>,
    pub exchange: Rc<Exchange>,
    /// The currency of whatever has none: the home currency, or else the only one.
    pub usual: Option<Currency>,
    /// The filter in words, if this is only a part of the log.
    pub chosen_by: Option<String>,
    /// Whether one currency was asked for, so that nothing is converted.
    pub is_in_own_currency: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bankroll {
    /// In the order of `TransactionKind::ALL`.
    pub sums: [Money; 4],
    pub results: Money,
    pub balance: Money,
    pub converted: BTreeSet<Currency>,
}

impl Books {
    /// Keeps the part that `filter` admits, in order.
    pub fn narrow(&mut self, filter: &Filter) {
        self.sessions.retain(|session| filter.admits(session, self.usual));
        if !self.sessions.is_sorted_by_key(Session::chronology) {
            self.sessions.sort_by_cached_key(Session::chronology);
        }
        self.transactions.retain(|transaction| filter.admits_transaction(transaction, self.usual));
        self.transactions.sort_by_key(|transaction| transaction.date);
        self.chosen_by = filter.in_words();
        self.is_in_own_currency = filter.currency.is_some();
    }

    /// A script's own list. If it has one currency, it stays in that.
    pub fn of(sessions: Vec<Session>, exchange: Rc<Exchange>) -> Self {
        let mut named = sessions.iter().filter_map(|session| session.currency.or(exchange.home));
        let only = named.next().filter(|first| named.all(|other| other == *first));
        let usual = exchange.home.or(only);
        Self { sessions, exchange, usual, is_in_own_currency: only.is_some(), ..Self::default() }
    }

    /// The currency that plain amounts are only taken to be in, if there are any.
    pub fn assumed(&self) -> Option<Currency> {
        let has_plain = self.sessions.iter().any(|it| it.currency.is_none())
            || self.transactions.iter().any(|it| it.currency.is_none());
        self.usual.filter(|_| has_plain && self.exchange.home.is_none())
    }

    /// With the home currency on all that has none, which would mean another in another log.
    pub fn for_export(self) -> Self {
        Self { usual: self.exchange.home, ..self }.labelled()
    }

    /// With the usual currency on all that has none.
    pub fn labelled(mut self) -> Self {
        let currencies = self.sessions.iter_mut().map(|session| &mut session.currency);
        for currency in currencies.chain(self.transactions.iter_mut().map(|it| &mut it.currency)) {
            *currency = currency.or(self.usual);
        }
        self
    }

    /// Labelled, and in the home currency as far as there are rates.
    pub fn converted(self) -> Result<Self> {
        let mut books = self.labelled();
        let Some(home) = books.exchange.home.filter(|_| !books.is_in_own_currency) else {
            return Ok(books);
        };
        let conversion = |currency: Option<Currency>, day| {
            books.exchange.conversion(currency.filter(|it| *it != home)?, home, day)
        };
        for session in &mut books.sessions {
            let Some(conversion) = conversion(session.currency, session.date) else { continue };
            session.converted = Some((session.net, conversion.from));
            let amounts = session.buy_in.iter_mut().chain(&mut session.cash_out);
            for amount in amounts.chain(&mut session.bounties).chain([&mut session.net]) {
                *amount = conversion.apply(*amount)?;
            }
            session.currency = Some(home);
        }
        for it in &mut books.transactions {
            let Some(conversion) = conversion(it.currency, it.date) else { continue };
            it.amount = conversion.apply(it.amount)?;
            it.currency = Some(home);
            it.converted = Some(conversion);
        }
        Ok(books)
    }

    /// The books of each currency, with what has none first.
    pub fn by_currency(self) -> BTreeMap<Option<Currency>, Books> {
        let mut parts = BTreeMap::<_, Books>::new();
        for session in self.sessions {
            parts.entry(session.currency).or_default().sessions.push(session);
        }
        for transaction in self.transactions {
            parts.entry(transaction.currency).or_default().transactions.push(transaction);
        }
        parts
    }

    pub fn played(&self) -> Vec<&Session> {
        self.sessions.iter().collect()
    }

    pub fn bankroll(&self) -> Result<Bankroll> {
        let mut bankroll = Bankroll::default();
        for session in &self.sessions {
            bankroll.results = bankroll.results.plus(session.money(session.net))?;
            bankroll.converted.extend(session.converted.map(|(_, from)| from));
        }
        bankroll.balance = bankroll.results;
        for transaction in &self.transactions {
            let sum = &mut bankroll.sums[transaction.kind as usize];
            *sum = sum.plus(transaction.money())?;
            let count_in = if transaction.kind.is_income() { Money::plus } else { Money::minus };
            bankroll.balance = count_in(bankroll.balance, transaction.money())?;
            bankroll.converted.extend(transaction.converted.map(|it| it.from));
        }
        let zero = Money::new(Amount::ZERO, bankroll.balance.currency);
        for figure in bankroll.sums.iter_mut().chain([&mut bankroll.results]) {
            *figure = figure.plus(zero)?;
        }
        Ok(bankroll)
    }
}
