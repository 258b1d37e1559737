//! The Skat list.

use rhai::Dynamic;

use super::answers::payments;
use crate::builtins::values::list_of;
use crate::builtins::{Call, CallResult, Given, Record, RecordType, builtins, tabular};
use crate::games::skat::{CalledGame, Score};
use crate::report::{PROSE_WIDTH, Text};
use crate::track::columns::Viewpoint;
use crate::track::skat_list::{Entered, Reported, Scoring, SkatList};

builtins! {
    /// Starts a new Skat list for three or four players. The first name deals first. The option
    /// `scoring` is "tournament" (if absent), or "plain" for a list without the bonuses.
    skat_table("names", "options?"), keys: &[&["scoring"]];
    > r#"skat_table(["Ann", "Ben", "Cy"]).next_dealer"#
    > r#"(:next-dealer (skat-table ["Ann" "Ben" "Cy"]))"# = r#""Ann""#
    |call| {
        call.given(0).list()?;
        let names = call.given(0).each(|name| name.text())?;
        let scoring =
            call.given(1).keyed()?.get("scoring").maybe(scoring_named)?.unwrap_or_default();
        Ok(Record::of(call.keeper().start_skat_list(&names, scoring)?.value))
    };

    /// Enters a game on the list, as a `skat_score`, as it is called, or as its value, which is
    /// negative if it was lost.
    skat_game("declarer", "score");
    > r#"skat_table(["Ann", "Ben", "Cy"]); skat_game("Ben", 48).totals.Ben"#
    > r#"(do (skat-table ["Ann" "Ben" "Cy"]) (:Ben (:totals (skat-game "Ben" 48))))"# = "98"
    |call| Ok(Record::of(call.keeper().add_skat_game(Some(&reported(call, 0, None)?))?.value));

    /// Enters a game on which nobody bid. It scores nothing and moves the deal on.
    passed_in();
    > r#"skat_table(["Ann", "Ben", "Cy"]); passed_in().next_dealer"#
    > r#"(do (skat-table ["Ann" "Ben" "Cy"]) (:next-dealer (passed-in)))"# = r#""Ben""#
    |call| Ok(Record::of(call.keeper().add_skat_game(None)?.value));

    /// Puts another game in the place of one on the latest list, and gives the list. With an empty
    /// declarer and score, it becomes one that was passed in. A call without a bid keeps the one
    /// that its declarer had made, unless that is all that it changes.
    edit_skat_game("number", "declarer", "score");
    > r#"skat_table(["Ann", "Ben", "Cy"]); passed_in(); edit_skat_game(1, "Cy", "Null").games[0].value"#
    > r#"(do (skat-table ["Ann" "Ben" "Cy"]) (passed-in) (-> (edit-skat-game 1 "Cy" "Null") :games first :value))"#
    = "23"
    |call| {
        let is_passed_in = call.given(1).value.is_unit() && call.given(2).value.is_unit();
        let number = call.given(0).int()?;
        let row = usize::try_from(number).ok();
        let game = if is_passed_in { None } else { Some(reported(call, 1, row)?) };
        Ok(Record::of(call.keeper().edit_skat_game(number, game.as_ref())?.value))
    };

    /// Removes a game from the latest list, and gives the list. The later games move up.
    delete_skat_game("number");
    > r#"skat_table(["Ann", "Ben", "Cy"]); passed_in(); delete_skat_game(1).next_dealer"#
    > r#"(do (skat-table ["Ann" "Ben" "Cy"]) (passed-in) (:next-dealer (delete-skat-game 1)))"#
    = r#""Ann""#
    |call| Ok(Record::of(call.keeper().delete_skat_game(call.given(0).int()?)?.value));

    /// The payments (`from`, `to`, `amount`) that settle the latest Skat list, or an earlier one,
    /// at this stake for a point. Everyone pays everyone the difference of their `points`.
    skat_settle("stake", "number?"), is_pure: true, result: List(Kind::Payment);
    > r#"skat_table(["Ann", "Ben", "Cy"]); skat_game("Ann", 48); skat_settle(0.01)[0].amount"#
    > r#"(do (skat-table ["Ann" "Ben" "Cy"]) (skat-game "Ann" 48) (:amount (first (skat-settle 0.01))))"#
    = "0.48"
    |call| payments(&list(call, 1)?.winnings(call.given(0).money()?)?);

    /// The latest Skat list, or an earlier one: its `number`, `date`, `players`, `scoring`, `games`
    /// with what was `called` and the running `totals`, and `next_dealer`.
    skat_list("number?"), is_pure: true;
    > r#"skat_table(["Ann", "Ben", "Cy"]); skat_game("Cy", -54); skat_list().games[0].value"#
    > r#"(do (skat-table ["Ann" "Ben" "Cy"]) (skat-game "Cy" -54) (-> (skat-list) :games first :value))"#
    = "-54"
    |call| Ok(Record::of(list(call, 0)?));

    /// The players of the latest Skat list, or an earlier one, from first to last: `rank`,
    /// `player`, `won`, `lost`, `points` and `total`.
    skat_standings("number?"), is_pure: true, result: List(Kind::Standing);
    > r#"skat_table(["Ann", "Ben", "Cy"]); skat_game("Ann", -54); skat_standings().map(|p| p.total)"#
    > r#"(do (skat-table ["Ann" "Ben" "Cy"]) (skat-game "Ann" -54) (map :total (skat-standings)))"#
    = "[40, 40, -104]"
    |call| Ok(list_of(&list(call, 0)?.standings(), tabular::plain_record));

    /// Every Skat list in the log, oldest first: its `number`, `date` and `players`, and how many
    /// `games` it has.
    skat_lists(), is_pure: true, result: List(Kind::SkatList);
    > r#"skat_table(["Ann", "Ben", "Cy"]); skat_lists()[0].number"#
    > r#"(do (skat-table ["Ann" "Ben" "Cy"]) (:number (first (skat-lists))))"# = "1"
    |call| Ok(list_of(&call.log().skat_lists()?, tabular::plain_record));
}

