//! House rules: functions that see a write before it is stored, and may refuse it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Keeper, Written};
use crate::spelling;
use crate::store::{Log, Purpose};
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
        let key = spelling::key_in_rhai(name);
        if let Some((event, _)) = EVENTS.iter().find(|(_, known)| *known == key) {
            return Ok(*event);
        }

        let names = EVENTS.map(|(_, name)| name);
        let near = nearest(name, names).map(|near| format!("did you mean `{near}`? "));
        let near = near.unwrap_or_default();
        Err(format!("there is no event {name:?}: {near}The events are {}", names.join(", ")))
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

pub(super) struct Hooked<T> {
    pub written: Written<T>,
    pub were_hooks_run: bool,
}

impl Keeper<'_> {
    pub fn add_hook(&self, hook: Hook) -> Result<()> {
        if self.hooks.are_running.get() {
            refuse!("a hook cannot add a hook: call `on` outside it");
        }
        self.hooks.added.borrow_mut().push(hook);
        Ok(())
    }

    /// Makes a write, and shows it to the event's hooks before it is stored.
    pub(super) fn hooked<T>(
        &self,
        event: Event,
        work: impl FnOnce(&mut Log) -> Result<T>,
        pending: fn(&T) -> Pending,
    ) -> Result<Hooked<T>> {
        let hooks = self.hooks_of(event)?;
        if hooks.is_empty() {
            return Ok(Hooked { written: self.write(work)?, were_hooks_run: false });
        }

        let written = self.jointly(Purpose::Hooks, || {
            let written = self.write(work)?;
            let viewpoint = self.viewpoint()?;

            // The joint's guard sets this back.
            self.hooks.are_running.set(true);
            for hook in &hooks {
                (hook.react)(&pending(&written.value), &viewpoint)?;
            }
            Ok(written)
        })?;
        Ok(Hooked { written, were_hooks_run: true })
    }

    /// Makes all the writes of `work` one change, or none if it fails.
    pub fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.jointly(Purpose::Atomically, work)
    }

    fn jointly<T>(&self, purpose: Purpose, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.log().begin_joint(purpose);
        let mut guard =
            JointGuard { keeper: self, is_in_hook: self.hooks.are_running.get(), is_kept: false };

        let value = work()?;
        self.log().commit_joint()?;
        guard.is_kept = true;

        self.show_warnings();
        Ok(value)
    }

    fn hooks_of(&self, event: Event) -> Result<Vec<Hook>> {
        // A hook's own writes set off no hooks, which could go on for ever.
        if self.hooks.are_running.get() {
            return Ok(Vec::new());
        }

        // The rules files are about the real log, and not a scratch one.
        let rules = self.rules.upgrade().ok_or_else(|| refusal!("the shell is gone"))?;
        let is_throwaway = self.log().is_throwaway();
        let mut hooks = if is_throwaway { Vec::new() } else { rules.hooks()? };

        hooks.extend(self.hooks.added.borrow().iter().cloned());
        hooks.retain(|hook| hook.event == event);
        Ok(hooks)
    }
}

/// Takes back what was not committed, however the work ends.
struct JointGuard<'a> {
    keeper: &'a Keeper<'a>,
    is_in_hook: bool,
    is_kept: bool,
}

impl Drop for JointGuard<'_> {
    fn drop(&mut self) {
        self.keeper.hooks.are_running.set(self.is_in_hook);
        if !self.is_kept {
            self.keeper.log().abandon_joint();
        }
    }
}
