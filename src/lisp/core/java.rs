//! The members of Java's classes that learners call, as one table.

use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::collections::walk;
use super::control::exception;
use super::numbers::{not_a_number, parse_float, whole_part};
use super::patterns::{advance, group};
use super::types::class;
use super::{Definition, constant, find, plain, with_lisp};
use crate::guard::{self, Stop};
use crate::lisp::data::compare::equal;
use crate::lisp::data::exact::{self, MOST_BITS};
use crate::lisp::{Error, Result, Value, literal};

const INT: i64 = i32::MAX as i64;
const LONG: i64 = i64::MAX;

#[rustfmt::skip]
pub static MEMBERS: &[Definition] = &[
    plain("Character/isDigit", "c", "Whether the character, or the one with this code, is a digit.", |args| char_is(args, char::is_numeric)),
    plain("Character/isLetter", "c", "Whether it is a letter.", |args| char_is(args, char::is_alphabetic)),
    plain("Character/isAlphabetic", "c", "The same.", |args| char_is(args, char::is_alphabetic)),
    plain("Character/isLetterOrDigit", "c", "Whether it is either.", |args| char_is(args, char::is_alphanumeric)),
    plain("Character/isUpperCase", "c", "Whether it is a capital.", |args| char_is(args, char::is_uppercase)),
    plain("Character/isLowerCase", "c", "Whether it is a small letter.", |args| char_is(args, char::is_lowercase)),
    plain("Character/isWhitespace", "c", "Whether it is white space at which a line may break.",
        |args| char_is(args, |c| (c.is_whitespace() && !"\u{85}\u{a0}\u{2007}\u{202f}".contains(c)) || ('\x1c'..='\x1f').contains(&c))),
    plain("Character/isSpace", "c", "Whether it is white space in ASCII.", |args| char_is(args, |c| c.is_ascii_whitespace())),
    plain("Character/isSpaceChar", "c", "Whether it is a space, and no tab or line end.", |args| char_is(args, |c| c.is_whitespace() && !c.is_control())),
    plain("Character/isISOControl", "c", "Whether it is a control character.", |args| char_is(args, char::is_control)),
    plain("Character/toUpperCase", "c", "Its capital.", |args| recased(&args[0], char::to_uppercase)),
    plain("Character/toLowerCase", "c", "Its small letter.", |args| recased(&args[0], char::to_lowercase)),
    plain("Character/digit", "c radix", "Its value as a digit, or -1.", |args| digit(&args[0], radix(&args[1]).ok())),
    plain("Character/getNumericValue", "c", "Its value as a digit up to z, or -1.", |args| digit(&args[0], Some(36))),
    plain("Character/forDigit", "n radix", "The character of a digit.",
        |args| Ok(u32::try_from(args[0].as_int()?).ok().zip(radix(&args[1]).ok()).and_then(|(n, radix)| char::from_digit(n, radix)).unwrap_or('\0').into())),
    plain("Character/toString", "c", "It as a string.", |args| Ok(character(&args[0])?.to_string().into())),

    plain("String.", "text?", "The text.", |args| args.first().map_or(Ok(""), Value::as_str).map(Value::from)),
    plain("String/valueOf", "x", "Like `str`, but nil is \"null\".", |args| if args[0].is_nil() { Ok("null".into()) } else { core("str", args) }),
    plain("String/join", "separator coll", "As `clojure.string/join`.", |args| core("clojure.string/join", args)),
    plain(".length", "text", "How many characters it has.", |args| on_text("count", args)),
    plain(".charAt", "text index", "As `nth`.", |args| on_text("nth", args)),
    plain(".substring", "text start end?", "As `subs`.", |args| core("subs", args)),
    plain(".toUpperCase", "text", "The text in capitals.", |args| on_text("clojure.string/upper-case", args)),
    plain(".toLowerCase", "text", "The text in small letters.", |args| on_text("clojure.string/lower-case", args)),
    plain(".trim", "text", "The text without spaces and control characters at its ends.", |args| Ok(args[0].as_str()?.trim_matches(|c| c <= ' ').into())),
    plain(".strip", "text", "The text without white space at its ends.", |args| core("clojure.string/trim", args)),
    plain(".isBlank", "text", "Whether it is empty or only white space.", |args| on_text("clojure.string/blank?", args)),
    plain(".startsWith", "text part", "Whether it starts with the part.", |args| on_text("clojure.string/starts-with?", args)),
    plain(".endsWith", "text part", "Whether it ends with the part.", |args| on_text("clojure.string/ends-with?", args)),
    plain(".equalsIgnoreCase", "text other", "Whether they differ at most in letter case.",
        |args| Ok((Some(args[0].as_str()?.to_lowercase()) == args[1].as_str().ok().map(str::to_lowercase)).into())),
    plain(".concat", "text other", "Both as one string.", |args| Ok([args[0].as_str()?, args[1].as_str()?].concat().into())),
    plain(".repeat", "text n", "The text n times.", repeat),
    plain(".replace", "text old new", "The text with every old part replaced.", |args| on_text("clojure.string/replace", args)),
    plain(".replaceAll", "text pattern new", "The same for the matches of a pattern in a string.", |args| by_pattern("clojure.string/replace", args)),
    plain(".replaceFirst", "text pattern new", "The same for the first match.", |args| by_pattern("clojure.string/replace-first", args)),
    plain(".split", "text pattern limit?", "A vector of the parts between matches.", |args| by_pattern("clojure.string/split", args)),
    plain(".toCharArray", "text", "A vector of the characters.", |args| on_text("vec", args)),
    plain(".matches", "text pattern?", "Whether all of the text, or of a matcher's, matches.", matches),
    plain(".find", "matcher", "Whether there is a next match.", |args| advance(&args[0], false).map(Value::from)),
    plain(".group", "matcher group?", "A group of the last match, by its number or name.", group),

    plain(".indexOf", "coll item from?", "Where the item first is, or -1. In a string, where the text is.", |args| position(args, false).map(Value::Int)),
    plain(".lastIndexOf", "coll item", "Where it last is, or -1.", |args| position(args, true).map(Value::Int)),
    plain(".contains", "coll item", "Whether the item is there. In a string, whether the text is.", |args| Ok((position(args, false)? >= 0).into())),
    plain(".size", "coll", "As `count`.", |args| core("count", args)),
    plain(".isEmpty", "coll", "As `empty?`.", |args| core("empty?", args)),
    plain(".toString", "x radix?", "As `str`; an integer may be in another base.", |args| if args.len() == 2 { in_radix(args) } else { Ok(super::strings::text(&args[0])?.into()) }),
    plain(".equals", "x other", "As `=`.", |args| core("=", args)),
    plain(".compareTo", "x other", "As `compare`.", |args| core("compare", args)),
    plain(".getClass", "x", "As `class`.", |args| core("class", args)),
    plain(".getName", "class", "The class's full name.", |args| Ok(class(&args[0])?.as_str().into())),
    plain(".getSimpleName", "class", "Its name without the package.", |args| Ok(class(&args[0])?.as_str().rsplit('.').next().into())),
    plain(".getMessage", "e", "The exception's message.", |args| Ok(exception(&args[0])?.message.as_str().into())),
    plain(".getCause", "e", "The exception behind it, or nil.", |args| Ok(exception(&args[0])?.cause.clone())),
    constant("PersistentQueue/EMPTY", "An empty queue: `conj` adds at its end, and `peek` and `pop` take from its front.", |_| Ok(Value::Queue(Rc::new(Vec::new().into())))),

    plain("Integer/parseInt", "text radix?", "The integer that the text spells, or a NumberFormatException.", |args| parse_int(args, INT)),
    plain("Integer/valueOf", "x radix?", "The same, for text or an integer.", |args| int_of(args, INT)),
    plain("Integer.", "x", "The same.", |args| int_of(args, INT)),
    plain("Integer/toString", "n radix?", "The integer's digits.", in_radix),
    plain("Integer/toBinaryString", "n", "Its 32 bits, without leading zeros.", |args| Ok(format!("{:b}", int(args)?).into())),
    plain("Integer/toOctalString", "n", "The same in base 8.", |args| Ok(format!("{:o}", int(args)?).into())),
    plain("Integer/toHexString", "n", "The same in base 16.", |args| Ok(format!("{:x}", int(args)?).into())),
    plain("Integer/bitCount", "n", "How many of its 32 bits are set.", |args| Ok(Value::Int(int(args)?.count_ones().into()))),
    plain("Integer/signum", "n", "-1, 0 or 1.", |args| Ok(Value::Int(int(args)?.signum().into()))),
    constant("Integer/MAX_VALUE", "The greatest 32-bit integer.", |_| Ok(Value::Int(INT))),
    constant("Integer/MIN_VALUE", "The least.", |_| Ok(Value::Int(-INT - 1))),
    plain("Long/parseLong", "text radix?", "As `Integer/parseInt`, for 64 bits.", |args| parse_int(args, LONG)),
    plain("Long/valueOf", "x radix?", "The same, for text or an integer.", |args| int_of(args, LONG)),
    plain("Long.", "x", "The same.", |args| int_of(args, LONG)),
    plain("Long/toString", "n radix?", "The integer's digits.", in_radix),
    plain("Long/toBinaryString", "n", "Its 64 bits, without leading zeros.", |args| Ok(format!("{:b}", args[0].as_int()?).into())),
    plain("Long/toHexString", "n", "The same in base 16.", |args| Ok(format!("{:x}", args[0].as_int()?).into())),
    plain("Long/bitCount", "n", "How many of its 64 bits are set.", |args| Ok(Value::Int(args[0].as_int()?.count_ones().into()))),
    plain("Long/signum", "n", "-1, 0 or 1.", |args| Ok(Value::Int(args[0].as_int()?.signum()))),
    constant("Long/MAX_VALUE", "The greatest integer that is not a big one.", |_| Ok(Value::Int(LONG))),
    constant("Long/MIN_VALUE", "The least.", |_| Ok(Value::Int(i64::MIN))),
    constant("Short/MAX_VALUE", "The greatest 16-bit integer.", |_| Ok(Value::Int(i16::MAX.into()))),
    constant("Short/MIN_VALUE", "The least.", |_| Ok(Value::Int(i16::MIN.into()))),
    constant("Byte/MAX_VALUE", "The greatest 8-bit integer.", |_| Ok(Value::Int(i8::MAX.into()))),
    constant("Byte/MIN_VALUE", "The least.", |_| Ok(Value::Int(i8::MIN.into()))),
    constant("BigInteger/ZERO", "0, as a big integer.", |_| exact::big(0.into())),
    constant("BigInteger/ONE", "1, as a big integer.", |_| exact::big(1.into())),
    constant("BigInteger/TEN", "10, as a big integer.", |_| exact::big(10.into())),
    plain("BigInteger.", "text radix?", "The big integer that the text spells.", |args| exact::big(spelt(args)?)),
    plain("BigInteger/valueOf", "n", "As `bigint`.", |args| core("bigint", args)),
    plain(".pow", "n power", "The integer to the power, as a big one.", power),
    plain(".gcd", "a b", "The greatest common divisor, as a big integer.", |args| exact::big(exact::gcd(&whole_part(&args[0])?, &whole_part(&args[1])?)?)),
    plain(".intValue", "x", "As `int`.", |args| core("int", args)),
    plain(".longValue", "x", "As `long`.", |args| core("long", args)),
    plain(".doubleValue", "x", "As `double`.", |args| core("double", args)),
    plain("Double/parseDouble", "text", "The float that the text spells, or a NumberFormatException.", float_of),
    plain("Double/valueOf", "x", "The same, for text or a number.", float_of),
    plain("Double.", "x", "The same.", float_of),
    plain("Float/parseFloat", "text", "The same as `Double/parseDouble`.", float_of),
    plain("Double/isNaN", "x", "As `NaN?`.", |args| core("NaN?", args)),
    plain("Double/isInfinite", "x", "As `infinite?`.", |args| core("infinite?", args)),
    constant("Double/POSITIVE_INFINITY", "##Inf.", |_| Ok(f64::INFINITY.into())),
    constant("Double/NEGATIVE_INFINITY", "##-Inf.", |_| Ok(f64::NEG_INFINITY.into())),
    constant("Double/NaN", "##NaN.", |_| Ok(f64::NAN.into())),
    constant("Double/MAX_VALUE", "The greatest float.", |_| Ok(f64::MAX.into())),
    constant("Double/MIN_VALUE", "The least float above zero.", |_| Ok(f64::from_bits(1).into())),
    constant("Boolean/TRUE", "true.", |_| Ok(Value::True)),
    constant("Boolean/FALSE", "false.", |_| Ok(Value::False)),
    plain("Boolean/parseBoolean", "text", "Whether the text is \"true\", in any letter case.",
        |args| Ok(args[0].as_str().is_ok_and(|text| text.eq_ignore_ascii_case("true")).into())),
    plain("Math/abs", "x", "As `abs`. All of `clojure.math` is in `Math` too, with `floorDiv` for `floor-div`.", |args| core("abs", args)),
    plain("Math/max", "a b", "As `max`.", |args| core("max", args)),
    plain("Math/min", "a b", "As `min`.", |args| core("min", args)),

    with_lisp("System/currentTimeMillis", "", "The milliseconds since 1970.", |lisp, _| Ok(Value::Int(lisp.host()?.clock().now().timestamp().as_millisecond()))),
    with_lisp("System/nanoTime", "", "The nanoseconds since some fixed moment.", |lisp, _| Ok(Value::Int(lisp.host()?.clock().elapsed().as_nanos() as i64))),
    plain("System/lineSeparator", "", "\"\\n\", on every system.", |_| Ok("\n".into())),
    plain("System/getProperty", "name", "Only \"line.separator\" is known.", property),
    plain("System/exit", "status", "Ends the program.", |args| Err(guard::halt(Stop::Exit(args[0].as_int()? as u8)).into())),
];

