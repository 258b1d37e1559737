//! The one program that a learner's answers make. It is what is checked, run and handed in.

use std::path::Path;

use super::course::{Code, Course};
use super::texts::{Texts, defines, is_declaration, joined, loading_order, name, parts};
use crate::shell::Language;
use crate::shell::syntax::entries;
use crate::shell::syntax::outline::{Piece, pieces};

/// Begins the first comment of a hand-in.
pub const HANDED_IN: &str = "Handed in for";

/// The steps' texts, in an order in which they load.
pub struct Program {
    sections: Vec<Section>,
}

/// One step's text in one language.
#[derive(Clone)]
struct Section {
    /// The index of the step under whose heading it is written to a file.
    step: usize,
    code: Code,
}

impl Section {
    fn parts(&self) -> Vec<Piece> {
        parts(&self.code.text, self.code.language)
    }
}

impl Program {
    /// `answers` has one for each step. Their modules are looked for in `folder`.
    pub fn assemble(course: &Course, answers: &[Texts], folder: &Path) -> Self {
        let mut sections = Vec::new();
        for (index, (step, answer)) in course.steps.iter().zip(answers).enumerate() {
            for (language, text) in answer.each() {
                let code = Code::new(language, step.file(language), text);
                sections.push(Section { step: index, code });
            }
        }

        let mut sections = in_loading_order(&sections);
        if let Some(declarations) = shared_declarations(&sections) {
            sections.insert(0, declarations);
        }
        for section in &mut sections {
            section.code.folder = folder.to_owned();
        }
        Self { sections }
    }

    /// The program again, from its file. It is only for checking, so its sections name no steps.
    pub fn handed_in(file: &Code) -> Self {
        let mut sections = Vec::new();
        let mut code = Code { text: String::new(), ..file.clone() };
        // A line such as `:lisp` is held back: before a heading it is not needed, and is no code.
        let mut held_pin = "";

        for (lines_above, line) in file.text.split_inclusive('\n').enumerate() {
            if let Some(language) = headed_by(line) {
                sections.push(Section { step: 0, code });
                // The blank lines keep the file's line numbers.
                code = Code { language, text: "\n".repeat(lines_above), ..file.clone() };
            } else {
                code.text.push_str(held_pin);
            }

            if entries::pinned_by(line).is_some() {
                held_pin = line;
            } else {
                held_pin = "";
                code.text.push_str(line);
            }
        }

        sections.push(Section { step: 0, code });
        Self { sections }
    }

    pub fn parts(&self) -> Vec<Piece> {
        self.sections.iter().flat_map(Section::parts).collect()
    }

    /// What a step is checked with, given which of the steps before it are passed. For the others,
    /// the course's solutions stand in, in the language of the step's function or else the `usual` one.
    pub fn for_step(&self, course: &Course, passed: &[bool], usual: Language) -> Vec<Code> {
        let function = course.steps[passed.len()].function(Language::Rhai);
        let own = self.parts().into_iter().rfind(|part| defines(part, &function));
        let language = own.map_or(usual, |part| part.language);

        // The solutions come first for what needs them to load. One may need any before it.
        let mut codes = Vec::new();
        if let Some(last_open) = passed.iter().rposition(|is_passed| !is_passed) {
            codes.extend(course.steps[..=last_open].iter().map(|step| step.solution(language)));
        }

        codes.extend(self.sections.iter().map(|section| section.code.clone()));

        // Their functions come again last, to replace wrong tries.
        for (step, is_passed) in course.steps.iter().zip(passed) {
            if !is_passed {
                codes.push(only_function(step.solution(language), &step.function(Language::Rhai)));
            }
        }
        codes
    }

    /// A plain script if all of it is in the file's language, and otherwise a saved session.
    pub fn to_file(&self, course: &Course, title: &str, of_file: Option<Language>) -> String {
        let first = self.sections.first().map(|section| section.code.language);
        let first = first.or(of_file).unwrap_or_default();

        let mut texts = vec![(first, comment(title, first))];
        for Section { step, code } in &self.sections {
            let heading = heading(course, *step, code.language);
            let body = joined(&pieces(&without_headings(&code.text), code.language));
            texts.push((code.language, format!("{heading}\n{body}")));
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
}

fn in_loading_order(sections: &[Section]) -> Vec<Section> {
    let parts: Vec<_> = sections.iter().map(Section::parts).collect();
    let order = loading_order(sections.len(), |user, used| {
        // Only the Lisp needs a name to be defined before it is used.
        sections[user].code.language == Language::Lisp && borrows_from(&parts[user], &parts[used])
    });
    order.into_iter().map(|index| sections[index].clone()).collect()
}

/// Whether `user` mentions a name that it does not define itself, and that `lender` does.
fn borrows_from(user: &[Piece], lender: &[Piece]) -> bool {
    lender.iter().filter_map(name).any(|lent| {
        let is_own = user.iter().any(|part| defines(part, lent));
        !is_own && user.iter().any(|part| part.mentions(lent))
    })
}

/// What one step's Lisp requires or declares holds in all, as it did at the prompt. So the later
/// sections' declarations are repeated in one that goes before the first.
fn shared_declarations(sections: &[Section]) -> Option<Section> {
    let (first, later) = sections.split_first()?;
    let mut declarations: Vec<_> = later.iter().flat_map(Section::parts).collect();
    declarations.retain(|part| part.language == Language::Lisp && is_declaration(part));
    if declarations.is_empty() {
        return None;
    }

    let code = Code::new(Language::Lisp, "declarations", joined(&declarations));
    Some(Section { step: first.step, code })
}

fn only_function(code: Code, function: &str) -> Code {
    let mut definitions = parts(&code.text, code.language);
    definitions.retain(|part| defines(part, function));
    Code { text: joined(&definitions), ..code }
}

pub fn comment(text: &str, language: Language) -> String {
    let marker = language.pick("//", ";;");
    let lines: Vec<_> = text.lines().map(|line| format!("{marker} {line}")).collect();
    lines.join("\n")
}

/// A line such as `// Step 2: played-at`.
fn heading(course: &Course, index: usize, language: Language) -> String {
    let id = course.steps[index].id.replace(char::is_whitespace, "-");
    comment(&format!("Step {}: {id}", index + 1), language)
}

/// The language of the text below this line, if it is a [`heading`].
fn headed_by(line: &str) -> Option<Language> {
    for language in [Language::Rhai, Language::Lisp] {
        if let Some(rest) = line.strip_prefix(&comment("Step ", language))
            && let Some((number, id)) = rest.trim_end().split_once(": ")
            && number.parse::<usize>().is_ok()
            && !id.contains(' ')
        {
            return Some(language);
        }
    }
    None
}

pub fn without_headings(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| headed_by(line).is_none()).collect()
}

pub fn is_hand_in(text: &str) -> bool {
    // The first line may pin the language.
    text.lines().take(2).any(|line| line.contains(HANDED_IN))
}
