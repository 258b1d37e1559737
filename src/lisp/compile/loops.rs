//! `loop` and `recur`, `doseq` and `for`.

use super::analyze::{Analyzer, Position, Target};
use super::binding::{Bindings, pairs};
use super::core_form;
use super::expr::{Expr, Slot};
use super::tracing::Kind;
use crate::lisp::core::hidden;
use crate::lisp::{Error, Result, Value};
use crate::report::count_of;

impl Analyzer<'_> {
    pub fn loop_form(&mut self, args: &[Value], _: Position) -> Result<Expr> {
        self.scoped(|this| {
            let mut bindings = Bindings::new();
            let mut locals = Vec::new();
            for [pattern, value] in pairs(&args[0])? {
                let value = this.inner(&value)?;
                let slot = this.hold(value, &mut bindings);
                this.name_slot(&pattern, slot, &mut bindings)?;
                locals.push((pattern, slot));
            }
            Ok(Expr::with(bindings, this.recur_target(&locals, &args[1..])?))
        })
    }

    /// A body that `recur` may go back to, with each pattern matched against its slot on each round.
    pub fn recur_target(&mut self, locals: &[(Value, Slot)], body: &[Value]) -> Result<Expr> {
        let inner = self.scope.next_slot;
        let mut bindings = Bindings::new();
        for (pattern, slot) in locals {
            self.name_slot(pattern, *slot, &mut bindings)?;
        }
        let slots = locals.iter().map(|(_, slot)| *slot).collect();
        let around = self.scope.target.replace(Target { slots, is_used: false });
        let body = Expr::with(bindings, self.body(body, Position::Tail)?);
        let target = std::mem::replace(&mut self.scope.target, around);
        Ok(if target.is_some_and(|target| target.is_used) {
            let body = Box::new(self.noted(Kind::Turn, locals, body));
            self.noted(Kind::Loop, &[], Expr::Loop { inner, body, span: self.span.clone() })
        } else {
            body
        })
    }

    pub fn recur_form(&mut self, args: &[Value], position: Position) -> Result<Expr> {
        let values = self.all(args)?;
        match &mut self.scope.target {
            Some(target) if position == Position::Tail && target.slots.len() == args.len() => {
                target.is_used = true;
                Ok(Expr::Recur(target.slots.iter().copied().zip(values).collect()))
            }
            Some(target) if position == Position::Tail => {
                let wanted = count_of(target.slots.len(), "value");
                let given = args.len();
                Err(Error::argument(format!("recur needs {wanted} here, but was given {given}")))
            }
            _ => Err(Error::plain(
                "recur must be the last thing that its loop or function does (the tail position)",
            )),
        }
    }

    pub fn doseq_form(&mut self, args: &[Value], _: Position) -> Result<Expr> {
        Ok(Expr::Do(vec![self.doseq_clauses(&pairs(&args[0])?, &args[1..])?, Expr::NIL]))
    }

    /// Code that is truthy unless a `:while` ends the walk around it.
    fn doseq_clauses(&mut self, clauses: &[[Value; 2]], body: &[Value]) -> Result<Expr> {
        let go_on = |truth: bool| Expr::Constant(truth.into());
        let Some(([head, form], rest)) = clauses.split_first() else {
            let mut parts = Vec::new();
            for form in body {
                parts.push(self.form(form, self.statement(form))?);
            }
            parts.push(go_on(true));
            return Ok(Expr::Do(parts));
        };
        self.scoped(|this| match head.keyword_name() {
            Some("let") => Ok(Expr::with(this.bind_all(form)?, this.doseq_clauses(rest, body)?)),
            Some(modifier @ ("when" | "while")) => {
                this.judge_condition(form);
                let test = this.inner(form)?;
                let then = this.doseq_clauses(rest, body)?;
                Ok(Expr::choice(test, then, go_on(modifier == "when")))
            }
            _ => {
                let items =
                    Expr::call_core(&hidden::WALKABLE, vec![this.inner(form)?], this.span.clone());
                let slot = this.new_slot();
                let mut bindings = Bindings::new();
                this.name_slot(head, slot, &mut bindings)?;
                let body = Expr::with(bindings, this.doseq_clauses(rest, body)?);
                let body = Box::new(this.noted(Kind::Turn, &[(head.clone(), slot)], body));
                let each =
                    Expr::Each { slot, items: Box::new(items), body, span: this.span.clone() };
                let each = this.noted(Kind::Loop, &[], each);
                Ok(Expr::Do(vec![each, go_on(true)]))
            }
        })
    }

    /// Each level becomes a lazy walk whose function gives an item, a sequence, or a signal.
    pub fn for_form(&mut self, args: &[Value], position: Position) -> Result<Expr> {
        self.judge_for(&args[1], position);
        let clauses = pairs(&args[0])?;
        if clauses.first().is_none_or(|[head, _]| head.keyword_name().is_some()) {
            let message = "for must start with a name and a collection, as in (for [x xs] …)";
            return Err(Error::argument(message));
        }
        let mut form = args[1].clone();
        let mut walk = &hidden::FOR_EACH;
        for [head, value] in clauses.into_iter().rev() {
            form = match head.keyword_name() {
                Some("let") => core_form("let", [value, form]),
                Some("when") => core_form("if", [value, form, Value::Core(&hidden::SKIP)]),
                Some("while") => core_form("if", [value, form, Value::Core(&hidden::END)]),
                _ => {
                    let level = core_form("fn", [Value::vector(vec![head]), form]);
                    let walk = std::mem::replace(&mut walk, &hidden::FOR_ALL);
                    Value::list(vec![Value::Core(walk), level, value])
                }
            };
        }
        self.inner(&form)
    }
}
