//! `cardsh report`.

use super::args::Report;
use crate::builtins::track::answers::report_records;
use crate::platform::Writing;
use crate::report::Text;
use crate::shell::{Error, Options, Shell};
use crate::track::time::calendar::with_day_spelt_out;
use crate::track::{self, FieldValue, Filter, review};

impl Report {
    fn filter(&self, options: &Options) -> track::Result<Filter> {
        let Self { venue, game, stakes, kind, tag, currency, year, month, .. } = self;
        let day = |typed: &String| with_day_spelt_out(typed, &*options.platform.clock);
        let from = self.from.as_ref().map(day).transpose()?;
        let to = self.to.as_ref().map(day).transpose()?;
        let mut filter = Filter::default();
        let values = [venue, game, stakes, kind, tag, currency, &from, &to, year, month];
        for (key, value) in Filter::KEYS.into_iter().zip(values) {
            value.iter().try_for_each(|value| filter.set(key, value))?;
        }
        let field = |(name, value): &(String, String)| {
            (name.clone(), (!value.is_empty()).then(|| FieldValue::Text(value.clone())))
        };
        filter.fields = self.fields.iter().map(field).collect();
        Ok(filter)
    }

    pub fn run(&self, options: &Options, as_json: bool) -> Result<(), Error> {
        let shell = Shell::new(options.clone());
        let filter = self.filter(options).map_err(Error::new)?;
        let books = shell.keep(|keeper| keeper.log().books(&filter))?;
        if let Some(file) = &self.html {
            shell.keep(|_| {
                let title = format!("Poker report of {}", options.platform.clock.now().date());
                let page = review::of(books.clone(), review::FULL)?.to_html(&title);
                Ok(options.platform.files.write(file, page.as_bytes(), Writing::Replace)?)
            })?;
        }
        options.console.say(&match &self.html {
            _ if as_json => Text::plain(shell.json_of(report_records(books).map_err(Error::new)?)?),
            Some(file) => Text::plain(format!("Wrote the report to {}", file.display())),
            None => {
                shell.keep(|_| review::of(books, review::BRIEF))?.to_text(options.console.width())
            }
        });
        Ok(())
    }
}
