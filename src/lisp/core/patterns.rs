//! Regular expressions, and splitting and replacing by them.

use std::ops::Range;
use std::rc::Rc;

use fancy_regex::Regex;

use super::search::search;
use super::strings::text;
use super::{Definition, plain};
use crate::guard;
use crate::lisp::data::Pattern;
use crate::lisp::data::print::Printer;
use crate::lisp::{Cursor, Error, Result, Value, literal};

/// The whole match, then each group.
type Groups<'a> = Vec<Option<&'a str>>;

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("re-pattern", "text", "The regular expression that the text spells.",
        |args| if let Value::Regex(_) = args[0] { Ok(args[0].take()) } else { literal::regex(args[0].as_str()?) }),
    plain("re-find", "re text", "The first match, with its groups if it has any; or nil.",
        |args| first_match(&pattern(&args[0])?.anywhere, &args[1])),
    plain("re-matches", "re text", "Like `re-find`, but the match must be all of the text.", whole_match),
    plain("re-seq", "re text", "Every match; nil if there is none.", all_matches),
    plain("clojure.string/split", "text re limit?", "A vector of the parts between matches.", split),
    plain("clojure.string/replace", "text match replacement", "The text with every match replaced by text ($1 is a group) or by a function's result.",
        |args| replace(args, usize::MAX)),
    plain("clojure.string/replace-first", "text match replacement", "Like `replace`, for the first match only.", |args| replace(args, 1)),
];

fn pattern(value: &Value) -> Result<&Rc<Pattern>> {
    if let Value::Regex(pattern) = value {
        Ok(pattern)
    } else {
        Err(Error::expected("a regular expression such as #\",\"", value))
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

fn first_match(regex: &Regex, text: &Value) -> Result<Value> {
    Ok(next_match(regex, text.as_str()?, &mut 0)?.map(|(_, found)| groups(&found)).into())
}

fn whole_match(args: &mut [Value]) -> Result<Value> {
    let pattern = pattern(&args[0])?;
    let anchored = || Regex::new(&format!(r"\A(?:{})\z", pattern.anywhere.as_str()));
    let whole = pattern.whole.get_or_init(anchored).as_ref();
    first_match(whole.map_err(|error| failed(error.clone()))?, &args[1])
}

/// The match at or after `*from`, which moves past it. As in Java, an empty match may follow another.
fn next_match<'a>(
    regex: &Regex,
    text: &'a str,
    from: &mut usize,
) -> Result<Option<(Range<usize>, Groups<'a>)>> {
    guard::check()?;
    let found =
        if *from > text.len() { None } else { search(regex, text, *from)?.map_err(failed)? };
    Ok(found.and_then(|found| {
        let at = found.first()?.clone()?;
        *from = at.end
            + if at.is_empty() {
                text[at.end..].chars().next().map_or(1, char::len_utf8)
            } else {
                0
            };
        Some((at, found.into_iter().map(|group| text.get(group?)).collect()))
    }))
}

fn all_matches(args: &mut [Value]) -> Result<Value> {
    let pattern = Rc::clone(pattern(&args[0])?);
    let text = args[1].take();
    let mut from = 0;
    let matches = move || {
        Ok(next_match(&pattern.anywhere, text.as_str()?, &mut from)?
            .map(|(_, found)| groups(&found)))
    };
    Cursor::Computed(Box::new(matches)).into_seq_or_nil()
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
    while limit == 0
        && !text.is_empty()
        && parts.last().is_some_and(|last| matches!(last.as_str(), Ok("")))
    {
        parts.pop();
    }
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
            for found in
                std::iter::from_fn(|| next_match(&pattern.anywhere, &whole, &mut from).transpose())
                    .take(most)
            {
                let (at, found) = found?;
                let replacement = match replacement {
                    Value::Str(template) => expand(template, &found)?,
                    function => function.call_with([groups(&found)])?.as_str()?.to_owned(),
                };
                put(at, &replacement)?;
            }
        }
        (Value::Str(_), Value::Str(_)) | (Value::Char(_), Value::Char(_)) => {
            let (old, new) = (text(&args[1])?, text(&args[2])?);
            whole
                .match_indices(&old)
                .take(most)
                .try_for_each(|(at, _)| put(at..at + old.len(), &new))?;
        }
        _ => {
            return Err(Error::argument(
                "replace swaps a string for a string, a character for a character, or a regular expression's matches",
            ));
        }
    }
    put(whole.len()..whole.len(), "")?;
    Ok(out.out.into())
}

/// Java's template: `$1` is a group, and a backslash quotes the next character.
fn expand(template: &str, found: &Groups) -> Result<String> {
    let mut out = Printer::new(false);
    let mut chars = template.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => out.out.extend(chars.next()),
            '$' => {
                let group = chars
                    .next()
                    .and_then(|digit| digit.to_digit(10))
                    .filter(|&group| (group as usize) < found.len());
                let group = group.ok_or_else(|| {
                    Error::argument(
                        "`$` in a replacement needs a group's number; write \\\\$ for the sign",
                    )
                })?;
                out.text(found[group as usize].unwrap_or(""))?;
            }
            _ => out.out.push(c),
        }
    }
    Ok(out.out)
}
