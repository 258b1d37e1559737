//! The parts behind a shell, and how source is run on them.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};

use rhai::{AST, Dynamic, Scope};

use super::answer::EitherValue;
use super::bridge::functions;
use super::bridge::names::Names;
use super::bridge::variables::Loan;
use super::editing::{lint, syntax};
use super::rhai::interpreter::{self, Interpreter};
use super::rhai::modules::Modules;
use super::rhai::{closures, errors as rhai_errors, modules, tracing};
use super::rules::Rules;
use super::{Error, Language, Options};
use crate::builtins::{self, Builtin, Context};
use crate::guard::{self, Limits};
use crate::lisp::{self, Host, Lisp};
use crate::source::{self, MOST_BYTES, Source, Span};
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
    /// Those of the options, unless tighter ones are in force for a while.
    pub limits: Cell<Limits>,
}

impl Runtime {
    pub fn new(options: Options) -> Rc<Self> {
        let context = Rc::new(options.context());
        Self::sharing(options, context)
    }

    /// A runtime with names of its own, on the log and the console of another.
    pub fn sharing(options: Options, context: Rc<Context>) -> Rc<Self> {
        Rc::new_cyclic(|me: &Weak<Self>| {
            let mut engine = interpreter::new_engine();
            let host = Weak::clone(me) as Weak<dyn builtins::Services>;
            builtins::install(&mut engine, &context, &host, options.hidden.as_deref());
            functions::install(&mut engine, me);
            modules::install(&mut engine, me);
            Self {
                me: Weak::clone(me),
                limits: options.limits.into(),
                options,
                context,
                rhai: Interpreter::new(engine),
                lisp: Lisp::new(Weak::clone(me) as Weak<dyn Host>),
                names: RefCell::default(),
                modules: Modules::default(),
                rules: RefCell::default(),
            }
        })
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
            self.rhai.set_optimising(!trace::is_on());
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
            match (done, guard::halted()) {
                (Err(error), stop) if error.stop == stop || stop.is_none() => Err(error.into()),
                (_, Some(stop)) => Err(lisp::Error::from(stop).into()),
                (done, None) => done.map_err(Error::from),
            }
        })
    }

    pub fn run(&self, source: &Rc<Source>, language: Language) -> lisp::Result<EitherValue> {
        if source.text.len() > MOST_BYTES {
            let message = format!("cannot run {}: {}", source.name, source::too_large());
            return Err(lisp::Error::plain(message));
        }
        self.note_checked(source);
        self.modules.while_running(source, || match language {
            Language::Lisp => self.lisp.run(source).map(EitherValue::Lisp),
            Language::Rhai if self.lisp.check.get().is_some() => {
                lint::rhai::script(self, source).map(|()| EitherValue::Rhai(Dynamic::UNIT))
            }
            Language::Rhai => self.run_rhai(source).map(EitherValue::Rhai),
        })
    }

    pub fn note_checked(&self, source: &Rc<Source>) {
        self.lisp.check.get().inspect(|check| check.borrow_mut().sources.push(Rc::clone(source)));
    }

    pub fn compile(&self, source: &Rc<Source>) -> lisp::Result<AST> {
        Ok(closures::adapted(self.parse(source)?, self.rhai.scope().as_deref()))
    }

    pub fn parse(&self, source: &Rc<Source>) -> lisp::Result<AST> {
        if let Some(at) = syntax::too_deep(&source.text) {
            return Err(lisp::Error::plain(source::too_deep()).at(Some(&Span::new(source, at))));
        }
        let ast = self.rhai.engine().compile(syntax::with_plain_comments(&source.text));
        ast.map_err(|error| rhai_errors::of_parsing(self, error, source))
    }

    fn run_rhai(&self, source: &Rc<Source>) -> lisp::Result<Dynamic> {
        let ast = self.compile(source)?;
        functions::define_in_rhai(self, &ast, source);
        let traced = trace::is_on().then(|| tracing::statements(&ast, source));
        let evaluate =
            |scope: &mut Scope| self.rhai.evaluate(traced.as_ref().unwrap_or(&ast), scope);
        let result = match self.rhai.scope_mut() {
            Some(mut scope) => {
                let loan = Loan::begin(self, &ast, &mut scope)?;
                let result = evaluate(&mut scope);
                loan.end(&mut scope);
                result
            }
            // Lisp is loading this file for a Rhai entry, which holds the variables.
            None => evaluate(&mut Scope::new()),
        };
        result.map_err(|error| rhai_errors::to_lisp(self, error, Some(source)))
    }
}
