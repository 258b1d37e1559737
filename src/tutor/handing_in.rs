//! The program as a file: to hand in, or to work on in an editor.

use std::path::{Path, PathBuf};

use super::course::Code;
use super::judging::Tries;
use super::lesson::Lesson;
use super::marks::Marker;
use super::program::{HANDED_IN, comment, is_hand_in};
use super::texts::{differ, name, parts};
use crate::platform::Writing;
use crate::report::Text;
use crate::shell::syntax::entries;
use crate::shell::{Error, Language};
use crate::source::Source;

impl Lesson {
    /// The text of a file with this name, and how a teacher's check will mark it.
    pub fn handed_in(&self, path: &Path) -> Result<(String, Text), Error> {
        let title = format!("{HANDED_IN} {}", self.course.title);
        let mut text = self.program().to_file(&self.course, &title, Language::of_file(path));
        let pinned = text.lines().rev().find_map(entries::pinned_by).flatten();
        let last = pinned.or(Language::of_file(path)).unwrap_or_default();
        let mut remarks = String::new();
        let mut is_begun = false;
        for (index, step) in self.course.steps.iter().enumerate() {
            let work = self.work(index);
            let name = self.step_name(index);
            for (language, draft) in work.draft.each() {
                is_begun = true;
                let others = [work.answer.text(language), &step.version(language).1.starter];
                if others.iter().all(|other| differ(draft, other, language)) {
                    let what = format!("{} draft for {name}", language.name());
                    text += &format!("\n{}\n", comment(&format!("The {what}:\n{draft}"), last));
                    remarks += &format!(" Your {what} is in it only as a comment.");
                }
            }
        }
        if !is_begun {
            return Err(Error::new("you have written nothing in this course yet"));
        }
        let file = Ok(Code::new(last, "", &text));
        let marks = Marker::new(&self.course, &self.options).mark(PathBuf::new(), file)?;
        let open = self.course.steps.iter().zip(marks.passes()).filter(|(_, is_passed)| !is_passed);
        let open = open.map(|(step, _)| step.id.as_str()).collect::<Vec<_>>().join(", ");
        let open = if open.is_empty() { open } else { format!(", but not {open}") };
        Ok((text, Text::prose(&format!("It passes {} steps{open}.{remarks}", marks.count()))))
    }

    /// Writes the learner's code to a new file, or over one that was handed in before.
    pub fn hand_in(&self, path: &Path) -> Result<Text, Error> {
        let ending = self.progress.language.ending();
        let path =
            if path.extension().is_some() { path.to_owned() } else { path.with_extension(ending) };
        let files = &self.options.platform.files;
        let is_ours = |file: Source| is_hand_in(&file.text) || file.text.trim().is_empty();
        if files.kind(&path).is_some() && !Source::read(files, &path).is_ok_and(is_ours) {
            let error =
                Error::new(format!("{} exists, and :handin did not write it", path.display()));
            return Err(error.with_help("choose another name"));
        }
        let (text, marks) = self.handed_in(&path)?;
        files.write(&path, text.as_bytes(), Writing::Replace)?;
        Ok(Text::join(
            [Text::plain(format!("Wrote your code to {}.", path.display())), marks],
            "\n",
        ))
    }

    /// A file to work in: the learner's code so far, and the other steps' starters.
    pub fn working_file(&self) -> String {
        let mut texts = Tries::new();
        let passed = self.passed();
        for (index, step) in self.course.steps.iter().enumerate().filter(|it| !passed[it.0]) {
            let mut draft = self.work(index).draft;
            if draft.parts().iter().all(|it| name(it) != Some(&self.function(index))) {
                let (language, version) = step.version(self.progress.language);
                parts(&version.starter, language).iter().for_each(|part| draft.define(part));
            }
            texts.insert(index, draft);
        }
        let language = Some(self.progress.language);
        self.program_with(&texts).to_file(&self.course, &self.course.title, language)
    }
}
