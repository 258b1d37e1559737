//! The list of a Skat evening, scored by the extended Seeger-Fabian system.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use jiff::civil::Date;

use super::words::{choices, folded, quoted};
use super::{Result, refusal, refuse};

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
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry {
    PassedIn,
    /// The value is negative for a lost game.
    Played {
        seat: usize,
        value: i32,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Standing<'a> {
    /// Players who tie in every respect share a rank.
    pub rank: usize,
    pub player: &'a str,
    pub won: i64,
    pub lost: i64,
    /// The sum of the player's game values.
    pub points: i64,
    /// The points with all bonuses.
    pub total: i64,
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
        Ok(Self { number: 0, date, players, entries: Vec::new() })
    }

    /// Who deals the game with this index.
    pub fn dealer(&self, game: usize) -> &str {
        &self.players[game % self.players.len()]
    }

    pub fn next_dealer(&self) -> &str {
        self.dealer(self.entries.len())
    }

    /// How many games make a series.
    pub fn series(&self) -> usize {
        GAMES_PER_SEAT * self.players.len()
    }

    pub(super) fn enter(&mut self, game: Option<(&str, i64)>) -> Result<Entry> {
        let entry = game.map_or(Ok(Entry::PassedIn), |(name, value)| self.played(name, value))?;
        self.entries.push(entry);
        Ok(entry)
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

    /// The players in the order of their seats, after each game in turn. They have no rank yet.
    pub fn tallies(&self) -> impl Iterator<Item = Vec<Standing<'_>>> {
        let for_defenders = if self.players.len() == 3 { 40 } else { 30 };
        self.entries.iter().scan(self.blank_tally(), move |tally, entry| {
            if let Entry::Played { seat, value } = *entry {
                let (value, is_won) = (i64::from(value), value > 0);
                for (other, standing) in tally.iter_mut().enumerate() {
                    if other == seat {
                        *(if is_won { &mut standing.won } else { &mut standing.lost }) += 1;
                        standing.points += value;
                        standing.total += value + value.signum() * WIN_BONUS;
                    } else if !is_won {
                        standing.total += for_defenders;
                    }
                }
            }
            Some(tally.clone())
        })
    }

    fn blank_tally(&self) -> Vec<Standing<'_>> {
        self.players.iter().map(|player| Standing { player, ..Standing::default() }).collect()
    }

    /// The players from first to last.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let merit = |standing: &Standing| Reverse((standing.total, standing.won, -standing.lost));
        let mut standings = self.tallies().last().unwrap_or_else(|| self.blank_tally());
        standings.sort_by_key(merit);
        let merits: Vec<_> = standings.iter().map(merit).collect();
        for standing in &mut standings {
            standing.rank = 1 + merits.iter().filter(|other| **other < merit(standing)).count();
        }
        standings
    }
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

    fn ranking(list: &SkatList) -> Vec<(usize, &str, i64)> {
        list.standings().iter().map(|it| (it.rank, it.player, it.total)).collect()
    }

    #[test]
    fn the_dealer_at_four_seats_sits_out_but_shares_the_bonus() {
        let played = list("Ann Ben Cy Di", &[("ben", 48), ("Cy", -54)]).unwrap();
        let expected = [(1, "Ben", 128), (2, "Ann", 30), (2, "Di", 30), (4, "Cy", -104)];
        assert_eq!(ranking(&played), expected);
        assert_eq!(played.next_dealer(), "Cy");
        assert!(list("Ann Ben Cy Di", &[("Ann", 48)]).is_err());
    }

    #[test]
    fn a_tie_goes_to_more_wins() {
        let played = list("Ann Ben Cy", &[("Ann", 96), ("Ben", 23), ("Ben", 23)]).unwrap();
        assert_eq!(ranking(&played), [(1, "Ben", 146), (2, "Ann", 146), (3, "Cy", 0)]);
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
