//! The bidding drill, with cards and buttons.

use super::protocol::{BidKey, Hand, SuitKeys};
use super::{Page, Result, wire};
use crate::games::cards::Suit;
use crate::games::random::Random;
use crate::games::skat::Bid;
use crate::phrases::Tongue;
use crate::prompt::Quiz;
use crate::report::Text;
use crate::tutor::drill::{Drill, parse_bid};

const HANDS: u32 = 10;

impl Page {
    /// The hand that follows these bids. The drill is played again from its seed, so that the
    /// page's address can hold all of it.
    pub(super) fn drill(&self, seed: u32, bids: Vec<String>) -> Result<Hand> {
        let tongue = self.tongue;
        let drill = Drill::new(Random::seeded(seed.into()), true);
        let mut quiz = Quiz::new(&self.in_tongue(), drill, HANDS);
        let bids = bids.iter().map_while(|it| parse_bid(it)).take(HANDS as usize);
        let verdict = bids.fold(Text::new(), |_, bid| quiz.mark(bid));
        let group = |cards: &[_]| cards.iter().map(|it| wire::card(it, tongue)).collect();
        Ok(Hand {
            title: quiz.title(),
            hands: HANDS,
            marks: quiz.marks().into(),
            verdict: wire::text(&verdict),
            score: quiz.is_over().then(|| wire::text(&quiz.score())),
            groups: quiz.groups().map(group).collect(),
            hints: quiz.question.hints(tongue),
            rule: quiz.rule().map(|step| step.replace("\n  ", "")).into(),
            suits: Suit::ALL.map(|suit| bids_in(suit, tongue)).into(),
            pass: Bid::Pass.said_in(tongue),
        })
    }
}

fn bids_in(suit: Suit, tongue: Tongue) -> SuitKeys {
    let key = |value| BidKey { value, bid: Bid::Play { value, trump: suit }.said_in(tongue) };
    let bids = Bid::values_in(suit).map(key).into();
    SuitKeys { suit: suit.symbol(), is_red: suit.is_red(), bids }
}
