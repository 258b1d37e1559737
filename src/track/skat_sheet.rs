//! Skat lists as they are shown and exported.

use super::Result;
use super::export::{self, cell};
use super::overview::signed;
use super::skat_list::{Entered, Entry, SkatList};
use crate::games::skat::is_list_value;
use crate::phrases::{self, Tongue};
use crate::platform::text::one_line;
use crate::report::{Align, Style, Table, Text};

const MOST_SEATS: usize = 4;
/// The width of the column's title.
const NARROWEST_CALL: usize = 6;
const USUAL_CALL: usize = 20;

fn what_is_next(ends_series: bool, dealer: &str, tongue: Tongue) -> Text {
    let series = if ends_series { tongue.word(phrases::SERIES_COMPLETE) } else { "" };
    Text::styled(
        Style::Faint,
        format!("{series}{}", tongue.say(phrases::DEALS_NEXT, &[&one_line(dealer)])),
    )
}

impl Entered {
    /// The declarer, the call and the value.
    fn outcome(&self) -> [Text; 3] {
        let value = self.entry.outcome().1;
        let called = self.entry.called(self.tongue).unwrap_or_default();
        let Some(declarer) = self.declarer() else {
            return [Text::new(), Text::styled(Style::Faint, called), Text::new()];
        };
        [
            Text::plain(one_line(declarer)),
            Text::plain(called),
            signed(value.into(), value.to_string()),
        ]
    }

    pub fn to_text(&self) -> Text {
        let tongue = self.tongue;
        let totals: Vec<String> =
            self.tally.iter().map(|it| format!("{} {}", it.player, it.total)).collect();
        let mut line = Text::plain(tongue.say(phrases::GAME_LINE, &[&self.game]));
        line.append(Text::join_present(self.outcome(), " "))
            .push(Style::Plain, tongue.say(phrases::TOTALS, &[&one_line(&totals.join(", "))]))
            .append(what_is_next(self.ends_series(), self.next_dealer(), tongue));
        if matches!(self.entry, Entry::Played { value, called: None, .. } if !is_list_value(value))
        {
            line.push(Style::Warning, format!("\n{}", tongue.word(phrases::UNOFFICIAL)));
        }
        line
    }
}

impl SkatList {
    pub fn title(&self) -> Text {
        let date = self.date.strftime(self.tongue.word(phrases::DATE_FORMAT));
        let title = self.tongue.say(phrases::LIST_TITLE, &[&self.number, &date]);
        Text::styled(Style::Strong, title)
    }

    pub fn what_is_next(&self) -> Text {
        let ends_series = self.lines().last().as_ref().is_some_and(Entered::ends_series);
        what_is_next(ends_series, self.next_dealer(), self.tongue)
    }

    /// A row for each game.
    pub fn to_table(&self) -> Table {
        self.table(&self.lines().collect::<Vec<_>>(), true, Some(usize::MAX))
    }

    /// Its games from the one with the number `first` on, and who deals.
    pub fn to_text(&self, first: usize, width: usize) -> Text {
        let [title, next] = [self.title(), self.what_is_next()];
        let lines: Vec<Entered> = self.lines().filter(|line| line.game >= first).collect();
        if lines.is_empty() {
            let players = format!(": {}.", one_line(&self.players.join(", ")));
            return Text::join([title.with(Style::Plain, players), next], " ");
        }
        // Where room is short, the dealers go, which follow from the numbers; and calls take more lines.
        let room = |has_dealers| {
            width.saturating_sub(self.table(&lines, has_dealers, None).width()) + NARROWEST_CALL
        };
        let has_dealers = room(true) >= USUAL_CALL;
        let table = self.table(&lines, has_dealers, Some(room(has_dealers)));
        Text::join([title, table.to_text(), next], "\n")
    }

    /// With no width for them, the calls are left blank.
    fn table(&self, lines: &[Entered], has_dealers: bool, call_width: Option<usize>) -> Table {
        let mut columns = vec![(phrases::GAME, Align::Right)];
        columns.extend(has_dealers.then_some((phrases::DEALER, Align::Left)));
        columns.push((phrases::DECLARER, Align::Left));
        let before_call = vec![Text::new(); columns.len()];
        columns.extend([(phrases::CALLED, Align::Left), (phrases::VALUE, Align::Right)]);
        let columns = columns.into_iter().map(|(title, align)| (self.tongue.word(title), align));
        let players = self.players.iter().map(|name| (name.as_str(), Align::Right));
        let mut table = Table::uncut(columns.chain(players));
        for line in lines {
            let [declarer, called, value] = line.outcome();
            let called = call_width.map_or(String::new(), |it| called.wrapped(it, "").to_string());
            let mut parts = called.split('\n').map(Text::plain);
            let mut row = vec![Text::plain(line.game.to_string())];
            row.extend(has_dealers.then(|| Text::plain(line.dealer())));
            row.extend([declarer, parts.next().unwrap_or_default(), value]);
            row.extend(line.tally.iter().map(|standing| Text::plain(standing.total.to_string())));
            table.add_row(row);
            parts.for_each(|part| table.add_row(before_call.iter().cloned().chain([part])));
        }
        table
    }
}

/// The CSV of every game of the lists, and the number of its rows.
pub fn to_csv(lists: &[SkatList]) -> Result<(String, usize)> {
    let fixed = ["list", "date", "scoring", "game", "dealer", "declarer", "called", "value"];
    let seats =
        (1..=MOST_SEATS).flat_map(|seat| [format!("player_{seat}"), format!("total_{seat}")]);
    let header: Vec<String> = fixed.map(String::from).into_iter().chain(seats).collect();
    let columns = header.len();
    let row = |list: &SkatList, line: Entered| {
        let mut cells = vec![
            list.number.to_string(),
            list.date.to_string(),
            list.scoring.name().to_owned(),
            line.game.to_string(),
            cell::guard(line.dealer()),
            cell::guard(line.declarer().unwrap_or("")),
            cell::guard(&line.entry.called(list.tongue).unwrap_or_default()),
            line.entry.outcome().1.to_string(),
        ];
        let seats = line.tally.iter().map(|it| [cell::guard(&it.player), it.total.to_string()]);
        cells.extend(seats.flatten());
        cells.resize(columns, String::new());
        cells
    };
    let rows = lists.iter().flat_map(|list| list.lines().map(move |line| row(list, line)));
    let games = lists.iter().map(|list| list.entries().len()).sum();
    Ok((export::lines([header].into_iter().chain(rows))?, games))
}
