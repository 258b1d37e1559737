//! The system's clock, with alarms that ring on one thread of their own.

use std::collections::BTreeMap;
use std::sync::{Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use jiff::ZonedDateTime;

use crate::platform::{Alarm, Clock};

/// How long the alarms' thread sleeps when none is set.
const IDLE: Duration = Duration::from_secs(1);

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
        if let Some(name) = std::env::var_os("TZ")
            && !name.is_empty()
            && now.time_zone().is_unknown()
        {
            return Err(format!(
                "the time zone TZ={} is not known: set TZ to a name such as Europe/Berlin, or unset it",
                name.display()
            ));
        }
        Ok(now)
    }

    fn elapsed(&self) -> Duration {
        self.0.elapsed()
    }

    fn sleep(&self, time: Duration) {
        sleep(time);
    }

    fn alarm(&self, time: Duration, ring: Ring) -> Option<Alarm> {
        static HAS_THREAD: LazyLock<bool> =
            LazyLock::new(|| thread::Builder::new().spawn(ring_alarms).is_ok());
        if !*HAS_THREAD {
            return None;
        }

        let due = Instant::now().checked_add(time)?;
        let mut alarms = alarms();
        alarms.count += 1;
        let key = (due, alarms.count);
        alarms.set.insert(key, ring);

        // A check sets thousands of alarms in a second, and nearly none needs the thread woken.
        if alarms.wakes.is_none_or(|wakes| due < wakes) {
            EARLIER.notify_one();
        }
        Some(Box::new(Timer(key)))
    }
}

type Ring = Box<dyn FnOnce() + Send>;

struct Alarms {
    /// By when they are due, and their numbers.
    set: BTreeMap<(Instant, u64), Ring>,
    count: u64,
    /// When the thread looks at them next.
    wakes: Option<Instant>,
}

static EARLIER: Condvar = Condvar::new();

fn alarms() -> MutexGuard<'static, Alarms> {
    static ALARMS: Mutex<Alarms> =
        Mutex::new(Alarms { set: BTreeMap::new(), count: 0, wakes: None });
    ALARMS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An alarm rings under the lock, so that one which was cancelled cannot stop the next entry.
fn ring_alarms() {
    let mut alarms = alarms();
    loop {
        let now = Instant::now();
        for (_, ring) in alarms.set.extract_if(..(now, u64::MAX), |_, _| true) {
            ring();
        }

        let wakes = alarms.set.keys().next().map_or(now + IDLE, |(due, _)| *due);
        alarms.wakes = Some(wakes);
        alarms =
            EARLIER.wait_timeout(alarms, wakes - now).unwrap_or_else(PoisonError::into_inner).0;
    }
}

struct Timer((Instant, u64));

impl Drop for Timer {
    fn drop(&mut self) {
        alarms().set.remove(&self.0);
    }
}
