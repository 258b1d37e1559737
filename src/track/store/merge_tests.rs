use jiff::civil::date;
use jiff::tz::TimeZone;

use super::tests::{add, at, deposit, state};
use super::{Log, Merged, Snapshot};
use crate::games::random::Random;
use crate::track::{Draft, Filter, Money, Play, Result, SessionId, TransactionId};

fn merge(into: &mut Log, from: &Log) -> Merged {
    let merged = from.open.as_ref().map(|open| into.merge_from(&Snapshot(&open.db), "other"));
    merged.transpose().unwrap().unwrap_or_default()
}

fn set_net(log: &mut Log, id: i64, cents: i64) -> Result<()> {
    let set = |draft: &mut Draft| cents.try_into().map(|net| draft.net = Some(net));
    log.edit(SessionId(id), &TimeZone::UTC, set).map(drop)
}

fn nets(log: &mut Log) -> Vec<i64> {
    log.books(&Filter::default()).unwrap().sessions.iter().map(|it| it.net.cents()).collect()
}

/// Many of these fail, for want of what they work on.
fn random_write(log: &mut Log, random: &mut Random) -> Result<()> {
    let number = 1 + random.below(4) as i64;
    let rounds = Play { rounds: vec![number], ..Play::default() };
    let replace_play = |draft: &mut Draft| {
        draft.play = rounds.clone();
        Ok(())
    };
    match random.below(18) {
        0 | 1 => add(log).map(drop),
        2 | 3 => set_net(log, number, random.below(1000) as i64),
        4 => log.delete(SessionId(number)).map(drop),
        5 => log.sit(Draft::default(), &at(19, 0)).map(drop),
        6 => log.record(rounds, None).map(drop),
        7 => log.edit(SessionId(number), &TimeZone::UTC, replace_play).map(drop),
        8 => log.cash_out(Money::from_whole(number), None, &at(22, 0)).map(drop),
        9 => log.add_transaction(deposit(number)).map(drop),
        10 => log.delete_transaction(TransactionId(number)).map(drop),
        11 => log.set_home_currency(["USD", "GBP"][random.below(2)].parse()?),
        12 => log.set_rate("EUR".parse()?, number as f64, date(2026, 1, 1)).map(drop),
        13 => log
            .start_skat_list(
                &["A", "B", "C"].map(String::from),
                date(2026, 1, 1),
                Default::default(),
            )
            .map(drop),
        14 => log
            .add_skat_game(Some(&crate::track::skat_list::Reported {
                declarer: "A".into(),
                value: 18 * number,
                call: None,
            }))
            .map(drop),
        15 => log.import_text(format!("date,net\n2026-01-03,{number}")).map(drop),
        _ => log.undo().map(drop),
    }
}

#[test]
fn random_histories_on_three_logs_converge() {
    let mut random = Random::seeded(1);
    let mut conflicts = 0;
    for _ in 0..40 {
        let mut logs = [(); 3].map(|()| Log::in_memory());
        for log in &mut logs {
            add(log).unwrap();
        }
        let mut merge_at_random = |logs: &mut [Log; 3], random: &mut Random| {
            let into = random.below(3);
            let [into, from] =
                logs.get_disjoint_mut([into, (into + 1 + random.below(2)) % 3]).unwrap();
            let before = (state(into), into.changes().unwrap().len());
            conflicts += merge(into, from).conflicts.len();
            let merged = state(into);
            if into.changes().unwrap().len() > before.1 {
                into.undo().unwrap();
            }
            assert_eq!(state(into), before.0, "a merge is one change");
            merge(into, from);
            assert_eq!(state(into), merged);
            assert_eq!(merge(into, from), Merged::default(), "a second merge does nothing");
        };
        for _ in 0..60 {
            match random.below(6) {
                0 => merge_at_random(&mut logs, &mut random),
                _ => drop(random_write(&mut logs[random.below(3)], &mut random)),
            }
        }
        let gathered = [[0, 1, 2], [2, 0, 1], [1, 2, 0]].map(|order| {
            let mut fresh = Log::in_memory();
            order.into_iter().for_each(|from| drop(merge(&mut fresh, &logs[from])));
            state(&mut fresh)
        });
        for [into, from] in [[0, 1], [2, 0], [1, 2], [0, 1]] {
            let [into, from] = logs.get_disjoint_mut([into, from]).unwrap();
            merge(into, from);
        }
        for other in gathered.iter().cloned().chain(logs.iter_mut().map(state)) {
            assert_eq!(other, gathered[0]);
        }
    }
    assert!(conflicts > 20, "the histories hardly met: {conflicts} conflicts");
}

fn two_logs_with_one_session() -> [Log; 2] {
    let [mut one, mut other] = [(); 2].map(|()| Log::in_memory());
    add(&mut one).unwrap();
    merge(&mut other, &one);
    [one, other]
}

#[test]
fn the_later_change_wins_and_only_a_change_on_both_sides_is_reported() {
    let [mut one, mut other] = two_logs_with_one_session();
    set_net(&mut one, 1, 100).unwrap();
    assert_eq!(merge(&mut other, &one).conflicts, [""; 0]);
    one.delete(SessionId(1)).unwrap();
    set_net(&mut other, 1, 200).unwrap();
    assert_eq!(
        merge(&mut one, &other).conflicts,
        ["session 1 on 2026-01-02: the version in other stands"]
    );
    assert_eq!(nets(&mut one), [200]);
    set_net(&mut other, 1, 300).unwrap();
    one.delete(SessionId(1)).unwrap();
    assert_eq!(merge(&mut other, &one).conflicts, ["session 1 on 2026-01-02: the deletion stands"]);
    assert_eq!(nets(&mut other), [0; 0]);
}

#[test]
fn an_undo_reaches_the_other_log_but_undoing_a_merge_does_not() {
    let [mut one, mut other] = two_logs_with_one_session();
    other.undo().unwrap();
    merge(&mut one, &other);
    assert_eq!((nets(&mut one), nets(&mut other)), (vec![0], vec![]));
    merge(&mut other, &one);
    one.undo().unwrap();
    assert_eq!(merge(&mut other, &one).deleted, [("session", 1)]);
}

#[test]
fn a_file_that_both_import_makes_no_twins_and_undoes_no_edit() {
    let [mut one, mut other] = [(); 2].map(|()| Log::in_memory());
    let csv = "date,net\n2026-01-03,1\n2026-01-03,1";
    one.import_text(csv).unwrap();
    set_net(&mut one, 1, 500).unwrap();
    other.import_text(csv).unwrap();
    merge(&mut one, &other);
    let mut nets = nets(&mut one);
    nets.sort();
    assert_eq!(nets, [100, 500]);
}
