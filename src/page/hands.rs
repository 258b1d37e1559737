//! Poker hands that are tapped: a session's, and their equities.

use super::log::receipt;
use super::protocol::{self, Equities, HandAt, HandForm, NotedHand, Piles, Receipt, Street};
use super::session_form::Form;
use super::{Page, Result, wire};
use crate::games::cards::{Card, Rank, Suit};
use crate::games::poker::equity::{Equity, Player, equity};
use crate::games::poker::range::{self, Combo};
use crate::games::poker::{self, read_cards, set_of};
use crate::keeper::{Keeper, Written};
use crate::report::{Text, fixed};
use crate::shell::Error;
use crate::track::{self, Amount, Cards, Currency, Hand, Money, Session, SessionId};
use crate::track::{overview, refusal, refuse};

/// Each with the number of cards on the board.
const STREETS: [(&str, usize); 4] = [("preflop", 0), ("flop", 3), ("turn", 4), ("river", 5)];

impl Page {
    /// A suit after the other, each from the ace down.
    pub(super) fn poker_deck(&self) -> Result<Vec<Vec<protocol::Card>>> {
        let row = |suit| {
            let ranks = Rank::ALL.into_iter().rev();
            ranks.map(|rank| wire::card(&Card { rank, suit }, self.tongue)).collect()
        };
        Ok([Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs].map(row).into())
    }

    /// The equity of one's own cards on each street so far. A `range` is one more opponent.
    pub(super) fn equities(&self, piles: Piles, range: String) -> Result<Equities> {
        let range = range.trim();
        if let Some(lacking) = lacking(&piles, range) {
            return Ok(Equities::Unknown { lacking });
        }

        let board = cards_of(&piles.board).map_err(Error::new)?;
        let players = players(&piles, range).map_err(Error::new)?;
        let mut streets = Vec::new();
        for (name, size) in STREETS.into_iter().filter(|(_, size)| *size <= board.len()) {
            let shares = self.options.watch(|| equity(&players, &board[..size], &[]));
            streets.push(street(name, &shares.map_err(Error::new)?.0[0]));
        }
        Ok(Equities::Known { streets })
    }

    pub(super) fn hands(&self, session: i64) -> Result<Vec<NotedHand>> {
        self.keep(|keeper| {
            let session = keeper.log().session(SessionId(session))?;
            let currency = session.currency.or(keeper.log().usual_currency()?);
            let hands = session.play.hands.iter().zip(1..);
            Ok(hands.map(|(hand, place)| noted(hand, place, currency)).collect())
        })
    }

    /// Without `at`, it is a new hand.
    pub(super) fn save_hand(
        &self,
        session: i64,
        at: Option<HandAt>,
        typed: HandForm,
    ) -> Result<Receipt> {
        self.keep(|keeper| {
            let form = self.session_form(keeper)?;
            let session = keeper.log().session(SessionId(session))?;
            if let Some(at) = at {
                let place = place_in(&session, &at)?;
                let alter = |hand: &mut _, currency: &mut _| fill(hand, currency, &typed, &form);
                return receipt(keeper, keeper.edit_hand(session.id, place, alter)?, false);
            }

            let mut hand = Hand::of(Cards::Poker(Vec::new()));
            let mut currency = session.currency;
            fill(&mut hand, &mut currency, &typed, &form)?;
            add_hand(keeper, &session, hand, currency)
        })
    }

    pub(super) fn delete_hand(&self, session: i64, at: HandAt) -> Result<Receipt> {
        self.keep(|keeper| {
            let session = keeper.log().session(SessionId(session))?;
            let deleted = keeper.delete_hand(session.id, place_in(&session, &at)?)?;
            let said = format!("Deleted the hand {}", deleted.value.hand.name());
            Ok(Receipt::of(&Text::plain(said), deleted.change))
        })
    }
}

fn cards_of(codes: &[String]) -> poker::Result<Vec<Card>> {
    if codes.is_empty() { Ok(Vec::new()) } else { read_cards(&codes.join(" ")) }
}

/// What is still to be tapped before there is an equity.
fn lacking(Piles { own, board, against }: &Piles, range: &str) -> Option<&'static str> {
    if ![2, 4].contains(&own.len()) {
        Some("Tap your two cards, or four in Omaha.")
    } else if !STREETS.iter().any(|(_, size)| *size == board.len()) {
        Some("A board has three, four or five cards.")
    } else if !against.len().is_multiple_of(own.len()) {
        Some("Each opponent needs as many cards as you.")
    } else if against.is_empty() && range.is_empty() {
        Some("An equity needs an opponent.")
    } else {
        None
    }
}

