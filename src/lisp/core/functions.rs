//! Functions that make or call functions, and tests of a value's kind.

use std::cell::RefCell;

use super::collections::walk;
use super::hidden::{SPREAD, joined, taken};
use super::lazy::fill;
use super::{Definition, plain};
use crate::lisp::data::compare::{equal, identical};
use crate::lisp::data::hash::hash;
use crate::lisp::{Cursor, Map, Result, Value};

/// A function of one argument that tests it against a pattern.
macro_rules! is {
    ($($pattern:tt)+) => {
        |args| Ok(matches!(&args[0], $($pattern)+).into())
    };
}

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("apply", "f arg & args", "Calls f with the arguments, the last of them spread out.", apply),
    plain("identity", "x", "x itself.", |args| Ok(args[0].take())),
    plain("comp", "& functions", "A function that calls the functions from right to left.", compose),
    plain("partial", "f & args", "f with its first arguments given.", partial),
    plain("juxt", "f & functions", "A function that gives a vector of all the functions' results.", juxt),
    plain("complement", "pred", "A function that holds where pred does not.", complement),
    plain("constantly", "x", "A function that always gives x.", constantly),
    plain("fnil", "f default & defaults", "f with defaults in place of nil arguments.", fnil),
    plain("memoize", "f", "f, remembering its results.", memoize),
    plain("not", "x", "Whether x is nil or false.", is!(Value::Nil | Value::False)),
    plain("boolean", "x", "false for nil and false; true for all else.", |args| Ok(args[0].is_truthy().into())),
    plain("nil?", "x", "Whether x is nil.", is!(Value::Nil)),
    plain("some?", "x", "Whether x is not nil.", is!(x if !x.is_nil())),
    plain("true?", "x", "Whether x is true itself.", is!(Value::True)),
    plain("false?", "x", "Whether x is false itself.", is!(Value::False)),
    plain("boolean?", "x", "Whether x is true or false.", is!(Value::False | Value::True)),
    plain("number?", "x", "Whether x is a number.", is!(x if x.is_number())),
    plain("integer?", "x", "Whether x is an integer of any size.", is!(Value::Int(_) | Value::Big(_))),
    plain("int?", "x", "Whether x is an integer, and not a big one.", is!(Value::Int(_))),
    plain("pos-int?", "x", "Whether x is an integer above zero.", is!(Value::Int(1..))),
    plain("nat-int?", "x", "Whether x is an integer from zero up.", is!(Value::Int(0..))),
    plain("neg-int?", "x", "Whether x is an integer below zero.", is!(Value::Int(..0))),
    plain("float?", "x", "Whether x is a float.", is!(Value::Float(_))),
    plain("double?", "x", "Whether x is a float.", is!(Value::Float(_))),
    plain("ratio?", "x", "Whether x is a ratio.", is!(Value::Ratio(_))),
    plain("rational?", "x", "Whether x is an integer or a ratio.", is!(x if x.is_exact())),
    plain("char?", "x", "Whether x is a character.", is!(Value::Char(_))),
    plain("string?", "x", "Whether x is a string.", is!(Value::Str(_))),
    plain("keyword?", "x", "Whether x is a keyword.", is!(Value::Keyword(_))),
    plain("symbol?", "x", "Whether x is a symbol.", is!(Value::Symbol(_))),
    plain("list?", "x", "Whether x is a list.", is!(Value::Seq(seq) if seq.is_list())),
    plain("seq?", "x", "Whether x is a list or another sequence.", is!(Value::Seq(_))),
    plain("vector?", "x", "Whether x is a vector.", is!(Value::Vector(_))),
    plain("sequential?", "x", "Whether x is a sequence or a vector.", is!(x if x.is_sequential())),
    plain("map?", "x", "Whether x is a map.", is!(Value::Map(_))),
    plain("set?", "x", "Whether x is a set.", is!(Value::Set(_))),
    plain("coll?", "x", "Whether x is a collection.", is!(x if x.is_collection())),
    plain("map-entry?", "x", "Whether x is an entry that came from a map.", is!(Value::Vector(pair) if pair.is_entry())),
    plain("sorted?", "x", "Whether x is a sorted map or set.", is!(Value::Map(map) | Value::Set(map) if map.is_sorted())),
    plain("reduced?", "x", "Whether x came from `reduced`.", is!(Value::Reduced(_))),
    plain("hash", "x", "The hash by which maps and sets find x.", |args| Ok(Value::Int((hash(&args[0])? as i32).into()))),
    plain("fn?", "x", "Whether x is a function.", is!(x if x.is_function())),
    plain("identical?", "a b", "Whether both are the very same collection, function or atom, or equal simple values.",
        |args| Ok((identical(&args[0], &args[1]) || (!args[0].is_collection() && equal(&args[0], &args[1])?)).into())),
];

