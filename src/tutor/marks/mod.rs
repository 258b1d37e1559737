//! Marking a file against every step of a course.

mod class;

use std::path::PathBuf;

use serde_json::{Value as Json, json};

pub use self::class::Class;
use super::check::{Checker, Verdict};
use super::course::{Code, Course};
use super::program::{Program, is_hand_in};
use super::sandbox::Sandbox;
use crate::guard::Stop;
use crate::report::{Style, Text};
use crate::shell::{Error, Language, Options};

/// How one file did. It is plain data, so that files can be marked on several threads.
pub struct Marks {
    file: PathBuf,
    steps: Vec<Mark>,
    /// Why the file, or a part of it, could not be read or run.
    problem: Option<Problem>,
}

struct Mark {
    id: String,
    is_passed: bool,
    /// Whether the pupil has written anything for the step but its starter.
    is_tried: bool,
    feedback: Text,
    mistake: Option<String>,
}

struct Problem {
    message: String,
    report: Text,
    /// Whether a step's feedback says it too.
    is_told: bool,
}

pub struct Marker<'a> {
    course: &'a Course,
    checkers: Vec<Result<Checker<'a>, Error>>,
    options: &'a Options,
}

/// What a pupil's file holds.
enum Submission {
    /// It is checked as in the lesson, where solutions stand in for steps that are not passed.
    HandIn(Program, Language),
    /// Any other file is checked as it is.
    Script(Code),
    Unreadable(Error),
}

impl Submission {
    fn of(read: Result<Code, Error>) -> Self {
        match read {
            Ok(file) if is_hand_in(&file.text) => {
                Self::HandIn(Program::handed_in(&file), file.language)
            }
            Ok(file) => Self::Script(file),
            Err(error) => Self::Unreadable(error),
        }
    }

    /// What a step is checked with, given which of those before it are passed.
    fn code(&self, course: &Course, passed: &[bool]) -> Vec<Code> {
        match self {
            Self::HandIn(program, language) => program.for_step(course, passed, *language),
            Self::Script(file) => vec![file.clone()],
            Self::Unreadable(_) => Vec::new(),
        }
    }
}

impl<'a> Marker<'a> {
    pub fn new(course: &'a Course, options: &'a Options) -> Self {
        let checkers = (0..course.steps.len()).map(|index| Checker::new(course, index, options));
        Self { course, checkers: checkers.collect(), options }
    }

    /// Why a step cannot be checked, if there is such a step.
    pub fn fault(&self) -> Option<&Error> {
        self.checkers.iter().find_map(|checker| checker.as_ref().err())
    }

    /// A file that could not be read fails every step. Only an interrupt is an error.
    pub fn mark(&self, file: PathBuf, read: Result<Code, Error>) -> Result<Marks, Error> {
        let language = read.as_ref().map(|code| code.language).unwrap_or_default();
        let text = read.as_ref().map(|code| code.text.clone()).unwrap_or_default();
        let submission = Submission::of(read);

        let load_error = self.load_error(&submission);
        if load_error.as_ref().is_some_and(|error| error.stop() == Some(Stop::Interrupted)) {
            return Err(Stop::Interrupted.into());
        }

        let mut steps = Vec::new();
        let mut passed = Vec::new();
        let mut is_told = false;
        for (step, checker) in self.course.steps.iter().zip(&self.checkers) {
            let verdict = Verdict::of(checker, &submission.code(self.course, &passed))?;
            passed.push(verdict.is_passed());
            is_told |= matches!(verdict, Verdict::Undefined(Some(_)));

            let is_missing = matches!(verdict, Verdict::Undefined(None) | Verdict::Faulty(_));
            steps.push(Mark {
                id: step.id.clone(),
                is_passed: verdict.is_passed(),
                is_tried: !is_missing && !step.has_starter_in(&text),
                feedback: verdict.to_text(step, language),
                mistake: verdict.mistake(),
            });
        }

        let problem = load_error.map(|error| Problem {
            message: error.to_string(),
            report: error.to_text(),
            is_told,
        });
        Ok(Marks { file, steps, problem })
    }

    /// The first thing that goes wrong when the file is read and loaded.
    fn load_error(&self, submission: &Submission) -> Option<Error> {
        if let Submission::Unreadable(error) = submission {
            return Some(error.clone());
        }

        let sandbox = Sandbox::new(&submission.code(self.course, &[]), None, self.options);
        let (_, error) = sandbox.load_errors.into_iter().next()?;
        Some(error)
    }
}

impl Marks {
    /// For each step, whether it is passed.
    pub fn passes(&self) -> impl Iterator<Item = bool> {
        self.steps.iter().map(|step| step.is_passed)
    }

    fn passed(&self) -> usize {
        self.steps.iter().filter(|step| step.is_passed).count()
    }

    pub fn is_full(&self) -> bool {
        self.passed() == self.steps.len()
    }

    /// Such as `3/7`.
    pub(super) fn count(&self) -> String {
        format!("{}/{}", self.passed(), self.steps.len())
    }

    pub fn to_text(&self) -> Text {
        let mut parts: Vec<_> = self.steps.iter().map(|step| step.feedback.clone()).collect();
        if let Some(problem) = &self.problem
            && !problem.is_told
            && !self.is_full()
        {
            parts.push(problem.report.clone());
        }
        Text::join(parts, "\n").with(Style::Strong, format!("\n\n{} steps passed", self.count()))
    }

    pub fn to_json(&self) -> Json {
        let steps: Vec<_> = self.steps.iter().map(Mark::to_json).collect();
        json!({
            "file": self.file.display().to_string(),
            "passed": self.passed(),
            "total": self.steps.len(),
            "steps": steps,
            "error": self.problem.as_ref().map(|problem| problem.report.to_string()),
        })
    }
}

impl Mark {
    fn to_json(&self) -> Json {
        json!({ "id": self.id, "passed": self.is_passed, "message": self.feedback.to_string() })
    }
}
