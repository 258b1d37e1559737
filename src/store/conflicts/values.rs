//! What a version holds and what it has changed, as values that can be compared.

use std::collections::{BTreeMap, BTreeSet};

use super::super::Snapshot;
use super::super::history::Item;
use super::super::money::Home;
use super::super::rows::{VersionRow, from_body};
use super::super::skat::Heading;
use crate::track::keys::{Key, Value};
use crate::track::skat_list::Entry;
use crate::track::skat_stake::Stake;
use crate::track::{Currency, Play, Rate, Result, Session, Transaction};

/// What of an item changes as one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    /// Whether it is there at all.
    Deletion,
    /// All of an item that has no keys, and the players of a Skat list.
    Whole,
    Key(Key),
    /// Of a Skat list, as is the next.
    Stake,
    Withdrawal,
}

/// What an aspect holds.
#[derive(Clone, PartialEq)]
pub enum Content {
    Deletion,
    OfKey(Value),
    Transaction(Transaction),
    Play(Play),
    Rate(Rate),
    Home(Currency),
    SkatGame {
        game: Entry,
        player: Option<String>,
    },
    /// Of a Skat list.
    Players(Vec<String>),
    Stake(Stake),
    Withdrawal,
    /// The stored body, of a kind that is never edited.
    Other(String),
}

/// The aspects that are not empty.
pub type Contents = BTreeMap<Aspect, Content>;

/// An aspect that a version has changed.
pub struct Edit {
    pub aspect: Aspect,
    pub old: Option<Content>,
    pub new: Option<Content>,
}

/// Where a version differs from its base. A first version has changed all that it holds.
pub fn edits_in(log: Snapshot, row: &VersionRow) -> Result<Vec<Edit>> {
    let mut old = match &row.base {
        Some(base) => contents_of(log, row, Some(base))?,
        None => Contents::new(),
    };
    let mut new = contents_of(log, row, row.body.as_deref())?;

    let aspects: BTreeSet<Aspect> = old.keys().chain(new.keys()).cloned().collect();
    let mut edits = Vec::new();
    for aspect in aspects {
        let edit = Edit { old: old.remove(&aspect), new: new.remove(&aspect), aspect };
        if edit.old != edit.new {
            edits.push(edit);
        }
    }
    Ok(edits)
}

/// What `body` holds, which is the row's own or its base. None is a deletion.
pub fn contents_of(log: Snapshot, row: &VersionRow, body: Option<&str>) -> Result<Contents> {
    let Some(body) = body else { return Ok([(Aspect::Deletion, Content::Deletion)].into()) };

    let content = match &*row.kind {
        Session::KIND => return keys_of_session(log, row, from_body(body)?),
        Transaction::KIND => {
            let mut transaction: Transaction = from_body(body)?;
            transaction.currency = transaction.currency.or(plain_currency(log, row)?);
            Content::Transaction(transaction)
        }
        Play::KIND => Content::Play(from_body(body)?),
        Rate::KIND => Content::Rate(from_body(body)?),
        Home::KIND => Content::Home(from_body::<Home>(body)?.0),
        Entry::KIND => skat_game(log, row, from_body(body)?)?,
        Heading::KIND => return Ok(keys_of_list(from_body(body)?)),
        _ => Content::Other(body.into()),
    };
    Ok([(Aspect::Whole, content)].into())
}

fn keys_of_session(log: Snapshot, row: &VersionRow, mut session: Session) -> Result<Contents> {
    if session.online.is_some() {
        session = log.online()?.spell_out(row.number, session)?;
    }
    session.currency = session.currency.or(plain_currency(log, row)?);

    let values = session.values().into_iter();
    Ok(values.map(|(key, value)| (Aspect::Key(key), Content::OfKey(value))).collect())
}

fn keys_of_list(list: Heading) -> Contents {
    let mut contents = Contents::from([(Aspect::Whole, Content::Players(list.players))]);
    if let Some(stake) = list.stake {
        contents.insert(Aspect::Stake, Content::Stake(stake));
    }
    if list.is_withdrawn {
        contents.insert(Aspect::Withdrawal, Content::Withdrawal);
    }
    contents
}

/// What the item's amounts are in if it names no currency. Naming that one changes nothing.
fn plain_currency(log: Snapshot, row: &VersionRow) -> Result<Option<Currency>> {
    Ok(log.pinned()?.get(&row.uid).copied().or(log.home()?))
}

fn skat_game(log: Snapshot, row: &VersionRow, game: Entry) -> Result<Content> {
    let list = log.one::<Heading>(row.under.unwrap_or_default().0)?;
    let (seat, _) = game.outcome();
    let player = list.zip(seat).and_then(|(list, seat)| list.value.players.get(seat).cloned());
    Ok(Content::SkatGame { game, player })
}
