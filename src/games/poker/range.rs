//! Ranges of hold'em hands, as players write them: `QQ+, AKs, A5s-A2s:0.5`.

use std::collections::BTreeMap;

use super::{CardSet, DECK, Result, bit, cards_in, read_cards, refused, set_of, subsets};
use crate::games::cards::{Card, RANK_LETTERS, Rank, Suit};
use crate::report::{Style, Text, count_of, fixed};

const ACE: usize = Rank::Ace as usize;
const ALL_HANDS: f64 = 1326.0;

/// A player's hole cards, and how likely they are beside the others of their range.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Combo {
    pub cards: CardSet,
    pub weight: f64,
}

/// `AK`, `AKs` or `QQ`.
#[derive(Clone, Copy)]
struct Class {
    high: usize,
    low: usize,
    is_suited: Option<bool>,
}

impl Class {
    fn read(text: &str) -> Option<Self> {
        let text = text.to_ascii_lowercase().replace("10", "t");
        let mut letters = text.chars();
        let first = Rank::from_char(letters.next()?)?;
        let second = Rank::from_char(letters.next()?)?;
        let high = first.max(second) as usize;
        let low = first.min(second) as usize;

        let is_suited = match letters.as_str() {
            "" => None,
            ending @ ("s" | "o") if high != low => Some(ending == "s"),
            _ => return None,
        };
        Some(Self { high, low, is_suited })
    }

    fn name(self) -> String {
        let [high, low] = [self.high, self.low].map(|rank| &RANK_LETTERS[rank..=rank]);
        format!(
            "{high}{low}{}",
            self.is_suited.map_or("", |is_suited| if is_suited { "s" } else { "o" })
        )
    }

    fn hands(self) -> impl Iterator<Item = CardSet> {
        let of = |rank: usize| Suit::ALL.map(|suit| Card { rank: Rank::ALL[rank], suit });
        let all = of(self.high).into_iter().flat_map(move |a| of(self.low).map(|b| (a, b)));
        let fits = move |(a, b): &(Card, Card)| {
            (a.rank > b.rank || a.suit > b.suit)
                && self.is_suited.is_none_or(|it| it == (a.suit == b.suit))
        };
        all.filter(fits).map(|(a, b)| bit(a) | bit(b))
    }

    /// All from this one to `other`, if they differ in the lower card alone, or in both alike.
    fn to(self, other: Self) -> Option<Vec<Self>> {
        let (first, last) = if self.low <= other.low { (self, other) } else { (other, self) };
        let moves_both = first.high - first.low == last.high - last.low;
        let step = |low| Self {
            low,
            high: first.high + if moves_both { low - first.low } else { 0 },
            ..first
        };
        let fits = moves_both || (first.high == last.high && last.low != last.high);
        (fits && first.is_suited == last.is_suited)
            .then(|| (first.low..=last.low).map(step).collect())
    }

    fn and_better(self) -> Result<Vec<Self>> {
        let up_to = |high, low| self.to(Self { high, low, ..self }).unwrap_or_default();
        match self.high - self.low {
            0 => Ok(up_to(ACE, ACE)),
            1 if self.high != ACE => {
                let name = self.name();
                let all: Vec<_> = up_to(ACE, ACE - 1).into_iter().map(Self::name).collect();
                refused(format!(
                    "tools disagree on what {name}+ means: write {name} alone, or {}",
                    all.join(",")
                ))
            }
            _ => Ok(up_to(self.high, self.high - 1)),
        }
    }
}

/// The hands of a part that is no card.
fn hands_of(part: &str) -> Result<Vec<CardSet>> {
    if ["random", "any"].contains(&&*part.to_lowercase()) {
        return Ok(subsets(DECK, 2));
    }
    let classes = match (part.strip_suffix('+'), part.split_once(['-', '–'])) {
        (Some(first), _) => Class::read(first).map(Class::and_better).transpose()?,
        (_, Some((first, last))) => {
            Class::read(first).zip(Class::read(last)).and_then(|(a, b)| a.to(b))
        }
        _ => Class::read(part).map(|class| vec![class]),
    };
    match classes {
        Some(classes) => Ok(classes.into_iter().flat_map(Class::hands).collect()),
        None => refused(format!(
            "{part:?} is no hand and no part of a range: those are written as in AsKd, AK, AKs, QQ+, A5s-A2s, AK:0.5 or random"
        )),
    }
}

