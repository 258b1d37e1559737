//! Poker: cards, hands, ranges and equity.

use rhai::Dynamic;

use super::track::hand_cards::begins_with_two_cards;
use super::values::{cards_of, count, list_of, map_of};
use super::{Call, CallResult, Given, Record, RecordType, bail, builtins, tabular};
use crate::games::cards::Card;
use crate::games::poker::equity::{Method, Player, equity};
use crate::games::poker::hand::{BestHand, outs};
use crate::games::poker::range::{self, Combo};
use crate::games::poker::{cards_in, deck, icm, read_cards, set_of};
use crate::report::{Style, Text, count_of, fixed};

builtins! {
    /// The best five of five to seven cards, or of hole cards and a board; with four hole cards, by
    /// Omaha's rule. It has a `kind`, its `cards`, and a `strength` from 1 to 7,462, and compares
    /// with `<` and `==`.
    best_hand("cards", "board?"), is_pure: true;
    > r#"best_hand("Ah Kd Kc 7s 7d 2c")"# > r#"(best-hand "Ah Kd Kc 7s 7d 2c")"#
    = "two pair, kings and sevens"
    |call| {
        let board = call.given(1).poker_cards()?;
        let hand = match call.given(0).as_text().as_deref().and_then(|it| it.split_once('|')) {
            Some((hole, rest)) if begins_with_two_cards(rest) => bail!(
                "the two cards after the bar may be a player's or a part of the board: write a whole \
                 board, as in \"{}| Qh 7c 2d\", and ask once for each player", hole
            ),
            Some((hole, rest)) => BestHand::of(&read_cards(hole)?, &[read_cards(rest)?, board].concat())?,
            None => BestHand::of(&call.given(0).poker_cards()?, &board)?,
        };
        let place = format!("{} of the 7,462 different hands are better", 7462 - hand.strength());
        call.explain(|| Text::join([hand.view(), Text::plain(place)], "\n"))?;
        Ok(Record::of(hand))
    };

    /// The hands of a range such as "QQ+, AKs, A5s-A2s:0.5", but for those with a dead card. Each
    /// has its `cards` and its `weight`.
    combos("range", "dead?"), is_pure: true, result: AnyList;
    > r#"combos("QQ+, AK", "As").len()"# > r#"(count (combos "QQ+, AK" "As"))"# = "27"
    |call| {
        let mut combos = call.given(0).range()?;
        let dead = set_of(&call.given(1).poker_cards()?)?;
        let named = combos.len();
        combos.retain(|combo| combo.cards & dead == 0);
        let working = format!("{}, less {} with a dead card", count_of(named, "hand"), named - combos.len());
        call.explain(|| Text::plain(working))?;
        Ok(list_of(combos, Record::of))
    };

    /// Each player's chance to `win` and to `tie`, and their `equity`: the share of the pot. Give two
    /// hands or ranges, or a list of two to nine, and then any board, or a map of `board` and `dead`.
    /// The `error` is 0 if the answer is exact, and else the standard error of a sample.
    equity("hand", "other?", "board?"), is_pure: true,
        result: List(Kind::Equity), keys: &[&["board", "dead"]];
    > r#"equity("AKs", "QQ+,AK", "Qh 7c 2d").map(|p| round_to(p.equity, 3))"#
    > r#"(map #(round-to (:equity %) 3) (equity "AKs" "QQ+,AK" "Qh 7c 2d"))"# = "[0.3, 0.7]"
    equities;

    /// The next cards after which the hand is ahead of the other, on a board of three or four.
    outs("hand", "other", "board"), is_pure: true, result: AnyList;
    > r#"outs("Ah 5h", "Ks Kd", "Qh 7h 2c").len()"#
    > r#"(count (outs "Ah 5h" "Ks Kd" "Qh 7h 2c"))"# = "12"
    |call| {
        let [hand, other, board] = [0, 1, 2].map(|index| call.given(index).poker_cards());
        let outs = outs(&hand?, &other?, &board?)?;
        let line = |(card, hand): &(Card, BestHand)| card.to_text().with(Style::Plain, format!(" makes {hand}"));
        call.explain(|| Text::join(outs.iter().map(line), "\n"))?;
        Ok(list_of(outs, |(card, _)| card.to_string().into()))
    };

    /// What each tournament stack is worth of the prizes, the first prize first, by the Independent
    /// Chip Model. It takes up to 20 players.
    icm("stacks", "prizes"), is_pure: true, result: AnyList;
    > "icm([3000, 1000], [70, 30])" > "(icm [3000 1000] [70 30])" = "[60.0, 40.0]"
    |call| {
        let stacks = call.given(0).numbers()?;
        let prizes = call.given(1).numbers()?;
        let places = icm::places(&stacks, prizes.len())?;
        let line = |(stack, chances): (&f64, &Vec<f64>)| {
            let terms = chances.iter().zip(&prizes).map(|(it, prize)| format!("{}% of {prize}", fixed(100.0 * it, 1)));
            Text::plain(format!("a stack of {stack}: {}", terms.into_iter().collect::<Vec<_>>().join(" + ")))
        };
        call.explain(|| Text::join(stacks.iter().zip(&places).map(line), "\n"))?;
        Ok(list_of(places, |it| it.iter().zip(&prizes).fold(0.0, |sum, (a, b)| sum + a * b).into()))
    };

    /// A card's `rank` and `suit` as the log spells them, and its `value` from 2 to 14.
    card("card"), is_pure: true;
    > r#"card("Td")"# > r#"(card "Td")"# = r#"#{"rank": "10", "suit": "D", "value": 10}"#
    |call| match call.given(0).poker_cards()?[..] {
        [Card { rank, suit }] => Ok(map_of([
            ("rank", rank.label().into()),
            ("suit", suit.name()[..1].into()),
            ("value", count(rank as usize + 2)),
        ])),
        _ => Err(call.given(0).wrong("one card, as in \"Td\"")),
    };

    /// All 52 cards, from the aces down.
    deck(), is_pure: true, result: AnyList;
    > "deck().len()" > "(count (deck))" = "52"
    |_| Ok(cards_of(&deck()));
}

