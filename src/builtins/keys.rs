//! Reading a map that a built-in was given, and building one to give back.

use rhai::{Array, Dynamic, Map};

use super::{Call, CallResult, describe};
use crate::games::cards::{Card, parse_cards};
use crate::suggest::nearest;

/// An argument, or a part of one, with the name by which an error calls it.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub(super) call: &'a Call<'a>,
    name: &'a str,
    pub value: &'a Dynamic,
}

impl<'a> Call<'a> {
    pub fn given(&'a self, index: usize) -> Given<'a> {
        Given { call: self, name: self.param(index), value: self.value(index) }
    }

    /// The argument, unless it is empty or was left out.
    pub fn if_given(&'a self, index: usize) -> Option<Given<'a>> {
        self.optional(index).and_then(|_| self.given(index).present())
    }
}

impl<'a> Given<'a> {
    pub fn named(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    pub fn with_value(self, value: &'a Dynamic) -> Self {
        Self { value, ..self }
    }

    pub fn present(self) -> Option<Self> {
        (!self.value.is_unit()).then_some(self)
    }

    /// What `read` makes of the value, unless it is empty.
    pub fn maybe<T>(self, read: impl FnOnce(Self) -> CallResult<T>) -> CallResult<Option<T>> {
        self.present().map(read).transpose()
    }

    pub fn wrong<T>(self, wanted: &str) -> CallResult<T> {
        let found = describe(self.call.rhai.engine(), self.value);
        Err(format!("`{}` must be {wanted}, but it is {found}", self.name).into())
    }

    pub fn int<T: TryFrom<i64>>(self) -> CallResult<T> {
        match self.value.as_int().map(T::try_from) {
            Ok(Ok(whole)) => Ok(whole),
            Ok(Err(_)) => self.wrong("much nearer to zero"),
            Err(_) => self.wrong("a whole number"),
        }
    }

    pub fn bool(self) -> CallResult<bool> {
        self.value.as_bool().or_else(|_| self.wrong("true or false"))
    }

    pub fn text(self) -> CallResult<String> {
        self.value
            .as_immutable_string_ref()
            .map(|text| text.to_string())
            .or_else(|_| self.wrong("text"))
    }

    /// Text, or a number that serves as a name.
    pub fn label(self) -> CallResult<String> {
        if self.value.is_int() || self.value.is_float() {
            Ok(self.value.to_string())
        } else {
            self.text()
        }
    }

    /// What `read` makes of each item. A single value counts as a list of one.
    pub fn each<T>(self, mut read: impl FnMut(Given) -> CallResult<T>) -> CallResult<Vec<T>> {
        let Ok(items) = self.value.as_array_ref() else {
            return Ok(Vec::from_iter(self.maybe(read)?));
        };
        let read_item = |value| {
            crate::guard::check()?;
            read(Given { value, ..self })
        };
        items.iter().map(read_item).collect()
    }

    pub fn cards(self) -> CallResult<Vec<Card>> {
        let read = |given: Given| {
            Ok(parse_cards(&given.text().or_else(|_| given.wrong("cards, as in \"JC 10H\""))?)?)
        };
        Ok(self.each(read)?.concat())
    }

    /// Visits each entry of a map.
    pub fn entries(self, mut visit: impl FnMut(&str, Given) -> CallResult<()>) -> CallResult<()> {
        let map = self.value.as_map_ref().or_else(|_| self.wrong("a map"))?;
        map.iter().try_for_each(|(name, value)| visit(name, Given { name, value, ..self }))
    }

    /// As [`Self::entries`], but a key that is not `known` is an error.
    pub fn keys(
        self,
        known: &[&str],
        mut visit: impl FnMut(&str, Given) -> CallResult<()>,
    ) -> CallResult<()> {
        self.entries(|key, given| {
            if known.contains(&key) {
                return visit(key, given);
            }
            let hint = match nearest(key, known) {
                Some(near) => format!("did you mean `{near}`?"),
                None => format!("the keys are {}.", known.join(", ")),
            };
            let own =
                format!(" A key of your own goes under `fields`, as in fields: #{{{key}: …}}");
            let own = if known.contains(&"fields") { own.as_str() } else { "" };
            Err(format!("there is no key `{key}`; {hint}{own}").trim_end_matches('.').into())
        })
    }
}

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
