//! From the log's first format to the present one, by doing each of its changes again.
//!
//! Every identity is derived from what the old log holds. So copies of it that are migrated apart
//! agree on all that they share, and differ in what each has done since they parted.

use std::collections::{BTreeMap, HashMap};
use std::str::FromStr;

use jiff::SignedDuration;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, Row};

use super::super::history::{Item, Key, Stamp};
use super::super::rows::Role;
use super::super::skat::Heading;
use super::super::{Change, Snapshot, file};
use crate::guard;
use crate::track::identity::Fingerprint;
use crate::track::skat_list::Entry;
use crate::track::{Amount, Cards, Hand, Labels, Play, Result, Session, SessionId, State, Uid};

/// The old changes have no times, so they get small ones in their order.
const TIME_BETWEEN_CHANGES: i64 = 1 << 20;

pub fn migrate(log: Snapshot) -> Result<()> {
    let changes = read_changes(log.db)?;
    let last_id = file::number(log.db, "SELECT id FROM last_session")?;
    let tables = ["changes", "last_session", "sessions", "plays", "skat_lists", "skat_games"];
    super::start_anew(log.db, &tables)?;
    let mut replay = Replay { identities: identities(&changes), ..Replay::default() };
    for (id, old) in changes {
        let time = id.saturating_mul(TIME_BETWEEN_CHANGES);
        let change = Change::begin(log, Stamp::next(&log, replay.uid_of(id, &old), time)?, None);
        let role =
            if old.action.starts_with("the import of ") { Role::Import } else { Role::Write };
        change.record(&change.row(role, &old.action))?;
        replay.apply(&change, old)?;
    }
    log.set_counter(Session::KIND, last_id)
}

/// As the second format did it, so that a copy which went through that has the same versions.
fn replace(change: &Change, old: &Session, new: Session) -> Result<()> {
    let Some(stored) = change.one::<Session>(old.id.0)? else { return Ok(()) };
    let (play, parts_group) = match new.play == old.play {
        true => (stored.value.play, stored.value.parts_group),
        false => (new.play.clone(), Some(change.new_uid())),
    };
    change.put(stored.key, new.under(), Some(&Session { play, parts_group, ..new }))
}

/// What one change of the first format did.
#[derive(Default)]
struct OldChange {
    action: String,
    /// New versions with their origins. Their play is not in them.
    written: Vec<(Session, Option<i64>)>,
    deleted: Vec<SessionId>,
    /// What was added to each session's play, and whether that replaced all that it had.
    plays: BTreeMap<SessionId, (Play, bool)>,
    lists: Vec<(i64, Heading)>,
    games: Vec<(i64, Entry)>,
}

/// A session is known as an import would know it, so that one which went from log to log in an
/// export is the same session in both.
fn identities(changes: &BTreeMap<i64, OldChange>) -> HashMap<SessionId, Uid> {
    let mut plays = HashMap::<SessionId, Play>::new();
    // Each session's origin or fingerprint, and whether that is of its finished form.
    let mut sources = BTreeMap::<SessionId, (i64, bool)>::new();
    for change in changes.values() {
        for (id, (play, replaces)) in &change.plays {
            let so_far = plays.entry(*id).or_default();
            if *replaces {
                *so_far = Play::default();
            }
            so_far.extend(play.clone());
        }
        for (session, origin) in &change.written {
            let is_finished = session.state == State::Finished;
            if sources.get(&session.id).is_none_or(|(_, is_final)| is_finished && !is_final) {
                let play = || plays.get(&session.id).cloned().unwrap_or_default();
                let print = || Session { play: play(), ..session.clone() }.fingerprint();
                sources.insert(session.id, (origin.unwrap_or_else(print), is_finished));
            }
        }
    }
    let mut twins = HashMap::<i64, i64>::new();
    let identity = |(id, (source, _))| {
        let nth = twins.entry(source).and_modify(|nth| *nth += 1).or_default();
        (id, Uid::derived(source, *nth))
    };
    sources.into_iter().map(identity).collect()
}

#[derive(Default)]
struct Replay {
    identities: HashMap<SessionId, Uid>,
    lists: HashMap<i64, Uid>,
}

impl Replay {
    /// Two changes are the same only if they did the same to the same items.
    fn uid_of(&self, id: i64, old: &OldChange) -> Uid {
        let mut print = Fingerprint::new();
        print.number(Some(id)).text(Some(&old.action));
        let written = old.written.iter().map(|(session, _)| &session.id);
        for id in written.chain(&old.deleted).chain(old.plays.keys()) {
            print.text(self.identities.get(id));
        }
        for (session, _) in &old.written {
            print.number(Some(session.fingerprint())).text(session.state.paused_since());
        }
        for (play, _) in old.plays.values() {
            print.number(Some(Session { play: play.clone(), ..Session::default() }.fingerprint()));
        }
        for (_, heading) in &old.lists {
            print.text(Some(heading.date)).text(Some(heading.players.join("\n")));
        }
        for (list, game) in &old.games {
            let (seat, value) = game.outcome();
            print
                .text(self.lists.get(list))
                .number(seat.map(|seat| seat as i64))
                .number(Some(value.into()));
        }
        Uid(print.finish())
    }

