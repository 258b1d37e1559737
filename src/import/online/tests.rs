//! No hand counts twice, whatever is imported, merged, exported, undone or deleted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::civil::date;
use jiff::tz::{self, TimeZone};
use jiff::{SignedDuration, Timestamp};

use super::{Histories, Outcome, Storing, Verdict};
use crate::games::random::Random;
use crate::platform::{Writing, native};
use crate::store::{Log, log_ahead_by};
use crate::track::error::assert_fails;
use crate::track::time::spelling::parse_when;
use crate::track::{Amount, Draft, FieldValue, Filter, Result, Session, SessionId, export};

/// A hand in which the hero wins or loses the small blind.
#[derive(Clone, Copy)]
struct Made {
    /// GGPoker's letters, or none for PokerStars.
    letters: &'static str,
    number: i64,
    minute: i64,
    cents: i64,
}

impl Made {
    fn text(&self) -> String {
        let time = date(2026, 2, 6).at(12, 0, 0, 0) + SignedDuration::from_mins(self.minute);
        let time = time.strftime("%Y/%m/%d %H:%M:%S");
        let Self { letters, number, .. } = self;
        let header = match *letters {
            "" => format!("PokerStars Hand #{number}:  Hold'em No Limit ($1/$2 USD) - {time} ET"),
            _ => format!("Poker Hand #{letters}{number}: Hold'em No Limit ($1/$2) - {time}"),
        };

        let blind = self.cents.abs();
        let [one, two] =
            [blind, 2 * blind].map(|cents| format!("${}.{:02}", cents / 100, cents % 100));
        let [small, big] = if self.cents < 0 { ["Hero", "moss"] } else { ["moss", "Hero"] };
        format!(
            "{header}\nTable 'Larch' 2-max Seat #1 is the button\n\
             Seat 1: {small} ($100 in chips)\nSeat 2: {big} ($100 in chips)\n\
             {small}: posts small blind {one}\n{big}: posts big blind {two}\n\
             *** HOLE CARDS ***\nDealt to Hero [As Ad]\n{small}: folds\n\
             Uncalled bet ({one}) returned to {big}\n{big} collected {two} from pot\n\
             *** SUMMARY ***\nTotal pot {two} | Rake $0\n\n"
        )
    }
}

/// At PokerStars, each numbered for its minute and winning ten cents.
fn at_minutes(minutes: &[i64]) -> Vec<Made> {
    minutes.iter().map(|&minute| Made { letters: "", number: minute, minute, cents: 10 }).collect()
}

fn import_in(log: &mut Log, hands: &[Made], zone: &TimeZone) -> Outcome {
    let mut files = native::platform().files;
    files.overlay();
    let path = Path::new("hands.txt");
    let text: String = hands.iter().map(Made::text).collect();
    files.write(path, text.as_bytes(), Writing::Replace).unwrap();

    let histories = Histories::read(&files, path, None, zone, &mut |_| ()).unwrap();
    match log.import_histories(&histories, Storing::UnlessInDoubt).unwrap() {
        Verdict::Done(outcome) => outcome,
        Verdict::InDoubt(outcome) => panic!("{:?}", outcome.doubts()),
    }
}

fn import(log: &mut Log, hands: &[Made]) -> Outcome {
    import_in(log, hands, &TimeZone::UTC)
}

fn log_of(minutes: &[i64]) -> Log {
    let mut log = log_ahead_by(0);
    import(&mut log, &at_minutes(minutes));
    log
}

fn sessions(log: &mut Log) -> Vec<Session> {
    log.books(&Filter::default()).unwrap().sessions
}

fn nets(log: &mut Log) -> Vec<i64> {
    sessions(log).iter().map(|session| session.net.cents()).collect()
}

fn edit(log: &mut Log, id: i64, alter: impl FnOnce(&mut Draft)) -> Result<Session> {
    log.edit(SessionId(id), &TimeZone::UTC, |draft| {
        alter(draft);
        Ok(())
    })
}

