//! How the prompt shows a value: in colour, cut short if it is long, and a list of records as a table.

use rhai::{Array, Dynamic, Map, NativeCallContext};

use super::answer::Held;
use super::convert::ToRhai;
use super::runtime::Runtime;
use super::{Language, syntax};
use crate::builtins::Record;
use crate::builtins::notation::{self, Printer};
use crate::builtins::track::views;
use crate::games::cards::Card;
use crate::lisp::{self, Cursor, Value};
use crate::report::{Align, Style, Table, Text, count_of};
use crate::spelling;

const MOST_ITEMS: usize = 100;
const MOST_ROWS: usize = 40;
/// A Lisp value with more items than this is not looked at for records.
const MOST_INSPECTED: usize = 5_000_000;

pub(super) fn view(runtime: &Runtime, held: &Held, width: usize) -> lisp::Result<Text> {
    let special = |value: &Dynamic| {
        runtime.rhai().with_context(|rhai| special(rhai, value, held.language(), width))
    };
    let shown = match held {
        Held::Lisp(value @ (Value::Nil | Value::Var(_))) => {
            Some(Text::styled(Style::Faint, value.printed(0)?))
        }
        Held::Lisp(value) if may_hold_records(value)? => {
            ToRhai::new(runtime).within(MOST_INSPECTED).value(value).ok().as_ref().and_then(special)
        }
        Held::Lisp(_) => None,
        Held::Rhai(value) => special(value),
    };
    shown.map_or_else(|| Ok(coloured(&held.printed(runtime, MOST_ITEMS)?, held.language())), Ok)
}

fn may_hold_records(value: &Value) -> lisp::Result<bool> {
    let is_record = |value: &Value| match value {
        Value::Map(map) => map.entries().all(|(key, _)| key.keyword_name().is_some()),
        _ => matches!(value, Value::Foreign(_)),
    };
    let starts_with_record = || {
        Ok::<_, lisp::Error>(Cursor::new(value.clone())?.next()?.as_ref().is_some_and(is_record))
    };
    Ok(is_record(value) || (value.is_sequential() && starts_with_record()?))
}

/// The view of a value that has a better one than its notation.
fn special(
    rhai: &NativeCallContext,
    value: &Dynamic,
    language: Language,
    width: usize,
) -> Option<Text> {
    if let Some(record) = value.read_lock::<Record>() {
        return Some(record.view());
    }
    if let Ok(map) = value.as_map_ref() {
        return views::record(&map);
    }
    table(rhai, &*value.as_array_ref().ok()?, language, width)
}

/// Printed notation in colour, with suit symbols on the strings that are cards.
pub(super) fn coloured(printed: &str, language: Language) -> Text {
    let mut text = Text::new();
    for (style, piece) in syntax::styled(printed, language) {
        match piece.strip_prefix('"').and_then(|piece| card(piece.strip_suffix('"')?)) {
            Some(card) => text.append(card.to_text()),
            None => text.push(style, piece),
        };
    }
    text
}

/// Only the spelling that built-ins give counts, so that a word such as "as" stays a word.
fn card(text: &str) -> Option<Card> {
    text.parse::<Card>().ok().filter(|card| card.to_string() == text)
}

/// Maps with the same keys, as a table. Columns that are empty or do not fit are left out.
fn table(
    rhai: &NativeCallContext,
    items: &Array,
    language: Language,
    width: usize,
) -> Option<Text> {
    let maps = items.iter().map(|item| item.as_map_ref().ok()).collect::<Option<Vec<_>>>()?;
    let first = maps.first().filter(|first| maps.iter().all(|map| map.keys().eq(first.keys())))?;
    // Of a long log, the latest sessions matter most.
    let passed = if views::is_session(first) { maps.len().saturating_sub(MOST_ROWS) } else { 0 };
    let rows: Vec<&Map> = maps.iter().skip(passed).take(MOST_ROWS).map(|map| &**map).collect();
    let has_content = |key: &&str| rows.iter().any(|row| !cell(rhai, &row[*key]).is_empty());
    let mut keys: Vec<&str> = views::columns(first).unwrap_or_else(|| {
        let mut keys: Vec<&str> = first.keys().map(|key| key.as_str()).collect();
        // Names and dates read best on the left.
        keys.sort_by_key(|key| !rows.iter().any(|row| row[*key].is_string()));
        keys
    });
    keys.retain(has_content);
    let build = |keys: &[&str]| {
        let is_numeric =
            |key: &str| rows.iter().any(|row| notation::number(rhai, &row[key]).is_some());
        let title =
            |key: &str| language.pick(key.to_owned(), spelling::key_in_lisp(key).into_owned());
        let mut table = Table::new(
            keys.iter()
                .map(|key| (title(key), if is_numeric(key) { Align::Right } else { Align::Left })),
        );
        let cell = |key: &str, value: &Dynamic| {
            views::cell(key, value).unwrap_or_else(|| cell(rhai, value))
        };
        rows.iter().for_each(|row| table.add_row(keys.iter().map(|key| cell(key, &row[*key]))));
        table
    };
    let fitting = (1..=keys.len().min(width))
        .rev()
        .find(|&count| count == 1 || build(&keys[..count]).width() <= width)?;
    let mut text = build(&keys[..fitting]).to_text();
    if items.len() > rows.len() {
        let rest = if passed > 0 { "earlier row" } else { "more row" };
        text.push(Style::Faint, format!("\n… and {}", count_of(items.len() - rows.len(), rest)));
    }
    if fitting < keys.len() {
        text.push(Style::Faint, format!("\nnot shown: {}", keys[fitting..].join(", ")));
    }
    Some(text)
}

fn cell(rhai: &NativeCallContext, value: &Dynamic) -> Text {
    if value.is_unit()
        || value.as_array_ref().is_ok_and(|items| items.is_empty())
        || value.as_map_ref().is_ok_and(|map| map.is_empty())
    {
        Text::new()
    } else if let Ok(text) = value.as_immutable_string_ref() {
        card(&text).map_or_else(|| Text::plain(text.as_str()), Card::to_text)
    } else if let Ok(float) = value.as_float() {
        let places = if float.abs() < 1.0 { 4 } else { 2 };
        Text::styled(Style::Number, crate::report::fixed(float, places))
    } else {
        coloured(&Printer::new(rhai, 12).finish(|printer| printer.value(value)), Language::Rhai)
    }
}
