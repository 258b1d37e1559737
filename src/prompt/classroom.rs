//! Taking a course at the prompt.

use std::time::Duration;

use super::commands::{self, COMMANDS, Command};
use super::workspace::{Echo, Outcome, Workspace, typed_path};
use crate::guard::Stop;
use crate::report::{Style, Text};
use crate::shell::syntax::outline;
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::store::Place;
use crate::tutor::check::Verdict;
use crate::tutor::course::{Code, Course};
use crate::tutor::lesson::Lesson;
use crate::tutor::sandbox::Loaded;
use crate::tutor::texts::{is_lasting, name, parts};
use crate::tutor::{feedback, progress};

/// For each piece of saved code, which may never end.
const TIME_TO_RESTORE: Duration = Duration::from_secs(1);

#[rustfmt::skip]
static LESSON_COMMANDS: &[Command<Lesson, Text>] = &[
    Command { name: ":hint", argument: "", about: "a hint; each one gives more away", action: |lesson, _| Ok(lesson.hint()) },
    Command { name: ":solution", argument: "", about: "one answer to this step", action: |lesson, _| Ok(lesson.solution()) },
    Command { name: ":check", argument: "", about: "check your function again", action: |lesson, _| lesson.check() },
    Command { name: ":trace", argument: "[CODE]", about: "show each step of the failing case, or of any code",
        action: |lesson, _| lesson.trace(None) },
    Command { name: ":skip", argument: "", about: "go on to the next step", action: |lesson, _| lesson.skip() },
    Command { name: ":back", argument: "", about: "go back a step", action: |lesson, _| lesson.back() },
    Command { name: ":step", argument: "[NUMBER]", about: "show this step again, or go to another",
        action: |lesson, step| if step.is_empty() { lesson.task() } else { lesson.jump(step) } },
    Command { name: ":rhai", argument: "", about: "go on in Rhai", action: |lesson, _| switch(lesson, Language::Rhai) },
    Command { name: ":lisp", argument: "", about: "go on in Lisp", action: |lesson, _| switch(lesson, Language::Lisp) },
    Command { name: ":handin", argument: "FILE", about: "write all your code for this course to a file",
        action: |lesson, file| lesson.hand_in(&typed_path(lesson.platform(), file)) },
    Command { name: ":reset", argument: "", about: "start the whole course again", action: |lesson, _| lesson.restart().and_then(|()| lesson.task()) },
];

fn switch(lesson: &mut Lesson, language: Language) -> Result<Text, Error> {
    if !lesson.switch(language)? {
        return lesson.task();
    }
    lesson.move_to_first_open();
    Ok(Text::join([lesson.which_time(), lesson.task()?], "\n"))
}

/// What `:help` says in a course, unless it says the same as outside.
fn help_on(name: &str) -> Option<Text> {
    const GENERAL: [&str; 6] = [":help", ":explain", ":edit", ":vars", ":load", ":quit"];
    if !name.is_empty() {
        return LESSON_COMMANDS.iter().find(|it| it.name == name).map(Command::line);
    }
    let general = COMMANDS.iter().filter(|it| GENERAL.contains(&it.name)).map(Command::line);
    Some(Text::join(LESSON_COMMANDS.iter().map(Command::line).chain(general), "\n"))
}

/// The courses with their progress, and how to start one with `command`.
pub fn listing(options: &Options, command: &str) -> Result<Text, Error> {
    let advice =
        format!("\n\nStart one with `{command} card-games`. Add --lisp to take it in Lisp.");
    Ok(progress::listing(options)?.with(Style::Faint, advice))
}

