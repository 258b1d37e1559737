//! Teaching: courses, checking by behaviour, progress, and the bidding drill.

pub mod check;
pub mod course;
pub mod drill;
mod editing;
pub mod feedback;
pub mod lesson;
pub mod marks;
mod notation;
mod portfolio;
pub mod progress;
mod sandbox;
mod shrink;
pub mod verify;
