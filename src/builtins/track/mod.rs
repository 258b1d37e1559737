//! The built-ins that work on the log.

pub mod answers;
mod arguments;
pub mod bankroll;
pub mod files;
pub mod hand_cards;
pub mod hooks;
pub mod live;
pub mod money;
pub mod online;
pub mod sessions;
pub mod skat_list;
mod subject;
pub mod views;

use std::cell::RefMut;

use super::{Call, CallResult, tabular};
use crate::builtins::Marked;
use crate::store::Log;
use crate::track::{Books, Filter};

const FILTER_KEYS: &[&[&str]] = &[&Filter::KEYS, &["fields"]];

impl Call<'_> {
    pub(super) fn log(&self) -> RefMut<'_, Log> {
        self.context.log.borrow_mut()
    }

    /// An item as a script gets it.
    fn record(&self, item: &impl Marked) -> CallResult {
        Ok(tabular::record(item, &self.keeper().viewpoint()?))
    }

    /// The log, or what the filter in the first argument admits of it.
    fn books(&self) -> CallResult<Books> {
        Ok(self.log().books(&self.given(0).filter()?)?)
    }
}
