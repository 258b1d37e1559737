//! What the text of code tells by itself: its language, its tokens, and where its entries end.

pub mod entries;
pub mod habits;
mod language;
mod look;
pub mod outline;
mod tokens;

pub use language::Language;
pub use look::{INFIX, by_look, by_look_among};
pub use tokens::*;
