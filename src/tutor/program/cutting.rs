//! Cutting code into pieces that are run one by one, so that an error costs only its own piece.

use crate::shell::Language::{self, Lisp, Rhai};
use crate::shell::Shell;
use crate::shell::syntax::outline::end_with_comment;
use crate::shell::syntax::{Tokens, entries};
use crate::tutor::course::Code;
use crate::tutor::texts::{bare, name, parts};

/// How far a statement that shares its line is indented, at most, to keep its column.
const MOST_INDENT: usize = 200;

/// The pieces in the order in which they run. Rhai's functions come first, as in a whole script.
pub fn runnable(codes: &[Code], reader: &Shell) -> Vec<Code> {
    let mut functions = Vec::new();
    let mut rest = Vec::new();
    for code in codes {
        if !reader.can_read(&code.text, code.language) {
            rest.push(code.clone());
        } else if code.language == Lisp {
            rest.extend(entries_of(code));
        } else {
            let (definitions, statements) = functions_and_statements(code);
            if statements.iter().all(|it| reader.can_read(&it.text, Rhai)) {
                functions.extend(definitions);
                rest.extend(statements);
            } else {
                rest.push(code.clone());
            }
        }
    }
    [functions, rest].concat()
}

fn entries_of(code: &Code) -> Vec<Code> {
    let mut found = code.excerpts(entries::all(&code.text, Some(code.language)));
    found.retain(|entry| !entry.text.trim().is_empty());
    found
}

/// All of a Rhai text's functions as one piece, and each other statement. All keep their places.
fn functions_and_statements(code: &Code) -> (Option<Code>, Vec<Code>) {
    let mut functions = String::new();
    let mut statements = Vec::new();
    for statement in code.excerpts(rhai_statements(&code.text)) {
        if matches!(Tokens::of(&statement.text, Rhai).word(0), "fn" | "private") {
            functions += &statement.text;
            continue;
        }

        let line_so_far = functions.chars().rev().take_while(|&c| c != '\n');
        let indent = " ".repeat(line_so_far.take(MOST_INDENT).count());
        functions.extend(statement.text.chars().map(|c| if c == '\n' { c } else { ' ' }));
        statements.push(Code { text: indent + statement.text.as_str(), ..statement });
    }

    let has_functions = !functions.trim().is_empty();
    (has_functions.then(|| Code { text: functions, ..code.clone() }), statements)
}

/// The outermost statements of sound Rhai, each with all that lies between it and the one before.
fn rhai_statements(text: &str) -> Vec<&str> {
    const WITH_BLOCK: [&str; 9] =
        ["fn", "private", "if", "for", "while", "loop", "switch", "try", "{"];

    let tokens = Tokens::of(text, Rhai);
    let mut statements = Vec::new();
    let mut start = 0;
    let mut first = 0;
    for index in (0..tokens.all.len()).filter(|&index| tokens.is_outermost(index)) {
        let last = tokens.end_of(index);
        let ends_with_block = tokens.word(index) == "{"
            && WITH_BLOCK.contains(&tokens.word(first))
            && !matches!(tokens.word(last + 1), "else" | "catch" | ";");

        if ends_with_block || tokens.word(index) == ";" || last + 1 == tokens.all.len() {
            let end = end_with_comment(text, tokens.bytes(last, last).end, Rhai);
            statements.push(&text[start..end]);
            start = end;
            first = last + 1;
        }
    }
    statements
}

/// Cuts code that cannot be parsed as a whole. What can be parsed is taken as it stands. After a
/// syntax error, brackets tell nothing, so it goes on with the next line that begins a definition.
pub fn salvaged(code: &Code, reader: &Shell) -> Vec<Code> {
    let language = code.language;
    let openings = openings(&code.text, language);

    let mut found: Vec<Code> = Vec::new();
    // What was defined above a `(comment` whose end is unknown. No old try in that may replace it.
    let mut settled = Vec::new();
    let mut start = 0;
    let mut first_line = code.first_line;
    while start < code.text.len() {
        let (mut entry, _) = entries::split_first(&code.text[start..], Some(language));
        let mut end = code.text.len().min(start + entry.len() + 1);

        if !reader.can_read(entry, language) {
            let is_comment = is_lisp_comment(entry, language);
            if is_comment {
                settled = found.iter().flat_map(names_in).collect();
            }

            let depth = entry.len() - entry.trim_start().len();
            let next = openings.iter().find(|it| {
                it.line_start > start && (it.indent <= depth || it.is_function && !is_comment)
            });
            // What lies between would only be debris of the same error.
            end = next.map_or(code.text.len(), |it| it.line_start);
            entry = entry[..entry.len().min(end - start)].trim_end();
        }

        let piece = Code { first_line, ..Code::new(language, &code.name, entry) };
        if !entry.trim().is_empty() && !names_in(&piece).iter().any(|it| settled.contains(it)) {
            found.push(piece);
        }
        first_line += code.text[start..end].matches('\n').count();
        start = end;
    }
    found
}

fn names_in(code: &Code) -> Vec<String> {
    parts(&code.text, code.language).iter().filter_map(name).map(str::to_owned).collect()
}

/// Whether the text begins with a form that the Lisp does not run.
pub fn is_lisp_comment(text: &str, language: Language) -> bool {
    language == Lisp && matches!(bare(text, Lisp)[..], ["(", "comment", ..] | ["#_", "(", ..])
}

/// A line that begins a definition, or a form that hides some.
struct Opening {
    line_start: usize,
    indent: usize,
    /// A function is hardly part of another, however it is indented.
    is_function: bool,
}

fn openings(text: &str, language: Language) -> Vec<Opening> {
    let tokens = Tokens::of(text, language);
    let mut found = Vec::new();
    for (index, (_, at)) in tokens.all.iter().enumerate() {
        let before = text[..at.start].trim_end_matches([' ', '\t']);
        let is_discarded = index > 0 && tokens.word(index - 1) == "#_";
        if !before.ends_with('\n') || is_discarded {
            continue;
        }

        let is_function = match (language, tokens.word(index), tokens.word(index + 1)) {
            (Rhai, "fn" | "private", _) => true,
            (Rhai, "const" | "import", _) => false,
            (Lisp, "(", "defn" | "defn-" | "defmacro" | "comment") => true,
            (Lisp, "(", "ns" | "require" | "use" | "declare") | (Lisp, "#_", _) => false,
            (Lisp, "(", head) if head.starts_with("def") => false,
            _ => continue,
        };
        let line_start = before.len();
        found.push(Opening { line_start, indent: at.start - line_start, is_function });
    }
    found
}
