//! The compiler: forms become an [`Expr`] tree with resolved slots, and that becomes closures.

mod analyze;
mod arithmetic;
mod binding;
mod calls;
pub mod checking;
mod defining;
mod emit;
mod expr;
mod interop;
mod liveness;
mod loops;
mod quoting;
pub mod special;
mod tracing;

use std::rc::Rc;

pub use analyze::{Analyzer, Position, expand_once};
pub use expr::Expr;
pub use tracing::Traced;

use super::function::{Closure, Lambda};
use super::{Lisp, Name, Result, Value};
use crate::guard;

/// Compiles and runs one top-level form.
pub fn eval(lisp: &Lisp, form: &Value) -> Result<Value> {
    guard::check()?;
    if let Some(expansion) = expand_once(lisp, form)? {
        return eval(lisp, &expansion);
    }
    // Each part of a top-level `do` may use the macros and aliases that the ones before it made.
    if let [head, parts @ ..] = &form.as_list()?[..]
        && head.symbol_name() == Some("do")
    {
        return parts.iter().try_fold(Value::Nil, |_, part| lisp.eval(part));
    }
    run(lisp, |analyzer| analyzer.inner(form))
}

/// The function with these parameters and body.
pub fn function(lisp: &Lisp, name: &str, forms: &[Value], is_recursive: bool) -> Result<Value> {
    run(lisp, |analyzer| analyzer.function(Name::new(name), is_recursive, forms))
}

fn run(lisp: &Lisp, analyze: impl FnOnce(&mut Analyzer) -> Result<Expr>) -> Result<Value> {
    let mut analyzer = Analyzer::new(lisp);
    let body = analyze(&mut analyzer)?;
    let arity = analyzer.finish(body, 0, false, Value::Nil);
    let lambda = Rc::new(Lambda { name: None, arities: vec![arity] });
    Rc::new(Closure { lambda, captured: Vec::new() }).call(&mut [])
}

/// The form `(clojure.core/name args…)`, which no user's definition can change.
fn core_form(name: &str, args: impl IntoIterator<Item = Value>) -> Value {
    Value::list([Value::symbol(&format!("clojure.core/{name}"))].into_iter().chain(args).collect())
}

fn quoted(form: Value) -> Value {
    Value::list(vec![Value::symbol("quote"), form])
}
