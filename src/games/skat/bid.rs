//! The teaching rule: a cautious, simple way for children to find their bid.

use std::fmt;

use super::Hand;
use crate::games::cards::{Card, CardError, Rank, Suit};
use crate::phrases::{self, Tongue};
use crate::report::{Style, Text};

pub const FEWEST_TRUMPS: u32 = 6;

/// What a hand is worth by the teaching rule. It prints as `36 Clubs` or `pass`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Bid {
    /// The hand is not playable.
    Pass,
    /// The hand is playable.
    Play {
        /// The jack factor times the suit's base value.
        value: u32,
        /// The suit to play.
        trump: Suit,
    },
}

impl Bid {
    /// All that the teaching rule can give in a suit: with or without one jack, up to four.
    pub(crate) fn values_in(trump: Suit) -> [u32; 4] {
        [1, 2, 3, 4].map(|run| (run + 1) * trump.base_value())
    }

    pub(crate) fn said_in(self, tongue: Tongue) -> String {
        match self {
            Bid::Pass => tongue.word(phrases::PASS).to_owned(),
            Bid::Play { value, trump } => format!("{value} {}", trump.name_in(tongue)),
        }
    }
}

impl fmt::Display for Bid {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.said_in(Tongue::English))
    }
}

/// Why some cards are not a Skat hand.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HandError {
    /// A card is repeated or not in the deck.
    #[error(transparent)]
    Card(#[from] CardError),
    /// There are not ten cards, but this many.
    #[error("a Skat hand has 10 cards, but this one has {0}")]
    Size(usize),
}

/// The bid for ten different Skat cards, by the teaching rule.
pub fn game_value(cards: &[Card]) -> Result<Bid, HandError> {
    Ok(Appraisal::of(cards)?.bid())
}

impl Suit {
    /// What a game in this suit is multiplied by: 9 for Diamonds up to 12 for Clubs.
    pub fn base_value(self) -> u32 {
        9 + self as u32
    }
}

/// All that the teaching rule looks at in a hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Appraisal {
    pub trump: Suit,
    /// The trump suit's cards and all the jacks.
    pub trumps: u32,
    pub has_side_ace: bool,
    /// "With" rather than "without".
    pub has_top_jack: bool,
    /// How many jacks from the top are all held, or all missing.
    pub run: u32,
}

impl Appraisal {
    pub fn of(cards: &[Card]) -> Result<Self, HandError> {
        Hand::of_ten(cards).map(Self::of_hand)
    }

    pub fn of_hand(hand: Hand) -> Self {
        let longest = Suit::ALL.into_iter().max_by_key(|&suit| (hand.length(suit), suit));
        let trump = longest.unwrap_or(Suit::Clubs);
        let jacks = Suit::ALL.map(|suit| hand.holds(Rank::Jack, suit));
        let is_side_ace = |suit| suit != trump && hand.holds(Rank::Ace, suit);
        Self {
            trump,
            trumps: hand.length(trump) + jacks.into_iter().map(u32::from).sum::<u32>(),
            has_side_ace: Suit::ALL.into_iter().any(is_side_ace),
            has_top_jack: jacks[0],
            run: jacks.iter().take_while(|&&held| held == jacks[0]).count() as u32,
        }
    }

    pub fn bid(&self) -> Bid {
        if self.trumps >= FEWEST_TRUMPS && self.has_side_ace {
            Bid::Play { value: (self.run + 1) * self.trump.base_value(), trump: self.trump }
        } else {
            Bid::Pass
        }
    }

    pub fn with_or_without(&self, tongue: Tongue) -> &'static str {
        tongue.word(if self.has_top_jack { phrases::WITH } else { phrases::WITHOUT })
    }

    pub fn working(&self, tongue: Tongue) -> Text {
        let suit = self.trump.name_in(tongue);
        let holding = if self.has_side_ace { phrases::WITH_SIDE_ACE } else { phrases::NO_SIDE_ACE };
        let holding = tongue.say(holding, &[&tongue.count(self.trumps, phrases::TRUMPS), &suit]);
        let (reason, answer) = match self.bid() {
            Bid::Play { value, trump } => {
                let with = self.with_or_without(tongue);
                let game = tongue.word(phrases::GAME);
                let run = self.run;
                let factor = self.run + 1;
                let base = trump.base_value();
                (format!("{with} {run}, {game} {factor}\n{factor} × {base} = "), value.to_string())
            }
            Bid::Pass => {
                let wants = [
                    (self.trumps < FEWEST_TRUMPS)
                        .then(|| tongue.say(phrases::SO_MANY_TRUMPS, &[&FEWEST_TRUMPS])),
                    (!self.has_side_ace).then(|| tongue.say(phrases::AN_ACE_OUTSIDE, &[&suit])),
                ];
                let wants =
                    wants.into_iter().flatten().collect::<Vec<_>>().join(tongue.word(phrases::AND));
                (tongue.say(phrases::GAME_NEEDS, &[&wants]), Bid::Pass.said_in(tongue))
            }
        };
        Text::plain(format!("{holding}\n{reason}")).with(Style::Strong, answer)
    }
}
