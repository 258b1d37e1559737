//! A whole class's marks, as a report for the teacher or as CSV.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::{Mark, Marks};
use crate::report::{Align, PROSE_WIDTH, Style, Table, Text, count_of};
use crate::shell::Error;
use crate::track::export::{self, cell};
use crate::tutor::course::Course;

const MOST_MISTAKES: usize = 5;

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
    /// Each pupil after the file's path, without the folders that all of them share.
    fn named(&self) -> Vec<(String, &Marks)> {
        let shared = self.shared_folder().unwrap_or(Path::new(""));
        let mut named = Vec::new();
        for pupil in &self.pupils {
            let name = pupil.file.strip_prefix(shared).unwrap_or(&pupil.file);
            named.push((name.display().to_string(), pupil));
        }
        named
    }

    fn shared_folder(&self) -> Option<&Path> {
        let mut folders = self.pupils.first()?.file.ancestors().skip(1);
        folders.find(|folder| self.pupils.iter().all(|pupil| pupil.file.starts_with(folder)))
    }

    pub fn to_text(&self) -> Text {
        Text::join_present([self.grid(), self.steps(), self.mistakes(), self.problems()], "\n\n")
    }

    /// A row for each pupil, with a sign for each step.
    fn grid(&self) -> Text {
        let mut columns = vec![("pupil".to_owned(), Align::Left)];
        for number in 1..=self.course.steps.len() {
            columns.push((number.to_string(), Align::Right));
        }
        columns.push(("passed".to_owned(), Align::Right));

        let mut table = Table::uncut(columns);
        for (name, pupil) in self.named() {
            let mut row = vec![Text::plain(name)];
            row.extend(pupil.steps.iter().map(sign));
            row.push(Text::plain(pupil.count()));
            table.add_row(row);
        }
        table.to_text().with(Style::Faint, "\n✓ right   ✗ wrong   · not written")
    }

    /// How many have passed each step.
    fn steps(&self) -> Text {
        let steps = &self.course.steps;
        let widest = steps.iter().map(|step| step.id.chars().count()).max().unwrap_or(0);

        let mut lines = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let passed = self.pupils.iter().filter(|pupil| pupil.steps[index].is_passed).count();
            let line = format!("{:>2}  {:widest$}  passed by {passed}", index + 1, step.id);
            lines.push(Text::plain(line));
        }
        Text::join(lines, "\n")
    }

    fn mistakes(&self) -> Text {
        let mut counts = BTreeMap::<Mistake, usize>::new();
        for pupil in &self.pupils {
            for (step, mark) in pupil.steps.iter().enumerate() {
                // How an untouched starter fails says nothing about the pupil.
                if let Some(description) = &mark.mistake
                    && mark.is_tried
                {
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

    fn problems(&self) -> Text {
        let mut lines = Vec::new();
        for (name, pupil) in self.named() {
            if let Some(problem) = &pupil.problem {
                lines.push(format!("{name}: {}", problem.message));
            }
        }
        section("Files that did not load whole", &lines)
    }

    /// A row for each pupil, with 1 or 0 for each step.
    pub fn to_csv(&self) -> Result<String, Error> {
        let mut header = vec!["pupil".to_owned()];
        header.extend(self.course.steps.iter().map(|step| cell::guard(&step.id)));
        header.extend(["passed".to_owned(), "total".to_owned()]);

        let mut rows = vec![header];
        for (name, pupil) in self.named() {
            let mut row = vec![cell::guard(&name)];
            row.extend(pupil.passes().map(|is_passed| u8::from(is_passed).to_string()));
            row.push(pupil.passed().to_string());
            row.push(pupil.steps.len().to_string());
            rows.push(row);
        }

        let lines = export::lines(rows.into_iter()).map_err(Error::new)?;
        Ok(export::marked(&lines))
    }
}

fn sign(mark: &Mark) -> Text {
    if mark.is_passed {
        Text::styled(Style::Good, "✓")
    } else if mark.is_tried {
        Text::styled(Style::Bad, "✗")
    } else {
        Text::styled(Style::Faint, "·")
    }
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
