//! Sessions as items.
//!
//! What is played at the table is appended in parts, each an item of its own, so that noting a
//! hand does not write the session again. An edit of a list writes it whole, and notes what it
//! covers of the parts, so that those which another log has added meanwhile still count.

use std::hash::Hash;
use std::rc::Rc;

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;

use super::history::{Filing, Item, Past, Version};
use super::migration::remnants::group_of_parts;
use super::online::ONLINE;
use super::plain::Pinned;
use super::{Change, Log, NewItem, Snapshot};
use crate::platform::text::one_line;
use crate::track::time::When;
use crate::track::words::UNDO;
use crate::track::{
    Currency, Draft, Error, Filter, Hand, Play, PlayedHand, Result, Session, SessionId, State, Uid,
    refusal, refuse,
};

/// What running sessions are stored under.
pub(super) const RUNNING: Uid = Uid(0);

impl Item for Session {
    const KIND: &'static str = "session";

    fn filing(&self) -> Option<Filing> {
        let day = (self.state == State::Finished).then_some(self.date);
        Some(Filing { currency: self.currency, day })
    }

    fn stored_in_part(&self) -> Result<Option<(Self, Uid)>> {
        self.online.as_ref().map(|play| Ok((play.typed_in(self)?, ONLINE))).transpose()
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
        session.check_bounties()?;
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
        self.write_to_existing(
            || unknown(id),
            |change| {
                let old = change.session(id)?.ok_or_else(|| unknown(id))?;
                let new = change.edit(&old, here, alter)?;
                Ok((format!("the edit of {}", old.name()), new))
            },
        )
    }

    pub fn edit_hand(
        &mut self,
        id: SessionId,
        place: i64,
        here: &TimeZone,
        alter: impl FnOnce(&mut Hand, &mut Option<Currency>) -> Result<()>,
    ) -> Result<PlayedHand> {
        self.write_to_existing(
            || unknown(id),
            |change| {
                let old = change.session(id)?.ok_or_else(|| unknown(id))?;
                let index = old.play.index_of_hand(place)?;
                let new = change.edit(&old, here, |draft| {
                    alter(&mut draft.play.hands[index], &mut draft.currency)
                })?;
                Ok((format!("the edit of hand {place} of {}", old.name()), new.played_hand(index)))
            },
        )
    }

    pub fn delete_hand(&mut self, id: SessionId, place: i64) -> Result<PlayedHand> {
        self.write_to_existing(
            || unknown(id),
            |change| {
                let old = change.session(id)?.ok_or_else(|| unknown(id))?;
                let index = old.play.index_of_hand(place)?;

                let mut new = old.clone();
                new.play.hands.remove(index);
                change.replace(&old, &new)?;
                Ok((format!("deleting hand {place} of {}", old.name()), old.played_hand(index)))
            },
        )
    }

    pub fn delete(&mut self, id: SessionId) -> Result<Session> {
        self.write_to_existing(
            || unknown(id),
            |change| {
                let session = change.session(id)?.ok_or_else(|| unknown(id))?;
                match session.online {
                    Some(_) => change.remove_online(id)?,
                    None => change.remove::<Session>(id.0)?,
                }
                Ok((format!("deleting {}", session.name()), session))
            },
        )
    }
}

fn unknown(id: SessionId) -> Error {
    refusal!("there is no session {}: sessions() lists them with their ids", id.0)
}

impl Session {
    /// "session 3, Bellagio on 2026-03-06".
    pub fn name(&self) -> String {
        let venue = self.labels.venue.as_ref().or(self.online.as_ref().map(|play| &play.site));
        let venue = venue.map(|venue| format!(", {}", one_line(venue)));
        format!("session {}{} on {}", self.id.0, venue.unwrap_or_default(), self.date)
    }

