//! The system's clock, with alarms that ring on a thread of their own.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use jiff::ZonedDateTime;

use crate::platform::{Alarm, Clock};

/// With the moment from which it counts the elapsed time.
pub struct SystemClock(pub Instant);

/// For a caller that can be handed no clock, as SQLite's wait for a lock.
pub fn sleep(time: Duration) {
    thread::sleep(time);
}

impl Clock for SystemClock {
    fn now(&self) -> ZonedDateTime {
        ZonedDateTime::now()
    }

    fn checked_now(&self) -> Result<ZonedDateTime, String> {
        let now = self.now();
        match std::env::var_os("TZ").filter(|name| !name.is_empty() && now.time_zone().is_unknown())
        {
            Some(name) => Err(format!(
                "the time zone TZ={} is not known: set TZ to a name such as Europe/Berlin, or unset it",
                name.display()
            )),
            None => Ok(now),
        }
    }

    fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }

    fn sleep(&self, time: Duration) {
        sleep(time);
    }

    fn alarm(&self, time: Duration, ring: Box<dyn FnOnce() + Send>) -> Option<Alarm> {
        let (cancel, cancelled) = mpsc::channel();
        let wait = move || {
            if cancelled.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout) {
                ring();
            }
        };
        let thread = thread::Builder::new().spawn(wait).ok()?;
        Some(Box::new(Timer { cancel, thread: Some(thread) }))
    }
}

struct Timer {
    cancel: mpsc::Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Timer {
    fn drop(&mut self) {
        let _ = self.cancel.send(());
        // Waiting keeps a late alarm from stopping the next entry.
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
