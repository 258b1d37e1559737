//! A learner's way through a course. Each move gives the text to show.

use super::check::{Checker, Verdict};
use super::course::{Code, Course, Step, Version};
use super::judging::{Clash, Tries, Verdicts};
use super::progress::{Progress, Work};
use super::texts::{Texts, name, reached_by};
use super::{feedback, notation};
use crate::platform::Platform;
use crate::report::{Style, Text};
use crate::shell::lint::lint;
use crate::shell::{Error, Language, Options};
use crate::source::Source;
use crate::trace::Trace;

/// What a screen of 24 lines has room for, above the prompt.
const STEP_LINES: usize = 22;
const MOST_FINDINGS: usize = 3;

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

/// What a watched file came to.
pub struct FileReply {
    /// Whether it passes every step.
    pub is_finished: bool,
    pub text: Text,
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
        lesson.catch_up()?;
        lesson.index = index.or_else(|| lesson.next_open()).unwrap_or(0);
        Ok(lesson)
    }

    pub fn save(&mut self) -> Result<(), Error> {
        self.progress.save(&self.options.platform, &self.course)
    }

    /// Takes in what another terminal or tab has saved, which the next save would write over.
    pub fn catch_up(&mut self) -> Result<(), Error> {
        self.progress.catch_up(&self.options.platform, &self.course)?;
        self.migrate();
        self.review().map(drop)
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

    /// Goes on in `language`, unless the step leaves no choice.
    pub fn choose(&mut self, language: Language) {
        if self.step().versions().count() > 1 {
            self.progress.language = language;
        }
    }

    pub fn passed(&self) -> Vec<bool> {
        self.course.steps.iter().map(|step| self.progress.has_passed(step)).collect()
    }

    pub(super) fn work(&self, index: usize) -> Work {
        self.progress.steps.get(&self.course.steps[index].id).cloned().unwrap_or_default()
    }

    pub(super) fn work_mut(&mut self, index: usize) -> &mut Work {
        self.progress.steps.entry(self.course.steps[index].id.clone()).or_default()
    }

    pub(super) fn step_name(&self, index: usize) -> String {
        format!("step {} ({})", index + 1, self.course.steps[index].id)
    }

    pub(super) fn verdict(&self, index: usize, code: &[Code]) -> Result<Verdict, Error> {
        Verdict::of(&self.checker(index), code)
    }

    /// What the step asks for, or why it cannot be taken.
    pub(super) fn asked(&self) -> Result<Text, Error> {
        match self.checker(self.index) {
            Ok(checker) => Ok(feedback::task(&checker, self.language())),
            faulty => Ok(Verdict::of(&faulty, &[])?.to_text(self.step(), self.language())),
        }
    }

    fn checker(&self, index: usize) -> Result<Checker<'_>, Error> {
        Checker::new(&self.course, index, &self.options)
    }

    pub fn opening(&self) -> Text {
        let title = Text::styled(Style::Strong, &self.course.title);
        let story = (!self.passed().contains(&true)).then(|| Text::prose(&self.course.story));
        let ending = self.is_finished().then(|| self.ending());
        Text::join_present([title].into_iter().chain(story).chain(ending), "\n\n")
    }

    /// The title, what is asked, and the examples.
    fn heading(&self) -> Result<Text, Error> {
        let language = self.language();
        let title = format!("Step {}: {} in {}  ", self.index + 1, self.step().id, language.name());
        let title =
            Text::join([Text::styled(Style::Strong, title), self.progress.bar(&self.course)], "");
        Ok(Text::join([title, self.asked()?], "\n"))
    }

    /// The present step, in full.
    pub fn task(&self) -> Result<Text, Error> {
        let (language, version) = self.version();
        let parts = self.work(self.index).draft.parts();
        let start = |words: &str, code: Text| {
            let advice = "  (:hint helps, and :help lists the commands)";
            Text::join([Text::plain(words).with(Style::Faint, advice), code], "\n")
        };
        let start = match parts.iter().rfind(|it| name(it) == Some(&self.function(self.index))) {
            _ if self.step().fault.is_some() => Text::plain("Type :skip to go on."),
            _ if self.is_in_file => {
                Text::styled(Style::Faint, "Here you can type :hint, :trace, :step or :solution.")
            }
            Some(last) => start("You last wrote:", feedback::code(&last.text, last.language)),
            None => {
                start("Type a function of this shape:", feedback::code(&version.starter, language))
            }
        };
        let heading = self.heading()?;
        let ideas = Text::prose(&version.ideas);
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

    fn drafted(&self) -> Tries {
        let draft = self.work(self.index).draft;
        draft.each().next().map(|_| (self.index, draft.clone())).into_iter().collect()
    }

    /// The program, with what was last written for the present step.
    pub fn code(&self) -> Vec<Code> {
        self.code_for(self.index, &self.program_with(&self.drafted()))
    }

    /// Whether the present step's function uses the one with this Rhai name.
    pub fn uses(&self, helper: &str) -> bool {
        let parts = self.program_with(&self.drafted()).parts();
        reached_by(&self.function(self.index), &parts).iter().any(|it| name(it) == Some(helper))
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

    /// Checks what was last written for the present step.
    pub fn check(&mut self) -> Result<Text, Error> {
        match self.attempt(self.drafted())? {
            Ok(verdicts) => self.conclude(verdicts),
            Err(Clash(why)) => Ok(feedback::clash(&why)),
        }
    }

    /// Says how the present step and any others did, and moves on if it passes.
    pub fn conclude(&mut self, mut verdicts: Verdicts) -> Result<Text, Error> {
        let index = self.index;
        let verdict =
            verdicts.remove(&index).map_or_else(|| self.verdict(index, &self.code()), Ok)?;
        let mut parts = vec![self.response(index, &verdict, &self.work(index).draft)?];
        parts.extend(offer_of_trace(&verdict).into_iter().chain([self.news(&verdicts)]));
        if verdict.is_passed() {
            self.move_to(self.next_open().unwrap_or(index));
            parts.push(if self.is_finished() { self.ending() } else { self.task()? });
        }
        Ok(Text::join_present(parts, "\n"))
    }

    /// A line for each of these steps but the present one.
    pub fn news(&self, verdicts: &Verdicts) -> Text {
        let line = |(&index, verdict): (&usize, &Verdict)| {
            let step = &self.course.steps[index];
            let language = self.progress.language;
            match verdict {
                Verdict::Passed { .. } => verdict.to_text(step, language),
                _ => Text::join_present(
                    [feedback::not_right(step, language), self.kept(index)],
                    "\n",
                ),
            }
        };
        Text::join(verdicts.iter().filter(|it| *it.0 != self.index).map(line), "\n")
    }

    fn kept(&self, index: usize) -> Text {
        let words =
            format!("Your earlier answer to {} passes, and is kept.", self.step_name(index));
        Text::styled(Style::Faint, if self.passed()[index] { &words } else { "" })
    }

    /// The verdict on `texts`, with lint's findings in them, and after a pass the model answer.
    pub(super) fn response(
        &self,
        index: usize,
        verdict: &Verdict,
        texts: &Texts,
    ) -> Result<Text, Error> {
        let step = &self.course.steps[index];
        let mut parts = vec![verdict.to_text(step, self.language())];
        let code = self.code_for(index, &self.program_with(&Tries::from([(index, texts.clone())])));
        for (language, text) in texts.each() {
            parts.push(self.findings(
                &code,
                &Code::new(language, step.file(language), text),
                verdict,
            )?);
        }
        parts.push(if verdict.is_passed() {
            feedback::model_answer(step, texts)
        } else {
            self.kept(index)
        });
        Ok(Text::join_present(parts, "\n"))
    }

    /// What lint finds in `own`, beyond what the verdict has said.
    fn findings(&self, program: &[Code], own: &Code, verdict: &Verdict) -> Result<Text, Error> {
        let told = match verdict {
            Verdict::Passed { .. } => None,
            Verdict::Failed(failure) => failure.got.as_ref().err().map(Error::to_string),
            _ => return Ok(Text::new()),
        };
        let others = program.iter().filter(|it| it.name != own.name);
        let others: Vec<_> = others.map(|it| (it.language, it.text.as_str())).collect();
        let source = Source { folder: own.folder.clone(), ..Source::new(&own.name, &own.text) };
        let found = lint(&self.options, &others, source, Some(own.language))?.findings.into_iter();
        let new = found
            .filter(|it| it.span.source.name == own.name && Some(it.error.to_string()) != told);
        Ok(Text::join(new.take(MOST_FINDINGS).map(|it| it.error.to_text()), "\n"))
    }

    /// Checks a file from the first step on, and stays at the first that fails.
    pub fn check_file(&mut self, file: &Code, is_first_look: bool) -> Result<FileReply, Error> {
        let passed = self.passed();
        let mut parts = Vec::new();
        self.adopt(file)?;
        for (index, was_passed) in passed.into_iter().enumerate() {
            let verdict = self.verdict(index, std::slice::from_ref(file))?;
            let step = &self.course.steps[index];
            let is_last = index + 1 == self.course.steps.len();
            let text = verdict.to_text(step, self.progress.language);
            let found =
                (is_last || !verdict.is_passed()).then(|| self.findings(&[], file, &verdict));
            let found = found.transpose()?.filter(|it| !it.is_empty());
            if matches!(verdict, Verdict::Passed { .. } | Verdict::Faulty(_)) {
                let is_new = verdict.is_passed() && !was_passed;
                let model = is_new.then(|| feedback::model_answer(step, &self.work(index).answer));
                parts.push(Text::join_present([text].into_iter().chain(model).chain(found), "\n"));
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
            let text = Text::join(parts.into_iter().chain(found), "\n");
            return Ok(FileReply { is_finished: false, text });
        }
        parts.extend(self.is_finished().then(|| self.ending()));
        Ok(FileReply { is_finished: self.is_finished(), text: Text::join(parts, "\n") })
    }
}

fn offer_of_trace(verdict: &Verdict) -> Option<Text> {
    let offer = "Type :trace to see each step that your code takes on this case.";
    matches!(verdict, Verdict::Failed(_)).then(|| Text::styled(Style::Faint, offer))
}
