//! Marking a file against every step of a course.

mod class;
mod copies;
mod letters;
mod reading;

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

pub use self::class::Class;
use self::copies::Wording;
use self::letters::FEEDBACK_ENDING;
pub use self::reading::files_in;
use super::bench::Bench;
use super::check::Verdict;
use super::course::{Code, Course};
use super::examiner::Examiner;
use super::feedback;
use super::program::Program;
use crate::guard::Stop;
use crate::report::{Style, Text};
use crate::shell::{Error, Language, Options};

/// How one file did. It is plain data, so that files can be marked on several threads.
pub struct Marks {
    file: PathBuf,
    steps: Vec<Mark>,
    /// Why the file, or a part of it, could not be read or run.
    problems: Vec<Problem>,
}

struct Mark {
    id: String,
    state: State,
    feedback: Text,
    mistake: Option<String>,
    /// None unless it would be telling if another pupil had the same.
    wording: Option<Wording>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Right,
    Wrong,
    Unloaded,
    /// There is nothing for the step, or only its starter.
    Unwritten,
}

struct Problem {
    /// On one line.
    message: String,
    report: Text,
}

pub struct Marker<'a> {
    pub bench: Bench<'a>,
    options: &'a Options,
}

impl<'a> Marker<'a> {
    pub fn new(course: &'a Course, options: &'a Options) -> Self {
        Self { bench: Bench::new(course, options), options }
    }

    /// A file that cannot be read fails every step. Only an interrupt is an error.
    pub fn mark_file(&self, path: &Path, pinned: Option<Language>) -> Result<Marks, Error> {
        match self.read(path, pinned) {
            Ok(code) => self.mark(&code),
            Err(error) => Ok(Marks {
                file: path.to_owned(),
                steps: self.unloaded_steps(Language::default()),
                problems: vec![Problem::of(&error)],
            }),
        }
    }

    pub fn mark(&self, file: &Code) -> Result<Marks, Error> {
        let course = self.bench.course;
        let program = Program::of_file(course, file, &self.bench.reader);
        let mut examiner = Examiner::new(&self.bench, &program);

        let mut steps = Vec::new();
        let mut errors = examiner.stray_errors();
        if errors.iter().any(|error| error.stop() == Some(Stop::Interrupted)) {
            return Err(Stop::Interrupted.into());
        }

        for (index, step) in course.steps.iter().enumerate() {
            let outcome = examiner.examine(index)?;
            errors.extend(outcome.load_errors);

            let verdict = outcome.verdict;
            let state = match verdict {
                Verdict::Passed { .. } => State::Right,
                Verdict::Unloaded => State::Unloaded,
                Verdict::Undefined | Verdict::Faulty(_) => State::Unwritten,
                _ if step.has_starter_in(&file.text) => State::Unwritten,
                _ => State::Wrong,
            };
            steps.push(Mark {
                id: step.id.clone(),
                state,
                feedback: verdict
                    .to_text(step, examiner.language_of(index).unwrap_or(file.language)),
                mistake: verdict.mistake().filter(|_| state == State::Wrong),
                wording: Wording::of_answer(course, &program, index),
            });
        }

        // If nothing at all could be made out, nobody knows what was written.
        let is_in_vain = !errors.is_empty() && (0..steps.len()).all(|it| !examiner.has_code(it));
        if is_in_vain {
            steps = self.unloaded_steps(file.language);
        }

        let problems = feedback::distinct(&errors).into_iter().map(Problem::of).collect();
        Ok(Marks { file: PathBuf::from(&file.name), steps, problems })
    }

    fn unloaded_steps(&self, language: Language) -> Vec<Mark> {
        let mut steps = Vec::new();
        for step in &self.bench.course.steps {
            steps.push(Mark {
                id: step.id.clone(),
                state: State::Unloaded,
                feedback: Verdict::Unloaded.to_text(step, language),
                mistake: None,
                wording: None,
            });
        }
        steps
    }
}

impl Problem {
    fn of(error: &Error) -> Self {
        let mut sentences = vec![error.to_string()];
        sentences.extend_from_slice(error.help());
        let place = error.line().map(|line| format!("line {line}: ")).unwrap_or_default();

        let message = format!("{place}{}", sentences.join("; "));
        let words: Vec<_> = message.split_whitespace().collect();
        Self { message: words.join(" "), report: error.to_text() }
    }
}

impl Marks {
    /// For each step, whether it is passed.
    pub fn passes(&self) -> impl Iterator<Item = bool> {
        self.steps.iter().map(|step| step.state == State::Right)
    }

    fn passed(&self) -> usize {
        self.passes().filter(|is_passed| *is_passed).count()
    }

    pub fn is_full(&self) -> bool {
        self.passed() == self.steps.len()
    }

    /// Such as `3/7`.
    pub(super) fn count(&self) -> String {
        format!("{}/{}", self.passed(), self.steps.len())
    }

    /// How much of the file did not load, if any.
    fn loading(&self) -> Option<&'static str> {
        let has_loaded = |mark: &Mark| matches!(mark.state, State::Right | State::Wrong);
        let words =
            if self.steps.iter().any(has_loaded) { "did not load in part" } else { "did not load" };
        (!self.problems.is_empty()).then_some(words)
    }

    fn problem_reports(&self) -> Text {
        Text::join(self.problems.iter().map(|problem| problem.report.clone()), "\n")
    }

    pub fn to_text(&self) -> Text {
        let steps = Text::join(self.steps.iter().map(|step| step.feedback.clone()), "\n");
        let count = Text::styled(Style::Strong, format!("{} steps passed", self.count()));
        Text::join_present([steps, self.problem_reports(), count], "\n\n")
    }

    pub fn to_json(&self) -> Json {
        let steps: Vec<_> = self.steps.iter().map(Mark::to_json).collect();
        json!({
            "file": self.file.display().to_string(),
            "passed": self.passed(),
            "total": self.steps.len(),
            "steps": steps,
            "error": self.loading().map(|_| self.problem_reports().to_string()),
        })
    }
}

impl Mark {
    fn to_json(&self) -> Json {
        let is_passed = self.state == State::Right;
        json!({ "id": self.id, "passed": is_passed, "message": self.feedback.to_string() })
    }
}
