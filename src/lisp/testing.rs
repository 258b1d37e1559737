//! What a runner of tests asks of `clojure.test`.

use super::core::collections::get;
use super::{Class, Error, Lisp, Result, Value};

impl Lisp {
    /// The names of the shared namespace's tests, in the order in which they were defined.
    pub fn test_names(&self) -> Result<Vec<String>> {
        let names = self.call_core("clojure.test/own-names*", &mut [])?;
        names.items()?.iter().map(Value::to_plain).collect()
    }

    /// Runs one of them within its fixtures, and gives an error for each assertion that failed.
    pub fn test_failures(&self, name: &str) -> Result<Vec<Error>> {
        let reports = self.call_core("clojure.test/failures*", &mut [Value::symbol(name)])?;
        reports.items()?.iter().map(failure).collect()
    }

    fn call_core(&self, name: &str, args: &mut [Value]) -> Result<Value> {
        self.eval(&Value::symbol(name))?.call(args)
    }
}

fn failure(report: &Value) -> Result<Error> {
    let part = |key| get(report, &Value::keyword(key)).map(Option::unwrap_or_default);
    let heading = part("heading")?.to_plain()?;
    let is_error = part("type")?.keyword_name() == Some("error");
    let error = match part("actual")? {
        Value::Exception(thrown) if is_error => {
            let mut error = Error(Box::new((*thrown).clone()));
            if !heading.is_empty() {
                error.message = format!("{heading}: {}", error.message);
            }
            error
        }
        actual => {
            const MOST_ITEMS: usize = 200;
            let expected = part("expected")?.printed(MOST_ITEMS)?;
            let actual = actual.printed(MOST_ITEMS)?;
            let heading = if heading.is_empty() { "assertion failed" } else { &heading };
            let message = format!("{heading}\nexpected: {expected}\n  actual: {actual}");
            Error::new(Class::Assertion, message)
        }
    };
    Ok(error.at(part("place")?.span()))
}
