//! The Table screen: sitting down, rebuys, breaks and cashing out.

use super::log::{receipt, stored};
use super::protocol::{AtTable, Receipt, Running, Saved, Suggestions, Typed};
use super::session_form::Form;
use super::{Page, Result, doubts, wire};
use crate::builtins::track::views;
use crate::keeper::Keeper;
use crate::track::{self, Books, Filter, Session, State};

const MOST_SUGGESTIONS: usize = 20;

impl Page {
    /// The running session, or else the labels that a new one is likely to have.
    pub(super) fn table(&self) -> Result<AtTable> {
        self.keep(|keeper| {
            let running = keeper.log().running()?;
            if let Some(session) = running {
                let is_paused = matches!(session.state, State::PausedSince(_));
                let status = wire::text(&views::line(&session, keeper, false)?);
                let needs_time = session.needs_time(&keeper.log().platform.clock.now());
                let running = Running { id: session.id.0, status, is_paused, needs_time };
                return Ok(AtTable::Running(running));
            }
            let Books { sessions, usual, .. } = keeper.log().books(&Filter::default())?;
            let latest = |label: &dyn Fn(&Session) -> Option<String>| {
                let mut found = Vec::new();
                for label in sessions.iter().rev().filter_map(label) {
                    if found.len() < MOST_SUGGESTIONS && !found.contains(&label) {
                        found.push(label);
                    }
                }
                found
            };
            Ok(AtTable::Suggestions(Suggestions {
                venues: latest(&|it| it.labels.venue.clone()),
                stakes: latest(&|it| it.labels.stakes.clone()),
                currencies: latest(&|it| Some(it.currency.or(usual)?.to_string())),
            }))
        })
    }

    pub(super) fn sit(&self, typed: Typed) -> Result<Receipt> {
        self.keep(|keeper| keeper.sit(self.session_form(keeper)?.draft(&typed)?).map(stored))
    }

    pub(super) fn rebuy(&self, amount: String) -> Result<Receipt> {
        self.keep(|keeper| {
            let own = keeper.log().running()?.and_then(|session| session.currency);
            keeper.rebuy(self.session_form(keeper)?.money(&amount, own)?).map(stored)
        })
    }

    pub(super) fn pause(&self, at: Option<String>) -> Result<Receipt> {
        self.keep(|keeper| {
            let at = self.session_form(keeper)?.time(&at.unwrap_or_default())?;
            keeper.pause(at).map(stored)
        })
    }

    pub(super) fn resume(&self, at: Option<String>) -> Result<Receipt> {
        self.keep(|keeper| {
            let at = self.session_form(keeper)?.time(&at.unwrap_or_default())?;
            keeper.resume(at).map(stored)
        })
    }

    /// `typed` has the `end`, unless that is now.
    pub(super) fn cash_out(&self, amount: String, typed: Typed, is_sure: bool) -> Result<Saved> {
        self.keep(|keeper| {
            let form = self.session_form(keeper)?;
            let now = keeper.now()?;
            let running = keeper.log().running()?.unwrap_or_default();
            let money = form.money(&amount, running.currency)?;
            let trial = |typed: &Typed| running.clone().ended(form.draft(typed)?.end, &now);
            if !is_sure && let Some(doubt) = doubts::about(&typed, trial, &now) {
                return Ok(Saved::Doubt(doubt));
            }
            receipt(keeper, keeper.cash_out(money, form.draft(&typed)?.end)?, false)
                .map(Saved::Receipt)
        })
    }

    pub(super) fn session_form(&self, keeper: &Keeper) -> track::Result<Form<'_>> {
        Ok(Form { home: keeper.log().home_currency()?, clock: &*self.options.platform.clock })
    }
}
