//! Rhai's errors in the user's terms, with a place in its own source for each call.

use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult as Rhai, ParseError, ParseErrorType};

use super::convert;
use super::cures::{self, in_words};
use crate::builtins::notation;
use crate::guard::{self, Stop};
use crate::lisp::{self, Class, Error, ErrorKind, Value};
use crate::shell::Language;
use crate::shell::rhai::library::{is_closure, written_name};
use crate::shell::rhai::span;
use crate::shell::runtime::Runtime;
use crate::shell::runtime::vocabulary;
use crate::shell::syntax::habits;
use crate::source::{Source, Span};
use crate::suggest::nearest;

/// Converts an error that came out of `source`, or out of a call from outside Rhai.
#[expect(clippy::boxed_local, reason = "Rhai hands its errors over in a box")]
pub fn to_lisp(runtime: &Runtime, mut error: Box<Rhai>, source: Option<&Rc<Source>>) -> Error {
    let mut source = source.cloned();
    let mut calls = Vec::new();
    let cause = loop {
        match *error {
            Rhai::ErrorInFunctionCall(name, module, inner, position) => {
                let origin = runtime.rhai().library().source(&module, &name);
                let call = span(source.as_ref(), position);
                // A stub has no source, and a native such as `map` no frame of its own.
                calls.push((origin.is_some().then_some(name), call));
                (source, error) = (origin, inner);
            }
            Rhai::ErrorInModule(_, inner, _) => error = inner,
            cause => break cause,
        }
    };
    let place = span(source.as_ref(), cause.position());
    let cure = match (&cause, calls.last()) {
        (Rhai::ErrorFunctionNotFound(signature, _), Some((None, Some(native_call)))) => {
            cures::for_field_as_function(signature, native_call)
        }
        _ => None,
    };
    let error = explain(runtime, cause, place.as_ref(), !calls.is_empty()).at(place.as_ref());
    let error = with_cures(error, cure);

    calls.into_iter().rev().fold(error, |error, (function, call)| match function {
        Some(name) => error.leaving(written_name(&name)).at(call.as_ref()),
        None => error.at(call.as_ref()),
    })
}

/// A bracket that is never closed is noticed only far behind it, so it is looked for.
pub fn of_parsing(runtime: &Runtime, error: ParseError, source: &Rc<Source>) -> Error {
    let is_late = matches!(*error.0, ParseErrorType::WrongFnDefinition);
    let error = to_lisp(runtime, error.into(), Some(source));
    let rest = error.span.as_ref().map_or("", |span| source.text[span.bytes.start..].trim());
    let unclosed = habits::unclosed(&source.text).filter(|_| is_late || rest.len() <= 1);
    let Some(at) = unclosed.filter(|at| source.text[..at.end].ends_with('{')) else { return error };
    Error::plain(format!("syntax error: this `{}` is never closed", &source.text[at.clone()]))
        .of_kind(ErrorKind::Syntax { is_expecting: false })
        .with_help("add a `}` where its body ends")
        .at(Some(&Span::new(source, at)))
}

fn explain(runtime: &Runtime, mut cause: Rhai, place: Option<&Span>, in_function: bool) -> Error {
    cause.clear_position();
    match cause {
        Rhai::ErrorTerminated(token, _) => runtime
            .context()
            .recall(&token)
            .unwrap_or_else(|| guard::halt(Stop::Interrupted).into()),
        Rhai::ErrorStackOverflow(_) => guard::halt(Stop::Stack).into(),
        Rhai::ErrorRuntime(thrown, _) => {
            runtime.context().recall(&thrown).unwrap_or_else(|| users_throw(runtime, &thrown))
        }
        Rhai::ErrorFunctionNotFound(signature, _) => no_function(runtime, &signature, place),
        Rhai::ErrorVariableNotFound(name, _) => {
            let variables = vocabulary::rhai_variables(runtime);
            no_variable(runtime, &name, in_function && variables.contains(&name), &variables)
        }
        Rhai::ErrorArithmetic(message, _) => arithmetic(&message),
        Rhai::ErrorArrayBounds(length, index, _) | Rhai::ErrorStringBounds(length, index, _) => {
            lisp::out_of_bounds(index, Some(length))
        }
        Rhai::ErrorMismatchDataType(wanted, found, _)
        | Rhai::ErrorMismatchOutputType(wanted, found, _) => {
            let message = format!("expected {}, but got {}", in_words(&wanted), in_words(&found));
            with_cures(Error::new(Class::WrongType, message), cures::for_mismatch(&wanted, &found))
        }
        Rhai::ErrorIndexingType(types, _) => no_items(&types),
        Rhai::ErrorNonPureMethodCallOnConstant(name, _) if !name.contains('$') => {
            Error::plain(format!("`{name}` would change a constant"))
                .with_help("declare it with `let`, or change a copy")
        }
        Rhai::ErrorFor(_) => Error::plain("`for` needs a list, a range or text to go through")
            .with_help("for a map, use `.keys()` or `.values()`"),
        Rhai::ErrorParsing(ParseErrorType::ExprTooDeep, _) => {
            Error::plain("the expression is too complex: it is nested too deeply")
        }
        Rhai::ErrorParsing(problem, _) => {
            use ParseErrorType::*;
            let is_expecting = matches!(problem, MissingToken(..) | ExprExpected(_) | MismatchedType(..) | PropertyExpected | VariableExpected) || matches!(problem, FnMissingName | FnMissingParams(_) | FnMissingBody(_));
            Error::plain(format!("syntax error: {}", lower_first(&problem.to_string()))).of_kind(ErrorKind::Syntax { is_expecting })
        }
        Rhai::ErrorDataRace(..) => {
            Error::plain("a closure cannot use a variable while a method is changing it")
                .with_help("make a new value, as in `xs = xs.filter(|x| x > mean(xs))`,\nor give the closure a copy to read: `let before = xs;`")
                .with_help("a function that is kept in a map calls that map `this`")
        }
        Rhai::ErrorDotExpr(message, _) if let Some(error) = no_property(runtime, &message) => error,
        Rhai::ErrorDotExpr(..) | Rhai::ErrorPropertyNotFound(..) => {
            Error::plain(lower_first(&cause.to_string())).of_kind(ErrorKind::UnknownMember)
        }
        other => Error::plain(lower_first(&other.to_string())),
    }
}

