//! The exercise functions: rounds, Black Joe, the rainbow and the Skat teaching rule.

use rhai::Dynamic;

use super::{Call, CallResult, Record, RecordType, builtins};
use crate::games::black_joe::{self, Estimates, Halves, Mean};
use crate::games::skat::{Appraisal, Bid};
use crate::games::{rainbow, rounds};
use crate::guard;
use crate::report::{Style, Text};

builtins! {
    /// This round and the next two.
    rounds("round"), is_pure: true, result: AnyList;
    > "rounds(27)" > "(rounds 27)" = "[27, 28, 29]"
    |call| {
        let three = rounds::rounds(call.given(0).int()?)?;
        call.explain(|| rounds::rounds_working(three))?;
        Ok(three.into_iter().collect())
    };

    /// All the rounds of the first list, then all of the second.
    concat_rounds("first", "second"), is_pure: true, result: AnyList;
    > "concat_rounds([27, 28], [35])" > "(concat-rounds '(27 28) '(35))" = "[27, 28, 35]"
    |call| {
        let first = call.given(0).ints()?;
        let second = call.given(1).ints()?;
        call.explain(|| rounds::concat_working(&first, &second))?;
        Ok(rounds::concat_rounds(&first, &second).into())
    };

    /// Whether the round is among those played.
    contains_round("played", "round"), is_pure: true, in_lisp: Predicate;
    > "contains_round([27, 28], 28)" > "(contains-round? '(27 28) 28)" = "true"
    |call| {
        let played = call.given(0).ints()?;
        let round = call.given(1).int()?;
        call.explain(|| rounds::contains_working(&played, round))?;
        Ok(rounds::contains_round(&played, round).into())
    };

    /// The mean of the card values, always as a float.
    card_average("hand"), is_pure: true;
    > "card_average([5, 6, 7])" > "(card-average '(5 6 7))" = "6.0"
    |call| {
        let hand = call.given(0).ints()?;
        let mean = Mean::of(&hand)?;
        call.explain(|| mean.working(&hand))?;
        Ok(mean.to_float().into())
    };

    /// Whether the mean equals the mean of the first and last cards, or the card in the middle
    /// place.
    approx_average("hand"), is_pure: true, in_lisp: Predicate;
    > "approx_average([2, 3, 4, 8, 8])" > "(approx-average? '(2 3 4 8 8))" = "true"
    |call| {
        let estimates = Estimates::of(&call.given(0).ints()?)?;
        call.explain(|| estimates.working())?;
        Ok(estimates.either_is_right().into())
    };

    /// Whether the cards at even and at odd indexes have the same mean.
    average_even_odd("hand"), is_pure: true, in_lisp: Predicate;
    > "average_even_odd([1, 2, 3])" > "(average-even-odd? '(1 2 3))" = "true"
    |call| {
        let halves = Halves::of(&call.given(0).ints()?)?;
        call.explain(|| halves.working())?;
        Ok(halves.are_level().into())
    };

    /// The hand, with a last card of 11 (a jack) turned into 22.
    maybe_double_last("hand"), is_pure: true, result: AnyList;
    > "maybe_double_last([5, 9, 11])" > "(maybe-double-last '(5 9 11))" = "[5, 9, 22]"
    |call| {
        let hand = call.given(0).ints()?;
        call.explain(|| black_joe::doubling_working(&hand))?;
        Ok(black_joe::maybe_double_last(&hand).into())
    };

    /// The bid for ten Skat cards by the teaching rule, or pass. It equals its text, and has the
    /// fields `value`, `trump` and `playable`.
    game_value("hand"), is_pure: true;
    > r#"game_value("JC JS JD AC KC 9C AS 7H QD 8D")"#
    > r#"(game-value "JC JS JD AC KC 9C AS 7H QD 8D")"# = "36 Clubs"
    |call| {
        let appraisal = Appraisal::of(&call.given(0).cards()?)?;
        call.explain(|| appraisal.working(call.context.tongue))?;
        Ok(Record::of(appraisal.bid()))
    };

    /// The list cut into chunks of `size`, the first half of them sorted up and the rest down. The
    /// list may also come first, as in `list.rainbow(size)`.
    rainbow("size", "list"), is_pure: true, result: AnyList;
    > "rainbow(2, [2, 1, 3, 4])" > "(rainbow 2 '(2 1 3 4))" = "[1, 2, 4, 3]"
    rainbow;
}

fn rainbow(call: &Call) -> CallResult {
    let is_list_first = call.given(0).value.is_array() && call.given(1).value.is_int();
    let (size, list) = if is_list_first { (1, 0) } else { (0, 1) };
    let size = guard::as_count(call.given(size).int()?);
    let list = call.given(list).ints()?;
    let sorted = rainbow::rainbow(size, &list)?;
    call.explain(|| rainbow::working(size, &list, &sorted))?;
    Ok(sorted.into())
}

impl RecordType for Bid {
    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let (value, trump) = match *self {
            Bid::Pass => (0, Dynamic::UNIT),
            Bid::Play { value, trump } => (i64::from(value), trump.name().into()),
        };
        vec![("value", value.into()), ("trump", trump), ("playable", (*self != Bid::Pass).into())]
    }

    fn view(&self) -> Text {
        let style = if *self == Bid::Pass { Style::Warning } else { Style::Good };
        Text::styled(style, self.to_string())
    }
}
