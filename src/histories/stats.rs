//! The figures that trackers show, over cash hands.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::{Error, Game, OnlineHand, Position, Result, Site, Stakes};
use crate::track::{Currency, Exchange, Money};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HandGrouping {
    Position,
    Stakes,
    Game,
    Site,
    Date,
    Month,
}

impl HandGrouping {
    pub const ALL: [Self; 6] =
        [Self::Position, Self::Stakes, Self::Game, Self::Site, Self::Date, Self::Month];

    pub fn name(self) -> &'static str {
        ["position", "stakes", "game", "site", "date", "month"][self as usize]
    }
}

/// What the hands of a group have in common.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Position(Position),
    Stakes(Stakes),
    Game(Game),
    Site(Site),
    Date(Date),
    /// Its first day.
    Month(Date),
}

impl fmt::Display for Group {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Position(position) => position.fmt(out),
            Self::Stakes(stakes) => stakes.fmt(out),
            Self::Game(game) => game.fmt(out),
            Self::Site(site) => out.write_str(site.name()),
            Self::Date(date) => date.fmt(out),
            Self::Month(date) => write!(out, "{}-{:02}", date.year(), date.month()),
        }
    }
}

/// How often something happened, of the times that it could have.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Frequency {
    times: usize,
    chances: usize,
}

impl Frequency {
    fn add(&mut self, had_chance: bool, has_happened: bool) {
        self.chances += usize::from(had_chance);
        self.times += usize::from(had_chance && has_happened);
    }

    pub fn fraction(self) -> Option<f64> {
        (self.chances > 0).then(|| self.times as f64 / self.chances as f64)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct HandStats {
    pub hands: usize,
    pub net: Money,
    pub worth: Money,
    big_blinds: f64,
    pub vpip: Frequency,
    pub pfr: Frequency,
    pub three_bet: Frequency,
    /// Went to the showdown, after seeing the flop.
    pub wtsd: Frequency,
    /// Won something at the showdown.
    pub wsd: Frequency,
    pub converted: BTreeSet<Currency>,
}

impl HandStats {
    pub fn bb_per_100(&self) -> Option<f64> {
        (self.hands > 0).then(|| 100.0 * self.big_blinds / self.hands as f64)
    }

    /// All but the money, which has a currency to be minded.
    fn count(&mut self, hand: &OnlineHand) {
        let conduct = hand.conduct;
        self.hands += 1;
        self.big_blinds += hand.net.cents() as f64 / hand.big_blind.cents() as f64;
        self.vpip.add(!conduct.walk, conduct.vpip);
        self.pfr.add(!conduct.walk, conduct.pfr);
        self.three_bet.add(conduct.three_bet.is_some(), conduct.three_bet == Some(true));
        self.wtsd.add(conduct.saw_flop, conduct.showdown);
        self.wsd.add(conduct.showdown, conduct.collected);
    }
}

/// Adds up hands, one at a time.
pub struct HandTally {
    grouping: Option<HandGrouping>,
    zone: TimeZone,
    groups: BTreeMap<Option<Group>, Part>,
}

#[derive(Default)]
struct Part {
    stats: HandStats,
    /// The net and the worth. A rate holds for a day.
    by_day: BTreeMap<(Currency, Date), [Money; 2]>,
}

impl HandTally {
    pub fn new(grouping: Option<HandGrouping>, zone: TimeZone) -> Self {
        Self { grouping, zone, groups: BTreeMap::new() }
    }

    /// Chips and play money count in no figure.
    pub fn add(&mut self, hand: &OnlineHand) -> Result<()> {
        let Some(currency) = hand.currency() else { return Ok(()) };
        let day = self.zone.to_datetime(hand.time).date();

        let group = self.grouping.map(|grouping| match grouping {
            HandGrouping::Position => Group::Position(hand.position),
            HandGrouping::Stakes => Group::Stakes(hand.stakes),
            HandGrouping::Game => Group::Game(hand.game),
            HandGrouping::Site => Group::Site(hand.id.site),
            HandGrouping::Date => Group::Date(day),
            HandGrouping::Month => Group::Month(day.first_of_month()),
        });
        let part = self.groups.entry(group).or_default();
        part.stats.count(hand);

        let [net, worth] = part.by_day.entry((currency, day)).or_default();
        *net = net.plus(Money::new(hand.net, None))?;
        *worth = worth.plus(hand.worth)?;
        Ok(())
    }

    /// The groups in order, in the home currency as far as there are rates. Without a grouping,
    /// there is one at most.
    pub fn finish(self, exchange: &Exchange) -> Result<Vec<(Option<Group>, HandStats)>> {
        let mut groups = Vec::new();
        for (group, part) in self.groups {
            groups.push((group, part.into_stats(exchange)?));
        }
        Ok(groups)
    }
}

impl Part {
    fn into_stats(self, exchange: &Exchange) -> Result<HandStats> {
        let mut stats = self.stats;
        for ((mut currency, day), [mut net, mut worth]) in self.by_day {
            if let Some(home) = exchange.home.filter(|home| *home != currency)
                && let Some(conversion) = exchange.conversion(currency, home, day)
            {
                net = net.times(conversion.factor)?;
                worth = worth.times(conversion.factor)?;
                stats.converted.insert(currency);
                currency = home;
            }

            if let Some(earlier) = stats.net.currency.filter(|earlier| *earlier != currency) {
                return Err(Error::MixedCurrencies(earlier, currency));
            }
            stats.net = stats.net.plus(net)?.in_currency(Some(currency))?;
            stats.worth = stats.worth.plus(worth)?.in_currency(Some(currency))?;
        }

        stats.net = stats.net.to_the_cent();
        stats.worth = stats.worth.to_the_cent();
        Ok(stats)
    }
}
