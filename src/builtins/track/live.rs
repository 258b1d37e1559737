//! At the table.

use rhai::Dynamic;

use crate::builtins::given::Given;
use crate::builtins::tabular;
use crate::builtins::{Builtin, Call, CallResult, Example, PLAIN, Shape};
use crate::track::columns::{RecordKind, Viewpoint};
use crate::track::time::When;
use crate::track::{Draft, Hand, Play, Session};

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "sit",
        params: &["venue", "buy_in?"],
        result: Shape::One(RecordKind::Session),
        keys: &[
            &["venue", "game", "stakes", "kind", "buy_in", "currency", "table", "at"],
            &["note", "tags", "fields"],
        ],
        doc: "Starts a session. In place of the venue, a map may give `venue`, `game`, `stakes`, `kind`, `buy_in`, \
              `currency`, `table`, `at`, `note`, `tags` and `fields`.",
        example: Example {
            rhai: r#"sit("Bellagio", 300).buy_in"#,
            lisp: r#"(:buy-in (sit "Bellagio" 300))"#,
            gives: "300",
        },
        run: sit,
        ..PLAIN
    },
    Builtin {
        name: "move_to",
        params: &["table"],
        result: Shape::One(RecordKind::Session),
        doc: "Notes a move to another table, by its number or name.",
        example: Example {
            rhai: r#"sit("Aria", 100); move_to(4).tables"#,
            lisp: r#"(do (sit "Aria" 100) (:tables (move-to 4)))"#,
            gives: "[4]",
        },
        run: |call| record(call, Play { tables: vec![call.given(0).label()?], ..Play::default() }),
        ..PLAIN
    },
    Builtin {
        name: "played",
        params: &["rounds"],
        result: Shape::One(RecordKind::Session),
        doc: "Notes a round, or a list of rounds, as played.",
        example: Example {
            rhai: r#"sit("Aria", 100); played(rounds(27)).rounds"#,
            lisp: r#"(do (sit "Aria" 100) (:rounds (played (rounds 27))))"#,
            gives: "[27, 28, 29]",
        },
        run: |call| {
            let rounds = call
                .given(0)
                .value
                .as_int()
                .map_or_else(|_| call.given(0).ints(), |round| Ok(vec![round]))?;
            record(call, Play { rounds, ..Play::default() })
        },
        ..PLAIN
    },
    Builtin {
        name: "record_hand",
        params: &["round", "cards", "net?", "note?"],
        result: Shape::One(RecordKind::Hand),
        doc: "Notes a hand of Black Joe values or poker cards. Its net does not change the session's result.",
        example: Example {
            rhai: r#"sit("Aria", 100); record_hand(28, "As Td", 40, "top pair").cards"#,
            lisp: r#"(do (sit "Aria" 100) (:cards (record-hand 28 "As Td" 40 "top pair")))"#,
            gives: r#"["AS", "10D"]"#,
        },
        run: record_hand,
        ..PLAIN
    },
    Builtin {
        name: "rebuy",
        params: &["amount"],
        result: Shape::One(RecordKind::Session),
        doc: "Adds to the running session's buy-in.",
        example: Example {
            rhai: r#"sit("Aria", 100); rebuy(50).buy_in"#,
            lisp: r#"(do (sit "Aria" 100) (:buy-in (rebuy 50)))"#,
            gives: "150",
        },
        run: |call| call.record(&call.keeper().rebuy(call.given(0).money()?)?.value),
        ..PLAIN
    },
    Builtin {
        name: "pause",
        params: &["time?"],
        result: Shape::One(RecordKind::Session),
        doc: "Starts a break, now or at a time such as \"22:00\". Breaks do not count as hours played.",
        example: Example {
            rhai: r#"sit("Aria", 100); pause().state"#,
            lisp: r#"(do (sit "Aria" 100) (:state (pause)))"#,
            gives: r#""paused""#,
        },
        run: |call| call.record(&call.keeper().pause(time(call, 0)?)?.value),
        ..PLAIN
    },
    Builtin {
        name: "resume",
        params: &["time?"],
        result: Shape::One(RecordKind::Session),
        doc: "Ends the break, now or at a time.",
        example: Example {
            rhai: r#"sit("Aria", 100); pause(); resume().state"#,
            lisp: r#"(do (sit "Aria" 100) (pause) (:state (resume)))"#,
            gives: r#""playing""#,
        },
        run: |call| call.record(&call.keeper().resume(time(call, 0)?)?.value),
        ..PLAIN
    },
    Builtin {
        name: "status",
        params: &[],
        result: Shape::One(RecordKind::Session),
        doc: "The running session; empty when you are not seated.",
        example: Example {
            rhai: r#"sit("Aria", 100); status().venue"#,
            lisp: r#"(do (sit "Aria" 100) (:venue (status)))"#,
            gives: r#""Aria""#,
        },
        run: |call| {
            let running = call.log().running()?;
            running.map_or(Ok(Dynamic::UNIT), |session| call.record(&session))
        },
        ..PLAIN
    },
    Builtin {
        name: "cash_out",
        params: &["amount", "time?"],
        result: Shape::One(RecordKind::Session),
        doc: "Ends the session, now or at a time. A time before the start is on the next day.",
        example: Example {
            rhai: r#"sit("Aria", 100); cash_out(215).net"#,
            lisp: r#"(do (sit "Aria" 100) (:net (cash-out 215)))"#,
            gives: "115",
        },
        run: |call| {
            call.record(&call.keeper().cash_out(call.given(0).money()?, time(call, 1)?)?.value)
        },
        ..PLAIN
    },
];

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
        return Err("give the buy-in too, as in sit(\"Bellagio\", 300); it may be 0".into());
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
    let hand = Hand {
        round: call.given(0).int()?,
        cards: call.given(1).hand_cards()?,
        net: net.map(|net| net.amount(&mut currency)).transpose()?,
        note: note.map(Given::text).transpose()?,
    };
    let session = call.keeper().record_hand(hand, currency)?.value;
    Ok(last_hand(&session, &call.keeper().viewpoint()?))
}

pub(super) fn last_hand(session: &Session, from: &Viewpoint) -> Dynamic {
    let from = Viewpoint { now: None, home: session.currency.or(from.home) };
    session.play.hands.last().map_or(Dynamic::UNIT, |hand| tabular::record(hand, &from))
}
