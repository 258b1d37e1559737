//! The script functions that Rhai can call, kept from entry to entry.
//!
//! A Lisp function is here as a stub: a script function that calls back through one native. Only a
//! script function wins over a native of the same name, as the latest definition must.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rhai::{AST, Engine, Module, OptimizationLevel, ScriptFuncDef};
use rustc_hash::FxHashMap;

use super::tracing;
use crate::lisp::Var;
use crate::source::Source;
use crate::trace;

/// The native that every stub calls, with its target's number and its arguments.
pub const CALL_LISP: &str = "__call_lisp";
/// The most arguments with which Rhai can call a Lisp function by name.
const MOST_ARGUMENTS: usize = 32;
/// Comes between a function's name and a number, in the name of a copy that is held.
const HELD: &str = "__held_";

#[derive(Default)]
pub struct Library {
    /// Closures are here too: one dies with the AST that holds its code.
    functions: AST,
    /// Where each function was written. A module's are under `module::name`; a stub has none.
    sources: FxHashMap<String, Option<Rc<Source>>>,
    /// The copy of each function's present definition, once there is one.
    held: FxHashMap<String, String>,
    copies_made: usize,
    /// The Lisp functions whose stubs are written when Rhai next runs.
    stale: BTreeMap<String, Rc<Var>>,
    /// What the stubs call, by number.
    targets: Vec<Rc<Var>>,
    wrapped: Option<Wrapped>,
}

/// Copies of the functions as they were at one time.
struct Wrapped {
    plain: Rc<Module>,
    is_traced: bool,
    copies: Rc<Module>,
}

/// Whether a function's name is one that Rhai made up for a closure.
pub fn is_closure(name: &str) -> bool {
    name.starts_with("anon$")
}

/// A function's name as its author knows it.
pub fn written_name(name: &str) -> &str {
    if is_closure(name) { "fn" } else { name.split(HELD).next().unwrap_or(name) }
}

fn closures_of(ast: &AST) -> AST {
    ast.clone_functions_only_filtered(|_, _, _, name, _| is_closure(name))
}

fn stub_parser() -> Engine {
    let mut parser = Engine::new_raw();
    parser.set_optimization_level(OptimizationLevel::None);
    parser
}

impl Library {
    pub fn new() -> Self {
        // Rhai keeps a constant for `global::` only if its library is not empty.
        let mut module = Module::new();
        module.set_var("", ());
        Self { functions: AST::new_from_module(module), ..Self::default() }
    }

    /// Every function so far.
    pub fn module(&mut self) -> Rc<Module> {
        if !self.stale.is_empty() {
            let stale = std::mem::take(&mut self.stale);
            let names = stale.keys().map(|name| (name, self.sources.insert(name.clone(), None)));
            let replaced = names.filter_map(|(name, old)| old.map(|_| name.clone())).collect();
            self.remove(&replaced);
            let stubs = self.stubs(stale);
            self.functions.combine(stubs);
        }
        let plain: Rc<Module> = Rc::clone(self.functions.as_ref());
        if !tracing::wants_copies() {
            self.wrapped = None;
            return plain;
        }
        let is_traced = trace::is_on();
        let is_current = |it: &Wrapped| Rc::ptr_eq(&it.plain, &plain) && it.is_traced == is_traced;
        let wrapped = self.wrapped.take().filter(is_current).unwrap_or_else(|| {
            let mut copies = self.functions.clone();
            copies.combine(tracing::functions(&self.functions, |name| self.source("", name)));
            Wrapped { plain, is_traced, copies: Rc::clone(copies.as_ref()) }
        });
        Rc::clone(&self.wrapped.insert(wrapped).copies)
    }

    pub fn closures(&self) -> Rc<Module> {
        Rc::clone(closures_of(&self.functions).as_ref())
    }

    fn remove(&mut self, names: &BTreeSet<String>) {
        if !names.is_empty() {
            self.functions.retain_functions(|_, _, name, _| !names.contains(name));
        }
    }

    /// Keeps an entry's functions. Each replaces a Lisp function whole, but only its own overload.
    pub fn add_entry(&mut self, ast: &AST, source: &Rc<Source>) {
        let mut stubbed = BTreeSet::new();
        for name in ast.iter_functions().map(|function| function.name) {
            self.stale.remove(name);
            self.held.remove(name);
            if let Some(None) = self.sources.insert(name.to_owned(), Some(Rc::clone(source))) {
                stubbed.insert(name.to_owned());
            }
        }
        self.remove(&stubbed);
        self.functions.combine(ast.clone_functions_only());
    }

