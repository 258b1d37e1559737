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
        let mut texts = Self::default();
        texts.set(language, text.to_owned());
        texts
    }

    pub fn text(&self, language: Language) -> &str {
        language.pick(&self.rhai, &self.lisp)
    }

    pub fn set(&mut self, language: Language, text: String) {
        match language {
            Rhai => self.rhai = text,
            Lisp => self.lisp = text,
        }
    }

    /// Those that are not blank.
    pub fn each(&self) -> impl Iterator<Item = (Language, &str)> {
        let both = [(Rhai, self.rhai.as_str()), (Lisp, self.lisp.as_str())];
        both.into_iter().filter(|(_, text)| !text.trim().is_empty())
    }

    pub fn is_blank(&self) -> bool {
        self.each().next().is_none()
    }

    pub fn defines(&self, rhai_name: &str) -> bool {
        self.parts().iter().any(|part| defines(part, rhai_name))
    }

    pub fn parts(&self) -> Vec<Piece> {
        self.each().flat_map(|(language, text)| parts(text, language)).collect()
    }

    /// Takes out the parts that are unwanted. A text that has none stays as it was written.
    pub fn remove(&mut self, is_unwanted: impl Fn(&Piece) -> bool) {
        for language in [Rhai, Lisp] {
            let mut parts = parts(self.text(language), language);
            if parts.iter().any(&is_unwanted) {
                parts.retain(|part| !is_unwanted(part));
                self.set(language, joined(&parts));
            }
        }
    }

    /// Adds a part in place of what had its name, and puts the text in an order in which it loads.
    pub fn define(&mut self, new: &Piece) {
        // Whether a Rhai variable can go depends on what has been made from it.
        let is_variable = |old: &Piece| new.language == Rhai && !rhai_variables(old).is_empty();
        self.remove(|old| (old == new || replaces(new, old)) && !is_variable(old));
        let mut parts = parts(self.text(new.language), new.language);
        parts.push(new.clone());

        let ordered = match new.language {
            Rhai => in_rhai_order(parts),
            Lisp => in_lisp_order(parts),
        };
        self.set(new.language, joined(&ordered));
    }
}

/// The imports, and then the rest as it was typed, without the variables that are outdated.
fn in_rhai_order(mut parts: Vec<Piece>) -> Vec<Piece> {
    parts.sort_by_key(|part| !is_declaration(part));
    for index in (0..parts.len()).rev() {
        if is_outdated(&parts, index) {
            parts.remove(index);
        }
    }
    parts
}

/// Whether a Rhai variable is set again before any statement has used it.
fn is_outdated(parts: &[Piece], index: usize) -> bool {
    let old = &parts[index];
    let variables = rhai_variables(old);
    if variables.is_empty() {
        return false;
    }

    let later = &parts[index + 1..];
    // One line may set several variables, and only the first gives it its name.
    let is_successor = |new: &Piece| new == old || variables.len() == 1 && replaces(new, old);
    let Some(successor) = later.iter().position(is_successor) else { return false };

    let mut run: Vec<_> = later[..successor].iter().filter(|part| !is_function(part)).collect();
    let functions = parts.iter().filter(|part| is_function(part)).filter_map(name);
    let called: Vec<_> = functions.filter(|it| run.iter().any(|part| part.mentions(it))).collect();
    run.extend(
        called.into_iter().flat_map(|it| reached_by(it, parts)).filter(|it| is_function(it)),
    );

    !run.iter().any(|part| variables.iter().any(|variable| part.mentions(variable)))
}

/// The variables and constants that a part declares, if it is in Rhai.
fn rhai_variables(part: &Piece) -> Vec<&str> {
    let tokens = Tokens::of(&part.text, part.language);
    let mut keywords: Vec<_> = (0..tokens.all.len()).collect();
    keywords.retain(|&index| {
        part.language == Rhai
            && tokens.is_outermost(index)
            && matches!(tokens.word(index), "let" | "const")
    });
    keywords.into_iter().map(|index| tokens.word(index + 1)).collect()
}

/// The declarations, and then each definition before its users.
fn in_lisp_order(mut parts: Vec<Piece>) -> Vec<Piece> {
    parts.sort_by_key(|part| !is_declaration(part));

    let order = loading_order(parts.len(), |user, used| {
        let Some(name) = name(&parts[used]) else { return false };
        // A name that is declared may be used before it is defined.
        let is_declared = parts.iter().any(|part| is_declaration(part) && part.mentions(name));
        !is_declared && parts[user].mentions(name)
    });
    order.into_iter().map(|index| parts[index].clone()).collect()
}

/// The indexes below `count`, in order, except that each follows those that it `needs`.
pub fn loading_order(count: usize, needs: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut waiting: Vec<_> = (0..count).collect();
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let ready = waiting
            .iter()
            .position(|&user| waiting.iter().all(|&other| other == user || !needs(user, other)));
        // In a circle none is ready, and the first is as good as any.
        order.push(waiting.remove(ready.unwrap_or(0)));
    }
    order
}

