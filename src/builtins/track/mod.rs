//! The built-ins that work on the log.

pub mod answers;
mod arguments;
pub mod bankroll;
pub mod files;
pub mod live;
pub mod money;
mod records;
pub mod sessions;
pub mod skat_list;
pub mod views;

use std::cell::RefMut;
use std::path::Path;

use jiff::ZonedDateTime;

use super::keys::Given;
use super::{Call, Reply};
use crate::platform::Writing;
use crate::track::{Books, Log};

impl Call<'_> {
    fn log(&self) -> RefMut<'_, Log> {
        self.context.log.borrow_mut()
    }

    /// For what is stored: an error if the time zone is not known.
    fn now(&self) -> Reply<ZonedDateTime> {
        Ok(self.context.platform.clock.checked_now()?)
    }

    fn viewpoint(&self) -> Reply<records::Viewpoint> {
        Ok(records::Viewpoint {
            now: self.context.platform.clock.now(),
            home: self.log().home_currency()?,
        })
    }

    /// The log, or what the filter in the first argument admits of it.
    fn books(&self) -> Reply<Books> {
        let filter = self.if_given(0).map(Given::filter).transpose()?;
        Ok(self.log().books(&filter.unwrap_or_default())?)
    }

    fn save_file(&self, path: &str, contents: &str) -> Reply<()> {
        let files = &self.context.platform.files;
        Ok(files.write(Path::new(path), contents.as_bytes(), Writing::Replace)?)
    }
}
