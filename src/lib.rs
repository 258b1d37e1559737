//! A scriptable shell for card players, in Rhai and a Clojure-flavoured Lisp.
//!
//! [`Shell`] runs code in either language. [`games`] has the rules as plain Rust functions.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]
// What only the terminal calls is unused when that is not built.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod builtins;
#[cfg(feature = "cli")]
mod cli;
pub mod games;
mod guard;
mod histories;
mod import;
mod keeper;
mod lisp;
#[cfg(feature = "cli")]
mod lsp;
#[doc(hidden)]
pub mod page;
mod phrases;
#[allow(missing_docs, reason = "only the page's crate sees it")]
mod platform;
mod prompt;
mod report;
mod shell;
mod sorting;
mod source;
mod spelling;
mod store;
mod suggest;
#[cfg(feature = "cli")]
mod terminal;
mod trace;
mod track;
mod tutor;

pub use guard::Interrupt;
pub use shell::{Answer, Error, Language, Options, Shell};

/// What the `cardsh` binary is made of. It is no part of the library's promise.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod program {
    pub use crate::cli::main;
    pub use crate::guard::Counting;
}
