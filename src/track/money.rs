//! Money as scripts calculate with it.

use std::cmp::Ordering;
use std::fmt;

use super::{Amount, Currency, Error, Result, refusal, refuse};

const DECIMALS: i32 = 18;
const ONE: i128 = 10_i128.pow(DECIMALS as u32);
const CENT: i128 = ONE / 100;

/// A decimal number that may have a currency. Sums are exact; a quotient keeps 18 places.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Money {
    units: i128,
    pub currency: Option<Currency>,
}

fn too_large() -> Error {
    refusal!("the amount is too large to be money")
}

impl Money {
    pub fn new(amount: Amount, currency: Option<Currency>) -> Self {
        Self { units: i128::from(amount.cents()) * CENT, currency }
    }

    pub fn from_whole(whole: i64) -> Self {
        Self { units: i128::from(whole) * ONE, currency: None }
    }

    /// The decimal that `number` stands for: 0.1 is one tenth, not the nearest binary fraction.
    pub fn from_f64(number: f64) -> Result<Self> {
        // A float vouches for 15 digits; the rest is noise.
        let written = format!("{number:.14e}").replace('.', "");
        let parts = written.split_once('e').and_then(|(digits, exponent)| {
            Some((digits.parse::<i128>().ok()?, exponent.parse::<i32>().ok()? - 14 + DECIMALS))
        });
        let Some((digits, shift)) = parts else { refuse!("{number} is not an amount of money") };
        let units = match 10_i128.checked_pow(shift.unsigned_abs()) {
            scale if shift < 0 => scale.map_or(0, |scale| digits / scale),
            scale => scale.and_then(|scale| digits.checked_mul(scale)).ok_or_else(too_large)?,
        };
        Ok(Self { units, currency: None })
    }

    pub fn to_f64(self) -> f64 {
        // Dividing small whole numbers rounds correctly, so 0.30 equals the literal 0.3.
        let cents = self.units / CENT;
        if cents * CENT == self.units {
            return cents as f64 / 100.0;
        }
        let mut units = self.units;
        let mut scale = ONE;
        while scale > 1 && units % 100 == 0 {
            units /= 100;
            scale /= 100;
        }
        units as f64 / scale as f64
    }

    /// The amount to store. Float noise is dropped, but a real fraction of a cent is refused.
    pub fn to_amount(self) -> Result<Amount> {
        let cents = self.nearest_cents();
        let amount = Amount::from_cents(cents)?;
        if (self.units - cents * CENT).abs() > CENT / 10_000 {
            refuse!("{} is finer than a cent: round it first, to {amount}", self.to_f64());
        }
        Ok(amount)
    }

    pub fn to_the_cent(self) -> Self {
        Self { units: self.nearest_cents().saturating_mul(CENT), ..self }
    }

    /// The amount in `currency`, unless it is already in another.
    pub fn in_currency(self, currency: Option<Currency>) -> Result<Self> {
        Ok(Self { currency: Currency::common(currency, self.currency)?, ..self })
    }

    pub(super) fn relabelled(self, currency: Currency) -> Self {
        Self { currency: Some(currency), ..self }
    }

    fn nearest_cents(self) -> i128 {
        self.units / CENT + self.units % CENT * 2 / CENT
    }

    fn with_units(self, units: Option<i128>) -> Result<Self> {
        Ok(Self { units: units.ok_or_else(too_large)?, ..self })
    }

    fn combine(self, other: Self, with: fn(i128, i128) -> Option<i128>) -> Result<Self> {
        let currency = Currency::common(self.currency, other.currency)?;
        Self { currency, ..self }.with_units(with(self.units, other.units))
    }

    pub fn plus(self, other: Self) -> Result<Self> {
        self.combine(other, i128::checked_add)
    }

    pub fn minus(self, other: Self) -> Result<Self> {
        self.combine(other, i128::checked_sub)
    }

    pub fn times(self, factor: f64) -> Result<Self> {
        match as_whole(factor) {
            Some(whole) => self.with_units(self.units.checked_mul(whole)),
            None => self.with_units(Some(Self::from_f64(self.to_f64() * factor)?.units)),
        }
    }

    pub fn divided_by(self, divisor: f64) -> Result<Self> {
        match as_whole(divisor) {
            Some(0) => refuse!("division by zero"),
            Some(whole) => self.with_units(self.units.checked_div(whole)),
            None => self.with_units(Some(Self::from_f64(self.to_f64() / divisor)?.units)),
        }
    }

    pub fn remainder(self, other: Self) -> Result<Self> {
        self.ratio(other)?;
        self.combine(other, i128::checked_rem)
    }

    /// How many times `other` goes into this: a plain number.
    pub fn ratio(self, other: Self) -> Result<f64> {
        Currency::common(self.currency, other.currency)?;
        if other.units == 0 {
            refuse!("division by zero");
        }
        Ok(self.to_f64() / other.to_f64())
    }

    /// Near amounts are compared as floats, so that a third times three is the whole again.
    pub fn compare(self, other: Self) -> Result<Ordering> {
        Currency::common(self.currency, other.currency)?;
        if self.units.abs_diff(other.units) >= CENT.unsigned_abs() {
            return Ok(self.units.cmp(&other.units));
        }
        Ok(self.to_f64().total_cmp(&other.to_f64()))
    }

    /// The number alone, to the nearest cent: `300` or `-12.50`.
    pub fn figure(self) -> String {
        let fixed = self.figure_with_cents();
        fixed.strip_suffix(".00").unwrap_or(&fixed).to_owned()
    }

    /// The number alone, with two decimals: `300.00`.
    pub fn figure_with_cents(self) -> String {
        let cents = self.nearest_cents();
        let sign = if cents < 0 { "-" } else { "" };
        format!("{sign}{}.{:02}", cents.abs() / 100, cents.abs() % 100)
    }
}

fn as_whole(number: f64) -> Option<i128> {
    (number.fract() == 0.0 && number.abs() < 1e30).then_some(number as i128)
}

/// `-12.50 EUR`.
impl fmt::Display for Money {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.figure())?;
        self.currency.map_or(Ok(()), |currency| write!(out, " {currency}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::track::error::assert_fails;

    fn money(number: f64) -> Money {
        Money::from_f64(number).unwrap()
    }

    #[test]
    fn sums_are_exact_and_quotients_keep_their_precision() {
        assert_eq!(money(0.1).plus(money(0.2)).unwrap().to_f64(), 0.3);
        let third = money(100.0).divided_by(3.0).unwrap();
        assert_eq!(third.to_string(), "33.33");
        assert_eq!(third.times(3.0).unwrap().compare(money(100.0)).unwrap(), Ordering::Equal);
        assert_eq!(money(-0.005).figure(), "-0.01");
    }

    #[test]
    fn noise_is_dropped_but_a_fraction_of_a_cent_is_refused() {
        assert_eq!(money(42.3 - 30.0).to_amount().unwrap().cents(), 1230);
        assert!(money(0.125).to_amount().unwrap_err().to_string().contains("to 0.13"));
    }

    #[test]
    fn extremes_are_errors() {
        for number in [f64::NAN, f64::INFINITY] {
            assert_fails(Money::from_f64(number), "is not an amount of money");
        }
        for number in [1e300, -1e21] {
            assert_fails(Money::from_f64(number), "too large to be money");
        }
        assert_eq!(money(1e-300), Money::default());
        assert_fails(money(1e20).plus(money(1e20)), "too large to be money");
        assert_fails(money(1e13).to_amount(), "13 digits is the most");
        assert_fails(money(1.0).divided_by(0.0), "division by zero");
    }
}
