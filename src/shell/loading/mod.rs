//! How source is run on a runtime, with the other files that it asks for.

mod checking;
pub mod modules;
mod stopping;

use std::rc::Rc;

use rhai::{AST, Dynamic, OptimizationLevel, Scope};

use super::bridge::variables::Loan;
use super::bridge::{errors as rhai_errors, functions};
use super::checks::rhai::{Unit, foresee};
use super::guards::Guarded;
use super::rhai::{closures, tracing};
use super::runtime::{EitherValue, Runtime};
use super::{Language, guards, syntax};
use crate::source::{self, MOST_BYTES, Source, Span};
use crate::{lisp, trace};

/// Rhai's optimiser takes at least twice as long for each `switch` around another, and cannot be stopped.
const MOST_OPTIMISED_SWITCHES: usize = 3;

pub fn run(
    runtime: &Runtime,
    source: &Rc<Source>,
    language: Language,
) -> lisp::Result<EitherValue> {
    if source.text.len() > MOST_BYTES {
        let message = format!("cannot run {}: {}", source.name, source::too_large());
        return Err(lisp::Error::plain(message));
    }
    runtime.note_checked(source);
    runtime.modules.while_running(source, || match language {
        Language::Lisp => runtime.lisp().run(source).map(EitherValue::Lisp),
        Language::Rhai if runtime.lisp().check.get().is_some() => {
            checking::script(runtime, source).map(|()| EitherValue::Rhai(Dynamic::UNIT))
        }
        Language::Rhai => run_rhai(runtime, source).map(EitherValue::Rhai),
    })
}

/// Makes code as it was written into the code that runs.
fn prepared(runtime: &Runtime, source: &Rc<Source>, written: &AST, is_module: bool) -> AST {
    let Guarded { mut ast, switch_depth } = guards::guarded(runtime, source, written, is_module);

    // The optimiser would drop what a trace should show, such as a test that is always true.
    if !trace::is_on() && switch_depth <= MOST_OPTIMISED_SWITCHES {
        ast = runtime.rhai().engine().optimize_ast(&Scope::new(), ast, OptimizationLevel::Simple);
    }
    if runtime.limits.get().time.is_some() {
        ast = stopping::with_places(&ast, source, runtime.context());
    }
    closures::adapted(ast, runtime.rhai().scope().as_deref())
}

pub fn parse(runtime: &Runtime, source: &Rc<Source>) -> lisp::Result<AST> {
    if let Some(at) = syntax::too_deep(&source.text) {
        return Err(lisp::Error::plain(source::too_deep()).at(Some(&Span::new(source, at))));
    }
    let ast = runtime.rhai().engine().compile(syntax::with_plain_comments(&source.text));
    ast.map_err(|error| rhai_errors::of_parsing(runtime, error, source))
}

fn run_rhai(runtime: &Runtime, source: &Rc<Source>) -> lisp::Result<Dynamic> {
    let written = parse(runtime, source)?;
    foresee(runtime, source, &written, Unit::of(source));
    let ast = prepared(runtime, source, &written, false);
    functions::define_in_rhai(runtime, &ast, source);
    let traced = trace::is_on().then(|| tracing::statements(&ast, source));
    let evaluate =
        |scope: &mut Scope| runtime.rhai().evaluate(traced.as_ref().unwrap_or(&ast), scope);
    let result = match runtime.rhai().scope_mut() {
        Some(mut scope) => {
            let loan = Loan::begin(runtime, &written, &mut scope)?;
            let result = evaluate(&mut scope);
            loan.end(&mut scope);
            result
        }
        // Lisp is loading this file for a Rhai entry, which holds the variables.
        None => evaluate(&mut Scope::new()),
    };
    result.map_err(|error| rhai_errors::to_lisp(runtime, error, Some(source)))
}
