//! Tokens of either language, for half-typed text: colours and brackets.

use std::ops::Range;

use crate::lisp;
pub use crate::lisp::token::Kind;
use crate::report::Style;
use crate::shell::Language;
use crate::source::MOST_NESTING;

pub const RHAI_KEYWORDS: [&str; 25] = [
    "as", "break", "catch", "const", "continue", "do", "else", "export", "false", "fn", "for",
    "global", "if", "import", "in", "let", "loop", "private", "return", "switch", "this", "throw",
    "true", "try", "while",
];

/// In Rhai, a [`Kind::Prefix`] is one character of an operator, or other punctuation.
pub fn tokens(
    text: &str,
    language: Language,
) -> Box<dyn Iterator<Item = (Kind, Range<usize>)> + '_> {
    if language == Language::Lisp {
        return Box::new(lisp::token::tokens(text));
    }
    let mut end = 0;
    Box::new(std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        let (kind, length) = rhai_token(rest, 0)?;
        end = start + length;
        Some((kind, start..end))
    }))
}

pub fn is_rhai_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `templates` counts the backtick strings around `text`.
fn rhai_token(text: &str, templates: usize) -> Option<(Kind, usize)> {
    let line_end = || text.find('\n').unwrap_or(text.len());
    let word_end =
        |from: usize| from + text[from..].find(|c| !is_rhai_word(c)).unwrap_or(text.len() - from);
    let or_unfinished = |kind: Kind, end: Option<usize>| {
        end.map_or((Kind::Unfinished, text.len()), |end| (kind, end))
    };
    let mut chars = text.chars();
    Some(match (chars.next()?, chars.next()) {
        ('/', Some('/')) | ('#', Some('!')) => (Kind::Comment, line_end()),
        ('/', Some('*')) => or_unfinished(Kind::Comment, block_comment_end(text)),
        ('(' | '[' | '{', _) => (Kind::Open, 1),
        ('#', Some('{')) => (Kind::Open, 2),
        (')' | ']' | '}', _) => (Kind::Close, 1),
        ('#', Some('#' | '"')) if text.trim_start_matches('#').starts_with('"') => {
            let hashes = text.len() - text.trim_start_matches('#').len();
            or_unfinished(
                Kind::Quoted,
                text[hashes + 1..]
                    .find(&format!("\"{}", &text[..hashes]))
                    .map(|at| at + 2 * hashes + 2),
            )
        }
        ('`', _) => or_unfinished(Kind::Quoted, template_end(text, templates)),
        ('"', _) => or_unfinished(Kind::Quoted, string_end(text)),
        ('\'', Some('\\')) => (
            Kind::Char,
            text.get(3..line_end()).and_then(|rest| rest.find('\'')).map_or(1, |at| at + 4),
        ),
        ('\'', Some(c)) if chars.next() == Some('\'') => (Kind::Char, c.len_utf8() + 2),
        ('0'..='9', _) => match text[word_end(0)..].strip_prefix('.') {
            Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => {
                (Kind::Word, word_end(word_end(0) + 1))
            }
            _ => (Kind::Word, word_end(0)),
        },
        (c, _) if is_rhai_word(c) => (Kind::Word, word_end(0)),
        (c, _) => (Kind::Prefix, c.len_utf8()),
    })
}

/// A string that lacks its quote ends with its line, unless a backslash carries it on.
fn string_end(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return Some(at + 1),
            b'\n' => return Some(at),
            b'\\' => drop(bytes.next()?),
            _ => {}
        }
    }
    Some(text.len())
}

