//! The log as a CSV file that opens in a spreadsheet and imports back as it was.

pub(super) mod cell;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::time::Moment;
use super::{Amount, Hand, Money, Result, Session, refusal};
use crate::guard;

type Column = (&'static str, fn(&Session) -> Option<String>);

const COLUMNS: [Column; 18] = [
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
];

pub fn to_csv(sessions: &[Session]) -> Result<String> {
    let failed = |error| refusal!("the CSV cannot be written: {error}");
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(COLUMNS.map(|(header, _)| header)).map_err(failed)?;
    for session in sessions {
        guard::check()?;
        let cells = COLUMNS.map(|(_, cell)| cell(session).unwrap_or_default());
        writer.write_record(cells).map_err(failed)?;
    }
    let bytes = writer.into_inner().map_err(|error| failed(error.into_error().into()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The CSV with the byte order mark that tells a spreadsheet that it is UTF-8.
pub fn to_file(sessions: &[Session]) -> Result<String> {
    Ok(format!("\u{feff}{}", to_csv(sessions)?))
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
    Some(crate::report::printable(&json).into_owned())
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
