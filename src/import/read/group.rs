//! One player's sessions from the file of a whole group.

use std::collections::{BTreeMap, BTreeSet};

use jiff::SignedDuration;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::money::Purse;
use super::{Entry, Reader, Rows, at_line};
use crate::import::fields::Field::{self, Player, PlayerId};
use crate::import::reading::{Columns, Layout, Reading};
use crate::import::remarks::{Remarks, Skip};
use crate::import::sheet::Sheet;
use crate::import::table::Row;
use crate::track::words::{choices, folded, quoted};
use crate::track::{Amount, Draft, Money, Result, refuse};

const MOST_GAPS_SHOWN: usize = 5;

/// Whose results are imported.
#[derive(Debug)]
pub enum Chosen {
    /// The file is one person's.
    Everything,
    /// In a sheet with a column for each player.
    Column(usize),
    /// The rows with one of these names or ids, folded, in this field.
    Rows(Field, BTreeSet<String>),
}

/// Each name once, in its first spelling.
pub fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = BTreeSet::new();
    names.filter(|name| seen.insert(folded(name))).collect()
}

/// Of all the sheet's players.
pub fn names<'a>(sheet: &'a Sheet, columns: &Columns) -> Vec<&'a str> {
    match columns.get(Player).or(columns.get(PlayerId)) {
        Some(column) => distinct(sheet.column(column).map(|(_, name)| name)),
        None => distinct(columns.players.iter().map(|&column| sheet.headers[column].text.as_str())),
    }
}

/// The ids beside a nickname, where the sheet has both.
pub fn ids_of<'a>(
    sheet: &'a Sheet,
    columns: &'a Columns,
    name: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let wanted = folded(name);
    let rows = sheet.rows.iter().filter(|_| columns.has(PlayerId));
    let own = rows.filter(move |row| folded(columns.cell(row, Player)) == wanted);
    own.map(|row| columns.cell(row, PlayerId))
}

/// What was typed as one of the `known` names, or else as several with commas between them. Folded.
pub fn typed_names(typed: &str, known: &[&str]) -> BTreeSet<String> {
    let is_one = known.iter().any(|name| folded(name) == folded(typed));
    typed.split(|c| c == ',' && !is_one).map(folded).collect()
}

impl Chosen {
    pub fn of(sheet: &Sheet, Reading { columns, player, .. }: &Reading) -> Result<Self> {
        let all_ids = columns.get(PlayerId).into_iter().flat_map(|column| sheet.column(column));
        let all_ids: BTreeSet<String> = all_ids.map(|(_, id)| folded(id)).collect();
        let Some(typed) = player else {
            return Ok(match (columns.layout, &columns.players[..]) {
                (Layout::Ledger, _) => Self::Rows(PlayerId, all_ids),
                (_, &[only]) => Self::Column(only),
                _ => Self::Everything,
            });
        };

        let is_own = |column: &&usize| folded(&sheet.headers[**column].text) == folded(typed);
        if let Some(&column) = columns.players.iter().find(is_own) {
            return Ok(Self::Column(column));
        }

        // Nicknames change, so the id says who is who.
        let names = names(sheet, columns);
        let wanted = typed_names(typed, &names);
        let ids: BTreeSet<String> = ids_of(sheet, columns, typed).map(folded).collect();
        if !ids.is_empty() {
            return Ok(Self::Rows(PlayerId, ids));
        } else if wanted.is_subset(&all_ids) {
            return Ok(Self::Rows(PlayerId, wanted));
        }

        if names.is_empty() {
            refuse!(
                "it has no players to choose from: leave out --player, or add --column player=HEADER"
            );
        }
        let known: BTreeSet<String> = names.iter().map(|name| folded(name)).collect();
        if columns.is_wide() || !wanted.is_subset(&known) {
            refuse!("it has no player {}: {}", quoted(typed), choices(typed, &names));
        }
        Ok(Self::Rows(Player, wanted))
    }
}

impl<'a> Reader<'a> {
    /// Whether a cell bears on the chosen player's sessions.
    pub(super) fn matters(&self, row: &Row, column: usize) -> bool {
        match self.chosen {
            Chosen::Column(own) if self.columns.players.contains(&column) => column == own,
            _ if self.columns.get(Player) == Some(column) => true,
            _ => self.columns.is_used(column) && !self.is_anothers(row),
        }
    }

    fn is_anothers(&self, row: &Row) -> bool {
        let Chosen::Rows(field, names) = &self.chosen else { return false };
        !names.contains(&folded(self.cell(row, *field)))
    }

