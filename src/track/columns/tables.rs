//! The columns of each kind of record. Those that are exported stand in the export's order, which
//! is part of its format.

use std::borrow::Cow;

use super::Datum::{self, Empty, Names, Number, Truth, Whole};
use super::{Column, Format, RecordKind, Slot, Tabular, Viewpoint};
use crate::games::poker::equity::Equity;
use crate::games::skat::advice::Prospect;
use crate::games::skat::{Deal, Odds};
use crate::phrases::Tongue;
use crate::track::skat_list::{Entered, SkatList, Standing};
use crate::track::time::{Moment, in_hours};
use crate::track::{Amount, Bankroll, Cards, Currency, Hand, Logged, Money, Payment, Session};
use crate::track::{PlayedHand, State, Stats, Transaction};

/// Gives a type its columns: each a key, its value, and what differs from a plain column.
macro_rules! columns {
    ($type:ident { $($key:literal: $value:expr $(=> $($trait:ident($($arg:expr),*))+)?;)* }) => {
        impl Tabular for $type {
            const KIND: RecordKind = RecordKind::$type;
            const COLUMNS: &'static [Column<Self>] =
                &[$(Column::<Self>::new($key, $value)$($(.$trait($($arg),*))+)?),*];
        }
    };
}

columns! { Session {
    "id": |s, _| Whole(s.id.0) => no_export();
    "state": |s, _| text(state(&s.state)) => no_table() no_export();
    "date": |s, _| written(s.date) => form(0, "Date") slot(Slot::Date);
    "venue": |s, _| label(&s.labels.venue) => form(0, "Venue") slot(Slot::Label(|d| &mut d.labels.venue));
    "game": |s, _| label(&s.labels.game) => table(5) form(5, "Game") slot(Slot::Label(|d| &mut d.labels.game));
    "stakes": |s, _| label(&s.labels.stakes) => form(5, "Stakes") slot(Slot::Label(|d| &mut d.labels.stakes));
    "kind": |s, _| label(&s.labels.kind) => table(4) form(5, "Kind") slot(Slot::Label(|d| &mut d.labels.kind));
    "hours": hours => table(1) format(Format::TwoDecimals) form(4, "Hours") slot(Slot::Hours);
    "currency": |s, _| s.currency.map_or(Empty, written) => no_table() form(2, "Currency") slot(Slot::Currency);
    "buy_in": |s, from| money(s.buy_in, s.currency, from)
        => table(3) form(1, "Buy-in") slot(Slot::Amount(|d| &mut d.buy_in));
    "cash_out": |s, from| money(s.cash_out, s.currency, from)
        => table(3) form(1, "Cash-out") slot(Slot::Amount(|d| &mut d.cash_out));
    "net": |s, from| money((s.state == State::Finished).then_some(s.net), s.currency, from)
        => table(2) format(Format::Result) form(1, "Net") slot(Slot::Amount(|d| &mut d.net));
    "tags": |s, _| Names(&s.labels.tags)
        => table(6) format(Format::Names) form(6, "Tags, with commas between") slot(Slot::Tags);
    "note": |s, _| label(&s.labels.note) => table(6) form(6, "Note") slot(Slot::Label(|d| &mut d.labels.note));
    "start": |s, _| moment(&s.start) => no_table() form(3, "Start") slot(Slot::Time(|d| &mut d.start));
    "end": |s, _| moment(&s.end) => no_table() form(3, "End") slot(Slot::Time(|d| &mut d.end));
    "break_minutes": |s, _| Datum::Minutes(s.breaks.as_secs_f64() / 60.0)
        => no_table() form(4, "Breaks, in minutes") slot(Slot::BreakMinutes);
    "tables": |s, _| Datum::Tables(&s.play.tables) => no_table() slot(Slot::Tables);
    "rounds": |s, _| Datum::Rounds(&s.play.rounds) => no_table() slot(Slot::Rounds);
    "hands": |s, from| Datum::Hands(&s.play.hands, s.currency.or(from.home)) => no_table() slot(Slot::Hands);
    // The export gives each field a column of its own.
    "fields": |s, _| Datum::Fields(&s.labels.fields) => table(6) format(Format::Fields) no_export() slot(Slot::Fields);
}}

