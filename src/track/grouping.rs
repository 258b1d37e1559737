//! Sorting sessions into groups.

use std::collections::{BTreeMap, BTreeSet};

use super::fields::find_field;
use super::time::WEEKDAYS;
use super::words::{choices, keyword, quoted};
use super::{Currency, FieldValue, Result, Session, refusal, stakes};

type Labelling = fn(&Session) -> Vec<String>;

const GROUPINGS: [(&str, Labelling); 10] = [
    ("venue", |s| s.labels.venue.clone().into_iter().collect()),
    ("game", |s| s.labels.game.clone().into_iter().collect()),
    ("stakes", |s| s.labels.stakes.clone().into_iter().collect()),
    ("kind", |s| s.labels.kind.clone().into_iter().collect()),
    ("tag", |s| s.labels.tags.clone()),
    ("currency", |s| s.currency.iter().map(Currency::to_string).collect()),
    ("date", |s| period(s, "%F")),
    ("weekday", |s| period(s, "%A")),
    ("month", |s| period(s, "%Y-%m")),
    ("year", |s| period(s, "%Y")),
];

fn period(session: &Session, format: &str) -> Vec<String> {
    session.day().map(|day| day.strftime(format).to_string()).into_iter().collect()
}

/// What sessions are grouped by: something that all of them have, or a field of the player's own.
#[derive(Debug, Clone)]
pub struct Grouping {
    pub name: String,
    labels: Option<Labelling>,
}

/// Sessions with the same label, or with none.
pub type Group<'a> = (Option<FieldValue>, Vec<&'a Session>);

impl Grouping {
    pub fn by_field(name: &str) -> Self {
        Self { name: name.to_owned(), labels: None }
    }

    /// The grouping called `name`, which may be a field of any of `sessions`.
    pub fn named(name: &str, sessions: &[Session]) -> Result<Self> {
        if let Some((name, labels)) = GROUPINGS.iter().find(|(known, _)| *known == keyword(name)) {
            return Ok(Self { name: (*name).into(), labels: Some(*labels) });
        }
        let field = sessions.iter().find_map(|session| find_field(&session.labels.fields, name));
        field.map(|(name, _)| Self::by_field(name)).ok_or_else(|| {
            let fields = sessions.iter().flat_map(|it| it.labels.fields.keys());
            let own: BTreeSet<_> = fields.map(String::as_str).collect();
            let names: Vec<&str> = GROUPINGS.iter().map(|(name, _)| *name).chain(own).collect();
            refusal!("sessions cannot be grouped by {}: {}", quoted(name), choices(name, &names))
        })
    }

    pub fn is_by_currency(&self) -> bool {
        self.name == "currency"
    }

    pub fn is_by_period(&self) -> bool {
        ["date", "month", "year"].contains(&self.name.as_str())
    }

    /// The groups in the order of their labels, with the sessions that have none last.
    /// A session with several tags is in several groups.
    pub fn split<'a>(&self, sessions: &[&'a Session]) -> Vec<Group<'a>> {
        let mut groups = BTreeMap::new();
        let mut unlabelled = Vec::new();
        // The first spelling of some stakes stands for all.
        let mut spellings = BTreeMap::new();
        for &session in sessions {
            let field = || find_field(&session.labels.fields, &self.name).map(|it| it.1.clone());
            let labels: Vec<_> = match self.labels {
                Some(labels) => labels(session).into_iter().map(FieldValue::Text).collect(),
                None => field().into_iter().collect(),
            };
            if labels.is_empty() {
                unlabelled.push(session);
            }
            for mut label in labels {
                if self.name == "stakes" {
                    let identity = stakes::identity(&label.to_string());
                    label = spellings.entry(identity).or_insert(label).clone();
                }
                let is_day = |day: &&str| self.name == "weekday" && label.to_string() == *day;
                let order = (WEEKDAYS.iter().position(is_day), label.key());
                groups.entry(order).or_insert((Some(label), Vec::new())).1.push(session);
            }
        }
        groups.into_values().chain((!unlabelled.is_empty()).then_some((None, unlabelled))).collect()
    }
}
