//! One player's sessions from the file of a whole group.

use std::collections::{BTreeMap, BTreeSet};

use jiff::SignedDuration;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::columns::Columns;
use super::fields::Field::{self, Net, Player, PlayerId};
use super::rows::{Entry, Reader, at_line};
use super::sheet::{Row, Sheet};
use super::summary::{Skip, Summary};
use super::{ImportOptions, Question};
use crate::suggest::nearest;
use crate::track::words::{choices, folded, listed, quoted};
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

pub fn choose(
    sheet: &Sheet,
    columns: &Columns,
    options: &ImportOptions,
    summary: &mut Summary,
) -> Result<Chosen> {
    let is_wide = !columns.players.is_empty();
    let named = columns.get(Player).or(columns.get(PlayerId));
    let mut names: Vec<&str> = match named {
        Some(column) => sheet.column(column).map(|(_, name)| name).collect(),
        None => columns.players.iter().map(|&column| sheet.headers[column].text.as_str()).collect(),
    };
    let mut seen = BTreeSet::new();
    names.retain(|name| seen.insert(folded(name)));
    let Some(typed) = options.player.as_deref() else {
        if names.len() > 1 {
            let otherwise = if is_wide { "--column net=HEADER" } else { "--column player=" };
            let flags = format!(
                "add --player NAME, with one of: {} (if these are not players, add {otherwise})",
                listed(&names)
            );
            let question =
                Question::new("it holds a group's results", flags).offering_each("player", &names);
            summary.ask(match is_wide {
                true => question,
                false => question.offering_column("These are not players", Player.name(), ""),
            });
        }
        let all = |ids| Chosen::Rows(PlayerId, sheet.column(ids).map(|it| folded(it.1)).collect());
        let ids = columns.get(PlayerId).filter(|_| columns.is_ledger());
        return Ok(ids.map_or(Chosen::Everything, all));
    };
    let wanted = folded(typed);
    let own_column = columns.players.iter().find(|&&at| folded(&sheet.headers[at].text) == wanted);
    if let Some(&column) = own_column {
        summary.columns.push((sheet.headers[column].text.clone(), Net.name()));
        return Ok(Chosen::Column(column));
    }
    if let Some((name, id)) = named.zip(columns.get(PlayerId)) {
        // Nicknames change, so the id says who is who.
        let own_rows = sheet.rows.iter().filter(|row| folded(row.cell(name)) == wanted);
        let ids: BTreeSet<&str> = own_rows.map(|row| row.cell(id)).collect();
        if ids.len() > 1 {
            let ids: Vec<_> = ids.clone().into_iter().collect();
            let doubt = format!("{} is the name of several players", quoted(typed));
            let all = ids.join(",");
            let flags = format!(
                "add --player with one of their ids, or with all that are yours, as in --player {all}"
            );
            let question = Question::new(doubt, flags).offering_each("player", &ids);
            summary.ask(question.offering("All of them", "player", &all));
        }
        let ids = if ids.is_empty() { typed.split(',').collect() } else { ids };
        let ids: BTreeSet<String> = ids.into_iter().map(folded).collect();
        if ids.iter().all(|own| sheet.rows.iter().any(|row| folded(row.cell(id)) == *own)) {
            return Ok(Chosen::Rows(PlayerId, ids));
        }
    }
    if names.is_empty() {
        refuse!(
            "it has no players to choose from: leave out --player, or add --column player=HEADER"
        );
    }
    if !seen.contains(&wanted) {
        refuse!("it has no player {}: {}", quoted(typed), choices(typed, &names));
    }
    if let Some(alike) = nearest(typed, names.iter().filter(|name| folded(name) != wanted)) {
        let [alike, typed] = [alike, typed].map(quoted);
        summary.warn(format!("{alike} is taken to be someone other than {typed}"));
    }
    Ok(Chosen::Rows(Player, [wanted].into()))
}

