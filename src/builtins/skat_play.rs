//! How Skat hands play out: the solver, and the advice that is built on it.

use rhai::Dynamic;

use super::skat::game_named;
use super::values::{list_of, map_of};
use super::{Call, CallResult, Given, Record, RecordType, bail, builtins, tabular};
use crate::games::cards::{Card, names};
use crate::games::skat::advice::Advice;
use crate::games::skat::{Game, Hand, OpenGame, Solver, TO_WIN, deck};
use crate::phrases::Tongue;
use crate::report::Text;
use crate::track::columns::Viewpoint;

const SEATS: [[&str; 2]; 3] =
    [["forehand", "vorhand"], ["middlehand", "mittelhand"], ["rearhand", "hinterhand"]];

builtins! {
    /// Which game to play with ten cards, how high to bid, and why. It has `game` (empty for a
    /// pass), `hand`, `ouvert`, `bid`, the `chance` to win, the `risk` that the skat makes it an
    /// overbid, and the other `options`. The option `seat` is forehand, middlehand (if absent) or
    /// rearhand.
    skat_advice("cards", "options?"), is_pure: true, keys: &[&["seat"]];
    > r#"skat_advice("JC JS AC 10C AS 10S AH 10H AD 10D", #{seat: "forehand"}).game"#
    > r#"(:game (skat-advice "JC JS AC 10C AS 10S AH 10H AD 10D" {:seat "forehand"}))"#
    = r#""grand""#
    |call| {
        let seat = call.given(1).keyed()?.get("seat").maybe(seat_named)?.unwrap_or(1);
        let advice = Advice::on(Hand::of_ten(&call.given(0).cards()?)?, seat)?;
        Ok(Record::of(Advised(advice, call.context.tongue)))
    };

    /// How a game ends when all see every card and play their best: `won` and, but for Null, the
    /// declarer's `points` with the skat. The map has `hands` (forehand first, who leads), `skat`,
    /// `declarer` (0 to 2) and `game`.
    skat_solve("deal"), is_pure: true, keys: &[&["hands", "skat", "declarer", "game"]];
    > r#"skat_solve(deal(7) + #{declarer: 0, game: "null"}).won"#
    > r#"(:won (skat-solve (assoc (deal 7) :declarer 0 :game "null")))"# = "false"
    solve;
}

fn seat_named(given: Given) -> CallResult<usize> {
    let name = given.label().map(|name| names::folded(name.trim())).unwrap_or_default();
    let seat =
        (0..).zip(SEATS).find(|(seat, names)| names.contains(&&*name) || name == format!("{seat}"));
    Ok(seat.ok_or_else(|| given.wrong("forehand, middlehand or rearhand, or 0 to 2"))?.0)
}

fn solve(call: &Call) -> CallResult {
    let deal = call.given(0).keyed()?;
    let hands = deal.get("hands").each(|hand| hand.cards())?;
    let skat = deal.get("skat").maybe(Given::cards)?;
    let declarer = deal.get("declarer").maybe(seat_named)?;
    let [first, second, third] = &hands[..] else {
        bail!("`hands` must be a list of three hands, forehand first, but it has {}", hands.len());
    };
    if let Some((hand, [seat, _])) = hands.iter().zip(SEATS).find(|(hand, _)| hand.len() != 10) {
        bail!("each hand has 10 cards, but {seat} has {}", hand.len());
    }
    let held = hands.concat();
    let skat: Vec<Card> =
        skat.unwrap_or_else(|| deck().into_iter().filter(|card| !held.contains(card)).collect());
    Hand::new(&[&held[..], &skat].concat())
        .map_err(|error| error.to_string().replace("the hand", "the deal"))?;
    if skat.len() != 2 {
        bail!("the skat has 2 cards, not {}", skat.len());
    }
    let open = OpenGame {
        game: game_named(deal.get("game"))?,
        hands: [first, second, third],
        declarer: declarer.ok_or("`declarer` is missing: give 0 for forehand, 1 or 2")?,
    };
    let mut solver = Solver::default();
    if open.game == Game::Null {
        return Ok(map_of([("won", solver.wins_null(&open)?.into())]));
    }
    let points = solver.points(&open)? + skat.iter().map(|card| card.points()).sum::<i32>();
    Ok(map_of([("won", (points >= TO_WIN).into()), ("points", i64::from(points).into())]))
}

struct Advised(Advice, Tongue);

impl RecordType for Advised {
    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let Advice { best, options, .. } = &self.0;
        let mut fields = tabular::entries(best, &Viewpoint::default());
        if !best.is_worth_playing() {
            let pass = [Dynamic::UNIT, false.into(), false.into(), Dynamic::ZERO];
            fields.splice(..pass.len(), ["game", "hand", "ouvert", "bid"].into_iter().zip(pass));
        }
        let declined = Some(best).filter(|best| !best.is_worth_playing() && best.is_plausible());
        let others = declined.into_iter().chain(options);
        fields.push(("options", list_of(others, tabular::plain_record)));
        fields
    }

    fn view(&self) -> Text {
        self.0.to_text(self.1)
    }
}
