//! The names that source declares and the modules that it imports. They are found from its
//! tokens, and so in unfinished code too.

use std::ops::Range;

use crate::lisp::core;
use crate::platform::Files;
use crate::shell::Language;
use crate::shell::loading::modules;
use crate::shell::syntax::{Kind, Tokens};
use crate::source::Source;

pub struct Declared {
    pub name: Range<usize>,
    /// For a local name, where it holds. For any other, all of its definition.
    pub extent: Range<usize>,
    pub is_local: bool,
    /// How it is called, if it is a function.
    pub usages: Vec<String>,
    /// Its docstring, or the comment above it.
    pub doc: String,
}

pub struct Import {
    pub place: Range<usize>,
    pub alias: Option<String>,
    /// None if there is no such file.
    pub module: Option<Source>,
}

impl Tokens<'_> {
    /// Each word from `first` to `last` as a local name, which holds up to the token `until`.
    fn locals(&self, first: usize, last: usize, until: usize) -> impl Iterator<Item = Declared> {
        let is_name = |at: &usize| {
            self.all.get(*at).is_some_and(|it| it.0 == Kind::Word)
                && !self.word(*at).starts_with([':', '&'])
        };
        (first..=last).filter(is_name).map(move |at| {
            let name = self.bytes(at, at);
            let extent = self.bytes(at, until);
            Declared { name, extent, is_local: true, usages: Vec::new(), doc: String::new() }
        })
    }

    fn global(&self, name: usize, extent: Range<usize>, usages: Vec<String>) -> Declared {
        let above = self.text[..extent.start].rsplit('\n').skip(1).map(str::trim);
        let comments = above.take_while(|line| line.starts_with(['/', '*', ';']));
        let mut lines: Vec<_> = comments.map(|it| it.trim_matches(['/', '*', ';', ' '])).collect();
        lines.reverse();
        let name = self.bytes(name, name);
        let doc = lines.join("\n");
        Declared { name, extent, is_local: false, usages, doc }
    }

    fn declared_in_rhai(&self, at: usize, found: &mut Vec<Declared>) {
        let next = at + 1;
        let around = self.end_around(at);
        let ahead = |end: &str| (next..=around).take(MOST_AHEAD).find(|it| self.word(*it) == end);
        match self.word(at) {
            "fn" if self.word(next + 1) == "(" => {
                let params = self.end_of(next + 1);
                let end = self.end_of(params + 1);
                let usage = self.text[self.bytes(next, params)].to_owned();
                found.push(self.global(next, self.bytes(at, end), vec![usage]));
                found.extend(self.locals(next + 1, params, end));
            }
            "let" | "const" if self.is_outermost(at) => {
                let global = |_| self.global(next, self.bytes(at, next), Vec::new());
                found.extend(self.locals(next, next, around).map(global));
            }
            "let" | "const" => found.extend(self.locals(next, next, around)),
            "for" => {
                let end = ahead("{").map_or(around, |body| self.end_of(body));
                found.extend(self.locals(next, self.end_of(next), end));
            }
            "|" if matches!(self.word(at.wrapping_sub(1)), "(" | "," | "=" | ":") => {
                found.extend(self.locals(next, ahead("|").unwrap_or(at), around));
            }
            _ => {}
        }
    }

    fn declared_in_lisp(&self, at: usize, found: &mut Vec<Declared>) {
        let head = if self.word(at) == "(" { self.word(at + 1) } else { return };
        let is_definition =
            head.starts_with("def") && head != "defmethod" && core::find(head).is_some();
        let binds_in_pairs =
            ["let", "loop", "for", "doseq", "dotimes", "when-let", "if-let"].contains(&head);
        if !(is_definition || binds_in_pairs || head == "fn") {
            return;
        }
        let mut parts = self.children(at).split_off(1);
        while let Some(mark) = parts.iter().position(|it| self.word(*it) == "^") {
            parts.drain(mark..parts.len().min(mark + 2));
        }
        let takes_params = ["fn", "defn", "defn-", "defmacro"].contains(&head);
        let mut vectors: Vec<_> =
            parts.iter().copied().find(|it| self.word(*it) == "[").into_iter().collect();
        if vectors.is_empty() && takes_params {
            let arities =
                parts.iter().filter(|it| (self.word(**it), self.word(*it + 1)) == ("(", "["));
            vectors.extend(arities.map(|it| it + 1));
        }
        vectors.retain(|_| takes_params || binds_in_pairs);
        if is_definition
            && let Some(&name) = parts.first()
            && self.all[name].0 == Kind::Word
        {
            let written = vectors.iter().map(|it| &self.text[self.bytes(*it, self.end_of(*it))]);
            let usages =
                written.map(|it| core::usage(self.word(name), it[1..].trim_end_matches(']')));
            let mut declared = self.global(name, self.bytes(at, self.end_of(at)), usages.collect());
            if let Some(doc) = self.word(name + 1).strip_prefix('"').filter(|_| parts.len() > 2) {
                declared.doc = doc.trim_end_matches('"').into();
            }
            found.push(declared);
        }
        let step = if binds_in_pairs { 2 } else { 1 };
        for vector in vectors {
            for pattern in self.children(vector).into_iter().step_by(step) {
                found.extend(self.locals(pattern, self.end_of(pattern), self.end_around(vector)));
            }
        }
    }
}

/// How far the end of a loop's or a closure's head is looked for, in tokens.
const MOST_AHEAD: usize = 100;

/// In the order of the source.
pub fn declarations(text: &str, language: Language) -> Vec<Declared> {
    let tokens = Tokens::of(text, language);
    let mut found = Vec::new();
    let declared_at =
        language.pick::<fn(&_, _, &mut _)>(Tokens::declared_in_rhai, Tokens::declared_in_lisp);
    (0..tokens.all.len()).for_each(|at| declared_at(&tokens, at, &mut found));
    found
}

pub fn imports(source: &Source, language: Language, files: &Files) -> Vec<Import> {
    let tokens = Tokens::of(&source.text, language);
    let mut found = Vec::<Import>::new();
    for at in 0..tokens.all.len() {
        let [earlier, before, word, after] =
            [2, 1, 0, usize::MAX].map(|back| tokens.word(at.wrapping_sub(back)));
        let name = match (language, earlier, before, after) {
            (Language::Rhai, _, "import", _) => word.trim_matches('"').to_owned(),
            (Language::Lisp, _, "[", ":as" | ":refer")
            | (Language::Lisp, "require" | "use", "'", _) => word.replace('.', "/"),
            _ => {
                if let Some(last) =
                    found.last_mut().filter(|_| before == language.pick("as", ":as"))
                {
                    last.alias.get_or_insert(word.to_owned());
                }
                continue;
            }
        };
        let path = modules::find(files, &source.folder, &name, language).ok();
        let module = path.and_then(|path| Source::read(files, &path).ok());
        found.push(Import { place: tokens.bytes(at, at), alias: None, module });
    }
    found
}
