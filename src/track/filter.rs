//! Choosing sessions and transactions.

use jiff::civil::Date;

use super::fields::find_field;
use super::session::kind_of;
use super::time::calendar::{parse_month, parse_year};
use super::time::spelling::parse_date;
use super::words::{folded, quoted, words_of};
use super::{Currency, FieldValue, Result, Session, Transaction, refuse, stakes};

/// Which sessions and transactions are wanted. Text matches whole, in any letter case.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub from: Option<Date>,
    /// The last day that is included.
    pub to: Option<Date>,
    pub year: Option<i16>,
    /// In one year, or in any.
    pub month: Option<(Option<i16>, i8)>,
    /// `Some(None)` picks what was stored without a currency.
    pub currency: Option<Option<Currency>>,
    pub venue: Option<String>,
    pub game: Option<String>,
    pub stakes: Option<String>,
    pub kind: Option<String>,
    pub tag: Option<String>,
    /// No value picks the sessions that lack the field.
    pub fields: Vec<(String, Option<FieldValue>)>,
}

fn is(wanted: &Option<String>, labels: &[String]) -> bool {
    wanted.as_ref().is_none_or(|wanted| labels.iter().any(|it| folded(it) == folded(wanted)))
}

impl Filter {
    /// The keys that [`Self::set`] takes.
    pub const KEYS: [&str; 10] =
        ["venue", "game", "stakes", "kind", "tag", "currency", "from", "to", "year", "month"];

    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let text = Some(value.to_owned());
        match key {
            "venue" => self.venue = text,
            "game" => self.game = text,
            "stakes" => self.stakes = text,
            "kind" => self.kind = text,
            "tag" => self.tag = text,
            "currency" => self.currency = Some(Some(value.parse()?)),
            "from" => self.from = Some(parse_date(value)?.0),
            "to" => self.to = Some(parse_date(value)?.0),
            "year" => self.year = Some(parse_year(value)?),
            "month" => self.month = Some(parse_month(value)?),
            _ => refuse!("a filter has no key {}", quoted(key)),
        }
        Ok(())
    }

    /// "venue Aria, from 2026-01-01"; none if it admits everything.
    pub fn in_words(&self) -> Option<String> {
        let month = |(year, month): (Option<i16>, i8)| match year {
            Some(year) => format!("{year}-{month:02}"),
            None => month.to_string(),
        };
        let values: [Option<String>; Self::KEYS.len()] = [
            self.venue.clone(),
            self.game.clone(),
            self.stakes.clone(),
            self.kind.clone(),
            self.tag.clone(),
            self.currency.map(|it| it.map_or("none".into(), |currency| currency.to_string())),
            self.from.map(|day| day.to_string()),
            self.to.map(|day| day.to_string()),
            self.year.map(|year| year.to_string()),
            self.month.map(month),
        ];
        let given =
            Self::KEYS.iter().zip(values).filter_map(|(key, it)| Some(format!("{key} {}", it?)));
        let fields = self.fields.iter().map(|(name, value)| match value {
            Some(value) => format!("{name} {value}"),
            None => format!("no {name}"),
        });
        Some(given.chain(fields).collect::<Vec<_>>().join(", ")).filter(|words| !words.is_empty())
    }

    /// The first and the last day that it may admit.
    pub fn days(&self) -> [Date; 2] {
        let day = |year, month| Date::new(year, month, 1).ok();
        let year = self.year.and_then(|year| day(year, 1));
        let month = self.month.and_then(|(year, month)| day(year?, month));
        let firsts = [self.from, year, month];
        let lasts = [self.to, year.map(Date::last_of_year), month.map(Date::last_of_month)];
        [
            firsts.into_iter().flatten().fold(Date::MIN, Date::max),
            lasts.into_iter().flatten().fold(Date::MAX, Date::min),
        ]
    }

    /// A test that the stored form of all that it admits passes, and that is far cheaper than reading it.
    pub fn test_of_json(&self) -> impl Fn(&str) -> bool + use<> {
        let labels = [&self.venue, &self.game, &self.tag].into_iter().flatten();
        let words: Vec<String> = labels.flat_map(|label| words_of(&folded(label))).collect();
        move |json| {
            words.is_empty() || !json.is_ascii() || {
                let json = json.to_ascii_lowercase();
                words.iter().all(|word| json.contains(word))
            }
        }
    }

    /// What has no currency counts as being in `usual`.
    pub fn admits(&self, session: &Session, usual: Option<Currency>) -> bool {
        let labels = &session.labels;
        let has_field = |(name, wanted): &(String, Option<FieldValue>)| {
            // Text matches whole, in any letter case, and `8` is `8.0`.
            let text = |value: &FieldValue| folded(&value.to_string());
            find_field(&labels.fields, name).map(|(_, own)| text(own)) == wanted.as_ref().map(text)
        };
        self.admits_day(session.date)
            && self.admits_currency(session.currency, usual)
            && is(&self.venue, labels.venue.as_slice())
            && is(&self.game, labels.game.as_slice())
            && self.stakes.as_deref().is_none_or(|wanted| {
                labels.stakes.as_deref().map(stakes::identity) == Some(stakes::identity(wanted))
            })
            && is(&self.kind.as_deref().map(kind_of), labels.kind.as_slice())
            && is(&self.tag, &labels.tags)
            && self.fields.iter().all(has_field)
    }

    /// A transaction has no venue, game, stakes or fields, so asking for one leaves it out.
    pub fn admits_transaction(&self, transaction: &Transaction, usual: Option<Currency>) -> bool {
        self.admits_day(transaction.date)
            && self.admits_currency(transaction.currency, usual)
            && [&self.venue, &self.game, &self.stakes].iter().all(|wanted| wanted.is_none())
            && is(&self.kind, &[transaction.kind.name().into(), transaction.kind.plural().into()])
            && is(&self.tag, &transaction.tags)
            && self.fields.iter().all(|(_, wanted)| wanted.is_none())
    }

    fn admits_day(&self, day: Date) -> bool {
        let is_in = |year: Option<i16>| year.is_none_or(|year| year == day.year());
        self.from.is_none_or(|from| from <= day)
            && self.to.is_none_or(|to| day <= to)
            && is_in(self.year)
            && self.month.is_none_or(|(year, month)| is_in(year) && month == day.month())
    }

    fn admits_currency(&self, own: Option<Currency>, usual: Option<Currency>) -> bool {
        self.currency.is_none_or(|wanted| wanted == own || wanted == own.or(usual))
    }
}
