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
        let table = self.skat_table();
        let all = table.shell.keep(|keeper| keeper.log().skat_lists())?;
        let list = all.iter().find(|it| Some(it.number) == number).or(all.last());
        Ok(list.map(|list| view(table, list, &all)))
    }

    pub(super) fn start_list(&mut self, names: Vec<String>, is_plain: bool) -> Result<Receipt> {
        let names: Vec<_> = names.into_iter().filter(|name| !name.trim().is_empty()).collect();
        let scoring = if is_plain { Scoring::Plain } else { Scoring::Tournament };
        let started = self.skat_table().shell.keep(|it| it.start_skat_list(&names, scoring))?;
        Ok(Receipt::of(&started.value.title(), started.change))
    }

    pub(super) fn rename_players(&mut self, number: i64, names: Vec<String>) -> Result<Receipt> {
        let renamed = self.skat_table().shell.keep(|it| it.rename_skat_players(number, &names))?;
        Ok(Receipt::of(&Text::new(), renamed.change))
    }

    pub(super) fn withdraw_list(&mut self, number: i64) -> Result<Receipt> {
        let withdrawn = self.skat_table().shell.keep(|it| it.withdraw_skat_list(number))?;
        Ok(Receipt::of(&Text::new(), withdrawn.change))
    }

    /// With a row, it corrects that game. The receipt has its working.
    pub(super) fn record_game(&mut self, row: Option<usize>, call: String) -> Result<Receipt> {
        let (working, change) =
            self.skat_table().record(row, &call.split_whitespace().collect::<Vec<_>>())?;
        Ok(Receipt::of(&working, change))
    }

    pub(super) fn delete_game(&mut self, row: i64) -> Result<Receipt> {
        let deleted = self.skat_table().shell.keep(|keeper| keeper.delete_skat_game(row))?;
        Ok(Receipt::of(&Text::new(), deleted.change))
    }

    pub(super) fn set_stake(&mut self, number: i64, stake: String) -> Result<Receipt> {
        let (said, change) = self.skat_table().keep_stake(number, stake.trim())?;
        Ok(Receipt::of(&said, change))
    }
}

fn view(table: &SkatTable, list: &SkatList, all: &[SkatList]) -> protocol::SkatList {
    let call = |line: Entered| {
        let called = line.entry.called(list.tongue);
        [line.declarer(), called.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    // A stake that has become too large to settle by must not keep the list from opening.
    let settlement =
        list.stake.map(|stake| table.settle(list, stake).unwrap_or_else(|error| error.to_text()));
    let stake = list.stake.or_else(|| all.iter().rev().find_map(|it| it.stake));
    protocol::SkatList {
        id: list.uid.to_string(),
        number: list.number,
        titles: all.iter().map(|it| it.title().to_string()).collect(),
        players: list.players.clone(),
        table: wire::table(&list.to_table()),
        points: list.tally().iter().map(|it| it.points).collect(),
        totals: list.tally().iter().map(|it| it.total).collect(),
        has_bonuses: list.scoring == Scoring::Tournament,
        calls: list.lines().map(call).collect(),
        next: list.what_is_next().to_string(),
        sitting_out: (0..=list.entries().len()).map(|before| list.sitting_out(before)).collect(),
        bids: bids(),
        stake: stake.map(|it| it.said_in(list.tongue)),
        settlement: settlement.as_ref().map(wire::text),
    }
}
