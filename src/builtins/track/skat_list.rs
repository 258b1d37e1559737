//! The Skat list.

use rhai::Dynamic;

use crate::builtins::keys::{Given, count, list_of, map_of, or_empty};
use crate::builtins::{Builtin, Call, Example, Fields, InLisp, Record, Reply, keyed_by_names};
use crate::games::skat::is_list_value;
use crate::report::{Align, Style, Table, Text};
use crate::track::overview::signed;
use crate::track::skat_list::{Entry, SkatList, Standing};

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
            Ok(Record::of(call.log().start_skat_list(&names, call.now().date())?))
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
            Ok(Record::of(LatestGame(call.log().add_skat_game(Some((&call.text(0)?, value)))?)))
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
        run: |call| Ok(Record::of(LatestGame(call.log().add_skat_game(None)?))),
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
                map_of(heading(&list).into_iter().chain([("games", count(list.entries.len()))]))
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

/// The game's declarer, unless it was passed in, and its value.
fn outcome(list: &SkatList, game: usize) -> (Option<&str>, i64) {
    match list.entries[game] {
        Entry::PassedIn => (None, 0),
        Entry::Played { seat, value } => (Some(&list.players[seat]), value.into()),
    }
}

fn game_fields(list: &SkatList, game: usize, tally: &[Standing]) -> Vec<(&'static str, Dynamic)> {
    let (declarer, value) = outcome(list, game);
    vec![
        ("game", count(game + 1)),
        ("dealer", list.dealer(game).into()),
        ("declarer", or_empty(declarer.map(str::to_owned))),
        ("value", value.into()),
        (
            "totals",
            keyed_by_names(map_of(
                tally.iter().map(|standing| (standing.player, standing.total.into())),
            )),
        ),
    ]
}

fn what_is_next(list: &SkatList) -> Text {
    let games = list.entries.len();
    let series = if games > 0 && games.is_multiple_of(list.series()) {
        "The series is complete. "
    } else {
        ""
    };
    Text::styled(Style::Faint, format!("{series}{} deals next.", list.next_dealer()))
}

impl Fields for SkatList {
    fn text(&self) -> String {
        self.view().to_string()
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let games = list_of(self.tallies().enumerate(), |(game, tally)| {
            map_of(game_fields(self, game, &tally))
        });
        heading(self)
            .into_iter()
            .chain([("games", games), ("next_dealer", self.next_dealer().into())])
            .collect()
    }

    fn view(&self) -> Text {
        let title =
            Text::styled(Style::Strong, format!("Skat list {} of {}", self.number, self.date));
        if self.entries.is_empty() {
            let seated = title.with(Style::Plain, format!(": {}.", self.players.join(", ")));
            return Text::join([seated, what_is_next(self)], " ");
        }
        let columns = [
            ("game", Align::Right),
            ("dealer", Align::Left),
            ("declarer", Align::Left),
            ("value", Align::Right),
        ];
        let mut table = Table::new(
            columns
                .into_iter()
                .chain(self.players.iter().map(|name| (name.as_str(), Align::Right))),
        );
        for (game, tally) in self.tallies().enumerate() {
            let (declarer, value) = match outcome(self, game) {
                (Some(declarer), value) => {
                    (Text::plain(declarer), signed(value as f64, value.to_string()))
                }
                (None, _) => (Text::styled(Style::Faint, "passed in"), Text::new()),
            };
            let cells = [
                Text::plain((game + 1).to_string()),
                Text::plain(self.dealer(game)),
                declarer,
                value,
            ];
            table.add_row(
                cells.into_iter().chain(tally.iter().map(|it| Text::plain(it.total.to_string()))),
            );
        }
        Text::join([title, table.to_text(), what_is_next(self)], "\n")
    }
}

/// The game that was just entered on a list.
struct LatestGame(SkatList);

impl LatestGame {
    fn index_and_tally(&self) -> (usize, Vec<Standing<'_>>) {
        self.0.tallies().enumerate().last().expect("a game was just entered")
    }
}

impl Fields for LatestGame {
    fn text(&self) -> String {
        self.view().to_string()
    }

    fn fields(&self) -> Vec<(&'static str, Dynamic)> {
        let (game, tally) = self.index_and_tally();
        let mut fields = game_fields(&self.0, game, &tally);
        fields.push(("next_dealer", self.0.next_dealer().into()));
        fields
    }

    fn view(&self) -> Text {
        let (game, tally) = self.index_and_tally();
        let mut line = Text::plain(format!("Game {}: ", game + 1));
        match outcome(&self.0, game) {
            (Some(name), value) => line
                .push(Style::Plain, format!("{name} "))
                .append(signed(value as f64, value.to_string())),
            (None, _) => line.push(Style::Plain, "passed in"),
        };
        let totals: Vec<String> =
            tally.iter().map(|it| format!("{} {}", it.player, it.total)).collect();
        line.push(Style::Plain, format!(". Totals: {}. ", totals.join(", ")))
            .append(what_is_next(&self.0));
        if matches!(self.0.entries[game], Entry::Played { value, .. } if !is_list_value(value)) {
            line.push(Style::Warning, "\nNo official game has that value; undo() takes it back.");
        }
        line
    }
}
