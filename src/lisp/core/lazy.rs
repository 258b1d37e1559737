//! Functions that give lazy sequences.

use std::collections::VecDeque;

use super::collections::{seq, walk};
use super::hidden::{joined, taken};
use super::{Definition, plain};
use crate::guard;
use crate::lisp::data::compare::equal;
use crate::lisp::data::number;
use crate::lisp::{Cursor, Error, Map, Operator, Result, Seq, Value};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("range", "start? end? step?", "The numbers from start (0) up to below end (for ever), by step (1).", range),
    plain("iterate", "f x", "x, (f x), (f (f x)) and so on.", iterate),
    plain("repeat", "n? x", "x again and again, or n times.", |args| limited(args, Ok)),
    plain("repeatedly", "n? f", "The results of calling f again and again, or n times.", |args| limited(args, |f| f.call(&mut []))),
    plain("cycle", "coll", "The items over and over.", cycle),
    plain("concat", "& colls", "The items of each collection in turn.", |args| Ok(Cursor::chain(taken(args)).into_seq())),
    plain("map", "f & colls", "f of each item; with several collections, of their items side by side; with none, a transducer.", map),
    plain("mapcat", "f & colls", "What `map` gives, joined.", |args| Ok(joined(Cursor::new(map(args)?)?))),
    plain("map-indexed", "f coll?", "f of each index and item.", |args| indexed(args, Some)),
    plain("keep-indexed", "f coll?", "Like `map-indexed`, without the nils.", |args| indexed(args, unless_nil)),
    plain("keep", "f coll?", "Like `map`, without the nils.", |args| sift(args, |f, item| Ok(unless_nil(f.call_with([item])?)))),
    plain("filter", "pred coll?", "The items for which pred holds.", |args| sift(args, |pred, item| Ok(pred.holds_for(&item)?.then_some(item)))),
    plain("remove", "pred coll?", "The items for which pred does not hold.", |args| sift(args, |pred, item| Ok((!pred.holds_for(&item)?).then_some(item)))),
    plain("take", "n coll?", "The first n items.", take),
    plain("drop", "n coll?", "All but the first n items.", drop_first),
    plain("take-while", "pred coll?", "The items up to the first for which pred fails.", take_while),
    plain("drop-while", "pred coll?", "The items from the first for which pred fails.", drop_while),
    plain("take-nth", "n coll?", "The first item and every nth after it.", take_nth),
    plain("drop-last", "n? coll", "All but the last n (1) items.", drop_last),
    plain("distinct", "coll?", "Each item the first time that it comes.", distinct),
    plain("dedupe", "coll?", "The items, without those that repeat the one before.", dedupe),
    plain("flatten", "coll", "The items of nested lists and vectors, in one sequence.", flatten),
    plain("partition", "n step? pad? coll", "Runs of n items, step (n) apart; a short last run is dropped or padded.", |args| partition(args, false)),
    plain("partition-all", "n step? coll?", "Like `partition`, keeping short runs.", |args| partition(args, true)),
    plain("partition-by", "f coll?", "Runs of items for which f gives the same.", partition_by),
    plain("reductions", "f start? coll", "Every value that `reduce` passes through.", reductions),
    plain("lazy-seq*", "f", "", |args| Ok(Seq::deferred(args[0].take()))),
];

fn unless_nil(value: Value) -> Option<Value> {
    (!value.is_nil()).then_some(value)
}

/// The first argument, and a walk over the second.
fn with_items(args: &mut [Value]) -> Result<(Value, Cursor)> {
    Ok((args[0].take(), walk(&mut args[1])?))
}

fn range(args: &mut [Value]) -> Result<Value> {
    let (start, end, step) = match args {
        [] => {
            let inc = Value::native("inc", |n| Operator::Add.apply(&n[0], &Value::Int(1)));
            return iterate(&mut [inc, Value::Int(0)]);
        }
        [end] => (Value::Int(0), end.take(), Value::Int(1)),
        [start, end] => (start.take(), end.take(), Value::Int(1)),
        [start, end, step, ..] => (start.take(), end.take(), step.take()),
    };
    if let (&Value::Int(next), &Value::Int(end), &Value::Int(step)) = (&start, &end, &step)
        && step != 0
    {
        let distance = if (end > next) == (step > 0) { end.abs_diff(next) } else { 0 };
        let left = distance.div_ceil(step.unsigned_abs());
        return Ok(Cursor::Range { next, step, left }.into_seq_or_empty_list());
    }
    let direction = step.as_float()?;
    let mut next = start;
    number::compare(&next, &end)?;
    Ok(Seq::lazy(move || {
        let gap = number::compare(&end, &next)?;
        if gap.is_some_and(|gap| gap.is_eq() || f64::from(gap as i8) * direction < 0.0) {
            return Ok(None);
        }
        let after = Operator::Add.apply(&next, &step)?;
        Ok(Some(std::mem::replace(&mut next, after)))
    }))
}

