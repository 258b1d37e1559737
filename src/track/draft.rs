//! A session as someone describes it, before the rest is worked out and all of it is checked.

use std::num::NonZeroU32;

use jiff::SignedDuration;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rustc_hash::FxHashSet;

use super::online::OnlinePlay;
use super::time::{Moment, When};
use super::{Amount, Currency, Hand, Labels, Play, Result, Session, State, refusal, refuse};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Draft {
    pub date: Option<Date>,
    pub start: Option<When>,
    pub end: Option<When>,
    pub breaks: SignedDuration,
    pub played: Option<SignedDuration>,
    pub currency: Option<Currency>,
    /// Whether the currency was given by itself, and so for all the amounts.
    pub is_currency_named: bool,
    pub buy_in: Option<Amount>,
    pub entries: Option<NonZeroU32>,
    pub cash_out: Option<Amount>,
    pub bounties: Option<Amount>,
    pub net: Option<Amount>,
    pub labels: Labels,
    pub play: Play,
    /// The numbers of these hands may be among the rounds too.
    pub online: Option<Box<OnlinePlay>>,
}

impl Draft {
    /// A time that came with the date is the start.
    pub fn set_date(&mut self, (date, time): (Date, Option<When>)) {
        self.date = Some(date);
        self.start = time.or(self.start.take());
    }

    pub fn name_currency(&mut self, currency: Option<Currency>) {
        self.currency = currency;
        self.is_currency_named = currency.is_some();
    }

    /// The currency that has come with a new amount, if it would go to an amount of `old` too.
    pub fn relabels(&self, old: &Draft) -> Option<Currency> {
        let is_new = self.currency != old.currency && !self.is_currency_named;

        // With both a buy-in and a cash-out, the net is worked out anew.
        let has_own_net = self.buy_in.is_none() || self.cash_out.is_none();
        let keeps_amount = is_kept(old.buy_in, self.buy_in)
            || is_kept(old.cash_out, self.cash_out)
            || is_kept(old.bounties, self.bounties)
            || has_own_net && is_kept(old.net, self.net)
            || old.has_hand_with_money() && self.has_hand_with_money();
        self.currency.filter(|_| is_new && keeps_amount)
    }

    fn has_hand_with_money(&self) -> bool {
        self.play.hands.iter().any(Hand::has_money)
    }

    /// The finished session. Times without a zone are in `here`.
    pub fn finish(self, here: &TimeZone) -> Result<Session> {
        let net = self.net.or(self.difference()?).ok_or_else(|| {
            refusal!("the session has no result: give its net, or its buy_in and cash_out")
        })?;
        Ok(Session { net, ..self.check(here)? })
    }

    /// The cash-out less the buy-in, if both are known.
    pub fn difference(&self) -> Result<Option<Amount>> {
        self.cash_out.zip(self.buy_in).map(|(out, into)| out.minus(into)).transpose()
    }

    /// Refuses a net that the buy-in and cash-out contradict.
    pub fn check_net(&self) -> Result<()> {
        match self.net.zip(self.difference()?) {
            Some((net, difference)) if net != difference => refuse!(
                "the net is {net}, but cash_out less buy_in is {difference}: \
                 correct one of the three, or leave it out"
            ),
            _ => Ok(()),
        }
    }

    /// The session but for its result.
    pub fn check(mut self, here: &TimeZone) -> Result<Session> {
        if let Some(online) = self.online.as_ref().filter(|_| !self.play.rounds.is_empty()) {
            let numbers: FxHashSet<i64> = online.rounds().into_iter().collect();
            self.play.rounds.retain(|round| !numbers.contains(round));
        }

        let amounts =
            [("buy_in", self.buy_in), ("cash_out", self.cash_out), ("bounties", self.bounties)];
        for (name, amount) in amounts {
            check_not_negative(name, amount.unwrap_or_default())?;
        }
        let no_date = || refusal!("the session has no date: give one, as in date: \"2026-03-06\"");
        let place = |when: &When| match (when, self.date) {
            (When::Clock(_), None) => Err(no_date()),
            (when, date) => when.on(date.unwrap_or_default(), here),
        };
        let start = self.start.as_ref().map(place).transpose()?;
        let end = match (&self.end, &start) {
            (Some(end), Some(start)) => Some(end.after(start, here)?),
            (end, _) => end.as_ref().map(place).transpose()?,
        };
        let day = |moment: &Option<Moment>| moment.as_ref().map(|moment| moment.local.date());
        let date = day(&start).or(self.date).or(day(&end)).ok_or_else(no_date)?;
        let played = match (self.played, &start, &end) {
            (None, Some(start), Some(end)) => Some(time_played(start, end, self.breaks)?),
            (played, ..) => played,
        };
        Ok(Session {
            date,
            start,
            end,
            played,
            breaks: self.breaks,
            currency: self.currency,
            buy_in: self.buy_in,
            entries: self.entries,
            cash_out: self.cash_out,
            bounties: self.bounties,
            labels: self.labels.tidied(),
            play: self.play.checked()?,
            online: self.online,
            ..Session::default()
        })
    }

