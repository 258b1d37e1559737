//! Taking a course in a file, which is checked whenever it has changed.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Flow;
use super::classroom::Classroom;
use crate::platform::Writing;
use crate::report::{PROSE_WIDTH, Style, Text};
use crate::shell::{Error, Language, Options};
use crate::tutor::course::{Code, Course};

pub struct Watcher {
    room: Classroom,
    path: PathBuf,
    /// The text that was last checked.
    checked: Option<String>,
}

impl Watcher {
    /// A file that is not there yet gets every step's starter.
    pub fn open(
        options: &Options,
        course: Course,
        path: &Path,
        pinned: Option<Language>,
    ) -> Result<Self, Error> {
        let room = Classroom::open(options, course, Language::of_file(path).or(pinned), true)?;
        let starter = room.lesson.starter_file();
        match options.platform.files.write(path, starter.as_bytes(), Writing::Create) {
            Err(error) if error.cause.kind() != ErrorKind::AlreadyExists => {
                return Err(error.into());
            }
            _ => {}
        }
        let advice =
            format!("\nEdit {}; it is checked on each save. Ctrl-C leaves.", path.display());
        options.console.say(&Text::styled(Style::Faint, advice));
        let watcher = Self { room, path: path.to_owned(), checked: None };
        watcher.read().map(|_| watcher)
    }

    fn read(&self) -> Result<Code, Error> {
        let language = Some(self.room.lesson.progress.language);
        Code::read(self.room.workspace.shell.options(), &self.path, language)
    }

    /// Checks the file if it has changed. The watch is over once every step passes.
    pub fn look(&mut self) -> Result<Flow, Error> {
        // An editor may take the file away for a moment while it saves, so a failed read is no error.
        if let Some(file) =
            self.read().ok().filter(|file| self.checked.as_ref() != Some(&file.text))
        {
            let lesson = &mut self.room.lesson;
            let reply = lesson.check_file(&file)?;
            lesson.progress.code.retain(|written| {
                Some(&written.text) != self.checked.as_ref() && written.text != file.text
            });
            lesson.remember(file.language, file.text.clone());
            let rule = Text::styled(Style::Faint, format!("\n{}", "─".repeat(PROSE_WIDTH)));
            self.room.save_and_say(&Text::join([rule, reply], "\n"));
            self.checked = Some(file.text);
        }
        Ok(if self.room.lesson.is_finished() { Flow::Quit } else { Flow::Continue })
    }

    /// Answers a line that was typed beside the file.
    pub fn enter(&mut self, line: &str) -> Flow {
        let reply = match line.trim() {
            ":hint" => self.room.lesson.hint(),
            ":solution" => self.room.lesson.solution(),
            ":quit" | ":q" => return Flow::Quit,
            _ => Text::plain("Here you can type :hint, :solution or :quit."),
        };
        self.room.workspace.console().say(&reply);
        Flow::Continue
    }
}
