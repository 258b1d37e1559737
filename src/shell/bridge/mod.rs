//! Names, values, functions and variables between the two languages.

pub mod convert;
pub mod functions;
mod handles;
pub mod names;
pub mod variables;
