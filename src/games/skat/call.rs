//! A game as it is called at the table, in English or German, house rules included.

use std::collections::BTreeMap;

use super::game::BIDS;
use super::score::Defeat;
use super::{Game, Played, Score, ScoreError};
use crate::games::cards::names::{self, folded};
use crate::phrases::{self, Phrase, Tongue};
use crate::report::{Style, Text};
use crate::suggest::nearest;

/// Such as `Grand ohne 1 Hand verloren Kontra`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CalledGame {
    contest: Contest,
    /// Whether it says Schneider, which is then left if a correction takes its Schwarz away.
    says_schneider: bool,
    has_kontra: bool,
    has_re: bool,
    bocks: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Contest {
    Declared(Played),
    /// The loser's points, and how many players took no trick.
    Ramsch {
        points: i32,
        jungfrauen: i32,
    },
}

/// What a call can say something about, each at most once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Game,
    Matadors,
    /// The count after the matadors, as in "mit 2, Spiel 3".
    Count,
    Hand,
    Schneider,
    SchneiderAnnounced,
    Schwarz,
    SchwarzAnnounced,
    Ouvert,
    Won,
    Bid,
    Ramsch,
    Jungfrau,
    Kontra,
    Re,
    Bock,
}

#[derive(Clone, Copy)]
enum Meaning {
    Is(i32),
    /// The number that follows, with this sign.
    Next(i32),
}

#[rustfmt::skip]
const WORDS: [(&[&str], Topic, Meaning); 16] = [
    (&["with", "mit"], Topic::Matadors, Meaning::Next(1)),
    (&["without", "ohne"], Topic::Matadors, Meaning::Next(-1)),
    (&["game", "Spiel"], Topic::Count, Meaning::Next(1)),
    (&["Hand"], Topic::Hand, Meaning::Is(1)),
    (&["Schneider"], Topic::Schneider, Meaning::Is(1)),
    (&["Schwarz"], Topic::Schwarz, Meaning::Is(1)),
    (&["ouvert", "offen"], Topic::Ouvert, Meaning::Is(1)),
    (&["won", "gewonnen"], Topic::Won, Meaning::Is(1)),
    (&["lost", "verloren"], Topic::Won, Meaning::Is(0)),
    (&["bid", "gereizt"], Topic::Bid, Meaning::Next(1)),
    (&["Ramsch"], Topic::Ramsch, Meaning::Next(1)),
    (&["Jungfrau"], Topic::Jungfrau, Meaning::Is(1)),
    (&["Jungfrauen"], Topic::Jungfrau, Meaning::Is(2)),
    (&["Kontra", "Contra"], Topic::Kontra, Meaning::Is(1)),
    (&["Re"], Topic::Re, Meaning::Is(1)),
    (&["Bock"], Topic::Bock, Meaning::Is(1)),
];
const ANNOUNCED: [&str; 2] = ["announced", "angesagt"];
const MOST_BOCKS: i32 = 3;

/// For each topic, the word that was typed and its value.
type Said<'a> = BTreeMap<Topic, (&'a str, i32)>;

fn misplaced(typed: &str, tongue: Tongue) -> String {
    tongue.say(phrases::MISPLACED, &[&typed, &tongue.word(phrases::CALL_EXAMPLE)])
}

fn unknown(typed: &str, tongue: Tongue) -> String {
    let word = folded(typed);
    if names::number(&word).is_some() || ANNOUNCED.contains(&&*word) {
        return misplaced(typed, tongue);
    }
    let games = Game::ALL.into_iter().flat_map(|game| Tongue::BOTH.map(|it| game.name_in(it)));
    let words = WORDS.iter().flat_map(|(words, ..)| words.iter().copied());
    let known = words.chain(games).chain(ANNOUNCED).chain(["Eichel", "Grün", "Blatt", "Schellen"]);
    let advice = match nearest(typed, known) {
        Some(near) => tongue.say(phrases::DID_YOU_MEAN, &[&near]),
        None => tongue.word(phrases::CALL_EXAMPLE).to_owned(),
    };
    let start: String = typed.chars().take(30).collect();
    format!("{}; {advice}", tongue.say(phrases::NO_SUCH_WORD, &[&start]))
}

