//! Each pupil's feedback, as a file of its own.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Component, Path, PathBuf};

use super::Class;
use crate::platform::{Files, Force, Writing};
use crate::shell::Error;

pub const FEEDBACK_ENDING: &str = ".feedback.txt";
/// Begins the last line, whose checksum tells whether a teacher has added to the file.
const SIGNATURE: &str = "Marked by cardsh, ";

impl Class<'_> {
    /// Writes none of the files unless all of them may be written.
    pub fn write_feedback(&self, files: &Files, folder: &Path, force: Force) -> Result<(), Error> {
        let mut letters: Vec<(PathBuf, String)> = Vec::new();
        for (name, pupil) in self.names().iter().zip(&self.pupils) {
            let mut path = place_in(folder, name, "");
            let mut number = 1;
            while letters.iter().any(|(taken, _)| *taken == path) {
                number += 1;
                path = place_in(folder, name, &format!("-{number}"));
            }

            if !force.is_given && has_others_work(files, &path)? {
                let objection = "it is not feedback as cardsh wrote it";
                return Err(force.refusal(&path, objection).into());
            }
            let text =
                format!("{}\nFeedback on {name}\n\n{}\n\n", self.course.title, pupil.to_text());
            letters.push((path, signed(&text)));
        }

        for (path, text) in letters {
            files.make_folder_for(&path)?;
            files.write(&path, text.as_bytes(), Writing::Replace)?;
        }
        Ok(())
    }
}

/// A pupil's name may have folders, but never leads out of this one.
fn place_in(folder: &Path, name: &str, number: &str) -> PathBuf {
    let file = PathBuf::from(format!("{name}{number}{FEEDBACK_ENDING}"));
    let inside = file.components().filter(|part| matches!(part, Component::Normal(_)));
    folder.join(inside.collect::<PathBuf>())
}

fn signed(text: &str) -> String {
    let checksum = BuildHasherDefault::<DefaultHasher>::new().hash_one(text) as u32;
    format!("{text}{SIGNATURE}{checksum:08x}\n")
}

fn has_others_work(files: &Files, path: &Path) -> Result<bool, Error> {
    if !files.would_lose_something(path)? {
        return Ok(false);
    }
    let bytes = files.read_bytes(path, u64::MAX)?;
    let old = String::from_utf8_lossy(&bytes);
    Ok(old.rsplit_once(SIGNATURE).is_none_or(|(text, _)| signed(text) != old))
}
