//! How the prompt shows the log's records.

use rhai::{Array, Dynamic, Map};

use crate::builtins::Marked;
use crate::builtins::RecordKind;
use crate::builtins::tabular;
use crate::games::cards::Card;
use crate::keeper::Keeper;
use crate::report::{Figures, Style, Text, count_of, fixed, with_thousands};
use crate::track::columns::{Format, Heading};
use crate::track::{self, Bankroll, Currency, Money, Stats, TransactionKind, overview};

/// A session this long was probably never ended.
const SUSPICIOUS_HOURS: f64 = 36.0;

/// The columns for a table of records that have these `keys`, the most telling first.
pub fn columns(kind: RecordKind, mut keys: Vec<&str>) -> Vec<&str> {
    let mut headings = kind.headings();
    // Once a script has dropped keys, all that are left are wanted.
    let is_whole = headings.iter().all(|heading| keys.contains(&heading.key));
    headings.retain(|heading| keys.contains(&heading.key));
    keys.retain(|key| headings.iter().all(|heading| heading.key != *key));
    headings.retain(|heading| heading.in_table.is_some() || !is_whole);
    headings.sort_by_key(|heading| heading.in_table.unwrap_or(u8::MAX));
    let own = headings.into_iter().map(|heading| heading.key).collect();
    // What figures have beside their own keys names their group.
    let is_figures = matches!(kind, RecordKind::Stats | RecordKind::HandStats);
    if is_figures { [keys, own] } else { [own, keys] }.concat()
}

/// A cell that reads better than its notation. None if a script has put something else there.
pub fn cell(format: Format, value: &Dynamic) -> Option<Text> {
    if let Some(money) = value.read_lock::<Money>() {
        let currency = money.currency.map(|currency| format!(" {currency}")).unwrap_or_default();
        let written = with_thousands(&money.figure_with_cents()) + currency.as_str();
        return Some(match format {
            Format::Result => overview::signed(money.to_f64(), written),
            _ => Text::plain(written),
        });
    }
    Some(Text::plain(match format {
        Format::Plain | Format::Result => return None,
        Format::Cards => return cards(value),
        Format::Percent(places) => fixed(100.0 * value.as_float().ok()?, places) + "%",
        Format::Margin if value.as_float() == Ok(0.0) => "exact".into(),
        Format::Margin => format!("±{}%", fixed(100.0 * value.as_float().ok()?, 2)),
        Format::TwoDecimals => with_thousands(&fixed(value.as_float().ok()?, 2)),
        Format::Thousands => with_thousands(&value.as_int().ok()?.to_string()),
        Format::Fields => own_fields(value)?,
        Format::Names => {
            value.as_array_ref().ok()?.iter().map(label).collect::<Option<Vec<_>>>()?.join(", ")
        }
    }))
}

/// A session or a transaction on one line.
pub fn line(item: &impl Marked, keeper: &Keeper, is_deleted: bool) -> track::Result<Text> {
    let own = tabular::record(item, &keeper.viewpoint()?);
    let shown = if is_deleted { tabular::with(own, "state", "deleted") } else { own };
    Ok(record(&shown).unwrap_or_default())
}

/// A single record as people read it, unless a script has given it other keys.
pub fn record(value: &Dynamic) -> Option<Text> {
    let kind = tabular::kind_of(value)?;
    let map = value.as_map_ref().ok()?;
    let is_deleted = kind == RecordKind::Transaction && map.contains_key("state");
    let headings = kind.headings();
    if map.len() != headings.len() + usize::from(is_deleted)
        || !headings.iter().all(|heading| map.contains_key(heading.key))
    {
        return None;
    }
    match kind {
        RecordKind::Session => session(&map),
        RecordKind::Transaction => transaction(&map, is_deleted),
        RecordKind::Hand | RecordKind::PlayedHand => hand(&map),
        RecordKind::Deal => deal(&map),
        RecordKind::Stats => Some(overview::figures(&stats(&map)?).to_text()),
        RecordKind::Bankroll => Some(overview::balance(&bankroll(&map)?, None).to_text()),
        RecordKind::HandStats => Some(figures(&map, &headings).to_text()),
        _ => None,
    }
}

