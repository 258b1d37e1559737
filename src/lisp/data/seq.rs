//! Lists and lazy sequences, and the cursor that walks any collection.
//!
//! A lazy sequence is a cursor that has not been walked yet. If two hold it, each item is
//! remembered in a cell as it is computed. If only its consumer does, the consumer takes the cursor
//! over, so a pipeline allocates nothing for each item and runs in constant memory.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;

use super::{Meta, Value, Vector, drop_nested};
use crate::guard;
use crate::lisp::{Class, Error, Result};
use crate::source::Span;

pub struct Seq {
    state: RefCell<State>,
    /// The length of a list; none for any other sequence.
    length: Option<u32>,
    note: Option<Box<Note>>,
}

/// What few sequences have.
struct Note {
    span: Option<Span>,
    meta: Meta,
}

#[derive(Default)]
enum State {
    #[default]
    Empty,
    /// The first item, and any collection that holds the rest.
    Cell(Value, Value),
    Unwalked(Cursor),
    /// The body of a `lazy-seq`.
    Deferred(Value),
    Computing,
    Failed(Error),
}

/// Computes the next item. It may hold another cursor, and that another, to any depth.
pub struct Producer(Box<dyn FnMut() -> Result<Option<Value>>>);

impl Drop for Producer {
    fn drop(&mut self) {
        drop_nested(mem::replace(&mut self.0, Box::new(|| Ok(None))));
    }
}

/// A position in a collection.
#[derive(Default)]
pub enum Cursor {
    #[default]
    Done,
    Range {
        next: i64,
        step: i64,
        left: u64,
    },
    Vector(Rc<Vector>, usize),
    Text(Rc<String>, usize),
    Seq(Rc<Seq>),
    /// One collection's items, and the collections that follow.
    Chain(Box<(Cursor, std::vec::IntoIter<Value>)>),
    Computed(Producer),
}

impl Seq {
    fn value(state: State, length: Option<usize>, span: Option<Span>) -> Value {
        let length = length.and_then(|length| u32::try_from(length).ok());
        let note = span.map(|span| Box::new(Note { span: Some(span), meta: None }));
        Value::Seq(Rc::new(Seq { state: RefCell::new(state), length, note }))
    }

    pub fn with_meta(seq: &Rc<Seq>, meta: Meta) -> Value {
        let state = RefCell::new(State::Unwalked(Cursor::Seq(Rc::clone(seq))));
        let note = Some(Box::new(Note { span: seq.span().cloned(), meta }));
        Value::Seq(Rc::new(Seq { state, length: seq.length, note }))
    }

    pub fn meta(&self) -> Meta {
        self.note.as_ref()?.meta.clone()
    }

    /// Whether nothing is left to compute of its first item.
    pub fn is_realized(&self) -> bool {
        self.is_list() || matches!(*self.state.borrow(), State::Empty | State::Cell(..))
    }

    pub fn list(items: Vec<Value>, span: Option<Span>) -> Value {
        let length = items.len();
        Self::value(State::Unwalked(Cursor::from(items)), Some(length), span)
    }

    /// The sequence of what `step` gives, call after call, until it gives none.
    pub fn lazy(step: impl FnMut() -> Result<Option<Value>> + 'static) -> Value {
        Cursor::computed(step).into_seq()
    }

    pub fn deferred(body: Value) -> Value {
        Self::value(State::Deferred(body), None, None)
    }

    /// `item` in front of `rest`. Only `conj` keeps a list a list; `cons` does not.
    pub fn prepend(item: Value, rest: Value, stays_list: bool) -> Value {
        let (length, meta) = match &rest {
            Value::Nil => (Some(1), None),
            Value::Seq(list) if stays_list && let Some(length) = list.length => {
                (length.checked_add(1), list.meta())
            }
            _ => (None, None),
        };
        let note = meta.is_some().then(|| Box::new(Note { span: None, meta }));
        Value::Seq(Rc::new(Seq { state: RefCell::new(State::Cell(item, rest)), length, note }))
    }

