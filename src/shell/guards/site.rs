//! A guarded place in a source, and how it reports.

use std::cell::Cell;
use std::rc::Rc;

use rhai::{EvalAltResult, Position};

use crate::builtins::Context;
use crate::lisp::Error;
use crate::shell::rhai::span;
use crate::shell::runtime::{Runtime, Warnings};
use crate::source::{Source, Span};

pub struct Site {
    context: Rc<Context>,
    pub warnings: Rc<Warnings>,
    source: Rc<Source>,
    at: Position,
    /// Set once it has warned, so that a loop does not word the same warning again and again.
    pub is_quiet: Cell<bool>,
}

impl Site {
    pub fn new(runtime: &Runtime, source: &Rc<Source>, at: Position) -> Self {
        Self {
            context: Rc::clone(runtime.context()),
            warnings: Rc::clone(&runtime.warnings),
            source: Rc::clone(source),
            at,
            is_quiet: Cell::new(false),
        }
    }

    pub fn span(&self) -> Option<Span> {
        span(Some(&self.source), self.at)
    }

    #[cold]
    pub fn fail(&self, error: Error) -> Box<EvalAltResult> {
        self.context.raise(error.at(self.span().as_ref()))
    }

    #[cold]
    pub fn warn(&self, doubt: Error) {
        self.is_quiet.set(true);
        self.warnings.warn(doubt.at(self.span().as_ref()));
    }

    /// Gives its place to the doubt that a built-in has just raised, if there is one.
    pub fn claim_doubt(&self) {
        if self.context.doubt.borrow().is_some() {
            self.warnings.claim_doubt(self.span().as_ref());
        }
    }
}