    /// Keeps the chosen player's entries, after a look at whether the group's results cancel.
    pub(super) fn pick(&self, rows: &mut Rows<'a>) -> Result<()> {
        if matches!(self.chosen, Chosen::Everything) {
            return Ok(());
        }
        let is_ledger = self.columns.layout == Layout::Ledger;

        let mut own = Vec::new();
        let mut games = BTreeMap::<_, Vec<Amount>>::new();
        for mut entry in std::mem::take(&mut rows.entries) {
            // A deposit is no part of the night's game.
            if entry.transfer.is_none() {
                let night = entry.draft.date.filter(|_| !is_ledger);
                games.entry(night).or_default().extend(self.results_in(&entry)?);
            }
            match self.take_own(&mut entry)? {
                Some(skip) => {
                    rows.remarks.skip(skip, entry.row.line);
                    rows.days_skipped.extend(entry.draft.date.filter(|_| !is_ledger));
                }
                None => own.push(entry),
            }
        }
        rows.do_results_cancel = warn_of_gaps(&games, &mut rows.remarks)? == 0;

        if is_ledger {
            // Ledgers that were pasted together hold several games, with days between them.
            own.sort_by_key(|entry| entry.draft.date);
            let games = own.chunk_by(|a, b| {
                a.draft
                    .date
                    .zip(b.draft.date)
                    .is_none_or(|(a, b)| b.duration_since(a).as_hours() <= 24)
            });
            let merged = games.map(|game| merge_seatings(game, self.here, &mut rows.remarks));
            own = merged.collect::<Result<_>>()?;
        }
        rows.entries = own;
        Ok(())
    }

    /// Everyone's in the row.
    fn results_in(&self, Entry { row, draft, .. }: &Entry) -> Result<Vec<Amount>> {
        if self.columns.is_wide() {
            return Ok(self
                .columns
                .players
                .iter()
                .filter_map(|&at| self.amount_at(row, at))
                .collect());
        }
        let difference = draft.difference().map_err(at_line(row))?;
        Ok(vec![draft.net.or(difference).unwrap_or_default()])
    }

    /// Gives the entry the chosen player's result, or says why it has none.
    fn take_own(&self, Entry { row, draft, transfer, .. }: &mut Entry) -> Result<Option<Skip>> {
        let Chosen::Column(column) = self.chosen else {
            return Ok(self.is_anothers(row).then_some(Skip::OtherPlayer));
        };
        let mut purse = Purse::of(self, row)?;
        draft.net = purse.cell(column)?;
        draft.currency = purse.currency();

        let is_absent = draft.net.is_none_or(|net| transfer.is_some() && net == Amount::ZERO);
        Ok(is_absent.then_some(Skip::Absent))
    }
}

/// Gives the number of nights that do not add up to zero.
fn warn_of_gaps(
    games: &BTreeMap<Option<Date>, Vec<Amount>>,
    remarks: &mut Remarks,
) -> Result<usize> {
    let mut gaps = 0;
    for (day, results) in games.iter().filter(|(_, results)| results.len() > 1) {
        let add = |sum: Money, net: &Amount| sum.plus(Money::new(*net, None));
        let sum = results.iter().try_fold(Money::default(), add)?;
        gaps += usize::from(sum.to_f64() != 0.0);
        if sum.to_f64() != 0.0 && gaps <= MOST_GAPS_SHOWN {
            let day = day.map(|day| format!(" of {day}")).unwrap_or_default();
            remarks.warn(format!("the players' results{day} add up to {sum}, not to zero"));
        }
    }
    if let more @ 1.. = gaps.saturating_sub(MOST_GAPS_SHOWN) {
        remarks.warn(format!("the results do not add up to zero on {more} more of the days"));
    }
    Ok(gaps)
}

/// All the times that a player sat down in one game, as one session with breaks between them.
fn merge_seatings<'a>(
    seatings: &[Entry<'a>],
    here: &TimeZone,
    remarks: &mut Remarks,
) -> Result<Entry<'a>> {
    let first = &seatings[0];
    let mut merged =
        Draft { end: None, buy_in: None, cash_out: None, net: None, ..*first.draft.clone() };
    let mut seated = Vec::new();
    for Entry { row, draft, .. } in seatings {
        let seating = draft.clone().finish(here).map_err(at_line(row))?;
        let parts = [seating.buy_in, seating.cash_out, Some(seating.net)];
        let totals = [&mut merged.buy_in, &mut merged.cash_out, &mut merged.net];
        for (total, part) in totals.into_iter().zip(parts) {
            *total = part.map(|part| part.plus(total.unwrap_or_default())).transpose()?.or(*total);
        }
        // Someone who bought in, but left before a hand was dealt, has no start.
        if seating.start.is_some() || seating.net != Amount::ZERO {
            let [start, end] = [seating.start, seating.end].map(|it| Some(it?.since_epoch()));
            seated.push((start, end, draft));
        }
    }
    seated.sort_by_key(|(start, ..)| *start);
    merged.start = seated.iter().find_map(|(.., draft)| draft.start.clone());
    let spans: Option<Vec<_>> = seated.iter().map(|(start, end, _)| start.zip(*end)).collect();
    let Some(spans @ [(sat_down, _), ..]) = spans.as_deref() else {
        remarks.warn("the ledger lacks the start or end of a seating, so the session has no hours");
        return Ok(Entry { draft: Box::new(merged), ..*first });
    };
    merged.end = seated.iter().max_by_key(|(_, end, _)| *end).and_then(|it| it.2.end.clone());
    let mut seated_until = *sat_down;
    for &(start, end) in spans {
        merged.breaks += (start - seated_until).max(SignedDuration::ZERO);
        seated_until = seated_until.max(end);
    }
    Ok(Entry { draft: Box::new(merged), ..*first })
}
