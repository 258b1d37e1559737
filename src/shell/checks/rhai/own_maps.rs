//! A key that a script's own map lacks, where a method or a variable of that name is likely meant.

use rhai::Expr;

use super::Name;
use super::chains::{Step, last_name, variable_name};
use super::scopes::Variable;
use super::walk::Walk;
use crate::builtins::tabular;
use crate::lisp::Error;

/// What may be written as a key, and the method that is then meant.
const METHODS: [(&str, &str); 8] = [
    ("len", "len"),
    ("length", "len"),
    ("size", "len"),
    ("keys", "keys"),
    ("values", "values"),
    ("is_empty", "is_empty"),
    ("to_json", "to_json"),
    ("clear", "clear"),
];

/// How sure it is that a map lacks a key.
#[derive(PartialEq)]
enum Lack {
    Certain,
    /// The map gets more keys than those that it is written with.
    Likely,
}

impl Walk<'_> {
    /// For the first step of a chain, which is read unless it `is_set`.
    pub fn own_key(&mut self, root: &Expr, steps: &[Step], is_set: bool) {
        let Some(step) = steps.first().filter(|step| !step.is_index) else { return };
        let Some((key, at)) = step.key() else { return };
        let Some(map) = variable_name(root).filter(|map| *map != key) else { return };
        let Some(lack) = self.lack(map, key) else { return };

        // `for k in … { m.k = 0; }` adds the key, so only that `k` is never read gives it away.
        let map_loops = self.variable(map).map_or(0, |variable| variable.loops);
        let mut may_hold_key = false;
        if let Some(variable) = self.variable(key) {
            may_hold_key =
                variable.is_copy || matches!(variable.start, Some(Expr::StringConstant(..)));
            if variable.is_copy && variable.loops > map_loops {
                variable.as_key.get_or_insert((at, map.clone()));
            }
        }

        let facts = &self.facts;
        let is_expected = facts.asked.contains(key) || facts.probed.contains(key);
        if is_set || is_expected || (lack == Lack::Likely && facts.may_be_key(key)) {
            return;
        }

        if let Some((_, method)) = METHODS.iter().find(|(written, _)| key == written) {
            let help = format!("a map's method needs its brackets: `{map}.{method}()`");
            self.slip(at, || Some(lacking(map, key).with_help(help)));
        } else if may_hold_key || (lack == Lack::Certain && self.variable(key).is_some()) {
            self.slip(at, || Some(lacking(map, key).with_help(by_variable(map, key))));
        }
    }

    /// For a variable that has ended without being read.
    pub fn taken_for_key(&self, variable: &Variable) {
        let Some((at, map)) = &variable.as_key else { return };
        let key = variable.name();
        let doubt =
            Error::doubt(format!("this is the key \"{key}\", and not the variable `{key}`"));
        self.slip(*at, || Some(doubt.with_help(by_variable(map, key))));
    }

    /// None unless the variable holds a map of the script's own, which begins without this key.
    fn lack(&mut self, map: &Name, key: &Name) -> Option<Lack> {
        let variable = self.variable(map)?;
        let declaration = variable.declaration.clone();
        let lack = match variable.start {
            Some(Expr::Map(parts, _)) if parts.1.contains_key(key.as_str()) => return None,
            Some(Expr::Map(..)) => Lack::Certain,
            Some(other) => {
                let maker = last_name(other).filter(|it| *it == "group_by" || *it == "count_by")?;
                (!self.code.is_own(maker)).then_some(Lack::Likely)?
            }
            None if variable.is_given() => self.given_lacks(map, key).then_some(Lack::Certain)?,
            None => return None,
        };

        if self.facts.reassigned.contains(&declaration) || self.facts.has_unseen_uses() {
            return None;
        }
        Some(if self.facts.changed.contains(&declaration) { Lack::Likely } else { lack })
    }

    fn given_lacks(&self, map: &str, key: &str) -> bool {
        let scope = self.code.runtime.rhai().scope();
        let Some(value) = scope.as_ref().and_then(|scope| scope.get(map)) else { return false };
        // A closure may share it, and then change it at any time.
        !value.is_shared()
            && tabular::kind_of(value).is_none()
            && value.as_map_ref().is_ok_and(|map| !map.contains_key(key))
    }
}

fn lacking(map: &str, key: &str) -> Error {
    Error::doubt(format!("`{map}` has no key `{key}`, so this is the empty value"))
}

fn by_variable(map: &str, key: &str) -> String {
    format!("for the key that the variable holds, write `{map}[{key}]`")
}
