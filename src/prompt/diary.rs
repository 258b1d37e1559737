//! The entries that succeeded, in the form in which `:save` writes them.
//!
//! Loading a saved session must book nothing twice. So an entry that wrote to the log is *withheld*:
//! it is kept as a comment, followed by its imports, its functions, and the values that it gave to
//! variables. An entry that needs a value which could not be written out is withheld too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::shell::restating::Restated;
use crate::shell::syntax::outline::pieces;
use crate::shell::syntax::{self, Kind, Tokens};
use crate::shell::{Language, Shell};
use crate::spelling;
use crate::store::ChangeId;

/// The last result, which is no variable to restate: the next entry replaces it.
const ANSWER: &str = "ans";

#[derive(Default)]
pub struct Diary {
    pub entries: Vec<Entry>,
    /// For each file that was saved, by its real path, how many of the entries it has.
    pub saved: BTreeMap<PathBuf, usize>,
    /// The variables that loading the entries so far would not bring back, by their Rhai names.
    missing: BTreeSet<String>,
    /// How the last entry began.
    last: Option<Outset>,
}

#[derive(Default)]
pub struct Entry {
    /// What stands for it in a file.
    pub code: Vec<(Language, String)>,
    pub is_withheld: bool,
    /// For a `:load`, the real path of its file, and then of those that the file has loaded.
    pub loads: Vec<PathBuf>,
}

/// How things stood before some code ran.
pub struct Outset {
    text: String,
    log: LogState,
    /// Each name in the code, with the variable that had it.
    variables: BTreeMap<String, Option<Restated>>,
}

/// It differs after any write or undo.
type LogState = (usize, usize, Option<ChangeId>);

fn log_state(shell: &Shell) -> LogState {
    let doings = shell.options().doings.borrow();
    (doings.made.len(), doings.undone.len(), doings.made.last().map(|change| change.id))
}

impl Outset {
    pub fn of(shell: &Shell, text: &str) -> Self {
        // The language is only known once the code has run.
        let mut variables = BTreeMap::new();
        for language in [Language::Rhai, Language::Lisp] {
            for name in names_in(text, language) {
                variables.entry(name).or_insert_with_key(|name| shell.restate(name));
            }
        }
        Self { text: text.to_owned(), log: log_state(shell), variables }
    }

    fn has_written(&self, shell: &Shell) -> bool {
        self.log != log_state(shell)
    }
}

impl Diary {
    /// Notes code that has just run. `has_value` is whether it has replaced the last result.
    pub fn add(&mut self, shell: &Shell, outset: Outset, language: Language, has_value: bool) {
        let needs_missing = !self.missing.is_empty()
            && !self.missing.is_disjoint(&names_in(&outset.text, language));

        let entry = if outset.has_written(shell) || needs_missing {
            self.withheld(shell, &outset, language)
        } else {
            Entry { code: vec![(language, outset.text.clone())], ..Entry::default() }
        };

        if has_value {
            self.set_missing(ANSWER, entry.is_withheld);
        }
        self.entries.push(entry);
        self.last = Some(outset);
    }

    /// Looks at the last entry again once its value is shown, since a lazy one does its work only then.
    pub fn review_last(&mut self, shell: &Shell, language: Language) {
        if let Some(outset) = self.last.take()
            && outset.has_written(shell)
            && self.entries.pop_if(|entry| !entry.is_withheld).is_some()
        {
            self.add(shell, outset, language, true);
        }
    }

    /// Makes one entry of all that a `:load` has added, from the place `first` on.
    pub fn fold_load(&mut self, first: usize, command: String, file: PathBuf) {
        // A `:reset` in the file may have left fewer.
        let parts = self.entries.split_off(first.min(self.entries.len()));
        let language = Language::of_file(&file).unwrap_or(Language::Rhai);

        let mut load = Entry { loads: vec![file], ..Entry::default() };
        load.is_withheld = parts.iter().any(|part| part.is_withheld);
        load.code
            .push((language, if load.is_withheld { comment(&command, language) } else { command }));

        for part in parts {
            load.loads.extend(part.loads);
            if load.is_withheld {
                load.code.extend(part.code);
            }
        }
        self.entries.push(load);
    }

