//! The Skat list.

use super::protocol::{self, KeyRow, ListReply};
use super::{Page, Result, wire};
use crate::games::skat::Game;
use crate::phrases;
use crate::prompt::SkatTable;
use crate::report::Text;
use crate::shell::Options;
use crate::track::skat_list::{Entered, Scoring, SkatList};

impl Page {
    /// Gives the latest list, and what is said of the action. A refusal is said in the same tongue.
    fn at_list(
        &mut self,
        act: impl FnOnce(&SkatTable) -> Result<Option<Text>>,
    ) -> Result<ListReply> {
        let tongue = self.tongue;
        self.table.take_if(|(spoken, _)| *spoken != tongue);
        let new = || (tongue, SkatTable::new(&Options { tongue, ..self.options.clone() }));
        let (_, table) = self.table.get_or_insert_with(new);
        let done = act(table);
        let is_refused = done.is_err();
        let said = done.unwrap_or_else(|error| Some(table.complaint(&error))).unwrap_or_default();
        let list = table.latest()?.as_ref().map(view);
        Ok(ListReply { list, said: wire::text(&said), is_refused })
    }

    pub(super) fn look_at_list(&mut self) -> Result<ListReply> {
        self.at_list(|_| Ok(None))
    }

    pub(super) fn start_list(&mut self, names: Vec<String>, is_plain: bool) -> Result<ListReply> {
        let names = Vec::from_iter(names.into_iter().filter(|name| !name.trim().is_empty()));
        let scoring = if is_plain { Scoring::Plain } else { Scoring::Tournament };
        self.at_list(|table| table.start_list(&names, scoring).map(|()| None))
    }

    /// With a row, it corrects that game.
    pub(super) fn record_game(&mut self, row: Option<usize>, call: String) -> Result<ListReply> {
        self.at_list(|table| table.record(row, &call.split_whitespace().collect::<Vec<_>>()))
    }

    pub(super) fn delete_game(&mut self, row: usize) -> Result<ListReply> {
        self.at_list(|table| table.delete(row).map(|()| None))
    }

    pub(super) fn undo_game(&mut self) -> Result<ListReply> {
        self.at_list(|table| table.undo().map(|_| None))
    }

    pub(super) fn settle_list(&mut self, stake: String) -> Result<ListReply> {
        self.at_list(|table| table.settle(stake.trim()).map(Some))
    }
}

fn view(list: &SkatList) -> protocol::SkatList {
    let tongue = list.tongue;
    let call = |line: Entered| {
        let called = line.entry.called(tongue);
        [line.declarer(), called.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    protocol::SkatList {
        title: list.title().to_string(),
        players: list.players.clone(),
        table: wire::table(&list.to_table()),
        calls: list.lines().map(call).collect(),
        next: list.what_is_next().to_string(),
        keys: keys(list),
    }
}

/// The declarers come first.
fn keys(list: &SkatList) -> Vec<KeyRow> {
    let word = |phrase| list.tongue.word(phrase);
    let mut declarers = list.players.clone();
    declarers.push(word(phrases::PASSED_IN).to_owned());
    let counts = [phrases::WITH, phrases::WITHOUT]
        .map(|it| [1, 2, 3, 4].map(|n| format!("{} {n}", word(it))));
    let extras =
        ["Hand", "Schneider", "Schwarz", "Ouvert", "Kontra", "Re", "Bock", word(phrases::LOST)];
    let announced = ["Schneider", "Schwarz"].map(|it| format!("{it} {}", word(phrases::ANNOUNCED)));
    let games = Game::ALL.map(|game| game.name_in(list.tongue).to_owned());
    let choice = |words: &[String]| KeyRow { is_choice: true, words: words.into() };
    let extras = KeyRow { is_choice: false, words: extras.map(str::to_owned).into() };
    vec![choice(&declarers), choice(&games), choice(&counts.concat()), extras, choice(&announced)]
}
