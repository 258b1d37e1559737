//! The cash hands that the log has never had, as stretches.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use rustc_hash::FxHashSet;

use super::doubles::is_at;
use super::gathering::CashHand;
use super::outcome::Doubt;
use super::{Histories, Known, Plan};
use crate::guard;
use crate::histories::{Series, Site};
use crate::track::online::{LONGEST_GAP, OnlinePlay, Sort, unbroken};
use crate::track::{Result, Session, Uid};

/// Where a hand of the files already is. Of two places, the later counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Found {
    Nowhere,
    InDeleted,
    WithOtherResult,
    InLog,
}

pub(super) fn plan(histories: &Histories, known: &Known, plan: &mut Plan) -> Result<()> {
    let mut new = Vec::new();
    let mut other_results = 0;
    for (hand, found) in histories.cash.iter().zip(look_up(&histories.cash, known)?) {
        match found {
            Found::Nowhere => new.push(hand),
            Found::InDeleted => plan.outcome.deleted_hands += 1,
            Found::InLog => plan.outcome.known_hands += 1,
            Found::WithOtherResult => other_results += 1,
        }
    }
    if other_results > 0 {
        plan.outcome.known_hands += other_results;
        plan.outcome.doubts.push(Doubt::OtherResults(other_results));
    }

    let taken: FxHashSet<Uid> = known.pasts.iter().map(|past| past.uid).collect();
    let mut plays = Vec::new();
    for hands in new.chunk_by(|one, next| are_of_one_stretch(one, next)) {
        guard::check()?;
        match play_of(hands, &histories.zone)? {
            // An export that has lost its column of hands still has the uid.
            Some(play) if taken.contains(&play.identity()) => {
                plan.outcome.known_hands += hands.len();
            }
            play => plays.extend(play),
        }
    }

    count_sessions(&known.plays, &plays, plan);
    for play in plays {
        plan.outcome.hands += play.count();
        plan.outcome.add_net(play.currency, play.net()?)?;
        plan.new.push(play.as_session()?);
    }
    Ok(())
}

fn look_up(hands: &[CashHand], known: &Known) -> Result<Vec<Found>> {
    let mut found = vec![Found::Nowhere; hands.len()];
    if known.pasts.is_empty() {
        return Ok(found);
    }

    let index = Index::of(hands);
    for past in &known.pasts {
        guard::check()?;
        let Some(session) = past.forms.last() else { continue };

        if let Some(play) = &session.online {
            for (place, cents) in index.hands_of(play) {
                found[place] = found[place].max(match past.is_deleted {
                    true => Found::InDeleted,
                    false if cents == hands[place].dealt.cents => Found::InLog,
                    false => Found::WithOtherResult,
                });
            }
        } else if !past.is_deleted {
            // A session that was typed in may list the hands' numbers too.
            index.rounds_of(session).into_iter().for_each(|place| found[place] = Found::InLog);
        }
    }
    Ok(found)
}

/// For each site and series, the numbers of the files' hands in order, each with the hand's place.
struct Index(BTreeMap<(Site, Series), Vec<(i64, usize)>>);

impl Index {
    fn of(hands: &[CashHand]) -> Self {
        let mut index = BTreeMap::<_, Vec<_>>::new();
        for (place, CashHand { site, sort: (series, ..), dealt, .. }) in hands.iter().enumerate() {
            index.entry((*site, *series)).or_default().push((dealt.number, place));
        }
        index.values_mut().for_each(|numbers| numbers.sort_unstable());
        Self(index)
    }

    /// The places of the hands that `play` has too, each with its net there.
    fn hands_of(&self, play: &OnlinePlay) -> Vec<(usize, i64)> {
        let mut shared = Vec::new();
        for ((_, series), numbers) in
            self.0.iter().filter(|((site, _), _)| site.name() == play.site)
        {
            for batch in play.batches.iter().filter(|it| it.sort.letters == series.letters()) {
                let from = numbers.partition_point(|(number, _)| *number < batch.lowest);
                let to = numbers.partition_point(|(number, _)| *number <= batch.highest);

                // Most batches are of other nights, and need no unpacking.
                if from < to {
                    let place = |number| place_of(number, &numbers[from..to]);
                    shared
                        .extend(batch.hands().filter_map(|it| Some((place(it.number)?, it.cents))));
                }
            }
        }
        shared
    }

    /// The places of the hands that are among the rounds of a session at their site.
    fn rounds_of(&self, session: &Session) -> Vec<usize> {
        let rounds = &session.play.rounds;
        let mut places = Vec::new();
        for ((site, _), numbers) in &self.0 {
            if !rounds.is_empty() && is_at(session, *site) {
                places.extend(rounds.iter().filter_map(|round| place_of(*round, numbers)));
            }
        }
        places
    }
}

fn place_of(number: i64, numbers: &[(i64, usize)]) -> Option<usize> {
    let at = numbers.binary_search_by_key(&number, |(number, _)| *number).ok()?;
    Some(numbers[at].1)
}

fn are_of_one_stretch(one: &CashHand, next: &CashHand) -> bool {
    let gap = next.dealt.second - one.dealt.second;
    one.site == next.site && one.currency == next.currency && gap <= LONGEST_GAP.as_secs()
}

fn play_of(hands: &[&CashHand], zone: &TimeZone) -> Result<Option<OnlinePlay>> {
    let Some(first) = hands.first() else { return Ok(None) };

    let mut by_sort = BTreeMap::<_, Vec<_>>::new();
    for hand in hands {
        by_sort.entry(hand.sort).or_default().push(hand.dealt);
    }

    let mut in_words = BTreeMap::new();
    for ((series, game, stakes), dealt) in by_sort {
        let letters = series.letters().to_owned();
        in_words
            .insert(Sort { letters, game: game.to_string(), stakes: stakes.to_string() }, dealt);
    }
    OnlinePlay::new(first.site.name(), first.currency, in_words, zone)
}

/// Counts the sessions that the `new` plays add, extend, or join to others.
fn count_sessions(old: &[OnlinePlay], new: &[OnlinePlay], plan: &mut Plan) {
    let all: Vec<&OnlinePlay> = old.iter().chain(new).collect();
    for chain in unbroken(&all) {
        match chain.iter().filter(|place| **place < old.len()).count() {
            0 => plan.outcome.sessions += 1,
            earlier if earlier < chain.len() => {
                plan.outcome.extended += 1;
                plan.outcome.joined += earlier - 1;
            }
            _ => {}
        }
    }
}
