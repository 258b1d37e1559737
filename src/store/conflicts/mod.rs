//! What a merge has to tell: each value that gave way to a change which had not seen it.
//!
//! That follows from the versions alone, so it is told alike on both sides, whichever merges first.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::combine::{Made, combined};
use super::history::Item;
use super::merge::Side;
use super::money::Home;
use super::rows::{ChangeRow, Role, VersionRow, parsed};
use super::skat::Heading;
use crate::phrases::Tongue;
use crate::track::exchange::Rate;
use crate::track::overview::rounded;
use crate::track::skat_list::Entry;
use crate::track::time::Moment;
use crate::track::{Money, Play, Result, Session, SessionId, State, Transaction, Uid};

/// What changes as one. All kinds but sessions have a single key.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Deletion,
    Value,
    Times,
    Label(&'static str),
    List(&'static str),
    Field(String),
}

/// The keys that an item has, each with its value as the user would know it.
type Values = BTreeMap<Key, String>;
/// A key that a version changed, with its old and its new value.
type Edit = (Key, Option<String>, Option<String>);
/// A value that a change gave to a key; none if it cleared it.
type Typed = (Uid, Key, Option<String>);

/// What a merge has touched, as far as there may be something to tell of it.
#[derive(Default)]
pub struct Touched {
    pub new_sessions: HashSet<i64>,
    /// The versions of each item that has several.
    contested: Vec<Vec<Made>>,
    /// The sessions and lists that were deleted, lost their start, or got parts.
    wholes: BTreeSet<Uid>,
}

impl Touched {
    /// Takes the versions of one item.
    pub fn note(&mut self, merge: &ChangeRow, versions: Vec<Made>) {
        for Made { row, by } in &versions {
            let is_new = by.brought == Some(merge.id);
            if is_new && [Play::KIND, Entry::KIND].contains(&&*row.kind) {
                self.wholes.extend(row.under);
            } else if by.undone == Some(merge.id) || is_new && row.body.is_none() {
                self.wholes.insert(row.uid);
            }
        }
        self.contested.extend((versions.len() > 1).then_some(versions));
    }
}

pub struct Conflicts<'a> {
    pub merge: &'a ChangeRow,
    pub ours: &'a Side<'a>,
    pub theirs: &'a Side<'a>,
    /// Of their log.
    pub name: &'a str,
}

