//! Taking a step in an editor, which holds that step's code alone.

use super::check::Verdict;
use super::course::Code;
use super::feedback;
use super::judging::{Clash, Tries, Verdicts};
use super::lesson::{Lesson, Traced};
use super::sandbox::Sandbox;
use super::texts::{Texts, defines};
use crate::report::Text;
use crate::shell::{Answer, Error, Shell};
use crate::source::Source;

impl Lesson {
    /// What is asked, with its examples, and the ideas that it needs.
    pub fn statement(&self) -> Result<[Text; 2], Error> {
        Ok([self.asked()?, Text::prose(&self.version().1.ideas)])
    }

    /// What the editor opens with: what was last written for this step, or else its starter.
    pub fn draft(&self) -> String {
        let (language, version) = self.version();
        let work = self.work(self.index);
        let function = self.function(self.index);
        // A file that was pasted in another step may hold this one too.
        let mut parts = self.program().parts().into_iter();
        let elsewhere = parts.find(|it| it.language == language && defines(it, &function));
        let texts = [work.draft.text(language), work.answer.text(language)].into_iter();
        let mut texts = texts.chain(elsewhere.iter().map(|it| it.text.as_str()));
        let text = texts.find(|it| !it.trim().is_empty()).unwrap_or(&version.starter);
        format!("{}\n", text.trim())
    }

    fn tries(&self, text: &str) -> Tries {
        Tries::from([(self.index, Texts::of(self.language(), text))])
    }

    /// The program as it would be with the editor's text.
    pub fn code_with(&self, text: &str) -> Vec<Code> {
        self.code_for(self.index, &self.program_with(&self.tries(text)))
    }

    /// Checks the editor's text, keeps it, and stays on the step.
    pub fn submit(&mut self, text: &str) -> Result<(bool, Text), Error> {
        let language = self.language();
        let index = self.index;
        self.work_mut(index).draft.set(language, text.to_owned());

        // Code that fails or never ends as it loads would do so in every step.
        let code = self.code_with(text);
        let errors = Sandbox::new(&code, None, &self.options).load_errors;
        let file = self.step().file(language);
        let mut verdicts = match errors.into_iter().find(|it| it.0.name == file) {
            Some((_, error)) => Verdicts::from([(index, Verdict::Undefined(Some(error)))]),
            None => match self.attempt(self.tries(text))? {
                Ok(verdicts) => verdicts,
                Err(Clash(why)) => return Ok((false, feedback::clash(&why))),
            },
        };

        let verdict = match verdicts.remove(&index) {
            Some(verdict) => verdict,
            None => self.verdict(index, &code)?,
        };
        let response = self.response(index, &verdict, &Texts::of(language, text))?;
        Ok((verdict.is_passed(), Text::join_present([response, self.news(&verdicts)], "\n")))
    }

    /// Runs the editor's text as a script, with nothing checked or kept.
    pub fn try_out(&self, text: &str) -> Result<Answer, Error> {
        let mut shell = Shell::new(self.options.clone());
        let files = &self.options.platform.files;
        let language = self.language();
        let file = self.step().file(language);
        let others = self.code_with(text).into_iter().filter(|code| code.name != file);
        for (source, language) in others.flat_map(|code| code.entries(files)) {
            // A fault in another step is reported by its own check.
            let _ = shell.quietly(|shell| shell.run_entry(source, language));
        }
        shell.run_script(Source::new(file, text), Some(language))
    }

    pub fn trace_attempt(&self, text: &str) -> Result<Traced, Error> {
        self.traced(&self.code_with(text))
    }
}
