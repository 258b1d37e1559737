use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use jiff::civil::date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, ZonedDateTime};

use super::tests::{add, at, deposit, edit, game, start_list, state};
use super::{Log, Merged, Open, file};
use crate::games::random::Random;
use crate::phrases::Tongue;
use crate::platform::Clock;
use crate::track::skat_stake::Stake;
use crate::track::{
    Draft, FieldValue, Filter, Money, Play, Result, SessionId, TransactionId, Uid, export,
};

const YEAR: i64 = 365 * 24 * 3600;

/// Grows with each call, for clocks and entropy that are the same in every run.
fn tick() -> i64 {
    thread_local!(static LAST: Cell<i64> = const { Cell::new(0) });
    LAST.replace(LAST.get() + 1)
}

/// Ahead by so many seconds.
struct Skewed(i64);

impl Clock for Skewed {
    fn now(&self) -> ZonedDateTime {
        let instant = at(23, 0).timestamp() + SignedDuration::from_secs(tick() + self.0);
        ZonedDateTime::new(instant, TimeZone::UTC)
    }

    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn sleep(&self, _: Duration) {}
}

/// One in memory, whose clock and entropy are the same in every run.
pub fn log_ahead_by(seconds: i64) -> Log {
    let mut log = Log::in_memory();
    log.platform.clock = Rc::new(Skewed(seconds));
    log.platform.entropy = || Uid::derived(0, tick()).0 as u64;
    log
}

fn merge(into: &mut Log, from: &Log) -> Merged {
    into.merge_with(from).unwrap()
}

/// Names a home currency, as a user would, if the merge is refused for want of one.
fn make_mergeable(into: &mut Log, from: &Log) {
    into.doings.borrow_mut().begin_run(None);
    let outcome = into.merge_with(from);
    into.take_back_run();
    into.doings.borrow_mut().end_run();

    if let Err(error) = outcome {
        assert!(error.to_string().contains("first name theirs"), "{error}");
        into.set_home_currency("USD".parse().unwrap()).unwrap();
    }
}

fn set_net(log: &mut Log, id: i64, cents: i64) -> Result<()> {
    edit(log, id, |draft| draft.net = cents.try_into().ok())
}

fn nets(log: &mut Log) -> Vec<i64> {
    log.books(&Filter::default()).unwrap().sessions.iter().map(|it| it.net.cents()).collect()
}

/// Many of these fail, for want of what they work on. What they store is told apart by `value`.
fn random_write(log: &mut Log, other: &mut Log, value: i64, random: &mut Random) -> Result<()> {
    let number = 1 + random.below(3) as i64;
    let rounds = Play { rounds: vec![value], ..Play::default() };
    let field = (format!("f{}", value % 2), FieldValue::Whole(value));
    match random.below(31) {
        0 => add(log).map(drop),
        1 | 2 => set_net(log, number, 100 * value),
        3 | 4 => edit(log, number, |draft| draft.labels.note = Some(value.to_string())),
        5 => edit(log, number, |draft| draft.labels.fields.extend([field])),
        6 => edit(log, number, |draft| draft.play = rounds),
        7 => log.delete(SessionId(number)).map(drop),
        8 => log.sit(Draft::default(), &at(19, 0)).map(drop),
        9 | 10 => log.record(rounds, None).map(drop),
        11 => log.pause(None, &at(20, 0)).map(drop),
        12 => log.cash_out(Money::from_whole(value), None, &at(22, 0)).map(drop),
        13 => log.add_transaction(deposit(100 * value)).map(drop),
        14 => log.delete_transaction(TransactionId(number)).map(drop),
        15 => log.set_home_currency(["USD", "GBP"][random.below(2)].parse()?),
        16 => log.set_rate("EUR".parse()?, number as f64, date(2026, 1, 1)).map(drop),
        17 => start_list(log),
        18 | 19 => log.add_skat_game(Some(&game(value))).map(drop),
        20 => log.change_skat_game(1, |it, _| it.entry(0, Some(&game(value))).map(Some)).map(drop),
        21 => log.change_skat_game(number, |_, _| Ok(None)).map(drop),
        22 => log.import_text(format!("date,net,f{number}\n2026-01-03,1,{value}")).map(drop),
        23 => {
            let books = other.books(&Filter::default())?.for_export();
            log.import_text(export::of(&books, false)?.0).map(drop)
        }
        24 => log.rename_skat_players(number, &seated(["B", "Eva", "Ole"][random.below(3)])),
        25 => log.set_skat_stake(number, cents(number)),
        26 => log.withdraw_skat_list(number),
        _ => log.undo().map(drop),
    }
}

