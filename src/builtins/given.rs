//! The one reader of a built-in's arguments, and of their parts.

use std::error::Error;
use std::ops::Deref;

use rhai::{Array, Dynamic, DynamicReadLock, FnPtr, ImmutableString, Map};

use super::{Builtin, Call, CallResult, describe, notation, slips};
use crate::games::cards::{Card, parse_cards};
use crate::platform::Force;
use crate::report::chart::LARGEST;
use crate::suggest::nearest;
use crate::track::{Currency, Money};
use crate::{guard, lisp};

/// An argument is not of the kind that the function takes, so its signature will help.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct WrongKind {
    message: String,
    cure: Option<&'static str>,
}

impl WrongKind {
    pub(super) fn into_error(self, builtin: &Builtin) -> lisp::Error {
        let usage = format!("call it as {}", builtin.rhai_usage());
        let mut error = lisp::Error::argument(self.message).with_help(usage);
        error.help.extend(self.cure.map(str::to_owned));
        error
    }
}

/// An argument, or a part of one, with the name by which an error calls it.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub(super) call: &'a Call<'a>,
    name: &'a str,
    /// Its index, if it is an item of the list of that name.
    place: Option<usize>,
    pub value: &'a Dynamic,
}

impl<'a> Given<'a> {
    pub(super) fn new(call: &'a Call<'a>, name: &'a str, value: &'a Dynamic) -> Self {
        Self { call, name, place: None, value }
    }

    pub fn named(self, name: &'a str) -> Self {
        Self::new(self.call, name, self.value)
    }

    pub fn with_value(self, value: &'a Dynamic) -> Self {
        Self { value, ..self }
    }

    pub fn item(self, place: usize, value: &'a Dynamic) -> Self {
        Self { place: Some(place), value, ..self }
    }

    pub fn present(self) -> Option<Self> {
        (!self.value.is_unit()).then_some(self)
    }

    /// What `read` makes of the value, unless it is empty.
    pub fn maybe<T>(self, read: impl FnOnce(Self) -> CallResult<T>) -> CallResult<Option<T>> {
        self.present().map(read).transpose()
    }

    /// The value is not `wanted`, such as "a list of numbers".
    pub fn wrong(self, wanted: &str) -> Box<dyn Error> {
        self.with_cure(wanted, None)
    }

    fn with_cure(self, wanted: &str, cure: Option<&'static str>) -> Box<dyn Error> {
        let found = describe(self.call.rhai.engine(), self.value);
        let part = self.place.map(|place| format!("element {} of ", place + 1)).unwrap_or_default();
        let message = format!("{part}`{}` must be {wanted}, but it is {found}", self.name);
        Box::new(WrongKind { message, cure })
    }

    /// The same, where a number of some kind is wanted.
    pub fn no_number(self, wanted: &str) -> Box<dyn Error> {
        let spells_one = self.as_text().is_some_and(|text| slips::spells_number(&text));
        self.with_cure(wanted, spells_one.then_some(slips::READ_AS_NUMBERS))
    }

    pub fn int(self) -> CallResult<i64> {
        self.value.as_int().map_err(|_| self.no_number("a whole number"))
    }

    pub fn small_int<T: TryFrom<i64>>(self) -> CallResult<T> {
        self.int()?.try_into().map_err(|_| self.wrong("much nearer to zero"))
    }

    /// An integer, a float or an amount.
    pub fn number(self) -> CallResult<f64> {
        notation::number(self.call.rhai, self.value).ok_or_else(|| self.no_number("a number"))
    }

    pub fn bool(self) -> CallResult<bool> {
        self.value.as_bool().map_err(|_| self.wrong("true or false"))
    }

    pub fn text(self) -> CallResult<String> {
        self.as_text().map(String::from).ok_or_else(|| self.wrong("text"))
    }

    pub fn as_text(self) -> Option<ImmutableString> {
        self.value.as_immutable_string_ref().ok().map(|text| text.clone())
    }

    /// Text, or a number that serves as a name.
    pub fn label(self) -> CallResult<String> {
        let is_number = self.value.is_int() || self.value.is_float();
        if is_number { Ok(self.value.to_string()) } else { self.text() }
    }

    pub fn function(self) -> CallResult<FnPtr> {
        let function = self.value.read_lock::<FnPtr>().map(|function| function.clone());
        function.ok_or_else(|| self.wrong("a function"))
    }

    pub fn list(self) -> CallResult<impl Deref<Target = Array>> {
        let cure = if self.value.is_int() || self.value.is_float() {
            Some("several values go in square brackets, as in `[1, 2]`")
        } else {
            None
        };
        self.value.as_array_ref().map_err(|_| self.with_cure("a list", cure))
    }

