//! A scriptable shell for card players, in Rhai and a Clojure-flavoured Lisp.
//!
//! [`Shell`] runs code in either language. [`games`] has the rules as plain Rust functions.

mod builtins;
mod cli;
mod files;
pub mod games;
mod guard;
mod home;
mod lines;
mod lisp;
mod report;
mod shell;
mod sorting;
mod source;
mod suggest;
mod terminal;
mod track;
mod tutor;

pub use guard::Interrupt;
pub use shell::{Answer, Error, Language, Options, Shell};

/// What the `cardsh` binary is made of. It is no part of the library's promise.
#[doc(hidden)]
pub mod program {
    pub use crate::cli::main;
    pub use crate::guard::count_allocation;
}
