//! The kinds of record that scripts get as maps, and the columns of those that no export holds.

use std::borrow::Cow;

use super::online::ReadHand;
use crate::games::poker::equity::Equity;
use crate::games::skat::advice::Prospect;
use crate::games::skat::{Deal, Odds};
use crate::histories::HandStats;
use crate::phrases::Tongue;
use crate::store::Logged;
use crate::track::columns::Datum::{self, Empty, Names, Number, Truth, Whole};
use crate::track::columns::data::{cards, count, label, money, number, text, written};
use crate::track::columns::{Format, Heading, Tabular, columns};
use crate::track::skat_list::{Entered, SkatList, Standing};
use crate::track::time::Moment;
use crate::track::{Bankroll, Cards, Hand, Payment, PlayedHand, Session, Stats, Transaction};

/// A type whose map carries its kind as a mark.
pub trait Marked: Tabular {
    const KIND: RecordKind;
}

/// Names each kind once, with the type whose columns it has.
macro_rules! kinds {
    ($($type:ident),*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum RecordKind { $($type),* }

        $(impl Marked for $type {
            const KIND: RecordKind = RecordKind::$type;
        })*

        impl RecordKind {
            pub const ALL: &[Self] = &[$(Self::$type),*];

            pub fn headings(self) -> Vec<Heading> {
                match self {
                    $(Self::$type => $type::COLUMNS.iter().map(|it| it.heading).collect()),*
                }
            }
        }
    };
}

impl RecordKind {
    /// What messages call one.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Session => "a session",
            Self::Hand | Self::PlayedHand | Self::ReadHand => "a hand",
            Self::Transaction => "a transaction",
            Self::Bankroll => "the bankroll",
            Self::Payment => "a payment",
            _ => "this record",
        }
    }
}

kinds! {
    Session, Hand, Transaction, Stats, Bankroll, Payment, Logged, SkatList, Entered, Standing, Odds,
    Deal, Prospect, PlayedHand, Equity, ReadHand, HandStats
}

columns! { Hand {
    "round": |it, _| it.round.map_or(Empty, Whole);
    "position": |it, _| label(&it.position);
    "cards": |it, _| cards(Some(&it.cards)) => format(Format::Cards);
    "board": |it, _| cards(it.board.as_ref()) => format(Format::Cards);
    "against": |it, _| cards(it.against.as_ref()) => format(Format::Cards);
    "pot": |it, from| money(it.pot, None, from);
    "net": |it, from| money(it.net, None, from) => format(Format::Result);
    "note": |it, _| label(&it.note);
}}

columns! { PlayedHand {
    "session": |it, _| Whole(it.session.0);
    "place": |it, _| count(it.place);
    "date": |it, _| written(it.date);
    "round": |it, _| it.hand.round.map_or(Empty, Whole);
    "position": |it, _| label(&it.hand.position);
    "cards": |it, _| cards(Some(&it.hand.cards)) => format(Format::Cards);
    "board": |it, _| cards(it.hand.board.as_ref()) => format(Format::Cards);
    "against": |it, _| cards(it.hand.against.as_ref()) => format(Format::Cards);
    "pot": |it, from| money(it.hand.pot, it.currency, from);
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
