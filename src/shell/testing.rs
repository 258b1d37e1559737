//! The tests in a file: Rhai's `fn test_…`, or the Lisp's `deftest`.

use std::rc::Rc;

use rhai::ScriptFuncDef;

use super::bridge::functions;
use super::runtime::Runtime;
use super::{Error, Language, Shell, loading};
use crate::lisp;
use crate::source::Source;

pub struct Test {
    pub name: String,
    language: Language,
    /// A function with parameters cannot be run as a test.
    pub is_runnable: bool,
}

impl Shell {
    /// Runs a test file's own code, and gives its tests in the order in which they are written.
    pub(crate) fn load_tests(&mut self, source: Source) -> Result<Vec<Test>, Error> {
        let runtime = &self.runtime;
        let language = Language::of_script(&source, None);
        let source = Rc::new(source);
        runtime.guarded(|| {
            runtime.lisp().has_runner.set(true);
            loading::run(runtime, &source, language)?;
            if language == Language::Rhai {
                return rhai_tests(runtime, &source);
            }
            let test = |name| Test { name, language, is_runnable: true };
            Ok(runtime.lisp().test_names()?.into_iter().map(test).collect())
        })
    }

    /// All that went wrong in one of the tests that were loaded.
    pub(crate) fn run_test(&self, test: &Test) -> Vec<Error> {
        let runtime = &self.runtime;
        let failures = runtime.guarded(|| match test.language {
            Language::Rhai => functions::call_by_name(runtime, &test.name, &[]).map(|_| Vec::new()),
            Language::Lisp => runtime.lisp().test_failures(&test.name),
        });
        failures.map_or_else(|error| vec![error], |all| all.into_iter().map(Error::from).collect())
    }
}

fn rhai_tests(runtime: &Runtime, source: &Rc<Source>) -> lisp::Result<Vec<Test>> {
    let ast = loading::parse(runtime, source)?;
    let mut functions: Vec<_> =
        ast.iter_fn_def().filter(|it| it.name.starts_with("test_")).collect();
    functions.sort_by_key(|function| function.body.start_position());
    let test = |function: &Rc<ScriptFuncDef>| Test {
        name: function.name.to_string(),
        language: Language::Rhai,
        is_runnable: function.params.is_empty(),
    };
    Ok(functions.into_iter().map(test).collect())
}
