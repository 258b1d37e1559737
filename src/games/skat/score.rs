//! The value of a played game, by the official rules.

use std::fmt;

use super::game::{BIDS, Game, NULL_VALUES, covering};
use crate::report::{Style, Text, count_of};

const ALL_POINTS: i32 = 120;
const ALL_TRICKS: i32 = 10;
const TO_WIN: i32 = 61;
/// A side with no more points than this is Schneider.
const SCHNEIDER: i32 = 30;
/// Two aces in the skat.
const MOST_IN_SKAT: i32 = 22;

/// A game as it was declared and played.
///
/// ```
/// use cardsh::games::{cards::Suit, skat::{Game, Played}};
///
/// let mut game = Played::new(Game::Suit(Suit::Clubs));
/// (game.matadors, game.hand, game.points) = (2, true, Some(70));
/// assert_eq!(game.score()?.value, 48);
/// # Ok::<(), cardsh::games::skat::ScoreError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Played {
    /// What was declared.
    pub game: Game,
    /// Positive for "with", negative for "without", 0 in Null. See [`Game::matadors`].
    pub matadors: i32,
    /// Whether the skat was left lying.
    pub hand: bool,
    /// Whether Schneider was announced, which needs Hand.
    pub schneider_announced: bool,
    /// Whether Schwarz was announced, which includes Schneider.
    pub schwarz_announced: bool,
    /// Whether the declarer played with open cards. Outside Null, this announces Schwarz.
    pub ouvert: bool,
    /// The declarer's last bid.
    pub bid: i32,
    /// The declarer's card points, the skat included. Null needs none.
    pub points: Option<i32>,
    /// The declarer's tricks. Without them, nobody is Schwarz; Null needs them.
    pub tricks: Option<i32>,
}

/// Why a game cannot have happened as it is told.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ScoreError {
    #[error("a bid runs from 18 to 264, so it cannot be {0}")]
    Bid(i32),
    #[error("the points run from 0 to 120, so they cannot be {0}")]
    Points(i32),
    #[error("the tricks run from 0 to 10, so they cannot be {0}")]
    Tricks(i32),
    #[error("{points} points cannot be taken with {tricks} of the 10 tricks: count again")]
    PointsForTricks { points: i32, tricks: i32 },
    #[error("{game} is played with or without 1 to {most} matadors, not {matadors}")]
    Matadors { game: Game, matadors: i32, most: i32 },
    #[error("{0} is allowed only in a Hand game: add hand: true, if the skat was left lying")]
    NeedsHand(&'static str),
    #[error("the declarer's points are missing: give them, the skat included, as in points: 61")]
    NoPoints,
    #[error("Null is decided by the declarer's tricks: give them, as in tricks: 0")]
    NoTricks,
    #[error("Null has no {0}: leave that out")]
    NotInNull(&'static str),
    #[error("this Null is worth {value}, so it cannot be declared after a bid of {bid}")]
    NullBelowBid { value: i32, bid: i32 },
}

/// What a game scores. It prints with its working, as players say it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// What goes on the list: minus double for a lost game.
    pub value: i32,
    /// Positive for "with", negative for "without", 0 in Null.
    pub matadors: i32,
    /// Whether the declarer won.
    pub won: bool,
    /// Whether the game was worth less than the bid.
    pub overbid: bool,
    /// The counting up, and the product.
    counting: String,
    /// How the play went.
    verdict: String,
}

