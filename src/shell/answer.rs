//! The value of an entry.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use rhai::Dynamic;

use super::bridge::convert::ToRhai;
use super::runtime::{EitherValue, Runtime};
use super::{Error, Language};
use crate::builtins::json::to_json;
use crate::lisp;
use crate::report::Text;
use crate::source::Span;
use crate::store::RunId;

impl EitherValue {
    /// An error if it is a Lisp value of more than `most_items`.
    pub fn to_json(&self, runtime: &Runtime, most_items: usize) -> lisp::Result<serde_json::Value> {
        let json =
            |value: &Dynamic| Ok(runtime.rhai().with_context(|rhai| to_json(rhai, value))?);
        match self {
            _ if self.is_nothing() => Ok(serde_json::Value::Null),
            EitherValue::Rhai(value) => json(value),
            EitherValue::Lisp(value) => {
                json(&ToRhai::new(runtime).within(most_items).value(value)?)
            }
        }
    }
}

/// The value of an entry.
///
/// Reading it can fail, and is subject to the shell's limits, since a lazy sequence is only
/// computed then. If the first reading of a Lisp value fails, the entry has failed after all.
pub struct Answer {
    runtime: Rc<Runtime>,
    held: EitherValue,
    /// The entry, for an error that has no place of its own.
    pub(super) origin: Option<Span>,
    /// The entry's run, of which the first reading is still a part.
    pub(super) unfinished: Cell<Option<RunId>>,
}

impl Answer {
    pub(super) fn new(runtime: &Rc<Runtime>, held: EitherValue) -> Self {
        Self { runtime: Rc::clone(runtime), held, origin: None, unfinished: Cell::default() }
    }

    fn read<T>(&self, work: impl FnOnce() -> lisp::Result<T>) -> Result<T, Error> {
        self.runtime.begin_run(self.unfinished.take());
        let done = self.runtime.guarded(|| work().map_err(|error| error.at(self.origin.as_ref())));
        self.runtime.end_run(done)
    }

    /// The language of the entry.
    pub fn language(&self) -> Language {
        self.held.language()
    }

    /// Whether there is no value worth printing: `()`, nil, or a definition.
    pub fn is_nothing(&self) -> bool {
        self.held.is_nothing()
    }

    /// The value in the notation of its language.
    pub fn text(&self) -> Result<String, Error> {
        self.start_of_text(usize::MAX)
    }

    /// The value as JSON text. It is the same in both languages.
    pub fn json(&self) -> Result<String, Error> {
        self.read(|| Ok(self.held.to_json(&self.runtime, usize::MAX)?.to_string()))
    }

    /// As [`Self::text`], cut short after so many items.
    pub(crate) fn start_of_text(&self, most_items: usize) -> Result<String, Error> {
        self.read(|| self.held.printed(&self.runtime, most_items))
    }

    /// The value as the prompt shows it, in at most `width` columns where that can be done.
    pub(crate) fn view(&self, width: usize) -> Result<Text, Error> {
        self.read(|| super::view::view(&self.runtime, &self.held, Some(width), None))
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Answer").field("language", &self.language()).finish_non_exhaustive()
    }
}

impl Drop for Answer {
    fn drop(&mut self) {
        if let EitherValue::Rhai(value) = &mut self.held
            && (value.is_array() || value.is_map() || value.is_fnptr())
        {
            self.runtime.options().platform.drop_deep(value.take());
        }
    }
}