/// `floorDiv` as `floor-div`. A constant's capitals stay.
pub fn in_clojure(member: &str) -> String {
    let is_constant = member.starts_with(char::is_uppercase);
    let letter =
        |c: char| if c.is_uppercase() { format!("-{}", c.to_lowercase()) } else { c.into() };
    if is_constant { member.into() } else { member.chars().map(letter).collect() }
}

fn core(name: &str, args: &mut [Value]) -> Result<Value> {
    find(name).ok_or_else(|| Error::unsupported(name))?.call(args)
}

fn on_text(name: &str, args: &mut [Value]) -> Result<Value> {
    args[0].as_str()?;
    core(name, args)
}

fn by_pattern(name: &str, args: &mut [Value]) -> Result<Value> {
    args[1] = literal::regex(args[1].as_str()?)?;
    on_text(name, args)
}

fn matches(args: &mut [Value]) -> Result<Value> {
    let [text, pattern] = args else { return advance(&args[0], true).map(Value::from) };
    let found = core("re-matches", &mut [literal::regex(pattern.as_str()?)?, text.take()])?;
    Ok(found.is_truthy().into())
}

fn repeat(args: &mut [Value]) -> Result<Value> {
    let times =
        usize::try_from(args[1].as_int()?).map_err(|_| Error::argument("count is negative"))?;
    let text = args[0].as_str()?;
    guard::reserve(text.len().saturating_mul(times))?;
    Ok(text.repeat(times).into())
}