fn with_cures(error: Error, cures: impl IntoIterator<Item = impl Into<String>>) -> Error {
    cures.into_iter().fold(error, Error::with_help)
}

/// Rhai also reports text that is no number this way.
fn arithmetic(message: &str) -> Error {
    let cure = if message.starts_with("Error parsing integer") {
        Some("`parse_float` reads decimals, and `money` an amount such as \"$1,120.50\"")
    } else if message.starts_with("Error parsing floating") {
        Some("`money` reads an amount such as \"$1,120.50\" or \"12,50\"")
    } else {
        None
    };
    with_cures(Error::new(Class::Arithmetic, message), cure)
}

/// Rhai names the types as in `f64 [i64]`.
fn no_items(types: &str) -> Error {
    let indexed = types.split(" [").next().unwrap_or(types);
    let message = format!("cannot use `[…]` on {}", in_words(indexed));
    with_cures(Error::new(Class::WrongType, message), cures::for_call("[]", &[indexed]))
}

/// Rhai gives the property and the type only within its message, each in single quotes.
fn no_property(runtime: &Runtime, message: &str) -> Option<Error> {
    let mut quoted = message.split('\'').skip(1).step_by(2);
    let name = quoted.next()?;
    let type_name = quoted.next()?;

    let error = if message.starts_with("Unknown property") {
        let error = Error::plain(format!("{} has no field `{name}`", in_words(type_name)));
        with_cures(error, cures::for_property(runtime, name, type_name))
    } else if message.starts_with("No writable property") {
        Error::plain(format!("cannot set the field `{name}` of {}", in_words(type_name)))
            .with_help("only a map takes new fields; an empty one is `#{}`")
    } else {
        return None;
    };
    Some(error.of_kind(ErrorKind::UnknownMember))
}

/// A script's own `throw`. What is not text becomes the exception's data.
fn users_throw(runtime: &Runtime, value: &Dynamic) -> Error {
    let text = |value: &Dynamic| value.as_immutable_string_ref().ok().map(|text| text.to_string());
    if let Some(message) = text(value) {
        return Error::plain(message);
    }
    if !value.is_map() {
        let shown = notation::glimpse(&runtime.rhai().engine(), value);
        return Error::plain(format!("thrown: {shown}"));
    }
    let message = value.as_map_ref().ok().and_then(|map| text(map.get("message")?));
    let mut error = Error::new(Class::Info, message.as_deref().unwrap_or("thrown:"));
    error.data = convert::to_lisp(runtime, value).unwrap_or(Value::Nil);
    error
}

/// It `is_outside` if the code is in a function, and the variable in the code around that.
pub fn no_variable(runtime: &Runtime, name: &str, is_outside: bool, variables: &[String]) -> Error {
    let error =
        Error::plain(format!("unknown variable `{name}`")).of_kind(ErrorKind::UnknownVariable);
    if is_outside {
        error.with_help(
            "a Rhai function cannot see the variables outside it: pass this one as an argument, \
             or read a constant as global::NAME",
        )
    } else if vocabulary::rhai_functions(runtime).iter().any(|known| known == name) {
        error.with_help(format!(
            "`{name}` is a function: call it as {name}(…), or pass it as |x| {name}(x)"
        ))
    } else {
        let own = nearest(name, variables).cloned();
        error.suggesting(own.or_else(|| vocabulary::similar_function(runtime, name)))
    }
}

