//! The list of a Skat evening: its games, standings and payments.

use std::cmp::Reverse;
use std::fmt::Display;
use std::ops::RangeInclusive;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::skat_stake::Stake;
use super::words::{folded, quoted};
use super::{Error, Money, Result, Uid};
use crate::games::skat::{CalledGame, Score};
use crate::phrases::{self, Phrase, Tongue};
use crate::suggest::nearest;

/// Wider than the official values, since house rules such as Kontra and Bock double them.
const PLAUSIBLE_VALUES: RangeInclusive<u64> = 18..=9_999;
const WIN_BONUS: i64 = 50;
const GAMES_PER_SEAT: usize = 12;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SkatList {
    /// Counted from 1.
    pub number: i64,
    pub date: Date,
    /// Three or four, in the order in which they deal.
    pub players: Vec<String>,
    pub scoring: Scoring,
    pub stake: Option<Stake>,
    /// In which it is shown, and refuses a game.
    pub tongue: Tongue,
    pub uid: Uid,
    entries: Vec<Entry>,
    /// Each seat's standing after all the entries.
    tally: Vec<Standing>,
}

/// Its names in serde are part of the log's format, as are those of [`Entry`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scoring {
    /// The extended Seeger-Fabian system.
    #[default]
    Tournament,
    /// The games' values alone.
    Plain,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    PassedIn,
    /// The value is negative for a lost game. `called` is in English.
    Played {
        seat: usize,
        value: i32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        called: Option<String>,
    },
    /// It costs its loser the value, but is no game won or lost.
    Ramsch {
        seat: usize,
        value: i32,
        called: String,
    },
}

/// A game that is yet to be entered.
#[derive(Debug, Clone)]
pub struct Reported {
    pub declarer: String,
    pub value: i64,
    pub call: Option<CalledGame>,
}

impl Reported {
    pub fn scored(declarer: String, score: &Score) -> Self {
        Self { declarer, value: score.value.into(), call: Some(score.call) }
    }
}

impl Scoring {
    pub const ALL: [Scoring; 2] = [Scoring::Tournament, Scoring::Plain];

    pub fn name(self) -> &'static str {
        ["tournament", "plain"][self as usize]
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Standing {
    /// Players who tie in every respect share a rank.
    pub rank: usize,
    pub player: String,
    pub won: i64,
    pub lost: i64,
    /// The sum of the player's game values.
    pub points: i64,
    /// The points with all bonuses.
    pub total: i64,
}

/// A line of a list, with all that is said about it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entered {
    /// Counted from 1.
    pub game: usize,
    pub entry: Entry,
    /// In the order of the seats, without ranks.
    pub tally: Vec<Standing>,
    pub tongue: Tongue,
}

impl Entry {
    /// The declarer's seat, unless the game was passed in, and its value.
    pub fn outcome(&self) -> (Option<usize>, i32) {
        match *self {
            Entry::PassedIn => (None, 0),
            Entry::Played { seat, value, .. } | Entry::Ramsch { seat, value, .. } => {
                (Some(seat), value)
            }
        }
    }

    /// Which game it was, unless only its value was given.
    pub fn called(&self, tongue: Tongue) -> Option<String> {
        let stored = match self {
            Entry::PassedIn => return Some(tongue.word(phrases::PASSED_IN).to_owned()),
            Entry::Played { called, .. } => called.as_ref()?,
            Entry::Ramsch { called, .. } => called,
        };
        Some(self.call().map_or_else(|| stored.clone(), |call| call.said_in(tongue)))
    }

    fn call(&self) -> Option<CalledGame> {
        match self {
            Entry::Played { called: Some(called), .. } | Entry::Ramsch { called, .. } => {
                CalledGame::parse(called, Tongue::English).ok()
            }
            _ => None,
        }
    }

    fn score(&self, scoring: Scoring, tally: &mut [Standing]) {
        let (Some(seat), value) = self.outcome() else { return };
        let value = i64::from(value);
        let is_game = matches!(self, Entry::Played { .. });
        let has_bonuses = is_game && scoring == Scoring::Tournament;
        let for_defenders = if tally.len() == 3 { 40 } else { 30 };
        for (other, standing) in tally.iter_mut().enumerate() {
            if other == seat {
                standing.won += i64::from(is_game && value > 0);
                standing.lost += i64::from(is_game && value <= 0);
                standing.points += value;
                standing.total += value + if has_bonuses { value.signum() * WIN_BONUS } else { 0 };
            } else if value < 0 && has_bonuses {
                standing.total += for_defenders;
            }
        }
    }
}

impl Entered {
    fn player(&self, turn: usize) -> &str {
        &self.tally[turn % self.tally.len()].player
    }

