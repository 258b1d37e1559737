//! Equity from a seeded sample, where there are too many deals to count.
//!
//! Each player draws in turn among the hands that are still possible. That favours a deal which
//! leaves the later players few hands, so a deal is weighted by what each had to choose from.

use super::equity::{MOST_PLAYERS, Method, Situation, Tally};
use super::range::Combo;
use super::score::score;
use super::{CardSet, DECK, Result, singles};
use crate::games::random::Random;
use crate::guard;

const MOST_ERROR: f64 = 0.001;
/// The error is looked at after each so many trials.
const BATCH: u64 = 20_000;

/// Below this weight, a hand is drawn more often than its due, and counts for less. Where the
/// heavy hands block each other, the light ones decide, and would otherwise hardly be seen.
const LIGHT: f64 = 0.25;

struct Drawer {
    /// With the weights by which they are drawn.
    range: Vec<Combo>,
    /// The running sum of the weights.
    sums: Vec<f64>,
    /// The weight of each hand, by its cards' bits. On the diagonal, that of all hands with the card.
    weights: Vec<[f64; 64]>,
}

impl Drawer {
    fn of(range: &[Combo]) -> Self {
        let raised =
            |it: &Combo| Combo { weight: it.weight.max((it.weight * LIGHT).sqrt()), ..*it };
        let range: Vec<_> = range.iter().map(raised).collect();
        let mut sums = Vec::new();
        let mut weights = vec![[0.0; 64]; 64];
        for &Combo { cards, weight } in &range {
            sums.push(sums.last().unwrap_or(&0.0) + weight);
            let high = cards.ilog2() as usize;
            let low = cards.trailing_zeros() as usize;
            weights[high][low] = weight;
            weights[high][high] += weight;
            weights[low][low] += weight;
        }
        Self { range, sums, weights }
    }

    /// A hand without a `taken` card, if there is one, and what the draw counts for.
    fn draw(&self, taken: CardSet, random: &mut Random) -> Option<(CardSet, f64)> {
        let drawn = |it: &Combo, left: f64| (it.cards, left * (it.weight / LIGHT).min(1.0));
        let total = *self.sums.last()?;
        let blocked_by = |card: CardSet| {
            let row = &self.weights[card.ilog2() as usize];
            let weight = |other: CardSet| row[other.trailing_zeros() as usize];
            weight(card) - singles(taken & (card - 1)).map(weight).sum::<f64>()
        };
        let left = total - singles(taken).map(blocked_by).sum::<f64>();
        if left > total / 16.0 {
            let any = || {
                let point = random.fraction() * total;
                &self.range[self.sums.partition_point(|sum| *sum < point)]
            };
            let free = std::iter::repeat_with(any).find(|combo| combo.cards & taken == 0);
            return free.map(|combo| drawn(combo, left));
        }
        // With so little left, it is quicker to look at each.
        let possible = || self.range.iter().filter(|combo| combo.cards & taken == 0);
        let left: f64 = possible().map(|combo| combo.weight).sum();
        let mut point = random.fraction() * left;
        let is_drawn = |combo: &&Combo| {
            point -= combo.weight;
            point <= 0.0
        };
        possible().find(is_drawn).map(|combo| drawn(combo, left))
    }
}

/// With the standard error of each player's equity.
pub fn tally(situation: &Situation) -> Result<(Tally, [f64; MOST_PLAYERS], Method)> {
    let players = situation.ranges.len();
    let drawers: Vec<_> = situation.ranges.iter().map(|range| Drawer::of(range)).collect();
    let mut random = Random::seeded(0);
    let mut tally = Tally::default();
    let mut trials = 0;
    // Sums of the squared weights: alone, and times each player's share and its square.
    let mut squares = 0.0;
    let mut moments = [[0.0; 2]; MOST_PLAYERS];
    loop {
        'trial: for _ in 0..BATCH {
            guard::check()?;
            let mut hands = [0; MOST_PLAYERS];
            let mut taken = situation.gone;
            let mut weight = 1.0;
            for (player, drawer) in drawers.iter().enumerate() {
                let Some((cards, left)) = drawer.draw(taken ^ situation.gone, &mut random) else {
                    continue 'trial;
                };
                (hands[player], taken, weight) = (cards, taken | cards, weight * left);
            }
            let mut board = situation.board;
            while board.count_ones() < 5 {
                board |= 1 << random.below(64) & DECK & !taken;
            }
            let scores = hands.map(|hand| if hand == 0 { 0 } else { score(hand | board) });
            let (best, share) = tally.add(&scores[..players], weight);
            squares += weight * weight;
            for (moments, _) in moments.iter_mut().zip(scores).filter(|(_, score)| *score == best) {
                moments[0] += weight * weight * share;
                moments[1] += weight * weight * share * share;
            }
        }
        trials += BATCH;
        let errors: [f64; MOST_PLAYERS] = std::array::from_fn(|player| {
            let mean = tally.equity(player);
            let [first, second] = moments[player];
            let variance = (second - 2.0 * mean * first + mean * mean * squares).max(0.0);
            // Only an exact answer has no error.
            (variance.sqrt() / tally.total).max(1.0 / trials as f64)
        });
        if tally.total > 0.0 && errors.iter().all(|error| *error <= MOST_ERROR) {
            return Ok((tally, errors, Method::Sampled { trials }));
        }
    }
}
