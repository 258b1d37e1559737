//! Where the user's history, log and progress are kept.

use std::path::PathBuf;

use etcetera::BaseStrategy;

/// `CARDSH_HOME`, or else cardsh's part of the platform's data folder. It may not exist yet.
pub fn folder() -> Result<PathBuf, String> {
    match std::env::var_os("CARDSH_HOME").filter(|folder| !folder.is_empty()) {
        Some(folder) => Ok(folder.into()),
        None => etcetera::choose_base_strategy()
            .map(|platform| platform.data_dir().join("cardsh"))
            .map_err(|_| {
                "there is no home folder: set CARDSH_HOME to a folder for cardsh's data".to_owned()
            }),
    }
}
