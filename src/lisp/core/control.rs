//! Atoms, exceptions, and code as data.

use std::rc::Rc;

use super::collections::{add, get};
use super::maps::put;
use super::{Definition, plain, with_lisp};
use crate::lisp::compile::expand_once;
use crate::lisp::data::Atom;
use crate::lisp::error::Details;
use crate::lisp::{Class, Error, Result, Seq, Value, read_unplaced};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("atom", "value", "A place whose value can be changed.", |args| Ok(Value::Atom(Atom::new(args[0].take())))),
    plain("deref", "atom", "The atom's value; also written @atom.", deref),
    plain("reset!", "atom value", "Sets the atom, and gives the value.", |args| Ok(store(atom(&args[0])?, args[1].clone()))),
    plain("swap!", "atom f & args", "Sets the atom to (f old args…), and gives that.", swap),
    plain("throw", "exception", "Throws the exception.", |args| Err(Error(Box::new(exception(&args[0])?.clone())))),
    plain("ex-info", "message data cause?", "An exception that carries a map.", ex_info),
    plain("ex-message", "e", "The exception's message.", |args| Ok(exception(&args[0]).ok().map(|e| e.message.as_str()).into())),
    plain("ex-data", "e", "The map of an `ex-info`, or nil.", |args| Ok(exception(&args[0]).ok().map(|e| e.data.clone()).into())),
    plain("ex-cause", "e", "The exception behind this one, or nil.", |args| Ok(exception(&args[0]).ok().map(|e| e.cause.clone()).into())),
    plain(".getMessage", "e", "The exception's message.", |args| Ok(exception(&args[0])?.message.as_str().into())),
    plain("Exception.", "message? cause?", "A new exception.", |args| construct(Class::Exception, args)),
    plain("RuntimeException.", "message? cause?", "A new exception of that class.", |args| construct(Class::Runtime, args)),
    plain("IllegalArgumentException.", "message? cause?", "A new exception of that class.", |args| construct(Class::IllegalArgument, args)),
    plain("IllegalStateException.", "message? cause?", "A new exception of that class.", |args| construct(Class::IllegalState, args)),
    plain("ArithmeticException.", "message?", "A new exception of that class.", |args| construct(Class::Arithmetic, args)),
    plain("UnsupportedOperationException.", "message?", "A new exception of that class.", |args| construct(Class::Unsupported, args)),
    plain("AssertionError.", "message?", "A new error of that class.", |args| construct(Class::Assertion, args)),
    with_lisp("eval", "form", "Runs the form as code.", |lisp, args| lisp.eval(&args[0])),
    plain("read-string", "text", "The first form in the text.",
        |args| read_unplaced(args[0].as_str()?)?.into_iter().next().ok_or_else(|| Error::plain("the text holds no form"))),
    with_lisp("macroexpand-1", "form", "What a macro's call expands to; any other form as it is.",
        |lisp, args| Ok(expand_once(lisp, &args[0])?.unwrap_or_else(|| args[0].take()))),
    with_lisp("gensym", "prefix?", "A symbol that no other code uses.",
        |lisp, args| Ok(lisp.gensym(&args.first().map_or(Ok("G__".to_owned()), Value::to_plain)?))),
    with_lisp("require", "& libraries", "Loads libraries: (require '[clojure.string :as str :refer [join]]).",
        |lisp, args| args.iter().try_for_each(|spec| lisp.require(spec, false)).map(|()| Value::Nil)),
    with_lisp("use", "& libraries", "Like `require`, referring to all their names.",
        |lisp, args| args.iter().try_for_each(|spec| lisp.require(spec, true)).map(|()| Value::Nil)),
    with_lisp("in-ns", "name", "Names the namespace.", |lisp, args| {
        lisp.namespace().rename(args[0].symbol_name().ok_or_else(|| Error::expected("a name", &args[0]))?);
        Ok(Value::Nil)
    }),
    // Lets a threading macro's errors point at the step that failed.
    plain("placed-like*", "form list", "", |args| Ok(Seq::list(args[1].items()?, args[0].span().cloned()))),
];

fn atom(value: &Value) -> Result<&Rc<Atom>> {
    if let Value::Atom(atom) = value { Ok(atom) } else { Err(Error::expected("an atom", value)) }
}

fn deref(args: &mut [Value]) -> Result<Value> {
    match &args[0] {
        Value::Var(var) => var.value(),
        Value::Reduced(last) => Ok(last.get()),
        other => Ok(atom(other)?.get()),
    }
}

fn store(atom: &Atom, value: Value) -> Value {
    atom.0.replace(value.copy());
    value
}

fn swap(args: &mut [Value]) -> Result<Value> {
    let place = Rc::clone(atom(&args[0])?);
    let in_place = |change: &mut dyn FnMut(&mut Value) -> Result<()>| {
        let mut collection = place.0.take();
        let changed = change(&mut collection);
        let collection = store(&place, collection);
        changed.map(|()| collection)
    };
    // One change by the core either succeeds or leaves the collection alone, so it needs no copy.
    let name = if let Value::Core(core) = &args[1] { core.name } else { "" };
    match (name, &mut args[2..]) {
        ("conj", [item]) => return in_place(&mut |collection| add(collection, item.take())),
        ("assoc", [key, value]) => {
            return in_place(&mut |collection| put(collection, key.take(), value.take()));
        }
        ("update", [key, rest @ ..]) if !rest.is_empty() => {
            let old = get(&place.get(), key)?.into();
            let mut new = std::mem::replace(&mut rest[0], old).call(rest)?;
            return in_place(&mut |collection| put(collection, key.take(), new.take()));
        }
        _ => {}
    }
    let f = std::mem::replace(&mut args[1], place.get());
    Ok(store(&place, f.call(&mut args[1..])?))
}

fn exception(value: &Value) -> Result<&Details> {
    match value {
        Value::Exception(details) => Ok(details),
        _ => Err(Error::expected("an exception", value)
            .with_help("make one with (ex-info \"message\" {})")),
    }
}

fn construct(class: Class, args: &[Value]) -> Result<Value> {
    let mut error =
        Error::new(class, args.first().map_or(Ok(class.name().to_owned()), Value::to_plain)?);
    error.cause = args.get(1).cloned().into();
    Ok(Value::Exception(error.0.into()))
}

fn ex_info(args: &mut [Value]) -> Result<Value> {
    if !matches!(args[1], Value::Map(_)) {
        return Err(Error::argument(format!(
            "ex-info needs a map after its message, but got {}",
            args[1].describe()
        )));
    }
    let mut error = Error::new(Class::Info, args[0].to_plain()?);
    (error.data, error.cause) = (args[1].take(), args.get(2).cloned().into());
    Ok(Value::Exception(error.0.into()))
}
