//! Values and names from one language to the other.

use std::any::Any;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::{Rc, Weak};

use rhai::{Dynamic, FnPtr, NativeCallContext};
use serde_json::Value as Json;

use super::runtime::Runtime;
use crate::builtins::{self, LISP_FUNCTION, Lines, Record, notation};
use crate::guard;
use crate::lisp::{self, Cursor, Error, Foreign, Map, Name, Operator, Seq, Value};

/// `contains-round?` as `contains_round`; none if Rhai cannot spell the name.
pub fn rhai_spelling(lisp_name: &str) -> Option<String> {
    Some(lisp_name.strip_suffix(['?', '!']).unwrap_or(lisp_name).replace('-', "_"))
        .filter(|name| rhai::is_valid_identifier(name))
}

/// `contains_round` as `contains-round?`.
pub fn lisp_spelling(rhai_name: &str) -> String {
    builtins::find(rhai_name)
        .map_or_else(|| rhai_name.replace('_', "-"), builtins::Builtin::lisp_name)
}

/// A map's key as a keyword's name.
pub fn lisp_key(key: &str) -> Cow<'_, str> {
    respelt(key, '_', "-")
}

/// Only keys that look like field names change: "Mary-Ann" and "2026-01" are data.
fn respelt<'a>(key: &'a str, from: char, to: &str) -> Cow<'a, str> {
    let is_field = key.starts_with(char::is_lowercase)
        && key.chars().all(|c| c == from || c.is_lowercase() || c.is_ascii_digit());
    if is_field && key.contains(from) { key.replace(from, to).into() } else { key.into() }
}

/// A Lisp value that Rhai has no form of, such as an atom. Rhai can only hand it back.
#[derive(Clone)]
pub struct LispOnly(pub Value);

impl Runtime {
    pub fn to_lisp(&self, value: &Dynamic) -> lisp::Result<Value> {
        guard::check()?;
        Ok(if let Ok(whole) = value.as_int() {
            Value::Int(whole)
        } else if let Ok(text) = value.as_immutable_string_ref() {
            text.as_str().into()
        } else if value.is_unit() {
            Value::Nil
        } else if let Ok(float) = value.as_float() {
            float.into()
        } else if let Ok(truth) = value.as_bool() {
            truth.into()
        } else if let Ok(items) = value.as_array_ref() {
            Value::list(items.iter().map(|item| self.to_lisp(item)).collect::<lisp::Result<_>>()?)
        } else if let Ok(map) = value.as_map_ref() {
            self.map_to_lisp(&map)?
        } else if let Ok(c) = value.as_char() {
            c.into()
        } else {
            self.other_to_lisp(value.flatten_clone())
        })
    }

    fn map_to_lisp(&self, map: &rhai::Map) -> lisp::Result<Value> {
        const MOST_IN_ORDER: usize = 32;
        let entries = map.iter().map(|(key, value)| {
            // Two keys must not become one.
            let spelling = Some(lisp_key(key))
                .filter(|new| matches!(new, Cow::Borrowed(_)) || !map.contains_key(&**new));
            Ok((Value::keyword(spelling.as_deref().unwrap_or(key)), self.to_lisp(value)?))
        });
        let entries = entries.collect::<lisp::Result<Vec<_>>>()?;
        if entries.len() <= MOST_IN_ORDER {
            return Ok(Map::listed(entries).into());
        }
        Map::hashed_from(&entries).map(Value::from)
    }

    fn other_to_lisp(&self, value: Dynamic) -> Value {
        if let Some(function) = value.read_lock::<FnPtr>().map(|function| function.clone()) {
            let name = if function.is_anonymous() {
                "fn".to_owned()
            } else {
                lisp_spelling(function.fn_name())
            };
            self.lisp_function(&name, move |rhai, args| function.call_raw(rhai, None, args))
        } else if let Some(range) = notation::range(&value) {
            Cursor::over(range.map(Value::Int)).into_seq()
        } else if let Some(lines) = value.read_lock::<Lines>().map(|lines| lines.clone()) {
            Seq::lazy(move || Ok(lines.read().map_err(Error::plain)?.map(Value::from)))
        } else if let Some(wrapped) = value.read_lock::<LispOnly>().map(|wrapped| wrapped.0.clone())
        {
            wrapped
        } else {
            Value::Foreign(Rc::new(Box::new(RhaiOnly {
                value,
                runtime: Weak::clone(&self.me),
                number: std::cell::OnceCell::new(),
            })))
        }
    }

    pub fn to_rhai(&self, value: &Value) -> lisp::Result<Dynamic> {
        self.to_rhai_within(value, &mut { usize::MAX })
    }

