//! Time, as a platform keeps it.

use std::time::Duration;

use jiff::ZonedDateTime;

/// Dropping it cancels the alarm, which does not ring afterwards.
pub type Alarm = Box<dyn std::any::Any>;

pub trait Clock {
    /// The time on the wall, in the user's zone.
    fn now(&self) -> ZonedDateTime;

    /// The same, unless the user has named a zone that is not known. For whatever is stored.
    fn checked_now(&self) -> Result<ZonedDateTime, String> {
        Ok(self.now())
    }

    /// The time since some fixed moment. It never goes back.
    fn elapsed(&self) -> Duration;

    fn sleep(&self, time: Duration);

    /// Has `ring` called after `time`, whatever runs then. None where there are no threads.
    fn alarm(&self, _time: Duration, _ring: Box<dyn FnOnce() + Send>) -> Option<Alarm> {
        None
    }
}
