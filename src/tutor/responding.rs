//! What a lesson says about a try: the verdict, lint's findings, and the news of other steps.

use super::bench::Bench;
use super::check::Verdict;
use super::examiner::Outcome;
use super::feedback;
use super::judging::{Outcomes, Tries};
use super::lesson::Lesson;
use super::program::Program;
use super::texts::Texts;
use crate::report::{Style, Text};
use crate::shell::Error;
use crate::shell::lint::lint;

const MOST_FINDINGS: usize = 3;

impl Lesson {
    /// Checks what was last written for the present step.
    pub fn check(&mut self) -> Result<Text, Error> {
        let outcomes = self.attempt(&self.drafted())?;
        self.conclude(outcomes)
    }

    /// Says how the present step and any others did, and moves on if it passes.
    pub fn conclude(&mut self, mut outcomes: Outcomes) -> Result<Text, Error> {
        let index = self.index;
        // A step whose code has not changed was not checked again, and has no outcome yet.
        let outcome = match outcomes.remove(&index) {
            Some(outcome) => outcome,
            None => self.outcome_with(index, &self.drafted())?,
        };

        let mut parts = vec![self.response(index, &outcome, &self.work(index).draft)?];
        parts.extend(offer_of_trace(&outcome.verdict));
        parts.push(self.news(&outcomes));

        if outcome.verdict.is_passed() {
            match self.next_open() {
                Some(next) => {
                    self.move_to(next);
                    parts.push(self.onward()?);
                }
                None => {
                    self.move_to(index);
                    parts.push(self.ending());
                }
            }
        }
        Ok(Text::join_present(parts, "\n"))
    }

    /// A line for each of these steps but the present one.
    pub fn news(&self, outcomes: &Outcomes) -> Text {
        let language = self.progress.language;
        let mut lines = Vec::new();
        for (&index, outcome) in outcomes {
            if index == self.index {
                continue;
            }

            let step = &self.course.steps[index];
            if outcome.verdict.is_passed() {
                lines.push(outcome.to_text(step, language));
            } else {
                let parts = [
                    feedback::not_right(step, language),
                    feedback::load_errors(&outcome.load_errors),
                    self.reassurance(index),
                ];
                lines.push(Text::join_present(parts, "\n"));
            }
        }
        Text::join(lines, "\n")
    }

    /// For a wrong try at a step that is passed already. Otherwise it is empty.
    fn reassurance(&self, index: usize) -> Text {
        if !self.has_passed(index) {
            return Text::new();
        }
        let step = self.step_name(index);
        Text::styled(Style::Faint, format!("Your earlier answer to {step} passes, and is kept."))
    }

    /// The outcome of `texts`, with lint's findings in them, and after a pass the model answer.
    pub(super) fn response(
        &self,
        index: usize,
        outcome: &Outcome,
        texts: &Texts,
    ) -> Result<Text, Error> {
        let step = &self.course.steps[index];
        let mut parts = vec![outcome.to_text(step, self.language())];

        let bench = self.bench();
        let program = self.program_with(&Tries::from([(index, texts.clone())]), &bench.reader);
        if let Some(own) = program.sections.iter().position(|it| it.step == Some(index)) {
            parts.push(self.findings(&bench, &program, own, outcome)?);
        }

        if outcome.verdict.is_passed() {
            parts.push(feedback::model_answer(step, texts));
        } else {
            parts.push(self.reassurance(index));
        }
        Ok(Text::join_present(parts, "\n"))
    }

    /// What lint finds in the section at `place`, beyond what the outcome has said.
    pub(super) fn findings(
        &self,
        bench: &Bench,
        program: &Program,
        place: usize,
        outcome: &Outcome,
    ) -> Result<Text, Error> {
        let mut told = self.warned.clone();
        told.extend(outcome.load_errors.iter().map(Error::to_string));
        match &outcome.verdict {
            Verdict::Passed { .. } => {}
            Verdict::Failed(failure) => {
                told.extend(failure.got.as_ref().err().map(Error::to_string))
            }
            // Code that cannot even be called has a more pressing fault.
            _ => return Ok(Text::new()),
        }

        let surroundings = bench.surroundings(program, place);
        let mut found = Vec::new();
        for own in &program.sections[place].texts {
            // The other code is loaded first, so that its names are known.
            let others = surroundings.iter().filter(|code| *code != own);
            let others: Vec<_> = others.map(|code| (code.language, code.text.as_str())).collect();
            let findings = lint(&bench.options, &others, own.source(), Some(own.language))?;
            found.extend(findings.into_iter().filter(|it| it.span.source.name == own.name));
        }

        found.retain(|it| !told.contains(&it.error.to_string()));
        found.truncate(MOST_FINDINGS);
        Ok(Text::join(found.iter().map(|it| it.error.to_text()), "\n"))
    }
}

pub(super) fn offer_of_trace(verdict: &Verdict) -> Option<Text> {
    let offer = "Type :trace to see each step that your code takes on this case.";
    matches!(verdict, Verdict::Failed(_)).then(|| Text::styled(Style::Faint, offer))
}
