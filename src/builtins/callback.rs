//! `map`, `filter`, `reduce` and `for_each` in Rhai.
//!
//! Rhai finds out how to call a closure by failing, once for every item; these look once. And Rhai
//! would hand a Lisp function the arguments of `reduce` the wrong way round.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use super::checked::reserve;
use super::{RhaiResult, notation, reader};

/// The name of every function pointer that stands for a Lisp function.
pub const LISP_FUNCTION: &str = "lisp_function";

pub fn install(engine: &mut Engine) {
    reader(engine, "map", map);
    reader(engine, "filter", filter);
    // Rhai's own refuses a constant, even if the closure changes nothing.
    reader(engine, "for_each", for_each);
    install_on_range::<Range<i64>>(engine);
    install_on_range::<RangeInclusive<i64>>(engine);
    for (name, is_reversed) in [("reduce", false), ("reduce_rev", true)] {
        let from = move |rhai: NativeCallContext, items: &mut Array, f: FnPtr, start: Dynamic| {
            reduce(&rhai, items, &f, start, is_reversed)
        };
        reader(engine, name, from);
        reader(engine, name, move |rhai: NativeCallContext, items: &mut Array, f: FnPtr| {
            from(rhai, items, f, Dynamic::UNIT)
        });
    }
}

fn install_on_range<R: Clone + 'static>(engine: &mut Engine) {
    type Walk = fn(NativeCallContext, &mut Array, FnPtr) -> RhaiResult<Array>;
    for (name, run) in [("map", map as Walk), ("filter", filter)] {
        reader(engine, name, move |rhai: NativeCallContext, range: R, f: FnPtr| {
            let numbers = notation::range(&Dynamic::from(range)).ok_or("it is no range")?;
            reserve(numbers.size_hint().0, size_of::<Dynamic>())?;
            run(rhai, &mut numbers.map(Dynamic::from).collect(), f)
        });
    }
}

/// Whether `f` takes the item as the last of `count` plain arguments, not as `this` or with an index.
fn takes_plainly(rhai: &NativeCallContext, f: &FnPtr, count: usize) -> bool {
    let takes = |count: usize| {
        rhai.iter_namespaces()
            .any(|lib| lib.get_script_fn(f.fn_name(), f.curry().len() + count).is_some())
    };
    f.fn_name() == LISP_FUNCTION || (takes(count) && !takes(count - 1))
}

fn each(
    rhai: &NativeCallContext,
    items: &mut Array,
    f: &FnPtr,
    mut keep: impl FnMut(&Dynamic, Dynamic) -> RhaiResult,
) -> RhaiResult {
    let is_plain = takes_plainly(rhai, f, 1);
    for (index, item) in items.iter_mut().enumerate() {
        let result = if is_plain {
            f.call_raw(rhai, None, [item.clone()])?
        } else {
            let extra = [(index as i64).into()];
            f.call_raw_with_extra_args(rhai.fn_name(), rhai, Some(item), [], extra, Some(0))?
        };
        keep(item, result)?;
    }
    Ok(())
}

fn for_each(rhai: NativeCallContext, items: &mut Array, f: FnPtr) -> RhaiResult {
    items.iter_mut().zip(0i64..).try_for_each(|(item, index)| {
        f.call_raw_with_extra_args("for_each", &rhai, Some(item), [], [index.into()], None)
            .map(drop)
    })
}

fn map(rhai: NativeCallContext, items: &mut Array, f: FnPtr) -> RhaiResult<Array> {
    let mut results = Array::with_capacity(items.len());
    each(&rhai, items, &f, |_, result| {
        results.push(result);
        Ok(())
    })?;
    Ok(results)
}

fn filter(rhai: NativeCallContext, items: &mut Array, f: FnPtr) -> RhaiResult<Array> {
    let mut kept = Array::new();
    let is_lisp = f.fn_name() == LISP_FUNCTION;
    each(&rhai, items, &f, |item, verdict| {
        // A Lisp predicate says yes with anything but nil and false.
        if verdict.as_bool().unwrap_or(is_lisp && !verdict.is_unit()) {
            kept.push(item.clone());
        }
        Ok(())
    })?;
    Ok(kept)
}

fn reduce(
    rhai: &NativeCallContext,
    items: &mut Array,
    f: &FnPtr,
    start: Dynamic,
    is_reversed: bool,
) -> RhaiResult<Dynamic> {
    let is_plain = takes_plainly(rhai, f, 2);
    let name = rhai.fn_name();
    let length = items.len();
    let mut indexes = (0..length).map(|step| if is_reversed { length - 1 - step } else { step });
    indexes.try_fold(start, |so_far, index| {
        let item = &mut items[index];
        if is_plain {
            return f.call_raw(rhai, None, [so_far, item.clone()]);
        }
        let extra = [(index as i64).into()];
        f.call_raw_with_extra_args(name, rhai, Some(item), [so_far], extra, Some(1))
    })
}
