//! What a lesson shows of its course: the opening, a step's task, its hints, and the ending.

use super::check::Verdict;
use super::course::Step;
use super::feedback;
use super::lesson::Lesson;
use super::progress::bar;
use super::texts::defines;
use crate::guard::Stop;
use crate::report::{Style, Text};
use crate::shell::{Error, Language};

/// What a screen of 24 lines has room for, above the prompt.
const STEP_LINES: usize = 22;

impl Lesson {
    pub fn opening(&self) -> Text {
        let mut parts = vec![Text::styled(Style::Strong, &self.course.title)];
        if self.progress.is_again() {
            parts.push(self.which_time());
        } else if !self.passed().contains(&true) {
            parts.push(Text::prose(&self.course.story));
        }
        if self.is_finished() {
            parts.push(self.ending());
        }
        Text::join_present(parts, "\n\n")
    }

    pub fn ending(&self) -> Text {
        let praise = Text::styled(Style::Good, "You have finished the course. Well done!");
        let line = Text::join([bar(&self.passed()), praise], " ");
        Text::join_present([line, Text::prose(&self.course.ending), self.offer_to_retake()], "\n\n")
    }

    /// What follows a pass. A person gets the next step only after Enter, or the pass would
    /// scroll away.
    pub(super) fn onward(&mut self) -> Result<Text, Error> {
        if !self.options.console.is_input_typed() {
            return self.task();
        }
        self.is_task_due = true;
        Ok(self.reminder())
    }

    pub fn reminder(&self) -> Text {
        Text::styled(Style::Strong, format!("Press Enter to go on to step {}.", self.index + 1))
    }

    /// The present step, in full.
    pub fn task(&mut self) -> Result<Text, Error> {
        self.is_task_due = false;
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
        let language = self.language();
        let function = self.step().function(language);
        let title = format!("Step {}: {function} in {}  ", self.index + 1, language.name());
        let line = Text::join([Text::styled(Style::Strong, title), bar(&self.passed())], "");
        Ok(Text::join([line, self.asked()?], "\n"))
    }

    /// What the step asks for, or why it cannot be taken.
    pub(super) fn asked(&self) -> Result<Text, Error> {
        let bench = self.bench();
        match bench.checker(self.index) {
            Ok(checker) => {
                Ok(feedback::task(self.step(), checker.examples(&bench), self.language()))
            }
            Err(error) if error.stop() == Some(Stop::Interrupted) => Err(error),
            Err(fault) => Ok(Verdict::Faulty(fault).to_text(self.step(), self.language())),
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

    /// For `:edit`, what was last written for the step whose function is `name`, or else its
    /// starter. No name means the present step.
    pub fn text_to_edit(&self, name: &str) -> Option<(Language, String)> {
        let is_meant = |step: &Step| step.spellings().iter().any(|it| it == name);
        let index = match name {
            "" => self.index,
            _ => self.course.steps.iter().position(is_meant)?,
        };

        let function = self.function(index);
        let drafted = self.work(index).draft.parts();
        if let Some(last) = drafted.into_iter().rfind(|part| defines(part, &function)) {
            return Some((last.language, last.text));
        }
        let (language, version) = self.course.steps[index].version(self.progress.language);
        Some((language, version.starter.trim().to_owned()))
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
