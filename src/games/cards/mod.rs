//! Playing cards, and the many ways in which people write them.

pub(crate) mod names;

use std::fmt;
use std::str::FromStr;

use crate::phrases::{self, Tongue};
use crate::report::{Style, Text};

/// A suit, in Skat's order from lowest to highest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Suit {
    Diamonds,
    Hearts,
    Spades,
    Clubs,
}

impl Suit {
    /// The suits from highest to lowest.
    pub const ALL: [Suit; 4] = [Suit::Clubs, Suit::Spades, Suit::Hearts, Suit::Diamonds];

    /// "Clubs", "Spades", "Hearts" or "Diamonds".
    pub fn name(self) -> &'static str {
        self.name_in(Tongue::English)
    }

    pub(crate) fn name_in(self, tongue: Tongue) -> &'static str {
        let names = [phrases::DIAMONDS, phrases::HEARTS, phrases::SPADES, phrases::CLUBS];
        tongue.word(names[self as usize])
    }

    pub(crate) fn symbol(self) -> char {
        ['♦', '♥', '♠', '♣'][self as usize]
    }

    pub(crate) fn is_red(self) -> bool {
        matches!(self, Suit::Hearts | Suit::Diamonds)
    }

    pub(crate) fn from_char(c: char) -> Option<Suit> {
        match c.to_ascii_uppercase() {
            'C' | '♣' | '♧' => Some(Suit::Clubs),
            'S' | '♠' | '♤' => Some(Suit::Spades),
            'H' | '♥' | '♡' | '❤' => Some(Suit::Hearts),
            'D' | '♦' | '♢' => Some(Suit::Diamonds),
            _ => None,
        }
    }
}

/// A rank, from two up to ace.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Rank {
    Two,
    Three,
    Four,
    Five,
    Six,
    Seven,
    Eight,
    Nine,
    Ten,
    Jack,
    Queen,
    King,
    Ace,
}

/// A letter for each rank, from two up.
pub(crate) const RANK_LETTERS: &str = "23456789TJQKA";

impl Rank {
    pub(crate) fn label(self) -> &'static str {
        ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"][self as usize]
    }

    pub(crate) fn label_in(self, tongue: Tongue) -> &'static str {
        match self {
            Rank::Jack => tongue.word(phrases::JACK_LETTER),
            Rank::Queen => tongue.word(phrases::QUEEN_LETTER),
            other => other.label(),
        }
    }

    pub(crate) const ALL: [Rank; 13] = {
        use Rank::*;
        [Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Ace]
    };

    pub(crate) fn from_char(c: char) -> Option<Rank> {
        let letter = if c == '0' { 'T' } else { c.to_ascii_uppercase() };
        RANK_LETTERS
            .bytes()
            .position(|known| char::from(known) == letter)
            .map(|place| Self::ALL[place])
    }
}

/// One of the 52 cards. It prints as `JC` or `10H`, and parses from any usual spelling.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Card {
    pub rank: Rank,
    pub suit: Suit,
}

impl Card {
    /// The card with its suit's symbol and colour.
    pub(crate) fn to_text(self) -> Text {
        self.to_text_in(Tongue::English)
    }

    pub(crate) fn to_text_in(self, tongue: Tongue) -> Text {
        let style = if self.suit.is_red() { Style::RedSuit } else { Style::BlackSuit };
        Text::styled(style, format!("{}{}", self.rank.label_in(tongue), self.suit.symbol()))
    }
}

impl fmt::Display for Card {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.rank.label(), &self.suit.name()[..1])
    }
}

/// Why some text or cards are not a hand.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CardError {
    /// The text is no card.
    #[error(
        "{0:?} is not a card: write a rank (A K Q J 10 9 …) and a suit (C S H D), as in JC, 10H or Pik Dame"
    )]
    Unreadable(String),
    /// The same card is there more than once.
    #[error("{0} is in the hand twice")]
    Repeated(Card),
    /// The card is below a seven.
    #[error("{0} is not in the Skat deck, which runs from 7 to ace")]
    NotSkat(Card),
}

impl FromStr for Card {
    type Err = CardError;

