//! The Lisp's lexer. It never fails, so the prompt can use it on half-typed text.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// `(`, `[`, `{`, `#(` or `#{`.
    Open,
    Close,
    /// What applies to the next form: `'`, `` ` ``, `~`, `~@`, `@`, `^`, `#_` or `#'`.
    Prefix,
    /// A string or a regular expression.
    Quoted,
    /// The same without its closing quote.
    Unfinished,
    Char,
    /// A number, keyword or symbol.
    Word,
    Comment,
}

pub fn tokens(text: &str) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start_matches(is_blank);
        let start = text.len() - rest.len();
        let (kind, length) = first_token(rest)?;
        end = start + length;
        Some((kind, start..end))
    })
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '\u{feff}')
}

pub fn ends_word(c: char) -> bool {
    is_blank(c) || "()[]{}\";@^`~\\".contains(c)
}

fn first_token(text: &str) -> Option<(Kind, usize)> {
    let word_end = |from: usize| from + text[from..].find(ends_word).unwrap_or(text.len() - from);
    let mut chars = text.chars();
    Some(match (chars.next()?, chars.next()) {
        (';', _) | ('#', Some('!')) => (Kind::Comment, text.find('\n').unwrap_or(text.len())),
        ('(' | '[' | '{', _) => (Kind::Open, 1),
        ('#', Some('(' | '{')) => (Kind::Open, 2),
        (')' | ']' | '}', _) => (Kind::Close, 1),
        ('~', Some('@')) | ('#', Some('_' | '\'')) => (Kind::Prefix, 2),
        ('\'' | '`' | '~' | '@' | '^', _) => (Kind::Prefix, 1),
        ('"', _) => quoted(text, 1),
        ('#', Some('"')) => quoted(text, 2),
        ('\\', next) => (Kind::Char, word_end(1 + next.map_or(0, char::len_utf8))),
        _ => (Kind::Word, word_end(0)),
    })
}

fn quoted(text: &str, from: usize) -> (Kind, usize) {
    let mut bytes = text.bytes().enumerate().skip(from);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return (Kind::Quoted, at + 1),
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    (Kind::Unfinished, text.len())
}
