//! Functions that walk a whole sequence at once.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::collections::{add, seq, walk};
use super::{Definition, lazy, plain};
use crate::guard;
use crate::lisp::data::compare::compare;
use crate::lisp::data::number;
use crate::lisp::data::{Atom, AtomKind};
use crate::lisp::slips::{Site, values};
use crate::lisp::{Cursor, Error, Map, Result, Value};
use crate::sorting::{order_by, order_of_integers};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("reduce", "f start? coll", "Combines the items with f, from the left.", reduce),
    plain("reduced", "x", "Makes `reduce` stop with x.", |args| Ok(Value::Reduced(Atom::new(AtomKind::Atom, args[0].take())))),
    plain("mapv", "f coll & colls", "What `map` gives, as a vector.", |args| Ok(Value::vector(Cursor::new(lazy::map(args)?)?.collect()?))),
    plain("some", "pred coll", "The first result of pred that is neither nil nor false.", |args| Ok(search(args, true)?.into())),
    plain("every?", "pred coll", "Whether pred holds for every item.", |args| Ok(search(args, false)?.is_none().into())),
    plain("not-any?", "pred coll", "Whether pred holds for no item.", |args| Ok(search(args, true)?.is_none().into())),
    plain("not-every?", "pred coll", "Whether pred fails for some item.", |args| Ok(search(args, false)?.is_some().into())),
    plain("reverse", "coll", "The items, last first.", |args| Ok(Value::list(walk(&mut args[0])?.collect()?.into_iter().rev().collect()))),
    plain("take-last", "n coll", "The last n items; nil if that is none.", take_last),
    plain("sort", "comparator? coll", "The items in order, by `compare` or by a comparator such as >.", |args| sort(None, args, None)),
    plain("sort-by", "key comparator? coll", "The items in the order of their keys.", |args| sort(Some(args[0].take()), &mut args[1..], None)),
    plain("max-key", "key x & others", "The argument with the greatest key; the last of equals.", |args| best(args, Ordering::is_ge)),
    plain("min-key", "key x & others", "The argument with the least key; the last of equals.", |args| best(args, Ordering::is_le)),
    plain("group-by", "key coll", "A map from each key to a vector of its items.", group_by),
    plain("frequencies", "coll", "A map from each item to how often it comes.", frequencies),
    plain("doall", "coll", "Computes all of a lazy sequence, and gives it.", |args| run(args[0].clone()).map(|_| args[0].take())),
    plain("dorun", "coll", "Computes all of a lazy sequence, and gives nil.", |args| run(args[0].take())),
];

fn reduce(args: &mut [Value]) -> Result<Value> {
    let mut items = walk(&mut args[args.len() - 1])?;
    let start = if args.len() == 3 { Some(args[1].take()) } else { items.next()? };
    let (f, Some(mut so_far)) = (&args[0], start) else { return args[0].call(&mut []) };
    while let Some(item) = items.next()? {
        so_far = f.call_with([so_far, item])?;
        if let Value::Reduced(last) = &so_far {
            return Ok(last.get());
        }
    }
    Ok(so_far)
}

/// The first result of the predicate whose truth is `wanted`.
fn search(args: &mut [Value], wanted: bool) -> Result<Option<Value>> {
    let mut items = walk(&mut args[1])?;
    while let Some(item) = items.next()? {
        let result = args[0].call_with([item])?;
        if result.is_truthy() == wanted {
            return Ok(Some(result));
        }
    }
    Ok(None)
}

fn run(collection: Value) -> Result<Value> {
    Cursor::new(collection)?.skip(usize::MAX).map(|()| Value::Nil)
}

fn take_last(args: &mut [Value]) -> Result<Value> {
    let count = args[0].as_count()?;
    let mut last = VecDeque::new();
    walk(&mut args[1])?.for_each(|item| {
        last.push_back(item);
        last.drain(..last.len().saturating_sub(count));
        Ok(())
    })?;
    seq(Value::vector(last.into()))
}

/// `args` are any comparator and the collection. A doubt about the order is shown at `site`.
pub fn sort(key: Option<Value>, args: &mut [Value], site: Option<&Site>) -> Result<Value> {
    let meta = args[args.len() - 1].meta();
    let mut items = walk(&mut args[args.len() - 1])?.collect()?;
    let comparator = args.first().filter(|_| args.len() == 2);
    let computed = key.map(|key| {
        items.iter().map(|item| key.call_with([item.copy()])).collect::<Result<Vec<_>>>()
    });
    let computed = computed.transpose()?;
    let keys = computed.as_ref().unwrap_or(&items);
    let order = ranking(keys, comparator)?;

    // A comparator of one's own may well read the numbers in the texts.
    let is_natural =
        comparator.is_none_or(|it| matches!(it, Value::Core(core) if core.name == "compare"));
    if let Some(site) = site.filter(|_| is_natural) {
        values::sorted(site, keys, &order);
    }

    let sorted: Vec<_> = order.into_iter().map(|index| items[index].take()).collect();
    Cursor::from(sorted).into_seq_or_empty_list().with_meta(meta)
}

/// The indexes of `keys`, in the stable order of the keys.
fn ranking(keys: &[Value], comparator: Option<&Value>) -> Result<Vec<usize>> {
    // Integers in their natural order, or its reverse, need no calls.
    let name = match comparator {
        None => "compare",
        Some(Value::Core(core)) => core.name,
        Some(_) => "",
    };
    let integer = |key: &Value| if let Value::Int(key) = key { Some(*key) } else { None };
    if matches!(name, "compare" | "<" | ">")
        && let Some(order) = order_of_integers(keys.iter().map(integer), name == ">")
    {
        return Ok(order);
    }
    order_by(keys.len(), |a, b| {
        guard::check()?;
        let Some(comparator) = comparator else { return Ok(compare(&keys[a], &keys[b])?.is_lt()) };
        match comparator.call_with([keys[a].copy(), keys[b].copy()])? {
            precedes @ (Value::False | Value::True) => Ok(precedes.is_truthy()),
            number if number.is_number() => Ok(number.as_float()? < 0.0),
            other => Err(Error::expected("a number or a boolean from the comparator", &other)),
        }
    })
}

fn best(args: &mut [Value], beats: fn(Ordering) -> bool) -> Result<Value> {
    let key = args[0].take();
    let mut best = args[1].take();
    let mut best_key = None;
    for item in &mut args[2..] {
        guard::check()?;
        let to_beat = best_key.take().map_or_else(|| key.call_with([best.clone()]), Ok)?;
        let item_key = key.call_with([item.clone()])?;
        best_key = Some(if number::compare(&item_key, &to_beat)?.is_some_and(beats) {
            best = item.take();
            item_key
        } else {
            to_beat
        });
    }
    Ok(best)
}

fn group_by(args: &mut [Value]) -> Result<Value> {
    let mut groups = Map::default();
    walk(&mut args[1])?.for_each(|item| {
        let group = groups.entry(args[0].call_with([item.copy()])?)?;
        if group.is_nil() {
            *group = Value::vector(Vec::new());
        }
        add(group, item)
    })?;
    Ok(groups.into())
}

fn frequencies(args: &mut [Value]) -> Result<Value> {
    let mut counts = Map::default();
    walk(&mut args[0])?.for_each(|item| {
        let count = counts.entry(item)?;
        *count = Value::Int(if let Value::Int(before) = count { *before + 1 } else { 1 });
        Ok(())
    })?;
    Ok(counts.into())
}