impl<'a> Reader<'a> {
    /// Whether a cell bears on the chosen player's sessions.
    pub fn matters(&self, row: &Row, column: usize) -> bool {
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

    /// The chosen player's entries, after a look at whether the group's results cancel.
    pub fn pick(
        &self,
        entries: Vec<Entry<'a>>,
        here: &TimeZone,
        summary: &mut Summary,
    ) -> Result<Vec<Entry<'a>>> {
        if matches!(self.chosen, Chosen::Everything) {
            return Ok(entries);
        }
        let is_ledger = self.columns.is_ledger();
        let mut own = Vec::new();
        let mut games = BTreeMap::<_, Vec<Amount>>::new();
        for mut entry in entries {
            let Entry { row, draft, transfer, .. } = &mut entry;
            // A deposit is no part of the night's game.
            let game = match transfer {
                Some(_) => &mut Vec::new(),
                None => games.entry(draft.date.filter(|_| !is_ledger)).or_default(),
            };
            let other = if let Chosen::Column(column) = self.chosen {
                let results = self.columns.players.iter().map(|&at| self.amount_at(row, at));
                game.extend(results.flatten().flatten().map(|(net, ..)| net));
                let result = self.amount_at(row, column)?;
                draft.net = result.map(|(net, ..)| net);
                draft.currency = self.currency(row, result.and_then(|(_, marked, _)| marked))?;
                let is_absent = draft.net.is_none_or(|it| transfer.is_some() && it == Amount::ZERO);
                is_absent.then_some(Skip::Absent)
            } else {
                let difference = draft.difference().map_err(at_line(row))?;
                game.push(draft.net.or(difference).unwrap_or_default());
                self.is_anothers(row).then_some(Skip::OtherPlayer)
            };
            match other {
                Some(skip) => summary.skip(skip, row.line),
                None => own.push(entry),
            }
        }
        warn_of_gaps(&games, summary)?;
        if !is_ledger {
            return Ok(own);
        }
        // Ledgers that were pasted together hold several games, with days between them.
        own.sort_by_key(|entry| entry.draft.date);
        let is_same_game = |a: &Entry, b: &Entry| {
            a.draft.date.zip(b.draft.date).is_none_or(|(a, b)| b.duration_since(a).as_hours() <= 24)
        };
        own.chunk_by(is_same_game).map(|game| merge_seatings(game, here, summary)).collect()
    }
}

fn warn_of_gaps(games: &BTreeMap<Option<Date>, Vec<Amount>>, summary: &mut Summary) -> Result<()> {
    let mut gaps = 0;
    for (day, results) in games.iter().filter(|(_, results)| results.len() > 1) {
        let add = |sum: Money, net: &Amount| sum.plus(Money::new(*net, None));
        let sum = results.iter().try_fold(Money::default(), add)?;
        gaps += usize::from(sum.to_f64() != 0.0);
        if sum.to_f64() != 0.0 && gaps <= MOST_GAPS_SHOWN {
            let day = day.map(|day| format!(" of {day}")).unwrap_or_default();
            summary.warn(format!("the players' results{day} add up to {sum}, not to zero"));
        }
    }
    if let more @ 1.. = gaps.saturating_sub(MOST_GAPS_SHOWN) {
        summary.warn(format!("the results do not add up to zero on {more} more of the days"));
    }
    Ok(())
}

/// All the times that a player sat down in one game, as one session with breaks between them.
fn merge_seatings<'a>(
    seatings: &[Entry<'a>],
    here: &TimeZone,
    summary: &mut Summary,
) -> Result<Entry<'a>> {
    let first = &seatings[0];
    let mut merged =
        Draft { end: None, buy_in: None, cash_out: None, net: None, ..first.draft.clone() };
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
        summary.warn("the ledger lacks the start or end of a seating, so the session has no hours");
        return Ok(Entry { draft: merged, ..*first });
    };
    merged.end = seated.iter().max_by_key(|(_, end, _)| *end).and_then(|it| it.2.end.clone());
    let mut seated_until = *sat_down;
    for &(start, end) in spans {
        merged.breaks += (start - seated_until).max(SignedDuration::ZERO);
        seated_until = seated_until.max(end);
    }
    Ok(Entry { draft: merged, ..*first })
}
