//! Rhai's functions that could abort the process or outlast an interrupt, written again with checks.

use std::rc::Rc;
use std::time::Duration;

use rhai::{
    Array, Blob, Dynamic, Engine, FnPtr, ImmutableString, Map, NativeCallContext, Token, Variant,
};

use super::context::stopped;
use super::json::{parse_json, to_json};
use super::notation::{self, Printer};
use super::{PRINTING, RhaiResult, changer, reader};
use crate::guard;
use crate::platform::Clock;

pub fn install(engine: &mut Engine, clock: &Rc<dyn Clock>) {
    for name in PRINTING {
        reader(engine, name, |rhai: NativeCallContext, array: &mut Array| {
            Printer::new(&rhai, usize::MAX).finish(|printer| printer.array(array))
        });
        reader(engine, name, |rhai: NativeCallContext, map: &mut Map| {
            Printer::new(&rhai, usize::MAX).finish(|printer| printer.map(map))
        });
        reader(engine, name, |rhai: NativeCallContext, function: &mut FnPtr| {
            notation::written(&rhai, &function.clone().into(), 0)
        });
    }
    reader(engine, "to_json", |rhai: NativeCallContext, map: &mut Map| {
        to_json(&rhai, &map.clone().into()).map(|json| json.to_string()).map_err(stopped)
    });
    let for_float = Rc::clone(clock);
    let for_int = Rc::clone(clock);
    reader(engine, "sleep", move |seconds: f64| sleep(&*for_float, seconds));
    reader(engine, "sleep", move |seconds: i64| sleep(&*for_int, seconds as f64));

    changer(engine, "pad", pad_array);
    changer(engine, "pad", pad_text);
    changer(engine, "pad", |text: &mut ImmutableString, length: i64, c: char| {
        pad_text(text, length, &c.to_string())
    });
    changer(engine, "pad", pad_blob);
    reader(engine, "blob", blob);
    reader(engine, "blob", |length: i64| blob(length, 0));

    changer(engine, "replace", replace);
    changer(engine, "replace", |text: &mut ImmutableString, old: char, new: &str| {
        replace(text, &old.to_string(), new)
    });
    reader(engine, "to_chars", |text: &str| collected(text.chars().map(Dynamic::from)));
    reader(engine, "to_array", |blob: &mut Blob| {
        collected(blob.iter().map(|&byte| i64::from(byte).into()))
    });
    reader(engine, "split", |text: &str| pieces(text.split_whitespace()));
    install_splits::<ImmutableString>(engine);
    install_splits::<char>(engine);

    // `eval` and `parse_json` can be given any amount of text.
    // Marked deprecated to say that it may change; the version of Rhai is pinned.
    #[allow(deprecated)]
    engine.on_parse_token(|token, _, _| if guard::check().is_ok() { token } else { Token::EOF });
    reader(engine, "parse_json", |text: &str| -> RhaiResult<Dynamic> {
        parse_json(text).map_err(stopped)?.map_err(|error| error.to_string().into())
    });
}

fn install_splits<At: Variant + Clone + ToString>(engine: &mut Engine) {
    reader(engine, "split", |text: &str, at: At| split(text, at, i64::MAX));
    reader(engine, "split", split::<At>);
    reader(engine, "split_rev", |text: &str, at: At| split_back(text, at, i64::MAX));
    reader(engine, "split_rev", split_back::<At>);
}

fn split<At: ToString>(text: &str, at: At, most: i64) -> RhaiResult<Array> {
    pieces(text.splitn(most_pieces(text, most), &at.to_string()))
}

fn split_back<At: ToString>(text: &str, at: At, most: i64) -> RhaiResult<Array> {
    pieces(text.rsplitn(most_pieces(text, most), &at.to_string()))
}

/// Rhai gives at least one piece, and empty text is one.
fn most_pieces(text: &str, most: i64) -> usize {
    if text.is_empty() { 1 } else { guard::as_count(most).max(1) }
}

pub fn reserve(count: usize, size: usize) -> RhaiResult {
    guard::reserve(count.saturating_mul(size)).map_err(stopped)
}

fn missing(length: i64, present: usize) -> usize {
    guard::as_count(length).saturating_sub(present)
}

fn sleep(clock: &dyn Clock, seconds: f64) -> RhaiResult {
    const NAP: f64 = 0.02;
    let began = clock.elapsed();
    loop {
        guard::check_after_waiting().map_err(stopped)?;
        match seconds - (clock.elapsed() - began).as_secs_f64() {
            left if left > 0.0 => clock.sleep(Duration::from_secs_f64(left.min(NAP))),
            _ => return Ok(()),
        }
    }
}

fn collected(items: impl Iterator<Item = Dynamic>) -> RhaiResult<Array> {
    items.map(|item| guard::check().map(|()| item).map_err(stopped)).collect()
}

fn pieces<'a>(pieces: impl Iterator<Item = &'a str>) -> RhaiResult<Array> {
    collected(pieces.map(Into::into))
}

fn pad_array(array: &mut Array, length: i64, item: Dynamic) -> RhaiResult {
    let missing = missing(length, array.len());
    reserve(missing, size_of::<Dynamic>())?;
    array.append(&mut collected(std::iter::repeat_n(item, missing))?);
    Ok(())
}

fn pad_text(text: &mut ImmutableString, length: i64, padding: &str) -> RhaiResult {
    let missing = if padding.is_empty() { 0 } else { missing(length, text.chars().count()) };
    reserve(missing, padding.len().div_ceil(padding.chars().count().max(1)))?;
    *text += padding.chars().cycle().take(missing).collect::<String>();
    Ok(())
}

fn pad_blob(blob: &mut Blob, length: i64, byte: i64) -> RhaiResult {
    let missing = missing(length, blob.len());
    reserve(missing, 1)?;
    blob.resize(blob.len() + missing, byte as u8);
    Ok(())
}

fn blob(length: i64, byte: i64) -> RhaiResult<Blob> {
    let mut blob = Blob::new();
    pad_blob(&mut blob, length, byte).map(|()| blob)
}

fn replace(text: &mut ImmutableString, old: &str, new: &str) -> RhaiResult {
    if !text.is_empty() {
        reserve(text.matches(old).count(), new.len())?;
        *text = text.replace(old, new).into();
    }
    Ok(())
}
