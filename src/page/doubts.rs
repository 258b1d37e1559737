//! Times in a form that are more likely a slip than the truth.

use jiff::{SignedDuration, ZonedDateTime};

use super::protocol::{Doubt, Typed};
use crate::track::time::in_hours;
use crate::track::{Result, Session, overview};

/// By how many hours a typed time may have been misread: on a 12-hour clock, or on the wrong side of midnight.
const SLIPS: [(&str, i64); 5] =
    [("end", -12), ("end", -24), ("start", 12), ("start", -24), ("start", 24)];
const LONG_HOURS: f64 = 12.0;

/// A question if the session would lie in the future, or would be long and is short by another
/// reading. `trial` gives the session without storing it.
pub fn about(
    typed: &Typed,
    trial: impl Fn(&Typed) -> Result<Session>,
    now: &ZonedDateTime,
) -> Option<Doubt> {
    let hours = |it: &Session| it.played_by(now).map(in_hours);
    let is_long = |it: &Session| hours(it).is_some_and(|hours| hours > LONG_HOURS);
    let in_words = |it: &Session| {
        let times = [&it.start, &it.end].into_iter().flatten().map(|it| it.to_the_minute());
        let length = hours(it).map(|hours| format!(" ({} h)", overview::rounded(hours)));
        times.into_iter().collect::<Vec<_>>().join(" to ") + length.unwrap_or_default().as_str()
    };
    let session = trial(typed).ok()?;
    let otherwise = |(key, shift): (&str, i64)| {
        let moment = if key == "end" { &session.end } else { &session.start }.as_ref()?;
        let mut meant = moment.clone();
        meant.local = moment.local.checked_add(SignedDuration::from_hours(shift)).ok()?;
        let mut typed = typed.clone();
        *typed.0.get_mut(key)? = meant.to_the_minute();
        let other =
            trial(&typed).ok().filter(|it| it.in_the_future(now).is_none() && !is_long(it))?;
        (shift.abs() == 24 || moment.local.hour() <= 12).then(|| (in_words(&other), typed))
    };
    let readings: Vec<_> = SLIPS.into_iter().filter_map(otherwise).collect();
    let is_timed = ["date", "start", "end", "hours"].iter().any(|&key| typed.0.contains_key(key));
    let question = match session.in_the_future(now).filter(|_| is_timed) {
        Some(ahead) => format!("{ahead} is in the future."),
        None if is_long(&session) && !readings.is_empty() => {
            format!("that is {}.", in_words(&session))
        }
        None => return None,
    };
    Some(Doubt { question, readings })
}
