//! From an [`Expr`] to closures.

use std::rc::Rc;

use super::arithmetic::{Test, Whole};
use super::calls;
use super::expr::{Expr, Slot};
use crate::guard::{self, Stop};
use crate::lisp::function::{Closure, Code, Frame};
use crate::lisp::{Class, Cursor, Error, Result, Value};
use crate::source::Span;

/// Compiled code. The commonest leaves are read in line, without a call.
pub enum Operand {
    Constant(Value),
    Copy(Slot),
    Move(Slot),
    Captured(usize),
    /// A shortcut, and the code for when it does not apply.
    Whole(Whole, Code),
    Code(Code),
}

impl Operand {
    pub fn code(code: impl Fn(&mut Frame) -> Result<Value> + 'static) -> Self {
        Operand::Code(Box::new(code))
    }

    #[inline(always)]
    pub fn eval(&self, frame: &mut Frame) -> Result<Value> {
        match self {
            Operand::Code(code) => code(frame),
            Operand::Whole(whole, general) => match whole.get(frame.slots) {
                Some(whole) => Ok(Value::Int(whole)),
                None => general(frame),
            },
            Operand::Move(slot) => Ok(frame.slots[*slot].take()),
            Operand::Copy(slot) => Ok(frame.slots[*slot].copy()),
            Operand::Constant(value) => Ok(value.copy()),
            Operand::Captured(index) => Ok(frame.closure.captured[*index].copy()),
        }
    }

    /// The value of a leaf, where it lies.
    #[inline(always)]
    pub fn peek<'a>(&'a self, frame: &'a Frame) -> Option<&'a Value> {
        match self {
            Operand::Copy(slot) | Operand::Move(slot) => Some(&frame.slots[*slot]),
            Operand::Constant(value) => Some(value),
            Operand::Captured(index) => Some(&frame.closure.captured[*index]),
            Operand::Whole(..) | Operand::Code(_) => None,
        }
    }

    pub fn is_leaf(&self) -> bool {
        !matches!(self, Operand::Whole(..) | Operand::Code(_))
    }

    pub fn into_code(self) -> Code {
        match self {
            Operand::Code(code) => code,
            Operand::Move(slot) => Box::new(move |frame| Ok(frame.slots[slot].take())),
            leaf => Box::new(move |frame| leaf.eval(frame)),
        }
    }
}

/// The test of an `if`.
struct Condition {
    shortcut: Option<Test>,
    general: Operand,
}

impl Condition {
    fn of(test: Expr) -> Self {
        Self { shortcut: Test::of(&test), general: emit(test) }
    }

    #[inline(always)]
    fn holds(&self, frame: &mut Frame) -> Result<bool> {
        match self.shortcut.as_ref().and_then(|test| test.get(frame.slots)) {
            Some(truth) => Ok(truth),
            None => Ok(self.general.eval(frame)?.into_truth()),
        }
    }
}

pub fn emit(expr: Expr) -> Operand {
    match expr {
        Expr::Constant(value) => Operand::Constant(value),
        Expr::Local { slot, is_last_use: true } => Operand::Move(slot),
        Expr::Local { slot, .. } => Operand::Copy(slot),
        Expr::Captured(index) => Operand::Captured(index),
        Expr::This => Operand::code(|frame| Ok(Value::Closure(Rc::clone(frame.closure)))),
        Expr::Global { var, as_function: true, span } => {
            Operand::code(move |_| var.callee().map_err(|error| error.at(span.as_ref())))
        }
        Expr::Global { var, span, .. } => {
            Operand::code(move |_| var.value().map_err(|error| error.at(span.as_ref())))
        }
        Expr::If(parts) => {
            let [test, then, otherwise] = *parts;
            let test = Condition::of(test);
            let [then, otherwise] = [then, otherwise].map(emit);
            Operand::code(move |frame| match test.holds(frame)? {
                true => then.eval(frame),
                false => otherwise.eval(frame),
            })
        }
        Expr::Until { truthy, parts } => {
            let (parts, last) = split_last(parts);
            Operand::code(move |frame| {
                for part in &parts {
                    let value = part.eval(frame)?;
                    if value.is_truthy() == truthy {
                        return Ok(value);
                    }
                    value.discard();
                }
                last.eval(frame)
            })
        }
        Expr::Do(parts) => {
            let (parts, last) = split_last(parts);
            Operand::code(move |frame| {
                for part in &parts {
                    part.eval(frame)?.discard();
                }
                last.eval(frame)
            })
        }
        Expr::Let(bindings, body) => {
            let bindings = emit_bindings(bindings);
            let body = emit(*body);
            Operand::code(move |frame| {
                for (slot, value) in &bindings {
                    let value = value.eval(frame)?;
                    frame.set(*slot, value);
                }
                body.eval(frame)
            })
        }
        Expr::Loop { body, span, .. } => repeat(*body, span),
        Expr::Recur(bindings) => recur(emit_bindings(bindings)),
        Expr::Each { slot, items, body, span } => each(slot, emit(*items), emit(*body), span),
        Expr::Function { lambda, captures } => {
            let captures = emit_all(captures);
            Operand::code(move |frame| {
                let captured = eval_all(&captures, frame)?;
                Ok(Value::Closure(Rc::new(Closure { lambda: Rc::clone(&lambda), captured })))
            })
        }
        Expr::Call { .. } => emit_call(expr),
        Expr::Noted { note, parts } => super::tracing::emit_noted(note, parts),
        Expr::Try { body, catches, finally } => {
            let catches =
                catches.into_iter().map(|(class, slot, handler)| (class, slot, emit(handler)));
            attempt(emit(*body), catches.collect(), emit(*finally))
        }
    }
}