fn cents(cents: i64) -> Option<Amount> {
    cents.try_into().ok()
}

/// A new log, made from the export of this one.
fn through_export(log: &mut Log) -> Log {
    let mut copy = log_ahead_by(0);
    let sessions = sessions(log);
    if !sessions.is_empty() {
        copy.import_text(export::sessions(&sessions).unwrap()).unwrap();
    }
    copy
}

#[test]
fn a_gap_of_over_half_an_hour_ends_a_session_until_a_hand_fills_it() {
    let mut log = log_of(&[0, 30, 61]);
    assert_eq!(nets(&mut log), [20, 10]);

    let outcome = import(&mut log, &at_minutes(&[30, 45]));
    assert_eq!([outcome.sessions, outcome.extended, outcome.joined, outcome.hands], [0, 1, 1, 1]);
    let joined = log.session(SessionId(1)).unwrap();
    assert_eq!(*joined.rounds(), [0, 30, 45, 61]);
    assert_eq!(joined.played, Some(SignedDuration::from_mins(61)));
    assert_fails(log.session(SessionId(2)), "part of session 1");

    log.undo().unwrap();
    assert_eq!(nets(&mut log), [20, 10]);
}

#[test]
fn what_was_typed_outlasts_a_joining() {
    let mut log = log_of(&[0, 50]);
    for (id, word) in [(1, "fresh"), (2, "tired")] {
        edit(&mut log, id, |draft| {
            draft.net = cents(110);
            draft.labels.note = Some(word.into());
            draft.labels.tags = vec![word.into()];
            draft.labels.fields.insert("mood".into(), FieldValue::Text(word.into()));
        })
        .unwrap();
    }
    edit(&mut log, 2, |draft| draft.labels.stakes = Some("NL200".into())).unwrap();
    import(&mut log, &at_minutes(&[25]));

    let Session { net, labels, .. } = log.session(SessionId(1)).unwrap();
    assert_eq!(net.cents(), 230);
    assert_eq!(labels.note.unwrap(), "fresh; tired");
    assert_eq!(labels.tags, ["fresh", "tired"]);
    assert_eq!(labels.fields["mood_2"].to_string(), "tired");
    assert_eq!(labels.stakes.unwrap(), "NL200");

    let edited = edit(&mut log, 1, |draft| {
        draft.net = cents(5);
        draft.labels.note = None;
        draft.labels.stakes = None;
        draft.labels.fields.remove("mood_2");
    });
    let Session { net, labels, .. } = edited.unwrap();
    assert_eq!((net.cents(), labels.note, labels.fields.len()), (5, None, 1));
    assert_eq!(labels.stakes.unwrap(), "1/2");
    assert_eq!(nets(&mut through_export(&mut log)), [5]);
}

#[test]
fn a_typed_start_stays_while_the_end_moves_on() {
    let mut log = log_of(&[0, 10]);
    edit(&mut log, 1, |draft| draft.start = parse_when("16:30").ok()).unwrap();
    import(&mut log, &at_minutes(&[30]));

    let session = log.session(SessionId(1)).unwrap();
    assert_eq!(session.hours(), Some(1.0));
    assert_eq!(session.end.unwrap().since_epoch().as_secs(), {
        "2026-02-06T17:30Z".parse::<Timestamp>().unwrap().as_second()
    });
    assert_fails(edit(&mut log, 1, |draft| draft.play.rounds.clear()), "so it stays");
}

#[test]
fn a_correction_counts_once_after_an_export_and_a_merge() {
    let mut log = log_of(&[0]);
    import(&mut log, &at_minutes(&[50]));
    edit(&mut log, 2, |draft| draft.net = cents(110)).unwrap();
    import(&mut log, &at_minutes(&[25]));

    let mut copy = through_export(&mut log);
    import(&mut copy, &at_minutes(&[0, 25, 50, 60]));
    assert_eq!(nets(&mut copy), [140]);
    log.merge_with(&copy).unwrap();
    copy.merge_with(&log).unwrap();
    assert_eq!([nets(&mut log), nets(&mut copy)], [[140], [140]]);
}

