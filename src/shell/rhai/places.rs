//! From Rhai's lines and columns to places in a source.

use std::rc::Rc;

use rhai::Position;

use crate::shell::{Language, syntax};
use crate::source::{Source, Span};

/// The token at a position.
pub fn span(source: Option<&Rc<Source>>, position: Position) -> Option<Span> {
    let source = source?;
    let text = &source.text;
    let line_start: usize =
        text.split_inclusive('\n').take(position.line()? - 1).map(str::len).sum();
    let line = text[line_start..].lines().next().unwrap_or("");
    let before = line.chars().take(position.position().unwrap_or(1) - 1);
    let column: usize = before.map(char::len_utf8).sum();
    let length =
        syntax::tokens(&line[column..], Language::Rhai).next().map_or(0, |(_, token)| token.end);
    Some(Span::new(source, line_start + column..line_start + column + length))
}
