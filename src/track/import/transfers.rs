//! Rows that move money without being a session.

use super::columns::Columns;
use super::fields::Field;
use super::sheet::{Row, Sheet, is_nothing};
use crate::track::session::known_kind;
use crate::track::words::{is_among, words_of};
use crate::track::{Amount, Draft, Result, Transaction, TransactionKind};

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
        Transaction {
            kind,
            date: draft.date.unwrap_or_default(),
            amount: net.abs(),
            currency: draft.currency,
            note: draft.labels.note.clone(),
            tags: draft.labels.tags.clone(),
            ..Transaction::default()
        }
        .checked()
    }
}

/// What a row adds to the bankroll, if its columns are taken at their word.
pub fn signed_amount(draft: &Draft) -> Amount {
    let difference =
        || draft.cash_out.unwrap_or_default().minus(draft.buy_in.unwrap_or_default()).ok();
    draft.net.filter(|net| *net != Amount::ZERO).or_else(difference).unwrap_or_default()
}

/// The columns whose cells may call a row a transfer.
#[derive(Debug)]
pub struct Labelling {
    types: Vec<usize>,
}

impl Labelling {
    pub fn of(sheet: &Sheet, columns: &Columns) -> Self {
        let is_type = |at: &usize| {
            is_among(&sheet.headers[*at].word, ROW_TYPES) || columns.get(Field::Kind) == Some(*at)
        };
        Self { types: (0..sheet.headers.len()).filter(is_type).collect() }
    }

    /// What kind of transfer the row is, and the label that says so.
    pub fn read<'a>(&self, row: &'a Row, columns: &Columns) -> Option<(Transfer, &'a str)> {
        use Field::*;
        let cell = |field| columns.get(field).map_or("", |column| row.cell(column));
        let has_buy_in = !is_nothing(cell(BuyIn));
        if columns.is_export() || columns.is_ledger() || has_buy_in && !is_nothing(cell(CashOut)) {
            return None;
        }
        let is_bare = || {
            [Player, Game, Stakes, Kind, End, Hours, Minutes]
                .into_iter()
                .all(|it| is_nothing(cell(it)))
        };
        let with =
            |read: fn(&str) -> Option<Transfer>| move |label: &'a str| Some((read(label)?, label));
        let filled = |label: &&str| !label.is_empty();
        let typed = self
            .types
            .iter()
            .map(|&column| row.cell(column))
            .filter(filled)
            .find_map(with(Transfer::read));
        let named = || {
            [Game, Venue, Stakes]
                .map(cell)
                .into_iter()
                .filter(filled)
                .find_map(with(Transfer::read_strictly))
        };
        // A note may only mention one: "withdrew my chips early".
        let noted = || {
            Some(cell(Note))
                .filter(|note| filled(note) && is_bare() && note.split(' ').count() <= 3)
                .and_then(with(Transfer::read_strictly))
        };
        let found = typed.or_else(named).or_else(noted)?;
        let was_played = has_buy_in && found.0 == Transfer::Known(TransactionKind::Bonus);
        (!was_played).then_some(found)
    }
}
