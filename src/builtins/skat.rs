//! Skat by the official rules: scores, deals and odds.

use rhai::Dynamic;

use super::tabular::plain_record;
use super::values::list_of;
use super::{Call, CallResult, Given, Record, RecordType, bail, builtins};
use crate::games::skat::{self, Deal, Game, Played, Score, bid_odds, bids};
use crate::report::Text;
use crate::suggest::nearest;

const CARDS_WITH_SKAT: usize = 12;

builtins! {
    /// What a played game scores by the official rules, with the fields `value`, `matadors`, `won`
    /// and `overbid`. Give it as it is called, in English or German, such as "Pik mit 2 Hand
    /// verloren". Or give a map with `game`, `cards` or `matadors`, and `points` or `won`; and
    /// perhaps `tricks`, `bid`, `hand`, `ouvert`, `schneider_announced` and `schwarz_announced`.
    skat_score("game"), is_pure: true,
        keys: &[&["game", "cards", "matadors", "points", "won", "tricks", "bid"],
            &["hand", "ouvert", "schneider_announced", "schwarz_announced"]];
    > r#"skat_score("Clubs with 2 Hand").value"#
    > r#"(:value (skat-score "Clubs with 2 Hand"))"# = "48"
    |call| {
        let tongue = call.context.tongue;
        Ok(Record::of(match call.given(0).text() {
            Ok(said) => skat::CalledGame::parse(&said, tongue)?.score(tongue)?,
            Err(_) if call.given(0).value.is_map() => played(call)?.score_in(tongue)?,
            Err(_) => return Err(call.given(0).wrong("a call such as \"Spades with 2\", or a map")),
        }))
    };

    /// The ladder of bids: every value that a Skat game can have.
    bids(), is_pure: true, result: AnyList;
    > "bids().extract(0, 5)" > "(take 5 (bids))" = "[18, 20, 22, 23, 24]"
    |_| Ok(list_of(bids(), |bid| i64::from(bid).into()));

    /// Three Skat `hands` and the `skat`, from a fair shuffle. A seed always gives the same cards.
    deal("seed?"), is_pure: true, result: One(Kind::Deal);
    > "deal(7).hands[0][0]" > "(ffirst (:hands (deal 7)))" = r#""JH""#
    |call| {
        let deal = match call.optional(0) {
            Some(seed) => Deal::seeded(seed.int()?.cast_unsigned()),
            None => Deal::shuffled(&mut call.context.random.borrow_mut()),
        };
        Ok(plain_record(&deal))
    };

    /// How often `game_value` gives each `bid` over all hands that hold these cards: the exact
    /// number of `hands` and their `chance`, most frequent first.
    bid_odds("cards?"), is_pure: true, result: List(Kind::Odds);
    > "bid_odds([])[0].hands" > "(:hands (first (bid-odds [])))" = "58827972"
    |call| Ok(list_of(&bid_odds(&call.given(0).cards()?)?, plain_record));
}

fn played(call: &Call) -> CallResult<Played> {
    let map = call.given(0).keyed()?;
    let mut played = Played::new(game_named(map.get("game"))?);
    played.hand = map.is_set("hand")?;
    played.ouvert = map.is_set("ouvert")?;
    played.schneider_announced = map.is_set("schneider_announced")?;
    played.schwarz_announced = map.is_set("schwarz_announced")?;
    played.bid = map.get("bid").maybe(Given::small_int)?.unwrap_or(played.bid);
    played.points = map.get("points").maybe(Given::small_int)?;
    played.tricks = map.get("tricks").maybe(Given::small_int)?;
    played.won = map.get("won").maybe(Given::bool)?;
    let cards = map.get("cards").maybe(Given::cards)?;
    let called = map.get("matadors").maybe(Given::small_int)?;
    let counted = cards.as_ref().map(|cards| played.game.matadors(cards)).transpose()?;
    if let Some(count) = cards.map(|cards| cards.len()).filter(|count| *count != CARDS_WITH_SKAT) {
        bail!("`cards` must be the declarer's 12, the skat included, not {count}");
    }
    played.matadors = match (counted, called) {
        (Some(counted), Some(called)) if counted != called => {
            bail!("the cards give {counted} matadors, not {called}: leave out one of the two")
        }
        (None, None) if played.game != Game::Null => {
            bail!(
                "give the declarer's twelve `cards`, or the `matadors` (negative for \"without\")"
            )
        }
        (counted, called) => counted.or(called).unwrap_or(0),
    };
    Ok(played)
}

pub fn game_named(given: Given) -> CallResult<Game> {
    let typed = given
        .maybe(Given::text)?
        .ok_or("`game` is missing: give clubs, spades, hearts, diamonds, grand or null")?;
    let names = Game::ALL.map(|game| game.to_string().to_lowercase());
    match (Game::named(&typed), nearest(&typed, &names)) {
        (Some(game), _) => Ok(game),
        (None, Some(near)) => bail!("there is no game {typed:?}; did you mean {near:?}?"),
        (None, None) => Err(given.wrong(&format!("one of {}", names.join(", ")))),
    }
}

impl RecordType for Score {
    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        vec![
            ("value", i64::from(self.value).into()),
            ("matadors", i64::from(self.matadors).into()),
            ("won", self.won.into()),
            ("overbid", self.overbid.into()),
        ]
    }

    fn view(&self) -> Text {
        self.working.clone()
    }
}
