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

use super::{Answer, Call};
use crate::track::Log;

impl Call<'_> {
    fn log(&self) -> RefMut<'_, Log> {
        self.context.log.borrow_mut()
    }

    fn now(&self) -> ZonedDateTime {
        (self.context.clock)()
    }

    fn save_file(&self, path: &str, contents: &str) -> Answer<()> {
        if !self.context.may_write_files {
            return Err("files cannot be written here".into());
        }
        Ok(self.log().save_file(Path::new(path), contents.as_bytes())?)
    }
}
