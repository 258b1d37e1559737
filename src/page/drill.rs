//! The bidding drill, with cards and buttons.

use super::protocol::{BidKey, Hand, MarkedBid, SuitKeys, Text};
use super::{Page, Result, wire};
use crate::games::cards::Suit;
use crate::games::skat::Bid;
use crate::phrases::{self, Tongue};
use crate::prompt::Quiz;
use crate::shell::Error;
use crate::tutor::drill::parse_bid;

const HANDS: u32 = 10;

impl Page {
    fn quiz(&mut self) -> Result<&mut Quiz> {
        let gone = || Error::new(self.tongue.word(phrases::HAND_IS_GONE));
        let quiz = self.quiz.as_mut().filter(|quiz| !quiz.is_over()).ok_or_else(gone)?;
        quiz.tongue = self.tongue;
        Ok(quiz)
    }

    /// The hand on the table. After the last, it starts again.
    pub(super) fn drill_hand(&mut self) -> Result<Hand> {
        if self.quiz.as_ref().is_none_or(Quiz::is_over) {
            self.quiz = Some(Quiz::new(&self.options, HANDS));
        }
        let quiz = self.quiz()?;
        let tongue = quiz.tongue;
        let group = |cards: &[_]| cards.iter().map(|it| wire::card(it, tongue)).collect();
        Ok(Hand {
            title: quiz.title(),
            hands: HANDS,
            marks: quiz.marks().into(),
            groups: quiz.groups().map(group).collect(),
            rule: quiz.rule().map(|step| step.replace("\n  ", "")).into(),
            suits: Suit::ALL.map(|suit| bids_in(suit, tongue)).into(),
            pass: Bid::Pass.said_in(tongue),
        })
    }

    pub(super) fn drill_hint(&mut self) -> Result<Text> {
        Ok(wire::text(&self.quiz()?.hint()))
    }

    pub(super) fn drill_bid(&mut self, bid: String) -> Result<MarkedBid> {
        let quiz = self.quiz()?;
        let bid = parse_bid(&bid).ok_or_else(|| Error::new(quiz.tongue.word(phrases::NO_BID)))?;
        let verdict = wire::text(&quiz.mark(bid));
        let score = quiz.is_over().then(|| wire::text(&quiz.score()));
        Ok(MarkedBid { marks: quiz.marks().into(), verdict, score })
    }
}

fn bids_in(suit: Suit, tongue: Tongue) -> SuitKeys {
    let key = |value| BidKey { value, bid: Bid::Play { value, trump: suit }.said_in(tongue) };
    let bids = Bid::values_in(suit).map(key).into();
    SuitKeys { suit: suit.symbol(), is_red: suit.is_red(), bids }
}
