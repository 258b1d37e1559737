//! The one type that every Lisp value has.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::marker::PhantomData;
use std::rc::Rc;

use fancy_regex::Regex;
use num_bigint::BigInt;
use num_rational::BigRational;

use super::number::Operator;
use super::{Atom, Cursor, Map, Meta, Name, Seq, Vector};
use crate::lisp::error::Details;
use crate::lisp::function::{Closure, Native};
use crate::lisp::{Definition, Error, Result, Var};
use crate::source::Span;

/// Every payload is one integer or pointer, so that a value travels in two registers.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Nil,
    False,
    True,
    Int(i64),
    Float(Word<f64>),
    Char(Word<char>),
    Keyword(Name),
    /// A core function written in Rust.
    Core(&'static Definition),
    /// By its full name.
    Class(Name),
    Big(Rc<BigInt>),
    Ratio(Rc<BigRational>),
    Str(Rc<String>),
    Symbol(Rc<Symbol>),
    /// A list or a lazy sequence.
    Seq(Rc<Seq>),
    Vector(Rc<Vector>),
    Queue(Rc<Vector>),
    Map(Rc<Map>),
    /// A map whose keys are the members.
    Set(Rc<Map>),
    Closure(Rc<Closure>),
    Native(Rc<Native>),
    Atom(Rc<Atom>),
    Reduced(Rc<Atom>),
    Regex(Rc<Pattern>),
    Matcher(Rc<Matcher>),
    Exception(Rc<Details>),
    Var(Rc<Var>),
    Foreign(Rc<Box<dyn Foreign>>),
}

/// A float or a character, held as the bits of an integer.
#[derive(Clone, Copy)]
pub struct Word<T>(u64, PhantomData<T>);

impl Word<f64> {
    #[inline(always)]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl Word<char> {
    pub fn get(self) -> char {
        char::from_u32(self.0 as u32).unwrap_or_default()
    }
}

pub struct Symbol {
    pub name: Name,
    pub span: Option<Span>,
    pub meta: Meta,
}

pub struct Pattern {
    pub text: String,
    pub anywhere: Regex,
    /// The same, anchored at both ends; built when it is first needed.
    pub whole: std::cell::OnceCell<fancy_regex::Result<Regex>>,
}

/// A search that goes on from match to match.
pub struct Matcher {
    pub pattern: Rc<Pattern>,
    pub text: String,
    /// Where the next search starts.
    pub from: Cell<usize>,
    /// The last match, then each of its groups; empty if there was none.
    pub groups: RefCell<Vec<Option<String>>>,
}

/// A value of the host, such as a bid or an amount of money.
pub trait Foreign: Any {
    fn text(&self) -> String;
    fn field(&self, key: Name) -> Option<Value>;
    /// The error for a key that is none of its fields, if it is a result with fields.
    fn refusal(&self, key: &Value) -> Option<Error>;
    /// Its size, if it is a kind of number.
    fn number(&self) -> Option<f64>;
    fn equals(&self, other: &Value) -> bool;
    /// `left` or `right` is this value.
    fn calculate(&self, operator: Operator, left: &Value, right: &Value) -> Result<Value>;
    fn compare(&self, left: &Value, right: &Value) -> Result<Ordering>;
}

impl Value {
    pub fn keyword(name: &str) -> Value {
        Value::Keyword(Name::new(name))
    }

    pub fn symbol(name: &str) -> Value {
        Value::Symbol(Rc::new(Symbol { name: Name::new(name), span: None, meta: None }))
    }

    #[inline]
    pub fn vector(items: Vec<Value>) -> Value {
        Value::Vector(Rc::new(Vector::from(items)))
    }

    pub fn list(items: Vec<Value>) -> Value {
        Seq::list(items, None)
    }

    pub fn pair(first: Value, second: Value) -> Value {
        Value::vector(vec![first, second])
    }

    /// A map's entry, which is a pair that knows that it is one.
    pub fn entry(key: Value, value: Value) -> Value {
        Value::Vector(Rc::new(Vector::entry(key, value)))
    }

    /// Moves the value out, so that its new holder may be its only one.
    #[inline(always)]
    pub fn take(&mut self) -> Value {
        std::mem::take(self)
    }

    #[inline(always)]
    pub fn is_truthy(&self) -> bool {
        !matches!(self, Value::Nil | Value::False)
    }

