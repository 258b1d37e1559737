//! Rhai's interpreter, with what it keeps from entry to entry, and the passes over its syntax tree.

pub mod binding;
pub mod closures;
pub mod interpreter;
pub mod library;
mod places;
pub mod tracing;
pub mod tree;

pub use places::span;
