//! The log as a CSV file that opens in a spreadsheet and imports back as it was.

pub mod cell;

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::time::Moment;
use super::{Amount, Books, Hand, Money, Result, Session, Transaction};
use crate::guard;

/// What the header of a field of the player's own begins with.
pub(super) const FIELD_PREFIX: &str = "fields.";

type Column<T> = (&'static str, fn(&T) -> Option<String>);

const SESSION_COLUMNS: [Column<Session>; 19] = [
    ("date", |s| Some(s.date.to_string())),
    ("venue", |s| s.labels.venue.as_deref().map(cell::guard)),
    ("game", |s| s.labels.game.as_deref().map(cell::guard)),
    ("stakes", |s| s.labels.stakes.as_deref().map(cell::guard)),
    ("kind", |s| s.labels.kind.as_deref().map(cell::guard)),
    ("hours", |s| s.hours().map(to_the_second)),
    ("currency", |s| s.currency.map(|currency| currency.to_string())),
    ("buy_in", |s| s.buy_in.map(|amount| amount.to_string())),
    ("cash_out", |s| s.cash_out.map(|amount| amount.to_string())),
    ("net", |s| Some(s.net.to_string())),
    ("tags", |s| Some(cell::guard(&s.labels.tags.join(", ")))),
    ("note", |s| s.labels.note.as_deref().map(cell::guard)),
    ("start", |s| s.start.as_ref().map(Moment::to_string)),
    ("end", |s| s.end.as_ref().map(Moment::to_string)),
    ("break_minutes", |s| {
        (!s.breaks.is_zero()).then(|| to_the_second(s.breaks.as_secs_f64() / 60.0))
    }),
    ("tables", |s| write_list(&s.play.tables)),
    ("rounds", |s| write_list(&s.play.rounds)),
    ("hands", |s| write_list(&Vec::from_iter(s.play.hands.iter().map(HandCell::from)))),
    ("uid", |s| Some(s.uid.to_string())),
];

const TRANSACTION_COLUMNS: [Column<Transaction>; 7] = [
    ("date", |t| Some(t.date.to_string())),
    ("kind", |t| Some(t.kind.name().into())),
    ("amount", |t| Some(t.amount.to_string())),
    ("currency", |t| t.currency.map(|currency| currency.to_string())),
    ("tags", |t| Some(cell::guard(&t.tags.join(", ")))),
    ("note", |t| t.note.as_deref().map(cell::guard)),
    ("uid", |t| Some(t.uid.to_string())),
];

/// The CSV of the sessions or else the transactions, and the number of its rows.
pub fn of(books: &Books, of_transactions: bool) -> Result<(String, usize)> {
    Ok(match of_transactions {
        true => (transactions(&books.transactions)?, books.transactions.len()),
        false => (sessions(&books.sessions)?, books.sessions.len()),
    })
}

pub(super) fn sessions(sessions: &[Session]) -> Result<String> {
    let own: BTreeSet<&String> = sessions.iter().flat_map(|it| it.labels.fields.keys()).collect();
    let own_headers = own.iter().map(|name| cell::guard(&format!("{FIELD_PREFIX}{name}")));
    let headers = SESSION_COLUMNS.iter().map(|(header, _)| header.to_string()).chain(own_headers);
    let row = |session: &Session| {
        let own = own.iter().map(|&name| session.labels.fields.get(name).map(cell::write_field));
        let cells = SESSION_COLUMNS.iter().map(|(_, cell)| cell(session)).chain(own);
        cells.map(Option::unwrap_or_default).collect()
    };
    lines([headers.collect()].into_iter().chain(sessions.iter().map(row)))
}

fn transactions(transactions: &[Transaction]) -> Result<String> {
    let headers = TRANSACTION_COLUMNS.map(|(header, _)| header.to_owned()).into();
    let row = |it| TRANSACTION_COLUMNS.map(|(_, cell)| cell(it).unwrap_or_default()).into();
    lines([headers].into_iter().chain(transactions.iter().map(row)))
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct HandCell {
    round: i64,
    cards: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    net: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl From<&Hand> for HandCell {
    fn from(hand: &Hand) -> Self {
        let cards = hand.cards.to_string();
        let net = hand.net.map(Amount::to_f64);
        Self { round: hand.round, cards, net, note: hand.note.clone() }
    }
}

/// A list is JSON, in one cell.
fn write_list<T: Serialize>(items: &[T]) -> Option<String> {
    let json = serde_json::to_string(items).ok().filter(|_| !items.is_empty())?;
    Some(cell::guard_within(&json))
}

pub(super) fn read_list<T: DeserializeOwned>(cell: &str) -> Option<Vec<T>> {
    serde_json::from_str(cell).ok()
}

pub(super) fn read_hands(cell: &str) -> Option<Vec<Hand>> {
    let hands = read_list(cell)?.into_iter().map(|HandCell { round, cards, net, note }| {
        let net = net.map(|net| Money::from_f64(net)?.to_amount()).transpose().ok()?;
        Some(Hand { round, cards: cards.parse().ok()?, net, note })
    });
    hands.collect()
}
