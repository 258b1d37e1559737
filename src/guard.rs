//! The limits on a running entry: interruption, time, memory and stack.
//!
//! The limits belong to the thread that evaluates, so any long loop or deep recursion can call
//! [`check`] without being handed a context. Its fast path is two loads.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};
use std::time::Duration;

const MEGABYTE: usize = 1 << 20;
/// Room that an entry always has, so that one can still free what fills the memory.
const BREATHING_ROOM: usize = 8 * MEGABYTE;
/// How many checks go by between two looks at a polled deadline.
const CHECKS_PER_POLL: u32 = 64;

/// Why an entry was stopped. A script cannot catch any of these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("interrupted")]
    Interrupted,
    #[error("the time limit of {} s was reached", .0.as_secs_f64())]
    Time(Duration),
    #[error("the memory limit of {0} MB was reached")]
    Memory(usize),
    #[error("recursion or nesting too deep: the stack limit was reached")]
    Stack,
    #[error("the output limit of {} KB was reached", .0 / 1024)]
    Output(usize),
    #[error("the output was closed")]
    ClosedOutput,
    #[error("exit({0}) was called")]
    Exit(u8),
}

/// How much one entry may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub time: Option<Duration>,
    pub megabytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: None, megabytes: 1024 }
    }
}

const QUIET: u8 = 0;
const INTERRUPTED: u8 = 1;
const TIMED_OUT: u8 = 2;

/// How many interrupts are raised in the whole process; nearly always none.
static RAISED: AtomicUsize = AtomicUsize::new(0);

/// Stops a running entry from another thread, as Ctrl-C does.
#[derive(Debug, Clone, Default)]
pub struct Interrupt(Arc<AtomicU8>);

impl Interrupt {
    /// Stops the entry that is running. Between entries it has no effect.
    pub fn raise(&self) {
        self.raise_for(INTERRUPTED);
    }

    pub(crate) fn time_out(&self) {
        self.raise_for(TIMED_OUT);
    }

    fn raise_for(&self, reason: u8) {
        if self.0.swap(reason, Ordering::SeqCst) == QUIET {
            RAISED.fetch_add(1, Ordering::SeqCst);
        }
    }

    fn clear(&self) {
        if self.0.swap(QUIET, Ordering::SeqCst) != QUIET {
            RAISED.fetch_sub(1, Ordering::SeqCst);
        }
    }
}

struct Watch {
    limits: Limits,
    interrupt: Interrupt,
    stack_floor: usize,
    halted: Option<Stop>,
    /// Tells whether the time is up, where no alarm can.
    deadline: Option<Box<dyn Fn() -> bool>>,
    checks_until_poll: Cell<u32>,
}

impl Watch {
    fn is_late(&self) -> bool {
        self.deadline.as_ref().is_some_and(|is_past| {
            let left = self.checks_until_poll.get();
            self.checks_until_poll.set(left.checked_sub(1).unwrap_or(CHECKS_PER_POLL));
            left == 0 && is_past()
        })
    }
}

/// A tripwire that makes every check look closer.
const POLLING: usize = usize::MAX - 1;
/// The same, when the memory is full or the entry has been stopped.
const TRIPPED: usize = usize::MAX;

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
    /// The stack address below which [`check`] looks closer.
    static TRIPWIRE: Cell<usize> = const { Cell::new(0) };
    static ALLOCATED: Cell<isize> = const { Cell::new(0) };
    static CEILING: Cell<isize> = const { Cell::new(isize::MAX) };
}

/// Runs `work` under `limits`, with `stack_budget` bytes for recursion. The caller keeps the time.
pub fn watch<T>(
    limits: Limits,
    stack_budget: usize,
    interrupt: &Interrupt,
    work: impl FnOnce() -> T,
) -> T {
    if !is_watching() {
        interrupt.clear();
    }
    let stack_floor = stack_address().saturating_sub(stack_budget);
    let watch = Watch {
        limits,
        interrupt: interrupt.clone(),
        stack_floor,
        halted: None,
        deadline: None,
        checks_until_poll: Cell::new(0),
    };
    let allowed = isize::try_from(limits.megabytes.saturating_mul(MEGABYTE));
    let ceiling = allowed.unwrap_or(isize::MAX).max(ALLOCATED.get() + BREATHING_ROOM as isize);
    let _outer = Outer {
        watch: WATCH.replace(Some(watch)),
        ceiling: CEILING.replace(ceiling),
        tripwire: TRIPWIRE.replace(stack_floor),
    };
    work()
}

/// Has the checks of the running entry ask `is_past` whether its time is up.
pub fn poll_deadline(is_past: Box<dyn Fn() -> bool>) {
    WATCH.with_borrow_mut(|watch| {
        if let Some(watch) = watch {
            watch.deadline = Some(is_past);
            trip_always();
        }
    });
}

/// Has [`is_tripped`] hold for the rest of the entry.
pub fn trip_always() {
    TRIPWIRE.set(TRIPWIRE.get().max(POLLING));
}

