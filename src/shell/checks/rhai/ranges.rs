//! A range that runs backward, and so holds nothing.

use rhai::{Expr, FnCallExpr, Position};

use super::chains::last_name;
use super::walk::Walk;
use crate::lisp::Error;
use crate::shell::rhai::tree;

impl Walk<'_> {
    /// For any call or operator. A negative end is left alone, since in text it counts from the back.
    pub fn range(&mut self, call: &FnCallExpr, at: Position) {
        if self.backward_end(call).is_some_and(|end| end >= 0) {
            self.slip(at, || Some(backward()));
        }
    }

    /// For what a `for` goes through, where a negative end is only a number.
    pub fn range_of_loop(&mut self, items: &Expr) {
        if let Expr::FnCall(call, at) = items
            && self.backward_end(call).is_some()
        {
            self.slip(*at, || Some(backward()));
        }
    }

    /// The end of a range that starts beyond it.
    fn backward_end(&mut self, call: &FnCallExpr) -> Option<i64> {
        let is_range = match call.name.as_str() {
            ".." | "..=" => true,
            "range" => !call.is_qualified() && !self.code.is_own("range"),
            _ => false,
        };
        if !is_range {
            return None;
        }

        let (start, end) = match &call.args[..] {
            [start, Expr::IntegerConstant(end, _)] => (start, *end),
            [start, Expr::IntegerConstant(end, _), Expr::IntegerConstant(1.., _)] => (start, *end),
            _ => return None,
        };
        let is_backward = match start {
            Expr::IntegerConstant(start, _) => *start > end,
            // A start that is set elsewhere may be meant to leave nothing, unless it counts down.
            _ => end <= 1 && self.is_above(start, end),
        };
        is_backward.then_some(end)
    }

    /// Whether `start` is a greater number, or a length, which is never less than such an end.
    fn is_above(&mut self, start: &Expr, end: i64) -> bool {
        match self.steady_value(start).unwrap_or(start) {
            Expr::IntegerConstant(start, _) => *start > end,
            Expr::FnCall(call, _)
                if call.name == "-"
                    && let [length, Expr::IntegerConstant(1, _)] = &call.args[..] =>
            {
                end <= 0 && self.is_above(length, end)
            }
            Expr::Variable(..) => end <= 0 && self.is_given_a_count(start),
            other => end <= 0 && last_name(other).is_some_and(|name| name == "len"),
        }
    }

    /// Whether it is a parameter that some call sets to a count, as `countdown(3)` does.
    fn is_given_a_count(&mut self, start: &Expr) -> bool {
        let Some(function) = self.function else { return false };
        let Some(variable) = self.root_variable(start) else { return false };
        let declaration = variable.declaration.clone();

        let is_parameter = declaration.0 == tree::body(function).position();
        let place = function.params.iter().position(|param| *param == declaration.1);
        is_parameter
            && !self.facts.changed.contains(&declaration)
            && place.is_some_and(|it| self.facts.counts.contains(&(function.name.clone(), it)))
    }
}

fn backward() -> Error {
    Error::doubt("this range is empty, since it runs backward")
        .with_help("a range counts up; to count down, give a step: `range(3, 0, -1)` is 3, 2, 1")
}
