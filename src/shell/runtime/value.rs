//! A value of either language.

use rhai::Dynamic;

use super::Runtime;
use crate::builtins::notation::written;
use crate::lisp::{self, Value};
use crate::shell::Language;

/// A value in the language that made it.
#[derive(Clone)]
pub enum EitherValue {
    Rhai(Dynamic),
    Lisp(Value),
}

impl EitherValue {
    pub fn is_nothing(&self) -> bool {
        match self {
            EitherValue::Rhai(value) => value.is_unit(),
            EitherValue::Lisp(value) => matches!(value, Value::Nil | Value::Var(_)),
        }
    }

    pub fn language(&self) -> Language {
        if let EitherValue::Rhai(_) = self { Language::Rhai } else { Language::Lisp }
    }

    /// In its language's notation, cut short after `room` items.
    pub fn printed(&self, runtime: &Runtime, room: usize) -> lisp::Result<String> {
        match self {
            EitherValue::Rhai(value) => {
                Ok(runtime.rhai().with_context(|rhai| written(rhai, value, room)))
            }
            EitherValue::Lisp(value) => value.printed(room),
        }
    }
}
