//! What Rhai can do with a Lisp value that it has no form of: print it, and compare it.

use std::cmp::Ordering;

use rhai::{Engine, EvalAltResult};

use super::convert::LispOnly;
use crate::builtins::PRINTING;
use crate::lisp::{self, Value};

type Comparison = fn(&Value, &Value) -> lisp::Result<bool>;

fn ordered(a: &Value, b: &Value, holds: fn(Ordering) -> bool) -> lisp::Result<bool> {
    Ok(lisp::compare_numbers(a, b)?.is_some_and(holds))
}

/// Left to itself, Rhai would call a big integer neither less nor greater than any other number.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("==", lisp::equal),
    ("!=", |a, b| lisp::equal(a, b).map(|is_equal| !is_equal)),
    ("<", |a, b| ordered(a, b, Ordering::is_lt)),
    ("<=", |a, b| ordered(a, b, Ordering::is_le)),
    (">", |a, b| ordered(a, b, Ordering::is_gt)),
    (">=", |a, b| ordered(a, b, Ordering::is_ge)),
];

pub fn install(engine: &mut Engine) {
    engine.register_type_with_name::<LispOnly>("lisp value");
    for name in PRINTING {
        engine.register_fn(name, |handle: &mut LispOnly| match &handle.0 {
            Value::Big(whole) => whole.to_string(),
            other => other.glimpse(),
        });
    }
    for (operator, compare) in COMPARISONS {
        let ask = move |a: Value, b: Value| -> Result<bool, Box<EvalAltResult>> {
            compare(&a, &b).map_err(|error| error.message.as_str().into())
        };
        engine
            .register_fn(operator, move |a: LispOnly, b: LispOnly| ask(a.0, b.0))
            .register_fn(operator, move |a: LispOnly, b: i64| ask(a.0, Value::Int(b)))
            .register_fn(operator, move |a: LispOnly, b: f64| ask(a.0, b.into()))
            .register_fn(operator, move |a: i64, b: LispOnly| ask(Value::Int(a), b.0))
            .register_fn(operator, move |a: f64, b: LispOnly| ask(a.into(), b.0));
    }
}
