//! The session at the table, from sitting down to cashing out.

use std::rc::Rc;

use jiff::{SignedDuration, ZonedDateTime};

use super::draft::{check_not_negative, time_played};
use super::time::{Moment, When};
use super::{Amount, Currency, Draft, Log, Money, Play, Result, Session, State};
use super::{Error, refusal, refuse};

impl Log {
    /// Starts a session at the draft's start, or else `now`.
    pub fn sit(&mut self, mut draft: Draft, now: &ZonedDateTime) -> Result<Session> {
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
    pub fn record(&mut self, play: Play, currency: Option<Currency>) -> Result<Rc<Session>> {
        let play = play.checked()?;
        let action = match (play.tables.first(), play.hands.first()) {
            (Some(table), _) => format!("the move to table {table}"),
            (_, Some(hand)) => format!("the hand of round {}", hand.round),
            _ => crate::report::count_of(play.rounds.len(), "round"),
        };
        self.write_to_existing(not_seated, |change| {
            let session = change.append(play)?.ok_or_else(not_seated)?;
            Currency::common(session.currency, currency)?;
            Ok((action, session))
        })
    }

    pub fn rebuy(&mut self, money: Money) -> Result<Session> {
        self.change_running(format!("the rebuy of {money}"), |session| {
            let amount = session.accept("rebuy", money)?;
            session.buy_in = Some(session.buy_in.unwrap_or_default().plus(amount)?);
            Ok(())
        })
    }

    pub fn pause(&mut self, at: Option<When>, now: &ZonedDateTime) -> Result<Session> {
        self.change_running("the pause".into(), |session| {
            if let State::PausedSince(since) = &session.state {
                refuse!("you are already on a break, since {}: resume()", since.to_the_minute());
            }
            session.state = State::PausedSince(session.moment(at, now)?.into());
            Ok(())
        })
    }

    pub fn resume(&mut self, at: Option<When>, now: &ZonedDateTime) -> Result<Session> {
        self.change_running("the end of the break".into(), |session| {
            let State::PausedSince(since) = &session.state else {
                refuse!("you are not on a break: pause() starts one");
            };
            let until = When::Exact(session.moment(at, now)?).after(since, now.time_zone())?;
            session.breaks = session.breaks_until(&until);
            session.state = State::Playing { resumed: Some(until.into()) };
            Ok(())
        })
    }

    pub fn cash_out(
        &mut self,
        money: Money,
        at: Option<When>,
        now: &ZonedDateTime,
    ) -> Result<Session> {
        self.change_running(format!("the cash-out of {money}"), |session| {
            let amount = session.accept("cash_out", money)?;
            let end = session.moment(at, now)?;
            session.breaks = session.breaks_until(&end);
            let start = session.start.as_ref().unwrap_or(&end);
            session.played = Some(time_played(start, &end, session.breaks)?);
            session.net = amount.minus(session.buy_in.unwrap_or_default())?;
            (session.cash_out, session.end) = (Some(amount), Some(end));
            session.state = State::Finished;
            Ok(())
        })
    }

    fn change_running(
        &mut self,
        action: String,
        alter: impl FnOnce(&mut Session) -> Result<()>,
    ) -> Result<Session> {
        self.write_to_existing(not_seated, |change| {
            let old = change.running()?.ok_or_else(not_seated)?;
            let mut new = old.clone();
            alter(&mut new)?;
            change.replace(&old, &new)?;
            Ok((action, new))
        })
    }
}

fn not_seated() -> Error {
    refusal!("no session is running: sit down first, as in sit(\"Bellagio\", 300)")
}

impl Session {
    /// The time at the table so far, or in all once the session is finished.
    pub fn played_by(&self, now: &ZonedDateTime) -> Option<SignedDuration> {
        if self.state == State::Finished {
            return self.played;
        }
        let now = Moment::at(now.timestamp(), now.time_zone());
        Some(time_played(self.start.as_ref()?, &now, self.breaks_until(&now)).unwrap_or_default())
    }

    fn breaks_until(&self, moment: &Moment) -> SignedDuration {
        let State::PausedSince(since) = &self.state else { return self.breaks };
        self.breaks.saturating_add(moment.since(since).max(SignedDuration::ZERO))
    }

    /// A moment in this session: the one given, or else `now`.
    fn moment(&self, at: Option<When>, now: &ZonedDateTime) -> Result<Moment> {
        let when = at.unwrap_or(When::Instant(now.timestamp()));
        let Some(start) = &self.start else { return when.recently(now) };
        let moment = when.after(start, now.time_zone())?;
        let latest = match &self.state {
            State::Playing { resumed } => resumed.as_deref(),
            other => other.paused_since(),
        };
        let repeated = latest.and_then(|latest| when.second_time(&moment, latest, now.time_zone()));
        Ok(repeated.unwrap_or(moment))
    }

    fn accept(&mut self, name: &str, money: Money) -> Result<Amount> {
        self.currency = Currency::common(self.currency, money.currency)?;
        let amount = money.to_amount()?;
        check_not_negative(name, amount)?;
        Ok(amount)
    }
}
