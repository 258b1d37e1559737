//! A program as one text, with a heading above each step's code.

use super::Program;
use super::cutting::is_lisp_comment;
use crate::shell::syntax::{Kind, entries, tokens};
use crate::shell::{Language, Shell};
use crate::tutor::course::{Code, Course};

/// The lines from one heading, or one line such as `:lisp`, to the next.
struct Stretch {
    step: Option<usize>,
    /// None after `:auto`.
    language: Option<Language>,
    /// Whether it begins at a line such as `:lisp`.
    is_pinned: bool,
    first_line: usize,
    text: String,
}

impl Program {
    /// Reads a hand-in, a plain script or a saved session.
    pub fn of_file(course: &Course, file: &Code, reader: &Shell) -> Self {
        let stretches = stretches(course, file, reader);
        let is_session = stretches.iter().any(|stretch| stretch.is_pinned);

        let mut program = Self::default();
        for Stretch { step, language, first_line, text, .. } in stretches {
            let whole = Code { first_line, ..Code::new(file.language, &file.name, text) };
            let codes = if is_session && step.is_none() {
                whole.excerpts(entries::all(&whole.text, language))
            } else {
                vec![whole]
            };

            for code in codes.into_iter().filter(|code| !code.text.trim().is_empty()) {
                let language = language.unwrap_or_else(|| entries::by_look(&code.text));
                program.add(step, &Code { language, ..code }, reader);
            }
        }
        program
    }
}

fn stretches(course: &Course, file: &Code, reader: &Shell) -> Vec<Stretch> {
    let mut all = Vec::new();
    let language = Some(file.language);
    let mut open =
        Stretch { step: None, language, is_pinned: false, first_line: 1, text: String::new() };
    // The file from the start of the open stretch.
    let mut rest = file.text.as_str();

    for (number, line) in (1..).zip(file.text.split_inclusive('\n')) {
        let opened = match (headed_by(course, line), pinned_by(line)) {
            (Some((step, language)), _) => Some((Some(step), Some(language), false)),
            (None, Some(language)) => Some((open.step, language, true)),
            (None, None) => None,
        };
        let opened = opened.filter(|_| !is_quoted(rest, open.text.len(), open.language, reader));
        let Some((step, language, is_pinned)) = opened else {
            open.text.push_str(line);
            continue;
        };

        rest = &rest[open.text.len() + line.len()..];
        let next =
            Stretch { step, language, is_pinned, first_line: number + 1, text: String::new() };
        all.push(std::mem::replace(&mut open, next));
    }
    all.push(open);
    all
}

/// Whether the line that starts at `place` is inside a comment or a string that began above it.
/// One that is never closed does not count, so that it costs only its own step.
fn is_quoted(text: &str, mut place: usize, pinned: Option<Language>, reader: &Shell) -> bool {
    for entry in entries::all(text, pinned) {
        if place > entry.len() {
            place -= entry.len() + 1;
            continue;
        }

        let language = pinned.unwrap_or_else(|| entries::by_look(entry));
        let around = tokens(entry, language).find(|(_, at)| at.start < place && place < at.end);
        return match around {
            Some((Kind::Comment, _)) => true,
            // A later step's quote or bracket may only seem to close it.
            Some((Kind::Quoted, _)) => reader.can_read(entry, language),
            _ => is_lisp_comment(&entry[..place], language) && reader.can_read(entry, language),
        };
    }
    false
}

fn pinned_by(line: &str) -> Option<Option<Language>> {
    entries::pinned_by(line).filter(|_| line.starts_with(':'))
}

/// The text of a file with these codes, each under the heading of its step. It is a plain script if
/// all of them are in the file's language, and otherwise a saved session.
pub fn written(
    course: &Course,
    title: &str,
    codes: &[(usize, Code)],
    of_file: Option<Language>,
) -> String {
    let first = codes.first().map(|(_, code)| code.language).or(of_file).unwrap_or_default();

    let mut texts = vec![(first, comment(title, first))];
    for (step, code) in codes {
        let mut text = heading(course, *step, code.language);
        for line in code.text.lines() {
            // Indented, a learner's line cannot be taken for one of the file's own.
            let is_taken = headed_by(course, line).is_some() || pinned_by(line).is_some();
            text += if is_taken { "\n " } else { "\n" };
            text += line;
        }
        texts.push((code.language, text));
    }

    let session = entries::saved_session(&texts, "\n\n");
    let is_plain = texts.iter().all(|(language, _)| Some(*language) == of_file);
    // In one language, a saved session is a script below a line that pins the language.
    let text = match session.split_once('\n') {
        Some((_pin, script)) if is_plain => script,
        _ => &session,
    };
    format!("{}\n", text.trim_end())
}

pub fn comment(text: &str, language: Language) -> String {
    let marker = language.pick("//", ";;");
    let lines: Vec<_> = text.lines().map(|line| format!("{marker} {line}")).collect();
    lines.join("\n")
}

/// A line such as `// Step 2: played-at`.
fn heading(course: &Course, index: usize, language: Language) -> String {
    comment(&format!("Step {}: {}", index + 1, id_in_heading(course, index)), language)
}

fn id_in_heading(course: &Course, index: usize) -> String {
    course.steps[index].id.replace(char::is_whitespace, "-")
}

/// The step and the language of the text below this line, if it is a [`heading`]. The number does
/// not count, since a course may have been reordered.
fn headed_by(course: &Course, line: &str) -> Option<(usize, Language)> {
    let (marker, rest) = line.split_once(" Step ")?;
    let language = match marker {
        "//" => Language::Rhai,
        ";;" => Language::Lisp,
        _ => return None,
    };

    let (number, id) = rest.trim_end().split_once(": ")?;
    number.parse::<usize>().ok()?;
    let step = (0..course.steps.len()).find(|&index| id_in_heading(course, index) == id)?;
    Some((step, language))
}
