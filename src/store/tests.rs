use std::fs;

use jiff::ZonedDateTime;
use jiff::civil::date;
use jiff::tz::TimeZone;

use super::*;
use crate::track::error::assert_fails;
use crate::track::skat_list::Reported;
use crate::track::time::spelling::parse_when;
use crate::track::{
    Amount, Draft, Filter, Money, Play, Session, SessionId, Transaction, TransactionId,
};

pub(super) fn at(hour: i8, minute: i8) -> ZonedDateTime {
    let instant = TimeZone::UTC.to_timestamp(date(2026, 3, 6).at(hour, minute, 0, 0));
    ZonedDateTime::new(instant.unwrap(), TimeZone::UTC)
}

fn log_at(path: PathBuf) -> Log {
    Log::new(Place::File(path), crate::platform::native::platform())
}

pub(super) fn add(log: &mut Log) -> Result<Session> {
    let draft = Draft { date: Some(date(2026, 1, 2)), net: Some(Amount::ZERO), ..Draft::default() };
    log.add(draft, &TimeZone::UTC)
}

pub(super) fn edit(log: &mut Log, id: i64, alter: impl FnOnce(&mut Draft)) -> Result<()> {
    let alter = |draft: &mut Draft| {
        alter(draft);
        Ok(())
    };
    log.edit(SessionId(id), &TimeZone::UTC, alter).map(drop)
}

pub(super) fn start_list(log: &mut Log) -> Result<()> {
    let names = ["A", "B", "C"].map(String::from);
    log.start_skat_list(&names, date(2026, 1, 1), Default::default()).map(drop)
}

pub(super) fn game(value: i64) -> Reported {
    Reported { declarer: "A".into(), value, call: None }
}

pub(super) fn deposit(cents: i64) -> Transaction {
    Transaction { amount: cents.try_into().unwrap(), ..Transaction::default() }
}

/// All that the log says, but for the ids, which are its own.
pub(super) fn state(log: &mut Log) -> String {
    let mut books = log.books(&Filter::default()).unwrap();
    books.sessions.extend(log.read(|log| log.all_running()).unwrap());
    books.sessions.extend(log.running().unwrap());
    books.sessions.iter_mut().for_each(|session| session.id = SessionId(0));
    books.transactions.iter_mut().for_each(|transaction| transaction.id = TransactionId(0));
    format!("{books:#?} {:#?}", log.skat_lists().unwrap())
}

#[test]
fn undo_retraces_every_kind_of_write() {
    let writes: [fn(&mut Log) -> Result<()>; 17] = [
        |log| add(log).map(drop),
        |log| log.sit(Draft::default(), &at(19, 0)).map(drop),
        |log| log.record(Play { rounds: vec![1, 2], ..Play::default() }, None).map(drop),
        |log| log.rebuy(Money::from_whole(50)).map(drop),
        |log| log.pause(None, &at(20, 0)).map(drop),
        |log| log.resume(None, &at(20, 30)).map(drop),
        |log| log.cash_out(Money::from_whole(80), None, &at(22, 0)).map(drop),
        |log| edit(log, 2, |draft| draft.play.rounds.reverse()),
        |log| log.delete(SessionId(2)).map(drop),
        start_list,
        |log| log.add_skat_game(Some(&game(18))).map(drop),
        |log| log.add_transaction(deposit(5)).map(drop),
        |log| log.delete_transaction(TransactionId(1)).map(drop),
        |log| log.set_home_currency("USD".parse()?),
        |log| log.set_rate("EUR".parse()?, 1.1, date(2026, 1, 1)).map(drop),
        |log| log.set_rate("EUR".parse()?, 1.2, date(2026, 1, 1)).map(drop),
        |log| log.set_home_currency("EUR".parse()?),
    ];
    let mut log = Log::in_memory();
    let mut states = Vec::new();
    for write in writes {
        states.push(state(&mut log));
        write(&mut log).unwrap();
        log.read(|log| log.check_rows()).unwrap();
        assert_ne!(states.last(), Some(&state(&mut log)));
    }
    for before in states.into_iter().rev() {
        log.undo().unwrap();
        log.read(|log| log.check_rows()).unwrap();
        assert_eq!(state(&mut log), before);
    }
    assert_eq!(log.undo().unwrap_err().to_string(), "there is nothing to undo");
    assert_eq!(add(&mut log).unwrap().id, SessionId(3));
}

