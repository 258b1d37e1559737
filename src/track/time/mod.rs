//! Times that stay where they were played.

pub mod calendar;
pub mod spelling;

use std::fmt;
use std::str::FromStr;

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::{Pieces, PiecesOffset};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};

use super::words::quoted;
use super::{Error, Result, refusal, refuse};

pub const WEEKDAYS: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const LONGEST_HOURS: f64 = 100_000.0;

impl From<jiff::Error> for Error {
    fn from(error: jiff::Error) -> Self {
        refusal!("the time is out of range: {error}")
    }
}

/// A reading of the clock on the wall, to the second, with the offset and zone it was read in.
///
/// Unlike a [`ZonedDateTime`], it needs no time zone database to be read back, and means the same when the
/// zone's rules have changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Moment {
    pub local: DateTime,
    offset: Offset,
    zone: Option<Box<str>>,
}

impl Moment {
    pub fn at(instant: Timestamp, zone: &TimeZone) -> Self {
        let instant = Timestamp::from_second(instant.as_second()).unwrap_or(instant);
        let offset = zone.to_offset(instant);
        Self { local: offset.to_datetime(instant), offset, zone: zone.iana_name().map(Box::from) }
    }

    /// A time that comes twice is the first. One that the clocks skip is kept as it was read, on a
    /// watch that had not been put forward yet.
    fn on_the_wall(local: DateTime, zone: &TimeZone) -> Result<Self> {
        let moment = Self::at(zone.to_timestamp(local)?, zone);
        Ok(match zone.to_ambiguous_timestamp(local).offset() {
            AmbiguousOffset::Gap { before, .. } => Self { local, offset: before, ..moment },
            _ => moment,
        })
    }

    /// The real time that has passed since `earlier`.
    pub fn since(&self, earlier: &Self) -> SignedDuration {
        self.local.duration_since(earlier.local) - self.offset.duration_since(earlier.offset)
    }

    /// What moments are ordered by, wherever they were.
    pub fn since_epoch(&self) -> SignedDuration {
        self.since(&Self::at(Timestamp::UNIX_EPOCH, &TimeZone::UTC))
    }

    /// The zone in which this was read, as far as it is known. `here` is the machine's.
    pub fn zone(&self, here: &TimeZone) -> TimeZone {
        let named = self.zone.as_deref().and_then(|name| TimeZone::get(name).ok());
        let instant = self.offset.to_timestamp(self.local);
        named.unwrap_or_else(|| match instant {
            Ok(instant) if here.to_offset(instant) == self.offset => here.clone(),
            _ => TimeZone::fixed(self.offset),
        })
    }

    /// The same reading of the clock, as if in UTC. For comparing readings wherever they were made.
    pub fn without_zone(&self) -> Self {
        Self { local: self.local, offset: Offset::UTC, zone: None }
    }

    /// `2026-03-06 19:00`.
    pub fn to_the_minute(&self) -> String {
        self.local.strftime("%Y-%m-%d %H:%M").to_string()
    }
}

/// `2026-03-06T19:00:00-08:00[America/Los_Angeles]`, as in RFC 9557.
impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.offset.is_negative() { '-' } else { '+' };
        let seconds = self.offset.seconds().abs();
        write!(out, "{}{sign}{:02}:{:02}", self.local, seconds / 3600, seconds / 60 % 60)?;
        if seconds % 60 != 0 {
            write!(out, ":{:02}", seconds % 60)?;
        }
        self.zone.as_ref().map_or(Ok(()), |zone| write!(out, "[{zone}]"))
    }
}

