//! Global names.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::data::{Meta, Name};
use super::{Class, Error, Result, Value};
use crate::source::Span;

/// Fetches the value of one of the host's variables.
pub type Fetch = Rc<dyn Fn() -> Result<Value>>;

#[derive(Clone, Default)]
enum Content {
    #[default]
    Unbound,
    Ready(Value),
    /// A variable of the host, converted only if it is read.
    Unfetched(Fetch),
}

/// What a global name stands for. Compiled code holds the var, so it sees every redefinition.
#[derive(Default)]
pub struct Var {
    pub name: Name,
    pub namespace: Name,
    content: RefCell<Content>,
    /// Rhai keeps variables and functions apart, so a name may have a function beside its value.
    function: RefCell<Option<Value>>,
    pub is_macro: Cell<bool>,
    /// Whether a function refers to it, and so may read it at any later time.
    pub is_in_code: Cell<bool>,
    /// Whether it only stands for a built-in or a core function, which no `def` has replaced.
    pub is_borrowed: Cell<bool>,
    pub doc: RefCell<Option<String>>,
    pub meta: RefCell<Meta>,
    /// The form that defined it.
    pub span: RefCell<Option<Span>>,
}

impl Var {
    pub fn new(namespace: Name, name: Name) -> Rc<Self> {
        Rc::new(Self { name, namespace, ..Self::default() })
    }

    pub fn is_bound(&self) -> bool {
        !matches!(*self.content.borrow(), Content::Unbound) && !self.is_borrowed.get()
    }

    /// Gives the var another value for as long as the result is kept.
    pub fn rebind(self: &Rc<Self>, value: Value) -> Rebinding {
        let function = self.function.replace(value.is_function().then(|| value.clone()));
        let content = self.content.replace(Content::Ready(value));
        Rebinding { var: Rc::clone(self), content, function }
    }

    /// Replaces all that the name stood for, as `def` does.
    pub fn define(&self, value: Value) {
        self.function.replace(value.is_function().then(|| value.clone()));
        self.content.replace(Content::Ready(value));
        self.is_macro.set(false);
        self.is_borrowed.set(false);
    }

    /// Replaces the name's function, and leaves a value of another kind alone.
    pub fn define_function(&self, function: Value) {
        if self.holds_data() {
            self.function.replace(Some(function));
        } else {
            self.define(function);
        }
    }

    /// Points the name at a variable of the host. It keeps its function, unless the variable holds one.
    pub fn link(&self, fetch: Fetch, holds_function: bool) {
        self.content.replace(Content::Unfetched(fetch));
        if holds_function {
            self.function.replace(None);
        }
    }

    /// Whether the name has a value that is not known to be a function.
    pub fn holds_data(&self) -> bool {
        match &*self.content.borrow() {
            Content::Unbound => false,
            Content::Ready(value) => !value.is_function(),
            Content::Unfetched(_) => true,
        }
    }

    /// Whether its own value or function can be called, now or once it is defined.
    pub fn may_be_called(&self) -> bool {
        let value = match &*self.content.borrow() {
            Content::Unbound => return true,
            Content::Ready(value) => value.clone(),
            Content::Unfetched(_) => Value::Nil,
        };
        let is_lookup =
            matches!(value, Value::Map(_) | Value::Set(_) | Value::Vector(_) | Value::Keyword(_));
        is_lookup || self.function().is_some()
    }

    pub fn is_unfetched(&self) -> bool {
        matches!(*self.content.borrow(), Content::Unfetched(_))
    }

    /// Keeps the value of the host's variable, until it is linked again.
    pub fn keep_fetched(&self, value: Value) {
        self.content.replace(Content::Ready(value));
    }

    pub fn function(&self) -> Option<Value> {
        self.function.borrow().clone()
    }

    /// Whether it has a function that takes so many arguments.
    pub fn accepts(&self, count: usize) -> bool {
        self.function().is_some_and(|function| function.accepts(count))
    }

    /// What a call of the name calls.
    #[inline]
    pub fn callee(&self) -> Result<Value> {
        if let Some(Value::Closure(closure)) = &*self.function.borrow() {
            return Ok(Value::Closure(Rc::clone(closure)));
        }
        self.function().map_or_else(|| self.value(), Ok)
    }

    #[inline]
    pub fn value(&self) -> Result<Value> {
        let content = self.content.borrow().clone();
        match content {
            Content::Ready(value) => Ok(value),
            Content::Unfetched(fetch) => {
                let value = fetch()?;
                self.keep_fetched(value.clone());
                Ok(value)
            }
            Content::Unbound => Err(Error::new(
                Class::IllegalState,
                format!("`{}` is declared, but has no value yet", self.name),
            )),
        }
    }

    /// Lets go of what the var holds, which may be code that holds the var.
    pub fn clear(&self) {
        self.content.take();
        self.function.take();
        self.meta.take();
    }
}

/// What a var held before, which it gets back even if the entry is stopped.
pub struct Rebinding {
    var: Rc<Var>,
    content: Content,
    function: Option<Value>,
}

impl Drop for Rebinding {
    fn drop(&mut self) {
        self.var.content.replace(std::mem::take(&mut self.content));
        self.var.function.replace(self.function.take());
    }
}
