//! House rules: functions that see a write before it is stored, and may refuse it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Keeper, Written};
use crate::spelling;
use crate::store::Log;
use crate::suggest::nearest;
use crate::track::columns::Viewpoint;
use crate::track::skat_list::Entered;
use crate::track::{Result, Session, refusal, refuse};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Sit,
    Rebuy,
    RecordHand,
    CashOut,
    AddSession,
    SkatGame,
}

const EVENTS: [(Event, &str); 6] = [
    (Event::Sit, "sit"),
    (Event::Rebuy, "rebuy"),
    (Event::RecordHand, "record_hand"),
    (Event::CashOut, "cash_out"),
    (Event::AddSession, "add_session"),
    (Event::SkatGame, "skat_game"),
];

impl Event {
    pub fn named(name: &str) -> Result<Self, String> {
        let found = EVENTS.iter().find(|(_, known)| *known == spelling::key_in_rhai(name));
        found.map(|(event, _)| *event).ok_or_else(|| {
            let names = EVENTS.map(|(_, name)| name);
            let near = nearest(name, names).map(|near| format!("did you mean `{near}`? "));
            let near = near.unwrap_or_default();
            format!("there is no event {name:?}: {near}The events are {}", names.join(", "))
        })
    }

    pub fn name(self) -> &'static str {
        EVENTS[self as usize].1
    }
}

/// What a write will have stored, unless a hook refuses it.
pub enum Pending<'a> {
    Session(&'a Session),
    LastHand(&'a Session),
    SkatGame(&'a Entered),
}

pub type Reaction = Rc<dyn Fn(&Pending, &Viewpoint) -> Result<()>>;

#[derive(Clone)]
pub struct Hook {
    pub event: Event,
    pub react: Reaction,
}

pub trait HouseRules {
    /// The hooks of the user's rules files.
    fn hooks(&self) -> Result<Vec<Hook>>;
}

#[derive(Default)]
pub struct Hooks {
    /// What scripts have added, in order.
    pub added: RefCell<Vec<Hook>>,
    are_running: Cell<bool>,
}

impl Keeper<'_> {
    pub fn add_hook(&self, hook: Hook) -> Result<()> {
        if self.hooks.are_running.get() {
            refuse!("a hook cannot add a hook: call `on` outside it");
        }
        self.hooks.added.borrow_mut().push(hook);
        Ok(())
    }

    /// Makes a write, and shows it to the event's hooks before it is stored. Says whether there were any.
    pub(super) fn hooked<T>(
        &self,
        event: Event,
        work: impl FnOnce(&mut Log) -> Result<T>,
        pending: fn(&T) -> Pending,
    ) -> Result<(Written<T>, bool)> {
        let hooks = self.hooks_of(event)?;
        if hooks.is_empty() {
            return Ok((self.write(work)?, false));
        }
        let written = self.jointly(false, || {
            let written = self.write(work)?;
            let from = self.viewpoint()?;
            self.hooks.are_running.set(true);
            hooks.iter().try_for_each(|hook| (hook.react)(&pending(&written.value), &from))?;
            Ok(written)
        })?;
        Ok((written, true))
    }

    /// Makes all the writes of `work` one change, or none if it fails.
    pub fn jointly<T>(&self, is_asked_for: bool, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.log().begin_joint(is_asked_for);
        let mut joint =
            Joint { keeper: self, is_in_hook: self.hooks.are_running.get(), is_kept: false };
        let value = work()?;
        self.log().commit_joint()?;
        joint.is_kept = true;
        self.show_warnings();
        Ok(value)
    }

    fn hooks_of(&self, event: Event) -> Result<Vec<Hook>> {
        if self.hooks.are_running.get() {
            return Ok(Vec::new());
        }
        let rules = self.rules.upgrade().ok_or_else(|| refusal!("the shell is gone"))?;
        let is_throwaway = self.log().is_throwaway();
        let mut hooks = if is_throwaway { Vec::new() } else { rules.hooks()? };
        hooks.extend(self.hooks.added.borrow().iter().cloned());
        hooks.retain(|hook| hook.event == event);
        Ok(hooks)
    }
}

/// Takes back what was not committed, however the work ends.
struct Joint<'a> {
    keeper: &'a Keeper<'a>,
    is_in_hook: bool,
    is_kept: bool,
}

impl Drop for Joint<'_> {
    fn drop(&mut self) {
        self.keeper.hooks.are_running.set(self.is_in_hook);
        if !self.is_kept {
            self.keeper.log().abandon_joint();
        }
    }
}
