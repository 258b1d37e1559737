//! Rhai's values as text, within the limits. Rhai's own printing has none.

use std::fmt::Write;
use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Engine, FnPtr, Map, NativeCallContext, Position};

use super::Record;
use crate::guard::{self, Stop};

/// Runs `work` with a context that reaches the engine's native functions.
pub fn natively<T>(engine: &Engine, work: impl FnOnce(&NativeCallContext) -> T) -> T {
    let global = engine.new_global_runtime_state();
    work(&NativeCallContext::new_with_all_fields(engine, "", None, &global, Position::NONE))
}

/// The size of an integer, a float, or any other value that has a `to_float`.
pub fn number(rhai: &NativeCallContext, value: &Dynamic) -> Option<f64> {
    let custom =
        || value.is_variant().then(|| rhai.call_native_fn("to_float", (value.clone(),)).ok())?;
    value.as_int().map(|whole| whole as f64).or(value.as_float()).ok().or_else(custom)
}

pub fn range(value: &Dynamic) -> Option<RangeInclusive<i64>> {
    let half_open = value.read_lock::<Range<i64>>().map(|range| match range.end.checked_sub(1) {
        Some(last) => range.start..=last,
        None => RangeInclusive::new(1, 0),
    });
    half_open.or_else(|| value.read_lock::<RangeInclusive<i64>>().map(|range| range.clone()))
}

/// What `print` makes of a value.
pub fn plain(rhai: &NativeCallContext, value: &Dynamic) -> String {
    match value.read_lock::<Record>() {
        Some(record) => record.text(),
        None => rhai
            .call_native_fn("to_string", (value.clone(),))
            .unwrap_or_else(|_| value.type_name().to_owned()),
    }
}

/// A value as it is written in Rhai, cut short after so many items.
pub fn written(rhai: &NativeCallContext, value: &Dynamic, most_items: usize) -> String {
    Printer::new(rhai, most_items).finish(|printer| printer.value(value))
}

/// The start of a value, for a message.
pub fn glimpse(engine: &Engine, value: &Dynamic) -> String {
    natively(engine, |rhai| written(rhai, value, 8))
}

pub(super) struct Printer<'a> {
    rhai: &'a NativeCallContext<'a>,
    out: String,
    /// How many more items may be written, over all collections.
    room: usize,
}

impl<'a> Printer<'a> {
    pub fn new(rhai: &'a NativeCallContext<'a>, room: usize) -> Self {
        Self { rhai, out: String::new(), room }
    }

    /// What `write` wrote. A stop only cuts that short: it holds, so the next check reports it.
    pub fn finish(mut self, write: impl FnOnce(&mut Self) -> Result<(), Stop>) -> String {
        let _ = write(&mut self);
        self.out
    }

    fn value(&mut self, value: &Dynamic) -> Result<(), Stop> {
        // A closure may be running on its behalf. Asked of a plain list, Rhai would search all of it.
        if value.is_shared() && value.is_locked() {
            self.out.push('…');
        } else if let Ok(array) = value.as_array_ref() {
            self.array(&array)?;
        } else if let Ok(map) = value.as_map_ref() {
            self.map(&map)?;
        } else if let Ok(text) = value.as_immutable_string_ref() {
            let end =
                text.char_indices().nth(self.room.saturating_mul(20).max(40)).map(|(at, _)| at);
            guard::reserve(end.unwrap_or(text.len()))?;
            let cut = end.map(|end| format!("{}…", &text[..end]));
            let _ = write!(self.out, "{:?}", cut.as_deref().unwrap_or(&text));
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            // Its captured values may hold the function itself.
            let name = if function.is_anonymous() { "closure" } else { function.fn_name() };
            let _ = write!(self.out, "Fn({name})");
        } else if value.is_variant() {
            self.out.push_str(&plain(self.rhai, value));
        } else {
            let _ = write!(self.out, "{:?}", value.flatten_clone());
        }
        Ok(())
    }

    pub fn array(&mut self, array: &Array) -> Result<(), Stop> {
        self.items("[", array.iter().map(|item| (None, item)), ']')
    }

    pub fn map(&mut self, map: &Map) -> Result<(), Stop> {
        self.items("#{", map.iter().map(|(key, item)| (Some(key.as_str()), item)), '}')
    }

    fn items<'v>(
        &mut self,
        open: &str,
        items: impl Iterator<Item = (Option<&'v str>, &'v Dynamic)>,
        close: char,
    ) -> Result<(), Stop> {
        self.out.push_str(open);
        for (place, (key, item)) in items.enumerate() {
            guard::check()?;
            self.out.push_str(if place == 0 { "" } else { ", " });
            if self.room == 0 {
                self.out.push('…');
                break;
            }
            self.room -= 1;
            if let Some(key) = key {
                let _ = write!(self.out, "{key:?}: ");
            }
            self.value(item)?;
        }
        self.out.push(close);
        Ok(())
    }
}
