//! A sheet's own totals, against the rows that were read.

use super::Scales;
use crate::import::fields::Field::{BuyIn, CashOut, Net};
use crate::import::propose::unit_question;
use crate::import::questions::Question;
use crate::import::read::group::Chosen;
use crate::import::table::cells::says_sum;
use crate::track::number::Figure;
use crate::track::words::quoted;
use crate::track::{Amount, Money};

/// A total that the sheet states, in hundredths of what its cell says.
struct Stated {
    place: usize,
    hundredths: i128,
}

/// For each row of the sheet, and for its end, the sum of the amounts above it.
struct Sums(Vec<i128>);

impl Sums {
    fn of(rows: usize, amounts: impl Iterator<Item = (usize, Amount)>) -> Self {
        let mut sums = vec![0; rows + 1];
        for (place, amount) in amounts {
            sums[place + 1] += i128::from(amount.cents());
        }
        for place in 0..rows {
            sums[place + 1] += sums[place];
        }
        Self(sums)
    }

    fn all(&self) -> i128 {
        self.0[self.0.len() - 1]
    }

    /// What a total at `place` may stand for: everything, all above it, or the section on either side.
    fn meant_at(&self, place: usize, totals: &[usize]) -> [i128; 4] {
        let nth = totals.partition_point(|other| *other < place);
        let before = nth.checked_sub(1).map_or(0, |nth| self.0[totals[nth]]);
        let after = totals.get(nth + 1).map_or(self.all(), |next| self.0[*next]);
        let above = self.0[place];
        [self.all(), above, above - before, after - above]
    }
}

impl Scales<'_> {
    /// Says whether the sheet has a total of its results, and that is right.
    pub(super) fn check_totals(&mut self) -> bool {
        let of_results = match self.reader.chosen {
            // Such a total may be anyone's.
            Chosen::Rows(..) => return false,
            Chosen::Column(own) => Some(own),
            Chosen::Everything => self.columns.get(Net),
        };
        if self.reader.conventions.are_results_running == Some(true) {
            return false;
        }

        if let Some(is_right) = of_results.and_then(|column| self.check_total(column)) {
            return is_right;
        }
        for column in [BuyIn, CashOut].into_iter().filter_map(|field| self.columns.get(field)) {
            self.check_total(column);
        }
        false
    }

    /// None if the column has no total. A footer has other figures too, so one that agrees will do.
    fn check_total(&mut self, column: usize) -> Option<bool> {
        let stated = self.stated_under(column);
        let last = stated.last()?;

        let sums = self.sums_of(column);
        let agrees = |factor: i128| {
            stated.iter().any(|total| {
                let meant =
                    sums.iter().flat_map(|sums| sums.meant_at(total.place, &self.rows.totals));
                meant.into_iter().any(|sum| self.is_near(sum, total.hundredths * factor))
            })
        };
        let is_in_cents =
            self.reader.conventions.is_in_cents.unwrap_or(self.sheet.headers[column].is_in_cents);
        let agrees_in_cents =
            || stated.iter().any(|it| sums.iter().any(|sums| sums.all() * 100 == it.hundredths));
        if agrees(1) || (is_in_cents && agrees_in_cents()) {
            return Some(true);
        }

        let row = &self.sheet.rows[last.place];
        let name = self.sheet.quoted(column);
        let sum = Money::new(Amount::from_cents(sums[0].all()).ok()?, None);
        let cause = format!(
            "line {} has the total {} under {name}, but the rows add up to {sum}",
            row.line,
            quoted(row.cell(column))
        );
        if agrees(100) && self.reader.conventions.is_in_cents.is_none() {
            self.questions.ask(unit_question(&cause));
        } else {
            // A total that is off by the same amount as before is no news.
            let gap = format!("{name} {}", sums[0].all() - last.hundredths);
            self.questions.doubt(Question::new(cause).about("total", [gap]));
        }
        Some(false)
    }

    fn stated_under(&self, column: usize) -> Vec<Stated> {
        let stated = |&place: &usize| {
            let row = &self.sheet.rows[place];
            let figure = Figure::read(row.cell(column)).filter(|_| row.filled().any(says_sum))?;
            let (amount, _) = figure.to_amount(self.reader.conventions.mark(), false)?;
            Some(Stated { place, hundredths: amount.cents().into() })
        };
        self.rows.totals.iter().filter_map(stated).collect()
    }

    /// The column's sums over the sessions, and over the transfers too; then those of the results.
    fn sums_of(&self, column: usize) -> [Sums; 3] {
        let rows = self.sheet.rows.len();
        let cells = self
            .entries
            .iter()
            .filter_map(|it| Some((*it, self.reader.amount_at(it.row, column)?)));
        let results = self.entries.iter().zip(&self.results);
        [
            Sums::of(
                rows,
                cells
                    .clone()
                    .filter(|(it, _)| it.transfer.is_none())
                    .map(|(it, amount)| (it.place, amount)),
            ),
            Sums::of(rows, cells.map(|(it, amount)| (it.place, amount))),
            Sums::of(
                rows,
                results.filter_map(|(it, cents)| {
                    Some((it.place, Amount::from_cents((*cents)?.into()).ok()?))
                }),
            ),
        ]
    }

    /// Each row may be rounded to the cent, and a total to a whole unit.
    fn is_near(&self, sum: i128, total: i128) -> bool {
        let of_rows = self.entries.len().div_ceil(2) as i128;
        let slack = if total % 100 == 0 { of_rows.max(50) } else { of_rows };
        (sum - total).abs() <= slack
    }
}
