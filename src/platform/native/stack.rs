//! A stack for deep recursion, as large as the system has room for.

use std::sync::OnceLock;
use std::thread;

const MEGABYTE: usize = 1 << 20;
/// How much recursion may use before it is stopped.
const BUDGET: usize = 256 * MEGABYTE;
/// What lies beyond the budget is for recursion that cannot be checked, as when Rhai copies or
/// drops a deeply nested value. It is address space, and costs memory only once it is used.
const LARGEST: usize = 1024 * MEGABYTE;
const SMALLEST: usize = 8 * MEGABYTE;
/// Windows commits all of a stack that is switched to, though not that of a thread.
const LARGEST_SWITCHED: usize = if cfg!(windows) { 64 * MEGABYTE } else { LARGEST };

static SIZE: OnceLock<usize> = OnceLock::new();

/// Runs a whole program on a thread whose stack no entry has to leave.
pub fn run_program<T: Send>(program: impl Fn() -> T + Sync) -> T {
    let program = &program;
    thread::scope(|scope| {
        for size in sizes() {
            let spawned = thread::Builder::new().stack_size(size).spawn_scoped(scope, move || {
                SIZE.get_or_init(|| size);
                program()
            });
            if let Ok(thread) = spawned {
                return thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        }

        // The system grants no thread, so each entry will switch stacks for itself.
        program()
    })
}

/// Runs `work` here, and beside it on the other cores, at most `most` times in all.
pub fn run_on_cores(most: usize, work: impl Fn() + Sync) {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    // A limited address space has room for one large stack only.
    let count = if address_space() == usize::MAX { cores.min(most) } else { 1 };
    thread::scope(|scope| {
        for _ in 1..count {
            // The work that a thread is refused for falls to the others.
            _ = thread::Builder::new().stack_size(size()).spawn_scoped(scope, &work);
        }
        work();
    });
}

/// Calls `work` on a large stack, with the number of bytes that recursion may use there.
pub fn enter(work: &mut dyn FnMut(usize)) {
    let size = size().min(LARGEST_SWITCHED);
    stacker::maybe_grow(size / 2, size, || {
        work(BUDGET.min(stacker::remaining_stack().unwrap_or(size) / 5 * 4));
    });
}

/// How much memory an entry can hold beside the stack. Memory is checked after it is taken, and a
/// value that grows is briefly there several times.
pub fn room_beside() -> usize {
    (address_space() - wanted()) / 4
}

fn wanted() -> usize {
    LARGEST.min(address_space() / 3)
}

/// The largest size that the system grants.
fn size() -> usize {
    *SIZE.get_or_init(|| sizes().find(|&size| is_granted(size)).unwrap_or(SMALLEST))
}

/// Only a thread can ask for a stack without the risk of a panic.
fn is_granted(size: usize) -> bool {
    let spawned = thread::Builder::new().stack_size(size).spawn(|| ());
    spawned.is_ok_and(|thread| thread.join().is_ok())
}

/// The sizes to try, each half of the one before.
fn sizes() -> impl Iterator<Item = usize> {
    std::iter::successors(Some(wanted()), |size| Some(size / 2)).take_while(|&size| size > SMALLEST)
}

fn address_space() -> usize {
    #[cfg(unix)]
    if let Some(bytes) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return bytes.try_into().unwrap_or(usize::MAX);
    }
    usize::MAX
}