fn block_comment_end(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut at = 2;
    let mut depth = 1;
    while depth > 0 {
        (at, depth) = match bytes.get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}

fn template_end(text: &str, templates: usize) -> Option<usize> {
    const MOST_TEMPLATES: usize = 50;
    let mut rest = &text[1..];
    loop {
        rest = &rest[rest.find(['`', '$'])?..];
        if let Some(after) = rest.strip_prefix('`') {
            return Some(text.len() - after.len());
        }
        let mut depth = usize::from(rest.starts_with("${") && templates < MOST_TEMPLATES);
        rest = &rest[1 + depth..];
        while depth > 0 {
            rest = rest.trim_start();
            let (kind, length) = rhai_token(rest, templates + 1)?;
            depth = depth + usize::from(kind == Kind::Open) - usize::from(kind == Kind::Close);
            rest = &rest[length..];
        }
    }
}

/// Rhai refuses a shebang, and a doc comment that no function follows. This makes them ordinary
/// comments, and leaves every position as it was.
pub fn with_plain_comments(text: &str) -> String {
    let mut plain = text.to_owned();
    let mut comments = Vec::new();
    for (kind, at) in tokens(text, Language::Rhai).chain([(Kind::Close, 0..0)]) {
        if kind == Kind::Comment {
            comments.push(at);
            continue;
        }
        let is_function = matches!(&text[at], "fn" | "private");
        for comment in comments.drain(..) {
            let start = comment.start;
            match text[comment].as_bytes() {
                [b'#', b'!', next, ..] if next.is_ascii() => {
                    plain.replace_range(start..start + 3, "// ")
                }
                [b'/', b'/', b'/', ..] | [b'/', b'*', b'*', _, _, ..] if !is_function => {
                    plain.replace_range(start + 2..start + 3, " ")
                }
                _ => {}
            }
        }
    }
    plain
}

/// The first bracket of Rhai source that lies past the limit on nesting.
pub fn too_deep(text: &str) -> Option<Range<usize>> {
    let mut depth = 0usize;
    let found = tokens(text, Language::Rhai).find(|(kind, _)| {
        depth = (depth + usize::from(*kind == Kind::Open))
            .saturating_sub(usize::from(*kind == Kind::Close));
        depth > MOST_NESTING
    });
    found.map(|(_, at)| at)
}

/// All of `text`, in pieces that each have a style.
pub fn styled(text: &str, language: Language) -> Vec<(Style, &str)> {
    let mut pieces = Vec::new();
    let mut end = 0;
    let mut before = "";
    for (kind, at) in tokens(text, language) {
        let token = &text[at.clone()];
        let is_called = language.pick(text[at.end..].starts_with('('), before.ends_with('('));
        let is_syntax = || match language {
            Language::Rhai => RHAI_KEYWORDS.contains(&token),
            Language::Lisp => {
                token.starts_with(':')
                    || (is_called && lisp::core::find(token).is_some_and(|core| core.is_syntax()))
            }
        };
        let style = match kind {
            Kind::Comment => Style::Faint,
            Kind::Quoted | Kind::Unfinished | Kind::Char => Style::Quoted,
            Kind::Word
                if lisp::looks_like_number(token) || matches!(token, "true" | "false" | "nil") =>
            {
                Style::Number
            }
            Kind::Prefix
                if token == "-" && text[at.end..].starts_with(|c: char| c.is_ascii_digit()) =>
            {
                Style::Number
            }
            Kind::Word if is_syntax() => Style::Keyword,
            Kind::Word if is_called => Style::Code,
            _ => Style::Plain,
        };
        pieces.extend([(Style::Plain, &text[end..at.start]), (style, token)]);
        (end, before) = (at.end, token);
    }
    pieces.push((Style::Plain, &text[end..]));
    pieces
}

/// The brackets that are still open at the end of `text`, outermost first.
pub fn open_brackets(text: &str, language: Language) -> Vec<Range<usize>> {
    let mut open = Vec::new();
    for (kind, at) in tokens(text, language) {
        match kind {
            Kind::Open => open.push(at),
            Kind::Close => drop(open.pop()),
            _ => {}
        }
    }
    open
}

/// Where the partner is of the bracket at or just before `cursor`.
pub fn partner(text: &str, language: Language, cursor: usize) -> Option<usize> {
    let mut open = Vec::new();
    let mut found = None;
    for (kind, at) in tokens(text, language) {
        if kind == Kind::Open {
            open.push(at.end - 1);
        } else if kind == Kind::Close
            && let Some(start) = open.pop()
        {
            if at.end == cursor {
                return Some(start);
            }
            found = found
                .or((at.start == cursor).then_some(start))
                .or((start == cursor).then_some(at.start));
        }
    }
    found
}
