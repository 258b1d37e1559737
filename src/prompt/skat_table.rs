//! An evening of Skat: each line is a game as it is called, or a word about the list.

use super::Flow;
use crate::games::cards::names::folded;
use crate::games::skat::{CalledGame, Score};
use crate::phrases::{self, Phrase, Tongue};
use crate::report::{Style, Text};
use crate::shell::{Error, Options, Shell};
use crate::store::Logged;
use crate::track::settle;
use crate::track::skat_list::{Reported, Scoring, SkatList};
use crate::track::skat_stake::{Stake, money_in};

/// How many games of the list are shown after each.
const LAST_GAMES: usize = 5;

pub struct SkatTable {
    pub shell: Shell,
    tongue: Tongue,
}

/// A declarer and a score; none if the game was passed in.
type Told = Option<(String, Score)>;
/// What is said of a write, and its change.
type Stored = (Text, Option<Logged>);

impl SkatTable {
    pub const LABEL: &str = "skat> ";

    pub fn new(options: &Options) -> Self {
        Self { shell: Shell::new(options.clone()), tongue: options.tongue }
    }

    /// With names it starts a list, and without it takes up the latest. It shows the list.
    pub fn open(options: &Options, names: &[String], scoring: Scoring) -> Result<Self, Error> {
        let table = Self::new(options);
        if !names.is_empty() {
            table.shell.keep(|keeper| keeper.start_skat_list(names, scoring))?;
        }
        let latest = table.shell.keep(|keeper| keeper.log().skat_lists())?.pop();
        let list = latest.ok_or_else(|| table.error(phrases::NO_LIST))?;
        table.show(&list, 1);
        table.say(&Text::prose(&options.tongue.say(phrases::HOW_TO_CALL, &[&list.players[1]])));
        Ok(table)
    }

    fn error(&self, phrase: Phrase) -> Error {
        Error::new(self.tongue.word(phrase))
    }

    fn say(&self, text: &Text) {
        self.shell.options().console.say(text);
    }

    fn list(&self) -> Result<SkatList, Error> {
        self.shell.keep(|keeper| keeper.log().skat_list(None))
    }

    fn show(&self, list: &SkatList, first: usize) {
        self.say(&list.to_text(first, self.shell.options().console.width()));
    }

    /// Shows the end of the list, from no later than the game that has changed.
    fn show_since(&self, changed: usize) -> Result<(), Error> {
        let list = self.list()?;
        self.show(&list, changed.min((list.entries().len() + 1).saturating_sub(LAST_GAMES)));
        Ok(())
    }

    /// After an error, nothing was stored and the evening can go on.
    pub fn enter(&self, line: &str) -> Result<Flow, Error> {
        let list = self.list()?;
        let words: Vec<&str> = line.split_whitespace().collect();
        let Some((first, rest)) = words.split_first() else { return Ok(Flow::Continue) };
        // A player may be called anything, even `Ende`.
        let is_game = declarer(&list, &words).is_some_and(|(_, call)| !call.is_empty());
        let command =
            if is_game { String::new() } else { folded(first.trim_matches([':', '.', '!'])) };
        match (command.as_str(), rest) {
            ("quit" | "exit" | "q" | "ende", []) => return Ok(Flow::Quit),
            ("help" | "hilfe" | "?", []) => {
                let help = [phrases::HELP_CALLS, phrases::HELP_COMMANDS]
                    .map(|it| Text::plain(self.tongue.word(it)));
                self.say(&Text::join(help, "\n"));
            }
            ("list" | "liste", []) => self.show(&list, 1),
            ("undo" | "zurueck", []) => self.undo(&list)?,
            ("stake" | "einsatz", stake) => {
                let (said, _) = self.keep_stake(list.number, &stake.join(" "))?;
                self.say(&said);
            }
            ("settle" | "abrechnen", typed) => {
                let stake = match list.stake {
                    Some(kept) if typed.is_empty() => kept,
                    _ => Stake::read(&typed.join(" "), self.tongue).map_err(Error::new)?,
                };
                self.say(&self.settle(&list, stake)?);
            }
            ("rename" | "umbenennen", names) => self.rename(&list, names)?,
            ("delete" | "remove" | "loesche" | "loeschen" | "streiche", [number]) => {
                let number = self.row(number)?;
                self.shell.keep(|keeper| keeper.delete_skat_game(number as i64))?;
                self.show_since(number)?;
            }
            ("correct" | "edit" | "korrigiere" | "korrigieren", [number, game @ ..]) => {
                let row = Some(self.row(number)?);
                self.record_and_show(row, self.told(&list, game, row)?)?;
            }
            _ => self.record_and_show(None, self.told(&list, &words, None)?)?,
        }
        Ok(Flow::Continue)
    }

