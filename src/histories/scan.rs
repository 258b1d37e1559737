//! The small parts of a history's text: lines, numbers, amounts, cards and names.

use memchr::{memchr, memchr_iter, memchr2, memrchr_iter};

use crate::games::cards::{Card, Rank, Suit};
use crate::track::Currency;

/// Hundredths of a currency's unit, or of a chip.
pub type Cents = i64;

/// Of an amount, before its decimals. So no sum of a hand's amounts can overflow.
const MOST_DIGITS: usize = 12;
/// As PokerStars once wrote it.
const RUPEES: &[u8] = b"Rs. ";

/// The lines that are not blank, trimmed. They may end in LF, CRLF or CR.
#[derive(Clone)]
pub struct Lines<'a>(pub &'a [u8]);

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = self.0.trim_ascii_start();
        let (line, rest) = text.split_at(memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
        self.0 = rest;
        (!line.is_empty()).then(|| line.trim_ascii_end())
    }
}

/// For short texts, where preparing a search would take longer than this one.
pub fn find(text: &[u8], part: &str) -> Option<usize> {
    let part = part.as_bytes();
    memchr_iter(*part.first()?, text).find(|&at| text[at..].starts_with(part))
}

pub fn find_last(text: &[u8], part: &str) -> Option<usize> {
    let part = part.as_bytes();
    memrchr_iter(*part.first()?, text).find(|&at| text[at..].starts_with(part))
}

pub fn contains(text: &[u8], part: &str) -> bool {
    find(text, part).is_some()
}

/// What follows the first `part`.
pub fn after<'a>(text: &'a [u8], part: &str) -> Option<&'a [u8]> {
    find(text, part).map(|at| &text[at + part.len()..])
}

/// The digits at the start as a number, and what follows.
#[inline]
pub fn number(text: &[u8]) -> Option<(i64, &[u8])> {
    let mut sum = 0_i64;
    let mut rest = text;
    while let [digit @ b'0'..=b'9', more @ ..] = rest {
        sum = sum.checked_mul(10)?.checked_add(i64::from(digit - b'0'))?;
        rest = more;
    }
    (rest.len() < text.len()).then_some((sum, rest))
}

/// An amount as it is written.
#[derive(Clone, Copy)]
pub struct Figure<'a> {
    /// Empty for chips and play money.
    pub sign: &'a [u8],
    /// GGPoker's buy-ins have half cents.
    pub thousandths: i64,
    pub rest: &'a [u8],
}

/// `$0.5`, `€25` or `1,250`, at the start.
#[inline(always)]
pub fn figure(text: &[u8]) -> Option<Figure<'_>> {
    let sign_length = match text {
        [b'0'..=b'9', ..] => 0,
        [b'$' | 0x80.., b'0'..=b'9', ..] => 1,
        // Such as `US$`, or a sign in UTF-8.
        [_, b'$' | 0x80.., b'0'..=b'9', ..] => 2,
        [_, _, b'$' | 0x80.., b'0'..=b'9', ..] => 3,
        [_, _, _, _, b'0'..=b'9', ..] if text.starts_with(RUPEES) => RUPEES.len(),
        _ => return None,
    };
    let (sign, mut rest) = text.split_at(sign_length);

    let mut whole = 0;
    let mut digits = 0;
    loop {
        match rest {
            [digit @ b'0'..=b'9', more @ ..] if digits < MOST_DIGITS => {
                whole = 10 * whole + i64::from(digit - b'0');
                digits += 1;
                rest = more;
            }
            [b',', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..] => rest = &rest[1..],
            // Too many digits, or a decimal comma, which no English history has.
            [b'0'..=b'9', ..] | [b',', b'0'..=b'9', ..] => return None,
            _ => break,
        }
    }

    let mut thousandths = 1000 * whole;
    if let [b'.', b'0'..=b'9', ..] = rest {
        rest = &rest[1..];
        let mut place = 100;
        while let [digit @ b'0'..=b'9', more @ ..] = rest {
            thousandths += place * i64::from(digit - b'0');
            place /= 10;
            rest = more;
        }
    }
    Some(Figure { sign, thousandths, rest })
}

/// An amount in a hand, where there are no parts of a cent, and what follows.
#[inline]
pub fn amount(text: &[u8]) -> Option<(Cents, &[u8])> {
    let figure = figure(text)?;
    (figure.thousandths % 10 == 0).then_some((figure.thousandths / 10, figure.rest))
}

/// Whether a currency's sign stands before a digit anywhere.
pub fn has_money(text: &[u8]) -> bool {
    text.windows(2).any(|pair| matches!(pair, [b'$' | 0x80.., b'0'..=b'9']))
}

/// The currency of a sign in UTF-8 or Windows-1252. At both sites, `¥` is the yuan.
pub fn currency_of_sign(sign: &[u8]) -> Option<Currency> {
    Currency::from_code(match sign {
        b"$" => "USD",
        b"\xe2\x82\xac" | b"\x80" => "EUR",
        b"\xc2\xa3" | b"\xa3" => "GBP",
        b"\xc2\xa5" | b"\xef\xbf\xa5" | b"\xa5" => "CNY",
        b"\xe2\x82\xb9" | RUPEES => "INR",
        other => return Currency::from_sign(str::from_utf8(other).ok()?),
    })
}

/// A code such as `EUR`, if it is the first word.
pub fn currency_code(text: &[u8]) -> Option<Currency> {
    let (code, rest) = text.trim_ascii_start().split_at_checked(3)?;
    let is_code = code.iter().all(u8::is_ascii_uppercase)
        && !rest.first().is_some_and(u8::is_ascii_alphanumeric);
    is_code.then(|| Currency::from_code(str::from_utf8(code).ok()?))?
}

/// What is between the first `[` and the next `]`.
pub fn bracketed(text: &[u8]) -> Option<&[u8]> {
    let inside = &text[memchr(b'[', text)? + 1..];
    Some(&inside[..memchr(b']', inside)?])
}

/// Those of `As Kd` or `[2c 3c 4c] [5c]`. Any other word is passed over.
pub fn cards(text: &[u8]) -> impl Iterator<Item = Card> {
    text.split(|byte| matches!(byte, b' ' | b'[' | b']')).filter_map(card)
}

fn card(word: &[u8]) -> Option<Card> {
    let (rank, suit) = match *word {
        [rank, suit] | [b'1', rank @ b'0', suit] => (rank, suit),
        _ => return None,
    };
    Some(Card { rank: Rank::from_char(rank.into())?, suit: Suit::from_char(suit.into())? })
}

/// What is not UTF-8 comes from an old client, in Windows-1252.
pub fn text_of(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(name) => name.to_owned(),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(name).0.into_owned(),
    }
}
