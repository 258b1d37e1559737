//! Bringing in a sheet: its reading and its questions come first, and only then the sessions.

use super::protocol::{Answer, Blank, Offer, Preview, Question, Receipt};
use super::{Page, Result, log, wire};
use crate::import::{self, ImportOptions, Imported, Part, Summary};
use crate::keeper::Written;
use crate::report::{Style, Text};
use crate::track::{self, refuse};

impl Page {
    /// The names of what a person can tell an import.
    pub(super) fn import_options(&self) -> Result<Vec<&'static str>> {
        Ok(["column"].into_iter().chain(ImportOptions::NAMES).collect())
    }

    pub(super) fn preview_import(&self, name: String, answers: Vec<Answer>) -> Result<Preview> {
        let mut options = ImportOptions::default();
        options.dry_run = true;
        self.import(&name, &answers, options, |written| {
            let (Imported::Done(summary) | Imported::Open(summary)) = written.value;
            Ok(preview(summary))
        })
    }

    /// `is_accepted` says that the person has seen the doubts.
    pub(super) fn store_import(
        &self,
        name: String,
        answers: Vec<Answer>,
        is_accepted: bool,
    ) -> Result<Receipt> {
        let mut options = ImportOptions::default();
        options.accepts_doubts = is_accepted;
        self.import(&name, &answers, options, |Written { value, change }| match value {
            Imported::Done(summary) => Ok(log::stored(Written { value: summary, change })),
            Imported::Open(_) => refuse!(
                "nothing was imported, as the log has changed since this was shown: choose the sheet again"
            ),
        })
    }

    /// Reads the file that came with the request.
    fn import<T>(
        &self,
        name: &str,
        answers: &[Answer],
        mut options: ImportOptions,
        reply: impl FnOnce(Written<Imported>) -> track::Result<T>,
    ) -> Result<T> {
        let path = self.uploaded(name)?;
        self.keep(|keeper| {
            for Answer(option, value) in answers {
                options.answer(option, value, &*self.options.platform.clock)?;
            }
            reply(keeper.import(&path, &options, &mut |_, _| ())?)
        })
    }
}

fn preview(mut summary: Summary) -> Preview {
    let tables = std::mem::take(&mut summary.preview);
    let sentence = summary.sentence();
    let Summary { questions, gone, .. } = &summary;

    let mut lines = Vec::new();
    if sentence.is_some() && questions.choices.is_empty() {
        lines.extend([summary.proposal(), Text::new(), summary.outcome()]);
        lines.extend(
            summary
                .other_warnings()
                .iter()
                .map(|it| Text::styled(Style::Warning, format!("warning: {it}"))),
        );
    }

    Preview {
        choices: questions.choices.iter().chain(gone).map(question).collect(),
        doubts: questions.doubts.iter().filter(|_| sentence.is_some()).map(question).collect(),
        parts: summary.parts.iter().map(part).collect(),
        tables: tables.iter().map(|(title, table)| (*title, wire::table(table))).collect(),
        summary: wire::text(&Text::join(lines, "\n")),
        has_news: summary.news() + summary.kept > 0,
        headers: summary.headers,
        sentence,
    }
}

fn question(question: &import::Question) -> Question {
    let blank = question.blank.map(|blank| Blank {
        label: blank.label,
        value: String::new(),
        hint: blank.placeholder,
        option: blank.option,
        prefix: String::new(),
    });
    Question {
        cause: question.cause.clone(),
        offers: question.offers.iter().map(offer).collect(),
        blank,
    }
}

fn offer(offer: &import::Offer) -> Offer {
    Offer {
        label: offer.label.clone(),
        total: offer.total.as_ref().map(ToString::to_string),
        answers: offer
            .answers
            .iter()
            .map(|it| Answer(it.option.into(), it.value.clone()))
            .collect(),
    }
}

fn part(part: &Part) -> Blank {
    let Part { label, value, hint, option, prefix } = part.clone();
    Blank { label, value, hint, option, prefix }
}
