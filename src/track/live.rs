//! The session at the table, from sitting down to cashing out.

use std::rc::Rc;

use jiff::{SignedDuration, ZonedDateTime};

use super::draft::{check_not_negative, time_played};
use super::store::Change;
use super::time::{Moment, When};
use super::words::{AS_HOME, UNDO};
use super::{Amount, Currency, Draft, Log, Money, Play, Result, Session, State};
use super::{Error, refusal, refuse};

/// By how much a watch may be fast.
const WATCH_AHEAD: SignedDuration = SignedDuration::from_mins(5);

impl Log {
    /// Starts a session at the draft's start, or else `now`.
    pub(super) fn sit(&mut self, mut draft: Draft, now: &ZonedDateTime) -> Result<Session> {
        let start = draft.start.unwrap_or(When::Instant(now.timestamp())).recently(now)?;
        draft.start = Some(When::Exact(start));
        draft.buy_in.get_or_insert_default();
        let mut session =
            Session { state: State::Playing { resumed: None }, ..draft.check(now.time_zone())? };
        self.write(|change| {
            if let Some(running) = change.running()? {
                let place = running.labels.venue.map(|venue| format!(" at {venue}"));
                refuse!(
                    "you are already seated{}, since {}: cash_out first, or undo()",
                    place.unwrap_or_default(),
                    running.start.as_ref().map(Moment::to_the_minute).unwrap_or_default()
                );
            }
            change.add_session(&mut session)?;
            Ok((format!("sitting down ({})", session.name()), session))
        })
    }

    /// Adds tables, rounds or hands to the running session. `currency` is that of the hands.
    pub(super) fn record(&mut self, play: Play, currency: Option<Currency>) -> Result<Rc<Session>> {
        let play = play.checked()?;
        let action = match (play.tables.first(), play.hands.first()) {
            (Some(table), _) => format!("the move to table {table}"),
            (_, Some(hand)) => match hand.round {
                Some(round) => format!("the hand of round {round}"),
                None => format!("the hand {}", hand.cards),
            },
            _ => crate::report::count_of(play.rounds.len(), "round"),
        };
        self.write_to_existing(not_seated, |change| {
            let session = change.append(play)?.ok_or_else(not_seated)?;
            let plain = session.currency.or(change.home()?);
            if currency.is_none() || currency == plain {
                return Ok((action, session));
            }
            let mut labelled = Session::clone(&session);
            let hand = labelled.play.hands.pop();
            labelled.take_currency(currency, change)?;
            labelled.play.hands.extend(hand);
            change.replace(&session, &labelled)?;
            Ok((action, labelled.into()))
        })
    }

    pub(super) fn rebuy(&mut self, money: Money) -> Result<Session> {
        self.change_running(format!("the rebuy of {money}"), |session, change| {
            let amount = session.accept("rebuy", money, change)?;
            session.buy_in = Some(session.buy_in.unwrap_or_default().plus(amount)?);
            Ok(())
        })
    }

    pub(super) fn pause(&mut self, at: Option<When>, now: &ZonedDateTime) -> Result<Session> {
        self.change_running("the pause".into(), |session, _| {
            if let State::PausedSince(since) = &session.state {
                refuse!("you are already on a break, since {}: resume()", since.to_the_minute());
            }
            session.state = State::PausedSince(session.moment(at, now)?.into());
            Ok(())
        })
    }

    pub(super) fn resume(&mut self, at: Option<When>, now: &ZonedDateTime) -> Result<Session> {
        self.change_running("the end of the break".into(), |session, _| {
            let State::PausedSince(since) = &session.state else {
                refuse!("you are not on a break: pause() starts one");
            };
            let until = When::Exact(session.moment(at, now)?).after(since, now.time_zone())?;
            session.end_break(&until);
            session.state = State::Playing { resumed: Some(until.into()) };
            Ok(())
        })
    }

