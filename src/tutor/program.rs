//! The one program that a learner's answers make. It is what is checked, run and handed in.

use std::path::Path;

use super::course::{Code, Course};
use super::texts::{Texts, is_declaration, joined, loading_order, name, parts, reached_by};
use crate::shell::syntax::entries;
use crate::shell::syntax::outline::{Piece, pieces};
use crate::shell::{Language, Shell};

/// Begins the first comment of a hand-in.
pub const HANDED_IN: &str = "Handed in for";

/// The steps' texts, in an order in which they load, each with the index of its step.
pub struct Program(Vec<(usize, Code)>);

pub fn comment(text: &str, language: Language) -> String {
    let lines = text.lines().map(|line| format!("{} {line}", language.pick("//", ";;")));
    lines.collect::<Vec<_>>().join("\n")
}

/// The language of the text below a line such as `// Step 2: played-at`.
fn headed_by(line: &str) -> Option<Language> {
    let languages = [Language::Rhai, Language::Lisp].into_iter();
    let mut found =
        languages.filter_map(|it| Some((it, line.strip_prefix(&comment("Step ", it))?)));
    let (language, rest) = found.next()?;
    let (number, id) = rest.trim_end().split_once(": ")?;
    (number.parse::<usize>().is_ok() && !id.contains(' ')).then_some(language)
}

/// A file's text without the lines that [`Program::to_file`] puts above each step.
fn without_headings(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| headed_by(line).is_none()).collect()
}

pub fn is_hand_in(text: &str) -> bool {
    text.lines().take(2).any(|line| line.contains(HANDED_IN))
}

impl Program {
    /// `answers` has one for each step. Their modules are looked for in `folder`.
    pub fn assemble(course: &Course, answers: &[Texts], folder: &Path) -> Self {
        let mut codes = Vec::new();
        for (index, (step, answer)) in course.steps.iter().zip(answers).enumerate() {
            let code = |(language, text)| (index, Code::new(language, step.file(language), text));
            codes.extend(answer.each().map(code));
        }
        let parts: Vec<_> = codes.iter().map(|(_, it)| parts(&it.text, it.language)).collect();
        // Only the Lisp needs a name to be defined before it is used.
        let needs = |user: usize, used: usize| {
            let is_own = |it: &str| parts[user].iter().any(|part| name(part) == Some(it));
            let is_used = |it: &str| !is_own(it) && parts[user].iter().any(|by| by.mentions(it));
            codes[user].1.language == Language::Lisp
                && parts[used].iter().flat_map(name).any(is_used)
        };
        let order = loading_order(codes.len(), &needs);
        let mut program: Vec<_> = order.iter().map(|&at| codes[at].clone()).collect();
        // What one step requires or declares holds in all, as it did at the prompt.
        let later = order.iter().skip(1).flat_map(|&at| &parts[at]);
        let declarations =
            joined(later.filter(|it| it.language == Language::Lisp && is_declaration(it)));
        if !declarations.is_empty() {
            program
                .insert(0, (program[0].0, Code::new(Language::Lisp, "declarations", declarations)));
        }
        program.iter_mut().for_each(|(_, code)| folder.clone_into(&mut code.folder));
        Self(program)
    }

    /// The program again, from its file.
    pub fn handed_in(file: &Code) -> Self {
        let mut codes = vec![Code { text: String::new(), ..file.clone() }];
        let mut pin = "";
        for (above, line) in file.text.split_inclusive('\n').enumerate() {
            if let Some(language) = headed_by(line) {
                // The blank lines keep the file's line numbers.
                codes.push(Code { language, text: "\n".repeat(above), ..file.clone() });
                pin = "";
            }
            let text = &mut codes.last_mut().expect("it began with one").text;
            text.push_str(std::mem::take(&mut pin));
            match entries::pinned_by(line) {
                Some(_) => pin = line,
                None => text.push_str(line),
            }
        }
        Self(codes.into_iter().map(|code| (0, code)).collect())
    }

    pub fn parts(&self) -> Vec<Piece> {
        self.0.iter().flat_map(|(_, code)| parts(&code.text, code.language)).collect()
    }

    /// What a step is checked with, given which of the steps before it are passed. For the others,
    /// the course's solutions stand in.
    pub fn for_step(&self, course: &Course, passed: &[bool], usual: Language) -> Vec<Code> {
        let function = course.steps[passed.len()].function(Language::Rhai);
        let own = self.parts().into_iter().rfind(|part| name(part) == Some(&function));
        let language = own.map_or(usual, |it| it.language);
        let solution = |index: usize| course.steps[index].solution(language);
        let open: Vec<_> = (0..passed.len()).filter(|&index| !passed[index]).collect();
        // The solutions come first for what needs them to load, and their functions again last, to
        // replace wrong tries.
        let first = (0..open.last().map_or(0, |last| last + 1)).map(solution);
        let own = self.0.iter().map(|(_, code)| code.clone());
        let again = open.iter().map(|&index| {
            let whole = solution(index);
            let function = course.steps[index].function(Language::Rhai);
            let parts = parts(&whole.text, whole.language);
            Code { text: joined(parts.iter().filter(|it| name(it) == Some(&function))), ..whole }
        });
        first.chain(own).chain(again).collect()
    }

    /// A plain script if all of it is in the file's language, and otherwise a saved session.
    pub fn to_file(&self, course: &Course, title: &str, of_file: Option<Language>) -> String {
        let first = self.0.first().map(|(_, code)| code.language).or(of_file).unwrap_or_default();
        let mut texts = vec![(first, comment(title, first))];
        for (index, Code { language, text, .. }) in &self.0 {
            let heading = format!(
                "Step {}: {}",
                index + 1,
                course.steps[*index].id.replace(char::is_whitespace, "-")
            );
            let text = joined(pieces(&without_headings(text), *language).iter());
            texts.push((*language, format!("{}\n{text}", comment(&heading, *language))));
        }
        let session = entries::saved_session(&texts, "\n\n");
        let is_plain = texts.iter().all(|(language, _)| Some(*language) == of_file);
        let text =
            session.split_once('\n').filter(|_| is_plain).map_or(&*session, |(_, script)| script);
        format!("{}\n", text.trim_end())
    }
}

/// The parts of some code, each with the step that it belongs to: a step's function to that step,
/// a helper to the first step that uses it, a declaration to the first step in the code, and
/// the rest to the last. Where the code has no step's function, that is `present`.
pub fn by_step(course: &Course, code: &Code, shell: &Shell, present: usize) -> Vec<(usize, Piece)> {
    let mut all = Vec::new();
    for (source, language) in code.entries(&shell.options().platform.files) {
        let language = language.unwrap_or_else(|| entries::by_look(&source.text));
        let text = without_headings(&source.text);
        let text = if shell.can_read(&text, language) { text } else { comment(&text, language) };
        all.extend(parts(&text, language));
    }
    let functions: Vec<_> = course.steps.iter().map(|step| step.function(Language::Rhai)).collect();
    let owner = |part: &Piece| functions.iter().position(|it| name(part) == Some(it));
    let reached: Vec<_> = functions.iter().map(|it| reached_by(it, &all)).collect();
    let user = |part: &Piece| reached.iter().position(|parts| parts.contains(&part));
    let steps: Vec<_> = all.iter().filter_map(owner).collect();
    let edge =
        |part: &Piece| if is_declaration(part) { steps.iter().min() } else { steps.iter().max() };
    let step = |part: &Piece| owner(part).or_else(|| user(part)).or(edge(part).copied());
    all.iter().map(|part| (step(part).unwrap_or(present), part.clone())).collect()
}
