//! `map`, `filter`, `reduce` and `for_each` in Rhai.
//!
//! Rhai finds out how to call a closure by failing, once for every item; these look once. And Rhai
//! would hand a Lisp function the arguments of `reduce` the wrong way round.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, NativeCallContext};

use super::context::stopped;
use super::{notation, reader};
use crate::guard;

type Result<T> = std::result::Result<T, Box<EvalAltResult>>;

/// The name of every function pointer that stands for a Lisp function.
pub const LISP_FUNCTION: &str = "lisp_function";

pub fn install(engine: &mut Engine) {
    reader("map").register_into_engine(engine, map);
    reader("filter").register_into_engine(engine, filter);
    // Rhai's own refuses a constant, even if the closure changes nothing.
    reader("for_each").register_into_engine(engine, for_each);
    install_on_range::<Range<i64>>(engine);
    install_on_range::<RangeInclusive<i64>>(engine);
    for (name, is_reversed) in [("reduce", false), ("reduce_rev", true)] {
        reader(name).register_into_engine(
            engine,
            move |rhai: NativeCallContext, items: &mut Array, f: FnPtr| {
                reduce(&rhai, items, &f, Dynamic::UNIT, is_reversed)
            },
        );
        reader(name).register_into_engine(
            engine,
            move |rhai: NativeCallContext, items: &mut Array, f: FnPtr, start: Dynamic| {
                reduce(&rhai, items, &f, start, is_reversed)
            },
        );
    }
}

fn install_on_range<R: Clone + 'static>(engine: &mut Engine) {
    for (name, run) in
        [("map", map as fn(NativeCallContext, &mut Array, FnPtr) -> _), ("filter", filter)]
    {
        reader(name).register_into_engine(
            engine,
            move |rhai: NativeCallContext, range: R, f: FnPtr| {
                let numbers = notation::range(&Dynamic::from(range)).ok_or("it is no range")?;
                guard::reserve(numbers.size_hint().0.saturating_mul(size_of::<Dynamic>()))
                    .map_err(stopped)?;
                run(rhai, &mut numbers.map(Dynamic::from).collect(), f)
            },
        );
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
    mut keep: impl FnMut(&Dynamic, Dynamic) -> Result<()>,
) -> Result<()> {
    let is_plain = takes_plainly(rhai, f, 1);
    for (index, item) in items.iter_mut().enumerate() {
        let result = if is_plain {
            f.call_raw(rhai, None, [item.clone()])?
        } else {
            f.call_raw_with_extra_args(
                rhai.fn_name(),
                rhai,
                Some(item),
                [],
                [(index as i64).into()],
                Some(0),
            )?
        };
        keep(item, result)?;
    }
    Ok(())
}

fn for_each(rhai: NativeCallContext, items: &mut Array, f: FnPtr) -> Result<()> {
    items.iter_mut().zip(0i64..).try_for_each(|(item, index)| {
        f.call_raw_with_extra_args("for_each", &rhai, Some(item), [], [index.into()], None)
            .map(drop)
    })
}

fn map(rhai: NativeCallContext, items: &mut Array, f: FnPtr) -> Result<Array> {
    let mut results = Array::with_capacity(items.len());
    each(&rhai, items, &f, |_, result| {
        results.push(result);
        Ok(())
    })?;
    Ok(results)
}

fn filter(rhai: NativeCallContext, items: &mut Array, f: FnPtr) -> Result<Array> {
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
) -> Result<Dynamic> {
    let is_plain = takes_plainly(rhai, f, 2);
    let length = items.len();
    (0..length).map(|step| if is_reversed { length - 1 - step } else { step }).try_fold(
        start,
        |so_far, index| {
            let item = &mut items[index];
            if is_plain {
                f.call_raw(rhai, None, [so_far, item.clone()])
            } else {
                f.call_raw_with_extra_args(
                    rhai.fn_name(),
                    rhai,
                    Some(item),
                    [so_far],
                    [(index as i64).into()],
                    Some(1),
                )
            }
        },
    )
}
