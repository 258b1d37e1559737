//! One player's sessions from the file of a whole group.

use std::collections::{BTreeMap, BTreeSet};

use jiff::SignedDuration;
use jiff::tz::TimeZone;

use super::columns::Columns;
use super::fields::Field;
use super::rows::{Entry, Reader, at_line};
use super::sheet::Sheet;
use super::summary::{Skip, Summary};
use super::{Findings, ImportOptions, Question};
use crate::suggest::nearest;
use crate::track::time::{Moment, When};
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
    findings: &mut Findings,
) -> Result<Chosen> {
    let is_wide = !columns.players.is_empty();
    let named = columns.get(Field::Player).or(columns.get(Field::PlayerId));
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
            findings.questions.push(match is_wide {
                true => question,
                false => question.offering_column("These are not players", Field::Player, ""),
            });
        }
        return Ok(match columns.get(Field::PlayerId).filter(|_| columns.is_ledger()) {
            Some(ids) => {
                Chosen::Rows(Field::PlayerId, sheet.column(ids).map(|it| folded(it.1)).collect())
            }
            None => Chosen::Everything,
        });
    };
    let wanted = folded(typed);
    let own_column = columns.players.iter().find(|&&at| folded(&sheet.headers[at].text) == wanted);
    if let Some(&column) = own_column {
        findings.summary.columns.push((sheet.headers[column].text.clone(), Field::Net.name()));
        return Ok(Chosen::Column(column));
    }
    if let Some((name, id)) = named.zip(columns.get(Field::PlayerId)) {
        // Nicknames change, so the id says who is who.
        let own_rows = sheet.rows.iter().filter(|row| folded(row.cell(name)) == wanted);
        let ids: BTreeSet<&str> = own_rows.map(|row| row.cell(id)).collect();
        if ids.len() > 1 {
            let ids = Vec::from_iter(ids.clone());
            let all = ids.join(",");
            let question = Question::new(
                format!("{} is the name of several players", quoted(typed)),
                format!(
                    "add --player with one of their ids, or with all that are yours, as in --player {all}"
                ),
            );
            let question = question.offering_each("player", &ids);
            findings.questions.push(question.offering("All of them", "player", &all));
        }
        let ids = if ids.is_empty() { typed.split(',').collect() } else { ids };
        let ids: BTreeSet<String> = ids.into_iter().map(folded).collect();
        if ids.iter().all(|own| sheet.rows.iter().any(|row| folded(row.cell(id)) == *own)) {
            return Ok(Chosen::Rows(Field::PlayerId, ids));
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
        findings.summary.warn(format!("{alike} is taken to be someone other than {typed}"));
    }
    Ok(Chosen::Rows(Field::Player, [wanted].into()))
}

/// The chosen player's entries, after a look at whether the group's results cancel.
pub fn pick<'a>(
    entries: Vec<Entry<'a>>,
    chosen: &Chosen,
    reader: &Reader<'a>,
    here: &TimeZone,
    summary: &mut Summary,
) -> Result<Vec<Entry<'a>>> {
    if matches!(chosen, Chosen::Everything) {
        return Ok(entries);
    }
    let is_ledger = reader.columns.is_ledger();
    let mut own = Vec::new();
    let mut games = BTreeMap::<String, Game>::new();
    for mut entry in entries {
        let Entry { row, draft, transfer, .. } = &mut entry;
        let day = draft.date.filter(|_| !is_ledger).map(|date| format!(" of {date}"));
        // A deposit is no part of the night's game.
        let mut apart = Game::default();
        let game = match transfer {
            Some(_) => &mut apart,
            None => games.entry(day.unwrap_or_default()).or_default(),
        };
        let other = match chosen {
            Chosen::Column(column) => {
                // Whatever else is in another player's cell is no reason to refuse this one's.
                let results = reader.columns.players.iter().map(|&at| reader.amount_at(row, at));
                results.flatten().flatten().try_for_each(|(net, ..)| game.add(net))?;
                let result = reader.amount_at(row, *column)?;
                draft.net = result.map(|(net, ..)| net);
                draft.currency = reader.currency(row, result.and_then(|(_, marked, _)| marked))?;
                let is_absent =
                    result.is_none_or(|(net, ..)| transfer.is_some() && net == Amount::ZERO);
                is_absent.then_some(Skip::Absent)
            }
            Chosen::Rows(field, names) => {
                let net = draft.net.or(draft.difference().map_err(|error| at_line(row, error))?);
                game.add(net.unwrap_or_default())?;
                (!names.contains(&folded(reader.cell(row, *field)))).then_some(Skip::OtherPlayer)
            }
            Chosen::Everything => None,
        };
        match other {
            Some(skip) => summary.skip(skip, row.line),
            None => own.push(entry),
        }
    }
    warn_of_gaps(&games, summary);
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