    /// What its versions are stored under, so that running ones and stretches are found at once.
    pub(super) fn under(&self) -> Option<Uid> {
        if self.online.is_some() {
            return Some(ONLINE);
        }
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

/// Each of `covered` stands for one item.
pub(super) fn leave_out<T: Clone + Eq + Hash>(items: &mut Vec<T>, covered: &[T]) {
    let mut counts = FxHashMap::<T, usize>::default();
    for item in covered {
        *counts.entry(item.clone()).or_default() += 1;
    }

    items.retain(|item| match counts.get_mut(item) {
        Some(left) if *left > 0 => {
            *left -= 1;
            false
        }
        _ => true,
    });
}

/// One of a session's lists as it is stored. It is shown as its own items, and then its parts'.
struct StoredList<'a, T> {
    own: &'a mut Vec<T>,
    /// The items of parts that `own` has taken the place of.
    covered: &'a mut Vec<T>,
    is_imported: bool,
}

impl<T: Clone + PartialEq> StoredList<'_, T> {
    /// Makes it `new`, unless that is what it was `shown` as.
    fn edit(self, shown: &[T], new: &[T]) {
        if new == shown {
            return;
        }

        // The log that exported a row may have as parts all that the row holds.
        let may_all_be_parts = self.is_imported && self.covered.is_empty();
        let first_part = if may_all_be_parts { 0 } else { self.own.len() };
        self.covered.extend(shown.iter().skip(first_part).cloned());
        *self.own = new.to_vec();
    }
}

/// With what the store knows of it beyond its body.
fn identified(Version { key, value, .. }: Version<Session>, pinned: &Pinned) -> Session {
    let currency = value.currency.or_else(|| pinned.get(&key.uid).copied());
    Session { id: SessionId(key.number), uid: key.uid, currency, ..value }
}

impl Snapshot<'_> {
    /// All that `filter` admits and some others, in an order that is the same in every log.
    pub(super) fn finished(&self, filter: &Filter) -> Result<Vec<Session>> {
        let mut sessions = self.stored_whole(filter)?;
        sessions.extend(self.online()?.iter().map(|online| online.shown.clone()));
        Ok(sessions)
    }

    /// The finished sessions that are not made of stretches.
    fn stored_whole(&self, filter: &Filter) -> Result<Vec<Session>> {
        let pinned = self.pinned()?;
        let sessions = self.candidates(filter)?.into_iter().map(|it| identified(it, &pinned));
        let mut sessions: Vec<_> = sessions.collect();

        // A filter leaves few, whose parts are best looked up one by one.
        if filter.in_words().is_some() {
            return sessions.into_iter().map(|session| self.with_parts(session)).collect();
        }
        self.add_parts_to_all(&mut sessions)?;
        Ok(sessions)
    }

    pub fn session_pasts(&self) -> Result<Vec<Past<Session>>> {
        let mut pasts = self.pasts::<Session>()?;
        for past in &mut pasts {
            for form in &mut past.forms {
                form.uid = past.uid;
            }
            self.spell_out_past(past)?;
        }

        self.add_parts_to_all(pasts.iter_mut().flat_map(|past| &mut past.forms))?;
        Ok(pasts)
    }

    /// Reads all parts in one pass.
    fn add_parts_to_all<'s>(
        &self,
        sessions: impl IntoIterator<Item = &'s mut Session>,
    ) -> Result<()> {
        let mut groups = FxHashMap::<Option<Uid>, Play>::default();
        for part in self.all()? {
            groups.entry(part.under).or_default().extend(part.value);
        }

        for session in sessions {
            if let Some(parts) = groups.get(&Some(group_of_parts(session))) {
                session.take_parts(parts.clone());
            }
        }
        Ok(())
    }

    /// The latest, since a merge may have brought another.
    pub(super) fn running(&self) -> Result<Option<Session>> {
        self.all_running()?.pop().map(|session| self.with_parts(session)).transpose()
    }

    /// Without their parts.
    pub(super) fn all_running(&self) -> Result<Vec<Session>> {
        let pinned = self.pinned()?;
        Ok(self.under(RUNNING)?.into_iter().map(|it| identified(it, &pinned)).collect())
    }

    pub(super) fn session(&self, id: SessionId) -> Result<Option<Session>> {
        match self.one::<Session>(id.0)? {
            Some(stored) if stored.value.online.is_some() => self.online_session(id),
            Some(stored) => self.with_parts(identified(stored, &*self.pinned()?)).map(Some),
            None => Ok(None),
        }
    }

    pub(super) fn with_parts(&self, mut session: Session) -> Result<Session> {
        let mut parts = Play::default();
        for part in self.under(group_of_parts(&session))? {
            parts.extend(part.value);
        }
        session.take_parts(parts);
        Ok(session)
    }
}

