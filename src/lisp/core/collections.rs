//! Building collections, and getting at their parts.

use std::rc::Rc;

use super::atoms::held_by;
use super::hidden::taken;
use super::strings::length_of;
use super::{Definition, plain};
use crate::lisp::slips::keys::read;
use crate::lisp::{Class, Cursor, Error, Result, Seq, Value};
use crate::report::count_of;

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("list", "& items", "A list of the items.", |args| Ok(Value::list(taken(args)))),
    plain("list*", "item & more", "The items in front of the last argument, a collection.", spread),
    plain("vector", "& items", "A vector of the items.", |args| Ok(Value::vector(taken(args)))),
    plain("vec", "coll", "A vector of the collection's items.",
        |args| if let Value::Vector(_) = args[0] { args[0].take().with_meta(None) } else { walk(&mut args[0])?.collect().map(Value::vector) }),
    plain("seq", "coll", "The items as a sequence, or nil if there are none.", |args| seq(args[0].take())),
    plain("cons", "item coll", "A sequence of the item and then the collection's items.", |args| cons(args[0].take(), args[1].take())),
    plain("conj", "coll? & items", "The collection with more items: at a vector's end, at a list's front.", conj),
    plain("into", "to? xform? from?", "`to` with all the items of `from` added by `conj`, perhaps through a transducer.", into),
    plain("empty", "coll", "An empty collection of the same kind.", |args| emptied(&args[0])),
    plain("count", "coll", "How many items there are.", |args| count(args[0].take()).map(Value::from)),
    plain("empty?", "coll", "Whether there are no items.", |args| is_empty(&args[0]).map(Value::from)),
    plain("not-empty", "coll", "The collection, or nil if it has no items.", |args| Ok(if is_empty(&args[0])? { Value::Nil } else { args[0].take() })),
    plain("first", "coll", "The first item, or nil.", |args| Ok(walk(&mut args[0])?.next()?.into())),
    plain("second", "coll", "The second item, or nil.", |args| Ok(after(&mut args[0], 1)?.next()?.into())),
    plain("last", "coll", "The last item, or nil.", last),
    plain("rest", "coll", "The items after the first; () if there are none.", |args| rest(args[0].take(), 1)),
    plain("next", "coll", "The items after the first; nil if there are none.", |args| seq(rest(args[0].take(), 1)?)),
    plain("nthrest", "coll n", "The items after the first n.",
        |args| match args[1].as_count()? { count @ 1.. if !is_empty(&args[0])? => rest(args[0].take(), count), _ => Ok(args[0].take()) }),
    plain("nthnext", "coll n", "The items after the first n; nil if there are none.", nthnext),
    plain("nth", "coll index default?", "The item at the index, counted from 0.",
        |args| nth(args[0].take(), args[1].truncated()?, args.get_mut(2).map(Value::take))),
    plain("get", "coll key default?", "The value at a key or index, or the default.",
        get_or_default),
    plain("contains?", "coll key", "Whether the key (of a vector, the index) is there.", |args| contains(&args[0], &args[1]).map(Value::from)),
    plain("peek", "coll", "A vector's last item, or the first of a list or a queue.", peek),
    plain("pop", "coll", "A vector without its last item, or a list or a queue without its first.", pop),
    plain("subvec", "vector start end?", "The part of a vector from start up to end.", subvec),
    plain("rseq", "coll", "A vector's or sorted collection's items, last first; nil if there are none.", rseq),
];

/// A cursor that takes the collection over.
#[inline]
pub fn walk(collection: &mut Value) -> Result<Cursor> {
    Cursor::new(collection.take())
}

fn after(collection: &mut Value, count: usize) -> Result<Cursor> {
    let mut items = walk(collection)?;
    items.skip(count)?;
    Ok(items)
}

fn is_empty(collection: &Value) -> Result<bool> {
    match collection {
        Value::Map(map) | Value::Set(map) => Ok(map.len() == 0),
        _ => Cursor::new(collection.clone())?.is_at_end(),
    }
}

pub fn seq(collection: Value) -> Result<Value> {
    match collection {
        Value::Seq(_) => Ok(if is_empty(&collection)? { Value::Nil } else { collection }),
        _ => Cursor::new(collection)?.into_seq_or_nil(),
    }
}

fn rest(mut collection: Value, count: usize) -> Result<Value> {
    let is_list = matches!(&collection, Value::Seq(seq) if seq.is_list());
    // The cursors of these cannot tell that they are at their end.
    let is_spent = matches!(collection, Value::Map(_) | Value::Set(_) | Value::Str(_))
        && self::count(collection.clone())? <= count;
    let rest = if is_spent { Cursor::Done } else { after(&mut collection, count)? };
    Ok(if is_list { rest.into_list() } else { rest.into_seq_or_empty_list() })
}

pub fn nthnext(args: &mut [Value]) -> Result<Value> {
    match args[1].as_count() {
        Err(_) if is_empty(&args[0])? => Ok(Value::Nil),
        count => seq(rest(args[0].take(), count?)?),
    }
}

