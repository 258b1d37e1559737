//! Big integers and ratios.

use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::Value;
use super::number::{Operator, divide_by_zero};
use crate::guard;
use crate::lisp::{Class, Error, Result};

/// One operation cannot be interrupted, so it must not take long. This is about 315,000 digits.
pub const MOST_BITS: u64 = 1 << 20;

pub fn too_large() -> Error {
    Error::new(Class::Arithmetic, "the number is too large: the limit is about 315,000 digits")
}

pub fn big(whole: BigInt) -> Result<Value> {
    if whole.bits() > MOST_BITS { Err(too_large()) } else { Ok(Value::Big(Rc::new(whole))) }
}

/// A plain integer if it fits one.
pub fn narrowed(whole: BigInt) -> Result<Value> {
    whole.to_i64().map_or_else(|| big(whole), |small| Ok(Value::Int(small)))
}

/// An integer or a ratio as a fraction.
pub fn fraction(number: &Value) -> Option<BigRational> {
    match number {
        Value::Int(whole) => Some(BigInt::from(*whole).into()),
        Value::Big(whole) => Some(BigInt::clone(whole).into()),
        Value::Ratio(ratio) => Some(BigRational::clone(ratio)),
        _ => None,
    }
}

/// `is_big` keeps a whole result big, as it is once a big integer or a ratio took part.
pub fn from_fraction(number: BigRational, is_big: bool) -> Result<Value> {
    if number.numer().bits().max(number.denom().bits()) > MOST_BITS {
        return Err(too_large());
    }
    match number.denom().is_one() {
        false => Ok(Value::Ratio(Rc::new(number))),
        true if is_big => big(number.into_raw().0),
        true => narrowed(number.into_raw().0),
    }
}

/// Euclid's, which unlike the library's is quick when one number is small, and can be stopped.
pub fn gcd(a: &BigInt, b: &BigInt) -> Result<BigInt> {
    let mut pair = (a.abs(), b.abs());
    loop {
        guard::check()?;
        pair = match (pair.0.to_u64(), pair.1.to_u64()) {
            (Some(a), Some(b)) => return Ok(a.gcd(&b).into()),
            (_, Some(0)) => return Ok(pair.0),
            _ => (pair.1.clone(), pair.0 % pair.1),
        };
    }
}

/// Common factors are taken out before the parts grow, as Knuth does.
fn sum(a: &BigRational, b: &BigRational) -> Result<BigRational> {
    let shared = gcd(a.denom(), b.denom())?;
    let top = a.numer() * (b.denom() / &shared) + b.numer() * (a.denom() / &shared);
    let left = gcd(&top, &shared)?;
    let bottom =
        if top.is_zero() { BigInt::one() } else { (a.denom() / shared) * (b.denom() / &left) };
    Ok(BigRational::new_raw(top / left, bottom))
}

fn product(a: &BigRational, b: &BigRational) -> Result<BigRational> {
    let first = gcd(a.numer(), b.denom())?;
    let second = gcd(b.numer(), a.denom())?;
    let top = (a.numer() / &first) * (b.numer() / &second);
    Ok(BigRational::new_raw(top, (a.denom() / second) * (b.denom() / first)))
}

impl Operator {
    pub(super) fn on_fractions(self, a: &BigRational, b: &BigRational) -> Result<BigRational> {
        guard::check()?;
        let are_whole = a.is_integer() && b.is_integer();
        let times = |round: fn(&BigInt, &BigInt) -> BigInt| {
            BigRational::from(round(&(a.numer() * b.denom()), &(a.denom() * b.numer())))
        };
        let less = |times: BigRational| sum(a, &-product(&times, b)?);
        Ok(match self {
            Operator::Add if are_whole => (a.numer() + b.numer()).into(),
            Operator::Multiply if are_whole => (a.numer() * b.numer()).into(),
            Operator::Add => sum(a, b)?,
            Operator::Subtract => sum(a, &-b)?,
            Operator::Multiply => product(a, b)?,
            _ if b.is_zero() => return Err(divide_by_zero()),
            Operator::Divide => product(a, &b.recip())?,
            Operator::Quot => times(|a, b| a / b),
            Operator::Rem => less(times(|a, b| a / b))?,
            Operator::Mod => less(times(BigInt::div_floor))?,
        })
    }
}
