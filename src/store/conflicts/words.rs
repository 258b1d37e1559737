//! Items and their values as the user would know them. Nothing is decided by these texts.

use super::super::Snapshot;
use super::super::history::Item;
use super::super::money::Home;
use super::super::rows::{VersionRow, parsed};
use super::super::skat::Heading;
use super::values::{Aspect, Content};
use crate::phrases::Tongue;
use crate::track::keys::{Key, List, Times, Value, each_named};
use crate::track::overview::rounded;
use crate::track::skat_list::Entry;
use crate::track::time::{Moment, in_hours};
use crate::track::{Hand, Play, Rate, Result, Session, SessionId, Transaction};

#[derive(Clone, Copy)]
pub enum Detail {
    Brief,
    Full,
}

impl Detail {
    /// Brief, unless a lost value would then read like the one that stands.
    pub fn to_tell_apart(
        aspect: &Aspect,
        standing: Option<&Content>,
        lost: &[Option<&Content>],
    ) -> Self {
        let standing = aspect.in_words(standing, Self::Brief);
        let looks_the_same = lost.iter().any(|it| aspect.in_words(*it, Self::Brief) == standing);
        if looks_the_same { Self::Full } else { Self::Brief }
    }
}

impl Aspect {
    /// `venue "Aria"`, or with no content `no venue`.
    pub fn in_words(&self, content: Option<&Content>, detail: Detail) -> String {
        let name = if let Self::Key(key) = self { key.name() } else { "" };
        let Some(content) = content else {
            return match self {
                Self::Deletion | Self::Whole | Self::Key(Key::Figures(_)) => "nothing".into(),
                Self::Key(_) => format!("no {name}"),
                Self::Stake => "no stake".into(),
                Self::Withdrawal => "in use".into(),
            };
        };

        match content {
            Content::Deletion => "its deletion".into(),
            Content::OfKey(value) => match (detail, value) {
                (Detail::Brief, _) => value_in_brief(name, value),
                (Detail::Full, Value::Amounts(_) | Value::Times(_)) => value.in_full(),
                (Detail::Full, _) => format!("{name} {}", value.in_full()),
            },
            Content::Transaction(transaction) => transaction_in_words(transaction, detail),
            Content::Play(play) => play_in_words(play),
            Content::Rate(rate) => format!("{} {}", rate.price, rate.home),
            Content::Home(currency) => currency.to_string(),
            Content::SkatGame { game, player } => game_in_words(game, player.as_deref()),
            Content::Players(players) => players.join(", "),
            Content::Stake(stake) => format!("a stake of {}", stake.said_in(Tongue::English)),
            Content::Withdrawal => "taken back".into(),
            Content::Other(body) => body.clone(),
        }
    }
}

fn value_in_brief(name: &str, value: &Value) -> String {
    match value {
        Value::Amounts(amounts) => amounts.in_full(),
        Value::Times(times) => times_in_brief(times),
        Value::Text(text) => format!("{name} {text:?}"),
        Value::Tags(tags) => format!("{name} {:?}", tags.join(", ")),
        Value::Tables(tables) => list_in_words(name, tables.iter().cloned()),
        Value::Rounds(rounds) => list_in_words(name, rounds.iter().map(i64::to_string)),
        Value::Hands(hands) => list_in_words(name, hands.iter().map(hand_in_words)),
        Value::Field(value) => format!("{name} {value}"),
    }
}

fn times_in_brief(times: &Times) -> String {
    each_named([
        ("date", times.start.is_none().then(|| times.date.to_string())),
        ("start", times.start.as_ref().map(Moment::to_the_minute)),
        ("end", times.end.as_ref().map(Moment::to_the_minute)),
        ("paused since", times.paused_since.as_ref().map(Moment::to_the_minute)),
        ("hours", times.played.map(in_hours).map(rounded)),
        ("break_minutes", (!times.breaks.is_zero()).then(|| times.breaks.as_mins().to_string())),
    ])
}

fn list_in_words(name: &str, items: impl Iterator<Item = String>) -> String {
    format!("{name} [{}]", items.collect::<Vec<_>>().join("; "))
}

fn hand_in_words(hand: &Hand) -> String {
    each_named([
        ("the hand", Some(hand.name())),
        ("pot", hand.pot.map(|pot| pot.to_string())),
        ("net", hand.net.map(|net| net.to_string())),
        ("note", hand.note.clone()),
    ])
}

/// From the table down to the hand.
fn play_in_words(play: &Play) -> String {
    let mut words = Vec::new();
    for list in List::ALL.iter().rev() {
        if let Some(value) = list.value(play) {
            words.push(value_in_brief(list.name(), &value));
        }
    }
    words.join(", ")
}

fn transaction_in_words(transaction: &Transaction, detail: Detail) -> String {
    let Transaction { note, tags, .. } = transaction;

    let mut words = vec![transaction.name()];
    match detail {
        Detail::Brief => words.extend(note.iter().chain(tags).cloned()),
        Detail::Full => {
            words.extend(note.iter().map(|note| format!("note {note:?}")));
            words.push(format!("tags {tags:?}"));
        }
    }
    words.join(", ")
}

fn game_in_words(game: &Entry, player: Option<&str>) -> String {
    let (seat, value) = game.outcome();

    let mut words = Vec::new();
    words.extend(player.map(str::to_owned));
    if seat.is_some() {
        words.push(value.to_string());
    }
    words.extend(game.called(Tongue::default()));
    words.join(" ")
}

/// What the user knows the row's item by.
pub fn name_of(log: Snapshot, row: &VersionRow) -> Result<String> {
    // A deleted item is known by what it last was.
    let body = row.body.as_deref().or(row.base.as_deref());

    let name = match &*row.kind {
        Session::KIND => {
            let session = parsed::<Session>(body)?.unwrap_or_default();
            Some(Session { id: SessionId(row.number), ..session }.name())
        }
        Transaction::KIND => Some(format!("transaction {}", row.number)),
        Rate::KIND => parsed::<Rate>(body)?.map(|rate| rate.name()),
        Home::KIND => Some("the home currency".into()),
        Heading::KIND => {
            parsed::<Heading>(body)?.map(|list| format!("the Skat list of {}", list.date))
        }
        Entry::KIND => name_of_game(log, row)?,
        _ => None,
    };
    Ok(name.unwrap_or_else(|| format!("an item of the kind {}", row.kind)))
}

fn name_of_game(log: Snapshot, row: &VersionRow) -> Result<Option<String>> {
    let list = log.current_row(Heading::KIND, row.under.unwrap_or_default().0)?;
    let Some(list) = list else { return Ok(None) };

    let games = log.under::<Entry>(list.uid)?;
    let game = match games.iter().position(|game| game.key.uid == row.uid) {
        Some(place) => format!("game {}", place + 1),
        None => "a game".into(),
    };
    Ok(Some(format!("{game} of {}", name_of(log, &list)?)))
}
