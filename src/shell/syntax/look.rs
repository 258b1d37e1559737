//! Which language a text looks like, with nothing known of its names.

use super::{Kind, Language, RHAI_KEYWORDS, tokens};
use crate::lisp;

pub const INFIX: [&str; 19] = [
    "+", "-", "*", "/", "%", "**", "==", "!=", "<", ">", "<=", ">=", "&&", "||", "&", "|", "..",
    "??", "in",
];

/// The likelier language, from how the text starts. It works on unfinished text.
pub fn by_look(text: &str) -> Language {
    by_look_among(text, |word| lisp::core::find(word).is_some_and(|core| core.is_syntax()))
}

/// The same, where only the words that `is_syntax` names are the Lisp's macros and special forms.
pub fn by_look_among(text: &str, is_syntax: impl Fn(&str) -> bool) -> Language {
    let text = text.trim_start();
    let shebang = text.split_inclusive('\n').next().filter(|line| line.starts_with("#!"));
    let text = text[shebang.map_or(0, str::len)..].trim_start();
    let first = tokens(text, Language::Rhai).next();
    let is_char = first.is_some_and(|(kind, at)| kind == Kind::Char && at.len() > 1);
    let is_lisp = match text.strip_prefix('(') {
        Some(inside) => !opens_like_rhai(inside, is_syntax),
        None if text.starts_with(['[', '{']) || text.starts_with("#{") => holds_lisp(text),
        None => {
            (text.starts_with([';', '\'', '@', ':', '\\', '^']) && !is_char)
                || ["#(", "#'", "#_", "`("].iter().any(|start| text.starts_with(start))
        }
    };
    if is_lisp { Language::Lisp } else { Language::Rhai }
}

/// Whether what follows an opening parenthesis is Rhai: `max(a, b)…`, `xs.len…` or `1 + …`.
fn opens_like_rhai(inside: &str, is_syntax: impl Fn(&str) -> bool) -> bool {
    let inside = inside.trim_start_matches(['(', ' ']);
    let mut tokens = lisp::token::tokens(inside);
    let Some((Kind::Word | Kind::Quoted, head)) = tokens.next() else { return false };
    let word = &inside[head.clone()];
    let after = &inside[head.end..];
    let is_literal = lisp::looks_like_number(word) || word.starts_with('"');
    let has_field = word.find('.').is_some_and(|at| at > 0 && at + 1 < word.len())
        && !word.contains('/')
        && !is_literal;
    let has_operator = tokens.next().is_some_and(|(_, next)| INFIX.contains(&&inside[next]));
    (after.starts_with(['(', '[']) && !is_syntax(word))
        || has_field
        || (is_literal && (has_operator || word[1..].contains(['+', '*'])))
}

/// Whether a bracketed literal has a keyword, or two words with only space between them.
fn holds_lisp(text: &str) -> bool {
    let mut before = None;
    for (kind, at) in tokens(text, Language::Rhai).take(8) {
        let token = &text[at];
        let is_value = matches!(kind, Kind::Word | Kind::Quoted) && !RHAI_KEYWORDS.contains(&token);
        match before {
            Some((Kind::Open, _)) if matches!(token, ":" | "\\") => return true,
            Some((_, true)) if is_value => return true,
            _ => before = Some((kind, is_value || kind == Kind::Close)),
        }
    }
    false
}