    /// Refuses an edit that drops the number of an online hand, whose money would still count.
    fn check_online_rounds(&self, old: &Draft) -> Result<()> {
        let Some(online) = self.online.as_ref().filter(|_| self.play.rounds != old.play.rounds)
        else {
            return Ok(());
        };

        let kept: FxHashSet<_> = self.play.rounds.iter().collect();
        match online.rounds().iter().find(|round| !kept.contains(round)) {
            Some(round) => refuse!(
                "round {round} is a hand that this session was imported from, so it stays: \
                 correct the net, or delete the session"
            ),
            None => Ok(()),
        }
    }

    /// Lets the money that an edit left alone follow the money it changed.
    fn follow_money(&mut self, old: &Draft) -> Result<()> {
        // What shares sold or expenses added to the result stays in it.
        let extra = old.net.zip(old.difference()?).map(|(net, plain)| net.minus(plain));
        let extra = extra.transpose()?.unwrap_or_default();
        let same_chips = (self.buy_in, self.cash_out) == (old.buy_in, old.cash_out);
        match (self.net, self.difference()?) {
            (Some(net), Some(difference)) if self.net != old.net && same_chips => {
                let change = net.minus(extra)?.minus(difference)?;
                self.cash_out = self.cash_out.map(|out| out.plus(change)).transpose()?;
            }
            _ if self.net != old.net => self.check_net()?,
            (_, Some(difference)) => self.net = Some(difference.plus(extra)?),
            (_, None) => {}
        }
        Ok(())
    }

    /// Lets the times that an edit left alone follow the times it changed.
    fn follow_times(&mut self, old: &Draft) -> Result<()> {
        let days = self.date.zip(old.date).map(|(new, old)| new.duration_since(old));
        for (new, old) in [(&mut self.start, &old.start), (&mut self.end, &old.end)] {
            let Some(When::Exact(moment)) = old else { continue };
            // A record shows its times to the minute; handing one back changes nothing.
            if let Some(When::Local(local)) = new
                && (0..60).contains(&moment.local.duration_since(*local).as_secs())
            {
                new.clone_from(old);
            }
            if let Some(days) = days.filter(|days| !days.is_zero() && new == old) {
                *new = Some(When::Local(moment.local.checked_add(days)?));
            }
        }
        let moved = (&self.start, &self.end, self.breaks) != (&old.start, &old.end, old.breaks);
        if moved && self.played == old.played && self.start.is_some() && self.end.is_some() {
            self.played = None;
        }
        Ok(())
    }
}

