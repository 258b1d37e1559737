//! Functions that compiled code calls, but that have no name in the language.

use super::collections::{get_or_default, nth, nthnext};
use super::{Definition, plain};
use crate::lisp::reader::{map_literal, set_literal};
use crate::lisp::{Cursor, Map, Result, Seq, Value};

const fn hidden(name: &'static str, body: super::Plain) -> Definition {
    plain(name, "& args", "", body)
}

pub fn taken(args: &mut [Value]) -> Vec<Value> {
    args.iter_mut().map(Value::take).collect()
}

pub static LIST: Definition = hidden("list", |args| Ok(Value::list(taken(args))));
pub static VECTOR: Definition = hidden("vector", |args| Ok(Value::vector(taken(args))));
pub static MAP: Definition = hidden("{}", |args| map_literal(args));
pub static SET: Definition = hidden("#{}", |args| set_literal(args));
pub static WITH_META: Definition =
    hidden("with-meta", |args| args[0].take().with_meta(args[1].take().into_meta()?));

/// As the last argument of a wrapper, it says that the one before holds all the further ones.
pub static SPREAD: Definition = hidden("&", |_| Ok(Value::Nil));

// Destructuring.
pub static ITEM: Definition =
    plain("nth", "coll index", "", |args| nth(args[0].take(), args[1].as_int()?, Some(Value::Nil)));
pub static SEQ: Definition = plain("seq", "coll", "", |args| match &args[0] {
    Value::Vector(_) | Value::Seq(_) => Ok(args[0].take()),
    _ => Ok(Cursor::new(args[0].take())?.into_seq()),
});
pub static AFTER: Definition = plain("nthnext", "coll count", "", nthnext);
pub static LOOK_UP: Definition = plain("get", "map key default?", "", get_or_default);
pub static AS_MAP: Definition = plain("destructure", "value", "", |args| match &args[0] {
    Value::Seq(_) => named_arguments(args[0].items()?),
    _ => Ok(args[0].take()),
});

/// `& {:keys […]}` takes keys and values in turn, and perhaps a map after them.
fn named_arguments(mut items: Vec<Value>) -> Result<Value> {
    if let [only] = &mut items[..] {
        return Ok(only.take());
    }
    let is_odd = items.len() % 2 == 1;
    let last = items.pop_if(|last| matches!(last, Value::Map(_)) && is_odd);
    let mut map = super::maps::associate(Map::default().into(), &mut items)?;
    super::collections::add(&mut map, last.into())?;
    Ok(map)
}

/// Gives a walk's complaint about its collection a place in the source.
pub static WALKABLE: Definition = plain("doseq", "coll", "", |args| match &args[0] {
    known if known.is_collection() => Ok(args[0].take()),
    _ => Ok(Cursor::new(args[0].take())?.into_seq()),
});

// The levels of a `for`, and the signals of its `:when` and `:while`.
pub static SKIP: Definition = hidden(":when", |_| Ok(Value::Nil));
pub static END: Definition = hidden(":while", |_| Ok(Value::Nil));
pub static FOR_EACH: Definition =
    plain("for", "f coll", "", |args| Ok(for_level(args)?.into_seq()));
pub static FOR_ALL: Definition = plain("for", "f coll", "", |args| Ok(joined(for_level(args)?)));

fn for_level(args: &mut [Value]) -> Result<Cursor> {
    let level = args[0].take();
    let mut items = Cursor::new(args[1].take())?;
    Ok(Cursor::computed(move || {
        while let Some(item) = items.next()? {
            match level.call_with([item])? {
                Value::Core(signal) if std::ptr::eq(signal, &SKIP) => {}
                Value::Core(signal) if std::ptr::eq(signal, &END) => break,
                value => return Ok(Some(value)),
            }
        }
        Ok(None)
    }))
}

/// The items of each collection in turn, lazily.
pub fn joined(mut collections: Cursor) -> Value {
    let mut current = Cursor::Done;
    Seq::lazy(move || {
        loop {
            if let Some(item) = current.next()? {
                return Ok(Some(item));
            }
            let Some(next) = collections.next()? else { return Ok(None) };
            current = Cursor::new(next)?;
        }
    })
}
