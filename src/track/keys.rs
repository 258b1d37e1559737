//! The keys of a session: the parts of it that change on their own.
//!
//! A merge and a corrected import both work key by key, and both take the keys from here. A field
//! that is added to [`Session`], [`Labels`] or [`Play`] does not compile until it is declared below.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use jiff::SignedDuration;
use jiff::civil::Date;

use super::time::Moment;
use super::{Amount, Currency, FieldValue, Hand, Labels, Money, Play, Session, State};

/// Declares the keys of one struct as an enum. A line is `Key "name": its fields => its value;`,
/// and the value may name any of the fields.
macro_rules! keys {
    (
        $(#[$doc:meta])*
        enum $keys:ident of $owner:ident, but for [$($other:ident),*] {
            $($key:ident $name:literal: $($field:ident),+ => $value:expr;)+
        }
    ) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $keys {
            $($key,)+
        }

        impl $keys {
            pub const ALL: &[Self] = &[$(Self::$key,)+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$key => $name,)+
                }
            }

            /// None if the key is empty.
            #[allow(unused_variables, reason = "a value need not show every field")]
            pub fn value(self, owner: &$owner) -> Option<Value> {
                // With no `..`, so that a field which is declared nowhere is an error.
                let $owner { $($($field,)+)+ $($other: _,)* } = owner;
                match self {
                    $(Self::$key => $value,)+
                }
            }

            pub fn differs(self, one: &$owner, other: &$owner) -> bool {
                match self {
                    $(Self::$key => $(one.$field != other.$field)||+,)+
                }
            }

            pub fn copy(self, from: &$owner, to: &mut $owner) {
                match self {
                    $(Self::$key => { $(to.$field.clone_from(&from.$field);)+ })+
                }
            }
        }
    };
}

keys! {
    /// Fields that follow from each other, and so change as one.
    enum Figures of Session, but for [labels, play, online, id, uid, covered, parts_group, converted] {
        Amounts "result": currency, buy_in, entries, cash_out, bounties, net => Some(Value::Amounts(Amounts {
            currency: *currency,
            buy_in: *buy_in,
            entries: *entries,
            cash_out: *cash_out,
            bounties: *bounties,
            net: (*state == State::Finished).then_some(*net),
        }));
        // The pauses only tell when the breaks were, and a session is the same without them.
        Times "time": state, date, start, end, breaks, pauses, played => Some(Value::Times(Times {
            date: *date,
            start: start.clone(),
            end: end.clone(),
            paused_since: state.paused_since().cloned(),
            breaks: *breaks,
            played: *played,
        }));
    }
}

keys! {
    /// What the player wrote. Each of one's own fields is a [`Key::Field`].
    enum Label of Labels, but for [fields] {
        Game "game": game => game.clone().map(Value::Text);
        Kind "kind": kind => kind.clone().map(Value::Text);
        Note "note": note => note.clone().map(Value::Text);
        Stakes "stakes": stakes => stakes.clone().map(Value::Text);
        Tags "tags": tags => unless_empty(tags).map(Value::Tags);
        Venue "venue": venue => venue.clone().map(Value::Text);
    }
}

keys! {
    /// What was played, in its order.
    enum List of Play, but for [] {
        Hands "hands": hands => unless_empty(hands).map(Value::Hands);
        Rounds "rounds": rounds => unless_empty(rounds).map(Value::Rounds);
        Tables "tables": tables => unless_empty(tables).map(Value::Tables);
    }
}

fn unless_empty<T: Clone>(items: &[T]) -> Option<Vec<T>> {
    (!items.is_empty()).then(|| items.to_vec())
}

/// Any key of a session.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Figures(Figures),
    Label(Label),
    List(List),
    /// One of the player's own.
    Field(String),
}

