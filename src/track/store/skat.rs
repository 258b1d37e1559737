//! Skat lists as items. Each game is one of its own, under its list.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::history::{Item, Version};
use super::rows::VersionRow;
use super::{Change, ChangeId, Log, Snapshot};
use crate::phrases::{self, Tongue};
use crate::report::count_of;
use crate::track::error::damaged;
use crate::track::skat_list::{Entered, Entry, Reported, Scoring, SkatList};
use crate::track::{Error, Result, refusal, refuse};

#[derive(Serialize, Deserialize)]
pub struct Heading {
    pub date: Date,
    /// In the order of the seats.
    pub players: Vec<String>,
    #[serde(default, skip_serializing_if = "Scoring::is_default")]
    pub scoring: Scoring,
}

impl Item for Heading {
    const KIND: &'static str = "skat_list";
}

impl Item for Entry {
    const KIND: &'static str = "skat_game";
}

impl Log {
    /// Starts a new list. The earlier ones stay as they are.
    pub(in crate::track) fn start_skat_list(
        &mut self,
        players: &[String],
        date: Date,
        scoring: Scoring,
    ) -> Result<SkatList> {
        let mut list = SkatList::new(players, date, scoring, self.tongue)?;
        self.write(|change| {
            list.number = change.count_skat_lists()? + 1;
            list.uid =
                change.add_last(None, &Heading { date, players: list.players.clone(), scoring })?;
            Ok((format!("starting Skat list {}", list.number), list))
        })
    }

    /// Adds a game to the latest list: `None` if all passed.
    pub(in crate::track) fn add_skat_game(&mut self, game: Option<&Reported>) -> Result<Entered> {
        let tongue = self.tongue;
        self.write_to_existing(no_list, |change: &Change| {
            let known = change.finds.borrow_mut().skat_list.take();
            let latest = if known.is_some() { known } else { change.skat_list(None, tongue)?.1 };
            let mut list = latest.ok_or_else(no_list)?;
            let entered = list.enter(game)?;
            change.add_last(Some(list.uid), &entered.entry)?;
            let action = format!("game {} of Skat list {}", list.entries().len(), list.number);
            change.memo.recent.borrow_mut().skat_list = Some(list);
            Ok((action, entered))
        })
    }

    /// Puts another game in the place of one on the latest list: `None` if all passed.
    pub(in crate::track) fn edit_skat_game(
        &mut self,
        number: i64,
        game: Option<&Reported>,
    ) -> Result<SkatList> {
        self.change_skat_game("editing", number, |list, before| list.entry(before, game).map(Some))
    }

    /// Removes a game from the latest list. Those after it move up.
    pub(in crate::track) fn delete_skat_game(&mut self, number: i64) -> Result<SkatList> {
        self.change_skat_game("deleting", number, |_, _| Ok(None))
    }

    fn change_skat_game(
        &mut self,
        verb: &str,
        number: i64,
        new: impl FnOnce(&SkatList, usize) -> Result<Option<Entry>>,
    ) -> Result<SkatList> {
        let tongue = self.tongue;
        self.write_to_existing(no_list, |change: &Change| {
            let latest = || change.skat_list(None, tongue)?.1.ok_or_else(no_list);
            let list = latest()?;
            let games = change.under::<Entry>(list.uid)?;
            let Some((before, (_, old))) =
                (1..).zip(&games).enumerate().find(|(_, (own, _))| *own == number)
            else {
                return Err(list.refusal(
                    phrases::NO_SUCH_ROW,
                    &[&number, &tongue.count(games.len() as i64, phrases::GAMES)],
                ));
            };
            change.put(old.key, old.under, new(&list, before)?.as_ref())?;
            Ok((format!("{verb} game {number} of Skat list {}", list.number), latest()?))
        })
    }

    /// The change that `undo` would take back, if it is one to the games of this list.
    pub fn last_change_to(&mut self, list: &SkatList) -> Result<Option<ChangeId>> {
        self.read(|log| {
            let Some(last) = log.undoable(1)?.pop() else { return Ok(None) };
            let written = log.written_by(&last)?;
            let is_game = |row: &VersionRow| row.kind == Entry::KIND && row.under == Some(list.uid);
            Ok(written.iter().any(is_game).then_some(ChangeId(last.uid)))
        })
    }

    /// The list with this number, or else the latest.
    pub fn skat_list(&mut self, number: Option<i64>) -> Result<SkatList> {
        let tongue = self.tongue;
        match (self.read(|log| log.skat_list(number, tongue))?, number) {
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
        let tongue = self.tongue;
        self.read(|log| {
            (1..).zip(log.all()?).map(|(number, it)| log.with_games(number, it, tongue)).collect()
        })
    }
}

fn no_list() -> Error {
    refusal!("there is no Skat list yet: start one with skat_table([\"Ann\", \"Ben\", \"Cy\"])")
}

impl Snapshot<'_> {
    fn count_skat_lists(&self) -> Result<i64> {
        let sql = "SELECT count(body) FROM versions WHERE kind = ? AND is_current";
        Ok(self.db.prepare_cached(sql)?.query_row([Heading::KIND], |row| row.get(0))?)
    }

    /// How many lists there are, and the one with this number, or else the latest.
    fn skat_list(&self, number: Option<i64>, tongue: Tongue) -> Result<(usize, Option<SkatList>)> {
        let headings = self.all()?;
        let count = headings.len();
        let wanted = (1..).zip(headings).find(|(own, _)| *own == number.unwrap_or(count as i64));
        Ok((
            count,
            wanted.map(|(number, heading)| self.with_games(number, heading, tongue)).transpose()?,
        ))
    }

    fn with_games(
        &self,
        number: i64,
        heading: Version<Heading>,
        tongue: Tongue,
    ) -> Result<SkatList> {
        let Heading { date, players, scoring } = &heading.value;
        let mut list = SkatList::new(players, *date, *scoring, tongue)?;
        list.number = number;
        list.uid = heading.key.uid;
        for game in self.under::<Entry>(list.uid)? {
            list.push(game.value).ok_or_else(|| damaged("a Skat game has no player"))?;
        }
        Ok(list)
    }
}
