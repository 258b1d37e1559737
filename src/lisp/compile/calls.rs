//! Closures for calls, with the commonest core functions done in line.

use std::cmp::Ordering;

use super::emit::{Operand, emit, eval_all};
use super::expr::Expr;
use crate::lisp::core::collections::get;
use crate::lisp::data::compare::equal;
use crate::lisp::data::number::{self, Operator};
use crate::lisp::function::{Frame, lend};
use crate::lisp::{Result, Value};
use crate::source::Span;

pub fn emit_call(callee: Expr, mut args: Vec<Operand>, span: Option<Span>) -> Operand {
    let Expr::Constant(function) = callee else {
        let callee = emit(callee);
        return with_args(
            args,
            span,
            move |frame| callee.eval(frame),
            |function, args| function.call(args),
        );
    };
    if let Value::Core(core) = function {
        let name = match (core.name, args.len()) {
            (name @ ("inc" | "dec" | "zero?" | "pos?" | "neg?"), 1) => {
                let (operator, operand) = as_binary(name);
                args.push(Operand::Constant(Value::Int(operand)));
                operator
            }
            (name, _) => name,
        };
        let given = args.len() - usize::from(name != core.name);
        if core.accepts(given) {
            args = match in_line(name, args, span.clone()) {
                Ok(code) => return code,
                Err(args) => args,
            };
        }
        if let Some(body) = core.body_for(given) {
            return with_args(args, span, |_| Ok(()), move |(), args| body(args));
        }
    }
    if let (Value::Keyword(_), 1) = (&function, args.len()) {
        return with_args(
            args,
            span,
            |_| Ok(()),
            move |(), args| get(&args[0], &function).map(Value::from),
        );
    }
    with_args(args, span, |_| Ok(()), move |(), args| function.call(args))
}

fn as_binary(unary: &str) -> (&'static str, i64) {
    match unary {
        "inc" => ("+", 1),
        "dec" => ("-", 1),
        "zero?" => ("==", 0),
        "pos?" => (">", 0),
        _ => ("<", 0),
    }
}

/// Code for a core function of two numbers; for any other call, the arguments back.
fn in_line(name: &str, args: Vec<Operand>, span: Option<Span>) -> Result<Operand, Vec<Operand>> {
    let pair = <[Operand; 2]>::try_from(args)?;
    macro_rules! arithmetic {
        ($operator:expr) => {
            binary(
                pair,
                span,
                |a, b| $operator.on_ints(a, b).map(Value::Int),
                |a, b| $operator.apply(a, b),
            )
        };
    }
    macro_rules! comparison {
        ($holds:expr) => {
            binary(
                pair,
                span,
                |a, b| Some(Value::Bool($holds(a.cmp(&b)))),
                |a, b| Ok(number::compare(a, b)?.is_some_and($holds).into()),
            )
        };
    }
    Ok(match name {
        "+" => arithmetic!(Operator::Add),
        "-" => arithmetic!(Operator::Subtract),
        "*" => arithmetic!(Operator::Multiply),
        "quot" => arithmetic!(Operator::Quot),
        "rem" => arithmetic!(Operator::Rem),
        "mod" => arithmetic!(Operator::Mod),
        "<" => comparison!(Ordering::is_lt),
        "<=" => comparison!(Ordering::is_le),
        ">" => comparison!(Ordering::is_gt),
        ">=" => comparison!(Ordering::is_ge),
        "==" => comparison!(Ordering::is_eq),
        "=" => binary(
            pair,
            span,
            |a, b| Some(Value::Bool(a == b)),
            |a, b| equal(a, b).map(Value::Bool),
        ),
        _ => return Err(pair.into()),
    })
}

fn binary(
    [left, right]: [Operand; 2],
    span: Option<Span>,
    on_ints: impl Fn(i64, i64) -> Option<Value> + 'static,
    otherwise: impl Fn(&Value, &Value) -> Result<Value> + 'static,
) -> Operand {
    Operand::code(move |frame| {
        if let Some(a) = left.peek_int(frame)
            && let Some(b) = right.peek_int(frame)
            && let Some(answer) = on_ints(a, b)
        {
            return Ok(answer);
        }
        let (a, b) = (left.eval(frame)?, right.eval(frame)?);
        if let (&Value::Int(x), &Value::Int(y)) = (&a, &b)
            && let Some(answer) = on_ints(x, y)
        {
            a.discard();
            b.discard();
            return Ok(answer);
        }
        otherwise(&a, &b).map_err(|error| error.at(span.as_ref()))
    })
}

/// Code that finds its callee, evaluates `args` into an array of the right size, and calls.
fn with_args<Callee>(
    args: Vec<Operand>,
    span: Option<Span>,
    callee: impl Fn(&mut Frame) -> Result<Callee> + 'static,
    call: impl Fn(&Callee, &mut [Value]) -> Result<Value> + 'static,
) -> Operand {
    macro_rules! sized {
        ($($index:literal)*) => {
            Operand::code(move |frame| {
                let callee = callee(frame)?;
                lend([$(args[$index].eval(frame)?),*], |args| call(&callee, args)).map_err(|error| error.at(span.as_ref()))
            })
        };
    }
    match args.len() {
        1 => sized!(0),
        2 => sized!(0 1),
        3 => sized!(0 1 2),
        4 => sized!(0 1 2 3),
        _ => Operand::code(move |frame| {
            let callee = callee(frame)?;
            call(&callee, &mut eval_all(&args, frame)?).map_err(|error| error.at(span.as_ref()))
        }),
    }
}