fn emit_call(call: Expr) -> Operand {
    let shortcut = Whole::of(&call);
    let Expr::Call { callee, args, span, watch } = call else { return emit(call) };
    let general = calls::emit_call(*callee, emit_all(args), span, watch);
    match shortcut {
        Some(whole) => Operand::Whole(whole, general.into_code()),
        None => general,
    }
}

fn emit_all(exprs: Vec<Expr>) -> Vec<Operand> {
    exprs.into_iter().map(emit).collect()
}

fn emit_bindings(bindings: Vec<(Slot, Expr)>) -> Vec<(Slot, Operand)> {
    bindings.into_iter().map(|(slot, value)| (slot, emit(value))).collect()
}

fn split_last(mut parts: Vec<Expr>) -> (Vec<Operand>, Operand) {
    let last = emit(parts.pop().unwrap_or(Expr::NIL));
    (emit_all(parts), last)
}

#[inline(always)]
pub fn eval_all(operands: &[Operand], frame: &mut Frame) -> Result<Vec<Value>> {
    let mut values = Vec::with_capacity(operands.len());
    for operand in operands {
        values.push(operand.eval(frame)?);
    }
    Ok(values)
}

/// The commonest loop tests, and then goes round or ends. It needs no signal from its `recur`.
fn repeat(body: Expr, span: Option<Span>) -> Operand {
    let (test, goes_on, round, end) = match body {
        Expr::If(parts) => match *parts {
            [test, Expr::Recur(round), end] => (test, true, round, end),
            [test, end, Expr::Recur(round)] => (test, false, round, end),
            parts => return repeat_on_signal(emit(Expr::If(Box::new(parts))), span),
        },
        other => return repeat_on_signal(emit(other), span),
    };
    let test = Condition::of(test);
    let round = emit_bindings(round);
    let end = emit(end);
    let place = span.clone();
    let rounds = Operand::code(move |frame| {
        while test.holds(frame)? == goes_on {
            rebind(&round, frame)?;
            guard::check().map_err(|stop| stopped_at(stop, &place))?;
        }
        end.eval(frame)
    });
    repeat_on_signal(rounds, span)
}

#[cold]
#[inline(never)]
fn stopped_at(stop: Stop, place: &Option<Span>) -> Error {
    Error::from(stop).at(place.as_ref())
}

fn repeat_on_signal(body: Operand, span: Option<Span>) -> Operand {
    let body = body.into_code();
    Operand::code(move |frame| {
        loop {
            let value = body(frame)?;
            if !std::mem::take(&mut frame.goes_round) {
                return Ok(value);
            }
            value.discard();
            guard::check().map_err(|stop| stopped_at(stop, &span))?;
        }
    })
}

/// Every new value is computed before any is stored.
#[inline(always)]
fn rebind(bindings: &[(Slot, Operand)], frame: &mut Frame) -> Result<()> {
    match bindings {
        [] => {}
        [(slot, value)] => {
            let value = value.eval(frame)?;
            frame.set(*slot, value);
        }
        [(first_slot, first), (second_slot, second), rest @ ..] => {
            let first = first.eval(frame)?;
            let second = second.eval(frame)?;
            if !rest.is_empty() {
                rebind_the_rest(rest, frame)?;
            }
            frame.set(*first_slot, first);
            frame.set(*second_slot, second);
        }
    }
    Ok(())
}

#[inline(never)]
fn rebind_the_rest(bindings: &[(Slot, Operand)], frame: &mut Frame) -> Result<()> {
    rebind(bindings, frame)
}

fn recur(bindings: Vec<(Slot, Operand)>) -> Operand {
    Operand::code(move |frame| {
        rebind(&bindings, frame)?;
        frame.goes_round = true;
        Ok(Value::Nil)
    })
}

fn each(slot: Slot, items: Operand, body: Operand, span: Option<Span>) -> Operand {
    Operand::code(move |frame| {
        let mut items = Cursor::new(items.eval(frame)?)?;
        while let Some(item) = items.next().map_err(|error| error.at(span.as_ref()))? {
            frame.set(slot, item);
            if !body.eval(frame)?.into_truth() {
                break;
            }
        }
        Ok(Value::Nil)
    })
}

fn attempt(body: Operand, catches: Vec<(Class, Slot, Operand)>, finally: Operand) -> Operand {
    Operand::code(move |frame| {
        let outcome = body.eval(frame).or_else(|error| {
            let caught = catches.iter().find(|it| error.stop.is_none() && error.class.is_a(it.0));
            let Some((_, slot, handler)) = caught else { return Err(error) };
            frame.set(*slot, Value::Exception(error.0.into()));
            handler.eval(frame)
        });
        if !outcome.as_ref().is_err_and(|error| error.stop.is_some()) {
            finally.eval(frame)?;
        }
        outcome
    })
}