columns! { Hand {
    "round": |it, _| it.round.map_or(Empty, Whole);
    "position": |it, _| label(&it.position);
    "cards": |it, _| cards(Some(&it.cards)) => format(Format::Cards);
    "board": |it, _| cards(it.board.as_ref()) => format(Format::Cards);
    "against": |it, _| cards(it.against.as_ref()) => format(Format::Cards);
    "net": |it, from| money(it.net, None, from) => format(Format::Result);
    "note": |it, _| label(&it.note);
}}

columns! { PlayedHand {
    "session": |it, _| Whole(it.session.0);
    "date": |it, _| written(it.date);
    "round": |it, _| it.hand.round.map_or(Empty, Whole);
    "position": |it, _| label(&it.hand.position);
    "cards": |it, _| cards(Some(&it.hand.cards)) => format(Format::Cards);
    "board": |it, _| cards(it.hand.board.as_ref()) => format(Format::Cards);
    "against": |it, _| cards(it.hand.against.as_ref()) => format(Format::Cards);
    "net": |it, from| money(it.hand.net, it.currency, from) => format(Format::Result);
    "note": |it, _| label(&it.hand.note);
}}

columns! { Equity {
    "hand": |it, _| text(&it.hand);
    "equity": |it, _| Number(it.equity) => format(Format::Percent(2));
    "win": |it, _| Number(it.win) => format(Format::Percent(2));
    "tie": |it, _| Number(it.tie) => format(Format::Percent(2));
    "error": |it, _| Number(it.error) => format(Format::Margin);
}}

columns! { Transaction {
    "id": |it, _| Whole(it.id.0) => no_export();
    "date": |it, _| written(it.date);
    "kind": |it, _| text(it.kind.name());
    "amount": |it, from| money(Some(it.amount), it.currency, from);
    "currency": |it, _| it.currency.map_or(Empty, written) => no_table();
    "tags": |it, _| Names(&it.tags) => table(1) format(Format::Names);
    "note": |it, _| label(&it.note);
}}

columns! { Stats {
    "sessions": |it, _| count(it.sessions);
    "profit": |it, _| Datum::Money(it.profit) => format(Format::Result);
    "hours": |it, _| number(it.hours) => format(Format::TwoDecimals);
    "hourly": |it, _| number(it.hourly) => format(Format::TwoDecimals);
    "bb_per_hour": |it, _| number(it.bb_per_hour) => format(Format::TwoDecimals);
    "sd": |it, _| number(it.sd) => no_table() format(Format::TwoDecimals);
    "low": |it, _| number(it.interval.map(|(low, _)| low)) => format(Format::TwoDecimals);
    "high": |it, _| number(it.interval.map(|(_, high)| high)) => format(Format::TwoDecimals);
    "max_drawdown": |it, _| it.max_drawdown.map_or(Empty, Datum::Money) => no_table();
    "roi": |it, _| number(it.roi) => format(Format::Percent(1));
    "itm": |it, _| number(it.itm) => format(Format::Percent(1));
    "without_hours": |it, _| count(it.without_hours) => no_table();
    "without_blinds": |it, _| count(it.without_blinds) => no_table();
    "converted": |it, _| Datum::Currencies(&it.converted) => format(Format::Names);
}}

columns! { Bankroll {
    "deposits": |it, _| Datum::Money(it.sums[0]);
    "withdrawals": |it, _| Datum::Money(it.sums[1]);
    "expenses": |it, _| Datum::Money(it.sums[2]);
    "bonuses": |it, _| Datum::Money(it.sums[3]);
    "results": |it, _| Datum::Money(it.results) => format(Format::Result);
    "balance": |it, _| Datum::Money(it.balance);
    "converted": |it, _| Datum::Currencies(&it.converted) => format(Format::Names);
}}

