//! A learner's way through a course: where they are, and what they have written.
//!
//! The rest of [`Lesson`] is in a file for each job. `presenting` shows a step, `judging` decides
//! which code is kept and which steps are passed, and `responding` says how a try did. `editing`
//! and `watched_file` serve the page's editor and `--watch`, and `handing_in` writes files.

use super::check::{Checker, Verdict};
use super::course::{Code, Course, Step, Version};
use super::judging::Tries;
use super::notation;
use super::progress::{Progress, Work};
use super::texts::{defines, reached_by};
use crate::platform::Platform;
use crate::report::{Style, Text};
use crate::shell::{Error, Language, Options};
use crate::trace::Trace;

pub struct Lesson {
    pub course: Course,
    pub progress: Progress,
    /// That of the present step.
    pub(super) index: usize,
    pub(super) hints_given: usize,
    /// Whether the learner works in a file, which holds the starters already.
    pub(super) is_in_file: bool,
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
        let mut progress = Progress::load(&options.platform, &course)?;
        if let Some(language) = language {
            progress.language = language;
        }

        let mut lesson = Self {
            course,
            progress,
            index: 0,
            hints_given: 0,
            is_in_file,
            options,
            warned: Vec::new(),
        };
        lesson.catch_up()?;

        let left_at = lesson.progress.current.as_ref().and_then(|id| lesson.index_of(id));
        lesson.index = left_at.or_else(|| lesson.next_open()).unwrap_or(0);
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
        self.progress.steps.clear();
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

    /// Goes on in `language`, unless the step leaves no choice.
    pub fn choose(&mut self, language: Language) {
        if self.step().versions().count() > 1 {
            self.progress.language = language;
        }
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub(super) fn index_of(&self, id: &str) -> Option<usize> {
        self.course.steps.iter().position(|step| step.id == id)
    }

    pub(super) fn step_name(&self, index: usize) -> String {
        format!("step {} ({})", index + 1, self.course.steps[index].id)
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
        self.progress.steps.get(&self.course.steps[index].id).cloned().unwrap_or_default()
    }

    pub(super) fn work_mut(&mut self, index: usize) -> &mut Work {
        self.progress.steps.entry(self.course.steps[index].id.clone()).or_default()
    }

    /// The present step's draft as a try, if anything is written in it.
    pub(super) fn drafted(&self) -> Tries {
        let draft = self.work(self.index).draft;
        if draft.is_blank() { Tries::new() } else { Tries::from([(self.index, draft)]) }
    }

    /// The program, with what was last written for the present step.
    pub fn code(&self) -> Vec<Code> {
        self.code_for(self.index, &self.program_with(&self.drafted()))
    }

    /// Whether the present step's function uses the one with this Rhai name.
    pub fn uses(&self, helper: &str) -> bool {
        let parts = self.program_with(&self.drafted()).parts();
        reached_by(&self.function(self.index), &parts).iter().any(|part| defines(part, helper))
    }

    pub(super) fn checker(&self, index: usize) -> Result<Checker<'_>, Error> {
        Checker::new(&self.course, index, &self.options)
    }

    pub(super) fn verdict(&self, index: usize, code: &[Code]) -> Result<Verdict, Error> {
        Verdict::of(&self.checker(index), code)
    }

    /// Each step of the function in `code` on a case that it gets wrong, or else on the first example.
    pub fn trace(&self, code: &[Code]) -> Result<Text, Error> {
        let Traced { trace, conclusion } = self.traced(code)?;
        Ok(Text::join_present([trace.to_text(self.options.console.width()), conclusion], "\n"))
    }

    pub(super) fn traced(&self, code: &[Code]) -> Result<Traced, Error> {
        let checker = self.checker(self.index)?;
        let mut language = self.progress.language;
        let (case, expected) = match checker.check(code)? {
            Verdict::Failed(failure) => {
                language = failure.language;
                (failure.case, failure.expected)
            }
            Verdict::Passed { .. } => checker.examples()[0].clone(),
            unrunnable => {
                let conclusion = unrunnable.to_text(self.step(), language);
                return Ok(Traced { trace: Trace::default(), conclusion });
            }
        };

        let (answer, trace) = checker.trace(code, &case);
        let failure = answer.err().map(|error| error.to_text()).unwrap_or_default();

        let label = Text::styled(Style::Faint, "It should give");
        let expected = Text::join([label, notation::value(&expected, language)], " ");
        let expected = expected.wrapped(self.options.console.width(), "  ");
        Ok(Traced { trace, conclusion: Text::join_present([failure, expected], "\n") })
    }
}