    pub fn dealer(&self) -> &str {
        self.player(self.game - 1)
    }

    pub fn next_dealer(&self) -> &str {
        self.player(self.game)
    }

    pub fn declarer(&self) -> Option<&str> {
        self.entry.outcome().0.map(|seat| self.player(seat))
    }

    pub fn ends_series(&self) -> bool {
        self.game.is_multiple_of(GAMES_PER_SEAT * self.tally.len())
    }
}

impl SkatList {
    pub fn new(names: &[String], date: Date, scoring: Scoring, tongue: Tongue) -> Result<Self> {
        let players: Vec<String> = names.iter().map(|name| name.trim().to_owned()).collect();
        let tally = blank_tally(&players);
        let list = Self {
            number: 0,
            date,
            players,
            scoring,
            stake: None,
            tongue,
            uid: Uid::default(),
            entries: Vec::new(),
            tally,
        };
        if !(3..=4).contains(&names.len()) {
            return Err(list.refusal(phrases::TABLE_SIZE, &[&names.len()]));
        }
        for (seat, name) in list.players.iter().enumerate() {
            if name.is_empty() {
                return Err(list.refusal(phrases::NAMELESS, &[&(seat + 1)]));
            }
            if list.seat_of(name) != Some(seat) {
                return Err(list.refusal(phrases::SEATED_TWICE, &[name]));
            }
        }
        Ok(list)
    }

    pub fn refusal(&self, phrase: Phrase, values: &[&dyn Display]) -> Error {
        Error::Refused(self.tongue.say(phrase, values))
    }

    pub fn seat_of(&self, name: &str) -> Option<usize> {
        self.players.iter().position(|player| folded(player) == folded(name))
    }

