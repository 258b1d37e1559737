//! Teaching: courses, checking by behaviour, progress, and the bidding drill.

pub mod check;
pub mod course;
pub mod drill;
mod editing;
pub mod feedback;
mod handing_in;
pub mod judging;
pub mod lesson;
pub mod marks;
mod notation;
mod program;
pub mod progress;
mod sandbox;
mod shrink;
#[cfg(test)]
mod tests;
pub mod texts;
pub mod verify;
