//! How source is run on a runtime, with the other files that it asks for.

mod checking;
pub mod modules;

use std::rc::Rc;

use rhai::{AST, Dynamic, Scope};

use super::bridge::variables::Loan;
use super::bridge::{errors as rhai_errors, functions};
use super::rhai::{closures, tracing};
use super::runtime::{EitherValue, Runtime};
use super::{Language, syntax};
use crate::source::{self, MOST_BYTES, Source, Span};
use crate::{lisp, trace};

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

pub fn compile(runtime: &Runtime, source: &Rc<Source>) -> lisp::Result<AST> {
    Ok(closures::adapted(parse(runtime, source)?, runtime.rhai().scope().as_deref()))
}

pub fn parse(runtime: &Runtime, source: &Rc<Source>) -> lisp::Result<AST> {
    if let Some(at) = syntax::too_deep(&source.text) {
        return Err(lisp::Error::plain(source::too_deep()).at(Some(&Span::new(source, at))));
    }
    let ast = runtime.rhai().engine().compile(syntax::with_plain_comments(&source.text));
    ast.map_err(|error| rhai_errors::of_parsing(runtime, error, source))
}

fn run_rhai(runtime: &Runtime, source: &Rc<Source>) -> lisp::Result<Dynamic> {
    let ast = compile(runtime, source)?;
    functions::define_in_rhai(runtime, &ast, source);
    let traced = trace::is_on().then(|| tracing::statements(&ast, source));
    let evaluate =
        |scope: &mut Scope| runtime.rhai().evaluate(traced.as_ref().unwrap_or(&ast), scope);
    let result = match runtime.rhai().scope_mut() {
        Some(mut scope) => {
            let loan = Loan::begin(runtime, &ast, &mut scope)?;
            let result = evaluate(&mut scope);
            loan.end(&mut scope);
            result
        }
        // Lisp is loading this file for a Rhai entry, which holds the variables.
        None => evaluate(&mut Scope::new()),
    };
    result.map_err(|error| rhai_errors::to_lisp(runtime, error, Some(source)))
}
