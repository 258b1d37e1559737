//! Text in a cell, made harmless to spreadsheets and terminals in a way that can be reversed.

use crate::report::printable;
use crate::track::FieldValue;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Where a spreadsheet that was not told of our commas starts a new cell, quotes or not.
const OTHER_SEPARATORS: [char; 3] = [';', '\t', '\n'];

fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

/// Puts an apostrophe before a formula, and spells control characters as `\u001b`.
pub fn guard(text: &str) -> String {
    let spelt = text.replace("\\u", "\\u005cu").replace('\r', "\\u000d");
    format!("{}{}", if is_formula(text) { "'" } else { "" }, guard_within(&spelt))
}

/// The same but for the start, so that it also suits JSON.
pub fn guard_within(text: &str) -> String {
    let mut guarded = String::with_capacity(text.len());
    let mut could_start_cell = false;
    for c in printable(text).chars() {
        match could_start_cell && FORMULA_STARTS.contains(&c) {
            true => guarded.push_str(&format!("\\u{:04x}", u32::from(c))),
            false => guarded.push(c),
        }
        could_start_cell = OTHER_SEPARATORS.contains(&c) || (could_start_cell && " \"".contains(c));
    }
    guarded
}

/// A cell as it stands in a line.
pub fn in_line(cell: &str) -> std::borrow::Cow<'_, str> {
    let needs_quotes = cell.contains([',', '"', '\r']) || cell.contains(OTHER_SEPARATORS);
    if needs_quotes { format!("\"{}\"", cell.replace('"', "\"\"")).into() } else { cell.into() }
}

/// Text that would be read as another type gets quotes of its own.
pub fn write_field(value: &FieldValue) -> String {
    let json = || guard_within(&serde_json::to_string(value).unwrap_or_default());
    match value {
        FieldValue::Text(text) => {
            Some(guard(text)).filter(|cell| read_field(cell) == *value).unwrap_or_else(json)
        }
        _ => json(),
    }
}

pub fn read_field(cell: &str) -> FieldValue {
    // A spreadsheet saves `true` as `TRUE`.
    let truth = cell.to_lowercase().parse().map(FieldValue::Bool).ok();
    truth
        .or_else(|| serde_json::from_str(cell).ok())
        .unwrap_or_else(|| FieldValue::Text(restore(cell)))
}

/// What [`guard`] was given, if it could have written this cell; else the cell as it is.
pub fn unguarded(cell: &str) -> String {
    Some(restore(cell))
        .filter(|text| text == cell || guard(text) == cell)
        .unwrap_or_else(|| cell.into())
}

pub fn restore(cell: &str) -> String {
    let text = cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell);
    let mut pieces = text.split("\\u");
    let mut restored = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let code = piece.get(..4).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        match code.and_then(char::from_u32) {
            Some(c) => restored.extend([c.encode_utf8(&mut [0; 4]), &piece[4..]]),
            None => restored.extend(["\\u", piece]),
        }
    }
    restored
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guarded_text_is_harmless_and_comes_back() {
        assert_eq!(
            ["=1+1", "'-x", "'tis", "a\x1b"].map(guard),
            ["'=1+1", "''-x", "'tis", "a\\u001b"]
        );
        assert_eq!(in_line(&guard("a; =1\n@b")), "\"a; \\u003d1\n\\u0040b\"");
        for text in
            ["a;=1", "=1+1", "'=x", "'", "C:\\users", "\\u0041", "a\r\n\x1b[2J\u{202e}", "\\\x07"]
        {
            assert_eq!(restore(&guard(text)), text);
        }
    }
}
