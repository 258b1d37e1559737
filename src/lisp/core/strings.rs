//! Strings, characters, names and `clojure.string`.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::collections::{bounds, walk};
use super::format::format;
use super::{Definition, plain};
use crate::guard;
use crate::lisp::data::print::Printer;
use crate::lisp::{Error, Name, Result, Value};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    plain("str", "& values", "The values as one string; nil is empty.", concatenate),
    plain("pr-str", "& values", "The values as `prn` writes them.", |args| spaced(args, true).map(Value::from)),
    plain("print-str", "& values", "The values as `print` writes them.", |args| spaced(args, false).map(Value::from)),
    plain("format", "pattern & values", "The pattern with its %s, %d, %.2f and so on filled in.", |args| format(args).map(Value::from)),
    plain("subs", "text start end?", "The part of the text from start up to end.", subs),
    plain("char", "code", "The character with this code.", character),
    plain("name", "x", "The text of a keyword or symbol, without any namespace.",
        |args| Ok(if let Value::Str(_) = args[0] { args[0].take() } else { name(&args[0])?.parts().1.into() })),
    plain("namespace", "x", "The namespace of a keyword or symbol, or nil.", |args| Ok(name(&args[0])?.parts().0.into())),
    plain("keyword", "namespace? name", "The keyword with this name.", |args| Ok(qualified(args).ok().as_deref().map(Value::keyword).into())),
    plain("symbol", "namespace? name", "The symbol with this name.", |args| Ok(Value::symbol(&qualified(args)?))),
    plain("clojure.string/join", "separator? coll", "The items as one string, with the separator between them.", join),
    plain("clojure.string/upper-case", "text", "The text in capitals.", |args| Ok(text(&args[0])?.to_uppercase().into())),
    plain("clojure.string/lower-case", "text", "The text in small letters.", |args| Ok(text(&args[0])?.to_lowercase().into())),
    plain("clojure.string/capitalize", "text", "The text with only its first letter a capital.", capitalize),
    plain("clojure.string/trim", "text", "The text without white space at its ends.", |args| Ok(args[0].as_str()?.trim().into())),
    plain("clojure.string/triml", "text", "The text without white space at its start.", |args| Ok(args[0].as_str()?.trim_start().into())),
    plain("clojure.string/trimr", "text", "The text without white space at its end.", |args| Ok(args[0].as_str()?.trim_end().into())),
    plain("clojure.string/reverse", "text", "The text backwards.", |args| Ok(args[0].as_str()?.chars().rev().collect::<String>().into())),
    plain("clojure.string/blank?", "text", "Whether it is nil, empty or only white space.",
        |args| Ok((args[0].is_nil() || args[0].as_str()?.trim().is_empty()).into())),
    plain("clojure.string/starts-with?", "text part", "Whether the text starts with the part.", |args| Ok(text(&args[0])?.starts_with(args[1].as_str()?).into())),
    plain("clojure.string/ends-with?", "text part", "Whether the text ends with the part.", |args| Ok(text(&args[0])?.ends_with(args[1].as_str()?).into())),
    plain("clojure.string/includes?", "text part", "Whether the part is in the text.", |args| Ok(text(&args[0])?.contains(args[1].as_str()?).into())),
    plain("clojure.string/index-of", "text part from?", "Where the part first is, or nil.", index_of),
    plain("clojure.string/last-index-of", "text part from?", "Where the part last is, or nil.", last_index_of),
];

/// Clojure calls `toString` here, so anything but nil will do.
pub fn text(value: &Value) -> Result<String> {
    if value.is_nil() { Err(Error::expected("a string", value)) } else { value.to_plain() }
}

fn concatenate(args: &mut [Value]) -> Result<Value> {
    let mut printer = Printer::new(true);
    // Growing a string that nothing else holds keeps `(reduce str …)` linear.
    if let [Value::Str(first), ..] = args
        && let Some(first) = Rc::get_mut(first)
    {
        printer.out = std::mem::take(first);
    }
    args.iter().try_for_each(|value| printer.plain(value))?;
    Ok(printer.out.into())
}

