//! The bankroll: transactions, the balance, and currencies.

use std::rc::Rc;

use jiff::civil::Date;
use rhai::Dynamic;

use super::FILTER_KEYS;
use crate::builtins::RecordKind;
use crate::builtins::values::{list_of, or_empty};
use crate::builtins::{Call, CallResult, Given, Record, RecordType, builtins, tabular};
use crate::guard;
use crate::report::Text;
use crate::track::{Currency, Exchange, Rate, Transaction, TransactionId, TransactionKind};

/// Where sessions, their hands and transactions hold money.
const AMOUNT_KEYS: [&str; 7] = ["buy_in", "cash_out", "bounties", "pot", "net", "hands", "amount"];

const KEYS: &[&[&str]] = &[&["amount", "date", "currency", "note", "tags"]];

builtins! {
    /// Adds money to the bankroll, today. In place of the amount, a map may give `amount`, `date`,
    /// `currency`, `note` and `tags`.
    deposit("amount", "note?"), result: One(Kind::Transaction), keys: KEYS;
    > r#"deposit(5000, "savings").amount"# > r#"(:amount (deposit 5000 "savings"))"# = "5000"
    |call| add(call, TransactionKind::Deposit);

    /// Takes money out of the bankroll. It takes what `deposit` takes.
    withdraw("amount", "note?"), result: One(Kind::Transaction), keys: KEYS;
    > r#"withdraw(200, "rent").kind"# > r#"(:kind (withdraw 200 "rent"))"# = r#""withdrawal""#
    |call| add(call, TransactionKind::Withdrawal);

    /// Notes a cost of playing, which lowers the balance but no session's result. It takes what
    /// `deposit` takes.
    expense("amount", "note?"), result: One(Kind::Transaction), keys: KEYS;
    > r#"expense(#{amount: 412.5, date: "2026-03-06", tags: ["vegas"]}).tags"#
    > r#"(:tags (expense {:amount 412.5 :date "2026-03-06" :tags ["vegas"]}))"# = r#"["vegas"]"#
    |call| add(call, TransactionKind::Expense);

    /// Notes rakeback or a jackpot, which raises the balance but no session's result. It takes what
    /// `deposit` takes.
    bonus("amount", "note?"), result: One(Kind::Transaction), keys: KEYS;
    > r#"bonus(35, "rakeback").note"# > r#"(:note (bonus 35 "rakeback"))"# = r#""rakeback""#
    |call| add(call, TransactionKind::Bonus);

    /// The transactions, oldest first: `id`, `date`, `kind`, `amount`, `currency`, `note` and
    /// `tags`. It takes the filter of `sessions`.
    transactions("filter?"), is_pure: true, result: List(Kind::Transaction), keys: FILTER_KEYS;
    > r#"deposit(500); expense(20); transactions(#{kind: "expense"}).map(|t| t.amount)"#
    > r#"(do (deposit 500) (expense 20) (map :amount (transactions {:kind "expense"})))"# = "[20]"
    |call| {
        let from = call.keeper().viewpoint()?;
        let filter = call.given(0).filter()?;
        let transactions = call.log().transactions(&filter)?;
        Ok(list_of(&transactions, |it| tabular::record(it, &from)))
    };

    /// Removes a transaction, and gives its record with the `state` "deleted".
    delete_transaction("id"), result: One(Kind::Transaction), adds_field: true;
    > "delete_transaction(deposit(500).id).state"
    > "(:state (delete-transaction (:id (deposit 500))))" = r#""deleted""#
    |call| {
        let deleted = call.keeper().delete_transaction(TransactionId(call.given(0).id()?))?;
        Ok(tabular::with(call.record(&deleted.value)?, "state", "deleted"))
    };

    /// The `deposits`, `withdrawals`, `expenses`, `bonuses` and `results`, their `balance`, and the
    /// currencies that were `converted`. It takes the filter of `sessions`.
    bankroll("filter?"), is_pure: true, result: One(Kind::Bankroll), keys: FILTER_KEYS;
    > r#"deposit(500); expense(20); add_session(#{date: "2026-01-02", net: 75}); bankroll().balance"#
    > r#"(do (deposit 500) (expense 20) (add-session {:date "2026-01-02" :net 75}) (:balance (bankroll)))"#
    = "555"
    |call| Ok(tabular::plain_record(&call.books()?.converted()?.bankroll()?));

    /// Sets the currency into which others are converted, and in which is all that has none. Gives
    /// it; alone, it only does that.
    home_currency("currency?");
    > r#"home_currency("usd")"# > r#"(home-currency "usd")"# = r#""USD""#
    |call| {
        if let Some(currency) = call.given(0).present() {
            call.keeper().set_home_currency(currency.currency()?)?;
        }
        Ok(or_empty(call.log().home_currency()?.map(|currency| currency.to_string())))
    };

    /// Sets the price of one unit of a currency in the home currency, from a date or from today.
    set_rate("currency", "price", "date?");
    > r#"home_currency("USD"); set_rate("EUR", 1.08, "2026-01-01")"#
    > r#"(do (home-currency "USD") (set-rate "EUR" 1.08 "2026-01-01"))"#
    = "1 EUR is 1.08 USD from 2026-01-01"
    |call| {
        let currency = call.given(0).currency()?;
        let price = call.given(1).number()?;
        Ok(Record::of(call.keeper().set_rate(currency, price, day(call, 2)?)?.value))
    };

    /// The amount in another currency, to the cent, at the rate of a date or of today. It also takes
    /// a session, a transaction or a list, and converts each record at the rate of its own day.
    convert("amount", "currency", "date?"), is_pure: true;
    > r#"home_currency("USD"); set_rate("EUR", 1.08); convert(money(50, "EUR"), "USD")"#
    > r#"(do (home-currency "USD") (set-rate "EUR" 1.08) (convert (money 50 "EUR") "USD"))"#
    = "54 USD"
    |call| {
        let exchange = call.log().exchange()?;
        let converter = Converter { call, exchange, to: call.given(1).currency()? };
        converter.any(call.given(0), call.given(2).maybe(Given::date)?, None)
    };
}

