//! What a Rhai test asserts. The Lisp has `assert` and `clojure.test`.

use rhai::Dynamic;

use super::errors::Raised;
use super::{Call, CallResult, builtins, notation};
use crate::lisp::{Class, Error};

/// How many items of a value a failure shows.
const MOST_ITEMS: usize = 200;

builtins! {
    /// An error unless the condition is true.
    assert("condition", "message?"), in_lisp: Absent;
    > "assert(1 < 2)" > "(assert (< 1 2))" = ""
    |call| match call.given(0).bool()? {
        true => Ok(Dynamic::UNIT),
        false => fail(call, 1, String::new()),
    };

    /// An error that shows both values, unless they are equal by `==`.
    assert_eq("got", "expected", "message?"), in_lisp: Absent;
    > "assert_eq(rounds(1), [1, 2, 3])" > "(assert (= (rounds 1) [1 2 3]))" = ""
    |call| {
        let [got, expected] = [0, 1].map(|index| call.given(index).value.flatten_clone());
        if call.rhai.call_native_fn("==", (got.clone(), expected.clone())).unwrap_or(false) {
            return Ok(Dynamic::UNIT);
        }
        let [got, expected] = [got, expected].map(|it| notation::written(call.rhai, &it, MOST_ITEMS));
        fail(call, 2, format!("\nexpected: {expected}\n     got: {got}"))
    };
}

/// The script's own message is the argument at `index`.
fn fail(call: &Call, index: usize, details: String) -> CallResult {
    let own =
        call.given(index).present().map(|it| format!(": {}", notation::plain(call.rhai, it.value)));
    let message = format!("assertion failed{}{details}", own.unwrap_or_default());
    Err(Raised(Error::new(Class::Assertion, message)).into())
}
