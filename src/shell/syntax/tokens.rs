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

/// The tokens of a text, but for its comments, and how they nest.
pub struct Tokens<'a> {
    pub text: &'a str,
    pub all: Vec<(Kind, Range<usize>)>,
    /// For each token, the last one of the form that it begins. An unclosed one ends after all.
    ends: Vec<usize>,
    /// For each token, the bracket that it is in.
    parents: Vec<Option<usize>>,
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a str, language: Language) -> Self {
        let all: Vec<_> = tokens(text, language).filter(|it| it.0 != Kind::Comment).collect();
        let mut open = Vec::new();
        let mut ends = Vec::new();
        let mut parents = Vec::new();
        for (index, (kind, _)) in all.iter().enumerate() {
            ends.push(if *kind == Kind::Open { all.len() } else { index });
            parents.push(open.last().copied());
            match kind {
                Kind::Open => open.push(index),
                Kind::Close if let Some(opener) = open.pop() => ends[opener] = index,
                _ => {}
            }
        }
        Self { text, all, ends, parents }
    }

    pub fn word(&self, index: usize) -> &'a str {
        self.all.get(index).map_or("", |(_, at)| &self.text[at.clone()])
    }

    pub fn end_of(&self, index: usize) -> usize {
        self.ends.get(index).copied().unwrap_or(index)
    }

    pub fn is_outermost(&self, index: usize) -> bool {
        self.parents[index].is_none()
    }

    /// The end of the brackets around a token.
    pub fn end_around(&self, index: usize) -> usize {
        self.parents[index].map_or(self.all.len(), |parent| self.ends[parent])
    }

    pub fn bytes(&self, first: usize, last: usize) -> Range<usize> {
        let at = |index: usize| {
            self.all.get(index).map_or(self.text.len()..self.text.len(), |it| it.1.clone())
        };
        at(first).start..at(last).end
    }

    /// The first token of each form in the brackets that open at `index`.
    pub fn children(&self, index: usize) -> Vec<usize> {
        let next = |child: &usize| Some(self.end_of(*child) + 1);
        let inside =
            std::iter::successors(Some(index + 1), next).take_while(|it| *it <= self.end_of(index));
        inside.filter(|child| self.all.get(*child).is_some_and(|it| it.0 != Kind::Close)).collect()
    }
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
            let closer = text[hashes + 1..].find(&format!("\"{}", &text[..hashes]));
            or_unfinished(Kind::Quoted, closer.map(|at| at + 2 * hashes + 2))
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
        let is_before_digit = text[at.end..].starts_with(|c: char| c.is_ascii_digit());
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
            Kind::Word if lisp::looks_like_number(token) => Style::Number,
            Kind::Word if matches!(token, "true" | "false" | "nil") => Style::Number,
            Kind::Prefix if token == "-" && is_before_digit => Style::Number,
            Kind::Word if is_syntax() => Style::Keyword,
            Kind::Word if is_called => Style::Code,
            _ => Style::Plain,
        };
        pieces.extend([(Style::Plain, &text[end..at.start]), (style, token)]);
        end = at.end;
        before = token;
    }
    pieces.push((Style::Plain, &text[end..]));
    pieces
}

/// The brackets that are still open at the end of `text`, outermost first.
pub fn open_brackets(text: &str, language: Language) -> Vec<Range<usize>> {
    let Tokens { all, ends, .. } = Tokens::of(text, language);
    all.iter().zip(ends).filter(|(_, end)| *end == all.len()).map(|(it, _)| it.1.clone()).collect()
}

/// Where the partner is of the bracket at or just before `cursor`.
pub fn partner(text: &str, language: Language, cursor: usize) -> Option<usize> {
    let Tokens { all, ends, .. } = Tokens::of(text, language);
    let opens = all.iter().zip(ends).filter(|((kind, _), _)| *kind == Kind::Open);
    let pairs = opens.filter_map(|((_, at), end)| Some((at.end - 1, all.get(end)?.1.start)));
    let mut both_ways = pairs.clone().flat_map(|(open, close)| [(open, close), (close, open)]);
    let just_closed = pairs.clone().find(|(_, close)| close + 1 == cursor).map(|(open, _)| open);
    just_closed.or_else(|| Some(both_ways.find(|(one, _)| *one == cursor)?.1))
}
