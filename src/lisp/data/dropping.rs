//! Freeing a value of any depth on a small stack.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;

/// How many levels are dropped by recursion before the rest has to wait its turn.
const MOST_DEPTH: u32 = 100;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    static HAS_WAITING: Cell<bool> = const { Cell::new(false) };
    /// Empty between drops. Having no destructor, it can be used while the thread ends.
    static WAITING: RefCell<ManuallyDrop<Vec<Box<dyn Any>>>> =
        const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

/// Drops what may be the top of a deep nest.
#[inline(always)]
pub fn drop_nested<T: 'static>(contents: T) {
    let depth = DEPTH.get();
    if depth == MOST_DEPTH {
        return put_off(contents);
    }
    DEPTH.set(depth + 1);
    drop(contents);
    if depth == 0 && HAS_WAITING.get() {
        catch_up();
    }
    DEPTH.set(depth);
}

#[cold]
fn put_off<T: 'static>(contents: T) {
    HAS_WAITING.set(true);
    WAITING.with_borrow_mut(|waiting| waiting.push(Box::new(contents)));
}

#[cold]
fn catch_up() {
    while HAS_WAITING.replace(false) {
        drop(WAITING.with_borrow_mut(|waiting| std::mem::take(&mut **waiting)));
    }
}
