//! Running the program in a folder of its own.

use std::path::Path;
use std::process::Command;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_cardsh");

/// `program`, with `folder` as its working and home folder, and `cardsh` on its path.
pub fn command_in(folder: &Path, program: &str) -> Command {
    let programs = Path::new(PROGRAM).parent().unwrap().display();
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear();
    command.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap_or_default()));
    command.env("HOME", folder).env("CARDSH_HOME", folder.join("home")).env("TZ", "UTC");
    command
}
