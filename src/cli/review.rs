//! `cardsh report`.

use super::args::Report;
use super::force_flag;
use crate::builtins::track::answers::report_records;
use crate::keeper::output::{Output, REPORT_TITLE};
use crate::report::Text;
use crate::shell::{Error, Options, Shell};
use crate::track::time::calendar::with_day_spelt_out;
use crate::track::{self, FieldValue, Filter, review};

impl Report {
    fn filter(&self, options: &Options) -> track::Result<Filter> {
        let from = spelt_out(&self.from, options)?;
        let to = spelt_out(&self.to, options)?;
        let values = [
            ("venue", &self.venue),
            ("game", &self.game),
            ("stakes", &self.stakes),
            ("kind", &self.kind),
            ("tag", &self.tag),
            ("currency", &self.currency),
            ("from", &from),
            ("to", &to),
            ("year", &self.year),
            ("month", &self.month),
        ];

        let mut filter = Filter::default();
        for (key, value) in values {
            if let Some(value) = value {
                filter.set(key, value)?;
            }
        }
        filter.fields = self.fields.iter().map(field_condition).collect();
        Ok(filter)
    }

    pub fn run(&self, options: &Options, as_json: bool) -> Result<(), Error> {
        let shell = Shell::new(options.clone());
        let filter = self.filter(options).map_err(Error::new)?;
        let books = shell.keep(|keeper| keeper.log().books(&filter))?;

        if let Some(file) = &self.html {
            shell.keep(|_| {
                let title = format!("{REPORT_TITLE} {}", options.platform.clock.now().date());
                let page = review::of(books.clone(), review::FULL)?.to_html(&title);
                Output::Report.write(&options.platform.files, file, &page, force_flag(self.force))
            })?;
        }

        let text = if as_json {
            let records = report_records(books).map_err(Error::new)?;
            Text::plain(shell.json_of(records)?)
        } else if let Some(file) = &self.html {
            Text::plain(format!("Wrote the report to {}", file.display()))
        } else {
            shell.keep(|_| review::of(books, review::BRIEF))?.to_text(options.console.width())
        };
        options.console.say(&text);
        Ok(())
    }
}

/// A day, with a date in place of "today" or "yesterday".
fn spelt_out(day: &Option<String>, options: &Options) -> track::Result<Option<String>> {
    day.as_ref().map(|day| with_day_spelt_out(day, &*options.platform.clock)).transpose()
}

/// `--field mood=` asks for the sessions that lack the field.
fn field_condition((name, value): &(String, String)) -> (String, Option<FieldValue>) {
    let wanted = (!value.is_empty()).then(|| FieldValue::Text(value.clone()));
    (name.clone(), wanted)
}
