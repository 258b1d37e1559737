//! A Clojure-flavoured Lisp, compiled to Rust closures. It reaches the outside only through [`Host`].

mod compile;
pub mod core;
mod data;
mod error;
mod function;
mod literal;
mod namespace;
mod reader;
mod require;
mod slips;
mod testing;
pub mod token;
mod var;

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;

pub use self::core::Definition;
pub use self::core::collections::out_of_bounds;
pub use compile::checking::{CallSite, Check};
pub use compile::origin::is_there_to_fail;
pub use data::compare::equal;
pub use data::number::{Operator, compare as compare_numbers};
pub use data::{Cursor, Foreign, Map, Name, Seq, Value};
pub use error::{Class, Error, ErrorKind, Result};
pub use function::arity_error;
pub use literal::{looks_like_number, regex};
pub use namespace::{Meaning, Namespace};
pub use reader::{read, read_unplaced};
pub use slips::{numerals, place_in};
pub use var::{Fetch, Var};

use self::compile::Position;
use crate::games::random::Random;
use crate::platform::{Clock, Files};
use crate::source::{Purpose, Source, Span};

/// What the Lisp asks of the program around it. Names are spelt as the Lisp spells them.
pub trait Host {
    /// A function that the host was built with.
    fn builtin(&self, name: &str) -> Option<Value>;
    /// Whether the embedding program has defined this name, which then hides the core's.
    fn has_own(&self, name: &str) -> bool;
    /// A function that the user defined in the host's language.
    fn function(&self, name: &str) -> Option<Value>;
    /// A variable of the host's language, and whether it holds a function.
    fn variable(&self, name: &str) -> Option<(Fetch, bool)>;
    /// All of the above, for suggestions.
    fn all_names(&self) -> Vec<String>;
    /// Tells the host of a new var in the shared namespace, before any `def` has set it.
    fn added(&self, var: &Rc<Var>);
    /// Tells the host of a `def` in the shared namespace.
    fn defined(&self, var: &Rc<Var>);
    fn print(&self, text: &str) -> Result<()>;
    fn print_error(&self, text: &str) -> Result<()>;
    /// Shows a doubt that running code has raised, unless its place has had a warning.
    fn warn(&self, doubt: Error);
    /// Tells of a slip that code shows before it runs. If it is an error, it waits for the run's end.
    fn foresee(&self, slip: Error);
    /// Judges the calls that were noted while a source ran, and foresees their slips.
    fn review(&self, notes: &Check);
    /// Whether the built-in of this name does nothing but give a value.
    fn is_pure(&self, name: &str) -> bool;
    /// Shows the doubt that a built-in has just raised, if any, at the place of its call.
    fn claim_doubt(&self, call: Option<&Span>);
    /// What `:help` says of a name, if it knows it.
    fn help(&self, name: &str) -> Option<String>;
    /// What `work` prints, which then goes nowhere else.
    fn capture(&self, work: &dyn Fn() -> Result<Value>) -> Result<String>;
    fn read_line(&self) -> Result<Option<String>>;
    fn files(&self) -> &Files;
    fn clock(&self) -> &dyn Clock;
    fn load_file(&self, path: &str) -> Result<Value>;
    /// The library at `path`, without an ending, beside the file `from`.
    fn require(&self, path: &str, from: Option<&Source>) -> Result<Rc<Namespace>>;
    fn random(&self) -> RefMut<'_, Random>;
}

pub struct Lisp {
    me: Weak<Lisp>,
    host: Weak<dyn Host>,
    /// The names of entries and scripts, which the host sees too.
    shared: Rc<Namespace>,
    current: RefCell<Rc<Namespace>>,
    libraries: RefCell<Vec<Rc<Namespace>>>,
    /// The core functions and macros that had to be built before use.
    built: RefCell<FxHashMap<&'static str, Value>>,
    /// The vars of the core's names that can be bound anew.
    core_vars: RefCell<FxHashMap<&'static str, Rc<Var>>>,
    /// What scripts get in place of the core's functions that are closed to them.
    closed: RefCell<FxHashMap<&'static str, Value>>,
    /// The call of the macro that is being expanded, and the locals around it.
    expanding: RefCell<(Value, Vec<Name>)>,
    /// Whether `cardsh test` runs the tests, so that a file's own `(run-tests)` leaves them to it.
    pub has_runner: Cell<bool>,
    symbols_made: Cell<usize>,
    /// Once this is set, code is checked and not run.
    pub check: OnceCell<RefCell<Check>>,
}

