//! A learner's way through a course. Each move gives the text to show.

use std::path::Path;

use super::check::{Checker, Verdict};
use super::course::{Code, Course, Step, Version};
use super::portfolio::Portfolio;
use super::progress::{Progress, Written};
use super::{feedback, notation};
use crate::platform::{Platform, Writing};
use crate::report::{Style, Text};
use crate::shell::{Error, Language, Options, Shell};
use crate::source::Source;
use crate::trace::Trace;

/// What a screen of 24 lines has room for, above the prompt.
const STEP_LINES: usize = 22;
/// Begins the first comment of a file that `:handin` has written.
const HANDED_IN: &str = "Handed in for";

pub struct Lesson {
    pub course: Course,
    pub progress: Progress,
    pub(super) index: usize,
    hints_given: usize,
    /// Whether the learner works in a file, which holds the starters already.
    is_in_file: bool,
    pub(super) options: Options,
}

/// The learner's function at work on one case.
pub struct Traced {
    pub trace: Trace,
    /// How it failed and what it should give, or why it could not be run.
    pub conclusion: Text,
}

impl Lesson {
    pub fn resume(
        course: Course,
        language: Option<Language>,
        is_in_file: bool,
        options: Options,
    ) -> Result<Self, Error> {
        let mut progress = Progress::load(&options.platform, &course)?;
        progress.language = language.unwrap_or(progress.language);
        let index =
            course.steps.iter().position(|step| Some(&step.id) == progress.current.as_ref());
        let mut lesson = Self { course, progress, index: 0, hints_given: 0, is_in_file, options };
        lesson.index = index.or_else(|| lesson.next_open()).unwrap_or(0);
        Ok(lesson)
    }

    pub fn save(&mut self) -> Result<(), Error> {
        self.progress.save(&self.options.platform, &self.course)
    }

