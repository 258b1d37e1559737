//! The two stacks of WebAssembly: one in the memory, and the browser's own, which is far smaller.
//!
//! Chromium gives a worker half a megabyte, or about 160 of Rhai's calls. But a browser with
//! JavaScript Promise Integration runs each call of a "promising" function on a new stack.

use std::cell::Cell;

use cardsh::page::MoreStack;
use wasm_bindgen::prelude::*;

/// For recursion that cannot be checked.
const SPARE: usize = 2 << 20;
/// A new stack has almost a megabyte, and no probe reaches it. So it is reckoned by the bytes used
/// in the memory, each of which was measured to stand for at most 2.5 of its own.
const CHANGE_AFTER: usize = 96 << 10;
const FULL_AFTER: usize = 320 << 10;

#[wasm_bindgen(raw_module = "../src/worker/stacks.ts")]
extern "C" {
    #[wasm_bindgen(js_name = firstHasRoom)]
    fn first_has_room() -> bool;

    #[wasm_bindgen(js_name = canChange)]
    fn can_change() -> bool;

    #[wasm_bindgen(js_name = resumeOnNew)]
    fn resume_on_new(task: *mut u8);
}

/// One of the browser's stacks.
#[derive(Clone, Copy)]
struct Present {
    room_at_start: usize,
    is_first: bool,
}

thread_local! {
    static PRESENT: Cell<Present> = const { Cell::new(Present { room_at_start: 0, is_first: true }) };
}

struct Task<'a> {
    work: &'a mut dyn FnMut(),
    is_done: bool,
}

/// The stack lies first in the memory and grows down, so an address on it is the room that is left.
fn room() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

fn used() -> usize {
    PRESENT.get().room_at_start.saturating_sub(room())
}

pub fn large(work: &mut dyn FnMut(usize)) {
    work(room().saturating_sub(SPARE));
}

pub fn has_room() -> bool {
    if PRESENT.get().is_first { first_has_room() } else { used() < FULL_AFTER }
}

/// To be called while the stack is nearly empty.
pub fn more() -> Option<MoreStack> {
    PRESENT.set(Present { room_at_start: room(), is_first: true });
    can_change().then_some(change_if_due)
}

fn change_if_due(work: &mut dyn FnMut()) {
    if used() < CHANGE_AFTER {
        return work();
    }
    let before = PRESENT.replace(Present { room_at_start: room(), is_first: false });
    let mut task = Task { work, is_done: false };
    resume_on_new((&raw mut task).cast());
    assert!(task.is_done, "the work on a new stack was cut short");
    PRESENT.set(before);
}

/// # Safety
///
/// `task` must be what the running call of `resumeOnNew` was given.
#[wasm_bindgen]
#[allow(unsafe_code)]
pub unsafe fn resume(task: *mut u8) {
    // SAFETY: nothing suspends, so this ends before `change_if_due` looks at its task again.
    let task = unsafe { &mut *task.cast::<Task>() };
    (task.work)();
    task.is_done = true;
}