pub fn joined(parts: &[Piece]) -> String {
    let texts: Vec<_> = parts.iter().map(Piece::terminated).collect();
    texts.join("\n\n")
}

/// The functions and statements of a text. A variable that functions can see is named as they are.
pub fn parts(text: &str, language: Language) -> Vec<Piece> {
    let mut parts = Vec::new();
    for piece in pieces(text, language) {
        if piece.function.is_some() {
            parts.push(piece);
            continue;
        }

        // What lies between two functions may be several statements.
        for statement in statements(&piece.text, language) {
            let function =
                variable(statement, language).map(|name| Signature { name, params: None });
            parts.push(Piece { language, text: statement.to_owned(), function });
        }
    }
    parts
}

/// The entries of a text, each with the comments above it.
fn statements(text: &str, language: Language) -> Vec<&str> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut end = 0;
    for entry in entries::all(text, Some(language)) {
        end = text.len().min(end + entry.len() + 1);
        if end == text.len() || !bare(entry, language).is_empty() {
            found.push(text[start..end].trim());
            start = end;
        }
    }
    found.retain(|statement| !statement.is_empty());
    found
}

/// The Rhai name of the variable that a statement sets afresh.
fn variable(statement: &str, language: Language) -> Option<String> {
    let tokens = Tokens::of(statement, language);
    let keyword_at = keyword_position(language);
    let keywords = language.pick(&["const"][..], &["def", "defonce", "defmulti"]);
    if !keywords.contains(&tokens.word(keyword_at)) {
        return None;
    }

    // Metadata, as in `(def ^:private n 1)`, comes before the name.
    let mut name_at = keyword_at + 1;
    while tokens.word(name_at) == "^" {
        name_at = tokens.end_of(name_at + 1) + 1;
    }

    // `(def n (inc n))` builds on the earlier `n`, so it must not replace that.
    let name = tokens.word(name_at);
    if (name_at + 1..tokens.all.len()).any(|index| tokens.word(index) == name) {
        return None;
    }

    match language {
        Rhai => Some(name.to_owned()),
        Lisp => Some(spelling::in_rhai(name).unwrap_or_else(|| name.to_owned())),
    }
}

/// The variable that a Rhai `let` declares. Only statements and the Lisp can see it.
pub fn variable_of_let(part: &Piece) -> Option<&str> {
    let tokens = Tokens::of(&part.text, part.language);
    (part.language == Rhai && tokens.word(0) == "let").then(|| tokens.word(1))
}

/// Which token says what kind of statement it is. In the Lisp, a bracket comes first.
fn keyword_position(language: Language) -> usize {
    language.pick(0, 1)
}

/// What the part defines, as Rhai spells it.
pub fn name(part: &Piece) -> Option<&str> {
    part.function.as_ref().map(|signature| signature.name.as_str())
}

pub fn defines(part: &Piece, rhai_name: &str) -> bool {
    name(part) == Some(rhai_name)
}

/// Whether it is a function, and not a variable, which [`parts`] names as well.
pub fn is_function(part: &Piece) -> bool {
    pieces(&part.text, part.language).iter().any(|piece| piece.function.is_some())
}

/// Whether it brings in names for the code below it.
pub fn is_declaration(part: &Piece) -> bool {
    let keyword = Tokens::of(&part.text, part.language).word(keyword_position(part.language));
    match part.language {
        Rhai => keyword == "import",
        Lisp => matches!(keyword, "ns" | "require" | "use" | "declare"),
    }
}

/// Whether it has an effect on functions other than by one name that it defines.
pub fn is_lasting(part: &Piece) -> bool {
    const KEYWORDS: [&str; 6] =
        ["defmethod", "defprotocol", "defrecord", "deftype", "extend-protocol", "extend-type"];

    let keyword = Tokens::of(&part.text, part.language).word(keyword_position(part.language));
    is_declaration(part) || (part.language == Lisp && KEYWORDS.contains(&keyword))
}

fn replaces(new: &Piece, old: &Piece) -> bool {
    match (&new.function, &old.function) {
        (Some(new), Some(old)) => new.replaces(old),
        _ => false,
    }
}

/// A text without its layout and comments.
pub fn bare(text: &str, language: Language) -> Vec<&str> {
    let tokens = Tokens::of(text, language);
    (0..tokens.all.len()).map(|index| tokens.word(index)).collect()
}

/// Whether two texts differ in more than their layout and comments.
pub fn differ(one: &str, other: &str, language: Language) -> bool {
    bare(one, language) != bare(other, language)
}

/// The parts that define `function`, and all that they use.
pub fn reached_by<'a>(function: &str, parts: &'a [Piece]) -> Vec<&'a Piece> {
    let (mut reached, mut rest): (Vec<_>, Vec<_>) =
        parts.iter().partition(|part| defines(part, function));

    // The list grows while it is walked, until no part mentions one of the rest.
    let mut walked = 0;
    while let Some(&user) = reached.get(walked) {
        let used = rest.extract_if(.., |part| name(part).is_some_and(|name| user.mentions(name)));
        reached.extend(used);
        walked += 1;
    }
    reached
}
