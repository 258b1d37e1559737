//! Marking files against every step of a course: one pupil's, or a class's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::check::{Checker, Verdict};
use super::course::{Code, Course, Step};
use super::program::{Program, is_hand_in};
use super::sandbox::Sandbox;
use crate::guard::Stop;
use crate::report::{Align, PROSE_WIDTH, Style, Table, Text, count_of};
use crate::shell::{Error, Options};
use crate::track::export::{self, cell};

const MOST_MISTAKES: usize = 5;

pub struct Class<'a> {
    pub course: &'a Course,
    pub pupils: Vec<Marks>,
}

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
        let whole: Vec<_> = read.clone().into_iter().collect();
        let (language, text) = whole.first().map(|it| (it.language, &*it.text)).unwrap_or_default();
        let program = whole.first().filter(|_| is_hand_in(text)).map(Program::handed_in);
        let code = |passed: &[bool]| match &program {
            Some(program) => program.for_step(self.course, passed, language),
            None => whole.clone(),
        };
        let loading =
            || Sandbox::new(&code(&[]), None, self.options).load_errors.into_iter().next();
        let problem = read.err().or_else(|| loading().map(|(_, error)| error));
        if problem.as_ref().is_some_and(|error| error.stop() == Some(Stop::Interrupted)) {
            return Err(Stop::Interrupted.into());
        }
        let mut steps = Vec::<Mark>::new();
        let mut is_told = false;
        for (step, checker) in self.course.steps.iter().zip(&self.checkers) {
            let passed: Vec<_> = steps.iter().map(|it| it.is_passed).collect();
            let verdict = Verdict::of(checker, &code(&passed))?;
            is_told |= matches!(verdict, Verdict::Undefined(Some(_)));
            let is_missing = matches!(verdict, Verdict::Undefined(None) | Verdict::Faulty(_));
            steps.push(Mark {
                id: step.id.clone(),
                is_passed: verdict.is_passed(),
                is_tried: !is_missing && !step.has_starter_in(text),
                feedback: verdict.to_text(step, language),
                mistake: verdict.mistake(),
            });
        }
        let problem =
            problem.map(|it| Problem { message: it.to_string(), report: it.to_text(), is_told });
        Ok(Marks { file, steps, problem })
    }
}

impl Marks {
    pub fn passes(&self) -> impl Iterator<Item = bool> {
        self.steps.iter().map(|step| step.is_passed)
    }

    fn passed(&self) -> usize {
        self.passes().map(usize::from).sum()
    }

    pub fn is_full(&self) -> bool {
        self.passed() == self.steps.len()
    }

    pub(super) fn count(&self) -> String {
        format!("{}/{}", self.passed(), self.steps.len())
    }

    pub fn to_text(&self) -> Text {
        let problem = self.problem.iter().filter(|it| !it.is_told && !self.is_full());
        let parts = self.steps.iter().map(|it| &it.feedback).chain(problem.map(|it| &it.report));
        Text::join(parts.cloned(), "\n")
            .with(Style::Strong, format!("\n\n{} steps passed", self.count()))
    }

    pub fn to_json(&self) -> Json {
        let step = |it: &Mark| json!({ "id": it.id, "passed": it.is_passed, "message": it.feedback.to_string() });
        json!({
            "file": self.file.display().to_string(),
            "passed": self.passed(),
            "total": self.steps.len(),
            "steps": self.steps.iter().map(step).collect::<Vec<_>>(),
            "error": self.problem.as_ref().map(|it| it.report.to_string()),
        })
    }
}

