//! Metadata: a map that a value carries, and that plays no part in its equality.

use std::rc::Rc;

use super::{Map, Seq, Symbol, Value};
use crate::lisp::{Error, Result};

pub type Meta = Option<Rc<Map>>;

impl Value {
    pub fn meta(&self) -> Meta {
        match self {
            Value::Symbol(symbol) => symbol.meta.clone(),
            Value::Seq(seq) => seq.meta(),
            Value::Vector(vector) | Value::Queue(vector) => vector.meta(),
            Value::Map(map) | Value::Set(map) => map.meta(),
            Value::Native(native) => native.meta.clone(),
            Value::Var(var) => var.meta.borrow().clone(),
            Value::Atom(atom) => atom.note("meta").into_meta().ok()?,
            _ => None,
        }
    }

    pub fn with_meta(mut self, meta: Meta) -> Result<Value> {
        match &mut self {
            same if same.is_collection() && meta.is_none() && same.meta().is_none() => {}
            Value::Symbol(symbol) => {
                *symbol = Rc::new(Symbol { name: symbol.name, span: symbol.span.clone(), meta });
            }
            Value::Seq(seq) => return Ok(Seq::with_meta(seq, meta)),
            Value::Vector(vector) | Value::Queue(vector) => Rc::make_mut(vector).set_meta(meta),
            Value::Map(map) | Value::Set(map) => Rc::make_mut(map).set_meta(meta),
            function if function.is_function() => return Ok(self.wrapped(meta)),
            other => return Err(Error::expected("a collection, a symbol or a function", other)),
        }
        Ok(self)
    }

    /// The value, which must be a map or nil, as metadata.
    pub fn into_meta(self) -> Result<Meta> {
        match self {
            Value::Nil => Ok(None),
            Value::Map(map) => Ok(Some(map)),
            other => Err(Error::expected("a map of metadata", &other)),
        }
    }
}

impl From<Rc<Map>> for Value {
    fn from(map: Rc<Map>) -> Value {
        Value::Map(map)
    }
}
