//! Puts a runtime together, and answers what the Lisp, the built-ins and the keeper ask of it.

mod rules;

use std::cell::RefMut;
use std::path::Path;
use std::rc::{Rc, Weak};

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::bridge::convert::{Keys, LispOnly, to_lisp};
use super::bridge::{errors as rhai_errors, functions, variables};
use super::editing::help;
use super::loading::modules;
use super::rhai::interpreter;
use super::runtime::{EitherValue, Runtime, names};
use super::{Language, Options, checks, view};
use crate::builtins::{self, Builtin, Context, KeptFunction};
use crate::games::random::Random;
use crate::guard::{self, Interrupt, Stop};
use crate::keeper::hooks::{Hook, HouseRules};
use crate::lisp::{self, Check, Fetch, Host, Lisp, Namespace, Value, Var};
use crate::platform::{Clock, FileError, Files};
use crate::report::Text;
use crate::source::{Source, Span};
use crate::{spelling, track};

pub fn new_runtime(options: Options) -> Rc<Runtime> {
    let context = Rc::new(options.context());
    runtime_sharing(options, context)
}

/// A runtime with names of its own, on the log and the console of another.
fn runtime_sharing(options: Options, context: Rc<Context>) -> Rc<Runtime> {
    Rc::new_cyclic(|me: &Weak<Runtime>| {
        let mut engine = interpreter::new_engine();
        let services = Weak::clone(me) as Weak<dyn builtins::Services>;
        builtins::install(&mut engine, &context, &services, options.hidden.as_deref());
        functions::install(&mut engine, me);
        modules::install(&mut engine, me);

        let lisp = Lisp::new(Weak::clone(me) as Weak<dyn Host>);
        Runtime::of(me, options, context, engine, lisp)
    })
}

impl Host for Runtime {
    fn builtin(&self, name: &str) -> Option<Value> {
        let rhai_name = spelling::in_rhai(name)?;
        if self.has_own(name) {
            return Some(functions::native(self, &rhai_name, Keys::Fields));
        }
        let mut builtins = self.builtins().filter(|builtin| builtin.is_in_lisp());
        let builtin =
            builtins.find(|builtin| builtin.name == rhai_name && builtin.is_spelt(name))?;
        Some(functions::builtin(self, builtin))
    }

    fn has_own(&self, name: &str) -> bool {
        let natives = &self.names().natives;
        !natives.is_empty() && names::stands_for(name).is_some_and(|it| natives.contains(&it))
    }

    fn function(&self, name: &str) -> Option<Value> {
        let rhai_name = names::stands_for(name)?;
        let definer = self.names().definer(&rhai_name)?;
        match definer {
            Language::Rhai => Some(functions::users(self, &rhai_name, Vec::new())),
            Language::Lisp => self.names().in_place_of_builtin(name)?.function(),
        }
    }

    fn variable(&self, name: &str) -> Option<(Fetch, bool)> {
        variables::for_lisp(self, name)
    }

    fn all_names(&self) -> Vec<String> {
        let names = self.names();
        let users = [names.functions(Language::Rhai), self.rhai().variable_names()].concat();
        let users = users.iter().chain(&names.natives).map(|name| names::in_lisp(name));
        users.chain(self.builtins().filter(|it| it.is_in_lisp()).map(Builtin::lisp_name)).collect()
    }

    fn added(&self, var: &Rc<Var>) {
        self.names_mut().bind(var, Language::Rhai);
    }

    fn defined(&self, var: &Rc<Var>) {
        functions::define_in_lisp(self, var);
    }

    fn print(&self, text: &str) -> lisp::Result<()> {
        Ok(self.context().print(text)?)
    }

    fn print_error(&self, text: &str) -> lisp::Result<()> {
        Ok(self.context().write_error(text)?)
    }

    fn warn(&self, doubt: lisp::Error) {
        self.warnings.warn(doubt);
    }

    fn foresee(&self, slip: lisp::Error) {
        self.warnings.foresee(slip);
    }

    fn review(&self, notes: &Check) {
        let slips = match guard::halted() {
            None => checks::lisp::slips(notes),
            // After `exit` every walk over forms fails, so this one gets a watch of its own.
            Some(Stop::Exit(_)) => {
                let walk = || checks::lisp::slips(notes);
                self.options().platform.watch(self.limits.get(), &Interrupt::default(), walk)
            }
            Some(_) => return,
        };
        slips.into_iter().for_each(|slip| self.warnings.foresee(slip));
    }

    fn is_pure(&self, name: &str) -> bool {
        let builtin = spelling::in_rhai(name).and_then(|name| builtins::find(&name));
        builtin.is_some_and(|builtin| builtin.is_pure) && !self.has_own(name)
    }

    fn claim_doubt(&self, call: Option<&Span>) {
        self.warnings.claim_doubt(call);
    }

    fn help(&self, name: &str) -> Option<String> {
        help::on(self, name, Some(Language::Lisp)).map(|text| text.to_string())
    }

    fn clock(&self) -> &dyn Clock {
        &*self.context().platform.clock
    }

    fn capture(&self, work: &dyn Fn() -> lisp::Result<Value>) -> lisp::Result<String> {
        let (result, printed) = self.context().capture(work);
        result.map(|_| printed)
    }

    fn read_line(&self) -> lisp::Result<Option<String>> {
        let line = self.context().input().read_line();
        line.map_err(|cause| FileError::new("read", "standard input", cause).into())
    }

    fn files(&self) -> &Files {
        Runtime::files(self)
    }

    fn load_file(&self, path: &str) -> lisp::Result<Value> {
        match modules::load(self, Path::new(path))? {
            EitherValue::Lisp(value) => Ok(value),
            EitherValue::Rhai(value) => to_lisp(self, &value),
        }
    }

    fn require(&self, path: &str, from: Option<&Source>) -> lisp::Result<Rc<Namespace>> {
        modules::library(self, path, from)
    }

    fn random(&self) -> RefMut<'_, Random> {
        self.context().random.borrow_mut()
    }
}

impl builtins::Services for Runtime {
    fn view(&self, value: &Dynamic, columns: Option<&[String]>) -> lisp::Result<Option<Text>> {
        let in_lisp =
            value.read_lock::<LispOnly>().map(|wrapped| EitherValue::Lisp(wrapped.0.clone()));
        let held = in_lisp.unwrap_or_else(|| EitherValue::Rhai(value.flatten_clone()));
        (!value.is_unit()).then(|| view::view(self, &held, None, columns)).transpose()
    }

    fn keep(&self, function: FnPtr, caller: &NativeCallContext) -> KeptFunction {
        let me = self.weak();
        let origin = caller.global_runtime_state().clone();
        Rc::new(move |record| {
            let runtime = me.upgrade().ok_or_else(lisp::closed)?;
            let done =
                runtime.rhai().back_in(&origin, |rhai| function.call_raw(rhai, None, [record]));
            done.map(drop).map_err(|error| rhai_errors::to_lisp(&runtime, error, None))
        })
    }
}

impl HouseRules for Runtime {
    fn hooks(&self) -> track::Result<Vec<Hook>> {
        Ok(rules::hooks(self)?)
    }
}