impl Given<'_> {
    fn combo(self) -> Option<Combo> {
        self.value.read_lock::<Record>()?.behind().copied()
    }

    /// A text of cards, a `card`, a hand of `combos`, or a list of those.
    pub(super) fn poker_cards(self) -> CallResult<Vec<Card>> {
        let read = |given: Given| match (given.combo(), given.as_text()) {
            (Some(combo), _) => Ok(cards_in(combo.cards)),
            (_, Some(text)) => Ok(read_cards(&text)?),
            _ if given.value.is_map() => {
                let card = given.value.as_map_ref().map_err(|_| given.wrong("a card"))?;
                let text =
                    card.get("rank").zip(card.get("suit")).ok_or_else(|| given.wrong("a card"))?;
                Ok(read_cards(&format!("{}{}", text.0, text.1))?)
            }
            _ => Err(given.wrong("cards, as in \"As Td\" or [\"As\", \"Td\"]")),
        };
        Ok(self.each(read)?.concat())
    }

    /// The cards of a list that has one in each place.
    fn single_cards(self) -> Option<Vec<Card>> {
        let length = self.value.as_array_ref().ok()?.len();
        self.poker_cards().ok().filter(|cards| cards.len() == length && length > 0)
    }

    /// A range's text, a hand, or a list of those.
    fn range(self) -> CallResult<Vec<Combo>> {
        crate::guard::check()?;
        Ok(match (self.combo(), self.as_text(), self.single_cards().as_deref()) {
            (Some(combo), ..) => vec![combo],
            (_, Some(text), _) if are_loose_cards(&text) => {
                bail!(
                    "{text} is no hand: hold'em has two cards and Omaha four, and a range has commas"
                )
            }
            (_, Some(text), _) => range::read(&text)?,
            (.., Some(cards @ [_, _])) => vec![Combo { cards: set_of(cards)?, weight: 1.0 }],
            (.., None) if self.value.is_array() => {
                range::tidied(self.each(|it| it.range())?.concat())
            }
            _ => return Err(self.wrong("a hand or a range, as in \"As Kd\" or \"QQ+, AK\"")),
        })
    }

    /// Four cards, and whether they could also be a range of two hands, as "AsKs AhKh" could.
    fn omaha_hand(self) -> Option<(Vec<Card>, bool)> {
        let Some(text) = self.as_text() else {
            return self.single_cards().filter(|it| it.len() == 4).map(|it| (it, false));
        };
        let cards = read_cards(&text).ok().filter(|cards| cards.len() == 4)?;
        let words = text.split([' ', ',']).filter(|word| !word.is_empty());
        let are_pairs = words.map(read_cards).all(|cards| cards.is_ok_and(|it| it.len() == 2));
        (!(are_pairs && text.contains(','))).then_some((cards, are_pairs))
    }
}

/// Whether the text is more than four cards, each by itself.
fn are_loose_cards(text: &str) -> bool {
    let is_card = |word: &str| read_cards(word).is_ok_and(|it| it.len() == 1);
    !text.contains(',')
        && text.split_whitespace().count() > 4
        && text.split_whitespace().all(is_card)
}

fn players(given: &[Given]) -> CallResult<Vec<Player>> {
    let fours: Vec<_> = given.iter().map(|it| it.omaha_hand()).collect();
    let is_omaha = fours.iter().flatten().any(|(_, could_be_range)| !could_be_range);
    if !is_omaha && fours.iter().all(Option::is_some) && !fours.is_empty() {
        let how = "write AsKsAhKh for the one, and AsKs,AhKh for the other";
        bail!("each player's cards may be an Omaha hand or a range of two hands: {how}");
    }
    let player = |(given, four): (&Given, Option<(Vec<Card>, bool)>)| {
        let range = match four.filter(|_| is_omaha) {
            Some((cards, _)) => vec![Combo { cards: set_of(&cards)?, weight: 1.0 }],
            None => given.range()?,
        };
        let name = match (given.as_text(), &range[..]) {
            (Some(text), _) => text.into(),
            (_, [only]) => only.name(),
            _ => count_of(range.len(), "hand"),
        };
        Ok(Player { name, range })
    };
    given.iter().zip(fours).map(player).collect()
}

