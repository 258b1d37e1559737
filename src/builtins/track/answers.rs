//! What the log tells: statistics, charts, and who pays whom.

use rhai::{Array, Dynamic};

use super::records::{self, STATS_KEYS};
use crate::builtins::keys::{Given, list_of, map_of, or_empty};
use crate::builtins::{Builtin, Call, Example, InLisp, Reply};
use crate::track::{Amount, Books, Filter, Grouping, Money, Stats, overview, settle};

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "stats",
        params: &["sessions?"],
        in_lisp: InLisp::Plain,
        doc: "The figures of the log, or of a list of sessions: `sessions`, `profit`, `hours`, `hourly`, `sd`, \
              `low`, `high`, `max_drawdown`, `roi`, `itm`, `without_hours` and the currencies that were \
              `converted`. What cannot be computed is empty.",
        example: Example {
            rhai: "stats([#{net: 90, hours: 2}, #{net: -30, hours: 1}]).hourly",
            lisp: "(:hourly (stats [{:net 90 :hours 2} {:net -30 :hours 1}]))",
            gives: "20.0",
        },
        run: |call| {
            let (books, []) = subject(call)?;
            Ok(map_of(records::stats(&Stats::of(&books.converted()?.played())?)))
        },
    },
    Builtin {
        name: "stats_by",
        params: &["key", "sessions?"],
        in_lisp: InLisp::Plain,
        doc: "The figures of `stats` for each venue, game, stakes, kind, tag, currency, date, month or year, or for \
              each value of a field of your own.",
        example: Example {
            rhai: r#"stats_by("month", [#{date: "2026-01-02", net: 5}])[0].month"#,
            lisp: r#"(:month (first (stats-by "month" [{:date "2026-01-02" :net 5}])))"#,
            gives: r#""2026-01""#,
        },
        run: |call| {
            let (books, [key]) = subject(call)?;
            let grouping = grouping(call, key, &books)?
                .ok_or("say what to group by, as in stats_by(\"venue\")")?;
            let books =
                if grouping.is_by_currency() { books.labelled() } else { books.converted()? };
            // A field called "hours" must not hide the figure.
            let key = Some(grouping.name.as_str())
                .filter(|it| !STATS_KEYS.contains(it))
                .unwrap_or("group");
            let record = |(label, members): (Option<_>, Vec<_>)| {
                let label = (key, label.as_ref().map(records::field).unwrap_or_default());
                Ok(map_of([label].into_iter().chain(records::stats(&Stats::of(&members)?))))
            };
            grouping
                .split(&books.played())
                .into_iter()
                .map(record)
                .collect::<Reply<Array>>()
                .map(Dynamic::from)
        },
    },
    Builtin {
        name: "risk_of_ruin",
        params: &["bankroll?", "sessions?"],
        in_lisp: InLisp::Plain,
        doc: "The chance, from 0 to 1, of ever losing an amount, or else the log's balance, if play goes on as it \
              has. Empty until there are enough sessions with hours.",
        example: Example {
            rhai: "risk_of_ruin(500, [#{net: -90, hours: 2}])",
            lisp: "(risk-of-ruin 500 [{:net -90 :hours 2}])",
            gives: "1.0",
        },
        run: |call| {
            let (books, [given]) = subject(call)?;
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
    },
    Builtin {
        name: "plot",
        params: &["key?", "sessions?"],
        in_lisp: InLisp::Plain,
        doc: "Draws the cumulative profit, or with a key of `stats_by` a bar for each group.",
        example: Example {
            rhai: "plot([#{net: 90}, #{net: -30}])",
            lisp: "(plot [{:net 90} {:net -30}])",
            gives: "",
        },
        run: |call| {
            let (books, [key]) = subject(call)?;
            let grouping = grouping(call, key, &books)?;
            let books = books.converted()?;
            let width = call.context.console.width();
            call.context.show(&match grouping {
                Some(grouping) => overview::bars(&books.played(), &grouping)?.to_text(width),
                None => overview::curve(&books.played())?.to_text(width),
            })?;
            Ok(Dynamic::UNIT)
        },
    },
    Builtin {
        name: "save_plot",
        params: &["file", "key?", "sessions?"],
        in_lisp: InLisp::Plain,
        doc: "Writes the chart of `plot` to an SVG file, and gives the file's name.",
        example: Example {
            rhai: r#"save_plot("profit.svg", [#{net: 90}, #{net: -30}])"#,
            lisp: r#"(save-plot "profit.svg" [{:net 90} {:net -30}])"#,
            gives: r#""profit.svg""#,
        },
        run: |call| {
            let (books, [file, key]) = subject(call)?;
            let file =
                file.ok_or("give a file, as in save_plot(\"profit.svg\")")?.named("file").text()?;
            if std::path::Path::new(&file)
                .extension()
                .is_some_and(|ending| !ending.eq_ignore_ascii_case("svg"))
            {
                return Err(
                    format!("a chart is saved as SVG, so {file:?} should end in .svg").into()
                );
            }
            let grouping = grouping(call, key, &books)?;
            let books = books.converted()?;
            let sessions = books.played();
            call.save_file(
                &file,
                &match grouping {
                    Some(grouping) => overview::bars(&sessions, &grouping)?.to_svg(),
                    None => overview::curve(&sessions)?.to_svg(),
                },
            )?;
            Ok(file.into())
        },
    },
    Builtin {
        name: "report",
        params: &["sessions?"],
        in_lisp: InLisp::Plain,
        doc: "Prints the figures, the bankroll, the curve and the split by venue, for each currency that has no rate.",
        example: Example { rhai: "report()", lisp: "(report)", gives: "" },
        run: |call| {
            let (books, []) = subject(call)?;
            call.context.show(&overview::report(books, call.context.console.width())?)?;
            Ok(Dynamic::UNIT)
        },
    },
    Builtin {
        name: "settle",
        params: &["results"],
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
            Ok(list_of(settle(&results)?, |it| {
                map_of([
                    ("from", it.from.into()),
                    ("to", it.to.into()),
                    ("amount", Dynamic::from(it.amount)),
                ])
            }))
        },
    },
    Builtin {
        name: "money",
        params: &["amount", "currency?"],
        in_lisp: InLisp::Plain,
        doc: "An exact amount, as in a session's record. It calculates like a number, but currencies never mix.",
        example: Example {
            rhai: r#"money(0.1, "EUR") + 0.2"#,
            lisp: r#"(+ (money 0.1 "EUR") 0.2)"#,
            gives: "0.30 EUR",
        },
        run: |call| {
            let currency = call.if_given(1).map(Given::currency).transpose()?;
            Ok(Dynamic::from::<Money>(call.given(0).money()?.in_currency(currency)?))
        },
    },
];

