//! The Skat list.

use super::protocol::{self, Receipt};
use super::{Page, Result, wire};
use crate::games::skat::bids;
use crate::prompt::SkatTable;
use crate::report::Text;
use crate::track::skat_list::{Entered, Scoring, SkatList};

impl Page {
    fn skat_table(&mut self) -> &SkatTable {
        let options = self.in_tongue();
        self.table.take_if(|table| table.shell.options().tongue != options.tongue);
        self.table.get_or_insert_with(|| SkatTable::new(&options))
    }

    /// The list with this number if there is one, or else the latest.
    pub(super) fn look_at_list(
        &mut self,
        number: Option<i64>,
    ) -> Result<Option<protocol::SkatList>> {
        let all = self.skat_table().shell.keep(|keeper| keeper.log().skat_lists())?;
        let list = all.iter().find(|it| Some(it.number) == number).or(all.last());
        Ok(list.map(|list| view(list, &all)))
    }

    pub(super) fn start_list(&mut self, names: Vec<String>, is_plain: bool) -> Result<Receipt> {
        let names: Vec<_> = names.into_iter().filter(|name| !name.trim().is_empty()).collect();
        let scoring = if is_plain { Scoring::Plain } else { Scoring::Tournament };
        let started = self.skat_table().shell.keep(|it| it.start_skat_list(&names, scoring))?;
        Ok(Receipt::of(&started.value.title(), started.change))
    }

    /// With a row, it corrects that game. The receipt has its working.
    pub(super) fn record_game(&mut self, row: Option<usize>, call: String) -> Result<Receipt> {
        let (working, change) =
            self.skat_table().record(row, &call.split_whitespace().collect::<Vec<_>>())?;
        Ok(Receipt::of(&working.unwrap_or_default(), change))
    }

    pub(super) fn delete_game(&mut self, row: i64) -> Result<Receipt> {
        let deleted = self.skat_table().shell.keep(|keeper| keeper.delete_skat_game(row))?;
        Ok(Receipt::of(&Text::new(), deleted.change))
    }

    pub(super) fn settle_list(&mut self, number: i64, stake: String) -> Result<protocol::Text> {
        let table = self.skat_table();
        let list = table.shell.keep(|keeper| keeper.log().skat_list(Some(number)))?;
        Ok(wire::text(&table.settle(&list, stake.trim())?))
    }
}

fn view(list: &SkatList, all: &[SkatList]) -> protocol::SkatList {
    let call = |line: Entered| {
        let called = line.entry.called(list.tongue);
        [line.declarer(), called.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    protocol::SkatList {
        number: list.number,
        titles: all.iter().map(|it| it.title().to_string()).collect(),
        players: list.players.clone(),
        table: wire::table(&list.to_table()),
        points: list.tally().iter().map(|it| it.points).collect(),
        has_bonuses: list.scoring == Scoring::Tournament,
        calls: list.lines().map(call).collect(),
        next: list.what_is_next().to_string(),
        bids: bids(),
    }
}
