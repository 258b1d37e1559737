//! The Skat list.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Page, Reply, wire};
use crate::games::skat::Game;
use crate::phrases::{self, Tongue};
use crate::prompt::SkatTable;
use crate::report::Text;
use crate::shell::Error;
use crate::track::skat_list::{Entered, Scoring, SkatList};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Action {
    Look {},
    Start {
        names: Vec<String>,
        is_plain: bool,
    },
    /// With a row, it corrects that game.
    Record {
        row: Option<usize>,
        call: String,
    },
    Delete {
        row: usize,
    },
    Undo {},
    Settle {
        stake: String,
    },
}

impl Page {
    /// Gives the latest list, and what is said of the action. A refusal is said in the same tongue.
    pub(super) fn keep_list(&mut self, action: Action, tongue: Tongue) -> Reply {
        let options = self.speaking(tongue);
        self.table.take_if(|(spoken, _)| *spoken != tongue);
        let (_, table) = self.table.get_or_insert_with(|| (tongue, SkatTable::new(&options)));
        let done = act(table, action);
        let is_refused = done.is_err();
        let said = done.unwrap_or_else(|error| Some(table.complaint(&error))).unwrap_or_default();
        let list = table.latest()?.as_ref().map(view);
        Ok(json!({ "list": list, "said": wire::text(&said), "isRefused": is_refused }))
    }
}

fn act(table: &SkatTable, action: Action) -> Result<Option<Text>, Error> {
    match action {
        Action::Look {} => {}
        Action::Start { mut names, is_plain } => {
            names.retain(|name| !name.trim().is_empty());
            table
                .start_list(&names, if is_plain { Scoring::Plain } else { Scoring::Tournament })?;
        }
        Action::Record { row, call } => {
            return table.record(row, &call.split_whitespace().collect::<Vec<_>>());
        }
        Action::Delete { row } => table.delete(row)?,
        Action::Undo {} => _ = table.undo()?,
        Action::Settle { stake } => return table.settle(stake.trim()).map(Some),
    }
    Ok(None)
}

fn view(list: &SkatList) -> Json {
    let tongue = list.tongue;
    let call = |line: Entered| {
        let called = line.entry.called(tongue);
        [line.declarer(), called.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    json!({
        "title": list.title().to_string(),
        "players": list.players,
        "table": wire::table(&list.to_table()),
        "calls": list.lines().map(call).collect::<Json>(),
        "next": list.what_is_next().to_string(),
        "keys": keys(list),
    })
}

/// The words of a call in rows, the declarers first. It has at most one of a row that `isChoice`.
fn keys(list: &SkatList) -> Json {
    let word = |phrase| list.tongue.word(phrase);
    let mut declarers = list.players.clone();
    declarers.push(word(phrases::PASSED_IN).to_owned());
    let counts = [phrases::WITH, phrases::WITHOUT]
        .map(|it| [1, 2, 3, 4].map(|n| format!("{} {n}", word(it))));
    let extras =
        ["Hand", "Schneider", "Schwarz", "Ouvert", "Kontra", "Re", "Bock", word(phrases::LOST)];
    let announced = ["Schneider", "Schwarz"].map(|it| format!("{it} {}", word(phrases::ANNOUNCED)));
    json!([
        { "isChoice": true, "words": declarers },
        { "isChoice": true, "words": Game::ALL.map(|game| game.name_in(list.tongue)) },
        { "isChoice": true, "words": counts.concat() },
        { "isChoice": false, "words": extras },
        { "isChoice": true, "words": announced },
    ])
}
