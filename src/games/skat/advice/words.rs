//! Advice in a few lines that a child can follow.

use super::judging::exposure;
use super::{Advice, Prospect, share_below, value, values};
use crate::games::cards::{Card, Rank, Suit};
use crate::games::skat::score::Defeat;
use crate::games::skat::{Game, Played};
use crate::phrases::{self, Tongue};
use crate::report::{PROSE_WIDTH, Style, Text};

const MOST_OPTIONS: usize = 3;

impl Prospect {
    fn name(&self, tongue: Tongue) -> String {
        let ouvert = if self.is_ouvert { " Ouvert" } else { "" };
        let hand = if self.is_hand { " Hand" } else { "" };
        format!("{}{ouvert}{hand}", self.game.name_in(tongue))
    }

    fn how_often(&self, tongue: Tongue) -> String {
        match (self.chance * 10.0).round() as i32 {
            0 | 1 => tongue.word(phrases::RARELY).to_owned(),
            10 => tongue.word(phrases::NEARLY_ALWAYS).to_owned(),
            tenths => tongue.say(phrases::SO_OFTEN, &[&tenths]),
        }
    }
}

impl Advice {
    pub fn to_text(&self, tongue: Tongue) -> Text {
        let best = &self.best;
        let name = best.name(tongue);
        let how_often = best.how_often(tongue);
        let (style, advice) = match best.is_worth_playing() {
            true => {
                (Style::Good, tongue.say(phrases::ADVISE_PLAY, &[&best.bid, &name, &how_often]))
            }
            false => (Style::Warning, tongue.say(phrases::ADVISE_PASS, &[&name, &how_often])),
        };
        let mut lines = vec![Text::styled(style, advice), Text::plain(self.holding(tongue))];
        if best.is_worth_playing() {
            lines.extend(best.is_hand.then(|| Text::plain(tongue.word(phrases::LEAVE_SKAT))));
            lines.extend(self.worth(tongue));
            if !self.options.is_empty() {
                lines.push(Text::styled(Style::Faint, tongue.word(phrases::ALSO)));
            }
            for option in self.options.iter().take(MOST_OPTIONS) {
                let name = option.name(tongue);
                let how_often = option.how_often(tongue);
                let said = tongue.say(phrases::OPTION, &[&name, &option.bid, &how_often]);
                lines.push(Text::plain(format!("  {said}")));
            }
        }
        Text::join(lines.iter().map(|line| line.wrapped(PROSE_WIDTH, "")), "\n")
    }

    /// What speaks for the best game, or against it.
    fn holding(&self, tongue: Tongue) -> String {
        let game = self.best.game;
        let count = |noun, is_one: &dyn Fn(&Card) -> bool| {
            tongue.count(self.cards.iter().filter(|card| is_one(card)).count() as i64, noun)
        };
        let jacks = count(phrases::JACKS, &|card| card.rank == Rank::Jack);
        let is_side_ace = |card: &Card| card.rank == Rank::Ace && game != Game::Suit(card.suit);
        let aces = |noun| count(noun, &is_side_ace);
        match game {
            Game::Suit(_) => {
                let trumps = count(phrases::TRUMPS, &|card| game.trumps().contains(card));
                tongue.say(phrases::YOU_HOLD, &[&trumps, &jacks, &aces(phrases::SIDE_ACES)])
            }
            Game::Grand => tongue.say(phrases::YOU_HOLD_IN_GRAND, &[&jacks, &aces(phrases::ACES)]),
            Game::Null => {
                let weak = Suit::ALL.into_iter().filter(|&it| exposure(&self.cards, 10, it) > 0);
                let weak: Vec<&str> = weak.map(|suit| suit.name_in(tongue)).collect();
                match weak[..] {
                    [] => tongue.word(phrases::NULL_SAFE).to_owned(),
                    _ => tongue.say(phrases::NULL_WEAK, &[&weak.join(tongue.word(phrases::AND))]),
                }
            }
        }
    }

    /// How the value is counted, and what a jack in the skat can do to it.
    fn worth(&self, tongue: Tongue) -> Vec<Text> {
        let Prospect { game, is_hand, bid, .. } = self.best;
        let Some(base) = game.base() else {
            let fixed = tongue.say(phrases::FIXED_VALUE, &[&self.best.name(tongue), &bid]);
            return vec![Text::plain(fixed + ".")];
        };
        let matadors = game.matadors(&self.cards).unwrap_or(0);
        let (counting, multiplier) =
            Played { matadors, hand: is_hand, ..Played::new(game) }.counting(Defeat::Plain, tongue);
        let shown = value(game, is_hand, &self.cards);
        let values = values(game, is_hand, &self.cards);
        // Where the advice stops short of the value, the warning says why.
        let risky = if self.best.risk > 0.0 { bid } else { shown };
        let percent = (100.0 * share_below(&values, risky)).round();
        let warning = tongue.say(phrases::JACK_RISK, &[&percent, &risky, &values[0]]);
        let warning = (percent > 0.0).then(|| Text::styled(Style::Warning, warning));
        let sum = Text::plain(format!("{counting}: {multiplier} × {base} = {shown}"));
        [sum].into_iter().chain(warning).collect()
    }
}
