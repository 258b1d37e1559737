//! Regular expressions, and splitting and replacing by them.

use std::ops::Range;
use std::rc::Rc;

use fancy_regex::Regex;

use super::search::search;
use super::strings::text;
use super::{Definition, plain};
use crate::guard;
use crate::lisp::data::print::Printer;
use crate::lisp::data::{Matcher, Pattern};
use crate::lisp::{Class, Cursor, Error, Result, Value, literal};

/// The whole match, then each group.
type Groups<'a> = Vec<Option<&'a str>>;
type Match<'a> = (Range<usize>, Groups<'a>);

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("re-pattern", "text", "The regular expression that the text spells.",
        |args| if let Value::Regex(_) = args[0] { Ok(args[0].take()) } else { literal::regex(args[0].as_str()?) }),
    plain("re-find", "re text?", "The first match, with its groups if it has any; or nil. Of a matcher, the next.", find),
    plain("re-matcher", "re text", "A search that `re-find` takes from match to match.", new_matcher),
    plain("re-groups", "matcher", "The matcher's last match, as `re-find` gave it.", |args| last_match(matcher(&args[0])?)),
    plain("re-matches", "re text", "Like `re-find`, but the match must be all of the text.", whole_match),
    plain("re-seq", "re text", "Every match; nil if there is none.", all_matches),
    plain("clojure.string/split", "text re limit?", "A vector of the parts between matches.", split),
    plain("clojure.string/replace", "text match replacement", "The text with every match replaced by text ($1 is a group) or by a function's result.",
        |args| replace(args, usize::MAX)),
    plain("clojure.string/replace-first", "text match replacement", "Like `replace`, for the first match only.", |args| replace(args, 1)),
];

fn pattern(value: &Value) -> Result<&Rc<Pattern>> {
    match value {
        Value::Regex(pattern) => Ok(pattern),
        _ => Err(Error::expected("a regular expression such as #\",\"", value)),
    }
}

fn groups(found: &Groups) -> Value {
    match found[..] {
        [whole] => whole.into(),
        _ => Value::vector(found.iter().map(|&group| group.into()).collect()),
    }
}

fn failed(error: fancy_regex::Error) -> Error {
    Error::argument(format!("the regular expression failed: {error}"))
}

fn next_groups(regex: &Regex, text: &Value, from: &mut usize) -> Result<Option<Value>> {
    Ok(next_match(regex, text.as_str()?, from)?.map(|(_, found)| groups(&found)))
}

/// For the shell's `matches`: each match of a regular expression, as the whole and then each group.
pub fn every_match<'a>(regex: &Value, text: &'a str) -> Result<Vec<Groups<'a>>> {
    let regex = &pattern(regex)?.anywhere;
    let mut from = 0;
    let mut all = Vec::new();
    while let Some((_, groups)) = next_match(regex, text, &mut from)? {
        all.push(groups);
    }
    Ok(all)
}

fn anchored(pattern: &Pattern) -> Result<&Regex> {
    let build = || Regex::new(&format!(r"\A(?:{})\z", pattern.anywhere.as_str()));
    pattern.whole.get_or_init(build).as_ref().map_err(|error| failed(error.clone()))
}

fn whole_match(args: &mut [Value]) -> Result<Value> {
    next_groups(anchored(pattern(&args[0])?)?, &args[1], &mut 0).map(Value::from)
}

fn find(args: &mut [Value]) -> Result<Value> {
    match args {
        [regex, text] => next_groups(&pattern(regex)?.anywhere, text, &mut 0).map(Value::from),
        _ if advance(&args[0], false)? => last_match(matcher(&args[0])?),
        _ => Ok(Value::Nil),
    }
}

fn new_matcher(args: &mut [Value]) -> Result<Value> {
    let pattern = Rc::clone(pattern(&args[0])?);
    let text = args[1].as_str()?.to_owned();
    Ok(Value::Matcher(Rc::new(Matcher {
        pattern,
        text,
        from: Default::default(),
        groups: Default::default(),
    })))
}

fn matcher(value: &Value) -> Result<&Matcher> {
    if let Value::Matcher(it) = value { Ok(it) } else { Err(Error::expected("a matcher", value)) }
}

/// Moves a matcher to its next match, or to one of all its text. Gives whether there is one.
pub fn advance(value: &Value, is_whole: bool) -> Result<bool> {
    let Matcher { pattern, text, from, groups } = matcher(value)?;
    let (regex, mut at) =
        if is_whole { (anchored(pattern)?, 0) } else { (&pattern.anywhere, from.get()) };
    let found = next_match(regex, text, &mut at)?.map(|(_, found)| found).unwrap_or_default();
    from.set(at);
    groups.replace(found.iter().map(|group| group.map(str::to_owned)).collect());
    Ok(!found.is_empty())
}

fn no_match() -> Error {
    Error::new(Class::IllegalState, "No match found")
}

fn last_match(matcher: &Matcher) -> Result<Value> {
    let found = matcher.groups.borrow();
    let found: Groups = found.iter().map(Option::as_deref).collect();
    if found.is_empty() { Err(no_match()) } else { Ok(groups(&found)) }
}