impl Key {
    /// The declared keys, and the fields that any of these sessions has.
    pub fn all_of<'s>(sessions: impl IntoIterator<Item = &'s Session>) -> Vec<Self> {
        let mut fields = BTreeSet::new();
        for session in sessions {
            fields.extend(session.labels.fields.keys());
        }

        let mut keys = Vec::new();
        keys.extend(Figures::ALL.iter().copied().map(Self::Figures));
        keys.extend(Label::ALL.iter().copied().map(Self::Label));
        keys.extend(List::ALL.iter().copied().map(Self::List));
        keys.extend(fields.into_iter().cloned().map(Self::Field));
        keys
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Figures(figures) => figures.name(),
            Self::Label(label) => label.name(),
            Self::List(list) => list.name(),
            Self::Field(name) => name,
        }
    }

    /// None if the key is empty.
    pub fn value(&self, session: &Session) -> Option<Value> {
        match self {
            Self::Figures(figures) => figures.value(session),
            Self::Label(label) => label.value(&session.labels),
            Self::List(list) => list.value(&session.play),
            Self::Field(name) => session.labels.fields.get(name).cloned().map(Value::Field),
        }
    }

    pub fn differs(&self, one: &Session, other: &Session) -> bool {
        match self {
            Self::Figures(figures) => figures.differs(one, other),
            Self::Label(label) => label.differs(&one.labels, &other.labels),
            Self::List(list) => list.differs(&one.play, &other.play),
            Self::Field(name) => one.labels.fields.get(name) != other.labels.fields.get(name),
        }
    }

    /// A key that is empty in `from` is cleared in `to`.
    pub fn copy(&self, from: &Session, to: &mut Session) {
        match self {
            Self::Figures(figures) => figures.copy(from, to),
            Self::Label(label) => label.copy(&from.labels, &mut to.labels),
            Self::List(list) => list.copy(&from.play, &mut to.play),
            Self::Field(name) => {
                to.labels.fields.remove(name);
                if let Some(value) = from.labels.fields.get(name) {
                    to.labels.fields.insert(name.clone(), value.clone());
                }
            }
        }
    }
}

impl Session {
    /// The keys that are not empty, with their values.
    pub fn values(&self) -> BTreeMap<Key, Value> {
        let mut values = BTreeMap::new();
        for key in Key::all_of([self]) {
            if let Some(value) = key.value(self) {
                values.insert(key, value);
            }
        }
        values
    }
}

/// What a key holds.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Amounts(Amounts),
    Times(Times),
    Text(String),
    Tags(Vec<String>),
    Tables(Vec<String>),
    Rounds(Vec<i64>),
    Hands(Vec<Hand>),
    Field(FieldValue),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Amounts {
    pub currency: Option<Currency>,
    pub buy_in: Option<Amount>,
    pub entries: Option<NonZeroU32>,
    pub cash_out: Option<Amount>,
    pub bounties: Option<Amount>,
    /// None while the session is running.
    pub net: Option<Amount>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Times {
    pub date: Date,
    pub start: Option<Moment>,
    pub end: Option<Moment>,
    pub paused_since: Option<Moment>,
    pub breaks: SignedDuration,
    pub played: Option<SignedDuration>,
}

impl Value {
    /// With nothing rounded or left out, for a message in which two values would look the same.
    pub fn in_full(&self) -> String {
        match self {
            Self::Amounts(amounts) => amounts.in_full(),
            Self::Times(times) => times.in_full(),
            Self::Text(text) | Self::Field(FieldValue::Text(text)) => format!("{text:?}"),
            Self::Tags(names) | Self::Tables(names) => format!("{names:?}"),
            Self::Rounds(rounds) => format!("{rounds:?}"),
            Self::Hands(hands) => serde_json::to_string(hands).unwrap_or_default(),
            Self::Field(FieldValue::Float(number)) => format!("{number:?}"),
            Self::Field(value) => value.to_string(),
        }
    }
}

impl Amounts {
    /// "buy_in 100 EUR, net -20 EUR".
    pub fn in_full(&self) -> String {
        let money = |amount| Money::new(amount, self.currency).to_string();
        each_named([
            ("buy_in", self.buy_in.map(money)),
            ("entries", self.entries.map(|entries| entries.to_string())),
            ("cash_out", self.cash_out.map(money)),
            ("bounties", self.bounties.map(money)),
            ("net", self.net.map(money)),
        ])
    }
}

impl Times {
    fn in_full(&self) -> String {
        each_named([
            ("date", Some(self.date.to_string())),
            ("start", self.start.as_ref().map(Moment::to_string)),
            ("end", self.end.as_ref().map(Moment::to_string)),
            ("paused since", self.paused_since.as_ref().map(Moment::to_string)),
            ("played", self.played.map(|played| format!("{played:#}"))),
            ("breaks", (!self.breaks.is_zero()).then(|| format!("{:#}", self.breaks))),
        ])
    }
}

/// Lists the values that are there, each after its name.
pub fn each_named<const N: usize>(values: [(&str, Option<String>); N]) -> String {
    let mut words = Vec::new();
    for (name, value) in values {
        if let Some(value) = value {
            words.push(format!("{name} {value}"));
        }
    }
    words.join(", ")
}