fn seated(second: &str) -> [String; 3] {
    ["A", second, "C"].map(String::from)
}

fn cents(count: i64) -> Stake {
    Stake::read(&format!("{count} cents"), Tongue::English).unwrap()
}

fn two_logs_with_a_list() -> [Log; 2] {
    let mut ours = log_ahead_by(0);
    let mut theirs = log_ahead_by(0);
    start_list(&mut ours).unwrap();
    merge(&mut theirs, &ours);
    [ours, theirs]
}

#[test]
fn a_lists_names_and_its_stake_merge_apart() {
    let [mut ours, mut theirs] = two_logs_with_a_list();
    ours.set_skat_stake(1, cents(2)).unwrap();
    theirs.rename_skat_players(1, &seated("Eva")).unwrap();
    assert_eq!(merge(&mut ours, &theirs).conflicts, [""; 0]);
    let list = ours.skat_list(None).unwrap();
    assert_eq!(list.players, seated("Eva"));
    assert_eq!(list.stake, Some(cents(2)));

    theirs.set_skat_stake(1, cents(5)).unwrap();
    let told = merge(&mut ours, &theirs).conflicts.concat();
    assert!(told.ends_with("a stake of 5 cents in place of a stake of 2 cents"), "{told}");
}

#[test]
fn a_list_that_was_taken_back_stands_if_the_other_side_has_played_on_it() {
    let [mut ours, mut theirs] = two_logs_with_a_list();
    ours.withdraw_skat_list(1).unwrap();
    assert_eq!(ours.skat_lists().unwrap(), []);

    theirs.add_skat_game(Some(&game(48))).unwrap();
    merge(&mut ours, &theirs);
    assert_eq!(ours.skat_list(None).unwrap().entries().len(), 1);
    assert_eq!(ours.change_skat_game(1, |_, _| Ok(None)).unwrap().entries(), []);
}

/// The values of [`random_write`] that the log shows.
fn values(log: &mut Log) -> BTreeSet<i64> {
    let books = log.books(&Filter::default()).unwrap();
    let running = log.read(|log| log.all_running()).unwrap();
    let running = running.iter().map(|it| log.session(it.id).unwrap());
    let mut found: Vec<_> = books.transactions.iter().map(|it| it.amount.cents() / 100).collect();
    for session in books.sessions.into_iter().chain(running) {
        let rounds: BTreeSet<_> = session.play.rounds.iter().collect();
        assert_eq!(rounds.len(), session.play.rounds.len(), "a round is doubled");
        let texts =
            session.labels.fields.values().map(ToString::to_string).chain(session.labels.note);
        found.extend(texts.map(|text| text.parse::<i64>().unwrap()));
        found.extend(session.play.rounds.into_iter().chain([session.net.cents() / 100]));
    }
    for list in log.skat_lists().unwrap() {
        found.extend(list.entries().iter().map(|game| i64::from(game.outcome().1)));
    }
    found.into_iter().filter(|value| *value >= FIRST_VALUE).collect()
}

const FIRST_VALUE: i64 = 3000;

/// Merges, and holds that to its promises. `given_up` are the values that someone has knowingly
/// replaced or undone, and `told` those that any merge has reported as replaced.
fn checked_merge(
    into: &mut Log,
    from: &mut Log,
    given_up: &BTreeSet<i64>,
    told: &mut BTreeSet<i64>,
) {
    make_mergeable(into, from);
    let before = state(into);
    let ours = values(into);
    let last = into.last_change().unwrap();
    let conflicts = merge(into, from).conflicts;
    let replaced = conflicts.iter().filter_map(|line| line.split_once("in place of"));
    let replaced = replaced.flat_map(|(_, lost)| lost.split(|c: char| !c.is_ascii_digit()));
    let replaced: BTreeSet<_> = replaced.filter_map(|word| word.parse::<i64>().ok()).collect();
    told.extend(&replaced);
    let after = state(into);
    let accounted_for = &values(into) | given_up;
    assert_eq!(&(&ours - &accounted_for) - &replaced, [].into(), "{conflicts:?}");
    assert_eq!(&(&values(from) - &accounted_for) - told, [].into(), "{conflicts:?}");
    if into.last_change().unwrap() != last {
        into.undo().unwrap();
    }
    assert_eq!(state(into), before, "a merge is one change");
    merge(into, from);
    assert_eq!(state(into), after);
    assert_eq!(merge(into, from), Merged::default(), "a second merge does nothing");
    into.read(|log| log.check_rows()).unwrap();
}

