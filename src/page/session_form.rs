//! A session as a form of texts, and what was typed into one as a script would give it.

use std::collections::BTreeMap;

use rhai::{Array, Dynamic, Map};
use serde_json::{Value as Json, json};

use crate::shell::Error;
use crate::track::import::read_money;
use crate::track::time::{Moment, in_hours};
use crate::track::{Amount, Currency, Session, State, overview};

/// What was typed, by the key of a session's record.
pub type Typed = BTreeMap<String, String>;

const AMOUNTS: [&str; 3] = ["buy_in", "cash_out", "net"];
/// What a session has only once it is over.
const OF_FINISHED: [&str; 4] = ["end", "hours", "cash_out", "net"];

pub fn fields(session: &Session) -> Json {
    let labels = &session.labels;
    let time = |moment: &Option<Moment>| moment.as_ref().map(Moment::to_the_minute);
    let amount = |amount: Option<Amount>| amount.map(|it| it.to_string());
    let minutes = Some(session.breaks.as_secs_f64() / 60.0).filter(|minutes| *minutes > 0.0);
    let fields = [
        ("date", "Date", Some(session.date.to_string())),
        ("venue", "Venue", labels.venue.clone()),
        ("buy_in", "Buy-in", amount(session.buy_in)),
        ("cash_out", "Cash-out", amount(session.cash_out)),
        ("net", "Net", amount(Some(session.net).filter(|_| session.id.0 > 0))),
        ("currency", "Currency", session.currency.map(|it| it.to_string())),
        ("start", "Start", time(&session.start)),
        ("end", "End", time(&session.end)),
        ("hours", "Hours", session.played.map(in_hours).map(overview::rounded)),
        ("break_minutes", "Breaks, in minutes", minutes.map(overview::rounded)),
        ("game", "Game", labels.game.clone()),
        ("stakes", "Stakes", labels.stakes.clone()),
        ("kind", "Kind", labels.kind.clone()),
        ("tags", "Tags, with commas between", Some(labels.tags.join(", "))),
        ("note", "Note", labels.note.clone()),
    ];
    let is_finished = session.state == State::Finished;
    let fields = fields.into_iter().filter(|(key, ..)| is_finished || !OF_FINISHED.contains(key));
    fields.map(|(key, label, text)| json!({ "key": key, "label": label, "text": text.unwrap_or_default() })).collect()
}

/// `usual` only settles what the text leaves open: which dollar, or what `1,200` means.
pub fn money(typed: &str, usual: Option<Currency>) -> Result<Dynamic, Error> {
    let read = match read_money(typed, None) {
        Ok(plain) if plain.currency.is_none() => Ok(plain),
        alone => read_money(typed, usual).or(alone),
    };
    read.map(Dynamic::from).map_err(Error::new)
}

/// An empty text clears its key.
pub fn record(typed: &Typed, usual: Option<Currency>) -> Result<Dynamic, Error> {
    let usual = typed.get("currency").and_then(|it| it.parse().ok()).or(usual);
    let entry = |(key, text): (&String, &String)| {
        let value = match (key.as_str(), text.trim()) {
            ("tags", tags) => {
                let tags = tags.split(',').map(str::trim).filter(|tag| !tag.is_empty());
                tags.map(Into::into).collect::<Array>().into()
            }
            (_, "") => Dynamic::UNIT,
            (key, text) if AMOUNTS.contains(&key) || key == "amount" => money(text, usual)?,
            (_, text) => text.into(),
        };
        Ok((key.into(), value))
    };
    typed.iter().map(entry).collect::<Result<Map, Error>>().map(Dynamic::from)
}
