//! An account of what running code does, as data.
//!
//! Like the limits, a recording belongs to the thread that evaluates. Code reports to it only if it
//! was made for that, so nothing is spent while none is being made.

mod text;

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::rc::Rc;

use crate::source::Span;

/// How many steps are kept of a long run's start, and as many of its end.
const MOST_KEPT: usize = 2_000;
/// How many items of a value are shown.
pub const MOST_ITEMS: usize = 12;
/// Stands for a value in the text of a call.
pub const HOLE: &str = "\0";

/// A value as it is written.
#[derive(Clone)]
pub enum Shown {
    Text(String),
    /// A lazy sequence, which can be written only once it has been computed.
    Later(Rc<dyn Fn() -> String>),
}

impl fmt::Display for Shown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => out.write_str(text),
            Self::Later(write) => out.write_str(&write()),
        }
    }
}

pub type Bindings = Vec<(Rc<str>, Shown)>;

#[derive(Clone)]
pub enum Event {
    /// It is written as its language writes a call.
    Call { function: Rc<str>, args: Vec<Shown>, is_lisp: bool },
    /// The end of the innermost call that is still open.
    Result { function: Rc<str>, value: Shown },
    /// Only the innermost call that an error ends has this.
    Failure { function: Rc<str> },
    /// An operator or a built-in's call, with a [`HOLE`] for each operand. It has no value if it failed.
    Part { pattern: Rc<str>, operands: Vec<Shown>, value: Option<Shown> },
    /// Names that were given a value, or another one.
    Bindings(Bindings),
    /// Counted from 1.
    Turn { number: usize, bindings: Bindings },
    /// That of an `if` or a `while`.
    Test { code: Rc<str>, holds: bool },
    /// The way that was taken where there is no one test to show.
    Branch { code: Rc<str> },
    /// What the code wrote to its output.
    Printed(String),
}

#[derive(Clone)]
pub struct TraceStep {
    /// Its place in the whole run, counted from 0.
    pub number: usize,
    /// How many calls and turns it is inside.
    pub depth: usize,
    pub event: Event,
    pub span: Option<Span>,
}

#[derive(Default)]
pub struct Trace {
    pub first: Vec<TraceStep>,
    /// Those after `first`, or the last of them.
    pub last: VecDeque<TraceStep>,
    pub length: usize,
    /// If the run ended in an error, the calls that led to it.
    pub way_to_error: Vec<TraceStep>,
}

#[derive(Default)]
struct Recording {
    trace: Trace,
    depth: usize,
    calls: Vec<TraceStep>,
    /// The turns so far of each loop that is running.
    loops: Vec<usize>,
    /// The operands so far of each part that is running, by their places.
    operands: Vec<BTreeMap<usize, Shown>>,
}

thread_local! {
    static RECORDING: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

fn with<T>(work: impl FnOnce(&mut Recording) -> T) -> Option<T> {
    RECORDING.with_borrow_mut(|recording| recording.as_mut().map(work))
}

pub fn is_on() -> bool {
    with(|_| ()).is_some()
}

/// Runs `work`, and gives the account of it.
pub fn record<T>(work: impl FnOnce() -> T) -> (T, Trace) {
    let outer = RECORDING.replace(Some(Recording::default()));
    let done = work();
    (done, RECORDING.replace(outer).unwrap_or_default().trace)
}

impl Recording {
    fn add(&mut self, event: Event, span: Option<&Span>) -> &TraceStep {
        let Trace { first, last, length, way_to_error } = &mut self.trace;
        let step = TraceStep { number: *length, depth: self.depth, event, span: span.cloned() };
        *length += 1;
        way_to_error.clear();
        if first.len() < MOST_KEPT {
            return first.push_mut(step);
        }
        last.drain(..(last.len() + 1).saturating_sub(MOST_KEPT));
        last.push_back_mut(step)
    }
}

pub fn note(event: Event, span: Option<&Span>) {
    with(|recording| _ = recording.add(event, span));
}

/// Runs a function's body as a call. `outcome` gives the value that it ended with, if it did not fail.
pub fn call<T>(
    (function, args, is_lisp): (&Rc<str>, Vec<Shown>, bool),
    span: Option<&Span>,
    body: impl FnOnce() -> T,
    outcome: impl FnOnce(&T) -> Option<Shown>,
) -> T {
    with(|recording| {
        let step =
            recording.add(Event::Call { function: function.clone(), args, is_lisp }, span).clone();
        recording.calls.push(step);
        recording.depth += 1;
    });
    let done = body();
    let value = outcome(&done);
    let function = function.clone();
    with(|recording| {
        match value {
            Some(value) => _ = recording.add(Event::Result { function, value }, None),
            None if recording.trace.way_to_error.is_empty() => {
                recording.add(Event::Failure { function }, None);
                recording.trace.way_to_error = recording.calls.clone();
            }
            None => {}
        }
        recording.calls.pop();
        recording.depth = recording.depth.saturating_sub(1);
    });
    done
}

/// Runs a part, and gives what it has told to [`operand`].
pub fn with_operands<T>(run: impl FnOnce() -> T) -> (T, Vec<Shown>) {
    with(|recording| recording.operands.push(BTreeMap::new()));
    let done = run();
    let operands = with(|recording| recording.operands.pop()).flatten();
    (done, operands.unwrap_or_default().into_values().collect())
}

pub fn operand(place: usize, value: Shown) {
    with(|recording| recording.operands.last_mut()?.insert(place, value));
}

/// Tells of a part that has ended, unless an operand failed or `function` has told of itself.
pub fn part(
    (function, pattern): (&str, &Rc<str>),
    operands: Vec<Shown>,
    value: Option<Shown>,
    span: Option<&Span>,
) {
    with(|recording| {
        let Trace { first, last, way_to_error, .. } = &recording.trace;
        let is_told = match last.back().or(first.last()) {
            _ if value.is_none() => !way_to_error.is_empty(),
            Some(TraceStep { event: Event::Result { function: ended, .. }, depth, .. }) => {
                *depth > recording.depth && ended.replace('-', "_") == function.replace('-', "_")
            }
            _ => false,
        };
        if !is_told && operands.len() == pattern.matches(HOLE).count() {
            recording.add(Event::Part { pattern: pattern.clone(), operands, value }, span);
        }
    });
}

/// Runs a loop, whose turns are counted afresh.
pub fn repeating<T>(all_turns: impl FnOnce() -> T) -> T {
    with(|recording| recording.loops.push(0));
    let done = all_turns();
    with(|recording| recording.loops.pop());
    done
}

pub fn turn<T>(bindings: Bindings, span: Option<&Span>, body: impl FnOnce() -> T) -> T {
    with(|recording| {
        let turns = recording.loops.pop().unwrap_or(0) + 1;
        recording.loops.push(turns);
        recording.add(Event::Turn { number: turns, bindings }, span);
        recording.depth += 1;
    });
    let done = body();
    with(|recording| recording.depth = recording.depth.saturating_sub(1));
    done
}

/// Code on one line, cut short if it is long.
pub fn excerpt(code: &str) -> Rc<str> {
    const MOST_CHARS: usize = 50;
    let mut line = code.split_whitespace().take(MOST_CHARS).collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(MOST_CHARS) {
        line.replace_range(end.., "…");
    }
    line.into()
}
