//! The exercise functions: rounds, Black Joe, the rainbow and the Skat teaching rule.

use rhai::Dynamic;

use super::{Builtin, Call, CallResult, Example, InLisp, PLAIN, Record, RecordType};
use crate::games::black_joe::{self, Estimates, Halves, Mean};
use crate::games::skat::{Appraisal, Bid};
use crate::games::{rainbow, rounds};
use crate::guard;
use crate::report::{Style, Text};

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "rounds",
        params: &["round"],
        doc: "This round and the next two.",
        example: Example { rhai: "rounds(27)", lisp: "(rounds 27)", gives: "[27, 28, 29]" },
        run: |call| {
            let three = rounds::rounds(call.given(0).int()?)?;
            call.explain(|| rounds::rounds_working(three))?;
            Ok(three.into_iter().collect())
        },
        ..PLAIN
    },
    Builtin {
        name: "concat_rounds",
        params: &["first", "second"],
        doc: "All the rounds of the first list, then all of the second.",
        example: Example {
            rhai: "concat_rounds([27, 28], [35])",
            lisp: "(concat-rounds '(27 28) '(35))",
            gives: "[27, 28, 35]",
        },
        run: |call| {
            let (first, second) = (call.given(0).ints()?, call.given(1).ints()?);
            call.explain(|| rounds::concat_working(&first, &second))?;
            Ok(rounds::concat_rounds(&first, &second).into())
        },
        ..PLAIN
    },
    Builtin {
        name: "contains_round",
        params: &["played", "round"],
        in_lisp: InLisp::Predicate,
        doc: "Whether the round is among those played.",
        example: Example {
            rhai: "contains_round([27, 28], 28)",
            lisp: "(contains-round? '(27 28) 28)",
            gives: "true",
        },
        run: |call| {
            let (played, round) = (call.given(0).ints()?, call.given(1).int()?);
            call.explain(|| rounds::contains_working(&played, round))?;
            Ok(rounds::contains_round(&played, round).into())
        },
        ..PLAIN
    },
    Builtin {
        name: "card_average",
        params: &["hand"],
        doc: "The mean of the card values, always as a float.",
        example: Example {
            rhai: "card_average([5, 6, 7])",
            lisp: "(card-average '(5 6 7))",
            gives: "6.0",
        },
        run: |call| {
            let hand = call.given(0).ints()?;
            let mean = Mean::of(&hand)?;
            call.explain(|| mean.working(&hand))?;
            Ok(mean.to_float().into())
        },
        ..PLAIN
    },
    Builtin {
        name: "approx_average",
        params: &["hand"],
        in_lisp: InLisp::Predicate,
        doc: "Whether the mean equals the mean of the first and last cards, or the card in the middle place.",
        example: Example {
            rhai: "approx_average([2, 3, 4, 8, 8])",
            lisp: "(approx-average? '(2 3 4 8 8))",
            gives: "true",
        },
        run: |call| {
            let estimates = Estimates::of(&call.given(0).ints()?)?;
            call.explain(|| estimates.working())?;
            Ok(estimates.either_is_right().into())
        },
        ..PLAIN
    },
    Builtin {
        name: "average_even_odd",
        params: &["hand"],
        in_lisp: InLisp::Predicate,
        doc: "Whether the cards at even and at odd indexes have the same mean.",
        example: Example {
            rhai: "average_even_odd([1, 2, 3])",
            lisp: "(average-even-odd? '(1 2 3))",
            gives: "true",
        },
        run: |call| {
            let halves = Halves::of(&call.given(0).ints()?)?;
            call.explain(|| halves.working())?;
            Ok(halves.are_level().into())
        },
        ..PLAIN
    },
    Builtin {
        name: "maybe_double_last",
        params: &["hand"],
        doc: "The hand, with a last card of 11 (a jack) turned into 22.",
        example: Example {
            rhai: "maybe_double_last([5, 9, 11])",
            lisp: "(maybe-double-last '(5 9 11))",
            gives: "[5, 9, 22]",
        },
        run: |call| {
            let hand = call.given(0).ints()?;
            call.explain(|| black_joe::doubling_working(&hand))?;
            Ok(black_joe::maybe_double_last(&hand).into())
        },
        ..PLAIN
    },
    Builtin {
        name: "game_value",
        params: &["hand"],
        doc: "The bid for ten Skat cards by the teaching rule, or pass. \
              It equals its text, and has the fields `value`, `trump` and `playable`.",
        example: Example {
            rhai: r#"game_value("JC JS JD AC KC 9C AS 7H QD 8D")"#,
            lisp: r#"(game-value "JC JS JD AC KC 9C AS 7H QD 8D")"#,
            gives: "36 Clubs",
        },
        run: |call| {
            let appraisal = Appraisal::of(&call.given(0).cards()?)?;
            call.explain(|| appraisal.working(call.context.tongue))?;
            Ok(Record::of(appraisal.bid()))
        },
        ..PLAIN
    },
    Builtin {
        name: "rainbow",
        params: &["size", "list"],
        doc: "The list cut into chunks of `size`, the first half of them sorted up and the rest down. \
              The list may also come first, as in `list.rainbow(size)`.",
        example: Example {
            rhai: "rainbow(2, [2, 1, 3, 4])",
            lisp: "(rainbow 2 '(2 1 3 4))",
            gives: "[1, 2, 4, 3]",
        },
        run: rainbow,
        ..PLAIN
    },
];

fn rainbow(call: &Call) -> CallResult {
    let (size, list) = if call.given(0).value.is_array() && call.given(1).value.is_int() {
        (1, 0)
    } else {
        (0, 1)
    };
    let size = guard::as_count(call.given(size).int()?);
    let list = call.given(list).ints()?;
    let sorted = rainbow::rainbow(size, &list)?;
    call.explain(|| rainbow::working(size, &list, &sorted))?;
    Ok(sorted.into())
}

impl RecordType for Bid {
    fn text(&self) -> String {
        self.to_string()
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let (value, trump) = match *self {
            Bid::Pass => (0, Dynamic::UNIT),
            Bid::Play { value, trump } => (i64::from(value), trump.name().into()),
        };
        vec![("value", value.into()), ("trump", trump), ("playable", (*self != Bid::Pass).into())]
    }

    fn view(&self) -> Text {
        Text::styled(if *self == Bid::Pass { Style::Warning } else { Style::Good }, self.text())
    }
}