fn character(value: &Value) -> Result<char> {
    match value {
        Value::Char(c) => Some(c.get()),
        Value::Int(code) => u32::try_from(*code).ok().and_then(char::from_u32),
        _ => None,
    }
    .ok_or_else(|| Error::expected("a character", value))
}

fn char_is(args: &[Value], test: fn(char) -> bool) -> Result<Value> {
    Ok(test(character(&args[0])?).into())
}

/// A character gives a character, and a code a code. One that would become two stays.
fn recased<I: Iterator<Item = char>>(value: &Value, recase: fn(char) -> I) -> Result<Value> {
    let old = character(value)?;
    let new = recase(old).collect::<String>().parse().unwrap_or(old);
    Ok(if let Value::Int(_) = value { Value::Int(new as i64) } else { new.into() })
}

fn radix(value: &Value) -> Result<u32> {
    let radix = u32::try_from(value.as_int()?).ok().filter(|radix| (2..=36).contains(radix));
    radix.ok_or_else(|| not_a_number(value).with_help("a radix is from 2 to 36"))
}

fn digit(c: &Value, radix: Option<u32>) -> Result<Value> {
    let c = character(c)?;
    Ok(Value::Int(radix.and_then(|radix| c.to_digit(radix)).map_or(-1, i64::from)))
}

