//! Who wrote the code that is being analysed. What a macro wrote gets no warning.

use super::analyze::{Analyzer, Position};
use crate::lisp::slips::Site;
use crate::lisp::{Meaning, Value};
use crate::source::Span;

/// The core's macros whose value is that of one of the forms in them.
const PASSING_ON: [&str; 13] = [
    "when",
    "when-not",
    "if-not",
    "cond",
    "case",
    "condp",
    "if-let",
    "when-let",
    "if-some",
    "when-some",
    "when-first",
    "->",
    "->>",
];

#[derive(Clone, Default)]
pub struct Origin {
    /// The innermost form that the user wrote, unless a macro of theirs has stepped in since.
    /// The core's macros do not count, since they leave each form in the role that it was given.
    pub place: Option<Span>,
    /// The innermost call of such a macro. A form from outside it is of the macro's own making.
    macro_call: Option<Span>,
    /// Whether a `catch` waits, so that a call may be there only to see whether it throws.
    pub is_tried: bool,
    /// Whether the code is there to fail.
    pub is_doomed: bool,
}

impl Origin {
    /// That of a top-level form.
    pub fn at(place: Span) -> Self {
        Self { place: Some(place), ..Self::default() }
    }

    /// Moves into a list.
    pub fn enter(&mut self, form: &Value) {
        let Some(span) = form.span() else { return };
        let is_argument = self.macro_call.as_ref().is_none_or(|call| {
            std::rc::Rc::ptr_eq(&call.source, &span.source)
                && call.bytes.contains(&span.bytes.start)
        });
        self.place = is_argument.then(|| span.clone());
    }
}

impl Analyzer<'_> {
    /// Moves from the call of a macro into its expansion, and gives the position of that.
    pub fn enter_expansion(&mut self, call: &[Value], position: Position) -> Position {
        let meaning = call.first().and_then(|head| self.lisp.resolve(head.as_name().ok()?));
        let passes_on = match meaning {
            Some(Meaning::Core(core)) => {
                let is_assertion = matches!(core.name, "clojure.test/is" | "clojure.test/are");
                self.origin.is_doomed |= is_assertion && call.iter().any(expects_exception);
                PASSING_ON.contains(&core.name)
            }
            _ => {
                self.origin.macro_call = self.origin.place.take().or(self.origin.macro_call.take());
                false
            }
        };
        if position.is_dropped() && !passes_on { Position::Inner } else { position }
    }

    /// The place for the doubts that the present call raises when it runs, if the user wrote it.
    pub fn site(&self) -> Option<Site> {
        Some(Site::new(self.origin.place.clone()?, self.lisp.host.clone()))
    }
}

/// The name at the head of a list.
pub fn head_of(form: &Value) -> Option<&'static str> {
    let Value::Seq(_) = form else { return None };
    crate::lisp::Cursor::new(form.clone()).ok()?.next().ok()??.symbol_name()
}

fn expects_exception(form: &Value) -> bool {
    matches!(head_of(form), Some("thrown?" | "thrown-with-msg?"))
}

fn surely_fails(call: &Value) -> bool {
    let is_by_zero = matches!(call.as_list().as_deref(), Ok([_, _, Value::Int(0)]));
    head_of(call) == Some("throw") || (head_of(call) == Some("/") && is_by_zero)
}

/// Whether a `try` with these forms only shows that one call fails, as an example or a test does.
/// With locals around it, a nested call is more likely work on data that may be bad.
pub fn is_there_to_fail(forms: &[Value], has_locals: bool) -> bool {
    let mut calls = Vec::new();
    let mut has_catch = false;
    for form in forms.iter().filter(|form| matches!(form, Value::Seq(_))) {
        match head_of(form) {
            Some("catch") => has_catch = true,
            Some("finally" | "println") if !calls.is_empty() => {}
            _ => calls.push(form),
        }
    }

    if has_catch && calls.last().is_some_and(|last| surely_fails(last)) {
        return true;
    }
    let [call] = calls[..] else { return false };
    let is_flat = call.as_list().is_ok_and(|items| items.iter().all(|it| head_of(it).is_none()));
    let is_block =
        matches!(head_of(call), Some("do" | "let" | "doseq" | "dotimes" | "when" | "loop"));
    has_catch && (is_flat || !(has_locals || is_block))
}