    /// Whether the value owns nothing. Testing that in line is far cheaper than the general
    /// `clone` and `drop`, which the next three spare the interpreter's hot paths.
    #[inline(always)]
    fn is_immediate(&self) -> bool {
        matches!(
            self,
            Value::Nil
                | Value::False
                | Value::True
                | Value::Int(_)
                | Value::Float(_)
                | Value::Char(_)
                | Value::Keyword(_)
                | Value::Core(_)
                | Value::Class(_)
        )
    }

    #[inline(always)]
    pub fn copy(&self) -> Value {
        if let Value::Int(whole) = self { Value::Int(*whole) } else { self.clone() }
    }

    #[inline(always)]
    pub fn discard(self) {
        if self.is_immediate() {
            std::mem::forget(self);
        }
    }

    #[inline(always)]
    pub fn into_truth(self) -> bool {
        let truth = self.is_truthy();
        self.discard();
        truth
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Value::Nil)
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Value::Core(_) | Value::Closure(_) | Value::Native(_))
    }

    pub fn is_sequential(&self) -> bool {
        matches!(self, Value::Seq(_) | Value::Vector(_) | Value::Queue(_))
    }

    pub fn is_collection(&self) -> bool {
        self.is_sequential() || matches!(self, Value::Map(_) | Value::Set(_))
    }

    pub fn symbol_name(&self) -> Option<&'static str> {
        if let Value::Symbol(symbol) = self { Some(symbol.name.as_str()) } else { None }
    }

    /// The name of a symbol, which it must be.
    pub fn as_name(&self) -> Result<Name> {
        if let Value::Symbol(it) = self {
            Ok(it.name)
        } else {
            Err(Error::expected("a name", self))
        }
    }

    pub fn keyword_name(&self) -> Option<&'static str> {
        if let Value::Keyword(name) = self { Some(name.as_str()) } else { None }
    }

    pub fn as_str(&self) -> Result<&str> {
        if let Value::Str(text) = self { Ok(text) } else { Err(Error::expected("a string", self)) }
    }

    /// Where the reader found this form.
    pub fn span(&self) -> Option<&Span> {
        match self {
            Value::Symbol(symbol) => symbol.span.as_ref(),
            Value::Seq(list) => list.span(),
            _ => None,
        }
    }

    /// All the items of a collection.
    pub fn items(&self) -> Result<Vec<Value>> {
        Cursor::new(self.clone())?.collect()
    }

    /// The items of a form that is a list. Any other has none.
    pub fn as_list(&self) -> Result<Vec<Value>> {
        if let Value::Seq(_) = self { self.items() } else { Ok(Vec::new()) }
    }

    /// The forms directly inside this one: of a map, its keys and values in turn.
    pub fn parts(&self) -> Result<Vec<Value>> {
        match self {
            Value::Map(map) => Ok(map.entries().flat_map(<[Value; 2]>::from).collect()),
            Value::Vector(_) | Value::Set(_) => self.items(),
            _ => self.as_list(),
        }
    }

    /// The value as an error message names it. Nothing lazy is computed.
    pub fn describe(&self) -> String {
        let kind = match self {
            Value::Nil | Value::False | Value::True | Value::Foreign(_) => return self.glimpse(),
            Value::Seq(seq) if !seq.is_list() => return "a sequence".to_owned(),
            Value::Core(_) | Value::Closure(_) | Value::Native(_) => {
                return format!("the function {}", self.function_name());
            }
            Value::Int(_) | Value::Big(_) | Value::Float(_) | Value::Ratio(_) => "number",
            Value::Char(_) => "character",
            Value::Keyword(_) => "keyword",
            Value::Str(_) => "string",
            Value::Symbol(_) => "symbol",
            Value::Seq(_) => "list",
            Value::Vector(_) => "vector",
            Value::Map(_) => "map",
            Value::Set(_) => "set",
            _ => "value",
        };
        format!("the {kind} {}", self.glimpse())
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        if truth { Value::True } else { Value::False }
    }
}

impl From<f64> for Value {
    fn from(float: f64) -> Value {
        Value::Float(Word(float.to_bits(), PhantomData))
    }
}

impl From<char> for Value {
    fn from(c: char) -> Value {
        Value::Char(Word(c.into(), PhantomData))
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Value {
        Value::Int(i64::try_from(count).unwrap_or(i64::MAX))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Str(Rc::new(text))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        text.to_owned().into()
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Value {
        Value::Map(Rc::new(map))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(maybe: Option<T>) -> Value {
        maybe.map_or(Value::Nil, Into::into)
    }
}
