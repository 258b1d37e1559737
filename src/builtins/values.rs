//! Building the values that built-ins give.

use rhai::{Array, Dynamic, Map};

use crate::games::cards::Card;

pub fn map_of<'k>(entries: impl IntoIterator<Item = (&'k str, Dynamic)>) -> Dynamic {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect::<Map>().into()
}

pub fn list_of<T>(
    items: impl IntoIterator<Item = T>,
    convert: impl FnMut(T) -> Dynamic,
) -> Dynamic {
    items.into_iter().map(convert).collect::<Array>().into()
}

/// The value, or empty.
pub fn or_empty<T: Clone + 'static>(value: Option<T>) -> Dynamic {
    value.map_or(Dynamic::UNIT, Dynamic::from)
}

pub fn count(count: usize) -> Dynamic {
    Dynamic::from_int(count as i64)
}

pub fn cards_of(cards: &[Card]) -> Dynamic {
    list_of(cards, |card| card.to_string().into())
}
