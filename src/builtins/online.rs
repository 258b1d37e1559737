//! The hands that a poker room has written down.

use std::borrow::Cow;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use jiff::tz::TimeZone;
use rhai::Dynamic;

use super::{Call, CallResult, Given, Stream, builtins, tabular};
use crate::games::cards::Card;
use crate::histories::{
    self, Findings, HandGrouping, HandStats, HandTally, OnlineHand, PlayedFor, ReadOptions, Reader,
};
use crate::report::{Console, count_of};
use crate::track::columns::Datum::{self, Empty, Number, Truth, Whole};
use crate::track::columns::data::{count, number, text, written};
use crate::track::columns::{Format, columns};
use crate::track::time::Moment;
use crate::track::words::{choices, keyword, quoted};
use crate::track::{Amount, Cards, Currency, Money};

const OPTIONS: &[&[&str]] = &[&["player", "currency"]];

builtins! {
    /// Your hands from PokerStars or GGPoker, in a file, a folder or a zip, one at a time as with
    /// `lines`. Each has `site`, `round`, `date`, `start`, `table`, `game`, `stakes`, `big_blind`,
    /// `tournament`, `position`, `cards`, `board`, `against`, `put_in`, `pot`, `net`, `worth`,
    /// `vpip`, `pfr` and `showdown`. The option `player` names whose hands they are, and `currency`
    /// keeps only the cash hands in one.
    read_hands("path", "options?"), keys: OPTIONS;
    > "for folder in args() { for hand in read_hands(folder) { print(hand.net) } }"
    > "(doseq [folder (args), hand (read-hands folder)] (println (:net hand)))" = ""
    read_hands;

    /// The figures of the cash hands that `read_hands` gives: `hands`, `net`, `worth`, `bb_per_100`,
    /// `vpip`, `pfr`, `three_bet`, `wtsd`, `wsd` and the currencies that were `converted`. With a
    /// key, a list of them for each "position", "stakes", "game", "site", "date" or "month".
    hand_stats("path", "key?", "options?"), is_pure: true, keys: OPTIONS;
    > r#"args().map(|folder| hand_stats(folder, "position"))"#
    > r#"(map #(hand-stats % "position") (args))"# = "[]"
    hand_stats;
}

fn read_hands(call: &Call) -> CallResult {
    let reading = RefCell::new(Reading::begin(call, call.given(1))?);
    let zone = zone(call);

    Ok(Dynamic::from(Stream::new(move || {
        let Some(hand) = reading.borrow_mut().next_hand()? else { return Ok(None) };
        let start = Moment::at(hand.time, &zone);
        Ok(Some(tabular::plain_record(&ReadHand { hand, start })))
    })))
}

fn hand_stats(call: &Call) -> CallResult {
    // The options need no key before them.
    let has_no_key = call.given(1).value.is_map() && call.optional(2).is_none();
    let grouping = if has_no_key { None } else { call.given(1).maybe(grouping)? };
    let mut reading = Reading::begin(call, call.given(if has_no_key { 1 } else { 2 }))?;

    let mut tally = HandTally::new(grouping, zone(call));
    let mut for_play_money = 0;
    while let Some(hand) = reading.next_hand()? {
        for_play_money += usize::from(hand.played_for == PlayedFor::PlayMoney);
        tally.add(&hand)?;
    }
    if for_play_money > 0 {
        let hands = count_of(for_play_money, "hand");
        call.context.console.warn(&format!("left out {hands} for play money"));
    }

    let groups = tally.finish(&*call.log().exchange()?).map_err(in_words)?;
    let Some(grouping) = grouping else {
        let whole = groups.into_iter().next().map(|(_, stats)| stats);
        return Ok(tabular::plain_record(&whole.unwrap_or_default()));
    };

    let mut records = Vec::new();
    for (group, stats) in groups {
        let label = group.map(|group| group.to_string()).unwrap_or_default();
        records.push(tabular::with(tabular::plain_record(&stats), grouping.name(), label));
    }
    Ok(records.into())
}

fn grouping(key: Given) -> CallResult<HandGrouping> {
    let name = key.text()?;
    let found = HandGrouping::ALL.into_iter().find(|it| it.name() == keyword(&name));
    found.ok_or_else(|| {
        let way_out = choices(&name, &HandGrouping::ALL.map(HandGrouping::name));
        format!("hands cannot be grouped by {}: {way_out}", quoted(&name)).into()
    })
}

fn zone(call: &Call) -> TimeZone {
    call.context.platform.clock.now().time_zone().clone()
}

/// A [`Reader`] that tells at its end what it has left out.
struct Reading {
    /// None once it has ended, well or badly.
    reader: Option<Reader>,
    path: PathBuf,
    player: Option<String>,
    currency: Option<Currency>,
    console: Rc<dyn Console>,
}

impl Reading {
    fn begin(call: &Call, options: Given) -> CallResult<Self> {
        let path = PathBuf::from(call.given(0).text()?);
        let options = options.keyed()?;
        let player = options.get("player").maybe(Given::label)?;
        let currency = options.get("currency").maybe(Given::currency)?;

        let options = ReadOptions {
            player: player.clone(),
            zone: zone(call),
            wants_worth: true,
            wants_summaries: false,
        };
        let reader =
            Reader::open(&call.context.platform.files, &path, options).map_err(in_words)?;
        let console = Rc::clone(&call.context.console);
        Ok(Self { reader: Some(reader), path, player, currency, console })
    }

