//! The values of single tokens: numbers, strings, characters and regular expressions.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::LazyLock;

use fancy_regex::Regex;
use num_bigint::BigInt;

use super::core::left_out;
use super::data::number::Operator;
use super::data::print::{CHAR_NAMES, ESCAPES};
use super::data::{Pattern, exact};
use super::{Error, Result, Value};

pub fn looks_like_number(word: &str) -> bool {
    word.strip_prefix(['+', '-']).unwrap_or(word).starts_with(|c: char| c.is_ascii_digit())
}

pub fn number(word: &str) -> Result<Value> {
    let invalid = || Error::plain(format!("{word} is not a number"));
    if let Some((numerator, denominator)) = word.split_once('/') {
        let part = |digits| exact::narrowed(integer(digits, 10)?.ok_or_else(invalid)?);
        return Operator::Divide.apply(&part(numerator)?, &part(denominator)?);
    }
    let unsigned = word.trim_start_matches(['+', '-']).to_ascii_lowercase();
    let is_big = word.ends_with('N') && !unsigned.contains('r');
    let unsigned =
        unsigned.strip_suffix('n').filter(|_| !unsigned.contains('r')).unwrap_or(&unsigned);
    let (radix, digits) = match (unsigned.strip_prefix("0x"), unsigned.split_once('r')) {
        (Some(digits), _) => (16, digits),
        (_, Some((radix, digits))) => match radix.parse() {
            Ok(radix @ 2..=36) => (radix, digits),
            _ => return Err(invalid()),
        },
        _ if word.ends_with('M') => return Err(left_out::error("a big decimal", "bigdec")),
        _ if unsigned.contains(['.', 'e']) => {
            return word.parse::<f64>().map(Value::from).map_err(|_| invalid());
        }
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let sign = if word.starts_with('-') { "-" } else { "" };
    let whole = integer(&format!("{sign}{digits}"), radix)?.ok_or_else(invalid)?;
    if is_big { exact::big(whole) } else { exact::narrowed(whole) }
}

/// Digits, perhaps with a sign.
pub fn integer(text: &str, radix: u32) -> Result<Option<BigInt>> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
        return Ok(None);
    }
    if digits.len() as u64 * u64::from(radix.ilog2()) > exact::MOST_BITS {
        return Err(exact::too_large());
    }
    Ok(BigInt::parse_bytes(text.as_bytes(), radix))
}

/// The text between a string's quotes, with its escapes worked out.
pub fn string(inside: &str) -> Result<Value> {
    let mut units: Vec<u16> = Vec::with_capacity(inside.len());
    let mut chars = inside.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '\\' {
            units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
            continue;
        }
        let letter = chars.next().unwrap_or(' ');
        let unit = match letter {
            'u' => u16::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16).ok(),
            '0'..='7' => {
                let more = std::iter::from_fn(|| chars.next_if(|c| c.is_digit(8))).take(2);
                let digits: String = [letter].into_iter().chain(more).collect();
                u8::from_str_radix(&digits, 8).ok().map(u16::from)
            }
            _ => ESCAPES.iter().find(|(known, _)| *known == letter).map(|(_, meant)| *meant as u16),
        };
        units.push(unit.ok_or_else(|| {
            Error::plain(format!("\\{letter} is not an escape in a string"))
                .with_help("write \\\\ for a backslash")
        })?);
    }
    Ok(String::from_utf16_lossy(&units).into())
}

/// The character that follows a backslash.
pub fn character(name: &str) -> Result<Value> {
    let named = CHAR_NAMES.iter().find(|(known, _)| *known == name).map(|(_, c)| *c);
    let coded = || char::from_u32(u32::from_str_radix(name.strip_prefix('u')?, 16).ok()?);
    let octal = || u8::from_str_radix(name.strip_prefix('o')?, 8).ok().map(char::from);
    let c = name.parse().ok().or(named).or_else(coded).or_else(octal);
    c.map(Value::from).ok_or_else(|| Error::plain(format!("\\{name} is not a character")))
}

pub fn regex(text: &str) -> Result<Value> {
    let anywhere = Regex::new(&in_rust_syntax(text)).map_err(|error| {
        let why = error.to_string().to_lowercase();
        Error::argument(format!("#\"{text}\" is not a usable regular expression: {why}"))
    })?;
    Ok(Value::Regex(Rc::new(Pattern { text: text.to_owned(), anywhere, whole: OnceCell::new() })))
}

/// Java's `\w`, `\d`, `\s` and `\p{Alpha}` cover ASCII only, unless `(?U)` says otherwise, and it
/// quotes with `\Q…\E`.
fn in_rust_syntax(java: &str) -> String {
    /// Each class in Java, then in ASCII, then in Unicode.
    const CLASSES: [(&str, &str, &str); 16] = [
        ("w", "[:word:]", r"\w"),
        ("d", "[:digit:]", r"\d"),
        ("s", "[:space:]", r"\s"),
        ("h", r"\t\p{Zs}", r"\t\p{Zs}"),
        ("p{Alpha}", "[:alpha:]", r"\p{Alphabetic}"),
        ("p{Alnum}", "[:alnum:]", r"\p{Alphabetic}\d"),
        ("p{Digit}", "[:digit:]", r"\d"),
        ("p{XDigit}", "[:xdigit:]", r"\p{Hex_Digit}\d"),
        ("p{Lower}", "[:lower:]", r"\p{Lowercase}"),
        ("p{Upper}", "[:upper:]", r"\p{Uppercase}"),
        ("p{Punct}", "[:punct:]", r"\p{P}"),
        ("p{Space}", "[:space:]", r"\s"),
        ("p{Blank}", "[:blank:]", r"\t\p{Zs}"),
        ("p{Cntrl}", "[:cntrl:]", r"\p{Cc}"),
        ("p{Graph}", "[:graph:]", r"\S"),
        ("p{Print}", "[:print:]", r"\P{Cc}"),
    ];
    static FLAG: LazyLock<regex::Regex> = LazyLock::new(|| {
        regex::Regex::new(r"((?:^|[^\\])\(\?[a-z]*)U([a-z]*[):])").expect("the pattern is fixed")
    });
    // To Rust, that flag would swap greedy and lazy.
    let is_unicode = java.contains('U') && FLAG.is_match(java);
    let java = if is_unicode { FLAG.replace_all(java, "${1}u$2") } else { java.into() };
    let mut rust = String::new();
    let mut rest = &*java;
    while let Some((before, escape)) = rest.split_once('\\') {
        rust.push_str(before);
        // A capital letter negates the class.
        let is_it = |name: &str| {
            escape.get(..1).is_some_and(|letter| letter.eq_ignore_ascii_case(&name[..1]))
                && escape[1..].starts_with(&name[1..])
        };
        if let Some((name, ascii, unicode)) = CLASSES.iter().find(|(name, ..)| is_it(name)) {
            let negation = if escape.starts_with(name) { "" } else { "^" };
            rust.extend(["[", negation, if is_unicode { unicode } else { ascii }, "]"]);
            rest = &escape[name.len()..];
        } else if let Some(quoted) = escape.strip_prefix('Q') {
            let (literal, after) = quoted.split_once("\\E").unwrap_or((quoted, ""));
            rust.push_str(&regex::escape(literal));
            rest = after;
        } else {
            let (escaped, after) = escape.split_at(escape.chars().next().map_or(0, char::len_utf8));
            rust.extend([if matches!(escaped, "<" | ">") { "" } else { "\\" }, escaped]);
            rest = after;
        }
    }
    rust + rest
}
