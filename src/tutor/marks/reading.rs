//! Finding and reading pupils' files, however they were named and saved.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{FEEDBACK_ENDING, Marker};
use crate::platform::{FileKind, Files};
use crate::shell::syntax::by_look;
use crate::shell::{Error, Language};
use crate::source::{MOST_BYTES, Source};
use crate::spelling;
use crate::tutor::course::Code;
use crate::tutor::program::Program;

const SAMPLE_BYTES: u64 = 1024;

/// Every file in a folder and in those inside it, by name. Hidden files and feedback are no pupil's.
pub fn files_in(files: &Files, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut found = Vec::new();
    let mut waiting = vec![folder.to_owned()];
    // Links may lead round in a circle.
    let mut seen = BTreeSet::new();

    while let Some(path) = waiting.pop() {
        if files.kind(&path) != Some(FileKind::Folder) {
            found.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
        } else if seen.insert(files.real_path(&path)) {
            let mut inside = files.list(&path)?;
            inside.retain(|path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let is_stream = files.kind(path) == Some(FileKind::Stream);
                !(name.starts_with('.') || name.ends_with(FEEDBACK_ENDING) || is_stream)
            });
            inside.sort_by(|a, b| b.cmp(a));
            waiting.extend(inside);
        }
    }
    Ok(found)
}

impl Marker<'_> {
    /// A file whose name does not say that it is code is taken only if it has a step's function.
    pub fn read(&self, path: &Path, pinned: Option<Language>) -> Result<Code, Error> {
        let files = &self.options.platform.files;
        // Notepad adds `.txt` to the name that it is given.
        let is_text = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("txt"));
        let named = Language::of_file(&if is_text { path.with_extension("") } else { path.into() });

        let script = match self.options.watch(|| Source::read(files, path)) {
            Ok(script) => script,
            Err(error) if error.cause.kind() != ErrorKind::InvalidData => return Err(error.into()),
            Err(_) if is_binary(files, path) => return Err(no_code(path)),
            Err(_) if named.is_none() && !is_text && !self.is_misencoded_code(path, pinned) => {
                return Err(no_code(path));
            }
            Err(error) => {
                let help = "in Notepad's ANSI encoding, one umlaut or accent does that, even in a \
                            comment: choose UTF-8 under Save as";
                return Err(Error::from(error).with_help(help));
            }
        };

        let language = Language::of_script(&script, named.or(pinned));
        let code = Code::new(language, script.name, script.text);
        if self.has_function(&code) {
            return Ok(code);
        }
        if named.is_none() {
            return Err(no_code(path));
        }

        let other =
            Code { language: language.pick(Language::Lisp, Language::Rhai), ..code.clone() };
        if self.bench.reader.can_read(&other.text, other.language) && self.has_function(&other) {
            return Err(misnamed(path, other.language));
        }
        Ok(code)
    }

    /// Whether it would be taken, but for the bytes that are not UTF-8.
    fn is_misencoded_code(&self, path: &Path, pinned: Option<Language>) -> bool {
        self.options.platform.files.read_bytes(path, MOST_BYTES as u64).is_ok_and(|bytes| {
            let text = String::from_utf8_lossy(&bytes);
            self.has_function(&Code::new(pinned.unwrap_or_else(|| by_look(&text)), "", text))
        })
    }

    /// A definition with a syntax error counts too.
    fn has_function(&self, code: &Code) -> bool {
        let course = self.bench.course;
        let program = Program::of_file(course, code, &self.bench.reader);
        program.parts().any(|part| {
            let begun = part.begun_function().and_then(spelling::in_rhai);
            let mut names =
                [part.name(), part.begun_function(), begun.as_deref()].into_iter().flatten();
            names.any(|name| course.step_called(name).is_some())
        })
    }
}

/// As a Word document is, whatever it has been renamed to.
fn is_binary(files: &Files, path: &Path) -> bool {
    files.read_bytes(path, SAMPLE_BYTES).is_ok_and(|start| start.contains(&0))
}

fn misnamed(path: &Path, language: Language) -> Error {
    let name = path.file_name().unwrap_or_default().display();
    let [written, named] = language.pick(["Rhai", "Lisp"], ["Lisp", "Rhai"]);
    Error::new(format!("{name} is written in {written}, but its name says {named}"))
        .with_help(format!("rename it so that it ends in .{}", language.ending()))
}

fn no_code(path: &Path) -> Error {
    let name = path.file_name().unwrap_or_default().display();
    Error::new(format!("{name} is not a file of code")).with_help(
        "ask for the file that :handin writes, or save the code as plain text in a .rhai or .clj file",
    )
}
