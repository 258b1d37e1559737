//! Vars, and metadata.

use std::rc::Rc;

use super::collections::get;
use super::maps::put;
use super::{Definition, constant, plain, with_lisp};
use crate::lisp::{Class, Error, Lisp, Meaning, Name, Result, Value, Var};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("meta", "x", "The map of metadata that x carries, or nil.", meta),
    plain("with-meta", "x map", "x with this metadata, which does not change what it equals.",
        |args| args[0].take().with_meta(args[1].take().into_meta()?)),
    plain("reset-meta!", "place map", "Sets the metadata of a var or an atom.", reset_meta),
    plain("var?", "x", "Whether x is a var.", |args| Ok(matches!(args[0], Value::Var(_)).into())),
    plain("bound?", "var", "Whether the var has been given a value.", |args| Ok(var(&args[0])?.is_bound().into())),
    with_lisp("resolve", "symbol", "The var or class that a name stands for, or nil. Most of the core's functions stand for themselves.", resolve),
    constant("*ns*", "The name of the namespace, as a symbol.", |lisp| Ok(current_namespace(lisp))),
    with_lisp("current-ns*", "", "", |lisp, _| Ok(current_namespace(lisp))),
    with_lisp("rebinding*", "vars values f", "", rebinding),
    plain("dynamic*", "var", "", dynamic),
    with_lisp("set-var*", "var value", "", set_var),
    with_lisp("names-function*", "symbol", "", names_function),
    with_lisp("doc*", "symbol", "", doc),
    with_lisp("source*", "symbol", "", source),
];

fn var(value: &Value) -> Result<&Rc<Var>> {
    match value {
        Value::Var(var) => Ok(var),
        function if function.is_function() => {
            let what = format!("giving the core's `{}` another value", function.function_name());
            Err(Error::unsupported(what)
                .with_help("call it through a function of your own, and redefine that"))
        }
        other => Err(Error::expected("a var", other)),
    }
}

fn current_namespace(lisp: &Lisp) -> Value {
    Value::symbol(lisp.namespace().name().as_str())
}

fn meta(args: &mut [Value]) -> Result<Value> {
    let mut meta = Value::from(args[0].meta());
    if let Value::Var(var) = &args[0] {
        let params = match var.function() {
            Some(Value::Closure(closure)) => {
                Value::list(closure.lambda.arities.iter().map(|it| it.params.clone()).collect())
            }
            _ => Value::Nil,
        };
        let own = [
            ("arglists", params),
            ("doc", var.doc.borrow().clone().into()),
            ("name", Value::symbol(var.name.as_str())),
            ("ns", Value::symbol(var.namespace.as_str())),
            ("macro", var.is_macro.get().then_some(true).into()),
        ];
        for (key, value) in own.into_iter().filter(|(_, value)| !value.is_nil()) {
            put(&mut meta, Value::keyword(key), value)?;
        }
    }
    Ok(meta)
}

fn reset_meta(args: &mut [Value]) -> Result<Value> {
    match &args[0] {
        Value::Atom(atom) => {
            put(&mut atom.notes.borrow_mut(), Value::keyword("meta"), args[1].clone())?
        }
        other => drop(var(other)?.meta.replace(args[1].clone().into_meta()?)),
    }
    Ok(args[1].take())
}

fn resolve(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    let name = args[0].as_name()?;
    Ok(match lisp.resolve(name) {
        Some(Meaning::Var(var)) => Value::Var(var),
        Some(Meaning::Core(core)) => match core.var(lisp)? {
            Some(var) => Value::Var(var),
            None => core.value(lisp)?.unwrap_or_else(|| args[0].take()),
        },
        None => lisp.class(name).into(),
    })
}

fn rebinding(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    let mut kept = Vec::new();
    let mut rebind_and_call = || {
        for (own, value) in args[0].items()?.iter().zip(args[1].items()?) {
            kept.extend(lisp.vars_like(var(own)?).iter().map(|var| var.rebind(value.clone())));
        }
        args[2].call(&mut [])
    };
    let result = rebind_and_call();
    // A var that was named twice must get back what it had first.
    kept.reverse();
    result
}

fn dynamic(args: &mut [Value]) -> Result<Value> {
    let own = var(&args[0])?;
    if get(&args[0].meta().into(), &Value::keyword("dynamic"))?.is_some_and(|it| it.is_truthy()) {
        return Ok(args[0].take());
    }
    let message = format!("Can't dynamically bind non-dynamic var: {}/{}", own.namespace, own.name);
    Err(Error::new(Class::IllegalState, message).with_help("define it with (def ^:dynamic …)"))
}

fn set_var(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    let var = var(&args[0])?;
    var.define(args[1].clone());
    if lisp.shared.var(var.name.as_str()).is_some_and(|shared| Rc::ptr_eq(&shared, var)) {
        lisp.host()?.defined(var);
    }
    Ok(args[1].take())
}

fn names_function(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    Ok(match args[0].symbol_name().and_then(|name| lisp.resolve(Name::new(name))) {
        Some(Meaning::Var(var)) => !var.is_macro.get() && var.function().is_some(),
        Some(Meaning::Core(core)) => !core.is_syntax() && !core.is_constant(),
        None => false,
    }
    .into())
}

fn doc(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    let name = args[0].as_name()?;
    let text = match lisp.resolve(name) {
        Some(Meaning::Var(var)) if var.span.borrow().is_some() => {
            let usages = var.function().map(|function| function.usages()).unwrap_or_default();
            let title = if usages.is_empty() { var.name.to_string() } else { usages.join("   ") };
            Some(var.doc.borrow().iter().fold(title, |title, doc| format!("{title}\n  {doc}")))
        }
        Some(Meaning::Core(core)) => Some(format!("{}\n  {}", core.usage(), core.doc)),
        _ => lisp.host()?.help(name.as_str()),
    };
    text.map(Value::from).ok_or_else(|| lisp.unknown(name, &[]))
}

fn source(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    let name = args[0].as_name()?;
    let source = match lisp.resolve(name).ok_or_else(|| lisp.unknown(name, &[]))? {
        Meaning::Var(var) => {
            var.span.borrow().as_ref().map(|it| it.source.text[it.bytes.clone()].to_owned())
        }
        Meaning::Core(core) => core.source(),
    };
    Ok(source.unwrap_or(format!("Source not found: {name} is not written in the Lisp")).into())
}
