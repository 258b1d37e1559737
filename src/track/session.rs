//! A session, and what was played in it.

use std::borrow::Cow;
use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use jiff::SignedDuration;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::draft::check_not_negative;
use super::online::OnlinePlay;
use super::time::{Moment, in_hours};
use super::words::{folded, is_among, keyword, words_of};
use super::{Amount, Currency, Error, Fields, Money, Result, Uid, refusal, refuse};
use crate::games::cards::{Card, check_distinct};
use crate::games::poker::read_cards;

pub const CASH: &str = "cash";
pub const TOURNAMENT: &str = "tournament";

const KINDS: [(&str, &str); 2] = [
    (CASH, "cash cashgame cashgames ring ringgame キャッシュ"),
    (
        TOURNAMENT,
        "tournament tournaments tourney mtt stt sng sitandgo sitngo sitgo spin spinandgo spingo \
         satellite freeroll turnier torneo tournoi トーナメント",
    ),
];

/// The number of a session. No two sessions of a log ever have the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionId(pub i64);

/// Its names in serde, and those of its parts, are part of the log's format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Session {
    #[serde(skip)]
    pub id: SessionId,
    #[serde(skip)]
    pub uid: Uid,
    #[serde(skip_serializing_if = "is_default")]
    pub state: State,
    /// The day it began, where it was played.
    pub date: Date,
    #[serde(skip_serializing_if = "is_default")]
    pub start: Option<Moment>,
    #[serde(skip_serializing_if = "is_default")]
    pub end: Option<Moment>,
    #[serde(skip_serializing_if = "is_default")]
    pub breaks: SignedDuration,
    /// From when until when those breaks lasted that were noted as they happened.
    #[serde(skip_serializing_if = "is_default")]
    pub pauses: Vec<(Moment, Moment)>,
    /// The time at the table, breaks not included.
    #[serde(skip_serializing_if = "is_default")]
    pub played: Option<SignedDuration>,
    #[serde(skip_serializing_if = "is_default")]
    pub currency: Option<Currency>,
    /// Rebuys and re-entries included.
    #[serde(skip_serializing_if = "is_default")]
    pub buy_in: Option<Amount>,
    /// How often the player entered a tournament.
    #[serde(skip_serializing_if = "is_default")]
    pub entries: Option<NonZeroU32>,
    /// Bounties included.
    #[serde(skip_serializing_if = "is_default")]
    pub cash_out: Option<Amount>,
    #[serde(skip_serializing_if = "is_default")]
    pub bounties: Option<Amount>,
    /// Zero until the session is finished.
    pub net: Amount,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: Labels,
    #[serde(skip_serializing_if = "is_default")]
    pub play: Play,
    /// The hands that it was imported from.
    #[serde(skip_serializing_if = "is_default")]
    pub online: Option<Box<OnlinePlay>>,
    /// What the store has as parts, but an edit has replaced by `play`.
    #[serde(skip_serializing_if = "is_default")]
    pub covered: Option<Box<Play>>,
    /// What the store keeps further play under, once an edit in an earlier format has replaced all.
    #[serde(rename = "new_shelf", skip_serializing_if = "is_default")]
    pub parts_group: Option<Uid>,
    /// The net in its own currency, if the amounts were converted.
    #[serde(skip)]
    pub converted: Option<(Amount, Currency)>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Playing {
        /// The end of the last break.
        resumed: Option<Box<Moment>>,
    },
    PausedSince(Box<Moment>),
    #[default]
    Finished,
}

/// What the player wrote about a session.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Labels {
    #[serde(skip_serializing_if = "is_default")]
    pub venue: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub game: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub stakes: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Fields,
}

/// The tables, rounds and hands of a session, each in the order of play.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Play {
    #[serde(skip_serializing_if = "is_default")]
    pub tables: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub rounds: Vec<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub hands: Vec<Hand>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hand {
    pub round: Option<i64>,
    pub cards: Cards,
    #[serde(default, skip_serializing_if = "is_default")]
    pub board: Option<Cards>,
    /// What the others showed, one hand after another.
    #[serde(default, skip_serializing_if = "is_default")]
    pub against: Option<Cards>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub position: Option<String>,
    /// All that was played for, without a bet that nobody called.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pot: Option<Amount>,
    /// For the record only: it never changes the session's result.
    pub net: Option<Amount>,
    pub note: Option<String>,
}

