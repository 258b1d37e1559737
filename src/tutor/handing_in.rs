//! The program as a file: to hand in, or to work on in an editor.

use std::path::{Path, PathBuf};

use super::course::Code;
use super::judging::Tries;
use super::lesson::Lesson;
use super::marks::Marker;
use super::program::{HANDED_IN, comment, is_hand_in};
use super::texts::{defines, differ, parts};
use crate::platform::{Files, Writing};
use crate::report::Text;
use crate::shell::syntax::entries;
use crate::shell::{Error, Language};
use crate::source::Source;

pub struct HandIn {
    pub text: String,
    /// How a teacher's check will mark it.
    pub forecast: Text,
}

/// A draft that is not in the program.
struct LooseDraft {
    /// Such as "Rhai draft for step 2 (rounds)".
    title: String,
    text: String,
}

impl Lesson {
    /// Writes the learner's code to a new file, or over one that was handed in before.
    pub fn hand_in(&self, path: &Path) -> Result<Text, Error> {
        let mut path = path.to_owned();
        if path.extension().is_none() {
            path.set_extension(self.progress.language.ending());
        }

        let files = &self.options.platform.files;
        if !may_replace(files, &path) {
            let complaint = format!("{} exists, and :handin did not write it", path.display());
            return Err(Error::new(complaint).with_help("choose another name"));
        }

        let hand_in = self.handed_in(&path)?;
        files.write(&path, hand_in.text.as_bytes(), Writing::Replace)?;
        let receipt = Text::plain(format!("Wrote your code to {}.", path.display()));
        Ok(Text::join([receipt, hand_in.forecast], "\n"))
    }

    /// What a file with this name would hold.
    pub fn handed_in(&self, path: &Path) -> Result<HandIn, Error> {
        if (0..self.course.steps.len()).all(|index| self.work(index).draft.is_blank()) {
            return Err(Error::new("you have written nothing in this course yet"));
        }

        let title = format!("{HANDED_IN} {}", self.course.title);
        let of_file = Language::of_file(path);
        let mut text = self.program().to_file(&self.course, &title, of_file);

        // The drafts go at the end, as comments of the language that holds there.
        let last_pinned = text.lines().rev().find_map(entries::pinned_by).flatten();
        let language = last_pinned.or(of_file).unwrap_or_default();
        let mut remarks = String::new();
        for draft in self.loose_drafts() {
            let quoted = comment(&format!("The {}:\n{}", draft.title, draft.text), language);
            text += &format!("\n{quoted}\n");
            remarks += &format!(" Your {} is in it only as a comment.", draft.title);
        }

        let marks = self.marks_for(Code::new(language, "", &text))?;
        Ok(HandIn { text, forecast: Text::prose(&format!("{marks}{remarks}")) })
    }

    fn loose_drafts(&self) -> Vec<LooseDraft> {
        let mut drafts = Vec::new();
        for (index, step) in self.course.steps.iter().enumerate() {
            let work = self.work(index);
            for (language, draft) in work.draft.each() {
                let (_, version) = step.version(language);
                if differ(draft, work.answer.text(language), language)
                    && differ(draft, &version.starter, language)
                {
                    let title = format!("{} draft for {}", language.name(), self.step_name(index));
                    drafts.push(LooseDraft { title, text: draft.to_owned() });
                }
            }
        }
        drafts
    }

    /// A sentence on the steps that the file passes. It is marked just as a teacher's copy will be.
    fn marks_for(&self, file: Code) -> Result<String, Error> {
        let marks = Marker::new(&self.course, &self.options).mark(PathBuf::new(), Ok(file))?;

        let mut failed = Vec::new();
        for (step, is_passed) in self.course.steps.iter().zip(marks.passes()) {
            if !is_passed {
                failed.push(step.id.as_str());
            }
        }

        if failed.is_empty() {
            Ok(format!("It passes {} steps.", marks.count()))
        } else {
            Ok(format!("It passes {} steps, but not {}.", marks.count(), failed.join(", ")))
        }
    }

    /// A file to work in: the learner's code so far, and the other steps' starters.
    pub fn working_file(&self) -> String {
        let mut drafts = Tries::new();
        for (index, step) in self.course.steps.iter().enumerate() {
            if self.has_passed(index) {
                continue;
            }

            let mut draft = self.work(index).draft;
            let function = self.function(index);
            if !draft.parts().iter().any(|part| defines(part, &function)) {
                let (language, version) = step.version(self.progress.language);
                for part in parts(&version.starter, language) {
                    draft.define(&part);
                }
            }
            drafts.insert(index, draft);
        }

        let language = Some(self.progress.language);
        self.program_with(&drafts).to_file(&self.course, &self.course.title, language)
    }
}

/// Whether nothing would be lost: there is no file, a blank one, or an earlier hand-in.
fn may_replace(files: &Files, path: &Path) -> bool {
    if files.kind(path).is_none() {
        return true;
    }
    Source::read(files, path).is_ok_and(|old| is_hand_in(&old.text) || old.text.trim().is_empty())
}
