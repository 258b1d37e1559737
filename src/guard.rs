//! The limits on a running entry: interruption, time, memory and stack.
//!
//! The limits belong to the thread that evaluates, so any long loop or deep recursion can call
//! [`check`] without being handed a context. Its fast path is two loads.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};
use std::time::Duration;

const MEGABYTE: usize = 1 << 20;
/// Room that an entry always has, so that one can still free what fills the memory.
const BREATHING_ROOM: usize = 8 * MEGABYTE;
/// How many checks go by between two polls, unless the stack grows by so many bytes.
const CHECKS_PER_POLL: u32 = 256;
const STACK_PER_POLL: usize = 4096;
/// How far the stack may shrink and grow again without counting as grown. Probing it is slow.
const STACK_SLACK: usize = 4 * STACK_PER_POLL;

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
    poller: Option<Poller>,
    more_stack: Option<MoreStack>,
}

/// Calls its argument, on a new stack if the present one is well used.
pub type MoreStack = fn(&mut dyn FnMut());

/// Finds what stops an entry where no other thread can. It is told whether the stack has grown.
pub type Poll = Box<dyn Fn(bool) -> Option<Stop>>;

struct Poller {
    poll: Poll,
    checks_left: Cell<u32>,
    /// The stack address from which growth is measured.
    stack_mark: Cell<usize>,
}

impl Poller {
    fn poll_if_due(&self) -> Option<Stop> {
        let here = stack_address();
        let has_grown = here + STACK_PER_POLL < self.stack_mark.get();
        let lowest_mark = here.saturating_sub(STACK_SLACK);
        self.stack_mark.set(if has_grown { here } else { self.stack_mark.get().max(lowest_mark) });
        let left = self.checks_left.get();
        self.checks_left.set(left.checked_sub(1).unwrap_or(CHECKS_PER_POLL));
        (left == 0 || has_grown).then(|| (self.poll)(has_grown))?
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
    let interrupt = interrupt.clone();
    let watch =
        Watch { limits, interrupt, stack_floor, halted: None, poller: None, more_stack: None };
    let allowed = isize::try_from(limits.megabytes.saturating_mul(MEGABYTE));
    let ceiling = allowed.unwrap_or(isize::MAX).max(ALLOCATED.get() + BREATHING_ROOM as isize);
    let _outer = Outer {
        watch: WATCH.replace(Some(watch)),
        ceiling: CEILING.replace(ceiling),
        tripwire: TRIPWIRE.replace(stack_floor),
    };
    work()
}

/// How many [`Errand`]s there are in the whole process, and how many calls of [`unstoppably`].
static ERRANDS: AtomicUsize = AtomicUsize::new(0);
static UNSTOPPABLE: AtomicUsize = AtomicUsize::new(0);

/// While one lives, an entry that is stopped has something to put right before the program ends.
pub struct Errand(&'static AtomicUsize);

impl Errand {
    pub fn begin() -> Self {
        Self::counted_in(&ERRANDS)
    }

    fn counted_in(count: &'static AtomicUsize) -> Self {
        count.fetch_add(1, Ordering::SeqCst);
        Self(count)
    }

    pub fn is_any_open() -> bool {
        ERRANDS.load(Ordering::SeqCst) > 0
    }

    /// Whether something is being put right at this moment.
    pub fn is_any_under_way() -> bool {
        UNSTOPPABLE.load(Ordering::SeqCst) > 0
    }
}

impl Drop for Errand {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Runs `work`, which must end by itself, with no limits and deaf to interrupts.
pub fn unstoppably<T>(work: impl FnOnce() -> T) -> T {
    let _errand = Errand::counted_in(&UNSTOPPABLE);
    let _outer = Outer {
        watch: WATCH.take(),
        ceiling: CEILING.replace(isize::MAX),
        tripwire: TRIPWIRE.replace(0),
    };
    work()
}

/// Has the checks of the running entry call `poll` now and then, and [`deeper`] use `more_stack`.
pub fn assist(poll: Option<Poll>, more_stack: Option<MoreStack>) {
    let here = stack_address();
    let poller = poll.map(|poll| Poller { poll, checks_left: 0.into(), stack_mark: here.into() });
    WATCH.with_borrow_mut(|watch| {
        if let Some(watch) = watch.as_mut().filter(|_| poller.is_some() || more_stack.is_some()) {
            watch.poller = poller;
            watch.more_stack = more_stack;
            trip_always();
        }
    });
}

pub fn more_stack() -> Option<MoreStack> {
    WATCH.with_borrow(|watch| watch.as_ref()?.more_stack)
}

/// Runs the body of a script's function, where a platform with small stacks can change to the next.
pub fn deeper<T>(body: impl FnOnce() -> T) -> T {
    let Some(more_stack) = more_stack() else { return body() };
    let mut body = Some(body);
    let mut done = None;
    more_stack(&mut || done = body.take().map(|body| body()));
    done.expect("a platform's stack calls what it is given")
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

/// As [`check`], for a caller that comes too seldom to wait its turn at a poll.
pub fn check_after_waiting() -> Result<(), Stop> {
    WATCH.with_borrow(|watch| {
        watch.iter().flat_map(|it| &it.poller).for_each(|it| it.checks_left.set(0))
    });
    check()
}

#[cold]
#[inline(never)]
fn look_closer() -> Result<(), Stop> {
    let stop = WATCH.with_borrow(|watch| {
        let watch = watch.as_ref()?;
        watch.halted.or_else(|| match watch.interrupt.0.load(Ordering::SeqCst) {
            INTERRUPTED => Some(Stop::Interrupted),
            TIMED_OUT => Some(Stop::Time(watch.limits.time.unwrap_or_default())),
            _ if stack_address() < watch.stack_floor => Some(Stop::Stack),
            _ if TRIPWIRE.get() == TRIPPED => Some(Stop::Memory(watch.limits.megabytes)),
            _ => watch.poller.as_ref()?.poll_if_due(),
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

/// A script's integer as a count, which is never negative. In a browser, `usize` has 32 bits.
#[inline]
pub fn as_count(whole: i64) -> usize {
    usize::try_from(whole.max(0)).unwrap_or(usize::MAX)
}

/// An allocator that counts the bytes that are held, which is what the memory limit goes by.
pub struct Counting<A>(pub A);

// SAFETY: every call goes to `A` unchanged, and counting neither allocates nor unwinds.
#[allow(unsafe_code)]
unsafe impl<A: GlobalAlloc> GlobalAlloc for Counting<A> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count_allocation(layout.size().cast_signed());
        unsafe { self.0.alloc(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count_allocation(-layout.size().cast_signed());
        unsafe { self.0.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        count_allocation(new_size.cast_signed() - layout.size().cast_signed());
        unsafe { self.0.realloc(block, layout, new_size) }
    }
}

#[inline(always)]
fn count_allocation(change: isize) {
    let allocated = ALLOCATED.get().wrapping_add(change);
    ALLOCATED.set(allocated);
    if change > 0 && allocated > CEILING.get() {
        TRIPWIRE.set(TRIPPED);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_holds_for_its_entry_and_no_longer() {
        let interrupt = Interrupt::default();
        watch(Limits::default(), usize::MAX, &interrupt, || {
            interrupt.raise();
            assert_eq!(check(), Err(Stop::Interrupted));
            assert_eq!(halt(Stop::Stack), Stop::Interrupted);
        });
        assert_eq!(watch(Limits::default(), usize::MAX, &interrupt, check), Ok(()));
    }
}
