//! Functions across the two languages, and all else that the Lisp asks of its host.
//!
//! A Lisp function reaches Rhai as a stub: a script function that calls back through one native.
//! Only a script function wins over a native of the same name, as the latest definition must.

use std::cell::RefMut;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::{Rc, Weak};

use rhai::{AST, Array, Dynamic, Engine, EvalAltResult, ImmutableString, NativeCallContext};

use super::Language;
use super::answer::Held;
use super::convert::{LispOnly, lisp_spelling, rhai_spelling};
use super::runtime::{Runtime, is_closure};
use crate::builtins::{self, Builtin};
use crate::games::random::Random;
use crate::lisp::{self, Fetch, Host, Name, Namespace, Value, Var};
use crate::platform::{FileError, Files};
use crate::source::Source;

/// The most arguments with which Rhai can call a Lisp function by name.
const MOST_ARGUMENTS: usize = 32;
const CALL_LISP: &str = "__call_lisp";

/// The Lisp functions that Rhai can call.
#[derive(Default)]
pub struct Exports {
    by_rhai_name: BTreeMap<String, Rc<Var>>,
    /// Names whose stubs are written when Rhai next runs.
    stale: BTreeSet<String>,
    /// What the stubs call, by number.
    targets: Vec<Rc<Var>>,
}

pub fn install(engine: &mut Engine, runtime: &Weak<Runtime>) {
    let me = Weak::clone(runtime);
    engine.register_fn(CALL_LISP, move |rhai: NativeCallContext, target: i64, mut args: Array| {
        let runtime = me.upgrade().ok_or("the shell is gone")?;
        let var = runtime
            .exports
            .borrow()
            .targets
            .get(target as usize)
            .cloned()
            .ok_or("no such Lisp function")?;
        runtime.call_lisp(&rhai, &Value::Var(var), &mut args.iter_mut().collect::<Vec<_>>())
    });
    // `catch (e)` gets text from a built-in or from Lisp, but a map from Rhai itself.
    // With these, `e.message` reads them all.
    engine.register_get("message", |thrown: &mut ImmutableString| thrown.clone());
    let me = Weak::clone(runtime);
    engine.register_get("data", move |thrown: &mut ImmutableString| {
        let data = me.upgrade().and_then(|runtime| {
            runtime.to_rhai(&runtime.context.recall(&thrown.clone().into())?.data).ok()
        });
        data.unwrap_or_default()
    });
    engine
        .register_type_with_name::<LispOnly>("lisp value")
        .register_fn("to_string", |value: &mut LispOnly| value.0.glimpse());
}

impl Runtime {
    pub fn call_lisp(
        &self,
        rhai: &NativeCallContext,
        function: &Value,
        args: &mut [&mut Dynamic],
    ) -> Result<Dynamic, Box<EvalAltResult>> {
        self.callers.borrow_mut().push(Rc::new(rhai.global_runtime_state().clone()));
        let args = args.iter().map(|arg| self.to_lisp(arg)).collect::<lisp::Result<Vec<_>>>();
        let result = args.and_then(|mut args| self.to_rhai(&function.call(&mut args)?));
        self.callers.borrow_mut().pop();
        result.map_err(|error| self.context.raise(error))
    }

    /// A Lisp function that converts its arguments, and calls into Rhai with them.
    pub fn lisp_function(
        &self,
        name: &str,
        call: impl Fn(&NativeCallContext, &mut [Dynamic]) -> Result<Dynamic, Box<EvalAltResult>>
        + 'static,
    ) -> Value {
        let me = Weak::clone(&self.me);
        Value::native(name, move |args| {
            let runtime = me.upgrade().ok_or_else(lisp::closed)?;
            let mut args =
                args.iter().map(|arg| runtime.to_rhai(arg)).collect::<lisp::Result<Vec<_>>>()?;
            let result = runtime.in_rhai(|rhai| call(rhai, &mut args));
            runtime.to_lisp(&result.map_err(|error| runtime.lisp_error(error, None))?)
        })
    }

    /// The Rhai function `name`, for Lisp.
    fn named_function(&self, name: &str, is_native: bool) -> Value {
        let rhai_name = name.to_owned();
        self.lisp_function(&lisp_spelling(name), move |rhai, args| {
            let args = &mut args.iter_mut().collect::<Vec<_>>();
            if is_native {
                rhai.call_native_fn_raw(&rhai_name, false, args)
            } else {
                rhai.call_fn_raw(&rhai_name, false, false, args)
            }
        })
    }

