//! A call that the user wrote, and that may raise a doubt while it runs.

use std::cell::Cell;
use std::rc::Weak;

use crate::lisp::{Error, Host};
use crate::source::Span;

/// A slip shows early or not at all, and a loop must not pay for the search on every round.
const MOST_LOOKS: u32 = 200;

pub struct Site {
    pub span: Span,
    host: Weak<dyn Host>,
    looks_left: Cell<u32>,
}

impl Site {
    pub fn new(span: Span, host: Weak<dyn Host>) -> Self {
        Self { span, host, looks_left: Cell::new(MOST_LOOKS) }
    }

    /// Whether it may still have something to say.
    #[inline(always)]
    pub fn is_alert(&self) -> bool {
        self.looks_left.get() > 0
    }

    /// Uses up one of its costly looks, if it has any left.
    pub fn take_look(&self) -> bool {
        self.looks_left.replace(self.looks_left.get().saturating_sub(1)) > 0
    }

    pub fn rest(&self) {
        self.looks_left.set(0);
    }

    pub fn warn(&self, doubt: Error) {
        self.rest();
        if let Some(host) = self.host.upgrade() {
            host.warn(doubt.at(Some(&self.span)));
        }
    }

    /// Runs a built-in, and shows here the doubt that it raises.
    pub fn claiming<T>(&self, call: impl FnOnce() -> T) -> T {
        let Some(host) = self.host.upgrade() else { return call() };

        // One that is still waiting came from a call without a place, such as `apply` makes.
        host.claim_doubt(None);
        let done = call();
        host.claim_doubt(Some(&self.span));
        done
    }
}
