//! What a run of sessions says about a player. The formulas are in `docs/tracking.md`.

use std::collections::BTreeSet;

use distrs::StudentsT;
use rustc_hash::FxHashMap;

use super::{Amount, Currency, Money, Result, Session, refuse, stakes};

/// A figure that cannot be computed is `None`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stats {
    pub sessions: usize,
    pub profit: Money,
    pub hours: Option<f64>,
    /// How many sessions the hourly figures leave out.
    pub without_hours: usize,
    pub hourly: Option<f64>,
    /// Over the sessions that have both hours and blinds.
    pub bb_per_hour: Option<f64>,
    /// How many sessions that leaves out.
    pub without_blinds: usize,
    /// The standard deviation of an hour's result.
    pub sd: Option<f64>,
    /// The ends of the 95% confidence interval of `hourly`.
    pub interval: Option<(f64, f64)>,
    pub max_drawdown: Option<Money>,
    /// Over the tournaments whose buy-in is known, as is `itm`.
    pub roi: Option<f64>,
    pub itm: Option<f64>,
    /// The currencies that were converted for these figures.
    pub converted: BTreeSet<Currency>,
}

impl Stats {
    /// The figures of `sessions`, which are oldest first and in one currency.
    pub fn of(sessions: &[&Session]) -> Result<Self> {
        let curve = Self::running_profit(sessions)?;
        let profit = curve.last().copied().unwrap_or_default();
        let zero = Money::new(Amount::ZERO, profit.currency);
        let mut peak = zero;
        let mut drawdown = zero;
        for &total in &curve {
            let fall = peak.minus(total)?;
            if fall.compare(zero)?.is_lt() {
                peak = peak.minus(fall)?;
            } else if fall.compare(drawdown)?.is_gt() {
                drawdown = fall;
            }
        }
        let max_drawdown = (!sessions.is_empty()).then_some(drawdown);
        let converted = sessions.iter().filter_map(|session| Some(session.converted?.1)).collect();
        let stats =
            Self { sessions: sessions.len(), profit, max_drawdown, converted, ..Self::default() };
        Ok(stats.with_rates(sessions).with_blinds(sessions).with_tournaments(sessions))
    }

    /// The profit after each session.
    pub fn running_profit(sessions: &[&Session]) -> Result<Vec<Money>> {
        let mut total = Money::default();
        let totals = sessions.iter().map(|session| {
            total = total.plus(session.money(session.net))?;
            Ok(total)
        });
        totals.collect()
    }

    fn with_rates(mut self, sessions: &[&Session]) -> Self {
        let timed = || sessions.iter().filter_map(|s| Some((s.net, s.rated_hours()?)));
        let count = timed().count();
        // Whole seconds and cents add up without rounding.
        let hours_of = |counts: fn(&Session) -> bool| {
            let lengths = sessions.iter().filter(|s| counts(s)).filter_map(|s| s.played);
            lengths.map(|length| length.as_secs() as f64).sum::<f64>() / 3600.0
        };
        self.hours = Some(hours_of(|_| true)).filter(|hours| *hours > 0.0);
        self.without_hours = sessions.len() - count;
        let hours = hours_of(|s| s.rated_hours().is_some());
        let hourly = timed().map(|(net, _)| net.cents() as f64).sum::<f64>() / 100.0 / hours;
        let squares: f64 = timed().map(|(net, t)| (net.to_f64() - hourly * t).powi(2) / t).sum();
        let freedom = count as f64 - 1.0;
        let sd = (count > 1).then(|| (squares / freedom).sqrt());
        let margin = sd.map(|sd| StudentsT::ppf(0.975, freedom) * sd / hours.sqrt());
        let interval = margin.map(|margin| (hourly - margin, hourly + margin));
        Self { hourly: (count > 0).then_some(hourly), sd, interval, ..self }
    }

