//! Maps, and vectors as maps from their indexes.

use std::rc::Rc;

use super::collections::{add, get, out_of_bounds, walk};
use super::{Definition, plain};
use crate::guard;
use crate::lisp::data::compare::{by_comparator, compare};
use crate::lisp::slips::keys::{read, read_in};
use crate::lisp::{Cursor, Error, Map, Result, Value};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("hash-map", "& keys-and-values", "A map of the keys and values.",
        |args| associate(if args.is_empty() { Map::default() } else { Map::hashed() }.into(), args)),
    plain("sorted-map", "& keys-and-values", "A map that keeps its keys in order.", |args| associate(Map::sorted().into(), args)),
    plain("sorted-map-by", "comparator & keys-and-values", "A map that keeps its keys in the comparator's order.",
        |args| associate(Map::sorted_by(args[0].take()).into(), &mut args[1..])),
    plain("array-map", "& keys-and-values", "A map that keeps its keys in the order given, until it grows.", array_map),
    plain("comparator-of*", "sorted", "", comparator_of),
    plain("assoc", "coll key value & more", "The map or vector with the key set to the value.", |args| associate(args[0].take(), &mut args[1..])),
    plain("dissoc", "map & keys", "The map without the keys.", dissoc),
    plain("update", "coll key f & args", "The map or vector with (f old args…) at the key.",
        |args| update(args, place_to_change)),
    plain("get-in", "coll keys default?", "The value at a path of keys, or the default.", get_in),
    plain("assoc-in", "coll keys value", "Like `assoc`, at a path of keys.", assoc_in),
    plain("update-in", "coll keys f & args", "Like `update`, at a path of keys.", |args| update(args, place_at)),
    plain("keys", "map", "The keys; nil if there are none.", |args| column(&args[0], 0)),
    plain("vals", "map", "The values; nil if there are none.", |args| column(&args[0], 1)),
    plain("key", "entry", "The key of a map's entry.", |args| part(&args[0], 0)),
    plain("val", "entry", "The value of a map's entry.", |args| part(&args[0], 1)),
    plain("find", "map key", "The entry [key value], or nil.",
        |args| Ok(get(&args[0], &args[1])?.map(|value| Value::entry(args[1].take(), value)).into())),
    plain("zipmap", "keys values", "A map from each key to the value in the same place.", zipmap),
    plain("merge", "& maps", "The maps as one; later values win.", merge),
    plain("reduce-kv", "f start coll", "Like `reduce`, calling (f so-far key value).", reduce_kv),
];

fn array_map(args: &mut [Value]) -> Result<Value> {
    let keys: Vec<Value> = args.iter().step_by(2).cloned().collect();
    let Value::Map(mut left) = associate(Map::hashed().into(), args)? else {
        return Ok(Value::Nil);
    };
    let mut entries = Vec::new();
    for key in keys {
        entries.extend(left.get(&key)?.map(|value| (key.clone(), value.clone())));
        left.remove(&key)?;
    }
    Ok(Map::listed(entries).into())
}

/// A function of two keys that gives a number.
fn comparator_of(args: &mut [Value]) -> Result<Value> {
    let comparator = match &args[0] {
        Value::Map(map) | Value::Set(map) if map.is_sorted() => map.comparator().cloned(),
        other => return Err(Error::expected("a sorted map or set", other)),
    };
    Ok(Value::native("compare", move |keys| {
        let [a, b] = keys else { return Ok(Value::Nil) };
        let order =
            comparator.as_ref().map_or_else(|| compare(a, b), |it| by_comparator(it, a, b))?;
        Ok(Value::Int(order as i64))
    }))
}

/// The place of `key` in a map or vector, made if need be; nil becomes a map.
#[inline]
fn place(collection: &mut Value, key: Value) -> Result<&mut Value> {
    if collection.is_nil() {
        *collection = Map::default().into();
    }
    match collection {
        Value::Map(map) => Rc::make_mut(map).entry(key),
        Value::Vector(vector) => {
            let index = key.as_int()?;
            let length = vector.len();
            if index == length as i64 {
                vector.push(Value::Nil);
            }
            let place = usize::try_from(index).ok().and_then(|index| vector.get_mut(index));
            place.ok_or_else(|| out_of_bounds(index, Some(length)))
        }
        Value::Seq(_) => Err(Error::expected("a map or a vector", collection)
            .with_help("(vec coll) makes a vector of a list")),
        _ => Err(Error::expected("a map or a vector", collection)),
    }
}

/// The place of a value that `f` is to change. Only `f` can stand in for a key that a record lacks.
#[inline]
fn place_to_change<'a>(collection: &'a mut Value, key: Value, f: &Value) -> Result<&'a mut Value> {
    if matches!(collection, Value::Map(map) if map.refusal().is_some())
        && f.is_function()
        && !matches!(f.function_name(), "fnil" | "constantly")
    {
        read(collection, &key, None)?;
    }
    place(collection, key)
}

