//! What the log tells: statistics, charts, and who pays whom.

use rhai::{Array, Dynamic};

use super::FILTER_KEYS;
use super::subject::{GROUP, Subject};
use crate::builtins::given::Given;
use crate::builtins::tabular;
use crate::builtins::values::{list_of, map_of, or_empty};
use crate::builtins::{Builtin, CallResult, Example, InLisp, PLAIN, Shape};
use crate::report::chart::Chart;
use crate::track::columns::{RecordKind, Tabular};
use crate::track::import::read_money;
use crate::track::{Amount, Books, Filter, Money, Stats, overview, review, settle};

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "stats",
        params: &["sessions?"],
        result: Shape::One(RecordKind::Stats),
        keys: FILTER_KEYS,
        doc: "The figures of the log, or of a list of sessions: `sessions`, `profit`, `hours`, `hourly`, \
              `bb_per_hour`, `sd`, `low`, `high`, `max_drawdown`, `roi`, `itm`, `without_hours`, `without_blinds` \
              and the currencies that were `converted`. What cannot be computed is empty.",
        example: Example {
            rhai: "stats([#{net: 90, hours: 2}, #{net: -30, hours: 1}]).hourly",
            lisp: "(:hourly (stats [{:net 90 :hours 2} {:net -30 :hours 1}]))",
            gives: "20.0",
        },
        run: |call| {
            let (Subject { books, .. }, []) = Subject::of(call)?;
            Ok(tabular::plain_record(&Stats::of(&books.converted()?.played())?))
        },
        ..PLAIN
    },
    Builtin {
        name: "stats_by",
        params: &["key", "sessions?"],
        result: Shape::List(RecordKind::Stats),
        keys: FILTER_KEYS,
        doc: "The figures of `stats` for each venue, game, stakes, kind, tag, currency, date, weekday, month or year, \
              for each value of a field of your own, or for each `group` that a function puts a session in.",
        example: Example {
            rhai: r#"stats_by("month", [#{date: "2026-01-02", net: 5}])[0].month"#,
            lisp: r#"(:month (first (stats-by "month" [{:date "2026-01-02" :net 5}])))"#,
            gives: r#""2026-01""#,
        },
        run: |call| {
            let (mut subject, [key]) = Subject::of(call)?;
            let key = key.ok_or("say what to group by, as in stats_by(\"venue\")")?;
            let grouping = subject.grouping(key)?;
            let books = std::mem::take(&mut subject.books);
            let books =
                if grouping.is_by_currency() { books.labelled() } else { books.converted()? };
            // A field called "hours" must not hide the figure.
            let is_figure = Stats::COLUMNS.iter().any(|it| it.heading.key == grouping.name);
            let key = if is_figure { GROUP } else { &grouping.name };
            let record = |(label, members): (Option<_>, Vec<_>)| {
                let label = label.map(|label| subject.label(&label)).unwrap_or_default();
                Ok(tabular::with(tabular::plain_record(&Stats::of(&members)?), key, label))
            };
            grouping
                .split(&books.played())
                .into_iter()
                .map(record)
                .collect::<CallResult<Array>>()
                .map(Dynamic::from)
        },
        ..PLAIN
    },
    Builtin {
        name: "risk_of_ruin",
        params: &["bankroll?", "sessions?"],
        keys: FILTER_KEYS,
        doc: "The chance, from 0 to 1, of ever losing an amount, or else the log's balance, if play goes on as it \
              has. Empty until there are enough sessions with hours.",
        example: Example {
            rhai: "risk_of_ruin(500, [#{net: -90, hours: 2}])",
            lisp: "(risk-of-ruin 500 [{:net -90 :hours 2}])",
            gives: "1.0",
        },
        run: |call| {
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
        },
        ..PLAIN
    },
    Builtin {
        name: "plot",
        params: &["key?", "sessions?"],
        keys: FILTER_KEYS,
        doc: "Draws the cumulative profit, or with a key of `stats_by` a bar for each group.",
        example: Example {
            rhai: "plot([#{net: 90}, #{net: -30}])",
            lisp: "(plot [{:net 90} {:net -30}])",
            gives: "",
        },
        run: |call| {
            let (subject, [key]) = Subject::of(call)?;
            call.draw(profit_chart(subject, key)?)
        },
        ..PLAIN
    },
    Builtin {
        name: "save_plot",
        params: &["file", "key?", "sessions?"],
        keys: FILTER_KEYS,
        doc: "Writes the chart of `plot` to an SVG file, and gives the file's name.",
        example: Example {
            rhai: r#"save_plot("profit.svg", [#{net: 90}, #{net: -30}])"#,
            lisp: r#"(save-plot "profit.svg" [{:net 90} {:net -30}])"#,
            gives: r#""profit.svg""#,
        },
        run: |call| {
            let (subject, [file, key]) = Subject::of(call)?;
            let file = file.ok_or("give a file, as in save_plot(\"profit.svg\")")?;
            call.save_chart(&file.named("file").text()?, || profit_chart(subject, key))
        },
        ..PLAIN
    },
    Builtin {
        name: "report",
        params: &["sessions?"],
        keys: FILTER_KEYS,
        doc: "Prints the figures, the bankroll, the curve and the split by venue, for each currency that has no rate.",
        example: Example { rhai: "report()", lisp: "(report)", gives: "" },
        run: |call| {
            let (Subject { books, .. }, []) = Subject::of(call)?;
            call.context.present(&review::of(books, review::BRIEF)?)?;
            Ok(Dynamic::UNIT)
        },
        ..PLAIN
    },
    Builtin {
        name: "settle",
        params: &["results"],
        result: Shape::List(RecordKind::Payment),
        in_lisp: InLisp::TakesNames,
        doc: "The fewest payments (`from`, `to`, `amount`) that even out a map of players' results.",
        example: Example {
            rhai: "settle(#{Ann: 60, Ben: -60})",
            lisp: "(settle {:Ann 60 :Ben -60})",
            gives: r#"[#{"amount": 60, "from": "Ben", "to": "Ann"}]"#,
        },
        run: |call| {
            let mut results = Vec::new();
            call.given(0).entries(|name, result| {
                result.money().map(|it| results.push((name.to_owned(), it)))
            })?;
            payments(&results)
        },
        ..PLAIN
    },
    Builtin {
        name: "money",
        params: &["amount", "currency?"],
        doc: "An exact amount, as in a session's record. It calculates like a number, but currencies never mix. \
              It also reads text such as \"$1,120.50\" or \"12,50 €\".",
        example: Example {
            rhai: r#"money(0.1, "EUR") + 0.2"#,
            lisp: r#"(+ (money 0.1 "EUR") 0.2)"#,
            gives: "0.30 EUR",
        },
        run: |call| {
            let currency = call.given(1).maybe(Given::currency)?;
            Ok(Dynamic::from::<Money>(match call.given(0).text() {
                Ok(text) => read_money(&text, currency)?,
                Err(_) => call.given(0).money()?.in_currency(currency)?,
            }))
        },
        ..PLAIN
    },
];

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
    let mut parts = Vec::from_iter(books.converted()?.by_currency());
    parts.sort_by_key(|(currency, _)| currency.is_none());
    let record = |(currency, books): (Option<crate::track::Currency>, Books)| {
        let bankroll = (!books.transactions.is_empty()).then(|| books.bankroll()).transpose()?;
        let more = [
            ("currency", or_empty(currency.map(|currency| currency.to_string()))),
            ("bankroll", bankroll.as_ref().map(tabular::plain_record).unwrap_or_default()),
        ];
        let stats = tabular::entries(&Stats::of(&books.played())?, &Default::default());
        Ok(map_of(stats.into_iter().chain(more)))
    };
    parts.into_iter().map(record).collect::<CallResult<Array>>().map(Dynamic::from)
}

/// The records of the fewest payments that even out the results.
pub(super) fn payments(results: &[(String, Money)]) -> CallResult {
    Ok(list_of(&settle(results)?, tabular::plain_record))
}
