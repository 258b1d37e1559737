//! A session as a form of texts, and what was typed into one as a script would give it.

use std::collections::BTreeMap;

use rhai::{Array, Dynamic, Map};
use serde_json::{Value as Json, json};

use crate::shell::Error;
use crate::track::columns::{Column, Datum, Tabular, Viewpoint};
use crate::track::import::read_money;
use crate::track::{Currency, Session, State};

/// What was typed, by the key of a session's record.
pub type Typed = BTreeMap<String, String>;

const AMOUNTS: [&str; 3] = ["buy_in", "cash_out", "net"];
/// What a session has only once it is over.
const OF_FINISHED: [&str; 4] = ["end", "hours", "cash_out", "net"];

pub fn fields(session: &Session) -> Json {
    let is_asked = |key| session.state == State::Finished || !OF_FINISHED.contains(&key);
    let field = |Column { heading, value }: &Column<Session>| {
        let (place, label) = heading.in_form.filter(|_| is_asked(heading.key))?;
        let text = match value(session, &Viewpoint::default()) {
            Datum::Text(text) => text.into_owned(),
            Datum::Names(names) => names.join(", "),
            // A session that is not stored yet has no result.
            Datum::Money(money) if session.id.0 > 0 => money.figure(),
            Datum::Moment(moment) => moment.to_the_minute(),
            Datum::Minutes(0.0) => String::new(),
            Datum::Number(it) | Datum::Minutes(it) => ((it * 100.0).round() / 100.0).to_string(),
            _ => String::new(),
        };
        Some((place, json!({ "key": heading.key, "label": label, "text": text })))
    };
    let mut fields: Vec<_> = Session::COLUMNS.iter().filter_map(field).collect();
    fields.sort_by_key(|(place, _)| *place);
    fields.into_iter().map(|(_, field)| field).collect()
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
