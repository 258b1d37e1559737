//! Which game to play with ten cards, and how high to bid for it.

mod judging;
mod sampling;
mod words;

use std::cmp::{Ordering, Reverse};

use self::judging::{pairs, strength};
use self::sampling::{Sampler, Trial, unseen};
use super::game::NULL_VALUES;
use super::{Game, Hand};
use crate::games::cards::{Card, Suit};
use crate::guard::Stop;

/// With less of a chance, a game costs more on the list than it brings.
const WORTH_PLAYING: f64 = 0.6;
/// With less, it is wiser to see the skat.
const WORTH_PLAYING_HAND: f64 = 0.9;
/// Enough for two jacks that may lie in the skat, but not for three.
const MOST_RISK: f64 = 0.2;
const WORTH_NAMING: f64 = 0.4;
/// What a won game brings and a lost one costs on a tournament list, beside its value.
const BONUS: f64 = 50.0;

/// A game that the hand might play.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prospect {
    pub game: Game,
    pub is_hand: bool,
    pub is_ouvert: bool,
    /// Of winning the play.
    pub chance: f64,
    /// The highest that is worth holding for it.
    pub bid: i32,
    /// The chance that the skat makes the game worth less than `bid`.
    pub risk: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Advice {
    cards: Vec<Card>,
    /// Also when the advice is to pass.
    pub best: Prospect,
    /// The other plausible games, the better first.
    pub options: Vec<Prospect>,
}

/// What the game is worth with each of the skats that there can be, from the lowest.
fn values(game: Game, is_hand: bool, cards: &[Card]) -> Vec<i32> {
    let unseen = unseen(cards);
    let with_skat = |(low, high): (usize, usize)| [cards, &[unseen[low], unseen[high]]].concat();
    let hands = pairs(unseen.len()).map(with_skat);
    let mut values: Vec<i32> = hands.map(|cards| value(game, is_hand, &cards)).collect();
    values.sort_unstable();
    values
}

fn value(game: Game, is_hand: bool, cards: &[Card]) -> i32 {
    let matadors = game.matadors(cards).unwrap_or(0);
    (matadors.abs() + 1 + i32::from(is_hand)) * game.base().unwrap_or(0)
}

fn share_below(values: &[i32], bid: i32) -> f64 {
    values.partition_point(|&value| value < bid) as f64 / values.len() as f64
}

impl Prospect {
    /// The bid goes up to what the ten cards are worth, as long as the risk leaves enough of a chance.
    fn with_trumps(game: Game, is_hand: bool, chance: f64, cards: &[Card]) -> Self {
        let values = values(game, is_hand, cards);
        let shown = value(game, is_hand, cards);
        let bearable = MOST_RISK.min(chance - WORTH_PLAYING);
        let is_sound = |&bid: &i32| bid <= shown && share_below(&values, bid) <= bearable;
        let bid = values.iter().copied().rfind(is_sound).unwrap_or(values[0]);
        Self { game, is_hand, is_ouvert: false, chance, bid, risk: share_below(&values, bid) }
    }

    fn null(is_hand: bool, is_ouvert: bool, open_chance: f64) -> Self {
        // Defenders who cannot see the cards miss many of the ways to beat it.
        let chance = if is_ouvert { open_chance } else { open_chance.sqrt() };
        let bid = NULL_VALUES[usize::from(is_hand) + 2 * usize::from(is_ouvert)];
        Self { game: Game::Null, is_hand, is_ouvert, chance, bid, risk: 0.0 }
    }

    pub fn is_worth_playing(&self) -> bool {
        self.chance >= WORTH_PLAYING
    }

    pub fn is_plausible(&self) -> bool {
        self.chance >= WORTH_NAMING
    }

    /// What it brings on a tournament list, in the long run.
    fn expected(&self) -> f64 {
        let value = f64::from(self.bid);
        // The risk only comes true if the others bid that high, which they do about half the time.
        let chance = self.chance - self.risk / 2.0;
        chance * (value + BONUS) - (1.0 - chance) * (2.0 * value + BONUS)
    }

    /// Games that are worth playing come first, by what they bring, and then the others by their chance.
    fn merit(&self) -> (bool, f64) {
        let is_sound = self.chance >= if self.is_hand { WORTH_PLAYING_HAND } else { WORTH_PLAYING };
        (is_sound, if is_sound { self.expected() } else { self.chance })
    }
}

impl Advice {
    /// `seat` is 0 for forehand. The same ten cards always get the same advice.
    pub fn on(hand: Hand, seat: usize) -> Result<Self, Stop> {
        let cards = hand.sorted();
        let mut suits = Suit::ALL.map(Game::Suit);
        suits.sort_by_key(|&game| Reverse(strength(game, &cards)));
        let length = |game: Game| game.trumps().iter().filter(|card| cards.contains(card)).count();
        let longest = suits.into_iter().map(length).max().unwrap_or(0);
        let suits = suits.into_iter().filter(|&game| length(game) + 1 >= longest).take(3);
        let mut prospects = Vec::new();
        for trial in Sampler::new(&cards, seat).race(suits.chain([Game::Grand, Game::Null]))? {
            let Trial { game, is_hand, .. } = trial;
            let share = trial.share_won();
            match game {
                Game::Null => {
                    prospects.extend([false, true].map(|it| Prospect::null(is_hand, it, share)))
                }
                _ => prospects.push(Prospect::with_trumps(game, is_hand, share, &cards)),
            }
        }
        prospects.sort_by(|a, b| b.merit().partial_cmp(&a.merit()).unwrap_or(Ordering::Equal));
        let best = prospects.remove(0);
        prospects.retain(Prospect::is_plausible);
        Ok(Self { cards, best, options: prospects })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::cards::parse_cards;
    use crate::phrases::Tongue;

    fn advice(cards: &str) -> Advice {
        Advice::on(Hand::of_ten(&parse_cards(cards).unwrap()).unwrap(), 0).unwrap()
    }

    #[test]
    fn the_order_of_the_cards_changes_nothing() {
        let fanned = advice("JC JS JH AC 10C KC AS 10S 7H 8D");
        assert_eq!(fanned, advice("8D 7H 10S AS KC 10C AC JH JS JC"));
    }

    #[test]
    fn a_hand_without_jacks_stops_short_of_its_value_and_says_why() {
        let cards = parse_cards("AC 10C KC QC 9C 8C AS 10S AH 7D").unwrap();
        let clubs = |chance| Prospect::with_trumps(Game::Suit(Suit::Clubs), false, chance, &cards);
        // Of 231 skats, 41 hold a black jack. Only both together leave it worth 36, as "with 2".
        assert_eq!((clubs(0.95).bid, clubs(0.95).risk), (36, 40.0 / 231.0));
        assert_eq!((clubs(0.7).bid, clubs(0.7).risk), (24, 0.0));
        let advice = Advice { best: clubs(0.7), options: Vec::new(), cards: cards.clone() };
        let said = advice.to_text(Tongue::English).to_string().replace('\n', " ");
        assert!(said.contains("34 times in 100"), "{said}");
        assert!(said.contains("60 is an overbid. Up to 24"), "{said}");
    }
}
