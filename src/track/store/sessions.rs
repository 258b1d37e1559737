//! Sessions as items.
//!
//! What is played at the table is appended in parts, each an item of its own, so that noting a
//! hand does not write the session again.

use std::rc::Rc;

use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;

use super::history::{Item, Key, Past, Version};
use super::{Change, Log, Snapshot};
use crate::track::time::When;
use crate::track::{Draft, Error, Play, Result, Session, SessionId, State, Uid, refusal, refuse};

/// What running sessions are stored under.
const RUNNING: Uid = Uid(0);

impl Item for Session {
    const KIND: &'static str = "session";
}

impl Item for Play {
    const KIND: &'static str = "play";
}

impl Log {
    pub fn running(&mut self) -> Result<Option<Session>> {
        self.read(|log| log.running())
    }

    /// Finished or running.
    pub fn session(&mut self, id: SessionId) -> Result<Session> {
        self.read(|log| log.session(id))?.ok_or_else(|| unknown(id))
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
            change.add_session(&mut session)?;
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
            let old = change.session(id)?.ok_or_else(|| unknown(id))?;
            let new = old.edited(here, alter)?;
            change.replace(&old, &new)?;
            Ok((format!("the edit of {}", old.name()), new))
        };
        self.write_to_existing(|| unknown(id), work)
    }

    pub fn delete(&mut self, id: SessionId) -> Result<Session> {
        let work = |change: &Change| {
            let session = change.session(id)?.ok_or_else(|| unknown(id))?;
            change.remove::<Session>(id.0)?;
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

    /// What its parts are stored under.
    fn group_of_parts(&self) -> Uid {
        self.parts_group.unwrap_or(self.uid)
    }

    pub(super) fn under(&self) -> Option<Uid> {
        (self.state != State::Finished).then_some(RUNNING)
    }
}

fn identified(Version { key, value, .. }: Version<Session>) -> Session {
    Session { id: SessionId(key.number), uid: key.uid, ..value }
}

impl Snapshot<'_> {
    /// In the order in which they were made.
    pub fn finished(&self) -> Result<Vec<Session>> {
        let sessions = self.all()?.into_iter().map(identified);
        let mut sessions: Vec<_> = sessions.filter(|it| it.state == State::Finished).collect();
        self.complete(&mut sessions)?;
        Ok(sessions)
    }

    pub fn session_pasts(&self) -> Result<Vec<Past<Session>>> {
        let mut pasts = self.pasts::<Session>()?;
        for past in &mut pasts {
            past.forms.iter_mut().for_each(|form| form.uid = past.uid);
        }
        self.complete(pasts.iter_mut().flat_map(|past| &mut past.forms))?;
        Ok(pasts)
    }

    fn complete<'s>(&self, sessions: impl IntoIterator<Item = &'s mut Session>) -> Result<()> {
        let mut groups = FxHashMap::<Option<Uid>, Play>::default();
        for part in self.all()? {
            groups.entry(part.under).or_default().extend(part.value);
        }
        for session in sessions {
            if let Some(parts) = groups.get(&Some(session.group_of_parts())) {
                session.play.extend(parts.clone());
            }
        }
        Ok(())
    }

    /// The latest, since a merge may have brought another.
    pub fn running(&self) -> Result<Option<Session>> {
        self.all_running()?.pop().map(|session| self.with_parts(session)).transpose()
    }

    /// Without their parts.
    pub(super) fn all_running(&self) -> Result<Vec<Session>> {
        Ok(self.under(RUNNING)?.into_iter().map(identified).collect())
    }

    pub(super) fn session(&self, id: SessionId) -> Result<Option<Session>> {
        self.one(id.0)?.map(|version| self.with_parts(identified(version))).transpose()
    }

    fn with_parts(&self, mut session: Session) -> Result<Session> {
        self.under(session.group_of_parts())?
            .into_iter()
            .for_each(|part| session.play.extend(part.value));
        Ok(session)
    }
}

impl Change<'_> {
    /// Stores a new session, and gives it its id and identity.
    pub fn add_session(&self, session: &mut Session) -> Result<()> {
        session.uid = self.new_uid();
        session.id.0 = self.add_numbered([(&*session, session.uid, None, session.under())])?;
        Ok(())
    }

    pub fn replace(&self, old: &Session, new: &Session) -> Result<()> {
        let stored = self.one::<Session>(old.id.0)?.ok_or_else(|| unknown(old.id))?;
        // A changed play is written whole, and leaves the old parts behind.
        let (play, parts_group) = match new.play == old.play {
            true => (stored.value.play, stored.value.parts_group),
            false => (new.play.clone(), Some(self.new_uid())),
        };
        self.put(stored.key, new.under(), Some(&Session { play, parts_group, ..new.clone() }))
    }

    pub(super) fn remove<T: Item>(&self, number: i64) -> Result<()> {
        self.one::<T>(number)?.map_or(Ok(()), |stored| self.put::<T>(stored.key, None, None))
    }

    pub(super) fn add_part(&self, session: &Session, part: &Play) -> Result<()> {
        self.add(Key::unnumbered(self.new_uid()), Some(session.group_of_parts()), part)
    }

    /// Appends to the running session, if there is one, in a time that does not grow with it.
    pub fn append(&self, part: Play) -> Result<Option<Rc<Session>>> {
        let known = self.finds.borrow_mut().running.take();
        let running = if known.is_some() { known } else { self.running()?.map(Rc::new) };
        let Some(mut session) = running else { return Ok(None) };
        if part != Play::default() {
            self.add_part(&session, &part)?;
        }
        Rc::make_mut(&mut session).play.extend(part);
        self.leaves.borrow_mut().running = Some(Rc::clone(&session));
        Ok(Some(session))
    }
}
