//! Skat lists as rows.

use jiff::civil::Date;
use rusqlite::OptionalExtension;

use super::sessions::Parsed;
use super::{Change, Log, Snapshot};
use crate::report::count_of;
use crate::track::skat_list::{Entry, SkatList};
use crate::track::{Error, Result, refusal, refuse};

impl Log {
    /// Starts a new list. The earlier ones stay as they are.
    pub fn start_skat_list(&mut self, players: &[String], date: Date) -> Result<SkatList> {
        let mut list = SkatList::new(players, date)?;
        self.write(|change| {
            list.number = change.count_skat_lists()? + 1;
            let players = serde_json::Value::from(list.players.clone()).to_string();
            let sql = "INSERT INTO skat_lists (id, date, players, added) VALUES (?, ?, ?, ?)";
            change.0.execute(sql, (list.number, date.to_string(), players, change.id))?;
            Ok((format!("starting Skat list {}", list.number), list))
        })
    }

    /// Adds a game to the latest list: a declarer and a value, or `None` if all passed.
    pub fn add_skat_game(&mut self, game: Option<(&str, i64)>) -> Result<SkatList> {
        self.write_to_existing(no_list, |change: &Change| {
            let mut list = change.skat_list(change.count_skat_lists()?)?.ok_or_else(no_list)?;
            let (declarer, value) = match list.enter(game)? {
                Entry::Played { seat, value } => (Some(seat as i64), value),
                Entry::PassedIn => (None, 0),
            };
            let sql = "INSERT INTO skat_games (list, declarer, value, added) VALUES (?, ?, ?, ?)";
            change.0.execute(sql, (list.number, declarer, value, change.id))?;
            Ok((format!("game {} of Skat list {}", list.entries.len(), list.number), list))
        })
    }

    /// The list with this number, or else the latest.
    pub fn skat_list(&mut self, number: Option<i64>) -> Result<SkatList> {
        let (count, list) = self.read(|log| {
            let count = log.count_skat_lists()?;
            Ok((count, log.skat_list(number.unwrap_or(count))?))
        })?;
        match (list, number) {
            (Some(list), _) => Ok(list),
            (None, Some(number)) if count > 0 => {
                let lists = count_of(count as usize, "list");
                refuse!("there is no Skat list {number}: the log holds {lists}, counted from 1")
            }
            (None, _) => Err(no_list()),
        }
    }

    /// Every list, oldest first.
    pub fn skat_lists(&mut self) -> Result<Vec<SkatList>> {
        self.read(|log| {
            let numbers = 1..=log.count_skat_lists()?;
            numbers.filter_map(|number| log.skat_list(number).transpose()).collect()
        })
    }
}

fn no_list() -> Error {
    refusal!("there is no Skat list yet: start one with skat_table([\"Ann\", \"Ben\", \"Cy\"])")
}

impl Snapshot<'_> {
    fn count_skat_lists(&self) -> Result<i64> {
        Ok(self.0.query_row("SELECT count(*) FROM skat_lists", [], |row| row.get(0))?)
    }

    fn skat_list(&self, number: i64) -> Result<Option<SkatList>> {
        let sql = "SELECT date, players FROM skat_lists WHERE id = ?";
        let head = self.0.query_row(sql, [number], |row| row.try_into()).optional()?;
        let Some((Parsed(date), players)): Option<(_, String)> = head else { return Ok(None) };
        let players: Vec<String> = serde_json::from_str(&players).unwrap_or_default();
        let mut list = SkatList { number, ..SkatList::new(&players, date)? };
        let sql = "SELECT declarer, value FROM skat_games WHERE list = ? ORDER BY id";
        for row in self.0.prepare(sql)?.query_map([number], |row| row.try_into())? {
            let (declarer, value): (Option<u8>, i32) = row?;
            list.entries.push(match declarer.map(usize::from) {
                None => Entry::PassedIn,
                Some(seat) if seat < players.len() => Entry::Played { seat, value },
                Some(seat) => Err(rusqlite::Error::IntegralValueOutOfRange(0, seat as i64))?,
            });
        }
        Ok(Some(list))
    }
}
