//! One call of a built-in: its arguments, its surroundings, and what becomes of its error.

use std::error::Error;
use std::path::Path;
use std::rc::{Rc, Weak};

use rhai::{Dynamic, EvalAltResult, FnPtr, NativeCallContext};

use super::context::stopped;
use super::errors::{for_script, innermost};
use super::given::{Given, WrongKind};
use super::{Builtin, Context, Services, notation};
use crate::guard;
use crate::keeper::Keeper;
use crate::keeper::output::Output;
use crate::platform::Force;
use crate::report::{Style, Text};

pub type CallResult<T = Dynamic> = Result<T, Box<dyn Error>>;

/// Ends a built-in with an error, whose message is written as for `format!`.
macro_rules! bail {
    ($($message:tt)+) => { return Err(format!($($message)+).into()) };
}

pub(super) use bail;

pub struct Call<'a> {
    pub context: &'a Context,
    pub rhai: &'a NativeCallContext<'a>,
    shell: &'a Weak<dyn Services>,
    pub(super) builtin: &'static Builtin,
    args: &'a [&'a mut Dynamic],
    /// What stands for an argument or a key that is absent.
    pub(super) nothing: Dynamic,
}

impl<'a> Call<'a> {
    pub(super) fn run(
        builtin: &'static Builtin,
        context: &'a Context,
        shell: &'a Weak<dyn Services>,
        rhai: &'a NativeCallContext<'a>,
        args: &'a [&'a mut Dynamic],
    ) -> Result<Dynamic, Box<EvalAltResult>> {
        let call = Call { context, rhai, shell, builtin, args, nothing: Dynamic::UNIT };
        (builtin.run)(&call).map_err(|error| {
            if let Some(stop) = guard::halted() {
                return stopped(stop);
            }
            match innermost(error).downcast::<Box<EvalAltResult>>() {
                Ok(from_callback) => *from_callback,
                Err(error) => context.raise(match error.downcast::<WrongKind>() {
                    Ok(wrong) => wrong.into_error(builtin),
                    Err(error) => for_script(error),
                }),
            }
        })
    }

    pub fn shell(&self) -> CallResult<Rc<dyn Services>> {
        Ok(self.shell.upgrade().ok_or("the shell is gone")?)
    }

    pub fn keeper(&self) -> Keeper<'a> {
        let Context { log, hooks, console, .. } = self.context;
        Keeper::new(log, hooks, Weak::clone(self.shell) as _, &**console)
    }

    /// Writes cardsh's own output, which replaces only its like unless it is forced.
    pub fn save_output(
        &self,
        kind: Output,
        path: &str,
        text: &str,
        force: Force,
    ) -> CallResult<()> {
        Ok(kind.write(&self.context.platform.files, Path::new(path), text, force)?)
    }

    /// An empty value if the argument was left out.
    pub fn given(&self, index: usize) -> Given<'_> {
        let name = self.builtin.params.get(index).map_or("", |param| param.trim_end_matches('?'));
        Given::new(self, name, self.args.get(index).map_or(&self.nothing, |arg| &**arg))
    }

    /// The argument, unless it was left out.
    pub fn optional(&self, index: usize) -> Option<Given<'_>> {
        (index < self.args.len()).then(|| self.given(index))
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
