//! A whole class's marks, as a report for the teacher or as CSV.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value as Json;

use super::copies::sharing;
use super::{Marks, State};
use crate::platform::text::one_line;
use crate::report::{Align, PROSE_WIDTH, Style, Table, Text, count_of};
use crate::shell::Error;
use crate::track::export::{self, cell};
use crate::tutor::course::Course;

const MOST_MISTAKES: usize = 5;
/// For one file. Its own feedback has them all.
const MOST_PROBLEMS: usize = 3;

const SIGNS: [(State, Style, &str, &str); 4] = [
    (State::Right, Style::Good, "✓", "right"),
    (State::Wrong, Style::Bad, "✗", "wrong"),
    (State::Unloaded, Style::Warning, "!", "did not load"),
    (State::Unwritten, Style::Faint, "·", "not written"),
];

pub struct Class<'a> {
    pub course: &'a Course,
    pub pupils: Vec<Marks>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mistake<'a> {
    step: usize,
    description: &'a str,
}

impl Class<'_> {
    /// The files' paths, without the folders that all of them share.
    pub(super) fn names(&self) -> Vec<String> {
        let shared = self.shared_folder().unwrap_or(Path::new(""));
        let paths = self.pupils.iter().map(|it| it.file.strip_prefix(shared).unwrap_or(&it.file));
        paths.map(|path| path.display().to_string()).collect()
    }

    fn shared_folder(&self) -> Option<&Path> {
        let mut folders = self.pupils.first()?.file.ancestors().skip(1);
        folders.find(|folder| self.pupils.iter().all(|pupil| pupil.file.starts_with(folder)))
    }

    pub fn to_text(&self) -> Text {
        Text::join_present(
            [self.grid(), self.steps(), self.mistakes(), self.copies(), self.problems()],
            "\n\n",
        )
    }

    /// A row for each pupil, with a sign for each step.
    fn grid(&self) -> Text {
        let mut columns = vec![("pupil".to_owned(), Align::Left)];
        for number in 1..=self.course.steps.len() {
            columns.push((number.to_string(), Align::Right));
        }
        columns.push(("passed".to_owned(), Align::Right));
        if self.pupils.iter().any(|pupil| pupil.loading().is_some()) {
            columns.push(("problem".to_owned(), Align::Left));
        }

        let mut table = Table::uncut(columns);
        for (name, pupil) in self.names().iter().zip(&self.pupils) {
            let mut row = vec![Text::plain(one_line(name))];
            row.extend(pupil.steps.iter().map(|mark| sign(mark.state)));
            row.push(Text::plain(pupil.count()));
            row.extend(pupil.loading().map(|words| Text::styled(Style::Warning, words)));
            table.add_row(row);
        }
        table.to_text().with(Style::Faint, format!("\n{}", self.legend()))
    }

    /// What the signs in the grid mean.
    fn legend(&self) -> String {
        let mut meanings = Vec::new();
        for (state, _, sign, meaning) in SIGNS {
            if self.pupils.iter().flat_map(|pupil| &pupil.steps).any(|mark| mark.state == state) {
                meanings.push(format!("{sign} {meaning}"));
            }
        }
        meanings.join("   ")
    }

    /// How many have passed each step.
    fn steps(&self) -> Text {
        let steps = &self.course.steps;
        let widest = steps.iter().map(|step| step.id.chars().count()).max().unwrap_or(0);

        let mut lines = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let passed =
                self.pupils.iter().filter(|it| it.steps[index].state == State::Right).count();
            let line = format!("{:>2}  {:widest$}  passed by {passed}", index + 1, step.id);
            lines.push(Text::plain(line));
        }
        Text::join(lines, "\n")
    }

    fn mistakes(&self) -> Text {
        let mut counts = BTreeMap::<Mistake, usize>::new();
        for pupil in &self.pupils {
            for (step, mark) in pupil.steps.iter().enumerate() {
                if let Some(description) = &mark.mistake {
                    *counts.entry(Mistake { step, description }).or_default() += 1;
                }
            }
        }

        let mut commonest: Vec<_> = counts.into_iter().collect();
        commonest.sort_by_key(|(_, count)| Reverse(*count));
        commonest.truncate(MOST_MISTAKES);

        let mut lines = Vec::new();
        for (mistake, count) in commonest {
            let step = &self.course.steps[mistake.step].id;
            lines.push(format!("{} in {step}: {}", count_of(count, "pupil"), mistake.description));
        }
        section("The commonest mistakes", &lines)
    }

    /// A line for each group of pupils, with the steps to which they have the same answers.
    fn copies(&self) -> Text {
        let mut groups = BTreeMap::<Vec<usize>, Vec<&str>>::new();
        for (index, step) in self.course.steps.iter().enumerate() {
            for pupil in 0..self.pupils.len() {
                let group = sharing(&self.pupils, pupil, index);
                if group.first() == Some(&pupil) {
                    groups.entry(group).or_default().push(&step.id);
                }
            }
        }

        let names = self.names();
        let mut lines = Vec::new();
        for (group, steps) in groups {
            let pupils: Vec<_> = group.into_iter().map(|pupil| names[pupil].as_str()).collect();
            lines.push(format!("the same in {}: {}", pupils.join(", "), steps.join(", ")));
        }
        section("Answers that differ only in space and comments", &lines)
    }

    fn problems(&self) -> Text {
        let mut lines = Vec::new();
        for (name, pupil) in self.names().iter().zip(&self.pupils) {
            for problem in pupil.problems.iter().take(MOST_PROBLEMS) {
                lines.push(format!("{name}: {}", problem.message));
            }
            if pupil.problems.len() > MOST_PROBLEMS {
                let more = count_of(pupil.problems.len() - MOST_PROBLEMS, "more error");
                lines.push(format!("{name}: {more}, which its own feedback shows"));
            }
        }
        section("Errors while loading", &lines)
    }

    /// Each pupil's marks. A step names the other files that have the same answer.
    pub fn to_json(&self) -> Json {
        let mut all = Vec::new();
        for (place, pupil) in self.pupils.iter().enumerate() {
            let mut marks = pupil.to_json();
            for step in 0..pupil.steps.len() {
                let others =
                    sharing(&self.pupils, place, step).into_iter().filter(|&it| it != place);
                let files = others.map(|other| self.pupils[other].file.display().to_string());
                marks["steps"][step]["same_as"] = files.collect();
            }
            all.push(marks);
        }
        all.into()
    }

    /// A row for each pupil, with 1 or 0 for each step, and what did not load.
    pub fn to_csv(&self) -> Result<String, Error> {
        let mut header = vec!["pupil".to_owned()];
        header.extend(self.course.steps.iter().map(|step| cell::guard(&step.id)));
        header.extend(["passed", "total", "problem"].map(str::to_owned));

        let mut rows = vec![header];
        for (name, pupil) in self.names().iter().zip(&self.pupils) {
            let mut row = vec![cell::guard(name)];
            row.extend(pupil.passes().map(|is_passed| u8::from(is_passed).to_string()));
            row.push(pupil.passed().to_string());
            row.push(pupil.steps.len().to_string());

            let problem = pupil.loading().zip(pupil.problems.first());
            let problem = problem.map(|(words, first)| format!("{words}: {}", first.message));
            row.push(cell::guard(&problem.unwrap_or_default()));
            rows.push(row);
        }

        let lines = export::lines(rows.into_iter()).map_err(Error::new)?;
        Ok(export::marked(&lines))
    }
}

fn sign(state: State) -> Text {
    let found = SIGNS.into_iter().find(|sign| sign.0 == state);
    found.map(|(_, style, sign, _)| Text::styled(style, sign)).unwrap_or_default()
}

/// Empty if there are no items.
fn section(title: &str, items: &[String]) -> Text {
    if items.is_empty() {
        return Text::new();
    }

    let mut lines = Vec::new();
    for item in items {
        let words: Vec<_> = item.split_whitespace().collect();
        lines.push(Text::plain(words.join(" ")).wrapped(PROSE_WIDTH, "  "));
    }
    let body = Text::join(lines, "\n").indented(Style::Plain, "  ");
    Text::join([Text::styled(Style::Strong, title), body], "\n")
}
