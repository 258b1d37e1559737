//! The steps of a chain, and the fields that cardsh's records and lists lack.

use rhai::{Expr, FnCallExpr, Position};

use super::Name;
use super::chains::{Step, steps_of};
use super::walk::Walk;
use crate::builtins::Shape;
use crate::builtins::slips::IN_RHAI;
use crate::shell::bridge::cures;

impl<'a> Walk<'a> {
    pub fn follow(&mut self, mut shape: Shape, steps: &[Step<'a>]) -> Shape {
        for (place, step) in steps.iter().enumerate() {
            shape = if let Some((key, at)) = step.key() {
                if steps.get(place + 1).is_some_and(|next| next.is_optional) {
                    self.facts.asked.insert(key.clone());
                }
                self.field(shape, key, at)
            } else if let Some((call, at)) = step.method() {
                self.method(shape, call, at)
            } else {
                self.index(shape, step.operand)
            };
        }
        shape
    }

    fn index(&mut self, shape: Shape, index: &'a Expr) -> Shape {
        self.expr(index);
        let is_range = matches!(index, Expr::FnCall(call, _) if call.name.starts_with(".."));
        if is_range { Shape::Unknown } else { shape.item() }
    }

    fn field(&self, shape: Shape, key: &Name, at: Position) -> Shape {
        let facts = &self.facts;
        let is_allowed = if shape.is_list() {
            self.code.has_native(&format!("get${key}"), 1)
        } else {
            facts.adds_any_field || facts.added.contains(key) || facts.asked.contains(key)
        };
        if is_allowed && shape.is_list() {
            return Shape::Unknown;
        }

        match shape.field(key, IN_RHAI) {
            // What the script has put there may be anything.
            Ok(_) if facts.adds_any_field || facts.added.contains(key) => {}
            Ok(field) => return field,
            Err(_) if is_allowed => {}
            Err(slip) if shape.is_list() && slip.help.is_empty() => self.slip(at, || {
                let cure = cures::for_property(self.code.runtime, key, "array");
                Some(cure.into_iter().fold(slip, |slip, cure| slip.with_help(cure)))
            }),
            Err(slip) => self.slip(at, || Some(slip)),
        }
        Shape::Unknown
    }

    /// For what stands before `??`.
    pub fn note_asked(&mut self, expr: &Expr) {
        let (_, steps) = steps_of(expr);
        self.facts.asked.extend(steps.iter().filter_map(|it| it.key()).map(|(key, _)| key.clone()));
    }

    /// For any call, method or operator: `"flag" in s`, `s.get("flag")` and `m.flag == ()`.
    pub fn note_questions(&mut self, call: &FnCallExpr) {
        match (call.name.as_str(), &call.args[..]) {
            ("contains" | "get", [.., Expr::StringConstant(key, _)]) => {
                self.facts.asked.insert(key.clone());
            }
            ("==" | "!=", [value, Expr::Unit(_)] | [Expr::Unit(_), value]) => {
                let key = steps_of(value).1.last().and_then(|step| step.key());
                self.facts.probed.extend(key.map(|(key, _)| key.clone()));
            }
            _ => {}
        }
    }
}
