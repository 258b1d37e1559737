//! What an all-in nets on average.

use super::deal::{Deal, Seat};
use super::hand::Variant;
use super::scan::{self, Cents};
use crate::games::cards::Card;
use crate::games::poker::PokerError;
use crate::games::poker::equity::heads_up;
use crate::guard::Stop;
use crate::track::Money;

/// None unless the hero and one other were all in before the river, with both hands shown.
pub fn of_all_in(deal: &Deal, hero: usize) -> Result<Option<Money>, Stop> {
    let seat = &deal.seats[hero];
    let Some(other) = opponent(deal, seat) else { return Ok(None) };

    let own: Vec<Card> = scan::cards(seat.cards).collect();
    let others: Vec<Card> = scan::cards(other.cards).collect();
    let equity = match heads_up(&own, &others, &deal.board[..deal.board_at_last_action]) {
        Ok(equity) => equity,
        Err(PokerError::Stopped(stop)) => return Err(stop),
        // No deck has these cards.
        Err(PokerError::Refused(_)) => return Ok(None),
    };

    // A side pot is the deeper player's whatever comes. The fees are spread evenly.
    let side_pot = side_pot(deal, seat, other);
    let sure = if seat.live > other.live { side_pot } else { 0 };
    let pot = deal.pot();
    let share = (equity * (pot - side_pot) as f64 + sure as f64) / pot as f64;

    let cents = share * deal.paid_out as f64 - seat.put_in as f64;
    Ok(Money::from_f64(cents / 100.0).ok())
}

fn opponent<'d>(deal: &'d Deal, hero: &Seat) -> Option<&'d Seat<'d>> {
    if !hero.has_shown || !hero.is_left() || deal.board_at_last_action == 5 {
        return None;
    }

    // The equity is that of the high hand on one board, from a whole deck.
    let game = deal.terms.game;
    let is_plain =
        !matches!(game.variant, Variant::ShortDeck | Variant::SplitHoldem | Variant::Courchevel);
    if !is_plain || game.is_hi_lo || deal.is_played_on_two_boards || deal.has_cash_out {
        return None;
    }

    let mut others = deal.seats.iter().filter(|it| it.is_left() && it.number != hero.number);
    let other = others.next()?;
    let is_all_in = hero.is_all_in() || other.is_all_in();
    (others.next().is_none() && other.has_shown && is_all_in).then_some(other)
}

/// What the shorter of the two could not match.
fn side_pot(deal: &Deal, one: &Seat, other: &Seat) -> Cents {
    let short = if one.live < other.live { one } else { other };
    let unmatched = |seat: &Seat| match short.live {
        // The ante took all that they had.
        0 => seat.put_in - short.put_in,
        live => seat.live - live,
    };
    deal.seats.iter().map(|seat| unmatched(seat).max(0)).sum()
}
