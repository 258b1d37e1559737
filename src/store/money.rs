//! Transactions, rates and the home currency as items.

use std::rc::Rc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::history::{Filing, Item, Key, Version};
use super::plain::Pinned;
use super::{Change, Log, NewItem, Snapshot};
use crate::track::exchange::{Exchange, Rate};
use crate::track::identity::Fingerprint;
use crate::track::{Books, Currency, Filter, Result, Session, Transaction, TransactionId, Uid};
use crate::track::{refusal, refuse};

impl Item for Transaction {
    const KIND: &'static str = "transaction";

    fn filing(&self) -> Option<Filing> {
        Some(Filing { currency: self.currency, day: Some(self.date) })
    }
}

impl Item for Rate {
    const KIND: &'static str = "rate";
}

#[derive(Serialize, Deserialize)]
pub struct Home(pub Currency);

impl Item for Home {
    const KIND: &'static str = "home_currency";
}

/// Every log's home currency is the same item.
pub const HOME: Uid = Uid(1);

fn identified(Version { key, value, .. }: Version<Transaction>, pinned: &Pinned) -> Transaction {
    let currency = value.currency.or_else(|| pinned.get(&key.uid).copied());
    Transaction { id: TransactionId(key.number), uid: key.uid, currency, ..value }
}

impl Log {
    /// The finished sessions and the transactions that `filter` admits, as they are stored.
    pub fn books(&mut self, filter: &Filter) -> Result<Books> {
        self.read(|log| log.books(log.finished(filter)?, filter))
    }

    /// Those of [`Self::books`], without reading a session.
    pub fn transactions(&mut self, filter: &Filter) -> Result<Vec<Transaction>> {
        Ok(self.read(|log| log.books(Vec::new(), filter))?.transactions)
    }

    /// The currency of whatever has none: the home currency, or else the only one.
    pub fn usual_currency(&mut self) -> Result<Option<Currency>> {
        self.read(|log| log.usual())
    }

    pub fn add_transaction(&mut self, given: Transaction) -> Result<Transaction> {
        let mut transaction = given.checked()?;
        self.write(|change| {
            transaction.uid = change.new_uid();
            let item =
                NewItem { value: &transaction, uid: transaction.uid, origin: None, under: None };
            transaction.id = TransactionId(change.add_numbered([item])?);

            let name = transaction.name();
            change.warn_of_future(|now| (transaction.date > now.date()).then(|| name.clone()));
            Ok((name, transaction))
        })
    }

    pub fn delete_transaction(&mut self, id: TransactionId) -> Result<Transaction> {
        let unknown = || {
            refusal!("there is no transaction {}: transactions() lists them with their ids", id.0)
        };
        self.write_to_existing(unknown, |change: &Change| {
            let transaction =
                identified(change.one(id.0)?.ok_or_else(unknown)?, &*change.pinned()?);
            change.remove::<Transaction>(id.0)?;
            Ok((format!("deleting {}", transaction.name()), transaction))
        })
    }

    pub fn home_currency(&mut self) -> Result<Option<Currency>> {
        self.read(|log| log.home())
    }

    pub fn exchange(&mut self) -> Result<Rc<Exchange>> {
        self.read(|log| log.exchange())
    }

    pub fn set_home_currency(&mut self, currency: Currency) -> Result<()> {
        self.write(|change| {
            // An init script may say it at every start.
            let old = change.home()?;
            if old != Some(currency) {
                if let Some(old) = old {
                    change.pin_to(old)?;
                }
                change.put(Key::unnumbered(HOME), None, Some(&Home(currency)))?;
                change.memo.forget_money();
            }
            Ok((format!("making {currency} the home currency"), ()))
        })
    }

    /// A second rate for the same day replaces the first.
    pub fn set_rate(&mut self, currency: Currency, price: f64, date: Date) -> Result<Rate> {
        let no_home = || {
            refusal!(
                "a rate is a price in the home currency: name that first, as in home_currency(\"USD\")"
            )
        };
        self.write_to_existing(no_home, |change: &Change| {
            let home = change.home()?.ok_or_else(no_home)?;
            let rate = Rate { currency, home, date, price };
            change.put_rate(rate)?;
            Ok((rate.name(), rate))
        })
    }

    pub fn edit_rate(&mut self, old: Rate, new: Rate) -> Result<Rate> {
        self.write(|change| {
            if uid_of(&old) != uid_of(&new) {
                change.remove_rate(old)?;
            }
            change.put_rate(new)?;
            Ok((format!("the edit of {}", old.name()), new))
        })
    }

    pub fn delete_rate(&mut self, rate: Rate) -> Result<()> {
        self.write(|change| Ok((format!("deleting {}", rate.name()), change.remove_rate(rate)?)))
    }
}

/// The rate between two currencies on one day is the same item in every log.
fn uid_of(Rate { currency, home, date, .. }: &Rate) -> Uid {
    Uid(Fingerprint::new().text(Some(currency)).text(Some(home)).text(Some(date)).finish())
}

impl Change<'_> {
    fn put_rate(&self, rate: Rate) -> Result<()> {
        let Rate { currency, home, price, .. } = rate;
        if !(price.is_finite() && price > 0.0) {
            refuse!("a rate is the price of one {currency}, so it must be above zero, not {price}");
        }
        if currency == home {
            refuse!("{home} is the home currency, so it needs no rate: give those of the others");
        }

        let uid = uid_of(&rate);
        if self.one(uid.0)?.map(|known| known.value) != Some(rate) {
            self.put(Key::unnumbered(uid), None, Some(&rate))?;
            if let Some(exchange) = &mut *self.memo.exchange.borrow_mut() {
                Rc::make_mut(exchange).add(rate);
            }
        }
        Ok(())
    }

    fn remove_rate(&self, rate: Rate) -> Result<()> {
        self.memo.forget_money();
        self.remove::<Rate>(uid_of(&rate).0)
    }
}

impl Snapshot<'_> {
    pub(super) fn home(&self) -> Result<Option<Currency>> {
        Ok(self.one::<Home>(HOME.0)?.map(|home| home.value.0))
    }

    fn exchange(&self) -> Result<Rc<Exchange>> {
        if let Some(known) = &*self.memo.exchange.borrow() {
            return Ok(Rc::clone(known));
        }
        let exchange = Exchange::new(self.home()?, self.all()?.into_iter().map(|rate| rate.value));
        Ok(Rc::clone(self.memo.exchange.borrow_mut().insert(Rc::new(exchange))))
    }

    fn books(&self, sessions: Vec<Session>, filter: &Filter) -> Result<Books> {
        let pinned = self.pinned()?;
        let transactions = self.candidates(filter)?.into_iter().map(|it| identified(it, &pinned));
        let transactions = transactions.collect();
        let exchange = self.exchange()?;
        let usual = self.usual()?;
        let mut books = Books { sessions, transactions, exchange, usual, ..Books::default() };
        books.narrow(filter);
        Ok(books)
    }
}