impl Played {
    /// A game at the lowest bid, with nothing announced and its outcome still to be filled in.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            matadors: 0,
            hand: false,
            schneider_announced: false,
            schwarz_announced: false,
            ouvert: false,
            bid: *BIDS.start(),
            points: None,
            tricks: None,
        }
    }

    /// The game's score, or why it is impossible.
    pub fn score(&self) -> Result<Score, ScoreError> {
        if !BIDS.contains(&self.bid) {
            return Err(ScoreError::Bid(self.bid));
        }
        if let Some(points) = self.points.filter(|points| !(0..=ALL_POINTS).contains(points)) {
            return Err(ScoreError::Points(points));
        }
        if let Some(tricks) = self.tricks.filter(|tricks| !(0..=ALL_TRICKS).contains(tricks)) {
            return Err(ScoreError::Tricks(tricks));
        }
        self.game.base().map_or_else(|| self.score_null(), |base| self.score_with_trumps(base))
    }

    fn score_null(&self) -> Result<Score, ScoreError> {
        if self.schneider_announced || self.schwarz_announced {
            return Err(ScoreError::NotInNull("Schneider or Schwarz to announce"));
        }
        if self.matadors != 0 {
            return Err(ScoreError::NotInNull("matadors"));
        }
        let variant = usize::from(self.hand) + 2 * usize::from(self.ouvert);
        let value = NULL_VALUES[variant];
        if value < self.bid {
            return Err(ScoreError::NullBelowBid { value, bid: self.bid });
        }
        let tricks = self.tricks.ok_or(ScoreError::NoTricks)?;
        let name = ["Null", "Null Hand", "Null Ouvert", "Null Ouvert Hand"][variant];
        let verdict = match tricks {
            0 => "the declarer took no trick".to_owned(),
            _ => format!("{}, but Null allows none", count_of(tricks as usize, "trick")),
        };
        Ok(Score {
            value: if tricks == 0 { value } else { -2 * value },
            matadors: 0,
            won: tricks == 0,
            overbid: false,
            counting: format!("{name} has the fixed value {value}"),
            verdict,
        })
    }

    fn score_with_trumps(&self, base: i32) -> Result<Score, ScoreError> {
        let game = self.game;
        let matadors = self.matadors;
        let most = self.game.trumps().len() as i32;
        if matadors == 0 || !(-most..=most).contains(&matadors) {
            return Err(ScoreError::Matadors { game, matadors, most });
        }
        let calls_schwarz = self.schwarz_announced || self.ouvert;
        let calls_schneider = self.schneider_announced || calls_schwarz;
        if calls_schneider && !self.hand {
            let call = if self.ouvert { "Ouvert with trumps" } else { "an announcement" };
            return Err(ScoreError::NeedsHand(call));
        }
        let points = self.checked_points()?;
        let takes_all = self.tricks == Some(ALL_TRICKS);
        // After an announcement, the declarer's own collapse adds nothing.
        let is_schneider = ALL_POINTS - points <= SCHNEIDER || points <= SCHNEIDER;
        let is_schwarz = takes_all || (self.tricks == Some(0) && !calls_schneider);
        let levels = [
            ("game", true),
            ("hand", self.hand),
            ("Schneider", is_schneider || calls_schneider),
            ("announced", calls_schneider),
            ("Schwarz", is_schwarz || calls_schwarz),
            ("announced", calls_schwarz),
            ("Ouvert", self.ouvert),
        ];
        let mut multiplier = matadors.abs();
        let with = if matadors > 0 { "with" } else { "without" };
        let mut counting = format!("{game} {with} {multiplier}");
        for (level, _) in levels.into_iter().filter(|(_, counts)| *counts) {
            multiplier += 1;
            counting += &format!(", {level} {multiplier}");
        }
        let worth = multiplier * base;
        counting += &format!("\n{multiplier} × {base} = {worth}");

        let mut faults = Vec::new();
        let taken = count_of(points as usize, "point");
        if calls_schwarz && !takes_all {
            let took =
                self.tricks.map_or("no tricks were given".into(), |n| format!("{n} were taken"));
            faults.push(format!("Schwarz was announced and needs all 10 tricks, but {took}"));
        } else if calls_schneider && ALL_POINTS - points > SCHNEIDER {
            faults.push(format!("{taken}, but Schneider was announced and needs 90"));
        } else if points < TO_WIN {
            faults.push(format!("{taken}, but {TO_WIN} are needed"));
        }
        let overbid = worth < self.bid;
        let charged = worth.max(covering(self.bid, base));
        if overbid {
            faults.push(format!(
                "overbid, as {worth} is below the bid of {}; it counts as {} × {base} = {charged}",
                self.bid,
                charged / base
            ));
        }
        let won = faults.is_empty();
        let (value, verdict) = if won { (worth, taken) } else { (-2 * charged, faults.join("; ")) };
        Ok(Score { value, matadors, won, overbid, counting, verdict })
    }

    fn checked_points(&self) -> Result<i32, ScoreError> {
        match (self.points, self.tricks) {
            (None | Some(ALL_POINTS), Some(ALL_TRICKS)) => Ok(ALL_POINTS),
            (None, _) => Err(ScoreError::NoPoints),
            (Some(points), Some(tricks))
                if tricks == ALL_TRICKS || (tricks == 0 && points > MOST_IN_SKAT) =>
            {
                Err(ScoreError::PointsForTricks { points, tricks })
            }
            (Some(points), _) => Ok(points),
        }
    }
}