#[test]
fn breaks_do_not_count_even_if_the_last_never_ends() {
    let mut log = Log::in_memory();
    let draft = Draft { start: parse_when("23:00").ok(), ..Draft::default() };
    assert_eq!(log.sit(draft, &at(0, 10)).unwrap().date, date(2026, 3, 5));
    log.pause(parse_when("23:45").ok(), &at(0, 10)).unwrap();
    log.resume(None, &at(0, 15)).unwrap();
    log.pause(None, &at(2, 0)).unwrap();
    assert_fails(log.pause(None, &at(2, 5)), "already on a break");
    let session = log.cash_out(Money::default(), None, &at(3, 0)).unwrap();
    assert_eq!((session.hours(), session.breaks.as_mins()), (Some(2.5), 90));
}

#[test]
fn reading_or_a_hopeless_write_creates_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut log = log_at(folder.path().join("new/log.db"));
    assert_eq!(log.books(&Filter::default()).unwrap().sessions, []);
    assert_fails(log.undo(), "nothing to undo");
    assert_fails(log.rebuy(Money::default()), "no session is running");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_newer_foreign_or_damaged_file_is_left_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.db");
    add(&mut log_at(path.clone())).unwrap();
    let sound = fs::read(&path).unwrap();
    let after = |sql: &str| {
        fs::write(&path, &sound).unwrap();
        Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        fs::read(&path).unwrap()
    };
    let scribbled = [&sound[..sound.len() - 4096], &[0xaa; 4096]].concat();
    for (bytes, cause) in [
        (b"x".to_vec(), "not a cardsh log"),
        (b"notes\n".repeat(500), "not a cardsh log"),
        (after("PRAGMA application_id = 0; PRAGMA user_version = 0"), "not a cardsh log"),
        (after("PRAGMA user_version = 99"), "newer"),
        (sound[..sound.len() / 2].to_vec(), "damaged"),
        (scribbled, "damaged"),
        (sound[..sound.len() - 100].to_vec(), "damaged"),
    ] {
        fs::write(&path, &bytes).unwrap();
        let error = add(&mut log_at(path.clone())).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("log.db"), "{error}");
        assert_fails(log_at(path.clone()).books(&Filter::default()), cause);
        assert!(fs::read(&path).unwrap() == bytes, "{cause}");
    }
}

#[test]
fn a_flipped_bit_is_harmless_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log.db");
    let sound = include_bytes!("../../tests/fixtures/log_v3.db");
    let seen = |bytes: &[u8]| {
        fs::write(&path, bytes).unwrap();
        let mut log = log_at(path.clone());
        let year = Filter { year: Some(2026), ..Filter::default() };
        let books = [log.books(&Filter::default())?, log.books(&year)?];
        Result::<_>::Ok(format!("{:?}", (books, log.running()?, log.skat_lists()?, log.changes()?)))
    };
    let right = seen(sound).unwrap();
    for at in (0..sound.len()).filter(|at| sound[*at] != 0).step_by(23) {
        let mut bytes = sound.to_vec();
        bytes[at] ^= 1 << (at % 8);
        assert!(seen(&bytes).ok().is_none_or(|seen| seen == right), "byte {at}");
    }
    let mut unread = sound.to_vec();
    unread[sound.len() - 4096..].fill(0);
    file::proven(sound).unwrap();
    assert_fails(
        file::proven(&unread).map_err(|error| file::explain(error, &path)),
        "it is damaged",
    );
}

#[test]
fn what_another_shell_appends_is_not_missed() {
    let folder = tempfile::tempdir().unwrap();
    let [mut one, mut other] = [(); 2].map(|()| log_at(folder.path().join("log.db")));
    start_list(&mut one).unwrap();
    for round in 0..5 {
        assert_eq!(one.add_skat_game(None).unwrap().game, 2 * round + 1);
        assert_eq!(other.add_skat_game(None).unwrap().game, 2 * round + 2);
    }
}
