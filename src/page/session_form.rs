//! A session as a form of texts, and what was typed into a form as the log's values.

use std::num::NonZeroU32;

use jiff::civil::Date;

use super::protocol::{Field, Typed};
use crate::platform::Clock;
use crate::track::columns::{Column, Datum, Slot, Tabular, Viewpoint};
use crate::track::number::read_money;
use crate::track::time::When;
use crate::track::time::calendar::with_day_spelt_out;
use crate::track::time::spelling::{parse_date, parse_when, read_duration};
use crate::track::{
    Amount, Currency, Draft, Error, Money, Result, Session, State, refusal, refuse,
};

/// What a session has only once it is over.
const OF_FINISHED: [&str; 5] = ["end", "hours", "cash_out", "bounties", "net"];

pub fn fields(session: &Session) -> Vec<Field> {
    let is_asked = |key| session.state == State::Finished || !OF_FINISHED.contains(&key);
    let field = |Column { heading, value }: &Column<Session>| {
        let (place, label) = heading.in_form.filter(|_| is_asked(heading.key))?;
        let text = match value(session, &Viewpoint::default()) {
            Datum::Text(text) => text.into_owned(),
            Datum::Names(names) => names.join(", "),
            // A session that is not stored yet has no result.
            Datum::Money(money) if session.id.0 > 0 => money.figure(),
            Datum::Whole(whole) => whole.to_string(),
            Datum::Moment(moment) => moment.to_the_minute(),
            Datum::Minutes(0.0) => String::new(),
            Datum::Number(it) | Datum::Minutes(it) => ((it * 100.0).round() / 100.0).to_string(),
            _ => String::new(),
        };
        Some((place, Field { key: heading.key, label, text }))
    };
    let mut fields: Vec<_> = Session::COLUMNS.iter().filter_map(field).collect();
    fields.sort_by_key(|(place, _)| *place);
    fields.into_iter().map(|(_, field)| field).collect()
}

/// What is needed to read what was typed.
pub struct Form<'a> {
    pub home: Option<Currency>,
    pub clock: &'a dyn Clock,
}

fn unless_blank<T>(typed: &str, read: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    Some(typed.trim()).filter(|it| !it.is_empty()).map(read).transpose()
}

pub fn currency(typed: &str) -> Result<Option<Currency>> {
    unless_blank(typed, str::parse)
}

fn count_of_entries(typed: &str) -> Result<NonZeroU32> {
    let wrong = |_| refusal!("{typed:?} is no number of entries: write 1, or 2 with one re-entry");
    typed.parse().map_err(wrong)
}

impl Form<'_> {
    /// The record's `own` currency settles what the text leaves open: which dollar, or what
    /// `1,200` means. Another one is refused.
    pub fn money(&self, typed: &str, own: Option<Currency>) -> Result<Money> {
        let money = match read_money(typed, None) {
            Ok(plain) if plain.currency.is_none() => plain,
            alone => read_money(typed, own.or(self.home)).or(alone)?,
        };
        if let Some((given, own)) = money.currency.zip(own).filter(|(given, own)| given != own) {
            refuse!("{typed} is in {given}, but the currency here is {own}: change one of them");
        }
        Ok(money)
    }

    /// None if it is blank. A currency that is typed with it becomes the record's `own`.
    pub fn amount(&self, typed: &str, own: &mut Option<Currency>) -> Result<Option<Amount>> {
        unless_blank(typed, |it| Amount::of(self.money(it, *own)?, own))
    }

    /// Today, if it is blank.
    pub fn day(&self, typed: &str) -> Result<Date> {
        let today = self.clock.checked_now().map_err(Error::Refused)?.date();
        Ok(self.date(typed)?.map_or(today, |(date, _)| date))
    }

    pub fn draft(&self, typed: &Typed) -> Result<Draft> {
        let mut draft = Draft::default();
        self.fill(&mut draft, typed).map(|()| draft)
    }

    fn date(&self, typed: &str) -> Result<Option<(Date, Option<When>)>> {
        unless_blank(typed, |it| parse_date(&with_day_spelt_out(it, self.clock)?))
    }

    pub fn time(&self, typed: &str) -> Result<Option<When>> {
        unless_blank(typed, |it| parse_when(&with_day_spelt_out(it, self.clock)?))
    }

    /// An empty text clears its key.
    pub fn fill(&self, draft: &mut Draft, Typed(typed): &Typed) -> Result<()> {
        let mut entries: Vec<_> =
            typed.iter().map(|(key, text)| (key, Slot::of(key), text)).collect();
        // First, as the amounts must agree with it.
        entries.sort_by_key(|(_, slot, _)| !matches!(slot, Some(Slot::Currency)));
        for (key, slot, text) in entries {
            let wrong = || {
                refusal!("{text:?} is no clear length of time: write one such as 2.5, 2:30 or 1080")
            };
            let length =
                |unit| unless_blank(text, |it| read_duration(it, unit, None).ok_or_else(wrong));
            match slot {
                Some(Slot::Label(place)) => *place(draft) = Some(text.clone()),
                Some(Slot::Time(place)) => *place(draft) = self.time(text)?,
                Some(Slot::Amount(place)) => {
                    *place(draft) = self.amount(text, &mut draft.currency)?
                }
                Some(Slot::Date) => match self.date(text)? {
                    Some(date) => draft.set_date(date),
                    None => refuse!("a session needs its date"),
                },
                Some(Slot::Hours) => draft.played = length(1.0)?,
                Some(Slot::BreakMinutes) => draft.breaks = length(1.0 / 60.0)?.unwrap_or_default(),
                Some(Slot::Currency) => draft.name_currency(currency(text)?),
                Some(Slot::Entries) => draft.entries = unless_blank(text, count_of_entries)?,
                Some(Slot::Tags) => draft.labels.tags = vec![text.clone()],
                _ => refuse!("the form has no field {key:?}"),
            }
        }
        Ok(())
    }
}