/// A lesson with its own shell, so that the learner's functions replace no built-in outside it.
pub(super) struct Classroom {
    pub lesson: Lesson,
    pub workspace: Workspace,
    /// The other steps, whose functions the workspace calls.
    others: Loaded,
    /// For which step and language the workspace was furnished.
    furnished_for: Option<(usize, Language)>,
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
        let workspace = Workspace::new(options, None, Echo::Prompt);
        let mut room = Self {
            lesson,
            workspace,
            others: Loaded::default(),
            furnished_for: None,
            is_saving: true,
        };
        if room.lesson.course.folder.is_some() {
            // From now on it is listed.
            room.save_and_say(&Text::new());
        }
        Ok(room)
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
            options.console.say(&listing(options, ":learn")?);
            return Ok(None);
        }
        let language = [("--lisp", Language::Lisp), ("--rhai", Language::Rhai)]
            .into_iter()
            .find_map(|(flag, language)| flags.contains(&flag).then_some(language));
        let course = Course::open(&options.platform.files, &names.join(" "))?;
        Self::enter(options, course, language.or(outer.pinned)).map(Some)
    }

    /// Gives the prompt the definitions that the checker will see, once the step is another.
    fn restore(&mut self) {
        let place = Some((self.lesson.index(), self.lesson.progress.language));
        if std::mem::replace(&mut self.furnished_for, place) == place {
            return;
        }

        self.workspace.reset();
        self.workspace.shell.limit_time(Some(TIME_TO_RESTORE));
        self.others = self.lesson.furnish(&mut self.workspace.shell);
        self.workspace.shell.limit_time(None);

        // The checker reports whatever else matters of a failure here.
        if self.others.errors.iter().any(|(_, error)| matches!(error.stop(), Some(Stop::Time(_)))) {
            self.workspace
                .console()
                .warn("some of your saved code does not end, so it was stopped");
        }
    }

    /// After the first failure, the lesson goes on without its file.
    fn while_saving(&mut self, work: fn(&mut Lesson) -> Result<(), Error>) {
        if self.is_saving
            && let Err(error) = work(&mut self.lesson)
        {
            self.workspace.console().warn(&format!("{error}; your progress will not be kept"));
            self.is_saving = false;
        }
    }

    /// Saves before it shows, so that whatever the learner has seen is kept.
    pub fn save_and_say(&mut self, text: &Text) {
        self.while_saving(Lesson::save);
        if !text.is_empty() {
            self.workspace.console().say(text);
        }
    }

    /// An empty entry shows a step that is waiting for it.
    pub fn take(&mut self, entry: Source) -> Result<Outcome, Error> {
        if entry.text.trim().is_empty() && self.lesson.is_task_due {
            let task = self.lesson.task()?;
            self.save_and_say(&task);
            return Ok(Outcome::Done);
        }

        let was_due_at = self.lesson.is_task_due.then(|| self.lesson.index());
        let outcome = self.answer(entry);
        self.restore();

        let is_still_due = self.lesson.is_task_due && was_due_at == Some(self.lesson.index());
        if is_still_due && matches!(outcome, Ok(Outcome::Value(_))) {
            self.workspace.console().finish_line();
            self.workspace.console().say(&self.lesson.reminder());
        }
        outcome
    }

    fn answer(&mut self, entry: Source) -> Result<Outcome, Error> {
        self.while_saving(Lesson::catch_up);
        self.lesson.warned.clear();
        self.workspace.shell.told().borrow_mut().messages.clear();

        let text = entry.text.clone();
        let (name, argument) = commands::parse(&text).unwrap_or_default();
        self.workspace.preferred = Some(self.lesson.language());
        let is_general = name == ":trace" && !argument.is_empty();
        if let Some(command) = LESSON_COMMANDS.iter().find(|it| it.name == name && !is_general) {
            let reply = command.run(&mut self.lesson, argument)?;
            if name == ":reset" {
                self.furnished_for = None;
            }
            self.save_and_say(&reply);
            return Ok(Outcome::Done);
        }
        if name == ":help"
            && let Some(help) = help_on(argument)
        {
            self.workspace.console().say(&help);
            return Ok(Outcome::Done);
        }
        if !name.is_empty() && COMMANDS.iter().all(|command| command.name != name) {
            return Err(commands::unknown(name, command_names()));
        }
        let outcome = self.workspace.run_and_show(entry)?;
        self.lesson.warned.clone_from(&self.workspace.shell.told().borrow().messages);
        if let Outcome::Value(answer) = &outcome {
            self.consider(Code::new(answer.language(), "", &text))?;
        } else if name == ":load" {
            let path = self.workspace.path(argument);
            self.consider(Code::read(self.workspace.shell.options(), &path, None)?)?;
        }
        Ok(outcome)
    }

    /// Keeps code that defined something, and says what that means for the step.
    fn consider(&mut self, code: Code) -> Result<(), Error> {
        let defined = self.workspace.shell.last_defined();
        let typed = parts(&code.text, code.language);
        if defined.is_empty() && !typed.iter().any(is_lasting) {
            return Ok(());
        }

        let answered = typed.iter().find_map(|part| self.lesson.course.step_called(name(part)?));
        if let Some(index) = answered
            && self.lesson.choose(index, code.language)?
        {
            self.lesson.move_to(index);
            self.workspace.console().say(&self.lesson.which_time());
        }

        let outcomes = self.lesson.take(&code)?;
        let shell = &self.workspace.shell;
        let step = self.lesson.step();
        let news = self.lesson.news(&outcomes);
        let wanted = step.function(Language::Rhai);
        let functions: Vec<&String> =
            defined.iter().filter(|name| shell.definer_of(name).is_some()).collect();
        let definer = shell.definer_of(&wanted);
        let pieces = outline::pieces(&code.text, code.language);
        let own = pieces.iter().flat_map(|piece| &piece.function).filter(|it| it.name == wanted);
        let counts: Vec<usize> = own.filter_map(|it| it.params).collect();
        let is_helper = |name: &&String| self.lesson.uses(name);
        let remark = match (definer, functions.last()) {
            // Rhai would keep an earlier definition beside this one, and that would be judged.
            _ if !counts.is_empty() && !counts.contains(&step.parameters()) => {
                Some(Verdict::Parameters.to_text(step, Language::Rhai))
            }
            (Some(_), _) if functions.contains(&&wanted) || functions.iter().any(is_helper) => None,
            (None, _) if defined.contains(&wanted) => {
                Some(feedback::no_function(step, code.language))
            }
            (_, Some(other)) if news.is_empty() => {
                Some(feedback::another_name(other, step, code.language))
            }
            _ => Some(news),
        };
        let reply = remark.map_or_else(|| self.lesson.conclude(outcomes), Ok);
        self.save_and_say(reply.as_ref().unwrap_or(&Text::new()));
        reply.map(drop)
    }
}

pub(super) fn command_names() -> Vec<&'static str> {
    LESSON_COMMANDS.iter().map(|command| command.name).chain(commands::names()).collect()
}
