//! Which step each part of a learner's code belongs to.

use super::course::{Code, Course};
use super::program::{comment, without_headings};
use super::texts::{defines, is_declaration, parts, reached_by};
use crate::shell::syntax::entries;
use crate::shell::syntax::outline::Piece;
use crate::shell::{Language, Shell};

/// The parts of some code, each after the index of its step. The first of these rules that applies decides:
///
/// 1. A step's function belongs to that step.
/// 2. A helper belongs to the first step that uses it.
/// 3. A declaration belongs to the first step that has its function in the code, and anything else to the last.
/// 4. If no step has its function there, everything belongs to the `present` one.
pub fn by_step(course: &Course, code: &Code, shell: &Shell, present: usize) -> Vec<(usize, Piece)> {
    let all = readable_parts(code, shell);
    let functions: Vec<_> = course.steps.iter().map(|step| step.function(Language::Rhai)).collect();
    let used_by_step: Vec<_> = functions.iter().map(|it| reached_by(it, &all)).collect();

    let owners: Vec<_> = all.iter().map(|part| owner(part, &functions)).collect();
    let first_step = owners.iter().flatten().copied().min().unwrap_or(present);
    let last_step = owners.iter().flatten().copied().max().unwrap_or(present);

    let mut attributed = Vec::new();
    for (part, owner) in all.iter().zip(owners) {
        let user = used_by_step.iter().position(|used| used.contains(&part));
        let otherwise = if is_declaration(part) { first_step } else { last_step };
        attributed.push((owner.or(user).unwrap_or(otherwise), part.clone()));
    }
    attributed
}

/// The step whose function the part is.
fn owner(part: &Piece, functions: &[String]) -> Option<usize> {
    functions.iter().position(|function| defines(part, function))
}

/// An entry with a syntax error becomes a comment, so that it breaks nothing else in the program.
fn readable_parts(code: &Code, shell: &Shell) -> Vec<Piece> {
    let mut all = Vec::new();
    for (entry, language) in code.entries(&shell.options().platform.files) {
        let language = language.unwrap_or_else(|| entries::by_look(&entry.text));
        let mut text = without_headings(&entry.text);
        if !shell.can_read(&text, language) {
            text = comment(&text, language);
        }
        all.extend(parts(&text, language));
    }
    all
}
