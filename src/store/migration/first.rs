//! From the log's first format to the present one, by doing each of its changes again.
//!
//! Every identity is derived from what the old log holds. So copies of it that are migrated apart
//! agree on all that they share, and differ in what each has done since they parted.

use std::collections::{BTreeMap, HashMap};

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use rusqlite::Row;
use serde::de::DeserializeOwned;

use super::super::change::Stamp;
use super::super::checksum::VERSIONS;
use super::super::history::{Item, Key};
use super::super::rows::Role;
use super::super::skat::Heading;
use super::super::{Change, Snapshot};
use crate::track::error::damaged;
use crate::track::identity::Fingerprint;
use crate::track::skat_list::Entry;
use crate::track::{Play, Result, Session, SessionId, State, Uid};

/// The old changes have no times, so they get small ones in their order.
const TIME_BETWEEN_CHANGES: i64 = 1 << 20;

pub fn migrate(log: Snapshot) -> Result<()> {
    let changes = read_changes(log)?;
    let last_id = log.number("SELECT id FROM last_session", [])?;
    let tables = ["changes", "last_session", "sessions", "plays", "skat_lists", "skat_games"];
    super::start_anew(log.db, &tables)?;

    let mut replay = Replay { identities: identities(&changes), ..Replay::default() };
    for (id, old) in changes {
        let time = id.saturating_mul(TIME_BETWEEN_CHANGES);
        let stamp = Stamp::next(&log, replay.uid_of(id, &old), time)?;
        // Only a warning would look at the clock, and a replay gives none.
        let now = ZonedDateTime::new(Timestamp::UNIX_EPOCH, TimeZone::UTC);
        let change = Change::begin(log, stamp, now);
        let role =
            if old.action.starts_with("the import of ") { Role::Import } else { Role::Write };
        change.record(&change.row(role, &old.action))?;
        replay.apply(&change, old)?;
    }

    // The first format did not keep which keys an edit changed.
    log.update(&VERSIONS, "is_whole = 1", "replaces IS NOT NULL", &[])?;
    log.set_counter(Session::KIND, last_id)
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
            let kept = plays.remove(id).filter(|_| !replaces).unwrap_or_default();
            plays.entry(*id).or_insert(kept).extend(play.clone());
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
            print.text(self.lists.get(list));
            print.number(seat.map(|seat| seat as i64)).number(Some(value.into()));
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

            let mut key = Key { number: session.id.0, uid: self.identities[&session.id], origin };
            // As the second format did it, so that a copy which went through that has the same versions.
            if let Some((before, stored)) = before.zip(change.one::<Session>(key.number)?) {
                key = stored.key;
                if session.play == before.play {
                    session.play = stored.value.play;
                    session.parts_group = stored.value.parts_group;
                } else {
                    session.parts_group = Some(change.new_uid());
                }
            }
            change.put(key, session.under(), Some(&session))?;
        }

        for (id, (part, _)) in old.plays {
            if let Some(stored) = change.one::<Session>(id.0)? {
                change.add_last(stored.value.parts_group.or(Some(stored.key.uid)), &part)?;
            }
        }

        for id in old.deleted {
            change.remove::<Session>(id.0)?;
        }

        for (number, heading) in &old.lists {
            self.lists.insert(*number, change.add_last(None, heading)?);
        }
        for (number, game) in &old.games {
            let list = self.lists.get(number).copied().unwrap_or_default();
            change.add_last(Some(list), game)?;
        }
        Ok(())
    }
}

/// Each row as the present format has it in JSON. A list of tags is still one text.
const SESSIONS: &str = "
    SELECT added, id, origin, tags, json_object(
        'state', CASE WHEN NOT running THEN json_quote('finished')
                      WHEN paused_since ISNULL THEN json_object('playing', json_object())
                      ELSE json_object('paused_since', paused_since) END,
        'date', date, 'start', start_time, 'end', end_time,
        'breaks', break_seconds || 's', 'played', played_seconds || 's',
        'currency', currency, 'buy_in', buy_in, 'cash_out', cash_out, 'net', net,
        'labels', json_object('venue', venue, 'game', game, 'stakes', stakes, 'kind', kind, 'note', note))
    FROM sessions ORDER BY id";
const PLAYS: &str = "
    SELECT added, session, CASE
        WHEN round ISNULL THEN json_object('tables', json_array(table_name))
        WHEN cards ISNULL THEN json_object('rounds', json_array(round))
        ELSE json_object('hands', json_array(json_object('round', round, 'cards', cards, 'net', net, 'note', note))) END
    FROM plays ORDER BY id";
const LISTS: &str =
    "SELECT added, id, json_object('date', date, 'players', json(players)) FROM skat_lists";
const GAMES: &str = "
    SELECT added, list, CASE WHEN declarer ISNULL THEN json_quote('passed_in')
        ELSE json_object('played', json_object('seat', declarer, 'value', value)) END
    FROM skat_games ORDER BY id";
const DELETIONS: &str = "
    SELECT removed, id FROM sessions AS old WHERE removed IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM sessions WHERE id = old.id AND added = old.removed)";
const REPLACED_PLAYS: &str =
    "SELECT DISTINCT removed, session FROM plays WHERE removed IS NOT NULL";

fn read_changes(log: Snapshot) -> Result<BTreeMap<i64, OldChange>> {
    let mut changes = BTreeMap::<i64, OldChange>::new();
    let mut each = |sql: &str, take: fn(&mut OldChange, &Row) -> Result<()>| {
        log.each(sql, [], |row| take(changes.entry(row.get(0)?).or_default(), row))
    };

    each("SELECT id, action FROM changes", |old, row| {
        old.action = row.get(1)?;
        Ok(())
    })?;

    each(SESSIONS, |old, row| {
        let mut session = Session { id: SessionId(row.get(1)?), ..json(row, 4)? };
        let tags: Option<String> = row.get(3)?;
        session.labels.tags = tags.iter().flat_map(|it| it.split(',')).map(str::to_owned).collect();
        old.written.push((session, row.get(2)?));
        Ok(())
    })?;
    each(DELETIONS, |old, row| {
        old.deleted.push(SessionId(row.get(1)?));
        Ok(())
    })?;

    each(PLAYS, |old, row| {
        let (play, _) = old.plays.entry(SessionId(row.get(1)?)).or_default();
        play.extend(json(row, 2)?);
        Ok(())
    })?;
    each(REPLACED_PLAYS, |old, row| {
        let (_, replaces) = old.plays.entry(SessionId(row.get(1)?)).or_default();
        *replaces = true;
        Ok(())
    })?;

    each(LISTS, |old, row| {
        old.lists.push((row.get(1)?, json(row, 2)?));
        Ok(())
    })?;
    each(GAMES, |old, row| {
        old.games.push((row.get(1)?, json(row, 2)?));
        Ok(())
    })?;
    Ok(changes)
}

fn json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?).map_err(damaged)
}
