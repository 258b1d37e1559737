//! Taking a course in a file, which is checked on each save.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::classroom::Classroom;
use super::{Flow, report};
use crate::platform::Writing;
use crate::report::{PROSE_WIDTH, Style, Text};
use crate::shell::{Error, Language, Options};
use crate::tutor::course::{Code, Course};

pub struct FileLesson {
    room: Classroom,
    path: PathBuf,
    is_first_look: bool,
}

impl FileLesson {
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

        let lesson = Self { room, path: path.to_owned(), is_first_look: true };
        lesson.read()?;
        Ok(lesson)
    }

    fn read(&self) -> Result<Code, Error> {
        let language = Some(self.room.lesson.progress.language);
        Code::read(self.room.workspace.shell.options(), &self.path, language)
    }

    /// Checks the file as it is now. The lesson is over once every step passes.
    pub fn check(&mut self) -> Result<Flow, Error> {
        let file = match self.read() {
            Ok(file) => file,
            Err(error) => {
                // The next save may bring it back.
                report(self.room.workspace.console(), &error);
                return Ok(Flow::Continue);
            }
        };

        let reply = self.room.lesson.check_file(&file, self.is_first_look)?;
        self.is_first_look = false;

        let rule = Text::styled(Style::Faint, format!("\n{}", "─".repeat(PROSE_WIDTH)));
        self.room.save_and_say(&Text::join([rule, reply.text], "\n"));
        Ok(if reply.is_finished { Flow::Quit } else { Flow::Continue })
    }

    /// Answers a line that was typed beside the file.
    pub fn enter(&mut self, line: &str) -> Flow {
        let lesson = &mut self.room.lesson;
        let reply = match line.trim().trim_start_matches(':') {
            "hint" => Ok(lesson.hint()),
            "solution" => Ok(lesson.solution()),
            "step" => lesson.task(),
            "" if lesson.is_task_due => lesson.task(),
            "trace" => self.read().and_then(|file| self.room.lesson.trace(Some(&file))),
            "quit" | "q" | "exit" => return Flow::Quit,
            _ => Ok(Text::plain("Here you can type :hint, :trace, :step, :solution or :quit.")),
        };

        let console = self.room.workspace.console();
        match reply {
            Ok(reply) => console.say(&reply),
            Err(error) => report(console, &error),
        }
        Flow::Continue
    }
}
