//! Telling which of two summaries of one tournament is the later.

use crate::track::{Amount, FieldValue, Session};

/// The field for the size of a tournament.
pub const ENTRANTS: &str = "entrants";
/// The field for where the player finished.
pub const PLACE: &str = "place";

/// All of it only grows as a tournament goes on. Earlier fields weigh more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fullness {
    entries: u32,
    entrants: i64,
    bounties: Option<Amount>,
    buy_in: Option<Amount>,
    cash_out: Option<Amount>,
    has_place: bool,
}

impl Fullness {
    pub fn of(tournament: &Session) -> Self {
        let fields = &tournament.labels.fields;
        let entrants = match fields.get(ENTRANTS) {
            Some(FieldValue::Whole(entrants)) => *entrants,
            _ => 0,
        };
        Self {
            entries: tournament.entries.map_or(0, u32::from),
            entrants,
            bounties: tournament.bounties,
            buy_in: tournament.buy_in,
            cash_out: tournament.cash_out,
            has_place: fields.contains_key(PLACE),
        }
    }

    /// For where the buy-in or the cash-out may be one that the player has typed.
    pub fn without_amounts(self) -> Self {
        Self { buy_in: None, cash_out: None, ..self }
    }
}
