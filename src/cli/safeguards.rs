//! `--dry-run` and `--db` are cardsh's also after a script's name, up to `--`.
//!
//! Whoever types one believes that the usual log is safe, so a script must not get it by accident.

use std::path::PathBuf;

use super::args::{Args, Command};

/// Moves them from the script's arguments to cardsh's own. An error is one of usage.
pub fn claim(args: &mut Args) -> Result<(), String> {
    let Some(Command::Run { words, .. } | Command::File(words)) = &mut args.command else {
        return Ok(());
    };
    if words.is_empty() || follow_two_dashes(words.len()) {
        return Ok(());
    }

    let mut rest = words.split_off(1).into_iter();
    while let Some(word) = rest.next() {
        if word == "--" {
            words.extend(rest.by_ref());
        } else if word == "--dry-run" {
            args.dry_run = true;
        } else if word == "--db" {
            let file = rest.next().filter(|file| !file.starts_with('-'));
            choose_log(&mut args.db, &file.unwrap_or_default())?;
        } else if let Some(file) = word.strip_prefix("--db=") {
            choose_log(&mut args.db, file)?;
        } else if is_misspelt_dry_run(&word) {
            return Err(format!(
                "nothing was run: write --dry-run for a dry run, or -- {word} to give that to the script"
            ));
        } else {
            words.push(word);
        }
    }
    Ok(())
}

/// Whether a `--` stood before the last `count` words of the command line. clap drops that one.
fn follow_two_dashes(count: usize) -> bool {
    std::env::args_os().rev().nth(count).is_some_and(|word| word == "--")
}

fn choose_log(chosen: &mut Option<PathBuf>, file: &str) -> Result<(), String> {
    if file.is_empty() {
        return Err("--db needs a file, as in --db other.db".to_owned());
    }

    match chosen.replace(file.into()) {
        Some(earlier) if earlier.as_os_str() != file => {
            Err(format!("--db names both {} and {file}; give only one", earlier.display()))
        }
        _ => Ok(()),
    }
}

/// Such as `--dryrun`, `-dry-run` or `--dry-run=true`, any of which would make the run a real one.
fn is_misspelt_dry_run(word: &str) -> bool {
    let name = word.split('=').next().unwrap_or_default();
    let letters: String = name.chars().filter(|letter| letter.is_alphanumeric()).collect();
    word.starts_with(['-', '–', '—']) && letters.eq_ignore_ascii_case("dryrun")
}