fn players(piles: &Piles, range: &str) -> poker::Result<Vec<Player>> {
    let size = piles.own.len();
    let mut players = Vec::new();
    for codes in piles.own.chunks(size).chain(piles.against.chunks(size)) {
        let cards = set_of(&cards_of(codes)?)?;
        players.push(Player { name: codes.join(" "), range: vec![Combo { cards, weight: 1.0 }] });
    }
    if !range.is_empty() {
        players.push(Player { name: range.into(), range: range::read(range)? });
    }
    Ok(players)
}

fn street(name: &'static str, own: &Equity) -> Street {
    let about = if own.error > 0.0 { "≈" } else { "" };
    let percent = |share: f64| format!("{about}{}%", fixed(100.0 * share, 1));
    Street { name, equity: percent(own.equity), win: percent(own.win), tie: percent(own.tie) }
}

fn noted(hand: &Hand, place: i64, currency: Option<Currency>) -> NotedHand {
    let codes = |cards: Option<&Cards>| match cards {
        Some(Cards::Poker(cards)) => cards.iter().map(Card::to_string).collect(),
        _ => Vec::new(),
    };
    let figure = |amount: Option<Amount>| {
        amount.map(|it| Money::new(it.abs(), None).figure()).unwrap_or_default()
    };
    let form = HandForm {
        piles: Piles {
            own: codes(Some(&hand.cards)),
            board: codes(hand.board.as_ref()),
            against: codes(hand.against.as_ref()),
        },
        won: figure(hand.net.filter(|net| *net >= Amount::ZERO)),
        lost: figure(hand.net.filter(|net| *net < Amount::ZERO)),
        pot: figure(hand.pot),
        position: hand.position.clone().unwrap_or_default(),
        note: hand.note.clone().unwrap_or_default(),
    };

    let result = hand.net.map(|net| overview::result(Money::new(net, currency)));
    NotedHand {
        at: HandAt { place, name: hand.name() },
        form,
        result: wire::text(&result.unwrap_or_default()),
    }
}

/// Another tab may have deleted a hand, and so moved the later ones up.
fn place_in(session: &Session, HandAt { place, name }: &HandAt) -> track::Result<i64> {
    match session.play.index_of_hand(*place) {
        Ok(index) if session.play.hands[index].name() == *name => Ok(*place),
        _ => refuse!(
            "nothing was stored, since the session's hands have changed: open this one again"
        ),
    }
}

fn fill(
    hand: &mut Hand,
    currency: &mut Option<Currency>,
    typed: &HandForm,
    form: &Form,
) -> track::Result<()> {
    let pile = |codes: &[String]| -> track::Result<Option<Cards>> {
        let cards = cards_of(codes).map_err(|error| refusal!("{error}"))?;
        Ok((!cards.is_empty()).then_some(Cards::Poker(cards)))
    };
    match (pile(&typed.piles.own)?, &hand.cards) {
        (Some(own), _) if typed.piles.own.len() > 1 => hand.cards = own,
        // Its values cannot be tapped, so they stay.
        (None, Cards::BlackJoe(_)) => {}
        _ => refuse!("tap your own cards first: two, or four in Omaha"),
    }
    hand.board = pile(&typed.piles.board)?;
    hand.against = pile(&typed.piles.against)?;

    hand.pot = form.amount(&typed.pot, currency)?;
    hand.net = match (form.amount(&typed.won, currency)?, form.amount(&typed.lost, currency)?) {
        (Some(_), Some(_)) => refuse!("a hand is either won or lost: empty one of the two"),
        (won, lost) => won.or(lost.map(|lost| lost.abs().negated())),
    };
    hand.position = Some(typed.position.clone());
    hand.note = Some(typed.note.clone());
    Ok(())
}

fn add_hand(
    keeper: &Keeper,
    session: &Session,
    hand: Hand,
    currency: Option<Currency>,
) -> track::Result<Receipt> {
    let index = session.play.hands.len();
    let is_running = keeper.log().running()?.is_some_and(|running| running.id == session.id);
    let written = if is_running {
        let Written { value, change } = keeper.record_hand(hand, currency)?;
        Written { value: value.played_hand(index), change }
    } else {
        let Written { value, change } = keeper.edit_session(session.id, |draft| {
            draft.currency = currency;
            draft.play.hands.push(hand);
            Ok(())
        })?;
        Written { value: value.played_hand(index), change }
    };
    receipt(keeper, written, false)
}
