//! Code that gives a variable its present value again, without doing what computed that value.

use rhai::Dynamic;

use super::bridge::convert::to_rhai;
use super::runtime::Runtime;
use super::{Language, Shell};
use crate::lisp::Value;
use crate::track::Money;

/// A value with more parts than this, or more levels, is not written out.
const MOST_PARTS: usize = 10_000;
const MOST_LEVELS: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub enum Restated {
    Code(Language, String),
    /// It holds what cannot be written, such as a closure or a sequence that is still lazy.
    Impossible,
}

impl Shell {
    /// None if the user has no variable of this Rhai name.
    pub(crate) fn restate(&self, name: &str) -> Option<Restated> {
        let runtime = &self.runtime;
        let mut writer = Writer { runtime, room: MOST_PARTS };

        let var = runtime.names().lisp_variable(name);
        let (language, code) = match var {
            Some(var) => {
                let literal = writer.lisp(&var.value().ok()?, 0);
                (Language::Lisp, literal.map(|literal| format!("(def {} {literal})", var.name)))
            }
            None => {
                let scope = runtime.rhai().scope()?;
                let literal = writer.rhai(scope.get(name)?, 0);
                (Language::Rhai, literal.map(|literal| format!("let {name} = {literal};")))
            }
        };
        Some(code.map_or(Restated::Impossible, |code| Restated::Code(language, code)))
    }
}

struct Writer<'a> {
    runtime: &'a Runtime,
    /// How many more parts may be written.
    room: usize,
}

impl Writer<'_> {
    fn enter(&mut self, level: usize) -> Option<()> {
        self.room = self.room.checked_sub(1)?;
        (level < MOST_LEVELS).then_some(())
    }

    fn rhai(&mut self, value: &Dynamic, level: usize) -> Option<String> {
        self.enter(level)?;
        let mut parts = Vec::new();

        if let Ok(items) = value.as_array_ref() {
            for item in items.iter() {
                parts.push(self.rhai(item, level + 1)?);
            }
            Some(format!("[{}]", parts.join(", ")))
        } else if let Ok(map) = value.as_map_ref() {
            for (key, item) in map.iter() {
                parts.push(format!("{}: {}", quoted(key), self.rhai(item, level + 1)?));
            }
            Some(format!("#{{{}}}", parts.join(", ")))
        } else if let Ok(text) = value.as_immutable_string_ref() {
            Some(quoted(&text))
        } else if let Ok(float) = value.as_float() {
            float.is_finite().then(|| format!("{float:?}"))
        } else if value.is_unit() {
            Some("()".to_owned())
        } else if value.is_int() || value.is_bool() {
            Some(value.to_string())
        } else {
            amount(value, Language::Rhai)
        }
    }

    fn lisp(&mut self, value: &Value, level: usize) -> Option<String> {
        self.enter(level)?;

        let (open, items, close) = match value {
            Value::Nil
            | Value::True
            | Value::False
            | Value::Int(_)
            | Value::Float(_)
            | Value::Big(_)
            | Value::Ratio(_)
            | Value::Char(_)
            | Value::Str(_)
            | Value::Keyword(_) => return value.printed(usize::MAX).ok(),
            Value::Foreign(_) => {
                return amount(&to_rhai(self.runtime, value).ok()?, Language::Lisp);
            }

            Value::Vector(items) => ("[", items.iter().take(MOST_PARTS).cloned().collect(), "]"),
            Value::Set(set) if !set.is_sorted() => {
                ("#{", set.entries().take(MOST_PARTS).map(|(member, _)| member).collect(), "}")
            }
            Value::Map(map) if !map.is_sorted() && map.record().is_none() => {
                let entries = map.entries().take(MOST_PARTS);
                ("{", entries.flat_map(|(key, item)| [key, item]).collect(), "}")
            }
            Value::Atom(atom) if atom.is_plain() => ("(atom ", vec![atom.get()], ")"),
            // To compute a lazy sequence might write to the log.
            Value::Seq(seq) => match seq.computed(MOST_PARTS) {
                (items, true) => ("(list ", items, ")"),
                _ => return None,
            },
            _ => return None,
        };

        let mut parts = Vec::new();
        for item in &items {
            parts.push(self.lisp(item, level + 1)?);
        }
        Some(format!("{open}{}{close}", parts.join(" ")))
    }
}

/// The call that makes the value, if it is an amount.
fn amount(value: &Dynamic, language: Language) -> Option<String> {
    let money = *value.read_lock::<Money>()?;
    let mut args = vec![format!("{:?}", money.to_f64())];
    args.extend(money.currency.map(|currency| quoted(currency.code())));
    Some(language.call("money", args))
}

/// As a string of Rhai's.
fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => literal.extend(['\\', letter]),
            _ if letter.is_control() => literal += &format!("\\u{:04x}", u32::from(letter)),
            _ => literal.push(letter),
        }
    }
    literal + "\""
}
