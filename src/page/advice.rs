//! Advice on ten cards that were tapped.

use super::protocol::{Deck, Seat, Text};
use super::{Page, Result, wire};
use crate::games::cards::{Rank, Suit, parse_cards};
use crate::games::skat::advice::Advice;
use crate::games::skat::{Hand, deck};
use crate::shell::Error;

const HAND_SIZE: usize = 10;

impl Page {
    /// A row of cards for each suit.
    pub(super) fn deck(&self) -> Result<Deck> {
        let mut cards = deck();
        cards.sort_by_key(|it| std::cmp::Reverse((it.rank == Rank::Jack, it.points(), it.rank)));
        let row = |suit| {
            let cards = cards.iter().filter(|card| card.suit == suit);
            cards.map(|card| wire::card(card, self.tongue)).collect()
        };
        Ok(Deck { rows: Suit::ALL.map(row).into(), hand_size: HAND_SIZE })
    }

    pub(super) fn advise(&self, cards: Vec<String>, seat: Seat) -> Result<Text> {
        let cards = parse_cards(&cards.join(" ")).map_err(Error::new)?;
        let hand = Hand::of_ten(&cards).map_err(Error::new)?;
        let advice = self.options.watch(|| Advice::on(hand, seat as usize))?;
        Ok(wire::text(&advice.to_text(self.tongue)))
    }
}
