//! Source as a row of functions, and of the code between them.

use super::syntax::{self, Kind};
use crate::shell::{Language, Shell};
use crate::spelling;

#[derive(Debug, Clone, PartialEq)]
pub struct Piece {
    pub language: Language,
    /// With the comments before it.
    pub text: String,
    pub function: Option<Signature>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Signature {
    /// As Rhai spells it, if it can.
    pub name: String,
    /// Rhai keeps a function for each number of parameters; the Lisp has only one.
    pub params: Option<usize>,
}

impl Signature {
    pub fn replaces(&self, earlier: &Signature) -> bool {
        self.name == earlier.name && self.params.zip(earlier.params).is_none_or(|(a, b)| a == b)
    }
}

impl Piece {
    /// Whether its code uses the function that has this Rhai name.
    pub fn mentions(&self, name: &str) -> bool {
        let is_it =
            |word: &str| word == name || spelling::in_rhai(word).is_some_and(|it| it == name);
        // A Rhai template may hold a call.
        let is_in = |text: &str| text.starts_with('`') && text.contains(name);
        syntax::tokens(&self.text, self.language)
            .any(|(_, at)| is_it(&self.text[at.clone()]) || is_in(&self.text[at]))
    }

    /// Its text, such that other code can follow it in a file.
    pub fn terminated(&self) -> String {
        let mut text = self.text.clone();
        let last = syntax::tokens(&self.text, self.language)
            .filter(|(kind, _)| *kind != Kind::Comment)
            .last();
        if let (Language::Rhai, None, Some((_, at))) = (self.language, &self.function, last)
            && &text[at.clone()] != ";"
        {
            text.insert(at.end, ';');
        }
        text
    }
}

pub fn pieces(text: &str, language: Language) -> Vec<Piece> {
    let tokens: Vec<_> =
        syntax::tokens(text, language).filter(|(kind, _)| *kind != Kind::Comment).collect();
    let word = |index: usize| tokens.get(index).map_or("", |(_, at)| &text[at.clone()]);
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut add = |end: usize, function| {
        let text = text[std::mem::replace(&mut start, end)..end].trim();
        let text = language.pick(text.trim_start_matches(';').trim_start(), text);
        pieces.extend((!text.is_empty()).then(|| Piece {
            language,
            text: text.to_owned(),
            function,
        }));
    };
    let mut depth = 0usize;
    let mut function = None;
    for (index, (kind, at)) in tokens.iter().enumerate() {
        if depth == 0 && function.is_none() {
            function = signature(language, |ahead| word(index + ahead));
            if function.is_some() && index > 0 {
                add(tokens[index - 1].1.end, None);
            }
        }
        depth = (depth + usize::from(*kind == Kind::Open))
            .saturating_sub(usize::from(*kind == Kind::Close));
        if depth == 0 && function.is_some() && word(index) == language.pick("}", ")") {
            add(at.end, function.take());
        }
    }
    add(text.len(), None);
    pieces
}

/// The function whose definition begins with these words, if one does.
fn signature<'a>(language: Language, word: impl Fn(usize) -> &'a str) -> Option<Signature> {
    if language == Language::Lisp {
        let is_definition =
            word(0) == "(" && matches!(word(1), "defn" | "defn-" | "defmacro") && word(2) != "^";
        let name = spelling::in_rhai(word(2)).unwrap_or_else(|| word(2).to_owned());
        return is_definition.then_some(Signature { name, params: None });
    }
    let name = if word(0) == "private" { 2 } else { 1 };
    (word(name - 1) == "fn" && word(name + 1) == "(").then(|| {
        let params = (name + 2..).map(&word).take_while(|word| !matches!(*word, ")" | ""));
        Signature {
            name: word(name).to_owned(),
            params: Some(params.filter(|word| *word != ",").count()),
        }
    })
}

impl Shell {
    /// The code that defined one of the user's functions.
    pub(crate) fn source_of(&self, name: &str) -> Option<(Language, String)> {
        let rhai_name = spelling::in_rhai(name).unwrap_or_default();
        let names = self.runtime.names();
        let is_it = |var: &std::rc::Rc<crate::lisp::Var>| var.name.as_str() == name;
        let var = names
            .lisp_function(&rhai_name)
            .or_else(|| names.lisp_definitions().into_iter().find(is_it));
        if let Some(span) = var.and_then(|var| var.span.borrow().clone()) {
            return Some((Language::Lisp, span.source.text[span.bytes].to_owned()));
        }
        let source = self.runtime.rhai().library().source("", &rhai_name)?;
        let is_it = |piece: &Piece| piece.function.as_ref().is_some_and(|it| it.name == rhai_name);
        let own: Vec<_> = pieces(&source.text, Language::Rhai)
            .into_iter()
            .filter(is_it)
            .map(|it| it.text)
            .collect();
        Some((Language::Rhai, own.join("\n\n")))
    }
}