/// The same at a path. `f` is nil where the old value is not read.
fn place_at<'a>(collection: &'a mut Value, path: Value, f: &Value) -> Result<&'a mut Value> {
    let mut keys = Cursor::new(path)?;
    // As in Clojure, an empty path is the key nil.
    let mut within = place_to_change(collection, keys.next()?.into(), f)?;
    while let Some(key) = keys.next()? {
        within = place_to_change(within, key, f)?;
    }
    Ok(within)
}

#[inline]
pub fn put(collection: &mut Value, key: Value, value: Value) -> Result<()> {
    std::mem::replace(place(collection, key)?, value).discard();
    Ok(())
}

pub fn associate(mut collection: Value, keys_and_values: &mut [Value]) -> Result<Value> {
    let (pairs, []) = keys_and_values.as_chunks_mut::<2>() else {
        return Err(Error::argument("every key needs a value after it"));
    };
    for [key, value] in pairs {
        put(&mut collection, key.take(), value.take())?;
    }
    Ok(collection)
}

/// `args` are the collection, its path, the function and any more arguments for it.
#[inline]
fn update(
    args: &mut [Value],
    find: for<'a> fn(&'a mut Value, Value, &Value) -> Result<&'a mut Value>,
) -> Result<Value> {
    let mut collection = args[0].take();
    let f = args[2].take();
    let place = find(&mut collection, args[1].take(), &f)?;
    // The old value leaves the collection, so that `f` may change it in place.
    args[2] = place.take();
    *place = f.call(&mut args[2..])?;
    Ok(collection)
}

fn assoc_in(args: &mut [Value]) -> Result<Value> {
    let mut collection = args[0].take();
    *place_at(&mut collection, args[1].take(), &Value::Nil)? = args[2].take();
    Ok(collection)
}

fn get_in(args: &mut [Value]) -> Result<Value> {
    let mut found = args[0].take();
    if args.len() == 2 {
        return read_in(found, args[1].take(), None);
    }

    let mut keys = walk(&mut args[1])?;
    while let Some(key) = keys.next()? {
        let Some(inner) = get(&found, &key)? else { return Ok(args.get(2).cloned().into()) };
        found = inner;
    }
    Ok(found)
}

fn dissoc(args: &mut [Value]) -> Result<Value> {
    let mut collection = args[0].take();
    match &mut collection {
        Value::Map(map) => args[1..].iter().try_for_each(|key| map.remove(key))?,
        Value::Nil => {}
        other => return Err(Error::expected("a map", other)),
    }
    Ok(collection)
}

fn part(entry: &Value, index: usize) -> Result<Value> {
    match entry {
        Value::Vector(pair) if pair.len() == 2 => Ok(pair.get(index).cloned().into()),
        _ => Err(Error::expected("an entry of a map", entry)),
    }
}

fn column(collection: &Value, index: usize) -> Result<Value> {
    if let Value::Map(map) = collection {
        let parts = map.entries().map(move |(key, value)| if index == 0 { key } else { value });
        return Cursor::over(parts).into_seq_or_nil();
    }
    let parts: Result<Vec<_>> = collection.items()?.iter().map(|it| part(it, index)).collect();
    Cursor::from(parts?).into_seq_or_nil()
}

fn zipmap(args: &mut [Value]) -> Result<Value> {
    let mut keys = walk(&mut args[0])?;
    let mut values = walk(&mut args[1])?;
    let mut map = Map::default();
    while let (Some(key), Some(value)) = (keys.next()?, values.next()?) {
        map.insert(key, value)?;
    }
    Ok(map.into())
}

fn merge(args: &mut [Value]) -> Result<Value> {
    let [first, others @ ..] = args else { return Ok(Value::Nil) };
    let mut merged = first.take();
    for map in others.iter_mut().filter(|map| map.is_truthy()) {
        if !merged.is_truthy() {
            merged = Map::default().into();
        }
        add(&mut merged, map.take())?;
    }
    Ok(merged)
}

fn reduce_kv(args: &mut [Value]) -> Result<Value> {
    let mut so_far = args[1].take();
    let entries: Box<dyn Iterator<Item = (Value, Value)>> = match &args[2] {
        Value::Map(map) => Box::new(map.entries()),
        Value::Vector(vector) => Box::new((0usize..).map(Value::from).zip(vector.iter().cloned())),
        Value::Nil => return Ok(so_far),
        other => return Err(Error::expected("a map or a vector", other)),
    };
    for (key, value) in entries {
        guard::check()?;
        so_far = args[0].call_with([so_far, key, value])?;
        if let Value::Reduced(last) = &so_far {
            return Ok(last.get());
        }
    }
    Ok(so_far)
}
