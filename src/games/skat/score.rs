//! The value of a played game, by the official rules.

use std::fmt;

use super::game::{BIDS, Game, NULL_VALUES, covering};
use super::{CalledGame, deck};
use crate::phrases::{self, Tongue};
use crate::report::{Style, Text};

const ALL_POINTS: i32 = 120;
const ALL_TRICKS: i32 = 10;
pub const TO_WIN: i32 = 61;
/// A side with no more points than this is Schneider.
const SCHNEIDER: i32 = 30;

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
    /// Whether the declarer won the play, in place of the points or of a Null's tricks.
    pub won: Option<bool>,
    /// With `won`, how badly the loser did.
    pub(super) defeat: Defeat,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Defeat {
    Plain,
    Schneider,
    Schwarz,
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
    #[error(
        "the declarer's points are missing: give them, the skat included, as in points: 61, or say won: true"
    )]
    NoPoints,
    #[error(
        "Null is decided by the declarer's tricks: give them, as in tricks: 0, or say won: true"
    )]
    NoTricks,
    #[error("Null has no {0}: leave that out")]
    NotInNull(&'static str),
    #[error("this Null is worth {value}, so it cannot be declared after a bid of {bid}")]
    NullBelowBid { value: i32, bid: i32 },
    #[error("`won` is {0}, but the points or tricks say otherwise: leave out what is wrong")]
    Contradicted(bool),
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
    /// A call that scores the same, with all that a correction of it needs.
    pub(crate) call: CalledGame,
    /// It ends with the value.
    pub(crate) working: Text,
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
            won: None,
            defeat: Defeat::Plain,
        }
    }

    /// The game's score, or why it is impossible.
    pub fn score(&self) -> Result<Score, ScoreError> {
        self.score_in(Tongue::English)
    }

    pub(crate) fn score_in(&self, tongue: Tongue) -> Result<Score, ScoreError> {
        if !BIDS.contains(&self.bid) {
            return Err(ScoreError::Bid(self.bid));
        }
        if let Some(points) = self.points.filter(|points| !(0..=ALL_POINTS).contains(points)) {
            return Err(ScoreError::Points(points));
        }
        if let Some(tricks) = self.tricks.filter(|tricks| !(0..=ALL_TRICKS).contains(tricks)) {
            return Err(ScoreError::Tricks(tricks));
        }
        if let Some((points, tricks)) = self.points.zip(self.tricks)
            && !possible_points(tricks).any(|it| it == points)
        {
            return Err(ScoreError::PointsForTricks { points, tricks });
        }
        let score = match self.game.base() {
            Some(base) => self.score_with_trumps(base, tongue)?,
            None => self.score_null(tongue)?,
        };
        match self.won {
            Some(won) if won != score.won && !score.overbid => Err(ScoreError::Contradicted(won)),
            _ => Ok(score),
        }
    }

    /// The same game with no more than a call says of it. Nobody repeats a level that was announced and made.
    fn as_called(&self, won: bool, defeat: Defeat) -> CalledGame {
        let defeat = if won && defeat <= self.announced() { Defeat::Plain } else { defeat };
        CalledGame::of(Self { points: None, tricks: None, won: Some(won), defeat, ..*self })
    }

    fn score_null(&self, tongue: Tongue) -> Result<Score, ScoreError> {
        if self.schneider_announced || self.schwarz_announced || self.defeat != Defeat::Plain {
            return Err(ScoreError::NotInNull("Schneider or Schwarz to announce"));
        }
        if self.matadors != 0 {
            return Err(ScoreError::NotInNull("matadors"));
        }
        let variant = usize::from(self.hand) + 2 * usize::from(self.ouvert);
        let worth = NULL_VALUES[variant];
        if worth < self.bid {
            return Err(ScoreError::NullBelowBid { value: worth, bid: self.bid });
        }
        let won = self.tricks.map(|tricks| tricks == 0).or(self.won).ok_or(ScoreError::NoTricks)?;
        let name = ["Null", "Null Hand", "Null Ouvert", "Null Ouvert Hand"][variant];
        let why = self.tricks.map(|tricks| match tricks {
            0 => tongue.word(phrases::NO_TRICK).to_owned(),
            _ => tongue.say(phrases::NULL_ALLOWS_NONE, &[&tongue.count(tricks, phrases::TRICKS)]),
        });
        let counting = tongue.say(phrases::FIXED_VALUE, &[&name, &worth]);
        let (value, working) = verdict(counting, won, why, worth, tongue);
        let call = self.as_called(won, Defeat::Plain);
        Ok(Score { value, matadors: 0, won, overbid: false, call, working })
    }

    /// What the declarer has announced that the defenders will be.
    pub(super) fn announced(&self) -> Defeat {
        match (self.schwarz_announced || self.ouvert, self.schneider_announced) {
            (true, _) => Defeat::Schwarz,
            (false, true) => Defeat::Schneider,
            (false, false) => Defeat::Plain,
        }
    }

    /// Whether it is told as won with every trick, though a defender holds the highest trump.
    pub(super) fn claims_schwarz_without(&self) -> bool {
        let is_schwarz = self.defeat.max(self.announced()) == Defeat::Schwarz;
        self.matadors < 0 && self.won == Some(true) && is_schwarz
    }

    /// The counting up to the multiplier, and that.
    pub(super) fn counting(&self, defeat: Defeat, tongue: Tongue) -> (String, i32) {
        let announced = self.announced();
        let levels = [
            (tongue.word(phrases::GAME), true),
            (tongue.word(phrases::HAND_LEVEL), self.hand),
            ("Schneider", defeat.max(announced) >= Defeat::Schneider),
            (tongue.word(phrases::ANNOUNCED), announced >= Defeat::Schneider),
            ("Schwarz", defeat.max(announced) == Defeat::Schwarz),
            (tongue.word(phrases::ANNOUNCED), announced == Defeat::Schwarz),
            ("Ouvert", self.ouvert),
        ];
        let mut multiplier = self.matadors.abs();
        let with = tongue.word(if self.matadors > 0 { phrases::WITH } else { phrases::WITHOUT });
        let mut counting = format!("{} {with} {multiplier}", self.game.name_in(tongue));
        for (level, _) in levels.into_iter().filter(|(_, counts)| *counts) {
            multiplier += 1;
            counting += &format!(", {level} {multiplier}");
        }
        (counting, multiplier)
    }

    fn score_with_trumps(&self, base: i32, tongue: Tongue) -> Result<Score, ScoreError> {
        let Self { game, matadors, .. } = *self;
        let most = game.trumps().len() as i32;
        if matadors == 0 || !(-most..=most).contains(&matadors) {
            return Err(ScoreError::Matadors { game, matadors, most });
        }
        let announced = self.announced();
        if announced != Defeat::Plain && !self.hand {
            let call = if self.ouvert { "Ouvert with trumps" } else { "an announcement" };
            return Err(ScoreError::NeedsHand(call));
        }
        let (has_made_it, defeat, reason) = self.play(tongue)?;
        let call = self.as_called(has_made_it, defeat);
        // After an announcement, the declarer's own collapse adds nothing.
        let defeat = if has_made_it || announced == Defeat::Plain { defeat } else { Defeat::Plain };
        let (counting, multiplier) = self.counting(defeat, tongue);
        let worth = multiplier * base;
        let overbid = worth < self.bid;
        let charged = worth.max(covering(self.bid, base));
        let won = has_made_it && !overbid;
        let too_high =
            tongue.say(phrases::OVERBID, &[&worth, &self.bid, &(charged / base), &base, &charged]);
        let why = match reason {
            _ if !overbid => reason,
            Some(reason) if !has_made_it => Some(format!("{reason}; {too_high}")),
            _ => Some(too_high),
        };
        let counting = format!("{counting}\n{multiplier} × {base} = {worth}");
        let (value, working) = verdict(counting, won, why, charged, tongue);
        Ok(Score { value, matadors, won, overbid, call, working })
    }

    /// Whether the declarer did what was declared, how badly the loser did, and what shows it.
    fn play(&self, tongue: Tongue) -> Result<(bool, Defeat, Option<String>), ScoreError> {
        let announced = self.announced();
        let outcome = |points: i32| {
            let defeat = match self.tricks {
                Some(0 | ALL_TRICKS) => Defeat::Schwarz,
                _ if points.min(ALL_POINTS - points) <= SCHNEIDER => Defeat::Schneider,
                _ => Defeat::Plain,
            };
            (points >= TO_WIN && defeat >= announced, defeat)
        };
        let points = self.points.or((self.tricks == Some(ALL_TRICKS)).then_some(ALL_POINTS));
        let (points, tricks) = match (points, self.tricks, self.won) {
            (Some(points), tricks, _) => (points, tricks),
            (None, _, None) => return Err(ScoreError::NoPoints),
            (None, None, Some(won)) => return Ok((won, self.defeat, None)),
            (None, Some(tricks), Some(won)) => {
                let mildest = possible_points(tricks).map(outcome).filter(|it| it.0 == won).min();
                let (_, defeat) = mildest.ok_or(ScoreError::Contradicted(won))?;
                return Ok((won, defeat, None));
            }
        };
        let (has_made_it, defeat) = outcome(points);
        let taken = tongue.count(points, phrases::POINTS);
        let reason = match (announced, tricks) {
            _ if has_made_it => taken,
            (Defeat::Schwarz, None) => tongue.word(phrases::SCHWARZ_UNTOLD).to_owned(),
            (Defeat::Schwarz, Some(tricks)) => tongue.say(phrases::SCHWARZ_MISSED, &[&tricks]),
            (Defeat::Schneider, _) => tongue.say(phrases::SCHNEIDER_MISSED, &[&taken]),
            (Defeat::Plain, _) => tongue.say(phrases::TOO_FEW, &[&taken]),
        };
        Ok((has_made_it, defeat, Some(reason)))
    }
}

