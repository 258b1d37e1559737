//! What the log tells: statistics, charts, and who pays whom.

use rhai::Dynamic;

use super::FILTER_KEYS;
use super::subject::{GROUP, Subject};
use crate::builtins::values::{list_of, map_of, or_empty};
use crate::builtins::{Call, CallResult, Given, builtins, tabular};
use crate::report::chart::Chart;
use crate::track::columns::Tabular;
use crate::track::number::read_money;
use crate::track::{Amount, Books, Currency, Filter, Money, Stats, overview, review, settle};

builtins! {
    /// The figures of the log, or of a list of sessions: `sessions`, `profit`, `hours`, `hourly`,
    /// `bb_per_hour`, `sd`, `low`, `high`, `max_drawdown`, `roi`, `itm`, `without_hours`,
    /// `without_blinds` and the currencies that were `converted`. What cannot be computed is empty.
    stats("sessions?"), is_pure: true, result: One(Kind::Stats), keys: FILTER_KEYS;
    > "stats([#{net: 90, hours: 2}, #{net: -30, hours: 1}]).hourly"
    > "(:hourly (stats [{:net 90 :hours 2} {:net -30 :hours 1}]))" = "20.0"
    |call| {
        let (Subject { books, .. }, []) = Subject::of(call)?;
        Ok(tabular::plain_record(&Stats::of(&books.converted()?.played())?))
    };

    /// The figures of `stats` for each venue, game, stakes, kind, tag, currency, date, weekday,
    /// month or year, for each value of a field of your own, or for each `group` that a function
    /// puts a session in.
    stats_by("key", "sessions?"), is_pure: true,
        result: List(Kind::Stats), adds_field: true, keys: FILTER_KEYS;
    > r#"stats_by("month", [#{date: "2026-01-02", net: 5}])[0].month"#
    > r#"(:month (first (stats-by "month" [{:date "2026-01-02" :net 5}])))"# = r#""2026-01""#
    |call| {
        let (mut subject, [key]) = Subject::of(call)?;
        let key = key.ok_or("say what to group by, as in stats_by(\"venue\")")?;
        let grouping = subject.grouping(key)?;
        let books = std::mem::take(&mut subject.books);
        let books = if grouping.is_by_currency() { books.labelled() } else { books.converted()? };
        // A field called "hours" must not hide the figure.
        let is_figure = Stats::COLUMNS.iter().any(|it| it.heading.key == grouping.name);
        let key = if is_figure { GROUP } else { &grouping.name };
        let record = |(label, members): (Option<_>, Vec<_>)| {
            let label = label.map(|label| subject.label(&label)).unwrap_or_default();
            Ok(tabular::with(tabular::plain_record(&Stats::of(&members)?), key, label))
        };
        grouping.split(&books.played()).into_iter().map(record).collect()
    };

    /// The chance, from 0 to 1, of ever losing an amount, or else the log's balance, if play goes
    /// on as it has. Empty until there are enough sessions with hours.
    risk_of_ruin("bankroll?", "sessions?"), is_pure: true, keys: FILTER_KEYS;
    > "risk_of_ruin(500, [#{net: -90, hours: 2}])"
    > "(risk-of-ruin 500 [{:net -90 :hours 2}])" = "1.0"
    |call| {
        let (Subject { books, .. }, [given]) = Subject::of(call)?;
        let books = books.converted()?;
        let stats = Stats::of(&books.played())?;
        let mut bankroll = match given {
            Some(given) => given.named("bankroll").money()?,
            None => {
                let balance =
                    call.log().books(&Filter::default())?.converted()?.bankroll()?.balance;
                if balance.to_f64() < 0.0 { Money::new(Amount::ZERO, None) } else { balance }
            }
        };
        if let (Some(_), Some(currency)) = (bankroll.currency, stats.profit.currency) {
            let today = call.context.platform.clock.now().date();
            bankroll = books.exchange.convert(bankroll, currency, today)?;
        }
        Ok(or_empty(stats.risk_of_ruin(bankroll)?))
    };

    /// Draws the cumulative profit, or with a key of `stats_by` a bar for each group.
    plot("key?", "sessions?"), keys: FILTER_KEYS;
    > "plot([#{net: 90}, #{net: -30}])" > "(plot [{:net 90} {:net -30}])" = ""
    |call| {
        let (subject, [key]) = Subject::of(call)?;
        call.draw(profit_chart(subject, key)?)
    };

    /// Writes the chart of `plot` to an SVG file, and gives the file's name. It replaces only an
    /// earlier chart, unless the filter or a last map has `force: true`.
    save_plot("file", "key?", "sessions?", "options?"),
        keys: &[&Filter::KEYS, &["fields", "force"]];
    > r#"save_plot("profit.svg", [#{net: 90}, #{net: -30}])"#
    > r#"(save-plot "profit.svg" [{:net 90} {:net -30}])"# = r#""profit.svg""#
    save_plot;

    /// Prints the figures, the bankroll, the curve and the split by venue, for each currency that
    /// has no rate.
    report("sessions?"), keys: FILTER_KEYS;
    > "report()" > "(report)" = ""
    |call| {
        let (Subject { books, .. }, []) = Subject::of(call)?;
        call.context.present(&review::of(books, review::BRIEF)?)?;
        Ok(Dynamic::UNIT)
    };

    /// The fewest payments (`from`, `to`, `amount`) that even out a map of players' results.
    settle("results"), is_pure: true, result: List(Kind::Payment), in_lisp: TakesNames;
    > "settle(#{Ann: 60, Ben: -60})"
    > "(settle {:Ann 60 :Ben -60})" = r#"[#{"amount": 60, "from": "Ben", "to": "Ann"}]"#
    |call| {
        let mut results = Vec::new();
        call.given(0).entries(|name, result| {
            result.money().map(|it| results.push((name.to_owned(), it)))
        })?;
        payments(&results)
    };

    /// An exact amount, as in a session's record. It calculates like a number, but currencies never
    /// mix. It also reads text such as "$1,120.50" or "12,50 €".
    money("amount", "currency?"), is_pure: true;
    > r#"money(0.1, "EUR") + 0.2"# > r#"(+ (money 0.1 "EUR") 0.2)"# = "0.30 EUR"
    |call| {
        let currency = call.given(1).maybe(Given::currency)?;
        Ok(Dynamic::from::<Money>(match call.given(0).text() {
            Ok(text) => read_money(&text, currency)?,
            Err(_) => call.given(0).money()?.in_currency(currency)?,
        }))
    };
}

