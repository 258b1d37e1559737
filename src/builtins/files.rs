//! Text, JSON and CSV files.

use std::path::Path;

use rhai::{Array, Dynamic, Map};
use serde_json::Value as Json;

use super::json::{parse_json, to_json};
use super::values::{list_of, map_of};
use super::{Call, CallResult, Given, builtins, columns, currencies, number_columns};
use crate::guard;
use crate::import::{AnyTable, ImportOptions};
use crate::platform::Writing;
use crate::platform::text::{Encoding, encoding_named};
use crate::track::export::{self, cell};

builtins! {
    /// All the text of a file, in the encoding that it seems to have. The option `encoding` names
    /// one, such as "windows-1251".
    read_text("path", "options?"), is_pure: true, keys: &[&["encoding"]];
    > r#"write_text("a.txt", "AS KD"); read_text("a.txt")"#
    > r#"(do (write-text "a.txt" "AS KD") (read-text "a.txt"))"# = r#""AS KD""#
    |call| Ok(read_text(call)?.into());

    /// Writes the text to a file as UTF-8, whole or not at all.
    write_text("path", "text");
    > r#"write_text("a.txt", "AS KD")"# > r#"(write-text "a.txt" "AS KD")"# = ""
    |call| write(call, &call.given(1).text()?);

    /// The paths of the files in a folder and in those inside it, in the order of their names.
    list_files("folder"), is_pure: true, result: AnyList;
    > r#"list_files(".").filter(|path| path.ends_with(".hh"))"#
    > r#"(filter #(clojure.string/ends-with? % ".hh") (list-files "."))"# = "[]"
    |call| {
        let found = call.context.platform.files.list_deeply(Path::new(&call.given(0).text()?))?;
        Ok(list_of(found, |(path, _)| path.to_string_lossy().as_ref().into()))
    };

    /// The value in a JSON file. An object is a map, and null is empty. The one option is `encoding`.
    read_json("path", "options?"), is_pure: true, keys: &[&["encoding"]];
    > r#"write_json("a.json", #{buy_in: 300}); read_json("a.json").buy_in"#
    > r#"(do (write-json "a.json" {:buy-in 300}) (:buy-in (read-json "a.json")))"# = "300"
    |call| {
        let path = call.given(0).text()?;
        Ok(parse_json(&read_text(call)?)?.map_err(|why| format!("{path} is not JSON: {why}"))?)
    };

    /// Writes the value to a file as indented JSON, whole or not at all.
    write_json("path", "value");
    > r#"write_json("a.json", sessions())"# > r#"(write-json "a.json" (sessions))"# = ""
    write_json;

    /// A record for each row of a CSV file or a workbook, keyed by the header, with every cell as
    /// text. With the option `numbers: true`, a column that holds only numbers gives numbers. The
    /// other options are `decimal`, `sheet`, `encoding` and `header_line`.
    read_csv("path", "options?"), is_pure: true, result: AnyList,
        keys: &[&["numbers", "decimal", "sheet", "encoding", "header_line"]];
    > r#"write_text("a.csv", "player;chips\nAnn;12,50"); read_csv("a.csv")"#
    > r#"(do (write-text "a.csv" "player;chips\nAnn;12,50") (read-csv "a.csv"))"#
    = r#"[#{"chips": "12,50", "player": "Ann"}]"#
    read_csv;

    /// Writes a row for each record, whole or not at all, with all their keys or the columns given.
    /// A column may lead into a map, as "fields.place" does. No cell can run as a formula.
    write_csv("path", "records", "columns?");
    > r#"write_csv("a.csv", [#{net: -5, who: "Ann"}], ["who", "net"]); lines("a.csv").to_array()"#
    > r#"(do (write-csv "a.csv" [{:net -5 :who "Ann"}] [:who :net]) (lines "a.csv"))"#
    = r#"["who,net", "Ann,-5"]"#
    write_csv;
}

