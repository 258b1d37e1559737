//! The log afterwards: adding, correcting and listing sessions, and undoing any write.

use rhai::{Array, Dynamic};

use super::FILTER_KEYS;
use super::arguments::{HAND_KEYS, OF_SESSION};
use crate::builtins::values::list_of;
use crate::builtins::{Call, CallResult, Given, Record, RecordType, bail, builtins, tabular};
use crate::guard::{self, Stop};
use crate::report::Text;
use crate::store::{Log, Place};
use crate::track::columns::Tabular;
use crate::track::{Draft, Error, Session, SessionId};

const SESSION_KEYS: [&str; Session::COLUMNS.len()] = {
    let mut keys = [""; _];
    let mut at = 0;
    while at < keys.len() {
        keys[at] = Session::COLUMNS[at].heading.key;
        at += 1;
    }
    keys
};
/// The id and the state come first. They cannot be given, but a whole record may be handed back.
const DECIDED_BY_LOG: &[&str] = SESSION_KEYS.split_at(2).0;
const SETTABLE_KEYS: &[&str] = SESSION_KEYS.split_at(DECIDED_BY_LOG.len()).1;

builtins! {
    /// Adds a session that was not tracked live. The map needs a `date`, and a `net` or both
    /// `buy_in` and `cash_out`; it may have any other key of a session's record.
    add_session("session"),
        result: One(Kind::Session), keys: &[SETTABLE_KEYS], unlisted_keys: DECIDED_BY_LOG;
    > r#"add_session(#{date: "2026-01-31", start: "22:30", end: "01:15", net: 200}).hours"#
    > r#"(:hours (add-session {:date "2026-01-31" :start "22:30" :end "01:15" :net 200}))"# = "2.75"
    |call| {
        let mut draft = Draft::default();
        call.given(0).describe(&mut draft)?;
        call.record(&call.keeper().add_session(draft)?.value)
    };

    /// Changes a session's keys to those in the map; an empty value clears one. Its net and hours
    /// follow.
    edit_session("id", "changes"),
        result: One(Kind::Session), keys: &[SETTABLE_KEYS], unlisted_keys: DECIDED_BY_LOG;
    > r#"let s = add_session(#{date: "2026-01-02", buy_in: 50, cash_out: 800}); edit_session(s.id, #{cash_out: 80}).net"#
    > r#"(let [s (add-session {:date "2026-01-02" :buy-in 50 :cash-out 800})] (:net (edit-session (:id s) {:cash-out 80})))"#
    = "30"
    |call| {
        let id = call.given(0).id()?;
        if call.given(1).id().is_ok_and(|other| other != id) && call.given(1).value.is_map() {
            bail!("a session's `id` cannot be changed: leave it out");
        }
        let change = |draft: &mut Draft| call.given(1).describe(draft).map_err(Error::Script);
        call.record(&call.keeper().edit_session(SessionId(id), change)?.value)
    };

    /// Removes a session, and gives its record with the `state` "deleted".
    delete_session("id"), result: One(Kind::Session);
    > r#"delete_session(add_session(#{date: "2026-01-02", net: 5}).id).state"#
    > r#"(:state (delete-session (:id (add-session {:date "2026-01-02" :net 5}))))"#
    = r#""deleted""#
    |call| {
        let deleted = call.keeper().delete_session(SessionId(call.given(0).id()?))?;
        Ok(tabular::with(call.record(&deleted.value)?, "state", "deleted"))
    };

    /// Changes the keys of a noted hand to those in the map; an empty value clears one. Its `place`
    /// in its session counts from 1, as `hands` shows it.
    edit_hand("session", "place", "changes"),
        result: One(Kind::PlayedHand), keys: &[HAND_KEYS], unlisted_keys: OF_SESSION;
    > r#"sit("Aria", 100); record_hand(#{cards: "As Kd", net: 5}); edit_hand(1, 1, #{net: -5}).net"#
    > r#"(do (sit "Aria" 100) (record-hand {:cards "As Kd" :net 5}) (:net (edit-hand 1 1 {:net -5})))"#
    = "-5"
    |call| {
        let id = SessionId(call.given(0).id()?);
        let edited = call.keeper().edit_hand(id, call.given(1).int()?, |hand, currency| {
            call.given(2).describe_hand(hand, currency).map_err(Error::Script)
        })?;
        call.record(&edited.value)
    };

    /// Removes a noted hand, and gives it. The hands after it move up a place.
    delete_hand("session", "place"), result: One(Kind::PlayedHand);
    > r#"sit("Aria", 100); record_hand(#{cards: "As Kd"}); delete_hand(1, 1); hands()"#
    > r#"(do (sit "Aria" 100) (record-hand {:cards "As Kd"}) (delete-hand 1 1) (hands))"# = "[]"
    |call| {
        let id = SessionId(call.given(0).id()?);
        call.record(&call.keeper().delete_hand(id, call.given(1).int()?)?.value)
    };

    /// Reverses the latest change to the log, or so many, and says which. It can be repeated, also
    /// after a restart.
    undo("count?");
    > r#"sit("Aria", 100); rebuy(500); undo()"#
    > r#"(do (sit "Aria" 100) (rebuy 500) (undo))"# = "Undid the rebuy of 500"
    |call| {
        let given = call.given(0);
        let count = call.optional(0).map_or(Ok(1), Given::int)?.try_into();
        let count = count.map_err(|_| given.wrong("a number of changes"))?;
        Ok(Record::of(Undone(match &call.keeper().undo_several(count)?[..] {
            [] => "nothing".into(),
            [only] => only.clone(),
            [.., oldest] => format!("{count} changes, back to {oldest}"),
        })))
    };

    /// Calls the function, and gives its value. All that it writes to the log is stored as one
    /// change, or not at all if it fails.
    atomically("function");
    > "atomically(|| { deposit(100); expense(20) }); changes().len()"
    > "(do (atomically #(do (deposit 100) (expense 20))) (count (changes)))" = "1"
    |call| {
        let function = call.given(0).function()?;
        let work = || function.call_raw(call.rhai, None, []).map_err(|it| Error::Script(it.into()));
        Ok(call.keeper().atomically(work).inspect_err(|_| {
            if let Some(Stop::Exit(_)) = guard::halted() {
                call.context.console.warn("the script has left `atomically` by an exit, so none of that is stored");
            }
        })?)
    };

    /// The writes that `undo` would reverse, the latest last: each `change` in words, and its
    /// `time`.
    changes(), is_pure: true, result: List(Kind::Logged);
    > r#"sit("Aria", 100); rebuy(500); changes()[1].change"#
    > r#"(do (sit "Aria" 100) (rebuy 500) (:change (last (changes))))"# = r#""the rebuy of 500""#
    |call| {
        let from = call.keeper().viewpoint()?;
        Ok(list_of(&call.log().changes()?, |change| tabular::record(change, &from)))
    };

    /// The record of one session, finished or running.
    session("id"), is_pure: true, result: One(Kind::Session);
    > r#"add_session(#{date: "2026-01-02", net: 5, fields: #{mood: "calm"}}); session(1).fields.mood"#
    > r#"(do (add-session {:date "2026-01-02" :net 5 :fields {:mood "calm"}}) (-> (session 1) :fields :mood))"#
    = r#""calm""#
    |call| {
        let session = call.log().session(SessionId(call.given(0).id()?))?;
        call.record(&session)
    };

    /// The finished sessions as records, oldest first. The filter is a map with any of `venue`,
    /// `game`, `stakes`, `kind`, `tag`, `currency`, `from`, `to`, `year`, `month` and `fields`.
    sessions("filter?"), is_pure: true, result: List(Kind::Session), keys: FILTER_KEYS;
    > r#"add_session(#{date: "2026-01-02", net: 5}); sessions(#{from: "2026-01-01"}).map(|s| s.net)"#
    > r#"(do (add-session {:date "2026-01-02" :net 5}) (map :net (sessions {:from "2026-01-01"})))"#
    = "[5]"
    |call| {
        let sessions = call.books()?.sessions;
        let from = call.keeper().viewpoint()?;
        let records =
            sessions.into_iter().map(|it| guard::check().map(|()| tabular::record(&it, &from)));
        Ok(records.collect::<Result<Array, _>>()?.into())
    };

    /// The rounds of all sessions, oldest first, the running one included. It takes the filter of
    /// `sessions`.
    played_rounds("filter?"), is_pure: true, result: AnyList, keys: FILTER_KEYS;
    > r#"sit("Aria", 100); played(rounds(27)); contains_round(played_rounds(), 29)"#
    > r#"(do (sit "Aria" 100) (played (rounds 27)) (contains-round? (played-rounds) 29))"# = "true"
    |call| {
        let rounds = with_running(call)?.into_iter().flat_map(|session| session.rounds().into_owned());
        Ok(list_of(rounds, Dynamic::from))
    };

    /// The hands of all sessions, oldest first, the running one included, each with its `session`,
    /// its `place` in that, and its `date`. It takes the filter of `sessions`.
    hands("filter?"), is_pure: true, result: List(Kind::PlayedHand), keys: FILTER_KEYS;
    > r#"sit("Aria", 100); record_hand(#{cards: "As Kd | Qh 7c 2d"}); hands()[0].board"#
    > r#"(do (sit "Aria" 100) (record-hand {:cards "As Kd | Qh 7c 2d"}) (:board (first (hands))))"#
    = r#"["QH", "7C", "2D"]"#
    |call| {
        let from = call.keeper().viewpoint()?;
        let hands = with_running(call)?.into_iter().flat_map(|session| {
            (0..session.play.hands.len()).map(move |index| session.played_hand(index))
        });
        Ok(list_of(hands, |hand| tabular::record(&hand, &from)))
    };

    /// Calls the function with an empty throwaway log in place of yours, and gives its value.
    with_scratch_log("function");
    > r#"with_scratch_log(|| sit("Aria", 100)); sessions()"#
    > r#"(do (with-scratch-log #(sit "Aria" 100)) (sessions))"# = "[]"
    |call| {
        let function = call.given(0).function()?;
        let mut scratch = Log::new(Place::Memory, call.context.platform.clone());
        scratch.tongue = call.context.tongue;
        let hooks = call.context.hooks.added.borrow().len();
        let _own = SetAside { call, log: call.context.log.replace(scratch), hooks };
        Ok(function.call_raw(call.rhai, None, [])?)
    };
}

/// The sessions that the filter admits, with the running one last.
fn with_running(call: &Call) -> CallResult<Vec<Session>> {
    let filter = call.given(0).filter()?;
    let books = call.books()?;
    let running = call.log().running()?.filter(|it| filter.admits(it, books.usual));
    Ok(books.sessions.into_iter().chain(running).collect())
}

/// The user's log, which goes back to its place however the function ends.
struct SetAside<'a> {
    call: &'a Call<'a>,
    log: Log,
    /// Any hooks beyond this many go with the throwaway log.
    hooks: usize,
}

impl Drop for SetAside<'_> {
    fn drop(&mut self) {
        std::mem::swap(&mut *self.call.log(), &mut self.log);
        self.call.context.hooks.added.borrow_mut().truncate(self.hooks);
    }
}

/// The words for what `undo` reversed.
struct Undone(String);

impl RecordType for Undone {
    fn view(&self) -> Text {
        Text::plain(self.text())
    }

    fn text(&self) -> String {
        format!("Undid {}", self.0)
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        vec![("undone", self.0.as_str().into())]
    }
}
