//! Variables across the two languages. Each is converted only when the other language uses it.

use std::collections::BTreeSet;
use std::rc::Rc;

use rhai::{AST, ASTNode, Dynamic, Expr, FnPtr, NativeCallContext, Scope};
use rustc_hash::FxHashSet;

use super::convert::{to_lisp, to_rhai};
use crate::builtins::notation;
use crate::guard::{self, Stop};
use crate::lisp::{self, Fetch, Name, Value, Var};
use crate::shell::Language;
use crate::shell::rhai::tree;
use crate::shell::runtime::EitherValue;
use crate::shell::runtime::Runtime;
use crate::shell::runtime::names::{self, ANSWER, LISP_ANSWER};
use crate::spelling;

/// The Lisp's variables, lent to one Rhai entry.
pub struct Loan<'a> {
    runtime: &'a Runtime,
    /// The variables that the entry uses but does not declare.
    named: BTreeSet<String>,
    /// Where in the scope the entry's own variables start.
    first_new: usize,
}

impl<'a> Loan<'a> {
    /// Copies into Rhai's scope the variables of the Lisp's that the entry names.
    pub fn begin(runtime: &'a Runtime, entry: &AST, scope: &mut Scope) -> lisp::Result<Self> {
        // Lisp code that Rhai calls cannot reach the scope, so it gets its values now.
        let awaited = runtime.names().awaited();
        for (name, var) in awaited {
            if let Some(value) = scope.get(&name) {
                var.keep_fetched(to_lisp(runtime, value)?);
            }
        }
        let named = outer_variables(entry);
        for name in &named {
            let is_hidden =
                |var: &Rc<Var>| spelling::is_marked(var.name.as_str()) && scope.contains(name);
            let var = runtime.names().lisp_variable(name).filter(|var| !is_hidden(var));
            let Some(var) = var else { continue };
            let copy = to_rhai(runtime, &var.value()?)?;
            runtime.names_mut().lent.insert(name.clone(), copy.clone());
            // A closure that has captured the variable must see the new value too.
            let mut captured = scope.get(name).filter(|value| value.is_shared()).cloned();
            match captured.as_mut().and_then(Dynamic::write_lock::<Dynamic>) {
                Some(mut cell) => *cell = copy,
                None => replace(scope, name, copy),
            }
        }
        Ok(Self { runtime, named, first_new: scope.len() })
    }

    /// What the entry has declared or changed is now Rhai's.
    pub fn end(self, scope: &mut Scope) {
        let runtime = self.runtime;
        if let Some(Stop::Memory(_)) = guard::halted() {
            // What filled the memory must go, or nothing more could run.
            let held = captured_cells(scope.iter_raw().skip(self.first_new).map(|it| it.2));
            scope.rewind(self.first_new);
            drop(held);
        }
        let declared = scope.iter_raw().skip(self.first_new).map(|(name, ..)| name.to_owned());
        let declared: BTreeSet<_> = declared.into_iter().collect();
        for name in &declared {
            // Drops the older variables that this one hides. `remove` would cut a closure off from it.
            let shared = scope.get(name).filter(|value| value.is_shared()).cloned();
            if let Some(value) = shared.or_else(|| scope.remove::<Dynamic>(name)) {
                replace(scope, name, value);
            }
            give_to_rhai(runtime, name, scope);
        }
        let lent = std::mem::take(&mut runtime.names_mut().lent);
        for (name, copy) in lent.into_iter().filter(|(name, _)| !declared.contains(name)) {
            let is_unchanged = |now: &&Dynamic| {
                notation::natively(&runtime.rhai().engine(), |rhai| is_same(rhai, &copy, now))
            };
            match scope.get(&name).filter(is_unchanged).map(Dynamic::is_shared) {
                // A closure has captured it, and may change it yet.
                Some(true) => drop(runtime.names_mut().lent.insert(name, copy)),
                Some(false) => drop(scope.remove::<Dynamic>(&name)),
                None => give_to_rhai(runtime, &name, scope),
            }
        }
        // A closure can change what it captured without the entry naming it.
        let captured = scope.iter_raw().filter(|(.., value)| value.is_shared());
        for name in self.named.iter().map(String::as_str).chain(captured.map(|(name, ..)| name)) {
            relink(runtime, name, scope);
        }
        runtime.names_mut().latest.extend(declared);
    }
}

fn give_to_rhai(runtime: &Runtime, name: &str, scope: &Scope) {
    runtime.names_mut().set_in_rhai(name);
    relink(runtime, name, scope);
}

