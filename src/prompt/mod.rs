//! What any front end does: commands, lessons, the drill, completion and hints.
//!
//! A front end hands lines in and gets styled text out, on the console of its [`Options`]. Nothing
//! here waits for input.

mod assistant;
mod classroom;
mod commands;
mod quiz;
mod test_run;
#[cfg(test)]
mod tests;
mod typing;
mod watcher;
mod workspace;

pub use assistant::{Assistant, Completion};
pub use classroom::listing;
pub use quiz::Quiz;
pub use test_run::{TestRun, is_test_file, test_files};
pub use typing::Typing;
pub use watcher::Watcher;
pub use workspace::{Echo, Workspace};

use self::classroom::Classroom;
use self::workspace::Outcome;
use crate::guard::Stop;
use crate::report::{Console, Style, Text};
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
}

impl Prompt {
    pub fn new(options: Options, pinned: Option<Language>, echo: Echo) -> Self {
        let workspace = Workspace::new(options, pinned, echo);
        Self { workspace, classroom: None, ends_with_course: false }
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
    pub fn greet(&mut self, uses_init: bool) {
        let workspace = &mut self.workspace;
        if workspace.echo == Echo::Plain {
            workspace.echo = Echo::Prompt;
        }
        let advice = "  Type Rhai or Lisp. :help explains, :learn teaches, Ctrl-D leaves.";
        let title = Text::styled(Style::Strong, concat!("cardsh ", env!("CARGO_PKG_VERSION")));
        workspace.console().say(&title.with(Style::Faint, advice));
        let status = workspace
            .shell
            .call("status", &[])
            .and_then(|status| (!status.is_nothing()).then(|| status.view(usize::MAX)).transpose());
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
    pub fn enter(&mut self, entry: Source) -> Result<Flow, Error> {
        let outcome = match &mut self.classroom {
            Some(room) => room.take(entry)?,
            None => self.workspace.run_and_show(entry)?,
        };
        match outcome {
            Outcome::Quit => return Ok(self.leave()),
            Outcome::Learn(_) if self.is_in_course() => {
                return Err(Error::new("leave this course first, with :quit"));
            }
            Outcome::Learn(words) => {
                self.classroom = Classroom::asked_for(&self.workspace, &words)?
            }
            Outcome::Value(_) | Outcome::Done => {}
        }
        Ok(Flow::Continue)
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
    if !matches!(error.stop(), Some(Stop::Exit(_) | Stop::ClosedOutput)) {
        let _ = console.show_error(&error.to_text());
    }
}
