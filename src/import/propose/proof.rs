//! Where a sheet has a net, it tells how the other amounts add up.

use super::columns::Mapper;
use super::contents::MOST_ROWS_JUDGED;
use crate::import::fields::Field::{self, *};
use crate::import::reading::Columns;
use crate::import::sum::{Sum, Term};
use crate::import::table::Row;

const HALF_A_CENT: f64 = 0.005;

impl Mapper<'_> {
    /// Takes the first way to read the buy-in and the cash-out that gives the net in every row, and
    /// says whether there is one.
    pub fn settle_by_net(&mut self) -> bool {
        let columns = &self.columns;
        if !columns.has(Net) || !columns.has(BuyIn) || columns.has(Sign) || columns.has(Loss) {
            return false;
        }
        let is_judged = |row: &&Row| {
            let has_net = Self::amount(columns, row, Net).is_some();
            has_net && columns.transfer(row).is_none() && !row.says_total()
        };
        let mut rows: Vec<_> = self.sessions().take(MOST_ROWS_JUDGED).filter(is_judged).collect();

        // Without a cash-out, only the worst of the rows can tell: those that have lost it all.
        if !columns.has(CashOut) {
            let mut bare = columns.clone();
            bare.is_buy_in_whole = true;
            rows.retain(|row| paid(columns, row) != paid(&bare, row));
            let is_all_lost = |way: &Columns| rows.iter().any(|row| gives_net(way, row));
            if is_all_lost(&bare) && !is_all_lost(columns) {
                self.columns = bare;
                self.release_size_of_field();
                return true;
            }
            return false;
        }

        let has_result = rows.iter().any(|row| Self::amount(columns, row, Net) != Some(0.0));
        let is_proved = |way: &Columns| has_result && rows.iter().all(|row| gives_net(way, row));
        let Some(way) = self.ways().into_iter().find(is_proved) else { return false };
        self.columns = way;
        self.release_size_of_field();
        true
    }

    /// The plainest come first.
    fn ways(&self) -> Vec<Columns> {
        let columns = &self.columns;
        let mut ways = vec![columns.clone()];

        if let Some(rebuys) = self.rebuys_in_doubt() {
            let mut counted = columns.clone();
            counted.set(RebuyCost, Sum::default());
            counted.set(RebuyCount, Sum::of(rebuys));
            // If the buy-in covers them, small numbers are rather a count.
            ways.insert(0, counted);
        }

        let figures = self.spare().into_iter().filter(|&column| self.holds_numbers(column));
        let figures: Vec<usize> =
            figures.filter(|at| !columns.unfilled.contains(at)).take(20).collect();
        for plain in ways.clone() {
            for &column in &figures {
                let sums = [
                    (BuyIn, Sum::of(column)),
                    (BuyIn, plain.sum(BuyIn).and(Term::Plus(column))),
                    (CashOut, plain.sum(CashOut).and(Term::Plus(column))),
                ];
                for (field, sum) in sums.into_iter().filter(|(field, _)| !plain.is_told(*field)) {
                    let mut way = plain.clone();
                    way.set(field, sum);
                    ways.push(way);
                }
            }
        }

        let mut with_wholes = Vec::new();
        for way in ways {
            for [is_buy_in_whole, is_cash_out_whole] in
                [[false, false], [true, false], [false, true], [true, true]]
            {
                let mut way = way.clone();
                way.is_buy_in_whole = is_buy_in_whole;
                way.is_cash_out_whole = is_cash_out_whole;
                with_wholes.push(way);
            }
        }
        with_wholes
    }
}

/// What `field` adds to the buy-in or the cash-out.
fn added(columns: &Columns, row: &Row, field: Field) -> f64 {
    Mapper::amount(columns, row, field).filter(|_| columns.adds(field)).unwrap_or(0.0)
}

fn paid(columns: &Columns, row: &Row) -> f64 {
    let first = Mapper::amount(columns, row, BuyIn).unwrap_or(0.0).abs();
    let entries = added(columns, row, Entries).max(1.0) + added(columns, row, RebuyCount);
    first * entries + added(columns, row, RebuyCost) + added(columns, row, AddOnCost)
}

fn gives_net(columns: &Columns, row: &Row) -> bool {
    let amount = |field| Mapper::amount(columns, row, field).unwrap_or(0.0);
    let received = amount(CashOut) + added(columns, row, Stack) + added(columns, row, Bounty);
    (received - paid(columns, row) - amount(Net)).abs() < HALF_A_CENT
}
