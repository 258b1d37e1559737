//! The tests in a file: Rhai's `fn test_…`, or the Lisp's `deftest`.

use std::rc::Rc;

use super::answer::Held;
use super::{Error, Language, Shell, functions};
use crate::source::Source;

pub struct Test {
    pub name: String,
    /// A function with parameters cannot be run as a test.
    pub is_runnable: bool,
}

impl Shell {
    /// Runs a test file's own code, and gives its tests in the order in which they are written.
    pub(crate) fn load_tests(&mut self, source: Source) -> Result<Vec<Test>, Error> {
        let runtime = &self.runtime;
        let source = Rc::new(source);
        runtime.guarded(|| {
            runtime.run(&source, Language::Rhai, super::Afterwards::GoesOn)?;
            let ast = runtime.compile(&source)?;
            let mut functions: Vec<_> =
                ast.iter_fn_def().filter(|function| function.name.starts_with("test_")).collect();
            functions.sort_by_key(|function| function.body.start_position());
            let test = |function: &Rc<rhai::ScriptFuncDef>| Test {
                name: function.name.to_string(),
                is_runnable: function.params.is_empty(),
            };
            Ok(functions.into_iter().map(test).collect())
        })
    }

    /// All that went wrong in one of the tests that were loaded.
    pub(crate) fn run_test(&self, name: &str) -> Vec<Error> {
        let runtime = &self.runtime;
        let ran: Result<Held, _> = runtime.guarded(|| functions::call_by_name(runtime, name, &[]));
        Vec::from_iter(ran.err())
    }
}
