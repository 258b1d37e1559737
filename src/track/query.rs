//! Choosing sessions, and sorting them into groups.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use super::fields::find_field;
use super::session::kind_of;
use super::words::{choices, folded, keyword, quoted};
use super::{Currency, FieldValue, Result, Session, Transaction, refusal};

/// Which sessions and transactions are wanted. Text matches whole, in any letter case.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    pub from: Option<Date>,
    /// The last day that is included.
    pub to: Option<Date>,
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
    /// What has no currency counts as being in `usual`.
    pub fn admits(&self, session: &Session, usual: Option<Currency>) -> bool {
        let labels = &session.labels;
        let has_field = |(name, wanted): &(String, Option<FieldValue>)| match (
            find_field(&labels.fields, name),
            wanted,
        ) {
            (Some((_, own)), Some(wanted)) => own.matches(wanted),
            (own, wanted) => own.is_none() && wanted.is_none(),
        };
        self.admits_day(session.date)
            && self.admits_currency(session.currency, usual)
            && is(&self.venue, labels.venue.as_slice())
            && is(&self.game, labels.game.as_slice())
            && is(&self.stakes, labels.stakes.as_slice())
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
        self.from.is_none_or(|from| from <= day) && self.to.is_none_or(|to| day <= to)
    }

    fn admits_currency(&self, own: Option<Currency>, usual: Option<Currency>) -> bool {
        self.currency.is_none_or(|wanted| wanted == own || wanted == own.or(usual))
    }
}

type Labelling = fn(&Session) -> Vec<String>;

const GROUPINGS: [(&str, Labelling); 9] = [
    ("venue", |s| Vec::from_iter(s.labels.venue.clone())),
    ("game", |s| Vec::from_iter(s.labels.game.clone())),
    ("stakes", |s| Vec::from_iter(s.labels.stakes.clone())),
    ("kind", |s| Vec::from_iter(s.labels.kind.clone())),
    ("tag", |s| s.labels.tags.clone()),
    ("currency", |s| s.currency.iter().map(Currency::to_string).collect()),
    ("date", |s| vec![s.date.to_string()]),
    ("month", |s| vec![s.date.strftime("%Y-%m").to_string()]),
    ("year", |s| vec![s.date.year().to_string()]),
];

/// What sessions are grouped by: something that all of them have, or a field of the player's own.
#[derive(Debug, Clone)]
pub struct Grouping {
    pub name: String,
    labels: Option<Labelling>,
}

/// Sessions with the same label, or with none.
pub type Group<'a> = (Option<FieldValue>, Vec<&'a Session>);

impl Grouping {
    pub fn venue() -> Self {
        Self { name: GROUPINGS[0].0.into(), labels: Some(GROUPINGS[0].1) }
    }

    /// The grouping called `name`, which may be a field of any of `sessions`.
    pub fn named(name: &str, sessions: &[Session]) -> Result<Self> {
        if let Some((name, labels)) = GROUPINGS.iter().find(|(known, _)| *known == keyword(name)) {
            return Ok(Self { name: (*name).into(), labels: Some(*labels) });
        }
        let field = sessions.iter().find_map(|session| find_field(&session.labels.fields, name));
        field.map(|(name, _)| Self { name: name.clone(), labels: None }).ok_or_else(|| {
            let own: BTreeSet<&str> = sessions
                .iter()
                .flat_map(|it| it.labels.fields.keys())
                .map(String::as_str)
                .collect();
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
        for &session in sessions {
            let labels: Vec<FieldValue> = match self.labels {
                Some(labels) => labels(session).into_iter().map(FieldValue::Text).collect(),
                None => Vec::from_iter(
                    find_field(&session.labels.fields, &self.name).map(|it| it.1.clone()),
                ),
            };
            if labels.is_empty() {
                unlabelled.push(session);
            }
            for label in labels {
                groups.entry(label.key()).or_insert((Some(label), Vec::new())).1.push(session);
            }
        }
        groups.into_values().chain((!unlabelled.is_empty()).then_some((None, unlabelled))).collect()
    }
}