    fn row(&self, typed: &str) -> Result<usize, Error> {
        let number = typed.trim_end_matches([':', '.']).parse::<u16>();
        number.map(usize::from).map_err(|_| self.error(phrases::NO_ROW_NUMBER))
    }

    /// `row` is the game that the words are typed anew for. Its declarer's bid stays.
    fn told(&self, list: &SkatList, words: &[&str], row: Option<usize>) -> Result<Told, Error> {
        let line = folded(words.join(" ").trim_end_matches(['.', '!']));
        if Tongue::BOTH.iter().any(|tongue| tongue.word(phrases::PASSED_IN) == line) {
            return Ok(None);
        }
        let Some((seat, call)) = declarer(list, words) else {
            let players = list.instead_of(words.first().unwrap_or(&""));
            return Err(Error::new(self.tongue.say(phrases::START_WITH_NAME, &[&players])));
        };

        let name = &list.players[seat];
        let call = match row.and_then(|row| list.call_of(row, name)) {
            Some(old) => old.corrected_to(&call, self.tongue),
            None => CalledGame::parse(&call, self.tongue),
        };
        let score = call.and_then(|call| call.score(self.tongue)).map_err(Error::new)?;
        Ok(Some((name.clone(), score)))
    }

    /// Adds a game as it is called, or puts it in the place of another, of which nothing stays.
    pub fn record(&self, row: Option<usize>, words: &[&str]) -> Result<Stored, Error> {
        self.store(row, self.told(&self.list()?, words, None)?)
    }

    /// It says the game's working.
    fn store(&self, row: Option<usize>, told: Told) -> Result<Stored, Error> {
        let game = told.as_ref().map(|(name, score)| Reported::scored(name.clone(), score));
        let change = self.shell.keep(|keeper| match row {
            Some(row) => Ok(keeper.edit_skat_game(row as i64, game.as_ref())?.change),
            None => Ok(keeper.add_skat_game(game.as_ref())?.change),
        })?;
        Ok((told.map(|(_, score)| score.working).unwrap_or_default(), change))
    }

    fn record_and_show(&self, row: Option<usize>, told: Told) -> Result<(), Error> {
        let (working, _) = self.store(row, told)?;
        if !working.is_empty() {
            self.say(&working.indented(Style::Faint, "│ "));
        }
        self.show_since(row.unwrap_or(usize::MAX))
    }

    /// The log's `undo` alone might take back a poker session.
    fn undo(&self, before: &SkatList) -> Result<(), Error> {
        let change = self.shell.keep(|keeper| keeper.log().last_change_to(before))?;
        let change = change.ok_or_else(|| self.error(phrases::NOTHING_TO_UNDO))?;
        self.shell.keep(|keeper| keeper.undo(Some(change)))?;

        let now = self.list()?;
        if now.stake != before.stake {
            self.say(&self.stake_in_words(now.stake));
            return Ok(());
        }
        let same = before.entries().iter().zip(now.entries()).take_while(|(a, b)| a == b);
        self.show_since(same.count() + 1)
    }

