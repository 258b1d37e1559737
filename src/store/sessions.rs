//! Sessions as items.
//!
//! What is played at the table is appended in parts, each an item of its own, so that noting a
//! hand does not write the session again. An edit of a list writes it whole, and notes what it
//! covers of the parts, so that those which another log has added meanwhile still count.

use std::collections::VecDeque;
use std::rc::Rc;

use jiff::ZonedDateTime;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;

use super::history::{Item, Past, Version};
use super::plain::Pinned;
use super::{Change, Log, Snapshot};
use crate::track::time::When;
use crate::track::words::UNDO;
use crate::track::{
    Currency, Draft, Error, Filter, Play, Result, Session, SessionId, State, Uid, refusal, refuse,
};

/// What running sessions are stored under.
const RUNNING: Uid = Uid(0);

impl Item for Session {
    const KIND: &'static str = "session";

    fn filing(&self) -> Option<(Option<Currency>, Option<Date>)> {
        Some((self.currency, Some(self.date).filter(|_| self.state == State::Finished)))
    }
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
            // An amount in another currency may have been meant for itself alone.
            if let (None, Some(now), Some(home)) = (old.currency, new.currency, change.home()?)
                && now != home
                && (new.buy_in, new.cash_out, new.net, &new.play)
                    != (old.buy_in, old.cash_out, old.net, &old.play)
            {
                change.warn(format!(
                    "all the amounts of {} are now in {now}, and were in {home}: {UNDO} if that is wrong",
                    new.name()
                ));
            }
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
    pub fn name(&self) -> String {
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

    /// Appends what of its parts no edit covers.
    fn take_parts(&mut self, mut parts: Play) {
        if let Some(covered) = &self.covered {
            leave_out(&mut parts.tables, &covered.tables);
            leave_out(&mut parts.rounds, &covered.rounds);
            leave_out(&mut parts.hands, &covered.hands);
        }
        self.play.extend(parts);
    }
}

/// Each of `covered` stands for one item. Both are mostly in the same order.
fn leave_out<T: PartialEq>(items: &mut Vec<T>, covered: &[T]) {
    let mut covered: VecDeque<_> = covered.iter().collect();
    items.retain(|item| {
        covered.iter().position(|it| *it == item).and_then(|at| covered.remove(at)).is_none()
    });
}

/// Makes a stored list `new`, if that is not what it was `shown` as: its `own` items, then its parts'.
fn edit_list<T: Clone + PartialEq>(
    (own, covered): (&mut Vec<T>, &mut Vec<T>),
    [shown, new]: [&Vec<T>; 2],
    is_imported: bool,
) {
    if new != shown {
        // The log that exported a row may have as parts all that the row holds.
        let skipped = if is_imported && covered.is_empty() { 0 } else { own.len() };
        covered.extend(shown.iter().skip(skipped).cloned());
        own.clone_from(new);
    }
}

fn identified(Version { key, value, .. }: Version<Session>, pinned: &Pinned) -> Session {
    let currency = value.currency.or_else(|| pinned.get(&key.uid).copied());
    Session { id: SessionId(key.number), uid: key.uid, currency, ..value }
}

impl Snapshot<'_> {
    /// All that `filter` admits and some others, in the order in which they were made.
    pub(super) fn finished(&self, filter: &Filter) -> Result<Vec<Session>> {
        let pinned = self.pinned()?;
        let sessions = self.candidates(filter)?.into_iter().map(|it| identified(it, &pinned));
        let mut sessions: Vec<_> = sessions.filter(|it| it.state == State::Finished).collect();
        if filter.in_words().is_some() {
            return sessions.into_iter().map(|session| self.with_parts(session)).collect();
        }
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
                session.take_parts(parts.clone());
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
        let pinned = self.pinned()?;
        Ok(self.under(RUNNING)?.into_iter().map(|it| identified(it, &pinned)).collect())
    }

    pub(super) fn session(&self, id: SessionId) -> Result<Option<Session>> {
        let pinned = self.pinned()?;
        self.one(id.0)?.map(|version| self.with_parts(identified(version, &pinned))).transpose()
    }

    fn with_parts(&self, mut session: Session) -> Result<Session> {
        let mut parts = Play::default();
        self.under(session.group_of_parts())?.into_iter().for_each(|part| parts.extend(part.value));
        session.take_parts(parts);
        Ok(session)
    }
}

impl Change<'_> {
    /// Stores a new session, and gives it its id and identity.
    pub fn add_session(&self, session: &mut Session) -> Result<()> {
        session.uid = self.new_uid();
        session.id.0 = self.add_numbered([(&*session, session.uid, None, session.under())])?;
        self.warn_of_future(|now| session.in_the_future(now));
        Ok(())
    }

    pub fn replace(&self, old: &Session, new: &Session) -> Result<()> {
        let stored = self.one::<Session>(old.id.0)?.ok_or_else(|| unknown(old.id))?;
        let Session { mut play, covered, parts_group, currency, .. } = stored.value;
        let mut covered = covered.unwrap_or_default();
        let is_imported = stored.key.origin.is_some();
        let was = &old.play;
        let is = &new.play;
        edit_list((&mut play.tables, &mut covered.tables), [&was.tables, &is.tables], is_imported);
        edit_list((&mut play.rounds, &mut covered.rounds), [&was.rounds, &is.rounds], is_imported);
        edit_list((&mut play.hands, &mut covered.hands), [&was.hands, &is.hands], is_imported);
        // A pin is no part of the session, and would outlast the clearing of its currency.
        let currency = match new.currency {
            same if same == old.currency => currency,
            None if self.pinned()?.contains_key(&stored.key.uid) => self.home()?,
            other => other,
        };
        self.warn_of_future(|now| {
            new.in_the_future(now).filter(|it| old.in_the_future(now).as_ref() != Some(it))
        });
        self.memo.recent.borrow_mut().running = None;
        let session =
            Session { play, covered: covered.boxed(), parts_group, currency, ..new.clone() };
        self.put(stored.key, new.under(), Some(&session))
    }

    /// Warns of what `ahead` finds to be in the future, if anything.
    pub(super) fn warn_of_future(&self, ahead: impl FnOnce(&ZonedDateTime) -> Option<String>) {
        if let Some(ahead) = self.now.as_ref().and_then(ahead) {
            self.warn(format!("{ahead} is in the future: {UNDO} if that is a slip"));
        }
    }

    pub(super) fn remove<T: Item>(&self, number: i64) -> Result<()> {
        self.one::<T>(number)?.map_or(Ok(()), |stored| self.put::<T>(stored.key, None, None))
    }

    /// Appends to the running session, if there is one, in a time that does not grow with it.
    pub fn append(&self, part: Play) -> Result<Option<Rc<Session>>> {
        let known = self.finds.borrow_mut().running.take();
        let running = if known.is_some() { known } else { self.running()?.map(Rc::new) };
        let Some(mut session) = running else { return Ok(None) };
        if part != Play::default() {
            self.add_last(Some(session.group_of_parts()), &part)?;
        }
        Rc::make_mut(&mut session).play.extend(part);
        self.memo.recent.borrow_mut().running = Some(Rc::clone(&session));
        Ok(Some(session))
    }
}
