//! A row's amounts, and their currency.

use std::num::NonZeroU32;

use super::{Entry, Reader, at_line};
use crate::import::fields::Field::{
    self, AddOnCost, Bounty, BuyIn, CashOut, Entries, Loss, Net, RebuyCost, RebuyCount, Stack,
};
use crate::import::fields::Header;
use crate::import::reading::Conventions;
use crate::import::remarks::Remarks;
use crate::import::table::Row;
use crate::import::table::cells::{addends, has_bare_dollar, is_blank};
use crate::track::number::Figure;
use crate::track::{Amount, Currency, Draft, Result, refuse};

/// What an amount is marked with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// Which dollar that is, the reading says.
    BareDollar,
    Of(Currency),
}

impl Sign {
    /// `figure` was read from `text`.
    pub fn of(figure: &Figure, text: &str) -> Option<Self> {
        let currency = figure.currency?;
        let is_bare = currency.code() == "USD" && has_bare_dollar(text);
        Some(if is_bare { Self::BareDollar } else { Self::Of(currency) })
    }

    pub fn of_header(header: &Header) -> Option<Self> {
        header
            .currency
            .map(|it| if header.has_bare_dollar { Self::BareDollar } else { Self::Of(it) })
    }

    /// Two currencies are written with ¥, so the one that is `named` settles that.
    pub fn meaning(self, named: Option<Currency>, conventions: &Conventions) -> Option<Currency> {
        match self {
            Self::BareDollar => conventions.dollar,
            Self::Of(own) => {
                named.filter(|it| [own.code(), it.code()] == ["JPY", "CNY"]).or(Some(own))
            }
        }
    }
}

/// The amounts of one row, as they are read one by one.
pub struct Purse<'a> {
    reader: &'a Reader<'a>,
    row: &'a Row,
    /// By the column of currencies.
    named: Option<Currency>,
    /// By the amounts so far.
    marked: Option<Currency>,
    is_rounded: bool,
}

impl<'a> Purse<'a> {
    pub fn of(reader: &'a Reader<'a>, row: &'a Row) -> Result<Self> {
        let named = reader.value(row, Field::Currency, "a currency", |text| text.parse().ok())?;
        Ok(Self { reader, row, named, marked: named, is_rounded: false })
    }

    /// None if the cell is blank.
    pub fn cell(&mut self, column: usize) -> Result<Option<Amount>> {
        let Self { reader, row, .. } = *self;
        let text = row.cell(column);
        if is_blank(text) {
            return Ok(None);
        }

        let header = &reader.sheet.headers[column];
        let is_in_cents = reader.conventions.is_in_cents.unwrap_or(header.is_in_cents);
        let unreadable = || reader.unreadable(row, column, "an amount");
        let mut sum = Amount::ZERO;
        for addend in addends(text) {
            let figure = Figure::read(addend).ok_or_else(unreadable)?;
            let (amount, is_rounded) =
                figure.to_amount(reader.conventions.mark(), is_in_cents).ok_or_else(unreadable)?;
            sum = sum.plus(amount).map_err(at_line(row))?;
            self.is_rounded |= is_rounded;
            if let Some(sign) = Sign::of(&figure, addend).or(Sign::of_header(header)) {
                self.mark(sign)?;
            }
        }
        Ok(Some(sum))
    }

    /// What the field's columns come to. None if they are all blank.
    fn field(&mut self, field: Field) -> Result<Option<Amount>> {
        let mut sum = None;
        for term in &self.reader.columns.sum(field).0 {
            let amount = self.cell(term.column())?;
            sum =
                self.plus(sum, if term.is_minus() { amount.map(Amount::negated) } else { amount })?;
        }
        Ok(sum)
    }

    /// `base` with those of `fields` that it does not hold already.
    fn with(&mut self, mut base: Option<Amount>, fields: [Field; 2]) -> Result<Option<Amount>> {
        for field in fields {
            if self.reader.columns.has(field) && self.reader.columns.adds(field) {
                let more = self.field(field)?;
                base = self.plus(base, more)?;
            }
        }
        Ok(base)
    }

    fn plus(&self, a: Option<Amount>, b: Option<Amount>) -> Result<Option<Amount>> {
        match a.zip(b) {
            Some((a, b)) => a.plus(b).map(Some).map_err(at_line(self.row)),
            None => Ok(a.or(b)),
        }
    }

