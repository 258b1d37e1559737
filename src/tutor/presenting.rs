//! What a lesson shows of its course: the opening, a step's task, its hints, and the ending.

use super::check::Verdict;
use super::feedback;
use super::lesson::Lesson;
use super::texts::defines;
use crate::report::{Style, Text};
use crate::shell::{Error, Language};

/// What a screen of 24 lines has room for, above the prompt.
const STEP_LINES: usize = 22;

impl Lesson {
    pub fn opening(&self) -> Text {
        let mut parts = vec![Text::styled(Style::Strong, &self.course.title)];
        if !self.passed().contains(&true) {
            parts.push(Text::prose(&self.course.story));
        }
        if self.is_finished() {
            parts.push(self.ending());
        }
        Text::join_present(parts, "\n\n")
    }

    pub fn ending(&self) -> Text {
        let praise = Text::styled(Style::Good, "You have finished the course. Well done!");
        let line = Text::join([self.progress.bar(&self.course), praise], " ");
        Text::join_present([line, Text::prose(&self.course.ending)], "\n\n")
    }

    /// The present step, in full.
    pub fn task(&self) -> Result<Text, Error> {
        let (_, version) = self.version();
        let heading = self.heading()?;
        let ideas = Text::prose(&version.ideas);
        let start = self.how_to_start();

        // If something must scroll away, it is not the task.
        let blank_lines = 2;
        let fits = heading.height() + ideas.height() + start.height() + blank_lines <= STEP_LINES;
        let parts = if fits { [heading, ideas, start] } else { [ideas, heading, start] };
        Ok(Text::join([Text::new(), Text::join_present(parts, "\n\n")], "\n"))
    }

    /// The title, what is asked, and the examples.
    pub(super) fn heading(&self) -> Result<Text, Error> {
        let language = self.language().name();
        let title = format!("Step {}: {} in {language}  ", self.index + 1, self.step().id);
        let bar = self.progress.bar(&self.course);
        let line = Text::join([Text::styled(Style::Strong, title), bar], "");
        Ok(Text::join([line, self.asked()?], "\n"))
    }

    /// What the step asks for, or why it cannot be taken.
    pub(super) fn asked(&self) -> Result<Text, Error> {
        match self.checker(self.index) {
            Ok(checker) => Ok(feedback::task(&checker, self.language())),
            faulty => Ok(Verdict::of(&faulty, &[])?.to_text(self.step(), self.language())),
        }
    }

    fn how_to_start(&self) -> Text {
        if self.step().fault.is_some() {
            return Text::plain("Type :skip to go on.");
        }
        if self.is_in_file {
            let advice = "Here you can type :hint, :trace, :step or :solution.";
            return Text::styled(Style::Faint, advice);
        }

        let function = self.function(self.index);
        let drafted = self.work(self.index).draft.parts();
        if let Some(last) = drafted.iter().rfind(|part| defines(part, &function)) {
            return invitation("You last wrote:", &last.text, last.language);
        }

        let (language, version) = self.version();
        invitation("Type a function of this shape:", &version.starter, language)
    }

    /// The present step's starter, if `name` is its function's or is empty.
    pub fn starter_of(&self, name: &str) -> Option<(Language, String)> {
        let (language, version) = self.version();
        let is_meant = name.is_empty() || self.step().spellings().iter().any(|it| it == name);
        is_meant.then(|| (language, version.starter.trim().to_owned()))
    }

    pub fn hint(&mut self) -> Text {
        let (_, version) = self.version();
        let Some(hint) = version.hints.get(self.hints_given) else {
            return Text::plain("There are no more hints. :solution shows one answer.");
        };

        let number = self.hints_given + 1;
        let text = Text::prose(&format!("Hint {number} of {}: {hint}", version.hints.len()));
        self.hints_given = number;
        text
    }

    pub fn solution(&self) -> Text {
        let (language, version) = self.version();
        let advice = Text::plain("One answer. Write it yourself to pass the step:");
        Text::join([advice, feedback::code(&version.solution, language)], "\n\n")
    }
}

fn invitation(words: &str, code: &str, language: Language) -> Text {
    let advice = "  (:hint helps, and :help lists the commands)";
    let line = Text::plain(words).with(Style::Faint, advice);
    Text::join([line, feedback::code(code, language)], "\n")
}