/// A group of a matcher's last match, by its number or its name.
pub fn group(args: &mut [Value]) -> Result<Value> {
    let Matcher { pattern, groups, .. } = matcher(&args[0])?;
    let groups = groups.borrow();
    let index = match args.get(1) {
        _ if groups.is_empty() => return Err(no_match()),
        Some(Value::Str(name)) => group_named(pattern, name)? as i64,
        number => number.map_or(Ok(0), Value::as_int)?,
    };
    let found = usize::try_from(index).ok().and_then(|index| groups.get(index));
    Ok(found.ok_or_else(|| crate::lisp::out_of_bounds(index, Some(groups.len())))?.clone().into())
}

fn group_named(pattern: &Pattern, name: &str) -> Result<usize> {
    let found = pattern.anywhere.capture_names().position(|own| own == Some(name));
    found.ok_or_else(|| Error::argument(format!("No group with name <{name}>")))
}

/// The match at or after `*from`, which moves past it. As in Java, an empty match may follow another.
fn next_match<'a>(regex: &Regex, text: &'a str, from: &mut usize) -> Result<Option<Match<'a>>> {
    guard::check()?;
    let found =
        if *from > text.len() { None } else { search(regex, text, *from)?.map_err(failed)? };
    Ok(found.and_then(|found| {
        let at = found.first()?.clone()?;
        let step = text[at.end..].chars().next().map_or(1, char::len_utf8);
        *from = if at.is_empty() { at.end + step } else { at.end };
        Some((at, found.into_iter().map(|group| text.get(group?)).collect()))
    }))
}

fn all_matches(args: &mut [Value]) -> Result<Value> {
    let pattern = Rc::clone(pattern(&args[0])?);
    let text = args[1].take();
    let mut from = 0;
    Cursor::computed(move || next_groups(&pattern.anywhere, &text, &mut from)).into_seq_or_nil()
}

fn split(args: &mut [Value]) -> Result<Value> {
    let text = args[0].as_str()?;
    let regex = &pattern(&args[1])?.anywhere;
    let limit = args.get(2).map_or(Ok(0), Value::as_int)?;
    let mut parts = Vec::<Value>::new();
    let mut start = 0;
    let mut from = 0;
    while parts.len() as i64 + 1 != limit
        && let Some((at, _)) = next_match(regex, text, &mut from)?
    {
        if at.end > 0 {
            parts.push(text[std::mem::replace(&mut start, at.end)..at.start].into());
        }
    }
    parts.push(text[start..].into());
    let is_blank = |part: &mut Value| matches!(part.as_str(), Ok(""));
    while limit == 0 && !text.is_empty() && parts.pop_if(is_blank).is_some() {}
    Ok(Value::vector(parts))
}

fn replace(args: &mut [Value], most: usize) -> Result<Value> {
    let whole = text(&args[0])?;
    let mut out = Printer::new(false);
    let mut copied = 0;
    let mut put = |at: Range<usize>, replacement: &str| {
        guard::check()?;
        out.text(&whole[std::mem::replace(&mut copied, at.end)..at.start])?;
        out.text(replacement)
    };
    match (&args[1], &args[2]) {
        (Value::Regex(pattern), replacement) => {
            let mut from = 0;
            for _ in 0..most {
                let Some((at, found)) = next_match(&pattern.anywhere, &whole, &mut from)? else {
                    break;
                };
                let replacement = match replacement {
                    Value::Str(template) => expand(template, pattern, &found)?,
                    function => function.call_with([groups(&found)])?.as_str()?.to_owned(),
                };
                put(at, &replacement)?;
            }
        }
        (Value::Str(_), Value::Str(_)) | (Value::Char(_), Value::Char(_)) => {
            let old = text(&args[1])?;
            let new = text(&args[2])?;
            for (at, _) in whole.match_indices(&old).take(most) {
                put(at..at + old.len(), &new)?;
            }
        }
        _ => {
            let message = "replace swaps a string for a string, a character for a character, \
                           or a regular expression's matches";
            return Err(Error::argument(message));
        }
    }
    put(whole.len()..whole.len(), "")?;
    Ok(out.out.into())
}

/// Java's template: `$1` and `${name}` are groups, and a backslash quotes the next character.
fn expand(template: &str, pattern: &Pattern, found: &Groups) -> Result<String> {
    let mut out = Printer::new(false);
    let mut chars = template.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => out.out.extend(chars.next()),
            '$' => {
                let (group, rest) = referred_group(chars.as_str(), pattern, found.len())?;
                chars = rest.chars();
                out.text(found[group].unwrap_or(""))?;
            }
            _ => out.out.push(c),
        }
    }
    Ok(out.out)
}

/// The group that follows a `$`, and the rest. A number takes as many digits as still name a group.
fn referred_group<'a>(text: &'a str, pattern: &Pattern, groups: usize) -> Result<(usize, &'a str)> {
    if let Some((name, rest)) = text.strip_prefix('{').and_then(|text| text.split_once('}')) {
        return Ok((group_named(pattern, name)?, rest));
    }
    let digits = text.bytes().take(9).take_while(u8::is_ascii_digit).count();
    let numbered =
        |length| Some((text[..length].parse().ok().filter(|it| *it < groups)?, &text[length..]));
    (1..=digits).rev().find_map(numbered).ok_or_else(|| {
        Error::argument("`$` in a replacement needs a group's number; write \\\\$ for the sign")
    })
}
