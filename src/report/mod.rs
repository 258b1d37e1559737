//! Styled text, tables and charts as data. A front end decides how they look.

pub mod chart;
mod console;
mod table;
mod text;

pub use console::Console;
#[cfg(test)]
pub use console::Transcript;
pub use table::{Align, Table};
pub use text::{PROSE_WIDTH, Style, Text, count_of, fixed, printable, with_thousands};
