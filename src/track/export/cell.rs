//! Text in a cell, made harmless to spreadsheets and terminals in a way that can be reversed.

use crate::report::printable;

fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}

/// Puts an apostrophe before a formula, and spells control characters as `\u001b`.
pub fn guard(text: &str) -> String {
    let spelt = text.replace("\\u", "\\u005cu").replace('\r', "\\u000d");
    format!("{}{}", if is_formula(text) { "'" } else { "" }, printable(&spelt))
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
        for text in ["=1+1", "'=x", "'", "C:\\users", "\\u0041", "a\r\n\x1b[2J\u{202e}", "\\\x07"] {
            assert_eq!(restore(&guard(text)), text);
        }
    }
}
