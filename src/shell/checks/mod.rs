//! The slips that code shows without being run. Where a check cannot know, it is silent.

pub mod lisp;
pub mod rhai;
mod shape;