impl Lisp {
    pub fn new(host: Weak<dyn Host>) -> Rc<Self> {
        let shared = Namespace::new("user");
        Rc::new_cyclic(|me| Self {
            me: Weak::clone(me),
            host,
            current: RefCell::new(Rc::clone(&shared)),
            shared,
            libraries: RefCell::default(),
            built: RefCell::default(),
            core_vars: RefCell::default(),
            closed: RefCell::default(),
            expanding: RefCell::default(),
            has_runner: Cell::new(false),
            symbols_made: Cell::new(0),
            check: OnceCell::new(),
        })
    }

    fn host(&self) -> Result<Rc<dyn Host>> {
        self.host.upgrade().ok_or_else(closed)
    }

    /// Runs every form of `source` in the shared namespace, and gives the last value.
    pub fn run(&self, source: &Rc<Source>) -> Result<Value> {
        let last =
            if source.purpose == Purpose::Program { Position::Final } else { Position::Inner };
        self.run_in(&self.shared, source, last)
    }

    /// Runs `source` in a namespace of its own.
    pub fn run_library(&self, name: &str, source: &Rc<Source>) -> Result<Rc<Namespace>> {
        let library = Namespace::new(name);
        self.libraries.borrow_mut().push(Rc::clone(&library));
        self.run_in(&library, source, Position::Final)?;
        Ok(library)
    }

    /// `last` is the position of the source's last form.
    fn run_in(
        &self,
        namespace: &Rc<Namespace>,
        source: &Rc<Source>,
        last: Position,
    ) -> Result<Value> {
        let forms = reader::read_with_places(source)?;
        let commas = compile::doubts::numbers_with_commas(source);
        let position = |index| if index + 1 == forms.len() { last } else { Position::Dropped };
        let mut forms = forms.iter().enumerate().map(|(index, form)| (form, position(index)));

        if let Some(check) = self.check.get() {
            check.borrow_mut().slips.extend(commas);
            let check = |(form, position)| compile::checking::check(self, check, form, position);
            return self.within(namespace, || forms.try_for_each(check)).map(|()| Value::Nil);
        }

        self.foresee(commas)?;
        let notes = RefCell::new(Check { sources: vec![Rc::clone(source)], ..Check::default() });
        let run = |_, (form, position)| compile::eval_written(self, &notes, form, position);
        let done = self.within(namespace, || forms.try_fold(Value::Nil, run));

        // Only now is it known what each name has come to mean.
        self.host()?.review(&notes.borrow());
        done
    }

    fn foresee(&self, slips: Vec<Error>) -> Result<()> {
        for slip in slips {
            self.host()?.foresee(slip);
        }
        Ok(())
    }

    fn within<T>(&self, namespace: &Rc<Namespace>, work: impl FnOnce() -> T) -> T {
        let outer = self.current.replace(Rc::clone(namespace));
        let done = work();
        self.current.replace(outer);
        done
    }

    pub fn eval(&self, form: &Value) -> Result<Value> {
        compile::eval(self, form).map_err(|error| error.at(form.span()))
    }

    /// Gives scripts `refusal` for a function of the core, by whatever name they ask for it.
    pub fn close(&self, core: &'static Definition, refusal: Value) {
        self.closed.borrow_mut().insert(core.name, refusal);
    }

    /// None while the core's own code is compiled, which may build on any function.
    fn refusal_of(&self, core: &Definition) -> Option<Value> {
        let refusal = self.closed.borrow().get(core.name).cloned()?;
        Rc::ptr_eq(&self.namespace(), &self.shared).then_some(refusal)
    }

    /// A symbol that no other code uses.
    fn gensym(&self, prefix: &str) -> Value {
        self.symbols_made.set(self.symbols_made.get() + 1);
        Value::symbol(&format!("{prefix}{}", self.symbols_made.get()))
    }
}

impl Drop for Lisp {
    fn drop(&mut self) {
        // A recursive function holds its own var.
        for namespace in self.libraries.borrow().iter().chain([&self.shared]) {
            namespace.vars().iter().for_each(|var| var.clear());
        }
        self.core_vars.take().values().for_each(|var| var.clear());
    }
}

/// A function has outlived the shell that made it.
pub fn closed() -> Error {
    Error::plain("the shell that this function belongs to is gone")
}
