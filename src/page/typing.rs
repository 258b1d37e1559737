//! What an editor must know at once, even while an entry runs. `ending` is that of the pinned
//! language, or empty.

use serde_json::{Value as Json, json};

use super::wire;
use crate::prompt::Typing;

fn typing(ending: &str) -> Typing {
    Typing { pinned: wire::language(ending) }
}

/// `[[class, length], …]`, with lengths in UTF-16 units as the browser counts them.
pub fn styled(before_cursor: &str, after_cursor: &str, ending: &str) -> String {
    let text = [before_cursor, after_cursor].concat();
    let pieces = typing(ending).styled(&text, Some(before_cursor.len())).into_iter();
    let sized = pieces.map(|(style, it)| json!([wire::class(style), it.encode_utf16().count()]));
    sized.collect::<Json>().to_string()
}

/// Whether Enter should run the text.
pub fn is_finished(text: &str, ending: &str) -> bool {
    typing(ending).is_finished(text)
}

/// How many spaces indent the line after `before`, less `closing` levels.
pub fn indentation(before: &str, closing: usize, ending: &str) -> Option<usize> {
    typing(ending).indentation(before, closing)
}
