//! Values from one language to the other.

use std::any::Any;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::{Rc, Weak};

use rhai::{Dynamic, FnPtr, NativeCallContext};

use super::{functions, lacking};
use crate::builtins::RecordKind;
use crate::builtins::{LISP_FUNCTION, Record, Stream, notation, tabular};
use crate::lisp::{self, Cursor, Error, Foreign, Map, Name, Operator, Seq, Value};
use crate::shell::bridge::errors as rhai_errors;
use crate::shell::runtime::Runtime;
use crate::{guard, spelling};

/// The key, in a map's metadata, of the kind of record that it is.
const KIND: &str = "cardsh/kind";

/// What a map's keys are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keys {
    /// Each language spells them in its own way.
    Fields,
    /// Players' names and other data, which are never respelt.
    Names,
}

/// A Lisp value that Rhai has no form of, such as an atom. Rhai can only hand it back.
#[derive(Clone)]
pub struct LispOnly(pub Value);

/// A value that reaches Rhai unconverted, as a [`LispOnly`].
pub fn as_is(value: Value) -> Value {
    RhaiOnly::in_lisp(Dynamic::from(LispOnly(value)), Weak::new())
}

pub fn to_lisp(runtime: &Runtime, value: &Dynamic) -> lisp::Result<Value> {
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
        Value::list(items.iter().map(|item| to_lisp(runtime, item)).collect::<lisp::Result<_>>()?)
    } else if let Ok(map) = value.as_map_ref() {
        let keys = if tabular::is_keyed_by_names(value) { Keys::Names } else { Keys::Fields };
        let entry = |kind: RecordKind| (Value::Keyword(Name::new(KIND)), Value::Int(kind as i64));
        let meta = tabular::kind_of(value).map(|kind| Rc::new(Map::listed(vec![entry(kind)])));
        let mut converted = map_to_lisp(runtime, &map, keys)?;
        if meta.is_some() {
            converted.set_meta(meta);
            converted.set_refusal(record_lacks);
        }
        converted.into()
    } else if let Ok(c) = value.as_char() {
        c.into()
    } else {
        other_to_lisp(runtime, value.flatten_clone())
    })
}

fn kind_of(map: &Map) -> Option<RecordKind> {
    let (_, kind) = map.meta()?.entries().find(|(key, _)| key.keyword_name() == Some(KIND))?;
    RecordKind::ALL.get(usize::try_from(kind.as_int().ok()?).ok()?).copied()
}

fn record_lacks(record: &Rc<Map>, key: &Value) -> Option<Error> {
    Some(lacking::in_record(kind_of(record)?, record, key))
}

fn map_to_lisp(runtime: &Runtime, map: &rhai::Map, keys: Keys) -> lisp::Result<Map> {
    const MOST_IN_ORDER: usize = 32;
    let entries = map.iter().map(|(key, value)| {
        // Two keys must not become one.
        let respelt = Some(spelling::key_in_lisp(key))
            .filter(|new| keys == Keys::Fields && **new != **key && !map.contains_key(&**new));
        let name = Name::new(respelt.as_deref().unwrap_or(key));
        // The key goes back as it came, whatever it looks like.
        let is_telling = respelt.is_none() && spelling::key_in_rhai(key) == key.as_str();
        let name = if is_telling { name } else { name.standing_for(key) };
        Ok((Value::Keyword(name), to_lisp(runtime, value)?))
    });
    let entries = entries.collect::<lisp::Result<Vec<_>>>()?;
    if entries.len() <= MOST_IN_ORDER {
        return Ok(Map::listed(entries));
    }
    Map::hashed_from(&entries)
}

