//! A `let` in a loop or a branch that hides the variable which it should change.
//!
//! Hiding is often meant. It is not if the new variable is never read, or if the old one is a tally
//! that the loop reads but nothing ever changes.

use rhai::{Expr, Position};

use super::Name;
use super::scopes::Variable;
use super::walk::Walk;
use crate::lisp::Error;

impl Walk<'_> {
    /// Whether a `let` of this name hides a variable from outside the nearest loop or branch.
    pub fn hides(&mut self, name: &Name, at: Position) -> bool {
        let depth = self.variables.depth;
        if depth == 0 || name.starts_with('_') {
            return false;
        }
        let Some(outer) = self.variable(name).filter(|it| it.depth < depth && !it.is_constant)
        else {
            return false;
        };

        let declaration = outer.declaration.clone();
        let starts_blank = outer.start.is_some_and(is_blank);
        let last_read = outer.last_read;
        let loops = outer.loops;
        let is_read_in_loop = self.variables.loops.get(loops).is_some_and(|it| last_read > *it);
        let may_change = self.facts.changed.contains(&declaration) || self.facts.has_unseen_uses();
        if starts_blank && is_read_in_loop && !may_change {
            self.slip(at, || Some(hiding(name)));
        }
        true
    }

    /// For a variable that has ended without being read.
    pub fn hidden_in_vain(&self, variable: &Variable) {
        if variable.hides {
            self.slip(variable.declaration.0, || Some(hiding(variable.name())));
        }
    }
}

/// Whether it is what a tally starts with.
fn is_blank(value: &Expr) -> bool {
    match value {
        Expr::IntegerConstant(number, _) => *number == 0,
        Expr::FloatConstant(number, _) => **number == 0.0,
        Expr::StringConstant(text, _) => text.is_empty(),
        Expr::Array(items, _) => items.is_empty(),
        Expr::FnCall(call, _) => call.name == "money" && call.args.first().is_some_and(is_blank),
        _ => matches!(value, Expr::Unit(_) | Expr::BoolConstant(false, _)),
    }
}

fn hiding(name: &str) -> Error {
    Error::doubt(format!("this `let` makes a new `{name}`, and the one outside stays as it is"))
        .with_help(format!("to change that one, leave out the `let`: `{name} = …;`"))
}