fn topics(text: &str, tongue: Tongue) -> Result<Said<'_>, String> {
    let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
    let words = words.map(|word| word.trim_end_matches(['.', '!'])).filter(|word| !word.is_empty());
    let mut words = words.map(|typed| (typed, folded(typed))).peekable();
    let mut said = Said::new();
    while let Some((typed, word)) = words.next() {
        let next = words.peek().map_or("", |(_, next)| next);
        if let (Some(1), "jungfrau") | (Some(2), "jungfrauen") = (names::number(&word), next) {
            continue;
        }
        let game = Game::ALL.iter().position(|&game| Game::named(&word) == Some(game));
        let known =
            WORDS.iter().find(|(words, ..)| words.iter().any(|it| it.eq_ignore_ascii_case(&word)));
        let (topic, meaning) = match (game, known) {
            (Some(index), _) => (Topic::Game, Meaning::Is(index as i32)),
            (None, Some(&(_, topic, meaning))) => (topic, meaning),
            (None, None) => return Err(unknown(typed, tongue)),
        };
        let mut is_announced = || words.next_if(|(_, next)| ANNOUNCED.contains(&&**next)).is_some();
        let topic = match topic {
            Topic::Schneider if is_announced() => Topic::SchneiderAnnounced,
            Topic::Schwarz if is_announced() => Topic::SchwarzAnnounced,
            other => other,
        };
        let value = match meaning {
            Meaning::Is(value) => value,
            Meaning::Next(sign) => {
                let number = words.next().and_then(|(_, word)| names::number(&word));
                sign * number.ok_or_else(|| tongue.say(phrases::NO_NUMBER, &[&typed]))?
            }
        };
        match (topic, said.insert(topic, (typed, value))) {
            (_, None) => {}
            (Topic::Jungfrau | Topic::Bock, Some((_, before))) if before < MOST_BOCKS => {
                said.insert(topic, (typed, before + value));
            }
            _ => return Err(tongue.say(phrases::SAID_TWICE, &[&typed])),
        }
    }
    Ok(said)
}

/// The game that is declared, from the topics that belong to it.
fn declared(said: &mut Said, tongue: Tongue) -> Result<Played, String> {
    let mut take = |topic| said.remove(&topic).map(|(_, value)| value);
    let no_game = || tongue.say(phrases::NO_GAME, &[&tongue.word(phrases::CALL_EXAMPLE)]);
    let game = Game::ALL[take(Topic::Game).ok_or_else(no_game)? as usize];
    let matadors = take(Topic::Matadors).or((game == Game::Null).then_some(0));
    let matadors =
        matadors.ok_or_else(|| tongue.say(phrases::NO_MATADORS, &[&game.name_in(tongue)]))?;
    let run = matadors.abs();
    if let Some(count) = take(Topic::Count).filter(|&count| count != run + 1) {
        return Err(tongue.say(phrases::WRONG_COUNT, &[&run, &(run + 1), &count]));
    }
    let ouvert = take(Topic::Ouvert).is_some();
    Ok(Played {
        matadors,
        ouvert,
        // Nobody says that a Grand Ouvert is a Hand game.
        hand: take(Topic::Hand).is_some() || (ouvert && game != Game::Null),
        schneider_announced: take(Topic::SchneiderAnnounced).is_some(),
        schwarz_announced: take(Topic::SchwarzAnnounced).is_some(),
        bid: take(Topic::Bid).unwrap_or(*BIDS.start()),
        won: Some(take(Topic::Won) != Some(0)),
        defeat: match (take(Topic::Schwarz), take(Topic::Schneider)) {
            (Some(_), _) => Defeat::Schwarz,
            (None, Some(_)) => Defeat::Schneider,
            (None, None) => Defeat::Plain,
        },
        ..Played::new(game)
    })
}

impl CalledGame {
    pub(super) fn of(played: Played) -> Self {
        Self {
            contest: Contest::Declared(played),
            says_schneider: played.defeat == Defeat::Schneider,
            has_kontra: false,
            has_re: false,
            bocks: 0,
        }
    }

    /// It reads both languages; `tongue` is that of its error.
    pub fn parse(text: &str, tongue: Tongue) -> Result<Self, String> {
        let mut said = topics(text, tongue)?;
        let says_schneider = said.contains_key(&Topic::Schneider);
        let contest = match said.remove(&Topic::Ramsch) {
            Some((_, points)) => {
                said.retain(|topic, (_, value)| (*topic, *value) != (Topic::Won, 0));
                let jungfrauen = said.remove(&Topic::Jungfrau).map_or(0, |(_, count)| count);
                if !(1..=120).contains(&points) || jungfrauen > 2 {
                    return Err(tongue.word(phrases::RAMSCH_POINTS).to_owned());
                }
                Contest::Ramsch { points, jungfrauen }
            }
            None => Contest::Declared(declared(&mut said, tongue)?),
        };
        let [kontras, res, bocks] =
            [Topic::Kontra, Topic::Re, Topic::Bock].map(|it| said.remove(&it).map_or(0, |it| it.1));
        match said.into_values().next() {
            Some((typed, _)) => Err(misplaced(typed, tongue)),
            None if res > kontras => Err(tongue.word(phrases::RE_ALONE).to_owned()),
            None => Ok(Self {
                contest,
                says_schneider,
                has_kontra: kontras > 0,
                has_re: res > 0,
                bocks,
            }),
        }
    }

