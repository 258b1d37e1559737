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
    /// By the currency that they are quoted in, then by the one that they price.
    prices: BTreeMap<Currency, BTreeMap<Currency, BTreeMap<Date, f64>>>,
}

impl Exchange {
    pub(super) fn new(home: Option<Currency>, rates: impl IntoIterator<Item = Rate>) -> Self {
        let mut exchange = Self { home, ..Self::default() };
        for Rate { currency, home, date, price } in rates {
            exchange
                .prices
                .entry(home)
                .or_default()
                .entry(currency)
                .or_default()
                .insert(date, price);
        }
        exchange
    }

    /// The latest price on or before the day, or else the earliest.
    fn price(&self, currency: Currency, quoted_in: Currency, day: Date) -> Option<f64> {
        if currency == quoted_in {
            return Some(1.0);
        }
        let prices = self.prices.get(&quoted_in)?.get(&currency)?;
        prices.range(..=day).next_back().or(prices.first_key_value()).map(|(_, price)| *price)
    }

    /// Goes by the rates in the home currency, or else by those in an earlier one.
    pub fn conversion(&self, from: Currency, to: Currency, day: Date) -> Option<Conversion> {
        let through = |base| Some(self.price(from, base, day)? / self.price(to, base, day)?);
        let mut bases = self.home.into_iter().chain(self.prices.keys().copied());
        bases.find_map(through).map(|factor| Conversion { from, factor })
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
            let first = if self.home.is_none() {
                format!("home_currency(\"{home}\"), then ")
            } else {
                String::new()
            };
            refusal!(
                "there is no rate between {from} and {to}: {first}give the price of one {missing} \
                 in {home} with set_rate(\"{missing}\", price)"
            )
        })?;
        Ok(money.times(conversion.factor)?.to_the_cent().relabelled(to))
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn convert(home: &str, from: &str, to: &str, month: i8) -> String {
        let code = |code: &str| code.parse::<Currency>().unwrap();
        let rates =
            [("EUR", 3, 1.25), ("EUR", 6, 1.5), ("GBP", 1, 2.0)].map(|(it, month, price)| Rate {
                currency: code(it),
                home: code("USD"),
                date: date(2026, month, 1),
                price,
            });
        let money = Money::from_whole(100).relabelled(code(from));
        let converted =
            Exchange::new(Some(code(home)), rates).convert(money, code(to), date(2026, month, 1));
        converted.map_or_else(|error| error.to_string(), |money| money.to_string())
    }

    #[test]
    fn the_rate_is_the_latest_so_far_or_else_the_earliest() {
        let prices = [1, 5, 6].map(|month| convert("USD", "EUR", "USD", month));
        assert_eq!(prices, ["125 USD", "125 USD", "150 USD"]);
    }

    #[test]
    fn rates_work_backwards_across_and_after_a_move() {
        assert_eq!(convert("USD", "USD", "EUR", 6), "66.67 EUR");
        assert_eq!(convert("USD", "EUR", "GBP", 6), "75 GBP");
        assert_eq!(convert("EUR", "GBP", "EUR", 3), "160 EUR");
        assert!(convert("USD", "EUR", "CHF", 3).contains("set_rate(\"CHF\""));
    }
}
