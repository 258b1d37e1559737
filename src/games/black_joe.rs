//! Black Joe, where the aim is a hand that averages seven.

use std::fmt;

use num_rational::Ratio;

use super::{joined, listed};
use crate::report::{Style, Text};

const JACK: i64 = 11;

/// The hand is too short for the question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TooFewCards {
    /// An average needs a card.
    #[error("the hand is empty, and no cards have no average")]
    Empty,
    /// Even and odd places need a card each.
    #[error("the hand needs at least two cards, one at an even place and one at an odd place")]
    FewerThanTwo,
}

/// The mean of the cards.
pub fn card_average(hand: &[i64]) -> Result<f64, TooFewCards> {
    Ok(Mean::of(hand)?.to_float())
}

/// Whether the mean equals the mean of the first and last cards, or the card in the middle place.
pub fn approx_average(hand: &[i64]) -> Result<bool, TooFewCards> {
    Ok(Estimates::of(hand)?.either_is_right())
}

/// Whether the cards at even and at odd indexes have the same mean.
pub fn average_even_odd(hand: &[i64]) -> Result<bool, TooFewCards> {
    Ok(Halves::of(hand)?.are_level())
}

/// The hand, with a jack (11) at its end doubled.
pub fn maybe_double_last(hand: &[i64]) -> Vec<i64> {
    match hand {
        [before @ .., JACK] => [before, &[2 * JACK]].concat(),
        _ => hand.to_vec(),
    }
}

pub(crate) fn doubling_working(hand: &[i64]) -> Text {
    Text::plain(match hand.last() {
        Some(&JACK) => format!("the last card is a jack: {JACK} × 2 = {}", 2 * JACK),
        Some(last) => format!("the last card is {last}, not a jack ({JACK}): nothing changes"),
        None => "there is no last card: nothing changes".to_owned(),
    })
}

/// A mean kept as its sum and count, so that it compares exactly.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Mean {
    sum: i128,
    count: i128,
}

impl Mean {
    pub fn of(cards: &[i64]) -> Result<Self, TooFewCards> {
        let sum = cards.iter().map(|&card| i128::from(card)).sum();
        let count = cards.len() as i128;
        if count == 0 { Err(TooFewCards::Empty) } else { Ok(Self { sum, count }) }
    }

    fn exact(self) -> Ratio<i128> {
        Ratio::new(self.sum, self.count)
    }

    pub fn to_float(self) -> f64 {
        self.sum as f64 / self.count as f64
    }

    pub fn working(self, cards: &[i64]) -> Text {
        Text::plain(format!("{} = {}\n{self}", joined(cards, " + "), self.sum))
    }
}

impl fmt::Display for Mean {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} / {} = {:?}", self.sum, self.count, self.to_float())
    }
}

/// The two quick guesses at a hand's mean.
pub(crate) struct Estimates {
    mean: Mean,
    first: i64,
    last: i64,
    middle: i64,
}

impl Estimates {
    pub fn of(hand: &[i64]) -> Result<Self, TooFewCards> {
        let mean = Mean::of(hand)?;
        Ok(Self { mean, first: hand[0], last: hand[hand.len() - 1], middle: hand[hand.len() / 2] })
    }

    fn ends(&self) -> Mean {
        Mean { sum: i128::from(self.first) + i128::from(self.last), count: 2 }
    }

    fn ends_are_right(&self) -> bool {
        self.ends().exact() == self.mean.exact()
    }

    fn middle_is_right(&self) -> bool {
        Ratio::from(i128::from(self.middle)) == self.mean.exact()
    }

    pub fn either_is_right(&self) -> bool {
        self.ends_are_right() || self.middle_is_right()
    }

    pub fn working(&self) -> Text {
        let Self { mean, first, last, middle } = self;
        let ends = format!("first and last: ({first} + {last}) / 2 = {:?}", self.ends().to_float());
        let lines = [
            Text::plain(format!("mean:           {mean}")),
            judged(ends, self.ends_are_right()),
            judged(format!("middle card:    {middle}"), self.middle_is_right()),
        ];
        Text::join(lines, "\n")
    }
}

/// A hand dealt into its even and its odd places.
pub(crate) struct Halves([(Vec<i64>, Mean); 2]);

impl Halves {
    pub fn of(hand: &[i64]) -> Result<Self, TooFewCards> {
        let half = |from: usize| {
            let cards: Vec<i64> = hand.iter().copied().skip(from).step_by(2).collect();
            Mean::of(&cards).map(|mean| (cards, mean)).map_err(|_| TooFewCards::FewerThanTwo)
        };
        Ok(Self([half(0)?, half(1)?]))
    }

    pub fn are_level(&self) -> bool {
        let [(_, even), (_, odd)] = &self.0;
        even.exact() == odd.exact()
    }

    pub fn working(&self) -> Text {
        let [(evens, even), (odds, odd)] = &self.0;
        let first = Text::plain(format!("places 0, 2, …: {}, mean {even}", listed(evens)));
        let second =
            judged(format!("places 1, 3, …: {}, mean {odd}", listed(odds)), self.are_level());
        Text::join([first, second], "\n")
    }
}

fn judged(line: String, is_same: bool) -> Text {
    let (style, verdict) =
        if is_same { (Style::Good, "the same") } else { (Style::Bad, "different") };
    Text::plain(line + ", ").with(style, verdict)
}
