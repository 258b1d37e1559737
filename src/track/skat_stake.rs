//! What a point is worth at the Skat table, as players say it: `1 Cent`, `½ Cent`, `0,05 €`.

use serde::{Deserialize, Serialize};

use super::number::read_money;
use super::{Currency, Error, Money, Result};
use crate::phrases::{self, Phrase, Tongue};

/// In lower case.
const CENTS: [&str; 5] = ["cents", "cent", "ct.", "ct", "¢"];
const FRACTIONS: [(&str, &str); 5] =
    [("½", "0.5"), ("1/2", "0.5"), ("¼", "0.25"), ("1/4", "0.25"), ("1/10", "0.1")];
const EURO: &str = "EUR";

/// Above zero, and perhaps finer than a cent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Stake(Money);

/// Part of the log's format.
#[derive(Serialize, Deserialize)]
struct Stored {
    amount: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    currency: Option<Currency>,
}

impl From<Stake> for Stored {
    fn from(Stake(money): Stake) -> Self {
        Self { amount: money.to_f64(), currency: money.currency }
    }
}

impl TryFrom<Stored> for Stake {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self> {
        Money::from_f64(stored.amount)?.in_currency(stored.currency).map(Self)
    }
}

impl Stake {
    /// A figure without a unit is whole money. In German, a cent is the euro's.
    pub fn read(typed: &str, tongue: Tongue) -> Result<Self> {
        let money = match figure_of_cents(typed) {
            Some(figure) => read_cents(&figure, tongue),
            None => read_money(typed, None),
        };
        match money {
            Ok(money) if money.to_f64() > 0.0 => Ok(Self(money)),
            Err(_) if !typed.is_empty() => Err(refusal(phrases::UNCLEAR_STAKE, typed, tongue)),
            _ => Err(refusal(phrases::NO_STAKE, typed, tongue)),
        }
    }

    /// The same, but it refuses a bare `1`, by which many a table means a cent.
    pub fn read_with_unit(typed: &str, tongue: Tongue) -> Result<Self> {
        let stake = Self::read(typed, tongue)?;
        let has_unit = stake.0.currency.is_some() || figure_of_cents(typed).is_some();
        if has_unit || stake.0.to_f64() < 1.0 {
            return Ok(stake);
        }
        Err(refusal(phrases::STAKE_WITHOUT_UNIT, typed, tongue))
    }

    pub fn for_a_point(self) -> Money {
        self.0
    }

    /// Words that [`Self::read_with_unit`] reads back.
    pub fn said_in(self, tongue: Tongue) -> String {
        let Self(money) = self;
        let is_in_cents = money.currency.is_none_or(|currency| {
            currency.code() == EURO && tongue == Tongue::German && money.to_f64() < 1.0
        });
        match money.times(100.0) {
            Ok(cents) if is_in_cents => {
                let unit = if cents.to_f64() > 1.0 { phrases::CENTS } else { phrases::CENT };
                let figure = with_unit(&cents.to_f64().to_string(), None, tongue);
                format!("{figure} {}", tongue.word(unit))
            }
            _ if money == money.to_the_cent() => money_in(money, tongue),
            _ => with_unit(&money.to_f64().to_string(), money.currency, tongue),
        }
    }
}

/// To the cent: `2,40 €`.
pub fn money_in(money: Money, tongue: Tongue) -> String {
    with_unit(&money.figure_with_cents(), money.currency, tongue)
}

fn with_unit(figure: &str, currency: Option<Currency>, tongue: Tongue) -> String {
    let figure = figure.replace('.', tongue.word(phrases::DECIMAL_MARK));
    match currency {
        Some(currency) if currency.code() == EURO => format!("{figure} €"),
        Some(currency) => format!("{figure} {currency}"),
        None => figure,
    }
}

/// What stands before the unit, if that is the cent.
fn figure_of_cents(typed: &str) -> Option<String> {
    let typed = typed.trim().to_lowercase();
    CENTS.iter().find_map(|unit| typed.strip_suffix(unit)).map(|figure| figure.trim().to_owned())
}

fn read_cents(figure: &str, tongue: Tongue) -> Result<Money> {
    let fraction = FRACTIONS.iter().find(|(fraction, _)| *fraction == figure);
    let cents = read_money(fraction.map_or(figure, |(_, decimal)| decimal), None)?;
    let euro = Currency::from_sign(EURO).filter(|_| tongue == Tongue::German);
    cents.divided_by(100.0)?.in_currency(euro)
}

fn refusal(phrase: Phrase, typed: &str, tongue: Tongue) -> Error {
    Error::Refused(tongue.say(phrase, &[&typed]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::phrases::Tongue::{English, German};
    use crate::track::error::assert_fails;

    #[test]
    fn a_stake_is_read_as_it_is_said_and_said_with_its_unit() {
        for (typed, tongue, worth, said) in [
            ("1 Cent", German, 0.01, "1 Cent"),
            ("2ct", English, 0.02, "2 cents"),
            ("½ CENT", German, 0.005, "0,5 Cent"),
            ("1/4 cent", English, 0.0025, "0.25 cent"),
            ("0,07", English, 0.07, "7 cents"),
            ("0,05 €", German, 0.05, "5 Cent"),
            ("0,05 €", English, 0.05, "0.05 €"),
            ("1 Euro", German, 1.0, "1,00 €"),
            ("150 cents", English, 1.5, "150 cents"),
            ("0.005 CHF", German, 0.005, "0,005 CHF"),
        ] {
            let stake = Stake::read_with_unit(typed, tongue).unwrap();
            assert_eq!(stake.for_a_point().to_f64(), worth, "{typed}");
            assert_eq!(stake.said_in(tongue), said);
            assert_eq!(Stake::read_with_unit(said, tongue).unwrap(), stake, "{typed}");

            let stored = serde_json::to_string(&stake).unwrap();
            assert_eq!(serde_json::from_str::<Stake>(&stored).unwrap(), stake, "{stored}");
        }
    }

    #[test]
    fn an_unclear_stake_is_refused() {
        for (typed, cause) in [
            ("", "above zero"),
            ("0 Cent", "above zero"),
            ("-1 Cent", "above zero"),
            ("Cent", "no clear amount"),
            ("1,000", "no clear amount"),
            ("1/3 Cent", "no clear amount"),
            ("1", "needs its unit"),
        ] {
            assert_fails(Stake::read_with_unit(typed, English), cause);
        }
    }
}
