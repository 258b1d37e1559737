//! Whether a sheet is a group's, with a row or a column for each player.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::Mapper;
use super::contents::MOST_ROWS_JUDGED;
use crate::import::fields::Field::*;
use crate::import::questions::Question;
use crate::import::read::group::distinct;
use crate::import::table::Row;
use crate::import::table::cells::{is_blank, rough_number};
use crate::track::number::Figure;
use crate::track::time::spelling::Written;
use crate::track::words::{folded, is_among};

/// The headers of number columns in a group's sheet that are no player.
const NOT_PLAYERS: &str = "total totals sum summe totale check checksum balance diff difference \
                           pot rake players session grandtotal gesamtergebnis \
                           week night game no nr id year month";

/// Whether most of the `games` have results that cancel, but for this share of them.
fn mostly_cancel(games: &[Vec<f64>], slack: f64) -> bool {
    let cancels = |results: &&Vec<f64>| {
        results.iter().sum::<f64>().abs() < slack * results.iter().map(|it| it.abs()).sum::<f64>()
    };
    !games.is_empty() && 3 * games.iter().filter(cancels).count() >= 2 * games.len()
}

impl Mapper<'_> {
    /// "Name" is as often the name of a tournament. A group has several names on one day.
    fn release_names_of_games(&mut self) {
        let column = self.guessed(Player, "name").filter(|_| self.player.is_none());
        let Some((column, day)) = column.zip(self.columns.get(Date)) else { return };

        let mut first_names = BTreeMap::new();
        let mut night = "";
        for row in &self.sheet.rows {
            if !row.cell(day).is_empty() {
                night = row.cell(day);
            } else if !self.columns.is_undated_session(row) {
                continue;
            }
            if *first_names.entry(night).or_insert(row.cell(column)) != row.cell(column) {
                return;
            }
        }

        self.set(Player, None);
        if first_names.values().min() != first_names.values().max() {
            self.doubt_group(column, "every row is taken as yours");
        }
    }

    fn doubt_group(&mut self, column: usize, why: &str) {
        if self.guesses.iter().all(|(doubted, _)| *doubted != column) {
            let doubt =
                Question::new(format!("{why}, but {} may hold players", self.sheet.quoted(column)));
            let names = distinct(self.sample(column));
            self.guesses.push((column, doubt.offering_each("player", &names)));
        }
    }

    /// The names of a group: they repeat, and each night's results cancel. Or one is `--player`.
    pub fn find_names(&mut self) {
        self.release_names_of_games();
        if !self.is_open(Player) || self.columns.has(PlayerId) {
            return;
        }
        let wanted = self.player.map(folded);
        let has_wanted = |&at: &usize| self.sheet.column(at).any(|it| Some(folded(it.1)) == wanted);
        if let Some(at) = self.spare().into_iter().find(|at| wanted.is_some() && has_wanted(at)) {
            return self.take(at, Player);
        }
        let played = self.played();
        let mut nights = BTreeMap::<_, Vec<f64>>::new();
        played.iter().for_each(|it| nights.entry(it.night).or_default().push(it.result));
        let nights: Vec<_> = nights.into_values().collect();
        // A rake leaves a wide gap.
        if !mostly_cancel(&nights, 0.3) {
            return;
        }
        let is_name =
            |it: &str| !is_blank(it) && Figure::read(it).is_none() && Written::read(it).is_none();
        let seated = |at: usize| {
            let named: Vec<_> = played.iter().filter(|it| is_name(it.row.cell(at))).collect();
            let seats: BTreeSet<_> =
                named.iter().map(|it| (it.night, folded(it.row.cell(at)))).collect();
            let names = seats.iter().map(|(_, name)| name).collect::<BTreeSet<_>>().len();
            let is_like_names = 10 * named.len() >= 9 * played.len()
                && seats.len() >= 2 * nights.len()
                && (names < seats.len() || nights.len() == 1);
            is_like_names.then_some((at, seats.len(), names))
        };
        let likeliest = self.spare().into_iter().filter_map(seated).rev().max_by_key(|it| it.1);
        let Some((at, _, names)) = likeliest else { return };
        // One night, or a few rows, may cancel by chance.
        if mostly_cancel(&nights, 0.1) && nights.len() >= if names > 2 { 2 } else { 4 } {
            self.take(at, Player);
        } else {
            self.doubt_group(at, "the results add up to about zero, and all are taken as yours");
        }
    }

    /// The number columns that could each be a player's.
    pub fn possible_players(&self) -> Vec<usize> {
        let mut columns = self.spare();
        columns.retain(|&at| !self.word(at).is_empty() && !is_among(self.word(at), NOT_PLAYERS));
        columns.retain(|&at| self.sample(at).any(|cell| Figure::read(cell).is_some()));
        columns
    }

    /// A column for each player: their rows cancel, or one is named by `--player`.
    pub fn find_players(&mut self) {
        let wanted = self.player.map(folded);
        let named = self.sheet.headers.iter().position(|it| Some(folded(&it.text)) == wanted);
        if self.columns.has(Player) || (self.columns.has_result() && named.is_none()) {
            return;
        }
        let players: BTreeSet<_> = self.possible_players().into_iter().chain(named).collect();
        let results = |row: &Row| {
            players.iter().filter_map(|&at| rough_number(row.cell(at))).collect::<Vec<_>>()
        };
        let rows = self.sessions().take(MOST_ROWS_JUDGED).map(results);
        let games: Vec<_> = rows.filter(|results| results.iter().any(|it| *it != 0.0)).collect();
        if wanted.is_some() || mostly_cancel(&games, 0.1) {
            players.iter().for_each(|&column| self.release(column));
            self.columns.players = players.into_iter().collect();
        }
    }
}