fn cons(item: Value, rest: Value) -> Result<Value> {
    let is_seq = matches!(rest, Value::Nil | Value::Seq(_));
    let rest = if is_seq { rest } else { Cursor::new(rest)?.into_seq() };
    Ok(Seq::prepend(item, rest, false))
}

fn spread(args: &mut [Value]) -> Result<Value> {
    match args {
        [only] => seq(only.take()),
        [items @ .., last] => {
            items.iter_mut().rev().try_fold(last.take(), |rest, item| cons(item.take(), rest))
        }
        [] => Ok(Value::Nil),
    }
}

fn conj(args: &mut [Value]) -> Result<Value> {
    let [collection, items @ ..] = args else { return Ok(Value::vector(Vec::new())) };
    items.iter_mut().try_for_each(|item| add(collection, item.take()))?;
    Ok(collection.take())
}

fn into(args: &mut [Value]) -> Result<Value> {
    let [collection, from] = args else { return conj(args) };
    walk(from)?.for_each(|item| add(collection, item))?;
    Ok(collection.take())
}

#[inline]
pub fn add(collection: &mut Value, item: Value) -> Result<()> {
    match collection {
        Value::Vector(vector) | Value::Queue(vector) => vector.push(item),
        Value::Nil | Value::Seq(_) => *collection = Seq::prepend(item, collection.take(), true),
        Value::Set(set) => Rc::make_mut(set).add(item)?,
        Value::Map(map) => match &item {
            Value::Nil => {}
            Value::Map(more) => {
                more.entries().try_for_each(|(key, value)| Rc::make_mut(map).insert(key, value))?
            }
            Value::Vector(pair) if pair.len() == 2 => Rc::make_mut(map)
                .insert(pair.get(0).cloned().into(), pair.get(1).cloned().into())?,
            Value::Seq(_) | Value::Set(_) | Value::Queue(_) if are_entries(&item)? => {
                Cursor::new(item)?.for_each(|entry| add(collection, entry))?
            }
            _ => {
                let message =
                    format!("a map takes [key value] vectors, but got {}", item.describe());
                return Err(Error::argument(message));
            }
        },
        _ => return Err(Error::expected("a collection to add to", collection)),
    }
    Ok(())
}

fn are_entries(collection: &Value) -> Result<bool> {
    Ok(collection.items()?.iter().all(|it| matches!(it, Value::Vector(pair) if pair.is_entry())))
}

fn emptied(collection: &Value) -> Result<Value> {
    let empty = match collection {
        Value::Vector(_) => Value::vector(Vec::new()),
        Value::Queue(_) => Value::Queue(Rc::new(Vec::new().into())),
        Value::Seq(_) => Value::list(Vec::new()),
        Value::Map(map) if map.record().is_some() => {
            return Err(Error::new(Class::Unsupported, "a record cannot be empty"));
        }
        Value::Map(map) => map.emptied().into(),
        Value::Set(set) => Value::Set(Rc::new(set.emptied())),
        _ => return Ok(Value::Nil),
    };
    empty.with_meta(collection.meta())
}

pub fn count(collection: Value) -> Result<usize> {
    match &collection {
        Value::Vector(vector) => return Ok(vector.len()),
        Value::Map(map) | Value::Set(map) => return Ok(map.len()),
        Value::Str(text) => return Ok(length_of(text)),
        Value::Atom(_) if let Some(held) = held_by(&collection)? => return count(held),
        _ => {}
    }
    let mut items = Cursor::new(collection)?;
    let mut counted = 0;
    loop {
        if let Some(left) = items.known_length() {
            return Ok(left.saturating_add(counted));
        }
        let Some(_) = items.next()? else { return Ok(counted) };
        counted += 1;
    }
}

fn last(args: &mut [Value]) -> Result<Value> {
    let mut items = walk(&mut args[0])?;
    let mut last = Value::Nil;
    items.skip(items.known_length().unwrap_or(0).saturating_sub(1))?;
    while let Some(item) = items.next()? {
        last = item;
    }
    Ok(last)
}

#[inline]
pub fn nth(mut collection: Value, index: i64, default: Option<Value>) -> Result<Value> {
    let place = usize::try_from(index).ok();
    let (found, length) = match &collection {
        Value::Vector(items) | Value::Queue(items) => {
            (place.and_then(|place| items.get(place)).map(Value::copy), Some(items.len()))
        }
        Value::Nil => return Ok(default.into()),
        Value::Atom(_) if let Some(held) = held_by(&collection)? => {
            return nth_held(held, index, default);
        }
        Value::Str(text) => (place.and_then(|place| char_at(text, place)).map(Value::from), None),
        Value::Seq(seq) => {
            let length = seq.known_length();
            (place.map_or(Ok(None), |place| after(&mut collection, place)?.next())?, length)
        }
        _ => {
            let message = format!("{} has no items by position", collection.describe());
            return Err(Error::new(Class::Unsupported, message));
        }
    };
    found.or(default).ok_or_else(|| out_of_bounds(index, length))
}

#[cold]
fn nth_held(held: Value, index: i64, default: Option<Value>) -> Result<Value> {
    nth(held, index, default)
}

