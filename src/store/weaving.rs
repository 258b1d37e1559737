//! Keeping the edits that two logs have made to different hands of one session.
//!
//! An edit stores the whole list, and notes which parts that list covers. If it has changed only one
//! hand, and the other log has left that hand alone, the same is done to the other log's list.

use super::sessions::leave_out;
use crate::track::{Hand, Session};

fn covered(session: &Session) -> &[Hand] {
    session.covered.as_ref().map_or(&[], |covered| &covered.hands)
}

pub fn have_same_hands(one: &Session, other: &Session) -> bool {
    one.play.hands == other.play.hands && covered(one) == covered(other)
}

/// Does to `session` what `new` has done to one hand of `base`. Gives whether that could be done.
pub fn weave(session: &mut Session, base: &Session, new: &Session) -> bool {
    let Some(newly_covered) = covered(new).strip_prefix(covered(base)) else { return false };

    // The first edit of an imported session covers its own hands too.
    let parts = match covered(base) {
        [] => newly_covered.strip_prefix(&base.play.hands[..]).unwrap_or(newly_covered),
        _ => newly_covered,
    };
    let seen = [&base.play.hands[..], parts].concat();
    let Some((old, replacement)) = only_change(&seen, &new.play.hands) else { return false };

    // The parts that only this edit covers join the list.
    let mut uncovered = covered(new).to_vec();
    leave_out(&mut uncovered, covered(session));
    let joining = uncovered.len().min(parts.len());
    let mut hands = [&session.play.hands[..], &uncovered[uncovered.len() - joining..]].concat();

    // Of two hands that are alike, it is not known which is meant.
    let mut places = (0..hands.len()).filter(|&place| hands[place] == *old);
    let (Some(place), None) = (places.next(), places.next()) else { return false };
    hands.splice(place..=place, replacement.cloned());

    session.play.hands = hands;
    if !uncovered.is_empty() {
        session.covered.get_or_insert_default().hands.extend(uncovered);
    }
    true
}

/// The one hand in which the lists differ, and what has taken its place, if anything.
fn only_change<'h>(old: &'h [Hand], new: &'h [Hand]) -> Option<(&'h Hand, Option<&'h Hand>)> {
    let alike = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (changed, rest) = old[alike..].split_first()?;
    if old.iter().filter(|hand| *hand == changed).count() > 1 {
        return None;
    }

    match new[alike..].strip_suffix(rest)? {
        [] => Some((changed, None)),
        [replacement] => Some((changed, Some(replacement))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use jiff::tz::TimeZone;

    use crate::games::random::Random;
    use crate::store::tests::at;
    use crate::store::{Log, log_ahead_by};
    use crate::track::{Cards, Draft, Hand, Play, SessionId};

    const ID: SessionId = SessionId(1);

    fn hands(log: &mut Log) -> Vec<Hand> {
        log.session(ID).unwrap().play.hands
    }

    #[test]
    fn no_hand_is_doubled_and_the_logs_agree() {
        for seed in 0..60 {
            let mut random = Random::seeded(seed);
            let mut logs = [log_ahead_by(0), log_ahead_by(0)];
            let [first, second] = &mut logs;
            first.sit(Draft::default(), &at(19, 0)).unwrap();
            second.merge_with(first).unwrap();

            for step in 0..25 {
                random.shuffle(&mut logs);
                let [log, other] = &mut logs;
                let count = hands(log).len();
                let place = 1 + random.below(count.max(1)) as i64;
                match random.below(8) {
                    0 | 1 => drop(log.merge_with(other).unwrap()),
                    2 if count > 0 => drop(log.delete_hand(ID, place).unwrap()),
                    3 if log.changes().unwrap().len() > 1 => drop(log.undo().unwrap()),
                    4 | 5 if count > 0 => {
                        let edited = log.edit_hand(ID, place, &TimeZone::UTC, |hand, _| {
                            hand.note = Some(step.to_string());
                            Ok(())
                        });
                        edited.unwrap();
                    }
                    _ => {
                        let hand = Hand { round: Some(step), ..Hand::of(Cards::BlackJoe(vec![5])) };
                        log.record(Play { hands: vec![hand], ..Play::default() }, None).unwrap();
                    }
                }

                let hands = hands(log);
                let rounds: BTreeSet<_> = hands.iter().map(|hand| hand.round).collect();
                assert_eq!(rounds.len(), hands.len(), "seed {seed}, step {step}");
            }

            let [first, second] = &mut logs;
            first.merge_with(second).unwrap();
            second.merge_with(first).unwrap();
            assert_eq!(hands(first), hands(second), "seed {seed}");
        }
    }
}
