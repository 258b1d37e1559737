//! Calls of functions and of methods.

use rhai::{Expr, FnCallExpr, Position};

use super::chains::{Step, is_operator};
use super::natives::{CHANGERS, FILLERS, KEYWORDS};
use super::walk::Walk;
use super::{Name, Unit};
use crate::builtins::{self, Builtin, Shape};
use crate::lisp::Error;
use crate::shell::Language;
use crate::shell::bridge::errors;
use crate::shell::checks::shape::is_among;
use crate::shell::rhai::library::is_closure;
use crate::shell::rhai::span;
use crate::shell::runtime::vocabulary;
use crate::shell::syntax::habits;

impl<'a> Walk<'a> {
    /// The shape of what a chain begins with, which its first method may change.
    pub fn receiver(&mut self, root: &'a Expr, steps: &[Step]) -> Shape {
        let Some((call, _)) = steps.iter().find_map(|step| step.method()) else {
            return self.expr(root);
        };

        if self.code.has_own(&call.name, call.args.len()) || call.name == "call" {
            self.reshape(root, |_| Shape::Unknown);
            self.expr(root)
        } else if self.facts.may_be_key(&call.name) {
            let fills = is_among(&call.name, FILLERS);
            self.reshape(root, |old| if fills { old.filled() } else { old });
            self.expr(root)
        } else {
            self.first_argument(root, &call.name)
        }
    }

    fn first_argument(&mut self, root: &'a Expr, native: &str) -> Shape {
        if is_among(native, FILLERS) {
            return self.change(root, Shape::filled);
        }
        if is_among(native, CHANGERS) {
            return self.change(root, |old| old);
        }
        // Its closure has each item as `this`, and may add to it.
        if native == "for_each" {
            self.reshape(root, Shape::filled);
        }
        self.expr(root)
    }

    pub fn call(&mut self, call: &'a FnCallExpr, at: Position) -> Shape {
        let name = &call.name;
        let count = call.args.len();
        self.note_questions(call);
        self.range(call, at);
        if is_operator(call) {
            self.operands_as_conditions(name, &call.args);
            self.all(&call.args);
            return Shape::Unknown;
        }

        self.calls += 1;
        if call.capture_parent_scope {
            self.facts.unsealed.insert(name.clone());
            self.variables.each_copy(|variable| variable.is_copy = false);
        }
        if call.is_qualified() {
            self.member(&call.namespace, name, Some(count), at);
        }
        if call.is_qualified() || self.code.has_own(name, count) {
            return self.of_own(call);
        }

        self.facts.has_eval |= name == "eval";
        self.facts.asks_for_names |= name.starts_with("is_def_");
        let first = call.args.first().map_or(Shape::Unknown, |arg| self.first_argument(arg, name));
        self.of_library(first, call, false, at)
    }

    pub fn method(&mut self, receiver: Shape, call: &'a FnCallExpr, at: Position) -> Shape {
        self.calls += 1;
        self.note_questions(call);
        if self.code.has_own(&call.name, call.args.len()) {
            return self.of_own(call);
        }
        self.of_library(receiver, call, true, at)
    }

    fn of_own(&mut self, call: &'a FnCallExpr) -> Shape {
        for (place, argument) in call.args.iter().enumerate() {
            if matches!(argument, Expr::IntegerConstant(2.., _)) && !call.is_qualified() {
                self.facts.counts.insert((call.name.clone(), place));
            }
            self.argument(argument, None);
        }
        Shape::Unknown
    }

    /// If it is a closure, one of its parameters may be `given`.
    fn argument(&mut self, argument: &'a Expr, given: Option<(usize, Shape)>) {
        if !self.closure(argument, given) && !self.may_be_later_function(argument) {
            self.expr(argument);
        }
    }