/// A hand that is named twice has its last weight, and one of weight 0 is left out.
pub fn read(text: &str) -> Result<Vec<Combo>> {
    // Cards may have names of several words.
    if let Ok(cards @ [_, _]) = read_cards(text).as_deref() {
        return Ok(vec![Combo { cards: set_of(cards)?, weight: 1.0 }]);
    }
    let mut combos = Vec::new();
    let mut pending = Vec::new();
    for part in text.split(|c: char| c == ',' || c.is_whitespace()).filter(|part| !part.is_empty())
    {
        let (part, weight) = part.split_once(':').unwrap_or((part, "1"));
        let Some(weight) = weight.parse().ok().filter(|it| *it == 0.0 || (1e-6..=1.0).contains(it))
        else {
            return refused(format!(
                "the weight of {part} must be from 0 to 1, to six places, as in {part}:0.5, not {weight:?}"
            ));
        };
        let cards = read_cards(part).unwrap_or_default();
        pending.extend(&cards);
        let hands = match (cards.len(), pending.len()) {
            (0, 0) => hands_of(part)?,
            (0, _) => hands_of(part).map(|_| Vec::new())?,
            (1, 1) => continue,
            (_, 2) => vec![set_of(&std::mem::take(&mut pending))?],
            _ => {
                return refused(format!(
                    "{part} does not fit: a hand in a range has two cards, and there are no Omaha ranges"
                ));
            }
        };
        combos.extend(hands.into_iter().map(|cards| Combo { cards, weight }));
        if !pending.is_empty() {
            break;
        }
    }
    match pending.first() {
        Some(card) => refused(format!("{card} needs a second card, to make a hand")),
        None => Ok(tidied(combos)),
    }
}

/// Each hand once, with its last weight unless that is 0, from the aces down.
pub fn tidied(combos: Vec<Combo>) -> Vec<Combo> {
    let last: BTreeMap<_, _> = combos.into_iter().map(|combo| (combo.cards, combo)).collect();
    let mut combos: Vec<_> = last.into_values().filter(|combo| combo.weight > 0.0).collect();
    let rank = |place: u32| std::cmp::Reverse(place % 16);
    combos.sort_by_key(|it| {
        let [a, b] = [it.cards.ilog2(), it.cards.trailing_zeros()].map(rank);
        (a.min(b), a.max(b))
    });
    combos
}

impl Combo {
    pub fn name(self) -> String {
        cards_in(self.cards).iter().map(Card::to_string).collect::<Vec<_>>().join(" ")
    }
}

/// The usual 13 by 13 grid, with the suited hands above the pairs.
pub fn grid(combos: &[Combo]) -> Text {
    let weights: BTreeMap<_, _> = combos.iter().map(|combo| (combo.cards, combo.weight)).collect();
    let cell = |row: usize, column: usize| {
        let class = Class {
            high: row.max(column),
            low: row.min(column),
            is_suited: (row != column).then_some(row > column),
        };
        let own: Vec<_> =
            class.hands().map(|hand| weights.get(&hand).copied().unwrap_or(0.0)).collect();
        match (own.iter().all(|it| *it == 1.0), own.iter().any(|it| *it > 0.0)) {
            (true, _) => Text::styled(Style::Good, format!("{:4}", class.name())),
            (_, true) => Text::styled(Style::Warning, format!("{:4}", class.name() + "*")),
            _ => Text::styled(Style::Faint, " ·  "),
        }
    };
    let rows =
        (0..13).rev().map(|row| Text::join((0..13).rev().map(|column| cell(row, column)), " "));
    let mut text = Text::join(rows, "\n");
    let share = fixed(100.0 * weights.values().sum::<f64>() / ALL_HANDS, 1);
    let partly = if text.to_string().contains('*') { "; * only in part" } else { "" };
    let count = count_of(weights.len(), "hand");
    text.push(Style::Faint, format!("\n{count}, {share}% of all{partly}"));
    text
}
