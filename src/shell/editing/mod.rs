//! What an editor or a prompt asks about code: its language, its names, their fields and their help.

pub mod declarations;
pub mod detect;
pub mod help;
pub mod shapes;
pub mod vocabulary;