    fn with_blinds(self, sessions: &[&Session]) -> Self {
        let mut known = FxHashMap::default();
        let mut without_blinds = sessions.len();
        let mut big_blinds = 0.0;
        let mut hours = 0.0;
        for session in sessions {
            if let Some(length) = session.rated_hours()
                && let Some(stakes) = &session.labels.stakes
                && let Some(blind) = *known
                    .entry((stakes, session.is_tournament()))
                    .or_insert_with(|| big_blind_of(session, stakes))
            {
                // The blinds are in the currency that was played in.
                big_blinds +=
                    session.converted.map_or(session.net, |(own, _)| own).to_f64() / blind;
                hours += length;
                without_blinds -= 1;
            }
        }
        Self { bb_per_hour: (hours > 0.0).then(|| big_blinds / hours), without_blinds, ..self }
    }

    fn with_tournaments(self, sessions: &[&Session]) -> Self {
        let [mut played, mut cashes, mut paid, mut profit] = [0.0; 4];
        for session in sessions.iter().filter(|session| session.is_tournament()) {
            let net = session.net.cents();
            let implied = session.cash_out.map(|prize| (prize.cents() - net).max(0));
            let Some(buy_in) = session.buy_in.map(Amount::cents).or(implied) else { continue };
            let prize = session.cash_out.map_or(buy_in + net, Amount::cents);
            played += 1.0;
            cashes += f64::from(prize > session.bounties.map_or(0, Amount::cents));
            paid += buy_in as f64;
            profit += net as f64;
        }
        let share = |part: f64, whole: f64| (whole > 0.0).then(|| part / whole);
        Self { roi: share(profit, paid), itm: share(cashes, played), ..self }
    }

    /// The chance of ever losing all of `bankroll`, if play goes on as it has.
    pub fn risk_of_ruin(&self, bankroll: Money) -> Result<Option<f64>> {
        if bankroll.compare(Money::new(Amount::ZERO, self.profit.currency))?.is_lt() {
            refuse!("a bankroll cannot be negative, but it is {bankroll}");
        }
        Ok(match (self.hourly, self.sd, bankroll.to_f64()) {
            (Some(hourly), _, bankroll) if hourly <= 0.0 || bankroll == 0.0 => Some(1.0),
            (Some(hourly), Some(sd), bankroll) => Some((-2.0 * hourly * bankroll / sd / sd).exp()),
            _ => None,
        })
    }
}

fn big_blind_of(session: &Session, stakes: &str) -> Option<f64> {
    // A tournament's `$100 NLH` is its price.
    let online = || stakes::online_big_blind(stakes).filter(|_| !session.is_tournament());
    stakes::big_blind(stakes).or_else(online)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::track::time::from_hours;

    fn session(hours: Option<f64>, net: i128) -> Session {
        let played = hours.map(|hours| from_hours(hours).unwrap());
        Session { played, net: Amount::from_cents(net * 100).unwrap(), ..Session::default() }
    }

    fn stats(sessions: &[Session]) -> Stats {
        Stats::of(&sessions.iter().collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn what_cannot_be_computed_is_empty() {
        assert_eq!(stats(&[]), Stats::default());
        let one = stats(&[session(Some(2.0), 10)]);
        assert_eq!((one.hourly, one.sd, one.interval, one.roi), (Some(5.0), None, None, None));
        assert_eq!(one.risk_of_ruin(Money::from_whole(100)).unwrap(), None);
    }

    #[test]
    fn a_first_loss_is_a_drawdown_and_a_small_prize_is_a_cash() {
        let mut sessions = [session(None, -100), session(None, -40)];
        for session in &mut sessions {
            session.labels.kind = Some("tournament".into());
            session.buy_in = Amount::from_cents(10_000).ok();
        }
        let stats = stats(&sessions);
        assert_eq!(stats.max_drawdown.unwrap().to_f64(), 140.0);
        assert_eq!((stats.roi, stats.itm), (Some(-0.7), Some(0.5)));
    }
}
