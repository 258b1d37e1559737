//! The home currency, and the player's own rates.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Amount, Currency, Money, Result, refusal};

/// Its names in serde are part of the log's format.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rate {
    pub currency: Currency,
    /// The home currency when the rate was set, so that a new one cannot change its meaning.
    pub home: Currency,
    pub date: Date,
    /// Of one unit.
    pub price: f64,
}

impl Rate {
    pub fn name(&self) -> String {
        format!("the rate of {} from {}", self.currency, self.date)
    }
}

/// How an amount came to be in the home currency. It is never stored.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Conversion {
    pub from: Currency,
    pub factor: f64,
}

impl Conversion {
    /// To the cent.
    pub fn apply(self, amount: Amount) -> Result<Amount> {
        Money::new(amount, None).times(self.factor)?.to_the_cent().to_amount()
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Exchange {
    pub home: Option<Currency>,
    /// The rates between each two currencies, under either of them first.
    rates: BTreeMap<Currency, BTreeMap<Currency, BTreeMap<Date, Rate>>>,
}

/// A way from one currency to another, over one rate or several.
#[derive(Clone, Copy)]
struct Route {
    to: Currency,
    /// Whether its least fitting rate is from after the day, and how many hours from it.
    misfit: (bool, i64),
    steps: usize,
    times: f64,
    divided_by: f64,
}

impl Exchange {
    pub fn new(home: Option<Currency>, rates: impl IntoIterator<Item = Rate>) -> Self {
        let mut exchange = Self { home, ..Self::default() };
        rates.into_iter().for_each(|rate| exchange.add(rate));
        exchange
    }

    /// Of two rates for one day that were given each way round, the one in the home currency holds.
    pub fn add(&mut self, rate: Rate) {
        for (one, other) in [(rate.currency, rate.home), (rate.home, rate.currency)] {
            let known =
                self.rates.entry(one).or_default().entry(other).or_default().entry(rate.date);
            let known = known.or_insert(rate);
            if Some(known.home) != self.home || known.home == rate.home {
                *known = rate;
            }
        }
    }

    pub fn rates(&self) -> impl Iterator<Item = &Rate> {
        self.rates.iter().flat_map(|(one, others)| {
            others.values().flat_map(BTreeMap::values).filter(move |rate| rate.currency == *one)
        })
    }

    /// Each step has its latest rate on or before the day, or else its earliest. Where an earlier
    /// home currency has left several routes, the one whose rates fit the day best is taken.
    pub fn conversion(&self, from: Currency, to: Currency, day: Date) -> Option<Conversion> {
        let mut route =
            Route { to: from, misfit: (false, 0), steps: 0, times: 1.0, divided_by: 1.0 };
        let mut reached = Vec::new();
        let mut open = Vec::<Route>::new();
        while route.to != to {
            reached.push(route.to);
            open.retain(|other| other.to != route.to);
            let onward = self.rates.get(&route.to)?;
            for (&next, rates) in onward.iter().filter(|(it, _)| !reached.contains(it)) {
                let (date, rate) = rates.range(..=day).next_back().or(rates.first_key_value())?;
                let misfit =
                    (*date > day, date.duration_since(day).as_hours().abs()).max(route.misfit);
                let mut longer = Route { to: next, misfit, steps: route.steps + 1, ..route };
                *(if rate.home == next { &mut longer.times } else { &mut longer.divided_by }) *=
                    rate.price;
                open.push(longer);
            }
            route = *open.iter().min_by_key(|it| (it.misfit, it.steps))?;
        }
        Some(Conversion { from, factor: route.times / route.divided_by })
    }

    /// To the cent. An amount without a currency is in the home currency.
    pub fn convert(&self, money: Money, to: Currency, day: Date) -> Result<Money> {
        let from = money.currency.or(self.home).unwrap_or(to);
        if from == to {
            return money.in_currency(Some(to));
        }
        let conversion = self.conversion(from, to, day).ok_or_else(|| {
            let home = self.home.unwrap_or(to);
            let missing = if self.conversion(from, home, day).is_some() { to } else { from };
            let first =
                self.home.map_or(format!("home_currency(\"{home}\"), then "), |_| String::new());
            refusal!(
                "there is no rate between {from} and {to}: {first}give the price of one {missing} \
                 in {home} with set_rate(\"{missing}\", price)"
            )
        })?;
        Ok(money.times(conversion.factor)?.to_the_cent().relabelled(to))
    }
}
