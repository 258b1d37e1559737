//! Loading Rhai that is only being checked. It defines its names, and nothing runs.

use std::rc::Rc;

use rhai::{AST, FnAccess, Module};

use super::{modules, parse};
use crate::lisp;
use crate::shell::Language;
use crate::shell::bridge::functions;
use crate::shell::checks::rhai::{Facts, Unit, check};
use crate::shell::runtime::Runtime;
use crate::source::Source;

pub fn script(runtime: &Runtime, source: &Rc<Source>) -> lisp::Result<()> {
    let ast = parse(runtime, source)?;
    functions::define_in_rhai(runtime, &ast, source);

    let facts = with_imports(runtime, source, &ast, Unit::Script);
    if let Some(mut scope) = runtime.rhai().scope_mut() {
        for name in &facts.outermost {
            scope.push(name, ());
        }
    }
    Ok(())
}

/// The module has no values for what it exports.
pub fn module(runtime: &Runtime, source: &Rc<Source>) -> lisp::Result<Rc<Module>> {
    let ast = parse(runtime, source)?;
    let facts = with_imports(runtime, source, &ast, Unit::Module);

    let mut module = Module::new();
    for name in facts.exported {
        module.set_var(name.as_str(), ());
    }
    for function in ast.iter_fn_def().filter(|it| it.access == FnAccess::Public) {
        module.set_script_fn(Rc::clone(function));
    }
    Ok(module.into())
}

fn with_imports(runtime: &Runtime, source: &Rc<Source>, ast: &AST, what: Unit) -> Facts {
    let importer = |name: &str| Some(modules::open(runtime, name, Some(source), Language::Rhai));
    check(runtime, source, ast, what, &importer)
}
