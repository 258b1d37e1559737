//! Every write to the log, for scripts, the command line and the page alike.

pub mod hooks;
mod online;
pub mod output;

use std::cell::{RefCell, RefMut};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};

use jiff::ZonedDateTime;
use jiff::civil::Date;
use serde::Deserialize;

use self::hooks::{Event, Hooked, Hooks, HouseRules, Pending};
use crate::import::{ImportOptions, Imported, OnProgress};
use crate::platform::text::one_line;
use crate::report::Console;
use crate::store::{ChangeId, Log, Logged, Merged, Repair, Withdrawn};
use crate::track::columns::Viewpoint;
use crate::track::skat_list::{Entered, Reported, Scoring, SkatList};
use crate::track::skat_stake::Stake;
use crate::track::time::When;
use crate::track::{
    Currency, Draft, Error, Filter, Hand, Money, Play, PlayedHand, Rate, Result, Session,
    SessionId, Transaction, TransactionId, export, skat_sheet,
};

pub struct Keeper<'a> {
    log: &'a RefCell<Log>,
    hooks: &'a Hooks,
    rules: Weak<dyn HouseRules>,
    console: &'a dyn Console,
}

/// What a write gives.
pub struct Written<T> {
    pub value: T,
    /// None if it left the log as it was.
    pub change: Option<Logged>,
}

/// What an export holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Exportable {
    Sessions,
    Transactions,
    Skat,
}

pub struct Exported {
    pub csv: String,
    pub rows: usize,
    /// Whether the log has transactions that this export lacks.
    pub lacks_transactions: bool,
}

impl<'a> Keeper<'a> {
    pub fn new(
        log: &'a RefCell<Log>,
        hooks: &'a Hooks,
        rules: Weak<dyn HouseRules>,
        console: &'a dyn Console,
    ) -> Self {
        Self { log, hooks, rules, console }
    }

