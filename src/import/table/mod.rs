//! From bytes to rows of text: separated text, and workbooks.

mod any_table;
pub mod cells;
mod row;
pub mod separated;
pub mod source;
pub mod workbook;

pub use any_table::AnyTable;
pub use row::Row;

pub const MOST_ROWS: usize = 500_000;
pub const MOST_COLUMNS: usize = 2_000;

pub const UNCOMPUTED: &str =
    "a formula has no stored value; open the workbook in a spreadsheet, and save it again";

/// The index of the one among `count` columns or sheets whose number was typed.
pub fn numbered(typed: &str, count: usize) -> Option<usize> {
    typed.parse::<usize>().ok()?.checked_sub(1).filter(|index| *index < count)
}
