//! The times of a session that is still running: its breaks, its hours so far, and its end.

use jiff::{SignedDuration, ZonedDateTime};

use super::draft::time_played;
use super::time::{Moment, When};
use super::{Result, Session, State, refuse};

/// By how much a watch may be fast.
const WATCH_AHEAD: SignedDuration = SignedDuration::from_mins(5);
/// After so long, a session has more likely been forgotten than played.
const FORGOTTEN_AFTER: SignedDuration = SignedDuration::from_hours(24);

impl Session {
    /// Finished at the time that is given, or else `now`, but as yet without a result.
    pub fn ended(mut self, at: Option<When>, now: &ZonedDateTime) -> Result<Self> {
        let end = self.moment(at, now)?;
        // Of an earlier format's breaks, only the end of the last is known.
        if let State::Playing { resumed: Some(resumed) } = &self.state
            && self.pauses.is_empty()
            && !self.breaks.is_zero()
            && end.since(resumed).is_negative()
        {
            refuse!(
                "the last break ended at {}, after that: give a later time, or undo() the break",
                resumed.to_the_minute()
            );
        }
        self.end_break(&end);
        self.breaks = self.breaks_within(self.start.as_ref(), Some(&end));
        let start = self.start.as_ref().unwrap_or(&end);
        self.played = Some(time_played(start, &end, self.breaks)?);
        Ok(Self { end: Some(end), state: State::Finished, ..self })
    }

    /// The time at the table so far, or in all once the session is finished.
    pub fn played_by(&self, now: &ZonedDateTime) -> Option<SignedDuration> {
        if self.state == State::Finished {
            return self.played;
        }
        let now = Moment::at(now.timestamp(), now.time_zone());
        let mut so_far = Self {
            state: self.state.clone(),
            start: self.start.clone(),
            pauses: self.pauses.clone(),
            breaks: self.breaks,
            ..Self::default()
        };
        so_far.end_break(&now);
        let breaks = so_far.breaks_within(self.start.as_ref(), Some(&now));
        Some(time_played(self.start.as_ref()?, &now, breaks).unwrap_or_default())
    }

    /// Notes the break that it is on, if any, as lasting until `moment`.
    pub fn end_break(&mut self, moment: &Moment) {
        if let Some(since) = self.state.paused_since().filter(|it| moment.since(it).is_positive()) {
            let others = self.unnoted_breaks();
            self.pauses.push((since.clone(), moment.clone()));
            self.breaks =
                others.saturating_add(self.paused(self.start.as_ref(), self.end.as_ref()));
        }
    }

    /// The breaks that it would have with this start and end.
    pub(super) fn breaks_within(
        &self,
        start: Option<&Moment>,
        end: Option<&Moment>,
    ) -> SignedDuration {
        self.unnoted_breaks().saturating_add(self.paused(start, end))
    }

    /// Those of which only the length is known.
    fn unnoted_breaks(&self) -> SignedDuration {
        let noted = self.paused(self.start.as_ref(), self.end.as_ref());
        self.breaks.saturating_sub(noted).max(SignedDuration::ZERO)
    }

    /// How much of the time between these lies in a pause. Pauses may overlap.
    fn paused(&self, start: Option<&Moment>, end: Option<&Moment>) -> SignedDuration {
        let Some((origin, _)) = self.pauses.first() else { return SignedDuration::ZERO };
        let at = |moment: &Moment| moment.since(origin);
        let mut pauses: Vec<_> = self.pauses.iter().map(|(from, to)| (at(from), at(to))).collect();
        pauses.sort();
        let mut reached = start.map_or(SignedDuration::MIN, at);
        let mut sum = SignedDuration::ZERO;
        for (from, to) in pauses {
            let from = from.max(reached);
            reached = end.map_or(to, |end| to.min(at(end))).max(from);
            sum += reached - from;
        }
        sum
    }

    /// "the end 2036-03-06 23:00": the latest of its times, if that is well after `now`.
    pub fn in_the_future(&self, now: &ZonedDateTime) -> Option<String> {
        let present = Moment::at(now.timestamp(), now.time_zone());
        let last_break = self.state.last_break();
        let times =
            [("end", self.end.as_ref()), ("break at", last_break), ("start", self.start.as_ref())];
        let Some((name, moment)) = times.into_iter().find_map(|(name, it)| Some((name, it?)))
        else {
            return (self.date > now.date()).then(|| format!("the date {}", self.date));
        };
        let ahead = moment.since(&present);
        let time = moment.to_the_minute();
        if ahead > WATCH_AHEAD {
            return Some(format!("the {name} {time}"));
        }
        let length = self.played.filter(|_| self.end.is_none())?.saturating_add(self.breaks);
        (ahead.saturating_add(length) > WATCH_AHEAD)
            .then(|| format!("the end, {length:#} after {time},"))
    }

    /// Whether it began too long ago for a break or its end to be taken as happening `now`.
    pub fn needs_time(&self, now: &ZonedDateTime) -> bool {
        self.is_long_before(&Moment::at(now.timestamp(), now.time_zone()))
    }

    fn is_long_before(&self, moment: &Moment) -> bool {
        self.start.as_ref().is_some_and(|start| moment.since(start) > FORGOTTEN_AFTER)
    }

    /// Refuses a time that would be a guess.
    fn check_is_clear(&self, at: Option<&When>, now: &ZonedDateTime) -> Result<()> {
        let Some(start) = &self.start else { return Ok(()) };
        let present = Moment::at(now.timestamp(), &start.zone(now.time_zone()));
        let present = present.to_the_minute();

        match (at, self.state.last_break()) {
            (None, _) if self.needs_time(now) => refuse!(
                "this session began over 24 hours ago, at {}, so give the time too: \
                 \"23:30\" is the first such time after that, and \"{present}\" is now",
                start.to_the_minute()
            ),
            // The first such time after the start would lie before a break that has been noted.
            (Some(When::Clock(_)), Some(last)) if self.is_long_before(last) => refuse!(
                "this session has gone on for over 24 hours, so give the time with its day, \
                 as in \"{present}\""
            ),
            _ => Ok(()),
        }
    }

    /// A moment in this session: the one given, or else `now`.
    pub fn moment(&self, at: Option<When>, now: &ZonedDateTime) -> Result<Moment> {
        self.check_is_clear(at.as_ref(), now)?;

        let when = at.unwrap_or(When::Instant(now.timestamp()));
        let Some(start) = &self.start else { return when.recently(now) };
        let moment = when.after(start, now.time_zone())?;
        let latest = self.state.last_break();
        let repeated = latest.and_then(|latest| when.second_time(&moment, latest, now.time_zone()));
        Ok(repeated.unwrap_or(moment))
    }
}