    /// The words are a player's name, and then the new one.
    fn rename(&self, list: &SkatList, words: &[&str]) -> Result<(), Error> {
        let Some((seat, name)) = declarer(list, words).filter(|(_, name)| !name.is_empty()) else {
            return Err(Error::new(self.tongue.say(phrases::NO_NEW_NAME, &[&list.players[0]])));
        };

        let mut names = list.players.clone();
        names[seat] = name;
        self.shell.keep(|keeper| keeper.rename_skat_players(list.number, &names))?;
        self.show_since(usize::MAX)
    }

    /// Keeps the stake for a point with the list of this number.
    pub fn keep_stake(&self, list: i64, typed: &str) -> Result<Stored, Error> {
        let stake = Stake::read_with_unit(typed, self.tongue).map_err(Error::new)?;
        let written = self.shell.keep(|keeper| keeper.set_skat_stake(list, stake))?;
        Ok((self.stake_in_words(Some(stake)), written.change))
    }

    fn stake_in_words(&self, stake: Option<Stake>) -> Text {
        Text::plain(match stake {
            Some(stake) => self.tongue.say(phrases::STAKE_IS, &[&stake.said_in(self.tongue)]),
            None => self.tongue.word(phrases::STAKE_IS_OPEN).to_owned(),
        })
    }

    /// Who pays whom.
    pub fn settle(&self, list: &SkatList, stake: Stake) -> Result<Text, Error> {
        let winnings = list.winnings(stake.for_a_point()).map_err(Error::new)?;
        let payments = settle(&winnings).map_err(Error::new)?;

        let mut lines = vec![self.stake_in_words(Some(stake))];
        if payments.is_empty() {
            lines.push(Text::plain(self.tongue.word(phrases::NOBODY_PAYS)));
        } else {
            let points: Vec<_> =
                list.tally().iter().map(|it| format!("{} {}", it.player, it.points)).collect();
            let reason = self.tongue.say(phrases::SETTLED_BY, &[&points.join(", ")]);
            lines.push(Text::styled(Style::Faint, reason));
        }
        for it in &payments {
            let amount = money_in(it.amount, self.tongue);
            lines.push(Text::plain(self.tongue.say(phrases::PAYS, &[&it.from, &it.to, &amount])));
        }
        Ok(Text::join(lines, "\n"))
    }

    /// What is said of a line that was refused.
    pub fn complaint(&self, error: &Error) -> Text {
        let text = Text::styled(Style::Bad, format!("{}: ", self.tongue.word(phrases::ERROR)))
            .with(Style::Plain, error.to_string());
        let stored = Text::styled(Style::Faint, self.tongue.word(phrases::NOTHING_STORED));
        Text::join([text.wrapped(self.shell.options().console.width(), "  "), stored], "\n")
    }
}

/// The seat of the player with whose name the words begin, the longest if several fit, and the rest.
fn declarer(list: &SkatList, words: &[&str]) -> Option<(usize, String)> {
    let longest = list.players.iter().map(|name| name.split_whitespace().count()).max()?;
    (1..=longest.min(words.len())).rev().find_map(|count| {
        let typed = words[..count].join(" ");
        let seat = list.seat_of(typed.trim_end_matches([':', ',']));
        Some((seat.or_else(|| only_seat_like(list, &typed))?, words[count..].join(" ")))
    })
}

/// `Mueller H` is "Müller, H.", unless it could be another player too.
fn only_seat_like(list: &SkatList, typed: &str) -> Option<usize> {
    let typed = bare_words(typed);
    let mut seats = (0..list.players.len()).filter(|&it| bare_words(&list.players[it]) == typed);
    seats.next().filter(|_| seats.next().is_none())
}

fn bare_words(name: &str) -> Vec<String> {
    let words = name.split(|c: char| c.is_whitespace() || ",;:.".contains(c));
    words.filter(|word| !word.is_empty()).map(folded).collect()
}
