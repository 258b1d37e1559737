//! Bringing in a sheet: first its questions, then its mapping, and only then the sessions.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{PASSING, Page, Reply, wire};
use crate::builtins::RecordType;
use crate::report::Text;
use crate::shell::Error;
use crate::track;
use crate::track::import::{ImportOptions, Question};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Action {
    /// The names of what a person can tell an import.
    Options {},
    /// Reads the file that came with the request. Each answer is an option and its value.
    Read { name: String, answers: Vec<(String, String)>, is_stored: bool },
}

impl Page {
    pub(super) fn import(&self, action: Action) -> Reply {
        let Action::Read { name, answers, is_stored } = action else {
            return Ok(["column"].into_iter().chain(ImportOptions::NAMES).collect());
        };
        let path = self.uploaded(&name)?;
        let now = self.options.platform.clock.checked_now().map_err(Error::new)?;
        let read = self.keeper().with_log(|log| {
            let mut options = ImportOptions::default();
            options.dry_run = !is_stored;
            answers.iter().try_for_each(|(option, value)| {
                options.answer(option, value, &*self.options.platform.clock)
            })?;
            Ok(match log.import(&path, &options, now.time_zone(), &mut |_, _| ()) {
                Err(track::Error::Ambiguous(open)) => {
                    json!({ "questions": open.iter().map(question).collect::<Json>() })
                }
                summary => {
                    let summary = summary?;
                    let has_news = summary.added + summary.transactions > 0;
                    // So that a wrong answer about the dates is seen before it is stored.
                    let span = summary.span.map(|(first, last)| {
                        let [first, last] = [first, last].map(|day| day.strftime("%-d %B %Y"));
                        Text::plain(format!("The sessions are from {first} to {last}."))
                    });
                    let text = Text::join([summary.view()].into_iter().chain(span), "\n");
                    json!({ "summary": wire::text(&text), "hasNews": has_news })
                }
            })
        });
        read.map_err(|error| self.unplaced(&error))
    }

    /// The error with an uploaded file called by its name alone.
    pub(super) fn unplaced(&self, error: &Error) -> Error {
        let folder = self.home.join(PASSING).join("");
        Error::new(error.to_string().replace(&*folder.to_string_lossy(), ""))
    }
}

fn question(question: &Question) -> Json {
    let choices = question.choices.iter();
    let choices =
        choices.map(|it| json!({ "label": it.label, "option": it.option, "value": it.value }));
    json!({ "doubt": question.doubt, "choices": choices.collect::<Json>() })
}
