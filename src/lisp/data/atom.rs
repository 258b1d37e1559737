//! A place whose value can change.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Value, drop_nested};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AtomKind {
    Atom,
    Volatile,
    /// A `delay` that still holds its body.
    Pending,
    Delayed,
    /// It holds a collection, through which it is counted and looked into.
    Transient,
}

pub struct Atom {
    pub value: RefCell<Value>,
    pub kind: Cell<AtomKind>,
    /// Nil, or a map of any of `:validator`, `:watches` and `:meta`.
    pub notes: RefCell<Value>,
}

impl Atom {
    pub fn new(kind: AtomKind, value: Value) -> Rc<Self> {
        Rc::new(Self { value: value.into(), kind: kind.into(), notes: RefCell::default() })
    }

    pub fn get(&self) -> Value {
        self.value.borrow().clone()
    }

    pub fn note(&self, key: &str) -> Value {
        let Value::Map(notes) = &*self.notes.borrow() else { return Value::Nil };
        notes.get(&Value::keyword(key)).ok().flatten().cloned().into()
    }

    /// Whether `atom` made it.
    pub fn is_plain(&self) -> bool {
        self.kind.get() == AtomKind::Atom
    }

    pub fn is_transient(&self) -> bool {
        self.kind.get() == AtomKind::Transient
    }
}

impl Drop for Atom {
    fn drop(&mut self) {
        drop_nested((self.value.take(), self.notes.take()));
    }
}
