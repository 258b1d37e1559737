//! The names that both languages share: who owns each, and how the Lisp spells it.
//!
//! Rhai keeps variables and functions apart, and the Lisp may spell one Rhai name in several ways
//! (`high-card`, `high_card`, `high-card?`). So a row has one function and any number of vars.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rhai::Dynamic;

use crate::builtins::{self, Builtin};
use crate::lisp::{self, Name, Var};
use crate::shell::Language;
use crate::spelling;

/// The last result.
pub const ANSWER: &str = "ans";
/// Clojure's name for it.
pub const LISP_ANSWER: &str = "*1";

/// A row for each name, under Rhai's spelling; under the Lisp's if Rhai has none.
#[derive(Default)]
pub struct Names {
    rows: BTreeMap<String, Row>,
    /// The rows that the last entry defined.
    pub latest: Vec<String>,
    /// The embedding program's functions.
    pub natives: BTreeSet<String>,
    /// The Lisp's values as they were when they were copied into Rhai's scope.
    pub lent: BTreeMap<String, Dynamic>,
}

#[derive(Default)]
struct Row {
    function: Option<Function>,

    /// The Lisp's vars for the name, the one that it defined last at the end.
    vars: Vec<Spelling>,
}

/// The user's function that Rhai calls by a name.
enum Function {
    Rhai,
    Lisp(Rc<Var>),
}

struct Spelling {
    var: Rc<Var>,
    /// The language that set the var last. One of Rhai's follows Rhai's variable and function.
    owner: Language,
}

impl Spelling {
    fn is_marked(&self) -> bool {
        spelling::is_marked(self.var.name.as_str())
    }

    /// `fn empty(x)` must not take `empty?` away from the Lisp.
    fn follows_rhai(&self) -> bool {
        self.owner == Language::Rhai && !is_cores_own(self.var.name.as_str())
    }
}

/// Whether a marked name is the core library's, so that Rhai's unmarked one is another name.
pub fn is_cores_own(lisp_name: &str) -> bool {
    spelling::is_marked(lisp_name) && lisp::core::is_original(lisp_name)
}

/// `contains_round` as `contains-round?`.
pub fn in_lisp(rhai_name: &str) -> String {
    builtins::find(rhai_name).map_or_else(|| spelling::in_lisp(rhai_name), Builtin::lisp_name)
}

/// The Rhai variable that a Lisp name stands for.
pub fn variable_of(lisp_name: &str) -> Option<String> {
    (!spelling::is_marked(lisp_name)).then(|| row_of(lisp_name))
}

fn row_of(lisp_name: &str) -> String {
    match lisp_name {
        LISP_ANSWER => ANSWER.to_owned(),
        _ => spelling::in_rhai(lisp_name).unwrap_or_else(|| lisp_name.to_owned()),
    }
}

/// What follows when the Lisp takes a function's name.
pub struct Takeover {
    pub rhai_name: String,
    pub from: Option<Language>,
    /// The vars that meant the function which is replaced.
    pub followers: Vec<Rc<Var>>,
}

impl Names {
    fn row(&mut self, name: &str) -> &mut Row {
        self.rows.entry(name.to_owned()).or_default()
    }

    fn spellings(&self, name: &str) -> &[Spelling] {
        self.rows.get(name).map_or(&[], |row| &row.vars)
    }

    /// Enters a var, as the latest of its row.
    pub fn bind(&mut self, var: &Rc<Var>, owner: Language) {
        let row = self.row(&row_of(var.name.as_str()));
        row.vars.retain(|known| known.var.name != var.name);
        row.vars.push(Spelling { var: Rc::clone(var), owner });
    }

    /// Records a `def`, and says so if Rhai must now call it.
    pub fn define_in_lisp(&mut self, var: &Rc<Var>) -> Option<Takeover> {
        self.bind(var, Language::Lisp);
        let rhai_name = row_of(var.name.as_str());
        self.latest.push(rhai_name.clone());
        let from = self.definer(&rhai_name);
        // Where both `foo` and `foo?` exist, Rhai's `foo` is the former.
        let may_claim = !spelling::is_marked(var.name.as_str())
            || var.name.as_str() == in_lisp(&rhai_name)
            || (from.is_none() && !builtins::is_original(&rhai_name));
        let is_function = var.function().is_some() && !var.is_macro.get();
        let row = self.row(&rhai_name);
        let holds = matches!(&row.function, Some(Function::Lisp(known)) if known.name == var.name);
        if !rhai::is_valid_function_name(&rhai_name) || !(holds || (is_function && may_claim)) {
            return None;
        }
        row.function = Some(Function::Lisp(Rc::clone(var)));
        let followers = row.vars.iter().filter(|known| from.is_some() && known.follows_rhai());
        let followers = followers.map(|known| Rc::clone(&known.var)).collect();
        Some(Takeover { rhai_name, from, followers })
    }