    fn builtin_function(&self, builtin: &'static Builtin) -> Value {
        let function = self.named_function(builtin.name, true);
        Value::native(builtin.lisp_name(), move |args| {
            if !builtin.arities().contains(&args.len()) {
                return Err(lisp::arity_error(
                    &builtin.lisp_name(),
                    args.len(),
                    &[builtin.lisp_usage()],
                ));
            }
            function.call(args).map_err(|mut error| {
                error.help.iter_mut().for_each(|help| {
                    *help = help.replace(&builtin.rhai_usage(), &builtin.lisp_usage())
                });
                error
            })
        })
    }

    pub fn visible_builtins(&self) -> impl Iterator<Item = &'static Builtin> {
        builtins::all().filter(|builtin| self.options.hidden.as_deref() != Some(builtin.name))
    }

    /// Keeps the functions of a Rhai entry, in place of any of the same name in either language.
    pub fn define_functions(&self, ast: &AST, source: &Rc<Source>) {
        let names: BTreeSet<&str> = ast.iter_functions().map(|function| function.name).collect();
        for &name in &names {
            self.origins.borrow_mut().insert((String::new(), name.to_owned()), Rc::clone(source));
            if is_closure(name) {
                continue;
            }
            self.last_defined.borrow_mut().push(name.to_owned());
            let replaced = self.exports.borrow_mut().by_rhai_name.remove(name);
            if replaced.is_some() {
                self.functions.borrow_mut().retain_functions(|_, _, known, _| known != name);
            }
            let spellings = [
                name.to_owned(),
                lisp_spelling(name),
                name.replace('_', "-"),
                name.replace('_', "-") + "?",
            ];
            let known = spellings.iter().filter_map(|spelling| self.lisp.shared.var(spelling));
            let is_another = |var: &Rc<Var>| {
                var.name.as_str().ends_with('?') && self.owners.borrow().is_lisps(var.name)
            };
            for var in known.filter(|var| !is_another(var)).chain(replaced) {
                var.define_function(self.named_function(name, false));
                self.owners.borrow_mut().disown_function(&var);
            }
        }
        if !names.is_empty() {
            self.functions.borrow_mut().combine(ast.clone_functions_only());
        }
    }

    /// Brings Rhai's stubs up to date with Lisp's definitions.
    pub fn refresh_stubs(&self) {
        let stale = std::mem::take(&mut self.exports.borrow_mut().stale);
        for name in stale {
            let Some(var) = self.exports.borrow().by_rhai_name.get(&name).cloned() else {
                continue;
            };
            let stubs = self.stubs([(name.clone(), var)]);
            self.functions
                .borrow_mut()
                .retain_functions(|_, _, known, _| known != name)
                .combine(stubs);
        }
    }

    /// Rhai functions that call these vars, one for each number of arguments that the var takes.
    pub fn stubs(&self, vars: impl IntoIterator<Item = (String, Rc<Var>)>) -> AST {
        let mut text = String::new();
        for (name, var) in vars {
            let targets = &mut self.exports.borrow_mut().targets;
            for count in (0..=MOST_ARGUMENTS)
                .filter(|&count| var.function().is_some_and(|function| function.accepts(count)))
            {
                let params =
                    (0..count).map(|place| format!("a{place}")).collect::<Vec<_>>().join(",");
                text +=
                    &format!("fn {name}({params}){{{CALL_LISP}({},[{params}])}}\n", targets.len());
            }
            targets.push(var);
        }
        self.engine.borrow().compile(text).unwrap_or_default()
    }

    pub fn exported(&self, name: &str) -> Option<Rc<Var>> {
        self.exports.borrow().by_rhai_name.get(name).filter(|var| var.function().is_some()).cloned()
    }

    pub fn exported_names(&self) -> Vec<String> {
        self.exports.borrow().by_rhai_name.keys().cloned().collect()
    }

    /// The names of the functions that the user wrote in Rhai.
    pub fn script_names(&self) -> Vec<String> {
        let is_users = |(module, name): &&(String, String)| module.is_empty() && !is_closure(name);
        self.origins.borrow().keys().filter(is_users).map(|(_, name)| name.clone()).collect()
    }

    pub fn definer_of(&self, name: &str) -> Option<Language> {
        let in_rhai = || {
            self.origins
                .borrow()
                .contains_key(&(String::new(), name.to_owned()))
                .then_some(Language::Rhai)
        };
        self.exported(name).map(|_| Language::Lisp).or_else(in_rhai)
    }

    pub fn call_by_name(&self, name: &str, args: &[serde_json::Value]) -> lisp::Result<Held> {
        let mut args: Array = args.iter().map(super::convert::from_json).collect();
        if let Some(var) = self.exported(name) {
            let mut args =
                args.iter().map(|arg| self.to_lisp(arg)).collect::<lisp::Result<Vec<_>>>()?;
            return var.callee()?.call(&mut args).map(Held::Lisp);
        }
        let result = self.in_rhai(|rhai| {
            rhai.call_fn_raw(name, false, false, &mut args.iter_mut().collect::<Vec<_>>())
        });
        let result = result.map_err(|error| self.lisp_error(error, None))?;
        let words = result.read_lock::<builtins::Record>().map(|record| record.text());
        Ok(Held::Rhai(words.map_or(result, Dynamic::from)))
    }

    /// Whether a function that Lisp calls `name` is the one that Rhai means by `rhai_name`.
    /// Where both `foo` and `foo?` exist, Rhai's `foo` is the former.
    fn claims(&self, name: Name, rhai_name: &str) -> bool {
        let is_plain =
            !name.as_str().ends_with(['?', '!']) || name.as_str() == lisp_spelling(rhai_name);
        let is_taken = match self.exported(rhai_name) {
            Some(holder) => holder.name != name,
            None => self.definer_of(rhai_name).is_some() || builtins::find(rhai_name).is_some(),
        };
        is_plain || !is_taken
    }
}

