//! From hand histories to sessions, in two steps, so that a question needs no second reading.
//!
//! 1. [`Histories::read`] goes through the files, and keeps a few figures of each hand.
//! 2. [`Log::import_histories`] holds those against the log: [`cash`] finds the new hands, and
//!    [`tournaments`] the summaries that are new or tell more. The [`Outcome`] says what came of it.

mod cash;
mod doubles;
mod gathering;
mod outcome;
#[cfg(test)]
mod tests;
mod tournaments;

use std::collections::BTreeSet;

pub use self::gathering::Histories;
use self::outcome::Doubt;
pub use self::outcome::Outcome;
use crate::store::{Change, HistoryNotes, Log, Past, Role, Snapshot};
use crate::track::online::OnlinePlay;
use crate::track::{Result, Session};

/// When an import is to be stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Storing {
    Never,
    UnlessInDoubt,
    DespiteDoubts,
}

impl Storing {
    pub fn of(is_dry_run: bool, accepts_doubts: bool) -> Self {
        match (is_dry_run, accepts_doubts) {
            (true, _) => Self::Never,
            (false, true) => Self::DespiteDoubts,
            (false, false) => Self::UnlessInDoubt,
        }
    }
}

pub enum Verdict {
    Done(Outcome),
    /// Nothing was stored. This is what would be.
    InDoubt(Outcome),
}

impl Verdict {
    pub fn outcome(self) -> Outcome {
        let (Self::Done(outcome) | Self::InDoubt(outcome)) = self;
        outcome
    }
}

/// What the log has that bears on an import.
#[derive(Default)]
struct Known {
    /// Of all sessions, the deleted ones too.
    pasts: Vec<Past<Session>>,
    /// The hands of each online session.
    plays: Vec<OnlinePlay>,
    notes: HistoryNotes,
}

/// What an import is to write.
#[derive(Default)]
struct Plan {
    new: Vec<Session>,
    /// Each as it is, and as it becomes.
    corrected: Vec<(Session, Session)>,
    notes: HistoryNotes,
    outcome: Outcome,
}

impl Log {
    /// Adds what is new in the histories, all or nothing.
    pub fn import_histories(&mut self, histories: &Histories, storing: Storing) -> Result<Verdict> {
        // On a copy, a dry run can really write, and so meets whatever the log would refuse.
        if storing == Storing::Never
            && let Some(mut copy) = self.copy_if_unopened()
        {
            let outcome = copy.import_histories(histories, Storing::DespiteDoubts)?.outcome();
            return Ok(Verdict::Done(Outcome { dry_run: true, ..outcome }));
        }

        // A write would create the log, even if nothing came of it.
        let trial = Plan::of(histories, &self.read(Known::of)?)?;
        if !trial.is_to_be_stored(storing) {
            return Ok(trial.verdict(storing));
        }

        self.write_as(Role::Import, |change| {
            // Another program may have written since.
            let plan = Plan::of(histories, &Known::of(change)?)?;
            if plan.is_to_be_stored(storing) {
                plan.store(change)?;
            }
            Ok((plan.outcome.action(&histories.name), plan.verdict(storing)))
        })
    }
}

impl Known {
    fn of(log: &Snapshot) -> Result<Self> {
        let pasts = log.session_pasts()?;
        Ok(Self { pasts, plays: log.online_plays()?, notes: log.history_notes()? })
    }
}

impl Plan {
    fn of(histories: &Histories, known: &Known) -> Result<Self> {
        let mut plan = Self::default();
        plan.outcome.play_money = histories.play_money;
        plan.outcome.repeated = histories.findings.repeated;
        plan.outcome.passed_over = histories.findings.passed_over;
        plan.outcome.player.clone_from(&histories.player);
        for left_out in &histories.findings.left_out {
            plan.outcome.left_out.push(left_out.clone());
            if left_out.why.is_doubt() {
                plan.outcome.doubts.push(Doubt::LeftOut(left_out.clone()));
            }
        }

        cash::plan(histories, known, &mut plan)?;
        tournaments::plan(histories, known, &mut plan)?;
        doubles::doubt(known, &mut plan);
        plan.new.sort_by_cached_key(Session::chronology);

        // A folder that is imported each night still holds what was doubtful the night before.
        let accepted: BTreeSet<i64> = known.notes.accepted.iter().copied().collect();
        plan.outcome.doubts.retain(|doubt| !accepted.contains(&doubt.fingerprint()));
        plan.notes.accepted = plan.outcome.doubts.iter().map(Doubt::fingerprint).collect();
        Ok(plan)
    }

    fn is_held_back(&self, storing: Storing) -> bool {
        storing == Storing::UnlessInDoubt && !self.outcome.doubts.is_empty()
    }

    fn is_to_be_stored(&self, storing: Storing) -> bool {
        let notes = self.notes.bounties.len() + self.notes.accepted.len();
        let has_news = self.new.len() + self.corrected.len() + notes > 0;
        has_news && storing != Storing::Never && !self.is_held_back(storing)
    }

    fn verdict(self, storing: Storing) -> Verdict {
        if self.is_held_back(storing) {
            return Verdict::InDoubt(self.outcome);
        }
        Verdict::Done(Outcome { dry_run: storing == Storing::Never, ..self.outcome })
    }

    fn store(&self, change: &Change) -> Result<()> {
        for (old, new) in &self.corrected {
            change.replace(old, new)?;
        }
        change.add_from_histories(&self.new)?;
        change.note_histories(&self.notes)
    }
}
