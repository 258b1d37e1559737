//! A session, and what was played in it.

use std::fmt;
use std::str::FromStr;

use jiff::SignedDuration;
use jiff::civil::Date;

use super::time::{Moment, in_hours};
use super::words::{folded, is_among, keyword};
use super::{Amount, Currency, Error, Money, Result, refusal, refuse};
use crate::games::cards::{Card, check_distinct, parse_cards};

const TOURNAMENT: &str = "tournament";
const KINDS: [(&str, &str); 2] = [
    ("cash", "cash cashgame cashgames ring ringgame キャッシュ"),
    (
        TOURNAMENT,
        "tournament tournaments tourney mtt stt sng sitandgo sitngo sitgo spin spinandgo spingo \
         satellite freeroll turnier torneo tournoi トーナメント",
    ),
];

/// The number of a session. No two sessions of a log ever have the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId(pub i64);

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Session {
    pub id: SessionId,
    pub state: State,
    /// The day it began, where it was played.
    pub date: Date,
    pub start: Option<Moment>,
    pub end: Option<Moment>,
    pub breaks: SignedDuration,
    /// The time at the table, breaks not included.
    pub played: Option<SignedDuration>,
    pub currency: Option<Currency>,
    /// Rebuys included.
    pub buy_in: Option<Amount>,
    pub cash_out: Option<Amount>,
    /// Zero until the session is finished.
    pub net: Amount,
    pub labels: Labels,
    pub play: Play,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum State {
    Playing,
    PausedSince(Box<Moment>),
    #[default]
    Finished,
}

/// What the player wrote about a session.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Labels {
    pub venue: Option<String>,
    pub game: Option<String>,
    pub stakes: Option<String>,
    pub kind: Option<String>,
    pub note: Option<String>,
    pub tags: Vec<String>,
}

/// The tables, rounds and hands of a session, each in the order of play.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Play {
    pub tables: Vec<String>,
    pub rounds: Vec<i64>,
    pub hands: Vec<Hand>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hand {
    pub round: i64,
    pub cards: Cards,
    /// For the record only: it never changes the session's result.
    pub net: Option<Amount>,
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cards {
    BlackJoe(Vec<i64>),
    Poker(Vec<Card>),
}

impl Session {
    pub fn hours(&self) -> Option<f64> {
        self.played.map(in_hours)
    }

    /// `amount` in the session's currency.
    pub fn money(&self, amount: Amount) -> Money {
        Money::new(amount, self.currency)
    }

    pub fn is_tournament(&self) -> bool {
        self.labels.kind.as_deref() == Some(TOURNAMENT)
    }

    /// Oldest first, under a stable sort.
    pub fn chronology(&self) -> impl Ord + use<> {
        (self.date, self.start.as_ref().map(|start| start.local))
    }
}

/// `text` without the space around it, or nothing if it is blank.
pub fn trimmed(text: Option<String>) -> Option<String> {
    let text = text?;
    match text.trim() {
        "" => None,
        inner if inner.len() < text.len() => Some(inner.to_owned()),
        _ => Some(text),
    }
}

/// The one name under which a kind of game is stored.
pub fn kind_of(text: &str) -> String {
    let word = keyword(text);
    let known = KINDS.iter().find(|(_, synonyms)| is_among(&word, synonyms));
    known.map_or_else(|| text.trim().to_lowercase(), |(kind, _)| (*kind).to_owned())
}

impl Labels {
    /// The labels as they are stored. A comma separates tags.
    pub(super) fn tidied(self) -> Self {
        let tags = self.tags.iter().flat_map(|tags| tags.split(',')).map(str::trim);
        let mut seen = std::collections::BTreeSet::new();
        let tags = tags.filter(|tag| !tag.is_empty() && seen.insert(folded(tag)));
        Self {
            venue: trimmed(self.venue),
            game: trimmed(self.game),
            stakes: trimmed(self.stakes),
            kind: trimmed(self.kind).map(|kind| kind_of(&kind)),
            note: trimmed(self.note),
            tags: tags.map(str::to_owned).collect(),
        }
    }
}

impl Play {
    /// The play as it is stored, or what is wrong with it.
    pub(super) fn checked(mut self) -> Result<Self> {
        for table in &mut self.tables {
            *table = trimmed(Some(std::mem::take(table)))
                .ok_or_else(|| refusal!("a table needs a number or a name"))?;
        }
        let mut rounds = self.rounds.iter().chain(self.hands.iter().map(|hand| &hand.round));
        if let Some(round) = rounds.find(|round| **round < 0) {
            refuse!("{round} is not a round: its number cannot be negative");
        }
        for hand in &mut self.hands {
            hand.cards.check()?;
            hand.note = trimmed(hand.note.take());
        }
        Ok(self)
    }
}

/// Reads Black Joe values such as `5 9 11`, or poker cards such as `AS KD`.
impl FromStr for Cards {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let words = text.split([' ', ',', '[', ']']).filter(|word| !word.is_empty());
        match words.map(str::parse).collect() {
            Ok(values) => Ok(Cards::BlackJoe(values)),
            Err(_) => parse_cards(text).map(Cards::Poker).map_err(|error| refusal!("{error}")),
        }
    }
}

impl Cards {
    fn check(&self) -> Result<()> {
        // The jack rule doubles an 11, so 22 is a value that a hand can hold.
        let is_value = |value: i64| (1..=13).contains(&value) || value == 22;
        match self {
            Cards::BlackJoe(values) if !values.is_empty() => {
                let wrong = values.iter().find(|value| !is_value(**value));
                wrong.map_or(Ok(()), |value| refuse!("{value} is not a card's value: use 1 to 13"))
            }
            Cards::Poker(cards) if !cards.is_empty() => {
                check_distinct(cards).map_err(|error| refusal!("{error}"))
            }
            _ => refuse!("the hand is empty: give its cards, as in [5, 9, 11] or \"AS KD\""),
        }
    }
}

impl fmt::Display for Cards {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<String> = match self {
            Cards::BlackJoe(values) => values.iter().map(i64::to_string).collect(),
            Cards::Poker(cards) => cards.iter().map(Card::to_string).collect(),
        };
        out.write_str(&words.join(" "))
    }
}