    fn apply(&mut self, change: &Change, mut old: OldChange) -> Result<()> {
        for (session, origin) in old.written {
            let (added, replaces) = old.plays.remove(&session.id).unwrap_or_default();
            let before = change.session(session.id)?;
            let kept = before.as_ref().filter(|_| !replaces).map(|it| it.play.clone());
            let mut session = Session { play: kept.unwrap_or_default(), ..session };
            session.play.extend(added);
            match before {
                Some(before) => replace(change, &before, session)?,
                None => {
                    let key =
                        Key { number: session.id.0, uid: self.identities[&session.id], origin };
                    change.put(key, session.under(), Some(&session))?;
                }
            }
        }
        for (id, (part, _)) in old.plays {
            if let Some(stored) = change.one::<Session>(id.0)? {
                change.add_part(&Session { uid: stored.key.uid, ..stored.value }, &part)?;
            }
        }
        old.deleted.iter().try_for_each(|id| change.remove::<Session>(id.0))?;
        for (number, heading) in &old.lists {
            self.lists.insert(*number, change.add_last(None, heading)?);
        }
        let list = |number| self.lists.get(number).copied().unwrap_or_default();
        old.games.iter().try_for_each(|(at, game)| change.add_last(Some(list(at)), game).map(drop))
    }
}

fn read_changes(db: &Connection) -> Result<BTreeMap<i64, OldChange>> {
    let mut changes = BTreeMap::<i64, OldChange>::new();
    let mut each = |sql: &str, take: &dyn Fn(&mut OldChange, &Row) -> rusqlite::Result<()>| {
        let mut query = db.prepare(sql)?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            guard::check()?;
            take(changes.entry(row.get(0)?).or_default(), row)?;
        }
        Result::<()>::Ok(())
    };
    each("SELECT id, action FROM changes", &|change, row| row.get(1).map(|it| change.action = it))?;
    each(
        "SELECT added, id, running, paused_since, date, start_time, end_time, break_seconds,
                played_seconds, currency, buy_in, cash_out, net, venue, game, stakes, kind, note,
                tags, origin
         FROM sessions ORDER BY id",
        &|change, row| {
            change.written.push((read_session(row)?, row.get(19)?));
            Ok(())
        },
    )?;
    each(
        "SELECT removed, id FROM sessions AS old WHERE removed IS NOT NULL
         AND NOT EXISTS (SELECT 1 FROM sessions WHERE id = old.id AND added = old.removed)",
        &|change, row| row.get(1).map(|id| change.deleted.push(SessionId(id))),
    )?;
    each(
        "SELECT added, session, table_name, round, cards, net, note FROM plays ORDER BY id",
        &|change, row| {
            read_play(row, &mut change.plays.entry(SessionId(row.get(1)?)).or_default().0)
        },
    )?;
    each(
        "SELECT DISTINCT removed, session FROM plays WHERE removed IS NOT NULL",
        &|change, row| row.get(1).map(|id| change.plays.entry(SessionId(id)).or_default().1 = true),
    )?;
    each("SELECT added, id, date, players FROM skat_lists", &|change, row| {
        let players = serde_json::from_str(&row.get::<_, String>(3)?).map_err(unreadable)?;
        change.lists.push((
            row.get(1)?,
            Heading { date: row.get::<_, Parsed<_>>(2)?.0, players, scoring: Default::default() },
        ));
        Ok(())
    })?;
    each("SELECT added, list, declarer, value FROM skat_games ORDER BY id", &|change, row| {
        let value = row.get(3)?;
        let played = |seat: u8| Entry::Played { seat: seat.into(), value, called: None };
        change
            .games
            .push((row.get(1)?, row.get::<_, Option<u8>>(2)?.map_or(Entry::PassedIn, played)));
        Ok(())
    })?;
    Ok(changes)
}

fn read_session(row: &Row) -> rusqlite::Result<Session> {
    let tags: Option<String> = row.get(18)?;
    Ok(Session {
        id: SessionId(row.get(1)?),
        state: match (row.get(2)?, parsed(row, 3)?) {
            (false, _) => State::Finished,
            (true, None) => State::Playing { resumed: None },
            (true, Some(since)) => State::PausedSince(Box::new(since)),
        },
        date: row.get::<_, Parsed<_>>(4)?.0,
        start: parsed(row, 5)?,
        end: parsed(row, 6)?,
        breaks: SignedDuration::from_secs(row.get(7)?),
        played: row.get::<_, Option<i64>>(8)?.map(SignedDuration::from_secs),
        currency: parsed(row, 9)?,
        buy_in: row.get(10)?,
        cash_out: row.get(11)?,
        net: row.get(12)?,
        labels: Labels {
            venue: row.get(13)?,
            game: row.get(14)?,
            stakes: row.get(15)?,
            kind: row.get(16)?,
            note: row.get(17)?,
            tags: tags.iter().flat_map(|tags| tags.split(',')).map(str::to_owned).collect(),
            ..Labels::default()
        },
        ..Session::default()
    })
}

fn read_play(row: &Row, play: &mut Play) -> rusqlite::Result<()> {
    match (row.get(3)?, parsed::<Cards>(row, 4)?) {
        (None, _) => play.tables.push(row.get(2)?),
        (Some(round), None) => play.rounds.push(round),
        (Some(round), Some(cards)) => {
            play.hands.push(Hand {
                round: Some(round),
                net: row.get(5)?,
                note: row.get(6)?,
                ..Hand::of(cards)
            });
        }
    }
    Ok(())
}

/// A value that is stored as its text.
struct Parsed<T>(T);

fn parsed<T>(row: &Row, column: usize) -> rusqlite::Result<Option<T>>
where
    Parsed<T>: FromSql,
{
    Ok(row.get::<_, Option<Parsed<T>>>(column)?.map(|parsed| parsed.0))
}

impl<T: FromStr<Err: ToString>> FromSql for Parsed<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Parsed).map_err(unreadable)
    }
}

fn unreadable(why: impl ToString) -> FromSqlError {
    FromSqlError::Other(why.to_string().into())
}

impl FromSql for Amount {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Amount::try_from(value.as_i64()?).map_err(unreadable)
    }
}
