//! Choosing sessions, and sorting them into groups.

use std::collections::BTreeMap;
use std::str::FromStr;

use jiff::civil::Date;

use super::session::kind_of;
use super::words::{choices, folded, keyword, quoted};
use super::{Currency, Error, Result, Session, refusal};

/// Which sessions are wanted. Text matches whole, in any letter case.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub from: Option<Date>,
    /// The last day that is included.
    pub to: Option<Date>,
    /// `Some(None)` picks the sessions that have no currency.
    pub currency: Option<Option<Currency>>,
    pub venue: Option<String>,
    pub game: Option<String>,
    pub stakes: Option<String>,
    pub kind: Option<String>,
    pub tag: Option<String>,
}

impl Filter {
    pub fn admits(&self, session: &Session) -> bool {
        let is = |wanted: &Option<String>, labels: &[String]| {
            wanted
                .as_ref()
                .is_none_or(|wanted| labels.iter().any(|it| folded(it) == folded(wanted)))
        };
        let labels = &session.labels;
        self.from.is_none_or(|from| from <= session.date)
            && self.to.is_none_or(|to| session.date <= to)
            && self.currency.is_none_or(|currency| session.currency == currency)
            && is(&self.venue, labels.venue.as_slice())
            && is(&self.game, labels.game.as_slice())
            && is(&self.stakes, labels.stakes.as_slice())
            && is(&self.kind.as_deref().map(kind_of), labels.kind.as_slice())
            && is(&self.tag, &labels.tags)
    }
}

/// What sessions can be grouped by.
#[derive(Debug, Clone, Copy)]
pub struct Grouping {
    pub name: &'static str,
    labels: fn(&Session) -> Vec<String>,
}

/// Sessions with the same label, or with none.
pub type Group<'a> = (Option<String>, Vec<&'a Session>);

impl Grouping {
    pub const VENUE: Self = Self::new("venue", |s| Vec::from_iter(s.labels.venue.clone()));
    pub const ALL: [Self; 9] = [
        Self::VENUE,
        Self::new("game", |s| Vec::from_iter(s.labels.game.clone())),
        Self::new("stakes", |s| Vec::from_iter(s.labels.stakes.clone())),
        Self::new("kind", |s| Vec::from_iter(s.labels.kind.clone())),
        Self::new("tag", |s| s.labels.tags.clone()),
        Self::new("currency", |s| s.currency.iter().map(Currency::to_string).collect()),
        Self::new("date", |s| vec![s.date.to_string()]),
        Self::new("month", |s| vec![s.date.strftime("%Y-%m").to_string()]),
        Self::new("year", |s| vec![s.date.year().to_string()]),
    ];

    const fn new(name: &'static str, labels: fn(&Session) -> Vec<String>) -> Self {
        Self { name, labels }
    }

    /// The groups in the order of their labels, with the sessions that have none last.
    /// A session with several tags is in several groups.
    pub fn split<'a>(self, sessions: &[&'a Session]) -> Vec<Group<'a>> {
        let mut groups = BTreeMap::<String, Group>::new();
        let mut unlabelled = Vec::new();
        for &session in sessions {
            let labels = (self.labels)(session);
            if labels.is_empty() {
                unlabelled.push(session);
            }
            for label in labels {
                groups.entry(folded(&label)).or_insert((Some(label), Vec::new())).1.push(session);
            }
        }
        groups.into_values().chain((!unlabelled.is_empty()).then_some((None, unlabelled))).collect()
    }
}

impl FromStr for Grouping {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|grouping| grouping.name == keyword(name)).ok_or_else(|| {
            let names = Self::ALL.map(|grouping| grouping.name);
            refusal!("sessions cannot be grouped by {}: {}", quoted(name), choices(name, &names))
        })
    }
}