impl Session {
    /// The session after `change`, with whatever follows from it worked out again.
    pub fn edited(
        &self,
        here: &TimeZone,
        change: impl FnOnce(&mut Draft) -> Result<()>,
    ) -> Result<Session> {
        let is_finished = self.state == State::Finished;
        let old = Draft {
            date: Some(self.date),
            start: self.start.clone().map(When::Exact),
            end: self.end.clone().map(When::Exact),
            breaks: self.breaks,
            played: self.played,
            currency: self.currency,
            is_currency_named: false,
            buy_in: self.buy_in,
            entries: self.entries,
            cash_out: self.cash_out,
            bounties: self.bounties,
            net: is_finished.then_some(self.net),
            labels: self.labels.clone(),
            play: Play { rounds: self.rounds().into_owned(), ..self.play.clone() },
            online: self.online.clone(),
        };
        let mut new = old.clone();
        change(&mut new)?;
        new.check_online_rounds(&old)?;
        new.follow_money(&old)?;
        new.follow_times(&old)?;
        let zone = self.start.as_ref().map_or_else(|| here.clone(), |start| start.zone(here));
        // Breaks that were noted as they happened count as far as they fall within the new times.
        let mut pauses = self.pauses.clone();
        if new.breaks != old.breaks || new.date != old.date {
            pauses.clear();
        } else if !pauses.is_empty() {
            let times = Draft { breaks: SignedDuration::ZERO, ..new.clone() }.check(&zone)?;
            new.breaks = self.breaks_within(times.start.as_ref(), times.end.as_ref());
            // A session that was moved to another day takes its breaks along.
            if times.date != self.date && new.breaks.is_zero() {
                new.breaks = old.breaks;
                pauses.clear();
            }
        }
        let has_result = new.cash_out.is_some() || new.net.is_some() || new.end.is_some();
        let edited = match is_finished {
            true => new.finish(&zone)?,
            false if has_result => refuse!("this session is still running: end it with cash_out"),
            false if new.start.is_none() => refuse!("a running session needs its start"),
            false => Draft { played: None, ..new }.check(&zone)?,
        };
        edited.check_bounties()?;
        Ok(Session { id: self.id, uid: self.uid, pauses, state: self.state.clone(), ..edited })
    }
}

/// Zero is the same in every currency.
fn is_kept(old: Option<Amount>, new: Option<Amount>) -> bool {
    old == new && old.is_some_and(|amount| amount != Amount::ZERO)
}

pub fn check_not_negative(name: &str, amount: Amount) -> Result<()> {
    if amount < Amount::ZERO {
        refuse!("the {name} cannot be negative, but it is {amount}");
    }
    Ok(())
}

/// The real time from `start` to `end`, less the breaks.
pub fn time_played(start: &Moment, end: &Moment, breaks: SignedDuration) -> Result<SignedDuration> {
    let played = end.since(start).saturating_sub(breaks);
    if played.is_negative() {
        refuse!(
            "breaks of {} minutes do not fit between {} and {}: check the times",
            breaks.as_mins(),
            start.to_the_minute(),
            end.to_the_minute()
        );
    }
    Ok(played)
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::track::error::assert_fails;
    use crate::track::time::spelling::parse_when;

    fn amount(whole: i128) -> Option<Amount> {
        Amount::from_cents(whole * 100).ok()
    }

    /// The night on which the clocks go back on the American west coast.
    fn long_night() -> Session {
        let pacific = TimeZone::posix("PST8PDT,M3.2.0,M11.1.0").unwrap();
        let start = parse_when("22:00").ok();
        let end = parse_when("03:00").ok();
        let date = Some(date(2025, 11, 1));
        let buy_in = amount(100);
        let cash_out = amount(150);
        Draft { date, start, end, buy_in, cash_out, ..Draft::default() }.finish(&pacific).unwrap()
    }

    fn edited(change: impl FnOnce(&mut Draft)) -> Result<Session> {
        long_night().edited(&TimeZone::UTC, |draft| {
            change(draft);
            Ok(())
        })
    }

    #[test]
    fn hours_are_real_time_and_survive_an_edit_elsewhere() {
        assert_eq!(long_night().hours(), Some(6.0));
        assert_eq!(edited(|_| ()).unwrap(), long_night());
    }

    #[test]
    fn the_rest_follows_an_edit() {
        assert_eq!(Some(edited(|s| s.cash_out = amount(20)).unwrap().net), amount(-80));
        assert_eq!(edited(|s| s.net = amount(10)).unwrap().cash_out, amount(110));
        assert_eq!(edited(|s| s.end = parse_when("23:30").ok()).unwrap().hours(), Some(1.5));
        let moved = edited(|s| s.date = Some(date(2025, 6, 1))).unwrap();
        assert_eq!(moved.end.unwrap().to_the_minute(), "2025-06-02 03:00");
    }

    #[test]
    fn contradictions_are_refused() {
        let wrong_net = edited(|s| {
            s.net = amount(1);
            s.buy_in = amount(2);
        });
        assert_fails(wrong_net, "correct one of the three");
        assert_fails(edited(|s| s.breaks = SignedDuration::from_hours(7)), "do not fit between");
        assert_fails(edited(|s| s.end = parse_when("2025-10-01 10:00").ok()), "is before");
    }
}
