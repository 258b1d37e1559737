//! The terminal's front end: rustyline, colours and the standard streams.

#![allow(clippy::disallowed_methods, reason = "the process's own streams are this module's job")]

mod console;
mod conversation;
mod editor;
mod external;
mod helper;
mod input;
mod output;
mod paint;

pub use self::console::Terminal;