pub fn spaced(values: &[Value], quotes: bool) -> Result<String> {
    let mut printer = Printer::new(quotes);
    for (index, value) in values.iter().enumerate() {
        printer.text(if index == 0 { "" } else { " " })?;
        printer.value(value)?;
    }
    Ok(printer.out)
}

fn join(args: &mut [Value]) -> Result<Value> {
    let separator = if args.len() == 2 { args[0].to_plain()? } else { String::new() };
    let mut printer = Printer::new(true);
    let mut before = "";
    walk(&mut args[args.len() - 1])?.for_each(|item| {
        printer.text(std::mem::replace(&mut before, &separator))?;
        printer.plain(&item)
    })?;
    Ok(printer.out.into())
}

/// How many characters a string has. A loop over a long one keeps asking, so the last answer is kept.
pub fn length_of(text: &Rc<String>) -> usize {
    thread_local! {
        static LAST: RefCell<(Weak<String>, usize)> = const { RefCell::new((Weak::new(), 0)) };
    }
    if text.len() < 256 {
        return text.chars().count();
    }
    LAST.with_borrow_mut(|last| {
        if last.0.as_ptr() != Rc::as_ptr(text) {
            *last = (Rc::downgrade(text), text.chars().count());
        }
        last.1
    })
}

fn byte_of(text: &str, place: usize) -> usize {
    text.char_indices().nth(place).map_or(text.len(), |(at, _)| at)
}

fn subs(args: &mut [Value]) -> Result<Value> {
    let Value::Str(text) = &args[0] else { return Err(Error::expected("a string", &args[0])) };
    let length = length_of(text);
    let (start, end) = bounds(&args[1..], length)?;
    let byte = |place| if length == text.len() { place } else { byte_of(text, place) };
    Ok(text[byte(start)..byte(end)].into())
}

fn character(args: &mut [Value]) -> Result<Value> {
    if let Value::Char(_) = args[0] {
        return Ok(args[0].take());
    }
    let c = u32::try_from(args[0].truncated()?).ok().and_then(char::from_u32);
    c.map(Value::from)
        .ok_or_else(|| Error::argument(format!("no character has the code {}", args[0].glimpse())))
}

fn name(value: &Value) -> Result<Name> {
    match value {
        Value::Keyword(name) => Ok(*name),
        Value::Symbol(symbol) => Ok(symbol.name),
        _ => Err(Error::expected("a keyword or a symbol", value)),
    }
}

fn qualified(args: &[Value]) -> Result<String> {
    let parts = args.iter().skip(usize::from(args.len() == 2 && args[0].is_nil()));
    let parts = parts.map(|part| name(part).map(Name::as_str).or_else(|_| part.as_str()));
    Ok(parts.collect::<Result<Vec<_>>>()?.join("/"))
}

fn capitalize(args: &mut [Value]) -> Result<Value> {
    let text = text(&args[0])?;
    let (first, rest) = text.split_at(byte_of(&text, 1));
    Ok((first.to_uppercase() + rest.to_lowercase().as_str()).into())
}

fn index_of(args: &mut [Value]) -> Result<Value> {
    let whole = args[0].as_str()?;
    let from = byte_of(whole, args.get(2).map_or(Ok(0), Value::as_count)?);
    Ok(whole[from..].find(&text(&args[1])?).map(|at| whole[..from + at].chars().count()).into())
}

fn last_index_of(args: &mut [Value]) -> Result<Value> {
    let whole = args[0].as_str()?;
    let part = text(&args[1])?;
    let from = args.get(2).map_or(Ok(i64::MAX), Value::truncated)?;
    if from < 0 {
        return Ok(Value::Nil);
    }
    let end = byte_of(whole, guard::as_count(from).saturating_add(part.chars().count()));
    Ok(whole[..end].rfind(&part).map(|at| whole[..at].chars().count()).into())
}