    pub fn is_list(&self) -> bool {
        self.length.is_some()
    }

    pub fn span(&self) -> Option<&Span> {
        self.note.as_ref()?.span.as_ref()
    }

    /// The length, where it is known without walking.
    pub fn known_length(&self) -> Option<usize> {
        self.length.map(|length| length as usize).or_else(|| match &*self.state.borrow() {
            State::Unwalked(cursor) => cursor.known_length(),
            _ => None,
        })
    }

    /// Up to `most` items that are known without computing any, and whether there are no others.
    pub fn computed(self: &Rc<Self>, most: usize) -> (Vec<Value>, bool) {
        let mut items = Vec::new();
        let mut rest = Cursor::Seq(Rc::clone(self));
        while items.len() < most {
            let Cursor::Seq(seq) = &rest else {
                match rest.advance() {
                    Ok(Some(item)) => items.push(item),
                    end => return (items, end.is_ok()),
                }
                continue;
            };
            let next = match &*seq.state.borrow() {
                State::Empty => Some(Cursor::Done),
                State::Cell(first, after) => {
                    items.push(first.clone());
                    Some(match after {
                        Value::Seq(after) => Cursor::Seq(Rc::clone(after)),
                        _ => Cursor::Done,
                    })
                }
                State::Unwalked(Cursor::Seq(inner)) => Some(Cursor::Seq(Rc::clone(inner))),
                State::Unwalked(cursor) => cursor.copied(),
                _ => None,
            };
            let Some(next) = next else { break };
            rest = next;
        }
        (items, false)
    }

    /// The first item and the rest, computing them if need be.
    fn split(&self) -> Result<Option<(Value, Value)>> {
        loop {
            match &*self.state.borrow() {
                State::Empty => return Ok(None),
                State::Cell(first, rest) => return Ok(Some((first.clone(), rest.clone()))),
                State::Failed(error) => return Err(error.clone()),
                State::Computing => {
                    let message = "a lazy sequence needs its own value";
                    return Err(Error::new(Class::IllegalState, message));
                }
                State::Unwalked(_) | State::Deferred(_) => {}
            }
            let computed = match self.state.replace(State::Computing) {
                State::Deferred(body) => match body.call(&mut []).and_then(Cursor::new) {
                    Ok(cursor) => Ok(cursor.into_state()),
                    Err(error) => Err((State::Deferred(body), error)),
                },
                State::Unwalked(mut cursor) => match cursor.advance() {
                    Ok(Some(first)) => Ok(State::Cell(first, cursor.into_seq())),
                    Ok(None) => Ok(State::Empty),
                    Err(error) => Err((State::Failed(for_later_readers(&error)), error)),
                },
                done => Ok(done),
            };
            match computed {
                Ok(state) => *self.state.borrow_mut() = state,
                Err((state, error)) => {
                    *self.state.borrow_mut() = state;
                    return Err(error);
                }
            }
            guard::check()?;
        }
    }
}

/// A cursor that failed midway has lost its place, so its sequence must never go on from there.
fn for_later_readers(error: &Error) -> Error {
    if error.stop.is_none() {
        return error.clone();
    }
    Error::new(Class::IllegalState, "this lazy sequence was stopped while it was being computed")
        .with_help("the items before this one are kept; define it again to go further")
}

impl Drop for Seq {
    fn drop(&mut self) {
        let mut state = self.state.take();
        // A long chain is unlinked in a loop.
        while let State::Cell(_, Value::Seq(rest)) = &mut state
            && let Some(rest) = Rc::get_mut(rest)
        {
            let after = rest.state.take();
            drop_nested(mem::replace(&mut state, after));
        }
        if !matches!(state, State::Empty) {
            drop_nested(state);
        }
    }
}