/// The encoding that a reader's options name.
pub(super) fn named_encoding(options: Given) -> CallResult<Option<&'static Encoding>> {
    options.keyed()?.get("encoding").maybe(|label| Ok(encoding_named(&label.label()?)?))
}

fn read_text(call: &Call) -> CallResult<String> {
    let path = call.given(0).text()?;
    let encoding = named_encoding(call.given(1))?;

    let data = call.context.platform.files.read_data(Path::new(&path), encoding)?;
    if let Some(doubt) = &data.doubt {
        call.context.console.warn(doubt);
    }
    Ok(data.text)
}

fn write(call: &Call, contents: &str) -> CallResult {
    let files = &call.context.platform.files;
    files.write(Path::new(&call.given(0).text()?), contents.as_bytes(), Writing::Replace)?;
    Ok(Dynamic::UNIT)
}

fn write_json(call: &Call) -> CallResult {
    let mut value = call.given(1).value.clone();
    currencies::name_in_value(&mut value)?;
    write(call, &format!("{:#}\n", to_json(call.rhai, &value)?))
}

fn read_csv(call: &Call) -> CallResult {
    let mut options = ImportOptions::default();
    let given = call.given(1).keyed()?;
    for key in ["sheet", "encoding", "decimal"] {
        given.get(key).maybe(|it| Ok(options.set(key, &it.label()?)?))?;
    }
    let header_line = given.get("header_line").maybe(Given::small_int)?;
    // A decimal mark means nothing to text, so naming one asks for numbers.
    let wants_numbers =
        given.get("numbers").maybe(Given::bool)?.unwrap_or(options.decimal.is_some());

    let files = &call.context.platform.files;
    let table = AnyTable::read(files, Path::new(&call.given(0).text()?), &options, header_line)?;
    if let Some(doubt) = &table.doubt {
        call.context.console.warn(doubt);
    }

    let marks = match wants_numbers {
        true => number_columns::marks(&table, options.decimal)?,
        false => vec![None; table.headers.len()],
    };
    let mut records = Array::new();
    for row in table.rows {
        guard::check()?;
        let values = row.into_iter().zip(&marks).map(|(cell, mark)| match mark {
            Some(mark) => number_columns::value(&cell, *mark),
            None => cell.into(),
        });
        records.push(map_of(table.headers.iter().map(String::as_str).zip(values)));
    }
    Ok(records.into())
}

fn write_csv(call: &Call) -> CallResult {
    let record = |item: Given| columns::as_record(item.value).ok_or_else(|| item.wrong("a map"));
    call.given(1).maybe(Given::list)?;
    let mut records = call.given(1).each(record)?;
    let names = call.column_names(2)?;
    columns::add_nested(&mut records, names.as_deref().unwrap_or_default());

    let maps: Vec<&Map> = records.iter().collect();
    let keys = match &names {
        Some(names) => columns::chosen(&maps, names)?,
        None => columns::all(&maps),
    };
    let keys = keys.into_iter().map(str::to_owned).collect();
    let keys = currencies::name_in_sheet(&mut records, keys)?;

    let mut rows = vec![keys.iter().map(|key| cell::guard(key)).collect()];
    for record in records {
        let mut row = Vec::new();
        for key in &keys {
            row.push(csv_cell(call, record.get(key.as_str()).unwrap_or(&Dynamic::UNIT))?);
        }
        rows.push(row);
    }
    write(call, &export::marked(&export::lines(rows.into_iter())?))
}

fn csv_cell(call: &Call, value: &Dynamic) -> CallResult<String> {
    // What `read_csv` gave as "-5" must be a number in the spreadsheet again.
    let is_number = |text: &str| {
        let digits = text.strip_prefix('-').unwrap_or(text);
        digits.starts_with(|c: char| c.is_ascii_digit())
            && digits.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',')
    };
    Ok(match to_json(call.rhai, value)? {
        Json::Null => String::new(),
        Json::String(text) if is_number(&text) => text,
        Json::String(text) => cell::guard(&text),
        other => cell::guard_within(&other.to_string()),
    })
}