    /// Takes in what another terminal or tab has saved, which the next save would write over.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        self.progress.catch_up(&self.options.platform, &self.course)
    }

    pub fn restart(&mut self) -> Result<(), Error> {
        Progress::set_aside(&self.options.platform, &self.course)?;
        (self.progress.passed, self.progress.code) = Default::default();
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
        self.version().0
    }

    pub fn index(&self) -> usize {
        self.index
    }

    /// The first step that is not passed, looking onwards from this one and then from the start.
    pub fn next_open(&self) -> Option<usize> {
        let mut order = (self.index..self.course.steps.len()).chain(0..self.index);
        order.find(|&index| !self.progress.has_passed(&self.course.steps[index]))
    }

    pub fn is_finished(&self) -> bool {
        self.next_open().is_none()
    }

    pub fn move_to(&mut self, index: usize) {
        self.hints_given *= usize::from(index == self.index);
        self.index = index;
        self.progress.current = Some(self.step().id.clone());
    }

    pub(super) fn checker(&self, index: usize) -> Result<Checker<'_>, Error> {
        Checker::new(&self.course, index, &self.options)
    }

    pub fn opening(&self) -> Text {
        let title = Text::styled(Style::Strong, &self.course.title);
        let story = self.progress.passed.is_empty().then(|| Text::prose(&self.course.story));
        let ending = self.is_finished().then(|| self.ending());
        Text::join_present([title].into_iter().chain(story).chain(ending), "\n\n")
    }

    /// The title, what is asked, and the examples.
    fn heading(&self) -> Result<Text, Error> {
        let language = self.language();
        let title = format!("Step {}: {} in {}  ", self.index + 1, self.step().id, language.name());
        let title =
            Text::join([Text::styled(Style::Strong, title), self.progress.bar(&self.course)], "");
        Ok(Text::join([title, feedback::task(&self.checker(self.index)?, language)], "\n"))
    }

    /// The present step, in full.
    pub fn task(&self) -> Result<Text, Error> {
        let (language, version) = self.version();
        let start = |words: &str, code: Text| {
            let advice = "  (:hint helps, and :help lists the commands)";
            Text::join([Text::plain(words).with(Style::Faint, advice), code], "\n")
        };
        let start = match self.portfolio().definition(&self.step().function(Language::Rhai)) {
            _ if self.is_in_file => {
                Text::styled(Style::Faint, "Here you can type :hint, :trace, :step or :solution.")
            }
            Some(last) => start("You last wrote:", feedback::code(&last.text, last.language)),
            None => {
                start("Type a function of this shape:", feedback::code(&version.starter, language))
            }
        };
        let (heading, ideas) = (self.heading()?, Text::prose(&version.ideas));
        // If something must scroll away, it is not the task.
        let fits = heading.height() + ideas.height() + start.height() + 2 <= STEP_LINES;
        let parts = if fits { [heading, ideas, start] } else { [ideas, heading, start] };
        Ok(Text::join([Text::new(), Text::join_present(parts, "\n\n")], "\n"))
    }

    pub fn ending(&self) -> Text {
        let praise = Text::styled(Style::Good, "You have finished the course. Well done!");
        let line = Text::join([self.progress.bar(&self.course), praise], " ");
        Text::join_present([line, Text::prose(&self.course.ending)], "\n\n")
    }

    pub fn hint(&mut self) -> Text {
        let hints = &self.course.steps[self.index].version(self.progress.language).1.hints;
        let Some(hint) = hints.get(self.hints_given) else {
            return Text::plain("There are no more hints. :solution shows one answer.");
        };
        self.hints_given += 1;
        Text::prose(&format!("Hint {} of {}: {hint}", self.hints_given, hints.len()))
    }

    pub fn solution(&self) -> Text {
        let (language, version) = self.version();
        let advice = Text::plain("One answer. Write it yourself to pass the step:");
        Text::join([advice, feedback::code(&version.solution, language)], "\n\n")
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
        let index = self.course.steps.iter().position(|step| step.id == name).or(by_number);
        self.go_to(index, &format!("the steps run from 1 to {}", self.course.steps.len()))
    }

    fn go_to(&mut self, index: Option<usize>, otherwise: &str) -> Result<Text, Error> {
        let index = index.filter(|&index| index < self.course.steps.len());
        self.move_to(index.ok_or_else(|| Error::new(otherwise))?);
        self.task()
    }

    /// What the present step builds on: the learner's code, and the solutions of the steps they skipped.
    pub fn code(&self) -> Vec<Code> {
        self.among_solutions(self.progress.code.iter().map(Written::to_code).collect())
    }

    pub(super) fn among_solutions(&self, own: Vec<Code>) -> Vec<Code> {
        let earlier = self.course.steps[..self.index].iter();
        let skipped = earlier.filter(|step| !self.progress.has_passed(step));
        let solutions = Vec::from_iter(skipped.map(|step| step.solution(self.progress.language)));
        // The solutions come first for what needs them to load, and again last, to replace any wrong attempts.
        [solutions.clone(), own, solutions].concat()
    }

    pub fn remember(&mut self, language: Language, text: String) {
        self.progress.code.push(Written { step: self.step().id.clone(), language, text });
    }

    pub(super) fn portfolio(&self) -> Portfolio {
        self.portfolio_of(|_| true)
    }

    pub(super) fn portfolio_of(&self, is_wanted: impl Fn(&Written) -> bool) -> Portfolio {
        let written = self.progress.code.iter().filter(|it| is_wanted(it));
        Portfolio::of(written, &Shell::new(self.options.clone()))
    }

    /// Whether one of the learner's functions calls the one with this Rhai name.
    pub fn uses(&self, function: &str) -> bool {
        self.portfolio().uses(function)
    }

    /// The present step's starter, if `name` is its function's or is empty.
    pub fn starter_of(&self, name: &str) -> Option<(Language, String)> {
        let (language, version) = self.version();
        let is_meant = name.is_empty() || self.step().spellings().iter().any(|it| it == name);
        is_meant.then(|| (language, version.starter.trim().to_owned()))
    }

    /// Each step of the function in `code` on a case that it gets wrong, or else on the first example.
    pub fn trace(&self, code: &[Code]) -> Result<Text, Error> {
        let Traced { trace, conclusion } = self.traced(code)?;
        Ok(Text::join_present([trace.to_text(self.options.console.width()), conclusion], "\n"))
    }

    pub(super) fn traced(&self, code: &[Code]) -> Result<Traced, Error> {
        let checker = self.checker(self.index)?;
        let (language, case, expected) = match checker.check(code)? {
            Verdict::Failed(failure) => (failure.language, failure.case, failure.expected),
            Verdict::Passed { .. } => {
                let (case, expected) = checker.examples()[0].clone();
                (self.progress.language, case, expected)
            }
            other => {
                let conclusion = other.to_text(self.step(), self.progress.language);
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

    /// All the learner's code, as the text of a file with this name.
    pub fn handed_in(&self, path: &Path) -> Result<String, Error> {
        let portfolio = self.portfolio();
        if portfolio.is_empty() {
            return Err(Error::new("you have written nothing in this course yet"));
        }
        let title = format!("{HANDED_IN} {}", self.course.title);
        Ok(portfolio.to_file(&title, Language::of_file(path)))
    }

    /// Writes the learner's code to a new file, or over one that was handed in before.
    pub fn hand_in(&self, path: &Path) -> Result<Text, Error> {
        let ending = self.progress.language.ending();
        let path =
            if path.extension().is_some() { path.to_owned() } else { path.with_extension(ending) };
        let files = &self.options.platform.files;
        let is_ours = |file: Source| {
            file.text.lines().take(2).any(|line| line.contains(HANDED_IN))
                || file.text.trim().is_empty()
        };
        if files.kind(&path).is_some() && !Source::read(files, &path).is_ok_and(is_ours) {
            let error =
                Error::new(format!("{} exists, and :handin did not write it", path.display()));
            return Err(error.with_help("choose another name"));
        }
        files.write(&path, self.handed_in(&path)?.as_bytes(), Writing::Replace)?;
        Ok(Text::plain(format!("Wrote your code to {}.", path.display())))
    }

    /// Checks the present step, and moves on if it passes.
    pub fn check(&mut self) -> Result<Text, Error> {
        let verdict = self.checker(self.index)?.check(&self.code())?;
        let mut parts = vec![self.note(self.index, &verdict)];
        if !verdict.is_passed() {
            return Ok(Text::join(parts.into_iter().chain(offer_of_trace(&verdict)), "\n"));
        }
        // A loaded file may hold the later steps too.
        while let Some(next) = self.next_open() {
            self.move_to(next);
            let verdict = self.checker(next)?.check(&self.code())?;
            if !verdict.is_passed() {
                break;
            }
            parts.push(self.note(next, &verdict));
        }
        parts.push(if self.is_finished() { self.ending() } else { self.task()? });
        Ok(Text::join(parts, "\n"))
    }

    /// Checks a file from the first step on, and stays at the first that fails.
    pub fn check_file(&mut self, file: &Code, is_first_look: bool) -> Result<Text, Error> {
        let mut parts = Vec::new();
        for index in 0..self.course.steps.len() {
            let verdict = self.checker(index)?.check(std::slice::from_ref(file))?;
            let text = self.note(index, &verdict);
            if verdict.is_passed() {
                parts.push(text);
                continue;
            }
            let is_new = is_first_look || index != self.index;
            self.move_to(index);
            let is_untouched = self.step().has_starter_in(&file.text);
            if is_new {
                parts.push(self.task()?);
            } else {
                parts.push(Text::join([Text::new(), self.heading()?], "\n"));
            }
            // The details of how a starter fails would only push the new step off the screen.
            if is_new && is_untouched && matches!(verdict, Verdict::Failed(_)) {
                parts.push(feedback::not_right(self.step(), self.progress.language));
            } else {
                parts.extend([Text::new(), text].into_iter().chain(offer_of_trace(&verdict)));
            }
            return Ok(Text::join(parts, "\n"));
        }
        Ok(Text::join(parts.into_iter().chain([self.ending()]), "\n"))
    }

    pub(super) fn note(&mut self, index: usize, verdict: &Verdict) -> Text {
        let step = &self.course.steps[index];
        if verdict.is_passed() {
            self.progress.passed.insert(step.id.clone());
        } else {
            self.progress.passed.remove(&step.id);
        }
        verdict.to_text(step, self.progress.language)
    }

    /// A file to work in: the learner's code so far, and the other steps' starters.
    pub fn working_file(&self) -> String {
        let mut portfolio = self.portfolio();
        portfolio.fill_in(&self.course, self.progress.language);
        portfolio.to_file(&self.course.title, Some(self.progress.language))
    }
}

fn offer_of_trace(verdict: &Verdict) -> Option<Text> {
    let offer = "Type :trace to see each step that your code takes on this case.";
    matches!(verdict, Verdict::Failed(_)).then(|| Text::styled(Style::Faint, offer))
}