#[test]
fn random_histories_on_three_logs_converge_and_lose_nothing_in_silence() {
    let mut conflicts = 0;
    for seed in 0..18 {
        let mut random = Random::seeded(seed);
        let skews = [[0, 0, 0], [0, 10 * YEAR, 0], [-YEAR, 30, 0]][seed as usize / 3 % 3];
        let mut logs = skews.map(log_ahead_by);
        // A common past gives them something to differ about.
        let [first, others @ ..] = &mut logs;
        (0..seed % 3).for_each(|_| drop(add(first).unwrap()));
        others.iter_mut().for_each(|other| drop(merge(other, first)));
        let mut given_up = BTreeSet::new();
        let mut told = BTreeSet::new();
        for value in FIRST_VALUE..FIRST_VALUE + 90 {
            let one = random.below(3);
            let [log, other] =
                logs.get_disjoint_mut([one, (one + 1 + random.below(2)) % 3]).unwrap();
            if random.below(6) == 0 {
                checked_merge(log, other, &given_up, &mut told);
                continue;
            }
            let before = values(log);
            let merges = merges_in(log);
            _ = random_write(log, other, value, &mut random);
            if merges_in(log) == merges {
                given_up.extend(&before - &values(log));
            }
        }
        // A log without a home currency refuses one from a merge.
        if logs.iter_mut().any(|log| log.home_currency().unwrap().is_some()) {
            for log in &mut logs {
                log.set_home_currency("USD".parse().unwrap()).unwrap();
            }
        }
        // Which home currency an amount meets first is the one thing that may depend on the order.
        let gathered = [[0, 1, 2], [2, 0, 1], [1, 2, 0]].map(|order| {
            let mut fresh = log_ahead_by(0);
            order.into_iter().for_each(|from| drop(merge(&mut fresh, &logs[from])));
            state_without_pins(&mut fresh)
        });
        for [into, from] in [[0, 1], [2, 0], [1, 2], [0, 1], [2, 0], [1, 2]] {
            let [into, from] = logs.get_disjoint_mut([into, from]).unwrap();
            checked_merge(into, from, &given_up, &mut told);
        }
        let states = logs.each_mut().map(state);
        assert!(states.iter().all(|it| *it == states[0]), "seed {seed}");
        let merged = state_without_pins(&mut logs[0]);
        assert!(gathered.iter().all(|it| *it == merged), "seed {seed}");
        conflicts += told.len();
    }
    assert!(conflicts > 20, "the histories hardly met: {conflicts} conflicts");
}

/// A write, or now and then a merge. It may fail.
fn random_step(log: &mut Log, other: &mut Log, value: i64, random: &mut Random) {
    match random.below(10) {
        0 => drop(log.merge_with(other)),
        1 => drop(random_write(other, log, value, random)),
        2 => drop(log.undo()),
        _ => drop(random_write(log, other, value, random)),
    }
}

fn actions(log: &mut Log) -> Vec<String> {
    log.changes().unwrap().into_iter().map(|change| change.action).collect()
}

/// Two logs with one home currency, so that no merge is refused, and a random past.
fn logs_with_a_past(random: &mut Random) -> [Log; 2] {
    let [mut log, mut other] = [0, 0].map(log_ahead_by);
    log.set_home_currency("USD".parse().unwrap()).unwrap();
    merge(&mut other, &log);
    for value in 0..40 {
        random_step(&mut log, &mut other, FIRST_VALUE + value, random);
    }
    [log, other]
}

#[test]
fn a_random_run_that_fails_leaves_the_log_and_its_undos_as_they_were() {
    for seed in 0..60 {
        let mut random = Random::seeded(seed);
        let [mut log, mut other] = logs_with_a_past(&mut random);
        let before = (state(&mut log), actions(&mut log));
        let mut twin = copy_of(&mut log);

        log.doings.borrow_mut().begin_run(None);
        _ = log.undo_last(random.below(8) as u32, None);
        for value in 100..120 {
            random_step(&mut log, &mut other, FIRST_VALUE + value, &mut random);
        }
        let said = log.take_back_run();
        log.doings.borrow_mut().end_run();

        assert_eq!((state(&mut log), actions(&mut log)), before, "seed {seed}: {said:?}");
        log.read(|log| log.check_rows()).unwrap();
        while twin.undo().is_ok() {
            log.undo().unwrap();
            assert_eq!(state(&mut log), state(&mut twin), "seed {seed}");
        }
    }
}

