//! Taking a step in an editor, which holds that step's code alone.

use std::path::PathBuf;

use super::check::Verdict;
use super::course::Code;
use super::feedback;
use super::lesson::{Lesson, Traced};
use super::marks::{Class, Marks};
use super::progress::Written;
use crate::report::Text;
use crate::shell::{Answer, Error, Language, Shell};
use crate::source::Source;

impl Lesson {
    /// What is asked, with its examples, and the ideas that it needs.
    pub fn statement(&self) -> Result<[Text; 2], Error> {
        let (language, version) = self.version();
        Ok([feedback::task(&self.checker(self.index)?, language), Text::prose(&version.ideas)])
    }

    fn is_in_editor(&self, written: &Written) -> bool {
        written.step == self.step().id && written.language == self.language()
    }

    /// What the editor opens with: what was written for this step, or else its starter.
    pub fn draft(&self) -> String {
        let (language, version) = self.version();
        let function = self.step().function(Language::Rhai);
        let own = self.portfolio_of(|it| self.is_in_editor(it));
        let mut parts = own.texts_in(language);
        if own.definition(&function).is_none_or(|it| it.language != language) {
            // A file that was loaded in an earlier step may hold this one too.
            let all = self.portfolio();
            let earlier = all.definition(&function).filter(|it| it.language == language);
            parts.push(earlier.map_or(version.starter.trim(), |it| &it.text).to_owned());
        }
        parts.join("\n\n") + "\n"
    }

    /// What errors and traces call the editor's text.
    pub fn editor_name(&self) -> String {
        format!("{}.{}", self.step().id, self.language().ending())
    }

    /// All that the editor's text may build on. No earlier answer can stand in for it.
    fn groundwork(&self) -> Vec<Code> {
        let mut others = self.portfolio_of(|it| !self.is_in_editor(it));
        others.remove(&self.step().function(Language::Rhai));
        let others = Code::new(self.language(), "your earlier code", others.to_file("", None));
        self.among_solutions(vec![others])
    }

    fn attempt(&self, text: &str) -> Vec<Code> {
        let mut code = self.groundwork();
        code.push(Code::new(self.language(), self.editor_name(), text));
        code
    }

    /// Checks the editor's text, keeps it if it is a try at the step's function, and stays on the step.
    pub fn submit(&mut self, text: &str) -> Result<(bool, Text), Error> {
        let verdict = self.checker(self.index)?.check(&self.attempt(text))?;
        // The other language's untouched starter must not take the place of an answer.
        let is_starter = text.trim() == self.version().1.starter.trim();
        if !verdict.is_passed() && (is_starter || !matches!(verdict, Verdict::Failed(_))) {
            return Ok((false, verdict.to_text(self.step(), self.language())));
        }
        while self.progress.code.last().is_some_and(|last| self.is_in_editor(last)) {
            self.progress.code.pop();
        }
        self.remember(self.language(), text.to_owned());
        Ok((verdict.is_passed(), self.note(self.index, &verdict)))
    }

    /// Such as `2/7`: how a teacher's check would mark the file.
    pub fn steps_passed_by(&self, file: Code) -> Result<String, Error> {
        let class = Class::mark(&self.course, vec![(PathBuf::new(), Ok(file))], &self.options)?;
        Ok(class.pupils.iter().map(Marks::count).collect())
    }

    /// Runs the editor's text as a script, with nothing checked or kept.
    pub fn try_out(&self, text: &str) -> Result<Answer, Error> {
        let mut shell = Shell::new(self.options.clone());
        let files = &self.options.platform.files;
        for (source, language) in self.groundwork().iter().flat_map(|code| code.entries(files)) {
            // A fault in another step is reported by its own check.
            let _ = shell.run_entry(source, language);
        }
        shell.run_script(Source::new(self.editor_name(), text), Some(self.language()))
    }

    pub fn trace_attempt(&self, text: &str) -> Result<Traced, Error> {
        self.traced(&self.attempt(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::Options;
    use crate::tutor::course::Course;

    #[test]
    fn an_earlier_answer_never_passes_for_what_is_in_the_editor() {
        let home = tempfile::tempdir().unwrap();
        let mut options = Options::default();
        options.platform.home = Ok(home.path().to_owned());
        let course = Course::bundled("card-games").unwrap().unwrap();
        let mut lesson = Lesson::resume(course, Some(Language::Lisp), true, options).unwrap();
        let right = "(defn rounds [n] [n (+ n 1) (+ n 2)])";
        assert!(lesson.submit(right).unwrap().0);
        lesson.skip().unwrap();
        lesson.remember(Language::Lisp, right.to_owned());
        lesson.back().unwrap();
        for wrong in ["", "(defn rounds [n] (nonsense n))", "(defn round [n] n)", "(defn rounds ["]
        {
            assert!(!lesson.submit(wrong).unwrap().0, "{wrong}");
        }
        assert_eq!(lesson.draft().trim(), right);

        lesson.progress.language = Language::Rhai;
        assert!(!lesson.submit(&lesson.draft()).unwrap().0);
        assert!(lesson.progress.passed.contains(&lesson.step().id));
        assert!(lesson.handed_in("mine.clj".as_ref()).unwrap().contains(right));
    }
}
