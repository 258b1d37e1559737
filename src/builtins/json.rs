//! Values to and from JSON.

use rhai::{Dynamic, NativeCallContext};
use serde_json::Value as Json;

use super::{Record, notation};
use crate::guard::{self, Stop};

pub fn parse_json(text: &str) -> Result<serde_json::Result<Dynamic>, Stop> {
    // The parser cannot be stopped, so the values to come are counted first.
    let mut is_in_string = false;
    let mut bytes = text.bytes();
    let mut values = 0usize;
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => drop(bytes.next()),
            b',' | b'[' if !is_in_string => values += 1,
            // A map starts with room for several entries.
            b'{' if !is_in_string => values += 16,
            _ => {}
        }
    }
    guard::reserve(values.saturating_mul(2 * size_of::<Dynamic>()))?;
    Ok(serde_json::from_str(text))
}

pub fn to_json(rhai: &NativeCallContext, value: &Dynamic) -> Result<Json, Stop> {
    guard::check()?;
    let entry = |key: &str, value: &Dynamic| Ok((key.to_owned(), to_json(rhai, value)?));
    Ok(if let Ok(array) = value.as_array_ref() {
        Json::Array(array.iter().map(|item| to_json(rhai, item)).collect::<Result<_, _>>()?)
    } else if let Ok(map) = value.as_map_ref() {
        Json::Object(map.iter().map(|(key, value)| entry(key, value)).collect::<Result<_, Stop>>()?)
    } else if let Some(record) = value.read_lock::<Record>() {
        let entries = record.fields().into_iter().map(|(key, value)| entry(key, &value));
        Json::Object(entries.collect::<Result<_, Stop>>()?)
    } else if let Some(range) = notation::range(value) {
        range.map(|whole| guard::check().map(|()| whole)).collect::<Result<Json, _>>()?
    } else if let Ok(bytes) = value.as_blob_ref() {
        guard::reserve(bytes.len().saturating_mul(size_of::<Json>()))?;
        bytes.as_slice().into()
    } else if value.is_unit() {
        Json::Null
    } else if let Ok(truth) = value.as_bool() {
        truth.into()
    } else if let Ok(whole) = value.as_int() {
        whole.into()
    } else if let Ok(text) = value.as_immutable_string_ref() {
        text.as_str().into()
    } else {
        match notation::number(rhai, value) {
            Some(amount) if value.is_variant() && amount == amount as i64 as f64 => {
                (amount as i64).into()
            }
            Some(number) => number.into(),
            None => notation::plain(rhai, value).into(),
        }
    })
}
