//! The bidding drill: which hands to deal, and how to read an answer.

use crate::games::cards::{Card, Suit, names};
use crate::games::random::Random;
use crate::games::skat::{Appraisal, Bid, FEWEST_TRUMPS, Hand, deck};
use crate::phrases::{self, Tongue};

/// What a hand teaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    With,
    Without,
    OneTrumpShort,
    NoSideAce,
    Hopeless,
}

/// How often each kind is dealt. Left to chance, nine hands in ten would be a plain pass.
const MIX: [(Kind, usize); 5] = [
    (Kind::With, 8),
    (Kind::Without, 8),
    (Kind::OneTrumpShort, 3),
    (Kind::NoSideAce, 3),
    (Kind::Hopeless, 2),
];

impl Kind {
    fn of(hand: &Appraisal) -> Kind {
        match (hand.trumps >= FEWEST_TRUMPS, hand.has_side_ace) {
            (true, true) if hand.has_top_jack => Kind::With,
            (true, true) => Kind::Without,
            (true, false) => Kind::NoSideAce,
            (false, true) if hand.trumps + 1 == FEWEST_TRUMPS => Kind::OneTrumpShort,
            (false, _) => Kind::Hopeless,
        }
    }
}

pub struct Question {
    pub cards: Vec<Card>,
    pub appraisal: Appraisal,
}

impl Question {
    /// The steps of the rule, each stopping short of the bid.
    pub fn hints(&self, tongue: Tongue) -> Vec<String> {
        let Appraisal { trump, trumps, run, .. } = self.appraisal;
        let suit = trump.name_in(tongue);
        let trumps = tongue.count(trumps, phrases::TRUMPS);
        let mut hints = vec![
            tongue.say(phrases::HINT_TRUMP, &[&suit, &FEWEST_TRUMPS]),
            tongue.say(phrases::HINT_PLAY, &[&trumps, &FEWEST_TRUMPS, &suit]),
        ];
        if self.appraisal.bid() != Bid::Pass {
            let with = self.appraisal.with_or_without(tongue);
            hints.push(tongue.say(phrases::HINT_VALUE, &[&with, &run, &trump.base_value()]));
        }
        hints
    }
}

pub struct Drill {
    random: Random,
    /// Whether the hands depend on the answers.
    adapts: bool,
    last_missed: Option<Kind>,
}

impl Drill {
    pub fn new(random: Random, adapts: bool) -> Self {
        Self { random, adapts, last_missed: None }
    }

    pub fn deal(&mut self) -> Question {
        let mix: Vec<Kind> =
            MIX.into_iter().flat_map(|(kind, weight)| std::iter::repeat_n(kind, weight)).collect();
        let again = self.last_missed.filter(|_| self.adapts && self.random.below(3) == 0);
        let wanted = again.unwrap_or_else(|| mix[self.random.below(mix.len())]);
        let mut cards = deck();
        loop {
            self.random.shuffle(&mut cards);
            let hand = Hand::new(&cards[..10]).unwrap_or_default();
            let appraisal = Appraisal::of_hand(hand);
            if Kind::of(&appraisal) == wanted {
                return Question { cards: hand.sorted(), appraisal };
            }
        }
    }

    /// Whether the answer is right. A missed kind comes up more often, until one of it is got right.
    pub fn mark(&mut self, question: &Question, answer: Bid) -> bool {
        let kind = Kind::of(&question.appraisal);
        let is_right = answer == question.appraisal.bid();
        self.last_missed =
            if is_right { self.last_missed.filter(|&missed| missed != kind) } else { Some(kind) };
        is_right
    }
}

/// Reads "36 clubs", "36c", "♣ 36", "36 Kreuz", "pass" or "passe".
pub fn parse_bid(typed: &str) -> Option<Bid> {
    let typed = names::folded(typed);
    let is_noise = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,!".contains(c);
    let word = typed.replace(is_noise, "");
    let numbers: Vec<&str> =
        typed.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    let is_meant = |suit: &Suit| {
        suit.name().to_lowercase().starts_with(&word)
            || word.parse().ok().and_then(Suit::from_char) == Some(*suit)
    };
    // The start of an English name comes first; another must fit only one suit.
    let in_german = || {
        let fits = |names: &[&str]| names.iter().any(|name| name.starts_with(&word));
        let mut fitting = names::SUITS.iter().filter(|(_, names)| fits(names));
        fitting.next().filter(|_| fitting.next().is_none()).map(|(suit, _)| *suit)
    };
    match numbers[..] {
        [] if matches!(&*word, "pass" | "p" | "passe" | "passen" | "weg") => Some(Bid::Pass),
        [digits] if !word.is_empty() => Some(Bid::Play {
            value: digits.parse().ok()?,
            trump: Suit::ALL.into_iter().find(is_meant).or_else(in_german)?,
        }),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_read_as_children_type_them() {
        let clubs = Some(Bid::Play { value: 36, trump: Suit::Clubs });
        for typed in
            ["36 clubs", "36 c", "36C", " Club 36 ", "36♣", "36 Kreuz", "36 kr", "Eichel 36"]
        {
            assert_eq!(parse_bid(typed), clubs, "{typed}");
        }
        assert_eq!(parse_bid("PASS!"), Some(Bid::Pass));
        for typo in ["", "36", "clubs", "36 clbus", "36 k", "3 6 c", "pas s 1", "99999999999 c"] {
            assert_eq!(parse_bid(typo), None, "{typo}");
        }
    }

    fn share(drill: &mut Drill, is_counted: fn(&Appraisal) -> bool) -> f64 {
        (0..300).filter(|_| is_counted(&drill.deal().appraisal)).count() as f64 / 300.0
    }

    #[test]
    fn two_hands_in_three_are_playable_and_a_missed_kind_comes_back() {
        let mut drill = Drill::new(Random::seeded(1), true);
        assert!((0.58..0.75).contains(&share(&mut drill, |hand| hand.bid() != Bid::Pass)));
        drill.last_missed = Some(Kind::NoSideAce);
        assert!(share(&mut drill, |hand| Kind::of(hand) == Kind::NoSideAce) > 0.3);
    }
}