    /// Records a `fn`, and gives the vars that must now call it.
    pub fn define_in_rhai(&mut self, name: &str) -> Vec<Rc<Var>> {
        self.latest.push(name.to_owned());
        let row = self.row(name);
        let replaced = row.function.replace(Function::Rhai);
        let was_called = |known: &Spelling| matches!(&replaced, Some(Function::Lisp(var)) if var.name == known.var.name);
        let mut vars = Vec::new();
        for known in &mut row.vars {
            if !known.is_marked() || known.follows_rhai() || was_called(known) {
                // A value that is no function stays beside the new one, and stays the Lisp's.
                if !known.var.holds_data() {
                    known.owner = Language::Rhai;
                }
                vars.push(Rc::clone(&known.var));
            }
        }
        vars
    }

    /// Records that Rhai has set the variable.
    pub fn set_in_rhai(&mut self, name: &str) {
        let vars = self.rows.get_mut(name).into_iter().flat_map(|row| &mut row.vars);
        vars.filter(|known| !known.is_marked()).for_each(|known| known.owner = Language::Rhai);
    }

    /// The vars that stand for Rhai's variable. A closure may be called by a predicate's name.
    pub fn followers(&self, name: &str, holds_function: bool) -> Vec<Rc<Var>> {
        let follows =
            |known: &&Spelling| known.follows_rhai() && (holds_function || !known.is_marked());
        self.spellings(name).iter().filter(follows).map(|known| Rc::clone(&known.var)).collect()
    }

    /// The vars whose value is still in Rhai's scope, though Lisp code may want it at any time.
    pub fn awaited(&self) -> Vec<(String, Rc<Var>)> {
        let all =
            self.rows.iter().flat_map(|(name, row)| row.vars.iter().map(move |it| (name, it)));
        all.filter(|(_, known)| known.var.is_in_code.get() && known.var.is_unfetched())
            .map(|(name, known)| (name.clone(), Rc::clone(&known.var)))
            .collect()
    }

    /// The language in which the user has defined the function that Rhai calls `name`.
    pub fn definer(&self, name: &str) -> Option<Language> {
        match self.rows.get(name)?.function.as_ref()? {
            Function::Rhai => Some(Language::Rhai),
            Function::Lisp(var) => var.function().map(|_| Language::Lisp),
        }
    }

    /// The names of the user's functions, in Rhai's spelling.
    pub fn functions(&self, language: Language) -> Vec<String> {
        self.rows.keys().filter(|name| self.definer(name) == Some(language)).cloned().collect()
    }

    /// The Lisp function that Rhai calls `name`.
    pub fn lisp_function(&self, name: &str) -> Option<Rc<Var>> {
        match &self.rows.get(name)?.function {
            Some(Function::Lisp(var)) if var.function().is_some() => Some(Rc::clone(var)),
            _ => None,
        }
    }

    /// What the user has defined in the Lisp under this name, in either spelling.
    pub fn lisp_definition(&self, name: &str) -> Option<Rc<Var>> {
        let function = spelling::in_rhai(name).and_then(|name| self.lisp_function(&name));
        function.or_else(|| self.lisp_definitions().into_iter().find(|it| it.name.as_str() == name))
    }

    /// The var behind Rhai's variable `name`, if the Lisp set it last.
    pub fn lisp_variable(&self, name: &str) -> Option<Rc<Var>> {
        let is_lisps =
            |known: &&Spelling| known.owner == Language::Lisp && !known.var.is_macro.get();
        let best = self.spellings(name).iter().filter(is_lisps).max_by_key(|it| !it.is_marked());
        best.map(|known| Rc::clone(&known.var))
    }

    pub fn is_lisps(&self, name: Name) -> bool {
        let spellings = self.spellings(&row_of(name.as_str()));
        spellings.iter().any(|known| known.var.name == name && known.owner == Language::Lisp)
    }

    /// The vars that the Lisp set last.
    pub fn lisp_definitions(&self) -> Vec<Rc<Var>> {
        let all = self.rows.values().flat_map(|row| &row.vars);
        all.filter(|it| it.owner == Language::Lisp).map(|it| Rc::clone(&it.var)).collect()
    }
}
