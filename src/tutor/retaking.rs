//! The learner's language, and taking a finished course again in the other one.

use super::lesson::Lesson;
use super::progress::{Again, Steps};
use super::texts::defines;
use crate::platform::terminal_or_page;
use crate::report::{Style, Text};
use crate::shell::{Error, Language};

/// For each step, whether it is passed.
pub struct Record {
    pub first: Vec<bool>,
    pub again: Option<(Language, Vec<bool>)>,
}

impl Lesson {
    /// Goes on in `language`. In a finished course, the other language begins a second time through
    /// it, and from then on each language has its own. Gives whether it is another time now.
    pub fn switch(&mut self, language: Language) -> Result<bool, Error> {
        let was_again = self.progress.is_again();
        if self.language_to_retake() == Some(language) {
            self.progress.again = Some(Again { language, steps: Steps::new() });
        }
        self.progress.language = language;

        let is_other_time = self.progress.is_again() != was_again;
        if is_other_time {
            self.review()?;
        }
        Ok(is_other_time)
    }

    /// The same for a learner who writes a step in `language`, unless the step leaves no choice.
    pub fn choose(&mut self, index: usize, language: Language) -> Result<bool, Error> {
        let has_choice = self.course.steps[index].versions().count() > 1;
        if has_choice && language != self.progress.language {
            self.switch(language)
        } else {
            Ok(false)
        }
    }

    /// The language in which a finished course has not been taken: the one with fewer answers.
    fn language_to_retake(&self) -> Option<Language> {
        if self.progress.again.is_some() || !self.is_finished() {
            return None;
        }

        let present = self.progress.language;
        let mut choices = 0;
        let mut in_present = 0;
        for (index, step) in self.course.steps.iter().enumerate() {
            let answer = self.work(index).answer.parts();
            let function = answer.iter().rfind(|part| defines(part, &self.function(index)));
            if step.versions().count() > 1 {
                choices += 1;
                in_present += usize::from(function.is_none_or(|part| part.language == present));
            }
        }

        let rarer = if 2 * in_present < choices { present } else { present.other() };
        (choices > 0).then_some(rarer)
    }

    /// Empty unless the course can be taken again.
    pub(super) fn offer_to_retake(&self) -> Text {
        let Some(language) = self.language_to_retake() else { return Text::new() };
        let name = language.name();
        let way = self.way_to(language);
        Text::styled(
            Style::Faint,
            format!("To take it again in {name}, {way}. These answers are kept."),
        )
    }

    /// Says which of two times through the course this is.
    pub fn which_time(&self) -> Text {
        let present = self.progress.language;
        let other = present.other();
        let this = if self.progress.is_again() {
            format!("You are taking the course again, in {}.", present.name())
        } else {
            format!("These are your answers in {}.", present.name())
        };
        let way = self.way_to(other);
        Text::prose(&format!("{this} Your work in {} is kept: {way} to see it.", other.name()))
    }

    fn way_to(&self, language: Language) -> String {
        if self.is_in_file {
            return format!("watch a .{} file", language.ending());
        }
        match language {
            Language::Rhai => terminal_or_page("type :rhai", "choose Rhai").to_owned(),
            Language::Lisp => terminal_or_page("type :lisp", "choose Lisp").to_owned(),
        }
    }

    /// Does `work` on the time through the course that has this language, or on the only one.
    pub(super) fn in_language<T>(
        &mut self,
        language: Language,
        work: impl FnOnce(&Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let present = self.progress.language;
        if self.progress.again.is_none() || language == present {
            return work(self);
        }

        self.progress.language = language;
        let done = self.review().and_then(|_| work(self));
        self.progress.language = present;
        done
    }

    pub fn record(&mut self) -> Result<Record, Error> {
        let Some(language) = self.progress.again.as_ref().map(|again| again.language) else {
            return Ok(Record { first: self.passed(), again: None });
        };
        let first = self.in_language(language.other(), |lesson| Ok(lesson.passed()))?;
        let second = self.in_language(language, |lesson| Ok(lesson.passed()))?;
        Ok(Record { first, again: Some((language, second)) })
    }
}
