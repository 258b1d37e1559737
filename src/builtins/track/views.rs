//! How the prompt shows the log's records. They are plain maps, so they are known by their keys.

use rhai::{Array, Dynamic, Map};

use super::records::{BANKROLL_KEYS, SESSION_KEYS, STATS_KEYS, TRANSACTION_KEYS};
use crate::games::cards::Card;
use crate::report::{Style, Text, count_of, fixed, with_thousands};
use crate::track::{Bankroll, Currency, Money, Stats, overview};

const HAND_KEYS: [&str; 4] = ["round", "cards", "net", "note"];
const SESSION_COLUMNS: [&str; 13] = [
    "id", "date", "venue", "stakes", "hours", "net", "buy_in", "cash_out", "kind", "game", "tags",
    "note", "fields",
];
/// The records whose tables show every key, in the order that reads best.
const PLAIN_TABLES: [&[&str]; 6] = [
    &["time", "change"],
    &HAND_KEYS,
    &["from", "to", "amount"],
    &["bid", "hands", "chance"],
    &["rank", "player", "won", "lost", "points", "total"],
    &["number", "date", "players", "games"],
];
/// A session this long was probably never ended.
const SUSPICIOUS_HOURS: f64 = 36.0;

fn has(map: &Map, keys: &[&str]) -> bool {
    keys.iter().all(|key| map.contains_key(*key))
}

fn has_just(map: &Map, keys: &[&str]) -> bool {
    map.len() == keys.len() && has(map, keys)
}

pub fn is_session(map: &Map) -> bool {
    has_just(map, &SESSION_KEYS)
}

/// The columns for a table of such records, the most telling first.
pub fn columns(map: &Map) -> Option<Vec<&str>> {
    if is_session(map) {
        return Some(SESSION_COLUMNS.into());
    }
    if map.len() == STATS_KEYS.len() + 1 && has(map, &STATS_KEYS) {
        let key = map.keys().find(|key| !STATS_KEYS.contains(&key.as_str()))?;
        return Some(vec![
            key,
            "sessions",
            "profit",
            "hours",
            "hourly",
            "bb_per_hour",
            "low",
            "high",
            "roi",
            "itm",
            "converted",
        ]);
    }
    if has_just(map, &TRANSACTION_KEYS) {
        return Some(TRANSACTION_KEYS.into_iter().filter(|key| *key != "currency").collect());
    }
    PLAIN_TABLES.into_iter().find(|keys| has_just(map, keys)).map(Vec::from)
}

/// A cell that reads better than its notation: money, a share, or a list of names.
pub fn cell(key: &str, value: &Dynamic) -> Option<Text> {
    if let Some(money) = value.read_lock::<Money>() {
        let currency = money.currency.map(|currency| format!(" {currency}")).unwrap_or_default();
        let written = with_thousands(&money.figure_with_cents()) + currency.as_str();
        let is_result = matches!(key, "net" | "profit");
        return Some(if is_result {
            overview::signed(money.to_f64(), written)
        } else {
            Text::plain(written)
        });
    }
    match (key, value.as_float()) {
        ("chance", Ok(share)) => Some(Text::plain(fixed(100.0 * share, 4) + "%")),
        ("roi" | "itm", Ok(share)) => Some(Text::plain(fixed(100.0 * share, 1) + "%")),
        ("hours" | "hourly" | "bb_per_hour" | "low" | "high", Ok(number)) => {
            Some(Text::plain(with_thousands(&fixed(number, 2))))
        }
        ("hands", _) => Some(Text::plain(with_thousands(&value.as_int().ok()?.to_string()))),
        ("cards", _) => cards(value),
        ("fields", _) => own_fields(value).map(Text::plain),
        ("tags" | "players" | "converted", _) => {
            let names = value
                .as_array_ref()
                .ok()?
                .iter()
                .map(|it| it.clone().into_string().ok())
                .collect::<Option<Vec<_>>>()?;
            Some(Text::plain(names.join(", ")))
        }
        _ => None,
    }
}

