//! A learner's way through a course: where they are, and what they have written.
//!
//! The rest of [`Lesson`] is in a file for each job. `presenting` shows a step, `judging` decides
//! which code is kept and which steps are passed, and `responding` says how a try did. `editing`
//! and `watched_file` serve the page's editor and `--watch`, and `handing_in` writes files.
//! `retaking` keeps a second time through the course beside the first.

use super::bench::Bench;
use super::check::Verdict;
use super::course::{Code, Course, Step, Version};
use super::judging::Tries;
use super::notation;
use super::program::Program;
use super::progress::{Progress, Work};
use super::sandbox::Loaded;
use crate::platform::Platform;
use crate::report::{Style, Text};
use crate::shell::{Error, Language, Options, Shell};
use crate::trace::Trace;

pub struct Lesson {
    pub course: Course,
    pub progress: Progress,
    /// That of the present step.
    pub(super) index: usize,
    pub(super) hints_given: usize,
    /// Whether the learner works in a file, which holds the starters already.
    pub(super) is_in_file: bool,
    /// Whether the present step waits for Enter before it is shown.
    pub is_task_due: bool,
    pub(super) options: Options,
    /// The warnings that the present entry has had at the prompt, which a verdict does not repeat.
    pub warned: Vec<String>,
}

/// The learner's function at work on one case.
pub struct Traced {
    pub trace: Trace,
    /// How it failed and what it should give, or why it could not be run.
    pub conclusion: Text,
}

impl Lesson {
    /// Goes on at the step where the learner left, or else at the first that is not passed.
    pub fn resume(
        course: Course,
        language: Option<Language>,
        is_in_file: bool,
        options: Options,
    ) -> Result<Self, Error> {
        let progress = Progress::load(&options.platform, &course)?;
        let mut lesson = Self {
            course,
            progress,
            index: 0,
            hints_given: 0,
            is_in_file,
            is_task_due: false,
            options,
            warned: Vec::new(),
        };
        lesson.catch_up()?;

        let left_at = lesson.progress.current.as_ref().and_then(|id| lesson.index_of(id));
        lesson.index = left_at.or_else(|| lesson.next_open()).unwrap_or(0);

        if let Some(language) = language
            && lesson.switch(language)?
        {
            lesson.move_to_first_open();
        }
        Ok(lesson)
    }

    pub fn save(&mut self) -> Result<(), Error> {
        self.progress.save(&self.options.platform, &self.course)
    }