#[test]
fn a_later_export_brings_the_hands_that_a_session_has_gained() {
    let mut log = log_of(&[0, 10]);
    let earlier = export::sessions(&sessions(&mut log)).unwrap();
    let mut copy = through_export(&mut log);
    import(&mut log, &at_minutes(&[20, 30]));
    let later = export::sessions(&sessions(&mut log)).unwrap();

    for (export, corrections) in [(&later, 1), (&later, 0), (&earlier, 0)] {
        let summary = copy.import_text(export).unwrap();
        assert_eq!((summary.corrections.len(), summary.warnings()), (corrections, vec![]));
        assert_eq!(results(&mut copy), results(&mut log));
    }
}

#[test]
fn deleted_hands_stay_deleted_however_another_log_has_them() {
    let mut log = log_of(&[0, 10, 100]);
    log.delete(SessionId(1)).unwrap();
    assert_eq!(import(&mut log, &at_minutes(&[0, 10, 100])).hands, 0);

    let merged = log.merge_with(&log_of(&[10, 20])).unwrap();
    assert_eq!((merged.added, merged.warnings), (vec![("session", 1)], vec![]));
    assert_eq!(*sessions(&mut log)[0].rounds(), [20]);

    log.undo_last(2, None).unwrap();
    assert_eq!(nets(&mut log), [20, 10]);
}

#[test]
fn an_edit_that_wins_over_a_deletion_saves_the_whole_session() {
    let mut log = log_of(&[0, 10]);
    import(&mut log, &at_minutes(&[20]));
    let mut laptop = log_ahead_by(0);
    laptop.merge_with(&log).unwrap();

    log.delete(SessionId(1)).unwrap();
    edit(&mut laptop, 1, |draft| draft.labels.note = Some("tired".into())).unwrap();

    log.merge_with(&laptop).unwrap();
    assert_eq!(nets(&mut log), [30]);
}

#[test]
fn a_hand_is_the_same_in_another_zone_but_not_with_other_letters() {
    let hand = Made { letters: "RC", number: 7, minute: 0, cents: 10 };
    let mut log = log_ahead_by(0);
    import(&mut log, &[hand, Made { letters: "HD", ..hand }]);

    let mut abroad = log_ahead_by(0);
    let hands = [hand, Made { number: 8, ..hand }];
    import_in(&mut abroad, &hands, &TimeZone::fixed(tz::offset(8)));
    log.merge_with(&abroad).unwrap();
    assert_eq!(nets(&mut log), [30]);
}

#[test]
fn a_proposal_says_what_would_be_stored() {
    let outcome = import(&mut log_ahead_by(0), &at_minutes(&[0, 10]));
    let proposal = outcome.to_proposal().to_string();
    assert!(proposal.starts_with("This would add 1 cash session.\nNew: 2 hands"), "{proposal}");
}

fn random_hands(random: &mut Random) -> Vec<Made> {
    let mut minute = 0;
    let mut hands = Vec::new();
    for number in 0..40 {
        minute += [0, 2, 9, 16, 31][random.below(5)];
        let letters = ["", "", "RC", "HD"][random.below(4)];
        let cents = (1 + random.below(99) as i64) * [1, -1][random.below(2)];
        // The numbers are only roughly in the order of time.
        hands.push(Made { letters, number: number ^ 3, minute, cents });
    }
    hands
}

/// A file that overlaps others, and may lack some hands.
fn random_file(hands: &[Made], random: &mut Random) -> Vec<Made> {
    let first = random.below(hands.len());
    let mut file = vec![hands[first]];
    file.extend(hands[first..].iter().take(random.below(20)).filter(|_| random.below(5) > 0));
    random.shuffle(&mut file);
    file
}

/// The rounds and the net of each session, in an order that depends on nothing else.
fn results(log: &mut Log) -> BTreeMap<Vec<i64>, i64> {
    sessions(log).iter().map(|it| (it.rounds().into_owned(), it.net.cents())).collect()
}

