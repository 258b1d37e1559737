//! A script's error on its way through a built-in or the log, with its class, place and help.

use std::error::Error;

use crate::{lisp, track};

#[derive(Debug, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Raised(pub lisp::Error);

impl From<lisp::Error> for track::Error {
    fn from(error: lisp::Error) -> Self {
        Self::Script(Box::new(Raised(error)))
    }
}

impl From<track::Error> for lisp::Error {
    fn from(error: track::Error) -> Self {
        match error {
            track::Error::Stopped(stop) => stop.into(),
            other => for_script(innermost(other.into())),
        }
    }
}

/// The script's own error, if the log only passed that on.
pub fn innermost(error: Box<dyn Error>) -> Box<dyn Error> {
    match error.downcast::<track::Error>().map(|error| *error) {
        Ok(track::Error::Script(inner)) | Err(inner) => inner,
        Ok(other) => other.into(),
    }
}

pub fn for_script(error: Box<dyn Error>) -> lisp::Error {
    error.downcast::<Raised>().map_or_else(|it| lisp::Error::argument(it.to_string()), |it| it.0)
}
