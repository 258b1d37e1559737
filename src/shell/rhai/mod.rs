//! Rhai's side of the shell: the interpreter, its functions, modules, errors and traces.

pub mod closures;
pub mod errors;
pub mod interpreter;
pub mod library;
pub mod modules;
pub mod tracing;
pub mod tree;