columns! { Payment {
    "from": |it, _| text(&it.from);
    "to": |it, _| text(&it.to);
    "amount": |it, _| Datum::Money(it.amount);
}}

columns! { Logged {
    "time": |it, from| {
        let here = |(time, now): (_, &jiff::ZonedDateTime)| Cow::Owned(Moment::at(time, now.time_zone()));
        it.time.zip(from.now.as_ref()).map(here).map_or(Empty, Datum::Moment)
    };
    "change": |it, _| text(&it.action);
}}

columns! { SkatList {
    "number": |it, _| Whole(it.number);
    "date": |it, _| written(it.date);
    "players": |it, _| Names(&it.players) => format(Format::Names);
    "scoring": |it, _| text(it.scoring.name()) => table(1);
    "games": |it, _| count(it.entries().len());
}}

columns! { Entered {
    "game": |it, _| count(it.game);
    "dealer": |it, _| text(it.dealer());
    "declarer": |it, _| it.declarer().map_or(Empty, text);
    "called": |it, _| it.entry.called(Tongue::English).map_or(Empty, written);
    "value": |it, _| Whole(it.entry.outcome().1.into());
    "totals": |it, _| Datum::Totals(&it.tally) => format(Format::Fields);
}}

columns! { Standing {
    "rank": |it, _| count(it.rank);
    "player": |it, _| text(&it.player);
    "won": |it, _| Whole(it.won);
    "lost": |it, _| Whole(it.lost);
    "points": |it, _| Whole(it.points);
    "total": |it, _| Whole(it.total);
}}

columns! { Odds {
    "bid": |it, _| written(it.bid);
    "hands": |it, _| Whole(it.hands.cast_signed()) => format(Format::Thousands);
    "chance": |it, _| Number(it.chance) => format(Format::Percent(4));
}}

columns! { Deal {
    "hands": |it, _| Datum::Piles(&it.hands);
    "skat": |it, _| Datum::Cards(Cow::Owned(Cards::Poker(it.skat.clone()))) => format(Format::Cards);
}}

columns! { Prospect {
    "game": |it, _| written(it.game.to_string().to_lowercase());
    "hand": |it, _| Truth(it.is_hand);
    "ouvert": |it, _| Truth(it.is_ouvert);
    "bid": |it, _| Whole(it.bid.into());
    "chance": |it, _| Number((it.chance * 100.0).round() / 100.0) => format(Format::Percent(0));
    "risk": |it, _| Number((it.risk * 100.0).round() / 100.0) => format(Format::Percent(0));
}}

fn state(state: &State) -> &'static str {
    match state {
        State::Playing { .. } => "playing",
        State::PausedSince(_) => "paused",
        State::Finished => "finished",
    }
}

fn hours(session: &Session, from: &Viewpoint) -> Datum<'static> {
    number(from.now.as_ref().map_or(session.played, |now| session.played_by(now)).map(in_hours))
}

fn money(amount: Option<Amount>, currency: Option<Currency>, from: &Viewpoint) -> Datum<'static> {
    amount.map_or(Empty, |amount| Datum::Money(Money::new(amount, currency.or(from.home))))
}

fn cards(cards: Option<&Cards>) -> Datum<'_> {
    cards.map_or(Empty, |cards| Datum::Cards(Cow::Borrowed(cards)))
}

fn moment(moment: &Option<Moment>) -> Datum<'_> {
    moment.as_ref().map_or(Empty, |moment| Datum::Moment(Cow::Borrowed(moment)))
}

fn text(text: &str) -> Datum<'_> {
    Datum::Text(text.into())
}

fn label(label: &Option<String>) -> Datum<'_> {
    label.as_deref().map_or(Empty, text)
}

fn written(value: impl ToString) -> Datum<'static> {
    Datum::Text(value.to_string().into())
}

fn number(number: Option<f64>) -> Datum<'static> {
    number.map_or(Empty, Number)
}

fn count(count: usize) -> Datum<'static> {
    Whole(count as i64)
}