    fn from_str(text: &str) -> Result<Card, CardError> {
        match parse_cards(text)?[..] {
            [card] => Ok(card),
            _ => Err(unreadable(text)),
        }
    }
}

/// Reads the cards in `text`, with any of the usual separators, brackets and quotes, or none.
/// A card may also be named, in English or German: `Jack of Clubs`, `Kreuz Bube`, `Eichel Unter`.
pub fn parse_cards(text: &str) -> Result<Vec<Card>, CardError> {
    parse_short(text).or_else(|_| names::parse(text))
}

/// Cards of two or three characters each.
fn parse_short(text: &str) -> Result<Vec<Card>, CardError> {
    let mut cards = Vec::with_capacity(12);
    for word in text.split(is_separator) {
        let mut rest = word.trim_start_matches(is_presentation);
        while !rest.is_empty() {
            cards.push(take_card(&mut rest).ok_or_else(|| unreadable(word))?);
        }
    }
    Ok(cards)
}

/// Refuses cards that could not have come from one deck.
pub(crate) fn check_distinct(cards: &[Card]) -> Result<(), CardError> {
    let mut seen = 0u64;
    for &card in cards {
        let bit = 1 << (card.rank as u32 * 4 + card.suit as u32);
        if seen & bit != 0 {
            return Err(CardError::Repeated(card));
        }
        seen |= bit;
    }
    Ok(())
}

fn unreadable(text: &str) -> CardError {
    CardError::Unreadable(text.chars().take(24).collect())
}

fn is_separator(c: char) -> bool {
    !c.is_ascii_alphanumeric()
        && (c.is_whitespace() || ",;.|/-_:[](){}\"'`“”„‘’\u{feff}".contains(c))
}

/// The selectors that turn a suit symbol into an emoji, or back.
fn is_presentation(c: char) -> bool {
    matches!(c, '\u{fe0e}' | '\u{fe0f}')
}

fn take_card(rest: &mut &str) -> Option<Card> {
    let mut take = || {
        let mut chars =
            rest.strip_prefix('1').filter(|after| after.starts_with('0')).unwrap_or(rest).chars();
        let c = chars.next()?;
        *rest = chars.as_str().trim_start_matches(is_presentation);
        Some(c)
    };
    let first = take()?;
    let second = take()?;
    let (rank, suit) = match Rank::from_char(first) {
        Some(rank) => (rank, Suit::from_char(second)?),
        None => (Rank::from_char(second)?, Suit::from_char(first)?),
    };
    Some(Card { rank, suit })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        match parse_cards(text) {
            Ok(cards) => cards.iter().map(Card::to_string).collect::<Vec<_>>().join(" "),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn every_usual_spelling_gives_the_same_cards() {
        for text in [
            "JC 0H",
            "jc,10h",
            "CJ.HT",
            "[\"J♣\", '10♥']",
            "♣\u{fe0f}J ♥\u{fe0f}10",
            "JcTh",
            "Kreuz Bube, Herz Zehn",
            "eichel-unter ROT 10",
            "Jack of Clubs, ten of hearts",
            "Kreuzbube 10H",
            "♣B ♥ 10",
            "U♣ Herz10",
            "\u{feff}JC\tH10\r",
        ] {
            assert_eq!(read(text), "JC 10H", "{text}");
        }
    }

    #[test]
    fn a_rank_after_a_suit_is_no_short_card_and_other_short_cards_keep_their_meaning() {
        assert_eq!(
            read("Karo As, AS, Herz acht, ♦D, DA, Gru\u{308}n Ober, Pik KÖNIG"),
            "AD AS 8H QD AD QS KS"
        );
        assert!(read("Pik Bueb").starts_with("\"Pik Bueb\" is not a card"));
        assert!(read("Pik Bube Herz").starts_with("\"Herz\" is not a card"));
    }

    #[test]
    fn the_word_that_is_no_card_is_named() {
        for word in ["JX", "1C", "J", "11H", "100C", "é"] {
            assert!(read(&format!("AS {word}")).starts_with(&format!("{word:?} is not a card")));
        }
    }
}
