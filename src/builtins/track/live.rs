//! At the table.

use rhai::Dynamic;

use super::arguments::{HAND_KEYS, OF_SESSION};
use crate::builtins::{Call, CallResult, Given, bail, builtins, tabular};
use crate::track::columns::Viewpoint;
use crate::track::time::When;
use crate::track::{Draft, Hand, Play, Session};

builtins! {
    /// Starts a session. In place of the venue, a map may give `venue`, `game`, `stakes`, `kind`,
    /// `buy_in`, `currency`, `table`, `at`, `note`, `tags` and `fields`.
    sit("venue", "buy_in?"),
        result: One(Kind::Session),
        keys: &[&["venue", "game", "stakes", "kind", "buy_in", "currency", "table", "at"],
            &["note", "tags", "fields"]];
    > r#"sit("Bellagio", 300).buy_in"# > r#"(:buy-in (sit "Bellagio" 300))"# = "300"
    sit;

    /// Notes a move to another table, by its number or name.
    move_to("table"), result: One(Kind::Session);
    > r#"sit("Aria", 100); move_to(4).tables"#
    > r#"(do (sit "Aria" 100) (:tables (move-to 4)))"# = "[4]"
    |call| record(call, Play { tables: vec![call.given(0).label()?], ..Play::default() });

    /// Notes a round, or a list of rounds, as played.
    played("rounds"), result: One(Kind::Session);
    > r#"sit("Aria", 100); played(rounds(27)).rounds"#
    > r#"(do (sit "Aria" 100) (:rounds (played (rounds 27))))"# = "[27, 28, 29]"
    |call| {
        let given = call.given(0);
        let rounds = if given.value.is_int() { vec![given.int()?] } else { given.ints()? };
        record(call, Play { rounds, ..Play::default() })
    };

    /// Notes a hand of Black Joe values or poker cards. In place of all, a map may give `cards`,
    /// `board`, `against`, `position`, `pot`, `net`, `note` and `round`. A hand's net does not change the
    /// session's result.
    record_hand("round", "cards?", "net?", "note?"),
        result: One(Kind::Hand), keys: &[HAND_KEYS], unlisted_keys: OF_SESSION;
    > r#"sit("Aria", 100); record_hand(28, "As Td", 40, "top pair").cards"#
    > r#"(do (sit "Aria" 100) (:cards (record-hand 28 "As Td" 40 "top pair")))"#
    = r#"["AS", "10D"]"#
    record_hand;

    /// Adds to the running session's buy-in.
    rebuy("amount"), result: One(Kind::Session);
    > r#"sit("Aria", 100); rebuy(50).buy_in"#
    > r#"(do (sit "Aria" 100) (:buy-in (rebuy 50)))"# = "150"
    |call| call.record(&call.keeper().rebuy(call.given(0).money()?)?.value);

    /// Starts a break, now or at a time such as "22:00". Breaks do not count as hours played.
    pause("time?"), result: One(Kind::Session);
    > r#"sit("Aria", 100); pause().state"#
    > r#"(do (sit "Aria" 100) (:state (pause)))"# = r#""paused""#
    |call| call.record(&call.keeper().pause(time(call, 0)?)?.value);

    /// Ends the break, now or at a time.
    resume("time?"), result: One(Kind::Session);
    > r#"sit("Aria", 100); pause(); resume().state"#
    > r#"(do (sit "Aria" 100) (pause) (:state (resume)))"# = r#""playing""#
    |call| call.record(&call.keeper().resume(time(call, 0)?)?.value);

    /// The running session; empty when you are not seated.
    status(), is_pure: true, result: One(Kind::Session);
    > r#"sit("Aria", 100); status().venue"#
    > r#"(do (sit "Aria" 100) (:venue (status)))"# = r#""Aria""#
    |call| {
        let running = call.log().running()?;
        running.map_or(Ok(Dynamic::UNIT), |session| call.record(&session))
    };

    /// Ends the session, now or at a time. A time before the start is on the next day. Over 24 hours
    /// after the start, the time is needed.
    cash_out("amount", "time?"), result: One(Kind::Session);
    > r#"sit("Aria", 100); cash_out(215).net"#
    > r#"(do (sit "Aria" 100) (:net (cash-out 215)))"# = "115"
    |call| call.record(&call.keeper().cash_out(call.given(0).money()?, time(call, 1)?)?.value);
}

fn time(call: &Call, index: usize) -> CallResult<Option<When>> {
    call.given(index).maybe(Given::when)
}

fn record(call: &Call, play: Play) -> CallResult {
    call.record(&*call.keeper().record(play)?.value)
}

fn sit(call: &Call) -> CallResult {
    let mut draft = Draft::default();
    if call.given(0).value.is_map() {
        call.given(0).describe(&mut draft)?;
    } else {
        draft.labels.venue = Some(call.given(0).text()?);
    }
    if let Some(buy_in) = call.given(1).present() {
        draft.buy_in = Some(buy_in.amount(&mut draft.currency)?);
    }
    if draft.buy_in.is_none() && !call.given(0).value.is_map() {
        bail!("give the buy-in too, as in sit(\"Bellagio\", 300); it may be 0");
    }
    call.record(&call.keeper().sit(draft)?.value)
}

fn record_hand(call: &Call) -> CallResult {
    // A note may stand in the place of the net.
    let (net, note) = match (call.given(2).present(), call.given(3).present()) {
        (Some(note), None) if note.value.is_string() => (None, Some(note)),
        both => both,
    };
    let mut currency = None;
    let hand = match call.optional(1) {
        None if call.given(0).value.is_map() => call.given(0).hand(&mut currency)?,
        None => {
            let wanted = "a map, as in #{cards: \"As Kd\"}, or a round with its cards";
            return Err(call.given(0).named("hand").wrong(wanted));
        }
        Some(cards) => Hand {
            round: Some(call.given(0).int()?),
            net: net.map(|net| net.amount(&mut currency)).transpose()?,
            note: note.map(Given::text).transpose()?,
            ..cards.hand_of_cards()?
        },
    };
    let session = call.keeper().record_hand(hand, currency)?.value;
    Ok(last_hand(&session, &call.keeper().viewpoint()?))
}

pub(super) fn last_hand(session: &Session, from: &Viewpoint) -> Dynamic {
    let from = Viewpoint { now: None, home: session.currency.or(from.home) };
    session.play.hands.last().map_or(Dynamic::UNIT, |hand| tabular::record(hand, &from))
}
