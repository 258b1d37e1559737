//! The bidding drill on screen.

use std::io::{self, IsTerminal};

use super::Terminal;
use crate::builtins::Console;
use crate::games::cards::Rank;
use crate::games::skat::Bid;
use crate::report::{Style, Text};
use crate::shell::Error;
use crate::tutor::drill::{Drill, parse_bid};

const RULE: &str = "Trump is your longest suit, not counting jacks. Play with 6 or more trumps (jacks count) and an ace \
    in another suit. The value is the jack factor times 12 for Clubs, 11 for Spades, 10 for Hearts or 9 for Diamonds.\n\n\
    Answer like `36 clubs`, `36 c` or `pass`. `quit` stops early.";

pub fn run(terminal: &Terminal, mut drill: Drill, hands: u32) -> Result<(), Error> {
    terminal.say(&Text::prose(RULE, 76));
    let (mut right, mut asked) = (0, 0);
    while asked < hands {
        let question = drill.deal();
        let groups = question.cards.chunk_by(|a, b| {
            if a.rank == Rank::Jack { b.rank == Rank::Jack } else { a.suit == b.suit }
        });
        let fan = Text::join(
            groups.map(|group| Text::join(group.iter().map(|card| card.to_text()), " ")),
            "   ",
        );
        terminal.say(&Text::join(
            [Text::styled(Style::Faint, format!("\nHand {}:", asked + 1)), fan],
            "  ",
        ));
        let Some(answer) = ask(terminal)? else { break };
        asked += 1;
        if drill.mark(&question, answer) {
            right += 1;
            terminal.say(&Text::styled(Style::Good, "✓ Right!"));
        } else {
            terminal.say(
                &Text::styled(Style::Bad, "✗ Not quite. The answer is ")
                    .with(Style::Strong, question.appraisal.bid().to_string()),
            );
            terminal.say(&question.appraisal.working().indented(Style::Faint, "│ "));
        }
    }
    terminal.say(&Text::plain("\nYour score: ").with(Style::Strong, format!("{right}/{asked}")));
    Ok(())
}

/// Asks until the answer can be read; none if the player stops.
fn ask(terminal: &Terminal) -> Result<Option<Bid>, Error> {
    loop {
        terminal.ask("Your bid? ");
        let typed = terminal
            .read_line()
            .map_err(|cause| Error::new(format!("cannot read the answer: {cause}")))?;
        if typed.is_none() || !io::stdin().is_terminal() {
            terminal.say(&Text::plain(typed.as_deref().unwrap_or("")));
        }
        match typed.as_deref().map(str::trim) {
            None | Some("q" | "quit" | ":q" | ":quit") => return Ok(None),
            Some(typed) => match parse_bid(typed) {
                None => terminal.say(&Text::styled(
                    Style::Warning,
                    "Type a number and a suit, like 36 clubs, or type pass.",
                )),
                bid => return Ok(bid),
            },
        }
    }
}
