//! Taking a course in one file. What the file has counts, right or wrong.

use super::check::Verdict;
use super::course::Code;
use super::examiner::{Examiner, Outcome};
use super::feedback;
use super::judging::texts_with;
use super::lesson::Lesson;
use super::program::Program;
use super::responding::offer_of_trace;
use super::texts::Texts;
use crate::report::Text;
use crate::shell::Error;

/// What a watched file came to.
pub struct FileReply {
    /// Whether it passes every step.
    pub is_finished: bool,
    pub text: Text,
}

/// How a file does, from the first step on.
struct Findings {
    /// Those of the steps before the first that fails.
    passes: Vec<Verdict>,
    failure: Option<Verdict>,
    /// The errors while loading, and what lint finds.
    remarks: Text,
}

impl Lesson {
    /// Checks a file from the first step on, and stays at the first that fails.
    pub fn check_file(&mut self, file: &Code, is_first_look: bool) -> Result<FileReply, Error> {
        let passed_before = self.passed();
        self.adopt(file)?;
        let Findings { passes, failure, remarks } = self.examine_file(file)?;

        let mut parts = Vec::new();
        let mut has_new_pass = false;
        for (index, verdict) in passes.iter().enumerate() {
            let step = &self.course.steps[index];
            parts.push(verdict.to_text(step, self.progress.language));
            if verdict.is_passed() && !passed_before[index] {
                parts.push(feedback::model_answer(step, &self.work(index).answer));
                has_new_pass = true;
            }
        }

        let Some(verdict) = failure else {
            let is_finished = self.is_finished();
            parts.push(remarks);
            parts.extend(is_finished.then(|| self.ending()));
            return Ok(FileReply { is_finished, text: Text::join_present(parts, "\n") });
        };

        let is_new = is_first_look || self.is_task_due || passes.len() != self.index;
        self.move_to(passes.len());
        if is_new && has_new_pass && self.options.console.is_input_typed() {
            parts.push(remarks);
            parts.push(self.onward()?);
        } else {
            parts.push(self.failing_report(file, &verdict, is_new)?);
            parts.push(remarks);
        }
        Ok(FileReply { is_finished: false, text: Text::join_present(parts, "\n") })
    }

    fn examine_file(&self, file: &Code) -> Result<Findings, Error> {
        let bench = self.bench();
        let program = Program::of_file(&self.course, file, &bench.reader);
        let mut examiner = Examiner::new(&bench, &program);

        let mut passes = Vec::new();
        let mut failure = None;
        let mut load_errors = examiner.stray_errors();
        let mut homes = Vec::new();
        for index in 0..self.course.steps.len() {
            let outcome = examiner.examine(index)?;
            load_errors.extend(outcome.load_errors);
            // Of the steps after a failure, only the errors while loading are told.
            if failure.is_some() {
                continue;
            }
            let home = program.home(index, &self.function(index));

            // A fault in the course is nothing that the learner could mend, so it stops nothing.
            if !matches!(outcome.verdict, Verdict::Passed { .. } | Verdict::Faulty(_)) {
                failure = Some(outcome.verdict);
                homes = home.into_iter().collect();
                continue;
            }
            passes.push(outcome.verdict);
            homes.extend(home.filter(|home| !homes.contains(home)));
        }

        // Lint looks at the step that fails, or at all once they pass.
        let mut remarks = vec![feedback::load_errors(&load_errors)];
        if let Some(verdict) = failure.as_ref().or(passes.last()) {
            let told = Outcome { verdict: verdict.clone(), load_errors };
            for home in homes {
                remarks.push(self.findings(&bench, &program, home, &told)?);
            }
        }
        Ok(Findings { passes, failure, remarks: Text::join_present(remarks, "\n") })
    }

    /// The present step, in full if it is new to the learner, and how the file fails it.
    fn failing_report(
        &mut self,
        file: &Code,
        verdict: &Verdict,
        is_new: bool,
    ) -> Result<Text, Error> {
        let mut parts =
            if is_new { vec![self.task()?] } else { vec![Text::new(), self.heading()?] };

        // The details of how a starter fails would only push the new step off the screen.
        let step = self.step();
        let language = self.progress.language;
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
        let program = Program::of_file(&self.course, file, &self.bench().reader);
        if program.sections.iter().any(|section| section.has_syntax_error) {
            return Ok(());
        }

        let mut written = texts_with(&self.attributed(file, self.index), |_| Texts::default());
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
            work.kept = Texts::default();
        }

        self.review()?;
        Ok(())
    }
}