/// Puts back what [`watch`] replaced, also after a panic.
struct Outer {
    watch: Option<Watch>,
    ceiling: isize,
    tripwire: usize,
}

impl Drop for Outer {
    fn drop(&mut self) {
        if let Some(finished) = WATCH.replace(self.watch.take())
            && (!is_watching() || finished.interrupt.0.load(Ordering::SeqCst) == TIMED_OUT)
        {
            finished.interrupt.clear();
        }
        CEILING.set(self.ceiling);
        TRIPWIRE.set(self.tripwire);
    }
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// Whether the running entry may go on. Outside [`watch`] it always may.
#[inline(always)]
pub fn check() -> Result<(), Stop> {
    if is_tripped() { look_closer() } else { Ok(()) }
}

/// Whether [`check`] has anything to look at. A caller can hang rare work of its own on this for free.
#[inline(always)]
pub fn is_tripped() -> bool {
    stack_address() < TRIPWIRE.get() || RAISED.load(Ordering::Relaxed) != 0
}

/// As [`check`], for a caller that comes too seldom to wait its turn at a polled deadline.
pub fn check_after_waiting() -> Result<(), Stop> {
    WATCH.with_borrow(|watch| watch.iter().for_each(|watch| watch.checks_until_poll.set(0)));
    check()
}

#[cold]
#[inline(never)]
fn look_closer() -> Result<(), Stop> {
    let stop = WATCH.with_borrow(|watch| {
        let watch = watch.as_ref()?;
        let timed_out = Stop::Time(watch.limits.time.unwrap_or_default());
        watch.halted.or(match watch.interrupt.0.load(Ordering::SeqCst) {
            INTERRUPTED => Some(Stop::Interrupted),
            TIMED_OUT => Some(timed_out),
            _ if watch.is_late() => Some(timed_out),
            _ if stack_address() < watch.stack_floor => Some(Stop::Stack),
            _ if TRIPWIRE.get() == TRIPPED => Some(Stop::Memory(watch.limits.megabytes)),
            _ => None,
        })
    });
    stop.map_or(Ok(()), |stop| Err(halt(stop)))
}

/// Stops the running entry for good: every later [`check`] fails too, so that code which swallows
/// the error cannot carry on. Returns the first reason given.
pub fn halt(stop: Stop) -> Stop {
    WATCH.with_borrow_mut(|watch| match watch {
        Some(watch) => {
            TRIPWIRE.set(TRIPPED);
            *watch.halted.get_or_insert(stop)
        }
        None => stop,
    })
}

pub fn is_watching() -> bool {
    WATCH.with_borrow(Option::is_some)
}

/// The reason for which the running entry was stopped, if it was.
pub fn halted() -> Option<Stop> {
    WATCH.with_borrow(|watch| watch.as_ref()?.halted)
}

/// Refuses an allocation of `bytes` ahead of time, where asking the system could abort.
pub fn reserve(bytes: usize) -> Result<(), Stop> {
    let room = CEILING.get().saturating_sub(ALLOCATED.get());
    if isize::try_from(bytes).is_ok_and(|bytes| bytes <= room) {
        return Ok(());
    }
    let limits = WATCH.with_borrow(|watch| watch.as_ref().map(|watch| watch.limits));
    Err(halt(Stop::Memory(limits.unwrap_or_default().megabytes)))
}

/// Called by the binary's allocator with each change in the bytes held.
#[inline(always)]
pub fn count_allocation(change: isize) {
    let allocated = ALLOCATED.get().wrapping_add(change);
    ALLOCATED.set(allocated);
    if change > 0 && allocated > CEILING.get() {
        TRIPWIRE.set(TRIPPED);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn watch<T>(limits: Limits, interrupt: &Interrupt, work: impl FnOnce() -> T) -> T {
        crate::platform::native::platform().watch(limits, interrupt, work)
    }

    fn until_stopped() -> Stop {
        loop {
            if let Err(stop) = check() {
                return stop;
            }
        }
    }

    #[test]
    fn a_stop_holds_for_its_entry_and_no_longer() {
        let interrupt = Interrupt::default();
        watch(Limits::default(), &interrupt, || {
            interrupt.raise();
            assert_eq!(check(), Err(Stop::Interrupted));
            assert_eq!(halt(Stop::Stack), Stop::Interrupted);
        });
        assert_eq!(watch(Limits::default(), &interrupt, check), Ok(()));
    }

    #[test]
    fn time_and_memory_run_out() {
        let time = Duration::from_millis(5);
        let limits = Limits { time: Some(time), megabytes: 16 };
        assert_eq!(watch(limits, &Interrupt::default(), until_stopped), Stop::Time(time));
        let too_much = watch(limits, &Interrupt::default(), || reserve(17 * MEGABYTE));
        assert_eq!(too_much, Err(Stop::Memory(16)));
    }
}
