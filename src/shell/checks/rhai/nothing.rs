//! Code that gives nothing, where a value is needed.

use rhai::{Expr, Position, Stmt};

use super::chains::{is_operator, steps_of, variable_name};
use super::effects::{Call, Ending};
use super::natives;
use super::values::Values;
use crate::lisp::Error;

impl Values<'_> {
    pub fn call_as_value(&mut self, call: Call, at: Position) {
        if is_operator(call.written) {
            return;
        }

        let name = call.name();
        if self.effects.is_changer(call) {
            let changed = call.root.or(call.argument(0)).map(|it| steps_of(it).0);
            self.told_changes.extend(changed.map(Expr::position));
            self.code.report(at, || Some(of_changer(name, changed)));
        } else if let Some(ending) = self.effects.ending(call) {
            self.code.report(at, || Some(of_own(name, &ending)));
        }
    }

    /// For the last statement of a closure or a block whose value is used.
    pub fn statement_as_value(&mut self, statement: &Stmt) {
        let (at, ending) = match statement {
            Stmt::Var(parts, _, at) => (*at, Ending::Let(parts.0.name.clone())),
            Stmt::Assignment(parts) => {
                self.told_changes.insert(steps_of(&parts.1.lhs).0.position());
                (parts.0.position(), Ending::Assignment)
            }
            _ => return,
        };

        let message = format!("{} gives nothing, but its value is used", ending.words());
        self.code.report(at, || Some(Error::doubt(message).with_help(ending.cure())));
    }
}

impl Ending {
    fn words(&self) -> String {
        match self {
            Self::Let(_) => "a `let`".to_owned(),
            Self::Assignment => "an assignment".to_owned(),
            Self::Loop => "a loop".to_owned(),
            Self::Call(name) => format!("`{name}`"),
        }
    }

    fn cure(&self) -> String {
        match self {
            Self::Let(name) => {
                format!("the last line is the answer: add one that is just `{name}`")
            }
            _ => "the last line is the answer: add one with the value to give".to_owned(),
        }
    }
}

fn of_own(name: &str, ending: &Ending) -> Error {
    Error::doubt(format!("`{name}` gives nothing, since it ends in {}", ending.words()))
        .with_help(ending.cure())
}

fn of_changer(name: &str, changed: Option<&Expr>) -> Error {
    let help = match changed.and_then(variable_name) {
        Some(variable) => format!("call it as a statement of its own, and then use `{variable}`"),
        None => "call it on a variable, as a statement of its own, and then use that".to_owned(),
    };
    let doubt =
        Error::doubt(format!("`{name}` works in place and gives nothing, but its value is used"))
            .with_help(help);

    match natives::copying(name) {
        Some(twin) => doubt.with_help(format!("`{twin}` gives a new value")),
        None => doubt,
    }
}
