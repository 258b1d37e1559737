//! The Lisp's values and persistent collections.
//!
//! Every collection changes in place when nothing else holds it, and shares structure otherwise.

pub mod compare;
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

pub use map::Map;
pub use name::Name;
pub use seq::{Cursor, Seq};
pub use value::{Atom, Foreign, Pattern, Symbol, Value};
pub use vector::Vector;

/// Drops what may be the top of a deep nest, growing the stack instead of overflowing it.
#[inline(always)]
pub fn drop_nested<T>(contents: T) {
    stacker::maybe_grow(64 << 10, 4 << 20, || drop(contents));
}
