//! Bringing in a sheet: first its questions, then its mapping, and only then the sessions.

use super::protocol::{Answer, Choice, Preview, Question, Receipt};
use super::{Page, Result, log, wire};
use crate::builtins::RecordType;
use crate::import::{ImportOptions, Summary};
use crate::keeper::Written;
use crate::track;

impl Page {
    /// The names of what a person can tell an import.
    pub(super) fn import_options(&self) -> Result<Vec<&'static str>> {
        Ok(["column"].into_iter().chain(ImportOptions::NAMES).collect())
    }

    pub(super) fn preview_import(&self, name: String, answers: Vec<Answer>) -> Result<Preview> {
        self.import(&name, &answers, true, |read| match read {
            Err(track::Error::Ambiguous(open)) => {
                Ok(Preview::Open { questions: open.into_iter().map(question).collect() })
            }
            read => {
                let mut summary = read?.value;
                let tables = std::mem::take(&mut summary.preview);
                let tables = tables.iter().map(|(title, it)| (*title, wire::table(it))).collect();
                let has_news = summary.news() > 0;
                Ok(Preview::Read { tables, summary: wire::text(&summary.view()), has_news })
            }
        })
    }

    pub(super) fn store_import(&self, name: String, answers: Vec<Answer>) -> Result<Receipt> {
        self.import(&name, &answers, false, |read| read.map(log::stored))
    }

    /// Reads the file that came with the request.
    fn import<T>(
        &self,
        name: &str,
        answers: &[Answer],
        dry_run: bool,
        reply: impl FnOnce(track::Result<Written<Summary>>) -> track::Result<T>,
    ) -> Result<T> {
        let path = self.uploaded(name)?;
        self.keep(|keeper| {
            let mut options = ImportOptions::default();
            options.dry_run = dry_run;
            for Answer(option, value) in answers {
                options.answer(option, value, &*self.options.platform.clock)?;
            }
            reply(keeper.import(&path, &options, &mut |_, _| ()))
        })
    }
}

fn question(question: track::question::Question) -> Question {
    let choices = question.choices.into_iter();
    let choices = choices.map(|it| Choice { label: it.label, option: it.option, value: it.value });
    Question { doubt: question.doubt, choices: choices.collect() }
}