    /// What to say to a name that is none of the players'.
    pub fn instead_of(&self, name: &str) -> String {
        match nearest(name, &self.players) {
            Some(near) => self.tongue.say(phrases::DID_YOU_MEAN, &[near]),
            None => self.tongue.say(phrases::PLAYERS_ARE, &[&self.players.join(", ")]),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The call of the game with this number, if that was this player's.
    pub fn call_of(&self, number: usize, declarer: &str) -> Option<CalledGame> {
        let entry = self.entries.get(number.checked_sub(1)?)?;
        entry.call().filter(|_| entry.outcome().0 == self.seat_of(declarer))
    }

    pub fn next_dealer(&self) -> &str {
        &self.players[self.entries.len() % self.players.len()]
    }

    pub fn enter(&mut self, game: Option<&Reported>) -> Result<Entered> {
        let entry = self.entry(self.entries.len(), game)?;
        self.push(entry.clone());
        let game = self.entries.len();
        let tally = self.tally.clone();
        Ok(Entered { game, entry, tally, tongue: self.tongue })
    }

    /// None if the entry's seat is not at this table.
    pub fn push(&mut self, entry: Entry) -> Option<()> {
        entry.outcome().0.is_none_or(|seat| seat < self.players.len()).then(|| {
            entry.score(self.scoring, &mut self.tally);
            self.entries.push(entry);
        })
    }

    /// The entry for a game, or for none that was bid on, with so many games before it.
    pub fn entry(&self, before: usize, game: Option<&Reported>) -> Result<Entry> {
        let Some(&Reported { ref declarer, value, call }) = game else {
            return Ok(Entry::PassedIn);
        };
        let unknown =
            || self.refusal(phrases::NOT_SEATED, &[&quoted(declarer), &self.instead_of(declarer)]);
        let seat = self.seat_of(declarer).ok_or_else(unknown)?;
        if self.sitting_out(before) == Some(seat) {
            return Err(self.refusal(phrases::SITS_OUT, &[&self.players[seat], &(before + 1)]));
        }
        if call.is_none() && !PLAUSIBLE_VALUES.contains(&value.unsigned_abs()) {
            return Err(self.refusal(phrases::NO_SUCH_VALUE, &[&value]));
        }
        let value = value as i32;
        Ok(match call.map(|call| (call.is_ramsch(), call.said_in(Tongue::English))) {
            Some((true, called)) => Entry::Ramsch { seat, value, called },
            other => Entry::Played { seat, value, called: other.map(|(_, called)| called) },
        })
    }

    /// Refuses to go without the entry at `index` if a later game would then be its dealer's.
    pub fn check_deletion(&self, index: usize) -> Result<()> {
        for (before, entry) in (index..).zip(&self.entries[index + 1..]) {
            if let Some(seat) = self.sitting_out(before)
                && entry.outcome().0 == Some(seat)
            {
                let name = &self.players[seat];
                let game = before + 2;
                return Err(self.refusal(phrases::WOULD_SIT_OUT, &[name, &game]));
            }
        }
        Ok(())
    }

    /// At four seats, the dealer of the game that has so many before it.
    pub fn sitting_out(&self, before: usize) -> Option<usize> {
        (self.players.len() == 4).then_some(before % 4)
    }

    /// In the order of the seats, without ranks.
    pub fn tally(&self) -> &[Standing] {
        &self.tally
    }

    pub fn lines(&self) -> impl Iterator<Item = Entered> {
        let mut tally = blank_tally(&self.players);
        (1..).zip(&self.entries).map(move |(game, entry)| {
            entry.score(self.scoring, &mut tally);
            Entered { game, entry: entry.clone(), tally: tally.clone(), tongue: self.tongue }
        })
    }

    /// What each player gets when everyone pays everyone the difference of their points.
    pub fn winnings(&self, stake: Money) -> Result<Vec<(String, Money)>> {
        if stake.to_f64() <= 0.0 {
            return Err(self.refusal(phrases::NO_STAKE, &[]));
        }
        let all: i64 = self.tally.iter().map(|standing| standing.points).sum();
        // Rounding the running sum, and not each share, keeps the total at zero.
        let mut exact = Money::default();
        let share = |standing: &Standing| {
            let before = exact.to_the_cent();
            let points = self.tally.len() as i64 * standing.points - all;
            exact = exact.plus(stake.times(points as f64)?)?;
            Ok((standing.player.clone(), exact.to_the_cent().minus(before)?))
        };
        self.tally.iter().map(share).collect()
    }

    /// The players from first to last.
    pub fn standings(&self) -> Vec<Standing> {
        let merit = |standing: &Standing| Reverse((standing.total, standing.won, -standing.lost));
        let mut standings = self.tally.clone();
        standings.sort_by_key(merit);
        for own in &mut standings {
            own.rank = 1 + self.tally.iter().filter(|other| merit(other) < merit(own)).count();
        }
        standings
    }
}

fn blank_tally(players: &[String]) -> Vec<Standing> {
    let blank = |player: &String| Standing { player: player.clone(), ..Standing::default() };
    players.iter().map(blank).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::track::error::assert_fails;

    fn list(names: &str, games: &[(&str, i64)]) -> Result<SkatList> {
        let names: Vec<String> = names.split(' ').map(str::to_owned).collect();
        let mut list = SkatList::new(&names, Date::ZERO, Scoring::Tournament, Tongue::English)?;
        for &(name, value) in games {
            list.enter(Some(&Reported { declarer: name.to_owned(), value, call: None }))?;
        }
        Ok(list)
    }

    fn ranking(list: &SkatList) -> Vec<String> {
        let line = |it: Standing| format!("{} {} {}", it.rank, it.player, it.total);
        list.standings().into_iter().map(line).collect()
    }

    #[test]
    fn the_dealer_at_four_seats_sits_out_but_shares_the_bonus() {
        let played = list("Ann Ben Cy Di", &[("ben", 48), ("Cy", -54)]).unwrap();
        let expected = ["1 Ben 128", "2 Ann 30", "2 Di 30", "4 Cy -104"];
        assert_eq!(ranking(&played), expected);
        assert_eq!(played.next_dealer(), "Cy");
        assert_fails(list("Ann Ben Cy Di", &[("Ann", 48)]), "Ann deals game 1 and sits out");
    }

    #[test]
    fn winnings_in_parts_of_a_cent_still_add_up() {
        let played = list("Ann Ben Cy", &[("Ann", 23)]).unwrap();
        let winnings = played.winnings(Money::from_f64(0.005).unwrap()).unwrap();
        let shares: Vec<_> = winnings.iter().map(|(_, it)| it.to_f64()).collect();
        assert_eq!(shares, [0.23, -0.11, -0.12]);
    }

    #[test]
    fn a_tie_goes_to_more_wins() {
        let played = list("Ann Ben Cy", &[("Ann", 96), ("Ben", 23), ("Ben", 23)]).unwrap();
        assert_eq!(ranking(&played), ["1 Ben 146", "2 Ann 146", "3 Cy 0"]);
    }

    #[test]
    fn impossible_tables_and_values_are_refused() {
        for (names, cause) in [
            ("Ann Ben", "four players, not 2"),
            ("Ann Ben ann", "at the table twice"),
            ("A B C D E", "four players, not 5"),
            ("Ann  Cy", "seat 2 needs a name"),
        ] {
            assert_fails(list(names, &[]), cause);
        }
        for value in [0, 17, -5, 100_000, i64::MIN] {
            assert_fails(list("Ann Ben Cy", &[("Ann", value)]), "no Skat game scores");
        }
    }
}
