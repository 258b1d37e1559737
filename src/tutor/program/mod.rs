//! All that a learner has written for a course, in a section for each step.
//!
//! A section has its own names. `scope` says what else it is loaded with, and `file` reads and
//! writes a program as one text.

mod cutting;
pub mod file;
mod scope;

use std::collections::BTreeSet;

use self::cutting::{runnable, salvaged};
pub use self::scope::Scope;
use super::course::Code;
use super::texts::{bare, name, parts, variable_of_let};
use crate::shell::syntax::outline::Piece;
use crate::shell::syntax::{self, Kind, is_rhai_word};
use crate::shell::{Language, Shell};
use crate::spelling;

#[derive(Clone, Default)]
pub struct Program {
    /// In the order of the steps.
    pub sections: Vec<Section>,
}

#[derive(Clone, Default)]
pub struct Section {
    /// None for what stands under no step's heading, as all of a plain script does.
    pub step: Option<usize>,
    /// As they were written.
    pub texts: Vec<Code>,
    /// The same in pieces. Each is run by itself, so that an error does not cost the others.
    pub codes: Vec<Code>,
    pub parts: Vec<Part>,
    pub has_syntax_error: bool,
}

/// A definition or a statement.
#[derive(Clone)]
pub struct Part {
    pub piece: Piece,
    pub code: Code,
    /// What it defines, as Rhai spells it.
    name: Option<String>,
    /// All that may be a name in it, as Rhai spells it.
    words: BTreeSet<String>,
}

impl Program {
    /// Adds code to a step's section. The `reader` only tells what can be parsed.
    pub fn add(&mut self, step: Option<usize>, code: &Code, reader: &Shell) {
        let place = self.make_section(step);
        let section = &mut self.sections[place];
        let can_read = |code: &Code| reader.can_read(&code.text, code.language);

        let is_sound = can_read(code);
        let pieces = if is_sound { vec![code.clone()] } else { salvaged(code, reader) };
        section.parts.extend(pieces.iter().flat_map(parts_of));

        let mut codes = runnable(&pieces, reader);
        // The fault may lie between the pieces, as when a function is defined twice.
        if !is_sound && pieces.iter().all(can_read) {
            codes.insert(0, code.clone());
        }
        section.texts.push(code.clone());
        section.codes.extend(codes);
        section.has_syntax_error |= !is_sound;
    }

    /// The place of a step's section, which is added if there is none.
    fn make_section(&mut self, step: Option<usize>) -> usize {
        self.sections.binary_search_by_key(&step, |section| section.step).unwrap_or_else(|place| {
            self.sections.insert(place, Section { step, ..Section::default() });
            place
        })
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.sections.iter().flat_map(|section| &section.parts)
    }

    /// The place of the section in which a step's function is looked for. It is the step's own,
    /// unless the function was written elsewhere.
    pub fn home(&self, step: usize, function: &str) -> Option<usize> {
        let own = self.sections.iter().position(|section| section.step == Some(step));
        let has_try = |section: &Section| section.defines(function) || section.has_syntax_error;
        if own.is_some_and(|own| has_try(&self.sections[own])) {
            return own;
        }

        let may_hold = |section: &Section| {
            section.step.is_none_or(|it| it == step)
                && section.parts.iter().any(|part| section.may_define(part, function))
        };
        let definer = self.sections.iter().rposition(|section| section.defines(function));
        definer.or_else(|| self.sections.iter().rposition(may_hold)).or(own)
    }

    /// The numbers of parameters with which Rhai functions of this name are defined.
    pub fn counts_of(&self, function: &str) -> Vec<usize> {
        let definitions = self.parts().filter(|part| part.defines(function));
        definitions.filter_map(|part| part.piece.function.as_ref()?.params).collect()
    }
}

impl Section {
    fn defines(&self, name: &str) -> bool {
        self.parts.iter().any(|part| part.defines(name))
    }

    /// Whether one of its parts may hold a definition that is not recognised: it may be broken, or
    /// be made by a macro. What is plainly another function only calls the name.
    fn may_define(&self, part: &Part, name: &str) -> bool {
        let is_unclear = part.name.is_none() || part.mentions("defmacro") || self.has_syntax_error;
        is_unclear && part.mentions(name)
    }
}

impl Part {
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The function whose definition it begins, even if that never ends. As it is spelt there.
    pub fn begun_function(&self) -> Option<&str> {
        match (self.code.language, &bare(&self.code.text, self.code.language)[..]) {
            (Language::Rhai, ["fn", name, ..]) | (Language::Lisp, ["(", "defn", name, ..]) => {
                Some(*name)
            }
            _ => None,
        }
    }

    pub fn defines(&self, name: &str) -> bool {
        self.name() == Some(name)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.words.contains(name)
    }
}

fn parts_of(code: &Code) -> Vec<Part> {
    let pieces = parts(&code.text, code.language);
    let codes = code.excerpts(pieces.iter().map(|piece| piece.text.as_str()));

    let mut found = Vec::new();
    for (piece, code) in pieces.into_iter().zip(codes) {
        let name = name(&piece).or_else(|| variable_of_let(&piece)).map(str::to_owned);
        found.push(Part { name, words: words_in(&code.text, code.language), piece, code });
    }
    found
}

/// All that may be a name in some code, as Rhai spells it.
pub fn words_in(text: &str, language: Language) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for (kind, at) in syntax::tokens(text, language) {
        let token = &text[at];
        match kind {
            // A template may hold a call, and `Fn` and `eval` take names as text.
            Kind::Quoted => words.extend(token.split(|c| !is_rhai_word(c)).map(str::to_owned)),
            Kind::Word => {
                let local = token.rsplit('/').next().unwrap_or(token);
                words.insert(spelling::in_rhai(local).unwrap_or_else(|| token.to_owned()));
            }
            _ => {}
        }
    }
    words
}