    /// Fails once the value has had more than `room` parts.
    pub fn to_rhai_within(&self, value: &Value, room: &mut usize) -> lisp::Result<Dynamic> {
        guard::check()?;
        *room = room.checked_sub(1).ok_or_else(|| {
            Error::plain("the answer is over the size limit: is the sequence endless?")
        })?;
        Ok(match value {
            Value::Nil => Dynamic::UNIT,
            Value::False | Value::True => value.is_truthy().into(),
            Value::Int(whole) => (*whole).into(),
            Value::Float(_) | Value::Ratio(_) => value.as_float()?.into(),
            Value::Char(c) => c.get().into(),
            Value::Str(text) => text.as_str().into(),
            Value::Keyword(name) => name.as_str().into(),
            Value::Symbol(symbol) => symbol.name.as_str().into(),
            Value::Seq(_) | Value::Vector(_) | Value::Set(_) => {
                let mut items = rhai::Array::new();
                Cursor::new(value.clone())?.for_each(|item| {
                    self.to_rhai_within(&item, room).map(|item| items.push(item))
                })?;
                items.into()
            }
            Value::Map(map) => {
                let mut converted = rhai::Map::new();
                for (key, value) in map.entries() {
                    let key = key.keyword_name().map_or_else(
                        || key.to_plain().map(Cow::Owned),
                        |name| Ok(respelt(name, '-', "_")),
                    )?;
                    if converted
                        .insert(key.as_ref().into(), self.to_rhai_within(&value, room)?)
                        .is_some()
                    {
                        return Err(Error::argument(format!(
                            "two keys of this map are both {key:?} in Rhai"
                        )));
                    }
                }
                converted.into()
            }
            Value::Foreign(foreign) => (&***foreign as &dyn Any)
                .downcast_ref::<RhaiOnly>()
                .map(|own| own.value.clone())
                .unwrap_or_default(),
            _ if value.is_function() => self.function_to_rhai(value.clone())?,
            _ => Dynamic::from(LispOnly(value.clone())),
        })
    }

    fn function_to_rhai(&self, function: Value) -> lisp::Result<Dynamic> {
        let me = Weak::clone(&self.me);
        // Marked deprecated to say that it may change; the version of Rhai is pinned.
        #[allow(deprecated)]
        let pointer = FnPtr::from_fn(LISP_FUNCTION, move |rhai, args| {
            me.upgrade().ok_or("the shell is gone")?.call_lisp(&rhai, &function, args)
        });
        pointer.map(Dynamic::from).map_err(|error| Error::plain(error.to_string()))
    }
}

/// A Rhai value that Lisp has no form of. It behaves by the operators that the engine has for it.
struct RhaiOnly {
    value: Dynamic,
    runtime: Weak<Runtime>,
    number: std::cell::OnceCell<Option<f64>>,
}

impl RhaiOnly {
    fn natively<T>(&self, work: impl FnOnce(&Runtime, &NativeCallContext) -> T) -> Option<T> {
        let runtime = self.runtime.upgrade()?;
        let engine = runtime.engine.borrow();
        Some(notation::natively(&engine, |rhai| work(&runtime, rhai)))
    }

    fn operate(&self, operator: &str, left: &Value, right: &Value) -> lisp::Result<Value> {
        let result = self.natively(|runtime, rhai| {
            let result =
                rhai.call_native_fn(operator, (runtime.to_rhai(left)?, runtime.to_rhai(right)?));
            runtime.to_lisp(&result.map_err(|error| runtime.lisp_error(error, None))?)
        });
        result.unwrap_or_else(|| Err(lisp::closed()))
    }
}

impl Foreign for RhaiOnly {
    fn text(&self) -> String {
        self.natively(|_, rhai| notation::plain(rhai, &self.value)).unwrap_or_default()
    }

    fn field(&self, key: Name) -> Option<Value> {
        let name = respelt(key.as_str(), '-', "_");
        self.natively(|runtime, rhai| {
            let field = match self.value.read_lock::<Record>() {
                Some(record) => record.field(&name),
                None => rhai.call_native_fn(format!("get${name}"), (self.value.clone(),)).ok(),
            };
            runtime.to_lisp(&field?).ok()
        })?
    }

    fn number(&self) -> Option<f64> {
        *self.number.get_or_init(|| self.natively(|_, rhai| notation::number(rhai, &self.value))?)
    }

    fn equals(&self, other: &Value) -> bool {
        let is_comparable = other.is_number() || matches!(other, Value::Foreign(_) | Value::Str(_));
        let equals = |runtime: &Runtime, rhai: &NativeCallContext| {
            rhai.call_native_fn("==", (self.value.clone(), runtime.to_rhai(other).ok()?)).ok()
        };
        is_comparable && self.natively(equals).flatten().unwrap_or(false)
    }

    fn calculate(&self, operator: Operator, left: &Value, right: &Value) -> lisp::Result<Value> {
        let symbol = match operator {
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            _ => "/",
        };
        self.operate(symbol, left, right)
    }

    fn compare(&self, left: &Value, right: &Value) -> lisp::Result<Ordering> {
        let less = |a: &Value, b: &Value| self.operate("<", a, b).map(|less| less.is_truthy());
        Ok(if less(left, right)? { Ordering::Less } else { less(right, left)?.cmp(&false) })
    }
}

pub fn from_json(json: &Json) -> Dynamic {
    match json {
        Json::Null => Dynamic::UNIT,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(number) => number
            .as_i64()
            .map_or_else(|| number.as_f64().unwrap_or(f64::NAN).into(), Dynamic::from),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => items.iter().map(from_json).collect::<rhai::Array>().into(),
        Json::Object(map) => map
            .iter()
            .map(|(key, value)| (key.into(), from_json(value)))
            .collect::<rhai::Map>()
            .into(),
    }
}
