//! Functions across the two languages.

use std::collections::BTreeSet;
use std::rc::{Rc, Weak};

use rhai::{AST, Array, Dynamic, Engine, FnPtr, ImmutableString, NativeCallContext};
use serde::Deserialize;
use serde_json::Value as Json;

use super::convert::{self, Keys, ToRhai, to_lisp, to_rhai};
use crate::builtins::{Builtin, InLisp};
use crate::lisp::{self, Value, Var};
use crate::shell::Language;
use crate::shell::bridge::errors as rhai_errors;
use crate::shell::rhai::binding;
use crate::shell::rhai::interpreter::RhaiResult;
use crate::shell::rhai::library::{CALL_LISP, is_closure, written_name};
use crate::shell::runtime::EitherValue;
use crate::shell::runtime::Runtime;
use crate::shell::runtime::names;
use crate::source::Source;
use crate::spelling;

pub fn install(engine: &mut Engine, runtime: &Weak<Runtime>) {
    let me = Weak::clone(runtime);
    engine.register_fn(CALL_LISP, move |rhai: NativeCallContext, target: i64, mut args: Array| {
        let runtime = me.upgrade().ok_or("the shell is gone")?;
        let var = runtime.rhai().library().target(target).ok_or("no such Lisp function")?;
        call_lisp(&runtime, &rhai, &Value::Var(var), &mut borrowed(&mut args))
    });
    // `catch (e)` gets text from a built-in or from Lisp, but a map from Rhai itself.
    // With these, `e.message` reads them all.
    engine.register_get("message", |thrown: &mut ImmutableString| thrown.clone());
    let me = Weak::clone(runtime);
    engine.register_get("data", move |thrown: &mut ImmutableString| {
        let data = me.upgrade().and_then(|runtime| {
            to_rhai(&runtime, &runtime.context().recall(&thrown.clone().into())?.data).ok()
        });
        data.unwrap_or_default()
    });
    super::handles::install(engine);
}

pub fn borrowed(args: &mut [Dynamic]) -> Vec<&mut Dynamic> {
    args.iter_mut().collect()
}

pub fn call_lisp(
    runtime: &Runtime,
    rhai: &NativeCallContext,
    function: &Value,
    args: &mut [&mut Dynamic],
) -> RhaiResult {
    if binding::is_in_module(rhai.global_runtime_state()) {
        for arg in args.iter_mut() {
            binding::bind_functions(arg, rhai.global_runtime_state());
        }
    }
    let result = runtime.rhai().called_from(rhai, || {
        let args = args.iter().map(|arg| to_lisp(runtime, arg));
        to_rhai(runtime, &function.call(&mut args.collect::<lisp::Result<Vec<_>>>()?)?)
    });
    result.map_err(|error| runtime.context().raise(error))
}

/// A Lisp function that converts its arguments, and calls into Rhai with them.
pub fn for_lisp(
    runtime: &Runtime,
    name: &str,
    keys: Keys,
    call: impl Fn(&NativeCallContext, &mut [Dynamic]) -> RhaiResult + 'static,
) -> Value {
    let me = runtime.weak();
    Value::native(name, move |args| {
        let runtime = me.upgrade().ok_or_else(lisp::closed)?;
        let args = args.iter().map(|arg| ToRhai::new(&runtime).with_keys(keys).value(arg));
        let mut args = args.collect::<lisp::Result<Vec<_>>>()?;
        let result = runtime.rhai().with_context(|rhai| call(rhai, &mut args));
        to_lisp(&runtime, &result.map_err(|error| rhai_errors::to_lisp(&runtime, error, None))?)
    })
}

/// The user's Rhai function as it is now, with its first arguments given. It stays that function.
pub fn users(runtime: &Runtime, name: &str, curried: Vec<Dynamic>) -> Value {
    let copy = runtime.rhai().library().hold(name);
    let name = name.to_owned();
    for_lisp(runtime, &names::in_lisp(&name), Keys::Fields, move |rhai, args| {
        let mut first = curried.clone();
        let args = &mut first.iter_mut().chain(args).collect::<Vec<_>>();
        if rhai.iter_namespaces().any(|lib| lib.get_script_fn(&copy, args.len()).is_some()) {
            rhai.call_fn_raw(&copy, false, false, args)
        } else {
            rhai.call_native_fn_raw(&name, false, args)
        }
    })
}

/// A closure or a function pointer, for Lisp.
pub fn from_pointer(runtime: &Runtime, function: FnPtr) -> Value {
    if runtime.names().definer(function.fn_name()) == Some(Language::Rhai) {
        return users(runtime, function.fn_name(), function.curry().to_vec());
    }
    let name = names::in_lisp(written_name(function.fn_name()));
    for_lisp(runtime, &name, Keys::Fields, move |rhai, args| function.call_raw(rhai, None, args))
}

