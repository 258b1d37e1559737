//! Holding a reading against the sheet's own arithmetic. What that leaves unexplained is a doubt.

mod figures;
mod series;
mod single_rows;
mod totals;

use super::fields::Field;
use super::questions::Questions;
use super::read::money::is_newest_first;
use super::read::{Entry, Reader, Rows};
use super::reading::{Columns, Layout};
use super::sheet::Sheet;
use super::transfers::signed_amount;
use crate::track::words::quoted;
use crate::track::{Amount, Result};

const NET_DIFFERS: &str = "the net is not cash-out less buy-in, and the net is used";

/// An amount in cents for each entry, the oldest first.
type Series = Vec<Option<i64>>;

struct Scales<'a> {
    reader: &'a Reader<'a>,
    sheet: &'a Sheet,
    columns: &'a Columns,
    rows: &'a Rows<'a>,
    /// The oldest first.
    entries: Vec<&'a Entry<'a>>,
    /// None for a transfer, whose sign says nothing: a withdrawal may be written either way.
    results: Series,
    questions: &'a mut Questions,
}

pub fn weigh(reader: &Reader, rows: &mut Rows, questions: &mut Questions) -> Result<()> {
    let Reader { sheet, columns, .. } = *reader;
    if columns.layout != Layout::Own {
        remark_on_known_layout(columns.layout, rows);
        return Ok(());
    }

    let mut entries: Vec<&Entry> = rows.entries.iter().collect();
    if is_newest_first(&rows.entries) {
        entries.reverse();
    }
    let results =
        entries.iter().map(|it| it.transfer.is_none().then(|| signed_amount(&it.draft).cents()));
    let results = results.collect();
    let mut scales = Scales { reader, sheet, columns, rows, entries, results, questions };

    let is_total_right = scales.check_totals();
    scales.check_figures(is_total_right)?;
    scales.check_single_rows();
    Ok(())
}

/// A tracker's net holds shares and expenses, so only in an export is a difference worth a warning.
fn remark_on_known_layout(layout: Layout, Rows { entries, remarks, .. }: &mut Rows) {
    for entry in entries.iter().filter(|it| it.transfer.is_none() && it.draft.check_net().is_err())
    {
        match layout {
            Layout::Export => remarks.warn_of(entry.row.line, NET_DIFFERS),
            _ => remarks.note(entry.row.line, NET_DIFFERS),
        }
    }
}

impl<'a> Scales<'a> {
    fn sessions(&self) -> impl Iterator<Item = &'a Entry<'a>> {
        self.entries.iter().copied().filter(|entry| entry.transfer.is_none())
    }

    fn series(&self, amount: impl Fn(&Entry) -> Option<Amount>) -> Series {
        self.entries.iter().map(|entry| amount(entry).map(Amount::cents)).collect()
    }

    fn column(&self, column: usize) -> Series {
        self.series(|entry| self.reader.amount_at(entry.row, column))
    }

    /// The result as a message names it.
    fn result_name(&self) -> String {
        match self.columns.sum(Field::Net) {
            net if net.is_empty() => "the result".into(),
            net => quoted(&net.in_words(self.sheet)),
        }
    }
}
