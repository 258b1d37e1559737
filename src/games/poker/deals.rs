//! The deals of hands that share no card: counting them, and visiting each.

use rustc_hash::FxHashMap;

use super::dealable::is_dealable;
use super::range::Combo;
use super::{CardSet, Result};
use crate::guard;

/// How many deals there are; or, if that is more than `most`, some number that is.
pub fn count_deals(ranges: &[Vec<Combo>], most: u64) -> Result<u64> {
    Counting { most, known: FxHashMap::default() }.count(ranges, 0)
}

struct Counting {
    most: u64,
    /// The count for the later players, by the earlier ones' cards: who holds which does not matter.
    known: FxHashMap<CardSet, u64>,
}

impl Counting {
    /// The `ranges` have no hand with a `taken` card.
    fn count(&mut self, ranges: &[Vec<Combo>], taken: CardSet) -> Result<u64> {
        let [range, later @ ..] = ranges else { return Ok(1) };
        guard::check()?;
        if later.len() > 1 && !is_dealable(ranges, 0) {
            return Ok(0);
        }

        let mut deals: u64 = 0;
        for combo in range {
            deals = deals.saturating_add(self.count_after(combo.cards, later, taken)?);
            if deals > self.most {
                break;
            }
        }
        Ok(deals)
    }

    fn count_after(&mut self, hand: CardSet, later: &[Vec<Combo>], taken: CardSet) -> Result<u64> {
        if let [last] = later {
            return Ok(without(last, hand).count() as u64);
        }

        let taken = taken | hand;
        if let Some(&deals) = self.known.get(&taken) {
            return Ok(deals);
        }

        let left: Vec<_> = later.iter().map(|range| without(range, hand).collect()).collect();
        let deals = self.count(&left, taken)?;
        self.known.insert(taken, deals);
        Ok(deals)
    }
}

fn without(range: &[Combo], cards: CardSet) -> impl Iterator<Item = Combo> {
    range.iter().copied().filter(move |combo| combo.cards & cards == 0)
}

/// Calls `visit` with each deal, as the places of its hands in the ranges.
pub fn each_deal(
    ranges: &[Vec<Combo>],
    places: &mut Vec<usize>,
    taken: CardSet,
    visit: &mut impl FnMut(&[usize]) -> Result<()>,
) -> Result<()> {
    let [range, later @ ..] = ranges else { return visit(places) };
    guard::check()?;

    // Narrow ranges run out of cards long before the last player finds that out.
    if later.len() > 1 && !is_dealable(ranges, taken) {
        return Ok(());
    }

    for (place, combo) in range.iter().enumerate() {
        if combo.cards & taken == 0 {
            places.push(place);
            each_deal(later, places, taken | combo.cards, visit)?;
            places.pop();
        }
    }
    Ok(())
}