fn equities(call: &Call) -> CallResult {
    let first = call.given(0);
    let second = call.given(1);
    // A list is a single player if it is cards or a range, or if the second argument is no board.
    let is_board = second.value.is_map() || second.poker_cards().is_ok_and(|it| it.len() != 2);
    let list = first.value.as_array_ref().ok().filter(|items| {
        let is_range =
            items.iter().all(|item| first.with_value(item).combo().is_some()) && !is_board;
        call.optional(2).is_none() && first.single_cards().is_none() && !is_range
    });
    let (given, table) = match &list {
        Some(items) => {
            (items.iter().enumerate().map(|(at, it)| first.item(at, it)).collect(), second)
        }
        None => (vec![first, second], call.given(2)),
    };

    if list.is_none() && is_hand(table) {
        bail!(
            "the third argument is the board, of 3 to 5 cards; for more than two players, give them \
             all in one list"
        );
    }
    refuse_two_readings(first, second, list.is_some())?;

    let players = players(&given)?;
    let (board, dead) = match table.value.is_map().then(|| table.keyed()).transpose()? {
        Some(map) => (map.get("board").poker_cards()?, map.get("dead").poker_cards()?),
        None => (table.named("board").poker_cards()?, Vec::new()),
    };
    let (results, method) = equity(&players, &board, &dead)?;
    call.explain(|| working(&players, method))?;
    Ok(list_of(&results, tabular::plain_record))
}

/// Whether it is one hold'em player: a range, or two cards.
fn is_hand(given: Given) -> bool {
    match (given.poker_cards(), given.as_text()) {
        (Ok(cards), _) => cards.len() == 2,
        (_, Some(text)) => range::read(&text).is_ok(),
        _ => false,
    }
}

/// Whether it is a list whose items may be several players, or the parts of one player's range.
fn is_players_or_range(given: Given) -> bool {
    let Ok(items) = given.value.as_array_ref() else { return false };
    let items: Vec<Given> = items.iter().map(|item| given.with_value(item)).collect();

    // What `combos` gives is a range.
    let are_combos = items.iter().all(|item| item.combo().is_some());
    items.len() > 1 && !are_combos && given.single_cards().is_none() && given.range().is_ok()
}

/// `has_list` is whether the first argument is taken for the list of all players.
fn refuse_two_readings(first: Given, second: Given, has_list: bool) -> CallResult<()> {
    // "QhQd,JcJd" after a list is a range, or else a board of four.
    let is_range_or_board = has_list
        && second.as_text().is_some()
        && second.poker_cards().is_ok_and(|cards| cards.len() == 4)
        && second.omaha_hand().is_none();
    if is_range_or_board {
        bail!(
            "the second argument may be a board or a range of two hands: write a board as in \
             \"Qh Qd Jc Jd\", and give all the players in one list"
        );
    }

    if is_players_or_range(second) || (!has_list && is_players_or_range(first)) {
        bail!(
            "a list of hands may be several players or one player's range: give all the players in \
             one list, as in equity([\"AsKs\", \"QhQd\", \"JcJd\"]), or the range as one text, as in \
             equity(\"AsKs\", \"QhQd,JcJd\")"
        );
    }
    Ok(())
}

fn working(players: &[Player], method: Method) -> Text {
    let size = |it: &Player| format!("{}: {}", it.name, count_of(it.range.len(), "hand"));
    let method = match method {
        Method::Exact { deals, boards } => {
            let deals = count_of(deals as usize, "deal");
            let boards = count_of(boards as usize, "board");
            format!("{deals} in which no card is twice\neach with {boards}: all are counted")
        }
        Method::Sampled { trials } => {
            format!("too many deals to count, so a sample of {}", count_of(trials as usize, "deal"))
        }
    };
    let formula = "equity = win + the shares of the tied pots".to_owned();
    Text::join(players.iter().map(size).chain([method, formula]).map(Text::plain), "\n")
}

impl RecordType for BestHand {
    fn text(&self) -> String {
        self.to_string()
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        vec![
            ("kind", self.kind().into()),
            ("cards", cards_of(&self.cards())),
            ("strength", count(self.strength())),
        ]
    }

    fn rank(&self) -> Option<usize> {
        Some(self.strength())
    }

    fn view(&self) -> Text {
        let cards = Text::join(self.cards().into_iter().map(Card::to_text), " ");
        Text::join([Text::styled(Style::Strong, self.text()), cards], "  ")
    }
}

impl RecordType for Combo {
    fn view(&self) -> Text {
        Text::plain(self.name())
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        vec![("cards", cards_of(&cards_in(self.cards))), ("weight", self.weight.into())]
    }
}

/// The grid of a list that holds the hands of a range.
pub fn grid(items: &[Dynamic]) -> Option<Text> {
    let combos: Option<Vec<Combo>> =
        items.iter().map(|it| it.read_lock::<Record>()?.behind().copied()).collect();
    combos.filter(|combos| !combos.is_empty()).map(|combos| range::grid(&combos))
}
