//! Teaching: courses, checking by behaviour, progress, and the bidding drill.

pub mod check;
pub mod course;
pub mod drill;
mod feedback;
pub mod lesson;
pub mod progress;
mod sandbox;
mod shrink;
pub mod verify;
