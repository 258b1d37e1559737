//! The parts of Clojure and Java that this Lisp lacks, and what to use in their place.

use crate::lisp::Error;

/// Paragraphs of advice, each followed by its names. One that ends in `…` is how some names begin.
const TABLE: &str = include_str!("left_out.txt");

/// The advice for a name, which may be empty; none if the name is not in the table.
fn advice(name: &str) -> Option<&'static str> {
    let name =
        ["clojure.core/", "java.lang."].iter().fold(name, |name, it| name.trim_start_matches(it));
    let is_it = |known: &str| {
        known.strip_suffix('…').map_or(known == name, |start| name.starts_with(start))
    };
    let mut paragraphs = TABLE.split("\n\n").filter_map(|paragraph| paragraph.split_once('\n'));
    let (advice, _) = paragraphs.find(|(_, names)| names.split_whitespace().any(is_it))?;
    Some(advice.trim_start_matches([';', ' ']))
}

/// Whether the name is that of a static member, such as `java.lang.Math/PI`.
pub fn is_of_class(name: &str) -> bool {
    let class = name.split('/').next().unwrap_or(name).rsplit('.').next().unwrap_or(name);
    name.contains('/') && class.starts_with(char::is_uppercase)
}

pub fn includes(name: &str) -> bool {
    name.starts_with('.') || is_of_class(name) || advice(name).is_some()
}

/// "`what` is not supported", with the advice for `name`.
pub fn error(what: impl std::fmt::Display, name: &str) -> Error {
    let advice = advice(name).filter(|advice| !advice.is_empty());
    Error::unsupported(what)
        .with_help(advice.unwrap_or("the function reference lists all that is here"))
}
