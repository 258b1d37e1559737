//! Variables across the two languages. Each is converted only when the other language uses it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};

use rhai::{AST, ASTNode, Dynamic, Expr, NativeCallContext, Scope, Stmt};
use rustc_hash::FxHashSet;

use super::answer::Held;
use super::convert::rhai_spelling;
use super::runtime::Runtime;
use crate::builtins::notation;
use crate::lisp::{self, Fetch, Name, Value, Var};

/// The last result, in both languages.
const ANSWER: &str = "ans";

#[derive(Default)]
pub struct Owners {
    /// The names whose latest definition is Lisp's.
    lisps: FxHashSet<&'static str>,
    /// The Lisp values that are in Rhai's scope, as they were when they were copied there.
    lent: BTreeMap<String, Dynamic>,
}

impl Owners {
    pub fn is_lisps(&self, name: Name) -> bool {
        self.lisps.contains(name.as_str())
    }

    pub fn give_to_lisp(&mut self, name: Name) {
        self.lisps.insert(name.as_str());
    }

    /// Rhai has replaced the var's function; any other value in it is still Lisp's.
    pub fn disown_function(&mut self, var: &Var) {
        if !var.holds_data() {
            self.lisps.remove(var.name.as_str());
        }
    }
}

/// The variables that a Rhai entry uses but does not declare.
pub fn outer_variables(ast: &AST) -> BTreeSet<String> {
    fn note(path: &[ASTNode], names: &mut BTreeSet<String>) -> bool {
        match path.last() {
            Some(ASTNode::Expr(Expr::Variable(about, None, _)))
                if about.0.is_none() && about.2.is_empty() =>
            {
                names.insert(about.1.to_string());
            }
            // Rhai's walk does not look inside the value of a `break`.
            Some(ASTNode::Stmt(Stmt::BreakLoop(Some(value), ..))) => {
                let inside: &mut dyn FnMut(&[ASTNode]) -> bool = &mut |path| note(path, names);
                value.walk(&mut Vec::new(), inside);
            }
            _ => {}
        }
        true
    }
    let mut names = BTreeSet::new();
    for statement in ast.statements() {
        statement.walk(&mut Vec::new(), &mut |path| note(path, &mut names));
    }
    names
}

impl Runtime {
    /// Lisp's vars for the Rhai variable `name`.
    fn vars_for(&self, name: &str) -> impl Iterator<Item = Rc<Var>> {
        let spellings = BTreeSet::from([name.replace('_', "-"), name.to_owned()]);
        let also = (name == ANSWER).then(|| "*1".to_owned());
        spellings.into_iter().chain(also).filter_map(|spelling| self.lisp.shared.var(&spelling))
    }

    /// The var behind a Rhai name, if Lisp set it last.
    pub fn lisp_owned(&self, name: &str) -> Option<Rc<Var>> {
        let marked = ["?", "!"]
            .into_iter()
            .filter_map(|mark| self.lisp.shared.var(&(name.replace('_', "-") + mark)));
        self.vars_for(name)
            .chain(marked)
            .find(|var| self.owners.borrow().is_lisps(var.name) && !var.is_macro.get())
    }

    /// Copies into Rhai's scope those of the `named` variables that are Lisp's.
    pub fn lend_variables(
        &self,
        named: &BTreeSet<String>,
        scope: &mut Scope<'static>,
    ) -> lisp::Result<()> {
        // Lisp code that Rhai calls cannot reach the scope, so it gets its values now.
        for var in self
            .lisp
            .shared
            .vars()
            .iter()
            .filter(|var| Rc::strong_count(var) > 2 && var.is_unfetched())
        {
            if let Some(value) = scope_name(var.name.as_str()).and_then(|name| scope.get(&name)) {
                var.settle(self.to_lisp(value)?);
            }
        }
        for name in named {
            let is_hidden =
                |var: &Rc<Var>| var.name.as_str().ends_with(['?', '!']) && scope.contains(name);
            let Some(var) = self.lisp_owned(name).filter(|var| !is_hidden(var)) else { continue };
            let copy = self.to_rhai(&var.value()?)?;
            self.owners.borrow_mut().lent.insert(name.clone(), copy.clone());
            // A closure that has captured the variable must see the new value too.
            let mut captured = scope.get(name).filter(|value| value.is_shared()).cloned();
            match captured.as_mut().and_then(Dynamic::write_lock::<Dynamic>) {
                Some(mut cell) => *cell = copy,
                None => replace(scope, name, copy),
            }
        }
        Ok(())
    }

