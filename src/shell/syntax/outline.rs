//! Source as a row of functions, and of the code between them.

use crate::shell::Language;
use crate::shell::syntax::{self, Kind, Tokens};
use crate::spelling;

#[derive(Debug, Clone, PartialEq)]
pub struct Piece {
    pub language: Language,
    /// With the comments before it, and the one that ends its last line.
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
        let last = Tokens::of(&self.text, self.language).all.pop();
        if let (Language::Rhai, None, Some((_, at))) = (self.language, &self.function, last)
            && &text[at.clone()] != ";"
        {
            text.insert(at.end, ';');
        }
        text
    }
}

pub fn pieces(text: &str, language: Language) -> Vec<Piece> {
    let tokens = Tokens::of(text, language);
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut add = |end: usize, function| {
        let end = end_with_comment(text, end, language).max(start);
        let text = text[std::mem::replace(&mut start, end)..end].trim();
        let text = language.pick(text.trim_start_matches(';').trim_start(), text);
        if !text.is_empty() {
            pieces.push(Piece { language, text: text.to_owned(), function });
        }
    };
    let mut function = None;
    for index in (0..tokens.all.len()).filter(|index| tokens.is_outermost(*index)) {
        // After `#_` or a quote, a definition defines nothing.
        let is_inert =
            language == Language::Lisp && index > 0 && tokens.all[index - 1].0 == Kind::Prefix;
        if function.is_none() && !is_inert {
            function = signature(language, |ahead| tokens.word(index + ahead));
            if function.is_some() && index > 0 {
                add(tokens.all[index - 1].1.end, None);
            }
        }
        let last = tokens.end_of(index);
        if function.is_some() && tokens.word(last) == language.pick("}", ")") {
            add(tokens.all[last].1.end, function.take());
        }
    }
    add(text.len(), None);
    pieces
}

/// The end of the comment that follows the code at `end` and closes its line, or else `end` itself.
pub fn end_with_comment(text: &str, end: usize, language: Language) -> usize {
    let rest = &text[end..];
    let mut comment_end = 0;
    for (kind, at) in syntax::tokens(rest, language) {
        if rest[comment_end..at.start].contains('\n') {
            break;
        }
        if kind == Kind::Comment {
            comment_end = at.end;
        } else if &rest[at] != ";" {
            return end;
        }
    }
    end + comment_end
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
        let params = Some(params.filter(|word| *word != ",").count());
        Signature { name: word(name).to_owned(), params }
    })
}