    /// Reads a call that is typed anew in this one's place. If that names no bid, this one's stays,
    /// unless leaving it out is the whole correction.
    pub fn corrected_to(&self, text: &str, tongue: Tongue) -> Result<Self, String> {
        let typed = Self::parse(text, tongue)?;
        let (Contest::Declared(old), Contest::Declared(new)) = (self.contest, typed.contest) else {
            return Ok(typed);
        };

        let names_bid = topics(text, tongue)?.contains_key(&Topic::Bid);
        let with_bid = Self { contest: Contest::Declared(Played { bid: old.bid, ..new }), ..typed };
        Ok(if names_bid || with_bid == *self { typed } else { with_bid })
    }

    pub fn is_ramsch(&self) -> bool {
        matches!(self.contest, Contest::Ramsch { .. })
    }

    /// The house rules that each double the value.
    fn doublings(&self) -> impl Iterator<Item = &'static str> {
        let jungfrauen =
            if let Contest::Ramsch { jungfrauen, .. } = self.contest { jungfrauen } else { 0 };
        let counts = [
            ("Jungfrau", jungfrauen),
            ("Kontra", self.has_kontra.into()),
            ("Re", self.has_re.into()),
            ("Bock", self.bocks),
        ];
        counts.into_iter().flat_map(|(name, count)| (0..count).map(move |_| name))
    }

    pub fn score(&self, tongue: Tongue) -> Result<Score, String> {
        let house_rule = |name: &str| tongue.say(phrases::HOUSE_RULE, &[&name]);
        let mut score = match self.contest {
            Contest::Declared(played) => {
                let score = played.score_in(tongue).map_err(|error| explained(&error, tongue))?;
                // Not in `parse`, since lists hold such calls, of games that were conceded.
                if played.claims_schwarz_without() {
                    return Err(tongue.word(phrases::SCHWARZ_WITHOUT).to_owned());
                }
                score
            }
            Contest::Ramsch { points, .. } => {
                let value = -points;
                let call = *self;
                let working =
                    Text::plain(house_rule("Ramsch")).with(Style::Strong, value.to_string());
                Score { value, matadors: 0, won: false, overbid: false, call, working }
            }
        };
        for name in self.doublings() {
            let sum = format!("\n{}2 × {} = ", house_rule(name), score.value);
            score.value *= 2;
            score.working.push(Style::Plain, sum).push(Style::Strong, score.value.to_string());
        }
        Ok(Score { call: *self, ..score })
    }

    /// Words that [`Self::parse`] reads back.
    pub fn said_in(&self, tongue: Tongue) -> String {
        let mut words = match self.contest {
            Contest::Ramsch { points, .. } => vec![format!("Ramsch {points}")],
            Contest::Declared(played) => words_of(&played, self.says_schneider, tongue),
        };
        words.extend(self.doublings().map(str::to_owned));
        words.join(" ")
    }
}

fn words_of(played: &Played, says_schneider: bool, tongue: Tongue) -> Vec<String> {
    let numbered = |phrase: Phrase, number: i32| format!("{} {number}", tongue.word(phrase));
    let with = if played.matadors > 0 { phrases::WITH } else { phrases::WITHOUT };
    let announced = tongue.word(phrases::ANNOUNCED);
    let words = [
        Some(played.game.name_in(tongue).to_owned()),
        (played.matadors != 0).then(|| numbered(with, played.matadors.abs())),
        played.hand.then(|| "Hand".to_owned()),
        played.schneider_announced.then(|| format!("Schneider {announced}")),
        played.schwarz_announced.then(|| format!("Schwarz {announced}")),
        says_schneider.then(|| "Schneider".to_owned()),
        (played.defeat == Defeat::Schwarz).then(|| "Schwarz".to_owned()),
        played.ouvert.then(|| "ouvert".to_owned()),
        (played.bid != *BIDS.start()).then(|| numbered(phrases::BID, played.bid)),
        (played.won == Some(false)).then(|| tongue.word(phrases::LOST).to_owned()),
    ];
    words.into_iter().flatten().collect()
}

