//! Rhai's side of the shell: the interpreter, its functions, modules, errors and traces.

mod bytecode;
#[cfg(test)]
mod bytecode_tests;
pub mod errors;
pub mod interpreter;
pub mod library;
pub mod modules;
pub mod tracing;
