//! Exceptions, and code as data.

use std::rc::Rc;

use super::{Definition, left_out, plain, with_lisp};
use crate::lisp::compile::expand_once;
use crate::lisp::compile::origin::head_of;
use crate::lisp::error::Details;
use crate::lisp::{Class, Error, Lisp, Result, Seq, Value, read_unplaced};
use crate::source::Span;

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("throw", "exception", "Throws the exception.", |args| Err(Error(Box::new(exception(&args[0])?.clone())))),
    plain("ex-info", "message data cause?", "An exception that carries a map.", ex_info),
    plain("ex-message", "e", "The exception's message.", |args| Ok(exception(&args[0]).ok().map(|e| e.message.as_str()).into())),
    plain("ex-data", "e", "The map of an `ex-info`, or nil.", |args| Ok(exception(&args[0]).ok().map(|e| e.data.clone()).into())),
    plain("ex-cause", "e", "The exception behind this one, or nil.", |args| Ok(exception(&args[0]).ok().map(|e| e.cause.clone()).into())),
    plain("exception*", "class message? cause?", "", construct),
    plain("cond-clauses*", "clauses", "", |args| check_clauses(&args[0].items()?).map(|()| args[0].take())),
    plain("left-out*", "name", "", |args| Err(left_out::error(format_args!("`{}`", args[0].to_plain()?), &args[0].to_plain()?))),
    with_lisp("eval", "form", "Runs the form as code.", |lisp, args| lisp.eval(&args[0])),
    plain("read-string", "text", "The first form in the text.",
        |args| read_unplaced(args[0].as_str()?)?.into_iter().next().ok_or_else(|| Error::plain("the text holds no form"))),
    with_lisp("macroexpand-1", "form", "What a macro's call expands to; any other form as it is.",
        |lisp, args| Ok(expand_once(lisp, &args[0])?.unwrap_or_else(|| args[0].take()))),
    with_lisp("gensym", "prefix?", "A symbol that no other code uses.",
        |lisp, args| Ok(lisp.gensym(&args.first().map_or(Ok("G__".to_owned()), Value::to_plain)?))),
    with_lisp("require", "& libraries", "Loads libraries: (require '[clojure.string :as str :refer [join]]).",
        |lisp, args| args.iter().try_for_each(|spec| lisp.require(spec, "", false)).map(|()| Value::Nil)),
    with_lisp("use", "& libraries", "Like `require`, referring to all their names.",
        |lisp, args| args.iter().try_for_each(|spec| lisp.require(spec, "", true)).map(|()| Value::Nil)),
    with_lisp("import*", "class", "", |lisp, args| lisp.import(&args[0]).map(|()| Value::Nil)),
    with_lisp("expanding*", "", "", |lisp, _| Ok(lisp.expanding.borrow().0.clone())),
    with_lisp("locals*", "", "", locals),
    with_lisp("has-runner*", "", "", |lisp, _| Ok((lisp.has_runner.get() && Rc::ptr_eq(&lisp.namespace(), &lisp.shared)).into())),
    plain("place-of*", "form", "", |args| Ok(args[0].span().map(place).into())),
    plain("read-all*", "text", "", |args| read_unplaced(args[0].as_str()?).map(Value::vector)),
    with_lisp("in-ns", "name", "Names the namespace.", |lisp, args| {
        lisp.namespace().rename(args[0].as_name()?.as_str());
        Ok(Value::Nil)
    }),
    // Lets a threading macro's errors point at the step that failed.
    plain("placed-like*", "form list", "", |args| Ok(Seq::list(args[1].items()?, args[0].span().cloned()))),
];

/// Refuses the forms of a `cond` unless they are tests and values in turn.
fn check_clauses(forms: &[Value]) -> Result<()> {
    if is_schemes(forms)? {
        return Err(Error::argument(
            "cond takes its tests and values in turn, with no brackets around a pair",
        )
        .with_help("write (cond (> x 1) \"big\" :else \"small\")"));
    }
    if forms.len() % 2 == 1 {
        return Err(Error::argument("cond needs a value after every test"));
    }
    Ok(())
}

/// Whether each form is a test with its value, as in Scheme, in a way that Clojure cannot mean.
fn is_schemes(forms: &[Value]) -> Result<bool> {
    const TESTS: [&str; 17] = [
        "=",
        "==",
        "not=",
        "<",
        ">",
        "<=",
        ">=",
        "not",
        "zero?",
        "pos?",
        "neg?",
        "even?",
        "odd?",
        "nil?",
        "empty?",
        "contains?",
        "some?",
    ];
    let [first, ..] = forms else { return Ok(false) };
    let last = forms[forms.len() - 1].as_list()?;

    // Neither `else` nor a truth can be called.
    let has_else = matches!(&last[..], [test, _, ..] if test.symbol_name() == Some("else"));
    if has_else && forms.len() % 2 == 1 {
        return Ok(true);
    }
    if !forms.iter().all(Value::is_sequential) {
        return Ok(false);
    }
    let [test, _, ..] = &first.items()?[..] else { return Ok(false) };
    if has_else
        || matches!(last[..], [Value::True, _, ..])
        || head_of(test).is_some_and(|name| TESTS.contains(&name))
    {
        return Ok(true);
    }

    // As a test, a vector always holds.
    let is_call = matches!(test, Value::Seq(_));
    if forms.iter().all(|form| matches!(form, Value::Vector(_))) {
        return Ok(is_call || test.symbol_name().is_some());
    }

    // `(:else m)` may be a lookup, but `(:else "b")` is none.
    let has_default = matches!(&last[..], [key, Value::Str(_) | Value::Int(_) | Value::Keyword(_)]
        if key.keyword_name() == Some("else"));
    Ok(is_call && (has_default || forms.len() % 2 == 1))
}

/// `&env`: a map whose keys are the locals; nil if there are none.
fn locals(lisp: &Lisp, _: &mut [Value]) -> Result<Value> {
    let names = lisp.expanding.borrow().1.clone();
    let entries = names.iter().flat_map(|name| [Value::symbol(name.as_str()), Value::Nil]);
    super::maps::associate(Value::Nil, &mut entries.collect::<Vec<_>>())
}

/// `cards_test.clj:4`.
fn place(span: &Span) -> String {
    let file = span.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
    format!("{file}:{}", span.line_and_column().0)
}

pub fn exception(value: &Value) -> Result<&Details> {
    match value {
        Value::Exception(details) => Ok(details),
        _ => Err(Error::expected("an exception", value)
            .with_help("make one with (ex-info \"message\" {})")),
    }
}

fn construct(args: &mut [Value]) -> Result<Value> {
    let class = Class::named(args[0].as_str()?).unwrap_or(Class::Exception);
    let mut error =
        Error::new(class, args.get(1).map_or(Ok(class.name().to_owned()), Value::to_plain)?);
    let only_cause = args.get(1).filter(|first| matches!(first, Value::Exception(_)));
    error.cause = args.get(2).or(only_cause).cloned().into();
    if class == Class::Info {
        error.data = error.cause.take();
    }
    Ok(Value::Exception(error.0.into()))
}

fn ex_info(args: &mut [Value]) -> Result<Value> {
    if !matches!(args[1], Value::Map(_)) {
        let message =
            format!("ex-info needs a map after its message, but got {}", args[1].describe());
        return Err(Error::argument(message).finding(&args[1]));
    }
    let mut error = Error::new(Class::Info, args[0].to_plain()?);
    error.data = args[1].take();
    error.cause = args.get(2).cloned().into();
    Ok(Value::Exception(error.0.into()))
}
