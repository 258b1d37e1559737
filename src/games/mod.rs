//! The rules of the games, as pure functions on plain types.

pub mod cards;
