//! The user's leave to replace a file that is not cardsh's own output.

use std::io;
use std::path::Path;

use super::FileError;

#[derive(Debug, Clone, Copy)]
pub struct Force {
    pub is_given: bool,
    /// How it is given where the user is: by a flag, or by a function's option.
    pub spelling: &'static str,
}

impl Force {
    /// The error for a file that stays as it is, because of the `objection`.
    pub fn refusal(self, path: &Path, objection: &str) -> FileError {
        let why = format!("{objection}; choose another name, or replace it with {}", self.spelling);
        FileError::new("write", path, io::Error::other(why))
    }
}