impl Host for Runtime {
    fn builtin(&self, name: &str) -> Option<Value> {
        let rhai_name = rhai_spelling(name)?;
        if self.natives.borrow().contains(&rhai_name) {
            return Some(self.named_function(&rhai_name, true));
        }
        let is_it = |builtin: &&Builtin| {
            builtin.name == name || (builtin.name == rhai_name && builtin.lisp_name() == name)
        };
        self.visible_builtins().find(is_it).map(|builtin| self.builtin_function(builtin))
    }

    fn function(&self, name: &str) -> Option<Value> {
        // `fn empty(x)` must not take `empty?` away from Lisp.
        let rhai_name = rhai_spelling(name)
            .filter(|_| !(name.ends_with(['?', '!']) && lisp::core::find(name).is_some()))?;
        (self.definer_of(&rhai_name) == Some(Language::Rhai))
            .then(|| self.named_function(&rhai_name, false))
    }

    fn variable(&self, name: &str) -> Option<(Fetch, bool)> {
        self.rhai_variable(name)
    }

    fn names(&self) -> Vec<String> {
        let users = self
            .script_names()
            .into_iter()
            .chain(self.variable_names())
            .chain(self.natives.borrow().clone());
        users
            .map(|name| lisp_spelling(&name))
            .chain(self.visible_builtins().map(Builtin::lisp_name))
            .collect()
    }

    fn defined(&self, var: &Rc<Var>) {
        self.owners.borrow_mut().give_to_lisp(var.name);
        let rhai_name = rhai_spelling(var.name.as_str());
        self.last_defined
            .borrow_mut()
            .push(rhai_name.clone().unwrap_or_else(|| var.name.to_string()));
        let Some(rhai_name) = rhai_name.filter(|name| rhai::is_valid_function_name(name)) else {
            return;
        };
        let was_exported = self
            .exports
            .borrow()
            .by_rhai_name
            .get(&rhai_name)
            .is_some_and(|holder| Rc::ptr_eq(holder, var));
        let is_function = var.function().is_some() && !var.is_macro.get();
        if was_exported || (is_function && self.claims(var.name, &rhai_name)) {
            self.origins.borrow_mut().remove(&(String::new(), rhai_name.clone()));
            let mut exports = self.exports.borrow_mut();
            exports.stale.insert(rhai_name.clone());
            exports.by_rhai_name.insert(rhai_name, Rc::clone(var));
        }
    }

    fn print(&self, text: &str) -> lisp::Result<()> {
        Ok(self.context.print(text)?)
    }

    fn capture(&self, work: &dyn Fn() -> lisp::Result<Value>) -> lisp::Result<String> {
        let (result, printed) = self.context.capture(work);
        result.map(|_| printed)
    }

    fn read_line(&self) -> lisp::Result<Option<String>> {
        self.context
            .console
            .read_line()
            .map_err(|cause| FileError::new("read", "standard input", cause).into())
    }

    fn files(&self) -> &Files {
        &self.context.platform.files
    }

    fn load_file(&self, path: &str) -> lisp::Result<Value> {
        match self.load(Path::new(path))? {
            Held::Lisp(value) => Ok(value),
            Held::Rhai(value) => self.to_lisp(&value),
        }
    }

    fn require(&self, path: &str, from: Option<&Source>) -> lisp::Result<Rc<Namespace>> {
        self.library(path, from)
    }

    fn random(&self) -> RefMut<'_, Random> {
        self.context.random.borrow_mut()
    }
}