pub fn native(runtime: &Runtime, name: &str, keys: Keys) -> Value {
    let name = name.to_owned();
    for_lisp(runtime, &names::in_lisp(&name), keys, move |rhai, args| {
        rhai.call_native_fn_raw(&name, false, &mut borrowed(args))
    })
}

pub fn check_count(builtin: &Builtin, count: usize) -> lisp::Result<()> {
    let error = || lisp::arity_error(&builtin.lisp_name(), count, &[builtin.lisp_usage()]);
    if builtin.arities().contains(&count) { Ok(()) } else { Err(error()) }
}

pub fn builtin(runtime: &Runtime, builtin: &'static Builtin) -> Value {
    let keys = if builtin.in_lisp == InLisp::TakesNames { Keys::Names } else { Keys::Fields };
    let function = native(runtime, builtin.name, keys);
    let columns_at = builtin.params.iter().position(|param| *param == "columns?");
    let pattern_at = builtin.params.iter().position(|param| *param == "pattern");
    Value::native(builtin.lisp_name(), move |args| {
        check_count(builtin, args.len())?;
        let mut args = lisp::core::hidden::taken(args);
        if builtin.in_lisp == InLisp::TakesAsIs {
            args[0] = convert::as_is(args[0].take());
        } else if let Some(regex @ Value::Regex(_)) = pattern_at.map(|at| &mut args[at]) {
            // Rhai knows a regular expression only as text.
            *regex = regex.to_plain()?.into();
        } else if columns_at == Some(args.len()) {
            // Rhai's maps would lose the order in which the keys were written.
            let order = convert::written_order(&args[args.len() - 1])?;
            let keys = order.map(|keys| keys.into_iter().map(Value::from).collect());
            args.extend(keys.map(Value::vector));
        }
        function.call(&mut args).map_err(|mut error| {
            for help in &mut error.help {
                *help = help.replace(&builtin.rhai_usage(), &builtin.lisp_usage());
            }
            error
        })
    })
}

/// Keeps the functions of a Rhai entry, in place of any of the same name in either language.
pub fn define_in_rhai(runtime: &Runtime, ast: &AST, source: &Rc<Source>) {
    runtime.rhai().library().add_entry(ast, source);
    let names: BTreeSet<&str> = ast.iter_functions().map(|function| function.name).collect();
    for name in names.into_iter().filter(|name| !is_closure(name)) {
        let vars = runtime.names_mut().define_in_rhai(name);
        vars.iter().for_each(|var| var.define_function(users(runtime, name, Vec::new())));
    }
}

/// Lets Rhai call what the Lisp has just defined, if it is a function.
pub fn define_in_lisp(runtime: &Runtime, var: &Rc<Var>) {
    let name = var.name.as_str();
    let rhai_has_native = spelling::is_marked(name)
        && spelling::in_rhai(name).is_some_and(|name| runtime.rhai().has_native(&name));
    let Some(takeover) = runtime.names_mut().define_in_lisp(var, rhai_has_native) else { return };

    if takeover.from == Some(Language::Rhai) {
        keep_pointers(runtime, &takeover.rhai_name);
    }
    runtime.rhai().library().export(&takeover.rhai_name, var);
    if let Some(function) = var.function() {
        takeover.followers.iter().for_each(|other| other.define_function(function.clone()));
    }
}

/// Rhai's pointers go by name. Those in its variables are turned to a copy before the name is lost.
fn keep_pointers(runtime: &Runtime, name: &str) {
    let variables = runtime.rhai().variable_names();
    let Some(mut scope) = runtime.rhai().scope_mut() else { return };
    for variable in variables {
        let pointer = scope.get_mut(&variable).and_then(Dynamic::write_lock::<FnPtr>);
        if let Some(mut pointer) = pointer.filter(|pointer| pointer.fn_name() == name)
            && let Ok(mut copy) = FnPtr::new(runtime.rhai().library().hold(name))
        {
            copy.set_curry(pointer.curry().to_vec());
            *pointer = copy;
        }
    }
}

/// Calls a function by its Rhai name.
pub fn call_by_name(runtime: &Runtime, name: &str, args: &[Json]) -> lisp::Result<EitherValue> {
    let mut args: Array = args.iter().flat_map(Dynamic::deserialize).collect();
    let in_lisp = runtime.names().lisp_function(name);
    if let Some(var) = in_lisp {
        let args: lisp::Result<Vec<_>> = args.iter().map(|arg| to_lisp(runtime, arg)).collect();
        return var.callee()?.call(&mut args?).map(EitherValue::Lisp);
    }
    let call =
        |rhai: &NativeCallContext| rhai.call_fn_raw(name, false, false, &mut borrowed(&mut args));
    let result = runtime.rhai().with_context(call);
    result.map(EitherValue::Rhai).map_err(|error| rhai_errors::to_lisp(runtime, error, None))
}
