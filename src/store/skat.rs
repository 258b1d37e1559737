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
use crate::track::skat_stake::Stake;
use crate::track::{Error, Result, refusal, refuse, settle};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Heading {
    pub date: Date,
    /// In the order of the seats.
    pub players: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scoring: Scoring,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stake: Option<Stake>,
    /// It was started by mistake. This is no deletion, since the list stands if another log has
    /// entered games on it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_withdrawn: bool,
}

impl Heading {
    /// Takes over what `new` has changed since `base`. The names move as one, so none is there twice.
    pub(super) fn adopt(&mut self, base: &Self, new: Self) {
        if new.players != base.players {
            self.players = new.players;
        }
        if new.stake != base.stake {
            self.stake = new.stake;
        }
        if new.is_withdrawn != base.is_withdrawn {
            self.is_withdrawn = new.is_withdrawn;
        }
    }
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
            let players = list.players.clone();
            let heading = Heading { date, players, scoring, stake: None, is_withdrawn: false };
            list.number = change.headings()?.len() as i64 + 1;
            list.uid = change.add_last(None, &heading)?;
            Ok((format!("starting Skat list {}", list.number), list))
        })
    }

    /// Each seat keeps its games.
    pub fn rename_skat_players(&mut self, number: i64, names: &[String]) -> Result<()> {
        self.change_skat_list(number, "correcting the names of", &|list, heading| {
            if names.len() != list.players.len() {
                refuse!("the list has {} seats, not {}", list.players.len(), names.len());
            }
            heading.players = SkatList::new(names, list.date, list.scoring, list.tongue)?.players;
            Ok(())
        })
    }

    pub fn set_skat_stake(&mut self, number: i64, stake: Stake) -> Result<()> {
        self.change_skat_list(number, "setting the stake of", &|list, heading| {
            // Refuses one that is too large to settle by.
            settle(&list.winnings(stake.for_a_point())?)?;
            heading.stake = Some(stake);
            Ok(())
        })
    }

    /// Takes back a list without games, whatever has been stored since it was started.
    pub fn withdraw_skat_list(&mut self, number: i64) -> Result<()> {
        self.change_skat_list(number, "taking back", &|list, heading| {
            if !list.entries().is_empty() {
                return Err(list.refusal(phrases::HAS_GAMES, &[]));
            }
            heading.is_withdrawn = true;
            Ok(())
        })
    }

    fn change_skat_list(
        &mut self,
        number: i64,
        deed: &str,
        alter: &dyn Fn(&SkatList, &mut Heading) -> Result<()>,
    ) -> Result<()> {
        let tongue = self.tongue;
        self.write_to_existing(no_list, |change: &Change| {
            let list = change.skat_list(Some(number), tongue)?;
            change.alter_heading(&list, alter)?;
            Ok((format!("{deed} Skat list {number}"), ()))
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
            // A list that stood only for its games must not go with the last of them.
            change.alter_heading(&list, &|_, heading| {
                heading.is_withdrawn = false;
                Ok(())
            })?;
            let verb = if new.is_some() { "editing" } else { "deleting" };
            let action = format!("{verb} game {number} of Skat list {}", list.number);
            Ok((action, change.skat_list(None, tongue)?))
        })
    }

    /// The change that `undo` would take back, if it is one to this list, other than its start.
    pub fn last_change_to(&mut self, list: &SkatList) -> Result<Option<ChangeId>> {
        self.read(|log| {
            let Some(last) = log.undoable(1)?.pop() else { return Ok(None) };
            let written = log.written_by(&last)?;
            let is_own = |row: &VersionRow| {
                row.under == Some(list.uid) || row.uid == list.uid && row.base.is_some()
            };
            Ok(written.iter().any(is_own).then_some(ChangeId(last.uid)))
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
            (1..).zip(log.headings()?).map(|(n, it)| log.with_games(n, it, tongue)).collect()
        })
    }
}

fn no_list() -> Error {
    refusal!("there is no Skat list yet: start one with skat_table([\"Ann\", \"Ben\", \"Cy\"])")
}

impl Change<'_> {
    /// It stores nothing if the heading stays as it is.
    fn alter_heading(
        &self,
        list: &SkatList,
        alter: &dyn Fn(&SkatList, &mut Heading) -> Result<()>,
    ) -> Result<()> {
        let stored = self.one::<Heading>(list.uid.0)?.ok_or_else(no_list)?;
        let mut heading = stored.value.clone();
        alter(list, &mut heading)?;
        if heading != stored.value {
            self.put(stored.key, None, Some(&heading))?;
        }
        Ok(())
    }
}

impl Snapshot<'_> {
    /// Those of the lists that stand, oldest first.
    fn headings(&self) -> Result<Vec<Version<Heading>>> {
        let mut standing = Vec::new();
        for heading in self.all::<Heading>()? {
            if !heading.value.is_withdrawn || !self.under::<Entry>(heading.key.uid)?.is_empty() {
                standing.push(heading);
            }
        }
        Ok(standing)
    }

    /// The list with this number, or else the latest.
    fn skat_list(&self, number: Option<i64>, tongue: Tongue) -> Result<SkatList> {
        let headings = self.headings()?;
        let count = headings.len();
        let headings = (1..).zip(headings);
        match (headings.filter(|(own, _)| number.is_none_or(|it| it == *own)).last(), number) {
            (Some((number, heading)), _) => self.with_games(number, heading, tongue),
            (None, Some(number)) if count > 0 => {
                let lists = count_of(count, "list");
                refuse!("there is no Skat list {number}: the log holds {lists}, counted from 1")
            }
            _ => Err(no_list()),
        }
    }

    fn with_games(&self, number: i64, it: Version<Heading>, tongue: Tongue) -> Result<SkatList> {
        let mut list = SkatList::new(&it.value.players, it.value.date, it.value.scoring, tongue)?;
        list.number = number;
        list.uid = it.key.uid;
        list.stake = it.value.stake;

        for game in self.under::<Entry>(list.uid)? {
            list.push(game.value).ok_or_else(|| damaged("a Skat game has no player"))?;
        }
        Ok(list)
    }
}
