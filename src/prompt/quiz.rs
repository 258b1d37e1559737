//! The flow of the bidding drill: a hand, a bid, a verdict, and at last the score.

use std::rc::Rc;

use super::Flow;
use crate::games::cards::Rank;
use crate::phrases::{self, Tongue};
use crate::report::{Console, Style, Text};
use crate::shell::Options;
use crate::tutor::drill::{Drill, Question, parse_bid};

fn rule(tongue: Tongue) -> Text {
    let steps = [phrases::RULE_TRUMP, phrases::RULE_PLAY, phrases::RULE_JACKS, phrases::RULE_BASE];
    let steps = Text::join(steps.map(|step| Text::plain(tongue.word(step))), "\n");
    Text::join([steps, Text::prose(tongue.word(phrases::HOW_TO_BID))], "\n\n")
}

pub struct Quiz {
    console: Rc<dyn Console>,
    tongue: Tongue,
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
    pub fn label(&self) -> &'static str {
        self.tongue.word(phrases::YOUR_BID)
    }

    /// States the rule, and deals the first of so many hands.
    pub fn start(options: &Options, hands: u32) -> Self {
        let console = Rc::clone(&options.console);
        let mut drill = Drill::new(options.random(), options.seed.is_none());
        console.say(&rule(options.tongue));
        let quiz = Self {
            console,
            tongue: options.tongue,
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
        let groups = groups
            .map(|group| Text::join(group.iter().map(|card| card.to_text_in(self.tongue)), " "));
        let title = Text::styled(
            Style::Faint,
            format!("\n{}", self.tongue.say(phrases::HAND_NUMBER, &[&(self.answered + 1)])),
        );
        self.console.say(&Text::join([title, Text::join(groups, "   ")], "  "));
    }

    /// Takes an answer. One that cannot be read is asked for again.
    pub fn enter(&mut self, typed: &str) -> Flow {
        match typed.trim().trim_start_matches(':').to_lowercase().as_str() {
            "q" | "quit" | "exit" | "ende" => return self.leave(),
            "hint" | "tipp" => return self.hint(),
            "help" | "rule" | "?" | "hilfe" | "regel" => {
                self.console.say(&rule(self.tongue));
                self.show_hand();
                return Flow::Continue;
            }
            _ => {}
        }
        let Some(bid) = parse_bid(typed) else {
            let advice = self.tongue.word(phrases::NO_BID);
            self.console.say(&Text::styled(Style::Warning, advice));
            return Flow::Continue;
        };
        self.answered += 1;
        if self.drill.mark(&self.question, bid) {
            self.right += 1;
            self.console.say(&Text::styled(Style::Good, self.tongue.word(phrases::RIGHT)));
        } else {
            let appraisal = &self.question.appraisal;
            let verdict = Text::styled(Style::Bad, self.tongue.word(phrases::NOT_QUITE));
            self.console.say(&verdict.with(Style::Strong, appraisal.bid().said_in(self.tongue)));
            self.console.say(&appraisal.working(self.tongue).indented(Style::Faint, "│ "));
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
        let hints = self.question.hints(self.tongue);
        let hint = &hints[self.hints_given.min(hints.len() - 1)];
        self.hints_given += 1;
        self.console.say(&Text::prose(hint));
        Flow::Continue
    }

    /// Ends with the score so far.
    pub fn leave(&self) -> Flow {
        let score = format!("{}/{}", self.right, self.answered);
        self.console.say(
            &Text::plain(format!("\n{}", self.tongue.word(phrases::YOUR_SCORE)))
                .with(Style::Strong, score),
        );
        Flow::Quit
    }
}
