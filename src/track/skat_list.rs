//! The list of a Skat evening, scored by the extended Seeger-Fabian system.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::words::{choices, folded, quoted};
use super::{Result, Uid, refusal, refuse};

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
    pub(super) uid: Uid,
    entries: Vec<Entry>,
    /// Each seat's standing after all the entries.
    tally: Vec<Standing>,
}

/// Its names in serde are part of the log's format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    PassedIn,
    /// The value is negative for a lost game.
    Played {
        seat: usize,
        value: i32,
    },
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
}

impl Entry {
    /// The declarer's seat, unless the game was passed in, and its value.
    pub fn outcome(&self) -> (Option<usize>, i32) {
        match *self {
            Entry::PassedIn => (None, 0),
            Entry::Played { seat, value } => (Some(seat), value),
        }
    }

    fn score(&self, tally: &mut [Standing]) {
        let Entry::Played { seat, value } = *self else { return };
        let for_defenders = if tally.len() == 3 { 40 } else { 30 };
        let value = i64::from(value);
        for (other, standing) in tally.iter_mut().enumerate() {
            if other == seat {
                *(if value > 0 { &mut standing.won } else { &mut standing.lost }) += 1;
                standing.points += value;
                standing.total += value + value.signum() * WIN_BONUS;
            } else if value < 0 {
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
    pub(super) fn new(names: &[String], date: Date) -> Result<Self> {
        if !(3..=4).contains(&names.len()) {
            refuse!("a Skat table has three or four players, not {}", names.len());
        }
        let players: Vec<String> = names.iter().map(|name| name.trim().to_owned()).collect();
        for (seat, name) in players.iter().enumerate() {
            if name.is_empty() {
                refuse!("the player in seat {} needs a name", seat + 1);
            }
            if players[..seat].iter().any(|other| folded(other) == folded(name)) {
                refuse!("{name} is at the table twice: give each player a different name");
            }
        }
        let tally = blank_tally(&players);
        Ok(Self { number: 0, date, players, uid: Uid::default(), entries: Vec::new(), tally })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn next_dealer(&self) -> &str {
        &self.players[self.entries.len() % self.players.len()]
    }

    pub(super) fn enter(&mut self, game: Option<(&str, i64)>) -> Result<Entered> {
        let entry = game.map_or(Ok(Entry::PassedIn), |(name, value)| self.played(name, value))?;
        self.push(entry);
        Ok(Entered { game: self.entries.len(), entry, tally: self.tally.clone() })
    }

    /// None if the entry's seat is not at this table.
    pub(super) fn push(&mut self, entry: Entry) -> Option<()> {
        entry.outcome().0.is_none_or(|seat| seat < self.players.len()).then(|| {
            entry.score(&mut self.tally);
            self.entries.push(entry);
        })
    }

    fn played(&self, name: &str, value: i64) -> Result<Entry> {
        let seat = self.players.iter().position(|player| folded(player) == folded(name));
        let seat = seat.ok_or_else(|| {
            refusal!("{} is not at this table: {}", quoted(name), choices(name, &self.players))
        })?;
        if self.players.len() == 4 && self.players[seat] == self.next_dealer() {
            refuse!(
                "{} deals game {} and sits out, so cannot be its declarer; \
                 if a game is missing from the list, enter it or passed_in() first",
                self.next_dealer(),
                self.entries.len() + 1
            );
        }
        if !PLAUSIBLE_VALUES.contains(&value.unsigned_abs()) {
            refuse!(
                "no Skat game scores {value}: a won game counts at least 18, a lost one minus \
                 double, and passed_in() enters one that nobody bid on"
            );
        }
        Ok(Entry::Played { seat, value: value as i32 })
    }

    pub fn lines(&self) -> impl Iterator<Item = Entered> {
        let mut tally = blank_tally(&self.players);
        (1..).zip(&self.entries).map(move |(game, &entry)| {
            entry.score(&mut tally);
            Entered { game, entry, tally: tally.clone() }
        })
    }

    /// The players from first to last.
    pub fn standings(&self) -> Vec<Standing> {
        let merit = |standing: &Standing| Reverse((standing.total, standing.won, -standing.lost));
        let mut standings = self.tally.clone();
        standings.sort_by_key(merit);
        let merits: Vec<_> = standings.iter().map(merit).collect();
        for standing in &mut standings {
            standing.rank = 1 + merits.iter().filter(|other| **other < merit(standing)).count();
        }
        standings
    }
}

fn blank_tally(players: &[String]) -> Vec<Standing> {
    players
        .iter()
        .map(|player| Standing { player: player.clone(), ..Standing::default() })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(names: &str, games: &[(&str, i64)]) -> Result<SkatList> {
        let names: Vec<String> = names.split(' ').map(str::to_owned).collect();
        let mut list = SkatList::new(&names, Date::ZERO)?;
        games.iter().try_for_each(|&game| list.enter(Some(game)).map(drop))?;
        Ok(list)
    }

    fn ranking(list: &SkatList) -> Vec<String> {
        list.standings()
            .iter()
            .map(|it| format!("{} {} {}", it.rank, it.player, it.total))
            .collect()
    }

    #[test]
    fn the_dealer_at_four_seats_sits_out_but_shares_the_bonus() {
        let played = list("Ann Ben Cy Di", &[("ben", 48), ("Cy", -54)]).unwrap();
        let expected = ["1 Ben 128", "2 Ann 30", "2 Di 30", "4 Cy -104"];
        assert_eq!(ranking(&played), expected);
        assert_eq!(played.next_dealer(), "Cy");
        assert!(list("Ann Ben Cy Di", &[("Ann", 48)]).is_err());
    }

    #[test]
    fn a_tie_goes_to_more_wins() {
        let played = list("Ann Ben Cy", &[("Ann", 96), ("Ben", 23), ("Ben", 23)]).unwrap();
        assert_eq!(ranking(&played), ["1 Ben 146", "2 Ann 146", "3 Cy 0"]);
    }

    #[test]
    fn impossible_tables_and_values_are_refused() {
        for names in ["Ann Ben", "Ann Ben ann", "A B C D E", "Ann  Cy"] {
            assert!(list(names, &[]).is_err(), "{names}");
        }
        for value in [0, 17, -5, 100_000, i64::MIN] {
            assert!(list("Ann Ben Cy", &[("Ann", value)]).is_err(), "{value}");
        }
    }
}