impl From<Vec<Value>> for Cursor {
    fn from(items: Vec<Value>) -> Self {
        Cursor::Vector(Rc::new(items.into()), 0)
    }
}

impl Cursor {
    pub fn computed(step: impl FnMut() -> Result<Option<Value>> + 'static) -> Self {
        Cursor::Computed(Producer(Box::new(step)))
    }

    pub fn new(collection: Value) -> Result<Self> {
        Ok(match collection {
            Value::Nil => Cursor::Done,
            Value::Vector(vector) | Value::Queue(vector) => Cursor::Vector(vector, 0),
            Value::Str(text) => Cursor::Text(text, 0),
            Value::Seq(seq) => Cursor::entering(seq),
            Value::Map(map) => {
                Cursor::over(map.entries().map(|(key, value)| Value::entry(key, value)))
            }
            Value::Set(set) => Cursor::over(set.entries().map(|(member, _)| member)),
            other => {
                let message = format!("expected a collection, but got {}", other.describe());
                return Err(Error::argument(message));
            }
        })
    }

    pub fn over(mut items: impl Iterator<Item = Value> + 'static) -> Self {
        Cursor::computed(move || Ok(items.next()))
    }

    fn entering(mut seq: Rc<Seq>) -> Self {
        if let Some(only) = Rc::get_mut(&mut seq) {
            if let State::Unwalked(cursor) = only.state.get_mut() {
                return mem::take(cursor);
            }
        } else if let State::Unwalked(cursor) = &*seq.state.borrow()
            && let Some(copy) = cursor.copied()
        {
            return copy;
        }
        Cursor::Seq(seq)
    }

    pub fn chain(collections: Vec<Value>) -> Self {
        Cursor::Chain(Box::new((Cursor::Done, collections.into_iter())))
    }

    /// A second cursor at the same place, if walking computes nothing.
    fn copied(&self) -> Option<Self> {
        match self {
            Cursor::Done => Some(Cursor::Done),
            &Cursor::Range { next, step, left } => Some(Cursor::Range { next, step, left }),
            Cursor::Vector(vector, index) => Some(Cursor::Vector(Rc::clone(vector), *index)),
            Cursor::Text(text, at) => Some(Cursor::Text(Rc::clone(text), *at)),
            Cursor::Seq(_) | Cursor::Chain(_) | Cursor::Computed(_) => None,
        }
    }

    pub fn known_length(&self) -> Option<usize> {
        match self {
            Cursor::Done => Some(0),
            Cursor::Range { left, .. } => usize::try_from(*left).ok(),
            Cursor::Vector(vector, index) => Some(vector.len() - index),
            Cursor::Seq(seq) => seq.length.map(|length| length as usize),
            Cursor::Text(..) | Cursor::Chain(_) | Cursor::Computed(_) => None,
        }
    }

    /// The next item. This is where every walk meets the limits.
    #[inline]
    pub fn next(&mut self) -> Result<Option<Value>> {
        guard::check()?;
        self.advance()
    }

    #[inline]
    fn advance(&mut self) -> Result<Option<Value>> {
        match self {
            Cursor::Done | Cursor::Range { left: 0, .. } => Ok(None),
            Cursor::Range { next, step, left } => {
                *left -= 1;
                Ok(Some(Value::Int(mem::replace(next, next.wrapping_add(*step)))))
            }
            Cursor::Vector(vector, index) => {
                let item = vector.get(*index).cloned();
                *index += usize::from(item.is_some());
                Ok(item)
            }
            Cursor::Computed(step) => {
                let item = step.0()?;
                if item.is_none() {
                    *self = Cursor::Done;
                }
                Ok(item)
            }
            Cursor::Text(text, at) => {
                let c = text[*at..].chars().next();
                *at += c.map_or(0, char::len_utf8);
                Ok(c.map(Value::from))
            }
            Cursor::Seq(_) => self.advance_in_seq(),
            Cursor::Chain(_) => self.advance_in_chain(),
        }
    }

