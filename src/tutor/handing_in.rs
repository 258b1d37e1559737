//! The program as a file: to hand in, or to work on in an editor.

use std::path::{Path, PathBuf};

use super::course::Code;
use super::editing::Unchecked;
use super::judging::Tries;
use super::lesson::Lesson;
use super::marks::Marker;
use super::program::file::{self, comment};
use super::texts::{differ, parts};
use crate::platform::{Files, Writing, terminal_or_page};
use crate::report::Text;
use crate::shell::syntax::entries;
use crate::shell::{Error, Language};
use crate::source::Source;

/// Begins the first comment of a hand-in, by which `:handin` knows what it may replace.
const HANDED_IN: &str = "Handed in for";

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
    pub fn hand_in(&mut self, path: &Path) -> Result<Text, Error> {
        let path = self.name_to_hand_in(path)?;
        let files = self.options.platform.files.clone();
        if !may_replace(&files, &path) {
            let complaint = format!("{} exists, and :handin did not write it", path.display());
            return Err(Error::new(complaint).with_help("choose another name"));
        }

        let hand_in = self.handed_in(&path, Vec::new())?;
        files.write(&path, hand_in.text.as_bytes(), Writing::Replace)?;
        let receipt = Text::plain(format!("Wrote your code to {}.", path.display()));
        Ok(Text::join([receipt, hand_in.forecast], "\n"))
    }

    /// A name such as `max.docx` would not be opened as code.
    fn name_to_hand_in(&self, path: &Path) -> Result<PathBuf, Error> {
        if Language::of_file(path).is_some() {
            return Ok(path.to_owned());
        }

        let bare = path.with_extension("");
        let mended = match Language::of_file(&bare) {
            Some(_) => bare,
            None => path.with_extension(self.progress.language.ending()),
        };
        if path.extension().is_none() {
            return Ok(mended);
        }
        let complaint =
            format!("a hand-in's name ends in .rhai or .clj, and {} does not", path.display());
        Err(Error::new(complaint).with_help(format!("type :handin {}", mended.display())))
    }

    /// What a file with this name would hold. The `unchecked` texts go in as comments. Of two times
    /// through the course, it has the one in its language, unless nothing is written there.
    pub fn handed_in(&mut self, path: &Path, unchecked: Vec<Unchecked>) -> Result<HandIn, Error> {
        let of_file = Language::of_file(path);
        let wanted = of_file.unwrap_or(self.progress.language);
        let is_blank = self.in_language(wanted, |lesson| Ok(lesson.is_blank()))?;
        let language = if is_blank { wanted.other() } else { wanted };
        self.in_language(language, |lesson| lesson.as_hand_in(of_file, unchecked))
    }

    fn is_blank(&self) -> bool {
        self.progress.steps().values().all(|work| work.draft.is_blank() && work.answer.is_blank())
    }

    fn as_hand_in(
        &self,
        of_file: Option<Language>,
        unchecked: Vec<Unchecked>,
    ) -> Result<HandIn, Error> {
        if self.is_blank() {
            return Err(Error::new("you have written nothing in this course yet"));
        }

        let title = format!("{HANDED_IN} {}", self.course.title);
        let mut text =
            file::written(&self.course, &title, &self.codes_with(&Tries::new()), of_file);

        // The drafts go at the end, as comments of the language that holds there.
        let last_pinned = text.lines().rev().find_map(entries::pinned_by).flatten();
        let language = last_pinned.or(of_file).unwrap_or_default();
        let mut remarks = String::new();
        for draft in self.loose_drafts(unchecked) {
            let quoted = comment(&format!("The {}:\n{}", draft.title, draft.text), language);
            text += &format!("\n{quoted}\n");
            remarks += &format!(" Your {} is in it only as a comment.", draft.title);
        }

        if self.progress.again.is_some() {
            let other = self.progress.language.other();
            let way =
                terminal_or_page("give a name that ends in .{}", "choose that language first");
            let way = way.replace("{}", other.ending());
            remarks += &format!(" To hand in your work in {}, {way}.", other.name());
        }

        let marks = self.marks_for(&Code::new(language, "", &text))?;
        Ok(HandIn { text, forecast: Text::prose(&format!("{marks}{remarks}")) })
    }

    fn loose_drafts(&self, unchecked: Vec<Unchecked>) -> Vec<LooseDraft> {
        let mut drafts = Vec::new();
        for (index, step) in self.course.steps.iter().enumerate() {
            let mut work = self.work(index);
            for typed in unchecked.iter().filter(|typed| typed.index == index) {
                work.draft.set(typed.language, typed.text.clone());
            }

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
    fn marks_for(&self, file: &Code) -> Result<String, Error> {
        let marks = Marker::new(&self.course, &self.options).mark(file)?;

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
            if !draft.defines(&self.function(index)) {
                let (language, version) = step.version(self.progress.language);
                for part in parts(&version.starter, language) {
                    draft.define(&part);
                }
            }
            drafts.insert(index, draft);
        }

        let language = Some(self.progress.language);
        file::written(&self.course, &self.course.title, &self.codes_with(&drafts), language)
    }
}

/// Whether nothing would be lost: there is no file, a blank one, or an earlier hand-in.
fn may_replace(files: &Files, path: &Path) -> bool {
    if files.kind(path).is_none() {
        return true;
    }
    Source::read(files, path).is_ok_and(|old| is_hand_in(&old.text) || old.text.trim().is_empty())
}

fn is_hand_in(text: &str) -> bool {
    // The first line may pin the language.
    text.lines().take(2).any(|line| line.contains(HANDED_IN))
}
