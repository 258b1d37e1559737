//! The answers to an editor's requests, a file for each.

mod colours;
mod completion;
mod definition;
mod hover;
mod outline;
mod signatures;

pub use colours::{colours, legend};
pub use completion::completion;
pub use definition::definition;
pub use hover::hover;
pub use outline::outline;
pub use signatures::signatures;
