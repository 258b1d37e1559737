//! Drawing a deal for a sample.
//!
//! Each player draws in turn among the hands that are still possible, and seldom takes a card that a
//! later player needs. So deals do not come with their true chances, and each has a weight that
//! makes up for that.

use rustc_hash::FxHashMap;

use super::demand::{ByCard, both, chances_to_be_free, demands};
use super::equity::MOST_PLAYERS;
use super::range::Combo;
use super::{CardSet, singles};
use crate::games::random::Random;

/// About this share of the draws takes any hand alike. The demands are an estimate, so no hand may be
/// so rare that a sample would miss it.
const EVEN_SHARE: f64 = 0.02;

pub struct Deal {
    pub hands: [CardSet; MOST_PLAYERS],
    /// All their cards.
    pub taken: CardSet,
    pub weight: f64,
}

pub struct Dealer {
    drawers: Vec<Drawer>,
}

impl Dealer {
    pub fn of(ranges: &[Vec<Combo>]) -> Self {
        let demands = demands(ranges);
        let mut drawers = Vec::new();
        for (player, range) in ranges.iter().enumerate() {
            drawers.push(Drawer::of(range, &chances_to_be_free(&demands[player + 1..])));
        }
        Self { drawers }
    }

    /// Draws more of the hands that weighed most in these deals, where the demands have misled.
    pub fn learn_from(&mut self, deals: &[Deal]) {
        let total: f64 = deals.iter().map(|deal| deal.weight).sum();
        for (player, drawer) in self.drawers.iter_mut().enumerate() {
            let mut shares: FxHashMap<CardSet, f64> = FxHashMap::default();
            for deal in deals {
                *shares.entry(deal.hands[player]).or_default() += deal.weight / total;
            }

            // The old chances keep a part, since the deals may be few.
            let old = std::mem::replace(drawer, Drawer::empty());
            for Choice { cards, chance, worth } in old.choices {
                let share = shares.get(&cards).copied().unwrap_or(0.0);
                drawer.add(&Combo { cards, weight: chance * worth }, (chance + share) / 2.0);
            }
        }
    }

    /// None if a player is left without a hand.
    pub fn deal(&self, random: &mut Random) -> Option<Deal> {
        let mut deal = Deal { hands: [0; MOST_PLAYERS], taken: 0, weight: 1.0 };
        for (player, drawer) in self.drawers.iter().enumerate() {
            let (hand, left) = drawer.draw(deal.taken, random)?;
            deal.hands[player] = hand.cards;
            deal.taken |= hand.cards;
            deal.weight *= left * hand.worth;
        }
        Some(deal)
    }
}

struct Choice {
    cards: CardSet,
    /// With which it is drawn while no card is taken.
    chance: f64,
    /// Its weight in the range, over that chance.
    worth: f64,
}

struct Drawer {
    choices: Vec<Choice>,
    /// The running sum of the chances.
    sums: Vec<f64>,
    /// The chance of each hand, by its cards' bits. On the diagonal, that of all hands with the card.
    chances: Vec<ByCard>,
}

impl Drawer {
    fn empty() -> Self {
        Self { choices: Vec::new(), sums: Vec::new(), chances: vec![[0.0; 64]; 64] }
    }

    /// `free` has the chance that the later players can do without a card.
    fn of(range: &[Combo], free: &ByCard) -> Self {
        let mut likelihoods = Vec::new();
        for combo in range {
            let [high, low] = both(combo.cards);
            likelihoods.push(combo.weight * free[high] * free[low]);
        }
        let total: f64 = likelihoods.iter().sum();

        let mut drawer = Self::empty();
        for (combo, likelihood) in range.iter().zip(likelihoods) {
            let chance = likelihood / total + EVEN_SHARE / range.len() as f64;
            drawer.add(combo, chance);
        }
        drawer
    }

    fn add(&mut self, combo: &Combo, chance: f64) {
        self.choices.push(Choice { cards: combo.cards, chance, worth: combo.weight / chance });
        self.sums.push(self.sums.last().unwrap_or(&0.0) + chance);

        let [high, low] = both(combo.cards);
        self.chances[high][low] = chance;
        self.chances[high][high] += chance;
        self.chances[low][low] += chance;
    }

    /// A hand without a `taken` card, if there is one, and the sum of all such hands' chances.
    fn draw(&self, taken: CardSet, random: &mut Random) -> Option<(&Choice, f64)> {
        let total = *self.sums.last()?;
        let left = total - self.blocked_by(taken);
        if left <= total / 16.0 {
            return self.draw_among_few(taken, random);
        }

        loop {
            let point = random.fraction() * total;
            let choice = self.choices.get(self.sums.partition_point(|sum| *sum < point))?;
            if choice.cards & taken == 0 {
                return Some((choice, left));
            }
        }
    }

    /// The chance of the hands with a `taken` card.
    fn blocked_by(&self, taken: CardSet) -> f64 {
        let mut blocked = 0.0;
        for card in singles(taken) {
            let row = &self.chances[card.ilog2() as usize];
            blocked += row[card.ilog2() as usize];

            // A hand of two taken cards has been counted for both.
            for lower in singles(taken & (card - 1)) {
                blocked -= row[lower.trailing_zeros() as usize];
            }
        }
        blocked
    }

    /// With so little left, it is quicker to look at each hand than to draw until one is free.
    fn draw_among_few(&self, taken: CardSet, random: &mut Random) -> Option<(&Choice, f64)> {
        let possible = self.choices.iter().filter(|choice| choice.cards & taken == 0);
        let left: f64 = possible.clone().map(|choice| choice.chance).sum();

        let mut point = random.fraction() * left;
        for choice in possible {
            point -= choice.chance;
            if point <= 0.0 {
                return Some((choice, left));
            }
        }
        None
    }
}
