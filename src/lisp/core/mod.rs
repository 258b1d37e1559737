//! The core library. Each function is declared once, with its parameters and its line of help.

mod atoms;
pub mod collections;
mod control;
mod definition;
mod format;
mod functions;
pub mod hidden;
mod java;
mod lazy;
pub mod left_out;
mod maps;
mod math;
mod numbers;
pub mod patterns;
pub mod reducing;
mod search;
mod sets;
mod strings;
mod system;
mod types;
mod vars;
mod written;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use self::definition::Definition;
use self::definition::{Body, Plain, constant, define, plain, with_lisp};
pub(super) use self::definition::{Special, special};
use super::compile;

struct Topic {
    title: &'static str,
    native: &'static [&'static [Definition]],
    written: &'static str,
}

/// In the order in which the reference lists them.
#[rustfmt::skip]
static TOPICS: [Topic; 14] = [
    Topic { title: "Definitions and control", native: &[compile::special::FORMS], written: include_str!("written/control.clj") },
    Topic { title: "Numbers", native: &[numbers::FUNCTIONS, math::FUNCTIONS], written: "" },
    Topic { title: "Collections", native: &[collections::FUNCTIONS], written: include_str!("written/collections.clj") },
    Topic { title: "Sequences", native: &[lazy::FUNCTIONS, reducing::FUNCTIONS], written: include_str!("written/sequences.clj") },
    Topic { title: "Transducers", native: &[], written: include_str!("written/transducers.clj") },
    Topic { title: "Maps and sets", native: &[maps::FUNCTIONS, sets::FUNCTIONS], written: include_str!("written/maps.clj") },
    Topic { title: "Text", native: &[strings::FUNCTIONS, patterns::FUNCTIONS], written: include_str!("written/text.clj") },
    Topic { title: "Functions and kinds of value", native: &[functions::FUNCTIONS], written: include_str!("written/functions.clj") },
    Topic { title: "Classes, records, protocols and multimethods", native: &[types::FUNCTIONS], written: include_str!("written/types.clj") },
    Topic { title: "Atoms, vars and metadata", native: &[atoms::FUNCTIONS, vars::FUNCTIONS], written: include_str!("written/state.clj") },
    Topic { title: "Errors and code", native: &[control::FUNCTIONS], written: include_str!("written/code.clj") },
    Topic { title: "Input, output and chance", native: &[system::FUNCTIONS], written: include_str!("written/printing.clj") },
    Topic { title: "Tests", native: &[], written: include_str!("written/tests.clj") },
    Topic { title: "Java's members", native: &[java::MEMBERS], written: "" },
];

/// Each topic's title and definitions.
pub fn by_topic() -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static Definition>)>
{
    static WRITTEN: LazyLock<Vec<Vec<Definition>>> =
        LazyLock::new(|| TOPICS.iter().map(|topic| written::index(topic.written)).collect());
    TOPICS.iter().zip(WRITTEN.iter()).map(|(topic, written)| {
        (topic.title, topic.native.iter().copied().flatten().chain(written))
    })
}

/// The definitions that users are told of. The few without help only serve macros.
pub fn all() -> impl Iterator<Item = &'static Definition> {
    with_helpers().filter(|core| !core.doc.is_empty())
}

fn with_helpers() -> impl Iterator<Item = &'static Definition> {
    by_topic().flat_map(|(_, definitions)| definitions)
}

pub fn find(name: &str) -> Option<&'static Definition> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Definition>> =
        LazyLock::new(|| with_helpers().map(|core| (core.name, core)).collect());
    BY_NAME.get(name).copied()
}

/// The namespace or class that `name` stands for, if its members are here.
pub fn library(name: &str) -> Option<&'static str> {
    if name == "clojure.core" || name == "clojure.repl" {
        return Some("clojure.core");
    }
    let packages = ["java.lang.", "java.math.", "clojure.lang."];
    let name = packages.iter().find_map(|package| name.strip_prefix(package)).unwrap_or(name);
    all().find_map(|core| {
        core.name.strip_prefix(name)?.starts_with('/').then(|| &core.name[..name.len()])
    })
}

pub fn member(library: &str, name: &str) -> Option<&'static Definition> {
    match library {
        "clojure.core" => find(name),
        "Math" => find(&format!("Math/{name}"))
            .or_else(|| member("clojure.math", &java::in_clojure(name))),
        _ => find(&format!("{library}/{name}")),
    }
}

pub fn usage(name: &str, params: &str) -> String {
    format!("({name}{}{params})", if params.is_empty() { "" } else { " " })
}
