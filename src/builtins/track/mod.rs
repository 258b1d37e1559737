//! The built-ins that work on the log.

pub mod answers;
mod arguments;
pub mod live;
pub mod money;
mod records;
pub mod sessions;
pub mod skat_list;
pub mod views;

use std::cell::RefMut;
use std::path::Path;

use jiff::ZonedDateTime;

use super::{Call, Reply};
use crate::platform::Writing;
use crate::track::Log;

impl Call<'_> {
    fn log(&self) -> RefMut<'_, Log> {
        self.context.log.borrow_mut()
    }

    fn now(&self) -> ZonedDateTime {
        self.context.platform.clock.now()
    }

    fn save_file(&self, path: &str, contents: &str) -> Reply<()> {
        let files = &self.context.platform.files;
        Ok(files.write(Path::new(path), contents.as_bytes(), Writing::Replace)?)
    }
}
