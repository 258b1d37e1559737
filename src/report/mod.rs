//! Styled text, tables and charts as data. The terminal decides how they look.

pub mod chart;
mod table;
mod text;

pub use table::{Align, Table};
pub use text::{Style, Text, count_of, fixed, printable, with_thousands};