impl Conflicts<'_> {
    pub fn in_words(&self, Touched { contested, wholes, .. }: &Touched) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for versions in contested {
            lines.extend(self.of_keys(versions)?);
        }
        for whole in wholes {
            lines.extend(self.of_parts(*whole)?);
        }
        Ok(lines)
    }

    fn is_new(&self, change: &ChangeRow) -> bool {
        change.brought == Some(self.merge.id)
    }

    fn of_keys(&self, versions: &[Made]) -> Result<Vec<String>> {
        let stood = |it: &&Made| {
            !self.is_new(&it.by) && (it.stands() || it.by.undone == Some(self.merge.id))
        };
        let before: Vec<&Made> = versions.iter().filter(stood).collect();
        let after: Vec<&Made> = versions.iter().filter(|it| it.stands()).collect();
        let Some(last) = after.last().filter(|_| !before.is_empty()) else { return Ok(Vec::new()) };
        let (had, known) = self.outcome(&before)?;
        let (has, lost) = self.outcome(&after)?;
        let mut by_key = BTreeMap::<Key, BTreeSet<String>>::new();
        for (_, key, value) in lost.into_iter().filter(|it| !known.contains(it)) {
            by_key.entry(key.clone()).or_default().insert(key.with(value.as_ref()));
        }
        let edited = self.edits(&last.row)?.into_iter().map(|(key, _, new)| key.with(new.as_ref()));
        let edited = edited.into_iter().collect::<Vec<_>>().join(", ");
        let name = self.name(&last.row)?;
        let line = |(key, lost): (Key, BTreeSet<String>)| {
            let lost = lost.into_iter().collect::<Vec<_>>().join(" and ");
            if last.row.body.is_none() {
                return format!("{name}: the deletion stands, in place of {lost}");
            }
            let stands =
                if key == Key::Deletion { edited.clone() } else { key.with(has.get(&key)) };
            let whose = match had.get(&key) == has.get(&key) {
                true => "this log's version".into(),
                false => format!("the version in {}", self.name),
            };
            format!("{name}: {whose} stands, {stands} in place of {lost}")
        };
        Ok(by_key.into_iter().map(line).collect())
    }

    /// What the versions come to, and the values that neither stand nor were replaced knowingly.
    fn outcome(&self, versions: &[&Made]) -> Result<(Values, Vec<Typed>)> {
        let mut typed = Vec::<Typed>::new();
        for Made { row, by } in versions {
            // The earlier formats kept no base, so one that was guessed on one side may be wrong.
            let is_shared = |change: &Uid| {
                let ours = self.ours.changes.get(change).is_some_and(|it| !self.is_new(it));
                if self.is_new(by) { self.theirs.changes.contains_key(change) } else { ours }
            };
            typed.retain(|(change, ..)| !(row.is_whole && row.base.is_some() && is_shared(change)));
            for (key, old, new) in self.edits(row)? {
                typed.retain(|(_, own, value)| (own, value) != (&key, &old));
                // An export's lists are whole, while those of its session are kept in parts.
                let is_whole_list = matches!(key, Key::List(_)) && row.base.is_none();
                let is_typed = !is_whole_list && (row.body.is_some() || key == Key::Deletion);
                typed.extend(is_typed.then_some((by.uid, key, new)));
            }
        }
        let row = combined(versions)?.unwrap_or_default();
        let values = self.values(&row, row.body.as_deref())?;
        typed.retain(|(_, key, value)| values.get(key) != value.as_ref());
        Ok((values, typed))
    }

    fn edits(&self, row: &VersionRow) -> Result<Vec<Edit>> {
        let old = row.base.as_deref().map(|base| self.values(row, Some(base))).transpose()?;
        let old = old.unwrap_or_default();
        let new = self.values(row, row.body.as_deref())?;
        let keys: BTreeSet<&Key> = old.keys().chain(new.keys()).collect();
        let both = |key: &Key| (key.clone(), old.get(key).cloned(), new.get(key).cloned());
        Ok(keys.into_iter().map(both).filter(|(_, old, new)| old != new).collect())
    }

    /// Those of `body`, which is one of the row's item.
    fn values(&self, row: &VersionRow, body: Option<&str>) -> Result<Values> {
        let log = self.ours.log;
        let Some(text) = body else { return Ok([(Key::Deletion, "its deletion".into())].into()) };
        let plain = || Result::<_>::Ok(log.pinned()?.get(&row.uid).copied().or(log.home()?));
        let value = match &*row.kind {
            Session::KIND if let Some(it) = parsed::<Session>(body)? => {
                return Ok(Session { currency: it.currency.or(plain()?), ..it }.values());
            }
            Transaction::KIND if let Some(it) = parsed::<Transaction>(body)? => {
                let name = Transaction { currency: it.currency.or(plain()?), ..it.clone() }.name();
                [name].into_iter().chain(it.note).chain(it.tags).collect::<Vec<_>>().join(", ")
            }
            Play::KIND if let Some(play) = parsed::<Play>(body)? => {
                play.values().map(|(_, value)| value).collect::<Vec<_>>().join(", ")
            }
            Rate::KIND if let Some(it) = parsed::<Rate>(body)? => {
                format!("{} {}", it.price, it.home)
            }
            Home::KIND if let Some(Home(currency)) = parsed(body)? => currency.to_string(),
            Entry::KIND if let Some(game) = parsed::<Entry>(body)? => {
                let list = log.one::<Heading>(row.under.unwrap_or_default().0)?;
                let (seat, value) = game.outcome();
                let player =
                    list.zip(seat).and_then(|(list, seat)| list.value.players.get(seat).cloned());
                let words = player.into_iter().chain(seat.map(|_| value.to_string()));
                words.chain(game.called(Tongue::default())).collect::<Vec<_>>().join(" ")
            }
            _ => text.into(),
        };
        Ok([(Key::Value, value)].into())
    }

    /// What the user knows the row's item by.
    fn name(&self, row: &VersionRow) -> Result<String> {
        let body = row.body.as_deref().or(row.base.as_deref());
        Ok(match &*row.kind {
            Session::KIND => {
                Session { id: SessionId(row.number), ..parsed(body)?.unwrap_or_default() }.name()
            }
            Transaction::KIND => format!("transaction {}", row.number),
            Rate::KIND if let Some(rate) = parsed::<Rate>(body)? => rate.name(),
            Home::KIND => "the home currency".into(),
            Heading::KIND if let Some(list) = parsed::<Heading>(body)? => {
                format!("the Skat list of {}", list.date)
            }
            Entry::KIND if let Some(list) = self.whole(row.under.unwrap_or_default())? => {
                let games = self.ours.log.under::<Entry>(list.uid)?;
                let place = games.iter().position(|game| game.key.uid == row.uid);
                let game = place.map_or("a game".into(), |place| format!("game {}", place + 1));
                format!("{game} of {}", self.name(&list)?)
            }
            kind => format!("an item of the kind {kind}"),
        })
    }

    /// The current version of a session or a Skat list.
    fn whole(&self, uid: Uid) -> Result<Option<VersionRow>> {
        let number =
            |kind: &'static str| Some((kind, *self.ours.numbers.get(&(kind.into(), uid))?));
        let found = number(Session::KIND).or_else(|| number(Heading::KIND));
        found.map_or(Ok(None), |(kind, number)| self.ours.log.current_row(kind, number))
    }

    /// What became of the parts that were added on one side, unknown to the other.
    fn of_parts(&self, uid: Uid) -> Result<Option<String>> {
        let log = self.ours.log;
        let Some(whole) = self.whole(uid)? else { return Ok(None) };
        let by = log.change_during(self.merge, whole.change)?;
        let unedited = "INDEXED BY parts WHERE under = ? AND is_current AND base IS NULL";
        let made = |row: VersionRow| Ok(Made { by: log.change_row(row.change)?, row });
        let parts = log.version_rows(unedited, [uid])?.into_iter().map(made);
        let parts = parts.collect::<Result<Vec<_>>>()?;
        // A log's ids tell in which order it learnt of its changes.
        let arrival =
            |it: &ChangeRow| self.theirs.changes.get(&it.uid).map_or(i64::MAX, |it| it.id);
        let was_unknown_to = |new: &ChangeRow, old: &ChangeRow| {
            self.is_new(new) && !self.is_new(old) && arrival(old) > arrival(new)
        };
        let first_new =
            parts.iter().map(|it| &it.by).filter(|it| self.is_new(it)).min_by_key(|it| it.id);
        let is_double =
            first_new.is_some_and(|new| parts.iter().any(|it| was_unknown_to(new, &it.by)));
        let is_lost =
            |it: &&Made| was_unknown_to(&by, &it.by) || self.is_new(&it.by) && !self.is_new(&by);
        let mut lost = Vec::new();
        for Made { row, .. } in parts.iter().filter(is_lost).filter(|_| whole.body.is_none()) {
            lost.extend(self.values(row, row.body.as_deref())?.into_values());
        }
        let outcome = match whole.body {
            None if !lost.is_empty() => {
                &format!("the deletion stands, in place of {}", lost.join(", "))
            }
            Some(_) if by.undone.is_some() && by.role != Role::Merge => {
                "its start was undone on one side, but it stays for what the other has added"
            }
            Some(_) if is_double => "what both have added to it is kept, so check it for doubles",
            _ => return Ok(None),
        };
        Ok(Some(format!("{}: {outcome}", self.name(&whole)?)))
    }
}

