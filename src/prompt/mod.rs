//! What any front end does: commands, lessons, the drill, completion and hints.
//!
//! A front end hands lines in and gets styled text out, on the console of its [`Options`]. Nothing
//! here waits for input.

mod assistant;
mod classroom;
mod commands;
mod diary;
mod file_lesson;
mod history;
mod overview;
mod quiz;
mod saving;
pub mod scripts;
mod skat_table;
mod test_run;
#[cfg(test)]
mod tests;
mod typing;
mod workspace;

pub use assistant::{Assistant, Completion, callee};
pub use classroom::listing;
pub use file_lesson::FileLesson;
pub use history::History;
pub use quiz::Quiz;
pub use skat_table::SkatTable;
pub use test_run::{TestRun, files_in, is_test_file, test_files};
pub use typing::Typing;
pub use workspace::{Echo, Workspace};

use self::classroom::Classroom;
use self::workspace::Outcome;
use crate::builtins::track::views;
use crate::report::{Console, Style, Text};
use crate::shell::syntax::entries;
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::tutor::course::Course;

/// Whether more input is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Quit,
}

/// A conversation, entry by entry.
pub struct Prompt {
    workspace: Workspace,
    /// The course that is being taken.
    classroom: Option<Classroom>,
    /// Whether the prompt was opened for that course alone.
    ends_with_course: bool,
    /// The code that was last entered, whether or not it ran.
    last_code: Option<String>,
    /// What an editor gave, until the front end enters it.
    edited: Option<String>,
}

impl Prompt {
    pub fn new(options: Options, pinned: Option<Language>, echo: Echo) -> Self {
        let workspace = Workspace::new(options, pinned, echo);
        Self { workspace, classroom: None, ends_with_course: false, last_code: None, edited: None }
    }

    pub fn for_course(
        options: Options,
        course: Course,
        language: Option<Language>,
    ) -> Result<Self, Error> {
        let classroom = Some(Classroom::enter(&options, course, language)?);
        Ok(Self { classroom, ends_with_course: true, ..Self::new(options, language, Echo::Prompt) })
    }

    /// Opens the conversation with a person: a greeting, the running session, and the init scripts.
    pub fn greet(&mut self, advice: &str, uses_init: bool) {
        let workspace = &mut self.workspace;
        if workspace.echo == Echo::Plain {
            workspace.echo = Echo::Prompt;
        }
        let title = Text::styled(Style::Strong, concat!("cardsh ", env!("CARGO_PKG_VERSION")));
        workspace.console().say(&title.with(Style::Faint, format!("  {advice}")));
        let status = workspace.shell.keep(|keeper| {
            let running = keeper.log().running()?;
            running.map(|session| views::line(&session, keeper, false)).transpose()
        });
        match status {
            Ok(None) => {}
            Ok(Some(line)) => {
                workspace.console().say(&line.with(Style::Faint, "  cash_out(…) ends it."));
            }
            Err(error) => report(workspace.console(), &error),
        }
        if uses_init {
            workspace.run_init();
        }
    }

    /// What stands before the cursor.
    pub fn label(&self) -> &'static str {
        match (&self.classroom, self.workspace.pinned) {
            (Some(_), _) => "learn> ",
            (None, Some(pinned)) => pinned.pick("rhai> ", "lisp> "),
            (None, None) => "> ",
        }
    }

    pub fn is_in_course(&self) -> bool {
        self.classroom.is_some()
    }

    /// Whether an empty line is an entry now: it brings the next step of a course.
    pub fn awaits_enter(&self) -> bool {
        self.classroom.as_ref().is_some_and(|room| room.lesson.is_task_due)
    }

    fn current(&self) -> &Workspace {
        self.classroom.as_ref().map_or(&self.workspace, |room| &room.workspace)
    }

    pub fn typing(&self) -> Typing {
        Typing { pinned: self.current().pinned }
    }

    /// Completion and hints for the next entry.
    pub fn assistant(&self) -> Assistant {
        let commands =
            if self.is_in_course() { classroom::command_names() } else { commands::names() };
        Assistant { vocabulary: self.current().shell.vocabulary(), commands, typing: self.typing() }
    }

    /// What was typed, as the source of the next entry.
    pub fn entry(&mut self, typed: &str) -> Source {
        let room = self.classroom.as_mut();
        room.map_or(&mut self.workspace, |room| &mut room.workspace).shell.entry(typed)
    }

    /// Runs one entry and shows what it came to. After an error, the prompt is still usable.
    pub fn enter(&mut self, mut entry: Source) -> Result<Flow, Error> {
        if let Some((word, command)) = commands::meant_by(&entry.text)
            && !self.current().shell.has_defined(word)
        {
            entry.text = command;
        }
        if !entries::is_command(entries::code_in(&entry.text)) && !entry.text.trim().is_empty() {
            self.last_code = Some(entries::code_in(&entry.text).to_owned());
        }
        let outcome = match &mut self.classroom {
            Some(room) => room.take(entry)?,
            None => self.workspace.as_one_run(|it| it.run_and_show(entry))?,
        };
        match outcome {
            Outcome::Quit => return Ok(self.leave()),
            Outcome::Learn(_) if self.is_in_course() => {
                return Err(Error::new("leave this course first, with :quit"));
            }
            Outcome::Learn(words) => {
                self.classroom = Classroom::asked_for(&self.workspace, &words)?
            }
            Outcome::Edit(name) => self.edited = self.edit(&name)?,
            Outcome::Value(_) | Outcome::Done => {}
        }
        Ok(Flow::Continue)
    }

    /// The last entry or the named function, as the user has changed it.
    fn edit(&self, name: &str) -> Result<Option<String>, Error> {
        let workspace = self.current();
        let known = match name {
            "" => self.last_code.clone().map(|code| (self.typing().language_of(&code), code)),
            _ => workspace.shell.source_of(name),
        };
        let starter = || self.classroom.as_ref()?.lesson.text_to_edit(name);
        let (language, before) = match known.or_else(starter) {
            Some(found) => found,
            None if name.is_empty() => (workspace.pinned.unwrap_or_default(), String::new()),
            None => {
                return Err(Error::new(format!("you have defined no function `{name}`"))
                    .with_help(":vars lists yours, and :edit alone opens the last entry"));
            }
        };
        let after = workspace.console().edit(&before, language.ending()).map_err(|why| {
            Error::new(format!("nothing was run: {why}"))
                .with_help("VISUAL or EDITOR names the editor, as in EDITOR=nano")
        })?;
        let Some(after) = after.map(|it| it.replace("\r\n", "\n")) else { return Ok(None) };
        if after.trim() == before.trim() {
            workspace
                .remark(&Text::styled(Style::Faint, "Nothing was changed, so nothing was run."));
            return Ok(None);
        }
        Ok(Some(after))
    }

    /// After `:edit`, the text to enter next, as if it had been pasted.
    pub fn take_edited(&mut self) -> Option<String> {
        self.edited.take()
    }

    /// Leaves the course, or else the prompt, as Ctrl-D does.
    pub fn leave(&mut self) -> Flow {
        match self.classroom.take() {
            Some(_) if !self.ends_with_course => Flow::Continue,
            _ => Flow::Quit,
        }
    }
}

/// Says what went wrong, unless the error is only a way of ending.
pub fn report(console: &dyn Console, error: &Error) {
    if error.is_worth_telling() {
        let _ = console.show_error(&error.to_text());
    }
}
