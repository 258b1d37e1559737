//! One call of a built-in: reading its arguments, and saying what is wrong with them.

use std::error::Error;
use std::path::Path;
use std::rc::{Rc, Weak};

use jiff::ZonedDateTime;
use rhai::{Array, Dynamic, EvalAltResult, FnPtr, ImmutableString, NativeCallContext};

use super::context::stopped;
use super::{Builtin, Context, Services, notation};
use crate::games::cards::{Card, parse_cards};
use crate::guard;
use crate::lisp;
use crate::platform::Writing;
use crate::report::{Style, Text};

pub type CallResult<T = Dynamic> = Result<T, Box<dyn Error>>;

/// An argument is not of the kind that the function takes, so its signature will help.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongKind(String);

pub struct Call<'a> {
    pub context: &'a Context,
    pub rhai: &'a NativeCallContext<'a>,
    shell: &'a Weak<dyn Services>,
    builtin: &'static Builtin,
    args: &'a [&'a mut Dynamic],
}

impl<'a> Call<'a> {
    pub(super) fn run(
        builtin: &'static Builtin,
        context: &'a Context,
        shell: &'a Weak<dyn Services>,
        rhai: &'a NativeCallContext<'a>,
        args: &'a [&'a mut Dynamic],
    ) -> Result<Dynamic, Box<EvalAltResult>> {
        (builtin.run)(&Call { context, rhai, shell, builtin, args }).map_err(|error| {
            if let Some(stop) = guard::halted() {
                return stopped(stop);
            }
            match error.downcast::<Box<EvalAltResult>>() {
                Ok(from_callback) => *from_callback,
                Err(error) if error.is::<WrongKind>() => {
                    let usage = format!("call it as {}", builtin.rhai_usage());
                    context.raise(lisp::Error::argument(error.to_string()).with_help(usage))
                }
                Err(error) => context.raise(lisp::Error::argument(error.to_string())),
            }
        })
    }

    pub fn shell(&self) -> CallResult<Rc<dyn Services>> {
        Ok(self.shell.upgrade().ok_or("the shell is gone")?)
    }

    /// An error that keeps its class, its place and its help.
    pub fn raise(&self, error: lisp::Error) -> Box<dyn Error> {
        Box::new(self.context.raise(error))
    }

    /// An error if the time zone is not known.
    pub fn now(&self) -> CallResult<ZonedDateTime> {
        Ok(self.context.platform.clock.checked_now()?)
    }

    pub fn save_file(&self, path: &str, contents: &str) -> CallResult<()> {
        let files = &self.context.platform.files;
        Ok(files.write(Path::new(path), contents.as_bytes(), Writing::Replace)?)
    }

    /// The argument, unless it was left out.
    pub fn optional(&self, index: usize) -> Option<&Dynamic> {
        self.args.get(index).map(|arg| &**arg)
    }

    /// An argument that the function requires.
    pub fn value(&self, index: usize) -> &Dynamic {
        self.args[index]
    }

    pub(super) fn param(&self, index: usize) -> &str {
        self.builtin.params[index].trim_end_matches('?')
    }

    /// The argument is not `wanted`, such as "a list of numbers".
    pub fn wrong(&self, index: usize, wanted: &str) -> Box<dyn Error> {
        let found = describe(self.rhai.engine(), self.value(index));
        Box::new(WrongKind(format!("`{}` must be {wanted}, but it is {found}", self.param(index))))
    }

    /// The item at `place` in the argument is not `wanted`.
    pub fn wrong_item(
        &self,
        index: usize,
        place: usize,
        item: &Dynamic,
        wanted: &str,
    ) -> Box<dyn Error> {
        let param = self.param(index);
        let found = describe(self.rhai.engine(), item);
        Box::new(WrongKind(format!(
            "element {} of `{param}` must be {wanted}, but it is {found}",
            place + 1
        )))
    }

    pub fn int(&self, index: usize) -> CallResult<i64> {
        self.value(index).as_int().map_err(|_| self.wrong(index, "a whole number"))
    }

    /// An integer, a float or an amount.
    pub fn number(&self, index: usize) -> CallResult<f64> {
        notation::number(self.rhai, self.value(index)).ok_or_else(|| self.wrong(index, "a number"))
    }

    pub fn text(&self, index: usize) -> CallResult<ImmutableString> {
        self.value(index)
            .as_immutable_string_ref()
            .map(|text| text.clone())
            .map_err(|_| self.wrong(index, "text"))
    }

    pub fn function(&self, index: usize) -> CallResult<FnPtr> {
        let function = self.value(index).read_lock::<FnPtr>().map(|function| function.clone());
        function.ok_or_else(|| self.wrong(index, "a function"))
    }

    pub fn list(&self, index: usize) -> CallResult<impl std::ops::Deref<Target = Array>> {
        self.value(index).as_array_ref().map_err(|_| self.wrong(index, "a list"))
    }

    /// A list of whole numbers. Lisp's nil is an empty list, and a range is a list too.
    pub fn ints(&self, index: usize) -> CallResult<Vec<i64>> {
        let value = self.value(index);
        if let Some(range) = notation::range(value) {
            guard::reserve(range.size_hint().0.saturating_mul(size_of::<Dynamic>()))?;
            return Ok(range.collect());
        }
        if value.is_unit() {
            return Ok(Vec::new());
        }
        let items =
            value.as_array_ref().map_err(|_| self.wrong(index, "a list of whole numbers"))?;
        let int = |(place, item): (usize, &Dynamic)| {
            item.as_int().map_err(|_| self.wrong_item(index, place, item, "a whole number"))
        };
        items.iter().enumerate().map(int).collect()
    }

    /// A list of cards, or one text that holds them.
    pub fn cards(&self, index: usize) -> CallResult<Vec<Card>> {
        if let Ok(text) = self.value(index).as_immutable_string_ref() {
            return Ok(parse_cards(&text)?);
        }
        let items = self
            .value(index)
            .as_array_ref()
            .map_err(|_| self.wrong(index, "cards, as in \"JC AS 10H\" or [\"JC\", \"AS\"]"))?;
        let card = |(place, item): (usize, &Dynamic)| match item.as_immutable_string_ref() {
            Ok(text) => Ok(text.parse()?),
            Err(_) => Err(self.wrong_item(index, place, item, "a card such as \"JC\"")),
        };
        items.iter().enumerate().map(card).collect()
    }

    /// Shows how the answer came about, if the user asked for that.
    pub fn explain(&self, working: impl FnOnce() -> Text) -> CallResult<()> {
        if self.context.explains.get() {
            self.context.show(&working().indented(Style::Faint, "│ "))?;
        }
        Ok(())
    }
}

/// A value as an error message names it.
pub fn describe(engine: &rhai::Engine, value: &Dynamic) -> String {
    let glimpse = || notation::glimpse(engine, value);
    match value {
        _ if value.is_unit() => "empty".to_owned(),
        _ if value.is_string() => format!("the text {}", glimpse()),
        _ if value.is_int() || value.is_float() => format!("the number {}", glimpse()),
        _ if value.is_array() => format!("the list {}", glimpse()),
        _ if value.is_map() => format!("the map {}", glimpse()),
        _ if value.is::<FnPtr>() => "a function".to_owned(),
        _ => glimpse(),
    }
}
