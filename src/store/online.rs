//! Sessions of online hands, which are stored as stretches: see [`crate::track::online`].

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::history::{Item, Key, Past, Version};
use super::rows::parsed;
use super::{Change, NewItem, Snapshot};
use crate::track::keys;
use crate::track::online::{Joined, OnlinePlay, sessions_of};
use crate::track::{Amount, Result, Session, SessionId, Uid, refuse};

/// What stretches are stored under.
pub const ONLINE: Uid = Uid(1);

#[derive(Clone)]
pub struct OnlineSession {
    /// The oldest first, which is the same one in every log.
    stretches: Vec<(Key, Session)>,
    play: OnlinePlay,
    pub shown: Session,
}

/// All of a log's.
#[derive(Clone, Default)]
pub struct OnlineSessions {
    /// None for one that has since been deleted.
    sessions: Vec<Option<OnlineSession>>,
    /// Where each stretch is in those, by its number.
    places: FxHashMap<i64, usize>,
}

/// What an import of hand histories has learnt, beside its sessions.
#[derive(Default, Serialize, Deserialize)]
pub struct HistoryNotes {
    /// The fingerprints of the doubts that were accepted.
    pub accepted: Vec<i64>,
    /// PokerStars keeps the hands apart from the summaries, which lack these.
    pub bounties: Vec<Bounty>,
}

/// What was won for knocking others out in one hand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Bounty {
    pub tournament: Uid,
    pub hand: i64,
    pub amount: Amount,
}

impl Bounty {
    /// For each tournament.
    pub fn sums(bounties: &BTreeSet<Self>) -> Result<BTreeMap<Uid, Amount>> {
        let mut sums = BTreeMap::<Uid, Amount>::new();
        for bounty in bounties {
            let sum = sums.entry(bounty.tournament).or_default();
            *sum = sum.plus(bounty.amount)?;
        }
        Ok(sums)
    }
}

impl Item for HistoryNotes {
    const KIND: &'static str = "history notes";
}

impl OnlineSession {
    fn new(stretches: Vec<(Key, Session)>, play: OnlinePlay) -> Result<Self> {
        let typed: Vec<&Session> = stretches.iter().map(|(_, stretch)| stretch).collect();
        let mut shown = play.session(&typed)?;

        // Its id stays as it grows. Its uid is that of the stretch which takes its edits.
        shown.id = SessionId(stretches.iter().map(|(key, _)| key.number).min().unwrap_or(0));
        shown.uid = stretches.first().map(|(key, _)| key.uid).unwrap_or_default();
        Ok(Self { stretches, play, shown })
    }

    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        self.stretches.iter().map(|(key, _)| key.number)
    }
}

impl OnlineSessions {
    pub fn iter(&self) -> impl Iterator<Item = &OnlineSession> {
        self.sessions.iter().flatten()
    }

    /// The session that has the stretch with this number.
    pub fn with_stretch(&self, number: i64) -> Option<&OnlineSession> {
        self.sessions[*self.places.get(&number)?].as_ref()
    }

    /// A version of the stretch with this number, as a message shows it: with its session's hands.
    pub fn spell_out(&self, number: i64, stretch: Session) -> Result<Session> {
        match self.with_stretch(number) {
            Some(session) => session.play.session(&[&stretch]),
            None => stretch.spelt_out(),
        }
    }
}

impl Key {
    /// Whether an import knows the item by what it is, as a tournament by its number. A sheet's row
    /// is known only by what it says.
    pub(super) fn is_own_origin(self) -> bool {
        self.origin == Some(self.uid.0)
    }
}

