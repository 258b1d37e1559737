//! House rules: functions that see a write before it is stored, and may refuse it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rhai::Dynamic;

use crate::builtins::{Builtin, Call, CallResult, Example, PLAIN};
use crate::suggest::nearest;
use crate::{lisp, spelling};

pub static BUILTINS: &[Builtin] = &[Builtin {
    name: "on",
    params: &["event", "function"],
    doc: "Has the function called at each `sit`, `rebuy`, `record_hand`, `cash_out`, `add_session` or `skat_game`, \
          with the record as it will be. If it throws, nothing is stored.",
    example: Example {
        rhai: r#"on("rebuy", |s| if s.buy_in > 500 { throw "go home" }); sit("Aria", 300); try { rebuy(300) } catch {} status().buy_in"#,
        lisp: r#"(do (on "rebuy" #(assert (<= (:buy-in %) 500))) (sit "Aria" 300) (try (rebuy 300) (catch Throwable _)) (:buy-in (status)))"#,
        gives: "300",
    },
    run: |call| {
        let event = Event::named(&call.given(0).text()?)?;
        let react = call.shell()?.keep(call.given(1).function()?, call.rhai);
        if call.context.hooks.are_running.get() {
            return Err("a hook cannot add a hook: call `on` outside it".into());
        }
        call.context.hooks.added.borrow_mut().push(Hook { event, react });
        Ok(Dynamic::UNIT)
    },
    ..PLAIN
}];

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
    fn named(name: &str) -> Result<Self, String> {
        let found = EVENTS.iter().find(|(_, known)| *known == spelling::key_in_rhai(name));
        found.map(|(event, _)| *event).ok_or_else(|| {
            let names = EVENTS.map(|(_, name)| name);
            let near = nearest(name, names).map(|near| format!("did you mean `{near}`? "));
            let near = near.unwrap_or_default();
            format!("there is no event {name:?}: {near}The events are {}", names.join(", "))
        })
    }

    fn name(self) -> &'static str {
        EVENTS[self as usize].1
    }
}

pub type Reaction = Rc<dyn Fn(Dynamic) -> lisp::Result<()>>;

#[derive(Clone)]
pub struct Hook {
    event: Event,
    react: Reaction,
}

#[derive(Default)]
pub struct Hooks {
    /// What `on` has added, in order.
    pub added: RefCell<Vec<Hook>>,
    are_running: Cell<bool>,
}

pub(super) struct Written {
    /// As it was before any hook.
    pub record: Dynamic,
    pub were_hooks_run: bool,
}

impl Call<'_> {
    /// Makes a write, and shows the record that it gives to the event's hooks before it is stored.
    pub(super) fn hooked(
        &self,
        event: Event,
        write: impl FnOnce() -> CallResult,
    ) -> CallResult<Written> {
        let hooks = self.hooks_of(event)?;
        if hooks.is_empty() {
            return Ok(Written { record: write()?, were_hooks_run: false });
        }
        let _joint = Joint::begin(self);
        let record = write()?;
        for hook in hooks {
            (hook.react)(record.clone()).map_err(|error| {
                let help =
                    format!("a hook on `{}` has stopped it, so nothing was stored", event.name());
                self.raise(error.with_help(help))
            })?;
        }
        self.log().commit_joint()?;
        Ok(Written { record, were_hooks_run: true })
    }

    fn hooks_of(&self, event: Event) -> CallResult<Vec<Hook>> {
        let Hooks { added, are_running } = &self.context.hooks;
        if are_running.get() {
            return Ok(Vec::new());
        }
        let is_throwaway = self.log().is_throwaway();
        let rules = if is_throwaway { Ok(Vec::new()) } else { self.shell()?.house_rules() };
        let mut hooks = rules.map_err(|error| self.raise(error))?;
        hooks.extend(added.borrow().iter().cloned());
        hooks.retain(|hook| hook.event == event);
        Ok(hooks)
    }
}

/// Takes back what was not committed, however the hooks end.
struct Joint<'a>(&'a Call<'a>);

impl<'a> Joint<'a> {
    fn begin(call: &'a Call<'a>) -> Self {
        call.log().begin_joint();
        call.context.hooks.are_running.set(true);
        Self(call)
    }
}

impl Drop for Joint<'_> {
    fn drop(&mut self) {
        self.0.context.hooks.are_running.set(false);
        self.0.log().abandon_joint();
    }
}
