//! Sorting in Rhai. Its own swallows a comparator's errors, ignores one that gives floats,
//! and refuses a mix of integers, floats and amounts.

use std::cmp::Ordering;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use super::context::stopped;
use super::slips::{READ_AS_NUMBERS, number_in};
use super::{Context, Record, RhaiResult, changer, describe, notation, reader};
use crate::sorting::{order_by, order_of_integers};
use crate::{guard, lisp};

/// The indexes of a list's items, in the order that sorts them.
type Order = Vec<usize>;

pub fn install(engine: &mut Engine, context: &Rc<Context>) {
    for (in_place, copying) in [("sort", "order"), ("sort_by", "order_by")] {
        changer(engine, in_place, |rhai: NativeCallContext, items: &mut Array, f: FnPtr| {
            by_comparator(&rhai, items, &f).map(|order| rearrange(items, &order))
        });
        reader(engine, copying, |rhai: NativeCallContext, items: &mut Array, f: FnPtr| {
            by_comparator(&rhai, items, &f).map(|order| arranged(items, &order))
        });
    }
    let natural =
        [("sort", "order", Ordering::Less), ("sort_desc", "order_desc", Ordering::Greater)];
    for (in_place, copying, first) in natural {
        let shared = Rc::clone(context);
        changer(engine, in_place, move |rhai: NativeCallContext, items: &mut Array| {
            doubt_texts(&shared, items);
            naturally(&rhai, items, first).map(|order| rearrange(items, &order))
        });
        let shared = Rc::clone(context);
        reader(engine, copying, move |rhai: NativeCallContext, items: &mut Array| {
            doubt_texts(&shared, items);
            naturally(&rhai, items, first).map(|order| arranged(items, &order))
        });
    }
}

/// Raises a doubt if all the keys are texts that spell numbers, and the alphabet orders them otherwise.
pub fn doubt_texts(context: &Context, keys: &[Dynamic]) {
    let mut texts = Vec::new();
    for key in keys.iter().filter(|key| !key.is_unit()) {
        let Ok(text) = key.as_immutable_string_ref() else { return };
        match number_in(&text) {
            Some(number) => texts.push((text.clone(), number)),
            None if text.trim().is_empty() => {}
            None => return,
        }
    }

    texts.sort_by(|a, b| a.0.cmp(&b.0));
    if let Some([(first, _), (second, _)]) = texts.array_windows().find(|[a, b]| a.1 > b.1) {
        let message = format!("these are texts, and as text {first:?} comes before {second:?}");
        context.doubt.replace(Some(lisp::Error::doubt(message).with_help(READ_AS_NUMBERS)));
    }
}

fn rearrange(items: &mut Array, order: &[usize]) {
    *items = order.iter().map(|&index| items[index].take()).collect();
}

pub fn arranged(items: &Array, order: &[usize]) -> Array {
    order.iter().map(|&index| items[index].clone()).collect()
}

/// The natural order, or its reverse if the greater comes `first`. It is stable.
pub fn naturally(rhai: &NativeCallContext, items: &Array, first: Ordering) -> RhaiResult<Order> {
    let integers = items.iter().map(|item| item.as_int().ok());
    if let Some(order) = order_of_integers(integers, first.is_gt()) {
        return Ok(order);
    }
    order_by(items.len(), |a, b| {
        guard::check().map_err(stopped)?;
        Ok(compare(rhai, &items[a], &items[b])? == first)
    })
}

fn by_comparator(rhai: &NativeCallContext, items: &Array, comparator: &FnPtr) -> RhaiResult<Order> {
    order_by(items.len(), |a, b| {
        guard::check().map_err(stopped)?;
        let verdict = comparator.call_raw(rhai, None, [items[a].clone(), items[b].clone()])?;
        let by_sign = || notation::number(rhai, &verdict).map(|number| number < 0.0);
        verdict.as_bool().ok().or_else(by_sign).ok_or_else(|| {
            let found = describe(rhai.engine(), &verdict);
            format!("a comparator must give a number or a boolean, but its answer is {found}")
                .into()
        })
    })
}

/// The natural order of two values. An empty value comes first.
pub fn compare(rhai: &NativeCallContext, a: &Dynamic, b: &Dynamic) -> RhaiResult<Ordering> {
    if let (Ok(a), Ok(b)) = (a.as_int(), b.as_int()) {
        return Ok(a.cmp(&b));
    }
    if let (Ok(a), Ok(b)) = (a.as_immutable_string_ref(), b.as_immutable_string_ref()) {
        return Ok(a.cmp(&b));
    }
    if let (Ok(a), Ok(b)) = (a.as_array_ref(), b.as_array_ref()) {
        guard::check().map_err(stopped)?;
        let mut orders = a.iter().zip(b.iter()).map(|(a, b)| compare(rhai, a, b));
        let difference = orders.find(|order| !matches!(order, Ok(Ordering::Equal)));
        return difference.unwrap_or(Ok(a.len().cmp(&b.len())));
    }
    let rank = |value: &Dynamic| value.read_lock::<Record>()?.rank();
    if let Some((a, b)) = rank(a).zip(rank(b)) {
        return Ok(a.cmp(&b));
    }
    match (notation::number(rhai, a), notation::number(rhai, b)) {
        // An amount has its own rules, such as that currencies do not compare.
        (Some(_), Some(_)) if a.is_variant() || b.is_variant() => {
            let less =
                |a: &Dynamic, b: &Dynamic| rhai.call_native_fn::<bool>("<", (a.clone(), b.clone()));
            Ok(less(b, a)?.cmp(&less(a, b)?))
        }
        (Some(a), Some(b)) => Ok(a.partial_cmp(&b).unwrap_or(Ordering::Equal)),
        _ if a.is_unit() || b.is_unit() => Ok(b.is_unit().cmp(&a.is_unit())),
        _ if a.is_char() && b.is_char() => Ok(a.as_char().cmp(&b.as_char())),
        _ if a.is_bool() && b.is_bool() => Ok(a.as_bool().cmp(&b.as_bool())),
        _ => {
            let [a, b] = [a, b].map(|value| describe(rhai.engine(), value));
            Err(format!("cannot compare {a} with {b}").into())
        }
    }
}