impl Key {
    fn with(&self, value: Option<&String>) -> String {
        match (value, self) {
            (Some(value), _) => value.clone(),
            (None, Key::Label(name) | Key::List(name)) => format!("no {name}"),
            (None, Key::Field(name)) => format!("no {name}"),
            (None, _) => "nothing".into(),
        }
    }
}

fn named<const N: usize>(values: [(&str, Option<String>); N]) -> String {
    let given = values.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", value?)));
    given.into_iter().collect::<Vec<_>>().join(", ")
}

impl Session {
    fn values(&self) -> Values {
        let Session { labels, .. } = self;
        let money = |amount: Option<_>| amount.map(|it| Money::new(it, self.currency).to_string());
        let time = |moment: Option<&Moment>| moment.map(Moment::to_the_minute);
        let amounts = named([
            ("buy_in", money(self.buy_in)),
            ("cash_out", money(self.cash_out)),
            ("net", money(Some(self.net).filter(|_| self.state == State::Finished))),
        ]);
        let times = named([
            ("date", self.start.is_none().then(|| self.date.to_string())),
            ("start", time(self.start.as_ref())),
            ("end", time(self.end.as_ref())),
            ("paused since", time(self.state.paused_since())),
            ("hours", self.hours().map(rounded)),
            ("break_minutes", (!self.breaks.is_zero()).then(|| self.breaks.as_mins().to_string())),
        ]);
        let tags = Some(labels.tags.join(", ")).filter(|tags| !tags.is_empty());
        let texts =
            [&labels.venue, &labels.game, &labels.stakes, &labels.kind, &labels.note, &tags];
        let texts = ["venue", "game", "stakes", "kind", "note", "tags"].into_iter().zip(texts);
        let texts = texts.filter_map(|(name, text)| {
            Some((Key::Label(name), format!("{name} {:?}", text.as_ref()?)))
        });
        let mut values = Values::from([(Key::Value, amounts), (Key::Times, times)]);
        values.extend(texts.chain(self.play.values()));
        for (name, value) in &labels.fields {
            values.insert(Key::Field(name.clone()), format!("{name} {value}"));
        }
        values
    }
}

impl Play {
    fn values(&self) -> impl Iterator<Item = (Key, String)> + use<> {
        let hands = self.hands.iter().map(|it| {
            named([
                ("the hand", Some(it.name())),
                ("net", it.net.map(|net| net.to_string())),
                ("note", it.note.clone()),
            ])
        });
        let rounds = self.rounds.iter().map(i64::to_string).collect();
        let lists =
            [("tables", self.tables.clone()), ("rounds", rounds), ("hands", hands.collect())];
        let given = lists.into_iter().filter(|(_, items)| !items.is_empty());
        given.map(|(name, items)| (Key::List(name), format!("{name} [{}]", items.join("; "))))
    }
}
