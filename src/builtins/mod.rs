//! The native functions. Each is declared once, and that declaration feeds both languages, `:help`,
//! completion, hints, suggestions and the reference page.

mod assertions;
mod call;
mod callback;
mod checked;
pub mod columns;
mod context;
mod currencies;
mod data;
mod dates;
mod declaration;
mod errors;
mod exercises;
mod files;
mod given;
pub mod json;
mod kinds;
mod matching;
pub mod notation;
mod number_columns;
mod online;
mod ordering;
pub mod poker;
mod predicates;
mod record;
mod registering;
mod script;
mod services;
mod showing;
mod skat;
mod skat_play;
pub mod slips;
mod stream;
pub mod tabular;
pub mod track;
mod values;
mod whole_numbers;

use std::any::TypeId;
use std::rc::{Rc, Weak};

use rhai::{Dynamic, Engine, FuncRegistration, Module, NativeCallContext, RhaiFunc};

use call::bail;
pub use call::{Call, CallResult, describe};
pub use callback::LISP_FUNCTION;
pub use context::Context;
use declaration::builtins;
pub use declaration::{Builtin, Example, InLisp, Shape};
use given::Given;
pub use kinds::{Marked, RecordKind};
pub use record::{Record, RecordType};
pub use registering::PRINTING;
use registering::{RhaiResult, changer, reader};
pub use services::{KeptFunction, Services};
pub use stream::Stream;

pub static TOPICS: &[(&str, &[Builtin])] = &[
    ("The exercises", exercises::BUILTINS),
    ("At the table", track::live::BUILTINS),
    ("The log", track::sessions::BUILTINS),
    ("The bankroll", track::bankroll::BUILTINS),
    ("Files of the log", track::files::BUILTINS),
    ("Online hands into the log", track::online::BUILTINS),
    ("House rules", track::hooks::BUILTINS),
    ("Statistics and money", track::answers::BUILTINS),
    ("Poker", poker::BUILTINS),
    ("Online hands", online::BUILTINS),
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
    stream::install(engine);
    callback::install(engine);
    predicates::install(engine);
    ordering::install(engine, context);
    whole_numbers::install(engine);
    checked::install(engine, &context.platform.clock);
}