    fn next_hand(&mut self) -> Result<Option<OnlineHand>, String> {
        while let Some(reader) = &mut self.reader {
            match reader.next_hand() {
                Ok(Some(hand)) if self.currency.is_some_and(|it| hand.currency() != Some(it)) => {}
                Ok(Some(hand)) => return Ok(Some(hand)),
                Ok(None) => break,
                Err(error) => {
                    self.reader = None;
                    return Err(in_words(error));
                }
            }
        }

        if let Some(reader) = self.reader.take() {
            self.tell(&reader.finish())?;
        }
        Ok(None)
    }

    fn tell(&self, findings: &Findings) -> Result<(), String> {
        if let Some(refusal) = findings.refusal(Path::new(&self.path)) {
            return Err(refusal);
        }

        for left_out in &findings.left_out {
            self.console.warn(&format!("left out {left_out}"));
        }
        if findings.hands == 0 && findings.passed_over > 0 {
            self.console.warn(&match &self.player {
                _ if findings.passed_over == findings.unwanted_summaries => {
                    "there are no hands here, only tournament summaries: import_hands puts those \
                     into the log"
                        .into()
                }
                Some(player) => format!("{} played in none of these hands", quoted(player)),
                None => "no hand here was dealt to you: for watched ones, name a `player`".into(),
            });
        }
        Ok(())
    }
}

/// With the way out that a script has.
fn in_words(error: histories::Error) -> String {
    match &error {
        histories::Error::SeveralHeroes { names, .. } => format!(
            "{error}; say whose you want: the scripts leaks and all_in take the name after the \
             folder, and a function takes an option, as in #{{player: {}}}",
            quoted(&names[0])
        ),
        histories::Error::MixedCurrencies(first, _) => format!(
            "{error}: with home_currency and set_rate, statistics combine them; or take one at a \
             time, with the option #{{currency: \"{first}\"}}"
        ),
        _ => error.to_string(),
    }
}

/// A hand with its time in the user's zone.
pub struct ReadHand {
    hand: OnlineHand,
    start: Moment,
}

impl ReadHand {
    /// Chips and play money are plain numbers.
    fn money(&self, money: Money) -> Datum<'static> {
        let plain = money.to_f64();
        match money.in_currency(self.hand.currency()) {
            Ok(money) if money.currency.is_some() => Datum::Money(money),
            _ if plain.fract() == 0.0 => Whole(plain as i64),
            _ => Number(plain),
        }
    }

    fn amount(&self, amount: Amount) -> Datum<'static> {
        self.money(Money::new(amount, None))
    }
}

fn cards(cards: &[Card]) -> Datum<'static> {
    if cards.is_empty() { Empty } else { Datum::Cards(Cow::Owned(Cards::Poker(cards.to_vec()))) }
}

columns! { ReadHand {
    "round": |it, _| Whole(it.hand.id.number);
    "position": |it, _| written(it.hand.position);
    "cards": |it, _| cards(&it.hand.cards) => format(Format::Cards);
    "board": |it, _| cards(&it.hand.board) => format(Format::Cards);
    "against": |it, _| cards(&it.hand.against) => format(Format::Cards);
    "net": |it, _| it.amount(it.hand.net) => format(Format::Result);
    "worth": |it, _| it.money(it.hand.worth) => format(Format::Result);
    "start": |it, _| Datum::Moment(Cow::Borrowed(&it.start));
    "stakes": |it, _| written(it.hand.stakes);
    "game": |it, _| written(it.hand.game);
    "pot": |it, _| it.amount(it.hand.pot);
    "tournament": |it, _| it.hand.tournament().map_or(Empty, Whole);
    "site": |it, _| text(it.hand.id.site.name()) => no_table();
    "date": |it, _| written(it.start.local.date()) => no_table();
    "table": |it, _| text(&it.hand.table) => no_table();
    "big_blind": |it, _| it.amount(it.hand.big_blind) => no_table();
    "put_in": |it, _| it.amount(it.hand.put_in) => no_table();
    "vpip": |it, _| Truth(it.hand.conduct.vpip) => no_table();
    "pfr": |it, _| Truth(it.hand.conduct.pfr) => no_table();
    "showdown": |it, _| Truth(it.hand.conduct.showdown) => no_table();
}}

columns! { HandStats {
    "hands": |it, _| count(it.hands) => format(Format::Thousands);
    "net": |it, _| Datum::Money(it.net) => format(Format::Result);
    "worth": |it, _| Datum::Money(it.worth) => format(Format::Result) table(1);
    "bb_per_100": |it, _| number(it.bb_per_100()) => format(Format::TwoDecimals);
    "vpip": |it, _| number(it.vpip.fraction()) => format(Format::Percent(0));
    "pfr": |it, _| number(it.pfr.fraction()) => format(Format::Percent(0));
    "three_bet": |it, _| number(it.three_bet.fraction()) => format(Format::Percent(1));
    "wtsd": |it, _| number(it.wtsd.fraction()) => format(Format::Percent(0));
    "wsd": |it, _| number(it.wsd.fraction()) => format(Format::Percent(0));
    "converted": |it, _| Datum::Currencies(&it.converted) => format(Format::Names) table(2);
}}
