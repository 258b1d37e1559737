//! A learner's way through a course. Each move gives the text to show.

use super::check::{Checker, Verdict};
use super::course::{Code, Course, Step};
use super::feedback;
use super::progress::{Progress, Written};
use crate::report::{Style, Text};
use crate::shell::{Error, Language, Options};

pub struct Lesson {
    pub course: Course,
    pub progress: Progress,
    index: usize,
    hints_given: usize,
    /// Whether the learner works in a file, which holds the starters already.
    is_in_file: bool,
    options: Options,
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

    pub fn restart(&mut self) -> Result<(), Error> {
        Progress::set_aside(&self.options.platform, &self.course)?;
        (self.progress.passed, self.progress.code) = Default::default();
        self.move_to(0);
        Ok(())
    }

    pub fn step(&self) -> &Step {
        &self.course.steps[self.index]
    }

    /// The first step that is not passed, looking onwards from this one and then from the start.
    fn next_open(&self) -> Option<usize> {
        (self.index..self.course.steps.len())
            .chain(0..self.index)
            .find(|&index| !self.progress.passed.contains(&self.course.steps[index].id))
    }

    pub fn is_finished(&self) -> bool {
        self.next_open().is_none()
    }

    fn move_to(&mut self, index: usize) {
        self.hints_given *= usize::from(index == self.index);
        self.index = index;
        self.progress.current = Some(self.step().id.clone());
    }

    fn checker(&self, index: usize) -> Result<Checker<'_>, Error> {
        Checker::new(&self.course, index, &self.options)
    }

    pub fn opening(&self) -> Text {
        let story =
            Text::prose(if self.progress.passed.is_empty() { &self.course.story } else { "" });
        let parts = [
            Text::styled(Style::Strong, &self.course.title),
            story,
            if self.is_finished() { self.ending() } else { Text::new() },
        ];
        Text::join(parts.into_iter().filter(|part| !part.is_empty()), "\n\n")
    }

    /// The present step, in full.
    pub fn task(&self) -> Result<Text, Error> {
        let (step, (language, version)) =
            (self.step(), self.step().version(self.progress.language));
        let title = format!("\nStep {}: {} in {}  ", self.index + 1, step.id, language.name());
        let mut parts = vec![
            Text::join([Text::styled(Style::Strong, title), self.progress.bar(&self.course)], ""),
            feedback::task(&self.checker(self.index)?, language),
        ];
        if !self.is_in_file {
            parts.extend(
                match self.progress.code.iter().rfind(|written| {
                    written.step == step.id
                        && written.text.contains(&step.function(written.language))
                }) {
                    Some(written) => [
                        Text::plain("You last wrote:"),
                        feedback::code(&written.text, written.language),
                    ],
                    None => [
                        Text::plain("Type your function, in this shape:"),
                        feedback::code(&version.starter, language),
                    ],
                },
            );
        }
        let commands = if self.is_in_file {
            "Type :hint or :solution here if you are stuck."
        } else {
            "Try anything at the prompt. :hint helps; :help lists the other commands."
        };
        parts.push(Text::styled(Style::Faint, commands));
        Ok(Text::join(parts, "\n\n"))
    }

    fn ending(&self) -> Text {
        Text::join(
            [
                self.progress.bar(&self.course),
                Text::styled(Style::Good, "You have finished the course. Well done!"),
            ],
            " ",
        )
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
        let solution = self.step().solution(self.progress.language);
        Text::join(
            [
                Text::plain("One answer. Write it yourself to pass the step:"),
                feedback::code(&solution.text, solution.language),
            ],
            "\n\n",
        )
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
        self.move_to(
            index
                .filter(|&index| index < self.course.steps.len())
                .ok_or_else(|| Error::new(otherwise))?,
        );
        self.task()
    }

    /// What the present step builds on: the learner's code, and the solutions of the steps they skipped.
    pub fn code(&self) -> Vec<Code> {
        let skipped = self.course.steps[..self.index]
            .iter()
            .filter(|step| !self.progress.passed.contains(&step.id));
        let solutions: Vec<Code> =
            skipped.map(|step| step.solution(self.progress.language)).collect();
        // The solutions come first for what needs them to load, and again last, to replace any wrong attempts.
        solutions
            .iter()
            .cloned()
            .chain(self.progress.code.iter().map(Written::to_code))
            .chain(solutions.clone())
            .collect()
    }

    pub fn remember(&mut self, language: Language, text: String) {
        self.progress.code.push(Written { step: self.step().id.clone(), language, text });
    }

    /// Checks the present step, and moves on if it passes.
    pub fn check(&mut self) -> Result<Text, Error> {
        let verdict = self.checker(self.index)?.check(&self.code())?;
        let mut parts = vec![self.note(self.index, &verdict)];
        if !verdict.is_passed() {
            return Ok(Text::join(parts, "\n"));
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
    pub fn check_file(&mut self, file: &Code) -> Result<Text, Error> {
        let mut parts = Vec::new();
        for index in 0..self.course.steps.len() {
            let verdict = self.checker(index)?.check(std::slice::from_ref(file))?;
            let text = self.note(index, &verdict);
            if !verdict.is_passed() {
                self.move_to(index);
                return Ok(Text::join(
                    parts.into_iter().chain([self.task()?, Text::new(), text]),
                    "\n",
                ));
            }
            parts.push(text);
        }
        Ok(Text::join(parts.into_iter().chain([self.ending()]), "\n"))
    }

    fn note(&mut self, index: usize, verdict: &Verdict) -> Text {
        let step = &self.course.steps[index];
        if verdict.is_passed() {
            self.progress.passed.insert(step.id.clone());
        } else {
            self.progress.passed.remove(&step.id);
        }
        verdict.to_text(step, self.progress.language)
    }

    /// A file to work in, with every step's starter.
    pub fn starter_file(&self) -> String {
        let (language, comment) = (self.progress.language, self.progress.language.pick("//", ";;"));
        let steps = self
            .course
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.version(language).0 == language);
        let steps = steps.map(|(index, step)| {
            format!(
                "\n{comment} Step {}: {}\n{}\n",
                index + 1,
                step.id,
                step.version(language).1.starter.trim()
            )
        });
        format!("{comment} {}\n{}", self.course.title, steps.collect::<String>())
    }
}