/// A long or endless last argument is not collected where the function can do without that.
fn apply(args: &mut [Value]) -> Result<Value> {
    const BATCH: usize = 64;
    let last = args.len() - 1;
    let mut spread = taken(&mut args[1..last]);
    let mut rest = walk(&mut args[last])?;
    fill(&mut spread, BATCH, &mut rest)?;
    match &args[0] {
        _ if spread.len() < BATCH => {}
        Value::Core(core) if core.name == "concat" => {
            return Ok(joined(Cursor::chain(vec![Value::vector(spread), rest.into_seq()])));
        }
        Value::Core(core) if matches!(core.name, "+" | "*" | "max" | "min" | "str") => loop {
            spread = vec![core.call(&mut spread)?];
            fill(&mut spread, BATCH, &mut rest)?;
            if spread.len() == 1 {
                return Ok(spread[0].take());
            }
        },
        Value::Core(core) if matches!(core.name, "=" | "not=" | "==" | "<" | ">" | "<=" | ">=") => {
            loop {
                let latest = spread[spread.len() - 1].clone();
                let holds = core.call(&mut spread)?;
                spread = vec![latest];
                if holds.is_truthy() == (core.name == "not=") || rest.is_at_end()? {
                    return Ok(holds);
                }
                fill(&mut spread, BATCH, &mut rest)?;
            }
        }
        Value::Native(native) if native.passes_on => {
            spread.extend([rest.into_seq(), Value::Core(&SPREAD)])
        }
        Value::Var(var) => {
            return apply(&mut [vec![var.callee()?], spread, vec![rest.into_seq()]].concat());
        }
        Value::Closure(closure)
            if let Some(arity) = closure.variadic().filter(|arity| arity.required < BATCH) =>
        {
            let more = Value::vector(spread.split_off(arity.required));
            spread.push(Cursor::chain(vec![more, rest.into_seq()]).into_seq());
            spread.resize(arity.slots, Value::Nil);
            return closure.enter(arity, &mut spread);
        }
        _ => spread.append(&mut rest.collect()?),
    }
    args[0].call(&mut spread)
}

/// How a wrapper calls the function within it, so that what `apply` left unspread stays so.
fn pass_on(f: &Value, args: &mut [Value]) -> Result<Value> {
    match args {
        [given @ .., Value::Core(mark)] if std::ptr::eq(*mark, &SPREAD) => {
            apply(&mut [vec![f.clone()], taken(given)].concat())
        }
        _ => f.call(args),
    }
}

fn compose(args: &mut [Value]) -> Result<Value> {
    let mut outer = taken(args);
    let innermost =
        outer.pop().or_else(|| super::find("identity").map(Value::Core)).unwrap_or_default();
    if outer.is_empty() {
        return Ok(innermost);
    }
    Ok(Value::wrapper("comp", move |args| {
        outer.iter().rev().try_fold(pass_on(&innermost, args)?, |value, f| f.call_with([value]))
    }))
}

fn partial(args: &mut [Value]) -> Result<Value> {
    if let [f] = args {
        return Ok(f.take());
    }
    let f = args[0].take();
    let given = taken(&mut args[1..]);
    Ok(Value::wrapper("partial", move |args| match (&given[..], args) {
        ([first], [second]) => f.call_with([first.copy(), second.take()]),
        (given, more) => pass_on(
            &f,
            &mut given.iter().cloned().chain(more.iter_mut().map(Value::take)).collect::<Vec<_>>(),
        ),
    }))
}

fn juxt(args: &mut [Value]) -> Result<Value> {
    let functions = taken(args);
    Ok(Value::wrapper("juxt", move |args| {
        let result = |f: &Value| match &*args {
            [only] => f.call_with([only.copy()]),
            _ => pass_on(f, &mut args.to_vec()),
        };
        functions.iter().map(result).collect::<Result<_>>().map(Value::vector)
    }))
}

fn complement(args: &mut [Value]) -> Result<Value> {
    let pred = args[0].take();
    Ok(Value::wrapper("complement", move |args| Ok((!pass_on(&pred, args)?.is_truthy()).into())))
}

fn constantly(args: &mut [Value]) -> Result<Value> {
    let value = args[0].take();
    Ok(Value::wrapper("constantly", move |_| Ok(value.clone())))
}

fn fnil(args: &mut [Value]) -> Result<Value> {
    let f = args[0].take();
    let defaults = taken(&mut args[1..]);
    Ok(Value::wrapper("fnil", move |args| {
        for (arg, default) in args.iter_mut().zip(&defaults).filter(|(arg, _)| arg.is_nil()) {
            *arg = default.copy();
        }
        pass_on(&f, args)
    }))
}

fn memoize(args: &mut [Value]) -> Result<Value> {
    let f = args[0].take();
    let known = RefCell::new(Map::hashed());
    Ok(Value::native("memoize", move |args| {
        let key = Value::vector(args.to_vec());
        if let Ok(known) = known.try_borrow()
            && let Some(result) = known.get(&key)?
        {
            return Ok(result.clone());
        }
        let result = f.call(args)?;
        // Hashing a lazy key can call back in here; then the result is just not kept.
        if let Ok(mut known) = known.try_borrow_mut() {
            known.insert(key, result.clone())?;
        }
        Ok(result)
    }))
}
