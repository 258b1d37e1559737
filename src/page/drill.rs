//! The bidding drill, with cards and buttons.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Page, Reply, wire};
use crate::games::cards::Suit;
use crate::games::skat::Bid;
use crate::phrases::{self, Tongue};
use crate::prompt::Quiz;
use crate::shell::Error;
use crate::tutor::drill::parse_bid;

const HANDS: u32 = 10;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// The hand on the table. After the last, it starts again.
    Look {},
    Hint {},
    Bid {
        bid: String,
    },
}

impl Page {
    pub(super) fn drill(&mut self, action: Action, tongue: Tongue) -> Reply {
        self.quiz.take_if(|quiz| quiz.is_over());
        if let Action::Look {} = action {
            self.quiz.get_or_insert_with(|| Quiz::new(&self.options, HANDS));
        }
        let gone = || Error::new(tongue.word(phrases::HAND_IS_GONE));
        let quiz = self.quiz.as_mut().ok_or_else(gone)?;
        quiz.tongue = tongue;
        Ok(match action {
            Action::Look {} => {
                let group =
                    |cards: &[_]| cards.iter().map(|it| wire::card(it, tongue)).collect::<Json>();
                json!({
                    "title": quiz.title(),
                    "hands": HANDS,
                    "marks": quiz.marks(),
                    "groups": quiz.groups().map(group).collect::<Json>(),
                    "rule": quiz.rule().map(|step| step.replace("\n  ", "")),
                    "suits": Suit::ALL.map(|suit| bids_in(suit, tongue)),
                    "pass": Bid::Pass.said_in(tongue),
                })
            }
            Action::Hint {} => wire::text(&quiz.hint()),
            Action::Bid { bid } => {
                let bid =
                    parse_bid(&bid).ok_or_else(|| Error::new(tongue.word(phrases::NO_BID)))?;
                let verdict = wire::text(&quiz.mark(bid));
                let score = quiz.is_over().then(|| wire::text(&quiz.score()));
                json!({ "marks": quiz.marks(), "verdict": verdict, "score": score })
            }
        })
    }
}

fn bids_in(suit: Suit, tongue: Tongue) -> Json {
    let bid =
        |value| json!({ "value": value, "bid": Bid::Play { value, trump: suit }.said_in(tongue) });
    json!({ "suit": suit.symbol(), "isRed": suit.is_red(), "bids": Bid::values_in(suit).map(bid) })
}