impl Class<'_> {
    /// Each pupil with the file's path, without the folders that all of them share.
    fn named(&self) -> impl Iterator<Item = (String, &Marks)> {
        let is_shared = |folder: &&Path| self.pupils.iter().all(|it| it.file.starts_with(folder));
        let shared = self.pupils.first().and_then(|it| it.file.ancestors().skip(1).find(is_shared));
        self.pupils.iter().map(move |pupil| {
            let name = pupil.file.strip_prefix(shared.unwrap_or(Path::new("")));
            (name.unwrap_or(&pupil.file).display().to_string(), pupil)
        })
    }

    pub fn to_text(&self) -> Text {
        Text::join_present([self.grid(), self.steps(), self.mistakes(), self.problems()], "\n\n")
    }

    fn grid(&self) -> Text {
        let numbers =
            (1..=self.course.steps.len()).map(|number| (number.to_string(), Align::Right));
        let columns = [("pupil".to_owned(), Align::Left)].into_iter().chain(numbers);
        let mut table = Table::uncut(columns.chain([("passed".to_owned(), Align::Right)]));
        for (name, pupil) in self.named() {
            let signs = pupil.steps.iter().map(|step| match step {
                Mark { is_passed: true, .. } => Text::styled(Style::Good, "✓"),
                Mark { is_tried: false, .. } => Text::styled(Style::Faint, "·"),
                _ => Text::styled(Style::Bad, "✗"),
            });
            let count = Text::plain(pupil.count());
            table.add_row([Text::plain(name)].into_iter().chain(signs).chain([count]));
        }
        table.to_text().with(Style::Faint, "\n✓ right   ✗ wrong   · not written")
    }

    fn steps(&self) -> Text {
        let widest =
            self.course.steps.iter().map(|step| step.id.chars().count()).max().unwrap_or(0);
        let line = |(index, step): (usize, &Step)| {
            let passed = self.pupils.iter().filter(|pupil| pupil.steps[index].is_passed).count();
            Text::plain(format!("{:>2}  {:widest$}  passed by {passed}", index + 1, step.id))
        };
        Text::join(self.course.steps.iter().enumerate().map(line), "\n")
    }

    fn mistakes(&self) -> Text {
        let mut makers = BTreeMap::<(usize, String), usize>::new();
        for pupil in &self.pupils {
            for (index, step) in pupil.steps.iter().enumerate() {
                if let Some(mistake) = step.mistake.clone().filter(|_| step.is_tried) {
                    *makers.entry((index, mistake)).or_default() += 1;
                }
            }
        }
        let mut commonest: Vec<_> = makers.into_iter().collect();
        commonest.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let line = |((index, mistake), count): ((usize, String), usize)| {
            format!("{} in {}: {mistake}", count_of(count, "pupil"), self.course.steps[index].id)
        };
        section("The commonest mistakes", commonest.into_iter().take(MOST_MISTAKES).map(line))
    }

    fn problems(&self) -> Text {
        let line = |(name, pupil): (String, &Marks)| {
            Some(format!("{name}: {}", pupil.problem.as_ref()?.message))
        };
        section("Files that did not load whole", self.named().filter_map(line))
    }

    /// A row for each pupil, with 1 or 0 for each step.
    pub fn to_csv(&self) -> Result<String, Error> {
        let ids = self.course.steps.iter().map(|step| step.id.as_str());
        let header =
            ["pupil"].into_iter().chain(ids).chain(["passed", "total"]).map(cell::guard).collect();
        let row = |(name, pupil): (String, &Marks)| {
            let marks = pupil.passes().map(usize::from);
            let numbers = marks.chain([pupil.passed(), pupil.steps.len()]).map(|it| it.to_string());
            [cell::guard(&name)].into_iter().chain(numbers).collect()
        };
        let rows = [header].into_iter().chain(self.named().map(row));
        Ok(export::marked(&export::lines(rows).map_err(Error::new)?))
    }
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> Text {
    let one_line =
        |text: String| Text::plain(text.split_whitespace().collect::<Vec<_>>().join(" "));
    let lines = Text::join(lines.map(|line| one_line(line).wrapped(PROSE_WIDTH, "  ")), "\n");
    if lines.is_empty() {
        return lines;
    }
    Text::join([Text::styled(Style::Strong, title), lines.indented(Style::Plain, "  ")], "\n")
}
