//! Regular expressions for Rhai, which has none. They are the Lisp's.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::errors::Raised;
use super::values::list_of;
use super::{Call, CallResult};
use crate::lisp::core::patterns::every_match;
use crate::lisp::{self, Value};

const MOST_KEPT: usize = 32;

thread_local! {
    /// A script tries the same few on every line, and compiling takes far longer than a search.
    static COMPILED: RefCell<BTreeMap<String, Value>> = const { RefCell::new(BTreeMap::new()) };
}

pub fn matches(call: &Call) -> CallResult {
    let text = call.given(0).text()?;
    let regex = compiled(call.given(1).text()?).map_err(Raised)?;

    let found = every_match(&regex, &text).map_err(Raised)?;
    Ok(list_of(found, |groups| list_of(groups, |group| group.map(Into::into).unwrap_or_default())))
}

fn compiled(pattern: String) -> lisp::Result<Value> {
    COMPILED.with_borrow_mut(|kept| {
        if let Some(regex) = kept.get(&pattern) {
            return Ok(regex.clone());
        }

        let regex = lisp::regex(&pattern)?;
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        kept.insert(pattern, regex.clone());
        Ok(regex)
    })
}
