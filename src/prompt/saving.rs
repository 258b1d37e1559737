//! `:save`, which adds to a saved session and never takes anything out of it.

use std::path::Path;

use super::diary::{Diary, Entry};
use crate::platform::{Files, Writing};
use crate::shell::Error;
use crate::shell::syntax::entries::{is_saved_session, saved_session};
use crate::source::Source;

/// Writes the entries that the file lacks, and gives a sentence that says so.
pub fn save(diary: &mut Diary, files: &Files, path: &Path) -> Result<String, Error> {
    let held = session_in(files, path)?;
    let real = files.real_path(path);

    // A file that has been emptied or deleted since needs all the entries again.
    let known = diary.saved.get(&real).copied().filter(|_| !held.is_empty());
    let unsaved = diary.entries.get(known.unwrap_or(0)..).unwrap_or_default();
    refuse_circle(unsaved, &real, path)?;

    // The file's text takes the place of its `:load`, so that all runs in the order in which it ran.
    let load = unsaved.iter().position(|entry| entry.loads.first() == Some(&real));
    let (before, after) = unsaved.split_at(load.filter(|_| known.is_none()).unwrap_or(0));
    let before = without_loads_of(before, &real);
    let after = without_loads_of(after, &real);

    // A `#!` line counts only as the first.
    let first_line = held.split_inclusive('\n').next().unwrap_or_default();
    let (top, body) = held.split_at(if held.starts_with("#!") { first_line.len() } else { 0 });
    let text = [top, &text_of(&before), body, &text_of(&after)].concat();
    files.write(path, text.as_bytes(), Writing::Replace)?;

    let receipt = receipt(&[before, after].concat(), !held.is_empty(), path);
    diary.saved.insert(real, diary.entries.len());
    Ok(receipt)
}

/// The saved session at the path, with a line end after it. Empty if there is nothing to lose.
fn session_in(files: &Files, path: &Path) -> Result<String, Error> {
    if !files.would_lose_something(path)? {
        return Ok(String::new());
    }

    match Source::read(files, path).map(|file| file.text) {
        Ok(text) if text.trim().is_empty() => Ok(String::new()),
        Ok(text) if is_saved_session(&text) && text.ends_with('\n') => Ok(text),
        Ok(text) if is_saved_session(&text) => Ok(text + "\n"),
        _ => {
            let complaint = format!("{} exists, and is not a saved session", path.display());
            Err(Error::new(complaint).with_help("choose another name"))
        }
    }
}

/// A file that loads itself by way of another could never be loaded again.
fn refuse_circle(entries: &[Entry], real: &Path, path: &Path) -> Result<(), Error> {
    for entry in entries {
        if let [loaded, inner @ ..] = &entry.loads[..]
            && inner.iter().any(|file| file == real)
        {
            let path = path.display();
            let complaint = format!("{path} would load {}, which loads {path}", loaded.display());
            return Err(Error::new(complaint).with_help("choose another name"));
        }
    }
    Ok(())
}

fn without_loads_of<'a>(entries: &'a [Entry], real: &Path) -> Vec<&'a Entry> {
    entries.iter().filter(|entry| entry.loads.first().is_none_or(|file| file != real)).collect()
}

fn text_of(entries: &[&Entry]) -> String {
    let code: Vec<_> = entries.iter().flat_map(|entry| entry.code.clone()).collect();
    saved_session(&code, "\n")
}

fn receipt(entries: &[&Entry], was_there: bool, path: &Path) -> String {
    let verb = if was_there { "Added" } else { "Saved" };
    let noun = if entries.len() == 1 { "entry" } else { "entries" };
    let saved = format!("{verb} {} {noun} to {}", entries.len(), path.display());

    match entries.iter().filter(|entry| entry.is_withheld).count() {
        0 => format!("{saved}."),
        1 => format!("{saved}; 1 is a comment, so that loading books nothing twice."),
        count => format!("{saved}; {count} are comments, so that loading books nothing twice."),
    }
}
