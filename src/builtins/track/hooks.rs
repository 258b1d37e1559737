//! House rules, as scripts add them.

use std::rc::Rc;

use rhai::Dynamic;

use super::live::last_hand;
use crate::builtins::{Call, CallResult, Record, builtins, tabular};
use crate::keeper::hooks::{Event, Hook, Pending};
use crate::track::columns::Viewpoint;

builtins! {
    /// Has the function called at each `sit`, `rebuy`, `record_hand`, `cash_out`, `add_session` or
    /// `skat_game`, with the record as it will be. If it throws, nothing is stored.
    on("event", "function");
    > r#"on("rebuy", |s| if s.buy_in > 500 { throw "go home" }); sit("Aria", 300); try { rebuy(300) } catch {} status().buy_in"#
    > r#"(do (on "rebuy" #(assert (<= (:buy-in %) 500))) (sit "Aria" 300) (try (rebuy 300) (catch Throwable _)) (:buy-in (status)))"#
    = "300"
    on;
}

fn on(call: &Call) -> CallResult {
    let event = Event::named(&call.given(0).text()?)?;
    let function = call.shell()?.keep(call.given(1).function()?, call.rhai);
    let react = move |pending: &Pending, from: &Viewpoint| {
        let record = match *pending {
            Pending::Session(session) => tabular::record(session, from),
            Pending::LastHand(session) => last_hand(session, from),
            Pending::SkatGame(line) => Record::of(line.clone()),
        };
        let help = || format!("a hook on `{}` has stopped it, so nothing was stored", event.name());
        function(record).map_err(|error| error.with_help(help()).into())
    };
    call.keeper().add_hook(Hook { event, react: Rc::new(react) })?;
    Ok(Dynamic::UNIT)
}
