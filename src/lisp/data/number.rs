//! Arithmetic over integers, big integers, ratios, floats and the host's numbers.

use std::cmp::Ordering;

use num_traits::ToPrimitive;

use super::Value;
use super::exact::{fraction, from_fraction};
use crate::guard;
use crate::lisp::{Class, Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quot,
    Rem,
    Mod,
}

impl Operator {
    /// The answer for two integers, where it is one too.
    #[inline(always)]
    pub fn on_ints(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Operator::Add => a.checked_add(b),
            Operator::Subtract => a.checked_sub(b),
            Operator::Multiply => a.checked_mul(b),
            Operator::Divide => a.checked_div(b).filter(|quotient| quotient * b == a),
            Operator::Quot => a.checked_div(b),
            Operator::Rem => a.checked_rem(b),
            Operator::Mod => a
                .checked_rem(b)
                .map(|rest| if rest != 0 && (rest ^ b) < 0 { rest + b } else { rest }),
        }
    }

    fn on_floats(self, a: f64, b: f64) -> Result<f64> {
        Ok(match self {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a / b,
            _ if b == 0.0 => return Err(divide_by_zero()),
            Operator::Quot => (a / b).trunc(),
            Operator::Rem => a - (a / b).trunc() * b,
            Operator::Mod => a - (a / b).floor() * b,
        })
    }

    #[inline]
    pub fn apply(self, a: &Value, b: &Value) -> Result<Value> {
        if let (Value::Int(a), Value::Int(b)) = (a, b)
            && let Some(answer) = self.on_ints(*a, *b)
        {
            return Ok(Value::Int(answer));
        }
        self.apply_to_mixed(a, b)
    }

    fn apply_to_mixed(self, a: &Value, b: &Value) -> Result<Value> {
        if a.is_exact() && b.is_exact() {
            let answer = self.apply_exactly(a, b)?;
            let has_overflowed =
                matches!((a, b, &answer), (Value::Int(_), Value::Int(_), Value::Big(_)));
            return if has_overflowed { Err(overflow()) } else { Ok(answer) };
        }
        let floats = (a.as_float()?, b.as_float()?);
        if let (Value::Foreign(foreign), _) | (_, Value::Foreign(foreign)) = (a, b)
            && !matches!(self, Operator::Quot | Operator::Rem | Operator::Mod)
        {
            return foreign.calculate(self, a, b);
        }
        self.on_floats(floats.0, floats.1).map(Value::from)
    }

    /// As [`Self::apply`], but an integer that would overflow becomes a big one.
    pub fn apply_promoting(self, a: &Value, b: &Value) -> Result<Value> {
        match (a, b) {
            (Value::Int(x), Value::Int(y)) if self.on_ints(*x, *y).is_none() => {
                self.apply_exactly(a, b)
            }
            _ => self.apply(a, b),
        }
    }

    fn apply_exactly(self, a: &Value, b: &Value) -> Result<Value> {
        let is_big = !matches!((a, b), (Value::Int(_), Value::Int(_)));
        let [a, b] = [a, b].map(|number| fraction(number).unwrap_or_default());
        from_fraction(self.on_fractions(&a, &b)?, is_big)
    }
}

/// The order of two numbers; none if one is NaN.
#[inline]
pub fn compare(a: &Value, b: &Value) -> Result<Option<Ordering>> {
    if let (Value::Int(a), Value::Int(b)) = (a, b) {
        return Ok(Some(a.cmp(b)));
    }
    if a.is_exact() && b.is_exact() {
        let [a, b] = [a, b].map(|number| fraction(number).unwrap_or_default());
        return Ok(Some((a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))));
    }
    let floats = (a.as_float()?, b.as_float()?);
    if let (Value::Foreign(foreign), _) | (_, Value::Foreign(foreign)) = (a, b) {
        return foreign.compare(a, b).map(Some);
    }
    Ok(floats.0.partial_cmp(&floats.1))
}

pub fn overflow() -> Error {
    Error::new(Class::Arithmetic, "integer overflow")
        .with_help("integers have 64 bits; +' and *' go on with big ones, as does 1N")
}

pub(super) fn divide_by_zero() -> Error {
    Error::new(Class::Arithmetic, "Divide by zero")
}

impl Value {
    #[inline]
    fn size(&self) -> Option<f64> {
        match self {
            Value::Int(whole) => Some(*whole as f64),
            Value::Float(float) => Some(float.get()),
            Value::Big(whole) => whole.to_f64(),
            Value::Ratio(ratio) => ratio.to_f64(),
            Value::Foreign(foreign) => foreign.number(),
            _ => None,
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Value::Int(_) | Value::Big(_) | Value::Ratio(_))
    }

    pub fn is_number(&self) -> bool {
        self.is_exact() || self.size().is_some()
    }

    #[inline]
    pub fn as_float(&self) -> Result<f64> {
        self.size().ok_or_else(|| Error::expected("a number", self).for_numeral(self))
    }

    #[inline]
    pub fn as_int(&self) -> Result<i64> {
        match self {
            Value::Int(whole) => Ok(*whole),
            Value::Big(_) => self.truncated(),
            _ => Err(Error::argument(format!("expected an integer, but got {}", self.describe()))
                .finding(self)
                .for_numeral(self)),
        }
    }

    /// Any number, cut towards zero, as an index is.
    #[inline]
    pub fn truncated(&self) -> Result<i64> {
        match self {
            Value::Int(whole) => Ok(*whole),
            _ => self.cut_to_int()?.ok_or_else(|| {
                Error::argument(format!("{} is too large for an integer", self.glimpse()))
            }),
        }
    }

    fn cut_to_int(&self) -> Result<Option<i64>> {
        if let Some(exact) = fraction(self) {
            return Ok(exact.to_integer().to_i64());
        }
        let float = self.as_float()?;
        Ok((float.is_nan() || float.abs() <= i64::MAX as f64).then_some(float as i64))
    }

    /// How many items a number asks for: rounded up, and never below none.
    pub fn as_count(&self) -> Result<usize> {
        match self {
            Value::Int(whole) => Ok(guard::as_count(*whole)),
            _ => Ok(self.as_float()?.ceil() as usize),
        }
    }
}
