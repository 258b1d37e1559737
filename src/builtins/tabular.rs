//! Records as scripts get them: plain maps, each with its kind in Rhai's tag.
//!
//! A copy keeps the tag, so a record is shown in its formats however it was filtered or changed.

use std::any::TypeId;

use rhai::{Dynamic, Engine, Map};

use super::values::{cards_of, list_of, map_of};
use super::{Marked, RecordKind};
use crate::track::columns::{Datum, Tabular, Viewpoint};
use crate::track::{Cards, FieldValue};

/// The tag of a map whose keys are data, such as players' names, and not fields.
const KEYED_BY_NAMES: i16 = 0x4300;
/// The tags of the kinds follow. All are far from any that a script would set.
const FIRST_KIND: i16 = KEYED_BY_NAMES + 1;

fn tagged(mut map: Dynamic, tag: i16) -> Dynamic {
    map.set_tag(tag.into());
    map
}

fn tag_of(map: &Dynamic) -> Option<i64> {
    map.read_lock::<Dynamic>().map(|map| map.tag().into())
}

/// Marks a map so that the Lisp gets its keys as they are.
pub fn keyed_by_names(map: Dynamic) -> Dynamic {
    tagged(map, KEYED_BY_NAMES)
}

pub fn is_keyed_by_names(map: &Dynamic) -> bool {
    tag_of(map) == Some(KEYED_BY_NAMES.into())
}

pub fn of_kind(map: Dynamic, kind: Option<RecordKind>) -> Dynamic {
    tagged(map, kind.map_or(0, |kind| FIRST_KIND + kind as i16))
}

pub fn kind_of(map: &Dynamic) -> Option<RecordKind> {
    RecordKind::ALL.get(usize::try_from(tag_of(map)? - i64::from(FIRST_KIND)).ok()?).copied()
}

/// Rhai's own `+` of two maps would drop the tag.
pub fn install(engine: &mut Engine) {
    engine.register_raw_fn("+", [TypeId::of::<Map>(); 2], |_, args| {
        let mut sum = args[0].as_map_ref()?.clone();
        sum.extend(args[1].as_map_ref()?.clone());
        Ok(of_kind(sum.into(), kind_of(args[0])))
    });
}

pub fn entries<T: Tabular>(item: &T, from: &Viewpoint) -> Vec<(&'static str, Dynamic)> {
    T::COLUMNS.iter().map(|it| (it.heading.key, value((it.value)(item, from)))).collect()
}

pub fn record<T: Marked>(item: &T, from: &Viewpoint) -> Dynamic {
    of_kind(map_of(entries(item, from)), Some(T::KIND))
}

/// A record that depends on neither the time nor the home currency.
pub fn plain_record<T: Marked>(item: &T) -> Dynamic {
    record(item, &Viewpoint::default())
}

/// The record with a key added or replaced.
pub fn with(mut record: Dynamic, key: &str, value: impl Into<Dynamic>) -> Dynamic {
    if let Ok(mut map) = record.as_map_mut() {
        map.insert(key.into(), value.into());
    }
    record
}

fn value(datum: Datum) -> Dynamic {
    let table = |name: &String| match name.parse::<i64>() {
        Ok(number) if number.to_string() == *name => number.into(),
        _ => name.into(),
    };
    match datum {
        Datum::Empty => Dynamic::UNIT,
        Datum::Truth(truth) => truth.into(),
        Datum::Whole(whole) => whole.into(),
        Datum::Number(number) | Datum::Minutes(number) => number.into(),
        Datum::Text(text) => text.as_ref().into(),
        Datum::Money(money) => Dynamic::from(money),
        Datum::Moment(moment) => moment.to_the_minute().into(),
        Datum::Names(names) => list_of(names, |name| name.into()),
        Datum::Currencies(currencies) => list_of(currencies, |it| it.code().into()),
        Datum::Fields(fields) => map_of(fields.iter().map(|(name, it)| (name.as_str(), field(it)))),
        Datum::Tables(tables) => list_of(tables, table),
        Datum::Rounds(rounds) => list_of(&*rounds, |&round| round.into()),
        Datum::Hands(hands, home) => {
            list_of(hands, |it| record(it, &Viewpoint { now: None, home }))
        }
        Datum::Cards(cards) => match &*cards {
            Cards::BlackJoe(values) => values.clone().into(),
            Cards::Poker(cards) => cards_of(cards),
        },
        Datum::Piles(piles) => list_of(piles, |pile| cards_of(pile)),
        Datum::Totals(tally) => {
            keyed_by_names(map_of(tally.iter().map(|it| (it.player.as_str(), it.total.into()))))
        }
    }
}

pub fn field(value: &FieldValue) -> Dynamic {
    match value {
        FieldValue::Bool(truth) => (*truth).into(),
        FieldValue::Whole(whole) => (*whole).into(),
        FieldValue::Float(float) => (*float).into(),
        FieldValue::Text(text) => text.into(),
    }
}
