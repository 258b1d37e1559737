//! How the prompt shows a value: in colour, cut short if it is long, and a list of records as a table.

use rhai::{Array, Dynamic, Map, NativeCallContext};

use super::Language;
use super::bridge::convert::{ToRhai, written_order};
use super::runtime::EitherValue;
use super::runtime::Runtime;
use super::syntax;
use crate::builtins::RecordKind;
use crate::builtins::notation;
use crate::builtins::track::views;
use crate::builtins::{Record, columns, poker, tabular};
use crate::games::cards::Card;
use crate::lisp::{self, Cursor, Error, Value};
use crate::report::{Align, Style, Table, Text, count_of};
use crate::track::columns::Format;
use crate::{guard, spelling};

const MOST_ITEMS: usize = 100;
const MOST_ROWS: usize = 40;
/// The keys that may hold a row's result, the likeliest first.
const RESULTS: [&str; 7] = ["net", "profit", "result", "total", "amount", "value", "equity"];
const MOST_IN_CELL: usize = 12;
/// A Lisp value with more items than this is not looked at for records.
const MOST_INSPECTED: usize = 5_000_000;

/// How much of a value is shown.
#[derive(Clone, Copy)]
struct Frame<'a> {
    /// The width to fit, with long values cut short; or none.
    width: Option<usize>,
    /// The columns that were asked for.
    columns: Option<&'a [String]>,
    /// The order in which the keys were written.
    order: Option<&'a [String]>,
    language: Language,
}

impl Frame<'_> {
    fn most(self, most: usize) -> usize {
        if self.width.is_some() { most } else { usize::MAX }
    }
}

/// Without a `width` to fit, nothing is cut short.
pub(super) fn view(
    runtime: &Runtime,
    held: &EitherValue,
    width: Option<usize>,
    columns: Option<&[String]>,
) -> lisp::Result<Text> {
    let frame = Frame { width, columns, order: None, language: held.language() };
    let special =
        |value: &Dynamic, frame| runtime.rhai().with_context(|rhai| special(rhai, value, frame));
    let shown = match held {
        EitherValue::Lisp(value @ (Value::Nil | Value::Var(_))) => {
            Some(Text::styled(Style::Faint, value.printed(0)?))
        }
        EitherValue::Lisp(value) if columns.is_some() || may_hold_records(value)? => {
            match ToRhai::new(runtime).within(frame.most(MOST_INSPECTED)).value(value) {
                Ok(converted) => {
                    let order = written_order(value)?;
                    special(&converted, Frame { order: order.as_deref(), ..frame })?
                }
                Err(_) => None,
            }
        }
        EitherValue::Lisp(_) => None,
        EitherValue::Rhai(value) => special(value, frame)?,
    };
    let notation = || Ok(coloured(&held.printed(runtime, frame.most(MOST_ITEMS))?, frame.language));
    shown.map_or_else(notation, Ok)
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
fn special(rhai: &NativeCallContext, value: &Dynamic, frame: Frame) -> lisp::Result<Option<Text>> {
    if let Some(names) = frame.columns {
        let items =
            value.as_array_ref().map_or_else(|_| vec![value.clone()], |items| items.clone());
        let records = items.iter().map(columns::as_record).collect::<Option<Vec<Map>>>();
        let mut records = records.ok_or_else(|| Error::argument("only records have columns"))?;
        columns::add_nested(&mut records, names);
        let records: Vec<&Map> = records.iter().collect();
        let keys = columns::chosen(&records, names).map_err(Error::argument)?;
        return Ok(Some(table(rhai, &records, common_kind(&items), &keys, frame)?.to_text()));
    }
    if let Some(record) = value.read_lock::<Record>() {
        return Ok(Some(record.view()));
    }
    match value.as_array_ref() {
        Ok(items) if let Some(grid) = poker::grid(&items) => Ok(Some(grid)),
        Ok(items) => fitted_table(rhai, &items, frame),
        Err(_) => Ok(views::record(value)),
    }
}

/// One row of a script's own makes the whole table its own.
fn common_kind(items: &[Dynamic]) -> Option<RecordKind> {
    let kind = tabular::kind_of(items.first()?);
    kind.filter(|_| items.iter().all(|item| tabular::kind_of(item) == kind))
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

/// Maps with the same keys, as a table. Columns that are empty or do not fit are left out, but
/// never the result.
fn fitted_table(
    rhai: &NativeCallContext,
    items: &Array,
    frame: Frame,
) -> lisp::Result<Option<Text>> {
    let maps = items.iter().map(|item| item.as_map_ref().ok()).collect::<Option<Vec<_>>>();
    let maps = maps.unwrap_or_default();
    if !maps.first().is_some_and(|first| maps.iter().all(|map| map.keys().eq(first.keys()))) {
        return Ok(None);
    }

    let kind = common_kind(items);
    let most_rows = frame.most(MOST_ROWS);
    // Of a long log, the latest sessions matter most.
    let passed =
        if kind == Some(RecordKind::Session) { maps.len().saturating_sub(most_rows) } else { 0 };
    let rows: Vec<&Map> = maps.iter().skip(passed).take(most_rows).map(|map| &**map).collect();
    let written = frame.order.and_then(|order| columns::chosen(&rows, order).ok());
    let of_kind = || Some(views::columns(kind?, columns::all(&rows)));
    let mut keys = written.or_else(of_kind).unwrap_or_else(|| columns::all(&rows));
    keys.retain(|key| rows.iter().any(|row| !cell(rhai, &row[*key], 1, None).is_empty()));
    let width = frame.width.unwrap_or(usize::MAX);
    for count in (1..=keys.len().min(width)).rev() {
        let shown = with_result(&keys, count);
        let table = table(rhai, &rows, kind, &shown, frame)?;
        if count > 1 && table.width() > width {
            continue;
        }
        let mut text = table.to_text();
        if items.len() > rows.len() {
            let rest = if passed > 0 { "earlier row" } else { "more row" };
            text.push(
                Style::Faint,
                format!("\n… and {}", count_of(items.len() - rows.len(), rest)),
            );
        }
        keys.retain(|key| !shown.contains(key));
        if !keys.is_empty() {
            text.push(Style::Faint, format!("\nnot shown: {}", keys.join(", ")));
        }
        return Ok(Some(text));
    }
    Ok(None)
}

/// The first `count` keys, of which the last gives way to the result if that is not among them.
fn with_result<'a>(keys: &[&'a str], count: usize) -> Vec<&'a str> {
    let mut shown = keys[..count].to_vec();
    let result = RESULTS.into_iter().find(|result| keys.contains(result));
    if let Some(result) = result.filter(|result| !shown.contains(result)) {
        shown[count - 1] = result;
    }
    shown
}