fn other_to_lisp(runtime: &Runtime, value: Dynamic) -> Value {
    if let Some(function) = value.read_lock::<FnPtr>().map(|function| function.clone()) {
        functions::from_pointer(runtime, function)
    } else if let Some(range) = notation::range(&value) {
        Cursor::over(range.map(Value::Int)).into_seq()
    } else if let Some(stream) = value.read_lock::<Stream>().map(|stream| stream.clone()) {
        lazily(stream, runtime.weak())
    } else if let Some(wrapped) = value.read_lock::<LispOnly>().map(|wrapped| wrapped.0.clone()) {
        wrapped
    } else {
        RhaiOnly::in_lisp(value, runtime.weak())
    }
}

fn lazily(stream: Stream, runtime: Weak<Runtime>) -> Value {
    Seq::lazy(move || {
        let item = stream.read().map_err(Error::plain)?;
        item.zip(runtime.upgrade()).map(|(item, runtime)| to_lisp(&runtime, &item)).transpose()
    })
}

pub fn to_rhai(runtime: &Runtime, value: &Value) -> lisp::Result<Dynamic> {
    ToRhai::new(runtime).value(value)
}

/// The keys of a list of small maps, if they are in an order of the writer's own.
pub fn written_order(records: &Value) -> lisp::Result<Option<Vec<String>>> {
    /// A larger map does not keep its order.
    const MOST_KEYS: usize = 8;
    if !records.is_sequential() {
        return Ok(None);
    }
    let mut keys = Vec::new();
    let mut records = Cursor::new(records.clone())?;
    while let Some(record) = records.next()? {
        let Value::Map(map) = &record else { return Ok(None) };
        for (key, _) in map.entries() {
            let key =
                key.keyword_name().map_or_else(|| key.to_plain(), |name| Ok(name.to_owned()))?;
            if !keys.contains(&key) {
                keys.push(key);
            }
            if keys.len() > MOST_KEYS {
                return Ok(None);
            }
        }
    }
    Ok(Some(keys).filter(|keys| !keys.is_sorted()))
}

/// One conversion from Lisp to Rhai.
pub struct ToRhai<'a> {
    runtime: &'a Runtime,
    /// How many more parts the value may have.
    room: usize,
    keys: Keys,
}

impl<'a> ToRhai<'a> {
    pub fn new(runtime: &'a Runtime) -> Self {
        Self { runtime, room: usize::MAX, keys: Keys::Fields }
    }

    /// Fails once the value has had more than `room` parts.
    pub fn within(self, room: usize) -> Self {
        Self { room, ..self }
    }

    pub fn with_keys(self, keys: Keys) -> Self {
        Self { keys, ..self }
    }

    pub fn value(&mut self, value: &Value) -> lisp::Result<Dynamic> {
        guard::check()?;
        self.room = self.room.checked_sub(1).ok_or_else(|| {
            Error::plain("the answer is over the size limit: is the sequence endless?")
        })?;
        Ok(match value {
            Value::Nil => Dynamic::UNIT,
            Value::False | Value::True => value.is_truthy().into(),
            Value::Int(whole) => (*whole).into(),
            Value::Big(_) if let Ok(whole) = value.as_int() => whole.into(),
            Value::Float(_) | Value::Ratio(_) => value.as_float()?.into(),
            Value::Char(c) => c.get().into(),
            Value::Str(text) => text.as_str().into(),
            Value::Keyword(name) => name.as_str().into(),
            Value::Symbol(symbol) => symbol.name.as_str().into(),
            Value::Seq(_) | Value::Vector(_) | Value::Queue(_) | Value::Set(_) => {
                let mut items = rhai::Array::new();
                Cursor::new(value.clone())?
                    .for_each(|item| self.value(&item).map(|item| items.push(item)))?;
                items.into()
            }
            Value::Map(map) => tabular::of_kind(self.map(map)?.into(), kind_of(map)),
            Value::Foreign(foreign) => (&***foreign as &dyn Any)
                .downcast_ref::<RhaiOnly>()
                .map(|own| own.value.clone())
                .unwrap_or_default(),
            _ if value.is_function() => function_to_rhai(self.runtime, value.clone())?,
            _ => Dynamic::from(LispOnly(value.clone())),
        })
    }