fn list(call: &Call, index: usize) -> CallResult<SkatList> {
    Ok(call.log().skat_list(call.given(index).maybe(Given::int)?)?)
}

fn scoring_named(given: Given) -> CallResult<Scoring> {
    let name = given.text()?;
    let found = Scoring::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| given.wrong("\"tournament\" or \"plain\""))
}

/// The declarer in this argument, and the score in the next. `row` is the game that it corrects.
fn reported(call: &Call, index: usize, row: Option<usize>) -> CallResult<Reported> {
    let declarer = call.given(index).text()?;
    let score = call.given(index + 1).value;
    if let Ok(said) = score.as_immutable_string_ref() {
        let tongue = call.context.tongue;
        let old = match row {
            Some(row) => call.log().skat_list(None)?.call_of(row, &declarer),
            None => None,
        };
        let called = match old {
            Some(old) => old.corrected_to(&said, tongue)?,
            None => CalledGame::parse(&said, tongue)?,
        };
        return Ok(Reported::scored(declarer, &called.score(tongue)?));
    }
    let record = score.read_lock::<Record>();
    if let Some(score) = record.as_ref().and_then(|record| record.behind::<Score>()) {
        return Ok(Reported::scored(declarer, score));
    }
    let of_record = record.and_then(|record| record.field("value"));
    let value = of_record.as_ref().unwrap_or(score).as_int();
    let value =
        value.map_err(|_| call.given(index + 1).wrong("a skat_score, a call or a game's value"))?;
    Ok(Reported { declarer, value, call: None })
}

impl RecordType for SkatList {
    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let mut fields = tabular::entries(self, &Viewpoint::default());
        fields.retain(|(key, _)| *key != "games");
        fields.push(("games", list_of(self.lines(), |line| tabular::plain_record(&line))));
        fields.push(("next_dealer", self.next_dealer().into()));
        fields
    }

    fn view(&self) -> Text {
        self.to_text(1, PROSE_WIDTH)
    }
}

impl RecordType for Entered {
    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let mut fields = tabular::entries(self, &Viewpoint::default());
        fields.push(("next_dealer", self.next_dealer().into()));
        fields
    }

    fn view(&self) -> Text {
        self.to_text()
    }
}