fn position(args: &mut [Value], is_last: bool) -> Result<i64> {
    if let Value::Str(_) = args[0] {
        if let Value::Int(_) = args[1] {
            args[1] = character(&args[1])?.into();
        }
        let name = if is_last { "clojure.string/last-index-of" } else { "clojure.string/index-of" };
        return Ok(core(name, args)?.as_int().unwrap_or(-1));
    }
    if !args[0].is_collection() || args.len() > 2 {
        let wanted = if args.len() > 2 { "a string" } else { "a collection" };
        return Err(Error::expected(wanted, &args[0]));
    }
    let mut items = walk(&mut args[0])?;
    let mut found = -1;
    let mut index = 0;
    while (is_last || found < 0)
        && let Some(item) = items.next()?
    {
        found = if equal(&item, &args[1])? { index } else { found };
        index += 1;
    }
    Ok(found)
}

fn spelt(args: &[Value]) -> Result<BigInt> {
    let radix = args.get(1).map_or(Ok(10), radix)?;
    let whole = args[0].as_str().map_or(Ok(None), |text| literal::integer(text, radix))?;
    whole.ok_or_else(|| not_a_number(&args[0]))
}

fn parse_int(args: &[Value], most: i64) -> Result<Value> {
    let whole = spelt(args)?.to_i64().filter(|whole| (-most - 1..=most).contains(whole));
    whole.map(Value::Int).ok_or_else(|| not_a_number(&args[0]))
}

