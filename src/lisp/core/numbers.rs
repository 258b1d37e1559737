//! Arithmetic, comparison and bits.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;

use super::math::on_float;
use super::{Definition, plain};
use crate::lisp::data::compare::{compare, equal};
use crate::lisp::data::exact::{big, fraction, from_fraction, narrowed};
use crate::lisp::data::number::{self, Operator, overflow};
use crate::lisp::{Class, Error, Result, Value, literal};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("+", "& numbers", "The sum.", |args| fold(Operator::Add, 0, args)),
    plain("-", "x & numbers", "x less the others; alone, its negative.", subtract),
    plain("*", "& numbers", "The product.", |args| fold(Operator::Multiply, 1, args)),
    plain("/", "x & numbers", "x divided by the others; integers that do not divide give a ratio.", |args| fold(Operator::Divide, 1, args)),
    plain("quot", "x divisor", "The quotient, cut towards zero.", |args| Operator::Quot.apply(&args[0], &args[1])),
    plain("rem", "x divisor", "The remainder, with the sign of x.", |args| Operator::Rem.apply(&args[0], &args[1])),
    plain("mod", "x divisor", "The remainder, with the sign of the divisor.", |args| Operator::Mod.apply(&args[0], &args[1])),
    plain("inc", "x", "One more than x.", |args| Operator::Add.apply(&args[0], &Value::Int(1))),
    plain("dec", "x", "One less than x.", |args| Operator::Subtract.apply(&args[0], &Value::Int(1))),
    plain("+'", "& numbers", "Like `+`, but goes on with big integers.", |args| promoting(Operator::Add, 0, args)),
    plain("-'", "x & numbers", "Like `-`, but goes on with big integers.", |args| promoting(Operator::Subtract, 0, args)),
    plain("*'", "& numbers", "Like `*`, but goes on with big integers.", |args| promoting(Operator::Multiply, 1, args)),
    plain("inc'", "x", "Like `inc`, but goes on with big integers.", |args| Operator::Add.apply_promoting(&args[0], &Value::Int(1))),
    plain("dec'", "x", "Like `dec`, but goes on with big integers.", |args| Operator::Subtract.apply_promoting(&args[0], &Value::Int(1))),
    plain("max", "x & numbers", "The greatest.", |args| extreme(args, Ordering::Greater)),
    plain("min", "x & numbers", "The least.", |args| extreme(args, Ordering::Less)),
    plain("abs", "x", "x without its sign.", abs),
    plain("=", "x & others", "Whether all are equal. An integer never equals a float; see `==`.", |args| all_equal(args).map(Value::from)),
    plain("not=", "x & others", "Whether any differ.", |args| Ok((!all_equal(args)?).into())),
    plain("==", "x & numbers", "Whether the numbers are the same size, whatever their kind.", |args| ordered(args, Ordering::is_eq)),
    plain("<", "x & numbers", "Whether each is less than the next.", |args| ordered(args, Ordering::is_lt)),
    plain(">", "x & numbers", "Whether each is greater than the next.", |args| ordered(args, Ordering::is_gt)),
    plain("<=", "x & numbers", "Whether none is greater than the next.", |args| ordered(args, Ordering::is_le)),
    plain(">=", "x & numbers", "Whether none is less than the next.", |args| ordered(args, Ordering::is_ge)),
    plain("compare", "a b", "Below zero, zero or above zero as a sorts before, with or after b.", |args| distance(&args[0], &args[1])),
    plain("zero?", "x", "Whether x is zero.", |args| sign_is(&args[0], Ordering::Equal)),
    plain("pos?", "x", "Whether x is above zero.", |args| sign_is(&args[0], Ordering::Greater)),
    plain("neg?", "x", "Whether x is below zero.", |args| sign_is(&args[0], Ordering::Less)),
    plain("even?", "n", "Whether the integer is even.", |args| is_even(&args[0]).map(Value::from)),
    plain("odd?", "n", "Whether the integer is odd.", |args| Ok((!is_even(&args[0])?).into())),
    plain("int", "x", "A number cut to a 32-bit integer, or a character's code.", narrow::<i32>),
    plain("long", "x", "A number cut to an integer, or a character's code.", |args| long(&args[0]).map(Value::Int)),
    plain("short", "x", "The same, to 16 bits.", narrow::<i16>),
    plain("byte", "x", "The same, to 8 bits.", narrow::<i8>),
    plain("num", "x", "The number itself.", |args| args[0].as_float().map(|_| args[0].take())),
    plain("bigint", "x", "A number cut to a big integer, or the one that a string spells.", |args| big(whole_part(&args[0])?)),
    plain("biginteger", "x", "The same as `bigint`.", |args| big(whole_part(&args[0])?)),
    plain("rationalize", "x", "The ratio that a float's decimals spell.", rationalize),
    plain("double", "x", "The number as a float.", |args| on_float(args, |x| x)),
    plain("float", "x", "The same as `double`.", |args| on_float(args, |x| x)),
    plain("numerator", "ratio", "The top of a ratio.", |args| narrowed(ratio(&args[0])?.numer().clone())),
    plain("denominator", "ratio", "The bottom of a ratio.", |args| narrowed(ratio(&args[0])?.denom().clone())),
    plain("bit-and", "a b & more", "The bits that all have.", |args| bits(args, |a, b| a & b)),
    plain("bit-or", "a b & more", "The bits that any has.", |args| bits(args, |a, b| a | b)),
    plain("bit-xor", "a b & more", "The bits that an odd number of them have.", |args| bits(args, |a, b| a ^ b)),
    plain("bit-shift-left", "x n", "x moved n bits up.", |args| bits(args, |x, n| x.wrapping_shl(n as u32))),
    plain("bit-shift-right", "x n", "x moved n bits down.", |args| bits(args, |x, n| x.wrapping_shr(n as u32))),
    plain("unsigned-bit-shift-right", "x n", "x moved n bits down, with zeros coming in.", |args| bits(args, |x, n| (x as u64).wrapping_shr(n as u32) as i64)),
    plain("bit-not", "x", "x with every bit turned over.", |args| Ok(Value::Int(!args[0].as_int()?))),
    plain("bit-and-not", "a b & more", "The bits that only the first has.", |args| bits(args, |a, b| a & !b)),
    plain("bit-set", "x n", "x with bit n set.", |args| bits(args, |x, n| x | 1i64.wrapping_shl(n as u32))),
    plain("bit-clear", "x n", "x with bit n cleared.", |args| bits(args, |x, n| x & !1i64.wrapping_shl(n as u32))),
    plain("bit-flip", "x n", "x with bit n turned over.", |args| bits(args, |x, n| x ^ 1i64.wrapping_shl(n as u32))),
    plain("bit-test", "x n", "Whether bit n of x is set.", |args| Ok((args[0].as_int()?.wrapping_shr(args[1].as_int()? as u32) & 1 == 1).into())),
    plain("parse-long", "text", "The integer that the text spells, or nil.", |args| Ok(args[0].as_str()?.parse().map_or(Value::Nil, Value::Int))),
    plain("parse-double", "text", "The float that the text spells, or nil.", |args| Ok(parse_float(args[0].as_str()?).into())),
    plain("NaN?", "x", "Whether x is not a number.", |args| Ok(args[0].as_float()?.is_nan().into())),
    plain("infinite?", "x", "Whether x is an infinite float.", |args| Ok(args[0].as_float()?.is_infinite().into())),
];