/// The same, worked out from the hands alone.
fn expected_results(hands: &[Made], numbers: &BTreeSet<i64>) -> BTreeMap<Vec<i64>, i64> {
    let mut hands: Vec<_> = hands.iter().filter(|hand| numbers.contains(&hand.number)).collect();
    hands.sort_by_key(|hand| (hand.letters.is_empty(), hand.minute, hand.number));

    let sessions = hands.chunk_by(|one, next| {
        one.letters.is_empty() == next.letters.is_empty() && next.minute - one.minute <= 30
    });
    let rounds = |own: &[&Made]| own.iter().map(|hand| hand.number).collect();
    sessions.map(|own| (rounds(own), own.iter().map(|hand| hand.cents).sum())).collect()
}

#[test]
fn any_files_in_any_order_and_any_merges_give_the_sessions_of_their_hands() {
    for seed in 0..25 {
        let mut random = Random::seeded(seed);
        let hands = random_hands(&mut random);
        let mut logs: Vec<_> = (0..3).map(|_| (log_ahead_by(0), BTreeSet::new())).collect();

        for _ in 0..14 {
            random.shuffle(&mut logs);
            let [(log, numbers), (other, theirs), ..] = &mut logs[..] else { unreachable!() };
            match random.below(7) {
                0 | 1 => {
                    log.merge_with(other).unwrap();
                    numbers.extend(&*theirs);
                }
                2 => *log = through_export(log),
                3 if !theirs.is_empty() => {
                    log.import_text(export::sessions(&sessions(other)).unwrap()).unwrap();
                    numbers.extend(&*theirs);
                }
                _ => {
                    let file = random_file(&hands, &mut random);
                    import(log, &file);
                    numbers.extend(file.iter().map(|hand| hand.number));
                }
            }
            assert_eq!(results(log), expected_results(&hands, numbers), "seed {seed}");
        }
    }
}

#[test]
fn with_undos_edits_and_deletions_each_hand_counts_once_and_logs_agree() {
    for seed in 0..25 {
        let mut random = Random::seeded(seed);
        let hands = random_hands(&mut random);
        let cents: BTreeMap<_, _> = hands.iter().map(|hand| (hand.number, hand.cents)).collect();
        let mut logs: Vec<_> = (0..3).map(|_| log_ahead_by(0)).collect();

        for step in 0..20 {
            random.shuffle(&mut logs);
            let [log, other, ..] = &mut logs[..] else { unreachable!() };
            let ids: Vec<_> = sessions(log).iter().map(|session| session.id).collect();
            match (random.below(9), ids.get(random.below(3))) {
                (0 | 1, _) => drop(log.merge_with(other).unwrap()),
                (2, _) => drop(log.merge_with(&through_export(other)).unwrap()),
                (3, Some(_)) => drop(log.undo().unwrap()),
                (4, Some(id)) => drop(log.delete(*id).unwrap()),
                (5, Some(id)) => {
                    edit(log, id.0, |draft| draft.labels.note = Some(step.to_string())).unwrap();
                }
                _ => drop(import(log, &random_file(&hands, &mut random))),
            }

            let mut seen = BTreeSet::new();
            for session in sessions(log) {
                let rounds = session.rounds();
                assert!(rounds.iter().all(|round| seen.insert(*round)), "seed {seed}");
                let net: i64 = rounds.iter().map(|round| cents[round]).sum();
                assert_eq!(session.net.cents(), net, "seed {seed}");
            }
        }

        for _ in 0..2 * logs.len() {
            let [log, other, ..] = &mut logs[..] else { unreachable!() };
            other.merge_with(log).unwrap();
            logs.rotate_left(1);
        }
        let exports = logs.iter_mut().map(|log| export::sessions(&sessions(log)).unwrap());
        assert_eq!(exports.collect::<BTreeSet<_>>().len(), 1, "seed {seed}");
    }
}
