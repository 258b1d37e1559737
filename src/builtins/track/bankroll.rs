//! The bankroll: transactions, the balance, and currencies.

use jiff::civil::Date;
use rhai::Dynamic;

use super::FILTER_KEYS;
use crate::builtins::given::Given;
use crate::builtins::tabular;
use crate::builtins::values::{list_of, or_empty};
use crate::builtins::{Builtin, Call, CallResult, Example, PLAIN, Record, RecordType, Shape};
use crate::track::columns::RecordKind;
use crate::track::{Rate, Transaction, TransactionId, TransactionKind};

const KEYS: &[&[&str]] = &[&["amount", "date", "currency", "note", "tags"]];

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "deposit",
        params: &["amount", "note?"],
        result: Shape::One(RecordKind::Transaction),
        keys: KEYS,
        doc: "Adds money to the bankroll, today. In place of the amount, a map may give `amount`, `date`, `currency`, \
              `note` and `tags`.",
        example: Example {
            rhai: r#"deposit(5000, "savings").amount"#,
            lisp: r#"(:amount (deposit 5000 "savings"))"#,
            gives: "5000",
        },
        run: |call| add(call, TransactionKind::Deposit),
        ..PLAIN
    },
    Builtin {
        name: "withdraw",
        params: &["amount", "note?"],
        result: Shape::One(RecordKind::Transaction),
        keys: KEYS,
        doc: "Takes money out of the bankroll. It takes what `deposit` takes.",
        example: Example {
            rhai: r#"withdraw(200, "rent").kind"#,
            lisp: r#"(:kind (withdraw 200 "rent"))"#,
            gives: r#""withdrawal""#,
        },
        run: |call| add(call, TransactionKind::Withdrawal),
        ..PLAIN
    },
    Builtin {
        name: "expense",
        params: &["amount", "note?"],
        result: Shape::One(RecordKind::Transaction),
        keys: KEYS,
        doc: "Notes a cost of playing, which lowers the balance but no session's result. It takes what `deposit` takes.",
        example: Example {
            rhai: r#"expense(#{amount: 412.5, date: "2026-03-06", tags: ["vegas"]}).tags"#,
            lisp: r#"(:tags (expense {:amount 412.5 :date "2026-03-06" :tags ["vegas"]}))"#,
            gives: r#"["vegas"]"#,
        },
        run: |call| add(call, TransactionKind::Expense),
        ..PLAIN
    },
    Builtin {
        name: "bonus",
        params: &["amount", "note?"],
        result: Shape::One(RecordKind::Transaction),
        keys: KEYS,
        doc: "Notes rakeback or a jackpot, which raises the balance but no session's result. It takes what `deposit` takes.",
        example: Example {
            rhai: r#"bonus(35, "rakeback").note"#,
            lisp: r#"(:note (bonus 35 "rakeback"))"#,
            gives: r#""rakeback""#,
        },
        run: |call| add(call, TransactionKind::Bonus),
        ..PLAIN
    },
    Builtin {
        name: "transactions",
        params: &["filter?"],
        result: Shape::List(RecordKind::Transaction),
        keys: FILTER_KEYS,
        doc: "The transactions, oldest first: `id`, `date`, `kind`, `amount`, `currency`, `note` and `tags`. It takes \
              the filter of `sessions`.",
        example: Example {
            rhai: r#"deposit(500); expense(20); transactions(#{kind: "expense"}).map(|t| t.amount)"#,
            lisp: r#"(do (deposit 500) (expense 20) (map :amount (transactions {:kind "expense"})))"#,
            gives: "[20]",
        },
        run: |call| {
            let from = call.keeper().viewpoint()?;
            Ok(list_of(&call.books()?.transactions, |it| tabular::record(it, &from)))
        },
        ..PLAIN
    },
    Builtin {
        name: "delete_transaction",
        params: &["id"],
        result: Shape::One(RecordKind::Transaction),
        doc: "Removes a transaction, and gives its record with the `state` \"deleted\".",
        example: Example {
            rhai: "delete_transaction(deposit(500).id).state",
            lisp: "(:state (delete-transaction (:id (deposit 500))))",
            gives: r#""deleted""#,
        },
        run: |call| {
            let deleted = call.keeper().delete_transaction(TransactionId(call.given(0).id()?))?;
            Ok(tabular::with(call.record(&deleted.value)?, "state", "deleted"))
        },
        ..PLAIN
    },
    Builtin {
        name: "bankroll",
        params: &["filter?"],
        result: Shape::One(RecordKind::Bankroll),
        keys: FILTER_KEYS,
        doc: "The `deposits`, `withdrawals`, `expenses`, `bonuses` and `results`, their `balance`, and the currencies \
              that were `converted`. It takes the filter of `sessions`.",
        example: Example {
            rhai: r#"deposit(500); expense(20); add_session(#{date: "2026-01-02", net: 75}); bankroll().balance"#,
            lisp: r#"(do (deposit 500) (expense 20) (add-session {:date "2026-01-02" :net 75}) (:balance (bankroll)))"#,
            gives: "555",
        },
        run: |call| Ok(tabular::plain_record(&call.books()?.converted()?.bankroll()?)),
        ..PLAIN
    },
    Builtin {
        name: "home_currency",
        params: &["currency?"],
        doc: "Sets the currency into which others are converted, and in which is all that has none. Gives it; alone, \
              it only does that.",
        example: Example {
            rhai: r#"home_currency("usd")"#,
            lisp: r#"(home-currency "usd")"#,
            gives: r#""USD""#,
        },
        run: |call| {
            if let Some(currency) = call.given(0).present() {
                call.keeper().set_home_currency(currency.currency()?)?;
            }
            Ok(or_empty(call.log().home_currency()?.map(|currency| currency.to_string())))
        },
        ..PLAIN
    },
    Builtin {
        name: "set_rate",
        params: &["currency", "price", "date?"],
        doc: "Sets the price of one unit of a currency in the home currency, from a date or from today.",
        example: Example {
            rhai: r#"home_currency("USD"); set_rate("EUR", 1.08, "2026-01-01")"#,
            lisp: r#"(do (home-currency "USD") (set-rate "EUR" 1.08 "2026-01-01"))"#,
            gives: "1 EUR is 1.08 USD from 2026-01-01",
        },
        run: |call| {
            let (currency, price) = (call.given(0).currency()?, call.given(1).number()?);
            Ok(Record::of(call.keeper().set_rate(currency, price, day(call, 2)?)?.value))
        },
        ..PLAIN
    },
    Builtin {
        name: "convert",
        params: &["amount", "currency", "date?"],
        doc: "The amount in another currency, to the cent, at the rate of a date or of today.",
        example: Example {
            rhai: r#"home_currency("USD"); set_rate("EUR", 1.08); convert(money(50, "EUR"), "USD")"#,
            lisp: r#"(do (home-currency "USD") (set-rate "EUR" 1.08) (convert (money 50 "EUR") "USD"))"#,
            gives: "54 USD",
        },
        run: |call| {
            let exchange = call.log().exchange()?;
            Ok(Dynamic::from(exchange.convert(
                call.given(0).money()?,
                call.given(1).currency()?,
                day(call, 2)?,
            )?))
        },
        ..PLAIN
    },
];

