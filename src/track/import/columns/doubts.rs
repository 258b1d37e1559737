//! Headers that are often used for something else than they say.

use std::collections::BTreeMap;

use super::Mapper;
use crate::track::import::Question;
use crate::track::import::fields::Field;
use crate::track::import::sheet::{Row, is_blank, is_nothing};
use crate::track::number::Figure;
use crate::track::time::spelling::read_duration;
use crate::track::words::is_among;

impl Mapper<'_> {
    /// Beside a buy-in, "winnings" may be what was paid out rather than the result.
    pub(super) fn doubt_winnings(&mut self) {
        if !self.columns.has(Field::BuyIn)
            || self.columns.has(Field::Sign)
            || self.columns.has(Field::CashOut)
            || self.is_chosen(Field::CashOut)
        {
            return;
        }
        let words = "winnings won";
        let Some(column) = self.guessed(Field::Net, words) else {
            let found = self.spare().find(|&at| {
                is_among(&self.sheet.headers[at].word, words) && self.numbers(at).all(|x| x >= 0.0)
            });
            let found = found.filter(|&at| self.numbers(at).next().is_some());
            return self.set(Field::CashOut, found);
        };
        if self.numbers(column).any(|number| number < 0.0) {
            return;
        }
        let name = self.name(column);
        let is_unpaid = |row: &Row| {
            let buy_in = self.columns.get(Field::BuyIn).map_or("", |at| row.cell(at));
            is_nothing(row.cell(column)) && !is_blank(buy_in)
        };
        if self.sessions().any(is_unpaid) {
            self.set(Field::Net, None);
            self.set(Field::CashOut, Some(column));
            self.findings.summary.warn(format!(
                "{name} is never negative, so it is read as the cash-out; \
                 if it is the result, add --column net={name}"
            ));
        } else {
            let readings = [("The result", Field::Net), ("The cash-out", Field::CashOut)];
            self.ask_which(column, "may be the result or the cash-out", readings);
        }
    }

    /// A result that is never negative may be what was paid out.
    pub(super) fn doubt_net(&mut self) {
        if let Some(column) =
            self.columns.get(Field::Net).filter(|_| !self.columns.has(Field::Sign))
            && self.columns.has(Field::BuyIn)
            && !self.columns.has(Field::CashOut)
            && self.numbers(column).all(|number| number >= 0.0)
            && (self.numbers(column).any(|number| number == 0.0)
                || self.numbers(column).count() > 1)
        {
            let name = self.name(column);
            self.findings.summary.warn(format!(
                "{name} is read as the result, but is never negative; \
                 if it is the cash-out, add --column cash_out={name}"
            ));
        }
    }

    /// "Entries" may be the player's own or the size of the field, which is never 1.
    pub(super) fn doubt_entries(&mut self) {
        if let Some(column) = self.guessed(Field::Entries, "entries")
            && self.numbers(column).any(|entries| entries > 20.0)
            && self.numbers(column).all(|entries| entries != 1.0)
        {
            self.set(Field::Entries, None);
            let name = self.name(column);
            self.findings.summary.warn(format!(
                "{name} is taken to be the size of the field; \
                 if it counts your buy-ins, add --column entries={name}"
            ));
        }
    }

    /// "Rebuys" may be what they cost or how many there were.
    pub(super) fn doubt_rebuys(&mut self) {
        let Some(column) = self.guessed(Field::RebuyCost, "rebuys rebuy totalrebuys") else {
            return;
        };
        if !self.could_count(column) {
            return;
        }
        let name = self.name(column);
        if self.are_buy_ins_large() {
            self.set(Field::RebuyCost, None);
            self.set(Field::RebuyCount, Some(column));
            self.findings.summary.warn(format!(
                "{name} is read as a number of further buy-ins; \
                 if it is their cost, add --column rebuy_cost={name}"
            ));
        } else {
            let readings = [("A cost", Field::RebuyCost), ("A count", Field::RebuyCount)];
            self.ask_which(column, "may be a cost or a count", readings);
        }
    }

    /// Beside buy-ins of 20, an "add-on" of 1 is a count, and its price is not known.
    pub(super) fn doubt_add_ons(&mut self) {
        if let Some(column) =
            self.columns.get(Field::AddOnCost).filter(|_| !self.is_chosen(Field::AddOnCost))
            && self.could_count(column)
            && self.numbers(column).all(|number| number <= 2.0)
        {
            self.set(Field::AddOnCost, Some(column).filter(|_| !self.are_buy_ins_large()));
            let name = self.name(column);
            if self.columns.has(Field::AddOnCost) {
                self.findings.summary.warn(format!(
                    "{name} is read as a cost; if it is a count, give the sheet a column of what they cost"
                ));
            }
        }
    }

    fn could_count(&self, column: usize) -> bool {
        let has_sign = self.sample(column).filter_map(Figure::read).any(|it| it.currency.is_some());
        !has_sign
            && self.numbers(column).all(|number| number.fract() == 0.0 && number < 10.0)
            && self.numbers(column).any(|number| number != 0.0)
    }

    fn are_buy_ins_large(&self) -> bool {
        let buy_ins = self.columns.get(Field::BuyIn).into_iter().flat_map(|at| self.numbers(at));
        buy_ins.filter(|&buy_in| buy_in > 0.0).all(|buy_in| buy_in >= 10.0)
    }

    /// "Name" is as often the name of a tournament. A group has several names on one day.
    pub(super) fn doubt_names(&mut self) {
        if let Some(column) =
            self.guessed(Field::Player, "name").filter(|_| self.options.player.is_none())
            && let Some(day) = self.columns.get(Field::Date)
        {
            let mut first_names = BTreeMap::new();
            let mut night = "";
            let mut rows =
                self.sheet.rows.iter().filter(|row| {
                    !row.cell(day).is_empty() || self.columns.is_undated_session(row)
                });
            if rows.all(|row| {
                if !row.cell(day).is_empty() {
                    night = row.cell(day);
                }
                *first_names.entry(night).or_insert(row.cell(column)) == row.cell(column)
            }) {
                self.set(Field::Player, None);
                if first_names.values().any(|name| Some(name) != first_names.values().next()) {
                    let name = self.name(column);
                    self.findings.summary.warn(format!(
                        "every row is taken as yours; if {name} holds players, add --player NAME"
                    ));
                }
            }
        }
    }

    /// A "duration" of 240 is hardly hours.
    pub(super) fn doubt_hours(&mut self) {
        let Some(column) = self.columns.get(Field::Hours) else { return };
        let header = &self.sheet.headers[column];
        let says_unit = header.hours.is_some() || header.word.contains("hours");
        let is_days =
            |cell: &str| read_duration(cell, 1.0, None).is_some_and(|it| it.as_hours() > 24);
        if !says_unit && !self.is_chosen(Field::Hours) && self.is_mostly(column, is_days) {
            let readings = [("Minutes", Field::Minutes), ("Hours", Field::Hours)];
            self.ask_which(column, "looks too long for hours", readings);
        }
    }

    fn ask_which(&mut self, column: usize, doubt: &str, readings: [(&str, Field); 2]) {
        let name = self.name(column);
        let [one, other] = readings.map(|(_, field)| format!("--column {}={name}", field.name()));
        let question = Question::new(format!("{name} {doubt}"), format!("add {one} or {other}"));
        let header = &self.sheet.headers[column].text;
        let offer = |it: Question, (label, field)| it.offering_column(label, field, header);
        self.findings.questions.push(readings.into_iter().fold(question, offer));
    }
}