impl Score {
    /// The working, and last the verdict with the value.
    pub(crate) fn to_text(&self) -> Text {
        let working = Text::plain(format!("{}\n", self.counting));
        if self.won {
            working
                .with(Style::Good, "won")
                .with(Style::Plain, format!(" ({}): ", self.verdict))
                .with(Style::Strong, self.value.to_string())
        } else {
            working
                .with(Style::Bad, "lost")
                .with(Style::Plain, format!(": {}\n-2 × {} = ", self.verdict, self.value / -2))
                .with(Style::Strong, self.value.to_string())
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_text().fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::games::cards::Suit;
    use crate::games::skat::{bids, is_list_value};

    fn hearts(matadors: i32, points: i32) -> Played {
        Played { matadors, points: Some(points), ..Played::new(Game::Suit(Suit::Hearts)) }
    }

    fn value(game: Played) -> i32 {
        game.score().unwrap().value
    }

    #[test]
    fn the_thresholds_are_61_90_and_30() {
        let values = [60, 61, 89, 90, 31, 30].map(|points| value(hearts(-2, points)));
        assert_eq!(values, [-60, 30, 30, 40, -60, -80]);
    }

    #[test]
    fn announced_levels_count_won_or_lost_and_a_collapse_adds_nothing() {
        let called = |points, tricks| Played {
            hand: true,
            schneider_announced: true,
            tricks: Some(tricks),
            ..hearts(1, points)
        };
        let values = [(90, 8), (89, 8), (0, 0), (120, 10)].map(|(p, t)| value(called(p, t)));
        assert_eq!(values, [50, -100, -100, 60]);
    }

    #[test]
    fn a_lost_game_says_why() {
        let expected = "Hearts with 1, game 2\n2 × 10 = 20\n\
                        lost: overbid, as 20 is below the bid of 24; it counts as 3 × 10 = 30\n\
                        -2 × 30 = -60";
        assert_eq!(Played { bid: 24, ..hearts(1, 75) }.score().unwrap().to_string(), expected);
    }

    #[test]
    fn the_ladder_is_what_won_games_are_worth_and_every_score_fits_the_list() {
        let mut values = BTreeSet::new();
        for game in Game::ALL {
            for (matadors, calls) in (0..=11).flat_map(|m| (0..16).map(move |calls| (m, calls))) {
                for (points, tricks, bid) in
                    [(0, 0, 18), (61, 5, 18), (95, 8, 18), (120, 10, 18), (61, 5, 264)]
                {
                    let [hand, schneider_announced, schwarz_announced, ouvert] =
                        [1, 2, 4, 8].map(|bit| calls & bit != 0);
                    let points = Some(points);
                    let tricks = Some(tricks);
                    let played = Played {
                        game,
                        matadors,
                        hand,
                        schneider_announced,
                        schwarz_announced,
                        ouvert,
                        bid,
                        points,
                        tricks,
                    };
                    values.extend(played.score().map(|score| score.value));
                }
            }
        }
        assert_eq!(Vec::from_iter(values.range(0..).copied()), bids());
        assert_eq!(bids().len(), 63);
        assert!(values.into_iter().all(is_list_value));
    }
}
