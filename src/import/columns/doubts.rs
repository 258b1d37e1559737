//! Headers that are often used for something else than they say.

use std::collections::BTreeMap;

use super::Mapper;
use crate::import::Question;
use crate::import::fields::Field::{self, *};
use crate::import::sheet::{Row, is_blank, is_nothing};
use crate::track::number::Figure;
use crate::track::time::spelling::read_duration;
use crate::track::words::is_among;

impl Mapper<'_> {
    /// Warns of how a column is read. The `doubt` ends in the condition under which it is `other`.
    pub(super) fn doubt(&mut self, column: usize, doubt: &str, other: Field) {
        let name = self.sheet.quoted(column);
        self.summary.warn(format!("{name} {doubt}, add --column {}={name}", other.name()));
    }

    /// Beside a buy-in, "winnings" may be what was paid out rather than the result.
    pub(super) fn doubt_winnings(&mut self) {
        let has = |field| self.columns.has(field);
        if !has(BuyIn) || has(Sign) || has(CashOut) || self.is_chosen(CashOut) {
            return;
        }
        let words = "winnings won";
        let Some(column) = self.guessed(Net, words) else {
            let is_paid_out =
                |&at: &usize| is_among(self.word(at), words) && self.is_never_negative(at);
            return self.set(CashOut, self.spare().into_iter().find(is_paid_out));
        };
        if self.numbers(column).any(|number| number < 0.0) {
            return;
        }
        let is_unpaid =
            |row: &Row| is_nothing(row.cell(column)) && !is_blank(self.columns.cell(row, BuyIn));
        if self.sessions().any(is_unpaid) {
            self.take(column, CashOut);
            let doubt = "is never negative, so it is read as the cash-out; if it is the result";
            self.doubt(column, doubt, Net);
        } else {
            let readings = [("The result", Net), ("The cash-out", CashOut)];
            self.ask_which(column, "may be the result or the cash-out", readings);
        }
    }

    /// A result that is never negative may be what was paid out.
    pub(super) fn doubt_net(&mut self) {
        if let Some(column) = self.columns.get(Net).filter(|&at| self.is_never_negative(at))
            && self.columns.has(BuyIn)
            && ![Sign, Loss, CashOut].into_iter().any(|field| self.columns.has(field))
            && self.numbers(column).enumerate().any(|(nth, number)| nth > 0 || number == 0.0)
        {
            let doubt = "is read as the result, but is never negative; if it is the cash-out";
            self.doubt(column, doubt, CashOut);
        }
    }

    /// "Entries" may be the player's own or the size of the field, which is never 1.
    pub(super) fn doubt_entries(&mut self) {
        if let Some(column) = self.guessed(Entries, "entries")
            && self.numbers(column).any(|entries| entries > 20.0)
            && self.numbers(column).all(|entries| entries != 1.0)
        {
            self.set(Entries, None);
            let doubt = "is taken to be the size of the field; if it counts your buy-ins";
            self.doubt(column, doubt, Entries);
        }
    }

    /// "Rebuys" may be what they cost or how many there were. Beside buy-ins of 20, an "add-on" of
    /// 1 is a count too, and its price is not known.
    pub(super) fn doubt_counts(&mut self) {
        let buy_ins = || self.columns.get(BuyIn).into_iter().flat_map(|at| self.numbers(at));
        let is_too_cheap = || buy_ins().all(|buy_in| buy_in <= 0.0 || buy_in >= 10.0);
        let counting = |column: Option<usize>, most: f64| {
            let at = column?;
            let has_sign = self.sample(at).filter_map(Figure::read).any(|it| it.currency.is_some());
            let is_small = self.numbers(at).all(|number| number.fract() == 0.0 && number <= most);
            let could_count = !has_sign && is_small && self.numbers(at).any(|it| it != 0.0);
            could_count.then(|| (at, is_too_cheap()))
        };
        let rebuys = counting(self.guessed(RebuyCost, "rebuys rebuy totalrebuys"), 9.0);
        let add_ons =
            counting(self.columns.get(AddOnCost).filter(|_| !self.is_chosen(AddOnCost)), 2.0);
        if let Some((at, true)) = rebuys {
            self.take(at, RebuyCount);
            self.doubt(
                at,
                "is read as a number of further buy-ins; if it is their cost",
                RebuyCost,
            );
        } else if let Some((at, false)) = rebuys {
            let readings = [("A cost", RebuyCost), ("A count", RebuyCount)];
            self.ask_which(at, "may be a cost or a count", readings);
        }
        match add_ons {
            Some((_, true)) => self.set(AddOnCost, None),
            Some((at, false)) => self.summary.warn(format!(
                "{} is read as a cost; if it is a count, give the sheet a column of what they cost",
                self.sheet.quoted(at)
            )),
            None => {}
        }
    }

    /// "Name" is as often the name of a tournament. A group has several names on one day.
    pub(super) fn doubt_names(&mut self) {
        let column = self.guessed(Player, "name").filter(|_| self.options.player.is_none());
        let Some((column, day)) = column.zip(self.columns.get(Date)) else { return };
        let mut first_names = BTreeMap::new();
        let mut night = "";
        for row in &self.sheet.rows {
            if !row.cell(day).is_empty() {
                night = row.cell(day);
            } else if !self.columns.is_undated_session(row) {
                continue;
            }
            if *first_names.entry(night).or_insert(row.cell(column)) != row.cell(column) {
                return;
            }
        }
        self.set(Player, None);
        if first_names.values().min() != first_names.values().max() {
            self.doubt_group(column, "every row is taken as yours");
        }
    }

    pub(super) fn doubt_group(&mut self, column: usize, why: &str) {
        let name = self.sheet.quoted(column);
        self.summary.warn(format!("{why}; if {name} holds players, add --player NAME"));
    }

    /// A "duration" of 240 is hardly hours.
    pub(super) fn doubt_hours(&mut self) {
        let Some(column) = self.columns.get(Hours) else { return };
        let says_unit =
            self.sheet.headers[column].hours.is_some() || self.word(column).contains("hours");
        let is_days = |cell| read_duration(cell, 1.0, None).is_some_and(|it| it.as_hours() > 24);
        if !says_unit && !self.is_chosen(Hours) && self.is_mostly(column, is_days) {
            let readings = [("Minutes", Minutes), ("Hours", Hours)];
            self.ask_which(column, "looks too long for hours", readings);
        }
    }

    fn ask_which(&mut self, column: usize, doubt: &str, readings: [(&str, Field); 2]) {
        let name = self.sheet.quoted(column);
        let [one, other] = readings.map(|(_, field)| format!("--column {}={name}", field.name()));
        let question = Question::new(format!("{name} {doubt}"), format!("add {one} or {other}"));
        let header = &self.sheet.headers[column].text;
        let offer = |it: Question, (label, field): (_, Field)| {
            it.offering_column(label, field.name(), header)
        };
        self.summary.ask(readings.into_iter().fold(question, offer));
    }
}
