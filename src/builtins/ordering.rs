//! Sorting in Rhai. Its own swallows a comparator's errors, ignores one that gives floats,
//! and refuses a mix of integers, floats and amounts.

use std::cmp::Ordering;

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use super::context::stopped;
use super::{Record, RhaiResult, changer, describe, notation, reader};
use crate::guard;
use crate::sorting::try_sort;

/// The indexes of a list's items, in the order that sorts them.
type Order = Vec<usize>;

pub fn install(engine: &mut Engine) {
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
        changer(engine, in_place, move |rhai: NativeCallContext, items: &mut Array| {
            naturally(&rhai, items, first).map(|order| rearrange(items, &order))
        });
        reader(engine, copying, move |rhai: NativeCallContext, items: &mut Array| {
            naturally(&rhai, items, first).map(|order| arranged(items, &order))
        });
    }
}

fn rearrange(items: &mut Array, order: &[usize]) {
    *items = order.iter().map(|&index| items[index].take()).collect();
}

pub fn arranged(items: &Array, order: &[usize]) -> Array {
    order.iter().map(|&index| items[index].clone()).collect()
}

/// The indexes below `length`, in stable order.
fn ranking(
    length: usize,
    mut precedes: impl FnMut(usize, usize) -> RhaiResult<bool>,
) -> RhaiResult<Order> {
    let mut order: Vec<usize> = (0..length).collect();
    try_sort(&mut order, |a, b| guard::check().map_err(stopped).and_then(|()| precedes(a, b)))?;
    Ok(order)
}

/// The natural order, or its reverse if the greater comes `first`. It is stable.
pub fn naturally(rhai: &NativeCallContext, items: &Array, first: Ordering) -> RhaiResult<Order> {
    let flip = if first.is_lt() { 0 } else { !0 };
    let ints =
        items.iter().enumerate().map(|(index, item)| Some((item.as_int().ok()? ^ flip, index)));
    if let Some(mut ints) = ints.collect::<Option<Vec<_>>>() {
        ints.sort_unstable();
        return Ok(ints.into_iter().map(|(_, index)| index).collect());
    }
    ranking(items.len(), |a, b| Ok(compare(rhai, &items[a], &items[b])? == first))
}

fn by_comparator(rhai: &NativeCallContext, items: &Array, comparator: &FnPtr) -> RhaiResult<Order> {
    ranking(items.len(), |a, b| {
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
