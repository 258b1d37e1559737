//! Closures for calls, with the commonest core functions done in line.

use std::cmp::Ordering;
use std::rc::Rc;

use super::emit::{Operand, emit, eval_all};
use super::expr::Expr;
use super::watching::{Watch, emit_watched};
use crate::lisp::core::collections::{get, nth};
use crate::lisp::core::hidden;
use crate::lisp::data::compare::equal;
use crate::lisp::data::number::{self, Operator};
use crate::lisp::function::{Frame, lend};
use crate::lisp::slips::keys::read;
use crate::lisp::{Definition, Map, Name, Result, Value};
use crate::source::Span;

pub fn emit_call(
    callee: Expr,
    mut args: Vec<Operand>,
    span: Option<Span>,
    watch: Option<Rc<Watch>>,
) -> Operand {
    if let Some(watch) = watch {
        return emit_watched(callee, args, span, watch);
    }
    if let Expr::Global { var, span: name_span, .. } = callee {
        let callee =
            move |_: &mut Frame| var.callee().map_err(|error| error.at(name_span.as_ref()));
        return with_args(args, span, callee, Value::call);
    }
    let Expr::Constant(function) = callee else {
        let callee = emit(callee);
        return with_args(args, span, move |frame| callee.eval(frame), Value::call);
    };
    if let Value::Core(core) = function {
        if let Some(made) = made_once(core, &args) {
            return Operand::Constant(made);
        }
        args = match by_reference(core, args, span.clone()) {
            Ok(code) => return code,
            Err(args) => args,
        };
        let given = args.len();
        let (name, operand) = as_binary(core.name).filter(|_| given == 1).unzip();
        args.extend(operand.map(|operand| Operand::Constant(Value::Int(operand))));
        if core.accepts(given) {
            args = match in_line(name.unwrap_or(core.name), args, span.clone()) {
                Ok(code) => return code,
                Err(args) => args,
            };
        }
        if let Some(body) = core.body_for(given) {
            return with_args(args, span, |_| Ok(()), move |(), args| body(args));
        }
    }
    if let (Value::Keyword(_), [collection]) = (&function, &mut args[..]) {
        let collection = std::mem::replace(collection, Operand::Constant(Value::Nil));
        let [key, default] = [function, Value::Nil].map(Operand::Constant);
        return look_up([collection, key, default], span, read_unwatched);
    }
    with_args(args, span, |_| Ok(()), move |(), args| function.call(args))
}

/// A function that is made from constants, such as `(fnil inc 0)`, need not be made on every call.
fn made_once(core: &'static Definition, args: &[Operand]) -> Option<Value> {
    let constant =
        |arg: &Operand| if let Operand::Constant(value) = arg { Some(value.clone()) } else { None };
    let is_maker = matches!(core.name, "fnil" | "juxt" | "comp" | "partial" | "complement");
    core.call(&mut is_maker.then(|| args.iter().map(constant).collect::<Option<Vec<_>>>())??).ok()
}

/// Code for building a collection or looking into one, without copying what it only reads.
/// For any other call, the arguments back.
fn by_reference(
    core: &'static Definition,
    mut args: Vec<Operand>,
    span: Option<Span>,
) -> Result<Operand, Vec<Operand>> {
    let is = |hidden: &Definition| std::ptr::eq(core, hidden);
    if is(&hidden::VECTOR) {
        return Ok(Operand::code(move |frame| eval_all(&args, frame).map(Value::vector)));
    }
    if is(&hidden::MAP)
        && let Some(keys) = field_names(&args)
    {
        let fields: Vec<(Name, Operand)> =
            keys.into_iter().zip(args.into_iter().skip(1).step_by(2)).collect();
        return Ok(Operand::code(move |frame| {
            let mut entries = Vec::with_capacity(fields.len());
            for (key, value) in &fields {
                entries.push((Value::Keyword(*key), value.eval(frame)?));
            }
            Ok(Map::listed(entries).into())
        }));
    }
    if is(&hidden::AS_MAP)
        && let Some(value) = args.pop()
    {
        return Ok(Operand::code(move |frame| match value.eval(frame)? {
            map @ Value::Map(_) => Ok(map),
            other => core.call(&mut [other]).map_err(|error| error.at(span.as_ref())),
        }));
    }
    let is_lookup = is(&hidden::ITEM) || (core.name == "get" && core.accepts(args.len()));
    if !is_lookup || args[1..].iter().any(|arg| !arg.is_leaf()) {
        return Err(args);
    }
    let has_default = args.len() == 3;
    args.resize_with(3, || Operand::Constant(Value::Nil));
    let item = |collection: &Value, index: &Value| match collection {
        Value::Vector(_) => get(collection, index),
        _ => nth(collection.clone(), index.as_int()?, Some(Value::Nil)).map(Some),
    };
    let args = <[Operand; 3]>::try_from(args)?;
    Ok(if is(&hidden::ITEM) {
        look_up(args, span, item)
    } else if has_default {
        look_up(args, span, get)
    } else {
        look_up(args, span, read_unwatched)
    })
}

#[inline(always)]
fn read_unwatched(collection: &Value, key: &Value) -> Result<Option<Value>> {
    read(collection, key, None)
}

/// The keys of a map literal, if they are a few different keywords.
fn field_names(args: &[Operand]) -> Option<Vec<Name>> {
    let name = |key: &Operand| {
        if let Operand::Constant(Value::Keyword(name)) = key { Some(*name) } else { None }
    };
    args.iter().step_by(2).map(name).collect::<Option<Vec<_>>>().filter(|names| {
        names.len() <= Map::MOST_LISTED
            && (1..names.len()).all(|at| !names[..at].contains(&names[at]))
    })
}

/// `key` and `default` must be leaves.
pub fn look_up(
    [collection, key, default]: [Operand; 3],
    span: Option<Span>,
    find: impl Fn(&Value, &Value) -> Result<Option<Value>> + 'static,
) -> Operand {
    Operand::code(move |frame| {
        let owned = if let Operand::Code(_) | Operand::Whole(..) | Operand::Move(_) = collection {
            collection.eval(frame)?
        } else {
            Value::Nil
        };
        let within = if let Operand::Move(_) = collection {
            &owned
        } else {
            collection.peek(frame).unwrap_or(&owned)
        };
        let found = find(within, key.peek(frame).unwrap_or(&Value::Nil))
            .map_err(|error| error.at(span.as_ref()))?;
        owned.discard();
        found.map_or_else(|| default.eval(frame), Ok)
    })
}

/// The operator and second operand that a function of one number stands for.
fn as_binary(unary: &str) -> Option<(&'static str, i64)> {
    match unary {
        "inc" => Some(("+", 1)),
        "dec" => Some(("-", 1)),
        "zero?" => Some(("==", 0)),
        "pos?" => Some((">", 0)),
        "neg?" => Some(("<", 0)),
        _ => None,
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
                |a, b| Some(Value::from($holds(a.cmp(&b)))),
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
        "=" => binary(pair, span, |a, b| Some((a == b).into()), |a, b| Ok(equal(a, b)?.into())),
        _ => return Err(pair.into()),
    })
}

pub fn binary(
    [left, right]: [Operand; 2],
    span: Option<Span>,
    on_ints: impl Fn(i64, i64) -> Option<Value> + 'static,
    otherwise: impl Fn(&Value, &Value) -> Result<Value> + 'static,
) -> Operand {
    Operand::code(move |frame| {
        let a = left.eval(frame)?;
        let b = right.eval(frame)?;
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
pub fn with_args<Callee>(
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