struct Converter<'a> {
    call: &'a Call<'a>,
    exchange: Rc<Exchange>,
    to: Currency,
}

impl Converter<'_> {
    /// An amount without a currency is in `plain`, or else in the home currency.
    fn any(&self, given: Given, date: Option<Date>, plain: Option<Currency>) -> CallResult {
        guard::check()?;
        if given.value.is_array() {
            return Ok(given.each(|item| self.any(item, date, plain))?.into());
        }
        if given.value.is_map() {
            return self.record(given, date, plain);
        }
        let money = given.money()?;
        let date = date.map_or_else(|| day(self.call, 2), Ok)?;
        let money = money.in_currency(money.currency.or(plain))?;
        Ok(Dynamic::from(self.exchange.convert(money, self.to, date)?))
    }

    fn record(&self, given: Given, date: Option<Date>, plain: Option<Currency>) -> CallResult {
        let map = given.value.as_map_ref()?;
        let get = |key| map.get(key).and_then(|value| given.with_value(value).named(key).present());
        let date = date.or(get("date").map(Given::date).transpose()?);
        if date.is_none() || !AMOUNT_KEYS.iter().any(|key| map.contains_key(*key)) {
            return Err(given.wrong("an amount, or a session or a transaction with its `date`"));
        }
        let own = get("currency").map(Given::currency).transpose()?.or(plain);
        let plain = own.map_or_else(|| self.call.log().usual_currency(), |own| Ok(Some(own)))?;
        let mut record = given.value.flatten_clone();
        for (key, amount) in AMOUNT_KEYS.into_iter().filter_map(|key| Some((key, get(key)?))) {
            record = tabular::with(record, key, self.any(amount, date, plain)?);
        }
        // A hand has no currency of its own.
        let kind = tabular::kind_of(given.value);
        let is_hand = matches!(kind, Some(RecordKind::Hand | RecordKind::PlayedHand));
        Ok(if is_hand { record } else { tabular::with(record, "currency", self.to.code()) })
    }
}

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
        new.amount = money.to_amount()?;
        new.currency = money.currency;
    } else {
        new.amount = call.given(0).amount(&mut new.currency)?;
    }
    new.note = call.given(1).maybe(Given::text)?.or(new.note);
    new.date = date.map_or_else(|| call.keeper().now().map(|now| now.date()), Ok)?;
    call.record(&call.keeper().add_transaction(new)?.value)
}

impl RecordType for Rate {
    fn view(&self) -> Text {
        let Self { currency, price, home, date, .. } = self;
        Text::plain(format!("1 {currency} is {price} {home} from {date}"))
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
