//! Advice on ten cards that were tapped.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Page, Reply, wire};
use crate::games::cards::{Rank, Suit};
use crate::games::skat::deck;
use crate::phrases::Tongue;
use crate::report::Console;
use crate::shell::Shell;

const HAND_SIZE: usize = 10;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// A row of cards for each suit.
    Deck {},
    Advise {
        cards: Vec<String>,
        seat: String,
    },
}

impl Page {
    pub(super) fn advise(&self, action: Action, tongue: Tongue) -> Reply {
        match action {
            Action::Deck {} => {
                let mut cards = deck();
                cards.sort_by_key(|card| {
                    std::cmp::Reverse((card.rank == Rank::Jack, card.points(), card.rank))
                });
                let row = |suit| {
                    let cards = cards.iter().filter(|card| card.suit == suit);
                    cards.map(|card| wire::card(card, tongue)).collect::<Json>()
                };
                Ok(json!({ "rows": Suit::ALL.map(row), "handSize": HAND_SIZE }))
            }
            Action::Advise { cards, seat } => {
                let shell = Shell::new(self.speaking(tongue));
                let advice = shell.call("skat_advice", &[json!(cards), json!({ "seat": seat })])?;
                Ok(wire::text(&advice.view(self.screen.width())?))
            }
        }
    }
}