/// A single record as people read it, if it is one of the log's.
pub fn record(map: &Map) -> Option<Text> {
    if is_session(map) {
        session(map)
    } else if has_just(map, &STATS_KEYS) {
        stats(map).as_ref().map(|stats| overview::figures(stats).to_text())
    } else if has_just(map, &BANKROLL_KEYS) {
        let [deposits, withdrawals, expenses, bonuses, results, balance, _] =
            BANKROLL_KEYS.map(|key| get(map, key));
        let sums = [deposits?, withdrawals?, expenses?, bonuses?];
        Some(
            overview::balance(
                &Bankroll {
                    sums,
                    results: results?,
                    balance: balance?,
                    converted: converted(map)?,
                },
                None,
            )
            .to_text(),
        )
    } else if has(map, &TRANSACTION_KEYS)
        && map.len() == TRANSACTION_KEYS.len() + usize::from(has(map, &["state"]))
    {
        let heading = if has(map, &["state"]) { "Deleted transaction" } else { "Transaction" };
        let heading = Text::styled(
            Style::Strong,
            format!("{heading} {} on {}", text(map, "id")?, text(map, "date")?),
        );
        let what = format!("{} of {}", text(map, "kind")?, overview::amount(get(map, "amount")?));
        Some(Text::join(
            [heading, Text::plain(what)].into_iter().chain(text(map, "note").map(Text::plain)),
            " · ",
        ))
    } else if has_just(map, &HAND_KEYS) {
        let parts = [
            cards(&map["cards"]),
            get(map, "net").map(overview::result),
            text(map, "note").map(Text::plain),
        ];
        let round = Text::plain(format!("Round {}:", get::<i64>(map, "round")?));
        Some(Text::join([round, Text::join(parts.into_iter().flatten(), " · ")], " "))
    } else if has_just(map, &["hands", "skat"]) {
        let hands = get::<Array>(map, "hands").filter(|hands| hands.len() == 3)?;
        let piles = ["forehand", "middlehand", "rearhand", "skat"]
            .into_iter()
            .zip(hands.iter().chain([&map["skat"]]));
        let line = |(name, pile)| {
            Some(Text::join(
                [Text::styled(Style::Faint, format!("{name:<10}")), cards(pile)?],
                "  ",
            ))
        };
        Some(Text::join(piles.map(line).collect::<Option<Vec<_>>>()?, "\n"))
    } else {
        None
    }
}

fn get<T: Clone + 'static>(map: &Map, key: &str) -> Option<T> {
    map.get(key)?.read_lock::<T>().map(|value| value.clone())
}

/// Text or a number, on one line.
fn label(value: &Dynamic) -> Option<String> {
    (value.is_string() || value.is_int()).then(|| value.to_string().replace(['\n', '\t'], " "))
}

fn text(map: &Map, key: &str) -> Option<String> {
    label(map.get(key)?)
}

/// `mood: tired, sleep: 6`.
fn own_fields(fields: &Dynamic) -> Option<String> {
    let field = |(name, value)| format!("{name}: {value}").replace(['\n', '\t'], " ");
    Some(fields.as_map_ref().ok()?.iter().map(field).collect::<Vec<_>>().join(", "))
}

fn converted(map: &Map) -> Option<std::collections::BTreeSet<Currency>> {
    get::<Array>(map, "converted")?.iter().map(|code| label(code)?.parse().ok()).collect()
}

fn cards(list: &Dynamic) -> Option<Text> {
    let card = |item: &Dynamic| {
        let written = label(item)?;
        if item.is_int() {
            Some(Text::plain(written))
        } else {
            written.parse().ok().map(Card::to_text)
        }
    };
    Some(Text::join(list.as_array_ref().ok()?.iter().map(card).collect::<Option<Vec<_>>>()?, " "))
}

