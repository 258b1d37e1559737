//! Bringing a player's history into the log. A sheet goes through these stages:
//!
//! 1. [`table`] turns the file's bytes into rows.
//! 2. [`propose`] finds the [`sheet`] among them, and guesses a [`reading`], with what is open about it.
//! 3. [`read`] makes sessions of the rows by that reading, and guesses nothing.
//! 4. [`weigh`] holds them against the sheet's own arithmetic.
//! 5. [`reconcile`] holds them against the log: new, corrected, gone.
//!
//! [`stages`] leads through them. Nothing is stored while a choice is open, or a doubt is not accepted.
//! Hand histories need no reading, and go through [`online`].

mod describing;
mod fields;
mod offers;
pub mod online;
mod options;
mod preview;
mod propose;
mod questions;
mod read;
mod reading;
mod recognising;
mod reconcile;
mod remarks;
mod sheet;
mod signs;
mod stages;
mod sum;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod total;
mod transfers;
mod weigh;

pub use describing::Part;
pub use options::{Answer, ImportOptions};
pub use questions::{Offer, Question};
pub use stages::Imported;
pub use summary::Summary;
pub use table::AnyTable;

const READ_IT_YOURSELF: &str = "if it is no list of sessions, a script can read it with read_csv";

/// Told now and then how many steps of how many are done.
pub type OnProgress<'a> = &'a mut dyn FnMut(usize, usize);
