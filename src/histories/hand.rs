//! A hand as one player saw it.

use std::fmt;

use jiff::Timestamp;

use crate::games::cards::Card;
use crate::track::{Amount, Currency, Money};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Site {
    PokerStars,
    GGPoker,
}

impl Site {
    pub const ALL: [Self; 2] = [Self::PokerStars, Self::GGPoker];

    pub fn name(self) -> &'static str {
        match self {
            Self::PokerStars => "PokerStars",
            Self::GGPoker => "GGPoker",
        }
    }
}

/// The letters before a hand's number, such as GGPoker's `RC`. Each series is numbered on its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Series([u8; 4]);

impl Series {
    /// Up to four letters, or none.
    pub fn new(letters: &[u8]) -> Option<Self> {
        let mut padded = [0; 4];
        padded.get_mut(..letters.len())?.copy_from_slice(letters);
        letters.iter().all(u8::is_ascii_alphabetic).then_some(Self(padded))
    }

    pub fn letters(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }
}

/// What a hand is known by. It prints as `RC3844480952`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HandId {
    pub site: Site,
    pub series: Series,
    /// Never negative.
    pub number: i64,
}

impl fmt::Display for HandId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.series.letters(), self.number)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variant {
    Holdem,
    ShortDeck,
    /// Hold'em on two boards.
    SplitHoldem,
    Omaha,
    FiveCardOmaha,
    SixCardOmaha,
    Courchevel,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[expect(clippy::enum_variant_names, reason = "these are the names that players know")]
pub enum Betting {
    NoLimit,
    PotLimit,
    FixedLimit,
}

/// It prints as players write it: `NLH`, `PLO`, `PLO5 Hi/Lo`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Game {
    pub variant: Variant,
    pub betting: Betting,
    pub is_hi_lo: bool,
}

impl Game {
    pub fn hole_cards(self) -> usize {
        match self.variant {
            Variant::Holdem | Variant::ShortDeck | Variant::SplitHoldem => 2,
            Variant::Omaha => 4,
            Variant::FiveCardOmaha | Variant::Courchevel => 5,
            Variant::SixCardOmaha => 6,
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let betting = match self.betting {
            Betting::NoLimit => "NL",
            Betting::PotLimit => "PL",
            Betting::FixedLimit => "FL",
        };
        let variant = match self.variant {
            Variant::Holdem => "H",
            Variant::ShortDeck => " Short Deck",
            Variant::SplitHoldem => " Split Hold'em",
            Variant::Omaha => "O",
            Variant::FiveCardOmaha => "O5",
            Variant::SixCardOmaha => "O6",
            Variant::Courchevel => " Courchevel",
        };
        let split = if self.is_hi_lo { " Hi/Lo" } else { "" };
        write!(out, "{betting}{variant}{split}")
    }
}

/// The stakes that a header names. They print as `0.25/0.50`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stakes {
    pub big: Amount,
    /// Short deck has only one blind.
    pub small: Option<Amount>,
}

impl fmt::Display for Stakes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(small) = self.small {
            write!(out, "{small}/")?;
        }
        write!(out, "{}", self.big)
    }
}

/// What a hand's amounts are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlayedFor {
    Cash(Currency),
    PlayMoney,
    /// The amounts are chips. It is for play money if its buy-in is a bare number.
    Tournament {
        number: i64,
        is_play_money: bool,
    },
}

/// In the order of acting before the flop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Position {
    /// With how many act earlier.
    UnderTheGun(u8),
    Lojack,
    Hijack,
    Cutoff,
    Button,
    SmallBlind,
    BigBlind,
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::UnderTheGun(0) => "UTG",
            Self::UnderTheGun(earlier) => return write!(out, "UTG+{earlier}"),
            Self::Lojack => "LJ",
            Self::Hijack => "HJ",
            Self::Cutoff => "CO",
            Self::Button => "BTN",
            Self::SmallBlind => "SB",
            Self::BigBlind => "BB",
        })
    }
}

/// What a player did in a hand, as far as statistics ask.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Conduct {
    /// Called or raised before the flop.
    pub vpip: bool,
    /// Raised before the flop.
    pub pfr: bool,
    /// Whether they re-raised the first raise, if they had the chance.
    pub three_bet: Option<bool>,
    /// Won the big blind without acting.
    pub walk: bool,
    pub saw_flop: bool,
    /// Never folded, and nor did another.
    pub showdown: bool,
    pub collected: bool,
}

/// A whole hand that balances, from the hero's seat.
#[derive(Debug, Clone, PartialEq)]
pub struct OnlineHand {
    pub id: HandId,
    pub time: Timestamp,
    pub table: String,
    pub game: Game,
    pub stakes: Stakes,
    /// Above zero. With a fixed limit, the stakes are the bets, and this is the smaller.
    pub big_blind: Amount,
    pub played_for: PlayedFor,
    pub position: Position,
    /// Empty if they are not known.
    pub cards: Vec<Card>,
    /// The first, if it was run more than once.
    pub board: Vec<Card>,
    /// The hands that others showed, one after another.
    pub against: Vec<Card>,
    /// Without the uncalled bet, like `pot`.
    pub put_in: Amount,
    pub pot: Amount,
    /// After rake and cash-outs.
    pub net: Amount,
    /// What an all-in would net on average; else `net`. It names no currency.
    pub worth: Money,
    /// The cash won by knocking others out, in the tournament's currency.
    pub bounties: Amount,
    pub conduct: Conduct,
}

impl OnlineHand {
    /// None for chips and play money.
    pub fn currency(&self) -> Option<Currency> {
        match self.played_for {
            PlayedFor::Cash(currency) => Some(currency),
            _ => None,
        }
    }

    pub fn tournament(&self) -> Option<i64> {
        match self.played_for {
            PlayedFor::Tournament { number, .. } => Some(number),
            _ => None,
        }
    }
}
