//! Where one entry ends and the next begins.

pub use super::by_look;
use super::{Kind, tokens};
use crate::shell::Language;

/// The commands that take code, which may go on for several lines.
const BEFORE_CODE: [&str; 3] = [":explain ", ":trace ", ":time "];
/// What stands before an entry on the screen, and so in a transcript.
const LABELS: [&str; 4] = ["> ", "rhai> ", "lisp> ", "learn> "];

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
        let code = code_in(entry);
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
        let is_lisp_name = first_word == text.trim()
            && first_word != "#_"
            && !first_word.ends_with(['.', '\'', '`']);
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
        next.strip_prefix(word).is_some_and(|rest| !rest.starts_with(super::is_rhai_word))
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

/// What follows the prompt's label, if the line was copied with one.
fn after_label(line: &str) -> Option<&str> {
    // A lone `>` is the Lisp's function.
    let rest = LABELS.iter().find_map(|label| line.trim_start().strip_prefix(label))?;
    Some(rest).filter(|rest| !rest.trim().is_empty())
}

/// An entry's code, without a label or a command before it.
pub fn code_in(entry: &str) -> &str {
    let entry = after_label(entry).unwrap_or(entry);
    BEFORE_CODE.iter().find_map(|command| entry.strip_prefix(command)).unwrap_or(entry)
}

/// If the text is a transcript, its entries without their labels and without what they printed.
pub fn typed_in(text: &str, pinned: Option<Language>) -> Option<String> {
    after_label(text.trim_start().lines().next()?)?;
    let mut typed = Vec::new();
    let mut rest = Some(text);
    while let Some(text) = rest {
        let (line, below) =
            text.split_once('\n').map_or((text, None), |(it, rest)| (it, Some(rest)));
        rest = below;
        if after_label(line).is_some() {
            let entry;
            (entry, rest) = split_first(text, pinned);
            typed.extend(entry.lines().map(|line| after_label(line).unwrap_or(line)));
        }
    }
    Some(typed.join("\n"))
}

/// The language that a command pins, if it is one that does: `:auto` pins none.
pub fn pinned_by(entry: &str) -> Option<Option<Language>> {
    match entry.trim() {
        ":rhai" => Some(Some(Language::Rhai)),
        ":lisp" => Some(Some(Language::Lisp)),
        ":auto" => Some(None),
        _ => None,
    }
}

/// A saved session starts by pinning a language, which no plain script does.
pub fn is_saved_session(text: &str) -> bool {
    text.lines().find(|line| !line.starts_with("#!")).and_then(pinned_by).is_some()
}

/// Entries as a saved session: each under the command that pins its language.
pub fn saved_session(entries: &[(Language, String)], gap: &str) -> String {
    let mut text = String::new();
    for run in entries.chunk_by(|a, b| a.0 == b.0) {
        text.push_str(run[0].0.pick(":rhai\n", ":lisp\n"));
        text.extend(run.iter().flat_map(|(_, entry)| [entry.trim(), gap]));
    }
    text
}

/// Whether a person has ended an unfinished entry with two empty lines, to see what is wrong.
pub fn is_given_up(entry: &str) -> bool {
    entry[entry.trim_end().len()..].matches('\n').count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_gives_what_was_typed() {
        let transcript = "> rounds(1)\n[1, 2, 3]\nlearn> fn f() {\n>   1\n  }\n│ (\n> :vars";
        assert_eq!(typed_in(transcript, None).unwrap(), "rounds(1)\nfn f() {\n  1\n  }\n:vars");
        assert_eq!([typed_in("> ", None), typed_in("1\n> 2", None)], [None, None]);
    }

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
            "#_\n(old try)",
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