/// The results of all who played on one day.
#[derive(Default)]
struct Game {
    players: usize,
    sum: Money,
}

impl Game {
    fn add(&mut self, net: Amount) -> Result<()> {
        self.players += 1;
        self.sum = self.sum.plus(Money::new(net, None))?;
        Ok(())
    }
}

fn warn_of_gaps(games: &BTreeMap<String, Game>, summary: &mut Summary) {
    let mut gaps = games.iter().filter(|(_, game)| game.players > 1 && game.sum.to_f64() != 0.0);
    for (day, game) in gaps.by_ref().take(MOST_GAPS_SHOWN) {
        summary.warn(format!("the players' results{day} add up to {}, not to zero", game.sum));
    }
    if let more @ 1.. = gaps.count() {
        summary.warn(format!("the results do not add up to zero on {more} more of the days"));
    }
}

/// All the times that a player sat down in one game, as one session with breaks between them.
fn merge_seatings<'a>(
    seatings: &[Entry<'a>],
    here: &TimeZone,
    summary: &mut Summary,
) -> Result<Entry<'a>> {
    let first = &seatings[0];
    let mut count = seatings.len();
    let mut merged = Draft {
        start: None,
        end: None,
        buy_in: None,
        cash_out: None,
        net: None,
        ..first.draft.clone()
    };
    let mut starts = Vec::new();
    let mut ends = Vec::new();
    let mut spans = Vec::new();
    for Entry { row, draft, .. } in seatings {
        let (start, end) = (draft.start.clone(), draft.end.clone());
        let seating = draft.clone().finish(here).map_err(|error| at_line(row, error))?;
        let totals = [&mut merged.buy_in, &mut merged.cash_out, &mut merged.net];
        for (total, part) in
            totals.into_iter().zip([seating.buy_in, seating.cash_out, Some(seating.net)])
        {
            *total = part.map(|part| part.plus(total.unwrap_or_default())).transpose()?.or(*total);
        }
        // Someone who bought in, but left before a hand was dealt, has no start.
        if seating.start.is_none() && seating.net == Amount::ZERO && count > 1 {
            count -= 1;
            continue;
        }
        starts.extend(seating.start.clone().zip(start));
        ends.extend(seating.end.clone().zip(end));
        spans.extend(seating.start.zip(seating.end));
    }
    let order = |a: &Moment, b: &Moment| a.since(b).cmp(&SignedDuration::ZERO);
    let by_time = |a: &(Moment, When), b: &(Moment, When)| order(&a.0, &b.0);
    merged.start = starts.into_iter().min_by(by_time).map(|(_, when)| when);
    if spans.len() < count {
        summary.warn("the ledger lacks the start or end of a seating, so the session has no hours");
        return Ok(Entry { draft: merged, ..*first });
    }
    merged.end = ends.into_iter().max_by(by_time).map(|(_, when)| when);
    spans.sort_by(|a, b| order(&a.0, &b.0));
    let mut seated_until = spans[0].0.clone();
    for (start, end) in spans {
        merged.breaks += start.since(&seated_until).max(SignedDuration::ZERO);
        seated_until = std::cmp::max_by(seated_until, end, order);
    }
    Ok(Entry { draft: merged, ..*first })
}
