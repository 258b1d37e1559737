//! The columns of the records that are exported. They stand in the export's order, which is part of
//! its format.

use super::Datum::{self, Empty, Names, Whole};
use super::data::{label, moment, money, number, text, written};
use super::{Format, Slot, Viewpoint, columns};
use crate::track::time::in_hours;
use crate::track::{Session, State, Transaction};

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
    "rounds": |s, _| Datum::Rounds(s.rounds()) => no_table() slot(Slot::Rounds);
    "hands": |s, from| Datum::Hands(&s.play.hands, s.currency.or(from.home)) => no_table() slot(Slot::Hands);
    "entries": |s, _| s.entries.map_or(Empty, |entries| Whole(entries.get().into()))
        => table(6) form(5, "Entries, in a tournament") slot(Slot::Entries) after_uid();
    "bounties": |s, from| money(s.bounties, s.currency, from)
        => table(6) form(5, "Bounties, as part of the cash-out") slot(Slot::Amount(|d| &mut d.bounties)) after_uid();
    // The export gives each field a column of its own.
    "fields": |s, _| Datum::Fields(&s.labels.fields) => table(6) format(Format::Fields) no_export() slot(Slot::Fields);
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
