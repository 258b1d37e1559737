//! The native functions. Each is declared once, and that declaration feeds both languages, `:help`,
//! completion, hints, suggestions and the reference page.

mod assertions;
mod call;
mod callback;
mod checked;
pub mod columns;
mod context;
mod data;
mod dates;
mod errors;
mod exercises;
mod files;
mod given;
pub mod json;
pub mod notation;
mod ordering;
mod record;
mod script;
mod services;
mod showing;
mod skat;
mod skat_play;
pub mod tabular;
pub mod track;
mod values;

use std::any::TypeId;
use std::rc::{Rc, Weak};

use rhai::{Dynamic, Engine, FuncRegistration, Module, NativeCallContext, RhaiFunc};

pub use call::{Call, CallResult, describe};
pub use callback::LISP_FUNCTION;
pub use context::Context;
pub use record::{Record, RecordType};
pub use script::Lines;
pub use services::{KeptFunction, Services};

use crate::track::columns::RecordKind;
use crate::{lisp, spelling};

pub struct Builtin {
    /// As Rhai spells it.
    pub name: &'static str,
    /// A name that ends in `?` is optional.
    pub params: &'static [&'static str],
    /// The keys of the map that it takes, in lists that built-ins may share.
    pub keys: &'static [&'static [&'static str]],
    /// Keys that it lets pass, but never offers.
    pub unlisted_keys: &'static [&'static str],
    pub result: Shape,
    pub in_lisp: InLisp,
    pub doc: &'static str,
    pub example: Example,
    pub run: fn(&Call) -> CallResult,
}

/// What a declaration may leave out. A test holds each to have a text and an example.
const PLAIN: Builtin = Builtin {
    name: "",
    params: &[],
    keys: &[],
    unlisted_keys: &[],
    result: Shape::Unknown,
    in_lisp: InLisp::Plain,
    doc: "",
    example: Example { rhai: "", lisp: "", gives: "" },
    run: |_| Ok(Dynamic::UNIT),
};

/// What a built-in gives, as far as that is known without running it.
#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Unknown,
    One(RecordKind),
    List(RecordKind),
}

/// What the Lisp must know of a built-in, beyond its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InLisp {
    Plain,
    /// Its name ends in `?` there.
    Predicate,
    /// The keys of the maps that it takes are names, so they reach it as they are written.
    TakesNames,
    /// Its first argument reaches it as the Lisp's own value, for the shell to look at.
    TakesAsIs,
    /// The Lisp has a way of its own, which the example shows.
    Absent,
}

/// The same use in both languages. A test runs both and compares them.
pub struct Example {
    pub rhai: &'static str,
    pub lisp: &'static str,
    /// What the Rhai gives; empty if that is nothing, or not always the same.
    pub gives: &'static str,
}

pub static TOPICS: &[(&str, &[Builtin])] = &[
    ("The exercises", exercises::BUILTINS),
    ("At the table", track::live::BUILTINS),
    ("The log", track::sessions::BUILTINS),
    ("The bankroll", track::bankroll::BUILTINS),
    ("Files of the log", track::files::BUILTINS),
    ("House rules", track::hooks::BUILTINS),
    ("Statistics and money", track::answers::BUILTINS),
    ("Skat", skat::BUILTINS),
    ("Skat advice", skat_play::BUILTINS),
    ("The Skat list", track::skat_list::BUILTINS),
    ("Working with data", data::BUILTINS),
    ("Dates", dates::BUILTINS),
    ("Files", files::BUILTINS),
    ("Tables and charts", showing::BUILTINS),
    ("Scripts", script::BUILTINS),
    ("Tests", assertions::BUILTINS),
];

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().flat_map(|(_, builtins)| builtins.iter())
}

pub fn find(name: &str) -> Option<&'static Builtin> {
    all().find(|builtin| builtin.name == name)
}

/// Whether the first release had a built-in of this name. Any later one gives way to a script's own
/// `name?` or `name!`, which Rhai could call by that name before.
pub fn is_original(name: &str) -> bool {
    const ORIGINAL: &str = "rounds concat_rounds contains_round card_average approx_average \
        average_even_odd maybe_double_last game_value rainbow sit move_to played record_hand rebuy \
        pause resume status cash_out add_session edit_session delete_session undo sessions \
        played_rounds with_scratch_log import_csv export_csv stats stats_by risk_of_ruin plot save_plot \
        report settle money skat_score bids deal bid_odds skat_table skat_game passed_in skat_list \
        skat_standings skat_lists sum mean min_by max_by sorted_by group_by count_by round_to \
        format_number args lines eprint exit random_int seed_random";
    ORIGINAL.split(' ').any(|known| known == name)
}

impl Builtin {
    pub fn is_in_lisp(&self) -> bool {
        self.in_lisp != InLisp::Absent
    }

    /// How it is called, in each language that has it.
    pub fn usages(&self) -> Vec<String> {
        [self.rhai_usage()]
            .into_iter()
            .chain(self.is_in_lisp().then(|| self.lisp_usage()))
            .collect()
    }

    pub fn lisp_name(&self) -> String {
        spelling::in_lisp(self.name) + if self.in_lisp == InLisp::Predicate { "?" } else { "" }
    }

    pub fn rhai_usage(&self) -> String {
        format!("{}({})", self.name, self.params.join(", "))
    }

    pub fn lisp_usage(&self) -> String {
        lisp::core::usage(&self.lisp_name(), &spelling::in_lisp(&self.params.join(" ")))
    }

    pub fn arities(&self) -> std::ops::RangeInclusive<usize> {
        self.params.iter().filter(|param| !param.ends_with('?')).count()..=self.params.len()
    }
}

/// Registers every built-in but `hidden`, and replaces those of Rhai's that escape the limits.
pub fn install(
    engine: &mut Engine,
    context: &Rc<Context>,
    shell: &Weak<dyn Services>,
    hidden: Option<&str>,
) {
    let mut module = Module::new();
    for builtin in all().filter(|builtin| Some(builtin.name) != hidden) {
        let context = Rc::clone(context);
        let shell = Weak::clone(shell);
        let body =
            Rc::new(move |rhai: Option<NativeCallContext>, args: &mut [&mut Dynamic]| match rhai {
                Some(rhai) => Call::run(builtin, &context, &shell, &rhai, args),
                None => Err("a built-in was called without its context".into()),
            });
        // Any type is let in, so that a wrong one gets our message. As a pure method, the function
        // borrows its first argument instead of copying it.
        for arity in builtin.arities() {
            let function = RhaiFunc::Method {
                func: body.clone(),
                has_context: true,
                is_pure: true,
                is_volatile: true,
            };
            let types = vec![TypeId::of::<Dynamic>(); arity];
            FuncRegistration::new(builtin.name).set_into_module_raw(&mut module, types, function);
        }
    }
    engine.register_global_module(module.into());
    record::install(engine);
    tabular::install(engine);
    track::money::install(engine);
    script::install(engine, context);
    callback::install(engine);
    ordering::install(engine);
    checked::install(engine, &context.platform.clock);
}

/// Registers a function that borrows its first argument and leaves it as it is.
fn reader(name: &str) -> FuncRegistration {
    FuncRegistration::new(name).with_params_info([""]).with_purity(true)
}

/// Registers a function that changes its first argument.
fn changer(name: &str) -> FuncRegistration {
    FuncRegistration::new(name).with_params_info([""]).with_purity(false)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_declaration_is_whole() {
        for super::Builtin { name, doc, example, .. } in super::all() {
            assert!(![name, doc, &example.rhai, &example.lisp].contains(&&""), "{name}");
        }
    }
}