impl FromStr for Moment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        use jiff::fmt::temporal::TimeZoneAnnotationKind::Named;
        let pieces = Pieces::parse(text)?;
        let (Some(time), Some(offset)) = (pieces.time(), pieces.to_numeric_offset()) else {
            refuse!("{} lacks a time or its offset", quoted(text));
        };
        let zone = pieces.time_zone_annotation().and_then(|zone| match zone.kind() {
            Named(name) => Some(name.as_str().into()),
            _ => None,
        });
        // `Z` gives the instant, and leaves the time on the wall to the zone.
        if let (Some(PiecesOffset::Zulu), Some(zone)) = (pieces.offset(), pieces.to_time_zone()?) {
            return Ok(Self::at(Offset::UTC.to_timestamp(pieces.date().to_datetime(time))?, &zone));
        }
        let time = time.with().subsec_nanosecond(0).build()?;
        Ok(Self { local: pieces.date().to_datetime(time), offset, zone })
    }
}

/// A time as someone gave it, which may leave the day or the zone to be worked out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum When {
    Clock(Time),
    Local(DateTime),
    /// In UTC, which says nothing of where the game was.
    Instant(Timestamp),
    Exact(Moment),
}

impl When {
    /// As a start: a bare time of day is on `day`.
    pub fn on(&self, day: Date, zone: &TimeZone) -> Result<Moment> {
        match self {
            When::Clock(time) => Moment::on_the_wall(day.to_datetime(*time), zone),
            When::Local(local) => Moment::on_the_wall(*local, zone),
            When::Instant(instant) => Ok(Moment::at(*instant, zone)),
            When::Exact(moment) => Ok(moment.clone()),
        }
    }

    /// As an end: a time of day before `start` is on the next day.
    pub fn after(&self, start: &Moment, here: &TimeZone) -> Result<Moment> {
        let day = start.local.date();
        let zone = start.zone(here);
        let moment = self.on(day, &zone)?;
        let early = start.since(&moment);
        let is_on_the_wall = matches!(self, When::Clock(_) | When::Local(_));
        match self {
            _ if !early.is_positive() => Ok(moment),
            // Someone who sat down at 19:00:40 and types 19:00 does not mean tomorrow.
            _ if is_on_the_wall && early.as_secs() < 60 => Ok(start.clone()),
            _ if let Some(repeated) = self.second_time(&moment, start, here) => Ok(repeated),
            // The start is in the hour that the clocks skip, so the same watch gave the end.
            _ if is_on_the_wall && moment.local >= start.local => {
                Ok(Moment { offset: start.offset, ..moment })
            }
            When::Clock(_) => self.on(day.tomorrow()?, &zone),
            _ => refuse!(
                "{} is before {}: check the day and the time",
                moment.to_the_minute(),
                start.to_the_minute()
            ),
        }
    }

    /// If `first` is too early to follow `earlier`, the same time when the clocks have gone back.
    pub fn second_time(&self, first: &Moment, earlier: &Moment, here: &TimeZone) -> Option<Moment> {
        let (When::Clock(_) | When::Local(_)) = self else { return None };
        let AmbiguousOffset::Fold { after, .. } =
            first.zone(here).to_ambiguous_timestamp(first.local).offset()
        else {
            return None;
        };
        let second = Moment { offset: after, ..first.clone() };
        (first.since(earlier).is_negative() && !second.since(earlier).is_negative())
            .then_some(second)
    }

    /// As something that has just happened: a time of day well ahead of `now` was yesterday.
    pub fn recently(&self, now: &ZonedDateTime) -> Result<Moment> {
        let today = now.date();
        let zone = now.time_zone();
        let moment = self.on(today, zone)?;
        let ahead = moment.since(&Moment::at(now.timestamp(), zone));
        if ahead.as_hours() >= 1 { self.on(today.yesterday()?, zone) } else { Ok(moment) }
    }
}

pub fn in_hours(duration: SignedDuration) -> f64 {
    duration.as_secs() as f64 / 3600.0
}

/// A length of play, to the second.
pub fn from_hours(hours: f64) -> Result<SignedDuration> {
    if hours < 0.0 {
        refuse!("a length of time cannot be negative");
    }
    if hours.is_nan() || hours > LONGEST_HOURS {
        refuse!("{hours} hours is not the length of a session");
    }
    Ok(SignedDuration::from_secs((hours * 3600.0).round() as i64))
}
