//! Telling the rows that are no session from those that are merely unreadable.

use super::{Entry, Reader};
use crate::import::fields::Field::{self, *};
use crate::import::reading::Layout;
use crate::import::remarks::Skip;
use crate::import::table::Row;
use crate::import::table::cells::{is_blank, is_nothing, is_placeholder, is_total, says_total};
use crate::track::number::Figure;
use crate::track::words::keyword;
use crate::track::{Result, refuse};

impl Reader<'_> {
    /// Whether a row without a day belongs to the day above it.
    pub(super) fn continues_night(&self, row: &Row) -> bool {
        if self.columns.layout == Layout::Ledger {
            return self.are_blank(row, &[Start, End]) && !self.are_blank(row, &[PlayerId]);
        }
        self.conventions.dates_each_night_once && self.columns.is_undated_session(row)
    }

    /// Why a row without a readable day is harmless. If it is not, the import stops.
    pub(super) fn explain_undated(
        &self,
        row: &Row,
        is_in_footer: bool,
        above: &[Entry],
    ) -> Result<Skip> {
        let column = self.day_column(row);
        let text = row.cell(column);
        let numbers = || text.split(|c: char| !c.is_numeric()).filter(|run| !run.is_empty());
        // With two numbers or more, the cell was meant as a date.
        let is_label = numbers().count() < 2;
        let amounts = || self.columns.amounts().map(|column| row.cell(column));
        let is_remark = row.cell(0).starts_with('#') || row.cell(0).ends_with(':');
        let mut under_headers = row.cells().zip(&self.sheet.headers);
        let repeats_header = under_headers.all(|(cell, header)| cell == header.text);

        if says_total(text) || (is_label && row.says_total()) {
            Ok(Skip::Total)
        } else if !is_label && numbers().all(|run| run.bytes().all(|digit| digit == b'0')) {
            Ok(Skip::Placeholder)
        } else if self.columns.transfer(row).is_some() {
            Ok(Skip::Transfer)
        } else if is_blank(text) && amounts().all(is_nothing) {
            Ok(Skip::Filler)
        } else if repeats_header || ((is_label || is_remark) && amounts().all(is_blank)) {
            Ok(Skip::Title)
        } else if is_label && (is_in_footer || self.sums_up(row, above)) {
            Ok(Skip::Total)
        } else if self.conventions.date.is_some() {
            refuse!("{} is no session and no total: correct it, or remove it", row.cited())
        } else if text.is_empty() {
            refuse!("{} has no date: give it one, or remove it", row.cited())
        } else {
            Err(self.unreadable(row, column, "a date"))
        }
    }

    /// Whether each amount of the row is the sum of its column: a total that does not say so.
    fn sums_up(&self, row: &Row, above: &[Entry]) -> bool {
        let cents = |row, column| Some(i128::from(self.amount_at(row, column)?.cents()));
        let is_sum = |column| {
            let sum = above.iter().filter_map(|entry| cents(entry.row, column)).sum();
            is_blank(row.cell(column)) || cents(row, column) == Some(sum)
        };
        above.len() > 1
            && self.are_blank(row, &[Venue, Player])
            && self.columns.amounts().all(is_sum)
    }

    /// Why a row with a readable day is no session, if it is none.
    pub(super) fn reason_to_skip(
        &self,
        row: &Row,
        day: jiff::civil::Date,
        is_transfer: bool,
        above: &[Entry],
    ) -> Option<Skip> {
        let labels = [Player, Venue, Game, Stakes, Kind].map(|field| self.cell(row, field));
        let says_total = |label: &&str| {
            !label.is_empty() && is_total(keyword(label).trim_start_matches("grand"))
        };
        if is_transfer {
            let mut figures = self.columns.amounts().filter_map(|at| Figure::read(row.cell(at)));
            figures.all(|it| it.is_zero()).then_some(Skip::Transfer)
        } else if matches!(self.columns.layout, Layout::Export | Layout::Ledger) {
            None
        } else if labels.iter().any(says_total) || self.is_subtotal(row, day, above) {
            Some(Skip::Total)
        } else if self.is_running(row) {
            Some(Skip::Running)
        } else {
            self.is_unplayed(row).then_some(Skip::Absent)
        }
    }

    /// Whether the row sums up those of its day, which name a venue or a player as it does not.
    fn is_subtotal(&self, row: &Row, day: jiff::civil::Date, above: &[Entry]) -> bool {
        let is_named = |row: &Row| !self.are_blank(row, &[Venue, Player]);
        let is_part = |it: &&Entry| it.draft.date == Some(day) && is_named(it.row);
        let parts = above.iter().rev().take_while(|it| !is_named(row) && is_part(it)).count();
        self.sums_up(row, &above[above.len() - parts..])
    }

    fn are_blank(&self, row: &Row, fields: &[Field]) -> bool {
        fields.iter().all(|&field| is_blank(self.cell(row, field)))
    }

    /// Whether the session has begun, but has neither ended nor been cashed out.
    fn is_running(&self, row: &Row) -> bool {
        let end = self.cell(row, End);
        let net = self.cell(row, Net);
        // A sheet's formula takes a blank end for midnight, and so gives a negative length.
        let has_no_length = |field| {
            let length = self.cell(row, field);
            is_nothing(length) || length.starts_with(['-', '#'])
        };
        let has_no_end = self.conventions.records_ends
            && (is_blank(end) || is_placeholder(end))
            && [Hours, Minutes].into_iter().all(has_no_length);
        if !has_no_end || self.columns.is_wide() {
            return false;
        }
        if self.are_blank(row, &[Start]) {
            // Without any times, a cash-out of 0 is a loss that was not timed.
            return !self.are_blank(row, &[BuyIn]) && self.are_blank(row, &[CashOut, Bounty, Net]);
        }
        if !self.columns.has(CashOut) {
            return is_blank(net);
        }
        let has_won = Figure::read(net).is_some_and(|net| !net.is_negative && !net.is_zero());
        is_nothing(self.cell(row, CashOut)) && !has_won
    }

    /// Whether the row is a day on which the player was absent, or one left over in a template.
    fn is_unplayed(&self, row: &Row) -> bool {
        let is_group = self.columns.has(Player) || self.columns.is_wide();
        let is_bare = self.are_blank(row, &[Start, Hours, Minutes, Venue, Stakes, Game]);
        // A template's formula leaves a net of 0 beside an empty buy-in and cash-out.
        let is_formula = self.columns.has(BuyIn)
            && self.columns.has(CashOut)
            && self.are_blank(row, &[BuyIn, CashOut])
            && is_nothing(self.cell(row, Net));
        let is_empty =
            is_formula || self.columns.amounts().all(|column| is_blank(row.cell(column)));
        let skips_zeros = self.conventions.are_zeros_played == Some(false);
        ((is_group || is_bare) && is_empty)
            || (skips_zeros && self.columns.is_unpaid_zero(self.sheet, row))
    }
}
