//! Values, functions, variables and errors between the two languages.

pub mod convert;
pub mod cures;
pub mod errors;
pub mod functions;
mod handles;
pub mod lacking;
pub mod variables;
