//! A value that is never used, from code that does nothing else.

use rhai::{Expr, Position};
use rustc_hash::FxHashSet;

use super::chains::is_operator;
use super::effects::Call;
use super::natives::{self, READERS};
use super::values::{Dropper, Values};
use crate::lisp::Error;
use crate::shell::checks::shape::is_among;
use crate::shell::rhai::tree;

/// A line with this comment is an example, and is there to show its value.
const EXAMPLE: &str = "// =>";

impl Values<'_> {
    /// For what is no call: a constant, a variable, a field or an item.
    pub fn dropped_value(&mut self, value: &Expr, at: Position, dropper: Dropper) {
        let may_be_there_to_fail = self.tries > 0 && !value.is_constant();
        if may_be_there_to_fail {
            return;
        }

        let doubt = Error::doubt("this value is never used");
        let help = "keep it in a variable, print it, or `return` it";
        let doubt = if dropper == Dropper::Next { doubt.with_help(help) } else { doubt };
        self.report_dropped(doubt, at, dropper);
    }

    pub fn dropped_call(&mut self, call: Call, at: Position, dropper: Dropper) {
        let name = call.name().as_str();
        if self.may_be_there_to_fail(name) {
            return;
        }

        let doubt = if is_operator(call.written) {
            of_operator(name, call.written.args.len(), dropper)
        } else if name == "contains" && !call.is_dotted && self.effects.is_pure(call) {
            // The tree has this call for `item in list`.
            of_operator("in", 2, dropper)
        } else if self.effects.is_pure(call) {
            of_function(name, dropper)
        } else if self.is_own_answer(call, dropper) {
            Error::doubt(format!("the value of `{name}` is never used"))
        } else {
            return;
        };
        self.report_dropped(doubt, at, dropper);
    }

    /// A function that checks its input may be called from a `try` elsewhere.
    fn may_be_there_to_fail(&self, name: &str) -> bool {
        let may_be_tried = self.is_in_function && (self.facts.has_try || !self.facts.is_program);
        (self.tries > 0 && name != "==") || (may_be_tried && is_among(name, READERS))
    }

    /// One's own function may be a stub, so it counts only where it looks like an answer.
    fn is_own_answer(&self, call: Call, dropper: Dropper) -> bool {
        let function = self.code.function(call.name(), call.written.args.len());
        let has_body = function.is_some_and(|it| !tree::body(it).is_empty());
        matches!(dropper, Dropper::Branch | Dropper::Catch)
            && has_body
            && self.effects.is_own_and_pure(call)
            && self.effects.ending(call).is_none()
    }

    fn report_dropped(&mut self, doubt: Error, at: Position, dropper: Dropper) {
        let examples = self.examples.get_or_init(|| lines_of_examples(&self.code.source.text));
        if at.line().is_some_and(|line| examples.contains(&line)) {
            return;
        }

        let doubt = match dropper {
            Dropper::Next => doubt,
            Dropper::Branch => doubt.with_help(
                "a branch gives its value only at the very end of a function:\n\
                 write `return` before it, or put what follows in an `else`",
            ),
            Dropper::Loop => doubt.with_help(
                "a loop drops the value of its body: to leave with it, write `return` before it;\n\
                 to collect such values, use `map`",
            ),
            Dropper::Catch => doubt.with_help(
                "a `catch` gives no value: write `return` before it, or assign it to a variable",
            ),
        };
        self.dropped += 1;
        self.code.report(at, || Some(doubt));
    }
}

fn lines_of_examples(text: &str) -> FxHashSet<usize> {
    let numbered = (1..).zip(text.lines());
    numbered.filter(|(_, line)| line.contains(EXAMPLE)).map(|(number, _)| number).collect()
}

fn of_operator(operator: &str, operands: usize, dropper: Dropper) -> Error {
    let doubt = Error::doubt(format!("the value of this `{operator}` is never used"));
    match (operator, operands) {
        ("==", _) => doubt.with_help("`==` compares; to assign, write one `=`"),
        _ if dropper == Dropper::Catch => doubt,
        ("+" | "-" | "*" | "/" | "%" | "**", 2) => {
            doubt.with_help(format!("to change a variable, write `{operator}=`"))
        }
        _ if dropper != Dropper::Next => doubt,
        ("+" | "-", 1) => doubt.with_help("if it carries on the line above, remove the `;` there"),
        _ => doubt.with_help("test it with `if` or `assert`, or keep it in a variable"),
    }
}

fn of_function(name: &str, dropper: Dropper) -> Error {
    let doubt = Error::doubt(format!("the value of `{name}` is never used"));
    if dropper == Dropper::Catch {
        return doubt;
    }

    let doubt = doubt.with_help(format!(
        "`{name}` changes nothing and shows nothing: assign its value, or print it"
    ));
    match natives::in_place(name) {
        Some(twin) => doubt.with_help(format!("`{twin}` works in place")),
        None => doubt,
    }
}
