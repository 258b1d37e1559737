//! The hero's rows in a summary's list of players.

use super::Reading;
use crate::histories::scan::{self, Lines, after, find, find_last, number};

const STILL_PLAYING: &[u8] = b"still playing";

/// `  2: zedorim [2] (Canada), $13.72 (35%)`
#[derive(Clone, Copy)]
struct Row<'a> {
    place: u32,
    name: &'a [u8],
    /// Which of that player's entries it is, from 1.
    entry: u32,
    prize: &'a [u8],
}

impl Reading {
    /// Takes the hero's prizes and entries at PokerStars, and gives their name if that is sure.
    pub(super) fn read_rows(&mut self, lines: Lines, hero: Option<&str>) -> Option<Option<String>> {
        let rows = lines.filter_map(row);
        let is_hero = |row: &Row| Some(&*scan::text_of(row.name)) == hero;

        // Those who are still playing are numbered too, in no order of merit.
        let finished = rows.clone().filter(|row| row.prize != STILL_PLAYING);
        let candidates: Vec<Row> = match self.place {
            Some(place) => finished.filter(|row| row.place == place).collect(),
            None => finished.filter(is_hero).collect(),
        };
        let Some(first) = candidates.first() else {
            return self.is_prize_known_without_row(rows).then_some(None);
        };

        // Players who bust in one hand may share a place, and then a prize.
        let is_alone = candidates.iter().all(|row| row.name == first.name);
        let Some(own) = candidates.iter().find(|row| is_alone || is_hero(row)) else {
            self.read_prize(first.prize)?;
            return Some(None);
        };

        self.place = Some(own.place);
        self.read_entries(rows.filter(|row| row.name == own.name))?;
        Some(Some(scan::text_of(own.name)))
    }

    /// Only if a sentence has told it, or the hero cannot have been paid.
    fn is_prize_known_without_row<'a>(&self, rows: impl Iterator<Item = Row<'a>> + Clone) -> bool {
        let is_nobody_paid = rows.clone().all(|row| matches!(row.prize, b"" | STILL_PLAYING));
        let mut better = rows.filter(|row| self.place.is_some_and(|place| row.place < place));
        self.prize.is_some() || is_nobody_paid || better.any(|row| row.prize.is_empty())
    }

    /// Each entry has a row, and may have a prize. Not every summary has a sentence on re-entries.
    fn read_entries<'a>(&mut self, own: impl Iterator<Item = Row<'a>>) -> Option<()> {
        let told = self.prize.take();
        let mut sum = 0_i64;
        let mut entries = 1;
        for row in own {
            self.is_still_playing |= row.prize == STILL_PLAYING;
            self.read_prize(row.prize)?;
            sum = sum.checked_add(self.prize.take()?)?;
            entries = entries.max(row.entry);
        }

        self.prize = if sum > 0 { Some(sum) } else { told };
        self.re_entries = self.re_entries.or(Some(entries - 1));
        Some(())
    }

    /// GGPoker's one row is `446th : Hero, $7.02`. A sentence may give the total.
    pub(super) fn read_own_row(&mut self, mut lines: Lines) -> Option<Option<String>> {
        let found = lines.find_map(|line| {
            let (place, rest) = number(line)?;
            Some((place, after(rest, " : ")?))
        });
        let Some((place, row)) = found else { return self.prize.map(|_| None) };

        let comma = find(row, ",")?;
        if self.prize.is_none() {
            self.read_prize(&row[comma + 1..])?;
        }
        self.place = self.place.or(u32::try_from(place).ok());
        Some(Some(scan::text_of(&row[..comma])))
    }
}

fn row(line: &[u8]) -> Option<Row<'_>> {
    let (place, rest) = number(line)?;
    let rest = rest.strip_prefix(b": ")?;

    // The country is in the last brackets before a comma.
    let end = find_last(rest, "),")?;
    let player = &rest[..find_last(&rest[..end], " (")?];
    let (name, entry) = split_entry(player).unwrap_or((player, 1));
    Some(Row { place: place.try_into().ok()?, name, entry, prize: rest[end + 2..].trim_ascii() })
}

/// `zedorim [2]`. A larger number, such as a year, is part of the name.
fn split_entry(player: &[u8]) -> Option<(&[u8], u32)> {
    let bracket = find_last(player, " [")?;
    match number(&player[bracket + 2..])? {
        (entry @ 1..=99, b"]") => Some((&player[..bracket], entry as u32)),
        _ => None,
    }
}
