//! The flow of the bidding drill: a hand, a bid, a verdict, and at last the score.

use std::rc::Rc;

use super::Flow;
use crate::games::cards::{Card, Rank};
use crate::games::skat::Bid;
use crate::phrases::{self, Tongue};
use crate::report::{Console, Style, Text};
use crate::shell::Options;
use crate::tutor::drill::{Drill, Question, parse_bid};

pub struct Quiz {
    console: Rc<dyn Console>,
    tongue: Tongue,
    drill: Drill,
    /// The hand on the table.
    pub question: Question,
    hands: u32,
    /// Whether each answer so far was right.
    marks: Vec<bool>,
    hints_given: usize,
}

impl Quiz {
    /// What stands before the cursor.
    pub fn label(&self) -> &'static str {
        self.tongue.word(phrases::YOUR_BID)
    }

    /// Deals the first of so many hands, and says nothing.
    pub fn new(options: &Options, mut drill: Drill, hands: u32) -> Self {
        Self {
            console: Rc::clone(&options.console),
            tongue: options.tongue,
            question: drill.deal(),
            drill,
            hands,
            marks: Vec::new(),
            hints_given: 0,
        }
    }

    /// States the rule, and shows the first hand.
    pub fn start(options: &Options, hands: u32) -> Self {
        let quiz = Self::new(options, Drill::new(options.random(), options.seed.is_none()), hands);
        quiz.explain();
        quiz
    }

    /// The steps of the teaching rule.
    pub fn rule(&self) -> [&'static str; 4] {
        [phrases::RULE_TRUMP, phrases::RULE_PLAY, phrases::RULE_JACKS, phrases::RULE_BASE]
            .map(|step| self.tongue.word(step))
    }

    fn explain(&self) {
        let steps = Text::join(self.rule().map(Text::plain), "\n");
        let how = Text::prose(self.tongue.word(phrases::HOW_TO_BID));
        self.console.say(&Text::join([steps, how], "\n\n"));
        self.show_hand();
    }

    /// The hand on the table: its jacks, then each suit.
    pub fn groups(&self) -> impl Iterator<Item = &[Card]> {
        self.question.cards.chunk_by(|a, b| {
            if a.rank == Rank::Jack { b.rank == Rank::Jack } else { a.suit == b.suit }
        })
    }

    pub fn title(&self) -> String {
        self.tongue.say(phrases::HAND_NUMBER, &[&(self.marks.len() + 1)])
    }

    pub fn marks(&self) -> &[bool] {
        &self.marks
    }

    fn show_hand(&self) {
        let shown = |card: &Card| card.to_text_in(self.tongue);
        let groups = self.groups().map(|group| Text::join(group.iter().map(shown), " "));
        let title = Text::styled(Style::Faint, format!("\n{}:", self.title()));
        self.console.say(&Text::join([title, Text::join(groups, "   ")], "  "));
    }

    /// Takes an answer. One that cannot be read is asked for again.
    pub fn enter(&mut self, typed: &str) -> Flow {
        match typed.trim().trim_start_matches(':').to_lowercase().as_str() {
            "q" | "quit" | "exit" | "ende" => return self.leave(),
            "hint" | "tipp" => {
                let hint = self.hint();
                self.console.say(&hint);
            }
            "help" | "rule" | "?" | "hilfe" | "regel" => self.explain(),
            _ if let Some(bid) = parse_bid(typed) => {
                let verdict = self.mark(bid);
                self.console.say(&verdict);
                if self.is_over() {
                    return self.leave();
                }
                self.show_hand();
            }
            _ => self.console.say(&Text::styled(Style::Warning, self.tongue.word(phrases::NO_BID))),
        }
        Flow::Continue
    }

    /// The verdict on a bid. It deals the next hand.
    pub fn mark(&mut self, bid: Bid) -> Text {
        let is_right = self.drill.mark(&self.question, bid);
        self.marks.push(is_right);
        self.hints_given = 0;
        let Question { appraisal, .. } = std::mem::replace(&mut self.question, self.drill.deal());
        if is_right {
            return Text::styled(Style::Good, self.tongue.word(phrases::RIGHT));
        }
        let verdict = Text::styled(Style::Bad, self.tongue.word(phrases::NOT_QUITE))
            .with(Style::Strong, appraisal.bid().said_in(self.tongue));
        let working = appraisal.working(self.tongue).indented(Style::Faint, "│ ");
        Text::join([verdict, working], "\n")
    }

    pub fn is_over(&self) -> bool {
        self.marks.len() == self.hands as usize
    }

    /// Each hint takes one more step of the rule; the last is repeated.
    fn hint(&mut self) -> Text {
        let hints = self.question.hints(self.tongue);
        self.hints_given += 1;
        Text::prose(&hints[self.hints_given.min(hints.len()) - 1])
    }

    pub fn score(&self) -> Text {
        let right = self.marks.iter().filter(|&&is_right| is_right).count();
        let score = format!("{right}/{}", self.marks.len());
        Text::plain(self.tongue.word(phrases::YOUR_SCORE)).with(Style::Strong, score)
    }

    /// Ends with the score so far.
    pub fn leave(&self) -> Flow {
        self.console.say(&Text::join([Text::new(), self.score()], "\n"));
        Flow::Quit
    }
}