    pub(super) fn cash_out(
        &mut self,
        money: Money,
        at: Option<When>,
        now: &ZonedDateTime,
    ) -> Result<Session> {
        self.change_running(format!("the cash-out of {money}"), |session, change| {
            let amount = session.accept("cash_out", money, change)?;
            *session = std::mem::take(session).ended(at, now)?;
            session.net = amount.minus(session.buy_in.unwrap_or_default())?;
            session.cash_out = Some(amount);
            Ok(())
        })
    }

    fn change_running(
        &mut self,
        action: String,
        alter: impl FnOnce(&mut Session, &Change) -> Result<()>,
    ) -> Result<Session> {
        self.write_to_existing(not_seated, |change| {
            let old = change.running()?.ok_or_else(not_seated)?;
            let mut new = old.clone();
            alter(&mut new, change)?;
            change.replace(&old, &new)?;
            Ok((action, new))
        })
    }
}

fn not_seated() -> Error {
    refusal!("no session is running: sit down first, as in sit(\"Bellagio\", 300)")
}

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
        let Self { state, start, pauses, breaks, .. } = self;
        let (state, start, pauses) = (state.clone(), start.clone(), pauses.clone());
        let mut so_far = Self { state, start, pauses, breaks: *breaks, ..Self::default() };
        so_far.end_break(&now);
        let breaks = so_far.breaks_within(self.start.as_ref(), Some(&now));
        Some(time_played(self.start.as_ref()?, &now, breaks).unwrap_or_default())
    }

    /// Notes the break that it is on, if any, as lasting until `moment`.
    fn end_break(&mut self, moment: &Moment) {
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
        let mut pauses = Vec::from_iter(self.pauses.iter().map(|(from, to)| (at(from), at(to))));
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
        let (ahead, time) = (moment.since(&present), moment.to_the_minute());
        if ahead > WATCH_AHEAD {
            return Some(format!("the {name} {time}"));
        }
        let length = self.played.filter(|_| self.end.is_none())?.saturating_add(self.breaks);
        (ahead.saturating_add(length) > WATCH_AHEAD)
            .then(|| format!("the end, {length:#} after {time},"))
    }

    /// A moment in this session: the one given, or else `now`.
    fn moment(&self, at: Option<When>, now: &ZonedDateTime) -> Result<Moment> {
        let when = at.unwrap_or(When::Instant(now.timestamp()));
        let Some(start) = &self.start else { return when.recently(now) };
        let moment = when.after(start, now.time_zone())?;
        let latest = self.state.last_break();
        let repeated = latest.and_then(|latest| when.second_time(&moment, latest, now.time_zone()));
        Ok(repeated.unwrap_or(moment))
    }

    /// Gives a session without a currency that of a new amount, unless its others mean the home currency.
    fn take_currency(&mut self, currency: Option<Currency>, change: &Change) -> Result<()> {
        let mut amounts = self.play.hands.iter().filter_map(|hand| hand.net).chain(self.buy_in);
        if let (None, Some(new)) = (self.currency, currency)
            && amounts.any(|amount| amount != Amount::ZERO)
        {
            match change.home()? {
                Some(home) if home != new => refuse!(
                    "this session's amounts are in {home}, the home currency, and not in {new}: \
                     convert(amount, \"{home}\"), or edit_session({}, #{{currency: \"{new}\"}}) if they all are",
                    self.id.0
                ),
                Some(_) => {}
                None => change.warn(format!(
                    "this session's earlier amounts now count as {new} too; if they are in another \
                     currency, {UNDO} this and name that {AS_HOME}"
                )),
            }
        }
        self.currency = Currency::common(self.currency, currency)?;
        Ok(())
    }

    fn accept(&mut self, name: &str, money: Money, change: &Change) -> Result<Amount> {
        self.take_currency(money.currency, change)?;
        let amount = money.to_amount()?;
        check_not_negative(name, amount)?;
        Ok(amount)
    }
}
