//! Sessions as rows.

use std::str::FromStr;

use jiff::SignedDuration;
use jiff::tz::TimeZone;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{Row, Statement, ToSql, params};

use super::{Change, Log, Snapshot};
use crate::guard;
use crate::track::time::{Moment, When};
use crate::track::{Amount, Cards, Currency, Draft, Error, Filter, Hand, Labels, Play, State};
use crate::track::{Result, Session, SessionId, refusal, refuse};

const COLUMNS: &str = "id, running, paused_since, date, start_time, end_time, break_seconds, \
                       played_seconds, currency, buy_in, cash_out, net, venue, game, stakes, kind, \
                       note, tags, origin, added";

impl Log {
    /// The finished sessions that `filter` admits, oldest first.
    pub fn sessions(&mut self, filter: &Filter) -> Result<Vec<Session>> {
        let mut sessions = self.read(|log| log.finished())?;
        sessions.retain(|session| filter.admits(session));
        if !sessions.is_sorted_by_key(Session::chronology) {
            sessions.sort_by_cached_key(Session::chronology);
        }
        Ok(sessions)
    }

    pub fn running(&mut self) -> Result<Option<Session>> {
        self.read(|log| log.running())
    }

    pub fn add(&mut self, draft: Draft, here: &TimeZone) -> Result<Session> {
        draft.check_net()?;
        if let (Some(date), Some(When::Local(start))) = (draft.date, &draft.start)
            && date != start.date()
        {
            refuse!("the date is {date}, but the start is on {}: correct one", start.date());
        }
        let mut session = draft.finish(here)?;
        self.write(|change| {
            change.add([(&mut session, None)])?;
            Ok((format!("adding {}", session.name()), session))
        })
    }

    pub fn edit(
        &mut self,
        id: SessionId,
        here: &TimeZone,
        alter: impl FnOnce(&mut Draft) -> Result<()>,
    ) -> Result<Session> {
        let work = |change: &Change| {
            let old = change.session(id)?;
            let new = old.edited(here, alter)?;
            change.replace(&old, &new)?;
            Ok((format!("the edit of {}", old.name()), new))
        };
        self.write_to_existing(|| unknown(id), work)
    }

    pub fn delete(&mut self, id: SessionId) -> Result<Session> {
        let work = |change: &Change| {
            let session = change.session(id)?;
            change.remove(id)?;
            Ok((format!("deleting {}", session.name()), session))
        };
        self.write_to_existing(|| unknown(id), work)
    }
}

fn unknown(id: SessionId) -> Error {
    refusal!("there is no session {}: sessions() lists them with their ids", id.0)
}

impl Session {
    /// "session 3, Bellagio on 2026-03-06".
    pub(in crate::track) fn name(&self) -> String {
        let venue = self.labels.venue.as_ref().map(|venue| format!(", {venue}"));
        format!("session {}{} on {}", self.id.0, venue.unwrap_or_default(), self.date)
    }
}