/// Makes Lisp fetch the Rhai variable afresh.
fn relink(runtime: &Runtime, name: &str, scope: &Scope) {
    let Some(holds_function) = scope.get(name).map(Dynamic::is_fnptr) else { return };
    let vars = runtime.names().followers(name, holds_function);
    vars.iter().for_each(|var| var.link(fetcher(runtime, name), holds_function));
}

fn fetcher(runtime: &Runtime, name: &str) -> Fetch {
    let me = runtime.weak();
    let name = name.to_owned();
    Rc::new(move || {
        let runtime = me.upgrade().ok_or_else(lisp::closed)?;
        let busy =
            || format!("the Rhai variable `{name}` can be read only once its entry has ended");
        let scope = runtime.rhai().scope().ok_or_else(|| lisp::Error::plain(busy()))?;
        scope.get(&name).map_or(Ok(Value::Nil), |value| to_lisp(&runtime, value))
    })
}

/// The Rhai variable behind a Lisp name, and whether it holds a function.
pub fn for_lisp(runtime: &Runtime, lisp_name: &str) -> Option<(Fetch, bool)> {
    let scope = runtime.rhai().scope()?;
    if let Some(name) = names::variable_of(lisp_name) {
        return Some((fetcher(runtime, &name), scope.get(&name)?.is_fnptr()));
    }
    // A closure may be called by a predicate's name.
    let name = names::stands_for(lisp_name)?;
    scope.get(&name)?.is_fnptr().then(|| (fetcher(runtime, &name), true))
}

/// Keeps an entry's value as `ans` and `*1`.
pub fn remember(runtime: &Runtime, held: &EitherValue) {
    match held {
        _ if held.is_nothing() => {}
        EitherValue::Rhai(value) => {
            if let Some(mut scope) = runtime.rhai().scope_mut() {
                replace(&mut scope, ANSWER, value.clone());
                give_to_rhai(runtime, ANSWER, &scope);
            }
        }
        EitherValue::Lisp(value) => {
            for name in [LISP_ANSWER, ANSWER].map(Name::new) {
                let var = runtime.lisp().intern(name);
                var.define(value.clone());
                runtime.names_mut().bind(&var, Language::Lisp);
            }
        }
    }
}

/// The variables that a Rhai entry uses but does not declare.
fn outer_variables(ast: &AST) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    tree::walk(ast.statements(), &mut |node| {
        if let ASTNode::Expr(Expr::Variable(about, None, _)) = node
            && about.0.is_none()
            && about.2.is_empty()
        {
            names.insert(about.1.to_string());
        }
    });
    names
}

/// The variables that closures in `values` have captured, outermost first. While these are held,
/// a long chain of closures is dropped link by link, not by a recursion that could overflow.
fn captured_cells<'a>(values: impl Iterator<Item = &'a Dynamic>) -> Vec<Dynamic> {
    let mut cells: Vec<Dynamic> =
        values.filter(|value| value.is_shared() || value.is_fnptr()).cloned().collect();
    let mut seen = FxHashSet::default();
    let mut next = 0;
    while let Some(cell) = cells.get(next) {
        let function = cell.read_lock::<FnPtr>().filter(|it| seen.insert(&raw const **it));
        let inner = function.map(|function| function.curry().to_vec());
        cells.extend(inner.into_iter().flatten());
        next += 1;
    }
    cells
}

fn replace(scope: &mut Scope, name: &str, value: Dynamic) {
    while scope.remove::<Dynamic>(name).is_some() {}
    scope.push_dynamic(name, value);
}

/// Whether a Rhai entry has left a copy as it was given.
fn is_same(rhai: &NativeCallContext, before: &Dynamic, now: &Dynamic) -> bool {
    if let (Ok(before), Ok(now)) = (before.as_array_ref(), now.as_array_ref()) {
        before.len() == now.len() && before.iter().zip(now.iter()).all(|(a, b)| is_same(rhai, a, b))
    } else if let (Ok(before), Ok(now)) = (before.as_map_ref(), now.as_map_ref()) {
        before.keys().eq(now.keys())
            && before.values().zip(now.values()).all(|(a, b)| is_same(rhai, a, b))
    } else if let Ok(whole) = before.as_int() {
        now.as_int() == Ok(whole)
    } else if let Ok(text) = before.as_immutable_string_ref() {
        now.as_immutable_string_ref().is_ok_and(|now| *now == *text)
    } else {
        before.type_id() == now.type_id()
            && notation::plain(rhai, before) == notation::plain(rhai, &now.flatten_clone())
    }
}
