//! The Lisp's values and persistent collections.
//!
//! Every collection changes in place when nothing else holds it, and shares structure otherwise.

pub mod compare;
mod dropping;
mod hash;
mod map;
mod name;
pub mod number;
pub mod print;
mod seq;
mod table;
mod trie;
mod value;
mod vector;

pub use dropping::drop_nested;
pub use map::Map;
pub use name::Name;
pub use seq::{Cursor, Seq};
pub use value::{Atom, Foreign, Pattern, Symbol, Value};
pub use vector::Vector;