    fn mark(&mut self, sign: Sign) -> Result<()> {
        let conventions = self.reader.conventions;
        // A workbook's format is often set for a whole column, so what is said outright wins over it.
        let for_all = conventions.currency.filter(|_| conventions.only_sign.is_some());
        let meant = match (self.named, sign) {
            (Some(_), Sign::BareDollar) => return Ok(()),
            (named, _) if self.reader.is_workbook() && named.or(for_all).is_some() => return Ok(()),
            (named, _) => sign.meaning(named.or(conventions.currency), conventions),
        };

        if let Some((one, other)) = self.marked.zip(meant).filter(|(one, other)| one != other) {
            refuse!("line {}: it has both {one} and {other}; keep to one", self.row.line);
        }
        self.marked = self.marked.or(meant);
        Ok(())
    }

    pub fn currency(&self) -> Option<Currency> {
        let conventions = self.reader.conventions;
        self.marked.or(conventions.currency).or(conventions.only_sign)
    }
}

impl Reader<'_> {
    /// A cell's amount, if it has one that can be read.
    pub fn amount_at(&self, row: &Row, column: usize) -> Option<Amount> {
        let mut purse = Purse { reader: self, row, named: None, marked: None, is_rounded: false };
        purse.cell(column).ok().flatten()
    }

    pub(super) fn add_money(
        &self,
        row: &Row,
        draft: &mut Draft,
        remarks: &mut Remarks,
    ) -> Result<()> {
        let mut purse = Purse::of(self, row)?;

        let entries = self.count(row, Entries)?;
        let rebuys = self.count(row, RebuyCount)?;
        let all_entries = entries.unwrap_or(1).max(1).saturating_add(rebuys.unwrap_or(0));
        draft.entries = entries.or(rebuys).and(NonZeroU32::new(all_entries));

        let mut first = purse.field(BuyIn)?;
        if self.conventions.has_negative_buy_ins {
            first = first.map(Amount::negated);
        }
        if all_entries > 1 && !self.columns.is_buy_in_whole {
            first = first.map(|it| it.times(all_entries)).transpose().map_err(at_line(row))?;
        }
        draft.buy_in = purse.with(first, [RebuyCost, AddOnCost])?;

        let prize = purse.field(CashOut)?;
        draft.cash_out = purse.with(prize, [Stack, Bounty])?;
        draft.bounties =
            purse.field(Bounty)?.filter(|it| *it > Amount::ZERO || self.columns.is_guarded());

        let net = purse.field(Net)?;
        let net = self.signed(row, net)?;
        let loss = purse.field(Loss)?.map(|loss| loss.abs().negated());
        draft.net = purse.plus(net, loss)?;

        draft.currency = purse.currency();
        if purse.is_rounded {
            remarks.note(row.line, "an amount is rounded to the cent");
        }

        let is_cut_short = self.columns.get(CashOut).is_none_or(|at| row.width() <= at);
        if draft.net.or(draft.cash_out).is_none() && draft.buy_in.is_some() && !is_cut_short {
            remarks.note(row.line, "the cash-out is blank, and is read as 0");
            draft.cash_out = Some(Amount::ZERO);
        }
        Ok(())
    }

    fn count(&self, row: &Row, field: Field) -> Result<Option<u32>> {
        self.value(row, field, "a count", |text| {
            let cents = Figure::read(text)?.to_amount(self.conventions.mark(), false)?.0.cents();
            u32::try_from(cents / 100).ok().filter(|_| cents % 100 == 0)
        })
    }

    /// The net as the column of wins and losses has it.
    fn signed(&self, row: &Row, net: Option<Amount>) -> Result<Option<Amount>> {
        if net <= Some(Amount::ZERO) {
            return Ok(net);
        }

        // Asked first, since a lone "-" is elsewhere a blank.
        match self.columns.is_loss(row) {
            Some(true) => return Ok(net.map(Amount::negated)),
            Some(false) => return Ok(net),
            None => {}
        }

        let is_transfer = |_: &str| self.columns.transfer(row);
        self.value(row, Field::Sign, "a win or a loss", is_transfer)?;
        Ok(net)
    }
}

/// Whether the sheet begins with its latest row.
pub fn is_newest_first(entries: &[Entry]) -> bool {
    entries
        .first()
        .zip(entries.last())
        .is_some_and(|(first, last)| first.draft.date > last.draft.date)
}

/// Turns results that are each the total so far into the steps between them.
pub(super) fn take_steps(entries: &mut [Entry]) -> Result<()> {
    let is_reversed = is_newest_first(entries);
    let mut sessions: Vec<_> =
        entries.iter_mut().filter(|entry| entry.transfer.is_none()).collect();
    if is_reversed {
        sessions.reverse();
    }

    let mut so_far = Amount::ZERO;
    for Entry { row, draft, .. } in sessions {
        if let Some(total) = draft.net {
            draft.net = Some(total.minus(so_far).map_err(at_line(row))?);
            so_far = total;
        }
    }
    Ok(())
}
