//! From rows to a [`Reading`], and what is in doubt about it. Every guess is made here.

mod bare_times;
mod columns;
mod contents;
mod conventions;
mod groups;
mod histories;
mod keeping;
mod misleading;
mod players;
mod proof;
pub mod sheets;
mod top;
mod years;

pub use self::conventions::unit_question;
use super::options::ImportOptions;
use super::questions::Questions;
use super::reading::Reading;
use super::sheet::Sheet;
use crate::track::{Currency, Result};

/// What is known of a sheet beside its rows.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub options: &'a ImportOptions,
    /// How it was read the last time, with the columns where they are now.
    pub earlier: Option<&'a Reading>,
    pub home: Option<Currency>,
}

#[derive(Default)]
pub struct Findings {
    pub questions: Questions,
    /// What was worked out, and from what.
    pub notes: Vec<String>,
}

/// Where a choice is open, the reading has a stand-in.
pub fn propose(sheet: &Sheet, known: Known) -> Result<(Reading, Findings)> {
    let earlier_player = known.earlier.and_then(|earlier| earlier.player.clone());
    let player = known.options.player.clone().or(earlier_player).filter(|name| !name.is_empty());

    let mut findings = Findings::default();
    let columns = columns::map(sheet, known, player.as_deref(), &mut findings.questions)?;
    let conventions = conventions::decide(sheet, &columns, known, &mut findings)?;
    let reading = Reading {
        sheet: sheet.name.clone(),
        encoding: sheet.encoding.map(|encoding| encoding.name().to_owned()),
        headers: sheet.header_texts(),
        columns,
        conventions,
        player,
    };
    players::check(sheet, &reading, &mut findings.questions);
    Ok((reading, findings))
}
