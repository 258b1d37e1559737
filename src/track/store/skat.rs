//! Skat lists as items. Each game is one of its own, under its list.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::history::{Item, Key, Version};
use super::{Change, Log, Snapshot};
use crate::report::count_of;
use crate::track::error::StoreFault;
use crate::track::skat_list::{Entered, Entry, SkatList};
use crate::track::{Error, Result, Uid, refusal, refuse};

#[derive(Serialize, Deserialize)]
pub struct Heading {
    pub date: Date,
    /// In the order of the seats.
    pub players: Vec<String>,
}

impl Item for Heading {
    const KIND: &'static str = "skat_list";
}

impl Item for Entry {
    const KIND: &'static str = "skat_game";
}

impl Log {
    /// Starts a new list. The earlier ones stay as they are.
    pub fn start_skat_list(&mut self, players: &[String], date: Date) -> Result<SkatList> {
        let mut list = SkatList::new(players, date)?;
        self.write(|change| {
            list.number = change.count_skat_lists()? + 1;
            list.uid = change.add_heading(&Heading { date, players: list.players.clone() })?;
            Ok((format!("starting Skat list {}", list.number), list))
        })
    }

    /// Adds a game to the latest list: a declarer and a value, or `None` if all passed.
    pub fn add_skat_game(&mut self, game: Option<(&str, i64)>) -> Result<Entered> {
        self.write_to_existing(no_list, |change: &Change| {
            let known = change.finds.borrow_mut().skat_list.take();
            let latest = if known.is_some() { known } else { change.skat_list(None)?.1 };
            let mut list = latest.ok_or_else(no_list)?;
            let entered = list.enter(game)?;
            change.add_game(list.uid, &entered.entry)?;
            let action = format!("game {} of Skat list {}", list.entries().len(), list.number);
            change.leaves.borrow_mut().skat_list = Some(list);
            Ok((action, entered))
        })
    }

    /// The list with this number, or else the latest.
    pub fn skat_list(&mut self, number: Option<i64>) -> Result<SkatList> {
        match (self.read(|log| log.skat_list(number))?, number) {
            ((_, Some(list)), _) => Ok(list),
            ((count @ 1.., None), Some(number)) => {
                let lists = count_of(count, "list");
                refuse!("there is no Skat list {number}: the log holds {lists}, counted from 1")
            }
            _ => Err(no_list()),
        }
    }

    /// Every list, oldest first.
    pub fn skat_lists(&mut self) -> Result<Vec<SkatList>> {
        self.read(|log| {
            (1..).zip(log.all()?).map(|(number, it)| log.with_games(number, it)).collect()
        })
    }
}

fn no_list() -> Error {
    refusal!("there is no Skat list yet: start one with skat_table([\"Ann\", \"Ben\", \"Cy\"])")
}

impl Snapshot<'_> {
    fn count_skat_lists(&self) -> Result<i64> {
        let sql = "SELECT count(body) FROM versions WHERE kind = ? AND is_current";
        Ok(self.0.prepare_cached(sql)?.query_row([Heading::KIND], |row| row.get(0))?)
    }

    /// How many lists there are, and the one with this number, or else the latest.
    fn skat_list(&self, number: Option<i64>) -> Result<(usize, Option<SkatList>)> {
        let headings = self.all()?;
        let count = headings.len();
        let wanted = (1..).zip(headings).find(|(own, _)| *own == number.unwrap_or(count as i64));
        Ok((count, wanted.map(|(number, heading)| self.with_games(number, heading)).transpose()?))
    }

    fn with_games(&self, number: i64, heading: Version<Heading>) -> Result<SkatList> {
        let mut list = SkatList::new(&heading.value.players, heading.value.date)?;
        list.number = number;
        list.uid = heading.key.uid;
        for game in self.under::<Entry>(list.uid)? {
            list.push(game.value)
                .ok_or_else(|| StoreFault::Damaged("a Skat game has no player".into()))?;
        }
        Ok(list)
    }
}

impl Change<'_> {
    pub(super) fn add_heading(&self, heading: &Heading) -> Result<Uid> {
        let uid = self.new_uid();
        self.add(Key::unnumbered(uid), None, heading).map(|()| uid)
    }

    pub(super) fn add_game(&self, list: Uid, game: &Entry) -> Result<()> {
        self.add(Key::unnumbered(self.new_uid()), Some(list), game)
    }
}