fn char_at(text: &Rc<String>, place: usize) -> Option<char> {
    if length_of(text) == text.len() {
        text.as_bytes().get(place).copied().map(char::from)
    } else {
        text.chars().nth(place)
    }
}

#[cold]
pub fn out_of_bounds(index: i64, length: Option<usize>) -> Error {
    let size =
        length.map(|length| format!(" for {}", count_of(length, "item"))).unwrap_or_default();
    Error::new(Class::IndexOutOfBounds, format!("index {index} is out of bounds{size}"))
}

#[inline]
pub fn get(collection: &Value, key: &Value) -> Result<Option<Value>> {
    let place = |index: &i64| usize::try_from(*index).ok();
    Ok(match (collection, key) {
        (Value::Map(map), _) => map.get(key)?.map(Value::copy),
        (Value::Set(set), _) => set.find(key)?.map(|(member, _)| member.copy()),
        (Value::Vector(vector), Value::Int(index)) => {
            place(index).and_then(|index| vector.get(index)).cloned()
        }
        (Value::Str(text), Value::Int(index)) => {
            place(index).and_then(|index| char_at(text, index)).map(Value::from)
        }
        _ => get_elsewhere(collection, key)?,
    })
}

#[cold]
fn get_elsewhere(collection: &Value, key: &Value) -> Result<Option<Value>> {
    match (collection, key) {
        (Value::Foreign(foreign), Value::Keyword(name)) => Ok(foreign.field(*name)),
        (_, Value::Big(_)) if let Ok(index) = key.as_int() => get(collection, &Value::Int(index)),
        _ => held_by(collection)?.map_or(Ok(None), |held| get(&held, key)),
    }
}

/// `args` are the collection, the key and perhaps a default.
pub fn get_or_default(args: &mut [Value]) -> Result<Value> {
    match args {
        [collection, key, default] => Ok(get(collection, key)?.unwrap_or_else(|| default.take())),
        _ => read(&args[0], &args[1], None).map(Value::from),
    }
}

pub fn contains(collection: &Value, key: &Value) -> Result<bool> {
    use Value::{Foreign, Map, Nil, Set, Str, Vector};
    let is_keyed = matches!(collection, Map(_) | Set(_) | Vector(_) | Str(_) | Foreign(_) | Nil);
    if !is_keyed && held_by(collection)?.is_none() {
        let message = format!("contains? looks for a key, and {} has none", collection.describe());
        let help = "to look for an item, use (some #{item} coll)";
        return Err(Error::argument(message).with_help(help));
    }
    Ok(get(collection, key)?.is_some())
}

fn not_a_stack(value: &Value) -> Error {
    Error::expected("a vector or a list", value)
}

fn peek(args: &mut [Value]) -> Result<Value> {
    match &args[0] {
        Value::Nil => Ok(Value::Nil),
        Value::Vector(vector) => Ok(vector.get(vector.len().wrapping_sub(1)).cloned().into()),
        Value::Queue(queue) => Ok(queue.get(0).cloned().into()),
        Value::Seq(seq) if seq.is_list() => Ok(walk(&mut args[0])?.next()?.into()),
        other => Err(not_a_stack(other)),
    }
}

fn pop(args: &mut [Value]) -> Result<Value> {
    let mut stack = args[0].take();
    let empty = |kind: &str| Error::new(Class::IllegalState, format!("Can't pop empty {kind}"));
    match &mut stack {
        Value::Nil => {}
        Value::Vector(vector) => drop(vector.pop().ok_or_else(|| empty("vector"))?),
        Value::Queue(queue) => queue.pop_front(),
        Value::Seq(seq) if seq.is_list() && seq.known_length() == Some(0) => {
            return Err(empty("list"));
        }
        Value::Seq(seq) if seq.is_list() => return rest(stack, 1),
        other => return Err(not_a_stack(other)),
    }
    Ok(stack)
}

/// `start` and the optional `end` after it, checked against `length`.
pub fn bounds(args: &[Value], length: usize) -> Result<(usize, usize)> {
    let within = |index: i64, most: usize| {
        let place = usize::try_from(index).ok().filter(|&index| index <= most);
        place.ok_or_else(|| out_of_bounds(index, Some(length)))
    };
    let end = args.get(1).map_or(Ok(length), |end| within(end.truncated()?, length))?;
    Ok((within(args[0].truncated()?, end)?, end))
}

fn subvec(args: &mut [Value]) -> Result<Value> {
    let Value::Vector(vector) = &args[0] else { return Err(Error::expected("a vector", &args[0])) };
    let (start, end) = bounds(&args[1..], vector.len())?;
    Ok(Value::Vector(Rc::new(vector.slice(start, end))))
}

fn rseq(args: &mut [Value]) -> Result<Value> {
    match args[0].take() {
        Value::Vector(vector) => Cursor::over(
            (0..vector.len()).rev().filter_map(move |index| vector.get(index).cloned()),
        ),
        sorted @ (Value::Map(_) | Value::Set(_)) => Cursor::over(sorted.items()?.into_iter().rev()),
        other => return Err(Error::expected("a vector or a sorted collection", &other)),
    }
    .into_seq_or_nil()
}