#[inline(always)]
fn fold(operator: Operator, identity: i64, args: &mut [Value]) -> Result<Value> {
    match args {
        [a, b] => operator.apply(a, b),
        [first, second, rest @ ..] => rest
            .iter()
            .try_fold(operator.apply(first, second)?, |so_far, next| operator.apply(&so_far, next)),
        [only] => operator.apply(&Value::Int(identity), only),
        [] => Ok(Value::Int(identity)),
    }
}

fn promoting(operator: Operator, identity: i64, args: &mut [Value]) -> Result<Value> {
    let (first, rest) = match &*args {
        [first, rest @ ..] if !rest.is_empty() => (first.clone(), rest),
        few => (Value::Int(identity), few),
    };
    rest.iter().try_fold(first, |so_far, next| operator.apply_promoting(&so_far, next))
}

fn is_even(whole: &Value) -> Result<bool> {
    if let Value::Big(whole) = whole { Ok(whole.is_even()) } else { Ok(whole.as_int()? % 2 == 0) }
}

pub fn whole_part(x: &Value) -> Result<BigInt> {
    let whole = match (x, fraction(x)) {
        (Value::Str(text), _) => literal::integer(text, 10)?,
        (_, Some(exact)) => Some(exact.to_integer()),
        _ => as_written(x.as_float()?).map(|exact| exact.to_integer()),
    };
    whole.ok_or_else(|| not_a_number(x))
}

