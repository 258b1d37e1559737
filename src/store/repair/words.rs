//! What was lost, as the user would know it.

use std::collections::{HashMap, HashSet};

use super::super::history::Item;
use super::super::money::Home;
use super::super::plain::Pin;
use super::super::resolve::ItemId;
use super::super::rows::{Role, VersionRow, parsed};
use super::super::skat::Heading;
use super::record::Shape;
use super::salvage::Salvage;
use super::sifting::{Cause, Lost, Sifted};
use crate::track::skat_list::Entry;
use crate::track::{Money, Play, Rate, Session, SessionId, State, Transaction, Uid};

/// The sessions and Skat lists that are kept, which lost parts may belong to.
type Wholes<'s> = HashMap<Uid, &'s VersionRow>;

/// A line for each.
pub fn of_losses(salvage: &Salvage, sifted: &Sifted) -> Vec<String> {
    let mut wholes = Wholes::new();
    for row in sifted.kept.values().flatten().filter(|row| row.is_current) {
        if row.kind == Session::KIND || row.kind == Heading::KIND {
            wholes.insert(row.uid, row);
        }
    }

    let mut lines = Vec::new();
    for lost in sifted.lost.iter().filter(|lost| lost.cause != Cause::Deletion) {
        lines.push(line_for(lost, salvage, &wholes));
    }

    let has_all_versions = salvage.is_complete(&[Shape::Versions]);
    let has_named_all = salvage.is_complete(&[Shape::Written, Shape::Dated, Shape::Parts]);
    if !has_all_versions && !has_named_all {
        lines.extend(changes_without_a_trace(salvage));
        lines.push("perhaps more, of which the file holds no trace".into());
    }
    lines
}

/// Where the indexes are lost too, a change's action may be all that is left of its item.
fn changes_without_a_trace(salvage: &Salvage) -> Vec<String> {
    let traced: HashSet<_> = salvage.traces.values().flat_map(|traces| &traces.changes).collect();

    let mut lines = Vec::new();
    for change in salvage.changes.values() {
        if change.undone.is_none() && change.role != Role::Merge && !traced.contains(&change.id) {
            lines.push(format!("what was stored by {}", change.action));
        }
    }
    lines
}

fn line_for(lost: &Lost, salvage: &Salvage, wholes: &Wholes) -> String {
    let name = name_of(&lost.item, lost.day);
    let name = match lost.under.and_then(|whole| name_of_whole(wholes.get(&whole)?)) {
        Some(whole) => format!("{name} of {whole}"),
        None => name,
    };

    let action = lost.last.and_then(|id| salvage.changes.get(&id)).map(|change| &change.action);
    match (lost.cause, lost.earlier.last().and_then(described), action) {
        (Cause::UnknownCurrency, Some(sound), _) => {
            format!("{sound}: it is sound, but the record of its currency is lost")
        }
        (_, Some(earlier), Some(action)) => {
            format!("{name}: {action} is lost; until then it was {earlier}")
        }
        (_, Some(earlier), None) => {
            format!("{name}: its last change is lost; until then it was {earlier}")
        }
        // The action of several writes names only the first, which may be another item's.
        (_, None, Some(action)) if !action.contains(" more write") => {
            format!("{name} (from {action})")
        }
        _ => name,
    }
}

/// `day` is as the column of that name has it.
pub fn name_of(item: &ItemId, day: Option<i64>) -> String {
    let name = match item.kind.as_str() {
        Session::KIND | Transaction::KIND => format!("{} {}", item.kind, item.number),
        Play::KIND => "a hand, round or table".into(),
        Rate::KIND => "a rate".into(),
        Home::KIND => "the home currency".into(),
        Pin::KIND => "the currency of earlier plain amounts".into(),
        Heading::KIND => "a Skat list".into(),
        Entry::KIND => "a Skat game".into(),
        _ => "a note of cardsh's own".into(),
    };

    match day {
        Some(day) => {
            let year = day / 10_000 - 10_000;
            format!("{name} on {year:04}-{:02}-{:02}", day / 100 % 100, day % 100)
        }
        None => name,
    }
}

fn name_of_whole(row: &VersionRow) -> Option<String> {
    session_in(row).map(|session| session.name()).or_else(|| described(row))
}

fn session_in(row: &VersionRow) -> Option<Session> {
    Session { id: SessionId(row.number), ..value_in(row)? }.spelt_out().ok()
}

fn value_in<T: Item>(row: &VersionRow) -> Option<T> {
    parsed(row.body.as_deref().filter(|_| row.kind == T::KIND)).ok()?
}

/// With enough of it to type it in again.
fn described(row: &VersionRow) -> Option<String> {
    if let Some(session) = session_in(row) {
        let (key, amount) = match session.state {
            State::Finished => ("net", session.net),
            _ => ("buy-in", session.buy_in.unwrap_or_default()),
        };
        return Some(format!("{}, {key} {}", session.name(), Money::new(amount, session.currency)));
    }

    let transaction = value_in(row).map(|it: Transaction| it.name());
    let rate = value_in(row).map(|it: Rate| format!("{}, {}", it.name(), it.price));
    let list = value_in(row).map(|it: Heading| format!("the Skat list of {}", it.date));
    let home = value_in(row).map(|Home(currency)| currency.to_string());
    transaction.or(rate).or(list).or(home)
}