/// Rhai says "function not found" for every call that does not fit; this says what is wrong.
fn no_function(runtime: &Runtime, signature: &str, place: Option<&Span>) -> Error {
    let (name, types) = signature.split_once(" (").unwrap_or((signature, ""));
    let name = if is_closure(name) { name } else { written_name(name) };
    let types = types.strip_suffix(')').unwrap_or(types);
    let types: Vec<_> = types.split(", ").filter(|name| !name.is_empty()).collect();
    let kinds: Vec<_> = types.iter().map(|name| in_words(name)).collect();
    let is_method =
        place.is_some_and(|place| place.source.text[..place.bytes.start].trim_end().ends_with('.'));
    let usages = vocabulary::usages(runtime, name, Language::Rhai);
    if is_closure(name) {
        let error = Error::new(Class::Arity, "wrong number of arguments for this closure");
        with_cures(error, place.and_then(cures::for_closure))
    } else if !name.starts_with(|c: char| c.is_alphabetic() || c == '_') {
        let message = format!("cannot use `{name}` on {}", kinds.join(" and "));
        with_cures(Error::new(Class::WrongType, message), cures::for_operator(name, &types, place))
    } else if is_method && runtime.names().definer(name).is_some() {
        called_with_dot(name, &usages)
    } else if runtime.names().definer(name).is_some()
        || runtime.builtins().any(|builtin| builtin.name == name)
    {
        miscounted(name, kinds.len(), &usages, runtime.names().definer(name).is_some())
    } else if !usages.is_empty() {
        let given = match &kinds[..] {
            [] => "no arguments".to_owned(),
            [before @ .., last] if !before.is_empty() => {
                format!("{} and {last}", before.join(", "))
            }
            _ => kinds.concat(),
        };
        let error = Error::argument(format!("`{name}` cannot be called with {given}"));
        match cures::for_call(name, &types) {
            cures if cures.is_empty() => {
                error.with_help(format!("it takes {}", worth_listing(&usages).join(" or ")))
            }
            cures => with_cures(error, cures),
        }
    } else {
        unknown_function(runtime, name, &vocabulary::rhai_variables(runtime), &[])
    }
}

/// The first few of Rhai's overloads, but for those on bytes, which few scripts have.
fn worth_listing(usages: &[String]) -> Vec<String> {
    const MOST: usize = 4;
    let has_other = usages.iter().any(|usage| !usage.contains("(blob"));
    let listed = usages.iter().filter(|usage| !(has_other && usage.contains("(blob")));
    listed.take(MOST).cloned().collect()
}

/// For a function, the user's own or a library's, that does not take so many arguments.
pub fn miscounted(name: &str, count: usize, usages: &[String], is_own: bool) -> Error {
    if is_own {
        return lisp::arity_error(name, count, usages);
    }

    let mut error = lisp::arity_error(name, count, &worth_listing(usages));
    if let Some(cure) = cures::for_count(name, count) {
        error.help = vec![cure.to_owned()];
    }
    error
}

pub fn called_with_dot(name: &str, usages: &[String]) -> Error {
    Error::plain(format!("`{name}` is your own function, so it cannot be called with a dot"))
        .with_help(format!("call it as {}", usages.join(" or ")))
}

/// `own` are functions that the shell does not have, such as a module's.
pub fn unknown_function(runtime: &Runtime, name: &str, vars: &[String], own: &[&str]) -> Error {
    if vars.iter().any(|known| known == name) {
        return Error::plain(format!("`{name}` is a variable, not a function"))
            .with_help(format!("if it holds a closure, write {name}.call(…)"));
    }
    let error =
        Error::plain(format!("unknown function `{name}`")).of_kind(ErrorKind::UnknownMember);
    if let Some(cure) = cures::for_name(name) {
        // A function of one's own that is spelt nearly so is as likely meant.
        let users = vocabulary::users_functions(runtime);
        let near = nearest(name, own.iter().copied().chain(users.iter().map(String::as_str)));
        return error.suggesting(near).with_help(cure);
    }

    let in_lisp = lisp::core::find(&crate::spelling::in_lisp(name));
    if let Some(core) = in_lisp.filter(|core| !core.doc.is_empty()) {
        let help =
            format!("`{}` is the Lisp's, and is called there as {}", core.name, core.usage());
        return error.with_help(help);
    }
    let own = nearest(name, own).map(|it| it.to_string());
    error.suggesting(own.or_else(|| vocabulary::similar_function(runtime, name)))
}

fn lower_first(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_lowercase).chain(chars).collect()
}