    /// What `read` makes of each item. A single value is a list of one, and Lisp's nil one of none.
    pub fn each<T>(self, mut read: impl FnMut(Given) -> CallResult<T>) -> CallResult<Vec<T>> {
        let Ok(items) = self.value.as_array_ref() else {
            return Ok(self.maybe(read)?.into_iter().collect());
        };
        let read_item = |(place, value)| {
            guard::check()?;
            read(self.item(place, value))
        };
        items.iter().enumerate().map(read_item).collect()
    }

    /// A list or a range of whole numbers.
    pub fn ints(self) -> CallResult<Vec<i64>> {
        match notation::range(self.value) {
            Some(range) => {
                guard::reserve(range.size_hint().0.saturating_mul(size_of::<Dynamic>()))?;
                Ok(range.collect())
            }
            None if self.value.is_array() || self.value.is_unit() => self.each(|item| item.int()),
            None => Err(self.wrong("a list of whole numbers")),
        }
    }

    /// A list of finite numbers, or of amounts in one currency.
    pub fn numbers(self) -> CallResult<Vec<f64>> {
        self.list()?;
        let mut currency = None;
        self.each(|item| {
            let own = item.value.read_lock::<Money>().and_then(|money| money.currency);
            currency = Currency::common(currency, own)?;
            let number =
                notation::number(self.call.rhai, item.value).filter(|it| it.abs() <= LARGEST);
            number.ok_or_else(|| item.wrong("a finite number"))
        })
    }

    /// A text that holds cards, or a list of such texts.
    pub fn cards(self) -> CallResult<Vec<Card>> {
        let read = |given: Given| -> CallResult<Vec<Card>> {
            let wrong = || given.wrong("cards, as in \"JC AS 10H\" or [\"JC\", \"AS\"]");
            Ok(parse_cards(&given.as_text().ok_or_else(wrong)?)?)
        };
        if self.value.is_string() { read(self) } else { Ok(self.each(read)?.concat()) }
    }

    /// Visits each entry of a map.
    pub fn entries(self, mut visit: impl FnMut(&str, Given) -> CallResult<()>) -> CallResult<()> {
        let map = self.value.as_map_ref().map_err(|_| self.wrong("a map"))?;
        map.iter().try_for_each(|(name, value)| visit(name, Given::new(self.call, name, value)))
    }

    /// A map with the keys that the built-in declares. An empty value is a map with none.
    pub fn keyed(self) -> CallResult<Keyed<'a>> {
        let builtin = self.call.builtin;
        self.keyed_by(&builtin.keys.concat(), builtin.unlisted_keys)
    }

    pub fn keyed_by(self, known: &[&str], unlisted: &[&str]) -> CallResult<Keyed<'a>> {
        let map = self.maybe(|it| it.value.read_lock::<Map>().ok_or_else(|| it.wrong("a map")))?;
        for key in map.iter().flat_map(|map| map.keys()).map(|key| key.as_str()) {
            if !known.contains(&key) && !unlisted.contains(&key) {
                return Err(no_key(key, known).into());
            }
        }
        Ok(Keyed { call: self.call, map })
    }
}

pub fn no_key(key: &str, known: &[&str]) -> String {
    let hint = match nearest(key, known) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the keys are {}.", known.join(", ")),
    };
    let own = format!(" A key of your own goes under `fields`, as in fields: #{{{key}: …}}");
    let own = if known.contains(&"fields") { own.as_str() } else { "" };
    format!("there is no key `{key}`; {hint}{own}").trim_end_matches('.').into()
}

/// A map whose keys are all known.
pub struct Keyed<'a> {
    call: &'a Call<'a>,
    map: Option<DynamicReadLock<'a, Map>>,
}

impl Keyed<'_> {
    /// An empty value if the key is absent.
    pub fn get<'k>(&'k self, key: &'k str) -> Given<'k> {
        let value = self.map.as_ref().and_then(|map| map.get(key));
        Given::new(self.call, key, value.unwrap_or(&self.call.nothing))
    }

    /// An option that is off unless it is given as true.
    pub fn is_set(&self, key: &str) -> CallResult<bool> {
        Ok(self.get(key).maybe(Given::bool)?.unwrap_or(false))
    }

    /// The option `force` of a function that writes a file.
    pub fn force(&self) -> CallResult<Force> {
        Ok(Force { is_given: self.is_set("force")?, spelling: "the option `force: true`" })
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, Given<'_>)> {
        let entries = self.map.iter().flat_map(|map| map.iter());
        entries.map(|(key, value)| (key.as_str(), Given::new(self.call, key, value)))
    }
}
