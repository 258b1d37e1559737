//! How a name or a key of one language is written in the other.

use std::borrow::Cow;

/// `contains-round?` as `contains_round`; none if Rhai cannot spell the name.
pub fn in_rhai(lisp_name: &str) -> Option<String> {
    let unmarked = lisp_name.strip_suffix(MARKS).unwrap_or(lisp_name);
    Some(unmarked.replace('-', "_")).filter(|name| rhai::is_valid_identifier(name))
}

/// `card_average` as `card-average`.
pub fn in_lisp(rhai_name: &str) -> String {
    rhai_name.replace('_', "-")
}

/// The library `house-rules` is in the file `house_rules`, as in Clojure.
pub fn in_file_name(library: &str) -> String {
    library.replace('-', "_")
}

const MARKS: [char; 2] = ['?', '!'];

/// Whether a Lisp name ends in a mark that Rhai's spelling drops.
pub fn is_marked(lisp_name: &str) -> bool {
    lisp_name.ends_with(MARKS)
}

/// A map's key as a keyword's name.
pub fn key_in_lisp(key: &str) -> Cow<'_, str> {
    respelt(key, '_', "-")
}

/// A keyword's name as a map's key.
pub fn key_in_rhai(keyword: &str) -> Cow<'_, str> {
    respelt(keyword, '-', "_")
}

/// Only keys that look like field names change: "Mary-Ann" and "2026-01" are data.
fn respelt<'a>(key: &'a str, from: char, to: &str) -> Cow<'a, str> {
    let is_field = key.starts_with(char::is_lowercase)
        && key.chars().all(|c| c == from || c.is_lowercase() || c.is_ascii_digit());
    if is_field && key.contains(from) { key.replace(from, to).into() } else { key.into() }
}
