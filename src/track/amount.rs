//! Amounts as the log stores them: whole hundredths.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Currency, Error, Money, Result, refusal};

/// A whole number of hundredths, small enough that a float holds it exactly.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "i64")]
pub struct Amount(i64);

impl Amount {
    pub const ZERO: Self = Self(0);
    const LIMIT: i64 = 10_i64.pow(15);

    pub fn from_cents(cents: i128) -> Result<Self> {
        let fitting = i64::try_from(cents).ok().filter(|c| -Self::LIMIT < *c && *c < Self::LIMIT);
        fitting.map(Self).ok_or_else(|| refusal!("the amount is too large: 13 digits is the most"))
    }

    /// Money for a record in `currency`, which takes on the money's own if it has none yet.
    pub fn of(money: Money, currency: &mut Option<Currency>) -> Result<Self> {
        let money = money.in_currency(*currency)?;
        *currency = money.currency;
        money.to_amount()
    }

    pub fn cents(self) -> i64 {
        self.0
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 100.0
    }

    pub fn plus(self, other: Self) -> Result<Self> {
        Self::from_cents(i128::from(self.0) + i128::from(other.0))
    }

    pub fn minus(self, other: Self) -> Result<Self> {
        self.plus(other.negated())
    }

    pub fn times(self, count: u32) -> Result<Self> {
        Self::from_cents(i128::from(self.0) * i128::from(count))
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn negated(self) -> Self {
        Self(-self.0)
    }
}

impl TryFrom<i64> for Amount {
    type Error = Error;

    fn try_from(cents: i64) -> Result<Self> {
        Self::from_cents(cents.into())
    }
}

/// `300` or `-12.50`.
impl fmt::Display for Amount {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Money::new(*self, None).fmt(out)
    }
}
