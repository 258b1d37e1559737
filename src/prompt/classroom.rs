//! Taking a course at the prompt.

use super::commands::{self, COMMANDS, Command};
use super::workspace::{Echo, Outcome, Workspace};
use crate::platform::Platform;
use crate::report::{Style, Text};
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::track::Place;
use crate::tutor::course::{Code, Course};
use crate::tutor::lesson::Lesson;
use crate::tutor::progress;

#[rustfmt::skip]
static LESSON_COMMANDS: &[Command<Lesson, Text>] = &[
    Command { name: ":hint", argument: "", about: "a hint; each one gives more away", action: |lesson, _| Ok(lesson.hint()) },
    Command { name: ":solution", argument: "", about: "one answer to this step", action: |lesson, _| Ok(lesson.solution()) },
    Command { name: ":check", argument: "", about: "check your function again", action: |lesson, _| lesson.check() },
    Command { name: ":skip", argument: "", about: "go on to the next step", action: |lesson, _| lesson.skip() },
    Command { name: ":back", argument: "", about: "go back a step", action: |lesson, _| lesson.back() },
    Command { name: ":step", argument: "[NUMBER]", about: "show this step again, or go to another",
        action: |lesson, step| if step.is_empty() { lesson.task() } else { lesson.jump(step) } },
    Command { name: ":rhai", argument: "", about: "go on in Rhai", action: |lesson, _| switch(lesson, Language::Rhai) },
    Command { name: ":lisp", argument: "", about: "go on in Lisp", action: |lesson, _| switch(lesson, Language::Lisp) },
    Command { name: ":reset", argument: "", about: "start the whole course again", action: |lesson, _| lesson.restart().and_then(|()| lesson.task()) },
];

fn switch(lesson: &mut Lesson, language: Language) -> Result<Text, Error> {
    lesson.progress.language = language;
    lesson.task()
}

/// The courses with their progress, and how to start one with `command`.
pub fn listing(platform: &Platform, command: &str) -> Result<Text, Error> {
    Ok(progress::listing(platform)?.with(
        Style::Faint,
        format!("\n\nStart one with `{command} card-games`. Add --lisp to take it in Lisp."),
    ))
}

/// A lesson with its own shell, so that the learner's functions replace no built-in outside it.
pub(super) struct Classroom {
    pub lesson: Lesson,
    pub workspace: Workspace,
    is_saving: bool,
}

impl Classroom {
    pub fn open(
        options: &Options,
        course: Course,
        language: Option<Language>,
        is_in_file: bool,
    ) -> Result<Self, Error> {
        // A learner's code is run again on every resume, so it must not reach the real log.
        let options = Options { log: Place::Memory, ..options.clone() };
        let lesson = Lesson::resume(course, language, is_in_file, options.clone())?;
        options.console.say(&lesson.opening());
        Ok(Self { lesson, workspace: Workspace::new(options, None, Echo::Prompt), is_saving: true })
    }

    /// Resumes a course at the prompt, and shows the present step.
    pub fn enter(
        options: &Options,
        course: Course,
        language: Option<Language>,
    ) -> Result<Self, Error> {
        let mut room = Self::open(options, course, language, false)?;
        room.restore();
        options.console.say(&room.lesson.task()?);
        Ok(room)
    }

    /// `:learn [COURSE] [--lisp|--rhai]`. Without a course, it lists them.
    pub fn asked_for(outer: &Workspace, words: &str) -> Result<Option<Self>, Error> {
        let options = outer.shell.options();
        let (flags, names): (Vec<&str>, Vec<&str>) =
            words.split_whitespace().partition(|word| word.starts_with("--"));
        if names.is_empty() {
            options.console.say(&listing(&options.platform, ":learn")?);
            return Ok(None);
        }
        let language = [("--lisp", Language::Lisp), ("--rhai", Language::Rhai)]
            .into_iter()
            .find_map(|(flag, language)| flags.contains(&flag).then_some(language));
        let course = Course::open(&options.platform.files, &names.join(" "))?;
        Self::enter(options, course, language.or(outer.pinned)).map(Some)
    }

    /// Gives the prompt the definitions that the checker will see.
    fn restore(&mut self) {
        self.workspace.reset();
        for code in self.lesson.code() {
            // The checker reports whatever matters of a failure here.
            let _ = self.workspace.shell.quietly(|shell| {
                shell.run_entry(Source::new(code.name, code.text), Some(code.language))
            });
        }
    }

    /// Saves before it shows, so that whatever the learner has seen is kept.
    pub fn save_and_say(&mut self, text: &Text) {
        if self.is_saving
            && let Err(error) = self.lesson.save()
        {
            self.workspace.console().warn(&format!("{error}; your progress will not be kept"));
            self.is_saving = false;
        }
        if !text.is_empty() {
            self.workspace.console().say(text);
        }
    }

    pub fn take(&mut self, entry: Source) -> Result<Outcome, Error> {
        let text = entry.text.clone();
        let (name, argument) = commands::parse(&text).unwrap_or_default();
        if let Some(command) = LESSON_COMMANDS.iter().find(|command| command.name == name) {
            let step = self.lesson.step().id.clone();
            let reply = command.run(&mut self.lesson, argument)?;
            if name == ":reset" || step != self.lesson.step().id {
                self.restore();
            }
            self.save_and_say(&reply);
            return Ok(Outcome::Done);
        }
        if (name, argument) == (":help", "") {
            let general = COMMANDS.iter().filter(|command| {
                [":help", ":explain", ":vars", ":load", ":quit"].contains(&command.name)
            });
            self.workspace.console().say(&Text::join(
                LESSON_COMMANDS.iter().map(Command::line).chain(general.map(Command::line)),
                "\n",
            ));
            return Ok(Outcome::Done);
        }
        if !name.is_empty() && COMMANDS.iter().all(|command| command.name != name) {
            return Err(commands::unknown(name, command_names()));
        }
        let outcome = self.workspace.run_and_show(entry)?;
        let written = match &outcome {
            Outcome::Value(answer) => Some(Code::new(answer.language(), "", &text)),
            _ if name == ":load" => Some(Code::read(
                self.workspace.shell.options(),
                &self.workspace.path(argument),
                None,
            )?),
            _ => None,
        };
        written.map_or(Ok(()), |code| self.consider(code)).map(|()| outcome)
    }

    /// Keeps code that defined something. If that was a function and the step's own exists, checks it.
    fn consider(&mut self, code: Code) -> Result<(), Error> {
        let shell = &self.workspace.shell;
        let function = self.lesson.step().function(Language::Rhai);
        let defined = shell.last_defined();
        if defined.is_empty() {
            return Ok(());
        }
        self.lesson.remember(code.language, code.text);
        let reply = match shell
            .definer_of(&function)
            .filter(|_| defined.iter().any(|name| shell.definer_of(name).is_some()))
        {
            Some(language) => {
                self.lesson.progress.language = language;
                self.lesson.check()
            }
            None => Ok(Text::new()),
        };
        self.save_and_say(reply.as_ref().unwrap_or(&Text::new()));
        reply.map(drop)
    }
}

pub(super) fn command_names() -> Vec<&'static str> {
    LESSON_COMMANDS.iter().map(|command| command.name).chain(commands::names()).collect()
}