fn table<'a>(
    rhai: &NativeCallContext,
    rows: &[&Map],
    kind: Option<RecordKind>,
    keys: &[&'a str],
    frame: Frame,
) -> lisp::Result<Table> {
    let heading = |key: &&str| {
        let is_number = |value: &Dynamic| notation::number(rhai, value).is_some();
        let is_numeric = rows.iter().any(|row| row.get(*key).is_some_and(is_number));
        let title = frame.language.pick((*key).into(), spelling::key_in_lisp(key)).into_owned();
        (title, if is_numeric { Align::Right } else { Align::Left })
    };
    let headings = keys.iter().map(heading);
    let mut table =
        if frame.width.is_some() { Table::new(headings) } else { Table::uncut(headings) };
    let own = kind.map(RecordKind::headings).unwrap_or_default();
    let column = |&key: &&'a str| {
        let format = own.iter().find(|it| it.key == key).map_or(Format::Plain, |it| it.format);
        (key, format, decimals(rows.iter().filter_map(|row| row.get(key)?.as_float().ok())))
    };
    let columns: Vec<_> = keys.iter().map(column).collect();
    for row in rows {
        guard::check()?;
        table.add_row(columns.iter().map(|&(key, format, places)| {
            let plain = |value| cell(rhai, value, frame.most(MOST_IN_CELL), places);
            let filled = |value| views::cell(format, value).unwrap_or_else(|| plain(value));
            row.get(key).map(filled).unwrap_or_default()
        }));
    }
    Ok(table)
}

/// How many decimals a column of floats gets, so that they line up: all that were written, and of
/// a long quotient enough for four digits. None if that would take too many.
fn decimals(floats: impl Iterator<Item = f64>) -> Option<usize> {
    const MOST_WRITTEN: usize = 6;
    const MOST: usize = 12;
    let needed = |float: f64| match float.to_string().split_once('.') {
        Some((_, decimals)) if decimals.len() <= MOST_WRITTEN => decimals.len(),
        Some(_) => ((3.0 - float.abs().log10().floor()) as usize).max(2),
        None => 1,
    };
    floats.map(needed).max().filter(|&places| places <= MOST)
}

fn cell(
    rhai: &NativeCallContext,
    value: &Dynamic,
    most_items: usize,
    places: Option<usize>,
) -> Text {
    if value.is_unit()
        || value.as_array_ref().is_ok_and(|items| items.is_empty())
        || value.as_map_ref().is_ok_and(|map| map.is_empty())
    {
        Text::new()
    } else if let Ok(text) = value.as_immutable_string_ref() {
        card(&text).map_or_else(|| Text::plain(text.as_str()), Card::to_text)
    } else if let (Ok(float), Some(places)) = (value.as_float(), places) {
        Text::styled(Style::Number, crate::report::fixed(float, places))
    } else {
        coloured(&notation::written(rhai, value, most_items), Language::Rhai)
    }
}
