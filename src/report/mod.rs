//! Styled text, tables and charts as data. A front end decides how they look.

pub mod chart;
mod console;
mod document;
mod html;
mod table;
mod text;

pub use console::Console;
#[cfg(test)]
pub use console::Transcript;
pub use document::{Block, Document, Figures};
pub use table::{Align, Table};
use text::escaped;
pub use text::{PROSE_WIDTH, Style, Text, count_of, fixed, printable, with_thousands};
