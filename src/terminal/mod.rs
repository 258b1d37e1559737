//! The prompt, and all else that touches the screen or the keyboard.

mod commands;
mod console;
mod editor;
mod helper;
mod history;
mod input;
mod output;
mod paint;
pub mod repl;
mod session;

pub use console::Terminal;
pub use session::{Echo, Session};
