//! Marking files against every step of a course: one pupil's, or a class's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::check::{Checker, Verdict};
use super::course::{Code, Course, Step};
use super::sandbox::Sandbox;
use crate::guard::Stop;
use crate::report::{Align, PROSE_WIDTH, Style, Table, Text, count_of};
use crate::shell::{Error, Language, Options};
use crate::track::export::{self, cell};

const MOST_MISTAKES: usize = 5;

pub struct Class<'a> {
    course: &'a Course,
    pub pupils: Vec<Marks<'a>>,
}

/// How one file did.
pub struct Marks<'a> {
    file: PathBuf,
    language: Language,
    text: String,
    verdicts: Vec<(&'a Step, Verdict)>,
    /// Why the file, or a part of it, could not be read or run.
    problem: Option<Error>,
}

impl Marks<'_> {
    fn passed(&self) -> usize {
        self.verdicts.iter().filter(|(_, verdict)| verdict.is_passed()).count()
    }

    pub fn is_full(&self) -> bool {
        self.passed() == self.verdicts.len()
    }

    /// Whether the pupil has written anything for the step but its starter.
    fn has_tried(&self, step: &Step, verdict: &Verdict) -> bool {
        !matches!(verdict, Verdict::Undefined(None)) && !step.has_starter_in(&self.text)
    }

    pub(super) fn count(&self) -> String {
        format!("{}/{}", self.passed(), self.verdicts.len())
    }

    pub fn to_text(&self) -> Text {
        let verdicts =
            self.verdicts.iter().map(|(step, verdict)| verdict.to_text(step, self.language));
        let is_told =
            self.verdicts.iter().any(|(_, verdict)| matches!(verdict, Verdict::Undefined(Some(_))));
        let problem =
            self.problem.as_ref().filter(|_| !is_told && !self.is_full()).map(Error::to_text);
        Text::join(verdicts.chain(problem), "\n")
            .with(Style::Strong, format!("\n\n{} steps passed", self.count()))
    }

    pub fn to_json(&self) -> Json {
        let step = |(step, verdict): &(&Step, Verdict)| {
            let message = verdict.to_text(step, self.language).to_string();
            json!({ "id": step.id, "passed": verdict.is_passed(), "message": message })
        };
        json!({
            "file": self.file.display().to_string(),
            "passed": self.passed(),
            "total": self.verdicts.len(),
            "steps": self.verdicts.iter().map(step).collect::<Vec<_>>(),
            "error": self.problem.as_ref().map(Error::report),
        })
    }
}

impl<'a> Class<'a> {
    /// A file that could not be read fails every step. Only a faulty course or an interrupt is an error.
    pub fn mark(
        course: &'a Course,
        files: Vec<(PathBuf, Result<Code, Error>)>,
        options: &Options,
    ) -> Result<Self, Error> {
        let checkers = (0..course.steps.len()).map(|index| Checker::new(course, index, options));
        let checkers: Vec<Checker> = checkers.collect::<Result<_, _>>()?;
        let mark = |(file, read): (PathBuf, Result<Code, Error>)| {
            let code: Vec<Code> = read.iter().cloned().collect();
            let loading = || Sandbox::new(&code, None, options).load_errors.into_iter().next();
            let problem = read.err().or_else(|| loading().map(|(_, error)| error));
            if problem.as_ref().is_some_and(|error| error.stop() == Some(Stop::Interrupted)) {
                return Err(Stop::Interrupted.into());
            }
            let verdicts = checkers.iter().map(|checker| checker.check(&code));
            let verdicts: Vec<Verdict> = verdicts.collect::<Result<_, _>>()?;
            let verdicts = course.steps.iter().zip(verdicts).collect();
            let (language, text) =
                code.into_iter().next().map(|it| (it.language, it.text)).unwrap_or_default();
            Ok(Marks { file, language, text, verdicts, problem })
        };
        Ok(Self { course, pupils: files.into_iter().map(mark).collect::<Result<_, Error>>()? })
    }

    /// Each pupil with the file's path, without the folders that all of them share.
    fn named(&self) -> impl Iterator<Item = (String, &Marks<'a>)> {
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
            let signs = pupil.verdicts.iter().map(|(step, verdict)| match verdict {
                Verdict::Passed { .. } => Text::styled(Style::Good, "✓"),
                _ if !pupil.has_tried(step, verdict) => Text::styled(Style::Faint, "·"),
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
            let passed =
                self.pupils.iter().filter(|pupil| pupil.verdicts[index].1.is_passed()).count();
            Text::plain(format!("{:>2}  {:widest$}  passed by {passed}", index + 1, step.id))
        };
        Text::join(self.course.steps.iter().enumerate().map(line), "\n")
    }

    fn mistakes(&self) -> Text {
        let mut makers = BTreeMap::<(usize, String), usize>::new();
        for pupil in &self.pupils {
            for (index, (step, verdict)) in pupil.verdicts.iter().enumerate() {
                if let Some(mistake) = verdict.mistake().filter(|_| pupil.has_tried(step, verdict))
                {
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
        let line =
            |(name, pupil): (String, &Marks)| Some(format!("{name}: {}", pupil.problem.as_ref()?));
        section("Files that did not load whole", self.named().filter_map(line))
    }

    /// A row for each pupil, with 1 or 0 for each step.
    pub fn to_csv(&self) -> Result<String, Error> {
        let ids = self.course.steps.iter().map(|step| step.id.as_str());
        let header =
            ["pupil"].into_iter().chain(ids).chain(["passed", "total"]).map(cell::guard).collect();
        let row = |(name, pupil): (String, &Marks)| {
            let marks = pupil.verdicts.iter().map(|(_, verdict)| usize::from(verdict.is_passed()));
            let numbers =
                marks.chain([pupil.passed(), pupil.verdicts.len()]).map(|it| it.to_string());
            [cell::guard(&name)].into_iter().chain(numbers).collect()
        };
        let rows = [header].into_iter().chain(self.named().map(row));
        Ok(export::marked(&export::lines(rows).map_err(Error::new)?))
    }
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> Text {
    let one_line = |text: String| Text::plain(Vec::from_iter(text.split_whitespace()).join(" "));
    let lines = Text::join(lines.map(|line| one_line(line).wrapped(PROSE_WIDTH, "  ")), "\n");
    if lines.is_empty() {
        return lines;
    }
    Text::join([Text::styled(Style::Strong, title), lines.indented(Style::Plain, "  ")], "\n")
}
