//! From the log's values to a script's.

use std::collections::BTreeSet;

use jiff::ZonedDateTime;
use rhai::Dynamic;

use crate::builtins::values::{cards_of, count, list_of, map_of, or_empty};
use crate::track::time::{Moment, in_hours};
use crate::track::{
    Amount, Bankroll, Cards, Currency, FieldValue, Hand, Money, Session, State, Stats, Transaction,
};

pub const SESSION_KEYS: [&str; 21] = [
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
    "fields",
];

pub const STATS_KEYS: [&str; 14] = [
    "sessions",
    "profit",
    "hours",
    "hourly",
    "bb_per_hour",
    "sd",
    "low",
    "high",
    "max_drawdown",
    "roi",
    "itm",
    "without_hours",
    "without_blinds",
    "converted",
];

pub const TRANSACTION_KEYS: [&str; 7] =
    ["id", "date", "kind", "amount", "currency", "note", "tags"];

pub const BANKROLL_KEYS: [&str; 7] =
    ["deposits", "withdrawals", "expenses", "bonuses", "results", "balance", "converted"];

/// What a record depends on, beside what is stored.
pub struct Viewpoint {
    /// A running session's hours are those up to now.
    pub now: ZonedDateTime,
    /// The currency of an amount that has none.
    pub home: Option<Currency>,
}

impl Viewpoint {
    fn money(&self, amount: Option<Amount>, currency: Option<Currency>) -> Dynamic {
        or_empty(amount.map(|amount| Money::new(amount, currency.or(self.home))))
    }
}

pub fn session(session: &Session, from: &Viewpoint) -> Dynamic {
    let Session { labels, play, .. } = session;
    let money = |amount: Option<Amount>| from.money(amount, session.currency);
    let text = |text: &Option<String>| or_empty(text.clone());
    let time = |moment: &Option<Moment>| or_empty(moment.as_ref().map(Moment::to_the_minute));
    let (state, net) = match session.state {
        State::Playing { .. } => ("playing", None),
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
        or_empty(session.played_by(&from.now).map(in_hours)),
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
        list_of(&play.hands, |it| hand(it, session, from)),
        map_of(labels.fields.iter().map(|(name, value)| (name.as_str(), field(value)))),
    ];
    map_of(SESSION_KEYS.into_iter().zip(values))
}

pub fn field(value: &FieldValue) -> Dynamic {
    match value {
        FieldValue::Bool(truth) => (*truth).into(),
        FieldValue::Whole(whole) => (*whole).into(),
        FieldValue::Float(float) => (*float).into(),
        FieldValue::Text(text) => text.into(),
    }
}

pub fn transaction(transaction: &Transaction, from: &Viewpoint) -> Dynamic {
    let values: [Dynamic; TRANSACTION_KEYS.len()] = [
        transaction.id.0.into(),
        transaction.date.to_string().into(),
        transaction.kind.name().into(),
        from.money(Some(transaction.amount), transaction.currency),
        or_empty(transaction.currency.map(|currency| currency.to_string())),
        or_empty(transaction.note.clone()),
        list_of(&transaction.tags, |tag| tag.into()),
    ];
    map_of(TRANSACTION_KEYS.into_iter().zip(values))
}

pub fn bankroll(bankroll: &Bankroll) -> Dynamic {
    let figures =
        bankroll.sums.into_iter().chain([bankroll.results, bankroll.balance]).map(Dynamic::from);
    map_of(BANKROLL_KEYS.into_iter().zip(figures.chain([codes(&bankroll.converted)])))
}

fn codes(currencies: &BTreeSet<Currency>) -> Dynamic {
    list_of(currencies, |currency| currency.code().into())
}

pub fn hand(hand: &Hand, session: &Session, from: &Viewpoint) -> Dynamic {
    let cards = match &hand.cards {
        Cards::BlackJoe(values) => values.clone().into(),
        Cards::Poker(cards) => cards_of(cards),
    };
    let net = from.money(hand.net, session.currency);
    map_of([
        ("round", hand.round.into()),
        ("cards", cards),
        ("net", net),
        ("note", or_empty(hand.note.clone())),
    ])
}

pub fn stats<'k>(stats: &Stats) -> impl Iterator<Item = (&'k str, Dynamic)> + use<'k> {
    let values: [Dynamic; STATS_KEYS.len()] = [
        count(stats.sessions),
        Dynamic::from(stats.profit),
        or_empty(stats.hours),
        or_empty(stats.hourly),
        or_empty(stats.bb_per_hour),
        or_empty(stats.sd),
        or_empty(stats.interval.map(|(low, _)| low)),
        or_empty(stats.interval.map(|(_, high)| high)),
        or_empty(stats.max_drawdown),
        or_empty(stats.roi),
        or_empty(stats.itm),
        count(stats.without_hours),
        count(stats.without_blinds),
        codes(&stats.converted),
    ];
    STATS_KEYS.into_iter().zip(values)
}
