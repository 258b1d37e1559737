//! Teaching: courses, checking by behaviour, progress, and the bidding drill.

mod attribution;
pub mod bench;
pub mod check;
pub mod course;
pub mod drill;
pub mod editing;
pub mod examiner;
pub mod feedback;
mod handing_in;
pub mod judging;
pub mod lesson;
pub mod marks;
mod notation;
mod presenting;
mod program;
pub mod progress;
mod responding;
pub mod retaking;
pub mod sandbox;
mod shrink;
#[cfg(test)]
mod tests;
pub mod texts;
pub mod verify;
mod watched_file;
