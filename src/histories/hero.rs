//! A deal from one player's seat.

use super::deal::{Deal, Seat};
use super::hand::Variant;
use super::header::Header;
use super::scan::{self, Cents};
use super::{Conduct, OnlineHand, Position};
use crate::games::cards::Card;
use crate::track::{Amount, Money};

/// The hand as the player at this index saw it, worth what it netted. None if its amounts are too
/// large to be money.
pub fn view(header: &Header, deal: &Deal, hero: usize) -> Option<OnlineHand> {
    let seat = &deal.seats[hero];
    let net = amount(seat.collected + seat.beside_pot - seat.put_in)?;
    let position = position(deal, hero);

    Some(OnlineHand {
        id: header.id,
        time: header.time,
        table: scan::text_of(deal.table),
        game: deal.terms.game,
        stakes: deal.terms.stakes,
        big_blind: deal.big_blind(),
        played_for: deal.terms.played_for,
        position,
        cards: scan::cards(seat.cards).collect(),
        board: deal.board.clone(),
        against: shown_by_others(deal, hero),
        put_in: amount(seat.put_in)?,
        pot: amount(deal.pot())?,
        net,
        worth: Money::new(net, None),
        bounties: amount(seat.bounties)?,
        conduct: conduct(deal, seat, position),
    })
}

fn amount(cents: Cents) -> Option<Amount> {
    Amount::try_from(cents).ok()
}

fn shown_by_others(deal: &Deal, hero: usize) -> Vec<Card> {
    let mut cards = Vec::new();
    for (index, seat) in deal.seats.iter().enumerate() {
        if seat.has_shown && index != hero {
            cards.extend(scan::cards(seat.cards));
        }
    }
    cards
}

fn conduct(deal: &Deal, seat: &Seat, position: Position) -> Conduct {
    let showdown = seat.is_left() && deal.seats.iter().filter(|it| it.is_left()).count() > 1;
    Conduct {
        showdown,
        walk: position == Position::BigBlind && !seat.has_acted && !showdown,
        collected: seat.collected > 0,
        ..seat.conduct
    }
}

/// The blinds are those who posted them, since a button or a small blind may be dead. The others
/// are named backwards from the last to act.
fn position(deal: &Deal, hero: usize) -> Position {
    let order = playing_from_button(deal);
    let place = order.iter().position(|index| *index == hero).unwrap_or(0);

    // A newcomer's extra big blind comes later in the order. A player whom the ante put all in
    // posts none. A bomb pot has no blinds but still their seats, and short deck has neither.
    let posted = order.iter().position(|index| deal.seats[*index].has_posted_big_blind);
    let small_blind = order.iter().position(|index| Some(*index) == deal.small_blind);
    let after_small_blind = small_blind.map(|place| (place + 1) % order.len());
    let has_blinds = deal.terms.game.variant != Variant::ShortDeck;
    let by_seat = has_blinds.then_some(usize::from(order.len() > 2));
    let big_blind = posted.or(after_small_blind).or(by_seat);

    match big_blind {
        Some(big_blind) if place == big_blind => return Position::BigBlind,
        Some(_) if order.len() == 2 => return Position::Button,
        Some(big_blind) if place < big_blind => return Position::SmallBlind,
        _ => {}
    }

    let earlier = place - big_blind.map_or(0, |place| place + 1);
    match order.len().saturating_sub(place + 1) {
        0 => Position::Button,
        1 => Position::Cutoff,
        2 => Position::Hijack,
        3 if earlier > 0 => Position::Lojack,
        _ => Position::UnderTheGun(earlier as u8),
    }
}

/// The indexes of those who play, from the button's left round to the button.
fn playing_from_button(deal: &Deal) -> Vec<usize> {
    let seats = &deal.seats;
    let first = match deal.button {
        Some(button) => seats.iter().position(|seat| seat.number > button),
        None => deal.small_blind.or_else(|| seats.iter().position(|it| it.has_posted_big_blind)),
    };

    let first = first.unwrap_or(0);
    let mut order = Vec::with_capacity(seats.len());
    order.extend((first..seats.len()).chain(0..first).filter(|index| seats[*index].is_playing));
    order
}
