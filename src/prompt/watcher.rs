//! Taking a course in a file, which is checked whenever it has changed.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::classroom::Classroom;
use super::{Flow, report};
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
    /// A file that is not there yet gets the learner's code so far, and the other steps' starters.
    pub fn open(
        options: &Options,
        course: Course,
        path: &Path,
        pinned: Option<Language>,
    ) -> Result<Self, Error> {
        let room = Classroom::open(options, course, Language::of_file(path).or(pinned), true)?;
        let starter = room.lesson.working_file();
        if let Err(error) = options.platform.files.write(path, starter.as_bytes(), Writing::Create)
            && error.cause.kind() != ErrorKind::AlreadyExists
        {
            return Err(error.into());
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
        if let Ok(file) = self.read()
            && self.checked.as_ref() != Some(&file.text)
        {
            let (is_done, reply) = self.room.lesson.check_file(&file, self.checked.is_none())?;
            let rule = Text::styled(Style::Faint, format!("\n{}", "─".repeat(PROSE_WIDTH)));
            self.room.save_and_say(&Text::join([rule, reply], "\n"));
            self.checked = Some(file.text);
            return Ok(if is_done { Flow::Quit } else { Flow::Continue });
        }
        Ok(Flow::Continue)
    }

    /// Answers a line that was typed beside the file.
    pub fn enter(&mut self, line: &str) -> Flow {
        let lesson = &mut self.room.lesson;
        let reply = match line.trim().trim_start_matches(':') {
            "hint" => Ok(lesson.hint()),
            "solution" => Ok(lesson.solution()),
            "step" => lesson.task(),
            "trace" => self.read().and_then(|file| self.room.lesson.trace(&[file])),
            "quit" | "q" | "exit" => return Flow::Quit,
            _ => Ok(Text::plain("Here you can type :hint, :trace, :step, :solution or :quit.")),
        };
        let console = self.room.workspace.console();
        reply.map_or_else(|error| report(console, &error), |reply| console.say(&reply));
        Flow::Continue
    }
}
