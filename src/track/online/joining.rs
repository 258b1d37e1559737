//! Which stretches make one session: those with no long gap between them, and those that share a hand.
//!
//! Time alone would not do, since GGPoker's hands have another time when they are read in another zone.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{HandKeys, LONGEST_GAP, OnlinePlay};
use crate::guard;
use crate::track::Result;

/// The stretches of one session.
pub struct Joined {
    /// Their places among those that were given, in order.
    pub members: Vec<usize>,
    /// All their hands that count.
    pub play: OnlinePlay,
}

/// The sessions that `stretches` make. A hand that is also among the `deleted` counts in none,
/// unless that would leave nothing of a stretch that `is_typed_in`.
pub fn sessions_of(
    stretches: &[&OnlinePlay],
    deleted: &[&OnlinePlay],
    is_typed_in: impl Fn(usize) -> bool,
) -> Result<Vec<Joined>> {
    let mut places = Vec::new();
    let mut plays = Vec::new();
    for (place, rest) in without(stretches, deleted)?.into_iter().enumerate() {
        if let Some(play) = rest.or_else(|| is_typed_in(place).then(|| stretches[place].clone())) {
            places.push(place);
            plays.push(play);
        }
    }
    let plays: Vec<&OnlinePlay> = plays.iter().collect();

    let mut links = Links::new(plays.len());
    for chain in unbroken(&plays) {
        chain.windows(2).for_each(|pair| links.join(pair[0], pair[1]));
    }
    let mut has_copies = vec![false; plays.len()];
    for (one, other) in sharing(&plays)? {
        links.join(one, other);
        has_copies[one] = true;
    }

    let mut sessions = Vec::new();
    for group in links.groups() {
        guard::check()?;
        let own: Vec<&OnlinePlay> = group.iter().map(|&at| plays[at]).collect();
        let play = match group.iter().any(|&at| has_copies[at]) {
            true => OnlinePlay::united(&own, &HandKeys::default())?,
            false => OnlinePlay::end_to_end(&own),
        };
        let members = group.iter().map(|&at| places[at]).collect();
        sessions.extend(play.map(|play| Joined { members, play }));
    }
    Ok(sessions)
}

/// The places of the plays, in chains of one site and currency that no long gap breaks.
pub fn unbroken(plays: &[&OnlinePlay]) -> Vec<Vec<usize>> {
    let mut in_order = BTreeSet::new();
    for (place, play) in plays.iter().enumerate() {
        in_order.insert(((&play.site, play.currency), play.start.since_epoch(), place));
    }

    let mut chains = Vec::<Vec<usize>>::new();
    let mut reach = None;
    for (account, start, place) in in_order {
        match chains.last_mut() {
            Some(chain) if Some((account, start)) <= reach => chain.push(place),
            _ => chains.push(vec![place]),
        }
        reach = reach.max(Some((account, plays[place].end.since_epoch() + LONGEST_GAP)));
    }
    chains
}

/// What is left of each stretch without the hands of the `deleted`.
pub fn without(
    stretches: &[&OnlinePlay],
    deleted: &[&OnlinePlay],
) -> Result<Vec<Option<OnlinePlay>>> {
    let mut rests: Vec<_> = stretches.iter().map(|&play| Some(play.clone())).collect();
    if deleted.is_empty() {
        return Ok(rests);
    }

    // The deleted ones come first, so each copy of their hands is paired with one of them.
    let mut gone = BTreeMap::<usize, HandKeys>::new();
    for (first, later) in sharing(&[deleted, stretches].concat())? {
        if let (Some(play), Some(place)) = (deleted.get(first), later.checked_sub(deleted.len())) {
            gone.entry(place).or_default().extend(play.keys());
        }
    }

    for (place, keys) in gone {
        rests[place] = OnlinePlay::united(&[stretches[place]], &keys)?;
    }
    Ok(rests)
}

/// For each further copy of a hand, the places of the first play that has it, and of its own.
fn sharing(plays: &[&OnlinePlay]) -> Result<BTreeSet<(usize, usize)>> {
    let mut pairs = BTreeSet::new();
    for suspects in with_mingled_numbers(plays) {
        let mut first_with = FxHashMap::default();
        for place in suspects {
            guard::check()?;
            for key in plays[place].keys() {
                let first = *first_with.entry(key).or_insert(place);
                if first != place {
                    pairs.insert((first, place));
                }
            }
        }
    }
    Ok(pairs)
}

/// The sets of plays whose ranges of numbers overlap. Numbers grow with time, so there are few.
fn with_mingled_numbers(plays: &[&OnlinePlay]) -> BTreeSet<BTreeSet<usize>> {
    let mut ranges = BTreeSet::new();
    for (place, play) in plays.iter().enumerate() {
        for batch in &play.batches {
            let series = (&play.site, &batch.sort.letters);
            ranges.insert((series, batch.lowest, batch.highest, place));
        }
    }

    let mut sets = Vec::<BTreeSet<usize>>::new();
    let mut reach = None;
    for (series, lowest, highest, place) in ranges {
        match sets.last_mut() {
            Some(set) if Some((series, lowest)) <= reach => set.extend([place]),
            _ => sets.push([place].into()),
        }
        reach = reach.max(Some((series, highest)));
    }
    sets.into_iter().filter(|set| set.len() > 1).collect()
}

/// Disjoint sets of places. Each place points to a lower one of its set, and the lowest to itself.
struct Links(Vec<usize>);

impl Links {
    fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    fn lowest_with(&mut self, mut place: usize) -> usize {
        while self.0[place] != place {
            // Halves the way for the next search.
            self.0[place] = self.0[self.0[place]];
            place = self.0[place];
        }
        place
    }

    fn join(&mut self, one: usize, other: usize) {
        let one = self.lowest_with(one);
        let other = self.lowest_with(other);
        self.0[one.max(other)] = one.min(other);
    }

    fn groups(mut self) -> impl Iterator<Item = Vec<usize>> {
        let mut groups = BTreeMap::<usize, Vec<usize>>::new();
        for place in 0..self.0.len() {
            groups.entry(self.lowest_with(place)).or_default().push(place);
        }
        groups.into_values()
    }
}
