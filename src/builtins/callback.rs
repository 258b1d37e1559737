//! `map`, `reduce` and `for_each` in Rhai.
//!
//! Rhai finds out how to call a closure by failing, once for every item; these look once. And Rhai
//! would hand a Lisp function the arguments of `reduce` the wrong way round.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use super::checked::reserve;
use super::predicates::filter;
use super::{RhaiResult, notation, reader};

/// The name of every function pointer that stands for a Lisp function.
pub const LISP_FUNCTION: &str = "lisp_function";

pub fn install(engine: &mut Engine) {
    reader(engine, "map", map);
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

/// A function that is called with each item of a list.
pub struct Callback<'a> {
    rhai: &'a NativeCallContext<'a>,
    function: &'a FnPtr,
    is_plain: bool,
}

impl<'a> Callback<'a> {
    pub fn new(rhai: &'a NativeCallContext<'a>, function: &'a FnPtr) -> Self {
        Self { rhai, function, is_plain: takes_plainly(rhai, function, 1) }
    }

    pub fn call(&self, item: &mut Dynamic, index: usize) -> RhaiResult<Dynamic> {
        let Self { rhai, function, is_plain } = *self;
        if is_plain {
            return function.call_raw(rhai, None, [item.clone()]);
        }
        let extra = [(index as i64).into()];
        function.call_raw_with_extra_args(rhai.fn_name(), rhai, Some(item), [], extra, Some(0))
    }
}

fn for_each(rhai: NativeCallContext, items: &mut Array, f: FnPtr) -> RhaiResult {
    items.iter_mut().zip(0i64..).try_for_each(|(item, index)| {
        f.call_raw_with_extra_args("for_each", &rhai, Some(item), [], [index.into()], None)
            .map(drop)
    })
}

fn map(rhai: NativeCallContext, items: &mut Array, f: FnPtr) -> RhaiResult<Array> {
    let callback = Callback::new(&rhai, &f);
    let mut results = Array::with_capacity(items.len());
    for (index, item) in items.iter_mut().enumerate() {
        results.push(callback.call(item, index)?);
    }
    Ok(results)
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