    /// After a Rhai entry: what it declared (from `first_new` on) or changed is now Rhai's.
    pub fn take_back_variables(
        &self,
        named: &BTreeSet<String>,
        first_new: usize,
        scope: &mut Scope<'static>,
    ) {
        let declared: BTreeSet<String> = scope
            .iter_raw()
            .take(scope.len().saturating_sub(first_new))
            .map(|(name, ..)| name.to_owned())
            .collect();
        for name in &declared {
            // Drops the older variables that this one hides. `remove` would cut a closure off from it.
            let shared = scope.get(name).filter(|value| value.is_shared()).cloned();
            if let Some(value) = shared.or_else(|| scope.remove::<Dynamic>(name)) {
                replace(scope, name, value);
            }
            self.give_to_rhai(name, scope);
        }
        let lent = std::mem::take(&mut self.owners.borrow_mut().lent);
        for (name, copy) in lent.into_iter().filter(|(name, _)| !declared.contains(name)) {
            let is_unchanged = |now: &&Dynamic| {
                notation::natively(&self.engine.borrow(), |rhai| is_same(rhai, &copy, now))
            };
            match scope.get(&name).filter(is_unchanged).map(Dynamic::is_shared) {
                // A closure has captured it, and may change it yet.
                Some(true) => drop(self.owners.borrow_mut().lent.insert(name, copy)),
                Some(false) => drop(scope.remove::<Dynamic>(&name)),
                None => self.give_to_rhai(&name, scope),
            }
        }
        named.iter().for_each(|name| self.relink(name, scope));
        // A closure can change what it captured without the entry naming it.
        scope
            .iter_raw()
            .filter(|(.., value)| value.is_shared())
            .for_each(|(name, ..)| self.relink(name, scope));
        self.last_defined.borrow_mut().extend(declared);
    }

    fn give_to_rhai(&self, name: &str, scope: &Scope) {
        for var in self.vars_for(name) {
            self.owners.borrow_mut().lisps.remove(var.name.as_str());
        }
        self.relink(name, scope);
    }

    /// Makes Lisp fetch the Rhai variable afresh.
    fn relink(&self, name: &str, scope: &Scope) {
        let Some(value) = scope.get(name) else { return };
        for var in self.vars_for(name).filter(|var| !self.owners.borrow().is_lisps(var.name)) {
            var.link(self.fetcher(name), value.is_fnptr());
        }
    }

    fn fetcher(&self, name: &str) -> Fetch {
        let (me, name) = (Weak::clone(&self.me), name.to_owned());
        Rc::new(move || {
            let runtime = me.upgrade().ok_or_else(lisp::closed)?;
            let busy = || {
                lisp::Error::plain(format!(
                    "the Rhai variable `{name}` can be read only once its entry has ended"
                ))
            };
            let scope = runtime.scope.try_borrow().map_err(|_| busy())?;
            scope.get(&name).map_or(Ok(Value::Nil), |value| runtime.to_lisp(value))
        })
    }

    pub fn rhai_variable(&self, lisp_name: &str) -> Option<(Fetch, bool)> {
        let (scope, exact) = (self.scope.try_borrow().ok()?, scope_name(lisp_name));
        if let Some(name) = exact {
            return Some((self.fetcher(&name), scope.get(&name)?.is_fnptr()));
        }
        // A closure may be called by a predicate's name.
        let name = rhai_spelling(lisp_name).filter(|_| lisp::core::find(lisp_name).is_none())?;
        scope.get(&name)?.is_fnptr().then(|| (self.fetcher(&name), true))
    }

    pub fn variable_names(&self) -> Vec<String> {
        let names = |scope: std::cell::Ref<Scope>| {
            scope.iter_raw().map(|(name, ..)| name.to_owned()).collect()
        };
        self.scope.try_borrow().map(names).unwrap_or_default()
    }

    /// The vars that Lisp set last.
    pub fn lisp_definitions(&self) -> Vec<Rc<Var>> {
        self.lisp
            .shared
            .vars()
            .into_iter()
            .filter(|var| self.owners.borrow().is_lisps(var.name))
            .collect()
    }

    /// Keeps an entry's value as `ans` and `*1`.
    pub fn remember(&self, held: &Held) {
        match held {
            _ if held.is_nothing() => {}
            Held::Rhai(value) => {
                let scope = &mut self.scope.borrow_mut();
                replace(scope, ANSWER, value.clone());
                self.give_to_rhai(ANSWER, scope);
            }
            Held::Lisp(value) => {
                for name in [ANSWER, "*1"].map(Name::new) {
                    self.lisp.intern(name).define(value.clone());
                    self.owners.borrow_mut().give_to_lisp(name);
                }
            }
        }
    }
}

/// The Rhai variable that a Lisp name stands for.
fn scope_name(lisp_name: &str) -> Option<String> {
    if lisp_name == "*1" {
        Some(ANSWER.to_owned())
    } else {
        rhai_spelling(lisp_name).filter(|_| !lisp_name.ends_with(['?', '!']))
    }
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
