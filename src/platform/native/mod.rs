//! The platform of an ordinary operating system.

#![allow(clippy::disallowed_methods, reason = "this is the door to the outside")]

mod clock;
mod disk;
mod privacy;
pub mod stack;
pub mod waiting;
#[cfg(feature = "cli")]
pub mod watcher;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;

use etcetera::BaseStrategy;

pub use self::clock::sleep;
use super::{Files, Platform};

pub fn platform() -> Platform {
    Platform {
        files: Files::new(Rc::new(disk::SystemDisk)).for_locales(&locales()),
        home: home(),
        user_folder: etcetera::home_dir().ok(),
        clock: Rc::new(clock::SystemClock(std::time::Instant::now())),
        entropy: || RandomState::new().hash_one(0),
        stack: stack::enter,
        most_megabytes: stack::room_beside() >> 20,
        lookout: None,
        more_stack: None,
    }
}

pub fn input() -> impl io::Read {
    io::stdin()
}

/// The process's standard output and standard error.
pub fn outputs() -> (Box<dyn Write>, Box<dyn Write>) {
    (Box::new(io::stdout()), Box::new(io::stderr()))
}

#[cfg(not(target_family = "wasm"))]
fn locales() -> Vec<String> {
    sys_locale::get_locales().collect()
}

/// The page has a platform of its own, which asks the browser.
#[cfg(target_family = "wasm")]
fn locales() -> Vec<String> {
    Vec::new()
}

/// `CARDSH_HOME`, or else cardsh's part of the system's data folder.
fn home() -> Result<PathBuf, String> {
    match std::env::var_os("CARDSH_HOME").filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(folder.into()),
        None if let Ok(system) = etcetera::choose_base_strategy() => {
            Ok(system.data_dir().join("cardsh"))
        }
        None => {
            Err("there is no home folder: set CARDSH_HOME to a folder for cardsh's data".into())
        }
    }
}
