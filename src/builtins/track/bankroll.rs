//! The bankroll: transactions, the balance, and currencies.

use jiff::civil::Date;
use rhai::Dynamic;

use super::records;
use crate::builtins::keys::{Given, list_of, or_empty};
use crate::builtins::{Builtin, Call, CallResult, Example, InLisp, Record, RecordType};
use crate::track::{Rate, Transaction, TransactionId, TransactionKind};

pub const KEYS: [&str; 5] = ["amount", "date", "currency", "note", "tags"];

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "deposit",
        params: &["amount", "note?"],
        in_lisp: InLisp::Plain,
        doc: "Adds money to the bankroll, today. In place of the amount, a map may give `amount`, `date`, `currency`, \
              `note` and `tags`.",
        example: Example {
            rhai: r#"deposit(5000, "savings").amount"#,
            lisp: r#"(:amount (deposit 5000 "savings"))"#,
            gives: "5000",
        },
        run: |call| add(call, TransactionKind::Deposit),
    },
    Builtin {
        name: "withdraw",
        params: &["amount", "note?"],
        in_lisp: InLisp::Plain,
        doc: "Takes money out of the bankroll. It takes what `deposit` takes.",
        example: Example {
            rhai: r#"withdraw(200, "rent").kind"#,
            lisp: r#"(:kind (withdraw 200 "rent"))"#,
            gives: r#""withdrawal""#,
        },
        run: |call| add(call, TransactionKind::Withdrawal),
    },
    Builtin {
        name: "expense",
        params: &["amount", "note?"],
        in_lisp: InLisp::Plain,
        doc: "Notes a cost of playing, which lowers the balance but no session's result. It takes what `deposit` takes.",
        example: Example {
            rhai: r#"expense(#{amount: 412.5, date: "2026-03-06", tags: ["vegas"]}).tags"#,
            lisp: r#"(:tags (expense {:amount 412.5 :date "2026-03-06" :tags ["vegas"]}))"#,
            gives: r#"["vegas"]"#,
        },
        run: |call| add(call, TransactionKind::Expense),
    },
    Builtin {
        name: "bonus",
        params: &["amount", "note?"],
        in_lisp: InLisp::Plain,
        doc: "Notes rakeback or a jackpot, which raises the balance but no session's result. It takes what `deposit` takes.",
        example: Example {
            rhai: r#"bonus(35, "rakeback").note"#,
            lisp: r#"(:note (bonus 35 "rakeback"))"#,
            gives: r#""rakeback""#,
        },
        run: |call| add(call, TransactionKind::Bonus),
    },
    Builtin {
        name: "transactions",
        params: &["filter?"],
        in_lisp: InLisp::Plain,
        doc: "The transactions, oldest first: `id`, `date`, `kind`, `amount`, `currency`, `note` and `tags`. It takes \
              the filter of `sessions`.",
        example: Example {
            rhai: r#"deposit(500); expense(20); transactions(#{kind: "expense"}).map(|t| t.amount)"#,
            lisp: r#"(do (deposit 500) (expense 20) (map :amount (transactions {:kind "expense"})))"#,
            gives: "[20]",
        },
        run: |call| {
            let from = call.viewpoint()?;
            Ok(list_of(&call.books()?.transactions, |it| records::transaction(it, &from)))
        },
    },
    Builtin {
        name: "delete_transaction",
        params: &["id"],
        in_lisp: InLisp::Plain,
        doc: "Removes a transaction, and gives its record with the `state` \"deleted\".",
        example: Example {
            rhai: "delete_transaction(deposit(500).id).state",
            lisp: "(:state (delete-transaction (:id (deposit 500))))",
            gives: r#""deleted""#,
        },
        run: |call| {
            let from = call.viewpoint()?;
            let deleted = call.log().delete_transaction(TransactionId(call.given(0).id()?))?;
            let mut record = records::transaction(&deleted, &from);
            record.as_map_mut()?.insert("state".into(), "deleted".into());
            Ok(record)
        },
    },
    Builtin {
        name: "bankroll",
        params: &["filter?"],
        in_lisp: InLisp::Plain,
        doc: "The `deposits`, `withdrawals`, `expenses`, `bonuses` and `results`, their `balance`, and the currencies \
              that were `converted`. It takes the filter of `sessions`.",
        example: Example {
            rhai: r#"deposit(500); expense(20); add_session(#{date: "2026-01-02", net: 75}); bankroll().balance"#,
            lisp: r#"(do (deposit 500) (expense 20) (add-session {:date "2026-01-02" :net 75}) (:balance (bankroll)))"#,
            gives: "555",
        },
        run: |call| Ok(records::bankroll(&call.books()?.converted()?.bankroll()?)),
    },
    Builtin {
        name: "home_currency",
        params: &["currency?"],
        in_lisp: InLisp::Plain,
        doc: "Sets the currency into which others are converted, and in which is all that has none. Gives it; alone, \
              it only does that.",
        example: Example {
            rhai: r#"home_currency("usd")"#,
            lisp: r#"(home-currency "usd")"#,
            gives: r#""USD""#,
        },
        run: |call| {
            if let Some(currency) = call.if_given(0) {
                call.log().set_home_currency(currency.currency()?)?;
            }
            Ok(or_empty(call.log().home_currency()?.map(|currency| currency.to_string())))
        },
    },
    Builtin {
        name: "set_rate",
        params: &["currency", "price", "date?"],
        in_lisp: InLisp::Plain,
        doc: "Sets the price of one unit of a currency in the home currency, from a date or from today.",
        example: Example {
            rhai: r#"home_currency("USD"); set_rate("EUR", 1.08, "2026-01-01")"#,
            lisp: r#"(do (home-currency "USD") (set-rate "EUR" 1.08 "2026-01-01"))"#,
            gives: "1 EUR is 1.08 USD from 2026-01-01",
        },
        run: |call| {
            let date = day(call, 2)?;
            Ok(Record::of(call.log().set_rate(call.given(0).currency()?, call.number(1)?, date)?))
        },
    },
    Builtin {
        name: "convert",
        params: &["amount", "currency", "date?"],
        in_lisp: InLisp::Plain,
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
    },
];

/// The date in an argument, or else today.
fn day(call: &Call, index: usize) -> CallResult<Date> {
    call.if_given(index).map_or_else(|| Ok(call.now()?.date()), Given::date)
}

fn add(call: &Call, kind: TransactionKind) -> CallResult {
    let mut new = Transaction { kind, ..Transaction::default() };
    let mut date = None;
    if call.value(0).is_map() {
        let mut amount = None;
        call.given(0).keys(&KEYS, |key, given| {
            match key {
                "amount" => amount = given.maybe(Given::money)?,
                "date" => date = given.maybe(Given::date)?,
                "currency" => new.currency = given.maybe(Given::currency)?,
                "note" => new.note = given.maybe(Given::label)?,
                _ => new.tags = given.each(|tag| tag.label())?,
            }
            Ok(())
        })?;
        let money = amount.unwrap_or_default().in_currency(new.currency)?;
        (new.amount, new.currency) = (money.to_amount()?, money.currency);
    } else {
        new.amount = call.given(0).amount(&mut new.currency)?;
    }
    new.note = call.if_given(1).map(Given::text).transpose()?.or(new.note);
    new.date = date.map_or_else(|| call.now().map(|now| now.date()), Ok)?;
    let from = call.viewpoint()?;
    Ok(records::transaction(&call.log().add_transaction(new)?, &from))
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