fn save_plot(call: &Call) -> CallResult {
    let (subject, [file, key]) = Subject::of(call)?;
    let file = file.ok_or("give a file, as in save_plot(\"profit.svg\")")?;

    // The first list or map gives the sessions, so a map after it can only be the options.
    let mut force = call.given(3).keyed_by(&["force"], &[])?.force()?;
    let mut has_sessions = false;
    for given in [0, 1, 2].map(|index| call.given(index)) {
        if given.value.is_map() {
            let map = if has_sessions { given.keyed_by(&["force"], &[]) } else { given.keyed() };
            force.is_given |= map?.force()?.is_given;
        }
        has_sessions |= given.value.is_map() || given.value.is_array();
    }

    let key = key.filter(|key| !key.value.is_map());
    call.save_chart(&file.named("file").text()?, force, || profit_chart(subject, key))
}

fn profit_chart(mut subject: Subject, key: Option<Given>) -> CallResult<Chart> {
    let grouping = key.map(|key| subject.grouping(key)).transpose()?;
    let books = subject.books.converted()?;
    Ok(match grouping {
        Some(grouping) => overview::bars(&books.played(), &grouping)?,
        None => overview::curve(&books.played())?,
    })
}

/// The report as data: a record for each of its currencies.
pub fn report_records(books: Books) -> CallResult {
    let mut parts: Vec<_> = books.converted()?.by_currency().into_iter().collect();
    parts.sort_by_key(|(currency, _)| currency.is_none());
    let record = |(currency, books): (Option<Currency>, Books)| {
        let bankroll = (!books.transactions.is_empty()).then(|| books.bankroll()).transpose()?;
        let more = [
            ("currency", or_empty(currency.map(|currency| currency.to_string()))),
            ("bankroll", bankroll.as_ref().map(tabular::plain_record).unwrap_or_default()),
        ];
        let stats = tabular::entries(&Stats::of(&books.played())?, &Default::default());
        Ok(map_of(stats.into_iter().chain(more)))
    };
    parts.into_iter().map(record).collect()
}

/// The records of the fewest payments that even out the results.
pub(super) fn payments(results: &[(String, Money)]) -> CallResult {
    Ok(list_of(&settle(results)?, tabular::plain_record))
}
