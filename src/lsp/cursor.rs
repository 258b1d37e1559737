//! A place in a document, the name that stands there, and what that name may refer to.

use std::ops::Range;
use std::rc::Rc;

use super::document::Document;
use crate::lisp::token::ends_word;
use crate::shell::editing::declarations::{Declared, Import, declarations, imports};
use crate::shell::syntax::{self, Kind};
use crate::shell::{Language, Shell};
use crate::spelling;

pub struct Cursor<'a> {
    pub shell: &'a Shell,
    pub document: &'a Document,
    pub offset: usize,
    /// Where the name is, without its qualifier.
    pub name_bytes: Range<usize>,
    /// The `lib` of `lib::name` or `lib/name`.
    pub qualifier: Option<&'a str>,
}

/// A name that the user has declared.
pub struct Binding {
    /// As the cursor's language spells it.
    pub name: String,
    pub declared: Declared,
    /// None if it is declared in the cursor's own document.
    pub module: Option<Rc<Document>>,
}

impl<'a> Cursor<'a> {
    pub fn new(shell: &'a Shell, document: &'a Document, offset: usize) -> Self {
        let text = document.text();
        let language = document.language;
        let mut start = start_of_name(&text[..offset], language);
        let end = text.len() - text[offset..].trim_start_matches(|c| is_in_name(c, language)).len();

        let mut qualifier = None;
        match language {
            Language::Rhai => {
                if let Some(before) = text[..start].strip_suffix("::") {
                    qualifier = Some(&before[start_of_name(before, language)..]);
                }
            }
            Language::Lisp => {
                // A slash at the start is the function that divides.
                if let Some(slash @ 1..) = text[start..end].find('/') {
                    qualifier = Some(&text[start..start + slash]);
                    start += slash + 1;
                }
            }
        }

        Self { shell, document, offset, name_bytes: start..end, qualifier }
    }

    pub fn text(&self) -> &'a str {
        self.document.text()
    }

    pub fn language(&self) -> Language {
        self.document.language
    }

    pub fn name(&self) -> &'a str {
        &self.text()[self.name_bytes.clone()]
    }

    /// Whether it is in a comment, or in a text that holds no code.
    pub fn is_in_prose(&self) -> bool {
        let before = &self.text()[..self.offset];
        let Some((kind, bytes)) = syntax::tokens(before, self.language()).last() else {
            return false;
        };
        bytes.end == self.offset && (kind == Kind::Comment || before[bytes].starts_with('"'))
    }

    /// Whether the name is that of a field or a method in Rhai.
    pub fn is_after_dot(&self) -> bool {
        let before = &self.text()[..self.name_bytes.start];
        self.language() == Language::Rhai && before.ends_with('.') && !before.ends_with("..")
    }

    /// Whether the name is that of a function which Rhai calls here.
    pub fn is_rhai_call(&self) -> bool {
        self.language() == Language::Rhai && self.text()[self.name_bytes.end..].starts_with('(')
    }

    pub fn imports(&self) -> Vec<Import> {
        imports(&self.document.source, self.language(), &self.shell.options().platform.files)
    }

    /// The user's names that can stand here, the nearest last.
    pub fn bindings(&self) -> Vec<Binding> {
        let mut bindings = self.imported_bindings();
        // Rhai's `global::` leads to the script's own constants.
        if matches!(self.qualifier, None | Some("global")) {
            bindings.extend(self.own_bindings());
        }
        bindings
    }

    fn imported_bindings(&self) -> Vec<Binding> {
        let mut bindings = Vec::new();
        for import in self.imports() {
            if !self.can_refer_to(&import) {
                continue;
            }
            let Some(source) = import.module else { continue };

            let module = Rc::new(Document::new(source, None));
            for declared in module.globals() {
                let written = &module.text()[declared.name.clone()];
                if let Some(name) = respelt(written, module.language, self.language()) {
                    bindings.push(Binding { name, declared, module: Some(Rc::clone(&module)) });
                }
            }
        }
        bindings
    }

    fn can_refer_to(&self, import: &Import) -> bool {
        // Only the Lisp can take a module's names without a qualifier.
        let Some(qualifier) = self.qualifier else { return self.language() == Language::Lisp };
        let written = &self.text()[import.place.clone()];
        import.alias.as_deref() == Some(qualifier) || written == qualifier
    }

    fn own_bindings(&self) -> Vec<Binding> {
        let mut bindings = Vec::new();
        for declared in declarations(self.text(), self.language()) {
            let scope = declared.extent.start..=declared.extent.end;
            if !declared.is_local || scope.contains(&self.offset) {
                let name = self.text()[declared.name.clone()].to_owned();
                bindings.push(Binding { name, declared, module: None });
            }
        }

        // A local name hides a global one, and one above the cursor hides one below.
        bindings.sort_by_key(|it| (it.declared.is_local, it.declared.name.start <= self.offset));
        bindings
    }

    /// The user's declarations of the name here, the nearest last.
    pub fn meanings(&self) -> Vec<Binding> {
        let mut bindings = self.bindings();
        bindings.retain(|it| it.name == self.name());

        if self.is_rhai_call() {
            // Rhai keeps functions and variables apart.
            bindings.retain(|it| !it.declared.usages.is_empty() || it.module.is_some());
        } else if self.is_after_dot() {
            // Nobody declares a field.
            bindings.clear();
        }
        bindings
    }

    /// The name as the shell's help knows it: `s/join` may be `clojure.string/join`.
    pub fn built_in_name(&self) -> Option<&'a str> {
        if self.qualifier.is_none() {
            return Some(self.name());
        }
        let mut names = crate::lisp::core::all().map(|core| core.name);
        names.find(|full| self.as_written_here(full) == Some(self.name()))
    }

    /// What follows the qualifier when a built-in is named here. None if it is in another library.
    pub fn as_written_here<'n>(&self, full_name: &'n str) -> Option<&'n str> {
        let Some(qualifier) = self.qualifier else { return Some(full_name) };
        let (library, name) = full_name.split_once('/')?;

        let aliasing = format!("[{library} :as {qualifier}");
        let is_alias = self.text().contains(&format!("{aliasing}]"))
            || self.text().contains(&format!("{aliasing} "));
        (qualifier == library || is_alias).then_some(name)
    }
}

fn is_in_name(character: char, language: Language) -> bool {
    match language {
        Language::Rhai => syntax::is_rhai_word(character),
        Language::Lisp => !ends_word(character) && !matches!(character, '\'' | '#'),
    }
}

/// Where the name begins with which `text` ends.
fn start_of_name(text: &str, language: Language) -> usize {
    text.trim_end_matches(|character| is_in_name(character, language)).len()
}

/// A module's name for the language that imports it. None if that cannot spell it.
fn respelt(name: &str, module: Language, importer: Language) -> Option<String> {
    match (module, importer) {
        (_, Language::Rhai) => spelling::in_rhai(name),
        (Language::Rhai, Language::Lisp) => Some(spelling::in_lisp(name)),
        (Language::Lisp, Language::Lisp) => Some(name.to_owned()),
    }
}
