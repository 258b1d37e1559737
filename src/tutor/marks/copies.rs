//! Answers that are the same but for space and comments.

use super::Marks;
use crate::shell::Language;
use crate::shell::syntax::outline::Piece;
use crate::tutor::course::Course;
use crate::tutor::program::Program;
use crate::tutor::texts::{bare, parts};

/// An answer of fewer words and signs can hardly be written in another way.
const SHORT: usize = 25;

/// The words and signs of each definition in an answer, sorted.
#[derive(PartialEq)]
pub struct Wording(Vec<Vec<String>>);

impl Wording {
    /// None if many pupils may well arrive at it by themselves.
    pub fn of_answer(course: &Course, program: &Program, index: usize) -> Option<Self> {
        let step = &course.steps[index];
        let function = step.function(Language::Rhai);
        let answer = program.answer(course, program.home(index, &function)?, &function);
        let wording = Self::of(answer.into_iter().map(|part| &part.piece));

        let is_short = wording.0.iter().map(Vec::len).sum::<usize>() < SHORT;
        let is_given = step.versions().any(|(language, version)| {
            let given = [&version.solution, &version.starter];
            given.into_iter().any(|text| Self::of(parts(text, language).iter()) == wording)
        });
        (!is_short && !is_given).then_some(wording)
    }

    fn of<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Self {
        let mut definitions: Vec<Vec<String>> = Vec::new();
        for piece in pieces {
            definitions
                .push(bare(&piece.text, piece.language).into_iter().map(Into::into).collect());
        }
        definitions.retain(|words| !words.is_empty());
        definitions.sort();
        Self(definitions)
    }
}

/// The places of the pupils whose answer to a step is that of `pupil`, who is among them. It is
/// empty if there is no other.
pub fn sharing(pupils: &[Marks], pupil: usize, step: usize) -> Vec<usize> {
    let wording = &pupils[pupil].steps[step].wording;
    let mut same: Vec<_> = (0..pupils.len()).collect();
    same.retain(|&other| wording.is_some() && pupils[other].steps[step].wording == *wording);
    if same.len() > 1 { same } else { Vec::new() }
}
