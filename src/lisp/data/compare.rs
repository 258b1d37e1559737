//! `=` and `compare`.

use std::cmp::Ordering;
use std::rc::Rc;

use super::{Cursor, Map, Value, number};
use crate::guard;
use crate::lisp::{Class, Error, Result};

#[inline]
pub fn equal(a: &Value, b: &Value) -> Result<bool> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Ok(a == b),
        (Value::Keyword(a), Value::Keyword(b)) => Ok(a == b),
        _ => equal_otherwise(a, b),
    }
}

fn equal_otherwise(a: &Value, b: &Value) -> Result<bool> {
    Ok(match (a, b) {
        (Value::Nil, Value::Nil) | (Value::False, Value::False) | (Value::True, Value::True) => {
            true
        }
        (Value::Float(a), Value::Float(b)) => a.get() == b.get(),
        (Value::Ratio(a), Value::Ratio(b)) => (a.numer(), a.denom()) == (b.numer(), b.denom()),
        (Value::Big(a), Value::Big(b)) => a == b,
        (Value::Big(big), Value::Int(small)) | (Value::Int(small), Value::Big(big)) => {
            **big == (*small).into()
        }
        (Value::Class(a), Value::Class(b)) => a == b,
        (Value::Char(a), Value::Char(b)) => a.get() == b.get(),
        (Value::Str(a), Value::Str(b)) => a == b,
        (Value::Symbol(a), Value::Symbol(b)) => a.name == b.name,
        (Value::Seq(a), Value::Seq(b)) if Rc::ptr_eq(a, b) => true,
        (Value::Vector(a), Value::Vector(b)) if Rc::ptr_eq(a, b) || a.len() != b.len() => {
            Rc::ptr_eq(a, b)
        }
        _ if a.is_sequential() && b.is_sequential() => {
            let mut a = Cursor::new(a.clone())?;
            let mut b = Cursor::new(b.clone())?;
            loop {
                match (a.next()?, b.next()?) {
                    (Some(a), Some(b)) if equal(&a, &b)? => {}
                    (a, b) => break a.is_none() && b.is_none(),
                }
            }
        }
        (Value::Map(a), Value::Map(b)) | (Value::Set(a), Value::Set(b)) => {
            let class = |map: &Map| map.record().map(|record| record.class);
            if a.len() != b.len() || class(a) != class(b) {
                return Ok(false);
            }
            for (key, value) in a.entries() {
                guard::check()?;
                if !matches!(b.get(&key)?, Some(other) if equal(&value, other)?) {
                    return Ok(false);
                }
            }
            true
        }
        (Value::Foreign(foreign), other) | (other, Value::Foreign(foreign)) => {
            foreign.equals(other)
        }
        _ => identical(a, b),
    })
}

/// Whether two values that live on the heap are the same one.
pub fn identical(a: &Value, b: &Value) -> bool {
    let address = |value: &Value| match value {
        Value::Core(core) => Some(std::ptr::from_ref(*core).addr()),
        Value::Closure(shared) => Some(Rc::as_ptr(shared).addr()),
        Value::Native(shared) => Some(Rc::as_ptr(shared).addr()),
        Value::Atom(shared) | Value::Reduced(shared) => Some(Rc::as_ptr(shared).addr()),
        Value::Seq(shared) => Some(Rc::as_ptr(shared).addr()),
        Value::Vector(shared) | Value::Queue(shared) => Some(Rc::as_ptr(shared).addr()),
        Value::Map(shared) | Value::Set(shared) => Some(Rc::as_ptr(shared).addr()),
        Value::Matcher(shared) => Some(Rc::as_ptr(shared).addr()),
        Value::Regex(shared) => Some(Rc::as_ptr(shared).addr()),
        Value::Exception(shared) => Some(Rc::as_ptr(shared).addr()),
        Value::Var(shared) => Some(Rc::as_ptr(shared).addr()),
        _ => None,
    };
    address(a).is_some() && address(a) == address(b)
}

#[inline]
pub fn compare(a: &Value, b: &Value) -> Result<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Ok(a.cmp(b)),
        _ => compare_otherwise(a, b),
    }
}

/// A comparator gives a number, or says whether its first argument comes first.
pub fn by_comparator(comparator: &Value, a: &Value, b: &Value) -> Result<Ordering> {
    let ask = |a: &Value, b: &Value| comparator.call_with([a.copy(), b.copy()]);
    Ok(match ask(a, b)? {
        Value::True => Ordering::Less,
        Value::False => ask(b, a)?.is_truthy().cmp(&false),
        number => number::compare(&number, &Value::Int(0))?.unwrap_or(Ordering::Equal),
    })
}

fn compare_otherwise(a: &Value, b: &Value) -> Result<Ordering> {
    Ok(match (a, b) {
        (Value::Nil, _) | (_, Value::Nil) => b.is_nil().cmp(&a.is_nil()),
        (Value::False | Value::True, Value::False | Value::True) => {
            a.is_truthy().cmp(&b.is_truthy())
        }
        (Value::Char(a), Value::Char(b)) => a.get().cmp(&b.get()),
        (Value::Str(a), Value::Str(b)) => a.cmp(b),
        (Value::Keyword(a), Value::Keyword(b)) => a.parts().cmp(&b.parts()),
        (Value::Symbol(a), Value::Symbol(b)) => a.name.parts().cmp(&b.name.parts()),
        (Value::Vector(a), Value::Vector(b)) => {
            guard::check()?;
            let mut order = a.len().cmp(&b.len());
            let mut pairs = a.iter().zip(b.iter());
            while order.is_eq()
                && let Some((a, b)) = pairs.next()
            {
                order = compare(a, b)?;
            }
            order
        }
        _ if a.is_number() && b.is_number() => number::compare(a, b)?.unwrap_or(Ordering::Equal),
        _ => {
            let message = format!("cannot compare {} with {}", a.describe(), b.describe());
            let text = if a.is_number() {
                b
            } else if b.is_number() {
                a
            } else {
                &Value::Nil
            };
            return Err(Error::new(Class::WrongType, message).for_numeral(text));
        }
    })
}