impl Change<'_> {
    /// Stores a new session, and gives it its id and identity.
    pub(super) fn add_session(&self, session: &mut Session) -> Result<()> {
        session.uid = self.new_uid();
        let item =
            NewItem { value: &*session, uid: session.uid, origin: None, under: session.under() };
        session.id = SessionId(self.add_numbered([item])?);

        self.warn_of_future(|now| session.in_the_future(now));
        Ok(())
    }

    /// Stores what `alter` makes of a session, and gives that.
    fn edit(
        &self,
        old: &Session,
        here: &TimeZone,
        alter: impl FnOnce(&mut Draft) -> Result<()>,
    ) -> Result<Session> {
        let new = old.edited(here, |draft| {
            let before = draft.clone();
            alter(draft)?;
            match draft.relabels(&before) {
                Some(currency) => self.refuse_relabelling(old, currency),
                None => Ok(()),
            }
        })?;
        self.replace(old, &new)?;

        // Where a key was cleared, online hands have their say again.
        let online = if new.online.is_some() { self.online_session(old.id)? } else { None };
        Ok(online.unwrap_or(new))
    }

    /// Stores `new` in the place of `old`. Both are as they are shown: with their parts and pins.
    pub fn replace(&self, old: &Session, new: &Session) -> Result<()> {
        // A time that the edit has left alone was warned of before.
        self.warn_of_future(|now| {
            new.in_the_future(now).filter(|it| old.in_the_future(now).as_ref() != Some(it))
        });
        if old.online.is_some() {
            return self.replace_online(old.id, new);
        }

        let stored = self.one::<Session>(old.id.0)?.ok_or_else(|| unknown(old.id))?;
        let Session { play: mut own, covered, parts_group, currency, .. } = stored.value;

        let mut covered = covered.unwrap_or_default();
        let is_imported = stored.key.origin.is_some();
        let Play { tables, rounds, hands } = &new.play;
        StoredList { own: &mut own.tables, covered: &mut covered.tables, is_imported }
            .edit(&old.play.tables, tables);
        StoredList { own: &mut own.rounds, covered: &mut covered.rounds, is_imported }
            .edit(&old.play.rounds, rounds);
        StoredList { own: &mut own.hands, covered: &mut covered.hands, is_imported }
            .edit(&old.play.hands, hands);

        let currency = match new.currency {
            // What was shown may be a pin, which is no part of the session.
            same if same == old.currency => currency,
            // A pin would outlast the clearing of the currency, so the home currency is named.
            None if self.pinned()?.contains_key(&stored.key.uid) => self.home()?,
            other => other,
        };

        self.memo.recent.borrow_mut().running = None;
        let session =
            Session { play: own, covered: covered.boxed(), parts_group, currency, ..new.clone() };
        self.put(stored.key, new.under(), Some(&session))
    }

    /// Warns of what `ahead` finds to be in the future, if anything.
    pub(super) fn warn_of_future(&self, ahead: impl FnOnce(&ZonedDateTime) -> Option<String>) {
        if let Some(ahead) = ahead(&self.now) {
            self.warn(format!("{ahead} is in the future: {UNDO} if that is a slip"));
        }
    }

    /// Appends to the running session, if there is one, in a time that does not grow with it.
    pub(super) fn append(&self, part: Play) -> Result<Option<Rc<Session>>> {
        // Taken rather than shared, so that it can grow in place.
        let known = self.finds.borrow_mut().running.take();
        let running = if known.is_some() { known } else { self.running()?.map(Rc::new) };
        let Some(mut session) = running else { return Ok(None) };

        if part != Play::default() {
            self.add_last(Some(group_of_parts(&session)), &part)?;
        }

        Rc::make_mut(&mut session).play.extend(part);
        self.memo.recent.borrow_mut().running = Some(Rc::clone(&session));
        Ok(Some(session))
    }
}
