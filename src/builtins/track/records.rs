//! From the log's values to a script's.

use jiff::ZonedDateTime;
use rhai::Dynamic;

use crate::builtins::keys::{cards_of, count, list_of, map_of, or_empty};
use crate::track::time::{Moment, in_hours};
use crate::track::{Amount, Cards, Hand, Session, State, Stats};

pub const SESSION_KEYS: [&str; 20] = [
    "id",
    "state",
    "date",
    "start",
    "end",
    "hours",
    "break_minutes",
    "venue",
    "game",
    "stakes",
    "kind",
    "note",
    "tags",
    "currency",
    "buy_in",
    "cash_out",
    "net",
    "tables",
    "rounds",
    "hands",
];

pub const STATS_KEYS: [&str; 11] = [
    "sessions",
    "profit",
    "hours",
    "hourly",
    "sd",
    "low",
    "high",
    "max_drawdown",
    "roi",
    "itm",
    "without_hours",
];

/// A running session's hours are those up to `now`.
pub fn session(session: &Session, now: &ZonedDateTime) -> Dynamic {
    let Session { labels, play, .. } = session;
    let money = |amount: Option<Amount>| or_empty(amount.map(|amount| session.money(amount)));
    let text = |text: &Option<String>| or_empty(text.clone());
    let time = |moment: &Option<Moment>| or_empty(moment.as_ref().map(Moment::to_the_minute));
    let (state, net) = match session.state {
        State::Playing => ("playing", None),
        State::PausedSince(_) => ("paused", None),
        State::Finished => ("finished", Some(session.net)),
    };
    let table = |name: &String| match name.parse::<i64>() {
        Ok(number) if number.to_string() == *name => number.into(),
        _ => name.into(),
    };
    let values: [Dynamic; SESSION_KEYS.len()] = [
        session.id.0.into(),
        state.into(),
        session.date.to_string().into(),
        time(&session.start),
        time(&session.end),
        or_empty(session.played_by(now).map(in_hours)),
        (session.breaks.as_secs_f64() / 60.0).into(),
        text(&labels.venue),
        text(&labels.game),
        text(&labels.stakes),
        text(&labels.kind),
        text(&labels.note),
        list_of(&labels.tags, |tag| tag.into()),
        or_empty(session.currency.map(|currency| currency.to_string())),
        money(session.buy_in),
        money(session.cash_out),
        money(net),
        list_of(&play.tables, table),
        list_of(&play.rounds, |&round| round.into()),
        list_of(&play.hands, |it| hand(it, session)),
    ];
    map_of(SESSION_KEYS.into_iter().zip(values))
}

pub fn hand(hand: &Hand, session: &Session) -> Dynamic {
    let cards = match &hand.cards {
        Cards::BlackJoe(values) => values.clone().into(),
        Cards::Poker(cards) => cards_of(cards),
    };
    let net = or_empty(hand.net.map(|net| session.money(net)));
    map_of([
        ("round", hand.round.into()),
        ("cards", cards),
        ("net", net),
        ("note", or_empty(hand.note.clone())),
    ])
}

pub fn stats(stats: &Stats) -> impl Iterator<Item = (&'static str, Dynamic)> + use<> {
    let values: [Dynamic; STATS_KEYS.len()] = [
        count(stats.sessions),
        Dynamic::from(stats.profit),
        or_empty(stats.hours),
        or_empty(stats.hourly),
        or_empty(stats.sd),
        or_empty(stats.interval.map(|(low, _)| low)),
        or_empty(stats.interval.map(|(_, high)| high)),
        or_empty(stats.max_drawdown),
        or_empty(stats.roi),
        or_empty(stats.itm),
        count(stats.without_hours),
    ];
    STATS_KEYS.into_iter().zip(values)
}
