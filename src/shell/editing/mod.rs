//! What is known of code without running it: its tokens, entries, language, names and help.

pub mod declarations;
pub mod detect;
pub mod entries;
pub mod habits;
pub mod help;
pub mod lint;
pub mod outline;
pub mod shapes;
pub mod syntax;
pub mod vocabulary;
