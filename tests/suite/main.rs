//! The tests that are written in Rust. They are one program, since each program takes long to link.

#[path = "../common/mod.rs"]
mod common;
mod courses;
mod csv;
mod diagnostics;
mod docs;
mod durability;
mod embedding;
mod guards;
mod layers;
mod log;
mod lsp;
mod page;
mod poker;
mod properties;
mod repair;
mod repl;
mod rules;
mod version;
mod watching;
