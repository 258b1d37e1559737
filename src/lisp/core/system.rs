//! Printing, files and chance: all that goes through the host.

use std::path::Path;

use super::collections::{nth, walk};
use super::format::format;
use super::strings::spaced;
use super::{Definition, constant, plain, with_lisp};
use crate::lisp::{Error, Lisp, Result, Value};
use crate::platform::text::{Encoding, encode, encoding_named};
use crate::platform::{FileError, Writing};

#[rustfmt::skip]
pub static FUNCTIONS: &[Definition] = &[
    with_lisp("println", "& values", "Prints the values and a line end.", |lisp, args| print(lisp, spaced(args, false)? + "\n")),
    with_lisp("print", "& values", "Prints the values.", |lisp, args| print(lisp, spaced(args, false)?)),
    with_lisp("prn", "& values", "Prints the values so that they read back, and a line end.", |lisp, args| print(lisp, spaced(args, true)? + "\n")),
    with_lisp("pr", "& values", "Prints the values so that they read back.", |lisp, args| print(lisp, spaced(args, true)?)),
    with_lisp("printf", "pattern & values", "Prints what `format` gives.", |lisp, args| print(lisp, format(args)?)),
    with_lisp("newline", "", "Prints a line end.", |lisp, _| print(lisp, "\n".to_owned())),
    plain("flush", "", "Does nothing: what was printed is always shown before a script waits.", |_| Ok(Value::Nil)),
    with_lisp("with-out-str*", "f", "", |lisp, args| lisp.host()?.capture(&|| args[0].call(&mut [])).map(Value::from)),
    with_lisp("read-line", "", "The next line of standard input, or nil at its end.", read_line),
    with_lisp("slurp", "path & options", "The text of a file; with :encoding \"windows-1251\", in that encoding.", slurp),
    with_lisp("spit", "path text & options", "Writes the text to a file; with :append true, to its end, and with :encoding \"windows-1251\", in that encoding.", spit),
    with_lisp("load-file", "path", "Runs a Lisp or Rhai file here, keeping what it defines.", |lisp, args| lisp.host()?.load_file(args[0].as_str()?)),
    constant("*command-line-args*", "The script's arguments, or nil.",
        |lisp| lisp.host()?.builtin("args").map_or(Ok(Value::Nil), |args| super::collections::seq(args.call(&mut [])?))),
    with_lisp("rand", "n?", "A random float from 0 up to below n (1).",
        |lisp, args| Ok(Value::from(args.first().map_or(Ok(1.0), Value::as_float)? * lisp.host()?.random().fraction()))),
    with_lisp("rand-int", "n", "A random integer from 0 up to below n.", random_int),
    with_lisp("rand-nth", "coll", "A random item.", random_item),
    with_lisp("shuffle", "coll", "A vector of the items in a random order.", shuffle),
];

fn print(lisp: &Lisp, text: String) -> Result<Value> {
    match bound(lisp, "*out*").keyword_name() {
        Some("err") => lisp.host()?.print_error(&text)?,
        _ => lisp.host()?.print(&text)?,
    }
    Ok(Value::Nil)
}

/// The value of one of the core's dynamic vars; nil if no code has named it.
fn bound(lisp: &Lisp, name: &str) -> Value {
    lisp.core_vars.borrow().get(name).and_then(|var| var.value().ok()).into()
}

fn read_line(lisp: &Lisp, _: &mut [Value]) -> Result<Value> {
    match bound(lisp, "*in*") {
        next_line if next_line.is_function() => next_line.call(&mut []),
        _ => Ok(lisp.host()?.read_line()?.into()),
    }
}

fn slurp(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    let path = Path::new(args[0].as_str()?);
    let encoding = match &args[1..] {
        [] => None,
        [option, label] if option.keyword_name() == Some("encoding") => Some(encoding_of(label)?),
        _ => return Err(Error::argument("slurp has one option, as in :encoding \"windows-1251\"")),
    };

    let host = lisp.host()?;
    let data = host.files().read_data(path, encoding)?;
    if let Some(doubt) = data.doubt {
        host.print_error(&format!("warning: {doubt}\n"))?;
    }
    Ok(data.text.into())
}

fn encoding_of(label: &Value) -> Result<&'static Encoding> {
    encoding_named(label.as_str()?).map_err(|unknown| Error::argument(unknown.to_string()))
}

fn spit(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    let mut how = Writing::Replace;
    let mut encoding = encoding_rs::UTF_8;
    for option in args[2..].chunks(2) {
        match (option[0].keyword_name(), option.get(1)) {
            (Some("append"), Some(wanted)) if wanted.is_truthy() => how = Writing::Append,
            (Some("append"), Some(_)) => how = Writing::Replace,
            (Some("encoding"), Some(label)) => encoding = encoding_of(label)?,
            // A misspelt :append would replace the file.
            _ => {
                return Err(Error::argument(
                    "spit has two options, as in :append true and :encoding \"windows-1251\"",
                ));
            }
        }
    }

    let path = Path::new(args[0].as_str()?);
    let text = args[1].to_plain()?;
    let host = lisp.host()?;
    let files = host.files();

    let is_start = how == Writing::Replace || !files.would_lose_something(path)?;
    let bytes = encode(&text, encoding, is_start);
    files.write(path, &bytes.map_err(|cause| FileError::new("write", path, cause))?, how)?;
    Ok(Value::Nil)
}

fn random_int(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    let bound = args[0].truncated()?;
    let drawn = lisp.host()?.random().up_to(bound.unsigned_abs().saturating_sub(1));
    Ok(Value::Int(drawn as i64 * bound.signum()))
}

fn random_item(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    let count = super::collections::count(args[0].clone())?;
    let index = lisp.host()?.random().below(count);
    nth(args[0].take(), index as i64, None)
}

fn shuffle(lisp: &Lisp, args: &mut [Value]) -> Result<Value> {
    let mut items = walk(&mut args[0])?.collect()?;
    lisp.host()?.random().shuffle(&mut items);
    Ok(Value::vector(items))
}
