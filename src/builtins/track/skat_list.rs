//! The Skat list.

use rhai::Dynamic;

use super::hooks::Event;
use crate::builtins::keys::{Given, count, list_of, map_of, or_empty};
use crate::builtins::{Builtin, Call, Example, Fields, InLisp, Record, Reply, keyed_by_names};
use crate::games::skat::is_list_value;
use crate::report::{Align, Style, Table, Text};
use crate::track::overview::signed;
use crate::track::skat_list::{Entered, Entry, SkatList, Standing};

pub static BUILTINS: &[Builtin] = &[
    Builtin {
        name: "skat_table",
        params: &["names"],
        in_lisp: InLisp::Plain,
        doc: "Starts a new Skat list for three or four players. The first name deals first.",
        example: Example {
            rhai: r#"skat_table(["Ann", "Ben", "Cy"]).next_dealer"#,
            lisp: r#"(:next-dealer (skat-table ["Ann" "Ben" "Cy"]))"#,
            gives: r#""Ann""#,
        },
        run: |call| {
            call.list(0)?;
            let names = call.given(0).named("a name").each(|name| name.text())?;
            Ok(Record::of(call.log().start_skat_list(&names, call.now()?.date())?))
        },
    },
    Builtin {
        name: "skat_game",
        params: &["declarer", "score"],
        in_lisp: InLisp::Plain,
        doc: "Enters a game on the list, as a `skat_score` or as its value, which is negative if it was lost.",
        example: Example {
            rhai: r#"skat_table(["Ann", "Ben", "Cy"]); skat_game("Ben", 48).totals.Ben"#,
            lisp: r#"(do (skat-table ["Ann" "Ben" "Cy"]) (:Ben (:totals (skat-game "Ben" 48))))"#,
            gives: "98",
        },
        run: |call| {
            let score = call.value(1);
            let of_record = score.read_lock::<Record>().and_then(|record| record.field("value"));
            let value = of_record.as_ref().unwrap_or(score).as_int();
            let value = value.map_err(|_| call.wrong(1, "a skat_score or a game's value"))?;
            let write = || Ok(Record::of(call.log().add_skat_game(Some((&call.text(0)?, value)))?));
            Ok(call.hooked(Event::SkatGame, write)?.record)
        },
    },
    Builtin {
        name: "passed_in",
        params: &[],
        in_lisp: InLisp::Plain,
        doc: "Enters a game on which nobody bid. It scores nothing and moves the deal on.",
        example: Example {
            rhai: r#"skat_table(["Ann", "Ben", "Cy"]); passed_in().next_dealer"#,
            lisp: r#"(do (skat-table ["Ann" "Ben" "Cy"]) (:next-dealer (passed-in)))"#,
            gives: r#""Ben""#,
        },
        run: |call| Ok(Record::of(call.log().add_skat_game(None)?)),
    },
    Builtin {
        name: "skat_list",
        params: &["number?"],
        in_lisp: InLisp::Plain,
        doc: "The latest Skat list, or an earlier one: its `number`, `date`, `players`, `games` with their running \
              `totals`, and `next_dealer`.",
        example: Example {
            rhai: r#"skat_table(["Ann", "Ben", "Cy"]); skat_game("Cy", -54); skat_list().games[0].value"#,
            lisp: r#"(do (skat-table ["Ann" "Ben" "Cy"]) (skat-game "Cy" -54) (-> (skat-list) :games first :value))"#,
            gives: "-54",
        },
        run: |call| Ok(Record::of(list(call)?)),
    },
    Builtin {
        name: "skat_standings",
        params: &["number?"],
        in_lisp: InLisp::Plain,
        doc: "The players of the latest Skat list, or an earlier one, from first to last: `rank`, `player`, `won`, \
              `lost`, `points` and `total`.",
        example: Example {
            rhai: r#"skat_table(["Ann", "Ben", "Cy"]); skat_game("Ann", -54); skat_standings().map(|p| p.total)"#,
            lisp: r#"(do (skat-table ["Ann" "Ben" "Cy"]) (skat-game "Ann" -54) (map :total (skat-standings)))"#,
            gives: "[40, 40, -104]",
        },
        run: |call| {
            Ok(list_of(
                list(call)?.standings(),
                |Standing { rank, player, won, lost, points, total }| {
                    let numbers =
                        [("won", won), ("lost", lost), ("points", points), ("total", total)];
                    let numbers = numbers.map(|(key, number)| (key, number.into()));
                    map_of(
                        [("rank", count(rank)), ("player", player.into())]
                            .into_iter()
                            .chain(numbers),
                    )
                },
            ))
        },
    },
    Builtin {
        name: "skat_lists",
        params: &[],
        in_lisp: InLisp::Plain,
        doc: "Every Skat list in the log, oldest first: its `number`, `date` and `players`, and how many `games` it has.",
        example: Example {
            rhai: r#"skat_table(["Ann", "Ben", "Cy"]); skat_lists()[0].number"#,
            lisp: r#"(do (skat-table ["Ann" "Ben" "Cy"]) (:number (first (skat-lists))))"#,
            gives: "1",
        },
        run: |call| {
            let record = |list: SkatList| {
                map_of(heading(&list).into_iter().chain([("games", count(list.entries().len()))]))
            };
            Ok(list_of(call.log().skat_lists()?, record))
        },
    },
];

