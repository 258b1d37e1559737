//! Rows that move money without being a session.

use super::fields::Field;
use super::reading::{Columns, Layout};
use super::table::Row;
use super::table::cells::is_nothing;
use crate::track::session::known_kind;
use crate::track::words::{is_among, words_of};
use crate::track::{Amount, Draft, Labels, Result, Session, Transaction, TransactionKind};

const DEPOSITS: &str = "deposit deposits deposited einzahlung deposito depósito dépôt 入金";
const WITHDRAWALS: &str = "withdrawal withdrawals withdraw withdrew payout payouts auszahlung abhebung prelievo retiro retrait 出金";
const TRANSFERS: &str = "transfer transfers überweisung";
const EXPENSES: &str = "cost costs expense expenses kosten ausgabe ausgaben spesen";
const BONUSES: &str = "bonus bonuses rakeback cashback jackpot";
/// The headers of columns that say what kind of row it is.
pub const ROW_TYPES: &str = "type typ art category kategorie action activity transaction \
                         transactiontype entrytype event description";

/// What a row's label says of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    Known(TransactionKind),
    /// In or out of the bankroll, as its sign says.
    EitherWay,
}

impl Transfer {
    /// A "deposit freeroll" and a "jackpot sit & go" are games.
    pub fn read(label: &str) -> Option<Self> {
        use TransactionKind::*;
        let words = words_of(label);
        let says = |list: &str| words.iter().any(|word| is_among(word, list));
        let found = match (says(DEPOSITS), says(WITHDRAWALS)) {
            _ if says(BONUSES) => Self::Known(Bonus),
            _ if says(EXPENSES) => Self::Known(Expense),
            (true, false) => Self::Known(Deposit),
            (false, true) => Self::Known(Withdrawal),
            (false, false) if !says(TRANSFERS) => return None,
            (false, false) if says("received incoming") => Self::Known(Deposit),
            (false, false) if says("sent outgoing") => Self::Known(Withdrawal),
            _ => Self::EitherWay,
        };
        known_kind(label).is_none().then_some(found)
    }

    /// Elsewhere than in a column of types, the word must lead, and a "Jackpot" is a name.
    fn read_strictly(label: &str) -> Option<Self> {
        let first = label.split([' ', '(', ':']).next()?;
        let is_alone = first.len() == label.len() && !first.eq_ignore_ascii_case("jackpot");
        let leads = |found: &Self| {
            is_alone
                || !matches!(found, Self::Known(TransactionKind::Bonus | TransactionKind::Expense))
        };
        Self::read(first).filter(leads).and_then(|_| Self::read(label))
    }

    /// The transaction of a row that was read as `draft`.
    pub fn transaction(self, draft: &Draft) -> Result<Transaction> {
        use TransactionKind::*;
        let net = signed_amount(draft);
        let kind = match (self, net < Amount::ZERO) {
            (Self::Known(Bonus), true) => Expense,
            (Self::Known(kind), _) => kind,
            (Self::EitherWay, true) => Withdrawal,
            (Self::EitherWay, false) => Deposit,
        };
        let date = draft.date.unwrap_or_default();
        let currency = draft.currency;
        let Labels { note, tags, .. } = draft.labels.clone();
        Transaction {
            kind,
            date,
            amount: net.abs(),
            currency,
            note,
            tags,
            ..Transaction::default()
        }
        .checked()
    }
}

/// A transaction in the form in which it is paired and corrected, just as a session is.
pub fn as_session(
    Transaction { kind, date, amount, currency, note, tags, .. }: Transaction,
) -> Session {
    let labels = Labels { kind: Some(kind.name().into()), note, tags, ..Labels::default() };
    let net = if kind.is_income() { amount } else { amount.negated() };
    Session { date, net, currency, labels, ..Session::default() }
}

pub fn as_transaction(Session { date, net, currency, labels, .. }: &Session) -> Transaction {
    let Labels { kind, note, tags, .. } = labels.clone();
    let kind = TransactionKind::ALL.into_iter().find(|it| Some(it.name()) == kind.as_deref());
    let kind = kind.unwrap_or_default();
    let date = *date;
    let amount = net.abs();
    let currency = *currency;
    Transaction { kind, date, amount, currency, note, tags, ..Transaction::default() }
}

/// What a row adds to the bankroll, if its columns are taken at their word.
pub fn signed_amount(draft: &Draft) -> Amount {
    let difference =
        || draft.cash_out.unwrap_or_default().minus(draft.buy_in.unwrap_or_default()).ok();
    draft.net.filter(|net| *net != Amount::ZERO).or_else(difference).unwrap_or_default()
}

impl Columns {
    /// What kind of transfer the row is, and the label that says so.
    pub fn transfer<'a>(&self, row: &'a Row) -> Option<(Transfer, &'a str)> {
        use Field::*;
        let cell = |field| self.cell(row, field);
        let has_buy_in = !is_nothing(cell(BuyIn));
        if matches!(self.layout, Layout::Export | Layout::Ledger)
            || has_buy_in && !is_nothing(cell(CashOut))
        {
            return None;
        }
        let details = [Player, Game, Stakes, Kind, End, Hours, Minutes];
        // A note may only mention one: "withdrew my chips early".
        let is_label = |note: &&str| {
            note.split(' ').count() <= 3 && details.map(cell).into_iter().all(is_nothing)
        };
        let types = self.row_types.iter().copied().chain(self.get(Kind)).map(|at| row.cell(at));
        let others =
            [Game, Venue, Stakes].map(cell).into_iter().chain(Some(cell(Note)).filter(is_label));
        let typed = types.filter(|it| !it.is_empty()).map(|it| (Transfer::read(it), it));
        let named = others.filter(|it| !it.is_empty()).map(|it| (Transfer::read_strictly(it), it));
        let found = typed.chain(named).find_map(|(transfer, label)| Some((transfer?, label)))?;
        let was_played = has_buy_in && found.0 == Transfer::Known(TransactionKind::Bonus);
        (!was_played).then_some(found)
    }
}