#[test]
fn a_random_run_among_other_writers_leaves_what_the_standing_changes_come_to() {
    for seed in 0..100 {
        let mut random = Random::seeded(seed);
        let [mut log, mut other] = logs_with_a_past(&mut random);
        let own = Rc::clone(&log.doings);

        own.borrow_mut().begin_run(None);
        for value in 100..130 {
            // With doings of its own, a write is another program's.
            log.doings = if random.below(3) == 0 { Rc::default() } else { Rc::clone(&own) };
            random_step(&mut log, &mut other, FIRST_VALUE + value, &mut random);
        }
        log.doings = own;
        let said = log.take_back_run().concat();
        log.doings.borrow_mut().end_run();
        assert!(!said.contains("could not"), "seed {seed}: {said}");
        log.read(|log| log.check_rows()).unwrap();

        // A log that has only the changes works everything out from them.
        let mut fresh = log_ahead_by(0);
        merge(&mut fresh, &log);
        assert_eq!(values(&mut log), values(&mut fresh), "seed {seed}");
    }
}

fn copy_of(log: &mut Log) -> Log {
    let bytes = log.open.as_mut().unwrap().db.serialize(rusqlite::MAIN_DB).unwrap().to_vec();
    let mut copy = log_ahead_by(0);
    copy.open = Some(Open::of(file::proven(&bytes).unwrap()));
    copy
}

fn merges_in(log: &mut Log) -> usize {
    log.read(|log| log.change_rows("WHERE role = 'merge' AND undone IS NULL", [])).unwrap().len()
}

fn state_without_pins(log: &mut Log) -> String {
    state(log);
    log.open.iter().for_each(|open| *open.memo.pinned.borrow_mut() = Some(Rc::default()));
    state(log)
}

#[test]
fn a_clock_that_was_ahead_is_told_of_and_leaves_no_trace() {
    let [mut one, mut other, mut ahead] = [0, 0, 10 * YEAR].map(log_ahead_by);
    add(&mut ahead).unwrap();
    set_net(&mut ahead, 1, 50).unwrap();
    for log in [&mut one, &mut other] {
        assert!(merge(log, &ahead).warnings[0].contains("clock was ahead"));
    }
    (1..4).for_each(|cents| set_net(&mut one, 1, cents).unwrap());
    set_net(&mut other, 1, 9).unwrap();
    merge(&mut one, &other);
    assert_eq!(nets(&mut one), [9]);
    assert!(one.last_change().unwrap().unwrap().time.unwrap().to_string().starts_with("2026"));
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
        ["session 1 on 2026-01-02: the version in other stands, net 2 in place of its deletion"]
    );
    assert_eq!(nets(&mut one), [200]);
    set_net(&mut other, 1, 300).unwrap();
    one.delete(SessionId(1)).unwrap();
    assert_eq!(
        merge(&mut other, &one).conflicts,
        ["session 1 on 2026-01-02: the deletion stands, in place of net 3"]
    );
    assert_eq!(nets(&mut other), [0; 0]);
}

fn set_mood(log: &mut Log, mood: FieldValue) {
    edit(log, 1, |draft| draft.labels.fields.extend([("mood".to_owned(), mood)])).unwrap();
}

#[test]
fn values_that_print_alike_are_still_a_conflict() {
    let [mut one, mut other] = [0, 0].map(log_ahead_by);
    add(&mut one).unwrap();
    merge(&mut other, &one);

    set_mood(&mut one, FieldValue::Whole(7));
    set_mood(&mut other, FieldValue::Text("7".into()));
    edit(&mut one, 1, |draft| draft.played = Some(SignedDuration::from_secs(3600))).unwrap();
    edit(&mut other, 1, |draft| draft.played = Some(SignedDuration::from_secs(3610))).unwrap();

    assert_eq!(
        merge(&mut one, &other).conflicts,
        [
            "session 1 on 2026-01-02: the version in other stands, \
             date 2026-01-02, played 1h 10s in place of date 2026-01-02, played 1h",
            "session 1 on 2026-01-02: the version in other stands, mood \"7\" in place of mood 7",
        ]
    );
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
