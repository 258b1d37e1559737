//! What a learner has written for one step, and the definitions in it.

use serde::{Deserialize, Serialize};

use crate::shell::Language::{self, Lisp, Rhai};
use crate::shell::syntax::Tokens;
use crate::shell::syntax::entries;
use crate::shell::syntax::outline::{Piece, Signature, pieces};
use crate::spelling;

/// A step's text in each language. At the prompt, an answer may use both.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Texts {
    rhai: String,
    lisp: String,
}

impl Texts {
    pub fn of(language: Language, text: &str) -> Self {
        Self::default().with(language, text)
    }

    pub fn with(mut self, language: Language, text: &str) -> Self {
        text.clone_into(language.pick(&mut self.rhai, &mut self.lisp));
        self
    }

    pub fn text(&self, language: Language) -> &str {
        language.pick(&self.rhai, &self.lisp)
    }

    /// Those that are not blank.
    pub fn each(&self) -> impl Iterator<Item = (Language, &str)> {
        [Rhai, Lisp].map(|it| (it, self.text(it))).into_iter().filter(|it| !it.1.trim().is_empty())
    }

    pub fn parts(&self) -> Vec<Piece> {
        self.each().flat_map(|(language, text)| parts(text, language)).collect()
    }

    /// Takes out the parts that are unwanted. A text that has none stays as it was written.
    pub fn remove(&mut self, is_unwanted: impl Fn(&Piece) -> bool) {
        for language in [Rhai, Lisp] {
            let mut parts = parts(self.text(language), language);
            if parts.extract_if(.., |it| is_unwanted(it)).count() > 0 {
                *self = self.clone().with(language, &joined(parts.iter()));
            }
        }
    }

    /// Adds a part, in place of what had its name, and before the Lisp that uses it.
    pub fn define(&mut self, new: &Piece) {
        self.remove(|old| old == new || replaces(new, old));
        let mut parts = parts(self.text(new.language), new.language);
        parts.push(new.clone());
        // A Rhai statement that fails ends its text, so what functions need comes before it.
        let constants: Vec<_> =
            parts.iter().filter(|it| !is_function(it) && name(it).is_some()).cloned().collect();
        let is_needed = |it: &Piece| {
            let variable = Tokens::of(&it.text, Rhai).word(1);
            name(it).is_some() || constants.iter().any(|constant| constant.mentions(variable))
        };
        parts.sort_by_key(|it| (!is_declaration(it), it.language == Rhai && !is_needed(it)));
        let is_declared = |name| parts.iter().any(|it| is_declaration(it) && it.mentions(name));
        let needs = |user: usize, used: usize| {
            let used = name(&parts[used]).filter(|it| !is_declared(it));
            new.language == Lisp && used.is_some_and(|it| parts[user].mentions(it))
        };
        let order = loading_order(parts.len(), &needs);
        *self = self.clone().with(new.language, &joined(order.iter().map(|&at| &parts[at])));
    }
}

pub fn joined<'a>(parts: impl Iterator<Item = &'a Piece>) -> String {
    parts.map(Piece::terminated).collect::<Vec<_>>().join("\n\n")
}

/// The functions and statements of a text. A variable that functions can see is named as they are.
pub fn parts(text: &str, language: Language) -> Vec<Piece> {
    let mut parts = Vec::new();
    for piece in pieces(text, language) {
        if piece.function.is_some() {
            parts.push(piece);
            continue;
        }
        for text in entries::all(&piece.text, Some(language)).filter(|it| !it.trim().is_empty()) {
            let function = variable(text, language).map(|name| Signature { name, params: None });
            parts.push(Piece { language, text: text.trim().to_owned(), function });
        }
    }
    parts
}

/// The Rhai name of the variable that a statement sets afresh.
fn variable(statement: &str, language: Language) -> Option<String> {
    let tokens = Tokens::of(statement, language);
    let at = language.pick(1, 2);
    let name = tokens.word(at);
    let is_fresh = (at + 1..tokens.all.len()).all(|index| tokens.word(index) != name);
    (matches!((language, tokens.word(at - 1)), (Rhai, "const") | (Lisp, "def")) && is_fresh)
        .then(|| language.pick(None, spelling::in_rhai(name)).unwrap_or_else(|| name.to_owned()))
}

/// What the part defines, as Rhai spells it.
pub fn name(part: &Piece) -> Option<&str> {
    part.function.as_ref().map(|it| it.name.as_str())
}

pub fn is_function(part: &Piece) -> bool {
    pieces(&part.text, part.language).iter().any(|it| it.function.is_some())
}

/// Whether it brings in names for the code below it.
pub fn is_declaration(part: &Piece) -> bool {
    let tokens = Tokens::of(&part.text, part.language);
    let word = tokens.word(part.language.pick(0, 1));
    matches!((part.language, word), (Rhai, "import") | (Lisp, "ns" | "require" | "use" | "declare"))
}

/// Whether code has a lasting effect on functions, even if it defines no name.
pub fn is_lasting(text: &str, language: Language) -> bool {
    let extends =
        |it: &Piece| ["(defmethod ", "(extend-"].iter().any(|start| it.text.starts_with(start));
    parts(text, language).iter().any(|it| is_declaration(it) || extends(it))
}

pub fn replaces(new: &Piece, old: &Piece) -> bool {
    new.function.as_ref().zip(old.function.as_ref()).is_some_and(|(new, old)| new.replaces(old))
}

/// Whether two texts differ in more than their layout and comments.
pub fn differ(a: &str, b: &str, language: Language) -> bool {
    let [a, b] = [a, b].map(|text| Tokens::of(text, language));
    (0..a.all.len().max(b.all.len())).any(|index| a.word(index) != b.word(index))
}

/// The parts that define `function`, and all that they use.
pub fn reached_by<'a>(function: &str, parts: &'a [Piece]) -> Vec<&'a Piece> {
    let (mut reached, mut rest): (Vec<_>, Vec<_>) =
        parts.iter().partition(|part| name(part) == Some(function));
    let mut done = 0;
    while let Some(&user) = reached.get(done) {
        reached.extend(rest.extract_if(.., |it| name(it).is_some_and(|it| user.mentions(it))));
        done += 1;
    }
    reached
}

/// The indexes below `count`, in order, except that each follows those that it `needs`.
pub fn loading_order(count: usize, needs: &dyn Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut waiting: Vec<_> = (0..count).collect();
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |&user: &usize| waiting.iter().all(|&it| it == user || !needs(user, it));
        order.push(waiting.remove(waiting.iter().position(is_ready).unwrap_or(0)));
    }
    order
}
