//! A scriptable shell for card players.

mod files;
pub mod games;
mod guard;
mod report;
mod suggest;