/// Every number of points that so many tricks and the skat can hold.
fn possible_points(tricks: i32) -> impl Iterator<Item = i32> {
    // For each number of cards, a bit for each sum that they can have.
    let mut sums = [0u128; 33];
    sums[0] = 1;
    for card in deck() {
        for count in (1..sums.len()).rev() {
            sums[count] |= sums[count - 1] << card.points();
        }
    }
    let possible = sums[3 * tricks as usize + 2];
    (0..=ALL_POINTS).filter(move |points| possible >> points & 1 == 1)
}

/// What goes on the list for a game that is `worth` so much, and the whole working.
fn verdict(
    counting: String,
    won: bool,
    why: Option<String>,
    worth: i32,
    tongue: Tongue,
) -> (i32, Text) {
    let rest = match (won, why) {
        (true, Some(why)) => format!(" ({why}): "),
        (true, None) => ": ".to_owned(),
        (false, Some(why)) => format!(": {why}\n-2 × {worth} = "),
        (false, None) => format!(": -2 × {worth} = "),
    };
    let value = if won { worth } else { -2 * worth };
    let (style, word) = if won { (Style::Good, phrases::WON) } else { (Style::Bad, phrases::LOST) };
    let working = Text::plain(counting + "\n").with(style, tongue.word(word));
    (value, working.with(Style::Plain, rest).with(Style::Strong, value.to_string()))
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.working.fmt(out)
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
    fn the_tricks_bound_the_points_and_the_outcome() {
        let range = |tricks| {
            (possible_points(tricks).min().unwrap(), possible_points(tricks).max().unwrap())
        };
        assert_eq!([0, 1, 2, 9, 10].map(range), [(0, 22), (0, 54), (0, 84), (87, 120), (120, 120)]);
        let told = |won, tricks| {
            let played = Played { points: None, won: Some(won), tricks, ..hearts(1, 0) };
            played.score().map(|it| it.value).ok()
        };
        assert_eq!(
            [told(true, None), told(false, Some(0)), told(true, Some(9))],
            [Some(20), Some(-80), Some(20)]
        );
        assert_eq!([told(true, Some(1)), told(false, Some(9)), told(false, Some(10))], [None; 3]);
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
        let plays = [(0, 0, 18), (61, 5, 18), (95, 8, 18), (120, 10, 18), (61, 5, 264)];
        for game in Game::ALL {
            for (matadors, calls) in (0..=11).flat_map(|m| (0..16).map(move |calls| (m, calls))) {
                for (points, tricks, bid) in plays {
                    let mut it =
                        Played { game, tricks: Some(tricks), bid, ..hearts(matadors, points) };
                    [it.hand, it.schneider_announced, it.schwarz_announced, it.ouvert] =
                        [1, 2, 4, 8].map(|bit| calls & bit != 0);
                    let Ok(score) = it.score() else { continue };
                    for tongue in Tongue::BOTH {
                        let said = score.call.said_in(tongue);
                        let again = CalledGame::parse(&said, tongue).unwrap().score(tongue);
                        assert_eq!(again.unwrap().value, score.value, "{said}");
                    }
                    values.insert(score.value);
                }
            }
        }
        assert_eq!(values.range(0..).copied().collect::<Vec<_>>(), bids());
        assert!(values.into_iter().all(is_list_value));
    }
}
