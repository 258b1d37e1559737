//! A recorded hand's cards, which must have only one reading.

use crate::builtins::{CallResult, Given, bail};
use crate::games::poker::read_cards;
use crate::track::{Cards, Hand};

/// What may stand between two groups of cards, and not only between two cards.
const BETWEEN_GROUPS: [char; 9] = ['|', '/', ';', ',', '-', '[', ']', '(', ')'];

impl Given<'_> {
    /// A hand with these Black Joe values or poker cards. A board may follow a bar.
    pub(super) fn hand_of_cards(self) -> CallResult<Hand> {
        // No other pair of ranks is also a value.
        if self.label().is_ok_and(|text| text.trim() == "22") {
            bail!(
                "22 may be a pair of twos or a doubled jack: write the cards, as in \"2s 2h\", or \
                 [22] for the Black Joe value"
            );
        }

        if let Some(text) = self.as_text() {
            return hand_in(&text);
        }
        if let Ok(values) = self.each(|item| item.int()) {
            return Ok(Hand::of(Cards::BlackJoe(values)));
        }

        let Ok(texts) = self.each(|item| item.text()) else {
            return Err(self.wrong("values such as [5, 9, 11], or cards such as \"AS KD\""));
        };
        refuse_groups(texts.iter().map(String::as_str))?;
        Ok(Hand::of(Cards::Poker(self.poker_cards()?)))
    }
}

fn hand_in(text: &str) -> CallResult<Hand> {
    if let Some((own, rest)) = text.split_once('|')
        && let (Ok(own), Ok(board)) = (read_cards(own), read_cards(rest))
        && own.len() > 1
        && (3..=5).contains(&board.len())
        && !begins_with_two_cards(rest)
    {
        return Ok(Hand { board: Some(Cards::Poker(board)), ..Hand::of(Cards::Poker(own)) });
    }

    refuse_groups(text.split(BETWEEN_GROUPS))?;
    Ok(Hand::of(text.parse()?))
}

/// Whether the text's first group is a hand, where a board's would be the flop.
pub fn begins_with_two_cards(text: &str) -> bool {
    let mut groups = text.split(BETWEEN_GROUPS).filter_map(|group| read_cards(group).ok());
    groups.find(|cards| !cards.is_empty()).is_some_and(|cards| cards.len() == 2)
}

/// Cards that are set apart from a whole hand may be more of one's own, or someone else's.
fn refuse_groups<'a>(texts: impl Iterator<Item = &'a str>) -> CallResult<()> {
    let mut groups = Vec::new();
    for text in texts {
        // What is no card gets its own error later.
        let Ok(cards) = read_cards(text) else { return Ok(()) };
        if !cards.is_empty() {
            groups.push((text.trim(), cards.len()));
        }
    }

    let [(own, 2..), others @ ..] = &groups[..] else { return Ok(()) };
    let rest: Vec<&str> = others.iter().map(|(text, _)| *text).collect();
    let rest = rest.join(" ");
    if !rest.is_empty() {
        bail!(
            "it is not clear whose cards {rest} are: write \"{own} {rest}\" if all are yours, or \
             cards: \"{own}\", against: \"{rest}\" if they are an opponent's; a `board` has 3 to 5 cards"
        );
    }
    Ok(())
}
