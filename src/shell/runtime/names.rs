//! The names that both languages share: who owns each, and how the Lisp spells it.
//!
//! One rule holds for all of them. One's own definition wins over a name that is spelt the same, and
//! over both spellings of a built-in. A name with a mark is another name than the one without, so
//! `withdraw?` never takes the built-in `withdraw`, nor `fn sorted` the core's `sorted?`. Only where
//! the other spelling means nothing else does it lead to the same function.
//!
//! Rhai keeps variables and functions apart, and the Lisp may spell one Rhai name in several ways
//! (`high-card`, `high_card`, `high-card?`). So each Rhai name has a row, with one function and any
//! number of the Lisp's vars.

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

    /// Whether it takes its meaning from Rhai's variable and function.
    fn follows_rhai(&self) -> bool {
        self.owner == Language::Rhai && !is_cores_own(self.var.name.as_str())
    }
}

impl Row {
    /// Whether `var` is the function that Rhai calls.
    fn calls(&self, var: &Var) -> bool {
        matches!(&self.function, Some(Function::Lisp(called)) if called.name == var.name)
    }
}

/// Whether a marked name is the core library's, so that Rhai's unmarked one is another name.
fn is_cores_own(lisp_name: &str) -> bool {
    spelling::is_marked(lisp_name) && lisp::core::find(lisp_name).is_some()
}

/// Whether a Lisp name is one of the two spellings of a built-in.
fn spells_builtin(lisp_name: &str) -> bool {
    builtins::find(&row_of(lisp_name)).is_some_and(|builtin| builtin.is_spelt(lisp_name))
}

/// The Rhai name to which a Lisp name leads, if the Lisp has not defined it.
pub fn stands_for(lisp_name: &str) -> Option<String> {
    spelling::in_rhai(lisp_name).filter(|_| !is_cores_own(lisp_name))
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

    /// Records a `def`, and says so if Rhai must now call it. `rhai_has_native` is whether Rhai
    /// knows the name without its mark as a native function.
    pub fn define_in_lisp(&mut self, var: &Rc<Var>, rhai_has_native: bool) -> Option<Takeover> {
        let rhai_name = row_of(var.name.as_str());
        self.bind(var, Language::Lisp);
        self.latest.push(rhai_name.clone());

        let from = self.definer(&rhai_name);
        let is_free = from.is_none() && !rhai_has_native;
        let replaces_builtin = spells_builtin(var.name.as_str());
        let is_same_name = !spelling::is_marked(var.name.as_str()) || replaces_builtin;
        let is_function = var.function().is_some() && !var.is_macro.get();

        // A var that Rhai calls already stays its function, whatever it holds now.
        let row = self.row(&rhai_name);
        let takes_over = row.calls(var) || (is_function && (is_same_name || is_free));
        if !takes_over || !rhai::is_valid_function_name(&rhai_name) {
            return None;
        }
        row.function = Some(Function::Lisp(Rc::clone(var)));

        // The other spellings meant what is replaced, if there was something.
        let mut followers = Vec::new();
        for known in &row.vars {
            if known.follows_rhai() && (from.is_some() || replaces_builtin) {
                followers.push(Rc::clone(&known.var));
            }
        }
        Some(Takeover { rhai_name, from, followers })
    }

    /// Records a `fn`, and gives the vars that must now call it.
    pub fn define_in_rhai(&mut self, name: &str) -> Vec<Rc<Var>> {
        self.latest.push(name.to_owned());
        let row = self.row(name);
        let called = match row.function.replace(Function::Rhai) {
            Some(Function::Lisp(var)) => Some(var.name),
            _ => None,
        };

        let mut vars = Vec::new();
        for known in &mut row.vars {
            // A marked name that the Lisp has defined beside the function is another one.
            let was_called = called == Some(known.var.name);
            if known.is_marked() && !known.follows_rhai() && !was_called {
                continue;
            }
            // A value that is no function stays beside the new one, and stays the Lisp's.
            if !known.var.holds_data() {
                known.owner = Language::Rhai;
            }
            vars.push(Rc::clone(&known.var));
        }
        vars
    }

    /// Records that Rhai has set the variable.
    pub fn set_in_rhai(&mut self, name: &str) {
        let Some(row) = self.rows.get_mut(name) else { return };
        for known in &mut row.vars {
            if !known.is_marked() {
                known.owner = Language::Rhai;
            }
        }
    }

    /// The vars that stand for Rhai's variable.
    pub fn followers(&self, name: &str, holds_function: bool) -> Vec<Rc<Var>> {
        let mut vars = Vec::new();
        for known in self.spellings(name) {
            // A closure may be called by a predicate's name.
            if known.follows_rhai() && (holds_function || !known.is_marked()) {
                vars.push(Rc::clone(&known.var));
            }
        }
        vars
    }

    /// The vars whose value is still in Rhai's scope, though Lisp code may want it at any time.
    pub fn awaited(&self) -> Vec<(String, Rc<Var>)> {
        let mut awaited = Vec::new();
        for (name, row) in &self.rows {
            for Spelling { var, .. } in &row.vars {
                if var.is_in_code.get() && var.is_unfetched() {
                    awaited.push((name.clone(), Rc::clone(var)));
                }
            }
        }
        awaited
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

    /// The Lisp function that has replaced the built-in which `lisp_name` spells.
    pub fn in_place_of_builtin(&self, lisp_name: &str) -> Option<Rc<Var>> {
        let var = self.lisp_function(&row_of(lisp_name))?;
        (spells_builtin(lisp_name) && spells_builtin(var.name.as_str())).then_some(var)
    }

    /// What the user has defined in the Lisp under this name, in either spelling.
    pub fn lisp_definition(&self, name: &str) -> Option<Rc<Var>> {
        let spelt_so = self.lisp_definitions().into_iter().find(|var| var.name.as_str() == name);
        spelt_so.or_else(|| self.lisp_function(&spelling::in_rhai(name)?))
    }

    /// The var behind Rhai's variable `name`, if the Lisp set it last.
    pub fn lisp_variable(&self, name: &str) -> Option<Rc<Var>> {
        // The latest spelling without a mark, or else the latest with one.
        let best = self
            .spellings(name)
            .iter()
            .filter(|known| known.owner == Language::Lisp && !known.var.is_macro.get())
            .max_by_key(|known| !known.is_marked())?;
        Some(Rc::clone(&best.var))
    }

    /// Whether the Lisp was the last to set this name.
    pub fn is_lisps(&self, name: Name) -> bool {
        let spellings = self.spellings(&row_of(name.as_str()));
        spellings.iter().any(|known| known.var.name == name && known.owner == Language::Lisp)
    }

    /// The vars that the Lisp set last.
    pub fn lisp_definitions(&self) -> Vec<Rc<Var>> {
        self.rows
            .values()
            .flat_map(|row| &row.vars)
            .filter(|known| known.owner == Language::Lisp)
            .map(|known| Rc::clone(&known.var))
            .collect()
    }
}
