//! What a lesson says about a try: the verdict, lint's findings, and the news of other steps.

use super::check::Verdict;
use super::course::Code;
use super::feedback;
use super::judging::{Clash, Tries, Verdicts};
use super::lesson::Lesson;
use super::texts::Texts;
use crate::report::{Style, Text};
use crate::shell::Error;
use crate::shell::lint::lint;
use crate::source::Source;

const MOST_FINDINGS: usize = 3;

impl Lesson {
    /// Checks what was last written for the present step.
    pub fn check(&mut self) -> Result<Text, Error> {
        match self.attempt(self.drafted())? {
            Ok(verdicts) => self.conclude(verdicts),
            Err(Clash(why)) => Ok(feedback::clash(&why)),
        }
    }

    /// Says how the present step and any others did, and moves on if it passes.
    pub fn conclude(&mut self, mut verdicts: Verdicts) -> Result<Text, Error> {
        let index = self.index;
        // A step whose code has not changed was not checked again, and has no verdict yet.
        let verdict = match verdicts.remove(&index) {
            Some(verdict) => verdict,
            None => self.verdict(index, &self.code())?,
        };

        let mut parts = vec![self.response(index, &verdict, &self.work(index).draft)?];
        parts.extend(offer_of_trace(&verdict));
        parts.push(self.news(&verdicts));

        if verdict.is_passed() {
            match self.next_open() {
                Some(next) => {
                    self.move_to(next);
                    parts.push(self.task()?);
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
    pub fn news(&self, verdicts: &Verdicts) -> Text {
        let language = self.progress.language;
        let mut lines = Vec::new();
        for (&index, verdict) in verdicts {
            if index == self.index {
                continue;
            }

            let step = &self.course.steps[index];
            if verdict.is_passed() {
                lines.push(verdict.to_text(step, language));
            } else {
                let parts = [feedback::not_right(step, language), self.reassurance(index)];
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

    /// The verdict on `texts`, with lint's findings in them, and after a pass the model answer.
    pub(super) fn response(
        &self,
        index: usize,
        verdict: &Verdict,
        texts: &Texts,
    ) -> Result<Text, Error> {
        let step = &self.course.steps[index];
        let mut parts = vec![verdict.to_text(step, self.language())];

        let tries = Tries::from([(index, texts.clone())]);
        let program = self.code_for(index, &self.program_with(&tries));
        for (language, text) in texts.each() {
            let own = Code::new(language, step.file(language), text);
            parts.push(self.findings(&program, &own, verdict)?);
        }

        if verdict.is_passed() {
            parts.push(feedback::model_answer(step, texts));
        } else {
            parts.push(self.reassurance(index));
        }
        Ok(Text::join_present(parts, "\n"))
    }

    /// What lint finds in `own`, beyond what the verdict has said.
    pub(super) fn findings(
        &self,
        program: &[Code],
        own: &Code,
        verdict: &Verdict,
    ) -> Result<Text, Error> {
        let told = match verdict {
            Verdict::Passed { .. } => None,
            Verdict::Failed(failure) => failure.got.as_ref().err().map(Error::to_string),
            // Code that cannot even be called has a more pressing fault.
            _ => return Ok(Text::new()),
        };

        // The rest of the program is loaded first, so that its names are known.
        let others = program.iter().filter(|code| code.name != own.name);
        let others: Vec<_> = others.map(|code| (code.language, code.text.as_str())).collect();
        let source = Source { folder: own.folder.clone(), ..Source::new(&own.name, &own.text) };
        let mut findings = lint(&self.options, &others, source, Some(own.language))?;

        findings.retain(|it| it.span.source.name == own.name && Some(it.error.to_string()) != told);
        findings.retain(|it| !self.warned.contains(&it.error.to_string()));
        findings.truncate(MOST_FINDINGS);
        Ok(Text::join(findings.iter().map(|it| it.error.to_text()), "\n"))
    }
}

pub(super) fn offer_of_trace(verdict: &Verdict) -> Option<Text> {
    let offer = "Type :trace to see each step that your code takes on this case.";
    matches!(verdict, Verdict::Failed(_)).then(|| Text::styled(Style::Faint, offer))
}
