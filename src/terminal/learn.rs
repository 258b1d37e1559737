//! Taking a course: at the prompt, or in a file that is checked on each save.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use super::commands::{self, COMMANDS, Command};
use super::input::Input;
use super::repl::{run_and_show, survive};
use super::session::{Echo, Outcome, Session};
use crate::builtins::Console;
use crate::report::{Style, Text};
use crate::shell::{Error, Language, Options};
use crate::source::{Source, cannot};
use crate::track::Place;
use crate::tutor::course::{Code, Course};
use crate::tutor::lesson::Lesson;
use crate::tutor::progress;

const POLL: Duration = Duration::from_millis(150);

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
pub fn listing(command: &str) -> Result<Text, Error> {
    Ok(progress::listing()?.with(
        Style::Faint,
        format!("\n\nStart one with `{command} card-games`. Add --lisp to take it in Lisp."),
    ))
}

/// A lesson with its own shell, so that the learner's functions replace no built-in outside it.
struct Classroom {
    lesson: Lesson,
    session: Session,
    is_saving: bool,
}

impl Classroom {
    fn open(
        outer: &Session,
        course: Course,
        language: Option<Language>,
        is_in_file: bool,
    ) -> Result<Self, Error> {
        // A learner's code is run again on every resume, so it must not reach the real log.
        let options = Options { log: Place::Memory, ..outer.shell.options().clone() };
        let lesson = Lesson::resume(course, language, is_in_file, options.interrupt.clone())?;
        outer.terminal.say(&lesson.opening());
        Ok(Self {
            lesson,
            session: Session::new(options, &outer.terminal, None, Echo::Prompt),
            is_saving: true,
        })
    }

    /// Gives the prompt the definitions that the checker will see.
    fn restore(&mut self) {
        self.session.reset();
        for code in self.lesson.code() {
            // The checker reports whatever matters of a failure here.
            let _ = self.session.shell.quietly(|shell| {
                shell.run_entry(Source::new(code.name, code.text), Some(code.language))
            });
        }
    }

    /// Saves before it shows, so that whatever the learner has seen is kept.
    fn save_and_say(&mut self, text: &Text) {
        if self.is_saving
            && let Err(error) = self.lesson.progress.save(&self.lesson.course)
        {
            self.session.terminal.warn(&format!("{error}; your progress will not be kept"));
            self.is_saving = false;
        }
        if !text.is_empty() {
            self.session.terminal.say(text);
        }
    }

    fn take(&mut self, entry: Source) -> Result<Outcome, Error> {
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
            self.session.terminal.say(&Text::join(
                LESSON_COMMANDS.iter().map(Command::line).chain(general.map(Command::line)),
                "\n",
            ));
            return Ok(Outcome::Done);
        }
        if !name.is_empty() && COMMANDS.iter().all(|command| command.name != name) {
            return Err(commands::unknown(name, command_names()));
        }
        let outcome = run_and_show(&mut self.session, entry)?;
        let written = match &outcome {
            Outcome::Value(answer) => Some(Code::new(answer.language(), "", &text)),
            _ if name == ":load" => Some(Code::read(&commands::path(argument), None)?),
            _ => None,
        };
        written.map_or(Ok(()), |code| self.consider(code)).map(|()| outcome)
    }

    /// Keeps code that defined something. If that was a function and the step's own exists, checks it.
    fn consider(&mut self, code: Code) -> Result<(), Error> {
        let (shell, function) = (&self.session.shell, self.lesson.step().function(Language::Rhai));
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

fn command_names() -> Vec<&'static str> {
    LESSON_COMMANDS
        .iter()
        .map(|command| command.name)
        .chain(COMMANDS.iter().map(|command| command.name))
        .collect()
}

/// `:learn [COURSE] [--lisp|--rhai]`, at a prompt that is already open.
pub(super) fn from_prompt(session: &Session, input: &mut Input, words: &str) -> Result<(), Error> {
    let (flags, names): (Vec<&str>, Vec<&str>) =
        words.split_whitespace().partition(|word| word.starts_with("--"));
    let language = [("--lisp", Language::Lisp), ("--rhai", Language::Rhai)]
        .into_iter()
        .find(|(flag, _)| flags.contains(flag));
    if names.is_empty() {
        return listing(":learn").map(|text| session.terminal.say(&text));
    }
    converse(
        session,
        input,
        Course::open(&names.join(" "))?,
        language.map(|(_, language)| language).or(session.pinned),
    )
}

pub fn at_prompt(session: &Session, course: Course) -> Result<(), Error> {
    converse(session, &mut Input::new(&session.terminal), course, session.pinned)
}

fn converse(
    outer: &Session,
    input: &mut Input,
    course: Course,
    language: Option<Language>,
) -> Result<(), Error> {
    let mut room = Classroom::open(outer, course, language, false)?;
    room.restore();
    room.session.terminal.say(&room.lesson.task()?);
    while let Some(entry) = input.next(&mut room.session, "learn> ", &command_names())? {
        match room.take(entry) {
            Ok(Outcome::Quit) => break,
            Ok(Outcome::Learn(_)) => {
                room.session.terminal.report(&Error::new("leave this course first, with :quit"))
            }
            Ok(_) => {}
            Err(error) => survive(error, &room.session, input)?,
        }
    }
    Ok(())
}

/// Checks `path` whenever its contents change, until every step passes.
pub fn watch(session: &Session, course: Course, path: &Path) -> Result<(), Error> {
    let mut room =
        Classroom::open(session, course, Language::of_file(path).or(session.pinned), true)?;
    match File::create_new(path)
        .and_then(|mut file| file.write_all(room.lesson.starter_file().as_bytes()))
    {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
            return Err(Error::new(cannot("write", path, &cause)));
        }
        _ => session.terminal.say(&Text::styled(
            Style::Faint,
            format!("\nEdit {}; it is checked on each save. Ctrl-C leaves.", path.display()),
        )),
    }
    let (language, mut checked, mut is_listening) =
        (Some(room.lesson.progress.language), None, true);
    let mut file = Ok(Code::read(path, language)?);
    loop {
        // An editor may take the file away for a moment while it saves, so a failed read is no error.
        if let Some(file) = file.ok().filter(|file: &Code| checked.as_ref() != Some(&file.text)) {
            let reply = room.lesson.check_file(&file)?;
            room.lesson.progress.code.retain(|written| {
                Some(&written.text) != checked.as_ref() && written.text != file.text
            });
            room.lesson.remember(file.language, file.text.clone());
            room.save_and_say(&Text::join(
                [Text::styled(Style::Faint, format!("\n{}", "─".repeat(76))), reply],
                "\n",
            ));
            checked = Some(file.text);
        }
        if room.lesson.is_finished() {
            return Ok(());
        }
        std::thread::sleep(POLL);
        while is_listening && session.terminal.has_line() {
            match session.terminal.read_line().ok().flatten().as_deref().map(str::trim) {
                Some(":hint") => session.terminal.say(&room.lesson.hint()),
                Some(":solution") => session.terminal.say(&room.lesson.solution()),
                Some(":quit" | ":q") => return Ok(()),
                Some(_) => session
                    .terminal
                    .say(&Text::plain("Here you can type :hint, :solution or :quit.")),
                None => is_listening = false,
            }
        }
        file = Code::read(path, language);
    }
}
