//! The values of single tokens: numbers, strings, characters and regular expressions.

use std::cell::OnceCell;
use std::rc::Rc;

use fancy_regex::Regex;

use super::data::Pattern;
use super::data::number::Operator;
use super::data::print::{CHAR_NAMES, ESCAPES};
use super::{Error, Result, Value};

pub fn looks_like_number(word: &str) -> bool {
    word.strip_prefix(['+', '-']).unwrap_or(word).starts_with(|c: char| c.is_ascii_digit())
}

pub fn number(word: &str) -> Result<Value> {
    let invalid = || Error::plain(format!("{word} is not a number"));
    if let Some((numerator, denominator)) = word.split_once('/') {
        let part = |digits: &str| digits.parse().map(Value::Int).map_err(|_| invalid());
        return Operator::Divide.apply(&part(numerator)?, &part(denominator)?);
    }
    let unsigned = word.trim_start_matches(['+', '-']).to_ascii_lowercase();
    let unsigned = unsigned.strip_suffix('n').unwrap_or(&unsigned);
    let (radix, digits) = match (unsigned.strip_prefix("0x"), unsigned.split_once('r')) {
        (Some(digits), _) => (16, digits),
        (_, Some((radix, digits))) => (
            radix.parse().ok().filter(|radix| (2..=36).contains(radix)).ok_or_else(invalid)?,
            digits,
        ),
        _ if word.ends_with('M') => return Err(Error::unsupported("a big decimal")),
        _ if unsigned.contains(['.', 'e']) => {
            return word.parse::<f64>().map(Value::from).map_err(|_| invalid());
        }
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
        return Err(invalid());
    }
    let sign = if word.starts_with('-') { "-" } else { "" };
    i64::from_str_radix(&format!("{sign}{digits}"), radix)
        .map(Value::Int)
        .map_err(|_| Error::plain(format!("{word} is too large: big integers are not supported")))
}

/// The text between a string's quotes, with its escapes worked out.
pub fn string(inside: &str) -> Result<Value> {
    let mut units: Vec<u16> = Vec::with_capacity(inside.len());
    let mut chars = inside.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
            continue;
        }
        let letter = chars.next().unwrap_or(' ');
        let unit = match letter {
            'u' => u16::from_str_radix(&chars.by_ref().take(4).collect::<String>(), 16).ok(),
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
    let c = name.parse().ok().or(named).or_else(coded);
    c.map(Value::from).ok_or_else(|| Error::plain(format!("\\{name} is not a character")))
}

pub fn regex(text: &str) -> Result<Value> {
    let anywhere = Regex::new(&in_rust_syntax(text)).map_err(|error| {
        let why = error.to_string().to_lowercase();
        Error::argument(format!("#\"{text}\" is not a usable regular expression: {why}"))
    })?;
    Ok(Value::Regex(Rc::new(Pattern { text: text.to_owned(), anywhere, whole: OnceCell::new() })))
}

/// Java's `\w`, `\d`, `\s` and `\p{Alpha}` cover ASCII only, and it quotes with `\Q…\E`.
fn in_rust_syntax(java: &str) -> String {
    const CLASSES: [(&str, &str); 14] = [
        ("w", "word"),
        ("W", "^word"),
        ("d", "digit"),
        ("D", "^digit"),
        ("s", "space"),
        ("S", "^space"),
        ("p{Alpha}", "alpha"),
        ("p{Alnum}", "alnum"),
        ("p{Digit}", "digit"),
        ("p{Lower}", "lower"),
        ("p{Upper}", "upper"),
        ("p{Punct}", "punct"),
        ("p{Space}", "space"),
        ("p{Blank}", "blank"),
    ];
    let mut rust = String::new();
    let mut rest = java;
    while let Some((before, escape)) = rest.split_once('\\') {
        rust.push_str(before);
        if let Some((name, class)) = CLASSES.iter().find(|(name, _)| escape.starts_with(name)) {
            rust.push_str(&format!("[[:{class}:]]"));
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
