//! Taking a course in one file. What the file has counts, right or wrong.

use super::check::Verdict;
use super::course::Code;
use super::feedback;
use super::lesson::Lesson;
use super::responding::offer_of_trace;
use super::texts::Texts;
use crate::report::Text;
use crate::shell::{Error, Shell};

/// What a watched file came to.
pub struct FileReply {
    /// Whether it passes every step.
    pub is_finished: bool,
    pub text: Text,
}

impl Lesson {
    /// Checks a file from the first step on, and stays at the first that fails.
    pub fn check_file(&mut self, file: &Code, is_first_look: bool) -> Result<FileReply, Error> {
        let passed_before = self.passed();
        self.adopt(file)?;

        let mut parts = Vec::new();
        for (index, was_passed) in passed_before.into_iter().enumerate() {
            let verdict = self.verdict(index, std::slice::from_ref(file))?;

            // Lint looks at the whole file, so its findings come once, at the end.
            let is_last = index + 1 == self.course.steps.len();
            let findings = if is_last || !verdict.is_passed() {
                self.findings(&[], file, &verdict)?
            } else {
                Text::new()
            };

            // A fault in the course is nothing that the learner could mend, so it stops nothing.
            if matches!(verdict, Verdict::Passed { .. } | Verdict::Faulty(_)) {
                let report = self.passing_report(index, &verdict, was_passed);
                parts.push(Text::join_present([report, findings], "\n"));
                continue;
            }

            let is_new = is_first_look || index != self.index;
            self.move_to(index);
            parts.push(self.failing_report(file, &verdict, is_new)?);
            if !findings.is_empty() {
                parts.push(findings);
            }
            return Ok(FileReply { is_finished: false, text: Text::join(parts, "\n") });
        }

        let is_finished = self.is_finished();
        if is_finished {
            parts.push(self.ending());
        }
        Ok(FileReply { is_finished, text: Text::join(parts, "\n") })
    }

    /// The verdict, with the model answer when the step is first passed.
    fn passing_report(&self, index: usize, verdict: &Verdict, was_passed: bool) -> Text {
        let step = &self.course.steps[index];
        let mut parts = vec![verdict.to_text(step, self.progress.language)];
        if verdict.is_passed() && !was_passed {
            parts.push(feedback::model_answer(step, &self.work(index).answer));
        }
        Text::join_present(parts, "\n")
    }

    /// The present step, in full if it is new to the learner, and how the file fails it.
    fn failing_report(&self, file: &Code, verdict: &Verdict, is_new: bool) -> Result<Text, Error> {
        let step = self.step();
        let language = self.progress.language;
        let mut parts =
            if is_new { vec![self.task()?] } else { vec![Text::new(), self.heading()?] };

        // The details of how a starter fails would only push the new step off the screen.
        let is_untouched = step.has_starter_in(&file.text);
        if is_new && is_untouched && matches!(verdict, Verdict::Failed(_)) {
            parts.push(feedback::not_right(step, language));
        } else {
            parts.push(Text::new());
            parts.push(verdict.to_text(step, language));
            parts.extend(offer_of_trace(verdict));
        }
        Ok(Text::join(parts, "\n"))
    }

    /// Makes the file's texts the answers, unless it has a syntax error.
    fn adopt(&mut self, file: &Code) -> Result<(), Error> {
        if !self.can_read(file) {
            return Ok(());
        }
        self.progress.watched = self.platform().files.absolute(&file.folder.join("."));

        let mut written = self.texts_with(file, self.index, |_| Texts::default());
        for index in 0..self.course.steps.len() {
            let answer = written.remove(&index).unwrap_or_default();
            let step = &self.course.steps[index];
            let is_begun = answer.each().any(|(_, text)| !step.has_starter_in(text));

            // Where the file has nothing, or only a starter, the step keeps its draft.
            let work = self.work_mut(index);
            if is_begun {
                work.draft = answer.clone();
            }
            work.answer = answer;
        }

        self.review()?;
        Ok(())
    }

    fn can_read(&self, file: &Code) -> bool {
        let reader = Shell::new(self.options.clone());
        file.entries(&self.platform().files).iter().all(|(entry, language)| {
            reader.can_read(&entry.text, language.unwrap_or(file.language))
        })
    }
}
