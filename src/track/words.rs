//! Comparing and quoting what people type.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::platform::terminal_or_page;
use crate::platform::text::one_line;
use crate::suggest::nearest;

/// For warnings, which the page also shows under its forms.
pub const UNDO: &str = terminal_or_page("undo()", "undo");
pub const AS_HOME: &str = terminal_or_page("with home_currency(\"CODE\")", "as the home currency");

/// `text` with full-width characters, no-break spaces and loose accents in their usual form.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { Cow::Borrowed(text) } else { Cow::Owned(text.nfkc().collect()) }
}

/// `text` as it would be typed: accents joined to their letters, and no no-break spaces.
pub fn composed(text: &str) -> String {
    let spaced = text.replace(['\u{a0}', '\u{202f}'], " ");
    if spaced.is_ascii() { spaced } else { spaced.nfc().collect() }
}

/// What two spellings of one name have in common.
pub fn folded(name: &str) -> String {
    let name = plain(name);
    name.trim().trim_end_matches('.').trim_end().to_lowercase()
}

/// A keyword without regard to case, spaces or punctuation.
pub fn keyword(text: &str) -> String {
    plain(text).chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The words of `text`, in lower case.
pub fn words_of(text: &str) -> Vec<String> {
    let text = plain(text);
    let pieces = text.split(|c: char| !c.is_alphanumeric());
    pieces.filter(|it| !it.is_empty()).map(str::to_lowercase).collect()
}

/// "a; b; c; d; e; and 2 more", for names that may have commas in them.
pub fn first_few(names: &[String]) -> String {
    const MOST: usize = 5;
    let more = (names.len() > MOST).then(|| format!("and {} more", names.len() - MOST));
    names.iter().take(MOST).cloned().chain(more).collect::<Vec<_>>().join("; ")
}

/// Whether `word` is one of the space-separated `words`.
pub fn is_among(word: &str, words: &str) -> bool {
    !word.is_empty() && words.contains(word) && words.split(' ').any(|known| known == word)
}

/// `text` in quotes, cut short if it is long.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// The first few of `names`, with commas between them.
pub fn listed<S: AsRef<str>>(names: &[S]) -> String {
    const MOST: usize = 20;
    let shown = names.iter().take(MOST).map(|name| name.as_ref().chars().take(40).collect());
    let more = (names.len() > MOST).then(|| format!("and {} more", names.len() - MOST));
    one_line(&shown.chain(more).collect::<Vec<String>>().join(", ")).into_owned()
}

/// The way out of a misspelling: the nearest of `known`, or else all of them.
pub fn choices<S: AsRef<str>>(typed: &str, known: &[S]) -> String {
    match nearest(typed, known) {
        Some(near) => format!("did you mean {}?", near.as_ref()),
        None => format!("choose from {}", listed(known)),
    }
}
