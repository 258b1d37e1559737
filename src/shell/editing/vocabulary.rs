//! The names that can be typed and how each is called: for completion, hints and suggestions.

use std::rc::Rc;

use crate::shell::Language;
use crate::shell::runtime::Runtime;
use crate::shell::runtime::vocabulary::{rhai_functions, rhai_variables, usages};
use crate::shell::syntax::RHAI_KEYWORDS;

/// A view of a shell's names, for the line editor to keep while the shell runs on.
#[derive(Clone)]
pub struct Vocabulary(pub(in crate::shell) Rc<Runtime>);

impl Vocabulary {
    /// Every name that can be typed in `language`.
    pub fn all(&self, language: Language) -> Vec<String> {
        let mut names = match language {
            Language::Lisp => self.0.lisp().names(),
            Language::Rhai => [
                rhai_functions(&self.0),
                rhai_variables(&self.0),
                RHAI_KEYWORDS.map(str::to_owned).into(),
            ]
            .concat(),
        };
        names.sort();
        names.dedup();
        names
    }

    /// The ways of calling a function.
    pub fn usages(&self, name: &str, language: Language) -> Vec<String> {
        usages(&self.0, name, language)
    }
}
