//! The keys of maps, as far as they are known without running anything.

use rhai::{Dynamic, Map};

use crate::builtins::RecordKind;
use crate::builtins::columns::as_record;
use crate::builtins::{self, Shape};
use crate::shell::bridge::convert::ToRhai;
use crate::shell::syntax::{self, Kind};
use crate::shell::{Language, Vocabulary};
use crate::spelling;

/// A Lisp value with more parts than this is not looked into.
const MOST_INSPECTED: usize = 100_000;

fn fields(value: &Dynamic) -> Map {
    as_record(value).unwrap_or_default()
}

fn first_item(value: &Dynamic) -> Option<Dynamic> {
    value.as_array_ref().ok()?.first().cloned()
}

/// A value with the shape of what a built-in gives.
fn given_by(builtin: &str) -> Dynamic {
    let record = |kind: RecordKind| {
        let keys = kind.headings().into_iter().map(|it| (it.key.into(), Dynamic::UNIT));
        Dynamic::from_map(keys.collect())
    };
    match builtins::find(builtin).map_or(Shape::Unknown, |builtin| builtin.result) {
        Shape::Unknown | Shape::AnyList => Dynamic::UNIT,
        Shape::One(kind) => record(kind),
        Shape::List(kind) => vec![record(kind)].into(),
    }
}

impl Vocabulary {
    /// The keys of the map that a built-in takes.
    pub fn keys_taken(&self, function: &str) -> Vec<String> {
        let name = spelling::in_rhai(function).unwrap_or_default();
        let keys = builtins::find(&name).map(|builtin| builtin.keys.concat()).unwrap_or_default();
        keys.into_iter().map(str::to_owned).collect()
    }

    /// The fields of what Rhai `code` ends with. A name that is not known, such as a closure's
    /// parameter, is taken to be an item of the list that was named last.
    pub fn fields_at_end(&self, code: &str) -> Vec<String> {
        let mut value = Dynamic::UNIT;
        let mut item = Dynamic::UNIT;
        // What each open bracket will give when it is closed.
        let mut owed = Vec::new();
        // The variables that `code` has declared, and the one whose value is being written.
        let mut declared = Map::new();
        let mut pending = None;
        let mut before = "";
        for (kind, at) in syntax::tokens(code, Language::Rhai) {
            let token = &code[at.clone()];
            if matches!(std::mem::replace(&mut before, token), "let" | "const") {
                pending = Some(token);
            } else if let Some(name) = pending.take_if(|_| token == ";") {
                declared.insert(name.into(), value.clone());
            }
            value = match kind {
                Kind::Word if code[at.end..].starts_with('(') => given_by(token),
                Kind::Word if code[..at.start].ends_with('.') => {
                    fields(&value).remove(token).unwrap_or_default()
                }
                Kind::Word => (declared.get(token).filter(|it| !it.is_unit()).cloned())
                    .or_else(|| self.variable(token))
                    .unwrap_or_else(|| item.clone()),
                Kind::Open => {
                    owed.push(if token == "[" { item.clone() } else { value });
                    Dynamic::UNIT
                }
                Kind::Close => owed.pop().unwrap_or_default(),
                _ if token == "." => value,
                _ => Dynamic::UNIT,
            };
            item = first_item(&value).unwrap_or(item);
        }
        fields(&value)
            .into_keys()
            .map(String::from)
            .filter(|key| rhai::is_valid_identifier(key))
            .collect()
    }

    fn variable(&self, name: &str) -> Option<Dynamic> {
        let runtime = &self.0;
        let Some(var) = runtime.names().lisp_variable(name) else {
            let scope = runtime.rhai().scope()?;
            let value = scope.get(name)?;
            return Some(
                first_item(value).map_or_else(|| value.flatten_clone(), |it| vec![it].into()),
            );
        };
        // Looking into a lazy sequence would run code.
        let value =
            var.value().ok().filter(|value| !value.glimpse_of(MOST_INSPECTED).contains('…'))?;
        ToRhai::new(runtime).within(MOST_INSPECTED).value(&value).ok()
    }
}
