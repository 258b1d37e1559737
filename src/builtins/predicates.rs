//! Rhai's functions that ask a closure yes or no. Its own take any other answer for a no.

use rhai::{Array, Dynamic, Engine, FnPtr, Map, NativeCallContext};

use super::callback::{Callback, LISP_FUNCTION};
use super::{RhaiResult, changer, describe, reader};

pub fn install(engine: &mut Engine) {
    reader(engine, "filter", filter);
    reader(engine, "some", |rhai: NativeCallContext, items: &mut Array, f: FnPtr| {
        first_with(true, &rhai, items, &f, 0).map(|found| found.is_some())
    });
    reader(engine, "all", |rhai: NativeCallContext, items: &mut Array, f: FnPtr| {
        first_with(false, &rhai, items, &f, 0).map(|found| found.is_none())
    });
    reader(engine, "index_of", index_of);
    reader(engine, "index_of", |rhai: NativeCallContext, items: &mut Array, f: FnPtr| {
        index_of(rhai, items, f, 0)
    });
    reader(engine, "find", find);
    reader(engine, "find", |rhai: NativeCallContext, items: &mut Array, f: FnPtr| {
        find(rhai, items, f, 0)
    });
    changer(engine, "dedup", dedup);

    reader(engine, "filter", |rhai: NativeCallContext, map: &mut Map, f: FnPtr| {
        take_entries(true, &rhai, &mut map.clone(), &f)
    });
    for (name, taken) in [("drain", true), ("retain", false)] {
        changer(engine, name, move |rhai: NativeCallContext, items: &mut Array, f: FnPtr| {
            take_items(taken, &rhai, items, &f)
        });
        changer(engine, name, move |rhai: NativeCallContext, map: &mut Map, f: FnPtr| {
            take_entries(taken, &rhai, map, &f)
        });
    }
}

/// What a predicate's answer means. An empty value is a no.
fn is_yes(rhai: &NativeCallContext, predicate: &FnPtr, answer: &Dynamic) -> RhaiResult<bool> {
    match answer.as_bool() {
        Ok(truth) => Ok(truth),
        Err(_) if answer.is_unit() => Ok(false),
        // A Lisp predicate says yes with anything but nil and false.
        Err(_) if predicate.fn_name() == LISP_FUNCTION => Ok(true),
        Err(_) => Err(format!(
            "the function that `{}` is given must answer true or false, but its answer is {}: \
             compare it with something, as in `n % 2 == 1` or `s.net > 0`",
            rhai.fn_name(),
            describe(rhai.engine(), answer)
        )
        .into()),
    }
}

fn answers(rhai: &NativeCallContext, items: &mut Array, f: &FnPtr) -> RhaiResult<Vec<bool>> {
    let callback = Callback::new(rhai, f);
    let mut answers = Vec::with_capacity(items.len());
    for (index, item) in items.iter_mut().enumerate() {
        answers.push(is_yes(rhai, f, &callback.call(item, index)?)?);
    }
    Ok(answers)
}

pub fn filter(rhai: NativeCallContext, items: &mut Array, f: FnPtr) -> RhaiResult<Array> {
    let answers = answers(&rhai, items, &f)?;
    let kept = items.iter().zip(answers).filter(|(_, is_kept)| *is_kept);
    Ok(kept.map(|(item, _)| item.clone()).collect())
}

/// The index of the first item with the `wanted` answer. A negative `start` counts from the end.
fn first_with(
    wanted: bool,
    rhai: &NativeCallContext,
    items: &mut Array,
    f: &FnPtr,
    start: i64,
) -> RhaiResult<Option<usize>> {
    let distance = crate::guard::as_count(start.saturating_abs());
    let start = if start < 0 { items.len().saturating_sub(distance) } else { distance };

    let callback = Callback::new(rhai, f);
    for (index, item) in items.iter_mut().enumerate().skip(start) {
        if is_yes(rhai, f, &callback.call(item, index)?)? == wanted {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn index_of(rhai: NativeCallContext, items: &mut Array, f: FnPtr, start: i64) -> RhaiResult<i64> {
    Ok(first_with(true, &rhai, items, &f, start)?.map_or(-1, |index| index as i64))
}

fn find(rhai: NativeCallContext, items: &mut Array, f: FnPtr, start: i64) -> RhaiResult<Dynamic> {
    let found = first_with(true, &rhai, items, &f, start)?;
    Ok(found.map_or(Dynamic::UNIT, |index| items[index].clone()))
}

/// Takes out the items with the `taken` answer, and gives them. After an error, none is gone.
fn take_items(
    taken: bool,
    rhai: &NativeCallContext,
    items: &mut Array,
    f: &FnPtr,
) -> RhaiResult<Array> {
    let mut answers = answers(rhai, items, f)?.into_iter();
    Ok(items.extract_if(.., |_| answers.next() == Some(taken)).collect())
}

/// The same for a map's entries.
fn take_entries(
    taken: bool,
    rhai: &NativeCallContext,
    map: &mut Map,
    f: &FnPtr,
) -> RhaiResult<Map> {
    let name = rhai.fn_name();
    let mut keys = Vec::new();
    for (key, value) in map.iter_mut() {
        let answer =
            f.call_raw_with_extra_args(name, rhai, Some(value), [key.into()], [], Some(1))?;
        if is_yes(rhai, f, &answer)? == taken {
            keys.push(key.clone());
        }
    }
    Ok(keys.iter().filter_map(|key| map.remove_entry(key)).collect())
}

/// Drops each item that `f` calls the same as the last one kept. Rhai's own swallows errors too.
fn dedup(rhai: NativeCallContext, items: &mut Array, f: FnPtr) -> RhaiResult {
    let mut kept = Array::new();
    for item in items.iter() {
        let is_same = match kept.last() {
            Some(last) => {
                is_yes(&rhai, &f, &f.call_raw(&rhai, None, [last.clone(), item.clone()])?)?
            }
            None => false,
        };
        if !is_same {
            kept.push(item.clone());
        }
    }
    *items = kept;
    Ok(())
}
