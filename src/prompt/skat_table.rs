//! An evening of Skat: each line is a game as it is called, or a word about the list.

use super::Flow;
use crate::games::cards::names::folded;
use crate::games::skat::{CalledGame, Score};
use crate::phrases::{self, Phrase, Tongue};
use crate::report::{Style, Text};
use crate::shell::{Error, Options, Shell};
use crate::store::Logged;
use crate::track::number::read_money;
use crate::track::skat_list::{Reported, Scoring, SkatList};
use crate::track::{Money, settle};

/// How many games of the list are shown after each.
const LAST_GAMES: usize = 5;

pub struct SkatTable {
    pub shell: Shell,
    tongue: Tongue,
}

/// A declarer and a score; none if the game was passed in.
type Told = Option<(String, Score)>;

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
            ("undo" | "zurueck", []) => self.show_since(self.undo()?)?,
            ("settle" | "abrechnen", stake) => self.say(&self.settle(&list, &stake.join(" "))?),
            ("delete" | "remove" | "loesche" | "loeschen" | "streiche", [number]) => {
                let number = self.row(number)?;
                self.shell.keep(|keeper| keeper.delete_skat_game(number as i64))?;
                self.show_since(number)?;
            }
            ("correct" | "edit" | "korrigiere" | "korrigieren", [number, game @ ..]) => {
                self.record_and_show(Some(self.row(number)?), game)?;
            }
            _ => self.record_and_show(None, &words)?,
        }
        Ok(Flow::Continue)
    }

    fn row(&self, typed: &str) -> Result<usize, Error> {
        let number = typed.trim_end_matches([':', '.']).parse::<u16>();
        number.map(usize::from).map_err(|_| self.error(phrases::NO_ROW_NUMBER))
    }

    fn told(&self, list: &SkatList, words: &[&str]) -> Result<Told, Error> {
        let line = folded(words.join(" ").trim_end_matches(['.', '!']));
        if Tongue::BOTH.iter().any(|tongue| tongue.word(phrases::PASSED_IN) == line) {
            return Ok(None);
        }
        let Some((name, call)) = declarer(list, words) else {
            let players = list.instead_of(words.first().unwrap_or(&""));
            return Err(Error::new(self.tongue.say(phrases::START_WITH_NAME, &[&players])));
        };
        let score = CalledGame::parse(&call, self.tongue).and_then(|call| call.score(self.tongue));
        Ok(Some((name, score.map_err(Error::new)?)))
    }

    /// Adds a game as it is called, or puts it in the place of another. It gives the working,
    /// and the change.
    pub fn record(
        &self,
        row: Option<usize>,
        words: &[&str],
    ) -> Result<(Option<Text>, Option<Logged>), Error> {
        let told = self.told(&self.list()?, words)?;
        let game = told.as_ref().map(|(name, score)| Reported::scored(name.clone(), score));
        let change = self.shell.keep(|keeper| match row {
            Some(row) => Ok(keeper.edit_skat_game(row as i64, game.as_ref())?.change),
            None => Ok(keeper.add_skat_game(game.as_ref())?.change),
        })?;
        Ok((told.map(|(_, score)| score.working), change))
    }

    fn record_and_show(&self, row: Option<usize>, words: &[&str]) -> Result<(), Error> {
        if let (Some(working), _) = self.record(row, words)? {
            self.say(&working.indented(Style::Faint, "│ "));
        }
        self.show_since(row.unwrap_or(usize::MAX))
    }

    /// Gives the first game that has changed. The log's `undo` alone might take back a poker session.
    fn undo(&self) -> Result<usize, Error> {
        let before = self.list()?;
        let change = self.shell.keep(|keeper| keeper.log().last_change_to(&before))?;
        let change = change.ok_or_else(|| self.error(phrases::NOTHING_TO_UNDO))?;
        self.shell.keep(|keeper| keeper.undo(Some(change)))?;
        let now = self.list()?;
        Ok(1 + before.entries().iter().zip(now.entries()).take_while(|(a, b)| a == b).count())
    }

    /// Who pays whom, at this stake for a point.
    pub fn settle(&self, list: &SkatList, stake: &str) -> Result<Text, Error> {
        let unclear = |_| Error::new(self.tongue.say(phrases::UNCLEAR_STAKE, &[&stake]));
        let stake = if stake.is_empty() { Ok(Money::default()) } else { read_money(stake, None) };
        let stake = stake.map_err(unclear)?;
        let winnings = list.winnings(stake).map_err(Error::new)?;
        let payments = settle(&winnings).map_err(Error::new)?;
        if payments.is_empty() {
            return Ok(Text::plain(self.tongue.word(phrases::NOBODY_PAYS)));
        }
        let lines = payments.iter().map(|it| {
            let amount = format!("{:.2}", it.amount.to_f64())
                .replace('.', self.tongue.word(phrases::DECIMAL_MARK));
            Text::plain(self.tongue.say(phrases::PAYS, &[&it.from, &it.to, &amount]))
        });
        let points: Vec<_> =
            list.tally().iter().map(|it| format!("{} {}", it.player, it.points)).collect();
        let reason = self.tongue.say(phrases::SETTLED_BY, &[&points.join(", ")]);
        Ok(Text::join([Text::styled(Style::Faint, reason)].into_iter().chain(lines), "\n"))
    }

    /// What is said of a line that was refused.
    pub fn complaint(&self, error: &Error) -> Text {
        let text = Text::styled(Style::Bad, format!("{}: ", self.tongue.word(phrases::ERROR)))
            .with(Style::Plain, error.to_string());
        let stored = Text::styled(Style::Faint, self.tongue.word(phrases::NOTHING_STORED));
        Text::join([text.wrapped(self.shell.options().console.width(), "  "), stored], "\n")
    }
}

/// The player with whose name the words begin, the longest if several fit, and the rest.
fn declarer(list: &SkatList, words: &[&str]) -> Option<(String, String)> {
    let longest = list.players.iter().map(|name| name.split_whitespace().count()).max()?;
    (1..=longest.min(words.len())).rev().find_map(|count| {
        let typed = words[..count].join(" ");
        let typed = typed.trim_end_matches([':', ',']);
        // `Juergen` is Jürgen, unless there is another of that name.
        let is_spelt_out = |name: &String| folded(name) == folded(typed);
        let seat = list.seat_of(typed).or_else(|| list.players.iter().position(is_spelt_out))?;
        Some((list.players[seat].clone(), words[count..].join(" ")))
    })
}
