//! Running the program in a folder of its own.

use std::env;
use std::path::Path;
use std::process::Command;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_cardsh");

/// `program`, with `folder` as its working and home folder, and `cardsh` on its path.
pub fn command_in(folder: &Path, program: &str) -> Command {
    let programs = Path::new(PROGRAM).parent().unwrap().to_owned();
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([programs].into_iter().chain(env::split_paths(&path))).unwrap();
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear();
    // Windows needs these for its own libraries, and for temporary files.
    command.envs(["SystemRoot", "TEMP"].iter().filter_map(|name| Some((name, env::var_os(name)?))));
    command.env("PATH", path).env("HOME", folder).env("USERPROFILE", folder);
    command.env("CARDSH_HOME", folder.join("home")).env("TZ", "UTC");
    command
}