    /// The last collection takes the chain's place, so that a recursive `concat` builds no tower.
    fn advance_in_chain(&mut self) -> Result<Option<Value>> {
        while let Cursor::Chain(chain) = self {
            let (current, following) = &mut **chain;
            if let Some(item) = current.next()? {
                return Ok(Some(item));
            }
            let next = Cursor::new(following.next().into())?;
            if following.len() == 0 { *self = next } else { *current = next }
        }
        self.next()
    }

    fn advance_in_seq(&mut self) -> Result<Option<Value>> {
        while let Cursor::Seq(seq) = self {
            // With no other holder there is nothing to remember.
            if let Some(State::Deferred(body)) = Rc::get_mut(seq).map(|only| only.state.get_mut()) {
                let collection = body.call(&mut [])?;
                *self = Cursor::new(collection)?;
                continue;
            }
            let Some((first, rest)) = seq.split()? else { return Ok(None) };
            *self = Cursor::Done;
            *self = Cursor::new(rest)?;
            return Ok(Some(first));
        }
        self.advance()
    }

    /// Moves past `count` items, or to the end.
    pub fn skip(&mut self, mut count: usize) -> Result<()> {
        while count > 0 {
            match self {
                Cursor::Vector(vector, index) => {
                    *index = index.saturating_add(mem::take(&mut count)).min(vector.len())
                }
                Cursor::Range { next, step, left } => {
                    let passed = (mem::take(&mut count) as u64).min(*left);
                    (*next, *left) =
                        (next.wrapping_add(step.wrapping_mul(passed as i64)), *left - passed);
                }
                _ => count = if self.next()?.is_some() { count - 1 } else { 0 },
            }
        }
        Ok(())
    }

    #[inline]
    pub fn for_each(mut self, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
        while let Some(item) = self.next()? {
            visit(item)?;
        }
        Ok(())
    }

    pub fn collect(self) -> Result<Vec<Value>> {
        let mut items = Vec::with_capacity(self.known_length().unwrap_or(0).min(1 << 16));
        self.for_each(|item| {
            items.push(item);
            Ok(())
        })?;
        Ok(items)
    }

    fn into_state(mut self) -> State {
        if let Cursor::Seq(seq) = &mut self
            && let Some(only) = Rc::get_mut(seq)
        {
            return only.state.take();
        }
        State::Unwalked(self)
    }

    /// What is left, as a sequence.
    pub fn into_seq(self) -> Value {
        match self {
            Cursor::Seq(seq) => Value::Seq(seq),
            cursor => Seq::value(State::Unwalked(cursor), None, None),
        }
    }

    /// The same, but what is known to be nothing is the empty list, as in Clojure.
    pub fn into_seq_or_empty_list(self) -> Value {
        if self.known_length() == Some(0) { self.into_list() } else { self.into_seq() }
    }

    /// What is left of a list, as a list.
    pub fn into_list(self) -> Value {
        let length = self.known_length();
        match self {
            Cursor::Seq(seq) => Value::Seq(seq),
            cursor => Seq::value(State::Unwalked(cursor), length, None),
        }
    }

    /// Whether nothing is left. The next item is computed, and kept.
    pub fn is_at_end(&mut self) -> Result<bool> {
        if let Cursor::Chain(_) | Cursor::Computed(_) = self
            && let Value::Seq(seq) = mem::take(self).into_seq()
        {
            *self = Cursor::Seq(seq);
        }
        match self {
            Cursor::Seq(seq) => Ok(seq.split()?.is_none()),
            Cursor::Text(text, at) => Ok(*at == text.len()),
            _ => Ok(self.known_length() == Some(0)),
        }
    }

    /// What is left as a sequence, or nil if nothing is.
    pub fn into_seq_or_nil(mut self) -> Result<Value> {
        Ok(if self.is_at_end()? { Value::Nil } else { self.into_seq() })
    }
}
