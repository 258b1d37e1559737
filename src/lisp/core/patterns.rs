//! Regular expressions, and splitting and replacing by them.

use std::rc::Rc;

use regex::{Captures, Regex};

use super::strings::text;
use super::{Definition, plain, written};
use crate::guard;
use crate::lisp::data::Pattern;
use crate::lisp::data::print::Printer;
use crate::lisp::{Cursor, Error, Result, Value, literal};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("re-pattern", "text", "The regular expression that the text spells.",
        |args| if let Value::Regex(_) = args[0] { Ok(args[0].take()) } else { literal::regex(args[0].as_str()?) }),
    plain("re-find", "re text", "The first match, with its groups if it has any; or nil.",
        |args| Ok(pattern(&args[0])?.anywhere.captures(args[1].as_str()?).as_ref().map(groups).into())),
    plain("re-matches", "re text", "Like `re-find`, but the match must be all of the text.", whole_match),
    plain("re-seq", "re text", "Every match; nil if there is none.", all_matches),
    plain("clojure.string/split", "text re limit?", "A vector of the parts between matches.", split),
    written("clojure.string/split-lines", "text", "A vector of the lines.", r#"(clojure.string/split text #"\r?\n")"#),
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

fn groups(found: &Captures) -> Value {
    if found.len() == 1 {
        return found[0].into();
    }
    Value::vector(found.iter().map(|group| group.map(|group| group.as_str()).into()).collect())
}

fn whole_match(args: &mut [Value]) -> Result<Value> {
    let pattern = pattern(&args[0])?;
    if pattern.whole.get().is_none() {
        let anchored = Regex::new(&format!(r"\A(?:{})\z", pattern.anywhere.as_str()));
        let _ = pattern.whole.set(anchored.map_err(|error| Error::argument(error.to_string()))?);
    }
    let text = args[1].as_str()?;
    Ok(pattern.whole.get().and_then(|whole| whole.captures(text)).as_ref().map(groups).into())
}

/// The match at or after `*from`, which moves past it. As in Java, an empty match may follow another.
fn next_match<'a>(regex: &Regex, text: &'a str, from: &mut usize) -> Option<Captures<'a>> {
    let found = regex.captures_at(text.get(..).filter(|_| *from <= text.len())?, *from)?;
    let whole = found.get(0)?;
    let step = if whole.is_empty() {
        text[whole.end()..].chars().next().map_or(1, char::len_utf8)
    } else {
        0
    };
    *from = whole.end() + step;
    Some(found)
}

fn all_matches(args: &mut [Value]) -> Result<Value> {
    let (pattern, text, mut from) = (Rc::clone(pattern(&args[0])?), args[1].take(), 0);
    let matches =
        move || Ok(next_match(&pattern.anywhere, text.as_str()?, &mut from).as_ref().map(groups));
    Cursor::Computed(Box::new(matches)).into_seq_or_nil()
}

fn split(args: &mut [Value]) -> Result<Value> {
    let (text, regex) = (args[0].as_str()?, &pattern(&args[1])?.anywhere);
    let limit = args.get(2).map_or(Ok(0), Value::as_int)?;
    let (mut parts, mut start) = (Vec::new(), 0);
    for found in regex.find_iter(text).filter(|found| found.end() > 0) {
        guard::check()?;
        if parts.len() as i64 + 1 == limit {
            break;
        }
        parts.push(&text[std::mem::replace(&mut start, found.end())..found.start()]);
    }
    parts.push(&text[start..]);
    while limit == 0 && !text.is_empty() && parts.last() == Some(&"") {
        parts.pop();
    }
    guard::reserve(parts.len() * 64)?;
    Ok(Value::vector(parts.into_iter().map(Value::from).collect()))
}

fn replace(args: &mut [Value], most: usize) -> Result<Value> {
    let (whole, mut out, mut copied) = (text(&args[0])?, Printer::new(false), 0);
    let mut put = |at: std::ops::Range<usize>, replacement: &str| {
        guard::check()?;
        out.text(&whole[std::mem::replace(&mut copied, at.end)..at.start])?;
        out.text(replacement)
    };
    match (&args[1], &args[2]) {
        (Value::Regex(pattern), replacement) => {
            let mut from = 0;
            for found in
                std::iter::from_fn(|| next_match(&pattern.anywhere, &whole, &mut from)).take(most)
            {
                let replacement = match replacement {
                    Value::Str(template) => expand(template, &found)?,
                    function => function.call_with([groups(&found)])?.as_str()?.to_owned(),
                };
                put(found.get_match().range(), &replacement)?;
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
fn expand(template: &str, found: &Captures) -> Result<String> {
    let (mut out, mut chars) = (Printer::new(false), template.chars());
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
                out.text(found.get(group as usize).map_or("", |group| group.as_str()))?;
            }
            _ => out.out.push(c),
        }
    }
    Ok(out.out)
}