fn int_of(args: &mut [Value], most: i64) -> Result<Value> {
    let cut = if most == INT { "int" } else { "long" };
    if args[0].is_number() { core(cut, args) } else { parse_int(args, most) }
}

fn int(args: &mut [Value]) -> Result<i32> {
    Ok(core("int", args)?.as_int()? as i32)
}

fn in_radix(args: &mut [Value]) -> Result<Value> {
    let whole = match &args[0] {
        Value::Big(whole) => BigInt::clone(whole),
        small => small.as_int()?.into(),
    };
    Ok(whole.to_str_radix(args.get(1).map_or(Ok(10), radix)?).into())
}

fn power(args: &mut [Value]) -> Result<Value> {
    let base = whole_part(&args[0])?;
    let power = u32::try_from(args[1].as_int()?)
        .map_err(|_| Error::argument("the power is out of range"))?;
    if base.abs().bits().saturating_sub(1) * u64::from(power) > MOST_BITS {
        return Err(exact::too_large());
    }
    exact::big(base.pow(power))
}

fn float_of(args: &mut [Value]) -> Result<Value> {
    match &args[0] {
        Value::Str(text) => parse_float(text).ok_or_else(|| not_a_number(&args[0])),
        other => other.as_float().map(Value::from),
    }
}

fn property(args: &mut [Value]) -> Result<Value> {
    match args[0].as_str()? {
        "line.separator" => Ok("\n".into()),
        name => Err(super::left_out::error(format_args!("the property {name}"), "System/getenv")),
    }
}
