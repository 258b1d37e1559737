//! The parts behind a shell: both interpreters, their names, and what they have loaded.

mod divisions;
mod modules;
pub mod names;
mod runs;
mod value;
pub mod vocabulary;
mod warnings;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::rc::{Rc, Weak};

use rhai::Engine;

pub use self::divisions::{Division, Divisions, Quotient};
pub use self::modules::Loaded;
use self::modules::Modules;
use self::names::Names;
pub use self::value::EitherValue;
pub use self::warnings::{Shown, Told, Warnings};
use super::rhai::interpreter::Interpreter;
use super::{Error, Options};
use crate::builtins::{self, Builtin, Context};
use crate::guard::{self, Limits};
use crate::keeper::hooks::Hook;
use crate::lisp::{self, Lisp};
use crate::platform::{About, Files};
use crate::source::Source;
use crate::trace;

pub struct Runtime {
    me: Weak<Runtime>,
    options: Options,
    context: Rc<Context>,
    rhai: Interpreter,
    lisp: Rc<Lisp>,
    names: RefCell<Names>,
    pub modules: Modules,
    pub rules: RefCell<Rules>,
    pub warnings: Rc<Warnings>,
    pub divisions: Rc<Divisions>,
    /// Those of the options, unless tighter ones are in force for a while.
    pub limits: Cell<Limits>,
}

/// The house rules as they were last loaded.
#[derive(Default)]
pub struct Rules {
    /// The files as they were then. Once one is edited, all are loaded anew.
    pub files: Vec<(PathBuf, Option<About>)>,
    pub hooks: Vec<Hook>,
    /// The hooks live only as long as this.
    pub _runtime: Option<Rc<Runtime>>,
}

impl Runtime {
    /// `engine` and `lisp` reach back to the runtime through `me`.
    pub fn of(
        me: &Weak<Self>,
        options: Options,
        context: Rc<Context>,
        engine: Engine,
        lisp: Rc<Lisp>,
    ) -> Self {
        Self {
            me: Weak::clone(me),
            limits: options.limits.into(),
            warnings: Warnings::new(Rc::clone(&context)).into(),
            divisions: Rc::default(),
            options,
            context,
            rhai: Interpreter::new(engine),
            lisp,
            names: RefCell::default(),
            modules: Modules::default(),
            rules: RefCell::default(),
        }
    }

    /// A handle for a value that must not keep its shell alive.
    pub fn weak(&self) -> Weak<Runtime> {
        Weak::clone(&self.me)
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn context(&self) -> &Rc<Context> {
        &self.context
    }

    pub fn files(&self) -> &Files {
        &self.context.platform.files
    }

    pub fn rhai(&self) -> &Interpreter {
        &self.rhai
    }

    pub fn lisp(&self) -> &Lisp {
        &self.lisp
    }

    pub fn names(&self) -> Ref<'_, Names> {
        self.names.borrow()
    }

    pub fn names_mut(&self) -> RefMut<'_, Names> {
        self.names.borrow_mut()
    }

    pub fn builtins(&self) -> impl Iterator<Item = &'static Builtin> {
        builtins::all().filter(|builtin| self.options.hidden.as_deref() != Some(builtin.name))
    }

    /// Whether the user's function of this Rhai name takes so many arguments.
    pub fn accepts(&self, name: &str, count: usize) -> bool {
        match self.names().lisp_function(name) {
            Some(var) => var.accepts(count),
            None => self.rhai.library().overloads(name).any(|it| it.params.len() == count),
        }
    }

    /// Runs `work` within the limits. Not even a panic gets past it.
    pub fn guarded<T>(&self, work: impl FnOnce() -> lisp::Result<T>) -> Result<T, Error> {
        self.options.platform.watch(self.limits.get(), &self.options.interrupt, || {
            if trace::is_on() {
                guard::trip_always();
            }
            let done = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
                self.rhai.recover();
                self.modules.recover();
                self.context.captures.take();
                let cause = panic.downcast_ref::<String>().map(String::as_str);
                let cause = cause.or(panic.downcast_ref::<&str>().copied());
                let cause = cause.unwrap_or("no cause was given");
                Err(lisp::Error::plain(format!("internal error: {cause}")))
            });
            self.context.raised.take();
            self.warnings.end_run(done.as_ref().err());
            match (done, guard::halted()) {
                (Err(error), stop) if error.stop == stop || stop.is_none() => Err(error.into()),
                (_, Some(stop)) => Err(lisp::Error::from(stop).into()),
                (done, None) => done.map_err(Error::from),
            }
        })
    }

    pub fn note_checked(&self, source: &Rc<Source>) {
        self.lisp.check.get().inspect(|check| check.borrow_mut().sources.push(Rc::clone(source)));
    }
}
