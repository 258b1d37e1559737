//! What an editor must know at once, even while an entry runs. `ending` is that of the pinned
//! language, or empty.

use super::wire;
use crate::prompt::Typing;
use crate::shell::Language;

fn typing(ending: &str) -> Typing {
    Typing { pinned: [Language::Rhai, Language::Lisp].into_iter().find(|it| it.ending() == ending) }
}

/// `[[class, length], …]`, with lengths in UTF-16 units as the browser counts them.
pub fn styled(before_cursor: &str, after_cursor: &str, ending: &str) -> String {
    let text = [before_cursor, after_cursor].concat();
    let pieces = typing(ending).styled(&text, Some(before_cursor.len())).into_iter();
    let sized = pieces.map(|(style, it)| (wire::class(style), it.encode_utf16().count()));
    wire::json(&sized.into_iter().collect::<Vec<_>>())
}

/// Whether Enter should run the text.
pub fn is_finished(text: &str, ending: &str) -> bool {
    typing(ending).is_finished(text)
}

/// How many spaces indent the line after `before`, less `closing` levels.
pub fn indentation(before: &str, closing: usize, ending: &str) -> Option<usize> {
    typing(ending).indentation(before, closing)
}
