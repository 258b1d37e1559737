//! The Table screen: sitting down, rebuys, breaks and cashing out.

use super::log::{receipt, stored};
use super::protocol::{AtTable, Receipt, Running, Suggestions, Typed};
use super::session_form::Form;
use super::{Page, Result, wire};
use crate::builtins::track::views;
use crate::track::{self, Draft, Filter, Keeper, Money, Session, State};

const MOST_SUGGESTIONS: usize = 20;

impl Page {
    /// The running session, or else the labels that a new one is likely to have.
    pub(super) fn table(&self) -> Result<AtTable> {
        self.keep(|keeper| {
            let running = keeper.log().running()?;
            if let Some(session) = running {
                let is_paused = matches!(session.state, State::PausedSince(_));
                let status = wire::text(&views::line(&session, keeper, false)?);
                return Ok(AtTable::Running(Running { id: session.id.0, status, is_paused }));
            }
            let sessions = keeper.log().books(&Filter::default())?.sessions;
            let latest = |label: fn(&Session) -> &Option<String>| {
                let mut found = Vec::new();
                for label in sessions.iter().rev().filter_map(|it| label(it).as_ref()) {
                    if found.len() < MOST_SUGGESTIONS && !found.contains(label) {
                        found.push(label.clone());
                    }
                }
                found
            };
            let (venues, stakes) = (latest(|it| &it.labels.venue), latest(|it| &it.labels.stakes));
            Ok(AtTable::Suggestions(Suggestions { venues, stakes }))
        })
    }

    pub(super) fn sit(&self, typed: Typed) -> Result<Receipt> {
        self.keep(|keeper| {
            let mut draft = Draft::default();
            self.session_form(keeper)?.fill(&mut draft, &typed)?;
            keeper.sit(draft).map(stored)
        })
    }

    pub(super) fn rebuy(&self, amount: String) -> Result<Receipt> {
        self.keep(|keeper| keeper.rebuy(self.at_table(keeper, &amount)?).map(stored))
    }

    pub(super) fn pause(&self) -> Result<Receipt> {
        self.keep(|keeper| keeper.pause(None).map(stored))
    }

    pub(super) fn resume(&self) -> Result<Receipt> {
        self.keep(|keeper| keeper.resume(None).map(stored))
    }

    pub(super) fn cash_out(&self, amount: String, time: String) -> Result<Receipt> {
        self.keep(|keeper| {
            let time = self.session_form(keeper)?.time(&time)?;
            receipt(keeper, keeper.cash_out(self.at_table(keeper, &amount)?, time)?, false)
        })
    }

    fn at_table(&self, keeper: &Keeper, amount: &str) -> track::Result<Money> {
        let own = keeper.log().running()?.and_then(|session| session.currency);
        self.session_form(keeper)?.money(amount, own)
    }

    pub(super) fn session_form(&self, keeper: &Keeper) -> track::Result<Form<'_>> {
        Ok(Form { home: keeper.log().home_currency()?, clock: &*self.options.platform.clock })
    }
}