    /// Notes where a module's functions are written, before it runs.
    pub fn announce_module(&mut self, ast: &AST, source: &Rc<Source>) {
        for name in ast.iter_functions().map(|function| function.name) {
            let name =
                if is_closure(name) { name.to_owned() } else { format!("{}::{name}", source.name) };
            self.sources.insert(name, Some(Rc::clone(source)));
        }
    }

    /// The closures that a module hands out must stay callable from outside it.
    pub fn add_closures(&mut self, module: &Rc<Module>) {
        let closures = closures_of(&AST::new_from_module(Rc::clone(module)));
        self.functions.combine(closures).clear_source();
    }

    /// Makes `name` call the Lisp's `var`.
    pub fn export(&mut self, name: &str, var: &Rc<Var>) {
        // A Rhai function that is defined next must not find overloads that the Lisp had replaced.
        if let Some(Some(_)) = self.sources.get(name) {
            self.remove(&[name.to_owned()].into());
            self.sources.remove(name);
        }
        self.stale.insert(name.to_owned(), Rc::clone(var));
    }

    /// The name of a copy of the Rhai function `name`, which no later definition changes.
    pub fn hold(&mut self, name: &str) -> String {
        if let Some(known) = self.held.get(name) {
            return known.clone();
        }
        self.copies_made += 1;
        let copy = format!("{name}{HELD}{}", self.copies_made);
        let mut module = Module::new();
        for function in self.overloads(name) {
            module.set_script_fn(ScriptFuncDef { name: copy.as_str().into(), ..function.clone() });
        }
        self.functions.combine(AST::new_from_module(module));
        self.sources.insert(copy.clone(), self.sources.get(name).cloned().flatten());
        self.held.insert(name.to_owned(), copy.clone());
        copy
    }

    pub fn overloads(&self, name: &str) -> impl Iterator<Item = &ScriptFuncDef> {
        self.functions.iter_fn_def().map(Rc::as_ref).filter(move |function| function.name == name)
    }

    /// Where the function is written that was called as `name` in `module`.
    pub fn source(&self, module: &str, name: &str) -> Option<Rc<Source>> {
        let found = self.sources.get(&format!("{module}::{name}")).or(self.sources.get(name));
        found.cloned().flatten()
    }

    /// Makes `name` call `var` with each of these numbers of arguments, in place of any function.
    pub fn link(&mut self, name: &str, var: Rc<Var>, counts: &[usize]) {
        self.remove(&[name.to_owned()].into());
        self.stale.remove(name);
        self.held.remove(name);
        self.sources.insert(name.to_owned(), None);

        let stub = self.stub(&stub_parser(), name, var, |count| counts.contains(&count));
        self.functions.combine(stub);
    }

    /// Rhai functions that call these vars, one for each number of arguments that the var takes.
    pub fn stubs(&mut self, vars: impl IntoIterator<Item = (String, Rc<Var>)>) -> AST {
        let parser = stub_parser();
        let mut stubs = AST::empty();
        // One name at a time: Rhai's parser is quadratic in the functions of a text.
        for (name, var) in vars {
            stubs.combine(self.stub(&parser, &name, Rc::clone(&var), |count| var.accepts(count)));
        }
        stubs
    }

    fn stub(
        &mut self,
        parser: &Engine,
        name: &str,
        var: Rc<Var>,
        accepts: impl Fn(usize) -> bool,
    ) -> AST {
        let target = self.targets.len();
        self.targets.push(var);

        let mut text = String::new();
        for count in (0..=MOST_ARGUMENTS).filter(|count| accepts(*count)) {
            let params: Vec<String> = (0..count).map(|place| format!("a{place}")).collect();
            let params = params.join(",");
            text += &format!("fn {name}({params}){{{CALL_LISP}({target},[{params}])}}\n");
        }
        parser.compile(text).unwrap_or_default()
    }

    pub fn target(&self, number: i64) -> Option<Rc<Var>> {
        self.targets.get(usize::try_from(number).ok()?).cloned()
    }
}
