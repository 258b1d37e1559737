//! Taking a step in an editor, which holds that step's code alone.

use super::course::Code;
use super::judging::Tries;
use super::lesson::{Lesson, Traced};
use super::texts::{Texts, defines, differ};
use crate::report::Text;
use crate::shell::{Error, Language, Shell};
use crate::source::Source;

/// What was typed into a step's editor, and not checked.
pub struct Unchecked {
    pub index: usize,
    pub language: Language,
    pub text: String,
}

impl Lesson {
    /// What is asked, with its examples, and the ideas that it needs.
    pub fn statement(&self) -> Result<[Text; 2], Error> {
        Ok([self.asked()?, Text::prose(&self.version().1.ideas)])
    }

    /// What the editor opens with: what was last written for this step, or else its starter.
    pub fn draft(&self) -> String {
        let (language, version) = self.version();
        let drafted = self.work(self.index).draft;
        let answer = self.answer().filter(|code| code.language == language);

        let text = match (drafted.text(language).trim(), &answer) {
            ("", Some(answer)) => &answer.text,
            ("", None) => &version.starter,
            (draft, _) => draft,
        };
        format!("{}\n", text.trim())
    }

    /// The present step's answer, if it passes.
    pub fn passed_answer(&self) -> Option<Code> {
        self.answer().filter(|_| self.has_passed(self.index))
    }

    /// The text that holds the present step's function.
    fn answer(&self) -> Option<Code> {
        let function = self.function(self.index);
        let answer = self.work(self.index).answer;
        let own = answer.parts().into_iter().rfind(|part| defines(part, &function));
        if let Some(part) = own {
            let text = format!("{}\n", answer.text(part.language).trim());
            return Some(Code::new(part.language, "", text));
        }

        // A file that was pasted in another step may hold this one too.
        let program = self.program_with(&Tries::new(), &self.bench().reader);
        let part = program.parts().filter(|part| part.defines(&function)).last()?;
        Some(Code::new(part.code.language, "", format!("{}\n", part.code.text)))
    }

    fn tries(&self, text: &str) -> Tries {
        Tries::from([(self.index, Texts::of(self.language(), text))])
    }

    /// The code whose names the editor's text may use.
    pub fn surroundings_of(&self, text: &str) -> Vec<Code> {
        let bench = self.bench();
        let program = self.program_with(&self.tries(text), &bench.reader);
        let home = program.sections.iter().position(|section| section.step == Some(self.index));

        let mut codes = home.map(|home| bench.surroundings(&program, home)).unwrap_or_default();
        codes.retain(|code| code.name != self.step().file(self.language()));
        codes
    }

    /// Checks the editor's text, keeps it, and stays on the step.
    pub fn submit(&mut self, text: &str) -> Result<(bool, Text), Error> {
        let language = self.language();
        let index = self.index;
        self.work_mut(index).draft.set(language, text.to_owned());

        let tries = self.tries(text);
        let mut outcomes = self.attempt(&tries)?;
        let outcome = match outcomes.remove(&index) {
            Some(outcome) => outcome,
            None => self.outcome_with(index, &tries)?,
        };

        let response = self.response(index, &outcome, &tries[&index])?;
        let news = self.news(&outcomes);
        Ok((outcome.verdict.is_passed(), Text::join_present([response, news], "\n")))
    }

    /// Checks and keeps the texts of the steps that are not passed, and gives back the others. They
    /// may be older than the pass.
    pub fn take_unchecked(&mut self, mut texts: Vec<Unchecked>) -> Result<Vec<Unchecked>, Error> {
        let present = self.progress.language;
        texts.retain(|it| {
            let step = &self.course.steps[it.index];
            let is_elsewhere =
                self.progress.again.is_some() && it.language != step.version(present).0;
            !is_elsewhere && differ(&it.text, &step.version(it.language).1.starter, it.language)
        });
        // Of two right answers, the one in the present language counts.
        texts.sort_by_key(|it| it.language != present);

        let mut left = Vec::new();
        for unchecked in texts {
            let Unchecked { index, language, text } = &unchecked;
            if self.has_passed(*index) {
                left.push(unchecked);
                continue;
            }
            self.work_mut(*index).draft.set(*language, text.clone());
            self.attempt(&Tries::from([(*index, Texts::of(*language, text))]))?;
        }
        Ok(left)
    }

    /// Runs the editor's text as a script, with nothing checked or kept. Shows its value, if any.
    pub fn try_out(&self, text: &str) -> Result<Option<Text>, Error> {
        let language = self.language();
        let file = self.step().file(language);
        let mut shell = Shell::new(self.options.clone());
        // The value may be lazy, and call the other steps only when it is shown.
        let _other_steps = self.furnish_with(&mut shell, &self.tries(text), Some(&file));

        let answer = shell.run_script(Source::new(file, text), Some(language))?;
        (!answer.is_nothing()).then(|| answer.view(self.options.console.width())).transpose()
    }

    pub fn trace_attempt(&self, text: &str) -> Result<Traced, Error> {
        let bench = self.bench();
        self.traced(&bench, &self.program_with(&self.tries(text), &bench.reader))
    }
}
