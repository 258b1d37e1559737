//! The user's own editor.

use std::io::{self, Write};
#[cfg(windows)]
use std::os::windows::process::CommandExt;
use std::process::Command;

use crate::platform::native;
use crate::source::Source;

/// `text`, as the editor in `VISUAL` or `EDITOR` leaves it.
pub fn edit(text: &str, ending: &str) -> io::Result<String> {
    let named = |variable| std::env::var(variable).ok().filter(|editor| !editor.trim().is_empty());
    let editor = named("VISUAL").or_else(|| named("EDITOR"));
    let editor = editor.as_deref().unwrap_or(if cfg!(windows) { "notepad" } else { "vi" });
    let suffix = format!(".{ending}");
    let mut file = tempfile::Builder::new().prefix("cardsh-").suffix(&suffix).tempfile()?;
    writeln!(file, "{text}")?;
    let path = file.into_temp_path();
    // The variable holds a command line, such as `code --wait`.
    #[cfg(not(windows))]
    let status =
        Command::new("sh").args(["-c", &format!("{editor} \"$1\""), "sh"]).arg(&path).status()?;
    // cmd does not read Rust's quoting. With /S it strips the outer quotes, and keeps all others.
    #[cfg(windows)]
    let status = Command::new("cmd")
        .raw_arg(format!(r#"/D /S /C "{editor} "{}"""#, path.display()))
        .status()?;
    if !status.success() {
        return Err(io::Error::other(format!("`{editor}` ended with {status}")));
    }
    Source::read(&native::platform().files, &path).map(|source| source.text).map_err(|error| {
        // What was written must not be lost.
        let _ = path.keep();
        io::Error::other(error.to_string())
    })
}
