//! What it means that a map lacks a key.

use std::cell::Cell;

use rhai::{Dynamic, EvalContext, Expr, ImmutableString, Map};

use super::site::Site;
use crate::builtins::slips::{IN_RHAI, lacking_key};
use crate::builtins::{RecordKind, tabular};
use crate::lisp::Error;
use crate::shell::rhai::interpreter::RhaiResult;
use crate::shell::rhai::tree::Link;
use crate::suggest::nearest;

/// A larger map holds data, and is too slow to search for a near miss.
const MOST_KEYS_SEARCHED: usize = 100;
/// How often one place looks for a likelier meaning. A loop may miss a key a million times.
const MOST_SEARCHES: u8 = 8;
/// A map's methods that read well as a field.
const METHODS: [&str; 5] = ["len", "keys", "values", "is_empty", "to_json"];
/// What other languages call `len`.
const LENGTHS: [&str; 2] = ["length", "size"];

/// What the code around a key says about its absence.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Absence {
    Unexpected,
    /// The value is compared with `()`. That asks one's own map for a key, but a record for a value.
    AskedAbout,
    /// It has `??` or `?.` after it.
    Defaulted,
    /// Its old value is changed, as by `+=`.
    Updated,
}

/// One place where a key is read.
pub struct KeySite {
    site: Site,
    absence: Absence,
    is_field: bool,
    is_written: bool,
    searches: Cell<u8>,
}

impl KeySite {
    pub fn new(site: Site, link: &Link, absence: Absence) -> Self {
        let is_field = !link.is_index;
        let is_written = is_field || matches!(link.operand, Expr::StringConstant(..));
        Self { site, absence, is_field, is_written, searches: Cell::new(0) }
    }

    /// Fails or warns, unless `value`, which is a map, may well lack the key.
    #[cold]
    pub fn mind_absence(
        &self,
        context: &EvalContext,
        value: &Dynamic,
        key: &str,
    ) -> RhaiResult<()> {
        let Ok(map) = value.as_map_ref() else { return Ok(()) };
        match (self.absence, tabular::kind_of(value)) {
            (Absence::Defaulted, _) | (Absence::AskedAbout, None) => {}
            (_, Some(kind)) => return Err(self.site.fail(record_lacks(kind, &map, key))),
            (Absence::Updated, None) => return Err(self.site.fail(nothing_to_update(&map, key))),
            (Absence::Unexpected, None) => {
                if self.is_written && self.may_search() {
                    self.doubt(context, &map, key).into_iter().for_each(|it| self.site.warn(it));
                }
            }
        }
        Ok(())
    }

    fn may_search(&self) -> bool {
        let searches = self.searches.get();
        self.searches.set(searches.saturating_add(1));
        searches < MOST_SEARCHES && !self.site.is_quiet.get()
    }

    /// The warning for a key that one's own map lacks, if something else is likely meant.
    fn doubt(&self, context: &EvalContext, map: &Map, key: &str) -> Option<Error> {
        let doubt = Error::doubt(format!("this map has no key `{key}`, so the value is empty"));
        if self.is_field {
            if METHODS.contains(&key) {
                return Some(doubt.with_help(format!("a method needs its brackets: `.{key}()`")));
            }
            if LENGTHS.contains(&key) {
                return Some(doubt.with_help("the number of its keys is `.len()`"));
            }
            let held = context.scope().get(key).and_then(Dynamic::read_lock::<ImmutableString>);
            if held.is_some_and(|held| map.contains_key(held.as_str())) {
                let help = format!("for the key that the variable holds, write `[{key}]`");
                return Some(doubt.with_help(help));
            }
        }
        near_miss(map, key).map(|near| doubt.suggesting(Some(near)))
    }
}

fn keys_of(map: &Map) -> Vec<&str> {
    map.keys().map(|key| key.as_str()).collect()
}

fn near_miss<'a>(map: &'a Map, key: &str) -> Option<&'a str> {
    // `seat1` is no misspelling of `seat2`, nor one date of another.
    let is_numbered = key.contains(|c: char| c.is_ascii_digit());
    if map.len() > MOST_KEYS_SEARCHED || is_numbered {
        return None;
    }
    nearest(key, keys_of(map))
}

fn record_lacks(kind: RecordKind, record: &Map, key: &str) -> Error {
    let fields = record.get("fields").and_then(|fields| fields.as_map_ref().ok());
    let own_fields = fields.as_deref().map(keys_of).unwrap_or_default();
    let error = lacking_key(kind, key, &keys_of(record), &own_fields, IN_RHAI);
    match METHODS.contains(&key) {
        true => error.with_help(format!("a method needs its brackets: `.{key}()`")),
        false => error,
    }
}

fn nothing_to_update(map: &Map, key: &str) -> Error {
    Error::argument(format!("this map has no key `{key}` yet, so there is no value to change"))
        .suggesting(near_miss(map, key))
        .with_help(format!("to begin at 0, write `m[{key:?}] = (m[{key:?}] ?? 0) + …`"))
}