fn iterate(args: &mut [Value]) -> Result<Value> {
    let f = args[0].take();
    let mut last = args[1].take();
    let mut has_started = false;
    Ok(Seq::lazy(move || {
        if std::mem::replace(&mut has_started, true) {
            last = f.call_with([last.take()])?;
        }
        Ok(Some(last.copy()))
    }))
}

fn limited(args: &mut [Value], make: fn(Value) -> Result<Value>) -> Result<Value> {
    let (mut left, seed) = match args {
        [count, seed] => (guard::as_count(count.truncated()?), seed.take()),
        _ => (usize::MAX, args[0].take()),
    };
    if left == 0 {
        return Ok(Value::list(Vec::new()));
    }
    Ok(Seq::lazy(move || count_down(&mut left).then(|| make(seed.copy())).transpose()))
}

/// Uses up one of `left`, if there is one.
fn count_down(left: &mut usize) -> bool {
    left.checked_sub(1).map(|less| *left = less).is_some()
}

fn cycle(args: &mut [Value]) -> Result<Value> {
    let collection = seq(args[0].take())?;
    if collection.is_nil() {
        return Ok(Value::list(Vec::new()));
    }
    let mut items = Cursor::Done;
    Ok(Seq::lazy(move || match items.next()? {
        None => {
            items = Cursor::new(collection.clone())?;
            items.next()
        }
        item => Ok(item),
    }))
}

pub fn map(args: &mut [Value]) -> Result<Value> {
    if args.len() <= 2 {
        let (f, mut items) = with_items(args)?;
        return Ok(Seq::lazy(move || items.next()?.map(|item| f.call_with([item])).transpose()));
    }
    let f = args[0].take();
    let mut columns = args[1..].iter_mut().map(walk).collect::<Result<Vec<_>>>()?;
    let mut row = vec![Value::Nil; columns.len()];
    Ok(Seq::lazy(move || {
        for (cell, column) in row.iter_mut().zip(&mut columns) {
            let Some(item) = column.next()? else { return Ok(None) };
            *cell = item;
        }
        f.call(&mut row).map(Some)
    }))
}

/// What `pick` makes of each of the last argument's items, where it makes anything. It is also
/// given the argument before that, if there is one.
#[inline]
fn sift(
    args: &mut [Value],
    mut pick: impl FnMut(&Value, Value) -> Result<Option<Value>> + 'static,
) -> Result<Value> {
    let mut items = walk(&mut args[args.len() - 1])?;
    let first = args[0].take();
    Ok(Seq::lazy(move || {
        while let Some(item) = items.next()? {
            if let Some(picked) = pick(&first, item)? {
                return Ok(Some(picked));
            }
        }
        Ok(None)
    }))
}

fn indexed(args: &mut [Value], keep: fn(Value) -> Option<Value>) -> Result<Value> {
    let mut index = -1;
    sift(args, move |f, item| {
        index += 1;
        f.call_with([Value::Int(index), item]).map(keep)
    })
}

fn take(args: &mut [Value]) -> Result<Value> {
    let (count, mut items) = with_items(args)?;
    let mut left = count.as_count()?;
    Ok(Seq::lazy(move || if count_down(&mut left) { items.next() } else { Ok(None) }))
}

fn drop_first(args: &mut [Value]) -> Result<Value> {
    let (count, mut items) = with_items(args)?;
    let count = count.as_count()?;
    if matches!(items, Cursor::Vector(..) | Cursor::Range { .. }) {
        items.skip(count)?;
        return Ok(items.into_seq());
    }
    Ok(resuming(items, move |items| items.skip(count).map(|()| None)))
}

fn drop_while(args: &mut [Value]) -> Result<Value> {
    let (pred, items) = with_items(args)?;
    Ok(resuming(items, move |items| {
        loop {
            match items.next()? {
                Some(item) if pred.holds_for(&item)? => {}
                kept => return Ok(kept),
            }
        }
    }))
}

/// What is left of `items` once `pass` has moved on, after any item that it hands back.
///
/// It gives way to the rest instead of wrapping it, so dropping in a loop builds no tower.
fn resuming(items: Cursor, pass: impl Fn(&mut Cursor) -> Result<Option<Value>> + 'static) -> Value {
    let start = std::cell::RefCell::new(Some(items));
    Seq::deferred(Value::native("drop", move |_| {
        let failed = || Error::plain("this lazy sequence failed while it was being computed");
        let mut items = start.take().ok_or_else(failed)?;
        Ok(match pass(&mut items)? {
            Some(first) => Seq::prepend(first, items.into_seq(), false),
            None => items.into_seq(),
        })
    }))
}

fn take_while(args: &mut [Value]) -> Result<Value> {
    let (pred, mut items) = with_items(args)?;
    Ok(Seq::lazy(move || match items.next()? {
        Some(item) if pred.holds_for(&item)? => Ok(Some(item)),
        _ => Ok(None),
    }))
}