    fn map(&mut self, map: &Rc<Map>) -> lisp::Result<rhai::Map> {
        let mut converted = rhai::Map::new();
        for (key, value) in map.entries() {
            let key = match key {
                Value::Keyword(name) => match (name.original(), self.keys) {
                    (Some(original), _) => original.into(),
                    (None, Keys::Names) => name.as_str().into(),
                    (None, Keys::Fields) => spelling::key_in_rhai(name.as_str()),
                },
                other => Cow::Owned(other.to_plain()?),
            };
            if converted.insert(key.as_ref().into(), self.value(&value)?).is_some() {
                let message = format!("two keys of this map are both {key:?} in Rhai");
                return Err(Error::argument(message));
            }
        }
        Ok(converted)
    }
}

fn function_to_rhai(runtime: &Runtime, function: Value) -> lisp::Result<Dynamic> {
    let me = runtime.weak();
    // Marked deprecated to say that it may change; the version of Rhai is pinned.
    #[allow(deprecated)]
    let pointer = FnPtr::from_fn(LISP_FUNCTION, move |rhai, args| {
        let runtime = me.upgrade().ok_or("the shell is gone")?;
        functions::call_lisp(&runtime, &rhai, &function, args)
    });
    pointer.map(Dynamic::from).map_err(|error| Error::plain(error.to_string()))
}

/// A Rhai value that Lisp has no form of. It behaves by the operators that the engine has for it.
struct RhaiOnly {
    value: Dynamic,
    runtime: Weak<Runtime>,
    number: std::cell::OnceCell<Option<f64>>,
}

impl RhaiOnly {
    fn in_lisp(value: Dynamic, runtime: Weak<Runtime>) -> Value {
        Value::Foreign(Rc::new(Box::new(Self { value, runtime, number: Default::default() })))
    }

    fn natively<T>(&self, work: impl FnOnce(&Runtime, &NativeCallContext) -> T) -> Option<T> {
        let runtime = self.runtime.upgrade()?;
        let engine = runtime.rhai().engine();
        Some(notation::natively(&engine, |rhai| work(&runtime, rhai)))
    }

    fn operate(&self, operator: &str, left: &Value, right: &Value) -> lisp::Result<Value> {
        let result = self.natively(|runtime, rhai| {
            let result =
                rhai.call_native_fn(operator, (to_rhai(runtime, left)?, to_rhai(runtime, right)?));
            to_lisp(runtime, &result.map_err(|error| rhai_errors::to_lisp(runtime, error, None))?)
        });
        result.unwrap_or_else(|| Err(lisp::closed()))
    }
}

impl Foreign for RhaiOnly {
    fn text(&self) -> String {
        self.natively(|_, rhai| notation::plain(rhai, &self.value)).unwrap_or_default()
    }

    fn field(&self, key: Name) -> Option<Value> {
        let name = spelling::key_in_rhai(key.as_str());
        self.natively(|runtime, rhai| {
            let field = match self.value.read_lock::<Record>() {
                Some(record) => record.field(&name),
                None => rhai.call_native_fn(format!("get${name}"), (self.value.clone(),)).ok(),
            };
            to_lisp(runtime, &field?).ok()
        })?
    }

    fn refusal(&self, key: &Value) -> Option<Error> {
        Some(lacking::in_result(&self.value.read_lock::<Record>()?.field_names(), key))
    }

    fn number(&self) -> Option<f64> {
        *self.number.get_or_init(|| self.natively(|_, rhai| notation::number(rhai, &self.value))?)
    }

    fn equals(&self, other: &Value) -> bool {
        let is_comparable = other.is_number() || matches!(other, Value::Foreign(_) | Value::Str(_));
        let equals = |runtime: &Runtime, rhai: &NativeCallContext| {
            rhai.call_native_fn("==", (self.value.clone(), to_rhai(runtime, other).ok()?)).ok()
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
