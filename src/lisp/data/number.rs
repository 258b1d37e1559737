//! Arithmetic over integers, ratios, floats and the host's numbers.

use std::cmp::Ordering;
use std::rc::Rc;

use num_rational::{Ratio, Rational64};
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Zero};

use super::Value;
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

    fn on_ratios(self, a: Ratio<i128>, b: Ratio<i128>) -> Result<Value> {
        let less_multiple = |times: Ratio<i128>| a.checked_sub(&times.checked_mul(&b)?);
        let exact = match self {
            Operator::Add => a.checked_add(&b),
            Operator::Subtract => a.checked_sub(&b),
            Operator::Multiply => a.checked_mul(&b),
            _ if b.is_zero() => return Err(divide_by_zero()),
            Operator::Divide => a.checked_div(&b),
            Operator::Quot => a.checked_div(&b).map(|quotient| quotient.trunc()),
            Operator::Rem => a.checked_div(&b).and_then(|quotient| less_multiple(quotient.trunc())),
            Operator::Mod => a.checked_div(&b).and_then(|quotient| less_multiple(quotient.floor())),
        };
        let narrow = |wide: &i128| i64::try_from(*wide).map_err(|_| overflow());
        let exact = exact.ok_or_else(overflow)?;
        Ok(match (narrow(exact.numer())?, narrow(exact.denom())?) {
            (whole, 1) => Value::Int(whole),
            (numerator, denominator) => {
                Value::Ratio(Rc::new(Rational64::new_raw(numerator, denominator)))
            }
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
        let floats = (a.as_float()?, b.as_float()?);
        if let (Value::Foreign(foreign), _) | (_, Value::Foreign(foreign)) = (a, b)
            && !matches!(self, Operator::Quot | Operator::Rem | Operator::Mod)
        {
            return foreign.calculate(self, a, b);
        }
        match (exact(a), exact(b)) {
            (Some(a), Some(b)) => self.on_ratios(a, b),
            _ => self.on_floats(floats.0, floats.1).map(Value::from),
        }
    }
}

/// The order of two numbers; none if one is NaN.
#[inline]
pub fn compare(a: &Value, b: &Value) -> Result<Option<Ordering>> {
    if let (Value::Int(a), Value::Int(b)) = (a, b) {
        return Ok(Some(a.cmp(b)));
    }
    let floats = (a.as_float()?, b.as_float()?);
    if let (Value::Foreign(foreign), _) | (_, Value::Foreign(foreign)) = (a, b) {
        return foreign.compare(a, b).map(Some);
    }
    Ok(match (exact(a), exact(b)) {
        (Some(a), Some(b)) => Some(a.cmp(&b)),
        _ => floats.0.partial_cmp(&floats.1),
    })
}

fn exact(number: &Value) -> Option<Ratio<i128>> {
    match number {
        Value::Int(whole) => Some(Ratio::from(i128::from(*whole))),
        Value::Ratio(ratio) => {
            Some(Ratio::new_raw((*ratio.numer()).into(), (*ratio.denom()).into()))
        }
        _ => None,
    }
}

pub fn overflow() -> Error {
    Error::new(Class::Arithmetic, "integer overflow")
        .with_help("integers have 64 bits; use a float for more")
}

fn divide_by_zero() -> Error {
    Error::new(Class::Arithmetic, "Divide by zero")
}

impl Value {
    #[inline]
    fn size(&self) -> Option<f64> {
        match self {
            Value::Int(whole) => Some(*whole as f64),
            Value::Float(float) => Some(float.get()),
            Value::Ratio(ratio) => Some(*ratio.numer() as f64 / *ratio.denom() as f64),
            Value::Foreign(foreign) => foreign.number(),
            _ => None,
        }
    }

    pub fn is_number(&self) -> bool {
        self.size().is_some()
    }

    #[inline]
    pub fn as_float(&self) -> Result<f64> {
        self.size().ok_or_else(|| Error::expected("a number", self))
    }

    #[inline]
    pub fn as_int(&self) -> Result<i64> {
        match self {
            Value::Int(whole) => Ok(*whole),
            _ => Err(Error::argument(format!("expected an integer, but got {}", self.describe()))),
        }
    }

    /// Any number, cut towards zero, as an index is.
    #[inline]
    pub fn truncated(&self) -> Result<i64> {
        match self {
            Value::Int(whole) => Ok(*whole),
            Value::Ratio(ratio) => Ok(ratio.to_integer()),
            _ => match self.as_float()? {
                float if float.abs() > i64::MAX as f64 => {
                    Err(Error::argument(format!("{} is too large for an integer", self.glimpse())))
                }
                float => Ok(float as i64),
            },
        }
    }

    /// How many items a number asks for: rounded up, and never below none.
    pub fn as_count(&self) -> Result<usize> {
        match self {
            Value::Int(whole) => Ok(usize::try_from(*whole).unwrap_or(0)),
            _ => Ok(self.as_float()?.ceil() as usize),
        }
    }
}