/// The fraction of the digits that a float prints as: 0.1 is a tenth.
fn as_written(float: f64) -> Option<BigRational> {
    let text = float.to_string();
    let places = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let scale = BigInt::from(10).pow(places as u32);
    Some(BigRational::new(text.replace('.', "").parse().ok()?, scale))
}

fn rationalize(args: &mut [Value]) -> Result<Value> {
    let exact = fraction(&args[0]).or(as_written(args[0].as_float()?));
    from_fraction(exact.ok_or_else(|| not_a_number(&args[0]))?, !matches!(args[0], Value::Int(_)))
}

fn subtract(args: &mut [Value]) -> Result<Value> {
    match args {
        [Value::Float(float)] => Ok((-float.get()).into()),
        _ => fold(Operator::Subtract, 0, args),
    }
}

fn extreme(args: &mut [Value], wanted: Ordering) -> Result<Value> {
    let mut best = args[0].take();
    for next in &mut args[1..] {
        match number::compare(&best, next)? {
            None => return Ok(Value::from(f64::NAN)),
            Some(order) if order == wanted => {}
            Some(_) => best = next.take(),
        }
    }
    Ok(best)
}

fn abs(args: &mut [Value]) -> Result<Value> {
    if args[0].as_float()?.is_sign_negative() { subtract(args) } else { Ok(args[0].take()) }
}

fn all_equal(args: &[Value]) -> Result<bool> {
    args.windows(2).try_fold(true, |so_far, two| Ok(so_far && equal(&two[0], &two[1])?))
}

#[inline(always)]
fn ordered(args: &[Value], holds: fn(Ordering) -> bool) -> Result<Value> {
    for two in args.windows(2) {
        if !number::compare(&two[0], &two[1])?.is_some_and(holds) {
            return Ok(false.into());
        }
    }
    Ok(true.into())
}

/// Java compares text by the distance between the first characters that differ.
fn distance(a: &Value, b: &Value) -> Result<Value> {
    let between = |a: &str, b: &str| match a.chars().zip(b.chars()).find(|(a, b)| a != b) {
        Some((a, b)) => a as i64 - b as i64,
        None => a.chars().count() as i64 - b.chars().count() as i64,
    };
    Ok(Value::Int(match (a, b) {
        (Value::Str(a), Value::Str(b)) => between(a, b),
        (Value::Char(a), Value::Char(b)) => a.get() as i64 - b.get() as i64,
        (Value::Keyword(a), Value::Keyword(b)) if a.parts().0 == b.parts().0 => {
            between(a.as_str(), b.as_str())
        }
        _ => compare(a, b)? as i64,
    }))
}

fn sign_is(x: &Value, wanted: Ordering) -> Result<Value> {
    Ok((number::compare(x, &Value::Int(0))? == Some(wanted)).into())
}

fn long(x: &Value) -> Result<i64> {
    if let Value::Char(c) = x { Ok(c.get() as i64) } else { x.truncated() }
}

fn narrow<T: TryFrom<i64>>(args: &mut [Value]) -> Result<Value> {
    let whole = long(&args[0])?;
    let help = || format!("this kind has only {} bits; `long` has all 64", 8 * size_of::<T>());
    T::try_from(whole).map(|_| Value::Int(whole)).map_err(|_| overflow().with_help(help()))
}

fn ratio(value: &Value) -> Result<&BigRational> {
    if let Value::Ratio(ratio) = value { Ok(ratio) } else { Err(Error::expected("a ratio", value)) }
}

fn bits(args: &[Value], combine: fn(i64, i64) -> i64) -> Result<Value> {
    let step = |so_far, next: &Value| Ok(combine(so_far, next.as_int()?));
    args[1..].iter().try_fold(args[0].as_int()?, step).map(Value::Int)
}

pub fn parse_float(text: &str) -> Option<Value> {
    let text = text.trim();
    let is_word =
        text.ends_with(char::is_alphabetic) && !text.ends_with("Infinity") && text != "NaN";
    text.parse::<f64>().ok().filter(|_| !is_word).map(Value::from)
}

pub fn not_a_number(text: &Value) -> Error {
    Error::new(Class::NumberFormat, format!("For input string: {}", text.glimpse()))
}