impl Snapshot<'_> {
    pub(super) fn online(&self) -> Result<Rc<OnlineSessions>> {
        if let Some(known) = &*self.memo.online.borrow() {
            return Ok(Rc::clone(known));
        }
        let online = Rc::new(self.join_stretches()?);
        Ok(Rc::clone(self.memo.online.borrow_mut().insert(online)))
    }

    fn join_stretches(&self) -> Result<OnlineSessions> {
        let stretches: Vec<Version<Session>> = self.under(ONLINE)?;
        let mut online = OnlineSessions::default();
        if stretches.is_empty() {
            return Ok(online);
        }

        let plays: Vec<_> = stretches.iter().filter_map(|it| it.value.online.as_deref()).collect();
        let deleted = self.deleted_plays()?;
        let deleted: Vec<_> = deleted.iter().collect();
        let is_typed_in = |place: usize| stretches[place].value.is_typed_in();

        for Joined { members, play } in sessions_of(&plays, &deleted, is_typed_in)? {
            let mut own = Vec::new();
            for Version { key, value, .. } in members.into_iter().map(|place| &stretches[place]) {
                online.places.insert(key.number, online.sessions.len());
                own.push((*key, value.clone()));
            }
            online.sessions.push(Some(OnlineSession::new(own, play)?));
        }
        Ok(online)
    }

    /// Another log may have the same hands in other stretches, which a deletion is to reach too.
    fn deleted_plays(&self) -> Result<Vec<OnlinePlay>> {
        // Only a deletion has no currency, and asking that reads no long body.
        let deletions = "WHERE kind = ? AND is_current AND origin NOTNULL AND currency IS NULL";

        let mut plays = Vec::new();
        for row in self.version_rows(deletions, [Session::KIND])? {
            let deleted = parsed::<Session>(row.base.as_deref())?;
            plays.extend(deleted.and_then(|session| session.online).map(|play| *play));
        }
        Ok(plays)
    }

    /// None if the stretch with this id counts in no session.
    pub(super) fn online_session(&self, id: SessionId) -> Result<Option<Session>> {
        let online = self.online()?;
        let Some(OnlineSession { shown, .. }) = online.with_stretch(id.0) else { return Ok(None) };
        if shown.id != id {
            refuse!("there is no session {}: its hands are part of session {}", id.0, shown.id.0);
        }
        Ok(Some(shown.clone()))
    }

    pub fn online_plays(&self) -> Result<Vec<OnlinePlay>> {
        Ok(self.online()?.iter().map(|session| session.play.clone()).collect())
    }

    /// Leaves a stretch one form: what an export would make of it. No sheet's row is to correct it.
    pub(super) fn spell_out_past(&self, past: &mut Past<Session>) -> Result<()> {
        let Some(stretch) = past.forms.pop_if(|form| form.online.is_some()) else { return Ok(()) };

        let online = self.online()?;
        let whole = online.with_stretch(past.number).filter(|it| it.shown.uid == past.uid);
        past.forms = vec![whole.map_or_else(|| stretch.spelt_out(), |it| Ok(it.shown.clone()))?];
        past.imports = vec![None];
        Ok(())
    }

    /// Those of all imports.
    pub fn history_notes(&self) -> Result<HistoryNotes> {
        let mut all = HistoryNotes::default();
        for notes in self.all::<HistoryNotes>()? {
            all.accepted.extend(notes.value.accepted);
            all.bounties.extend(notes.value.bounties);
        }
        Ok(all)
    }
}

impl Change<'_> {
    pub fn note_histories(&self, notes: &HistoryNotes) -> Result<()> {
        if notes.accepted.is_empty() && notes.bounties.is_empty() {
            return Ok(());
        }
        self.put(Key::unnumbered(self.new_uid()), None, Some(notes))
    }

    /// Stores sessions that any log would give the same uids, which they have.
    pub fn add_from_histories(&self, sessions: &[Session]) -> Result<()> {
        if sessions.is_empty() {
            return Ok(());
        }
        let items = sessions.iter().map(|value| {
            let uid = value.uid;
            NewItem { value, uid, origin: Some(uid.0), under: None }
        });
        self.add_numbered(items).map(drop)
    }

    /// Each key that was edited goes into the session's first stretch, and out of its others.
    pub(super) fn replace_online(&self, id: SessionId, new: &Session) -> Result<()> {
        let Some(old) = self.online()?.with_stretch(id.0).cloned() else { return Ok(()) };
        let OnlineSession { mut stretches, play, shown } = old;

        let was = play.typed_in(&shown)?;
        let is = play.typed_in(new)?;
        let mut edited = keys::Key::all_of([&was, &is]);
        edited.retain(|key| key.differs(&was, &is));

        for (nth, (stored, stretch)) in stretches.iter_mut().enumerate() {
            let blank = Session { date: stretch.date, currency: is.currency, ..Session::default() };
            let typed = if nth == 0 { &is } else { &blank };
            for key in &edited {
                key.copy(typed, stretch);
            }

            // A field may be shown under another name than its own, so they all move as one.
            if was.labels.fields != is.labels.fields {
                stretch.labels.fields.clone_from(&typed.labels.fields);
            }

            // Even one that stays as it is, or an edit that wins over a deletion would save only a part.
            self.put(*stored, Some(ONLINE), Some(&*stretch))?;
        }
        self.remember(id, Some(OnlineSession::new(stretches, play)?));
        Ok(())
    }

    pub(super) fn remove_online(&self, id: SessionId) -> Result<()> {
        for number in self.online()?.with_stretch(id.0).into_iter().flat_map(|it| it.numbers()) {
            self.remove::<Session>(number)?;
        }
        self.remember(id, None);
        Ok(())
    }

    /// A write to one session changes no other, so they need not all be joined anew.
    fn remember(&self, id: SessionId, session: Option<OnlineSession>) {
        if let Some(online) = &mut *self.memo.online.borrow_mut()
            && let Some(&place) = online.places.get(&id.0)
        {
            Rc::make_mut(online).sessions[place] = session;
        }
    }
}