/// A row for each key that has a value.
fn figures(map: &Map, headings: &[Heading]) -> Figures {
    let rows = headings.iter().map(|heading| {
        (heading.key, cell(heading.format, &map[heading.key]).filter(|text| !text.is_empty()))
    });
    Figures::new(rows, Vec::new())
}

fn transaction(map: &Map, is_deleted: bool) -> Option<Text> {
    let title = if is_deleted { "Deleted transaction" } else { "Transaction" };
    let title = format!("{title} {} on {}", text(map, "id")?, text(map, "date")?);
    let what = format!("{} of {}", text(map, "kind")?, overview::amount(get(map, "amount")?));
    let parts = [Text::styled(Style::Strong, title), Text::plain(what)];
    Some(Text::join(parts.into_iter().chain(text(map, "note").map(Text::plain)), " · "))
}

fn hand(map: &Map) -> Option<Text> {
    let net = get(map, "net").map(overview::result);
    let after = |word: &str, key| Some(Text::join([Text::plain(word), cards(&map[key])?], " "));
    let [position, note] = ["position", "note"].map(|key| text(map, key).map(Text::plain));
    let board = after("on", "board");
    let against = after("against", "against");
    let pot = get(map, "pot").map(|pot| Text::plain(format!("pot {}", overview::amount(pot))));
    let parts = [position, cards(&map["cards"]), board, against, pot, net, note];
    let title = text(map, "round").map_or("Hand:".into(), |round| format!("Round {round}:"));
    Some(Text::join([Text::plain(title), Text::join(parts.into_iter().flatten(), " · ")], " "))
}

fn deal(map: &Map) -> Option<Text> {
    let hands = get::<Array>(map, "hands").filter(|hands| hands.len() == 3)?;
    let piles = hands.iter().chain([&map["skat"]]);
    let line = |(pile, name)| {
        Some(Text::join([Text::styled(Style::Faint, format!("{name:<10}")), cards(pile)?], "  "))
    };
    let lines = piles.zip(["forehand", "middlehand", "rearhand", "skat"]).map(line);
    Some(Text::join(lines.collect::<Option<Vec<_>>>()?, "\n"))
}

fn bankroll(map: &Map) -> Option<Bankroll> {
    let sums = TransactionKind::ALL.iter().map(|kind| get(map, kind.plural()));
    let sums = sums.collect::<Option<Vec<Money>>>()?.try_into().ok()?;
    let results = get(map, "results")?;
    let balance = get(map, "balance")?;
    Some(Bankroll { sums, results, balance, converted: converted(map)? })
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
    let card = |item: &Dynamic| match item.as_int() {
        Ok(value) => Some(Text::plain(value.to_string())),
        Err(_) => label(item)?.parse().ok().map(Card::to_text),
    };
    Some(Text::join(list.as_array_ref().ok()?.iter().map(card).collect::<Option<Vec<_>>>()?, " "))
}

/// `Playing at Bellagio (1/3) · table 4 · 2h 15m · in for 500 · 5 rounds`.
fn session(map: &Map) -> Option<Text> {
    let id = text(map, "id")?;
    let date = text(map, "date")?;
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
    let table = map["tables"].as_array_ref().ok().and_then(|tables| label(tables.last()?));
    let hours = get::<f64>(map, "hours").map(|hours| {
        let minutes = (hours * 60.0).round() as i64;
        let written = format!("{}h {:02}m", minutes / 60, minutes % 60);
        match hours > SUSPICIOUS_HOURS {
            true => Text::styled(
                Style::Warning,
                written
                    + crate::platform::terminal_or_page(
                        " (if that is wrong: edit_session)",
                        " (is that right?)",
                    ),
            ),
            false => Text::plain(written),
        }
    });
    let paid = get(map, "buy_in").map(|it| format!("in for {}", overview::amount(it)));
    let entries = get::<i64>(map, "entries").filter(|entries| *entries > 1);
    let bounties = get::<Money>(map, "bounties").filter(|it| it.to_f64() > 0.0);
    let parts = [
        Some(Text::styled(Style::Strong, title)),
        table.filter(|_| net.is_none()).map(|table| Text::plain(format!("table {table}"))),
        net.map(overview::result).or(paid.map(Text::plain)),
        hours,
        entries.map(|entries| Text::plain(format!("{entries} entries"))),
        bounties.map(|it| Text::plain(format!("{} in bounties", overview::amount(it)))),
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
