//! `cardsh report`.

use std::path::PathBuf;

use super::log::assignment;
use crate::builtins::track::answers::report_records;
use crate::platform::Writing;
use crate::report::Text;
use crate::shell::{Error, Options, Shell};
use crate::track::time::calendar::with_day_spelt_out;
use crate::track::{self, FieldValue, Filter, review};

#[derive(Debug, clap::Args)]
pub struct Report {
    /// Write one self-contained web page, with more splits
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// From this day on
    #[arg(long, value_name = "DATE")]
    from: Option<String>,

    /// Up to and including this day
    #[arg(long, value_name = "DATE")]
    to: Option<String>,

    /// Only this year
    #[arg(long)]
    year: Option<String>,

    /// Only this month, such as 2026-03, or 3 in any year
    #[arg(long)]
    month: Option<String>,

    /// Only this venue
    #[arg(long)]
    venue: Option<String>,

    /// Only this game
    #[arg(long)]
    game: Option<String>,

    /// Only these stakes, such as 1/3
    #[arg(long)]
    stakes: Option<String>,

    /// Only this kind, such as cash or tournament
    #[arg(long)]
    kind: Option<String>,

    /// Only what has this tag
    #[arg(long)]
    tag: Option<String>,

    /// Only what is in this currency, unconverted
    #[arg(long, value_name = "CODE")]
    currency: Option<String>,

    /// Only where a field of your own has this value, as in mood=tired; can be repeated
    #[arg(long = "field", value_name = "NAME=VALUE", value_parser = assignment)]
    fields: Vec<(String, String)>,
}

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
