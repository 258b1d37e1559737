//! Skat lists as items. Each game is one of its own, under its list.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::history::{Item, Version};
use super::rows::VersionRow;
use super::{Change, ChangeId, Log, Snapshot};
use crate::phrases::{self, Tongue};
use crate::report::count_of;
use crate::track::error::damaged;
use crate::track::session::is_default;
use crate::track::skat_list::{Entered, Entry, Reported, Scoring, SkatList};
use crate::track::{Error, Result, refusal, refuse};

#[derive(Serialize, Deserialize)]
pub struct Heading {
    pub date: Date,
    /// In the order of the seats.
    pub players: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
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
    pub fn start_skat_list(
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
    pub fn add_skat_game(&mut self, game: Option<&Reported>) -> Result<Entered> {
        let tongue = self.tongue;
        self.write_to_existing(no_list, |change: &Change| {
            let known = change.finds.borrow_mut().skat_list.take();
            let mut list = known.map_or_else(|| change.skat_list(None, tongue), Ok)?;
            let entered = list.enter(game)?;
            change.add_last(Some(list.uid), &entered.entry)?;
            let action = format!("game {} of Skat list {}", list.entries().len(), list.number);
            change.memo.recent.borrow_mut().skat_list = Some(list);
            Ok((action, entered))
        })
    }

    /// Replaces a game of the latest list by what `new` makes, given the list and how many games
    /// come before it. If that is nothing, those after it move up.
    pub fn change_skat_game(
        &mut self,
        number: i64,
        new: impl FnOnce(&SkatList, usize) -> Result<Option<Entry>>,
    ) -> Result<SkatList> {
        let tongue = self.tongue;
        self.write_to_existing(no_list, |change: &Change| {
            let list = change.skat_list(None, tongue)?;
            let games = change.under::<Entry>(list.uid)?;
            if !(1..=games.len() as i64).contains(&number) {
                let count = tongue.count(games.len() as i64, phrases::GAMES);
                return Err(list.refusal(phrases::NO_SUCH_ROW, &[&number, &count]));
            }
            let before = number as usize - 1;
            let old = &games[before];
            let new = new(&list, before)?;
            change.put(old.key, old.under, new.as_ref())?;
            let verb = if new.is_some() { "editing" } else { "deleting" };
            let action = format!("{verb} game {number} of Skat list {}", list.number);
            Ok((action, change.skat_list(None, tongue)?))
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
        self.read(|log| log.skat_list(number, tongue).map(Some))?.ok_or_else(no_list)
    }

    /// Every list, oldest first.
    pub fn skat_lists(&mut self) -> Result<Vec<SkatList>> {
        let tongue = self.tongue;
        self.read(|log| {
            (1..).zip(log.all()?).map(|(n, it)| log.with_games(n, it, tongue)).collect()
        })
    }
}

fn no_list() -> Error {
    refusal!("there is no Skat list yet: start one with skat_table([\"Ann\", \"Ben\", \"Cy\"])")
}

impl Snapshot<'_> {
    fn count_skat_lists(&self) -> Result<i64> {
        let sql = "SELECT count(body) FROM versions WHERE kind = ? AND is_current";
        self.number(sql, [Heading::KIND])
    }

    /// The list with this number, or else the latest.
    fn skat_list(&self, number: Option<i64>, tongue: Tongue) -> Result<SkatList> {
        let headings = (1..).zip(self.all()?);
        match (headings.filter(|(own, _)| number.is_none_or(|it| it == *own)).last(), number) {
            (Some((number, heading)), _) => self.with_games(number, heading, tongue),
            (None, Some(number)) if let count @ 1.. = self.count_skat_lists()? => {
                let lists = count_of(count as usize, "list");
                refuse!("there is no Skat list {number}: the log holds {lists}, counted from 1")
            }
            _ => Err(no_list()),
        }
    }

    fn with_games(&self, number: i64, it: Version<Heading>, tongue: Tongue) -> Result<SkatList> {
        let mut list = SkatList::new(&it.value.players, it.value.date, it.value.scoring, tongue)?;
        list.number = number;
        list.uid = it.key.uid;

        for game in self.under::<Entry>(list.uid)? {
            list.push(game.value).ok_or_else(|| damaged("a Skat game has no player"))?;
        }
        Ok(list)
    }
}