/// The sessions to look at, and the other arguments in their order.
///
/// The sessions are a list or a filter in any place, so that `sessions().plot("venue")` and
/// `(->> (sessions) (plot "venue"))` both read well. Without one, they are the whole log.
fn subject<'a, const OTHERS: usize>(
    call: &'a Call<'a>,
) -> Reply<(Books, [Option<Given<'a>>; OTHERS])> {
    let mut given: Vec<Given> =
        (0..=OTHERS).map_while(|at| call.optional(at).map(|_| call.given(at))).collect();
    // Lisp's nil is an empty list.
    let place =
        given.iter().position(|it| it.value.is_array() || it.value.is_map() || it.value.is_unit());
    let books = match place.map(|place| given.remove(place).named("sessions")) {
        Some(filter) if filter.value.is_map() => call.log().books(&filter.filter()?)?,
        Some(list) => Books::of(list.results()?, call.log().exchange()?),
        None if given.len() > OTHERS => {
            return Err(call.wrong(OTHERS, "a list of sessions, or a filter"));
        }
        None => call.log().books(&Filter::default())?,
    };
    Ok((books, std::array::from_fn(|at| given.get(at).copied())))
}

fn grouping(call: &Call, key: Option<Given>, books: &Books) -> Reply<Option<Grouping>> {
    let Some(key) = key else { return Ok(None) };
    let name = key.named("key").text()?;
    // A field that none of these sessions has is no mistake, if others have it.
    let among_all = |_| Grouping::named(&name, &call.log().books(&Filter::default())?.sessions);
    Ok(Some(Grouping::named(&name, &books.sessions).or_else(among_all)?))
}

/// The report as data: a record for each of its currencies.
pub fn report_records(books: Books) -> Reply {
    let mut parts = Vec::from_iter(books.converted()?.by_currency());
    parts.sort_by_key(|(currency, _)| currency.is_none());
    let record = |(currency, books): (Option<crate::track::Currency>, Books)| {
        let bankroll = (!books.transactions.is_empty()).then(|| books.bankroll()).transpose()?;
        let more = [
            ("currency", or_empty(currency.map(|currency| currency.to_string()))),
            ("bankroll", bankroll.as_ref().map(records::bankroll).unwrap_or_default()),
        ];
        Ok(map_of(records::stats(&Stats::of(&books.played())?).chain(more)))
    };
    parts.into_iter().map(record).collect::<Reply<Array>>().map(Dynamic::from)
}