/// `Playing at Bellagio (1/3) · table 4 · 2h 15m · in for 500 · 5 rounds`.
fn session(map: &Map) -> Option<Text> {
    let (id, date) = (text(map, "id")?, text(map, "date")?);
    let state = text(map, "state")?;
    let net = get::<Money>(map, "net");
    let mut title = match state.as_str() {
        "playing" => "Playing".to_owned(),
        "paused" => "On a break".to_owned(),
        "deleted" => format!("Deleted session {id} of {date}"),
        _ => format!("Session {id} on {date}"),
    };
    title.extend(text(map, "venue").map(|venue| format!(" at {venue}")));
    title.extend(text(map, "stakes").map(|stakes| format!(" ({stakes})")));

    let length = |key: &str| map[key].as_array_ref().map_or(0, |items| items.len());
    let counted = |key, noun| (length(key) > 0).then(|| Text::plain(count_of(length(key), noun)));
    let table = map["tables"]
        .as_array_ref()
        .ok()
        .and_then(|tables| label(tables.last()?))
        .filter(|_| net.is_none());
    let hours = get::<f64>(map, "hours").map(|hours| {
        let minutes = (hours * 60.0).round() as i64;
        let written = format!("{}h {:02}m", minutes / 60, minutes % 60);
        match hours > SUSPICIOUS_HOURS {
            true => Text::styled(Style::Warning, written + " (if that is wrong: edit_session)"),
            false => Text::plain(written),
        }
    });
    let paid = get(map, "buy_in")
        .filter(|_| net.is_none())
        .map(|it| format!("in for {}", overview::amount(it)));
    let parts = [
        Some(Text::styled(Style::Strong, title)),
        table.map(|table| Text::plain(format!("table {table}"))),
        net.map(overview::result).or(paid.map(Text::plain)),
        hours,
        counted("rounds", "round"),
        counted("hands", "hand"),
        own_fields(&map["fields"]).filter(|fields| !fields.is_empty()).map(Text::plain),
    ];
    Some(Text::join(parts.into_iter().flatten(), " · "))
}

fn stats(map: &Map) -> Option<Stats> {
    let count = |key| usize::try_from(get::<i64>(map, key)?).ok();
    Some(Stats {
        sessions: count("sessions")?,
        profit: get(map, "profit")?,
        hours: get(map, "hours"),
        without_hours: count("without_hours")?,
        without_blinds: count("without_blinds")?,
        hourly: get(map, "hourly"),
        bb_per_hour: get(map, "bb_per_hour"),
        sd: get(map, "sd"),
        interval: get(map, "low").zip(get(map, "high")),
        max_drawdown: get(map, "max_drawdown"),
        roi: get(map, "roi"),
        itm: get(map, "itm"),
        converted: converted(map)?,
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn records_at_the_prompt() {
        let entries = [
            r#"add_session(#{date: "2026-03-01", venue: "Aria\n\x1b", net: -87.5, hours: 0.5, tags: ["trip"]})"#,
            r#"sit(#{venue: "Bellagio", stakes: "1/3", buy_in: 1200, table: 4, at: "2999-03-06 19:00"})"#,
            r#"(record-hand 28 "As Td" 40 "top pair")"#,
            r#"pause("22:00")"#,
            r#"(cash-out 2515 "23:00")"#,
            "(sessions)",
            "stats()",
            r#"stats_by("year")"#,
            "delete_session(1)",
            "undo()",
            "settle(#{Ann: 60, Ben: -47.5, Cy: -12.5})",
            r#"edit_session(1, #{fields: #{mood: "tired", sleep: 6}})"#,
            r#"stats_by("sleep")"#,
            r#"expense(#{amount: 412.5, date: "2026-03-06", note: "hotel"})"#,
            "transactions()",
            "bankroll()",
            "delete_transaction(1)",
            "deal(7)",
            r#"bid_odds("JD 7S 8S 9S AC AH 7D")"#,
            r#"skat_table(["Ann", "Ben", "Cy"]); skat_game("Ben", -54)"#,
            "passed_in()",
            "skat_standings()",
            r#"skat_game("Cy", -27)"#,
        ];
        let mut shell = crate::Shell::default();
        let shown = entries
            .map(|entry| format!("> {entry}\n{}", shell.eval(entry).unwrap().view(80).unwrap()));
        insta::assert_snapshot!(shown.join("\n"));
    }
}