    fn withheld(&mut self, shell: &Shell, outset: &Outset, language: Language) -> Entry {
        let text = &outset.text;
        let mut code = vec![(language, comment(text, language))];
        for import in imports_in(text, language) {
            code.push((language, import.to_owned()));
        }

        let mut functions = pieces(text, language);
        functions.retain(|piece| piece.function.is_some());
        let declared = declared_in(text, language);

        for (name, before) in &outset.variables {
            let is_function =
                functions.iter().flat_map(|it| &it.function).any(|it| it.name == *name);
            if name == ANSWER || (is_function && language == Language::Lisp) {
                continue;
            }

            let now = shell.restate(name);
            if now != *before || (now.is_some() && declared.contains(name)) {
                self.set_missing(name, now == Some(Restated::Impossible));
                if let Some(Restated::Code(language, statement)) = now {
                    code.push((language, statement));
                }
            }
        }

        for function in functions {
            if language == Language::Lisp {
                // The Lisp compiles no function that names an unknown variable.
                for name in self.missing.iter().filter(|name| function.mentions(name)) {
                    code.push((language, format!("(declare {})", spelling::in_lisp(name))));
                }
            }
            code.push((language, function.text));
        }
        Entry { code, is_withheld: true, loads: Vec::new() }
    }

    fn set_missing(&mut self, name: &str, is_missing: bool) {
        if is_missing {
            self.missing.insert(name.to_owned());
        } else {
            self.missing.remove(name);
        }
    }
}

fn comment(text: &str, language: Language) -> String {
    let marker = language.pick("//", ";;");
    let lines = text.trim().split(['\n', '\r']);
    lines.map(|line| format!("{marker} {line}")).collect::<Vec<_>>().join("\n")
}

/// The words of the code that may be variables, as Rhai spells them.
fn names_in(text: &str, language: Language) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (kind, at) in syntax::tokens(text, language) {
        let token = &text[at];
        if kind == Kind::Comment || token.starts_with('"') {
            continue;
        }

        if language == Language::Lisp {
            names.insert(rhai_name(token));
        } else {
            // A template is one token, and may hold variables.
            names.extend(token.split(|letter| !syntax::is_rhai_word(letter)).map(str::to_owned));
        }
    }
    names
}

fn rhai_name(word: &str) -> String {
    match word {
        "*1" => ANSWER.to_owned(),
        _ => spelling::in_rhai(word).unwrap_or_else(|| word.to_owned()),
    }
}

/// The variables that the code declares. One may get the value that it had, and still be new to a file.
fn declared_in(text: &str, language: Language) -> BTreeSet<String> {
    let tokens = Tokens::of(text, language);
    let keywords = language.pick(["let", "const"], ["def", "defonce"]);

    let mut names = BTreeSet::new();
    for index in 0..tokens.all.len() {
        if keywords.contains(&tokens.word(index)) {
            names.insert(rhai_name(tokens.word(index + 1)));
        }
    }
    names
}

/// The outermost statements that bring in a module.
fn imports_in(text: &str, language: Language) -> Vec<&str> {
    let tokens = Tokens::of(text, language);
    let mut imports = Vec::new();
    for index in (0..tokens.all.len()).filter(|&index| tokens.is_outermost(index)) {
        let words = [0, 1, 2, 3].map(|ahead| tokens.word(index + ahead));
        let last = match (language, words) {
            (Language::Rhai, ["import", _, "as", _]) => index + 3,
            (Language::Lisp, ["(", "require" | "use" | "ns", ..]) => tokens.end_of(index),
            _ => continue,
        };
        imports.push(&text[tokens.bytes(index, last)]);
    }
    imports
}