fn take_nth(args: &mut [Value]) -> Result<Value> {
    let (step, mut items) = with_items(args)?;
    let step = step.as_count()?;
    let mut last = None::<Value>;
    Ok(Seq::lazy(move || {
        if last.is_none() || step > 0 {
            items.skip(if last.is_some() { step - 1 } else { 0 })?;
            last = items.next()?;
        }
        Ok(last.clone())
    }))
}

fn drop_last(args: &mut [Value]) -> Result<Value> {
    let count = if args.len() == 2 { args[0].as_count()? } else { 1 };
    let mut held = VecDeque::new();
    sift(args, move |_, item| {
        held.push_back(item);
        Ok(if held.len() > count { held.pop_front() } else { None })
    })
}

fn distinct(args: &mut [Value]) -> Result<Value> {
    let mut seen = Map::hashed();
    sift(args, move |_, item| {
        let before = seen.len();
        seen.add(item.clone())?;
        Ok((seen.len() > before).then_some(item))
    })
}

fn dedupe(args: &mut [Value]) -> Result<Value> {
    let mut last = None;
    sift(args, move |_, item| {
        let repeats = matches!(last.replace(item.clone()), Some(last) if equal(&last, &item)?);
        Ok((!repeats).then_some(item))
    })
}

fn flatten(args: &mut [Value]) -> Result<Value> {
    let mut open = if args[0].is_sequential() { vec![walk(&mut args[0])?] } else { Vec::new() };
    Ok(Seq::lazy(move || {
        while let Some(innermost) = open.last_mut() {
            match innermost.next()? {
                Some(item) if item.is_sequential() => open.push(Cursor::new(item)?),
                None => drop(open.pop()),
                item => return Ok(item),
            }
        }
        Ok(None)
    }))
}

fn partition(args: &mut [Value], keeps_short: bool) -> Result<Value> {
    // No run has fewer items than none.
    if !keeps_short && args.len() < 4 && args[0].as_float()? < 0.0 {
        return Ok(Cursor::Done.into_seq());
    }
    let size = args[0].as_count()?;
    let step = if args.len() > 2 { args[1].as_count()? } else { size };
    let mut pad = if args.len() > 3 { Some(walk(&mut args[2])?) } else { None };
    let mut items = walk(&mut args[args.len() - 1])?;
    let mut run = Vec::new();
    let mut owed = 0;
    Ok(Seq::lazy(move || {
        items.skip(std::mem::take(&mut owed))?;
        fill(&mut run, size, &mut items)?;
        if run.is_empty() && (size > 0 || items.is_at_end()?) {
            return Ok(None);
        }
        if run.len() < size && !keeps_short {
            let Some(mut pad) = pad.take() else { return Ok(None) };
            fill(&mut run, size, &mut pad)?;
            return Ok(Some(Cursor::from(std::mem::take(&mut run)).into_seq()));
        }
        owed = step.saturating_sub(run.len());
        let overlap = run.get(step..).unwrap_or_default().to_vec();
        Ok(Some(Cursor::from(std::mem::replace(&mut run, overlap)).into_seq()))
    }))
}

/// Moves items to `run` until it has `size`.
pub fn fill(run: &mut Vec<Value>, size: usize, items: &mut Cursor) -> Result<()> {
    while run.len() < size
        && let Some(item) = items.next()?
    {
        run.push(item);
    }
    Ok(())
}

fn partition_by(args: &mut [Value]) -> Result<Value> {
    let (f, mut items) = with_items(args)?;
    let mut run = Vec::new();
    let mut key = Value::Nil;
    Ok(Seq::lazy(move || {
        while let Some(item) = items.next()? {
            let before = std::mem::replace(&mut key, f.call_with([item.clone()])?);
            if !run.is_empty() && !equal(&before, &key)? {
                return Ok(Some(Cursor::from(std::mem::replace(&mut run, vec![item])).into_seq()));
            }
            run.push(item);
        }
        Ok((!run.is_empty()).then(|| Cursor::from(std::mem::take(&mut run)).into_seq()))
    }))
}

fn reductions(args: &mut [Value]) -> Result<Value> {
    let f = args[0].take();
    let mut items = walk(&mut args[args.len() - 1])?;
    let mut start = (args.len() == 3).then(|| args[1].take());
    let mut so_far = None::<Value>;
    Ok(Seq::lazy(move || {
        let next = match so_far.take() {
            Some(Value::Reduced(_)) => return Ok(None),
            Some(before) => items.next()?.map(|item| f.call_with([before, item])).transpose()?,
            None if start.is_some() => start.take(),
            None => Some(items.next()?.map_or_else(|| f.call(&mut []), Ok)?),
        };
        so_far = next.clone();
        Ok(next.map(|value| if let Value::Reduced(last) = &value { last.get() } else { value }))
    }))
}
