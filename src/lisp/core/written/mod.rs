//! The part of the library that is written in the Lisp itself.
//!
//! Start-up must stay short, so a file is only indexed, and each definition is compiled when it is
//! first used. For that, its name, its help and its parameters have a line each, in this order.

use super::{Body, Definition, define};

pub const CONTROL: &str = include_str!("control.clj");
pub const COLLECTIONS: &str = include_str!("collections.clj");
pub const SEQUENCES: &str = include_str!("sequences.clj");
pub const MAPS: &str = include_str!("maps.clj");
pub const TEXT: &str = include_str!("text.clj");
pub const FUNCTIONS: &str = include_str!("functions.clj");
pub const CODE: &str = include_str!("code.clj");

pub fn index(file: &'static str) -> Vec<Definition> {
    file.split("\n(").skip(1).filter_map(definition).collect()
}

/// `form` lacks its opening parenthesis.
fn definition(form: &'static str) -> Option<Definition> {
    let (head, rest) = form.split_once('\n')?;
    let (definer, name) = head.trim_end().split_once(' ')?;
    let (doc, code) = rest.split_once('\n')?;
    let doc = doc.trim().strip_prefix('"')?.strip_suffix('"')?;
    let code = code.trim().strip_suffix(')')?;
    let params = code.lines().next()?.strip_prefix('[')?.strip_suffix(']')?;
    let body = if definer == "defmacro" { Body::Macro(code) } else { Body::Written(code) };
    Some(define(name, params, doc, body))
}

#[cfg(test)]
mod tests {
    use super::super::TOPICS;
    use super::*;
    use crate::lisp::read_unplaced;

    #[test]
    fn the_index_misses_no_definition() {
        for topic in &TOPICS {
            assert_eq!(index(topic.written).len(), read_unplaced(topic.written).unwrap().len());
        }
    }
}