/// The error in the terms of a call, not of a map.
fn explained(error: &ScoreError, tongue: Tongue) -> String {
    match error {
        ScoreError::Bid(bid) => tongue.say(phrases::BID_RANGE, &[bid]),
        ScoreError::Matadors { game, matadors, most } => {
            tongue.say(phrases::MATADOR_RANGE, &[&game.name_in(tongue), most, &matadors.abs()])
        }
        ScoreError::NeedsHand(_) => tongue.say(phrases::SAY_HAND, &[]),
        ScoreError::NotInNull(_) => tongue.say(phrases::NULL_IS_PLAIN, &[]),
        ScoreError::NullBelowBid { value, bid } => {
            tongue.say(phrases::NULL_BELOW_BID, &[value, bid])
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Result<i32, String> {
        Ok(CalledGame::parse(text, Tongue::English)?.score(Tongue::English)?.value)
    }

    #[test]
    fn calls_are_worth_what_a_club_would_write_down() {
        for (call, worth) in [
            ("Grün mit einem, Spiel zwei", 22),
            ("schellen VERLOREN ohne dreien schwarz", -108),
            ("Grand ouvert mit 4", 264),
            ("Grand ouvert ohne 1 verloren", -384),
            ("clubs with 1 hand schneider announced schwarz", 72),
            ("clubs with 1 hand schneider announced schwarz lost", -120),
            ("Herz mit 1 gereizt 24", -60),
            ("Herz mit 1 Schneider gereizt 24", 30),
            ("Null Hand ouvert verloren Bock Bock", -472),
            ("Ramsch 68 Jungfrau", -136),
            ("Ramsch 120, 2 Jungfrauen", -480),
            ("♠ mit 2 Kontra Re Bock", 264),
        ] {
            assert_eq!(value(call), Ok(worth), "{call}");
        }
    }

    #[test]
    fn a_scored_call_keeps_the_words_that_did_not_count() {
        for call in [
            "Kreuz mit 2 gereizt 36",
            "Null Hand gereizt 33",
            "Pik mit 1 Schneider Schwarz",
            "Pik mit 1 Hand Schneider angesagt Schneider",
            "Pik mit 1 Hand Schneider angesagt Schwarz verloren",
            "Grand mit 4 Hand Schneider angesagt Schwarz angesagt ouvert",
        ] {
            let score = CalledGame::parse(call, Tongue::German).unwrap().score(Tongue::German);
            assert_eq!(score.unwrap().call.said_in(Tongue::German), call);
        }
    }

    #[test]
    fn a_correction_keeps_the_bid_unless_it_is_about_that() {
        for (old, new, worth) in [
            ("Kreuz mit 2 gereizt 36", "Kreuz mit 1", -72),
            ("Kreuz mit 2 gereizt 36", "Kreuz mit 1 gereizt 18", 24),
            ("Kreuz mit 1 gereizt 36", "Kreuz mit 1", 24),
            ("Kreuz mit 2 gereizt 36", "Ramsch 50", -50),
        ] {
            let old = CalledGame::parse(old, Tongue::German).unwrap();
            let call = old.corrected_to(new, Tongue::German).unwrap();
            assert_eq!(call.score(Tongue::German).unwrap().value, worth, "{new}");
        }
    }

    #[test]
    fn what_is_unclear_is_refused_with_its_cause() {
        for (call, cause) in [
            ("", "game is missing"),
            ("Pik mit", "needs a number"),
            ("Pik mit -2", "needs a number"),
            ("Pik mit 0", "1 to 11"),
            ("Grand mit 5", "1 to 4"),
            ("Pik mit 2 ohne 1", "contradicts"),
            ("Pik Herz mit 2", "contradicts"),
            ("Pik mit 2 gewonnen verloren", "contradicts"),
            ("Pik mit 2 Spiel 4", "game 3"),
            ("Pik mit 2 33", "`33` does not fit"),
            ("Pik mit 2 Hand angesagt", "`angesagt` does not fit"),
            ("Pik mit 2 Jungfrau", "does not fit"),
            ("Pik mit 2 Re", "Kontra"),
            ("Pik mit 2 Schneider angesagt", "add `Hand`"),
            ("Pik mit 2 verlohren", "`verloren`?"),
            ("Grand ohne 1 Schwarz", "jack of Clubs"),
            ("Pik ohne 2 Hand Schwarz angesagt", "jack of Clubs"),
            ("Grand ouvert ohne 1", "jack of Clubs"),
            ("Null Schneider", "Null has no"),
            ("Null gereizt 24", "worth 23"),
            ("Ramsch 121", "1 to 120"),
            ("Ramsch 60 Hand", "does not fit"),
        ] {
            let refused = value(call).expect_err(call);
            assert!(refused.contains(cause), "{call}: {refused}");
        }
    }
}
