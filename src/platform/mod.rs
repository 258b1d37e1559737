//! The one door to the outside world: files, decoding, the clock, entropy, streams and the stack.
//!
//! A shell is handed a [`Platform`], and [`native`] is the one of an ordinary operating system.

mod clock;
mod country;
mod data;
mod disk;
mod files;
mod force;
mod lines;
mod locked;
pub mod native;
mod observed;
mod overlay;
mod seekable;
mod streams;
#[cfg(test)]
mod tests;
pub mod text;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

pub use clock::{Alarm, Clock};
pub use country::Country;
pub use disk::{About, Disk, FileKind, Writing};
pub use files::{FileError, Files, SQLITE_COMPANIONS, SQLITE_MAGIC};
pub use force::Force;
pub use lines::LineReader;
pub use observed::Observed;
pub use overlay::Overlay;
pub use seekable::Seekable;
pub use streams::Streams;

use crate::guard::{self, Interrupt, Limits, MoreStack, Poll, Stop};

/// Of two wordings, the one that names only what this build has: flags and subcommands, or screens.
pub const fn terminal_or_page(terminal: &'static str, page: &'static str) -> &'static str {
    if cfg!(target_family = "wasm") { page } else { terminal }
}

#[derive(Clone)]
pub struct Platform {
    pub files: Files,
    /// The folder for the user's history, log and progress, or why there is none. It may not exist yet.
    pub home: Result<PathBuf, String>,
    /// What `~` stands for in a typed path.
    pub user_folder: Option<PathBuf>,
    pub clock: Rc<dyn Clock>,
    /// Gives a seed that cannot be foreseen.
    pub entropy: fn() -> u64,
    /// Calls its argument on a large stack, with the number of bytes that recursion may use there.
    pub stack: fn(&mut dyn FnMut(usize)),
    /// For a platform whose stacks are too small for deep recursion, but which has any number.
    pub more_stack: Option<MoreStack>,
    /// The most memory that an entry can be given, whatever its limit says.
    pub most_megabytes: usize,
    pub lookout: Option<Rc<dyn Lookout>>,
}

/// What a platform without threads is asked, now and then, while an entry runs.
pub trait Lookout {
    /// Whether the user has asked for a stop since this last said so.
    fn wants_stop(&self) -> bool;

    /// Whether there is room on a stack that the program cannot see, as in WebAssembly.
    fn has_stack(&self) -> bool;
}

impl Platform {
    /// Runs `work` under `limits`. An interrupt lasts until the outermost watch ends.
    pub fn watch<T>(&self, limits: Limits, interrupt: &Interrupt, work: impl FnOnce() -> T) -> T {
        let limits = Limits { megabytes: limits.megabytes.min(self.most_megabytes), ..limits };
        self.on_large_stack(|stack_budget| {
            guard::watch(limits, stack_budget, interrupt, || {
                // The alarm is cancelled when it is dropped, so it is held until the work is done.
                let alarm = self.alarm(limits.time, interrupt.clone());

                // Where there can be no alarm, the time is kept by polling.
                let polled_time = if alarm.is_some() { None } else { limits.time };
                guard::assist(self.poll(polled_time, interrupt.clone()), self.more_stack);
                work()
            })
        })
    }

    fn alarm(&self, time: Option<Duration>, interrupt: Interrupt) -> Option<Alarm> {
        self.clock.alarm(time?, Box::new(move || interrupt.time_out()))
    }

    /// None if there is neither a `time` to keep nor a lookout to ask.
    fn poll(&self, time: Option<Duration>, interrupt: Interrupt) -> Option<Poll> {
        if time.is_none() && self.lookout.is_none() {
            return None;
        }

        let clock = self.clock.clone();
        let lookout = self.lookout.clone();
        let began = self.clock.elapsed();
        Some(Box::new(move |has_stack_grown| match &lookout {
            Some(lookout) if has_stack_grown && !lookout.has_stack() => Some(Stop::Stack),
            Some(lookout) if lookout.wants_stop() => {
                // For the watches around this one.
                interrupt.raise();
                Some(Stop::Interrupted)
            }
            _ => time.filter(|&time| clock.elapsed() - began >= time).map(Stop::Time),
        }))
    }

    /// Drops a value that may be deeply nested: Rhai does that by recursion.
    pub fn drop_deep<T>(&self, value: T) {
        self.on_large_stack(|_| drop(value));
    }

    fn on_large_stack<T>(&self, work: impl FnOnce(usize) -> T) -> T {
        // `stack` is a plain function, so the work goes in and its result comes out through these.
        let mut work = Some(work);
        let mut done = None;
        (self.stack)(&mut |budget| done = work.take().map(|work| work(budget)));
        done.expect("a platform's stack calls what it is given")
    }
}
