//! The prompt, and all else that touches the screen or the keyboard.

mod commands;
mod console;
pub mod drill;
mod editor;
mod helper;
mod history;
mod input;
pub mod learn;
mod output;
mod paint;
pub mod repl;
mod session;

pub use console::Terminal;
pub use session::{Echo, Session};