    /// Takes in what another terminal or tab has saved, which the next save would write over.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        self.progress.catch_up(&self.options.platform, &self.course)?;
        self.migrate();
        self.review()?;
        Ok(())
    }

    pub fn restart(&mut self) -> Result<(), Error> {
        Progress::set_aside(&self.options.platform, &self.course)?;
        self.progress.clear();
        self.move_to(0);
        Ok(())
    }

    pub fn platform(&self) -> &Platform {
        &self.options.platform
    }

    pub fn step(&self) -> &Step {
        &self.course.steps[self.index]
    }

    /// The present step in the learner's language, or in the other if it has only that.
    pub(super) fn version(&self) -> (Language, &Version) {
        self.step().version(self.progress.language)
    }

    pub fn language(&self) -> Language {
        let (language, _) = self.version();
        language
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub(super) fn index_of(&self, id: &str) -> Option<usize> {
        self.course.steps.iter().position(|step| step.id == id)
    }

    pub(super) fn step_name(&self, index: usize) -> String {
        let function = self.course.steps[index].function(self.progress.language);
        format!("step {} ({function})", index + 1)
    }

    /// A step's function, as Rhai spells it.
    pub(super) fn function(&self, index: usize) -> String {
        self.course.steps[index].function(Language::Rhai)
    }

    pub(super) fn has_passed(&self, index: usize) -> bool {
        self.progress.has_passed(&self.course.steps[index])
    }

    /// For each step, whether it is passed.
    pub fn passed(&self) -> Vec<bool> {
        self.course.steps.iter().map(|step| self.progress.has_passed(step)).collect()
    }

    /// The first step that is not passed, looking onwards from this one and then from the start.
    pub fn next_open(&self) -> Option<usize> {
        let mut order = (self.index..self.course.steps.len()).chain(0..self.index);
        order.find(|&index| !self.has_passed(index))
    }

    pub fn is_finished(&self) -> bool {
        self.next_open().is_none()
    }

    pub fn move_to(&mut self, index: usize) {
        if index != self.index {
            self.hints_given = 0;
        }
        self.index = index;
        self.progress.current = Some(self.step().id.clone());
    }

    pub fn move_to_first_open(&mut self) {
        self.move_to(self.passed().iter().position(|is_passed| !is_passed).unwrap_or(self.index));
    }

    pub fn skip(&mut self) -> Result<Text, Error> {
        self.go_to(Some(self.index + 1), "this is the last step")
    }

    pub fn back(&mut self) -> Result<Text, Error> {
        self.go_to(self.index.checked_sub(1), "this is the first step")
    }

    /// Goes to a step by its number or id.
    pub fn jump(&mut self, name: &str) -> Result<Text, Error> {
        let by_number = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let index = self.index_of(name).or(by_number);
        self.go_to(index, &format!("the steps run from 1 to {}", self.course.steps.len()))
    }

    /// Gives the step's task, or the `complaint` if there is no such step.
    fn go_to(&mut self, index: Option<usize>, complaint: &str) -> Result<Text, Error> {
        let Some(index) = index.filter(|&index| index < self.course.steps.len()) else {
            return Err(Error::new(complaint));
        };
        self.move_to(index);
        self.task()
    }

    pub(super) fn work(&self, index: usize) -> Work {
        self.progress.steps().get(&self.course.steps[index].id).cloned().unwrap_or_default()
    }

    pub(super) fn work_mut(&mut self, index: usize) -> &mut Work {
        self.progress.steps_mut().entry(self.course.steps[index].id.clone()).or_default()
    }

    /// The present step's draft as a try, if anything is written in it.
    pub(super) fn drafted(&self) -> Tries {
        let draft = self.work(self.index).draft;
        if draft.is_blank() { Tries::new() } else { Tries::from([(self.index, draft)]) }
    }

    /// Gives a shell what was last written for the present step, all that it may borrow, and the
    /// other steps' functions.
    pub fn furnish(&self, shell: &mut Shell) -> Loaded {
        self.furnish_with(shell, &self.drafted(), None)
    }

    /// The code that has the name `left_out` is not loaded.
    pub(super) fn furnish_with(
        &self,
        shell: &mut Shell,
        tries: &Tries,
        left_out: Option<&str>,
    ) -> Loaded {
        let bench = self.bench();
        let program = self.program_with(tries, &bench.reader);

        let language = self.language();
        let mut scope =
            program.clone().open_scope(&self.course, &bench.reader, self.index, language);
        scope.codes.retain(|code| Some(code.name.as_str()) != left_out);
        let loaded = self.examiner(&bench, &program).furnish(shell, self.index, &scope, language);

        bench.relay_to(&self.options.console);
        loaded
    }

    /// Whether the present step's function uses the one with this Rhai name.
    pub fn uses(&self, helper: &str) -> bool {
        let function = self.function(self.index);
        let program = self.program_with(&self.drafted(), &self.bench().reader);
        let Some(home) = program.home(self.index, &function) else { return false };

        let answer = program.answer(&self.course, home, &function);
        answer.iter().any(|part| part.mentions(helper))
    }

    /// Each step of the present function on a case that it gets wrong, or else on the first example.
    /// It is taken from `file`, or else as it was last written.
    pub fn trace(&self, file: Option<&Code>) -> Result<Text, Error> {
        let bench = self.bench();
        let program = match file {
            Some(file) => Program::of_file(&self.course, file, &bench.reader),
            None => self.program_with(&self.drafted(), &bench.reader),
        };

        let Traced { trace, conclusion } = self.traced(&bench, &program)?;
        Ok(Text::join_present([trace.to_text(self.options.console.width()), conclusion], "\n"))
    }

    pub(super) fn traced(&self, bench: &Bench, program: &Program) -> Result<Traced, Error> {
        let mut examiner = self.examiner(bench, program);
        let outcome = examiner.examine(self.index)?;

        let mut language = self.progress.language;
        let (case, expected) = match outcome.verdict {
            Verdict::Failed(failure) => {
                language = failure.language;
                (failure.case, failure.expected)
            }
            Verdict::Passed { .. } => bench.checker(self.index)?.examples(bench)[0].clone(),
            _ => {
                let conclusion = outcome.to_text(self.step(), language);
                return Ok(Traced { trace: Trace::default(), conclusion });
            }
        };

        let (error, trace) = examiner.trace(self.index, &case);
        let failure = error.map(|error| error.to_text()).unwrap_or_default();

        let label = Text::styled(Style::Faint, "It should give");
        let expected = Text::join([label, notation::value(&expected, language)], " ");
        let expected = expected.wrapped(self.options.console.width(), "  ");
        Ok(Traced { trace, conclusion: Text::join_present([failure, expected], "\n") })
    }
}
