//! Cash sessions that are made of online hands.
//!
//! What is stored is not such a session, but a *stretch*: hands that one import has found to be new,
//! with no long gap among them. Its hands never change, and of a session's keys it holds only those
//! that the player has typed. [`sessions_of`] makes sessions of whatever stretches a log has, and
//! counts each hand once. So no undo, merge, export or repair has to know of hands.

mod batch;
mod fullness;
mod joining;
mod typed;

use std::collections::{BTreeMap, HashSet};

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

pub use self::batch::{Batch, Dealt, Sort};
pub use self::fullness::{ENTRANTS, Fullness, PLACE};
pub use self::joining::{Joined, sessions_of, unbroken, without};
use super::identity::Fingerprint;
use super::time::Moment;
use super::{Amount, Currency, Result, Uid};

/// A longer time without a hand ends a session.
pub const LONGEST_GAP: SignedDuration = SignedDuration::from_mins(30);

/// Some hands of one site in one currency; at least one, and each once.
///
/// Its names in serde are part of the formats of the log and the export.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OnlinePlay {
    pub site: String,
    pub currency: Currency,
    /// When the first hand was dealt.
    pub start: Moment,
    /// When the last was.
    pub end: Moment,
    pub batches: Vec<Batch>,
}

pub type HandsBySort = BTreeMap<Sort, Vec<Dealt>>;

/// What tells hands of one site apart: their letters and their number.
type HandKeys<'a> = HashSet<(&'a str, i64), FxBuildHasher>;

impl OnlinePlay {
    /// None if there are no hands.
    pub fn new(
        site: &str,
        currency: Currency,
        hands: HandsBySort,
        zone: &TimeZone,
    ) -> Result<Option<Self>> {
        let seconds = hands.values().flatten().map(|hand| hand.second);
        let Some((first, last)) = seconds.clone().min().zip(seconds.max()) else { return Ok(None) };

        let mut batches = Vec::new();
        for (sort, hands) in hands {
            batches.extend(Batch::new(sort, hands)?);
        }
        Ok(Some(Self {
            site: site.to_owned(),
            currency,
            start: Moment::at(Timestamp::from_second(first)?, zone),
            end: Moment::at(Timestamp::from_second(last)?, zone),
            batches,
        }))
    }

    /// Whether its figures are those of its hands, which in an export anyone may have changed.
    pub fn is_sound(&self) -> bool {
        let Ok(Some(anew)) = Self::united(&[self], &HandKeys::default()) else { return false };
        self.batches.iter().all(Batch::is_sound)
            && anew.count() == self.count()
            && anew.start.since(&self.start).is_zero()
            && anew.end.since(&self.end).is_zero()
    }

    pub fn count(&self) -> usize {
        self.batches.iter().map(|batch| batch.count).sum()
    }

    pub fn net(&self) -> Result<Amount> {
        self.batches.iter().try_fold(Amount::ZERO, |sum, batch| sum.plus(batch.net))
    }

    /// The hands' numbers, in the order of play.
    pub fn rounds(&self) -> Vec<i64> {
        let mut hands: Vec<Dealt> = self.batches.iter().flat_map(Batch::hands).collect();
        hands.sort_by_key(|hand| (hand.second, hand.number));
        hands.into_iter().map(|hand| hand.number).collect()
    }

    /// The same for the same hands, on any machine.
    pub fn identity(&self) -> Uid {
        let mut print = Fingerprint::new();
        print.text(Some(&self.site));
        for batch in &self.batches {
            print.text(Some(&batch.sort.letters));
            for hand in batch.hands() {
                print.number(Some(hand.number));
            }
        }
        Uid(print.finish())
    }

    /// With the hands that only `other` has.
    pub fn with(&self, other: &Self) -> Result<Self> {
        let united = Self::united(&[self, other], &HandKeys::default())?;
        Ok(united.filter(|it| it.count() > self.count()).unwrap_or_else(|| self.clone()))
    }

    /// What all its batches agree on, if they do.
    fn agreed(&self, label: fn(&Sort) -> &String) -> Option<String> {
        let mut labels = self.batches.iter().map(|batch| label(&batch.sort));
        let first = labels.next()?;
        labels.all(|other| other == first).then(|| first.clone())
    }

    fn keys(&self) -> impl Iterator<Item = (&str, i64)> {
        self.batches.iter().flat_map(Batch::keys)
    }

    /// Each hand of `plays` once, as the first has it, but for those `left_out`. None if none is left.
    fn united(plays: &[&Self], left_out: &HandKeys) -> Result<Option<Self>> {
        let Some(first) = plays.first() else { return Ok(None) };

        let mut seen = HandKeys::default();
        let mut hands = HandsBySort::new();
        for batch in plays.iter().flat_map(|play| &play.batches) {
            let kept = hands.entry(batch.sort.clone()).or_default();
            for hand in batch.hands() {
                let key = (batch.sort.letters.as_str(), hand.number);
                if !left_out.contains(&key) && seen.insert(key) {
                    kept.push(hand);
                }
            }
        }
        Self::new(&first.site, first.currency, hands, &first.start.zone(&TimeZone::UTC))
    }

    /// The same for plays that share no hand, without unpacking any.
    fn end_to_end(plays: &[&Self]) -> Option<Self> {
        let earliest = plays.iter().min_by_key(|play| play.start.since_epoch())?;
        let latest = plays.iter().max_by_key(|play| play.end.since_epoch())?;
        Some(Self {
            site: earliest.site.clone(),
            currency: earliest.currency,
            start: earliest.start.clone(),
            end: latest.end.clone(),
            batches: plays.iter().flat_map(|play| &play.batches).cloned().collect(),
        })
    }
}
