//! From a script's values to the log's.

use std::num::NonZeroU32;

use jiff::SignedDuration;
use jiff::civil::Date;

use crate::builtins::{CallResult, Given, bail};
use crate::track::columns::Slot;
use crate::track::time::calendar::with_day_spelt_out;
use crate::track::time::spelling::{parse_date, parse_when, read_duration};
use crate::track::time::{When, from_hours};
use crate::track::{Amount, Cards, Currency, Draft, Filter, Hand, Money, Session};
use crate::track::{FieldValue, set_field};

pub const HAND_KEYS: &[&str] =
    &["cards", "board", "against", "position", "pot", "net", "note", "round"];
/// What a record of `hands` has beside those. It may be handed back.
pub const OF_SESSION: &[&str] = &["session", "place", "date"];

impl Given<'_> {
    pub(super) fn money(self) -> CallResult<Money> {
        match (self.value.as_int(), self.value.as_float(), self.value.read_lock::<Money>()) {
            (Ok(whole), ..) => Ok(Money::from_whole(whole)),
            (_, Ok(float), _) => Ok(Money::from_f64(float)?),
            (.., Some(money)) => Ok(*money),
            _ => Err(self.wrong("an amount, such as 300 or 12.5")),
        }
    }

    pub(super) fn amount(self, currency: &mut Option<Currency>) -> CallResult<Amount> {
        Ok(Amount::of(self.money()?, currency)?)
    }

    pub(in crate::builtins) fn currency(self) -> CallResult<Currency> {
        Ok(self.text()?.parse()?)
    }

    pub(in crate::builtins) fn date(self) -> CallResult<Date> {
        Ok(self.date_and_time()?.0)
    }

    fn date_and_time(self) -> CallResult<(Date, Option<When>)> {
        Ok(parse_date(&self.dated_text("a date in quotes, such as \"2026-03-06\"")?)?)
    }

    pub(super) fn when(self) -> CallResult<When> {
        Ok(parse_when(&self.dated_text("a time in quotes, such as \"19:30\"")?)?)
    }

    fn dated_text(self, wanted: &str) -> CallResult<String> {
        let text = self.as_text().ok_or_else(|| self.wrong(wanted))?;
        Ok(with_day_spelt_out(&text, &*self.call.context.platform.clock)?)
    }

    /// A number of units of so many hours, or text such as `2:30`.
    fn duration(self, unit: f64) -> CallResult<SignedDuration> {
        if self.value.is_int() || self.value.is_float() {
            return Ok(from_hours(self.number()? * unit)?);
        }
        let read = self.text().ok().and_then(|text| read_duration(&text, unit, None));
        read.ok_or_else(|| self.wrong("a length of time, such as 2.5, \"2:30\" or \"1080 min\""))
    }

    pub(super) fn hand(self, currency: &mut Option<Currency>) -> CallResult<Hand> {
        if self.keyed_by(HAND_KEYS, OF_SESSION)?.get("cards").present().is_none() {
            bail!("a hand needs its `cards`");
        }

        let mut hand = Hand::of(Cards::Poker(Vec::new()));
        self.describe_hand(&mut hand, currency)?;
        Ok(hand)
    }

    /// Writes the map's entries into `hand`. An empty value clears what was there.
    pub(super) fn describe_hand(
        self,
        hand: &mut Hand,
        currency: &mut Option<Currency>,
    ) -> CallResult<()> {
        let map = self.present().ok_or_else(|| self.wrong("a map"))?;
        let map = map.keyed_by(HAND_KEYS, OF_SESSION)?;

        let mut board_after_bar = None;
        for (key, given) in map.entries() {
            match key {
                "cards" => {
                    let own = given.maybe(Given::hand_of_cards)?;
                    let own = own.ok_or("a hand needs its `cards`")?;
                    hand.cards = own.cards;
                    board_after_bar = own.board;
                }
                "board" => hand.board = given.shown_cards()?,
                "against" => hand.against = given.shown_cards()?,
                "round" => hand.round = given.maybe(Given::int)?,
                "position" => hand.position = given.maybe(Given::label)?,
                "pot" => hand.pot = given.maybe(|it| it.amount(currency))?,
                "net" => hand.net = given.maybe(|it| it.amount(currency))?,
                "note" => hand.note = given.maybe(Given::text)?,
                _ => {}
            }
        }

        if board_after_bar.is_some() {
            if map.get("board").shown_cards()?.is_some() {
                bail!("the hand has a `board`, and one after its bar: give only one");
            }
            hand.board = board_after_bar;
        }
        Ok(())
    }

    fn shown_cards(self) -> CallResult<Option<Cards>> {
        let cards = self.poker_cards()?;
        Ok((!cards.is_empty()).then_some(Cards::Poker(cards)))
    }

    fn count_of_entries(self) -> CallResult<NonZeroU32> {
        let count = u32::try_from(self.int()?).ok().and_then(NonZeroU32::new);
        count.ok_or_else(|| self.wrong("how often you entered: 1, or 2 with one re-entry"))
    }

    /// An id, or the record that has it.
    pub(super) fn id(self) -> CallResult<i64> {
        let own = self.value.as_map_ref().ok().and_then(|record| record.get("id")?.as_int().ok());
        own.map_or_else(|| self.int(), Ok)
    }

    pub(super) fn field_value(self) -> CallResult<FieldValue> {
        let value = self.value;
        let amount = || value.read_lock::<Money>().map(|money| FieldValue::Float(money.to_f64()));
        let read = value.as_bool().map(FieldValue::Bool).or(value.as_int().map(FieldValue::Whole));
        let read = read.or(value.as_float().map(FieldValue::Float)).ok().or_else(amount);
        let read = read.or_else(|| {
            (value.is_string() || value.is_char()).then(|| FieldValue::Text(value.to_string()))
        });
        read.ok_or_else(|| self.wrong("text, a number, true or false"))
    }

    /// Writes the map's entries into `draft`. An empty value clears what was there.
    pub(super) fn describe(self, draft: &mut Draft) -> CallResult<()> {
        let map = self.present().ok_or_else(|| self.wrong("a map"))?.keyed()?;
        let mut entries: Vec<_> = map.entries().collect();
        // First, as the amounts must agree with it.
        entries.sort_by_key(|(key, _)| *key != "currency");
        entries.into_iter().try_for_each(|(key, given)| given.set(key, draft))
    }

    fn set(self, key: &str, draft: &mut Draft) -> CallResult<()> {
        // `sit` has two words of its own.
        let key = match key {
            "at" => "start",
            "table" => "tables",
            other => other,
        };
        let Some(slot) = Slot::of(key) else { return Ok(()) };
        let Draft { labels, play, currency, .. } = draft;
        match slot {
            Slot::Label(place) => *place(draft) = self.maybe(Given::label)?,
            Slot::Time(place) => *place(draft) = self.maybe(Given::when)?,
            Slot::Amount(place) => *place(draft) = self.maybe(|it| it.amount(currency))?,
            Slot::Date => draft.set_date(self.date_and_time()?),
            Slot::Hours => draft.played = self.maybe(|it| it.duration(1.0))?,
            Slot::BreakMinutes => {
                draft.breaks = self.maybe(|it| it.duration(1.0 / 60.0))?.unwrap_or_default()
            }
            Slot::Currency => draft.name_currency(self.maybe(Given::currency)?),
            Slot::Entries => draft.entries = self.maybe(Given::count_of_entries)?,
            Slot::Tags => labels.tags = self.each(|tag| tag.label())?,
            Slot::Fields if self.value.is_unit() => labels.fields.clear(),
            Slot::Fields => self.entries(|name, value| {
                Ok(set_field(&mut labels.fields, name, value.maybe(Given::field_value)?)?)
            })?,
            Slot::Tables => play.tables = self.each(|table| table.label())?,
            Slot::Rounds => play.rounds = self.each(|round| round.int())?,
            Slot::Hands => play.hands = self.each(|hand| hand.hand(currency))?,
        }
        Ok(())
    }

    pub(super) fn filter(self) -> CallResult<Filter> {
        let mut filter = Filter::default();
        self.keyed()?.entries().try_for_each(|(key, given)| match key {
            "currency" => given.maybe(Given::currency).map(|it| filter.currency = Some(it)),
            _ if given.value.is_unit() => Ok(()),
            // Only `save_plot` declares this key, and reads it itself.
            "force" => Ok(()),
            "fields" => given.entries(|name, value| {
                filter.fields.push((name.to_owned(), value.maybe(Given::field_value)?));
                Ok(())
            }),
            "from" => given.date().map(|day| filter.from = Some(day)),
            "to" => given.date().map(|day| filter.to = Some(day)),
            _ => Ok(filter.set(key, &given.label()?)?),
        })?;
        Ok(filter)
    }

    /// As much of each record as statistics need, oldest first, with its place in the list.
    /// Scripts may have made or changed the records, so only a result is required.
    pub(super) fn results(self) -> CallResult<(Vec<usize>, Vec<Session>)> {
        let results = self.each(|record| {
            let mut draft = Draft { date: Some(Session::UNDATED), ..Draft::default() };
            let mut order = (None, None);
            record.named("a session").entries(|key, given| match key {
                _ if given.value.is_unit() => Ok(()),
                "start" => given.text().map(|start| order.0 = Some(start)),
                "id" => given.int().map(|id| order.1 = Some(id)),
                // A script's own result, such as a share, may be finer than a cent.
                "net" | "buy_in" | "cash_out" | "bounties" => {
                    let rounded = rhai::Dynamic::from(given.money()?.to_the_cent());
                    given.with_value(&rounded).set(key, &mut draft)
                }
                "end" | "at" | "break_minutes" | "note" | "table" | "tables" | "rounds"
                | "hands" | "entries" => Ok(()),
                // A script's own record may have anything under this name.
                "fields" => given.set(key, &mut draft).or(Ok(())),
                _ => given.set(key, &mut draft),
            })?;
            Ok((draft.finish(&jiff::tz::TimeZone::UTC)?, order))
        })?;
        let mut results: Vec<_> = results.into_iter().enumerate().collect();
        results.sort_by(|(_, (a, a_order)), (_, (b, b_order))| {
            (a.date, a_order).cmp(&(b.date, b_order))
        });
        Ok(results.into_iter().map(|(place, (session, _))| (place, session)).unzip())
    }
}
