//! Exact equity, without a walk over the boards.
//!
//! Without flushes, a showdown depends on ranks alone. So the first pass takes each multiset of
//! ranks once, times the number of boards that have it. A board has three cards of at most one
//! suit. For each suit, a further pass takes the boards that do, by their ranks in that suit and
//! the multiset of their others, and corrects the showdowns in which someone has the flush.
//!
//! A pass sees little of a deal: each hand's ranks, and which of those are in its suit. Deals that
//! look the same are counted once, and so are suits in which the same cards are gone.
//!
//! `passes` gathers the deals that look the same, `scores` has each hand's score on every board,
//! and `counting` compares those.

mod counting;
mod passes;
mod scores;

use self::counting::Counter;
use self::passes::Gathering;
use super::Result;
use super::deals::each_deal;
use super::equity::{Situation, Tally};

/// So many different deals are gathered before they are counted, to bound the memory.
const MOST_GATHERED: usize = 200_000;

pub fn tally(situation: &Situation) -> Result<Tally> {
    let mut gathering = Gathering::new(situation);
    let mut counter = Counter::new(situation);

    each_deal(&situation.ranges, &mut Vec::new(), 0, &mut |places| {
        gathering.add(places);
        if gathering.size() > MOST_GATHERED {
            gathering.drain(|pass, hands, weight| counter.count(pass, hands, weight))?;
        }
        Ok(())
    })?;

    gathering.drain(|pass, hands, weight| counter.count(pass, hands, weight))?;
    Ok(counter.tally)
}
