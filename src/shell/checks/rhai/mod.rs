//! The slips in Rhai code, found in its syntax tree and its tokens.
//!
//! `walk` knows each variable, and as far as it can its shape. `values` knows what becomes of each
//! value. `typos` reads what the tree no longer shows.

mod calls;
mod chains;
mod code;
mod conditions;
mod effects;
mod facts;
mod fields;
mod hiding;
mod members;
mod natives;
mod nothing;
mod own_maps;
mod ranges;
mod scopes;
mod typos;
mod unused;
mod values;
mod walk;

use std::rc::Rc;

use rhai::{AST, ImmutableString};

use self::code::Code;
pub use self::facts::Facts;
use self::walk::Walk;
use crate::lisp::{self, Error};
use crate::shell::runtime::{Loaded, Runtime};
use crate::source::{Purpose, Source};

type Name = ImmutableString;

/// Gives the module that an `import` names, or none if that cannot be known.
pub type Importer<'a> = &'a dyn Fn(&str) -> Option<lisp::Result<Loaded>>;

/// More than these would bury what a run prints.
const MOST_FORESEEN: usize = 50;

/// What a piece of code is, which tells what it may rely on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// Its functions may use what a later entry defines.
    Entry,
    Script,
    /// It sees none of the shell's variables.
    Module,
}

impl Unit {
    /// Of source that runs among the shell's own names.
    pub fn of(source: &Source) -> Self {
        if source.purpose == Purpose::Entry { Self::Entry } else { Self::Script }
    }
}

/// Checks code in place of running it, and leaves the findings with the runtime's check.
pub fn check(
    runtime: &Runtime,
    source: &Rc<Source>,
    ast: &AST,
    what: Unit,
    importer: Importer,
) -> Facts {
    let code = Code::new(runtime, source, ast, what, usize::MAX);
    let (facts, slips) = examine(code, importer);
    if let Some(check) = runtime.lisp().check.get() {
        check.borrow_mut().slips.extend(slips);
    }
    facts
}

/// Warns of the slips in code that is about to run, whose `ast` is not optimised. It loads no module.
pub fn foresee(runtime: &Runtime, source: &Rc<Source>, ast: &AST, what: Unit) {
    if !runtime.warnings.is_foreseeing() {
        return;
    }

    let code = Code::new(runtime, source, ast, what, MOST_FORESEEN + 1);
    let (_, mut slips) = examine(code, &|_| None);
    if slips.len() > MOST_FORESEEN {
        slips.truncate(MOST_FORESEEN);
        let message = format!("{} has more slips than these; lint finds them all", source.name);
        slips.push(Error::doubt(message));
    }
    for slip in slips {
        runtime.warnings.foresee(slip);
    }
}

fn examine(code: Code, importer: Importer) -> (Facts, Vec<Error>) {
    let mut walk = Walk::new(&code, importer);
    let has_suspects = walk.learn();

    walk.facts.told_changes = values::check(&code, &walk.facts);
    if has_suspects {
        walk.report();
    }
    let facts = walk.facts;

    let mut slips = code.take_findings();
    slips.extend(typos::find(&code));
    slips.sort_by_key(|slip| slip.place().map(|span| span.bytes.start));
    (facts, slips)
}
