//! The compiler: forms become an [`Expr`] tree with resolved slots, and that becomes closures.

mod analyze;
mod arithmetic;
mod binding;
mod calls;
pub mod checking;
mod defining;
pub mod doubts;
mod emit;
mod expr;
mod interop;
mod liveness;
mod loops;
pub mod origin;
mod quoting;
pub mod special;
mod tracing;
mod watching;

use std::cell::RefCell;
use std::rc::Rc;

pub use analyze::{Analyzer, Position, expand_once};
pub use expr::Expr;
pub use tracing::Traced;

use self::checking::Check;
use self::origin::Origin;
use super::function::{Closure, Lambda};
use super::{Lisp, Name, Result, Value};
use crate::guard;
use crate::source::Span;

/// Compiles and runs a form that the program has made. Nothing is noted of it.
pub fn eval(lisp: &Lisp, form: &Value) -> Result<Value> {
    top_level(Analyzer::new(lisp), form, Position::Inner)
}

/// Compiles and runs a form of a source, and leaves in `notes` what has to be judged later.
pub fn eval_written(
    lisp: &Lisp,
    notes: &RefCell<Check>,
    (form, place): &(Value, Span),
    position: Position,
) -> Result<Value> {
    let mut analyzer = Analyzer::new(lisp);
    analyzer.notes = Some(notes);
    analyzer.origin = Origin::at(place.clone());

    let position = analyzer.judged(form, position);
    top_level(analyzer, form, position)
}

fn top_level(mut analyzer: Analyzer, form: &Value, position: Position) -> Result<Value> {
    guard::check()?;
    analyzer.origin.enter(form);
    let items = form.as_list()?;

    let done = if let Some(expansion) =
        expand_once(analyzer.lisp, form).map_err(|it| it.at(form.span()))?
    {
        let position = analyzer.enter_expansion(&items, position);
        top_level(analyzer, &expansion, position)
    } else if let [head, parts @ ..] = &items[..]
        && head.symbol_name() == Some("do")
    {
        in_turn(&analyzer, parts, position)
    } else {
        run(analyzer, |analyzer| analyzer.form(form, position))
    };
    done.map_err(|error| error.at(form.span()))
}

/// Each part of a top-level `do` may use the macros and aliases that the ones before it made.
fn in_turn(around: &Analyzer, parts: &[Value], position: Position) -> Result<Value> {
    let mut value = Value::Nil;
    for (index, part) in parts.iter().enumerate() {
        let mut analyzer = Analyzer::new(around.lisp);
        analyzer.notes = around.notes;
        analyzer.origin = around.origin.clone();

        let position = if index + 1 == parts.len() { position } else { analyzer.statement(part) };
        value = top_level(analyzer, part, position)?;
    }
    Ok(value)
}

/// The function with these parameters and body.
pub fn function(lisp: &Lisp, name: &str, forms: &[Value], is_recursive: bool) -> Result<Value> {
    run(Analyzer::new(lisp), |analyzer| analyzer.function(Name::new(name), is_recursive, forms))
}

fn run(
    mut analyzer: Analyzer,
    analyze: impl FnOnce(&mut Analyzer) -> Result<Expr>,
) -> Result<Value> {
    let body = analyze(&mut analyzer)?;
    if let Some(notes) = analyzer.notes {
        let doubts = std::mem::take(&mut notes.borrow_mut().slips);
        analyzer.lisp.foresee(doubts)?;
    }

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