    /// A call that no function of the user's takes. Its `first` argument has been walked over.
    fn of_library(
        &mut self,
        first: Shape,
        call: &'a FnCallExpr,
        is_dotted: bool,
        at: Position,
    ) -> Shape {
        let name = &call.name;
        let receiver = is_dotted.then_some(first);
        let count = call.args.len() + usize::from(is_dotted);
        let may_be_held = receiver == Some(Shape::Unknown) && self.facts.may_be_key(name);
        let is_known = is_among(name, KEYWORDS) || self.code.has_native(name, count);
        if !is_known && !may_be_held && !self.facts.is_asked_for(name) {
            self.slip(at, || self.no_function(name, count, receiver, at));
        }

        let builtin = builtins::find(name).filter(|_| is_known && !may_be_held);
        let (result, item) = first.through(if name == "remove" { "get" } else { name }, builtin);
        let item_place = usize::from(name == "reduce");
        for (place, argument) in (usize::from(is_dotted)..).zip(&call.args) {
            if let Some(builtin) = builtin {
                self.keys_for(builtin, place, argument);
            }
            if place > 0 {
                self.argument(argument, Some((item_place, item)));
            }
        }
        result
    }

    /// Checks the keys of a map that is written as a built-in's argument.
    fn keys_for(&self, builtin: &Builtin, place: usize, argument: &Expr) {
        let Expr::Map(map, _) = argument else { return };
        for key in map.1.keys() {
            if let Some(refusal) = builtin.refusal_of_key(place, key) {
                let own = map.0.iter().find(|(it, _)| it.name == key.as_str());
                let at = own.map_or(argument.position(), |(it, _)| it.pos);
                self.slip(at, || Some(Error::plain(refusal)));
            }
        }
    }

    fn no_function(
        &self,
        name: &Name,
        count: usize,
        receiver: Option<Shape>,
        at: Position,
    ) -> Option<Error> {
        let code = self.code;
        let is_foreign = receiver == Some(Shape::Unknown) && self.may_have_foreign_method(name);
        // Without the other files, not even a near miss tells.
        if is_foreign && !code.is_linted() && !code.has_own(name, count) {
            return None;
        }

        let own = code.functions.get(name.as_str()).into_iter().flatten();
        let mut usages: Vec<_> = own.map(|it| Language::Rhai.call(name, &it.params)).collect();
        if usages.is_empty() {
            usages = vocabulary::usages(code.runtime, name, Language::Rhai);
        }
        if receiver.is_some() && code.has_own(name, count) {
            return Some(errors::called_with_dot(name, &usages));
        }
        if self.may_run_later() && self.may_be_defined_later(name, usages.is_empty()) {
            return None;
        }
        if !usages.is_empty() {
            return Some(errors::miscounted(name, count, &usages, code.is_own(name)));
        }

        let own: Vec<_> = code.functions.keys().copied().filter(|name| !is_closure(name)).collect();
        let variables = if receiver.is_some() { Vec::new() } else { self.variable_names() };
        let error = errors::unknown_function(code.runtime, name, &variables, &own);
        let advice = span(Some(code.source), at).and_then(|at| habits::advice(error.kind, &at));
        (!is_foreign || !error.help.is_empty() || advice.is_some()).then_some(error)
    }

    /// Whether other code may have made the receiver: a map with a method of this name.
    fn may_have_foreign_method(&self, name: &str) -> bool {
        let code = self.code;
        if !self.facts.is_program || self.facts.modules.values().any(|it| it.1.is_none()) {
            return true;
        }

        match code.runtime.lisp().check.get() {
            Some(check) => {
                let sources = &check.borrow().sources;
                sources.iter().any(|it| it.name != code.source.name && it.text.contains(name))
            }
            None => code.unit == Unit::Entry,
        }
    }

    /// A later entry may add any function or overload. It will hardly be a long built-in's name with
    /// one letter wrong.
    fn may_be_defined_later(&self, name: &str, is_unknown: bool) -> bool {
        const LONG: usize = 8;
        if !is_unknown {
            return self.code.is_own(name);
        }

        let is_misspelt = builtins::all().any(|builtin| {
            builtin.name.len() >= LONG
                && !name.starts_with(builtin.name)
                && builtin.name.strip_suffix('s') != Some(name)
                && strsim::damerau_levenshtein(name, builtin.name) == 1
        });
        !is_misspelt
    }
}
