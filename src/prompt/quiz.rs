//! The flow of the bidding drill: a hand, a bid, a verdict, and at last the score.

use std::rc::Rc;

use super::Flow;
use crate::games::cards::Rank;
use crate::report::{Console, Style, Text};
use crate::shell::Options;
use crate::tutor::drill::{Drill, Question, parse_bid};

const RULE: &str = "\
1. Trump is your longest suit, not counting jacks. In a tie, take the dearer.
2. Play with 6 or more trumps (jacks count) and an ace in another suit.
3. The jacks rank ♣ ♠ ♥ ♦. From the top, count how many in a row you have,
   or how many you lack, and add 1.
4. Multiply by 12 for Clubs, 11 for Spades, 10 for Hearts or 9 for Diamonds.
";
const ANSWERS: &str = "Answer like `36 clubs`, `36 c` or `pass`. `hint` helps, and `quit` stops.";

fn rule() -> Text {
    Text::join([Text::plain(RULE), Text::prose(ANSWERS)], "\n")
}

pub struct Quiz {
    console: Rc<dyn Console>,
    drill: Drill,
    /// The hand on the table.
    question: Question,
    hands: u32,
    answered: u32,
    right: u32,
    hints_given: usize,
}

impl Quiz {
    /// What stands before the cursor.
    pub const LABEL: &str = "Your bid? ";

    /// States the rule, and deals the first of so many hands.
    pub fn start(options: &Options, hands: u32) -> Self {
        let console = Rc::clone(&options.console);
        let mut drill = Drill::new(options.random(), options.seed.is_none());
        console.say(&rule());
        let quiz = Self {
            console,
            question: drill.deal(),
            drill,
            hands,
            answered: 0,
            right: 0,
            hints_given: 0,
        };
        quiz.show_hand();
        quiz
    }

    fn show_hand(&self) {
        let groups = self.question.cards.chunk_by(|a, b| {
            if a.rank == Rank::Jack { b.rank == Rank::Jack } else { a.suit == b.suit }
        });
        let groups = groups.map(|group| Text::join(group.iter().map(|card| card.to_text()), " "));
        let title = Text::styled(Style::Faint, format!("\nHand {}:", self.answered + 1));
        self.console.say(&Text::join([title, Text::join(groups, "   ")], "  "));
    }

    /// Takes an answer. One that cannot be read is asked for again.
    pub fn enter(&mut self, typed: &str) -> Flow {
        match typed.trim().trim_start_matches(':').to_lowercase().as_str() {
            "q" | "quit" | "exit" => return self.leave(),
            "hint" => return self.hint(),
            "help" | "rule" | "?" => {
                self.console.say(&rule());
                self.show_hand();
                return Flow::Continue;
            }
            _ => {}
        }
        let Some(bid) = parse_bid(typed) else {
            let advice = "Type a number and a suit, like 36 clubs, or type pass or hint.";
            self.console.say(&Text::styled(Style::Warning, advice));
            return Flow::Continue;
        };
        self.answered += 1;
        if self.drill.mark(&self.question, bid) {
            self.right += 1;
            self.console.say(&Text::styled(Style::Good, "✓ Right!"));
        } else {
            let appraisal = &self.question.appraisal;
            let verdict = Text::styled(Style::Bad, "✗ Not quite. The answer is ");
            self.console.say(&verdict.with(Style::Strong, appraisal.bid().to_string()));
            self.console.say(&appraisal.working().indented(Style::Faint, "│ "));
        }
        if self.answered == self.hands {
            return self.leave();
        }
        self.question = self.drill.deal();
        self.hints_given = 0;
        self.show_hand();
        Flow::Continue
    }

    /// Each hint takes one more step of the rule; the last is repeated.
    fn hint(&mut self) -> Flow {
        let hints = self.question.hints();
        let hint = &hints[self.hints_given.min(hints.len() - 1)];
        self.hints_given += 1;
        self.console.say(&Text::prose(&format!("Hint: {hint}")));
        Flow::Continue
    }

    /// Ends with the score so far.
    pub fn leave(&self) -> Flow {
        let score = format!("{}/{}", self.right, self.answered);
        self.console.say(&Text::plain("\nYour score: ").with(Style::Strong, score));
        Flow::Quit
    }
}
