//! The log as a CSV file that opens in a spreadsheet and imports back as it was.

pub mod cell;

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::columns::{Column, Datum, InExport, Tabular, Viewpoint};
use super::online::OnlinePlay;
use super::{Amount, Books, Hand, Money, Result, Session, Transaction, Uid};
use crate::guard;

/// What the header of a field of the player's own begins with.
pub const FIELD_PREFIX: &str = "fields.";

/// The header of the column that holds a session's online hands. Without any, there is none.
pub const ONLINE: &str = "online_hands";

/// The CSV of the sessions or else the transactions, and the number of its rows.
pub fn of(books: &Books, of_transactions: bool) -> Result<(String, usize)> {
    Ok(match of_transactions {
        true => (transactions(&books.transactions)?, books.transactions.len()),
        false => (sessions(&books.sessions)?, books.sessions.len()),
    })
}

pub fn sessions(sessions: &[Session]) -> Result<String> {
    let own: BTreeSet<&String> = sessions.iter().flat_map(|it| it.labels.fields.keys()).collect();
    let own_headers = own.iter().map(|name| cell::guard(&format!("{FIELD_PREFIX}{name}")));
    let has_online = sessions.iter().any(|session| session.online.is_some());
    let row = |session: &Session| {
        let online = has_online.then(|| online_cell(session));
        let own = own.iter().map(|&name| session.labels.fields.get(name).map(cell::write_field));
        cells(session, session.uid)
            .chain(online)
            .chain(own.map(Option::unwrap_or_default))
            .collect()
    };
    let header =
        headers::<Session>().chain(has_online.then(|| ONLINE.into())).chain(own_headers).collect();
    lines([header].into_iter().chain(sessions.iter().map(row)))
}

fn transactions(transactions: &[Transaction]) -> Result<String> {
    let rows = transactions.iter().map(|it| cells(it, it.uid).collect());
    lines([headers::<Transaction>().collect()].into_iter().chain(rows))
}

/// The text of each exported column, with `uid` in its place among them.
fn in_order<T: Tabular>(uid: String, text: impl Fn(&Column<T>) -> String) -> Vec<String> {
    let at = |place| T::COLUMNS.iter().filter(move |it| it.heading.in_export == Some(place));
    let before = at(InExport::BeforeUid).map(&text);
    before.chain([uid]).chain(at(InExport::AfterUid).map(&text)).collect()
}

fn headers<T: Tabular>() -> impl Iterator<Item = String> {
    in_order::<T>("uid".into(), |column| column.heading.key.into()).into_iter()
}

fn cells<T: Tabular>(record: &T, uid: Uid) -> impl Iterator<Item = String> {
    let cell = |column: &Column<T>| match (column.value)(record, &Viewpoint::default()) {
        Datum::Text(text) => cell::guard(&text),
        Datum::Names(names) => cell::guard(&names.join(", ")),
        Datum::Money(money) => money.figure(),
        Datum::Truth(truth) => truth.to_string(),
        Datum::Whole(whole) => whole.to_string(),
        Datum::Minutes(0.0) => String::new(),
        Datum::Number(number) | Datum::Minutes(number) => to_the_second(number),
        Datum::Moment(moment) => moment.to_string(),
        Datum::Tables(tables) => write_list(tables),
        Datum::Rounds(rounds) => write_list(&rounds),
        Datum::Hands(hands, _) => write_list(&hands.iter().map(hand_cell).collect::<Vec<_>>()),
        _ => String::new(),
    };
    in_order(uid.to_string(), cell).into_iter()
}

/// Guarded cells as CSV.
pub fn lines(rows: impl Iterator<Item = Vec<String>>) -> Result<String> {
    let mut csv = String::new();
    for row in rows {
        guard::check()?;
        csv += &row.iter().map(|text| cell::in_line(text)).collect::<Vec<_>>().join(",");
        csv.push('\n');
    }
    Ok(csv)
}

/// The CSV with the byte order mark that tells a spreadsheet that it is UTF-8.
pub fn marked(csv: &str) -> String {
    format!("\u{feff}{csv}")
}

/// Four decimals of an hour are less than half a second.
fn to_the_second(length: f64) -> String {
    ((length * 1e4).round() / 1e4).to_string()
}

/// A hand as the log has it, but with its amounts in whole units, and without its empty keys.
fn hand_cell(hand: &Hand) -> Json {
    let mut cell = serde_json::to_value(hand).unwrap_or_default();
    cell["net"] = hand.net.map(Amount::to_f64).into();
    cell["pot"] = hand.pot.map(Amount::to_f64).into();
    cell.as_object_mut().into_iter().for_each(|keys| keys.retain(|_, value| !value.is_null()));
    cell
}

fn online_cell(session: &Session) -> String {
    let json = session.online.as_ref().and_then(|play| serde_json::to_string(play).ok());
    cell::guard_within(&json.unwrap_or_default())
}

/// A list is JSON, in one cell.
fn write_list<T: Serialize>(items: &[T]) -> String {
    let json = serde_json::to_string(items).ok().filter(|_| !items.is_empty());
    cell::guard_within(&json.unwrap_or_default())
}

pub fn read_list<T: DeserializeOwned>(cell: &str) -> Option<Vec<T>> {
    serde_json::from_str(cell).ok()
}

pub fn read_online(cell: &str) -> Option<Box<OnlinePlay>> {
    serde_json::from_str::<Box<OnlinePlay>>(cell).ok().filter(|play| play.is_sound())
}

pub fn read_hands(cell: &str) -> Option<Vec<Hand>> {
    read_list(cell)?.into_iter().map(read_hand).collect()
}

fn read_hand(mut keys: serde_json::Map<String, Json>) -> Option<Hand> {
    for key in ["net", "pot"] {
        if let Some(amount) = keys.get_mut(key).filter(|amount| !amount.is_null()) {
            *amount = Money::from_f64(amount.as_f64()?).ok()?.to_amount().ok()?.cents().into();
        }
    }
    serde_json::from_value(keys.into()).ok()
}
