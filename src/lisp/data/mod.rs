//! The Lisp's values and persistent collections.
//!
//! Every collection changes in place when nothing else holds it, and shares structure otherwise.

mod atom;
pub mod classes;
pub mod compare;
mod dropping;
pub mod exact;
mod flat_map;
pub mod hash;
mod map;
mod meta;
mod name;
pub mod number;
pub mod print;
mod ranked;
mod seq;
mod trie;
mod value;
mod vector;

pub use atom::{Atom, AtomKind};
pub use dropping::drop_nested;
pub use map::Map;
pub use meta::Meta;
pub use name::Name;
pub use seq::{Cursor, Seq};
pub use value::{Foreign, Matcher, Pattern, Symbol, Value};
pub use vector::Vector;
