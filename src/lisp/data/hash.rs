//! Hashes with the same values as Clojure's, since they decide the order of maps and sets.

use std::rc::Rc;

use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

use super::{Cursor, Value};
use crate::guard;
use crate::lisp::Result;

const GOLDEN_RATIO: u32 = 0x9e37_79b9;

#[inline]
pub fn hash(value: &Value) -> Result<u32> {
    match value {
        Value::Int(number) => Ok(of_int(*number)),
        Value::Keyword(name) => Ok(name.symbol_hash().wrapping_add(GOLDEN_RATIO)),
        _ => of_other(value),
    }
}

fn of_other(value: &Value) -> Result<u32> {
    Ok(match value {
        Value::True => 1231,
        Value::False => 1237,
        Value::Float(number) => of_float(number.get()),
        Value::Char(c) => c.get().into(),
        Value::Big(whole) => whole.to_i64().map_or_else(|| of_big(whole), of_int),
        Value::Ratio(ratio) => of_big(ratio.numer()) ^ of_big(ratio.denom()),
        Value::Class(name) => name.symbol_hash(),
        Value::Str(text) => of_string(text),
        Value::Symbol(symbol) => symbol.name.symbol_hash(),
        Value::Seq(_) | Value::Vector(_) | Value::Queue(_) => {
            let mut items = Cursor::new(value.clone())?;
            let mut sum = 1u32;
            let mut count = 0u32;
            while let Some(item) = items.next()? {
                sum = sum.wrapping_mul(31).wrapping_add(hash(&item)?);
                count = count.wrapping_add(1);
            }
            of_collection(sum, count)
        }
        Value::Map(map) | Value::Set(map) => {
            let mut sum = 0u32;
            for (key, held) in map.entries() {
                guard::check()?;
                let entry =
                    if matches!(value, Value::Set(_)) { key } else { Value::pair(key, held) };
                sum = sum.wrapping_add(hash(&entry)?);
            }
            of_collection(sum, map.len() as u32)
                ^ map.record().map_or(0, |it| it.class.symbol_hash())
        }
        // A host value equals the plain number or text that it stands for.
        Value::Foreign(foreign) => match foreign.number() {
            Some(number) if number.fract() == 0.0 => of_int(number as i64),
            Some(number) => of_float(number),
            None => of_string(&foreign.text()),
        },
        Value::Atom(atom) => of_int(Rc::as_ptr(atom).addr() as i64),
        Value::Closure(closure) => of_int(Rc::as_ptr(closure).addr() as i64),
        _ => 0,
    })
}

/// One round of Murmur3.
#[inline]
fn mix(state: u32, word: u32) -> u32 {
    (state ^ scramble(word)).rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64)
}

#[inline]
fn scramble(word: u32) -> u32 {
    word.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593)
}

#[inline]
fn finish(state: u32, length: u32) -> u32 {
    let avalanche = |state: u32, shift: u32| state ^ (state >> shift);
    let state = avalanche(state ^ length, 16).wrapping_mul(0x85eb_ca6b);
    avalanche(avalanche(state, 13).wrapping_mul(0xc2b2_ae35), 16)
}

#[inline]
fn of_int(number: i64) -> u32 {
    if number == 0 { 0 } else { finish(mix(mix(0, number as u32), (number >> 32) as u32), 8) }
}

fn of_big(whole: &BigInt) -> u32 {
    let add = |sum: u32, digit| sum.wrapping_mul(31).wrapping_add(digit);
    let code = whole.iter_u32_digits().rev().fold(0, add);
    if whole.sign() == Sign::Minus { code.wrapping_neg() } else { code }
}

fn of_float(number: f64) -> u32 {
    let bits = if number == 0.0 { 0 } else { number.to_bits() };
    (bits ^ (bits >> 32)) as u32
}

fn of_collection(sum: u32, count: u32) -> u32 {
    finish(mix(0, sum), count)
}

fn java_string_hash(text: &str) -> u32 {
    let add = |sum: u32, unit: u16| sum.wrapping_mul(31).wrapping_add(unit.into());
    if text.is_ascii() {
        text.bytes().map(u16::from).fold(0, add)
    } else {
        text.encode_utf16().fold(0, add)
    }
}

fn of_string(text: &str) -> u32 {
    match java_string_hash(text) {
        0 => 0,
        code => finish(mix(0, code), 4),
    }
}

pub fn of_symbol(namespace: Option<&str>, name: &str) -> u32 {
    let units: Vec<u32> = name.encode_utf16().map(u32::from).collect();
    let state = units.chunks(2).fold(0, |state, pair| match *pair {
        [low, high] => mix(state, low | high << 16),
        _ => state ^ scramble(pair[0]),
    });
    let seed = finish(state, 2 * units.len() as u32);
    let stirred = (seed << 6).wrapping_add((seed as i32 >> 2) as u32).wrapping_add(GOLDEN_RATIO);
    seed ^ stirred.wrapping_add(namespace.map_or(0, java_string_hash))
}