impl Snapshot<'_> {
    /// In the order of their ids.
    pub fn finished(&self) -> Result<Vec<Session>> {
        self.select("AND NOT running ORDER BY id")
    }

    /// The origin of each of the [`Self::finished`] sessions.
    pub fn origins(&self) -> Result<Vec<Option<i64>>> {
        let sql = "SELECT origin FROM sessions WHERE removed IS NULL AND NOT running ORDER BY id";
        Ok(self.0.prepare(sql)?.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn running(&self) -> Result<Option<Session>> {
        Ok(self.select("AND running")?.pop())
    }

    fn session(&self, id: SessionId) -> Result<Session> {
        self.select(&format!("AND id = {}", id.0))?.pop().ok_or_else(|| unknown(id))
    }

    /// The sessions that the rest of the query picks, which must come in the order of their ids.
    fn select(&self, rest: &str) -> Result<Vec<Session>> {
        let sql = format!("SELECT {COLUMNS} FROM sessions WHERE removed IS NULL {rest}");
        let mut sessions = Vec::new();
        for session in self.0.prepare_cached(&sql)?.query_map([], read_session)? {
            guard::check()?;
            sessions.push(session?);
        }
        let Some((first, last)) = sessions.first().zip(sessions.last()) else {
            return Ok(sessions);
        };
        let mut plays = self.0.prepare_cached(
            "SELECT session, table_name, round, cards, net, note FROM plays
             WHERE removed IS NULL AND session BETWEEN ? AND ? ORDER BY session, id",
        )?;
        let mut rows = plays.query([first.id.0, last.id.0])?;
        while let Some(row) = rows.next()? {
            guard::check()?;
            let id = SessionId(row.get(0)?);
            if let Ok(index) = sessions.binary_search_by_key(&id, |session| session.id) {
                read_play(row, &mut sessions[index].play)?;
            }
        }
        Ok(sessions)
    }
}

impl Change<'_> {
    /// Stores new sessions, each with the fingerprint of its origin, and gives them their ids.
    pub fn add<'s>(
        &self,
        sessions: impl IntoIterator<Item = (&'s mut Session, Option<i64>)>,
    ) -> Result<()> {
        let mut last: i64 =
            self.0.query_row("SELECT id FROM last_session", [], |row| row.get(0))?;
        let mut insert = self.prepare_insert()?;
        for (session, origin) in sessions {
            guard::check()?;
            last = last.saturating_add(1);
            session.id = SessionId(last);
            self.insert(&mut insert, session, origin)?;
            self.append(session.id, &session.play)?;
        }
        self.0.execute("UPDATE last_session SET id = ?1 WHERE id < ?1", [last])?;
        Ok(())
    }

    pub fn replace(&self, old: &Session, new: &Session) -> Result<()> {
        let origin = self.remove(old.id)?;
        self.insert(&mut self.prepare_insert()?, new, origin)?;
        if new.play != old.play {
            let sql = "UPDATE plays SET removed = ? WHERE session = ? AND removed IS NULL";
            self.0.execute(sql, [self.id, old.id.0])?;
            self.append(new.id, &new.play)?;
        }
        Ok(())
    }

    pub fn append(&self, session: SessionId, play: &Play) -> Result<()> {
        let add = |table: Option<&String>, round: Option<i64>, hand: Option<&Hand>| -> Result<()> {
            guard::check()?;
            let sql = "INSERT INTO plays (session, table_name, round, cards, net, note, added)
                       VALUES (?, ?, ?, ?, ?, ?, ?)";
            let cards = hand.map(|hand| hand.cards.to_string());
            let (net, note) = (hand.and_then(|it| it.net), hand.and_then(|it| it.note.as_ref()));
            let row = (session.0, table, round, cards, net, note, self.id);
            self.0.prepare_cached(sql)?.execute(row)?;
            Ok(())
        };
        play.tables.iter().try_for_each(|table| add(Some(table), None, None))?;
        play.rounds.iter().try_for_each(|&round| add(None, Some(round), None))?;
        play.hands.iter().try_for_each(|hand| add(None, Some(hand.round), Some(hand)))
    }

    /// Returns the session's origin.
    fn remove(&self, id: SessionId) -> Result<Option<i64>> {
        let sql =
            "UPDATE sessions SET removed = ? WHERE id = ? AND removed IS NULL RETURNING origin";
        Ok(self.0.query_row(sql, [self.id, id.0], |row| row.get(0))?)
    }

    fn prepare_insert(&self) -> Result<Statement<'_>> {
        let places = vec!["?"; COLUMNS.split(',').count()].join(", ");
        Ok(self.0.prepare(&format!("INSERT INTO sessions ({COLUMNS}) VALUES ({places})"))?)
    }

    fn insert(&self, insert: &mut Statement, session: &Session, origin: Option<i64>) -> Result<()> {
        let labels = &session.labels;
        let paused_since = match &session.state {
            State::PausedSince(since) => Some(since.to_string()),
            _ => None,
        };
        insert.execute(params![
            session.id.0,
            session.state != State::Finished,
            paused_since,
            session.date.to_string(),
            session.start.as_ref().map(Moment::to_string),
            session.end.as_ref().map(Moment::to_string),
            session.breaks.as_secs(),
            session.played.map(|played| played.as_secs()),
            session.currency.as_ref().map(Currency::code),
            session.buy_in,
            session.cash_out,
            session.net,
            labels.venue,
            labels.game,
            labels.stakes,
            labels.kind,
            labels.note,
            (!labels.tags.is_empty()).then(|| labels.tags.join(",")),
            origin,
            self.id,
        ])?;
        Ok(())
    }
}

fn read_session(row: &Row) -> rusqlite::Result<Session> {
    let moment = |column| parsed::<Moment>(row, column);
    let tags: Option<String> = row.get(17)?;
    Ok(Session {
        id: SessionId(row.get(0)?),
        state: match (row.get(1)?, moment(2)?) {
            (false, _) => State::Finished,
            (true, None) => State::Playing,
            (true, Some(since)) => State::PausedSince(since.into()),
        },
        date: row.get::<_, Parsed<_>>(3)?.0,
        start: moment(4)?,
        end: moment(5)?,
        breaks: SignedDuration::from_secs(row.get(6)?),
        played: row.get::<_, Option<i64>>(7)?.map(SignedDuration::from_secs),
        currency: parsed(row, 8)?,
        buy_in: row.get(9)?,
        cash_out: row.get(10)?,
        net: row.get(11)?,
        labels: Labels {
            venue: row.get(12)?,
            game: row.get(13)?,
            stakes: row.get(14)?,
            kind: row.get(15)?,
            note: row.get(16)?,
            tags: tags.iter().flat_map(|tags| tags.split(',')).map(str::to_owned).collect(),
        },
        play: Play::default(),
    })
}

fn read_play(row: &Row, play: &mut Play) -> rusqlite::Result<()> {
    match (row.get(2)?, parsed::<Cards>(row, 3)?) {
        (None, _) => play.tables.push(row.get(1)?),
        (Some(round), None) => play.rounds.push(round),
        (Some(round), Some(cards)) => {
            play.hands.push(Hand { round, cards, net: row.get(4)?, note: row.get(5)? });
        }
    }
    Ok(())
}

/// A value that is stored as its text.
pub(super) struct Parsed<T>(pub T);

fn parsed<T>(row: &Row, column: usize) -> rusqlite::Result<Option<T>>
where
    Parsed<T>: FromSql,
{
    Ok(row.get::<_, Option<Parsed<T>>>(column)?.map(|parsed| parsed.0))
}

impl<T: FromStr<Err: std::error::Error + Send + Sync + 'static>> FromSql for Parsed<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_str()?.parse().map(Parsed).map_err(FromSqlError::other)
    }
}

impl FromSql for Amount {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Amount::from_cents(value.as_i64()?.into()).map_err(FromSqlError::other)
    }
}

impl ToSql for Amount {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.cents().into())
    }
}
