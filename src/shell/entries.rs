//! Where one entry ends and the next begins.

use super::Language;
pub use super::detect::by_look;
use super::syntax::{Kind, tokens};

/// Follows an entry as its lines come in, without lexing any of them twice.
#[derive(Default)]
pub struct Scanner {
    language: Option<Language>,
    /// How much of the text is settled.
    scanned: usize,
    /// Stands in for a string or comment that is still open where the settled text ends.
    open: String,
    /// The closers that are still owed.
    owed: Vec<char>,
    ends_in_operator: bool,
    has_block: bool,
}

impl Scanner {
    pub fn new(pinned: Option<Language>) -> Self {
        Self { language: pinned, ..Self::default() }
    }

    /// Whether the entry ends here. `entry` is all of it so far, without its last line end.
    /// `is_carried_on` is asked only if the answer depends on what follows.
    pub fn is_complete(&mut self, entry: &str, is_carried_on: impl FnOnce() -> bool) -> bool {
        let code = entry.strip_prefix(":explain ").unwrap_or(entry);
        let is_blank_line = |line: &str| line.trim_start().is_empty();
        if self.scanned > 0
            && self.open.is_empty()
            && code.get(self.scanned..).is_some_and(is_blank_line)
        {
            self.scanned = code.len();
            return false;
        }
        let is_rhai = self.language.unwrap_or_else(|| by_look(code)) == Language::Rhai;
        is_command(code)
            || code.trim().is_empty()
            || !(self.needs_more(code) || (is_rhai && is_carried_on()))
    }

    fn needs_more(&mut self, text: &str) -> bool {
        let language = self.language.unwrap_or_else(|| by_look(text));
        // A lone bracket says little, so the guess is kept only once there is more to go by.
        if text.len() > 80 || self.language.is_some() {
            self.language = Some(language);
        } else {
            *self = Self::default();
        }
        let new = std::mem::take(&mut self.open) + &text[self.scanned..];
        self.scanned = text.len();
        for (kind, at) in tokens(&new, language) {
            let token = &new[at];
            match kind {
                Kind::Unfinished => {
                    self.open = stand_in(token, language).to_owned();
                    return true;
                }
                Kind::Open if token.ends_with('(') => self.owed.push(')'),
                Kind::Open if token == "[" => self.owed.push(']'),
                Kind::Open => self.owed.push('}'),
                // A wrong closer cannot be mended by more lines, so let the error show.
                Kind::Close if self.owed.pop() != token.chars().next() => return false,
                _ => {}
            }
            if kind != Kind::Comment {
                self.has_block |= matches!(token, "{" | ";");
                self.ends_in_operator = kind == Kind::Prefix
                    && (language == Language::Lisp || "+-*/%=&|.,<>".contains(token));
            }
        }
        let first_word = text.split_whitespace().next().unwrap_or("");
        let awaits_block = language == Language::Rhai
            && !self.has_block
            && matches!(first_word, "fn" | "if" | "for" | "while");
        let is_lisp_name = first_word == text.trim() && !first_word.ends_with(['.', '\'', '`']);
        !self.owed.is_empty() || ((self.ends_in_operator || awaits_block) && !is_lisp_name)
    }
}

/// The shortest text that leaves the lexer where an unfinished token does, at the end of a line.
fn stand_in(token: &str, language: Language) -> &str {
    let hashes = &token[..token.len() - token.trim_start_matches('#').len()];
    let (opener, closer) = match &token.as_bytes()[hashes.len()..] {
        [b'/', ..] => ("/*", "*/".to_owned()),
        [b'`', ..] => ("`", "`".to_owned()),
        _ if language == Language::Lisp => ("\"", "\"".to_owned()),
        _ if hashes.is_empty() => ("\"\\", "\"".to_owned()),
        _ => (&token[..=hashes.len()], format!("\"{hashes}")),
    };
    // Inside a nested comment or a `${…}`, one closer is not enough.
    let is_nested =
        tokens(&format!("{token}\n{closer}"), language).any(|(kind, _)| kind == Kind::Unfinished);
    if is_nested { token } else { opener }
}

/// Whether the text after a complete Rhai entry carries it on, as `.map(…)` and `else` do.
pub fn carries_on(next: &str) -> bool {
    let next = next.trim_start();
    let starts_with_word = |word: &str| {
        next.strip_prefix(word).is_some_and(|rest| !rest.starts_with(super::syntax::is_rhai_word))
    };
    [".", "?.", "&&"].iter().any(|start| next.starts_with(start))
        || starts_with_word("else")
        || starts_with_word("catch")
}

/// Whether a line is a command, such as `:help`. A command always ends with its line.
pub fn is_command(text: &str) -> bool {
    text.trim_start()
        .strip_prefix(':')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '?'))
}

/// The first entry of `text`, and what follows its line end. An unfinished entry takes it all.
pub fn split_first(text: &str, pinned: Option<Language>) -> (&str, Option<&str>) {
    let mut scanner = Scanner::new(pinned);
    let mut cuts = text.match_indices('\n').map(|(end, _)| (&text[..end], &text[end + 1..]));
    let cut = cuts.find(|(entry, rest)| scanner.is_complete(entry, || carries_on(rest)));
    cut.map_or((text, None), |(entry, rest)| (entry, Some(rest)))
}

/// The entries of `text`, blank ones too: joined by line ends, they are the text again.
pub fn all(text: &str, pinned: Option<Language>) -> impl Iterator<Item = &str> {
    let first = split_first(text, pinned);
    std::iter::successors(Some(first), move |(_, rest)| Some(split_first((*rest)?, pinned)))
        .map(|(entry, _)| entry)
}

pub fn last(text: &str, pinned: Option<Language>) -> &str {
    all(text, pinned).last().unwrap_or(text)
}

/// Whether a person has ended an unfinished entry with two empty lines, to see what is wrong.
pub fn is_given_up(entry: &str) -> bool {
    entry[entry.trim_end().len()..].matches('\n').count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_split_where_the_lexer_says() {
        let entries = [
            "fn f(x)\n{\n  \"}\" + '}' // }\n}",
            "(defn f [x] ; (\n  [\\( \"a\n)\"])",
            ":help (",
            "if a { 1 }\nelse { 2 }",
            "xs\n  .map(|x| `${x}\n${`)`}`)",
            "let x = 1 +\n  2",
            "/* (\n /* */ */ 1",
            "high-card?",
            &format!("(str {:?}\n\n \"a\n\\\"\n)\\\n\")", "x".repeat(80)),
            &format!(
                "{:?} + ##\"a\n\"#\n\"## + `\n${{\n`\n`}}\n` /*\n/*\n*/\n*/ + \"\\\n(\"",
                "x".repeat(80)
            ),
            "(1 2]",
            "print(\"unclosed)",
        ];
        assert_eq!(all(&entries.join("\n"), None).collect::<Vec<_>>(), entries);
    }
}