    /// For reading.
    pub fn log(&self) -> RefMut<'a, Log> {
        self.log.borrow_mut()
    }

    pub fn viewpoint(&self) -> Result<Viewpoint> {
        let mut log = self.log();
        Ok(Viewpoint { now: Some(log.platform.clock.now()), home: log.home_currency()? })
    }

    /// An error if the time zone is not known.
    pub fn now(&self) -> Result<ZonedDateTime> {
        self.log().platform.clock.checked_now().map_err(Error::Refused)
    }

    fn write<T>(&self, work: impl FnOnce(&mut Log) -> Result<T>) -> Result<Written<T>> {
        let mut log = self.log();
        log.made = None;
        let written = Written { value: work(&mut log)?, change: log.made.take() };

        // Whoever shows a warning may read the log.
        drop(log);
        self.show_warnings();
        Ok(written)
    }

    /// Those of the writes that are stored by now.
    fn show_warnings(&self) {
        let warnings = std::mem::take(&mut self.log().warnings);
        for warning in &warnings {
            self.console.warn(&one_line(warning));
        }
    }

    /// The session is given as the hooks have left it.
    fn write_session(
        &self,
        event: Event,
        work: impl FnOnce(&mut Log) -> Result<Session>,
    ) -> Result<Written<Session>> {
        let Hooked { mut written, were_hooks_run } =
            self.hooked(event, work, |it| Pending::Session(it))?;
        if were_hooks_run && let Ok(edited) = self.log().session(written.value.id) {
            written.value = edited;
        }
        Ok(written)
    }

    pub fn sit(&self, draft: Draft) -> Result<Written<Session>> {
        let now = self.now()?;
        self.write_session(Event::Sit, |log| log.sit(draft, &now))
    }

    /// Adds tables and rounds to the running session.
    pub fn record(&self, play: Play) -> Result<Written<Rc<Session>>> {
        self.write(|log| log.record(play, None))
    }

    /// The hand is then the session's last. `currency` is that of its net.
    pub fn record_hand(
        &self,
        hand: Hand,
        currency: Option<Currency>,
    ) -> Result<Written<Rc<Session>>> {
        let play = Play { hands: vec![hand], ..Play::default() };
        let work = |log: &mut Log| log.record(play, currency);
        Ok(self.hooked(Event::RecordHand, work, |it| Pending::LastHand(it))?.written)
    }

    pub fn rebuy(&self, money: Money) -> Result<Written<Session>> {
        self.write_session(Event::Rebuy, |log| log.rebuy(money))
    }

    pub fn pause(&self, at: Option<When>) -> Result<Written<Session>> {
        let now = self.now()?;
        self.write(|log| log.pause(at, &now))
    }

    pub fn resume(&self, at: Option<When>) -> Result<Written<Session>> {
        let now = self.now()?;
        self.write(|log| log.resume(at, &now))
    }

    pub fn cash_out(&self, money: Money, at: Option<When>) -> Result<Written<Session>> {
        let now = self.now()?;
        self.write_session(Event::CashOut, |log| log.cash_out(money, at, &now))
    }

    pub fn add_session(&self, draft: Draft) -> Result<Written<Session>> {
        let now = self.now()?;
        self.write_session(Event::AddSession, |log| log.add(draft, now.time_zone()))
    }

    pub fn edit_session(
        &self,
        id: SessionId,
        alter: impl FnOnce(&mut Draft) -> Result<()>,
    ) -> Result<Written<Session>> {
        let now = self.now()?;
        self.write(|log| log.edit(id, now.time_zone(), alter))
    }

    pub fn delete_session(&self, id: SessionId) -> Result<Written<Session>> {
        self.write(|log| log.delete(id))
    }

    /// `place` counts from 1. `alter` is given the session's currency too, which an amount may set.
    pub fn edit_hand(
        &self,
        id: SessionId,
        place: i64,
        alter: impl FnOnce(&mut Hand, &mut Option<Currency>) -> Result<()>,
    ) -> Result<Written<PlayedHand>> {
        let now = self.now()?;
        self.write(|log| log.edit_hand(id, place, now.time_zone(), alter))
    }

    pub fn delete_hand(&self, id: SessionId, place: i64) -> Result<Written<PlayedHand>> {
        self.write(|log| log.delete_hand(id, place))
    }

    pub fn add_transaction(&self, transaction: Transaction) -> Result<Written<Transaction>> {
        self.write(|log| log.add_transaction(transaction))
    }

    pub fn delete_transaction(&self, id: TransactionId) -> Result<Written<Transaction>> {
        self.write(|log| log.delete_transaction(id))
    }

    pub fn set_home_currency(&self, currency: Currency) -> Result<Written<()>> {
        self.write(|log| log.set_home_currency(currency))
    }

    /// For a home currency that was a mistake: plain amounts do not stay in it.
    pub fn correct_home_currency(&self, currency: Currency) -> Result<Written<()>> {
        self.atomically(|| self.write(|log| log.correct_home_currency(currency)))
    }

    pub fn edit_rate(&self, old: Rate, new: Rate) -> Result<Written<Rate>> {
        self.write(|log| log.edit_rate(old, new))
    }

    pub fn delete_rate(&self, rate: Rate) -> Result<Written<()>> {
        self.write(|log| log.delete_rate(rate))
    }

    pub fn set_rate(&self, currency: Currency, price: f64, date: Date) -> Result<Written<Rate>> {
        self.write(|log| log.set_rate(currency, price, date))
    }

    pub fn start_skat_list(&self, names: &[String], scoring: Scoring) -> Result<Written<SkatList>> {
        let today = self.now()?.date();
        self.write(|log| log.start_skat_list(names, today, scoring))
    }

    pub fn rename_skat_players(&self, list: i64, names: &[String]) -> Result<Written<()>> {
        self.write(|log| log.rename_skat_players(list, names))
    }

    pub fn set_skat_stake(&self, list: i64, stake: Stake) -> Result<Written<()>> {
        self.write(|log| log.set_skat_stake(list, stake))
    }

    pub fn withdraw_skat_list(&self, list: i64) -> Result<Written<()>> {
        self.write(|log| log.withdraw_skat_list(list))
    }

    /// `None` if all passed, which no hook sees.
    pub fn add_skat_game(&self, game: Option<&Reported>) -> Result<Written<Entered>> {
        let work = |log: &mut Log| log.add_skat_game(game);
        match game {
            Some(_) => Ok(self.hooked(Event::SkatGame, work, |it| Pending::SkatGame(it))?.written),
            None => self.write(work),
        }
    }

    /// `None` if all passed.
    pub fn edit_skat_game(&self, row: i64, game: Option<&Reported>) -> Result<Written<SkatList>> {
        self.write(|log| log.change_skat_game(row, |list, at| list.entry(at, game).map(Some)))
    }

    pub fn delete_skat_game(&self, row: i64) -> Result<Written<SkatList>> {
        self.write(|log| {
            log.change_skat_game(row, |list, at| list.check_deletion(at).map(|()| None))
        })
    }

    /// Reverses the latest write, unless another one is `expected`, and says what it was.
    pub fn undo(&self, expected: Option<ChangeId>) -> Result<String> {
        Ok(self.write(|log| log.undo_last(1, expected))?.value.concat())
    }

    /// The same for the latest `count`, the latest first.
    pub fn undo_several(&self, count: u32) -> Result<Vec<String>> {
        self.write(|log| log.undo_last(count, None)).map(|undone| undone.value)
    }

    /// Reverses the latest write, which must be the `expected` one, so that it can be put back.
    pub fn withdraw(&self, expected: ChangeId) -> Result<Withdrawn> {
        Ok(self.write(|log| log.withdraw(expected))?.value)
    }

    /// Gives the change as it is known from now on, or nothing if the log has changed since.
    pub fn put_back(&self, withdrawn: &Withdrawn) -> Result<Option<Logged>> {
        Ok(self.write(|log| log.put_back(withdrawn))?.value)
    }

    pub fn import(
        &self,
        path: &Path,
        options: &ImportOptions,
        on_progress: OnProgress,
    ) -> Result<Written<Imported>> {
        self.refuse_histories(path)?;
        let now = self.now()?;
        self.write(|log| log.import(path, options, now.time_zone(), on_progress))
    }

    pub fn merge(&self, path: &Path) -> Result<Written<Merged>> {
        self.write(|log| log.merge(path))
    }

    /// Gives where the log that was there went.
    pub fn restore(&self, backup: &Path) -> Result<Option<PathBuf>> {
        Ok(self.write(|log| log.restore(backup))?.value)
    }

    pub fn repair(&self) -> Result<Repair> {
        Ok(self.write(Log::repair)?.value)
    }

    pub fn export(&self, what: Exportable) -> Result<Exported> {
        if what == Exportable::Skat {
            let (csv, rows) = skat_sheet::to_csv(&self.log().skat_lists()?)?;
            return Ok(Exported { csv, rows, lacks_transactions: false });
        }

        let books = self.log().books(&Filter::default())?;
        if let Some(only) = books.assumed() {
            self.console.warn(&format!(
                "amounts without a currency count as {only} here, but are exported without one; \
                 for another log to know theirs, first name it with home_currency(\"CODE\")"
            ));
        }

        let books = books.for_export();
        let of_transactions = what == Exportable::Transactions;
        let (csv, rows) = export::of(&books, of_transactions)?;
        let lacks_transactions = !of_transactions && !books.transactions.is_empty();
        Ok(Exported { csv, rows, lacks_transactions })
    }
}