fn list(call: &Call) -> Reply<SkatList> {
    Ok(call.log().skat_list(call.if_given(0).map(Given::int).transpose()?)?)
}

fn heading(list: &SkatList) -> [(&'static str, Dynamic); 3] {
    [
        ("number", list.number.into()),
        ("date", list.date.to_string().into()),
        ("players", list.players.clone().into()),
    ]
}

fn line_fields(line: &Entered) -> Vec<(&'static str, Dynamic)> {
    let totals =
        line.tally.iter().map(|standing| (standing.player.as_str(), standing.total.into()));
    vec![
        ("game", count(line.game)),
        ("dealer", line.dealer().into()),
        ("declarer", or_empty(line.declarer().map(str::to_owned))),
        ("value", i64::from(line.entry.outcome().1).into()),
        ("totals", keyed_by_names(map_of(totals))),
    ]
}

/// The declarer and the value.
fn outcome(line: &Entered) -> [Text; 2] {
    let value = line.entry.outcome().1;
    match line.declarer() {
        Some(declarer) => [Text::plain(declarer), signed(value.into(), value.to_string())],
        None => [Text::styled(Style::Faint, "passed in"), Text::new()],
    }
}

fn what_is_next(ends_series: bool, dealer: &str) -> Text {
    let series = if ends_series { "The series is complete. " } else { "" };
    Text::styled(Style::Faint, format!("{series}{dealer} deals next."))
}

impl Fields for SkatList {
    fn text(&self) -> String {
        self.view().to_string()
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let games = list_of(self.lines(), |line| map_of(line_fields(&line)));
        heading(self)
            .into_iter()
            .chain([("games", games), ("next_dealer", self.next_dealer().into())])
            .collect()
    }

    fn view(&self) -> Text {
        let title =
            Text::styled(Style::Strong, format!("Skat list {} of {}", self.number, self.date));
        let next = what_is_next(
            self.lines().last().is_some_and(|line| line.ends_series()),
            self.next_dealer(),
        );
        if self.entries().is_empty() {
            return Text::join(
                [title.with(Style::Plain, format!(": {}.", self.players.join(", "))), next],
                " ",
            );
        }
        let columns = [
            ("game", Align::Right),
            ("dealer", Align::Left),
            ("declarer", Align::Left),
            ("value", Align::Right),
        ];
        let players = self.players.iter().map(|name| (name.as_str(), Align::Right));
        let mut table = Table::new(columns.into_iter().chain(players));
        for line in self.lines() {
            let start = [Text::plain(line.game.to_string()), Text::plain(line.dealer())];
            let totals = line.tally.iter().map(|standing| Text::plain(standing.total.to_string()));
            table.add_row(start.into_iter().chain(outcome(&line)).chain(totals));
        }
        Text::join([title, table.to_text(), next], "\n")
    }
}

impl Fields for Entered {
    fn text(&self) -> String {
        self.view().to_string()
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let mut fields = line_fields(self);
        fields.push(("next_dealer", self.next_dealer().into()));
        fields
    }

    fn view(&self) -> Text {
        let totals: Vec<String> =
            self.tally.iter().map(|it| format!("{} {}", it.player, it.total)).collect();
        let mut line = Text::plain(format!("Game {}: ", self.game));
        line.append(Text::join(outcome(self).into_iter().filter(|part| !part.is_empty()), " "))
            .push(Style::Plain, format!(". Totals: {}. ", totals.join(", ")))
            .append(what_is_next(self.ends_series(), self.next_dealer()));
        if matches!(self.entry, Entry::Played { value, .. } if !is_list_value(value)) {
            line.push(Style::Warning, "\nNo official game has that value; undo() takes it back.");
        }
        line
    }
}
