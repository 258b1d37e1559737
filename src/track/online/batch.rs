//! Hands of one sort, packed into a text of about seven letters each.
//!
//! The figures beside the text answer most questions, so it is seldom unpacked. It holds the hands in
//! the order of their numbers, each as three whole numbers: the steps of its number and its time from
//! the hand before, and its net in cents. The sign of each is its lowest bit. Each letter holds five
//! bits, the lowest first, and a sixth that says whether more follow.

use std::iter;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::track::{Amount, Result};

/// None of them needs escaping in JSON or CSV.
const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789._";
const MORE_FOLLOW: u64 = 32;

/// The place of each byte in `LETTERS`.
const PLACES: [u8; 256] = {
    let mut places = [0; 256];
    let mut place = 0;
    while place < LETTERS.len() {
        places[LETTERS[place] as usize] = place as u8;
        place += 1;
    }
    places
};

/// What the log keeps of an online hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Dealt {
    pub number: i64,
    /// Since 1970.
    pub second: i64,
    pub cents: i64,
}

/// What the hands of a batch have in common.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sort {
    /// Those before the numbers. Each such series is numbered on its own.
    pub letters: String,
    pub game: String,
    pub stakes: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    pub sort: Sort,
    /// Of the hands' numbers.
    pub lowest: i64,
    pub highest: i64,
    pub count: usize,
    pub net: Amount,
    packed: Packed,
}

/// Shared, since a session is copied whenever it is read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
struct Packed(Rc<str>);

impl From<String> for Packed {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<Packed> for String {
    fn from(packed: Packed) -> Self {
        packed.0.to_string()
    }
}

impl Batch {
    /// None if there are no hands.
    pub(super) fn new(sort: Sort, mut hands: Vec<Dealt>) -> Result<Option<Self>> {
        hands.sort_unstable_by_key(|hand| hand.number);
        let Some((first, last)) = hands.first().zip(hands.last()) else { return Ok(None) };

        let mut packed = String::with_capacity(8 * hands.len());
        let mut before = Dealt { number: first.number, second: 0, cents: 0 };
        for hand in &hands {
            pack(hand.number.wrapping_sub(before.number), &mut packed);
            pack(hand.second.wrapping_sub(before.second), &mut packed);
            pack(hand.cents, &mut packed);
            before = *hand;
        }

        Ok(Some(Self {
            sort,
            lowest: first.number,
            highest: last.number,
            count: hands.len(),
            net: Amount::from_cents(hands.iter().map(|hand| i128::from(hand.cents)).sum())?,
            packed: packed.into(),
        }))
    }

    /// In the order of their numbers.
    pub fn hands(&self) -> impl Iterator<Item = Dealt> {
        let mut letters = self.packed.0.bytes();
        let mut hand = Dealt { number: self.lowest, second: 0, cents: 0 };
        iter::from_fn(move || {
            hand.number = hand.number.wrapping_add(unpack(&mut letters)?);
            hand.second = hand.second.wrapping_add(unpack(&mut letters)?);
            hand.cents = unpack(&mut letters)?;
            Some(hand)
        })
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = (&str, i64)> {
        self.hands().map(|hand| (self.sort.letters.as_str(), hand.number))
    }

    /// Whether it is what its hands come to.
    pub(super) fn is_sound(&self) -> bool {
        let anew = Self::new(self.sort.clone(), self.hands().collect());
        self.lowest >= 0 && anew.is_ok_and(|anew| anew.as_ref() == Some(self))
    }
}

fn pack(number: i64, text: &mut String) {
    let mut bits = ((number << 1) ^ (number >> 63)).cast_unsigned();
    while bits >= MORE_FOLLOW {
        text.push(LETTERS[(bits % MORE_FOLLOW + MORE_FOLLOW) as usize].into());
        bits /= MORE_FOLLOW;
    }
    text.push(LETTERS[bits as usize].into());
}

fn unpack(letters: &mut impl Iterator<Item = u8>) -> Option<i64> {
    let mut bits = 0;
    for shift in (0..u64::BITS).step_by(5) {
        let place = u64::from(PLACES[usize::from(letters.next()?)]);
        bits |= (place % MORE_FOLLOW) << shift;
        if place < MORE_FOLLOW {
            return Some((bits >> 1).cast_signed() ^ -(bits & 1).cast_signed());
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_comes_back() {
        for number in [0, 1, -1, 15, 16, -16, -17, 260_000_000_001, i64::MAX, i64::MIN] {
            let mut text = String::new();
            pack(number, &mut text);
            assert_eq!(unpack(&mut text.bytes()), Some(number));
        }
    }

    #[test]
    fn the_packed_text_is_a_format() {
        let sort = Sort { letters: "RC".into(), game: "NLH".into(), stakes: "1/2".into() };
        let hands = [
            Dealt { number: 7, second: 100, cents: -2 },
            Dealt { number: 9, second: 99, cents: 0 },
        ];
        let batch = Batch::new(sort, vec![hands[1], hands[0]]).unwrap().unwrap();

        assert_eq!(&*batch.packed.0, "AoGDEBA");
        assert_eq!(batch.hands().collect::<Vec<_>>(), hands);
        assert!(batch.is_sound());
        assert!(!Batch { packed: "AoGFEBA".to_owned().into(), ..batch }.is_sound());
    }
}
