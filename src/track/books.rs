//! Sessions and transactions together, and the one rule for their currencies.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::exchange::Exchange;
use super::{Amount, Currency, Filter, Money, Result, Session, Transaction, TransactionKind};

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
    is_in_own_currency: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bankroll {
    /// In the order of [`TransactionKind::ALL`].
    pub sums: [Money; 4],
    pub results: Money,
    pub balance: Money,
    pub converted: BTreeSet<Currency>,
}

fn only(currencies: impl Iterator<Item = Option<Currency>>) -> Option<Currency> {
    let mut named = currencies.flatten();
    let first = named.next()?;
    named.all(|other| other == first).then_some(first)
}

impl Books {
    /// The part of these that `filter` admits.
    pub(super) fn chosen(
        mut sessions: Vec<Session>,
        mut transactions: Vec<Transaction>,
        exchange: Rc<Exchange>,
        usual: Option<Currency>,
        filter: &Filter,
    ) -> Self {
        sessions.retain(|session| filter.admits(session, usual));
        if !sessions.is_sorted_by_key(Session::chronology) {
            sessions.sort_by_cached_key(Session::chronology);
        }
        transactions.retain(|transaction| filter.admits_transaction(transaction, usual));
        transactions.sort_by_key(|transaction| transaction.date);
        Self {
            sessions,
            transactions,
            exchange,
            usual,
            chosen_by: filter.in_words(),
            is_in_own_currency: filter.currency.is_some(),
        }
    }

    /// A script's own list. If it has one currency, it stays in that.
    pub fn of(sessions: Vec<Session>, exchange: Rc<Exchange>) -> Self {
        let only = only(sessions.iter().map(|session| session.currency.or(exchange.home)));
        let usual = exchange.home.or(only);
        Self { sessions, exchange, usual, is_in_own_currency: only.is_some(), ..Self::default() }
    }

    /// The currency that plain amounts are only taken to be in, if there are any.
    pub fn assumed(&self) -> Option<Currency> {
        let currencies = self.sessions.iter().map(|session| session.currency);
        let has_plain =
            currencies.chain(self.transactions.iter().map(|it| it.currency)).any(|it| it.is_none());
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
            for amount in amounts.chain([&mut session.net]) {
                *amount = conversion.apply(*amount)?;
            }
            session.currency = Some(home);
        }
        for transaction in &mut books.transactions {
            let Some(conversion) = conversion(transaction.currency, transaction.date) else {
                continue;
            };
            transaction.amount = conversion.apply(transaction.amount)?;
            (transaction.currency, transaction.converted) = (Some(home), Some(conversion));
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
        for transaction in &self.transactions {
            let sum = &mut bankroll.sums[transaction.kind as usize];
            *sum = sum.plus(transaction.money())?;
            bankroll.converted.extend(transaction.converted.map(|it| it.from));
        }
        let add = |balance: Money, (kind, sum): (TransactionKind, Money)| {
            if kind.is_income() { balance.plus(sum) } else { balance.minus(sum) }
        };
        bankroll.balance =
            TransactionKind::ALL.into_iter().zip(bankroll.sums).try_fold(bankroll.results, add)?;
        let zero = Money::new(Amount::ZERO, bankroll.balance.currency);
        for figure in bankroll.sums.iter_mut().chain([&mut bankroll.results]) {
            *figure = figure.plus(zero)?;
        }
        Ok(bankroll)
    }
}
