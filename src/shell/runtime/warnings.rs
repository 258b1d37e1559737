//! Warnings: each is shown once for its place, on the error output, and changes nothing else.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::builtins::Context;
use crate::lisp::{self, ErrorKind};
use crate::shell::Error;
use crate::source::Span;

pub struct Warnings {
    context: Rc<Context>,
    pub told: RefCell<Told>,
    pub shown: Cell<Shown>,
    /// The errors that checks have found in the running code, which the run may yet meet itself.
    foreseen: RefCell<Vec<lisp::Error>>,
}

/// Which warnings are shown. Code that is run again would only repeat its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shown {
    None,
    /// Those that depend on the values, which may be others this time.
    OfValues,
    #[default]
    All,
}

/// The warnings that have been shown.
#[derive(Default)]
pub struct Told {
    places: FxHashSet<Place>,
    pub messages: Vec<String>,
}

#[derive(PartialEq, Eq, Hash)]
enum Place {
    /// The line's text tells an edited file from what it was.
    InSource { file: String, first_line: usize, start: usize, line: String },
    /// A warning without a place is known by its words.
    Nowhere(String),
}

impl Place {
    fn of(slip: &lisp::Error) -> Self {
        let Some(span) = slip.place() else { return Self::Nowhere(slip.message.clone()) };
        Self::InSource {
            file: span.source.name.clone(),
            first_line: span.source.first_line,
            start: span.bytes.start,
            line: span.source.text[span.line_bytes()].to_owned(),
        }
    }
}

impl Warnings {
    pub fn new(context: Rc<Context>) -> Self {
        Self {
            context,
            told: RefCell::default(),
            shown: Cell::default(),
            foreseen: RefCell::default(),
        }
    }

    pub fn warn(&self, slip: lisp::Error) {
        let is_new = self.shown.get() != Shown::None
            && self.told.borrow_mut().places.insert(Place::of(&slip));
        if is_new {
            self.told.borrow_mut().messages.push(slip.message.clone());
            let text = Error::from(slip).into_warning().to_text();
            // A warning that cannot be written is no reason to stop.
            let _ = self.context.console.show_error(&text);
        }
    }

    /// Whether it is worth checking code before it runs.
    pub fn is_foreseeing(&self) -> bool {
        self.shown.get() == Shown::All
    }

    /// Shows a doubt at once. An error waits for the end of the run, so that it is not told twice.
    pub fn foresee(&self, slip: lisp::Error) {
        match slip.kind {
            _ if !self.is_foreseeing() => {}
            ErrorKind::Doubt => self.warn(slip),
            _ => self.foreseen.borrow_mut().push(slip),
        }
    }

    /// Shows the doubt that a built-in has just raised, if any, at the place of its call.
    pub fn claim_doubt(&self, call: Option<&Span>) {
        if let Some(doubt) = self.context.doubt.take() {
            self.warn(doubt.at(call));
        }
    }

    /// Shows all that still waits, but for what is on the line of the run's own `failure`.
    pub(super) fn end_run(&self, failure: Option<&lisp::Error>) {
        self.claim_doubt(None);

        let failed_at = failure.filter(|error| error.stop.is_none()).and_then(lisp::Error::place);
        for slip in self.foreseen.take() {
            let is_met = slip.place().zip(failed_at).is_some_and(|(a, b)| share_a_line(a, b));
            if !is_met {
                self.warn(slip);
            }
        }
    }
}

fn share_a_line(a: &Span, b: &Span) -> bool {
    a.source.name == b.source.name && a.line_and_column().0 == b.line_and_column().0
}
