//! Which step each part of a learner's code belongs to.

use super::course::Course;
use super::program::file::comment;
use super::program::{Program, Section};
use super::texts::{is_declaration, name, reached_by};
use crate::shell::syntax::entries;
use crate::shell::syntax::outline::Piece;
use crate::shell::{Language, Shell};

/// The parts of a program, each after the index of its step. The first of these rules that applies decides:
///
/// 1. A step's function belongs to that step.
/// 2. A helper belongs to the first step that uses it, of those in its section.
/// 3. Anything else belongs to the step of the heading above it.
/// 4. A declaration belongs to the first step that has its function there, and the rest to the last.
/// 5. If no step has its function there, everything belongs to the `present` one.
pub fn by_step(
    course: &Course,
    program: &Program,
    reader: &Shell,
    present: usize,
) -> Vec<(usize, Piece)> {
    let mut attributed = Vec::new();
    for section in &program.sections {
        let all = readable_parts(section, reader);
        let functions = course.steps.iter().map(|step| step.function(Language::Rhai));
        let used_by_step: Vec<_> = functions.map(|it| reached_by(&it, &all)).collect();

        let owners: Vec<_> = all.iter().map(|part| course.step_called(name(part)?)).collect();
        let first_step = owners.iter().flatten().copied().min().unwrap_or(present);
        let last_step = owners.iter().flatten().copied().max().unwrap_or(present);

        for (part, owner) in all.iter().zip(owners) {
            let user = used_by_step.iter().position(|used| used.contains(&part));
            let otherwise = if is_declaration(part) { first_step } else { last_step };
            attributed.push((owner.or(user).or(section.step).unwrap_or(otherwise), part.clone()));
        }
    }
    attributed
}

/// A part with a syntax error becomes a comment, so that it breaks nothing else in its step. A
/// saved session's commands are no code.
fn readable_parts(section: &Section, reader: &Shell) -> Vec<Piece> {
    let mut all = Vec::new();
    for piece in section.parts.iter().map(|part| &part.piece) {
        if entries::is_command(&piece.text) {
            continue;
        }
        if reader.can_read(&piece.text, piece.language) {
            all.push(piece.clone());
        } else {
            let text = comment(&piece.text, piece.language);
            all.push(Piece { language: piece.language, text, function: None });
        }
    }
    all
}