/// The date in an argument, or else today.
fn day(call: &Call, index: usize) -> CallResult<Date> {
    call.given(index).present().map_or_else(|| Ok(call.keeper().now()?.date()), Given::date)
}

fn add(call: &Call, kind: TransactionKind) -> CallResult {
    let mut new = Transaction { kind, ..Transaction::default() };
    let mut date = None;
    if call.given(0).value.is_map() {
        let map = call.given(0).keyed()?;
        date = map.get("date").maybe(Given::date)?;
        new.note = map.get("note").maybe(Given::label)?;
        new.tags = map.get("tags").each(|tag| tag.label())?;
        let money = map.get("amount").maybe(Given::money)?.unwrap_or_default();
        let money = money.in_currency(map.get("currency").maybe(Given::currency)?)?;
        (new.amount, new.currency) = (money.to_amount()?, money.currency);
    } else {
        new.amount = call.given(0).amount(&mut new.currency)?;
    }
    new.note = call.given(1).maybe(Given::text)?.or(new.note);
    new.date = date.map_or_else(|| call.keeper().now().map(|now| now.date()), Ok)?;
    call.record(&call.keeper().add_transaction(new)?.value)
}

impl RecordType for Rate {
    fn text(&self) -> String {
        format!("1 {} is {} {} from {}", self.currency, self.price, self.home, self.date)
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        vec![
            ("currency", self.currency.code().into()),
            ("price", self.price.into()),
            ("home", self.home.code().into()),
            ("date", self.date.to_string().into()),
        ]
    }
}