/// A hand, with what it has from its session.
pub struct PlayedHand {
    pub hand: Hand,
    pub session: SessionId,
    /// Among its session's hands, from 1.
    pub place: usize,
    pub date: Date,
    pub currency: Option<Currency>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Cards {
    BlackJoe(Vec<i64>),
    Poker(Vec<Card>),
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl State {
    /// When the break that it is on began, or else when the last one ended.
    pub(super) fn last_break(&self) -> Option<&Moment> {
        if let State::Playing { resumed } = self { resumed.as_deref() } else { self.paused_since() }
    }

    pub fn paused_since(&self) -> Option<&Moment> {
        if let State::PausedSince(since) = self { Some(since) } else { None }
    }
}

impl Session {
    /// The date of a script's own record that has none.
    pub const UNDATED: Date = Date::ZERO;

    pub fn day(&self) -> Option<Date> {
        Some(self.date).filter(|day| *day != Self::UNDATED)
    }

    pub fn hours(&self) -> Option<f64> {
        self.played.map(in_hours)
    }

    /// The hours by which it counts in a rate: none if it lasted under a minute.
    pub fn rated_hours(&self) -> Option<f64> {
        self.played.filter(|played| played.as_mins() >= 1).map(in_hours)
    }

    /// `amount` in the session's currency.
    pub fn money(&self, amount: Amount) -> Money {
        Money::new(amount, self.currency)
    }

    pub fn is_tournament(&self) -> bool {
        self.labels.kind.as_deref().is_some_and(|kind| {
            kind == TOURNAMENT || (kind != CASH && known_kind(kind) == Some(TOURNAMENT))
        })
    }

    /// The numbers of its online hands, and then the rounds that were noted.
    pub fn rounds(&self) -> Cow<'_, [i64]> {
        match &self.online {
            Some(online) => [&online.rounds()[..], &self.play.rounds].concat().into(),
            None => Cow::Borrowed(&self.play.rounds),
        }
    }

    pub fn played_hand(&self, index: usize) -> PlayedHand {
        PlayedHand {
            hand: self.play.hands[index].clone(),
            session: self.id,
            place: index + 1,
            date: self.date,
            currency: self.currency,
        }
    }

    /// Refuses bounties that the cash-out cannot hold.
    pub fn check_bounties(&self) -> Result<()> {
        match self.bounties.zip(self.cash_out) {
            Some((bounties, cash_out)) if bounties > cash_out => refuse!(
                "the cash_out includes the bounties, but it is {cash_out} and they are {bounties}: \
                 give all that you received as the cash_out"
            ),
            _ => Ok(()),
        }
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

/// The kind that `text` names among other words, as in "Multi-Day Tournament".
pub fn known_kind(text: &str) -> Option<&'static str> {
    let words = words_of(text);
    let runs = (1..=3).flat_map(|length| words.windows(length)).map(<[String]>::concat);
    // "Cash" alone is too common a word to count among others.
    let runs: Vec<String> = runs.filter(|run| run != "cash" || words.len() == 1).collect();
    let named =
        KINDS.iter().rev().find(|(_, synonyms)| runs.iter().any(|run| is_among(run, synonyms)));
    named.map(|(kind, _)| *kind)
}

/// Tags as they are stored: each once. A comma separates them.
pub(super) fn tidied_tags(tags: &[String]) -> Vec<String> {
    let tags = tags.iter().flat_map(|tags| tags.split(',')).map(str::trim);
    let mut seen = std::collections::BTreeSet::new();
    tags.filter(|tag| !tag.is_empty() && seen.insert(folded(tag))).map(str::to_owned).collect()
}

impl Labels {
    /// The labels as they are stored.
    pub(super) fn tidied(self) -> Self {
        Self {
            venue: trimmed(self.venue),
            game: trimmed(self.game),
            stakes: trimmed(self.stakes),
            kind: trimmed(self.kind).map(|kind| kind_of(&kind)),
            note: trimmed(self.note),
            tags: tidied_tags(&self.tags),
            fields: self.fields,
        }
    }
}

impl Play {
    /// None if it is empty.
    pub fn boxed(self) -> Option<Box<Self>> {
        (!is_default(&self)).then(|| self.into())
    }

    pub fn extend(&mut self, more: Play) {
        self.tables.extend(more.tables);
        self.rounds.extend(more.rounds);
        self.hands.extend(more.hands);
    }

    /// Where in `hands` the one is that people count as `place`, from 1.
    pub fn index_of_hand(&self, place: i64) -> Result<usize> {
        let count = self.hands.len();
        match usize::try_from(place) {
            Ok(place) if (1..=count).contains(&place) => Ok(place - 1),
            _ if count == 0 => refuse!("this session has no noted hands: hands() lists all"),
            _ => refuse!(
                "this session has no hand {place}: its places run from 1 to {count}, and hands() \
                 lists them"
            ),
        }
    }

    /// The play as it is stored, or what is wrong with it.
    pub fn checked(mut self) -> Result<Self> {
        for table in &mut self.tables {
            *table = trimmed(Some(std::mem::take(table)))
                .ok_or_else(|| refusal!("a table needs a number or a name"))?;
        }
        let mut rounds = self.rounds.iter().chain(self.hands.iter().flat_map(|hand| &hand.round));
        if let Some(round) = rounds.find(|round| **round < 0) {
            refuse!("{round} is not a round: its number cannot be negative");
        }
        for hand in &mut self.hands {
            hand.check_cards()?;
            hand.check_pot()?;
            hand.position = trimmed(hand.position.take());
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
            Err(_) => read_cards(text).map(Cards::Poker).map_err(|error| refusal!("{error}")),
        }
    }
}

impl Hand {
    pub fn of(cards: Cards) -> Self {
        Self {
            round: None,
            cards,
            board: None,
            against: None,
            position: None,
            pot: None,
            net: None,
            note: None,
        }
    }

    /// "round 7 AS KD", or with all else that it has: "BTN AS KD on QH 7C 2D against QD QC".
    pub fn name(&self) -> String {
        let after =
            |word: &str, cards: &Option<Cards>| cards.as_ref().map(|it| format!("{word} {it}"));
        let round = self.round.map(|round| format!("round {round}"));
        let parts = [
            round,
            self.position.clone(),
            Some(self.cards.to_string()),
            after("on", &self.board),
            after("against", &self.against),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// Whether it has an amount that a currency would give a meaning.
    pub fn has_money(&self) -> bool {
        self.net.into_iter().chain(self.pot).any(|amount| amount != Amount::ZERO)
    }

    fn check_pot(&self) -> Result<()> {
        let Some(pot) = self.pot else { return Ok(()) };
        check_not_negative("pot", pot)?;

        match self.net {
            Some(net) if net.abs() > pot => refuse!(
                "a net of {net} cannot come from a pot of {pot}: the pot is all that was played \
                 for, your own bets included"
            ),
            _ => Ok(()),
        }
    }

    fn check_cards(&self) -> Result<()> {
        let poker = |cards: Option<&Cards>| match cards {
            Some(Cards::Poker(cards)) => Ok(cards.clone()),
            Some(Cards::BlackJoe(_)) => {
                refuse!("a board, and a hand to be against, go with poker cards such as \"As Kd\"")
            }
            None => Ok(Vec::new()),
        };
        let board = poker(self.board.as_ref())?;
        let against = poker(self.against.as_ref())?;
        match &self.cards {
            Cards::BlackJoe(values) if values.is_empty() => {
                refuse!("the hand is empty: give its cards, as in [5, 9, 11] or \"AS KD\"")
            }
            Cards::BlackJoe(values) if board.len() + against.len() == 0 => {
                // The jack rule doubles an 11, so 22 is a value that a hand can hold.
                let wrong = values.iter().find(|value| !matches!(value, 1..=13 | 22));
                return wrong
                    .map_or(Ok(()), |value| refuse!("{value} is not a card's value: use 1 to 13"));
            }
            _ if !matches!(board.len(), 0 | 3..=5) => {
                refuse!("a board has 3, 4 or 5 cards, not {}", board.len())
            }
            _ => {}
        }
        let own = poker(Some(&self.cards))?;
        if own.is_empty() || against.len() % own.len() != 0 {
            refuse!("a hand needs its cards, and `against` as many for each other player");
        }
        check_distinct(&[own, board, against].concat()).map_err(|error| refusal!("{error}"))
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
