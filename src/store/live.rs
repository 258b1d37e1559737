//! The writes of a session at the table, from sitting down to cashing out.

use std::rc::Rc;

use jiff::ZonedDateTime;

use super::{Change, Log};
use crate::track::draft::check_not_negative;
use crate::track::time::{Moment, When};
use crate::track::{
    Amount, Currency, Draft, Error, Hand, Money, Play, Result, Session, State, refusal, refuse,
};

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

    pub fn rebuy(&mut self, money: Money) -> Result<Session> {
        self.change_running(format!("the rebuy of {money}"), |session, change| {
            let amount = session.accept("rebuy", money, change)?;
            session.buy_in = Some(session.buy_in.unwrap_or_default().plus(amount)?);
            Ok(())
        })
    }

    pub fn pause(&mut self, at: Option<When>, now: &ZonedDateTime) -> Result<Session> {
        self.change_running("the pause".into(), |session, _| {
            if let State::PausedSince(since) = &session.state {
                refuse!("you are already on a break, since {}: resume()", since.to_the_minute());
            }
            session.state = State::PausedSince(session.moment(at, now)?.into());
            Ok(())
        })
    }

    pub fn resume(&mut self, at: Option<When>, now: &ZonedDateTime) -> Result<Session> {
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

    pub fn cash_out(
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
            session.check_bounties()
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
    /// Gives a session without a currency that of a new amount, unless that would relabel its others.
    fn take_currency(&mut self, currency: Option<Currency>, change: &Change) -> Result<()> {
        let mut amounts = self.buy_in.into_iter().chain(self.bounties);
        if let (None, Some(new)) = (self.currency, currency)
            && (amounts.any(|it| it != Amount::ZERO) || self.play.hands.iter().any(Hand::has_money))
        {
            change.refuse_relabelling(self, new)?;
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
